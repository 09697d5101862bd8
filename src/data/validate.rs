//! Checks inputs against the spec, and fixes their whitespace on request.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{FileResult, Findings, Status, Step};
use crate::diagnostic::Diagnostic;
use crate::files::{self, pairs};
use crate::problem::Problem;

/// What to do about faults of whitespace and encoding.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Strict,
    Lenient,
    Fix,
}

pub(crate) fn validate(problem: &Problem, paths: &[PathBuf], mode: Mode) -> Result<Findings> {
    ensure!(
        mode == Mode::Fix || !problem.validator(None).is_empty(),
        Diagnostic::new(
            problem.id().join("input.spec"),
            "this needs a spec of the input, and there is no such file"
        )
        .help("describe the input there, or name a `validator` in problem.toml")
    );
    let from_stdin = paths.iter().any(|path| files::is_stdin(path));
    ensure!(
        mode != Mode::Fix || !from_stdin,
        "--fix rewrites files, and `-` is none; save the input first"
    );
    let found = pairs::find(paths)?;
    let inputs: Vec<_> = found.inputs().collect();
    let results = problem.workers().map("validating", &inputs, |path| {
        judge_file(problem, path, mode).unwrap_or_else(|failure| failure)
    })?;
    let warnings = problem.validator(None).is_empty().then(|| super::NO_VALIDATOR.into());
    Ok(Findings {
        warnings: Vec::from_iter(warnings),
        ..Findings::in_natural_order(results, found.unreadable)
    })
}

fn judge_file(problem: &Problem, path: &Path, mode: Mode) -> Step<FileResult> {
    let bytes = super::read(path)?;
    let input = super::CaseFile::new(problem, path).validate(&bytes, mode != Mode::Strict)?;
    match input.forgiven {
        Some(forgiven) if mode == Mode::Fix => {
            files::write(path, &input.bytes).map_err(|error| FileResult::error(path, error))?;
            Ok(FileResult::of(Status::Fixed, Diagnostic { help: None, ..forgiven }))
        }
        forgiven => Ok(FileResult::plain(path, Status::Valid).with_warning(forgiven)),
    }
}
