//! Keeps a round, a line or an element from matching the sentinel that ends its loop.

use caseforge_validators::Value;
use caseforge_validators::ir::{Block, Count, End, FieldId, Item, Kind, Step};

use super::{Failure, Sampled, Sampler, Unmet};

fn sentinel(count: &Count) -> Option<Vec<&[u8]>> {
    match count {
        Count::Until { end: End::Sentinel(text), .. } => {
            Some(text.split(' ').map(str::as_bytes).collect())
        }
        _ => None,
    }
}

fn last(array: &Value) -> Value {
    match array {
        Value::Ints(values) => values.last().map_or(Value::Absent, |&value| Value::Int(value)),
        Value::List(values) => values.last().cloned().unwrap_or(Value::Absent),
        other => other.clone(),
    }
}

impl Sampler<'_> {
    /// Appends the first `most` tokens of a value.
    fn spell(&self, field: FieldId, value: &Value, most: usize, tokens: &mut Vec<Vec<u8>>) {
        match (value, &self.spec.field(field).kind) {
            (Value::Int(place), Kind::Word(words)) => {
                tokens.push(words[*place as usize].clone().into())
            }
            (Value::Int(number), _) => tokens.push(number.to_string().into()),
            (Value::Real(real), _) => tokens.push(real.to_string().into()),
            (Value::Text(text), _) => {
                tokens.extend(text.split(|&byte| byte == b' ').take(most).map(Vec::from))
            }
            (Value::Ints(values), _) => values
                .iter()
                .take(most)
                .for_each(|&value| self.spell(field, &Value::Int(value), most, tokens)),
            (Value::List(values), _) => {
                values.iter().take(most).for_each(|value| self.spell(field, value, most, tokens))
            }
            _ => {}
        }
    }

    /// Lines with branches are checked only when the finished input is read back.
    fn avoid(&self, count: &Count, items: &[Item], value: impl Fn(FieldId) -> Value) -> Sampled {
        let Some(sentinel) = sentinel(count) else { return Ok(()) };
        let mut tokens = Vec::new();
        for item in items {
            match item {
                Item::Literal(text) => tokens.extend(text.split(' ').map(|word| word.into())),
                Item::Field(field) => {
                    self.spell(*field, &value(*field), sentinel.len() + 1, &mut tokens)
                }
                Item::Arrays { fields, .. } => fields.iter().for_each(|&field| {
                    self.spell(field, &value(field), sentinel.len() + 1, &mut tokens)
                }),
                Item::If(_) if tokens.len() < sentinel.len() => return Ok(()),
                Item::If(_) | Item::Require(_) | Item::Do(_) => {}
            }
        }
        if tokens == sentinel { Err(Failure::new(Unmet::Sentinel)) } else { Ok(()) }
    }

    pub(super) fn avoid_round_sentinel(
        &self,
        count: &Count,
        body: &Block,
        record: &[Value],
    ) -> Sampled {
        let Some(Step::Line(items)) =
            body.steps.iter().find(|step| !matches!(step, Step::Require(_) | Step::Do(_)))
        else {
            return Ok(());
        };
        self.avoid(count, items, |field| record[self.spec.field(field).slot].clone())
    }

    pub(super) fn avoid_line_sentinel(&self, count: &Count, items: &[Item]) -> Sampled {
        self.avoid(count, items, |field| last(self.scope.slot(field)))
    }

    pub(super) fn avoid_element_sentinel(&self, count: &Count, fields: &[FieldId]) -> Sampled {
        let Some(sentinel) = sentinel(count) else { return Ok(()) };
        let items: Vec<_> =
            fields.iter().take(sentinel.len()).map(|&field| Item::Field(field)).collect();
        self.avoid(count, &items, |field| match self.scope.slot(field) {
            Value::List(rows) if self.spec.field(field).in_lines => {
                rows.last().map_or(Value::Absent, last)
            }
            array => last(array),
        })
    }

    /// Whether a column of integers or words could begin with its loop's sentinel.
    pub(super) fn may_hit_sentinel(&self, count: &Count, fields: &[FieldId]) -> bool {
        let (Some(sentinel), Some(&field)) = (sentinel(count), fields.first()) else {
            return false;
        };
        let number = str::from_utf8(sentinel[0]).ok().and_then(|text| text.parse().ok());
        !matches!(self.spec.field(field).kind, Kind::Int(_))
            || number.is_none_or(|number| self.ranges[field.0].contains(number))
    }
}
