//! Writes a tree of values as the bytes of an input.

mod integers;

use std::cell::Cell;
use std::io::Write;

use crate::ir::{
    Action, Block, Branch, Count, End, Field, FieldId, Item, Kind, Layout, Scope, Spelling, Step,
    Visitor,
};
use crate::{BitGrid, Decimal, Spec, Value};

/// The values do not have the fields of the spec.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the values do not match the spec: expected {expected}")]
pub struct ShapeError {
    expected: String,
}

/// Room after a grid, for the padding of its last word and for a short line.
const SPARE: usize = 256;

/// A shorter array is written one number at a time.
const WORTH_A_BATCH: usize = 16;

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
        Writer::new(self, out).block(self.root(), record)
    }

    /// The same for the first of the spec's steps, whose values alone need be in `record`. Each
    /// `lines` that has no values there takes the next of the `texts`.
    #[doc(hidden)]
    pub fn write_start(
        &self,
        record: &[Value],
        steps: usize,
        texts: Vec<Vec<u8>>,
    ) -> Result<Vec<u8>, ShapeError> {
        let mut out = Vec::with_capacity(texts.iter().map(Vec::len).sum::<usize>() + SPARE);
        let mut writer = Writer { texts: texts.into_iter(), ..Writer::new(self, &mut out) };
        writer.scope.enter_record(record);
        writer.steps(&self.root().steps[..steps], record)?;
        Ok(out)
    }
}

/// Finds out whether a branch or a count of lines asks about a state.
#[derive(Default)]
struct AsksState(Cell<bool>);

impl<'a> Visitor<'a> for AsksState {
    fn columns(&mut self, count: &'a Count, _: &[FieldId]) {
        *self.0.get_mut() |= matches!(count, Count::Exactly(count) if count.has_state());
    }

    fn arms<T>(&self, branch: &'a Branch<T>) -> [&'a [T]; 2] {
        self.0.set(self.0.get() || branch.condition.has_state());
        [&branch.then, &branch.otherwise]
    }
}

type Written<T = ()> = Result<T, ShapeError>;

/// Every token is written with a space after it, which the end of the line takes back.
struct Writer<'a> {
    spec: &'a Spec,
    /// For the conditions of branches.
    scope: Scope<'a>,
    needs_states: bool,
    /// For each field in `lines`, how many of its values are written.
    next_lines: Vec<usize>,
    line_start: usize,
    texts: std::vec::IntoIter<Vec<u8>>,
    out: &'a mut Vec<u8>,
}

fn mismatch<T>(expected: impl Into<String>) -> Written<T> {
    Err(ShapeError { expected: expected.into() })
}

/// Appends an integer and a space.
#[inline(always)]
pub fn write_integer(out: &mut Vec<u8>, value: i64) {
    integers::push_spaced(out, value);
}

/// Appends each integer and then `end`.
pub fn write_integers(out: &mut Vec<u8>, values: &[i64], end: u8) {
    integers::append(out, &[values], end);
}

/// Appends a real and a space.
#[inline]
pub fn write_real(out: &mut Vec<u8>, value: Decimal) {
    let size = u64::try_from(value.units().unsigned_abs()).ok();
    let Some((size, unit)) = size.zip(10u64.checked_pow(value.places())) else {
        return write!(out, "{value} ").expect("a vector takes all");
    };
    integers::push(out, value.units() < 0, size / unit);
    if unit > 1 {
        out.push(b'.');
        integers::push_digits(out, size % unit, value.places() as usize);
    }
    out.push(b' ');
}

impl Spelling {
    /// Writes what stands before a value, and gives where that starts.
    #[inline]
    pub fn begin(&self, out: &mut Vec<u8>, is_later: bool) -> usize {
        let separator = self.separator.as_ref().filter(|_| is_later);
        if self.is_attached || separator.is_some() {
            out.pop();
        }
        separator
            .into_iter()
            .chain([&self.before])
            .flat_map(|sign| sign.bytes())
            .for_each(|it| out.push(it));
        out.len()
    }

    /// Pads the value that was written from `start` with its space, and writes what follows it.
    #[inline]
    pub fn end(&self, out: &mut Vec<u8>, start: usize) {
        out.truncate(start.max(out.len().saturating_sub(1)));
        for _ in out.len() - start..self.digits.unwrap_or(0) {
            out.insert(start, b'0');
        }
        self.after.bytes().chain([b' ']).for_each(|it| out.push(it));
    }
}

fn is_plain_integer(field: &Field) -> bool {
    matches!(field.kind, Kind::Int(_)) && field.spelling.is_none()
}

impl<'a> Writer<'a> {
    fn new(spec: &'a Spec, out: &'a mut Vec<u8>) -> Self {
        let (next_lines, mut asks) = (vec![0; spec.fields().len()], AsksState::default());
        if !spec.states().is_empty() {
            asks.steps(&spec.root().steps);
        }
        let (scope, needs_states) = (Scope::new(spec), asks.0.get());
        Self {
            spec,
            scope,
            needs_states,
            next_lines,
            line_start: out.len(),
            texts: Default::default(),
            out,
        }
    }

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
        let is_absent =
            |field: &FieldId| matches!(record[self.spec.field(*field).slot], Value::Absent);
        if self.texts.len() > 0 && Item::fields(items).first().is_some_and(is_absent) {
            self.out.extend_from_slice(&self.texts.next().unwrap_or_default());
            self.line_start = self.out.len();
            return Ok(());
        }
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
        let is_idle = |item: &Item| match item {
            Item::Require(_) => true,
            _ => !self.needs_states && matches!(item, Item::Do(_)),
        };
        let reading = items.iter().filter(|item| !is_idle(item));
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
                    match self.spec.field(*field).spelling {
                        Some(_) => self.spelled(*field, values, line, false)?,
                        None => self.value(*field, values, line)?,
                    }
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
        let first = self.next_array(fields[0], record)?;
        match (first, fields.len() == 1 && is_plain_integer(self.spec.field(fields[0]))) {
            (Value::Ints(array), true) if array.len() < WORTH_A_BATCH => {
                array.iter().for_each(|&value| write_integer(self.out, value));
            }
            (Value::Ints(array), true) => integers::append(self.out, &[array], b' '),
            _ => {
                let others = fields[1..].iter().map(|&field| self.next_array(field, record));
                let others = others.collect::<Written<Vec<_>>>()?;
                for index in 0..first.length().unwrap_or(1) {
                    fields.iter().zip([&first].into_iter().chain(&others)).try_for_each(
                        |(&field, array)| self.spelled(field, array, Some(index), index > 0),
                    )?;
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

    fn next_array(&mut self, field: FieldId, record: &'a [Value]) -> Written<&'a Value> {
        Ok(match self.advance(field, record)? {
            (Value::List(lines), Some(line)) => &lines[line],
            (array, _) => array,
        })
    }

    /// A field's slot and, in `lines`, which of its values comes now.
    #[inline(always)]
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
        let start = spelling.begin(self.out, is_later);
        self.value(id, values, index)?;
        spelling.end(self.out, start);
        Ok(())
    }

    fn apply(&mut self, action: &Action) -> Written {
        if !self.needs_states {
            return Ok(());
        }
        let text = || format!("values for `{}`", self.spec.text(&action.span));
        self.scope.apply(action).or_else(|_| mismatch(text()))
    }

    /// Writes a single value, or one element of an array.
    #[inline(always)]
    fn value(&mut self, id: FieldId, values: &Value, index: Option<usize>) -> Written {
        let field = self.spec.field(id);
        let value = match (values, index) {
            (Value::Ints(array), Some(index)) if index < array.len() => {
                return self.integer(field, array[index]);
            }
            (Value::List(array), Some(index)) => array.get(index),
            (single, index) => index.is_none().then_some(single),
        };
        match (&field.kind, value) {
            (_, Some(&Value::Int(value))) => return self.integer(field, value),
            (Kind::Real { .. }, Some(Value::Real(value))) => write_real(self.out, *value),
            (Kind::Big { .. } | Kind::Text { .. }, Some(Value::Text(text))) => self.text(text),
            _ => return mismatch(format!("a value for `{}`", field.name)),
        }
        Ok(())
    }

    /// Writes an integer, or the word at that place.
    #[inline(always)]
    fn integer(&mut self, field: &Field, value: i64) -> Written {
        match &field.kind {
            Kind::Int(_) => write_integer(self.out, value),
            Kind::Word(choices) if (value as usize) < choices.len() => {
                self.text(choices[value as usize].as_bytes());
            }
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
