//! Narrows ranges by a set of rules, and searches them for values that contradict none.

use caseforge_validators::ir::Span;

use super::{Fact, Narrowing, Range, Variable};

/// Rules such as `x < y` and `y < x` would otherwise creep toward each other one step a pass.
const MAX_PASSES: usize = 12;

/// Enough to halve a 64-bit range down to one value several times over.
const MAX_PROBES: usize = 600;

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) fact: Fact,
    /// The text of the spec that it stands for. Without one, it is the limit on size.
    pub(crate) source: Option<Span>,
}

impl Fact {
    /// The rule that stands for this text of the spec.
    pub(crate) fn at(self, source: &Span) -> Rule {
        Rule { fact: self, source: Some(source.clone()) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Min,
    Max,
}

impl Range {
    /// The part that lies within `reach` of one end.
    pub(crate) fn near(self, end: End, reach: i128) -> Self {
        self.meet(match end {
            End::Min => Self::at_most(self.low + reach),
            End::Max => Self::at_least(self.high - reach),
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Solver<'a> {
    pub(crate) rules: &'a [Rule],
    /// The indices of the rules that apply.
    pub(crate) active: &'a [usize],
}

impl<'a> Solver<'a> {
    /// Narrows `ranges`. On a contradiction it returns the failing rule, and `ranges` are garbage.
    pub(crate) fn propagate(self, ranges: &mut [Range]) -> Result<(), &'a Rule> {
        let mut state = Narrowing { ranges, changed: false, trail: None };
        // It is done once every rule has run since the last change.
        let mut quiet = 0;
        for &place in self.active.iter().cycle().take(MAX_PASSES * self.active.len()) {
            if !self.rules[place].fact.narrow(&mut state) {
                return Err(&self.rules[place]);
            }
            quiet = if std::mem::take(&mut state.changed) { 0 } else { quiet + 1 };
            if quiet == self.active.len() {
                break;
            }
        }
        Ok(())
    }

    /// What is left once `variable` lies in `allowed`, unless that is a contradiction.
    pub(crate) fn assuming(
        self,
        ranges: &[Range],
        variable: Variable,
        allowed: Range,
    ) -> Option<Vec<Range>> {
        let mut ranges = ranges.to_vec();
        ranges[variable] = ranges[variable].meet(allowed);
        (!ranges[variable].is_empty() && self.propagate(&mut ranges).is_ok()).then_some(ranges)
    }

    /// What is left once `variable` has the value nearest to one end of `allowed`.
    pub(crate) fn extreme(
        self,
        ranges: &[Range],
        variable: Variable,
        allowed: Range,
        end: End,
    ) -> Option<Vec<Range>> {
        let whole = ranges[variable].meet(allowed);
        let tip = Range::point(if end == End::Min { whole.low } else { whole.high });
        let mut pending = vec![whole, tip.meet(whole)];
        for _ in 0..MAX_PROBES {
            let Some(left) = self.assuming(ranges, variable, pending.pop()?) else { continue };
            let Range { low, high } = left[variable];
            if low == high {
                return Some(left);
            }
            let middle = low + (high - low) / 2;
            let halves = [Range::new(low, middle), Range::new(middle + 1, high)];
            pending.extend(if end == End::Max { halves } else { [halves[1], halves[0]] });
        }
        None
    }

    /// The least and the greatest value of `variable` that contradict nothing.
    pub(crate) fn reach(self, ranges: &[Range], variable: Variable) -> Option<Range> {
        let end = |end| self.extreme(ranges, variable, Range::ANY, end).map(|left| left[variable]);
        Some(end(End::Min)?.join(end(End::Max)?))
    }
}
