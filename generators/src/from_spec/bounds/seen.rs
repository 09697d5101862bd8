//! What the inputs so far have shown of each field and each limit.

use std::cmp::Ordering;
use std::fmt;

use caseforge_validators::ir::{Comparison, Expr, Kind, Node, Scope, Span, Type, requirements};
use caseforge_validators::{Decimal, Spec, Value, characters, compare_big};

/// Arrays of two hold the lower end and then the upper one.
pub(super) const LOW: usize = 0;
pub(super) const HIGH: usize = 1;

/// A value or a length. Those of one field are all of one kind.
#[derive(Clone, Debug)]
pub(super) enum Number {
    Int(i128),
    Real(Decimal),
    Big(Vec<u8>),
}

impl Number {
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Real(left), Self::Real(right)) if left.places() == right.places() => {
                left.units().cmp(&right.units())
            }
            (Self::Real(left), Self::Real(right)) => left.compare(*right),
            (Self::Big(left), Self::Big(right)) => compare_big(left, right),
            _ => unreachable!("a field has one kind"),
        }
    }

    /// Whether this lies further toward `end` than `other` does.
    pub(super) fn is_beyond(&self, other: &Self, end: usize) -> bool {
        self.compare(other) == [Ordering::Less, Ordering::Greater][end]
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => value.fmt(out),
            Self::Real(value) => value.fmt(out),
            Self::Big(text) if text.len() <= 40 => out.write_str(&String::from_utf8_lossy(text)),
            Self::Big(text) => {
                let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
                write!(out, "{}… ({digits} digits)", String::from_utf8_lossy(&text[..12]))
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Seen {
    /// The least and the greatest.
    pub(super) ends: Option<[Number; 2]>,
    /// Whether some value has equalled the bound that held for it.
    pub(super) touched: [bool; 2],
    /// Which words or characters have occurred.
    pub(super) symbols: Vec<bool>,
}

impl Seen {
    pub(super) fn end(&self, end: usize) -> Option<&Number> {
        self.ends.as_ref().map(|ends| &ends[end])
    }

    pub(super) fn has(&self, symbol: usize) -> bool {
        self.symbols.get(symbol) == Some(&true)
    }

    pub(super) fn merge(&mut self, other: Self) {
        other.ends.into_iter().flatten().for_each(|number| self.note(number));
        self.touched = [LOW, HIGH].map(|end| self.touched[end] || other.touched[end]);
        self.symbols.iter_mut().zip(other.symbols).for_each(|(own, other)| *own |= other);
    }

    /// Notes one value of a field, or an array or a grid of values that share their bounds.
    pub(super) fn observe(&mut self, scope: &Scope<'_>, kind: &Kind, values: &Value) {
        // A bound that has been touched need not be evaluated again.
        let bounds =
            [LOW, HIGH].map(|end| if self.touched[end] { None } else { bound(scope, kind, end) });
        self.note_all(kind, values, &bounds);
    }

    fn note(&mut self, number: Number) {
        match &mut self.ends {
            None => self.ends = Some([number.clone(), number]),
            Some([least, _]) if number.is_beyond(least, LOW) => *least = number,
            Some([_, greatest]) if number.is_beyond(greatest, HIGH) => *greatest = number,
            Some(_) => {}
        }
    }

    fn note_within(&mut self, number: Number, bounds: &[Option<Number>; 2]) {
        for (touched, bound) in self.touched.iter_mut().zip(bounds) {
            *touched = *touched || bound.as_ref().is_some_and(|it| it.compare(&number).is_eq());
        }
        self.note(number);
    }

    fn note_all(&mut self, kind: &Kind, values: &Value, bounds: &[Option<Number>; 2]) {
        let mut integers = |all: &[i64]| match kind {
            Kind::Word(_) => all.iter().for_each(|&place| self.symbols[place as usize] = true),
            _ => [all.iter().min(), all.iter().max()]
                .into_iter()
                .flatten()
                .for_each(|&value| self.note_within(Number::Int(value.into()), bounds)),
        };
        match values {
            Value::Int(value) => integers(&[*value]),
            Value::Ints(all) => integers(all),
            Value::Numbers(grid) => integers(grid.cells()),
            Value::Bits(grid) => {
                let ones = grid.count(0..grid.rows(), 0..grid.columns());
                let present = [(ones < grid.rows() * grid.columns(), 0), (ones > 0, 1)];
                present.into_iter().filter(|bit| bit.0).for_each(|bit| integers(&[bit.1]));
            }
            Value::Real(value) => self.note_within(Number::Real(*value), bounds),
            Value::Text(text) if matches!(kind, Kind::Big { .. }) => {
                self.note_within(Number::Big(text.clone()), bounds);
            }
            Value::Text(text) => match kind {
                // A number in place of a word has no length to reach.
                Kind::Text { pattern, number: Some(_), .. } if pattern.mismatch(text).is_some() => {
                }
                _ => {
                    self.note_within(Number::Int(characters(text) as i128), bounds);
                    self.note_letters(text);
                }
            },
            Value::Chars(grid) => self.note_letters(grid.cells()),
            Value::List(all) => all.iter().for_each(|value| self.note_all(kind, value, bounds)),
            _ => {}
        }
    }

    fn note_letters(&mut self, letters: &[u8]) {
        letters.iter().for_each(|&letter| self.symbols[usize::from(letter)] = true);
    }
}

/// A part of a `require` that compares an expression with a constant, as `total(n) <= 500` does.
pub(super) struct Limit<'a> {
    pub(super) subject: &'a Expr,
    pub(super) end: usize,
    pub(super) bound: i128,
}

impl<'a> Limit<'a> {
    fn of(condition: &'a Expr) -> Option<Self> {
        let Node::Compare(comparison, pair) = &condition.node else { return None };
        let (end, gap) = match comparison {
            Comparison::Less => (HIGH, 1),
            Comparison::AtMost => (HIGH, 0),
            Comparison::AtLeast => (LOW, 0),
            Comparison::Greater => (LOW, 1),
            Comparison::Equal | Comparison::Unequal => return None,
        };
        let (subject, end, constant) = match (pair[0].constant(), pair[1].constant()) {
            (None, Some(constant)) => (&pair[0], end, constant),
            (Some(constant), None) => (&pair[1], 1 - end, constant),
            _ => return None,
        };
        Some(Self { subject, end, bound: constant.checked_add([gap, -gap][end])? })
    }

    pub(super) fn all(spec: &'a Spec) -> impl Iterator<Item = Self> {
        let conditions = requirements(spec).into_iter().map(|rule| &rule.condition);
        conditions.flat_map(Expr::conjuncts).filter_map(Self::of)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Observations {
    pub(super) fields: Vec<Seen>,
    /// The sums, products and the like that have a limit, by their place in the spec.
    pub(super) measures: Vec<(Span, Seen)>,
}

impl Observations {
    pub(super) fn new(spec: &Spec) -> Self {
        let symbols = |kind: &Kind| match kind {
            Kind::Word(words) => words.len(),
            Kind::Text { .. } | Kind::Char(_) => 256,
            _ => 0,
        };
        let fields = (spec.fields().iter())
            .map(|field| Seen { symbols: vec![false; symbols(&field.kind)], ..Seen::default() });
        let mut measures: Vec<_> = Limit::all(spec)
            .filter(|limit| limit.subject.whole_field().is_none() && limit.subject.ty == Type::INT)
            .map(|limit| (limit.subject.span.clone(), Seen::default()))
            .collect();
        measures.sort_by_key(|(span, _)| (span.start, span.end));
        measures.dedup_by(|later, earlier| later.0 == earlier.0);
        Self { fields: fields.collect(), measures }
    }

    pub(super) fn measure(&self, span: &Span) -> Option<&Seen> {
        self.measures.iter().find(|(known, _)| known == span).map(|(_, seen)| seen)
    }

    /// Notes the value of each limited expression in a `require` outside any `lines`.
    pub(super) fn requirement(&mut self, scope: &Scope<'_>, condition: &Expr) {
        if self.measures.is_empty() {
            return;
        }
        for Limit { subject, .. } in condition.conjuncts().into_iter().filter_map(Limit::of) {
            let measure = self.measures.iter_mut().find(|it| it.0 == subject.span);
            if let Some((_, seen)) = measure
                && let Ok(value) = scope.int(subject)
            {
                seen.note(Number::Int(value));
            }
        }
    }
}

/// One end of a field's range of values or of lengths, as the spec writes it.
pub(super) fn declared(kind: &Kind, end: usize) -> Option<&Expr> {
    match kind {
        Kind::Int(range) | Kind::Real { range, .. } | Kind::Text { length: Some(range), .. } => {
            Some([&range.low, &range.high][end])
        }
        _ => None,
    }
}

fn bound(scope: &Scope<'_>, kind: &Kind, end: usize) -> Option<Number> {
    match kind {
        Kind::Big { low, high, .. } => Some(Number::Big([low, high][end].clone())),
        Kind::Real { .. } => scope.real(declared(kind, end)?).ok().map(Number::Real),
        _ => scope.int(declared(kind, end)?).ok().map(Number::Int),
    }
}
