//! The inputs that a search keeps and mutates: for each objective, the best so far.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rand::seq::IndexedRandom;

use super::candidate::Candidate;
use super::objectives::{Measure, Objective, Score};
use super::recipes::SearchRng;

/// Beyond this many kinds of answer, the first words of the answers are data.
const MAX_KINDS: usize = 24;

/// A case that adds less than this to a dataset is not worth its room.
const LEAST_GAIN: f64 = 0.25;

/// Smaller gains come without end, and are no reason to go on searching.
const CLEAR_GAIN: f64 = 2.0;

pub(super) struct Entry {
    pub(super) candidate: Arc<Candidate>,
    pub(super) scores: Vec<Score>,
}

#[derive(Default)]
pub(super) struct Corpus {
    /// By kind of answer, each objective's best entry and the place of its score there.
    best: BTreeMap<String, BTreeMap<Objective, (Arc<Entry>, usize)>>,
}

/// The best value of each objective in a dataset.
#[derive(Clone, Default)]
pub(super) struct Baseline(BTreeMap<Objective, f64>);

impl Corpus {
    /// What these scores would add.
    pub(super) fn gain(&self, scores: &[Score]) -> f64 {
        let gain = |score: &Score| match self.best.get(&score.objective.kind) {
            None if self.best.len() >= MAX_KINDS => 0.0,
            own => {
                let best = own.and_then(|own| own.get(&score.objective));
                score.gain(best.map(|(entry, at)| entry.scores[*at].value))
            }
        };
        scores.iter().map(gain).sum()
    }

    /// Keeps the entry for as long as it is the best at something. Tells whether it is a clear gain.
    pub(super) fn add(&mut self, entry: Entry) -> bool {
        let (is_gain, entry) = (self.gain(&entry.scores) >= CLEAR_GAIN, Arc::new(entry));
        for (at, Score { objective, value, .. }) in entry.scores.iter().enumerate() {
            if self.best.len() >= MAX_KINDS && !self.best.contains_key(&objective.kind) {
                continue;
            }
            let own = self.best.entry(objective.kind.clone()).or_default();
            if own.get(objective).is_none_or(|(best, at)| best.scores[*at].value < *value) {
                own.insert(objective.clone(), (entry.clone(), at));
            }
        }
        is_gain
    }

    /// An input to mutate. A rare kind of answer gets as many turns as a common one.
    pub(super) fn parent(&self, is_for_full_size: bool, rng: &mut SearchRng) -> Option<&Candidate> {
        let kinds: Vec<_> = self.best.values().collect();
        let entries: Vec<_> = kinds.choose(rng)?.values().collect();
        let weight = |(entry, at): &&(Arc<Entry>, usize)| {
            let Score { objective, weight, .. } = &entry.scores[*at];
            match objective.measure {
                _ if !is_for_full_size => *weight,
                _ if entry.candidate.recipe.is_none() => 0.0,
                Measure::Reached(_) | Measure::Hits(..) => weight / 10.0,
                // A small input that beats all the large ones is the best to grow.
                _ if !entry.candidate.is_large() => weight * 3.0,
                _ => *weight,
            }
        };
        Some(&entries.choose_weighted(rng, weight).ok()?.0.candidate)
    }

    pub(super) fn entries(&self) -> Vec<&Entry> {
        let mut seen = HashSet::new();
        let all = self.best.values().flat_map(BTreeMap::values).map(|(entry, _)| &**entry);
        all.filter(|entry| seen.insert(entry.candidate.test.input.sha256)).collect()
    }

    /// Up to `most` entries, each the one that adds most to `baseline` and those before it, with
    /// the scores by which it does, the weightiest first.
    pub(super) fn choose(&self, mut baseline: Baseline, most: usize) -> Vec<(&Entry, Vec<&Score>)> {
        let (entries, mut chosen) = (self.entries(), Vec::new());
        while chosen.len() < most {
            let gain = |score: &Score| score.gain(baseline.0.get(&score.objective).copied());
            let gains = entries.iter().map(|&it| (it, it.scores.iter().map(gain).sum::<f64>()));
            let best = gains.filter(|it| it.1 >= LEAST_GAIN).max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((entry, _)) = best else { break };
            let mut scores: Vec<_> = entry.scores.iter().filter(|it| gain(it) > 0.0).collect();
            scores.sort_by(|left, right| gain(right).total_cmp(&gain(left)));
            baseline.add(&entry.scores);
            chosen.push((entry, scores));
        }
        chosen
    }
}

impl Baseline {
    pub(super) fn add(&mut self, scores: &[Score]) {
        for Score { objective, value, .. } in scores {
            let best = self.0.entry(objective.clone()).or_default();
            *best = best.max(*value);
        }
    }
}
