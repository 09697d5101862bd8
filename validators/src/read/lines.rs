//! Reads lines, and the fields and arrays on them.

use super::bulk::{self, Column, Round};
use super::scanner::Scanner;
use super::tokens::{big, integer_in, real};
use super::{Loop, Read, Reader, Wanted};
use crate::eval::Place;
use crate::ir::{Block, Count, End, FieldId, Item, Kind, Step};
use crate::{Decimal, Spec, Value};

impl Spec {
    /// Whether a line has fields, and the spec lets all of them be empty.
    #[doc(hidden)]
    pub fn line_may_be_empty(&self, items: &[Item]) -> bool {
        let kind = |field: &FieldId| &self.field(*field).kind;
        !items.is_empty()
            && items.iter().all(|item| match item {
                Item::Field(field) => kind(field).may_be_empty(),
                Item::Arrays { count: Count::Until { field, end: End::Line }, .. } => {
                    kind(field).bounds()[0].starts_at_zero()
                }
                _ => !item.reads(),
            })
    }

    /// The same for the line that a round starts with.
    #[doc(hidden)]
    pub fn round_may_be_empty(&self, body: &Block) -> bool {
        let first = body.steps.iter().find(|step| !matches!(step, Step::Do(_)));
        matches!(first, Some(Step::Line(items)) if self.line_may_be_empty(items))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn line(&mut self, items: &'a [Item]) -> Read<()> {
        self.wanted = Wanted::Nothing;
        self.items(items)?;
        self.scan(Scanner::end_line)
    }

    pub(super) fn lines(&mut self, count: &'a Count, items: &'a [Item]) -> Read<()> {
        let mut lines = self.begin_loop(count, false)?;
        lines.takes_empty_lines = self.spec.line_may_be_empty(items);
        self.scope.begin_lines(items);
        let plain = items.iter().map(|item| match item {
            Item::Field(field) => Some(*field),
            _ => None,
        });
        if let Some(fields) = plain.collect::<Option<Vec<_>>>() {
            self.read_in_bulk(&mut lines, &fields);
        }
        while self.goes_on(&mut lines)? {
            self.line(items)?;
        }
        Ok(())
    }

    fn items(&mut self, items: &'a [Item]) -> Read<()> {
        items.iter().try_for_each(|item| match item {
            Item::Literal(text) => self.literal(text),
            Item::Field(field) => {
                let value = self.field(self.scope.next_place(*field), false)?;
                self.scope.put(*field, value);
                Ok(())
            }
            Item::Arrays { count, fields } => self.arrays(count, fields),
            Item::If(branch) => self.items(self.evaluate(|scope| scope.taken(branch))?),
            Item::Require(requirement) => self.require(requirement),
            Item::Do(action) => self.apply(action),
        })
    }

    fn arrays(&mut self, count: &'a Count, fields: &[FieldId]) -> Read<()> {
        let mut elements = self.begin_loop(count, true)?;
        let line = self.scope.next_place(fields[0]);
        for &field in fields {
            self.scope.put(field, self.spec.field(field).kind.empty_array());
        }
        self.read_in_bulk(&mut elements, fields);
        while self.goes_on(&mut elements)? {
            let start = self.scanner.offset();
            for &field in fields {
                let value =
                    self.field(Place { field, ..line }.at(elements.done - 1), elements.done > 1)?;
                self.scope.put_element(field, value);
            }
            self.note_round(count, start, fields.len())?;
        }
        Ok(())
    }

    /// Takes as many rounds of integers as are plainly valid, but for the last.
    fn read_in_bulk(&mut self, rounds: &mut Loop<'_>, fields: &[FieldId]) {
        if rounds.most < bulk::WORTHWHILE
            || fields.is_empty()
            || !matches!(rounds.count, Count::Exactly(_))
        {
            return;
        }
        let Some(level) = self.level else { return };
        let columns = fields.iter().map(|&field| self.bulk_range(field).map(Column::new));
        let Some(mut columns) = columns.collect::<Option<Vec<_>>>() else { return };
        let round = Round { width: fields.len(), is_line: !rounds.of_tokens };
        rounds.done = self.scanner.in_bulk(level, round, rounds.most - 1, &mut columns);
        for (&field, column) in fields.iter().zip(columns) {
            let array = if rounds.of_tokens {
                self.scope.current_mut(field)
            } else {
                self.scope.slot_mut(field)
            };
            *array = Value::Ints(column.values);
        }
    }

    pub(super) fn literal(&mut self, text: &'a str) -> Read<()> {
        text.split(' ').try_for_each(|word| {
            self.wanted = Wanted::Literal(word);
            self.scan(|scanner| scanner.token(|token| (token == word.as_bytes()).then_some(())))
        })
    }

    /// `is_later` tells whether an earlier round of its array stands before it.
    pub(super) fn field(&mut self, place: Place, is_later: bool) -> Read<Value> {
        match &self.spec.field(place.field).spelling {
            Some(spelling) => self.spelled(place, spelling, is_later),
            None => self.value(place),
        }
    }

    pub(super) fn value(&mut self, place: Place) -> Read<Value> {
        match &self.spec.field(place.field).kind {
            Kind::Int(bounds) => {
                let range = self.evaluate(|scope| scope.bounds(bounds))?;
                self.scan_value(place, |scanner| {
                    scanner.token(|token| integer_in(token, range).map(Value::Int))
                })
            }
            Kind::Word(choices) => self.scan_value(place, |scanner| {
                scanner.token(|token| {
                    Some(Value::Int(
                        choices.iter().position(|word| word.as_bytes() == token)? as i64
                    ))
                })
            }),
            Kind::Real { range, decimals } => {
                let (low, high, (fewest, most)) = self.evaluate(|scope| {
                    Ok((scope.real(&range.low)?, scope.real(&range.high)?, scope.bounds(decimals)?))
                })?;
                let fits = |value: &Decimal| {
                    low.compare(*value).is_le()
                        && value.compare(high).is_le()
                        && (fewest..=most).contains(&value.places().into())
                };
                self.scan_value(place, |scanner| {
                    scanner.token(|token| real(token).ok().filter(fits).map(Value::Real))
                })
            }
            Kind::Big { low, high, .. } => self.scan_value(place, |scanner| {
                scanner.token(|token| big(token, low, high).then(|| Value::Text(token.into())))
            }),
            Kind::Text { pattern, length, number } => {
                let bounds = |bounds: &Option<_>| {
                    self.evaluate(|scope| bounds.as_ref().map(|it| scope.bounds(it)).transpose())
                };
                let (length, number) = (bounds(length)?, bounds(number)?);
                let is_wide = pattern.is_wide();
                // What may be a number is always a token.
                let length = match number {
                    Some(_) => length.map(|(low, high)| (low.max(1), high)),
                    None => length,
                };
                let fits = |text: &[u8]| {
                    let size = if is_wide { crate::characters(text) } else { text.len() } as i128;
                    length.is_none_or(|(low, high)| (low..=high).contains(&size))
                        && pattern.mismatch(text).is_none()
                        || number.is_some_and(|range| integer_in(text, range).is_some())
                };
                // A string that must be empty leaves the next token to the next field.
                if matches!(length, Some((_, 0))) && fits(b"") && !pattern.has_space() {
                    return self
                        .scan_value(place, |scanner| Ok(Value::Text(scanner.nothing().into())));
                }
                self.scan_value(place, |scanner| {
                    scanner.text(pattern.has_space(), fits).map(|text| Value::Text(text.into()))
                })
            }
            Kind::Char(_) => unreachable!("only a grid has such cells"),
        }
    }
}
