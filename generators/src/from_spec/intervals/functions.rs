//! The terms beyond arithmetic, which a repair needs once it has a variable for each cell.

use std::sync::Arc;

use caseforge_validators::ir::{gcd, is_prime};

use super::{Fact, Narrowing, Range, Term, Variable};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Call {
    Gcd([Term; 2]),
    Min([Term; 2]),
    Max([Term; 2]),
    Popcount(Term),
    /// 1 for a prime, and else 0.
    Prime(Term),
    /// 1 where the first fact holds, and 0 where the second does.
    Truth([Fact; 2]),
    /// The element at an index, from 1.
    Element(Term, Arc<[Term]>),
}

impl From<Call> for Term {
    fn from(call: Call) -> Self {
        Self::Call(Box::new(call))
    }
}

fn is_prime_wide(value: i128) -> bool {
    u64::try_from(value).is_ok_and(is_prime)
}

fn element<'t>(index: &Term, all: &'t [Term], ranges: &[Range]) -> Option<&'t Term> {
    all.get(usize::try_from(index.range(ranges).value()? - 1).ok()?)
}

impl Call {
    pub(super) fn range(&self, ranges: &[Range]) -> Range {
        let both = |pair: &[Term; 2]| pair.each_ref().map(|term| term.range(ranges));
        match self {
            Self::Gcd(pair) => {
                let [a, b] = both(pair).map(Range::absolute);
                match (a.value(), b.value()) {
                    (Some(a), Some(b)) => Range::point(gcd(a as u128, b as u128) as i128),
                    _ if a.low > 0 && b.low > 0 => Range::new(1, a.high.min(b.high)),
                    _ => Range::new(0, a.high.max(b.high)),
                }
            }
            Self::Min(pair) => {
                let [a, b] = both(pair);
                Range::new(a.low.min(b.low), a.high.min(b.high))
            }
            Self::Max(pair) => {
                let [a, b] = both(pair);
                Range::new(a.low.max(b.low), a.high.max(b.high))
            }
            Self::Popcount(term) => match term.range(ranges) {
                Range { low, high } if low == high => Range::point(low.count_ones().into()),
                Range { low, high } => {
                    Range::new((low > 0).into(), (128 - high.leading_zeros()).into())
                }
            },
            Self::Prime(term) => match term.range(ranges).value() {
                Some(value) => Range::point(is_prime_wide(value).into()),
                None => Range::new(0, 1),
            },
            Self::Truth([holds, fails]) => {
                Range::new((!fails.is_possible(ranges)).into(), holds.is_possible(ranges).into())
            }
            Self::Element(index, all) => {
                element(index, all, ranges).map_or(Range::WORD, |term| term.range(ranges))
            }
        }
    }

    /// `allowed` is a proper part of its range.
    pub(super) fn narrow(&self, allowed: Range, state: &mut Narrowing) -> bool {
        match self {
            Self::Gcd(pair) => pair.iter().all(|term| {
                let (own, step) = (term.range(state.ranges), allowed.value().unwrap_or(1).max(1));
                let low = if own.low > 0 { own.low.max(allowed.low) } else { own.low };
                let (low, high) =
                    (low + (-low).rem_euclid(step), own.high - own.high.rem_euclid(step));
                term.narrow(Range::new(low, high), state)
            }),
            Self::Min([a, b]) | Self::Max([a, b]) => [[a, b], [b, a]].iter().all(|[own, other]| {
                let is_alone = other.range(state.ranges).meet(allowed).is_empty();
                let side = match self {
                    _ if is_alone => allowed,
                    Self::Min(_) => Range::at_least(allowed.low),
                    _ => Range::at_most(allowed.high),
                };
                own.narrow(side, state)
            }),
            Self::Popcount(term) => {
                let Range { mut low, high } = term.range(state.ranges).meet(Range::NATURAL);
                // A carry is the least step that clears a one.
                while low <= high && i128::from(low.count_ones()) > allowed.high {
                    low += low & -low;
                }
                while low <= high && i128::from(low.count_ones()) < allowed.low {
                    low |= low + 1;
                }
                term.narrow(Range::new(low, high), state)
            }
            Self::Prime(term) => {
                let own = term.range(state.ranges).meet(Range::new(2, i64::MAX.into()));
                let least = || (own.low..=own.high).find(|&value| is_prime_wide(value));
                allowed.low == 0
                    || least().is_some_and(|low| term.narrow(Range::new(low, own.high), state))
            }
            Self::Truth(facts) => facts[usize::from(allowed.low == 0)].narrow(state),
            Self::Element(index, all) => {
                element(index, all, state.ranges).is_none_or(|term| term.narrow(allowed, state))
            }
        }
    }

    /// Of an array, only the element that is sure to be taken counts.
    pub(super) fn each_variable(&self, ranges: &[Range], visit: &mut dyn FnMut(Variable)) {
        match self {
            Self::Gcd(pair) | Self::Min(pair) | Self::Max(pair) => {
                pair.iter().for_each(|term| term.each_variable(ranges, visit));
            }
            Self::Popcount(term) | Self::Prime(term) => term.each_variable(ranges, visit),
            Self::Truth(facts) => facts.iter().for_each(|fact| fact.each_variable(ranges, visit)),
            Self::Element(index, all) => {
                let terms = [index].into_iter().chain(element(index, all, ranges));
                terms.for_each(|term| term.each_variable(ranges, visit));
            }
        }
    }
}
