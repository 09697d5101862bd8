//! Verifies a dataset, and writes nothing.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::generate::{has_own_pairs, typed_cases};
use super::make::must_be_output;
use super::outdated::outdated;
use super::{CaseFile, DatasetLock, FileResult, Findings, Status, Step};
use crate::diagnostic::{Diagnostic, shown};
use crate::files::pairs::{self, Found, Pair, RECORD_NAME};
use crate::files::text::changed_by_normalizing;
use crate::files::{self, Digest};
use crate::problem::Problem;
use crate::problem::dataset::Dataset;
use crate::roles::Input;

pub(crate) fn check(problem: &Problem, paths: &[PathBuf]) -> Result<Findings> {
    ensure!(
        !paths.iter().any(|path| files::is_stdin(path)),
        "`-` has no answer file to check; try `caseforge validate`"
    );
    let _lock = DatasetLock::to_read(&problem.data_folder(), problem.workers());
    let found = pairs::find(paths)?;
    let (recorded, mut results) = Recorded::load(problem, &found);
    for folder in found.records.iter().filter_map(|record| record.parent()) {
        results.extend(outdated(problem, folder)?);
    }
    if paths.iter().any(|path| problem.owns(path)) && has_own_pairs(problem)? {
        results.extend(typed_cases(problem)?.1.files.into_iter().filter(|it| !it.status.is_ok()));
    }
    let checked = problem
        .workers()
        .map("checking", &found.pairs, |pair| check_pair(problem, pair, &recorded))?;
    // A file has one result, and its own fault says more than that it is out of date.
    let checked: Vec<_> = checked.into_iter().flatten().collect();
    let at_fault = |files: &[FileResult]| -> HashSet<_> {
        files.iter().filter(|it| !it.status.is_ok()).map(|it| it.path.clone()).collect()
    };
    let (faulty, stale) = (at_fault(&checked), at_fault(&results));
    results.retain(|file| !faulty.contains(&file.path));
    results
        .extend(checked.into_iter().filter(|it| !it.status.is_ok() || !stale.contains(&it.path)));
    let findings = Findings::in_natural_order(results, found.unreadable);
    Ok(Findings { warnings: super::unverified(problem), ..findings })
}

/// One result for each file at fault, or a single good one for the input.
fn check_pair(problem: &Problem, pair: &Pair, recorded: &Recorded) -> Vec<FileResult> {
    let Some(input) = &pair.input else {
        return pair.answers.iter().map(|answer| orphaned(answer)).collect();
    };
    let mut faults =
        find_faults(problem, input, &pair.answers, recorded).unwrap_or_else(|fault| vec![fault]);
    if faults.is_empty() {
        let status = if problem.reference().is_ok() { Status::Correct } else { Status::Valid };
        faults.push(FileResult::plain(input, status).with_warning(recorded.unlisted(input)));
    }
    faults
}

fn find_faults(
    problem: &Problem,
    path: &Path,
    answers: &[PathBuf],
    recorded: &Recorded,
) -> Step<Vec<FileResult>> {
    let (case, bytes) = (CaseFile::new(problem, path), super::read(path)?);
    let input = case.validate(&bytes, false)?;
    if answers.is_empty() {
        return Err(unanswered(path));
    }
    let key = AnswerKey::new(case, &input)?;
    let check_answer = |path: &PathBuf| {
        let stored = super::read(path)?;
        if problem.reference().is_err() && !recorded.sums.contains_key(path) {
            let unknown =
                "cannot verify it: there is no reference solution, and `gen` did not write it";
            let help =
                "put a solution in solutions/accepted/; `caseforge validate` checks inputs alone";
            return Err(FileResult::of(Status::Error, Diagnostic::new(path, unknown).help(help)));
        }
        key.verify(path, &stored, recorded)?;
        recorded.verify(path, &stored)
    };
    let checked =
        [recorded.verify(path, &bytes)].into_iter().chain(answers.iter().map(check_answer));
    Ok(checked.filter_map(Result::err).collect())
}

/// What the answers of one valid input are checked against.
pub(super) struct AnswerKey<'a> {
    case: CaseFile<'a>,
    input: &'a Input<'a>,
    /// The reference's output, unless there is no reference or it talks with an interactor.
    output: Option<Vec<u8>>,
}

impl<'a> AnswerKey<'a> {
    pub(super) fn new(case: CaseFile<'a>, input: &'a Input<'a>) -> Step<Self> {
        let has_output = case.problem.reference().is_ok() && case.problem.task.has_output();
        let output = has_output.then(|| case.answer(input, b"")).transpose()?;
        Ok(Self { case, input, output })
    }

    pub(super) fn verify(&self, path: &Path, stored: &[u8], recorded: &Recorded) -> Step<()> {
        let Self { case, input, output } = self;
        let task = &case.task();
        let stored = &*recorded.as_answer(path, stored);
        let may_be_hint = task.checker_program().is_some()
            && (pairs::has_extension(path, "ans") || recorded.typed.contains(path));
        match output {
            Some(output) if may_be_hint => {
                let help = "this file or the reference solution is wrong";
                super::compare(task, path, &input.bytes, stored, output, help)
            }
            Some(output) => {
                let help = "delete it; `caseforge solve` then writes the right answer";
                super::compare(task, path, &input.bytes, output, stored, help)
            }
            None if case.problem.reference().is_err() => {
                case.check_answer(&input.bytes, stored)?;
                recorded.verify(path, stored)
            }
            // Such an answer is for the interactor, and right if the reference passes with it.
            None => CaseFile { path, ..*case }.answer(input, stored).map(drop),
        }
    }
}

fn orphaned(answer: &Path) -> FileResult {
    let message = format!(
        "orphaned answer: expected the input {}, found none",
        shown(&answer.with_extension("in"))
    );
    FileResult::of(
        Status::OrphanedAnswer,
        Diagnostic::new(answer, message).help("restore the input, or delete the answer"),
    )
}

fn unanswered(input: &Path) -> FileResult {
    let message = format!(
        "missing answer: expected {} or `.ans`, found neither",
        shown(&pairs::sibling(input, "out"))
    );
    FileResult::of(
        Status::MissingAnswer,
        Diagnostic::new(input, message).help("`caseforge solve` writes it"),
    )
}

/// What the `dataset.json` files say.
#[derive(Default)]
pub(super) struct Recorded {
    sums: HashMap<PathBuf, Digest>,
    folders: HashSet<PathBuf>,
    /// The answers that were typed, and need not be outputs.
    typed: HashSet<PathBuf>,
}

impl Recorded {
    /// Also gives the faults that no pair will show: a damaged record, or a case that is gone whole.
    pub(super) fn load(problem: &Problem, found: &Found) -> (Self, Vec<FileResult>) {
        let searched: HashSet<_> =
            found.records.iter().filter_map(|record| record.parent()).collect();
        // A file that was named by itself is checked against its folder's record too.
        let mut folders: HashSet<_> = found.inputs().filter_map(|input| input.parent()).collect();
        folders.extend(&searched);
        let (mut recorded, mut faults) = (Self::default(), Vec::new());
        for folder in folders {
            let dataset = match Dataset::load(folder) {
                Ok(Some(dataset)) => dataset,
                Ok(None) => continue,
                Err(error) => {
                    faults.push(FileResult::error(&folder.join(RECORD_NAME), error));
                    continue;
                }
            };
            recorded.folders.insert(folder.into());
            faults.extend(
                dataset
                    .ensure_whole(folder)
                    .err()
                    .map(|detail| FileResult::of(Status::Missing, *detail)),
            );
            if searched.contains(folder) {
                faults
                    .extend(dataset.missing(folder).map(|it| FileResult::of(Status::Missing, it)));
            }
            for entry in &dataset.cases {
                let files = entry.files().map(|(name, sum)| (folder.join(name), sum));
                if (problem.typed_answer(entry.recipe.as_ref()))
                    .is_some_and(|typed| !must_be_output(&problem.task, &entry.group, &typed))
                {
                    recorded.typed.insert(files[1].0.clone());
                }
                recorded.sums.extend(files);
            }
        }
        (recorded, faults)
    }

    fn verify(&self, path: &Path, bytes: &[u8]) -> Step<()> {
        let Some(&expected) = self.sums.get(path) else { return Ok(()) };
        let found = Digest::of(bytes);
        if found == expected {
            return Ok(());
        }
        let message =
            format!("differs from {RECORD_NAME}: expected the SHA-256 {expected}, found {found}");
        let help = "delete the file and repeat the `caseforge gen` that made it; to keep an edited case, give it a name of its own";
        Err(FileResult::of(Status::Edited, Diagnostic::new(path, message).help(help)))
    }

    /// What `gen` wrote is the reference's own output, CRLF or not. Any other answer is cleaned.
    fn as_answer<'b>(&self, path: &Path, bytes: &'b [u8]) -> Cow<'b, [u8]> {
        match changed_by_normalizing(bytes) {
            Some(clean) if self.sums.get(path) != Some(&Digest::of(bytes)) => clean.into(),
            _ => bytes.into(),
        }
    }

    fn unlisted(&self, input: &Path) -> Option<Diagnostic> {
        let has_record = input.parent().is_some_and(|folder| self.folders.contains(folder));
        (has_record && !self.sums.contains_key(input)).then(|| {
            Diagnostic::new(
                input,
                format!("{RECORD_NAME} does not list it, so `gen` cannot make it again"),
            )
        })
    }
}
