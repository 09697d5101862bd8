//! Finds the cases that a dataset lacks.
//!
//! Suspects are programs that the dataset accepts: submissions, wrong solutions, and mutants of
//! right ones. All are tried on one stream of inputs, and the few inputs that together catch them
//! are kept. Cases for unreached bounds follow, and packs of tiny instances for the mistakes that
//! no suspect stands for.

mod cover;
mod fillers;
mod grading;
mod hunt;
mod save;
mod suspects;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::draws::Draws;
use super::lab::Lab;
use super::probe::Probe;
use super::{ReferenceFailure, Terms};
use crate::diagnostic::shown;
use crate::files::{self, text::normalized};
use crate::judge::results::Verdict;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::plan::Source;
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
    #[serde(skip)]
    pub(crate) reference_failure: Option<ReferenceFailure>,
    /// The submissions, and the problem's solutions other than the reference.
    pub(crate) programs: Counts,
    pub(crate) mutants: Counts,
    pub(crate) cases: Vec<NewCase>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Counts {
    pub(crate) caught_by_dataset: usize,
    pub(crate) caught_by_new_case: usize,
    pub(crate) no_difference_found: usize,
    /// For want of time, of room for another case, or of a failure that repeats.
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

pub(crate) fn harden(problem: &Problem, options: &Options<'_>, terms: &Terms) -> Result<Hardening> {
    let deadline = &problem.context().deadline;
    let budget = terms.budget.enforce(deadline);
    let secrets: Vec<_> =
        options.submissions.iter().cloned().chain(options.tests.map(Into::into)).collect();
    let lab = Lab::new(problem, terms.group.as_deref(), &secrets)?;
    let draws =
        || Draws::new(&lab, terms, options.tests.map_or_else(|| problem.data_folder(), Into::into));
    let mut report = Hardening { warnings: lab.limitations(), ..Hardening::default() };
    let mut suite =
        match Suite::of_problem(problem, options.tests) {
            Ok(suite) => suite,
            Err(_) if deadline.is_over() => bail!(budget.ran_out(
                "while the dataset was being made and checked, before any input was tried"
            )),
            Err(error) => {
                report.tried = draws().and_then(|it| answer_cases(&lab, &it)).unwrap_or_default();
                report.reference_failure = lab.reference_failure(budget, options.output);
                return if report.reference_failure.is_some() { Ok(report) } else { Err(error) };
            }
        };
    if let Some(group) =
        problem.groups.iter().find(|group| Some(&group.name) == terms.group.as_ref())
    {
        // A program that fails another group still earns this one's points.
        suite.tests.retain(|test| test.group.as_deref().is_some_and(|name| group.covers(name)));
    }
    suite.groups.clear();
    let draws = draws()?;
    // A build that is cut short stays failed, so the problem's programs get all the time there is.
    if let Some(test) = suite.tests.iter().min_by_key(|test| test.input.length) {
        lab.probe(&test.input.read()?, format!("the case {}", test.name))?;
    }

    // Each step takes at most its share of what is left, so that none starves the search.
    let allot = |share| lab.allot(budget, share);
    let mut fillers = fillers::for_bounds(&lab, &draws, &suite, allot(0.15), &mut report.warnings)?;
    let packs = fillers::packs(&lab, &draws, terms, allot(0.12))?;
    report.reference_failure = lab.reference_failure(budget.share(0.3), options.output);
    let mut suspects = Suspects::default();
    if !is_stopped(&report) {
        suspects.add_programs(&lab, &suite, options.submissions, allot(0.5), &mut report)?;
        suspects.add_mutants(&lab, &suite, options.max_mutants, allot(0.45), &mut report)?;
    }

    let mut hunt = hunt::Hunt::new(&lab, &suspects);
    hunt.offer(fillers.iter().chain(&packs).map(|filler| &filler.probe), allot(0.4))?;
    if !is_stopped(&report) {
        hunt.search(&draws, report.reference_failure.is_none(), allot(0.8))?;
    }
    let (is_late, broken) = (hunt.ran_out, draws.broken_generators());
    report.tried = hunt.tried;
    if report.reference_failure.is_none() {
        report.reference_failure = lab.reference_failure(budget.share(0.6), options.output);
    }
    let mut kept = cover::cover(hunt, options.max_cases, budget.share(0.8), &mut report)?;
    if report.reference_failure.is_none() {
        report.reference_failure = lab.reference_failure(budget.share(0.5), options.output);
    }
    if report.reference_failure.is_none() {
        lab.ensure_reference_kept_up(budget)?;
        if report.tried == 0 {
            bail!(budget.nothing_tried(is_late, &broken));
        }
    }
    report.warnings.extend(broken);

    // Bounds and packs share the room that is left.
    let room = options.max_cases - kept.len();
    fillers.truncate(room - packs.len().min(room / 2));
    kept.extend(fillers.into_iter().chain(packs).take(room));
    report.cases = save::save_all(&lab, &suite, kept, options.output, budget)?;
    Ok(report)
}

/// Whether the reference has timed out, as it might then on every other input.
fn is_stopped(report: &Hardening) -> bool {
    report.reference_failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::Tle)
}

/// Looks for a case on which the reference fails, and tells how many it has tried.
fn answer_cases(lab: &Lab<'_>, draws: &Draws<'_>) -> Result<u64> {
    let plan = lab.problem.plan(0)?;
    let planned = plan.cases.iter().map(|case| {
        let bytes = match &case.source {
            Source::Typed { input, .. } => lab.problem.file(input).map(|(_, it)| it.into_owned()),
            Source::Generated { generator, seed } => generator.try_once(*seed),
        };
        (bytes, format!("`{}`", case.source.describe()))
    });
    let stored = draws.cases.iter().map(|path| (files::read(path), shown(path)));
    let mut tried = 0;
    for (bytes, origin) in planned.chain(stored).take_while(|_| !lab.is_out_of_time()) {
        tried += u64::from(lab.probe(&normalized(&bytes?), origin)?.is_some());
        if lab.reference_verdict().is_some() {
            break;
        }
    }
    Ok(tried)
}
