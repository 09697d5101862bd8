//! Evaluates the functions whose value is a number.

use super::data::{Datum, count_symbols};
use super::{Evaluated, Scope, Undefined, Window};
use crate::ir::{Expr, Function, OVERFLOW, Scalar, Type};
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
        let overflow = || Undefined::limit(expr, OVERFLOW);
        let empty = || Undefined::new(expr, "is taken of an empty array");
        let data = self.arguments(arguments)?;
        if let Some(value) = self.running(expr, function, &data)? {
            return Ok(Datum::Int(value));
        }
        if function != Function::Len {
            self.spend_on(expr, &data)?;
        }
        Ok(Datum::Int(match (function, &data[..]) {
            (Function::Abs, [Datum::Int(value)]) => value.checked_abs().ok_or_else(overflow)?,
            (Function::Gcd, [Datum::Int(left), Datum::Int(right)]) => {
                geometry::gcd(left.unsigned_abs(), right.unsigned_abs())
                    .try_into()
                    .map_err(|_| overflow())?
            }
            (Function::Min, [Datum::Int(left), Datum::Int(right)]) => *left.min(right),
            (Function::Max, [Datum::Int(left), Datum::Int(right)]) => *left.max(right),
            (Function::Min, [all]) => {
                all.integers().iter().copied().min().ok_or_else(empty)?.into()
            }
            (Function::Max, [all]) => {
                all.integers().iter().copied().max().ok_or_else(empty)?.into()
            }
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
            (Function::Different, [all]) => different(all, arguments[0].ty) as i128,
            (Function::Len, [sequence]) => sequence.length() as i128,
            (Function::Count, [all, wanted]) => count(all, wanted) as i128,
            _ => unreachable!("the parser checked the types"),
        }))
    }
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

pub(super) fn count(all: &Datum<'_>, wanted: &Datum<'_>) -> usize {
    match (all, wanted) {
        (Datum::Grid(window), _) => window.count(wanted),
        (Datum::Text(text), Datum::Text(symbols)) => count_symbols(text, symbols),
        (Datum::Ints(array), Datum::Int(value)) => {
            array.iter().filter(|&&element| i128::from(element) == *value).count()
        }
        _ => (0..all.length()).map(|index| count(&all.element(index), wanted)).sum(),
    }
}
