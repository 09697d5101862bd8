//! Moves the values of a finished input to the ends of their ranges, by one factor or one offset.
//!
//! A rare answer is easy to meet among small values, and most problems keep it when all values are
//! multiplied or shifted alike. That is where sums overflow and floats lose digits.

use caseforge_validators::ir::FieldId;
use caseforge_validators::{Record, Spec, Value};

use super::catalogue::ids;
use super::intervals::End;
use super::model::Model;
use super::steering::Steering;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rescale {
    Scale,
    /// By a power of two, so that a product or a sum that wraps round comes out as zero.
    Binary,
    Shift(End),
}

/// Calls `change` on each integer of a field, in every round.
fn for_each(record: &mut [Value], path: &[usize], slot: usize, change: &mut impl FnMut(&mut i64)) {
    fn within(value: &mut Value, change: &mut impl FnMut(&mut i64)) {
        match value {
            Value::Int(value) => change(value),
            Value::Ints(values) => values.iter_mut().for_each(change),
            Value::List(values) => values.iter_mut().for_each(|value| within(value, change)),
            Value::Numbers(grid) => {
                (0..grid.rows()).for_each(|row| grid.row_mut(row).iter_mut().for_each(&mut *change))
            }
            _ => {}
        }
    }
    match path.split_first() {
        None => within(&mut record[slot], change),
        Some((&first, rest)) => {
            if let Value::Repeat(rounds) = &mut record[first] {
                rounds.iter_mut().for_each(|round| for_each(round, rest, slot, change));
            }
        }
    }
}

impl Rescale {
    /// How many steps the values from `least` to `greatest` can take within `low..=high`.
    fn room(self, [least, greatest, low, high]: [i128; 4]) -> Option<i128> {
        match self {
            _ if least > greatest => None,
            Self::Scale | Self::Binary => {
                let factors =
                    [(least < 0).then(|| low / least), (greatest > 0).then(|| high / greatest)];
                Some(factors.into_iter().flatten().min()? - 1)
            }
            Self::Shift(End::Min) => Some(least - low),
            Self::Shift(End::Max) => Some(high - greatest),
        }
    }

    fn moved(self, value: i64, steps: i128) -> i64 {
        let value = i128::from(value);
        (match self {
            Self::Scale => value * (steps + 1),
            Self::Binary => value << (steps + 1).ilog2(),
            Self::Shift(End::Min) => value - steps,
            Self::Shift(End::Max) => value + steps,
        }) as i64
    }
}

pub(super) fn apply(spec: &Spec, steering: &Steering, mut record: Record) -> Record {
    use Rescale::{Binary, Scale, Shift};

    for how in [Scale, Binary, Shift(End::Min), Shift(End::Max)] {
        let wanted =
            Vec::from_iter(ids(spec).filter(|id| steering.fields[id.0].rescale == Some(how)));
        if !wanted.is_empty() {
            record = rescaled(spec, how, &wanted, record);
        }
    }
    record
}

fn rescaled(spec: &Spec, how: Rescale, wanted: &[FieldId], mut record: Record) -> Record {
    // The recipe's own ranges are what the values leave.
    let limits = Model::new(spec).ranges;
    let room = |&id: &FieldId| {
        let (field, mut least, mut greatest) = (spec.field(id), i64::MAX, i64::MIN);
        for_each(&mut record, &field.path, field.slot, &mut |value| {
            (least, greatest) = (least.min(*value), greatest.max(*value));
        });
        let (low, high) = limits[id.0].ends();
        let room = how.room([least, greatest, low, high].map(i128::from))?;
        let needed = if let Rescale::Shift(_) = how { greatest.abs_diff(least) } else { 0 };
        Some((field, room, room > needed.into()))
    };
    let mut fields: Vec<_> = wanted.iter().filter_map(room).collect();
    // A field that fills its range would hold the others back.
    let has_roomy = fields.iter().any(|it| it.2);
    fields.retain(|it| it.2 || !has_roomy);
    let moved = |steps| {
        let (mut moved, mut text) = (record.clone(), Vec::new());
        for (field, ..) in &fields {
            for_each(&mut moved, &field.path, field.slot, &mut |value| {
                *value = how.moved(*value, steps)
            });
        }
        (spec.write(&moved, &mut text).is_ok() && spec.validate(&text).is_ok()).then_some(moved)
    };
    // Mostly all the room can be used. A requirement, or a bound that is a field, takes a bisection.
    let mut steps = fields.iter().map(|it| it.1).min().unwrap_or(0);
    let (mut fits, mut fails, mut best) = (0, steps + 1, None);
    while steps > fits {
        match moved(steps) {
            Some(record) => (fits, best) = (steps, Some(record)),
            None => fails = steps,
        }
        steps = fits.midpoint(fails);
    }
    best.unwrap_or(record)
}
