//! What a search does with an input that a promise refuses: it draws again, or keeps the good rounds.

use std::sync::Mutex;

use anyhow::Result;

use super::candidate::Candidate;
use super::context::SearchContext;
use super::draws::Draw;
use super::locked;
use crate::data::draw::{RefusalCounts, RoundPool, until_admitted};
use crate::roles::{Generator, Validity};

/// How many rounds of one input are tried alone: those of a pack of small instances.
const MAX_ROUND_TRIALS: usize = 150;

/// A search warns if the promises refuse this many draws for each input that it has tried.
const MOSTLY_REFUSED: u64 = 10;

pub(super) type RefusalLog = Mutex<RefusalCounts>;

impl SearchContext<'_> {
    /// As [`Self::candidate`], but rounds that break a promise are left out of the input.
    pub(super) fn sifted(&self, draw: &Draw) -> Result<Option<Candidate>> {
        let Draw { bytes, origin, .. } = draw;
        let refusal = match self.counted(bytes, origin)? {
            Ok(candidate) => return Ok(candidate.map(|it| draw.traced(it))),
            Err(refusal) => refusal,
        };
        let pool = self.spec().and_then(|spec| RoundPool::new(spec, MAX_ROUND_TRIALS));
        let Some(mut pool) = pool.filter(|_| refusal.promise.is_some()) else { return Ok(None) };
        pool.add(bytes, &refusal, |round| self.admit(round, &format!("a round of {origin}")))?;
        let origin = format!("{origin}, without the rounds that break a promise");
        pool.joined().map_or(Ok(None), |joined| self.candidate(&joined, origin))
    }

    /// For a recipe that matters by itself, and whose first `draw` is at hand: draws as `gen` does.
    pub(super) fn redrawn(&self, draw: &Draw) -> Result<Option<Candidate>> {
        let Draw { bytes: first, origin, recipe: Some(stored), .. } = draw else {
            return self.sifted(draw);
        };
        let seed = stored.case_seed();
        let generator = self.problem.generator(self.group(), stored.recipe.clone())?;
        // A program may fail on made-up arguments, which only wastes the draw.
        let make = |generator: &Generator, own| match own == seed {
            _ if self.is_out_of_time() => Ok(first.clone()),
            true => Ok(first.clone()),
            false if self.problem.is_program(&generator.recipe) => {
                Ok(generator.try_once(own).unwrap_or_else(|_| first.clone()))
            }
            false => generator.try_once(own),
        };
        let drawn = until_admitted(&generator, seed, make, |bytes| self.counted(bytes, origin))?;
        Ok(drawn.ok().and_then(|(_, candidate)| candidate).map(|it| draw.traced(it)))
    }

    fn counted(&self, bytes: &[u8], origin: &str) -> Validity<Option<Candidate>> {
        let admitted = self.admit(bytes, origin)?;
        if let Some(promise) = admitted.as_ref().err().and_then(|it| it.promise.as_ref()) {
            locked(&self.refusals).add(promise);
        }
        Ok(admitted)
    }

    /// What the promises have refused, if that was nearly all.
    pub(super) fn mostly_refused(&self, tried: u64) -> Option<String> {
        let counts = locked(&self.refusals);
        let help =
            "add a generator that keeps the promises to the plan, and the search will use it";
        (counts.total() as u64 > MOSTLY_REFUSED * tried)
            .then(|| format!("{}; {help}", counts.describe()))
    }
}
