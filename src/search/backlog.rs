//! Lets suspects join a search that is under way, and catch up on the inputs that they have missed.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;

use super::Budget;
use super::candidate::Candidate;
use super::engine::Search;
use super::suspect::{Suspect, Tally};

/// Of the small inputs, so many are kept. Large ones are kept if they are a gain, which few are.
const MOST_KEPT: usize = 5000;
const BATCH: usize = 16;

#[derive(Default)]
pub(super) struct Backlog {
    /// Whether suspects are still to come.
    is_open: bool,
    inputs: VecDeque<Arc<Candidate>>,
    /// The number of the first suspect that came late.
    first: usize,
}

impl Backlog {
    pub(super) fn open() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    pub(super) fn note(&mut self, candidate: &Arc<Candidate>, is_gain: bool) {
        if self.is_open && (is_gain || !candidate.is_large() && self.inputs.len() < MOST_KEPT) {
            self.inputs.push_back(candidate.clone());
        }
    }

    pub(super) fn is_due(&self) -> bool {
        !self.is_open && !self.inputs.is_empty()
    }
}

impl<'a> Search<'a> {
    /// `suspects` starts with those that it has.
    pub(super) fn widen(&mut self, suspects: &'a [Suspect]) {
        (self.backlog.is_open, self.backlog.first) = (false, self.suspects.len());
        if suspects.len() > self.suspects.len() {
            self.schedule.renew();
        }
        self.suspects = suspects;
        self.tallies.resize(suspects.len(), Tally::default());
    }

    /// Works off one batch of the backlog.
    pub(super) fn catch_up(&mut self, budget: Budget) -> Result<()> {
        let first = self.backlog.first;
        if self.at_large().all(|number| number < first) {
            self.backlog.inputs.clear();
        }
        let count = self.backlog.inputs.len().min(BATCH);
        let batch: Vec<_> = self.backlog.inputs.drain(..count).enumerate().collect();
        let failed: Vec<_> = self.tallies.iter().map(|_| usize::MAX.into()).collect();
        let trials = self.search.context.workers.quietly().map("", &batch, |(at, candidate)| {
            let mut numbers = self.next_up(candidate, true);
            numbers.retain(|&number| number >= first);
            self.trials_in_batch(*at, candidate, numbers, &failed)
        })?;
        for ((_, candidate), trials) in batch.iter().zip(trials) {
            self.record(candidate, trials?, budget)?;
        }
        Ok(())
    }
}
