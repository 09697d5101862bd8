//! Verifies a dataset, and writes nothing.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::make::must_be_output;
use super::{FileResult, Findings, Status, Step, Turn};
use crate::diagnostic::{Diagnostic, shown};
use crate::files::pairs::{self, Found, Pair, RECORD_NAME};
use crate::files::{self, Digest};
use crate::problem::Problem;
use crate::problem::dataset::Dataset;
use crate::problem::groups::group_of;
use crate::roles::Check;
use crate::workers::Workers;

pub(crate) fn check(problem: &Problem, paths: &[PathBuf], workers: &Workers) -> Result<Findings> {
    ensure!(
        !paths.iter().any(|path| files::is_stdin(path)),
        "`-` has no answer file to check; try `caseforge validate`"
    );
    let _turn = Turn::to_read(&problem.data_folder(), workers);
    let found = pairs::find(paths)?;
    let (recorded, mut results) = Recorded::load(problem, &found);
    let checked =
        workers.map("checking", &found.pairs, |pair| check_pair(problem, pair, &recorded))?;
    results.extend(checked.into_iter().flatten());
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
    let bytes = super::read(path)?;
    let input = super::validate_file(problem, path, &bytes, false)?;
    if answers.is_empty() {
        return Err(unanswered(path));
    }
    let (jury, has_reference) =
        (problem.jury.for_group(group_of(path)), problem.reference().is_ok());
    let reference = has_reference && jury.interactor.is_none();
    let reference = reference.then(|| super::answer(problem, path, &input, b"")).transpose()?;
    let check_answer = |path: &PathBuf| {
        let stored = super::read(path)?;
        let help = "delete it; `caseforge solve` then writes the right answer";
        let may_be_hint = matches!(jury.check, Check::Outside(_))
            && (pairs::has_extension(path, "ans") || recorded.typed.contains(path));
        match &reference {
            Some(reference) if may_be_hint => {
                let help = "this file or the reference solution is wrong";
                super::compare(&jury, path, &bytes, &stored, reference, help)?;
            }
            Some(reference) => super::compare(&jury, path, &bytes, reference, &stored, help)?,
            None if !has_reference && recorded.sums.contains_key(path) => {}
            None if !has_reference => {
                let unknown =
                    "cannot verify it: there is no reference solution, and `gen` did not write it";
                let help = "put a solution in solutions/accepted/; `caseforge validate` checks inputs alone";
                return Err(FileResult::of(
                    Status::Error,
                    Diagnostic::new(path, unknown).help(help),
                ));
            }
            // Such an answer is for the interactor, and right if the reference passes with it.
            None => drop(super::answer(problem, path, &input, &stored)?),
        }
        recorded.verify(path, &stored)
    };
    let checked =
        [recorded.verify(path, &bytes)].into_iter().chain(answers.iter().map(check_answer));
    Ok(checked.filter_map(Result::err).collect())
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
struct Recorded {
    sums: HashMap<PathBuf, Digest>,
    folders: HashSet<PathBuf>,
    /// The answers that were typed, and need not be outputs.
    typed: HashSet<PathBuf>,
}

impl Recorded {
    /// Also gives the faults that no pair will show: a damaged record, or a case that is gone whole.
    fn load(problem: &Problem, found: &Found) -> (Self, Vec<FileResult>) {
        let searched: HashSet<_> =
            found.records.iter().filter_map(|record| record.parent()).collect();
        // A file that was named by itself is held against its folder's record too.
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
            for entry in &dataset.cases {
                let files = entry.files().map(|(name, sum)| (folder.join(name), sum));
                if searched.contains(folder) && files.iter().all(|(path, _)| !path.exists()) {
                    let detail = Diagnostic::new(
                        &files[0].0,
                        format!("missing case: {RECORD_NAME} lists it, but it is gone"),
                    );
                    faults.push(FileResult::of(Status::Missing, detail.help(entry.remedy())));
                }
                if (problem.typed_answer(entry.recipe.as_ref()))
                    .is_some_and(|typed| !must_be_output(&problem.jury, &entry.group, &typed))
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
