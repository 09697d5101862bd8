//! Runs the ops that involve the scope, the stores or the plain reader.

use std::mem;

use super::machine::Machine;
use super::ops::{Bulk, BulkField, Delegated, Held, Register, Slow, Text};
use super::stores::Change;
use super::tokens::{PLACES, POWERS};
use crate::eval::{Place, STEPS_PER_MEMBER};
use crate::ir::{FieldId, Layout, MAX_STEPS, StateId};
use crate::read::bulk::{Column, Round};
use crate::{Decimal, Value};

/// So many tokens are read in bulk at a time, so that those which nothing reads stay in the cache.
const BULK_TOKENS: usize = 4096;

/// A shorter column is copied to the scope, and its memory serves again.
const WORTH_MOVING: usize = 1024;

impl<'a> Machine<'a> {
    /// Gives the op to go on with, which is most often `next`.
    #[inline(never)]
    pub(super) fn slow(&mut self, op: &'a Slow, next: usize) -> Option<usize> {
        let (scope, registers) = (&mut self.reader.scope, &mut self.registers);
        match op {
            Slow::Delegate { work, open } => {
                scope.set_counters(open.iter().map(|&round| registers[round].into()));
                self.delegate(work, open.last().copied())?;
            }
            Slow::Until { rounds, end, of_tokens, takes_empty_lines } => {
                if self.reader.scanner.is_at(end, *of_tokens, *takes_empty_lines) {
                    return Some(rounds.exit as usize);
                }
                registers[rounds.round] += 1;
                return (registers[rounds.round] <= registers[rounds.last])
                    .then_some(rounds.body as usize);
            }
            Slow::Mark(start) => registers[*start] = self.reader.scanner.offset() as i64,
            Slow::NoteRound { start, fields } => {
                self.reader.count_round(registers[*start] as usize, *fields).ok()?;
            }
            Slow::Spend(steps) => self.spend(self.registers[*steps] as u64)?,

            Slow::Enter(slots) => scope.enter_slots(*slots),
            Slow::Renew => {
                // Any other value is stored again before it is read.
                let rounds =
                    scope.record_mut().iter_mut().filter(|it| matches!(it, Value::Repeat(_)));
                rounds.for_each(|rounds| *rounds = Value::Absent);
            }
            Slow::Leave { is_kept } => {
                let record = scope.leave();
                self.rounds.extend(is_kept.then(|| record.into_owned()));
            }
            Slow::PutRounds { slot, count } => {
                let rounds = match self.rounds.len() - registers[*count] as usize {
                    0 => mem::take(&mut self.rounds),
                    earlier => self.rounds.split_off(earlier),
                };
                scope.put_rounds(*slot, rounds);
            }
            Slow::ClearLines(field) => scope.clear_lines(*field),
            Slow::BeginArray(field) => {
                scope.put(*field, scope.spec().field(*field).kind.empty_array())
            }
            Slow::Put { field, from } => self.put(*field, self.value(*from)?),
            Slow::Flush(field) => self.flush(*field),

            Slow::Element { to, field, index } => {
                let Value::Ints(array) = scope.slot(*field) else { return None };
                registers[*to] =
                    *array.get(usize::try_from(registers[*index]).ok()?.checked_sub(1)?)?;
            }
            Slow::Order { to, pair } => {
                self.registers[*to] = self.text(&pair[0]).cmp(self.text(&pair[1])) as i64;
            }
            Slow::InternText { to, text } => {
                self.registers[*to] = self.texts.number(self.text(text))
            }
            Slow::InternPair { to, pair } => {
                registers[*to] = self.pairs.number(registers.pair(*pair))
            }
            Slow::Change { state, change } => self.change(*state, change)?,
            Slow::Ask { to, state, question } => {
                registers[*to] = self.stores[state.0].answer(*question, |key| registers[key])?;
            }
        }
        Some(next)
    }

    /// `round` is that of the innermost loop.
    #[inline(never)]
    fn delegate(&mut self, work: &'a Delegated, round: Option<Register>) -> Option<()> {
        let (reader, registers) = (&mut self.reader, &mut self.registers);
        match work {
            Delegated::Int { to, expr } => {
                registers[*to] = reader.scope.int(expr).ok()?.try_into().ok()?;
            }
            Delegated::Holds { to, condition } => {
                registers[*to] = reader.scope.holds(condition).ok()?.into();
            }
            Delegated::Action(action) => reader.scope.apply(action).ok()?,
            Delegated::Grid { field, rows, columns } => reader.grid(*field, rows, columns).ok()?,
            Delegated::Field { field, to, is_kept } => {
                let is_later = reader.spec.field(*field).layout == Layout::Array
                    && round.is_some_and(|round| registers[round] > 1);
                match reader.field(Place::whole(*field), is_later).ok()? {
                    Value::Int(value) => registers[*to] = value,
                    value if *is_kept => self.put(*field, value),
                    _ => {}
                }
            }
        }
        Some(())
    }

    fn spend(&self, more: u64) -> Option<()> {
        let steps = self.reader.scope.steps();
        steps.set(steps.get().saturating_add(more));
        (steps.get() <= MAX_STEPS).then_some(())
    }

    fn slice(&self, slice: [Register; 2]) -> &'a [u8] {
        let [offset, length] = self.registers.pair(slice);
        &self.reader.scanner.bytes()[offset as usize..][..length as usize]
    }

    fn text(&self, text: &'a Text) -> &'a [u8] {
        match text {
            Text::Input(slice) => self.slice(*slice),
            Text::Constant(text) => text,
        }
    }

    fn value(&self, held: Held) -> Option<Value> {
        Some(match held {
            Held::Int(register) => Value::Int(self.registers[register]),
            Held::Text(slice) => Value::Text(self.slice(slice).into()),
            Held::Real(real, places) => {
                let ([floor, rest], places) =
                    (self.registers.pair(real), self.registers[places] as usize);
                let units = i128::from(floor) * i128::from(POWERS[places])
                    + i128::from(rest as u64 / POWERS[PLACES - places]);
                Value::Real(Decimal::new(units, places as u32)?)
            }
        })
    }

    fn put(&mut self, field: FieldId, value: Value) {
        match self.reader.spec.field(field).layout {
            Layout::Array => self.reader.scope.put_element(field, value),
            _ => self.reader.scope.put(field, value),
        }
    }

    fn flush(&mut self, id: FieldId) {
        let (field, scope) = (self.reader.spec.field(id), &mut self.reader.scope);
        let (column, is_row) =
            (&mut self.columns[id.0], field.in_lines && field.layout == Layout::Array);
        if !is_row && let Value::Ints(old) = scope.slot_mut(id) {
            mem::swap(old, column);
        } else {
            let array = Value::Ints(if column.len() < WORTH_MOVING {
                column.clone()
            } else {
                mem::take(column)
            });
            if is_row { scope.put(id, array) } else { *scope.slot_mut(id) = array }
        }
        column.clear();
    }

    fn change(&mut self, state: StateId, change: &Change) -> Option<()> {
        let (store, registers) = (&mut self.stores[state.0], &self.registers);
        match *change {
            Change::Assign(key, value) => store.assign(registers[key], registers[value]),
            Change::Insert(key) => store.insert(registers[key]),
            Change::Remove(key) => store.remove(registers[key]),
            Change::Push(side, key) => store.push(side, registers[key]),
            Change::Pop(side) => store.pop(side),
            Change::Fill { ref arrays, is_searched } => self.fill(state, arrays, is_searched)?,
            Change::FillRange { range, is_searched } => {
                let [low, high] = registers.pair(range);
                let members = high.checked_sub(low)?.checked_add(1)?.max(0) as u64;
                self.spend(members.saturating_mul(STEPS_PER_MEMBER))?;
                self.stores[state.0].fill(low..=high, is_searched);
            }
        }
        Some(())
    }

    #[inline(never)]
    fn fill(&mut self, state: StateId, arrays: &[FieldId], is_searched: bool) -> Option<()> {
        let scope = &self.reader.scope;
        let array =
            |field| if let Value::Ints(array) = scope.slot(field) { &array[..] } else { &[] };
        let first = arrays.first().map_or(&[][..], |&field| array(field));
        if arrays.iter().any(|&field| array(field).len() != first.len()) {
            return None;
        }
        self.spend(first.len() as u64)?;
        let members = first.iter().enumerate().map(|(at, &part)| {
            arrays[1..].iter().fold(part, |key, &field| self.pairs.number([key, array(field)[at]]))
        });
        self.stores[state.0].fill(members, is_searched);
        Some(())
    }

    /// Takes as many of a loop's rounds as are plainly valid, but for the last. Tells how many.
    #[inline(never)]
    pub(super) fn in_bulk(&mut self, bulk: &Bulk, rounds: usize) -> Option<usize> {
        let width = bulk.width.map_or(bulk.fields.len(), |width| self.registers[width] as usize);
        if width == 0 {
            return Some(0);
        }
        let scanner = &mut self.reader.scanner;
        // A count that claims more than the file holds must not reserve memory.
        let room = rounds.min(scanner.rest().len() / 2 / width + 1);
        let column = |field: &BulkField| {
            let [low, high] = self.registers.pair(field.range);
            let mut column = Column::new((low.into(), high.into()));
            column.values = mem::take(&mut self.columns[field.id.0]);
            column.values.reserve(if field.has_column { room } else { 0 });
            column
        };
        let mut columns: Vec<_> = bulk.fields.iter().map(column).collect();
        let (round, mut done) = (Round { width, is_line: bulk.is_line }, 0);
        while done < rounds - 1 {
            let wanted = (rounds - 1 - done).min(BULK_TOKENS.div_ceil(width));
            let taken = scanner.in_bulk(self.level, round, wanted, &mut columns);
            for (Column { values, .. }, field) in columns.iter_mut().zip(&bulk.fields) {
                if let Some(summary) = field.summary {
                    summary.add(&mut self.registers, &values[values.len() - taken..])?;
                }
                if !field.has_column {
                    values.clear();
                }
            }
            done += taken;
            if taken < wanted {
                break;
            }
        }
        for (column, field) in columns.into_iter().zip(&bulk.fields) {
            self.columns[field.id.0] = column.values;
        }
        Some(done)
    }
}
