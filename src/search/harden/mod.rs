//! Finds the cases that a dataset lacks.
//!
//! Suspects are programs that the dataset accepts: submissions, wrong solutions, and mutants of
//! right ones. All are tried on one stream of inputs, and the few inputs that together catch them
//! are kept. Cases for unreached bounds follow, and packs of tiny instances for the mistakes that
//! no suspect stands for.

mod cover;
mod extra_cases;
mod grading;
mod save;
mod search;
mod suspects;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Serialize;

use super::candidate::Candidate;
use super::context::SearchContext;
use super::draws::Draws;
use super::{ReferenceFailure, SearchOptions};
use crate::diagnostic::shown;
use crate::files::{self, text::normalized};
use crate::judge::results::Verdict;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::plan::CaseSource;
use suspects::Suspects;

pub(crate) struct HardenOptions<'a> {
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
struct Pick {
    candidate: Candidate,
    reasons: Vec<String>,
    reference_is_suspect: bool,
}

pub(crate) fn harden(
    problem: &Problem,
    options: &HardenOptions<'_>,
    search_options: &SearchOptions,
) -> Result<Hardening> {
    let deadline = &problem.context().deadline;
    let budget = search_options.budget.enforce(deadline);
    let secrets: Vec<_> =
        options.submissions.iter().cloned().chain(options.tests.map(Into::into)).collect();
    let search = SearchContext::new(problem, search_options, &secrets)?;
    let dataset = options.tests.map_or_else(|| problem.data_folder(), Into::into);
    let draws = || Draws::new(&search, dataset.clone());
    let mut report = Hardening { warnings: search.limitations(), ..Hardening::default() };
    let mut suite = match Suite::of_problem(problem, options.tests) {
        Ok(suite) => suite,
        Err(_) if deadline.is_over() => {
            bail!(budget.ran_out(
                "while the dataset was being made and checked, before any input was tried"
            ))
        }
        Err(error) => {
            report.tried = draws().and_then(|it| answer_cases(&search, &it)).unwrap_or_default();
            report.reference_failure = search.reference_failure(budget, options.output);
            return if report.reference_failure.is_some() { Ok(report) } else { Err(error) };
        }
    };
    if let Some(group) =
        problem.groups.iter().find(|group| Some(&group.name) == search_options.group.as_ref())
    {
        // A program that fails another group still earns this one's points.
        suite.tests.retain(|test| test.group.as_deref().is_some_and(|name| group.covers(name)));
    }
    suite.groups.clear();
    let draws = draws()?;
    // A build that is cut short stays failed, so the problem's programs get all the time there is.
    if let Some(test) = suite.tests.iter().min_by_key(|test| test.input.length) {
        search.candidate(&test.input.read()?, format!("the case {}", test.name))?;
    }

    // Each step takes at most its share of what is left, so that none starves the search.
    let allot = |share| search.allot(budget, share);
    let note_failure = |report: &mut Hardening, share| {
        let find = || search.reference_failure(budget.share(share), options.output);
        report.reference_failure = report.reference_failure.take().or_else(find);
    };
    let mut for_bounds =
        extra_cases::for_bounds(&search, &draws, &suite, allot(0.15), &mut report.warnings)?;
    let packs = extra_cases::packs(&search, &draws, allot(0.12))?;
    note_failure(&mut report, 0.3);
    let mut suspects = Suspects::default();
    if !is_stopped(&report) {
        suspects.add_programs(&search, &suite, options.submissions, allot(0.5), &mut report)?;
        suspects.add_mutants(&search, &suite, options.max_mutants, allot(0.45), &mut report)?;
    }

    let mut main_search = search::Search::new(&search, &suspects);
    main_search.offer(for_bounds.iter().chain(&packs).map(|pick| &pick.candidate), allot(0.4))?;
    if !is_stopped(&report) {
        main_search.search(&draws, report.reference_failure.is_none(), allot(0.8))?;
    }
    let (is_late, mut broken) = (main_search.ran_out, draws.broken_generators());
    broken.extend(search.mostly_refused(main_search.tried));
    report.tried = main_search.tried;
    note_failure(&mut report, 0.6);
    let mut kept = cover::cover(main_search, options.max_cases, budget.share(0.8), &mut report)?;
    note_failure(&mut report, 0.5);
    if report.reference_failure.is_none() {
        search.ensure_reference_kept_up(budget)?;
        if report.tried == 0 {
            bail!(budget.nothing_tried(is_late, &broken));
        }
    }
    report.warnings.extend(broken);

    // Bounds and packs share the room that is left.
    let room = options.max_cases - kept.len();
    for_bounds.truncate(room - packs.len().min(room / 2));
    kept.extend(for_bounds.into_iter().chain(packs).take(room));
    report.cases = save::save_all(&search, &suite, kept, options.output, budget)?;
    Ok(report)
}

/// Whether the reference has timed out, as it might then on every other input.
fn is_stopped(report: &Hardening) -> bool {
    report.reference_failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::Tle)
}

/// Looks for a case on which the reference fails, and tells how many it has tried.
fn answer_cases(search: &SearchContext<'_>, draws: &Draws<'_>) -> Result<u64> {
    let plan = search.problem.plan(0)?;
    let planned = plan.cases.iter().map(|case| {
        let bytes = match &case.source {
            CaseSource::Typed { input, .. } => {
                search.problem.file(input).map(|(_, it)| it.into_owned())
            }
            CaseSource::Generated { generator, seed, .. } => generator.try_once(*seed),
        };
        (bytes, format!("`{}`", case.source.describe()))
    });
    let stored = draws.cases.iter().map(|path| (files::read(path), shown(path)));
    let mut tried = 0;
    for (bytes, origin) in planned.chain(stored).take_while(|_| !search.is_out_of_time()) {
        tried += u64::from(search.candidate(&normalized(&bytes?), origin)?.is_some());
        if search.reference_verdict().is_some() {
            break;
        }
    }
    Ok(tried)
}
