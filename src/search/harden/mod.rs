//! Finds the cases that a dataset lacks.
//!
//! Suspects are programs that the dataset accepts: submissions, wrong solutions, and mutants of
//! right ones. All are tried on one stream of inputs, and the few inputs that together catch them
//! are kept. Cases for unreached bounds follow, and packs of tiny instances for the mistakes that
//! no suspect stands for.

mod cover;
mod fillers;
mod hunt;
mod suspects;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::Terms;
use super::draws::Draws;
use super::lab::Lab;
use super::probe::Probe;
use crate::diagnostic::shown;
use crate::files::pairs::has_extension;
use crate::files::{self, Digest};
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::plan::HARDENED_FOLDER;
use crate::run::Settings;
use crate::workers::Workers;
use suspects::Suspects;

pub(crate) struct Options<'a> {
    pub(crate) submissions: &'a [PathBuf],
    /// Stands in for the problem's dataset.
    pub(crate) tests: Option<&'a Path>,
    pub(crate) output: Option<&'a Path>,
    pub(crate) max_cases: usize,
    pub(crate) max_mutants: usize,
}

#[derive(Default, Serialize)]
pub(crate) struct Hardening {
    /// How many different inputs were tried.
    pub(crate) tried: u64,
    /// The submissions, and the problem's solutions other than the reference.
    pub(crate) programs: Counts,
    pub(crate) mutants: Counts,
    pub(crate) cases: Vec<NewCase>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Default, Serialize)]
pub(crate) struct Counts {
    pub(crate) caught_by_dataset: usize,
    pub(crate) caught_by_new_case: usize,
    pub(crate) no_difference_found: usize,
    /// For want of time, or of room for another case.
    pub(crate) left_out: usize,
}

#[derive(Serialize)]
pub(crate) struct NewCase {
    pub(crate) path: String,
    pub(crate) bytes: u64,
    pub(crate) reasons: Vec<String>,
    /// A brute force, or most submissions together, give another answer here.
    pub(crate) reference_is_suspect: bool,
}

/// An input that is worth keeping.
struct Candidate {
    probe: Probe,
    reasons: Vec<String>,
    reference_is_suspect: bool,
}

pub(crate) fn harden(
    problem: &Problem,
    options: &Options<'_>,
    terms: &Terms,
    settings: &Settings,
    workers: &Workers,
) -> Result<Hardening> {
    let budget = terms.budget;
    let secrets: Vec<_> =
        options.submissions.iter().cloned().chain(options.tests.map(Into::into)).collect();
    let lab = Lab::new(problem, terms.group.as_deref(), &secrets, options.output, settings)?;
    let mut suite = Suite::of_problem(problem, options.tests, workers)?;
    if let Some(group) =
        problem.groups.iter().find(|group| Some(&group.name) == terms.group.as_ref())
    {
        // A program that fails another group still earns this one's points.
        suite.tests.retain(|test| test.group.as_deref().is_some_and(|name| group.covers(name)));
    }
    suite.groups.clear();
    let draws =
        Draws::new(&lab, terms, options.tests.map_or_else(|| problem.data_folder(), Into::into))?;
    let mut report = Hardening { warnings: lab.limitations(), ..Hardening::default() };

    let mut fillers = fillers::for_bounds(&lab, &draws, &suite, budget.share(0.1))?;
    let packs = fillers::packs(&lab, &draws, terms, budget.share(0.12), workers)?;
    let mut suspects = Suspects::default();
    suspects.add_programs(
        &lab,
        &suite,
        options.submissions,
        budget.share(0.5),
        &mut report,
        workers,
    )?;
    suspects.add_mutants(
        &lab,
        &suite,
        options.max_mutants,
        budget.share(0.5),
        &mut report,
        workers,
    )?;

    let mut hunt = hunt::Hunt::new(&lab, &suspects, workers);
    hunt.offer(fillers.iter().chain(&packs).map(|filler| &filler.probe), budget.share(0.4))?;
    hunt.search(&draws, budget.share(0.85))?;
    report.tried = hunt.tried;
    report.warnings.extend(hunt.trouble.take().into_iter().chain(draws.broken_generators()));
    let mut kept = cover::cover(hunt, options.max_cases, budget, &mut report)?;

    // Bounds and packs share the room that is left.
    let room = options.max_cases - kept.len();
    fillers.truncate(room - packs.len().min(room / 2));
    kept.extend(fillers.into_iter().chain(packs).take(room));
    let mut known: HashSet<_> = suite.tests.iter().map(|test| test.input.sha256).collect();
    let earlier = options.output.map(files::walk).unwrap_or_default().files;
    known.extend(
        earlier
            .iter()
            .filter(|file| has_extension(file, "in"))
            .flat_map(|file| files::read(file))
            .map(|input| Digest::of(&input)),
    );
    for candidate in
        kept.into_iter().filter(|candidate| known.insert(candidate.probe.test.input.sha256))
    {
        report.cases.push(save(problem, candidate, options.output, terms.group.as_deref())?);
    }
    Ok(report)
}

/// In a problem's folder only the input is kept, and `gen` answers it.
fn save(
    problem: &Problem,
    candidate: Candidate,
    output: Option<&Path>,
    group: Option<&str>,
) -> Result<NewCase> {
    let Candidate { probe, reasons, reference_is_suspect } = candidate;
    let path = match (output, problem.folder_on_disk()) {
        (Some(folder), _) => probe.save(folder, "harden")?,
        (None, Some(folder)) => {
            let group = group.map_or_else(|| scored_group(problem, &probe), Ok)?;
            probe.save_input(&folder.join(HARDENED_FOLDER).join(group), "case")?
        }
        (None, None) => probe.save(&problem.data_folder(), "harden")?,
    };
    let doubt = if reference_is_suspect {
        "the reference is suspect here: check its answer by hand\n"
    } else {
        ""
    };
    files::write(
        &path.with_extension("desc"),
        format!("{doubt}{}\n", reasons.join("\n")).as_bytes(),
    )?;
    Ok(NewCase {
        path: shown(&path),
        bytes: probe.test.input.length,
        reasons,
        reference_is_suspect,
    })
}

/// The last group with points that the input belongs in, if any. Elsewhere it would cost no points.
fn scored_group<'a>(problem: &'a Problem, probe: &Probe) -> Result<&'a str> {
    let input = probe.test.input.read()?;
    for group in problem.groups.iter().rev().filter(|group| group.points.is_some()) {
        if problem
            .validator(Some(&group.name))
            .validate(&probe.test.input.path, &input, false)?
            .is_ok()
        {
            return Ok(&group.name);
        }
    }
    Ok("")
}
