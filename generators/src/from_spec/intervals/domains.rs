//! The ranges of all variables, with the rules that have nothing more to say about them.

use std::ops::Deref;

use super::{Range, Rule, Trail, Variable};

/// A bit for each of the first 64 rules of a model. Later rules are in no set, and always run.
pub(super) type RuleSet = u64;

pub(super) fn only(rule: usize) -> RuleSet {
    if rule < RuleSet::BITS as usize { 1 << rule } else { 0 }
}

/// For each variable, the rules that read it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watchers(Vec<RuleSet>);

impl Watchers {
    /// Without a table, any rule may read any variable.
    pub(super) const UNKNOWN: &Self = &Self(Vec::new());

    pub(crate) fn new(rules: &[Rule], variables: usize) -> Self {
        let of = |variable| {
            let first = rules.iter().take(RuleSet::BITS as usize).enumerate();
            first.filter(|(_, rule)| rule.fact.reads(variable)).map(|(at, _)| only(at)).sum()
        };
        Self((0..variables).map(of).collect())
    }

    #[inline]
    pub(super) fn of(&self, variable: Variable) -> RuleSet {
        self.0.get(variable).copied().unwrap_or(RuleSet::MAX)
    }
}

/// Only a [`Solver`](super::Solver) changes them, so that it can skip the rules at their fixpoint.
#[derive(Debug, Default)]
pub(crate) struct Domains {
    pub(super) ranges: Vec<Range>,
    /// The rules that would narrow nothing.
    pub(super) settled: RuleSet,
    /// Room to take an assumption back.
    pub(super) trail: Trail,
}

impl From<&[Range]> for Domains {
    fn from(ranges: &[Range]) -> Self {
        Self { ranges: ranges.to_vec(), ..Self::default() }
    }
}

impl Clone for Domains {
    fn clone(&self) -> Self {
        Self { ranges: self.ranges.clone(), settled: self.settled, trail: Trail::new() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.ranges.clone_from(&source.ranges);
        self.settled = source.settled;
    }
}

impl Deref for Domains {
    type Target = [Range];

    #[inline]
    fn deref(&self) -> &[Range] {
        &self.ranges
    }
}

impl Domains {
    /// Gives a variable any range, even a wider one.
    #[inline]
    pub(crate) fn set(&mut self, variable: Variable, range: Range, watchers: &Watchers) {
        if std::mem::replace(&mut self.ranges[variable], range) != range {
            self.settled &= !watchers.of(variable);
        }
    }

    /// Takes back all on the trail. `settled` is what it was before that.
    pub(super) fn undo(&mut self, settled: RuleSet) {
        self.trail.drain(..).rev().for_each(|(variable, old)| self.ranges[variable] = old);
        self.settled = settled;
    }
}
