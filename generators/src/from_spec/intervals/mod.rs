//! Constraints on integer variables, and interval propagation.
//!
//! Each variable has a [`Range`]. A fact narrows the ranges of its variables, but never drops a
//! feasible value. So a contradiction is certain, while its absence proves nothing.

mod domains;
mod functions;
mod prefetching;
mod range;
mod solver;
#[cfg(test)]
mod tests;

use std::ops;

use caseforge_validators::ir::{Arithmetic, Comparison};

use crate::shapes::{Shape, points};
use domains::RuleSet;
pub(super) use domains::{Domains, Watchers};
pub(super) use functions::Call;
pub(super) use range::Range;
pub(super) use solver::{End, Rule, Solver};

/// An index into the ranges. A field's variable is its id.
pub(super) type Variable = usize;

/// It takes two words, as a repair holds millions.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Constant(i64),
    /// Any fixed range that is no `Constant`. See [`Term::within`].
    Within(Box<Range>),
    Variable(Variable),
    Arithmetic(Arithmetic, Box<[Term; 2]>),
    Absolute(Box<Term>),
    /// The sum of so many values, each of which lies in the second term's range.
    Sum(Box<[Term; 2]>),
    /// No more than there are values left for a variable.
    Choices(Variable),
    /// No more points than this shape fits on that many coordinates.
    Points(Shape, Variable),
    Call(Box<Call>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    Compare(Comparison, Term, Term),
    All(Vec<Fact>),
    Any(Vec<Fact>),
}

/// What each variable was before it was narrowed, in order.
pub(super) type Trail = Vec<(Variable, Range)>;

/// The ranges, and how often one has shrunk.
pub(super) struct Narrowing<'a> {
    ranges: &'a mut [Range],
    changes: u64,
    trail: Option<&'a mut Trail>,
    /// The rules that have run since their variables last changed.
    settled: RuleSet,
    watchers: &'a Watchers,
}

impl<'a> Narrowing<'a> {
    fn new(ranges: &'a mut [Range], trail: Option<&'a mut Trail>) -> Self {
        Self { ranges, changes: 0, trail, settled: 0, watchers: Watchers::UNKNOWN }
    }
}

impl Term {
    #[inline]
    pub(super) fn constant(value: i128) -> Self {
        value.try_into().map_or_else(|_| Self::Within(Range::point(value).into()), Self::Constant)
    }

    pub(super) fn within(range: Range) -> Self {
        if range.low == range.high { Self::constant(range.low) } else { Self::Within(range.into()) }
    }

    /// Its range, if that depends on no variable.
    #[inline]
    pub(super) fn fixed(&self) -> Option<Range> {
        matches!(self, Self::Constant(_) | Self::Within(_)).then(|| self.range(&[]))
    }

    pub(super) fn apply(self, operator: Arithmetic, right: Self) -> Self {
        match self.fixed().zip(right.fixed()) {
            Some((left, right)) => Self::within(left.apply(operator, right)),
            None => Self::Arithmetic(operator, Box::new([self, right])),
        }
    }

    pub(super) fn at_most(self, right: Self) -> Fact {
        Fact::Compare(Comparison::AtMost, self, right)
    }

    pub(super) fn equals(self, right: Self) -> Fact {
        Fact::Compare(Comparison::Equal, self, right)
    }

    /// Most terms are leaves, which are worth no call.
    #[inline(always)]
    pub(super) fn range(&self, ranges: &[Range]) -> Range {
        match self {
            Self::Variable(variable) => ranges[*variable],
            &Self::Constant(value) => Range { low: value.into(), high: value.into() },
            _ => self.evaluate(ranges),
        }
    }

    fn evaluate(&self, ranges: &[Range]) -> Range {
        match self {
            Self::Constant(_) | Self::Variable(_) => self.range(ranges),
            Self::Within(range) => **range,
            Self::Absolute(term) => term.range(ranges).absolute(),
            Self::Call(call) => call.range(ranges),
            Self::Sum(pair) => pair[0].range(ranges).absolute().times(pair[1].range(ranges)),
            Self::Choices(variable) => Range::new(0, ranges[*variable].width()),
            Self::Points(shape, variable) => {
                let side = ranges[*variable].width().min(u64::MAX.into()) as u64;
                Range::new(0, points::capacity(*shape, side).into())
            }
            Self::Arithmetic(operator, pair) => {
                pair[0].range(ranges).apply(*operator, pair[1].range(ranges))
            }
        }
    }

    /// Keeps the term within `allowed`, or tells that it cannot be.
    fn narrow(&self, allowed: Range, state: &mut Narrowing) -> bool {
        self.narrow_from(self.range(state.ranges), allowed, state)
    }

    /// The same where its range is known to be `before`.
    #[inline(always)]
    fn narrow_from(&self, before: Range, allowed: Range, state: &mut Narrowing) -> bool {
        let after = before.meet(allowed);
        if after.is_empty() || after == before {
            return !after.is_empty();
        }
        let &Self::Variable(variable) = self else { return self.narrow_operands(after, state) };
        state.ranges[variable] = after;
        state.changes += 1;
        state.settled &= !state.watchers.of(variable);
        if let Some(trail) = &mut state.trail {
            trail.push((variable, before));
        }
        true
    }

    /// `after` is a proper part of its range.
    fn narrow_operands(&self, after: Range, state: &mut Narrowing) -> bool {
        match self {
            Self::Call(call) => call.narrow(after, state),
            Self::Absolute(term) => term.narrow(Range::new(-after.high, after.high), state),
            Self::Sum(pair) => {
                let [count, each] = &**pair;
                let one = each.range(state.ranges);
                let mut counts = after.over(one);
                if one.contains(0) {
                    // Any number of zeros may be among them.
                    counts = Range::at_least(counts.low);
                }
                count.narrow(counts, state) && {
                    let others = count.range(state.ranges).minus(Range::point(1));
                    others.low < 0 || each.narrow(after.minus(others.times(one)), state)
                }
            }
            Self::Arithmetic(operator, pair) => {
                let [left, right] = &**pair;
                let (a, b) = (left.range(state.ranges), right.range(state.ranges));
                let (new_a, new_b) = match operator {
                    Arithmetic::Add => (after.minus(b), after.minus(a)),
                    Arithmetic::Subtract => (after.plus(b), a.minus(after)),
                    Arithmetic::Multiply => (after.over(b), after.over(a)),
                    Arithmetic::Divide if b.low > 0 => {
                        (after.times(b).plus(Range::new(1 - b.high, b.high - 1)), b)
                    }
                    Arithmetic::Remainder
                        if a.low >= 0 && b.value() > Some(0) && after.value().is_some() =>
                    {
                        let (up, down) = (
                            (after.low - a.low).rem_euclid(b.low),
                            (a.high - after.low).rem_euclid(b.low),
                        );
                        (Range::new(a.low + up, a.high - down), b)
                    }
                    Arithmetic::Xor => (after.bitwise(*operator, b), after.bitwise(*operator, a)),
                    _ => return true,
                };
                let changes = state.changes;
                left.narrow_from(a, new_a, state)
                    && right.narrow_from(right.since(b, changes, state), new_b, state)
            }
            Self::Constant(_) | Self::Within(_) | Self::Variable(_) => true,
            Self::Choices(_) | Self::Points(..) => true,
        }
    }

    /// Its range, which was `old` after so many `changes`.
    #[inline(always)]
    fn since(&self, old: Range, changes: u64, state: &Narrowing) -> Range {
        if state.changes == changes { old } else { self.range(state.ranges) }
    }

    /// Whether its range may depend on that of `variable`.
    fn reads(&self, variable: Variable) -> bool {
        match self {
            Self::Constant(_) | Self::Within(_) => false,
            Self::Variable(own) | Self::Choices(own) | Self::Points(_, own) => *own == variable,
            Self::Absolute(term) => term.reads(variable),
            Self::Arithmetic(_, pair) | Self::Sum(pair) => pair.iter().any(|it| it.reads(variable)),
            Self::Call(_) => true,
        }
    }

    pub(super) fn each_variable(&self, ranges: &[Range], visit: &mut dyn FnMut(Variable)) {
        match self {
            Self::Constant(_) | Self::Within(_) | Self::Choices(_) | Self::Points(..) => {}
            Self::Variable(variable) => visit(*variable),
            Self::Absolute(term) => term.each_variable(ranges, visit),
            Self::Call(call) => call.each_variable(ranges, visit),
            Self::Arithmetic(_, pair) | Self::Sum(pair) => {
                pair.iter().for_each(|term| term.each_variable(ranges, visit));
            }
        }
    }

    /// For the model's terms, which have no elements.
    pub(super) fn mentions(&self, variable: Variable) -> bool {
        let mut found = false;
        self.each_variable(&[], &mut |own| found |= own == variable);
        found
    }

    pub(super) fn value(&self) -> Option<i128> {
        self.fixed()?.value()
    }
}

macro_rules! operator {
    ($name:ident, $method:ident, $operator:ident) => {
        impl ops::$name for Term {
            type Output = Self;

            fn $method(self, right: Self) -> Self {
                self.apply(Arithmetic::$operator, right)
            }
        }
    };
}

operator!(Add, add, Add);
operator!(Sub, sub, Subtract);
operator!(Mul, mul, Multiply);
operator!(Div, div, Divide);

impl Fact {
    /// What the model says of a condition that it cannot express.
    pub(super) const UNKNOWN: Self = Self::All(Vec::new());

    pub(super) const TRUE: Self = Self::UNKNOWN;
    pub(super) const FALSE: Self = Self::Any(Vec::new());

    pub(super) fn is_true(&self) -> bool {
        matches!(self, Self::All(facts) if facts.is_empty())
    }

    pub(super) fn is_false(&self) -> bool {
        matches!(self, Self::Any(facts) if facts.is_empty())
    }

    pub(super) fn each_variable(&self, ranges: &[Range], visit: &mut dyn FnMut(Variable)) {
        match self {
            Self::All(facts) | Self::Any(facts) => {
                facts.iter().for_each(|fact| fact.each_variable(ranges, visit));
            }
            Self::Compare(_, left, right) => {
                left.each_variable(ranges, visit);
                right.each_variable(ranges, visit);
            }
        }
    }

    fn reads(&self, variable: Variable) -> bool {
        match self {
            Self::All(facts) | Self::Any(facts) => facts.iter().any(|fact| fact.reads(variable)),
            Self::Compare(_, left, right) => left.reads(variable) || right.reads(variable),
        }
    }

    /// Those of a disjunction, however it is nested.
    pub(super) fn cases(&self) -> Vec<Self> {
        match self {
            Self::Any(facts) => facts.iter().flat_map(Self::cases).collect(),
            _ => vec![self.clone()],
        }
    }

    /// Narrows `ranges` once, or tells that it cannot hold.
    pub(super) fn enforce(&self, ranges: &mut [Range], trail: &mut Trail) -> bool {
        self.narrow(&mut Narrowing::new(ranges, Some(trail)))
    }

    /// The same, unless one of `exceptions` holds.
    pub(super) fn unless(self, exceptions: &[Self]) -> Self {
        if exceptions.is_empty() { self } else { Self::Any([exceptions, &[self]].concat()) }
    }

    #[inline(always)]
    pub(super) fn is_possible(&self, ranges: &[Range]) -> bool {
        match self {
            Self::Compare(comparison, left, right) => {
                has_partners(*comparison, left.range(ranges), right.range(ranges))
            }
            Self::All(facts) => !Self::any_is(facts, false, ranges),
            Self::Any(facts) => Self::any_is(facts, true, ranges),
        }
    }

    #[inline(never)]
    fn any_is(facts: &[Self], possible: bool, ranges: &[Range]) -> bool {
        facts.iter().any(|fact| fact.is_possible(ranges) == possible)
    }

    fn narrow(&self, state: &mut Narrowing) -> bool {
        match self {
            Self::All(facts) => facts.iter().all(|fact| fact.narrow(state)),
            Self::Any(facts) => {
                let Some((last, others)) = facts.split_last() else { return false };
                let mut open = None;
                for fact in others {
                    if fact.is_possible(state.ranges) && open.replace(fact).is_some() {
                        return true;
                    }
                }
                match open {
                    None => last.narrow(state),
                    Some(only) => last.is_possible(state.ranges) || only.narrow(state),
                }
            }
            Self::Compare(comparison, left, right) => {
                let (a, b) = (left.range(state.ranges), right.range(state.ranges));
                if is_supported(*comparison, a, b) {
                    return true;
                }
                let (new_a, new_b) =
                    (partners(*comparison, a, b), partners(mirrored(*comparison), b, a));
                let changes = state.changes;
                (new_a == a || left.narrow_from(a, new_a, state))
                    && (new_b == b
                        || right.narrow_from(right.since(b, changes, state), new_b, state))
            }
        }
    }
}

/// A quick test for the usual comparisons that [`partners`] would leave both sides whole.
#[inline(always)]
fn is_supported(comparison: Comparison, left: Range, right: Range) -> bool {
    match comparison {
        Comparison::AtMost => left.high <= right.high && left.low <= right.low,
        Comparison::AtLeast => left.high >= right.high && left.low >= right.low,
        Comparison::Equal => left == right,
        _ => false,
    }
}

/// Whether there are any [`partners`].
#[inline(always)]
pub(super) fn has_partners(comparison: Comparison, left: Range, right: Range) -> bool {
    match comparison {
        Comparison::AtMost => left.low <= left.high.min(right.high),
        Comparison::AtLeast => left.high >= left.low.max(right.low),
        Comparison::Unequal if left.low != left.high => left.low < left.high,
        _ => !partners(comparison, left, right).is_empty(),
    }
}

/// The values of `left` for which the comparison holds with some value of `right`.
#[inline(always)]
pub(super) fn partners(comparison: Comparison, left: Range, right: Range) -> Range {
    left.meet(match comparison {
        Comparison::Less => Range::at_most(right.high - 1),
        Comparison::AtMost => Range::at_most(right.high),
        Comparison::Equal => right,
        Comparison::AtLeast => Range::at_least(right.low),
        Comparison::Greater => Range::at_least(right.low + 1),
        Comparison::Unequal => match right.value() {
            Some(value) if value == left.low => Range::at_least(value + 1),
            Some(value) if value == left.high => Range::at_most(value - 1),
            _ => Range::ANY,
        },
    })
}

/// The same comparison with its sides swapped.
pub(super) fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::AtLeast => Comparison::AtMost,
        Comparison::Greater => Comparison::Less,
        symmetric => symmetric,
    }
}

pub(super) fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Greater,
        Comparison::Equal => Comparison::Unequal,
        Comparison::Unequal => Comparison::Equal,
        Comparison::AtLeast => Comparison::Less,
        Comparison::Greater => Comparison::AtMost,
    }
}
