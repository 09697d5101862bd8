//! Evaluates calls: hands the arguments to [`crate::predicates`], and places what those find.

use super::conditions::{Refutation, Witness, same_length};
use super::data::{Datum, count_symbols};
use super::values::part;
use super::{Evaluated, Scope, Undefined, Window};
use crate::ir::{Expr, Function, OVERFLOW, Scalar, Type};
use crate::predicates::flood::{self, Seeds};
use crate::predicates::graphs::Graph;
use crate::predicates::{Flaw, geometry, numbers, sequences};
use crate::{BitGrid, Decimal, Value};

impl Scope<'_> {
    fn arguments<'s>(&'s self, arguments: &'s [Expr]) -> Evaluated<Vec<Datum<'s>>> {
        arguments.iter().map(|argument| self.datum(argument)).collect()
    }

    pub(super) fn call(
        &self,
        expr: &Expr,
        function: Function,
        arguments: &[Expr],
    ) -> Evaluated<Datum<'static>> {
        let overflow = || Undefined::limit(expr, OVERFLOW);
        let empty = || Undefined::new(expr, "is taken of nothing");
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

    pub(super) fn predicate(
        &self,
        expr: &Expr,
        function: Function,
        arguments: &[Expr],
    ) -> Evaluated<Refutation> {
        let data = self.arguments(arguments)?;
        self.spend_on(expr, &data)?;
        let big = |argument: usize| arguments[argument].ty.scalar() == Some(Scalar::Big);
        let (subject, flaw) = match (function, &data[..]) {
            (Function::Distinct, [Datum::Grid(window)]) => {
                let flaw = sequences::repeated_integer(&data[0].integers());
                let width = window.columns.len();
                return Ok(flaw.map(|(_, later)| Witness {
                    place: self.place_in(&arguments[0], &[later / width, later % width]),
                    found: format!(
                        "{} again",
                        window.number(
                            window.rows.start + later / width,
                            window.columns.start + later % width
                        )
                    ),
                }));
            }
            (_, [Datum::Grid(window), rest @ ..]) => {
                let cut_off = reachability(expr, function, window, rest)?;
                let place = |(row, column)| self.place_in(&arguments[0], &[row, column]);
                return Ok(
                    cut_off.map(|cell| Witness { place: place(cell), found: "no way".into() })
                );
            }
            (Function::Distinct, _) => (0, self.repetition(expr, arguments, &data)?),
            (Function::Ordered(comparison), [all]) => {
                let in_order = |at: &usize| {
                    comparison.holds(all.element(at - 1).compare(&all.element(*at), big(0)))
                };
                let show = |at| self.shown(arguments[0].ty, &all.element(at));
                let first = (1..all.length()).find(|at| !in_order(at));
                (0, first.map(|at| Flaw::at(at, format!("{} after {}", show(at), show(at - 1)))))
            }
            (Function::Permutation, [Datum::Ints(array), Datum::Int(first)]) => {
                (0, sequences::permutation(array, *first))
            }
            (Function::Prime, [Datum::Int(value)]) => {
                let size = u64::try_from(*value.max(&0))
                    .map_err(|_| Undefined::limit(expr, "takes no more than 64 bits"))?;
                return Ok((!numbers::is_prime(size)).then(Witness::default));
            }
            (Function::Prime, [Datum::Ints(array)]) => {
                let first = array.iter().position(|&value| !numbers::is_prime(value.max(0) as u64));
                (0, first.map(|at| Flaw::at(at, array[at].to_string())))
            }
            (
                Function::ReachesVertex,
                &[
                    Datum::Int(vertices),
                    Datum::Ints(from),
                    Datum::Ints(to),
                    Datum::Int(start),
                    Datum::Int(goal),
                    Datum::Int(first),
                ],
            ) => {
                same_length(expr, &data[1..3])?;
                (1, Graph { vertices, from, to, first }.no_path(start, goal))
            }
            (Function::Balanced, [Datum::Text(text)]) => (0, sequences::balanced(text)),
            (
                Function::ParentTree,
                [Datum::Int(vertices), Datum::Ints(parents), Datum::Int(first)],
            ) => (1, Graph::parent_tree(*vertices, parents, *first)),
            (_, [Datum::Int(vertices), Datum::Ints(from), Datum::Ints(to), Datum::Int(first)]) => {
                same_length(expr, &data[1..3])?;
                (1, Graph { vertices: *vertices, from, to, first: *first }.check(function))
            }
            (_, [Datum::Ints(x), Datum::Ints(y)]) => {
                let points = same_length(expr, &data)? as u64;
                if function == Function::GeneralPosition {
                    self.spend(expr, points.saturating_mul(points))?;
                }
                (0, geometry::check(function, x, y))
            }
            _ => unreachable!("the parser checked the types"),
        };
        Ok(flaw.map(|Flaw { index, found }| Witness {
            place: index.and_then(|index| self.place_in(&arguments[subject], &[index])),
            found,
        }))
    }

    fn repetition(
        &self,
        expr: &Expr,
        arguments: &[Expr],
        columns: &[Datum<'_>],
    ) -> Evaluated<Option<Flaw>> {
        let repeated = match columns {
            [Datum::Ints(array)] => sequences::repeated_integer(array),
            [rows] if matches!(arguments[0].ty, Type::Rows(_)) => {
                let all = rows.integers();
                let again = sequences::repeated_integer(&all).map(|(_, later)| all[later]);
                return Ok(again.map(|value| Flaw::overall(format!("{value} twice"))));
            }
            _ => sequences::repeated_by(same_length(expr, columns)?, |left, right| {
                let mut orders = columns
                    .iter()
                    .map(|column| column.element(left).compare(&column.element(right), false));
                orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
            }),
        };
        Ok(repeated.map(|(earlier, later)| {
            let values = arguments
                .iter()
                .zip(columns)
                .map(|(argument, column)| self.shown(argument.ty, &column.element(later)));
            let values: Vec<_> = values.collect();
            Flaw::at(
                later,
                format!(
                    "{} as element {} and again as {}",
                    values.join(" "),
                    earlier + 1,
                    later + 1
                ),
            )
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

/// The first cell of the window that has not the path that `function` asks for.
fn reachability(
    expr: &Expr,
    function: Function,
    window: &Window<'_>,
    arguments: &[Datum<'_>],
) -> Evaluated<Option<(usize, usize)>> {
    let (rows, columns) = (window.rows.len(), window.columns.len());
    let [arguments @ .., blocked] = arguments else { unreachable!("the parser checked the types") };
    // A grid without cells may claim any width, which must not reserve memory.
    if (rows == 0 || columns == 0) && function != Function::ReachesCell {
        return Ok(None);
    }
    let walls = window.mask(blocked);
    let only = |(row, column)| {
        let mut cell = BitGrid::new(rows, columns);
        cell.set(row, column, true);
        cell
    };
    let cell = |row: i128, column: i128| -> Evaluated<_> {
        Ok(only((
            part(expr, "row", (row, row), rows)?.start,
            part(expr, "column", (column, column), columns)?.start,
        )))
    };
    Ok(match (function, arguments) {
        (Function::ReachesBorder, [from]) => {
            flood::first_cut_off(&walls, Seeds::Border, &window.mask(from))
        }
        (Function::Reaches, [from, to]) => {
            flood::first_cut_off(&walls, Seeds::Cells(&window.mask(to)), &window.mask(from))
        }
        (_, &[Datum::Int(row), Datum::Int(column), Datum::Int(to_row), Datum::Int(to_column)]) => {
            flood::first_cut_off(
                &walls,
                Seeds::Cells(&cell(to_row, to_column)?),
                &cell(row, column)?,
            )
        }
        _ => {
            let open = walls.inverted();
            open.first_one()
                .and_then(|first| flood::first_cut_off(&walls, Seeds::Cells(&only(first)), &open))
        }
    })
}
