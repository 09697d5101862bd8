//! The dataset is up to date and valid, and holds nothing that the plan does not know.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::listed;
use super::results::{Check, Rating};
use crate::data::validate::{Mode, validate};
use crate::data::{self, Findings, generate};
use crate::diagnostic::{Diagnostic, counted, shown};
use crate::files;
use crate::files::pairs::RECORD_NAME;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::dataset::{Dataset, Entry};
use crate::problem::plan::CaseSource;

pub(super) const NAME: &str = "data";

const FIX_HELP: &str = "fix it, and audit again";

/// Gives the cases too, unless they are unfit for the other checks.
pub(super) fn check(problem: &Problem) -> Result<(Check, Option<Suite>)> {
    let folder = problem.data_folder();
    let mut check = Check::new(NAME, "the dataset cannot be brought up to date");
    let updated = generate::update(problem)?;
    if !updated.is_ok() {
        ensure_toolchains(problem)?;
    }
    let changed = [data::Status::Written, data::Status::Replaced, data::Status::Removed];
    let changed: usize = changed.map(|status| updated.count(status)).iter().sum();
    if !adopt(&mut check, updated) {
        return Ok((check, None));
    }

    let strangers = strangers(&folder)?;
    if !strangers.is_empty() && (problem.has_plan() || Dataset::load(&folder)?.is_some()) {
        let message = format!("the plan does not make {}", listed(&strangers));
        let help =
            "move inputs out of the dataset and name them in a group's `cases`; delete the rest";
        check.add(Rating::Warning, Diagnostic::new(&folder, message).help(help));
    }
    let suite = match Suite::of_problem(problem, None) {
        Ok(suite) => suite,
        Err(error) => {
            add_faults(problem, error, &mut check)?;
            check.summary = "the dataset has faulty files".into();
            return Ok((check, None));
        }
    };
    if problem.reference().is_err() {
        let detail =
            Diagnostic::new(&folder, "not verified: no reference solution checks the answers");
        check.add(Rating::Warning, detail.help("put a solution in solutions/accepted/"));
    }
    let state = if problem.validator(None).is_empty() { "present" } else { "valid" };
    check.summary = format!("{} {state} and current", counted(suite.tests.len(), "case"));
    if changed > 0 {
        check.summary += &format!(", {changed} of them updated now");
    }
    Ok((check, Some(suite)))
}

/// Grading stops at its `first` fault, and an audit lists them all.
fn add_faults(problem: &Problem, first: anyhow::Error, check: &mut Check) -> Result<()> {
    ensure_toolchains(problem)?;
    // What the system or the machine refuses is no fault of the data.
    let mut first = first.downcast::<Diagnostic>()?;
    if first.io_kind.is_some() {
        return Err(first.into());
    }
    let paths = [problem.data_folder()];
    let checked = match problem.reference() {
        Ok(_) => data::check::check(problem, &paths),
        Err(_) => validate(problem, &paths, Mode::Lenient),
    };
    let mut checked = checked.unwrap_or_default();
    checked.files.retain(|file| !file.status.is_ok());
    if adopt(check, checked) {
        first.help.get_or_insert_with(|| FIX_HELP.into());
        check.add_error(first);
    }
    Ok(())
}

/// A program that fails is a finding, but one that this machine cannot build is not.
fn ensure_toolchains(problem: &Problem) -> Result<()> {
    problem.validator(None).key()?;
    problem.task.key()?;
    if let Ok(reference) = problem.reference() {
        reference.key()?;
    }
    for case in problem.plan(0).iter().flat_map(|plan| &plan.cases) {
        if let CaseSource::Generated { generator, seed, .. } = &case.source {
            generator.key(*seed)?;
        }
    }
    Ok(())
}

/// Makes findings of what a job on files has to say. Tells whether it went well.
pub(super) fn adopt(check: &mut Check, findings: Findings) -> bool {
    let is_ok = findings.is_ok();
    for file in findings.files {
        let Some(mut detail) = file.detail else { continue };
        detail.help.get_or_insert_with(|| FIX_HELP.into());
        match file.status.is_ok() {
            true => check.add(Rating::Warning, *detail),
            false => check.add_error(*detail),
        }
    }
    is_ok
}

/// The files of the dataset's folder that the plan did not write.
fn strangers(folder: &Path) -> Result<Vec<String>> {
    let dataset = Dataset::load(folder)?.unwrap_or_default();
    let planned = dataset.cases.iter().filter(|entry| !entry.extra).flat_map(Entry::files);
    let known: HashSet<_> = planned.map(|(name, _)| name).chain([RECORD_NAME.into()]).collect();
    let files = files::walk(folder).files;
    let names = files.iter().map(|file| shown(file.strip_prefix(folder).unwrap_or(file)));
    Ok(names.filter(|name| !known.contains(name)).collect())
}
