//! The state of a shrink: which candidates reach the caller, and when to stop.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use super::hints::Hints;
use super::parsed::{Change, Parsed};

/// The most calls of the caller's test.
const MAX_CALLS: usize = 5000;
/// The most bytes that are rebuilt, whether the result is valid or not.
const MAX_WORK: usize = 1 << 30;
/// The least work that one candidate counts as.
const LEAST_WORK: usize = 1 << 12;

/// `Break` ends the whole shrink.
pub(super) type Flow<T = ()> = ControlFlow<(), T>;

pub(super) struct Search<'a> {
    pub(super) hints: &'a Hints<'a>,
    /// As long as `best`, but a walk may have left it with greater values.
    pub(super) current: Rc<Parsed>,
    pub(super) best: Rc<Parsed>,
    pub(super) calls: usize,
    work: usize,
    seen: HashSet<u64>,
    still_fails: &'a mut dyn FnMut(&[u8]) -> Flow<bool>,
}

fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Search<'a> {
    pub(super) fn new(
        hints: &'a Hints<'a>,
        parsed: Parsed,
        still_fails: &'a mut dyn FnMut(&[u8]) -> Flow<bool>,
    ) -> Self {
        let (seen, best) = (HashSet::from([digest(&parsed.bytes)]), Rc::new(parsed));
        Self { hints, current: Rc::clone(&best), best, calls: 0, work: 0, seen, still_fails }
    }

    /// How many attempts in a row may fail before a move goes on to finer steps.
    pub(super) fn patience(&self) -> usize {
        (100_000 / self.current.bytes.len().max(1)).clamp(4, 100)
    }

    /// Takes a change that is smaller and still fails, and tells whether it did.
    pub(super) fn descend(&mut self, change: &Change) -> Flow<bool> {
        self.attempt(change, |new, old| new.measure() < old.measure())
    }

    /// The same for a change that is no longer.
    pub(super) fn step_sideways(&mut self, change: &Change) -> Flow<bool> {
        self.attempt(change, |_, _| true)
    }

    fn attempt(&mut self, change: &Change, admits: fn(&Parsed, &Parsed) -> bool) -> Flow<bool> {
        let length = self.current.bytes.len();
        self.work += length.max(LEAST_WORK);
        if self.work > MAX_WORK || self.calls >= MAX_CALLS {
            return Break(());
        }
        let candidate = (self.current.rebuild(self.hints, change))
            .filter(|bytes| bytes.len() <= length && !self.seen.contains(&digest(bytes)))
            .and_then(|bytes| Parsed::new(self.hints, bytes))
            .filter(|parsed| admits(parsed, &self.current));
        let Some(candidate) = candidate else { return Continue(false) };
        self.seen.insert(digest(&candidate.bytes));
        self.calls += 1;
        let fails = (self.still_fails)(&candidate.bytes)?;
        if fails {
            self.current = Rc::new(candidate);
            if self.current.measure() < self.best.measure() {
                self.best = Rc::clone(&self.current);
            }
        }
        Continue(fails)
    }
}
