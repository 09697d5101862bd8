//! Evaluates the expressions that are not conditions.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use super::data::Datum;
use super::{Evaluated, Scope, Undefined, Window};
use crate::ir::{Bounds, Expr, FieldId, Fold, Layout, Node, OVERFLOW, Type};
use crate::{Decimal, Value};

impl Scope<'_> {
    pub fn int(&self, expr: &Expr) -> Evaluated<i128> {
        match &expr.node {
            Node::Int(value) => Ok(*value),
            _ => match self.datum(expr)? {
                Datum::Int(value) => Ok(value),
                _ => Err(Undefined::new(expr, "has no value here")),
            },
        }
    }

    /// The value of an integer or a real.
    pub fn real(&self, expr: &Expr) -> Evaluated<Decimal> {
        Ok(self.datum(expr)?.decimal())
    }

    /// A number of elements, lines or rounds.
    pub fn count(&self, expr: &Expr) -> Evaluated<usize> {
        let count = self.int(expr)?;
        usize::try_from(count)
            .map_err(|_| Undefined::new(expr, format!("is {count}, which is not a valid count")))
    }

    pub fn bounds(&self, bounds: &Bounds) -> Evaluated<(i128, i128)> {
        Ok((self.int(&bounds.low)?, self.int(&bounds.high)?))
    }

    pub(super) fn datum<'s>(&'s self, expr: &'s Expr) -> Evaluated<Datum<'s>> {
        let undefined = |reason| match reason {
            OVERFLOW => Undefined::limit(expr, reason),
            _ => Undefined::new(expr, reason),
        };
        Ok(match &expr.node {
            Node::Int(value) => Datum::Int(*value),
            Node::Real(value) => Datum::Real(*value),
            Node::Text(text) => Datum::Text(text),
            Node::Field(field) => Datum::of(self.slot(*field)),
            Node::Current(field) => {
                let indices = self.current_indices(*field, expr.ty).into_iter().flatten();
                indices.fold(Datum::of(self.slot(*field)), |whole, index| whole.element(index))
            }
            Node::Counter(depth) => Datum::Int(self.counters.borrow()[*depth]),
            Node::Arithmetic(operation, pair) if expr.ty == Type::INT => Datum::Int(
                operation.apply(self.int(&pair[0])?, self.int(&pair[1])?).map_err(undefined)?,
            ),
            Node::Arithmetic(operation, pair) => Datum::Real(
                operation
                    .apply_exactly(self.real(&pair[0])?, self.real(&pair[1])?)
                    .map_err(undefined)?,
            ),
            Node::Element(pair) => {
                let (whole, index) = (self.datum(&pair[0])?, self.int(&pair[1])?);
                whole.element(part(expr, "element", (index, index), whole.length())?.start)
            }
            Node::Slice(whole, range) => {
                let whole = self.datum(whole)?;
                whole.slice(part(expr, "element", self.bounds(range)?, whole.length())?)
            }
            Node::Cell(field, pair) => {
                let (row, column) = (self.int(&pair[0])?, self.int(&pair[1])?);
                let cell = self.window(expr, *field, (row, row), (column, column))?;
                match (cell.grid, cell.rows.start, cell.columns.start) {
                    (Value::Chars(grid), row, column) => {
                        Datum::Text(&grid.row(row)[column..=column])
                    }
                    (_, row, column) => Datum::Int(cell.number(row, column).into()),
                }
            }
            Node::Window(field, sides) => Datum::Grid(self.window(
                expr,
                *field,
                self.bounds(&sides[0])?,
                self.bounds(&sides[1])?,
            )?),
            Node::Call(function, arguments) => self.call(expr, *function, arguments)?,
            Node::Fold { fold, range, body } => {
                let mut sum = 0i128;
                self.each(expr, range, || {
                    let term =
                        if *fold == Fold::Sum { self.int(body)? } else { self.holds(body)?.into() };
                    sum = sum.checked_add(term).ok_or_else(|| undefined(OVERFLOW))?;
                    Ok(None::<()>)
                })?;
                Datum::Int(sum)
            }
            Node::Total { path, body } => Datum::Int(self.total(path, body)?),
            Node::Not(_) | Node::Compare(..) | Node::And(_) | Node::Or(_) | Node::Predicate(_) => {
                unreachable!("the parser checked the type")
            }
        })
    }

    /// The indices that lead from a field's slot to its current value of type `ty`.
    pub(super) fn current_indices(&self, id: FieldId, ty: Type) -> [Option<usize>; 2] {
        let (field, [line, element]) = (self.spec.field(id), self.cursors[id.0]);
        let in_array = field.layout == Layout::Array && matches!(ty, Type::One(_));
        [field.in_lines.then_some(line), in_array.then_some(element)]
    }

    fn window(
        &self,
        expr: &Expr,
        field: FieldId,
        rows: (i128, i128),
        columns: (i128, i128),
    ) -> Evaluated<Window<'_>> {
        let Datum::Grid(whole) = Datum::of(self.slot(field)) else {
            return Err(Undefined::new(expr, "has no value here"));
        };
        let rows = part(expr, "row", rows, whole.rows.end)?;
        Ok(Window { rows, columns: part(expr, "column", columns, whole.columns.end)?, ..whole })
    }

    /// Runs `step` with a new counter at each value of `range`, until it finds something.
    pub(super) fn each<T>(
        &self,
        expr: &Expr,
        range: &Bounds,
        mut step: impl FnMut() -> Evaluated<Option<T>>,
    ) -> Evaluated<Option<T>> {
        let (low, high) = self.bounds(range)?;
        self.spend(
            expr,
            high.saturating_sub(low).saturating_add(1).clamp(0, u64::MAX.into()) as u64,
        )?;
        let is_outermost = self.running.borrow().is_none();
        self.running.borrow_mut().get_or_insert_default();
        self.enter_loop();
        let found = (low..=high).find_map(|value| {
            self.set_counter(value);
            step().transpose()
        });
        self.leave_loop();
        self.running.borrow_mut().take_if(|_| is_outermost);
        found.transpose()
    }

    fn total(&self, path: &[usize], body: &Expr) -> Evaluated<i128> {
        let mut inner = Scope {
            spec: self.spec,
            records: self.records.iter().map(|record| Cow::Borrowed(&**record)).collect(),
            cursors: self.cursors.clone(),
            counters: self.counters.clone(),
            steps: self.steps.clone(),
            running: RefCell::default(),
        };
        let fields: Vec<_> = body.fields().collect();
        let sum =
            inner.sum_rounds(self.records.last().map_or(&[], |record| record), path, body, &fields);
        self.steps.set(inner.steps.get());
        sum
    }
}

impl<'a> Scope<'a> {
    /// A round that lacks one of the `fields`, because they lie in a branch, adds nothing.
    fn sum_rounds(
        &mut self,
        record: &'a [Value],
        path: &[usize],
        body: &Expr,
        fields: &[FieldId],
    ) -> Evaluated<i128> {
        let Some((&slot, deeper)) = path.split_first() else {
            let lacks_one = fields.iter().any(|&field| matches!(self.slot(field), Value::Absent));
            return if lacks_one { Ok(0) } else { self.int(body) };
        };
        let Value::Repeat(rounds) = &record[slot] else { return Ok(0) };
        self.spend(body, rounds.len() as u64)?;
        rounds.iter().try_fold(0i128, |sum, round| {
            self.enter_record(round);
            let term = self.sum_rounds(round, deeper, body, fields);
            self.leave();
            sum.checked_add(term?)
                .ok_or_else(|| Undefined::limit(body, "overflows 128 bits in its sum"))
        })
    }
}

/// The indices from 0 of `low..high`, which counts from 1, in something of `size`.
pub(super) fn part(
    expr: &Expr,
    what: &str,
    (low, high): (i128, i128),
    size: usize,
) -> Evaluated<Range<usize>> {
    if low > high {
        return Ok(0..0);
    }
    if low >= 1 && high <= size as i128 {
        return Ok(low as usize - 1..high as usize);
    }
    let asked =
        if low == high { format!("{what} {low}") } else { format!("{what}s {low}..{high}") };
    Err(Undefined::new(expr, format!("asks for {asked} of 1..{size}")))
}
