//! Finds the cases of a dataset that `gen` would now make otherwise.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;

use super::{FileResult, Status, Step, make};
use crate::cache::Memo;
use crate::diagnostic::Diagnostic;
use crate::files::Digest;
use crate::problem::Problem;
use crate::problem::dataset::{Dataset, Entry};
use crate::problem::plan::PlannedCase;
use crate::roles::Input;

/// Nothing, unless the problem's plan was run in `folder`.
pub(super) fn outdated(problem: &Problem, folder: &Path) -> Result<Vec<FileResult>> {
    // The caller reports a record that is damaged or half written.
    let dataset = Dataset::load(folder).ok().flatten().filter(|it| it.pending.is_empty());
    let is_own =
        |it: &Dataset| problem.owns(folder) || it.problem.as_deref() == Some(problem.title());
    let Some(dataset) = dataset.filter(is_own) else { return Ok(Vec::new()) };
    let Some(run_seed) = dataset.run_seed() else { return Ok(Vec::new()) };

    let plan = problem.plan(run_seed)?;
    let planned = dataset.cases.iter().filter(|entry| !entry.extra);
    let mut entries: HashMap<_, _> = planned.map(|entry| (&entry.name, entry)).collect();
    let cases: Vec<_> = plan.cases.iter().map(|case| (case, entries.remove(&case.name))).collect();
    let memo = make::steps(folder, problem.context().fresh);
    let dropped = make::dropped(problem, problem.context().fresh);
    let made = |case, path: &Path| make::input_unless_dropped(problem, case, path, &dropped);
    let path = |name| folder.join(format!("{name}.in"));
    let finding = |name, reason: String| {
        let help = format!("run `caseforge gen` on this folder again, with --seed {run_seed}");
        let detail = Diagnostic::new(path(name), format!("out of date: {reason}")).help(help);
        FileResult::of(Status::Outdated, detail)
    };
    let changed = problem.workers().map("comparing with the plan", &cases, |&(case, entry)| {
        let source = case.source.describe();
        let reason = match entry {
            None if case.source.is_optional()
                && problem.validator(Some(&case.group)).has_promises()
                && matches!(made(case, &path(&case.name)), Ok(Err(_))) =>
            {
                return None;
            }
            None => format!("the plan now has `{source}`, which the dataset lacks"),
            Some(entry) if entry.recipe != source => {
                format!("it was made by `{}`, and the plan now has `{source}`", entry.recipe)
            }
            Some(entry) => {
                match is_current(problem, case, entry, &path(&case.name), (&memo, &dropped)) {
                    Ok(true) => return None,
                    Ok(false) => format!("`{source}` has changed since"),
                    Err(fault) => return Some(fault),
                }
            }
        };
        Some(finding(&case.name, reason))
    })?;
    let gone = entries.into_keys().map(|name| finding(name, "the plan no longer has it".into()));
    Ok(changed.into_iter().flatten().chain(gone).collect())
}

/// A generated answer is left out: the caller checks it against the reference.
fn is_current(
    problem: &Problem,
    case: &PlannedCase,
    entry: &Entry,
    path: &Path,
    (memo, dropped): (&Memo<Digest>, &Memo<String>),
) -> Step<bool> {
    let failed = |error| make::failure(case, path, error);
    let key = make::input_key(problem, case).map_err(failed)?;
    if let Some(sum) = key.and_then(|key| memo.get(key)) {
        return Ok(*sum == entry.input_sha256);
    }
    let Ok((Input { bytes: input, .. }, _)) =
        make::input_unless_dropped(problem, case, path, dropped)?
    else {
        return Ok(false);
    };
    let sum = Digest::of(&input);
    key.inspect(|&key| memo.remember(key, &sum));
    let typed = make::typed_answer(problem, case, &input).map_err(failed)?;
    Ok(sum == entry.input_sha256
        && typed.is_none_or(|(_, answer)| Digest::of(&answer) == entry.answer_sha256))
}
