//! Saves the good rounds of refused inputs. If each round keeps a promise half of the time, no
//! number of draws gives a file of a hundred rounds that all do.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use caseforge_generators::{pack, rounds};
use caseforge_validators::Spec;

use crate::files::Digest;
use crate::roles::{Refusal, Validity};

pub(crate) struct RoundPool<'a> {
    spec: &'a Spec,
    /// Each as an input of its own.
    kept: Vec<Vec<u8>>,
    /// The count of rounds in the first input.
    wanted: Option<usize>,
    /// Of the rounds that were tried alone.
    verdicts: HashMap<Digest, bool>,
    max_trials: usize,
}

impl<'a> RoundPool<'a> {
    /// `None` unless an input is a count and its rounds, and one round is enough for an input.
    pub(crate) fn new(spec: &'a Spec, max_trials: usize) -> Option<Self> {
        let (outside, inside): (Vec<_>, Vec<_>) =
            spec.fields().iter().partition(|field| field.path.is_empty());
        let repeats: HashSet<_> = inside.iter().map(|field| field.path[0]).collect();
        let [count] = outside[..] else { return None };
        let fewest = count.kind.bounds().first()?.low.constant()?;
        let (kept, verdicts) = Default::default();
        (repeats.len() == 1 && fewest <= 1).then_some(Self {
            spec,
            kept,
            wanted: None,
            verdicts,
            max_trials,
        })
    }

    /// Keeps the rounds of a refused input that are not at fault.
    pub(crate) fn add<T>(
        &mut self,
        input: &[u8],
        refusal: &Refusal,
        admit: impl Fn(&[u8]) -> Validity<T>,
    ) -> Result<()> {
        let rounds = rounds(self.spec, input);
        let count = rounds.len();
        if *self.wanted.get_or_insert(count) < 2 || count < 2 {
            return Ok(());
        }
        for (index, round) in rounds.into_iter().enumerate() {
            let sum = Digest::of(&round);
            let is_kept = match self.verdicts.get(&sum) {
                // An answer of one line per round tells without another run.
                _ if refusal.kept_lines.len() == count => refusal.kept_lines[index],
                Some(&known) => known,
                None if self.verdicts.len() >= self.max_trials => false,
                None => *self.verdicts.entry(sum).or_insert(admit(&round)?.is_ok()),
            };
            self.kept.extend(is_kept.then_some(round));
        }
        Ok(())
    }

    /// One input of the rounds so far, or of as many as fit.
    pub(crate) fn joined(&self) -> Option<Vec<u8>> {
        pack(self.spec, &self.kept).map(|(bytes, _)| bytes)
    }

    /// One input with as many rounds as the first had, once there are enough. It empties the pool.
    pub(super) fn take_full(&mut self) -> Option<Vec<u8>> {
        let wanted = self.wanted?;
        let full = |kept: &[Vec<u8>]| {
            pack(self.spec, kept.get(..wanted)?).filter(|&(_, count)| count == wanted)
        };
        let (bytes, _) = full(&self.kept).or_else(|| {
            // Rounds of several draws may pass a limit on a total, which the shortest can keep.
            self.kept.get(..wanted)?;
            self.kept.sort_by_key(Vec::len);
            full(&self.kept)
        })?;
        self.kept.clear();
        Some(bytes)
    }
}
