//! Evaluates the functions whose value is a number.

use super::data::{Datum, count_symbols};
use super::{Evaluated, Scope, Undefined, Window};
use crate::ir::{Arithmetic, Expr, Function, OVERFLOW, Scalar, Type};
use crate::predicates::geometry;
use crate::{Decimal, Value};

impl Scope<'_> {
    pub(super) fn arguments<'s>(
        &'s self,
        arguments: impl IntoIterator<Item = &'s Expr>,
    ) -> Evaluated<Vec<Datum<'s>>> {
        arguments.into_iter().map(|argument| self.datum(argument)).collect()
    }

    pub(super) fn call(
        &self,
        expr: &Expr,
        function: Function,
        arguments: &[Expr],
    ) -> Evaluated<Datum<'static>> {
        if function == Function::Len {
            return self.length(&arguments[0]).map(|length| Datum::Int(length as i128));
        }
        let first = self.located(&arguments[0])?;
        let second = arguments.get(1).map(|second| self.datum(second)).transpose()?;
        let data = &[first.value(), second.unwrap_or(Datum::Int(0))][..arguments.len()];
        if matches!(data[0], Datum::Int(_)) {
            return compute(expr, function, arguments[0].ty, data);
        }
        self.remembered(expr, || match self.looked_up(expr, function, &first, data.get(1))? {
            Some(value) => Ok(Datum::Int(value)),
            None => self
                .spend_on(expr, data)
                .and_then(|()| compute(expr, function, arguments[0].ty, data)),
        })
    }
}

/// The integer that a string spells, unless it has over 128 bits. `None` if it spells none.
pub(super) fn number(text: &[u8]) -> Option<Option<i128>> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let is_number = !digits.is_empty() && digits.iter().all(u8::is_ascii_digit);
    is_number.then(|| str::from_utf8(text).ok()?.parse().ok())
}

fn compute(
    expr: &Expr,
    function: Function,
    first: Type,
    data: &[Datum<'_>],
) -> Evaluated<Datum<'static>> {
    let overflow = || Undefined::limit(expr, OVERFLOW);
    let empty = || Undefined::new(expr, "is taken of an empty array");
    Ok(Datum::Int(match (function, data) {
        (Function::Abs, [Datum::Int(value)]) => value.checked_abs().ok_or_else(overflow)?,
        (Function::Abs, [real]) => {
            let sign = if real.compare(&Datum::Int(0), false).is_lt() { -1 } else { 1 };
            return real.apply(Arithmetic::Multiply, &Datum::Int(sign)).map_err(|_| overflow());
        }
        (Function::Popcount, [Datum::Int(..0)]) => {
            return Err(Undefined::new(expr, "is taken of a negative number"));
        }
        (Function::Popcount, [Datum::Int(value)]) => value.count_ones().into(),
        (Function::Number, [Datum::Text(text)]) => {
            let no_number = || Undefined::new(expr, format!("is taken of {}", data[0].shown()));
            number(text).ok_or_else(no_number)?.ok_or_else(overflow)?
        }
        (Function::Gcd, [Datum::Int(left), Datum::Int(right)]) => {
            geometry::gcd(left.unsigned_abs(), right.unsigned_abs())
                .try_into()
                .map_err(|_| overflow())?
        }
        (Function::Min, [Datum::Int(left), Datum::Int(right)]) => *left.min(right),
        (Function::Max, [Datum::Int(left), Datum::Int(right)]) => *left.max(right),
        (Function::Min, [all]) => all.integers().iter().copied().min().ok_or_else(empty)?.into(),
        (Function::Max, [all]) => all.integers().iter().copied().max().ok_or_else(empty)?.into(),
        (Function::Sum, [Datum::Grid(window @ Window { grid: Value::Bits(_), .. })]) => {
            window.count(&Datum::Int(1)) as i128
        }
        (Function::Sum, [all]) if expr.ty.scalar() == Some(Scalar::Real) => {
            let mut terms = (0..all.length()).map(|index| all.element(index).decimal());
            return terms
                .try_fold(Decimal::from(0), Decimal::checked_add)
                .map(Datum::Real)
                .ok_or_else(overflow);
        }
        (Function::Sum, [all]) => all.sum(),
        (Function::Different, [all]) => different(all, first) as i128,
        (Function::Count, [all, wanted]) => count(all, wanted) as i128,
        _ => unreachable!("the parser checked the types"),
    }))
}

fn different(all: &Datum<'_>, ty: Type) -> usize {
    if ty.scalar() == Some(Scalar::Int) {
        let mut values = all.integers().into_owned();
        values.sort_unstable();
        return values.chunk_by(PartialEq::eq).count();
    }
    let mut values: Vec<_> = all.elements().collect();
    if matches!(ty, Type::Rows(_)) {
        values = values.iter().flat_map(Datum::elements).collect();
    }
    values.sort_unstable_by(|left, right| left.compare(right, false));
    values.chunk_by(|left, right| left.compare(right, false).is_eq()).count()
}

fn count(all: &Datum<'_>, wanted: &Datum<'_>) -> usize {
    match (all, wanted) {
        (Datum::Grid(window), _) => window.count(wanted),
        (Datum::Text(text), Datum::Text(symbols)) => count_symbols(text, symbols),
        (Datum::Ints(array), Datum::Int(value)) => {
            array.iter().filter(|&&element| i128::from(element) == *value).count()
        }
        _ => (0..all.length()).map(|index| count(&all.element(index), wanted)).sum(),
    }
}
