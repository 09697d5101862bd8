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
use crate::search::Budget;
use crate::search::candidate::Candidate;
use crate::search::context::SearchContext;

/// What the validators get at least, to find the groups of the new cases.
const LEAST_SAVING: Duration = Duration::from_secs(1);

/// Leaves out the inputs that the dataset or the folder has already.
pub(super) fn save_all(
    search: &SearchContext<'_>,
    suite: &Suite,
    picks: Vec<Pick>,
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
    Budget::from_now(budget.left().max(LEAST_SAVING)).enforce(deadline);
    let mut cases = Vec::new();
    for Pick { candidate, reasons, reference_is_suspect } in picks {
        if !known.insert(candidate.test.input.sha256) {
            continue;
        }
        // In a problem's folder only the input is kept, and `gen` answers it.
        let path = if output.is_none() && hardened.is_some() {
            let group = search.group().map_or_else(|| scored_group(search.problem, &candidate), Ok);
            let group = budget.explain(deadline, "while the new cases were being saved", group)?;
            candidate.save_input(&folder.join(group), "case")?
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

/// The last group with points that the input belongs in, if any. Elsewhere it would cost no points.
fn scored_group<'a>(problem: &'a Problem, candidate: &Candidate) -> Result<&'a str> {
    let (path, input) = (&candidate.test.input.path, candidate.test.input.read()?);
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
