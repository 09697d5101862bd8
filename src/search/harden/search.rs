//! Tries all suspects on one stream of inputs, each input being answered once.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::suspects::{SuspectKind, Suspects};
use crate::judge::results::Verdict;
use crate::judge::suite::Test;
use crate::search::Budget;
use crate::search::candidate::Candidate;
use crate::search::context::SearchContext;
use crate::search::draws::{Draws, FRUITLESS_DRAWS};

/// Suspects that have passed this many inputs in a row are taken to be right.
const ENOUGH_INPUTS: u64 = 5000;

/// The reference is tried on this many inputs even where no suspect is left.
const REFERENCE_INPUTS: u64 = 300;

/// A suspect sits out while it has had this many times the time of the quickest, and a little more.
const SLOW_FACTOR: u32 = 30;
const SLOW_MARGIN: Duration = Duration::from_millis(500);

/// How long one find may be shrunk.
const MOST_SHRINKING: Duration = Duration::from_secs(3);

pub(super) struct Search<'a> {
    pub(super) search: &'a SearchContext<'a>,
    pub(super) suspects: &'a Suspects,
    /// The numbers of the suspects that nothing has caught yet.
    at_large: Vec<usize>,
    pub(super) finds: Vec<Catch>,
    pub(super) tried: u64,
    /// Whether the search ended for want of time.
    pub(super) ran_out: bool,
    /// One for each suspect.
    pub(super) tallies: Vec<Tally>,
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    /// On how many inputs it was right.
    pub(super) passed: u64,
    /// Whether it has failed on an input, and then not failed on it in the same way.
    pub(super) is_flaky: bool,
    time: Duration,
}

/// An input, and the suspects that it is known to catch.
pub(super) struct Catch {
    pub(super) candidate: Candidate,
    pub(super) catches: Vec<(usize, Verdict)>,
}

impl<'a> Search<'a> {
    pub(super) fn new(search: &'a SearchContext<'a>, suspects: &'a Suspects) -> Self {
        Self {
            search,
            suspects,
            at_large: (0..suspects.all.len()).collect(),
            finds: Vec::new(),
            tried: 0,
            ran_out: false,
            tallies: vec![Tally::default(); suspects.all.len()],
        }
    }

    /// Draws inputs until every suspect is caught, or enough have passed, or time is up.
    /// With `tests_reference`, it goes on for a while without suspects.
    pub(super) fn search(
        &mut self,
        draws: &Draws<'_>,
        tests_reference: bool,
        budget: Budget,
    ) -> Result<()> {
        let workers = &self.search.context.workers;
        let clock = workers.clock("searching", budget.length);
        let (mut last_new, mut last_find) = (0, self.tried);
        // A slow reference must not spend the budget on answers that no suspect gets to see.
        let batch = workers.threads() as u64;
        for first in (0..).step_by(batch as usize) {
            let reference = self.search.reference_verdict();
            let wants_more =
                tests_reference && reference.is_none() && self.tried < REFERENCE_INPUTS;
            let is_done = first > last_new + FRUITLESS_DRAWS
                || self.tried > last_find + ENOUGH_INPUTS
                || self.at_large.is_empty() && !wants_more;
            self.ran_out = budget.is_over() || reference == Some(Verdict::Tle);
            if is_done || self.ran_out {
                break;
            }
            // With many suspects few inputs get tried, so every other one skips the tiniest.
            let numbers: Vec<_> =
                (first..first + batch).map(|number| number / 2 + number % 2 * (1 << 32)).collect();
            let candidates = workers.quietly().map("", &numbers, |&number| {
                let draw = draws.draw(number, draws.size(number)).filter(|draw| draws.is_new(draw));
                draw.map_or(Ok(None), |(bytes, origin)| self.search.sifted(&bytes, &origin))
            })?;
            let candidates: Vec<_> =
                candidates.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
            let finds = self.finds.len();
            for candidate in &candidates {
                self.try_on(candidate, &self.next_up(), budget)?;
            }
            last_new = if candidates.is_empty() { last_new } else { first };
            last_find = if self.finds.len() > finds { self.tried } else { last_find };
            let state = format!("{} inputs, {} suspects left", self.tried, self.at_large.len());
            clock.tick(state);
        }
        Ok(())
    }

    /// The suspects at large, without those that have had far more time than the others.
    fn next_up(&self) -> Vec<usize> {
        let time = |&number: &usize| self.tallies[number].time;
        // A brute force takes no time over the inputs that are too large for it.
        let is_steady =
            |&&number: &&usize| !matches!(self.suspects.all[number].kind, SuspectKind::BruteForce);
        let least = self.at_large.iter().filter(is_steady).map(time).min();
        let has_turn =
            |it: &usize| least.is_none_or(|least| time(it) <= SLOW_FACTOR * least + SLOW_MARGIN);
        self.at_large.iter().copied().filter(has_turn).collect()
    }

    /// Tries all suspects on some inputs.
    pub(super) fn offer<'p>(
        &mut self,
        candidates: impl IntoIterator<Item = &'p Candidate>,
        budget: Budget,
    ) -> Result<()> {
        candidates
            .into_iter()
            .try_for_each(|candidate| self.try_on(candidate, &self.at_large.clone(), budget))
    }

    /// What catches a suspect is shrunk, and tried on the others.
    fn try_on(&mut self, candidate: &Candidate, numbers: &[usize], budget: Budget) -> Result<()> {
        let passes = |main_search: &Self| {
            numbers.iter().map(|&it| main_search.tallies[it].passed).sum::<u64>()
        };
        let passed_before = passes(self);
        let mut caught = self.caught_by(candidate, numbers)?;
        let was_cut = budget.is_over() && !numbers.is_empty();
        self.tried += u64::from(!was_cut || !caught.is_empty() || passes(self) > passed_before);
        while let Some(&(number, verdict)) = caught.first() {
            let suspect = &self.suspects.all[number];
            // A real program that is too slow or too large needs the whole input.
            let needs_size = !suspect.is_mutant() && matches!(verdict, Verdict::Tle | Verdict::Mle);
            let time = if needs_size {
                Duration::ZERO
            } else {
                (budget.left() / (8 + caught.len() as u32)).min(MOST_SHRINKING)
            };
            let judge = |test: &Test| suspect.run(self.search, test);
            let smaller = self.search.shrunk(candidate, verdict, Budget::from_now(time), judge)?;
            let find = match smaller {
                Some((candidate, _)) => {
                    let mut others = self.next_up();
                    others.retain(|&other| other != number);
                    let catches = [vec![(number, verdict)], self.caught_by(&candidate, &others)?];
                    Catch { candidate, catches: catches.concat() }
                }
                None => Catch { candidate: self.search.copy(candidate)?, catches: caught.clone() },
            };
            let is_free = |number: &usize| find.catches.iter().all(|(other, _)| other != number);
            self.at_large.retain(is_free);
            caught.retain(|(number, _)| is_free(number));
            self.finds.push(find);
        }
        Ok(())
    }

    /// Those of the suspects with these `numbers` that fail on an input, as far as time allows.
    pub(super) fn caught_by(
        &mut self,
        candidate: &Candidate,
        numbers: &[usize],
    ) -> Result<Vec<(usize, Verdict)>> {
        // If time runs out, it is the slow ones that go without.
        let mut numbers = numbers.to_vec();
        numbers.sort_by_key(|&number| self.tallies[number].time.as_secs());
        let workers = &self.search.context.workers;
        let runs = workers.quietly().map("", &numbers, |&number| -> Result<_> {
            let (suspect, start) = (&self.suspects.all[number], Instant::now());
            let run =
                || anyhow::Ok(suspect.run(self.search, &candidate.test)?.map(|run| run.verdict));
            let first = run()?;
            // A case must catch a program every time, so a failure counts only if it comes again.
            let second = if first.is_some_and(|it| it != Verdict::Ac) { run()? } else { first };
            Ok((first, second, start.elapsed()))
        })?;
        let mut caught = Vec::new();
        for (number, runs) in numbers.into_iter().zip(runs) {
            let ((first, second, time), tally) = (runs?, &mut self.tallies[number]);
            tally.time += time;
            match first {
                None => {}
                Some(Verdict::Ac) => tally.passed += 1,
                Some(verdict) if second == first => caught.push((number, verdict)),
                Some(_) => tally.is_flaky = true,
            }
        }
        caught.sort();
        Ok(caught)
    }
}
