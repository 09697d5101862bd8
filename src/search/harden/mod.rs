//! Finds the cases that a dataset lacks.
//!
//! Suspects are programs that the dataset accepts: submissions, wrong solutions, and mutants of
//! right ones. The few inputs that together catch them are kept. The rest of the room is for the
//! mistakes that no suspect stands for: it goes to the inputs that beat the dataset at an
//! objective, to unreached bounds, and to packs of tiny instances.

mod ahead;
mod cover;
mod extra_cases;
mod grading;
mod mutants;
mod records;
mod save;
mod suspects;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::Scope;

use anyhow::{Result, bail};
use serde::Serialize;

use super::backlog::Backlog;
use super::candidate::{Candidate, SMALL_BYTES};
use super::context::SearchContext;
use super::draws::Draws;
use super::engine::{Goal, Search};
use super::observer::Observer;
use super::suspect::Mutation;
use super::{Budget, ReferenceFailure, SearchOptions};
use crate::diagnostic::shown;
use crate::files::{self, text::normalized};
use crate::judge::results::Verdict;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::plan::CaseSource;
use crate::run::Counted;
use ahead::Ahead;
use suspects::Suspects;

/// All that comes before the search gets at most this share of the budget.
const PREPARING_SHARE: f64 = 0.35;

/// Of what is left when their builds start, the mutants get at most this share.
const BUILDING_SHARE: f64 = 0.45;

/// With one thread, the mutants are built after this many inputs, or this share of the search.
const EARLY_INPUTS: u64 = 64;
const EARLY_SHARE: f64 = 0.1;

/// What follows the search gets this share, and the mutants at most so much more for the dataset's
/// large cases: half as much again as their originals suggest.
const ENDING_SHARE: f64 = 0.12;
const MOST_FOR_LARGE_CASES: f64 = 0.4;
const LARGE_CASES_MARGIN: f64 = 1.5;

/// The search ends after so many small and full-size draws without a gain, and after more while a
/// suspect is at large.
const ENOUGH_DRAWS: [u64; 2] = [300, 200];
const ENOUGH_FOR_SUSPECTS: u64 = 5000;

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
    /// How long it took until the search began.
    pub(crate) preparation_ms: u128,
    #[serde(skip)]
    pub(crate) reference_failure: Option<ReferenceFailure>,
    /// The submissions, and the problem's solutions other than the reference.
    pub(crate) programs: Counts,
    pub(crate) mutants: Counts,
    /// The mutants with no difference found.
    pub(crate) survivors: Vec<Mutation>,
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
    candidate: Arc<Candidate>,
    reasons: Vec<String>,
    reference_is_suspect: bool,
}

pub(crate) fn harden(
    problem: &Problem,
    options: &HardenOptions<'_>,
    search_options: &SearchOptions,
) -> Result<Hardening> {
    search_options.budget.enforce(&problem.context().deadline);
    let secrets: Vec<_> =
        options.submissions.iter().cloned().chain(options.tests.map(Into::into)).collect();
    let search = SearchContext::new(problem, search_options, &secrets)?;
    // A built-in problem's solutions are on disk only while this lives, so it outlasts every build.
    let mut suspects = Suspects::default();
    std::thread::scope(|scope| harden_within(scope, &search, options, &mut suspects))
}

fn harden_within<'scope>(
    scope: &'scope Scope<'scope, '_>,
    search: &'scope SearchContext<'_>,
    options: &HardenOptions<'_>,
    suspects: &mut Suspects,
) -> Result<Hardening> {
    let (problem, budget, deadline) =
        (search.problem, search.options.budget, &search.context.deadline);
    let mut counted_reference = problem.reference_path().map(|path| {
        Ahead::start(scope, search, PREPARING_SHARE, move |builder, _| {
            Counted::build(builder, &search.source(path)?)
        })
    });
    let dataset = options.tests.map_or_else(|| problem.data_folder(), Into::into);
    let draws = || Draws::new(search, dataset.clone());
    let mut report = Hardening { warnings: search.limitations(), ..Hardening::default() };
    let mut suite = match Suite::of_problem(problem, options.tests) {
        Ok(suite) => suite,
        Err(_) if deadline.is_over() => {
            bail!(budget.ran_out(
                "while the dataset was being made and checked, before any input was tried"
            ))
        }
        Err(error) => {
            report.tried = draws().and_then(|it| answer_cases(search, &it)).unwrap_or_default();
            report.reference_failure = search.reference_failure(budget, options.output);
            return if report.reference_failure.is_some() { Ok(report) } else { Err(error) };
        }
    };
    if let Some(group) =
        problem.groups.iter().find(|group| Some(&group.name) == search.options.group.as_ref())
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
    let preparing = budget.share(PREPARING_SHARE);
    let note_failure = |report: &mut Hardening, share| {
        let find = || search.reference_failure(budget.share(share), options.output);
        report.reference_failure = report.reference_failure.take().or_else(find);
    };
    let allot = |share| search.allot(preparing, share);
    let for_bounds =
        extra_cases::for_bounds(search, &draws, &suite, allot(0.2), &mut report.warnings)?;
    let packs = extra_cases::packs(search, &draws, allot(0.2))?;
    note_failure(&mut report, 0.3);
    let mut tests: Vec<_> = suite.tests.iter().collect();
    tests.sort_by_key(|test| test.input.length);
    let (small, large) = tests.split_at(tests.partition_point(|it| it.input.length <= SMALL_BYTES));
    if !is_stopped(&report) {
        suspects.add_programs(search, &suite, options.submissions, allot(0.6), &mut report)?;
    }
    let mut observer = Observer::new(search, draws.has_rounds);
    allot(0.6);
    for (path, name) in &suspects.originals {
        let reason = match counted_reference.take_if(|_| problem.reference_path() == Some(path)) {
            Some(build) => observer.follow_built(path, name.clone(), build.finish()?)?,
            None => observer.follow(path, name.clone())?,
        };
        let warning = |reason| format!("the search does not see the branches of {name}: {reason}");
        report.warnings.extend(reason.map(warning));
    }
    let (originals, most) = (suspects.originals.clone(), options.max_mutants);
    let building = Ahead::start(scope, search, BUILDING_SHARE, move |builder, deadline| {
        mutants::build(search, &originals, most, (builder, deadline))
    });
    search.allot(budget, PREPARING_SHARE / 2.0);
    let (corpus, baseline) = records::of_dataset(search, &observer, &suite)?;

    // The search starts without the mutants, which catch up once they are built.
    let (programs, with_mutants, backlog) = (&suspects.all, &mut Vec::new(), Backlog::open());
    let mut main_search =
        Search { observer, corpus, backlog, ..Search::new(&draws, programs, Goal::Cases) };
    let (searching, has_failed) =
        (budget.share(1.0 - ENDING_SHARE), report.reference_failure.is_some());
    report.preparation_ms = budget.start.elapsed().as_millis();
    let offering = search.allot(searching, 0.3);
    for pick in packs.iter().chain(&for_bounds) {
        main_search.tried +=
            u64::from(main_search.offer(&pick.candidate, 0..programs.len(), offering)?);
    }
    if !is_stopped(&report) {
        let early = searching.share(EARLY_SHARE);
        main_search.run(search.allot(searching, 1.0), |it| {
            building.is_finished().unwrap_or_else(|| it.tried >= EARLY_INPUTS || early.is_over())
        })?;
    }
    let built = search.context.workers.waiting("building mutants".into(), || building.finish())?;
    let (built, warnings) = built.unwrap_or_default();
    report.warnings.extend(warnings);
    search.allot(searching, 0.5);
    let passing = mutants::passing(search, built, small, &mut report)?;
    search.allot(searching, 0.1);
    let needed = mutants::time_for(search, &passing, large)?.mul_f64(LARGE_CASES_MARGIN);
    let reserve = needed.min(searching.left().mul_f64(MOST_FOR_LARGE_CASES));
    let searching = Budget::from_now(searching.left().saturating_sub(reserve));
    with_mutants.extend(programs.iter().cloned().chain(passing));
    main_search.widen(with_mutants);
    let offering = search.allot(searching, 0.3);
    for pick in packs.iter().chain(&for_bounds) {
        main_search.offer(&pick.candidate, programs.len()..with_mutants.len(), offering)?;
    }
    if !is_stopped(&report) {
        main_search.run(search.allot(searching, 1.0), |it| is_done(it, has_failed))?;
    }
    let (is_late, mut broken) = (main_search.ran_out, draws.broken_generators());
    broken.extend(search.mostly_refused(main_search.tried));
    report.tried = main_search.tried;
    note_failure(&mut report, 0.6);
    Budget::from_now((budget.left() + reserve.min(budget.left().mul_f64(0.8))) / 2)
        .enforce(deadline);
    let passes = mutants::pass_the_rest(&main_search, large)?;
    let most = options.max_cases;
    let mut kept = cover::cover(&mut main_search, &passes, most, budget.share(0.7), &mut report)?;
    note_failure(&mut report, 0.5);
    if report.reference_failure.is_none() {
        search.ensure_reference_kept_up(budget)?;
        if report.tried == 0 {
            bail!(budget.nothing_tried(is_late, &broken));
        }
    }
    report.warnings.extend(broken.into_iter().chain(search.served.warning()));

    // The other kinds of evidence take turns at the room that is left.
    let records = records::picks(&main_search, baseline, &kept, most - kept.len());
    let lists = [for_bounds, packs, records].into_iter();
    let mut others: Vec<_> = lists.flat_map(|list| list.into_iter().enumerate()).collect();
    others.sort_by_key(|&(turn, _)| turn);
    kept.extend(others.into_iter().map(|(_, pick)| pick));
    report.cases = save::save_all(search, &suite, kept, most, options.output, budget)?;
    // An ordinary run may have failed where a fork server's did not.
    note_failure(&mut report, 1.0);
    Ok(report)
}

/// Once the reference `has_failed`, only suspects are worth more time.
fn is_done(search: &Search<'_>, has_failed: bool) -> bool {
    let [small, full] = ENOUGH_DRAWS;
    if search.at_large().next().is_some() {
        return search.schedule.has_stalled(ENOUGH_FOR_SUSPECTS, full);
    }
    has_failed
        || search.search.reference_verdict().is_some()
        || search.schedule.has_stalled(small, full)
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
