//! Random recipes, for searches that want many different small inputs.

use std::sync::Arc;

use caseforge_validators::Spec;
use caseforge_validators::ir::{FieldId, Kind, Layout};

use super::catalogue::{ids, is_dependent, repair_word, shapes};
use super::intervals::Range;
use super::model::Model;
use super::prepared::Prepared;
use crate::Recipe;
use crate::random::Random;

/// A random `spec` recipe whose counts are at most about `size`, or as small as the spec allows.
///
/// [`crate::Request::from_spec`] accepts it if it accepts a bare `spec`. Sizes, ranges of values,
/// shapes and densities vary from seed to seed.
pub fn explore(spec: &Arc<Spec>, size: u32, seed: u64) -> Recipe {
    let (model, random) = (Model::new(spec), &mut Random::new(seed));
    let size = size.max(1);
    let mut words = vec![format!(".size={size}")];
    for id in ids(spec).filter(|&id| {
        ids(spec).find(|&first| spec.field(first).name == spec.field(id).name) == Some(id)
    }) {
        let name = &spec.field(id).name;
        let steered = steer(spec, &model, id, size.into(), random);
        words.extend(steered.into_iter().map(|rest| format!("{name}{rest}")));
    }
    while words.len() > 1 && Prepared::new(spec, model.clone(), &words).is_err() {
        words.remove(random.within(1..=words.len() - 1));
    }
    Recipe::of_spec(words.into_iter().chain(repair_word(spec)))
}

/// What follows the field's name in each of its words.
fn steer(spec: &Spec, model: &Model, id: FieldId, size: i128, random: &mut Random) -> Vec<String> {
    let (field, own, range) = (spec.field(id), &model.fields[id.0], model.ranges[id.0]);
    let (mut words, shapes) = (Vec::new(), shapes(spec, model, id));
    if !shapes.is_empty() && random.below(5) < 3 {
        words.push(format!("={}", random.pick(&shapes).name()));
    }
    if field.layout == Layout::Grid
        && !own.within.distinct
        && (range.width() == 2 || !own.walls.is_empty() || matches!(field.kind, Kind::Char(_)))
        && !random.one_in(3)
    {
        let percent = random.pick(&[0, 5, 10, 20, 30, 40, 50, 60, 75, 90, 100]);
        words.push(format!(".density={percent}%"));
    }
    let is_rounds = model.counted_by(id).any(|region| region.is_block);
    // A value that an earlier count bounds would pull that count up with it.
    let is_free = own.bounds.is_empty() && own.order.is_free() && model.structure_of(id).is_none();
    match &field.kind {
        Kind::Int(_) if is_rounds && random.one_in(2) => {
            words.push(format!("={}", 1.clamp(range.low, range.high)))
        }
        Kind::Int(_) if own.is_size && range.contains(size) && is_free && random.one_in(3) => {
            words.push(format!("={size}"))
        }
        Kind::Int(_) if own.is_size || is_dependent(spec, model, id) => {}
        Kind::Int(_) if is_free && range.width() > 2 => {
            words.extend(values(range, size, random).map(|range| format!("={range}")))
        }
        Kind::Int(_) if own.bounds.is_empty() && range.width() > 4 * size && random.one_in(2) => {
            let low = (-size).clamp(range.low, range.high - 2 * size);
            words.push(format!("={}", Range::new(low, low + 2 * size)));
        }
        Kind::Text { pattern, .. }
            if random.one_in(2)
                && own.measures.is_empty()
                && !own.balanced
                && !own.within.distinct
                && !own.order.distinct =>
        {
            let mut letters = pattern.symbols();
            if random.one_in(2) {
                random.shuffle(&mut letters);
            }
            letters.truncate(random.within(1..=3));
            words.push(format!(".letters={}", pattern.spell(&letters)));
        }
        Kind::Real { .. } | Kind::Word(_) if random.one_in(6) => {
            words.push(format!("={}", random.pick(&["min", "max"])))
        }
        _ => {}
    }
    words
}

/// A part of a range in which mistakes tend to show, or none for the whole.
fn values(whole: Range, size: i128, random: &mut Random) -> Option<Range> {
    let zero = 0.clamp(whole.low, whole.high);
    let reach = random.pick(&[1, 2, 3, size, 2 * size, 10, 100]);
    let part = match random.below(10) {
        0..=3 => Range::new(zero - reach, zero + reach),
        4 => Range::new(zero, zero + reach),
        5 => Range::new(-reach, -1),
        6 => Range::new(whole.high - reach, whole.high),
        7 => Range::new(whole.low, whole.low + reach),
        _ => return None,
    };
    Some(part.meet(whole)).filter(|part| !part.is_empty())
}
