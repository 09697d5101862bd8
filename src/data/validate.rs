//! Checks inputs against the spec, and fixes their whitespace on request.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{CaseFile, FileResult, Findings, Status, Step};
use crate::diagnostic::Diagnostic;
use crate::files::{self, pairs};
use crate::problem::Problem;
use crate::roles::Input;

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
    let case = CaseFile::new(problem, path);
    let input = case.validate(&bytes, mode != Mode::Strict)?;
    let unverified = check_answer(case, &input)?;
    match input.forgiven {
        Some(forgiven) if mode == Mode::Fix => {
            files::write(path, &input.bytes).map_err(|error| FileResult::error(path, error))?;
            Ok(FileResult::of(Status::Fixed, Diagnostic { help: None, ..forgiven }))
        }
        forgiven => {
            Ok(FileResult::plain(path, Status::Valid).with_warning(forgiven.or(unverified)))
        }
    }
}

/// Checks the promises about the answer on the reference's output, or else on the answer beside the
/// input. Gives a warning where there is neither.
pub(super) fn check_answer(case: CaseFile<'_>, input: &Input<'_>) -> Step<Option<Diagnostic>> {
    if case.problem.validator(case.group).answer.is_empty() {
        return Ok(None);
    }
    if case.problem.reference().is_ok() {
        return case.answer(input, b"").map(|_| None);
    }
    match pairs::answers_beside(case.path, |file| file.is_file()).last() {
        Some(stored) => case.check_answer(&input.bytes, &super::read(stored)?).map(|()| None),
        None => {
            let message = "not verified: the `answer` promise needs a reference or an answer file";
            Ok(Some(
                Diagnostic::new(case.path, message).help("put a solution in solutions/accepted/"),
            ))
        }
    }
}
