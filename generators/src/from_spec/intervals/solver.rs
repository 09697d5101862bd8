//! Narrows ranges by a set of rules, and searches them for values that contradict none.

use caseforge_validators::ir::Span;

use super::domains::only;
use super::{Domains, Fact, Narrowing, Range, Variable, Watchers};

/// Rules such as `x < y` and `y < x` would otherwise creep toward each other one step a pass.
pub(super) const MAX_PASSES: usize = 12;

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
    pub(crate) watchers: &'a Watchers,
}

impl<'a> Solver<'a> {
    /// Narrows `ranges`. On a contradiction it returns the failing rule, and `ranges` are garbage.
    pub(crate) fn propagate(self, ranges: &mut [Range]) -> Result<(), &'a Rule> {
        self.passes(&mut Narrowing::new(ranges, None))
    }

    /// The same, but it runs only the rules whose variables have changed.
    pub(crate) fn settle(self, domains: &mut Domains) -> Result<(), &'a Rule> {
        self.narrow(domains, false)
    }

    #[inline]
    fn narrow(self, domains: &mut Domains, is_trailed: bool) -> Result<(), &'a Rule> {
        let Domains { ranges, settled, trail } = domains;
        let (trail, watchers) = (is_trailed.then_some(trail), self.watchers);
        let mut state = Narrowing { ranges, changes: 0, trail, settled: *settled, watchers };
        let outcome = self.passes(&mut state);
        *settled = state.settled;
        outcome
    }

    #[inline]
    fn passes(self, state: &mut Narrowing) -> Result<(), &'a Rule> {
        for _ in 0..MAX_PASSES {
            let changes = state.changes;
            for &place in self.active {
                if state.settled & only(place) != 0 {
                    continue;
                }
                // A rule that narrows a variable is among its watchers, and so runs again.
                state.settled |= only(place);
                if !self.rules[place].fact.narrow(state) {
                    state.settled = 0;
                    return Err(&self.rules[place]);
                }
            }
            if state.changes == changes {
                break;
            }
        }
        Ok(())
    }

    /// Keeps `variable` within `allowed`. If that is a contradiction, `domains` stay as they were.
    #[inline]
    pub(crate) fn assume(self, domains: &mut Domains, variable: Variable, allowed: Range) -> bool {
        let (old, settled) = (domains[variable], domains.settled);
        let new = old.meet(allowed);
        if new.is_empty() {
            return false;
        }
        domains.trail.clear();
        domains.set(variable, new, self.watchers);
        domains.trail.push((variable, old));
        let holds = self.narrow(domains, true).is_ok();
        if !holds {
            domains.undo(settled);
        }
        holds
    }

    /// The same for the value nearest to one end of `allowed`.
    pub(crate) fn assume_end(
        self,
        domains: &mut Domains,
        variable: Variable,
        allowed: Range,
        end: End,
    ) -> bool {
        let (whole, settled) = (domains[variable].meet(allowed), domains.settled);
        let tip = Range::point(if end == End::Min { whole.low } else { whole.high });
        let (mut first, mut pending) = ([tip.meet(whole), whole].into_iter(), Vec::new());
        for _ in 0..MAX_PROBES {
            let Some(probe) = first.next().or_else(|| pending.pop()) else { break };
            if !self.assume(domains, variable, probe) {
                continue;
            }
            let Range { low, high } = domains[variable];
            if low == high {
                return true;
            }
            domains.undo(settled);
            let middle = low + (high - low) / 2;
            let halves = [Range::new(low, middle), Range::new(middle + 1, high)];
            pending.extend(if end == End::Max { halves } else { [halves[1], halves[0]] });
        }
        false
    }

    /// What is left once `variable` lies in `allowed`, unless that is a contradiction.
    pub(crate) fn assuming(
        self,
        ranges: &[Range],
        variable: Variable,
        allowed: Range,
    ) -> Option<Vec<Range>> {
        let mut domains = Domains::from(ranges);
        self.assume(&mut domains, variable, allowed).then_some(domains.ranges)
    }

    /// What is left once `variable` has the value nearest to one end of `allowed`.
    pub(crate) fn extreme(
        self,
        ranges: &[Range],
        variable: Variable,
        allowed: Range,
        end: End,
    ) -> Option<Vec<Range>> {
        let mut domains = Domains::from(ranges);
        self.assume_end(&mut domains, variable, allowed, end).then_some(domains.ranges)
    }

    /// The least and the greatest value of `variable` that contradict nothing.
    pub(crate) fn reach(self, ranges: &[Range], variable: Variable) -> Option<Range> {
        let end = |end| self.extreme(ranges, variable, Range::ANY, end).map(|left| left[variable]);
        Some(end(End::Min)?.join(end(End::Max)?))
    }
}
