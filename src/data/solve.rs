//! Writes the reference answer of each input.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{CaseFile, FileResult, Findings, Status, Step};
use crate::diagnostic::{Diagnostic, shown};
use crate::files;
use crate::files::pairs::{self, Pair};
use crate::problem::Problem;

/// The answers go to `output`, or else beside the inputs. `force` replaces one that differs.
pub(crate) fn solve(
    problem: &Problem,
    paths: &[PathBuf],
    output: Option<&Path>,
    force: bool,
) -> Result<Findings> {
    problem.reference()?;
    ensure!(
        !paths.iter().any(|path| files::is_stdin(path)),
        "the answer to `-` goes to standard output, so give `-` alone and without -o"
    );
    let found = pairs::find(paths)?;
    let jobs = targets(&found.pairs, paths, output)?;
    let results = problem.workers().map("solving", &jobs, |job| {
        solve_file(problem, job, force).unwrap_or_else(|failure| failure)
    })?;
    Ok(Findings::in_natural_order(results, found.unreadable))
}

/// Solves standard input. There is an answer only if the findings are all good.
pub(crate) fn solve_stdin(problem: &Problem) -> (Findings, Option<Vec<u8>>) {
    let path = Path::new("-");
    let solved = super::read(path).and_then(|bytes| {
        let case = CaseFile::new(problem, path);
        let input = case.validate(&bytes, true)?;
        Ok((case.answer(&input, b"")?, input.forgiven))
    });
    Findings::of_one(path, solved)
}

struct Answering<'a> {
    input: &'a Path,
    /// The file that the answer goes to.
    target: PathBuf,
    /// An `.ans` beside that, which `grade` would take in its place.
    rival: Option<&'a PathBuf>,
}

fn solve_file(problem: &Problem, job: &Answering<'_>, force: bool) -> Step<FileResult> {
    let (case, bytes) = (CaseFile::new(problem, job.input), super::read(job.input)?);
    let input = case.validate(&bytes, true)?;
    let answer = case.answer(&input, b"")?;
    let mut result = store(case, &job.target, &input.bytes, &answer, force)?;
    // For the problem's own checker or interactor, an `.ans` may be a hint and no output.
    let task = case.task();
    let is_output = task.programs().next().is_none();
    if let Some(rival) = job.rival.filter(|_| is_output)
        && super::compare(&task, rival, &input.bytes, &answer, &super::read(rival)?, "").is_err()
    {
        result = store(case, rival, &input.bytes, &answer, force)?;
    }
    Ok(result.with_warning(input.forgiven))
}

fn store(
    case: CaseFile<'_>,
    target: &Path,
    input: &[u8],
    answer: &[u8],
    force: bool,
) -> Step<FileResult> {
    let failed = |error| FileResult::error(target, error);
    let status = match files::read_if_present(target).map_err(failed)? {
        None => Status::Written,
        Some(old) if old == answer => Status::Unchanged,
        Some(_) if force => Status::Replaced,
        Some(old) => {
            let help = "it was kept; --force replaces it";
            let same = Diagnostic::new(
                target,
                "the answer is right, but its bytes differ from the reference's",
            );
            let wrong = super::compare(&case.task(), target, input, answer, &old, help).err();
            let right = || FileResult::of(Status::DifferentAnswer, same.help(help));
            return Err(FileResult {
                status: Status::DifferentAnswer,
                ..wrong.unwrap_or_else(right)
            });
        }
    };
    if status != Status::Unchanged {
        files::write(target, answer).map_err(failed)?;
    }
    Ok(FileResult::plain(target, status))
}

fn targets<'a>(
    pairs: &'a [Pair],
    paths: &[PathBuf],
    output: Option<&Path>,
) -> Result<Vec<Answering<'a>>> {
    let tree = output.map(|output| Mirror::new(paths, output)).transpose()?;
    let mut jobs = Vec::new();
    for pair in pairs {
        let Some(input) = pair.input.as_deref() else { continue };
        let existing = |ending| pair.answers.iter().find(|it| pairs::has_extension(it, ending));
        let target = match (&tree, existing("out")) {
            (Some(tree), _) => pairs::sibling(&tree.place(input)?, "out"),
            (None, Some(existing)) => existing.clone(),
            (None, None) => pairs::sibling(input, "out"),
        };
        jobs.push(Answering { input, target, rival: existing("ans").filter(|_| tree.is_none()) });
    }
    let mut taken = HashMap::new();
    for Answering { input, target, .. } in &jobs {
        if let Some(other) = taken.insert(target, input) {
            bail!(
                "{} and {} would both be answered in {}; rename one",
                shown(other),
                shown(input),
                shown(target)
            );
        }
    }
    Ok(jobs)
}

/// Mirrors the inputs' tree, from the deepest folder that holds every PATH.
struct Mirror<'a> {
    /// Each PATH's folder as it was typed, and where its content goes.
    roots: HashMap<&'a Path, PathBuf>,
}

impl<'a> Mirror<'a> {
    fn new(paths: &'a [PathBuf], output: &Path) -> Result<Self> {
        let mut roots = HashMap::new();
        for path in paths {
            let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
            let real = Path::new(".").join(folder).canonicalize();
            roots.insert(folder, real.map_err(|error| files::io_error("read", folder, &error))?);
        }
        let mut common = roots.values().next().cloned().unwrap_or_default();
        while !roots.values().all(|real| real.starts_with(&common)) && common.pop() {}
        for real in roots.values_mut() {
            *real = output.join(real.strip_prefix(&common)?);
        }
        Ok(Self { roots })
    }

    fn place(&self, input: &Path) -> Result<PathBuf> {
        let below = |folder| Some(self.roots.get(folder)?.join(input.strip_prefix(folder).ok()?));
        input
            .ancestors()
            .find_map(below)
            .with_context(|| format!("{} lies under no PATH", shown(input)))
    }
}
