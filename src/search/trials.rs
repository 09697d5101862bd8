//! Runs the suspects of a search on an input, and keeps what catches them.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Budget;
use super::candidate::Candidate;
use super::context::Pace;
use super::engine::{Goal, Search, has_passed_a_limit};
use super::suspect::SuspectKind;
use crate::judge::results::{Run, Verdict};
use crate::judge::suite::Test;

/// A program sits out while it has had this many times the time of the quickest, and a little more.
const SLOW_FACTOR: u32 = 30;
const SLOW_MARGIN: Duration = Duration::from_millis(500);

/// For each second of the search's own work on small and on large inputs, the mutants together get
/// so much.
const MUTANT_SHARES: [f64; 2] = [1.5, 0.15];

/// A suspect that has passed fewer inputs than this was hardly searched, unless there are no more.
pub(super) const FEW_INPUTS: u64 = 20;

/// How long one of many finds may be shrunk.
const MOST_SHRINKING: Duration = Duration::from_secs(3);

/// One suspect on one input.
pub(super) struct Trial {
    number: usize,
    /// `None` if it says nothing.
    pub(super) run: Option<Run>,
    is_flaky: bool,
    time: Duration,
}

/// An input, and the suspects that it is known to catch.
pub(super) struct Catch {
    pub(super) candidate: Arc<Candidate>,
    pub(super) catches: Vec<(usize, Run)>,
}

impl Trial {
    pub(super) fn failure(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| run.verdict != Verdict::Ac && !self.is_flaky)
    }
}

impl Search<'_> {
    /// The numbers of the suspects that nothing has caught yet.
    pub(super) fn at_large(&self) -> impl Iterator<Item = usize> {
        (0..self.suspects.len()).filter(|&number| !self.tallies[number].is_caught)
    }

    /// The suspects at large, without those that have had more than their share of time. Mutants
    /// are many, so they meet a large input only if it `is_gain` for an objective.
    pub(super) fn next_up(&self, candidate: &Candidate, is_gain: bool) -> Vec<usize> {
        let class = usize::from(candidate.is_large());
        let time = |number: usize| self.tallies[number].time[class];
        let mutants = self.at_large().filter(|&number| self.suspects[number].is_mutant()).count();
        let share = self.own_time[class].mul_f64(MUTANT_SHARES[class] / mutants.max(1) as f64);
        // A brute force takes no time over the inputs that are too large for it.
        let is_steady = |&number: &usize| {
            matches!(self.suspects[number].kind, SuspectKind::Submission | SuspectKind::KnownWrong)
        };
        let least = self.at_large().filter(is_steady).map(time).min();
        let has_turn = |&number: &usize| match self.suspects[number].is_mutant() {
            true if candidate.is_large() => is_gain && time(number) < share,
            true => time(number) < share || self.tallies[number].passed < FEW_INPUTS,
            false => least.is_none_or(|least| time(number) <= SLOW_FACTOR * least + SLOW_MARGIN),
        };
        let mut numbers: Vec<_> = self.at_large().filter(has_turn).collect();
        // If time runs out, it is the slow ones that go without.
        numbers.sort_by_key(|&number| time(number).as_secs());
        numbers
    }

    pub(super) fn trial(&self, number: usize, candidate: &Candidate) -> Result<Trial> {
        let (suspect, start) = (&self.suspects[number], Instant::now());
        let pace = if self.goal == Goal::Slowest { Pace::Ordinary } else { Pace::Quick };
        let run = suspect.run_at(pace, self.search, &candidate.test)?;
        // A case must catch a program every time, so a failure counts only if it comes again.
        let is_flaky = match &run {
            Some(first) if first.verdict != Verdict::Ac && self.goal == Goal::Cases => {
                let second = suspect.run_at(Pace::Ordinary, self.search, &candidate.test)?;
                second.is_none_or(|second| second.verdict != first.verdict)
            }
            _ => false,
        };
        Ok(Trial { number, run, is_flaky, time: start.elapsed() })
    }

    /// The trials of the input `at` a place in its batch. `failed` has for each suspect the first
    /// place at which it has failed, and it skips the later ones.
    pub(super) fn trials_in_batch(
        &self,
        at: usize,
        candidate: &Candidate,
        numbers: Vec<usize>,
        failed: &[AtomicUsize],
    ) -> Result<Vec<Trial>> {
        let open = numbers.into_iter().filter(|&number| at < failed[number].load(Relaxed));
        open.map(|number| {
            let trial = self.trial(number, candidate)?;
            if trial.failure().is_some() {
                failed[number].fetch_min(at, Relaxed);
            }
            Ok(trial)
        })
        .collect()
    }

    fn trials(&self, candidate: &Candidate, numbers: &[usize]) -> Result<Vec<Trial>> {
        let workers = self.search.context.workers.quietly();
        workers.map("", numbers, |&number| self.trial(number, candidate))?.into_iter().collect()
    }

    /// Those of the suspects with these `numbers` that fail on an input, as far as time allows.
    pub(super) fn caught_by(
        &mut self,
        candidate: &Candidate,
        numbers: &[usize],
    ) -> Result<Vec<(usize, Run)>> {
        Ok(self.tally(candidate, self.trials(candidate, numbers)?))
    }

    /// Tries those `among` the suspects that are at large on an input from outside the search, and
    /// tells whether it counts as tried.
    pub(super) fn offer(
        &mut self,
        candidate: &Arc<Candidate>,
        among: Range<usize>,
        budget: Budget,
    ) -> Result<bool> {
        let mut numbers: Vec<_> = self.at_large().filter(|number| among.contains(number)).collect();
        numbers.retain(|&number| !candidate.is_large() || !self.suspects[number].is_mutant());
        let trials = self.trials(candidate, &numbers)?;
        self.record(candidate, trials, budget)
    }

    fn tally(&mut self, candidate: &Candidate, trials: Vec<Trial>) -> Vec<(usize, Run)> {
        let mut caught = Vec::new();
        for trial in trials {
            let tally = &mut self.tallies[trial.number];
            tally.time[usize::from(candidate.is_large())] += trial.time;
            tally.is_flaky |= trial.is_flaky;
            tally.passed +=
                u64::from(trial.run.as_ref().is_some_and(|it| it.verdict == Verdict::Ac));
            caught.extend(trial.failure().map(|run| (trial.number, run.clone())));
        }
        caught.sort_by_key(|&(number, _)| number);
        caught
    }

    /// Takes in the trials of an input, and tells whether it counts as tried.
    pub(super) fn record(
        &mut self,
        candidate: &Arc<Candidate>,
        trials: Vec<Trial>,
        budget: Budget,
    ) -> Result<bool> {
        let (length, origin) = (candidate.test.input.length, &candidate.origin);
        let is_long = matches!(self.goal, Goal::Failure { hang_bytes } if length > hang_bytes);
        if !trials.is_empty() && trials.iter().all(|trial| trial.run.is_none()) {
            let cut = (!is_long).then(|| (trials[0].time, origin.clone()));
            self.longest_cut = self.longest_cut.take().max(cut);
            return Ok(!self.search.is_out_of_time());
        }
        let mut caught = self.tally(candidate, trials);
        caught.retain(|&(number, _)| !self.tallies[number].is_caught);
        if is_long && caught.iter().any(|(_, run)| run.verdict == Verdict::Tle) {
            if self.longest().is_none_or(|longest| length <= longest) {
                self.too_long = Some((length, origin.clone()));
            }
            return Ok(false);
        }
        while !caught.is_empty() {
            let smaller = if self.goal == Goal::Cases {
                self.shrunk(candidate, &caught, budget)?
            } else {
                None
            };
            let find = smaller
                .unwrap_or_else(|| Catch { candidate: candidate.clone(), catches: caught.clone() });
            for (number, run) in &find.catches {
                self.tallies[*number].is_caught =
                    self.goal != Goal::Slowest || has_passed_a_limit(run);
                caught.retain(|(other, _)| other != number);
            }
            // Of the wrong answers that do not end a search, the first is enough.
            if self.goal != Goal::Slowest || self.finds.is_empty() {
                self.finds.push(find);
            }
        }
        Ok(true)
    }

    /// A smaller input for one of the `caught` programs, which a person will want to read. One that
    /// is too slow or too large needs the whole input, and a mutant's catches more unshrunk.
    fn shrunk(
        &mut self,
        candidate: &Candidate,
        caught: &[(usize, Run)],
        budget: Budget,
    ) -> Result<Option<Catch>> {
        let is_wanted =
            |it: &&(usize, Run)| !self.suspects[it.0].is_mutant() && !has_passed_a_limit(&it.1);
        let Some((number, run)) = caught.iter().find(is_wanted) else { return Ok(None) };
        let time =
            Budget::from_now((budget.left() / (8 + caught.len() as u32)).min(MOST_SHRINKING));
        let judge = |test: &Test| self.suspects[*number].run(self.search, test);
        let Some((smaller, run)) = self.search.shrunk(candidate, run.verdict, time, judge)? else {
            return Ok(None);
        };
        let mut others = self.next_up(&smaller, false);
        others.retain(|other| other != number);
        let catches = [vec![(*number, run)], self.caught_by(&smaller, &others)?].concat();
        Ok(Some(Catch { candidate: smaller.into(), catches }))
    }
}
