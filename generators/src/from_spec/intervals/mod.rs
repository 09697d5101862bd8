//! Constraints on integer variables, and interval propagation.
//!
//! Each variable has a [`Range`]. A fact narrows the ranges of its variables, but never drops a
//! feasible value. So a contradiction is certain, while its absence proves nothing.

mod functions;
mod range;
mod solver;

use std::ops;

use caseforge_validators::ir::{Arithmetic, Comparison};

use crate::shapes::{Shape, points};
pub(super) use functions::Call;
pub(super) use range::Range;
pub(super) use solver::{End, Rule, Solver};

/// An index into the ranges. A field's variable is its id.
pub(super) type Variable = usize;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Within(Range),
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

/// The ranges, and whether any has shrunk.
pub(super) struct Narrowing<'a> {
    ranges: &'a mut [Range],
    changed: bool,
    trail: Option<&'a mut Trail>,
}

impl Term {
    pub(super) fn constant(value: i128) -> Self {
        Self::Within(Range::point(value))
    }

    pub(super) fn apply(self, operator: Arithmetic, right: Self) -> Self {
        let constant = matches!((&self, &right), (Self::Within(_), Self::Within(_)));
        let term = Self::Arithmetic(operator, Box::new([self, right]));
        if constant { Self::Within(term.range(&[])) } else { term }
    }

    pub(super) fn at_most(self, right: Self) -> Fact {
        Fact::Compare(Comparison::AtMost, self, right)
    }

    pub(super) fn equals(self, right: Self) -> Fact {
        Fact::Compare(Comparison::Equal, self, right)
    }

    pub(super) fn range(&self, ranges: &[Range]) -> Range {
        match self {
            Self::Within(range) => *range,
            Self::Variable(variable) => ranges[*variable],
            Self::Absolute(term) => term.range(ranges).absolute(),
            Self::Call(call) => call.range(ranges),
            Self::Sum(pair) => pair[0].range(ranges).absolute().times(pair[1].range(ranges)),
            Self::Choices(variable) => Range::new(0, ranges[*variable].width()),
            Self::Points(shape, variable) => {
                let side = ranges[*variable].width().min(u64::MAX.into()) as u64;
                Range::new(0, points::capacity(*shape, side).into())
            }
            Self::Arithmetic(operator, pair) => {
                let (left, right) = (pair[0].range(ranges), pair[1].range(ranges));
                match operator {
                    Arithmetic::Add => left.plus(right),
                    Arithmetic::Subtract => left.minus(right),
                    Arithmetic::Multiply => left.times(right),
                    Arithmetic::Divide => left.divided(right),
                    Arithmetic::Remainder => left.remainder(right),
                    Arithmetic::Power => left.power(right),
                    Arithmetic::ShiftLeft => left.times(Range::point(2).power(right)),
                    bitwise => left.bitwise(*bitwise, right),
                }
            }
        }
    }

    /// Keeps the term within `allowed`, or tells that it cannot be.
    fn narrow(&self, allowed: Range, state: &mut Narrowing) -> bool {
        let before = self.range(state.ranges);
        let after = before.meet(allowed);
        if after.is_empty() || after == before {
            return !after.is_empty();
        }
        match self {
            Self::Variable(variable) => {
                state.ranges[*variable] = after;
                state.changed = true;
                state.trail.iter_mut().for_each(|trail| trail.push((*variable, before)));
                true
            }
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
                let (a, b) = match operator {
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
                left.narrow(a, state) && right.narrow(b, state)
            }
            Self::Within(_) | Self::Choices(_) | Self::Points(..) => true,
        }
    }

    pub(super) fn each_variable(&self, ranges: &[Range], visit: &mut dyn FnMut(Variable)) {
        match self {
            Self::Within(_) | Self::Choices(_) | Self::Points(..) => {}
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
        if let Self::Within(range) = self { range.value() } else { None }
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

    /// Those of a disjunction, however it is nested.
    pub(super) fn cases(&self) -> Vec<Self> {
        match self {
            Self::Any(facts) => facts.iter().flat_map(Self::cases).collect(),
            _ => vec![self.clone()],
        }
    }

    /// Narrows `ranges` once, or tells that it cannot hold.
    pub(super) fn enforce(&self, ranges: &mut [Range], trail: &mut Trail) -> bool {
        self.narrow(&mut Narrowing { ranges, changed: false, trail: Some(trail) })
    }

    /// The same, unless one of `exceptions` holds.
    pub(super) fn unless(self, exceptions: &[Self]) -> Self {
        if exceptions.is_empty() { self } else { Self::Any([exceptions, &[self]].concat()) }
    }

    pub(super) fn is_possible(&self, ranges: &[Range]) -> bool {
        match self {
            Self::All(facts) => facts.iter().all(|fact| fact.is_possible(ranges)),
            Self::Any(facts) => facts.iter().any(|fact| fact.is_possible(ranges)),
            Self::Compare(comparison, left, right) => {
                let left = left.range(ranges);
                !partners(*comparison, left, right.range(ranges)).is_empty()
            }
        }
    }

    fn narrow(&self, state: &mut Narrowing) -> bool {
        match self {
            Self::All(facts) => facts.iter().all(|fact| fact.narrow(state)),
            Self::Any(facts) => {
                let Some((last, others)) = facts.split_last() else { return false };
                let mut open = others.iter().filter(|fact| fact.is_possible(state.ranges));
                match (open.next(), open.next()) {
                    (None, _) => last.narrow(state),
                    (Some(only), None) if !last.is_possible(state.ranges) => only.narrow(state),
                    _ => true,
                }
            }
            Self::Compare(comparison, left, right) => {
                let (a, b) = (left.range(state.ranges), right.range(state.ranges));
                let (new_a, new_b) =
                    (partners(*comparison, a, b), partners(mirrored(*comparison), b, a));
                (new_a == a || left.narrow(new_a, state))
                    && (new_b == b || right.narrow(new_b, state))
            }
        }
    }
}

/// The values of `left` for which the comparison holds with some value of `right`.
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
