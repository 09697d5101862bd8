//! The large cases do not nearly all agree, in the dataset or in a subtask, unless they must.

mod profile;
mod search;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;

use super::cases::excerpt;
use super::listed;
use super::results::{AnswerRow, Check, Measured, Rating, SizeClass};
use crate::diagnostic::{Diagnostic, counted};
use crate::files;
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use profile::{Outcome, Profile, Scale};

pub(super) const NAME: &str = "answers";

/// Fewer equal numbers may be chance, and fewer inputs do not show that an answer is forced.
const MIN_EQUAL: usize = 3;
const MIN_ANSWERED: usize = 8;

type Case<'a> = (&'a Test, &'a Profile);

pub(super) fn check(problem: &Problem, suite: &Suite, measured: &mut Measured) -> Result<Check> {
    if !problem.task.has_output() {
        return Ok(Check::skipped(
            NAME,
            "an interactive or multi-pass problem has no answers to compare",
        ));
    }
    let read = |test: &Test| {
        let record = match problem.spec() {
            Ok(spec) => Some(spec.read(&files::read(&test.input.path)?)?),
            Err(_) => None,
        };
        Ok(Profile::new(test.input.length, record.as_deref(), &files::read(&test.answer.path)?))
    };
    let profiles = problem.workers().map("reading answers", &suite.tests, read)?;
    let profiles: Vec<_> = profiles.into_iter().collect::<Result<_>>()?;
    let all: Vec<Case<'_>> = suite.tests.iter().zip(&profiles).collect();
    let of_groups = |counts: &dyn Fn(&str) -> bool| -> Vec<_> {
        all.iter().copied().filter(|case| case.0.group.as_deref().is_some_and(counts)).collect()
    };
    let promises = |group| problem.validator(group).answer.len();

    let (whole, mut scopes) = (scale_of(&all), Vec::new());
    measured.answers = distribution(None, &all, whole);
    let mut named = HashSet::new();
    for name in
        suite.tests.iter().filter_map(|it| it.group.as_deref()).filter(|&it| named.insert(it))
    {
        let (own, mut scale) = (of_groups(&|it| it == name), whole);
        let group = problem.groups.iter().find(|it| it.name == name && it.points > Some(0.0));
        // The groups that it depends on need not keep its promise.
        let cases = match promises(Some(name)) > promises(None) {
            true => Some(own.clone()),
            false => group.map(|group| of_groups(&|it| group.covers(it))),
        };
        if let Some(cases) = cases {
            scale = scale_of(&cases);
            scopes.push((Some(name), cases));
        }
        measured.answers.extend(distribution(Some(name), &own, scale));
    }

    let mut check = Check::new(NAME, counted(different(&all), "different answer"));
    if let Some(detail) = all_equal(suite, None, &all)? {
        check.add(Rating::Warning, detail);
        return Ok(check);
    }
    // Large cases that all lie under a group's promise are judged within that promise.
    let mut large = all.iter().filter(|case| case.1.large_outcome(whole).is_some());
    if large.any(|case| promises(case.0.group.as_deref()) == promises(None)) {
        scopes.retain(|(_, cases)| cases.len() < all.len());
        scopes.insert(0, (None, all.clone()));
    }
    for (group, cases) in scopes {
        judge(problem, suite, (group, &cases), &mut check)?;
    }
    Ok(check)
}

fn judge(
    problem: &Problem,
    suite: &Suite,
    (group, cases): (Option<&str>, &[Case<'_>]),
    check: &mut Check,
) -> Result<()> {
    let (scale, equal) = (scale_of(cases), all_equal(suite, group, cases)?);
    let mut by_outcome = BTreeMap::<_, Vec<_>>::new();
    for (test, profile) in cases {
        by_outcome.entry(profile.large_outcome(scale)).or_default().push(*test);
    }
    by_outcome.remove(&None);
    let large: usize = by_outcome.values().map(Vec::len).sum();
    let Some((Some(usual), agreeing)) = by_outcome.into_iter().max_by_key(|it| it.1.len()) else {
        return Ok(());
    };
    let is_chance = !matches!(usual, Outcome::Kind(_)) && agreeing.len() < MIN_EQUAL;
    if equal.is_none() && (is_chance || 10 * agreeing.len() <= 9 * large) {
        return Ok(());
    }
    let answer = match usual {
        Outcome::Kind(kind) | Outcome::Line(kind) => excerpt(kind.as_bytes()),
        Outcome::Exactly(_) => excerpt(&files::read(&agreeing[0].answer.path)?),
    };
    let found = search::other_answer(problem, group, (usual, scale))?;
    let others = cases.iter().filter(|case| case.1.differs_from(usual));
    let others = listed(others.map(|case| &case.0.name));
    let has_evidence =
        found.answered >= MIN_ANSWERED || !problem.validator(group).answer.is_empty();
    if others.is_empty() && found.any.is_none() && has_evidence {
        let tried = counted(found.answered, "other input");
        check.summary += &format!("; `{answer}` seems forced{}, by {tried}", place(" in", group));
        return Ok(());
    }

    let owner = if group.is_some() { "its" } else { "a group's" };
    // A JSON string is a TOML string too.
    let quoted = |recipe| serde_json::Value::from(format!("{recipe}"));
    let help = match (found.large, found.any) {
        (Some(recipe), _) => {
            format!("add {} to {owner} `cases`: it is large, with another answer", quoted(recipe))
        }
        (None, Some(recipe)) => {
            format!("add large cases with another answer, as {} has", quoted(recipe))
        }
        _ if !others.is_empty() => format!("add large cases with another answer, as in {others}"),
        _ => "add large cases with another answer, or waive this if there is none".into(),
    };
    let (cases, whose) = (counted(large, "large case"), place(" of", group));
    let message = format!("the answer is `{answer}` in {} of {cases}{whose}", agreeing.len());
    check.add(Rating::Warning, equal.unwrap_or(Diagnostic::new(&suite.folder, message)).help(help));
    Ok(())
}

fn all_equal(suite: &Suite, group: Option<&str>, cases: &[Case<'_>]) -> Result<Option<Diagnostic>> {
    if cases.len() < 2 || different(cases) > 1 {
        return Ok(None);
    }
    let (start, whose) = (excerpt(&files::read(&cases[0].0.answer.path)?), place(" of", group));
    let message = format!("all {} cases{whose} have the same answer, `{start}`", cases.len());
    let help = "a program that only prints it would pass; add cases with other answers";
    Ok(Some(Diagnostic::new(&suite.folder, message).help(help)))
}

fn distribution(group: Option<&str>, cases: &[Case<'_>], scale: Scale) -> Vec<AnswerRow> {
    let row = |size| {
        let (mut kinds, mut sizes, mut names) = (BTreeMap::new(), BTreeSet::new(), HashSet::new());
        for (test, profile) in cases {
            for (bytes, kind, count) in profile.lines(scale).filter(|it| scale.class(it.0) == size)
            {
                *kinds.entry(kind.into()).or_default() += count;
                sizes.insert(bytes);
                names.insert(&test.name);
            }
        }
        let bytes = [*sizes.first()?, *sizes.last()?];
        Some(AnswerRow { group: group.map(Into::into), size, bytes, cases: names.len(), kinds })
    };
    [SizeClass::Small, SizeClass::Medium, SizeClass::Large].into_iter().filter_map(row).collect()
}

fn scale_of(cases: &[Case<'_>]) -> Scale {
    Scale::of(cases.iter().map(|case| case.1))
}

fn place(preposition: &str, group: Option<&str>) -> String {
    group.map(|name| format!("{preposition} the group {name}")).unwrap_or_default()
}

fn different(cases: &[Case<'_>]) -> usize {
    cases.iter().map(|case| case.0.answer.sha256).collect::<HashSet<_>>().len()
}
