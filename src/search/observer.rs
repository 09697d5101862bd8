//! Scores an input by its answer, and by the branches that the accepted solutions take on it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use caseforge_generators::{Answer, rounds};

use super::context::SearchContext;
use super::objectives::{Observation, Score};
use crate::judge::case_judge::Allowed;
use crate::judge::suite::Test;
use crate::run::Counted;

/// How much of an input, from after its sizes, tells what its values are like.
const SAMPLE_BYTES: usize = 8 << 10;

pub(super) struct Observer<'a> {
    search: &'a SearchContext<'a>,
    has_rounds: bool,
    solutions: Vec<(String, Arc<Counted>, Allowed)>,
}

impl<'a> Observer<'a> {
    pub(super) fn new(search: &'a SearchContext<'a>, has_rounds: bool) -> Self {
        Self { search, has_rounds, solutions: Vec::new() }
    }

    /// Follows the branches of one more solution, or tells why it cannot.
    pub(super) fn follow(&mut self, path: &Path, name: String) -> Result<Option<&'static str>> {
        let (search, source) = (self.search, self.search.source(path)?);
        self.follow_built(path, name, search.in_time(Counted::build(&search.builder, &source))?)
    }

    /// The same with its build, if there was time for that.
    pub(super) fn follow_built(
        &mut self,
        path: &Path,
        name: String,
        built: Option<Result<Counted, &'static str>>,
    ) -> Result<Option<&'static str>> {
        let (search, source) = (self.search, self.search.source(path)?);
        match built.unwrap_or(Err("the budget had no room to build it with counters")) {
            Ok(counted) => {
                let counted = Arc::new(counted);
                if search.problem.reference_path() == Some(path) {
                    search.served.counted.get_or_init(|| counted.clone());
                }
                self.solutions.push((name, counted, search.judge()?.allowed(source.language)));
                Ok(None)
            }
            Err(reason) => Ok(Some(reason)),
        }
    }

    /// `known` has the counts of the reference, if they came with its answer.
    pub(super) fn scores(&self, test: &Test, known: Option<&[u64]>) -> Result<Vec<Score>> {
        let answer = Answer::of(&test.answer.read()?);
        let text = test.input.read()?;
        let input = Answer::of(&text[text.len() / 8..][..(text.len() * 7 / 8).min(SAMPLE_BYTES)]);
        let rounds = match self.search.spec().filter(|_| self.has_rounds && answer.tokens > 1) {
            Some(spec) => rounds(spec, &text).len(),
            None => 1,
        };
        let is_reference =
            |it| self.search.served.counted.get().is_some_and(|own| Arc::ptr_eq(own, it));
        // A run that fails costs only its counts: the judged runs tell of any fault.
        let counts = self.solutions.iter().map_while(|(_, counted, allowed)| match known {
            Some(counts) if is_reference(counted) => Some(counts.to_vec()),
            _ => self.search.judge().ok()?.counts(counted, test, *allowed).ok().flatten(),
        });
        let counts = counts.flatten().collect();
        Ok(Observation { bytes: test.input.length, rounds, input, answer, counts }.scores())
    }

    /// The branch that a counter stands for.
    pub(super) fn place(&self, counter: usize) -> String {
        let mut all = self.solutions.iter().flat_map(|(name, counted, _)| {
            counted.places().map(move |(line, is_false)| (name, line, is_false))
        });
        all.nth(counter).map_or_else(String::new, |(name, line, is_false)| {
            format!("{}{name}:{line}", if is_false { "the false side of " } else { "" })
        })
    }
}
