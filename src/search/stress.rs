//! Searches against one solution: for a small input on which it fails, or for the slowest.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::candidate::Candidate;
use super::context::SearchContext;
use super::draws::Draws;
use super::engine::{Goal, Search};
use super::suspect::{Suspect, SuspectKind};
use super::{ReferenceFailure, SearchOptions};
use crate::diagnostic::shown;
use crate::judge::results::{Run, Verdict};
use crate::problem::Problem;
use crate::roles::Expected;

/// A solution that times out on an input this short is taken to hang. On a longer one it may just
/// be slow, and the search keeps below that length.
const HANG_BYTES: u64 = 48;

/// Most mistakes show within so many inputs, and need no build of the reference with counters.
const BLIND_INPUTS: u64 = 200;

/// The rest of the budget is kept for shrinking a late find, and then for showing it.
const SEARCH_SHARE: f64 = 0.9;

#[derive(Default)]
pub(crate) struct Stress {
    /// How many different inputs were tried.
    pub(crate) tried: u64,
    /// The length that the search kept within, after a timeout on a longer input.
    pub(crate) longest: Option<u64>,
    pub(crate) reference_failure: Option<ReferenceFailure>,
    pub(crate) find: Option<Find>,
    pub(crate) notes: Vec<String>,
}

/// The input that a search has settled on.
pub(crate) struct Find {
    pub(crate) run: Run,
    pub(crate) origin: String,
    /// Its length before it was shrunk.
    pub(crate) first_length: u64,
    pub(crate) input: Vec<u8>,
    pub(crate) answer: Vec<u8>,
    /// What the solution printed, unless the problem is interactive.
    pub(crate) output: Option<Vec<u8>>,
    /// What it and the jury told each other, if there is no output.
    pub(crate) transcript: Option<String>,
    pub(crate) saved: Option<PathBuf>,
}

impl Stress {
    pub(crate) fn has_failure(&self) -> bool {
        self.reference_failure.is_some() || self.solution_failure().is_some()
    }

    pub(crate) fn solution_failure(&self) -> Option<&Find> {
        self.find.as_ref().filter(|find| find.run.verdict != Verdict::Ac)
    }
}

/// Compiles the solution, and searches against it. A find is saved in `output`, if there is one.
pub(crate) fn stress(
    problem: &Problem,
    solution: &Path,
    options: &SearchOptions,
    is_slow: bool,
    output: Option<&Path>,
) -> Result<Stress> {
    let context = &SearchContext::new(problem, options, &[])?;
    let deadline = &context.context.deadline;
    let budget = options.budget.enforce(deadline);
    let subject = budget.explain(deadline, "while compiling", context.subject(solution))?;
    let suspect =
        [Suspect { name: shown(solution), kind: SuspectKind::Submission, subject, copies: 1 }];
    let mut draws = Draws::new(context, problem.data_folder())?;
    let is_brute_force =
        solution.parent().is_some_and(|folder| folder.ends_with(Expected::BruteForce.folder()));
    let mut goal = Goal::Failure { hang_bytes: if is_brute_force { 0 } else { HANG_BYTES } };
    if is_slow {
        ensure!(
            context.spec().is_some() || !draws.outside.is_empty(),
            "--slow needs an input.spec, or a generator in the plan"
        );
        goal = Goal::Slowest;
        context.served.switch_off();
        context.allot(budget, 0.3);
        draws.start_from_the_plan();
    }

    let (mut search, searching) =
        (Search::new(&draws, &suspect, goal), context.allot(budget, SEARCH_SHARE));
    let is_caught = |search: &Search<'_>| search.at_large().next().is_none();
    search
        .run(searching, |search| is_caught(search) || !is_slow && search.tried >= BLIND_INPUTS)?;
    if !is_caught(&search) && !search.ran_out && !search.schedule.is_exhausted() {
        if let Some(reference) = problem.reference_path() {
            search.observer.follow(reference, shown(reference))?;
        }
        search.run(searching, is_caught)?;
    }

    let mut stress = Stress { tried: search.tried, longest: search.longest(), ..Stress::default() };
    let is_late = context.is_out_of_time();
    if let Some((candidate, run, first_length)) = settle(&search, &mut stress.notes)? {
        budget.enforce(deadline);
        let printed = match run.verdict {
            Verdict::Tle => None,
            _ => context.output(&suspect[0].subject, &candidate.test)?,
        };
        let subject = &suspect[0].subject;
        let transcript =
            context.judge()?.transcript(&subject.program, &candidate.test, subject.allowed);
        stress.find = Some(Find {
            transcript: context.in_time(transcript)?.flatten(),
            origin: candidate.origin.clone(),
            first_length,
            input: candidate.test.input.read()?,
            answer: candidate.test.answer.read()?,
            output: printed,
            saved: output.map(|folder| candidate.save(folder, "stress")).transpose()?,
            run,
        });
    }
    stress.reference_failure = context.reference_failure(budget, output);
    let mut broken = draws.broken_generators();
    if !stress.has_failure() {
        broken.extend(context.mostly_refused(stress.tried));
        context.ensure_reference_kept_up(budget)?;
        if stress.tried == 0 {
            bail!(budget.nothing_tried(is_late, &[stress.notes, broken].concat()));
        }
    }
    broken.extend(context.served.warning());
    stress.notes = [context.limitations(), broken, stress.notes].concat();
    Ok(stress)
}

/// The input to show, the solution's run on it, and its length before it was shrunk.
fn settle(
    search: &Search<'_>,
    notes: &mut Vec<String>,
) -> Result<Option<(Arc<Candidate>, Run, u64)>> {
    let (context, suspect, budget) =
        (search.search, &search.suspects[0], search.search.options.budget);
    notes.extend(search.too_long.as_ref().map(|(length, origin)| {
        format!(
            "it timed out on {length} bytes from {origin}, so the search kept to shorter inputs; --slow looks for such cases"
        )
    }));
    // What was cut short may hang or be the slowest, and "no difference" would hide that.
    let slowest = search.slowest.as_ref().map_or(0, |(_, run)| run.time_ms.into());
    if let Some((took, origin)) = &search.longest_cut
        && *took > Duration::from_millis(slowest).max(budget.length / 2)
        && !search.tallies[0].is_caught
    {
        let activity = format!("while {} was running on the input from {origin}", suspect.name);
        bail!(budget.ran_out(&activity));
    }
    let wrong =
        search.finds.first().map(|find| (find.candidate.clone(), find.catches[0].1.clone()));
    let (candidate, run) = match (search.slowest.clone(), wrong) {
        (Some((at, slow)), Some(wrong)) if slow.verdict == Verdict::Ac => {
            notes.push(format!("its slowest run took {} ms, on {}", slow.time_ms, at.origin));
            wrong
        }
        (Some(slowest), _) => slowest,
        (None, Some((candidate, run))) => {
            let (shrinking, judge) =
                (context.allot(budget, SEARCH_SHARE), |it: &_| suspect.run(context, it));
            let shrink = || context.shrunk(&candidate, run.verdict, shrinking, judge);
            if let Some((smaller, run)) =
                context.context.workers.waiting("shrinking".into(), shrink)?
            {
                return Ok(Some((smaller.into(), run, candidate.test.input.length)));
            }
            (candidate, run)
        }
        (None, None) => return Ok(None),
    };
    let length = candidate.test.input.length;
    Ok(Some((candidate, run, length)))
}
