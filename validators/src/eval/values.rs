//! Evaluates the expressions that are not conditions.

use std::borrow::Cow;
use std::ops::Range;

use super::data::Datum;
use super::{Evaluated, Scope, Undefined, Window};
use crate::ir::{Bounds, Expr, FieldId, Fold, Layout, Node, OVERFLOW, Type};
use crate::{Decimal, Value};

impl Scope<'_> {
    #[inline]
    pub fn int(&self, expr: &Expr) -> Evaluated<i128> {
        let stored = match expr.node {
            Node::Int(value) => return Ok(value),
            Node::Field(field) | Node::Current(field) => self.stored_int(expr, field),
            _ => None,
        };
        stored.map_or_else(|| self.computed_int(expr), |value| Ok(value.into()))
    }

    /// A shortcut to a single field, or to that of the current line.
    #[inline]
    fn stored_int(&self, expr: &Expr, field: FieldId) -> Option<i64> {
        match (self.slot(field), &expr.node) {
            (&Value::Int(value), _) => Some(value),
            (Value::Ints(lines), Node::Current(_)) if self.spec.field(field).in_lines => {
                lines.get(self.cursors[field.0][0]).copied()
            }
            _ => None,
        }
    }

    /// A shortcut to an element of a field's array, if the index is in range.
    #[inline]
    fn stored_element(&self, [array, index]: &[Expr; 2]) -> Evaluated<Option<i64>> {
        let Node::Field(field) = array.node else { return Ok(None) };
        let Value::Ints(all) = self.slot(field) else { return Ok(None) };
        let place = usize::try_from(self.int(index)?).ok();
        Ok(place.and_then(|place| all.get(place.checked_sub(1)?)).copied())
    }

    fn computed_int(&self, expr: &Expr) -> Evaluated<i128> {
        match &expr.node {
            Node::Counter(depth) => Ok(self.counters.borrow()[*depth]),
            Node::Arithmetic(operation, pair) if expr.ty == Type::INT => operation
                .apply(self.int(&pair[0])?, self.int(&pair[1])?)
                .map_err(|reason| undefined(expr, reason)),
            // Folds do little else, and a `Datum` would take most of their time.
            Node::Element(pair) if let Some(value) = self.stored_element(pair)? => Ok(value.into()),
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
        Ok(match &expr.node {
            Node::Int(value) => Datum::Int(*value),
            Node::Real(value) => Datum::Real(*value),
            Node::Text(text) => Datum::Text(text),
            Node::Field(field) => Datum::of(self.slot(*field)),
            Node::Current(field) => {
                let indices = self.current_indices(*field, expr.ty).into_iter().flatten();
                indices.fold(Datum::of(self.slot(*field)), |whole, index| whole.element(index))
            }
            Node::State(state, query) => self.query(expr, *state, query)?,
            Node::Arithmetic(operation, pair) if expr.ty == Type::REAL => {
                let (left, right) = (self.datum(&pair[0])?, self.datum(&pair[1])?);
                left.apply(*operation, &right).map_err(|reason| undefined(expr, reason))?
            }
            Node::Counter(_) | Node::Arithmetic(..) => Datum::Int(self.int(expr)?),
            Node::Element(pair) => {
                let (whole, index) = (self.datum(&pair[0])?, self.int(&pair[1])?);
                let range = self.part(expr, &pair[0], &whole, (index, index))?;
                if whole.is_array() { whole.element(range.start) } else { whole.slice(range) }
            }
            Node::Slice(whole, range) => {
                let value = self.datum(whole)?;
                value.slice(self.part(expr, whole, &value, self.bounds(range)?)?)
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
                Datum::Int(self.sum_over(expr, *fold, range, body)?)
            }
            Node::Total { path, body } => {
                Datum::Int(self.remembered(expr, || self.total(path, body))?)
            }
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

    fn sum_over(&self, expr: &Expr, fold: Fold, range: &Bounds, body: &Expr) -> Evaluated<i128> {
        let (low, high) = self.bounds(range)?;
        let running = self.running(expr, body, width(low, high))?;
        let (first, mut sum) = match running.as_ref().and_then(|running| running.get()) {
            Some((start, end, sum)) if start == low && end == high => return Ok(sum),
            Some((start, end, sum)) if start == low && end < high => (end + 1, sum),
            _ => (low, 0),
        };
        self.each(expr, (first, high), || {
            let term = if fold == Fold::Sum { self.int(body)? } else { self.holds(body)?.into() };
            sum = sum.checked_add(term).ok_or_else(|| undefined(expr, OVERFLOW))?;
            Ok(None::<()>)
        })?;
        running.inspect(|running| running.set(Some((low, high, sum))));
        Ok(sum)
    }

    /// Runs `step` with a new counter at each value of a range, until it finds something.
    pub(super) fn each<T>(
        &self,
        expr: &Expr,
        (low, high): (i128, i128),
        mut step: impl FnMut() -> Evaluated<Option<T>>,
    ) -> Evaluated<Option<T>> {
        self.spend(expr, width(low, high))?;
        self.enter_loop();
        let found = (low..=high).find_map(|value| {
            self.set_counter(value);
            step().transpose()
        });
        self.leave_loop();
        found.transpose()
    }

    fn total(&self, path: &[usize], body: &Expr) -> Evaluated<i128> {
        let mut inner = Scope {
            records: self.records.iter().map(|record| Cow::Borrowed(&**record)).collect(),
            cursors: self.cursors.clone(),
            counters: self.counters.clone(),
            steps: self.steps.clone(),
            entered: vec![0; self.records.len()],
            ..Scope::new(self.spec)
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

fn undefined(expr: &Expr, reason: &'static str) -> Box<Undefined> {
    if reason == OVERFLOW { Undefined::limit(expr, reason) } else { Undefined::new(expr, reason) }
}

/// How many integers `low..=high` has, or at least more than any limit.
pub(super) fn width(low: i128, high: i128) -> u64 {
    high.saturating_sub(low).saturating_add(1).clamp(0, u64::MAX.into()) as u64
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
