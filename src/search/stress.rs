//! Finds a small valid input on which a solution fails.

use std::time::Instant;

use anyhow::{Result, bail};

use super::candidate::Candidate;
use super::context::SearchContext;
use super::draws::{Draw, FRUITLESS_DRAWS};
use super::target::{Find, Stress, Target};

use crate::diagnostic::shown;
use crate::judge::results::{Run, Verdict};
use crate::roles::Expected;

/// A solution that times out on an input this short is taken to hang. On a longer one it may just
/// be slow, and the search keeps below that length.
const HANG_BYTES: u64 = 48;

/// The draws between two looks at the clock. It is fixed, so that threads change no result.
const BATCH: u64 = 16;

/// The rest of the budget is kept for shrinking a late find, and then for showing it.
const SEARCH_SHARE: f64 = 0.9;

pub(super) fn failing(target: &Target<'_>) -> Result<Stress> {
    let Target { search, solution, draws, .. } = target;
    let SearchContext { problem, options, .. } = search;
    let is_brute_force =
        solution.parent().is_some_and(|folder| folder.ends_with(Expected::BruteForce.folder()));
    let hang_bytes = if is_brute_force { 0 } else { HANG_BYTES };
    let budget = search.allot(options.budget, SEARCH_SHARE);
    let (clock, quietly) =
        (problem.workers().clock("searching", budget.length), problem.workers().quietly());
    let (mut stress, mut last_new) = (Stress::default(), 0);

    for first in (0..).step_by(BATCH as usize) {
        let is_done = first > last_new + FRUITLESS_DRAWS || search.reference_verdict().is_some();
        if is_done || budget.is_over() {
            break;
        }
        let longest = stress.longest.unwrap_or(u64::MAX);
        let numbers: Vec<_> = (first..first + BATCH).collect();
        let drawn = quietly.map("", &numbers, |&number| {
            draws.draw(number, draws.size(number).min(longest / 2).max(1))
        })?;
        let fresh: Vec<_> = drawn
            .into_iter()
            .flatten()
            .filter(|draw| draw.0.len() as u64 <= longest && draws.is_new(draw))
            .collect();
        let attempt = |(bytes, origin): &Draw| -> Result<_> {
            let Some(candidate) = search.sifted(bytes, origin)? else {
                let has_failed = search.reference_verdict().is_some();
                return Ok(if has_failed { Tried::ReferenceFailed } else { Tried::Skipped });
            };
            let start = Instant::now();
            Ok(match target.run(&candidate.test)? {
                Some(run) if run.verdict == Verdict::Ac => Tried::Passed,
                Some(run) => Tried::Failed(Box::new((candidate, run))),
                // It may hang, and "no difference" would hide that.
                None if candidate.test.input.length <= hang_bytes
                    && start.elapsed() > options.budget.length / 2 =>
                {
                    let (path, origin) = (shown(solution), &candidate.origin);
                    let activity = format!("while {path} was running on the input from {origin}");
                    bail!(options.budget.ran_out(&activity));
                }
                None => Tried::Skipped,
            })
        };
        let (tried, failure) = quietly
            .until(&fresh, attempt, |tried| !matches!(tried, Ok(Tried::Passed | Tried::Skipped)))?;
        let passed = tried.iter().filter(|tried| matches!(tried, Ok(Tried::Passed))).count() as u64;
        stress.tried += passed;
        last_new = if passed > 0 { first } else { last_new };
        clock.tick(format!("{} inputs", stress.tried));

        let Some(Tried::Failed(failure)) = failure.transpose()? else { continue };
        let (candidate, run) = *failure;
        let first_length = candidate.test.input.length;
        if run.verdict == Verdict::Tle && first_length > hang_bytes {
            stress.longest = Some((first_length / 2).max(hang_bytes));
            stress.notes = vec![format!(
                "it timed out on {first_length} bytes from {}, so the search kept to shorter inputs; --slow looks for such cases",
                candidate.origin
            )];
            continue;
        }
        stress.tried += 1;
        clock.tick("shrinking".into());
        let shrinking = search.allot(options.budget, SEARCH_SHARE);
        let smaller = search.shrunk(&candidate, run.verdict, shrinking, |test| target.run(test))?;
        let (candidate, run) = smaller.unwrap_or((candidate, run));
        stress.find = Some(Find { first_length, ..target.settle_on(&candidate, run)? });
        break;
    }
    Ok(stress)
}

enum Tried {
    Skipped,
    Passed,
    ReferenceFailed,
    Failed(Box<(Candidate, Run)>),
}
