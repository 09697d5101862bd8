//! The work on test data. Each job yields a [`Findings`], and prints nothing.

pub(crate) mod check;
pub(crate) mod checked;
pub(crate) mod compare;
pub(crate) mod draw;
pub(crate) mod generate;
mod install;
mod lock;
mod make;
mod outdated;
pub(crate) mod show;
pub(crate) mod solve;
pub(crate) mod validate;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::diagnostic::{Diagnostic, shown};
use crate::files::natural_order;
use crate::files::text::normalized;
use crate::problem::Problem;
use crate::problem::groups::group_of;
use crate::roles::{Input, Task, Validator, Validity};
pub(crate) use lock::DatasetLock;

/// What became of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Valid,
    Correct,
    Fixed,
    Written,
    Replaced,
    Unchanged,
    Removed,
    Invalid,
    MissingAnswer,
    OrphanedAnswer,
    WrongAnswer,
    /// An existing answer that `solve` would not replace.
    DifferentAnswer,
    /// It differs from `dataset.json`.
    Edited,
    /// `dataset.json` lists it, but it is gone.
    Missing,
    /// The plan, a generator or a typed file has changed since `gen` wrote it.
    Outdated,
    /// The job could not be done for this file.
    Error,
}

impl Status {
    pub(crate) fn is_ok(self) -> bool {
        self < Self::Invalid
    }
}

#[derive(Debug)]
pub(crate) struct FileResult {
    pub(crate) path: PathBuf,
    pub(crate) status: Status,
    /// What is wrong; or a warning, where the status is a good one. An error may lie in another
    /// file, such as a program that cannot be built.
    pub(crate) detail: Option<Box<Diagnostic>>,
}

/// The result of a job on many files.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) files: Vec<FileResult>,
    /// Warnings about no file in particular.
    pub(crate) warnings: Vec<String>,
}

/// The end of the work on one file: either way there is something to report.
type Step<T> = Result<T, FileResult>;

impl FileResult {
    fn plain(path: impl Into<PathBuf>, status: Status) -> Self {
        Self { path: path.into(), status, detail: None }
    }

    fn of(status: Status, detail: Diagnostic) -> Self {
        Self { path: detail.path.clone(), status, detail: Some(Box::new(detail)) }
    }

    pub(crate) fn error(path: &Path, error: anyhow::Error) -> Self {
        Self { path: path.into(), ..Self::of(Status::Error, Diagnostic::of_error(path, error)) }
    }

    fn with_warning(self, warning: Option<Diagnostic>) -> Self {
        Self { detail: self.detail.or(warning.map(Box::new)), ..self }
    }
}

impl Findings {
    fn in_natural_order(mut files: Vec<FileResult>, unreadable: Vec<Diagnostic>) -> Self {
        files.extend(unreadable.into_iter().map(|detail| FileResult::of(Status::Error, detail)));
        files.sort_by(|left, right| natural_order(&left.path, &right.path));
        Self::of(files)
    }

    /// Of a job on one input, which yields something and a warning if it goes well.
    fn of_one<T>(path: &Path, step: Step<(T, Option<Diagnostic>)>) -> (Self, Option<T>) {
        let (result, made) = match step {
            Ok((made, warning)) => {
                (FileResult::plain(path, Status::Valid).with_warning(warning), Some(made))
            }
            Err(failure) => (failure, None),
        };
        (Self::of(vec![result]), made)
    }

    pub(crate) fn of(files: Vec<FileResult>) -> Self {
        Self { files, warnings: Vec::new() }
    }

    /// For a caller to which any fault is an error.
    pub(crate) fn ensure_ok(self) -> anyhow::Result<()> {
        let mut faults = self.files.into_iter().filter(|file| !file.status.is_ok());
        faults.find_map(|file| file.detail).map_or(Ok(()), |fault| Err((*fault).into()))
    }

    pub(crate) fn count(&self, status: Status) -> usize {
        self.files.iter().filter(|file| file.status == status).count()
    }

    pub(crate) fn is_ok(&self) -> bool {
        self.files.iter().all(|file| file.status.is_ok())
    }
}

pub(crate) const NO_REFERENCE: &str =
    "there is no reference solution, so the answers are taken as they are";
const NO_VALIDATOR: &str = "there is no input.spec and no validator, so any input passes";

/// A warning for each thing that a problem has no means to verify.
fn unverified(problem: &Problem) -> Vec<String> {
    let lacks = [
        (problem.validator(None).is_empty(), NO_VALIDATOR),
        (problem.reference().is_err(), NO_REFERENCE),
    ];
    lacks.into_iter().filter(|(lacks, _)| *lacks).map(|(_, warning)| warning.into()).collect()
}

fn read(path: &Path) -> Step<Vec<u8>> {
    crate::files::read(path).map_err(|error| FileResult::error(path, error))
}

fn validate<'a>(
    validator: &Validator,
    path: &Path,
    bytes: &'a [u8],
    lenient: bool,
) -> Step<Input<'a>> {
    as_step(path, validator.validate(path, bytes, lenient))
}

fn as_step<T>(path: &Path, validity: Validity<T>) -> Step<T> {
    let verdict = validity.map_err(|error| FileResult::error(path, error))?;
    verdict.map_err(|refusal| FileResult::of(Status::Invalid, *refusal.detail))
}

/// An input file. One that is named for a group must meet that group's rules too.
#[derive(Clone, Copy)]
struct CaseFile<'a> {
    problem: &'a Problem,
    path: &'a Path,
    group: Option<&'a str>,
}

impl<'a> CaseFile<'a> {
    fn new(problem: &'a Problem, path: &'a Path) -> Self {
        Self { problem, path, group: group_of(path) }
    }

    fn task(self) -> Cow<'a, Task> {
        self.problem.task.for_group(self.group)
    }

    fn validate(self, bytes: &[u8], lenient: bool) -> Step<Input<'_>> {
        validate(self.problem.validator(self.group), self.path, bytes, lenient)
    }

    /// The reference answer to a valid input, if it keeps the promises. An interactor is shown the
    /// `known` one.
    fn answer(self, input: &Input<'_>, known: &[u8]) -> Step<Vec<u8>> {
        let answer = self.problem.reference().and_then(|it| it.answer(input, &self.task(), known));
        let answer = answer.map_err(|error| FileResult::error(self.path, error))?;
        self.check_answer(&input.bytes, &answer).map(|()| answer)
    }

    fn check_answer(self, input: &[u8], answer: &[u8]) -> Step<()> {
        as_step(
            self.path,
            self.problem.validator(self.group).check_answer(self.path, input, answer),
        )
    }
}

/// Fails unless the second answer of a case is right by the first.
pub(crate) fn ensure_answers_agree(
    task: &Task,
    input: &[u8],
    [(first_path, first), (second_path, second)]: [(&Path, &[u8]); 2],
) -> anyhow::Result<()> {
    let (first, second) = (normalized(first), normalized(second));

    if first == second {
        return Ok(());
    }
    let judgement = task.check_answer(input, &first, &second)?;
    let message = format!("this answer differs from {}: {}", shown(first_path), judgement.message);
    let differs = Diagnostic::new(second_path, message).help("delete the one that is wrong");
    anyhow::ensure!(
        judgement.is_accepted(),
        Diagnostic { location: judgement.location, ..differs }
    );
    Ok(())
}

/// Lets the checker compare `output` with `answer`, and blames the file at `path`.
fn compare(
    task: &Task,
    path: &Path,
    input: &[u8],
    answer: &[u8],
    output: &[u8],
    help: &str,
) -> Step<()> {
    let judgement = task.check(|| Ok(input), answer, &caseforge_validators::decode(output));
    let judgement =
        judgement.map_err(|error| FileResult::error(path, anyhow::anyhow!("{error:#}")))?;
    if judgement.is_accepted() {
        return Ok(());
    }
    let wrong = Diagnostic::new(path, format!("wrong answer: {}", judgement.message)).help(help);
    Err(FileResult::of(Status::WrongAnswer, Diagnostic { location: judgement.location, ..wrong }))
}
