//! Moves the values of a finished input to the ends of their ranges, by one factor or one offset.
//!
//! A rare answer is easy to meet among small values, and most problems keep it when all values are
//! multiplied or shifted alike. That is where sums overflow and floats lose digits.

use caseforge_validators::ir::FieldId;
use caseforge_validators::{Record, Spec, Value};

use super::catalogue::ids;
use super::intervals::End;
use super::model::{Model, ROOT};
use super::steering::Steering;
use crate::RequestError;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rescale {
    Scale,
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

pub(super) fn apply(
    spec: &Spec,
    steering: &Steering,
    mut record: Record,
) -> Result<Record, RequestError> {
    if steering.fields.iter().all(|steer| steer.rescale.is_none()) {
        return Ok(record);
    }
    // The recipe's own ranges are what the values leave.
    let model = Model::new(spec);
    let mut limits = model.ranges.clone();
    _ = model.solver(ROOT).propagate(&mut limits);
    let mut each = |id: FieldId, mut change: &mut dyn FnMut(&mut i64)| {
        for_each(&mut record, &spec.field(id).path, spec.field(id).slot, &mut change);
    };
    for how in [Rescale::Scale, Rescale::Shift(End::Min), Rescale::Shift(End::Max)] {
        let room = |id: FieldId| {
            let (mut least, mut greatest) = (i64::MAX, i64::MIN);
            each(id, &mut |value| (least, greatest) = (least.min(*value), greatest.max(*value)));
            let (low, high) = limits[id.0].ends();
            let [least, greatest, low, high] = [least, greatest, low, high].map(i128::from);
            let (room, needed) = match how {
                _ if least > greatest => return None,
                Rescale::Scale => {
                    let factors =
                        [(least < 0).then(|| low / least), (greatest > 0).then(|| high / greatest)];
                    (factors.into_iter().flatten().min()?, 2)
                }
                Rescale::Shift(End::Min) => (least - low, greatest - least + 1),
                Rescale::Shift(End::Max) => (high - greatest, greatest - least + 1),
            };
            // A field that fills its range would hold the others back.
            (room >= needed).then_some((id, room))
        };
        let wanted = ids(spec).filter(|id| steering.fields[id.0].rescale == Some(how));
        let rooms: Vec<_> = wanted.filter_map(room).collect();
        let Some(room) = rooms.iter().map(|it| it.1).min() else { continue };
        let (factor, offset) = match how {
            Rescale::Scale => (room, 0),
            Rescale::Shift(End::Min) => (1, -room),
            Rescale::Shift(End::Max) => (1, room),
        };
        for (id, _) in rooms {
            each(id, &mut |value| *value = (i128::from(*value) * factor + offset) as i64);
        }
    }
    let mut text = Vec::new();
    let written = spec.write(&record, &mut text).map_err(|error| error.to_string());
    written.and_then(|()| spec.read(&text).map_err(|error| error.to_string())).map_err(|why| {
        RequestError(format!(
            "the input is not valid after `.scale` or `.shift` ({why}); \
             give that word to all the fields that are compared, or to none"
        ))
    })
}
