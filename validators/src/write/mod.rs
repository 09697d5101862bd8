//! Writes a tree of values as the bytes of an input.

mod integers;

use std::io::Write;

use crate::ir::{
    Action, Block, Branch, Count, End, Field, FieldId, Item, Kind, Layout, Scope, Step,
};
use crate::{BitGrid, Spec, Value};

/// The values do not have the fields of the spec.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the values do not match the spec: expected {expected}")]
pub struct ShapeError {
    expected: String,
}

/// Room after a grid, for the padding of its last word and for a short line.
const SPARE: usize = 256;

/// The text of each byte's eight bits, lowest first, each followed by a space.
static SPELLED_BITS: [[u8; 16]; 256] = {
    let mut table = [[b' '; 16]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        table[at / 8][at % 8 * 2] = b'0' + ((at / 8) >> (at % 8) & 1) as u8;
        at += 1;
    }
    table
};

impl Spec {
    /// Appends the input that `record` stands for. Only [`Spec::read`] checks the constraints.
    pub fn write(&self, record: &[Value], out: &mut Vec<u8>) -> Result<(), ShapeError> {
        let next_lines = vec![0; self.fields().len()];
        Writer { spec: self, scope: Scope::new(self), next_lines, line_start: out.len(), out }
            .block(self.root(), record)
    }
}

impl Spec {
    /// The same for the first of the spec's steps, whose values alone need be in `record`.
    #[doc(hidden)]
    pub fn write_start(&self, record: &[Value], steps: usize) -> Result<Vec<u8>, ShapeError> {
        let (next_lines, mut out) = (vec![0; self.fields().len()], Vec::new());
        let mut scope = Scope::new(self);
        scope.enter_record(record);
        Writer { spec: self, scope, next_lines, line_start: 0, out: &mut out }
            .steps(&self.root().steps[..steps], record)?;
        Ok(out)
    }
}

type Written<T = ()> = Result<T, ShapeError>;

/// Every token is written with a space after it, which the end of the line takes back.
struct Writer<'a> {
    spec: &'a Spec,
    /// For the conditions of branches.
    scope: Scope<'a>,
    /// For each field in `lines`, how many of its values are written.
    next_lines: Vec<usize>,
    line_start: usize,
    out: &'a mut Vec<u8>,
}

fn mismatch<T>(expected: impl Into<String>) -> Written<T> {
    Err(ShapeError { expected: expected.into() })
}

fn is_plain_integer(field: &Field) -> bool {
    matches!(field.kind, Kind::Int(_)) && field.spelling.is_none()
}

impl<'a> Writer<'a> {
    fn block(&mut self, block: &'a Block, record: &'a [Value]) -> Written {
        if record.len() != block.slots {
            return mismatch(format!("{} values, not {}", block.slots, record.len()));
        }
        self.scope.enter_record(record);
        self.steps(&block.steps, record)?;
        self.scope.leave();
        Ok(())
    }

    fn steps(&mut self, steps: &'a [Step], record: &'a [Value]) -> Written {
        steps.iter().try_for_each(|step| match step {
            Step::Line(items) => self.items(items, record).map(|()| self.end_line()),
            Step::Lines { count, items } => self.lines(count, items, record),
            Step::Grid { field, .. } => self.grid(*field, record),
            Step::Repeat { slot, count, body } => {
                let Value::Repeat(rounds) = &record[*slot] else {
                    return mismatch("the rounds of a `repeat`");
                };
                self.each_line(count, rounds.len(), |writer, round| {
                    writer.block(body, &rounds[round])
                })
            }
            Step::If(branch) => self.steps(self.taken(branch)?, record),
            Step::Require(_) => Ok(()),
            Step::Do(action) => self.apply(action),
        })
    }

    fn lines(&mut self, count: &Count, items: &'a [Item], record: &'a [Value]) -> Written {
        let Some(lines) = self.scope.rounds(count) else { return mismatch("a count of lines") };
        let column = |item: &Item| match item {
            Item::Field(id) => match (self.spec.field(*id), &record[self.spec.field(*id).slot]) {
                (field, Value::Ints(column))
                    if is_plain_integer(field) && column.len() == lines =>
                {
                    Some(&column[..])
                }
                _ => None,
            },
            _ => None,
        };
        let reading = items.iter().filter(|item| !matches!(item, Item::Require(_)));
        let columns = reading.map(column).collect::<Option<Vec<_>>>();
        if let Some(columns) = columns.filter(|columns| !columns.is_empty()) {
            integers::append(self.out, &columns, b'\n');
            self.line_start = self.out.len();
            self.end_loop(count);
            return Ok(());
        }
        Item::fields(items).iter().for_each(|field| self.next_lines[field.0] = 0);
        self.each_line(count, lines, |writer, _| {
            writer.items(items, record).map(|()| writer.end_line())
        })
    }

    /// Writes lines or rounds, and then their sentinel.
    fn each_line(
        &mut self,
        count: &Count,
        rounds: usize,
        mut write: impl FnMut(&mut Self, usize) -> Written,
    ) -> Written {
        self.scope.enter_loop();
        for round in 0..rounds {
            self.scope.set_round(round);
            write(self, round)?;
        }
        self.scope.leave_loop();
        self.end_loop(count);
        Ok(())
    }

    fn end_loop(&mut self, count: &Count) {
        if let Count::Until { end: End::Sentinel(sentinel), .. } = count {
            self.text(sentinel.as_bytes());
            self.end_line();
        }
    }

    fn items(&mut self, items: &'a [Item], record: &'a [Value]) -> Written {
        for item in items {
            match item {
                Item::Literal(text) => self.text(text.as_bytes()),
                Item::Field(field) => {
                    let (values, line) = self.advance(*field, record)?;
                    self.spelled(*field, values, line, false)?;
                }
                Item::Arrays { count, fields } => self.arrays(count, fields, record)?,
                Item::If(branch) => self.items(self.taken(branch)?, record)?,
                Item::Require(_) => {}
                Item::Do(action) => self.apply(action)?,
            }
        }
        Ok(())
    }

    fn arrays(&mut self, count: &Count, fields: &[FieldId], record: &'a [Value]) -> Written {
        let mut arrays = Vec::with_capacity(fields.len());
        for &field in fields {
            arrays.push(match self.advance(field, record)? {
                (Value::List(lines), Some(line)) => &lines[line],
                (array, _) => array,
            });
        }
        match (&arrays[..], is_plain_integer(self.spec.field(fields[0]))) {
            ([Value::Ints(array)], true) => integers::append(self.out, &[array], b' '),
            _ => {
                for index in 0..arrays[0].length().unwrap_or(1) {
                    fields.iter().zip(&arrays).try_for_each(|(&field, array)| {
                        self.spelled(field, array, Some(index), index > 0)
                    })?;
                }
            }
        }
        if let Count::Until { field, end } = count {
            self.advance(*field, record)?;
            if let End::Sentinel(sentinel) = end {
                self.text(sentinel.as_bytes());
            }
        }
        Ok(())
    }

    /// A field's slot and, in `lines`, which of its values comes now.
    fn advance(&mut self, id: FieldId, record: &'a [Value]) -> Written<(&'a Value, Option<usize>)> {
        let (field, line) = (self.spec.field(id), self.next_lines[id.0]);
        let values = &record[field.slot];
        if !field.in_lines {
            return Ok((values, None));
        }
        let is_column = field.layout != Layout::Array || matches!(values, Value::List(_));
        if !is_column || values.length().is_none_or(|lines| line >= lines) {
            return mismatch(format!("`{}` on each of its lines", field.name));
        }
        self.scope.select_line(id, line);
        self.next_lines[id.0] += 1;
        Ok((values, Some(line)))
    }

    /// Writes a value with its signs. `is_later` tells whether a round of its array came before.
    fn spelled(
        &mut self,
        id: FieldId,
        values: &Value,
        index: Option<usize>,
        is_later: bool,
    ) -> Written {
        let Some(spelling) = &self.spec.field(id).spelling else {
            return self.value(id, values, index);
        };
        let separator = spelling.separator.as_ref().filter(|_| is_later);
        if spelling.is_attached || separator.is_some() {
            self.out.pop();
        }
        self.out
            .extend(separator.into_iter().chain([&spelling.before]).flat_map(|sign| sign.bytes()));
        let start = self.out.len();
        self.value(id, values, index)?;
        self.out.truncate(start.max(self.out.len().saturating_sub(1)));
        let zeros = spelling.digits.unwrap_or(0).saturating_sub(self.out.len() - start);
        self.out.splice(start..start, std::iter::repeat_n(b'0', zeros));
        self.out.extend(spelling.after.bytes().chain([b' ']));
        Ok(())
    }

    /// Branches and counts may ask about a state.
    fn apply(&mut self, action: &Action) -> Written {
        let text = || format!("values for `{}`", self.spec.text(&action.span));
        self.scope.apply(action).or_else(|_| mismatch(text()))
    }

    /// Writes a single value, or one element of an array.
    fn value(&mut self, id: FieldId, values: &Value, index: Option<usize>) -> Written {
        let field = self.spec.field(id);
        let integer;
        let value = match (values, index) {
            (Value::Ints(array), Some(index)) if index < array.len() => {
                integer = Value::Int(array[index]);
                Some(&integer)
            }
            (Value::List(array), Some(index)) => array.get(index),
            (single, index) => index.is_none().then_some(single),
        };
        match (&field.kind, value) {
            (Kind::Int(_), Some(&Value::Int(value))) => self.int(value),
            (Kind::Word(choices), Some(&Value::Int(place))) if (place as usize) < choices.len() => {
                self.text(choices[place as usize].as_bytes());
            }
            (Kind::Real { .. }, Some(Value::Real(value))) => {
                write!(self.out, "{value} ").expect("a vector takes all")
            }
            (Kind::Big { .. } | Kind::Text { .. }, Some(Value::Text(text))) => self.text(text),
            _ => return mismatch(format!("a value for `{}`", field.name)),
        }
        Ok(())
    }

    fn grid(&mut self, id: FieldId, record: &[Value]) -> Written {
        let field = self.spec.field(id);
        match &record[field.slot] {
            Value::Bits(grid) => self.bits(grid),
            Value::Chars(grid) => {
                self.out.reserve(grid.cells().len() + grid.rows() + SPARE);
                for row in 0..grid.rows() {
                    self.text(grid.row(row));
                    self.end_line();
                }
            }
            Value::Numbers(grid) => (0..grid.rows()).for_each(|row| {
                integers::append(self.out, &[grid.row(row)], b' ');
                self.end_line();
            }),
            _ => return mismatch(format!("the grid `{}`", field.name)),
        }
        Ok(())
    }

    fn bits(&mut self, grid: &BitGrid) {
        self.out.reserve(grid.rows() * grid.columns() * 2 + SPARE);
        for row in 0..grid.rows() {
            for word in grid.row(row) {
                let spelled = word.to_le_bytes().map(|byte| SPELLED_BITS[usize::from(byte)]);
                self.out.extend_from_slice(spelled.as_flattened());
            }
            self.out.truncate(self.line_start + 2 * grid.columns());
            self.end_line();
        }
    }

    fn taken<T>(&self, branch: &'a Branch<T>) -> Written<&'a [T]> {
        self.scope.taken(branch).or_else(|_| {
            mismatch(format!("a value for `{}`", self.spec.text(&branch.condition.span)))
        })
    }

    fn int(&mut self, value: i64) {
        self.text(itoa::Buffer::new().format(value).as_bytes());
    }

    fn text(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.out.extend_from_slice(text);
            self.out.push(b' ');
        }
    }

    fn end_line(&mut self) {
        if self.out.len() > self.line_start {
            self.out.pop();
        }
        self.out.push(b'\n');
        self.line_start = self.out.len();
    }
}
