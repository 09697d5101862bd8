//! Finds and reads the one case that `show` draws.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use caseforge_validators::{Record, nearest};

use super::Findings;
use crate::diagnostic::{Diagnostic, shown};
use crate::files;
use crate::problem::Problem;
use crate::problem::dataset::Dataset;
use crate::roles::Validator;

/// `file` itself if it is there, else the case of that name in the problem's dataset.
pub(crate) fn locate(problem: &Problem, file: &Path) -> Result<PathBuf> {
    let is_input = |path: &Path| path.exists() && !path.is_dir();
    if files::is_stdin(file) || is_input(file) {
        return Ok(file.into());
    }
    let data = problem.data_folder();
    let cases = ["in", "IN", ""].map(|extension| data.join(file.with_added_extension(extension)));
    if let Some(case) = cases.into_iter().find(|case| is_input(case)) {
        return Ok(case);
    }
    let dataset = Dataset::load(&data)?.unwrap_or_default();
    let names = || dataset.cases.iter().map(|case| case.name.as_str());
    let help = match (nearest(&file.to_string_lossy(), names()), names().next()) {
        (Some(name), _) => format!("did you mean `{name}`?"),
        (None, Some(name)) => format!("give a file, or a name such as `{name}`"),
        (None, None) => format!("give a file, or run `caseforge gen {}`", shown(problem.id())),
    };
    let found = if file.is_dir() { "a folder" } else { "neither" };
    let message = format!("expected an input file or a case in {}, found {found}", shown(&data));
    bail!(Diagnostic::new(file, message).help(help))
}

/// There is a record only if the findings are all good.
pub(crate) fn read_case(problem: &Problem, path: &Path) -> (Findings, Option<Record>) {
    let read = super::read(path).and_then(|bytes| {
        let validator = Validator { keeps_values: true, ..problem.validator(None).clone() };
        super::validate(&validator, path, &bytes, true).map(|input| (input.record, input.forgiven))
    });
    let (findings, record) = Findings::of_one(path, read);
    (findings, record.flatten())
}
