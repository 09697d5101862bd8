//! Makes a plan's cases, and then installs them all at once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail};

use super::checked::Checked;
use super::install::Installer;
use super::make::{self, CaseMaker};
use super::validate::check_answer;
use super::{CaseFile, FileResult, Findings, Status};
use crate::diagnostic::{Diagnostic, shown, stored_path};
use crate::files::pairs::{RECORD_NAME, has_extension};
use crate::files::{self, Digest};
use crate::problem::Problem;
use crate::problem::dataset::{Dataset, Entry};
use crate::problem::plan::{CaseSource, Plan, PlannedCase};

const OWNER_KIND: &str = "dataset-owners-1";
const TYPED_KIND: &str = "typed-cases-1";
const DROPPED_HELP: &str =
    "name recipes or a generator that keep the promises in a group's `cases`";

/// Writes the plan's cases into `folder`. Unless every case succeeds, the folder stays as it was.
///
/// What the folder already holds is made again only if something that it depends on has changed,
/// or if `fresh`.
pub(crate) fn generate(
    problem: &Problem,
    plan: Plan,
    folder: &Path,
    fresh: bool,
) -> Result<Findings> {
    let installer = Installer::open(folder, problem.workers())?;
    ensure_own_folder(problem, &installer)?;
    make_and_install(problem, plan, installer, fresh)
}

/// In the problem's own dataset, another name is only an earlier one.
fn ensure_own_folder(problem: &Problem, installer: &Installer<'_>) -> Result<()> {
    let folder = installer.folder;
    if problem.owns(folder) {
        return Ok(());
    }
    let parent = folder.canonicalize()?.parent().map(Path::to_owned);
    let neighbour =
        parent.filter(|parent| folder.ends_with("data") && Problem::is_named_by(parent));
    let recorded = installer.old.problem.clone().filter(|name| name != problem.title());
    // Copies of a template share their name, and a record must not hold a path of this machine.
    let (owners, key) =
        (problem.context().memo::<String>(OWNER_KIND, Digest::of_place(folder)), Digest::of(b""));
    let own = problem.folder_on_disk().and_then(|home| home.canonicalize().ok());
    let own = stored_path(own.as_deref().unwrap_or(problem.id()));
    let is_other = |owner: &&String| **owner != own && Problem::is_named_by(owner.as_ref());
    let namesake = owners.get(key).filter(is_other).filter(|_| installer.old.problem.is_some());
    let Some(other) = recorded.or(neighbour.map(|parent| shown(&parent))).or(namesake.cloned())
    else {
        if owners.get(key) != Some(&own) {
            owners.remember(key, &own);
        }
        return Ok(());
    };
    let message = format!("this is the dataset of another problem, `{other}`");
    let help = format!(
        "use another folder; if the problem was only renamed, change `problem` in {RECORD_NAME}"
    );
    bail!(Diagnostic::new(folder, message).help(help))
}

/// Only the key `reference` lets another solution rewrite the answers.
fn ensure_same_reference(problem: &Problem, old: &Dataset, entries: &[Entry]) -> Result<()> {
    let Some(default) = &problem.default_reference else { return Ok(()) };
    if old.reference.as_ref().map_or(!default.has_rivals, |recorded| *recorded == default.path) {
        return Ok(());
    }
    let answers: HashMap<_, _> =
        old.cases.iter().map(|it| (it.input_sha256, it.answer_sha256)).collect();
    let changes = |entry: &&Entry| {
        answers.get(&entry.input_sha256).is_some_and(|old| *old != entry.answer_sha256)
    };
    let generated =
        entries.iter().filter(|entry| problem.typed_answer(entry.recipe.as_ref()).is_none());
    let Some(changed) = generated.into_iter().find(changes) else { return Ok(()) };
    let message = format!("as the reference, this would change the answer of {}", changed.name);
    let help = "say which solution makes the answers, with `reference = \"…\"` in problem.toml";
    bail!(Diagnostic::new(problem.id().join(&default.path), message).help(help))
}

fn make_and_install(
    problem: &Problem,
    mut plan: Plan,
    installer: Installer<'_>,
    fresh: bool,
) -> Result<Findings> {
    let (mut kept, mut warnings) = (installer.make_room(&mut plan)?, Vec::new());
    if !plan.extra {
        // Cases from the command line must follow the spec and the reference too, unless deleted.
        kept.retain(|entry| installer.folder.join(&entry.files()[0].0).exists());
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
    let maker = CaseMaker::new(problem, &plan, &installer, fresh)?;
    // One failure voids the run, and a broken program or a full disk would fail the rest too.
    let failed = AtomicBool::new(false);
    let made = problem.workers().map("generating", &plan.cases, |case| {
        (!failed.load(Relaxed)).then(|| {
            maker.case(case).inspect_err(|failure| {
                failed.fetch_or(failure.status == Status::Error, Relaxed);
            })
        })
    })?;

    let (mut entries, mut results, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    let mut dropped = Vec::new();
    for (case, made) in plan.cases.iter().zip(made) {
        match made {
            Some(Ok(Ok((entry, result)))) => {
                entries.push(entry);
                results.push(result);
            }
            Some(Ok(Err(why))) => dropped.push((case, why)),
            Some(Err(failure)) => failures.push(failure),
            None => {}
        }
    }
    if failures.is_empty() {
        failures.extend(wholly_dropped(problem, &plan, &dropped));
    }
    if !failures.is_empty() {
        // Threads that met the same broken program each report it.
        failures.dedup_by_key(|failure| failure.detail.as_ref().map(|detail| detail.path.clone()));
        return Ok(Findings::of(failures));
    }
    ensure_same_reference(problem, &installer.old, &entries)?;
    warnings.extend(dropped.iter().map(|(case, why)| {
        format!("the default plan drops {}: {}", case.name, why.lines().next().unwrap_or_default())
    }));
    if !dropped.is_empty() {
        warnings.push(format!("for cases like those, {DROPPED_HELP}"));
    }
    warnings.extend(problem.dropped_recipes());
    warnings.extend(duplicates(&entries));
    warnings.extend(super::unverified(problem));
    drop(maker);
    Checked::open(problem).remember_made(&entries);
    let mut findings = Findings { files: results, warnings };
    installer.commit(problem, entries, kept, &mut findings)?;
    Ok(findings)
}

/// A failure if the promises leave nothing of a default plan: the problem's, or a group's.
fn wholly_dropped(
    problem: &Problem,
    plan: &Plan,
    dropped: &[(&PlannedCase, String)],
) -> Option<FileResult> {
    let (case, why) = dropped.iter().find(|(case, _)| {
        let is_fellow = |other: &&PlannedCase| {
            other.source.is_optional() && (!problem.has_plan() || other.group == case.group)
        };
        let is_dropped = |other: &PlannedCase| dropped.iter().any(|(it, _)| it.name == other.name);
        plan.cases.iter().filter(is_fellow).all(is_dropped)
    })?;
    let owner =
        if problem.has_plan() { format!(" of the group {}", case.group) } else { "".into() };
    let message = format!("every recipe of the default plan{owner} is dropped, as {why}");
    let detail = Diagnostic::new(problem.id().join("problem.toml"), message).help(DROPPED_HELP);
    Some(FileResult::of(Status::Invalid, detail))
}

/// Runs the plan on the problem's own dataset, with the seed that it has.
pub(crate) fn update(problem: &Problem) -> Result<Findings> {
    if has_own_pairs(problem)? {
        let (_, mut findings) = typed_cases(problem)?;
        findings.files.retain(|file| !file.status.is_ok());
        return Ok(findings);
    }
    let folder = problem.data_folder();
    // The seed is read under the lock, so that a `gen --seed` just before it is not undone.
    let open = || Installer::open(&folder, problem.workers());
    let installer = folder.exists().then(open).transpose()?;
    let plan = problem.plan(installer.as_ref().and_then(|it| it.old.run_seed()).unwrap_or(0))?;
    make_and_install(problem, plan, installer.map_or_else(open, Ok)?, false)
}

/// Whether its dataset is pairs that somebody put there, and no plan's.
pub(crate) fn has_own_pairs(problem: &Problem) -> Result<bool> {
    let folder = problem.data_folder();
    // `gen` writes its record first, so in this order no file of a running `gen` is mistaken.
    Ok(!problem.has_plan()
        && files::walk(&folder).files.iter().any(|file| has_extension(file, "in"))
        && Dataset::load(&folder)?.is_none_or(|dataset| dataset.run_seed().is_none()))
}

/// The samples and hardened cases of a problem with its own pairs, and the folder that holds them
/// if there are any. That is in the cache, so the setter's folder stays the setter's.
pub(crate) fn typed_cases(problem: &Problem) -> Result<(Option<PathBuf>, Findings)> {
    let plan = problem.typed_plan()?;
    if plan.cases.is_empty() {
        return Ok((None, Findings::default()));
    }
    let cache = problem.context().cache()?;
    cache.hold_all(TYPED_KIND);
    let folder = cache.entry(TYPED_KIND, problem.place());
    let installer = Installer::open(&folder, problem.workers())?;
    let findings = make_and_install(problem, plan, installer, false)?;
    Ok((Some(folder), findings))
}

/// One validated input that goes into no folder. It is there only if the findings are all good.
pub(crate) fn generate_one(problem: &Problem, case: &PlannedCase) -> (Findings, Option<Vec<u8>>) {
    let path = Path::new("-");
    let made = make::input(problem, case, path).and_then(|drawn| {
        let (input, _) = drawn.map_err(|refusal| FileResult::of(Status::Invalid, *refusal))?;
        if let CaseSource::Typed { input: typed, .. } = &case.source {
            let path = &problem.id().join(typed);
            check_answer(CaseFile { problem, path, group: Some(&case.group) }, &input)?;
        }
        Ok((input.bytes.into_owned(), None))
    });
    Findings::of_one(path, made)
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
