//! A solution gets the score and the verdicts by group that `problem.toml` declares.

use super::results::GroupResult;
use super::solutions::Judged;
use super::{about, listed};
use crate::diagnostic::Diagnostic;
use crate::judge::results::{Run, Verdict};
use crate::problem::Problem;
use crate::problem::declared::{ACCEPTED, Declared, GroupVerdicts};
use crate::problem::groups::SAMPLE_GROUP;

/// Tables show two decimals, and a score may be copied from there.
const SCORE_TOLERANCE: f64 = 0.005_001;

/// A case's name and its group.
pub(super) type Case = (String, Option<String>);

/// How a solution has fared in each subtask, and in each other group that some solution declares.
pub(super) fn by_group(problem: &Problem, judged: &Judged, cases: &[Case]) -> Vec<GroupResult> {
    let is_declared =
        |name: &str| problem.declarations.iter().any(|it| it.declared.groups.contains_key(name));
    let groups = problem.groups.iter().map(|group| (&*group.name, group.is_subtask()));
    let groups = [(SAMPLE_GROUP, false)].into_iter().chain(groups);
    let result = |(name, _): (&str, bool)| {
        let verdicts = || runs_in(name, judged, cases).map(|(_, run)| run.verdict);
        let scored = judged.result.groups.iter().find(|it| it.name == name && it.points > 0.0);
        GroupResult {
            name: name.into(),
            verdict: verdicts().find(|&it| it != Verdict::Ac).or(verdicts().next()),
            score: scored.map(|it| it.score),
            ok: group_fault(problem, name, judged, cases).is_none(),
        }
    };
    groups.filter(|&(name, is_subtask)| is_subtask || is_declared(name)).map(result).collect()
}

pub(super) fn faults(problem: &Problem, judged: &Judged, cases: &[Case]) -> Vec<Diagnostic> {
    let Some(declared) = declared(problem, judged) else { return Vec::new() };
    let found = judged.result.score;
    let is_missed = |&[least, most]: &[f64; 2]| {
        found < least - SCORE_TOLERANCE || found > most + SCORE_TOLERANCE
    };
    let score = declared.score.filter(is_missed).map(|[least, most]| {
        let wanted = if least == most { least.to_string() } else { format!("{least} to {most}") };
        let help = match found > most {
            true => "add a case that catches it, or change its `score` in problem.toml",
            false => "fix it or the cases that it fails, or change its `score` in problem.toml",
        };
        let message = format!("expected a score of {wanted}, found {found}");
        about(problem, &judged.file, message).help(help)
    });
    let groups = declared.groups.keys().filter_map(|it| group_fault(problem, it, judged, cases));
    score.into_iter().chain(groups).collect()
}

/// Nothing for a solution that could not be run, which is a finding already.
fn declared<'a>(problem: &'a Problem, judged: &Judged) -> Option<&'a Declared> {
    let own = problem.declarations.iter().find(|it| it.file == judged.file)?;
    (!matches!(judged.result.verdict, Verdict::Ce | Verdict::Je)).then_some(&own.declared)
}

fn runs_in<'a>(
    group: &'a str,
    judged: &'a Judged,
    cases: &'a [Case],
) -> impl Iterator<Item = (&'a str, &'a Run)> {
    let runs = cases.iter().zip(&judged.result.runs);
    let runs = runs.filter(move |((_, own), _)| own.as_deref() == Some(group));
    runs.filter_map(|((name, _), run)| Some((&**name, run.as_ref()?)))
}

fn group_fault(
    problem: &Problem,
    group: &str,
    judged: &Judged,
    cases: &[Case],
) -> Option<Diagnostic> {
    let GroupVerdicts { required, permitted } = declared(problem, judged)?.groups.get(group)?;
    let runs: Vec<_> = runs_in(group, judged, cases).collect();
    let is_in = |codes: &[&str], run: &Run| codes.contains(&run.verdict.code());
    let (message, help) = if runs.is_empty() {
        (format!("expected cases in the group `{group}`, found none"), "add some")
    } else if let Some((_, first)) = runs.iter().find(|(_, run)| !is_in(permitted, run)) {
        let alike = runs.iter().filter(|(_, run)| run.verdict == first.verdict);
        let message = format!(
            "expected only {} in the group `{group}`, found {} on {}\n{}",
            permitted.join(" or "),
            first.verdict,
            listed(alike.map(|(case, _)| case)),
            first.message.as_deref().unwrap_or_default()
        );
        (message, "fix it or those cases")
    } else if !required.is_empty() && !runs.iter().any(|(_, run)| is_in(required, run)) {
        let failed = runs.iter().map(|(_, run)| run.verdict.code()).find(|&it| it != ACCEPTED);
        let (wanted, found) = (required.join(" or "), failed.unwrap_or("AC on all"));
        let message =
            format!("expected {wanted} on some case of the group `{group}`, found {found}");
        (message, "add such a case to the group")
    } else {
        return None;
    };
    let help = format!("{help}, or change its `groups` in problem.toml");
    Some(about(problem, &judged.file, message.trim_end()).help(help))
}
