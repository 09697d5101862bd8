//! Makes a plan's cases, and then installs them all at once.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::install::Installer;
use super::make::{self, Maker};
use super::{FileResult, Findings, Status};
use crate::diagnostic::shown;
use crate::problem::Problem;
use crate::problem::dataset::Entry;
use crate::problem::plan::{Case, Plan};
use crate::workers::Workers;

/// Writes the plan's cases into `folder`. Unless every case succeeds, the folder stays as it was.
///
/// What the folder already holds is made again only if something that it depends on has changed,
/// or if `fresh`.
pub(crate) fn generate(
    problem: &Problem,
    plan: Plan,
    folder: &Path,
    fresh: bool,
    workers: &Workers,
) -> Result<Findings> {
    make_and_install(problem, plan, Installer::open(folder, workers)?, fresh, workers)
}

fn make_and_install(
    problem: &Problem,
    mut plan: Plan,
    installer: Installer<'_>,
    fresh: bool,
    workers: &Workers,
) -> Result<Findings> {
    let (mut kept, mut warnings) = (installer.make_room(&mut plan)?, Vec::new());
    // In the problem's own dataset, another name is only an earlier one.
    if let Some(other) = installer.problem().filter(|&name| name != problem.title())
        && installer.folder() != problem.data_folder()
    {
        warnings.push(format!(
            "{} was the dataset of another problem, `{other}`; give each problem its own folder",
            shown(installer.folder())
        ));
    }
    if !plan.extra {
        // Cases from the command line must follow the spec and the reference too, unless deleted.
        kept.retain(|entry| installer.folder().join(&entry.files()[0].0).exists());
        kept.retain(|entry| match problem.case_again(entry) {
            Ok(case) => {
                plan.cases.push(case);
                false
            }
            Err(error) => {
                warnings.push(format!(
                    "{} stays as it was, and may be out of date: {error:#}",
                    entry.name
                ));
                true
            }
        });
    }
    let maker = Maker::new(problem, &plan, &installer, fresh)?;
    // One failure voids the run, and a broken program or a full disk would fail the rest too.
    let failed = AtomicBool::new(false);
    let made = workers.map("generating", &plan.cases, |case| {
        (!failed.load(Relaxed)).then(|| {
            maker.case(case).inspect_err(|failure| {
                failed.fetch_or(failure.status == Status::Error, Relaxed);
            })
        })
    })?;

    let (mut entries, mut results, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for made in made.into_iter().flatten() {
        match made {
            Ok((entry, result)) => {
                entries.push(entry);
                results.push(result);
            }
            Err(failure) => failures.push(failure),
        }
    }
    if !failures.is_empty() {
        // Threads that met the same broken program each report it.
        failures.dedup_by_key(|failure| failure.detail.as_ref().map(|detail| detail.path.clone()));
        return Ok(Findings { files: failures, ..Findings::default() });
    }
    warnings.extend(duplicates(&entries));
    warnings.extend(super::unverified(problem));
    drop(maker);
    let mut findings = Findings { files: results, warnings };
    installer.commit(problem.title(), entries, kept, &mut findings)?;
    Ok(findings)
}

/// Runs the plan on the problem's own dataset, with the seed that it has.
pub(crate) fn update(problem: &Problem, workers: &Workers) -> Result<Findings> {
    let folder = problem.data_folder();
    // The seed is read in this run's turn, so that a `gen --seed` just before it is not undone.
    let open = || Installer::open(&folder, workers);
    let installer = folder.exists().then(open).transpose()?;
    let run_seed = installer.as_ref().and_then(Installer::run_seed);
    // Pairs that somebody put there, for a problem without a plan, are used as they are.
    if problem.has_plan() || run_seed.is_some() || crate::files::walk(&folder).files.is_empty() {
        let plan = problem.plan(run_seed.unwrap_or(0))?;
        make_and_install(problem, plan, installer.map_or_else(open, Ok)?, false, workers)
    } else {
        Ok(Findings::default())
    }
}

/// The same where any fault is an error. Gives the dataset's folder.
pub(crate) fn bring_up_to_date(problem: &Problem, workers: &Workers) -> Result<PathBuf> {
    let files = update(problem, workers)?.files.into_iter();
    match files.filter(|file| !file.status.is_ok()).find_map(|file| file.detail) {
        Some(fault) => Err((*fault).into()),
        None => Ok(problem.data_folder()),
    }
}

/// One validated input that goes into no folder. It is there only if the findings are all good.
pub(crate) fn generate_one(problem: &Problem, case: &Case) -> (Findings, Option<Vec<u8>>) {
    let path = Path::new("-");
    let made = make::input_bytes(problem, case, path).and_then(|bytes| {
        Ok(match make::validated(problem, case, path, &bytes)?.bytes {
            Cow::Owned(mended) => mended,
            Cow::Borrowed(_) => bytes,
        })
    });
    let (result, input) = match made {
        Ok(bytes) => (FileResult::plain(path, Status::Valid), Some(bytes)),
        Err(failure) => (failure, None),
    };
    (Findings { files: vec![result], ..Findings::default() }, input)
}

/// One warning for each set of identical inputs.
fn duplicates(entries: &[Entry]) -> Vec<String> {
    const SHOWN: usize = 10;
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|entry| entry.input_sha256);
    let sets = entries.chunk_by(|left, right| left.input_sha256 == right.input_sha256);
    let mut warnings: Vec<_> = sets
        .filter_map(|set| {
            let [first, second, others @ ..] = set else { return None };
            let others = if others.is_empty() {
                String::new()
            } else {
                format!(", as are {} more", others.len())
            };
            Some(format!(
                "{} is a duplicate of {}{others}; vary `{}`",
                second.name, first.name, second.recipe
            ))
        })
        .collect();
    warnings.sort();
    if warnings.len() > SHOWN {
        let rest = warnings.drain(SHOWN..).count();
        warnings.push(format!("there are {rest} more sets of duplicates"));
    }
    warnings
}
