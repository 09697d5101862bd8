//! Writes the new cases, each under a name that no file has.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::{NewCase, Pick};
use crate::diagnostic::shown;
use crate::files::pairs::has_extension;
use crate::files::{self, Digest};
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::plan::HARDENED_FOLDER;
use crate::problem::stored_recipe::{self, StoredRecipe};
use crate::search::Budget;
use crate::search::candidate::{Candidate, save_new};
use crate::search::context::SearchContext;

/// What the reference gets at least to confirm an answer, and the validators to find the groups.
const LEAST_SAVING: Duration = Duration::from_secs(1);

/// Saves the first `most` different inputs, without those that the dataset or the folder has already.
pub(super) fn save_all(
    search: &SearchContext<'_>,
    suite: &Suite,
    mut picks: Vec<Pick>,
    most: usize,
    output: Option<&Path>,
    budget: Budget,
) -> Result<Vec<NewCase>> {
    let hardened = search.problem.folder_on_disk().map(|folder| folder.join(HARDENED_FOLDER));
    let folder =
        output.map(Into::into).or(hardened.clone()).unwrap_or(search.problem.data_folder());
    let earlier = files::walk(&folder).files.into_iter().filter(|file| has_extension(file, "in"));
    let mut known: HashSet<_> = suite.tests.iter().map(|test| test.input.sha256).collect();
    known.extend(earlier.flat_map(|file| files::read(&file)).map(|input| Digest::of(&input)));

    let deadline = &search.context.deadline;
    let mut seen = HashSet::new();
    picks.retain(|pick| seen.insert(pick.candidate.test.input.sha256));
    picks.truncate(most);
    picks.retain(|pick| !known.contains(&pick.candidate.test.input.sha256));
    let mut confirmed = Vec::new();
    for pick in picks {
        Budget::from_now(budget.left().max(LEAST_SAVING)).enforce(deadline);
        let holds = search.in_time(search.confirm(&pick.candidate.test, &pick.candidate.origin))?;
        confirmed.extend((holds == Some(true)).then_some(pick));
    }
    let picks = confirmed;
    Budget::from_now(budget.left().max(LEAST_SAVING)).enforce(deadline);
    // In a problem's folder only the input or its recipe is kept, and `gen` answers it.
    let is_own = output.is_none() && hardened.is_some();
    let group_of = |pick: &Pick| {
        search.group().map_or_else(|| scored_group(search.problem, &pick.candidate), Ok)
    };
    let groups = picks.iter().map(|pick| is_own.then(|| group_of(pick)).transpose());
    let groups: Result<Vec<_>> = groups.collect();
    let groups = budget.explain(deadline, "while the new cases were being saved", groups)?;
    let mut cases = Vec::new();
    for (Pick { candidate, reasons, reference_is_suspect }, group) in picks.into_iter().zip(groups)
    {
        let path = if let Some(group) = group {
            let folder = folder.join(group);
            match recipe_in(search.problem, group, &candidate) {
                Some(it) => {
                    save_new(&folder, "case", stored_recipe::EXTENSION, it.text().as_bytes())?
                }
                None => candidate.save_input(&folder, "case")?,
            }
        } else {
            candidate.save(&folder, "harden")?
        };
        let doubt = reference_is_suspect
            .then_some("the reference is suspect here: check its answer by hand\n");
        let description = format!("{}{}\n", doubt.unwrap_or_default(), reasons.join("\n"));
        files::write(&path.with_extension("desc"), description.as_bytes())?;
        let bytes = candidate.test.input.length;
        cases.push(NewCase { path: shown(&path), bytes, reasons, reference_is_suspect });
    }
    Ok(cases)
}

/// The recipe of a large input, if `gen` will make the same bytes of it in that group.
fn recipe_in<'a>(
    problem: &Problem,
    group: &str,
    candidate: &'a Candidate,
) -> Option<&'a StoredRecipe> {
    let stored = candidate.recipe.as_ref().filter(|_| candidate.is_large())?;
    // `gen` refuses a program that gives two inputs for one seed, which `generate` finds out.
    let generator = problem.generator(Some(group), stored.recipe.clone()).ok()?;
    let bytes = generator.generate(stored.case_seed()).ok()?;
    (Digest::of(&bytes) == candidate.test.input.sha256).then_some(stored)
}

/// The last group with points that the input belongs in, if any. Elsewhere it would cost no points.
fn scored_group<'a>(problem: &'a Problem, candidate: &Candidate) -> Result<&'a str> {
    let (path, input) = (Path::new(&candidate.origin), candidate.test.input.read()?);
    let answer = candidate.test.answer.read()?;
    for group in problem.groups.iter().rev().filter(|group| group.points.is_some()) {
        let validator = problem.validator(Some(&group.name));
        if validator.validate(path, &input, false)?.is_ok()
            && validator.check_answer(path, &input, &answer)?.is_ok()
        {
            return Ok(&group.name);
        }
    }
    Ok("")
}
