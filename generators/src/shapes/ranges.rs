//! Ranges and intervals: pairs of a left and a right end.

use super::Shape;
use crate::random::Random;

#[rustfmt::skip]
pub(crate) const SHAPES: &[Shape] = &[
    Shape::Short, Shape::Long, Shape::Whole, Shape::Nested, Shape::Touching, Shape::Disjoint,
    Shape::Staggered, Shape::Prefixes, Shape::Suffixes,
];

/// `count` pairs within `low..=high` whose ends lie at least `gap` apart, for which there is room.
/// Where disjoint ones do not all fit, they begin again from the left.
pub(crate) fn sample(
    shape: Shape,
    count: usize,
    (low, high): (i64, i64),
    gap: i64,
    random: &mut Random,
) -> Vec<[i64; 2]> {
    let (span, gap, all) = (i128::from(high) - i128::from(low), i128::from(gap), count as i128);
    let mut upto = |most: i128| random.between_wide(0, most.max(0));
    let (reach, overlap) = (1 << upto(4), 2 << upto(all.max(1).ilog2().into()));
    // Each of a row of ranges gets a slot this wide.
    let slot = ((span + 1) / all.max(1)).max(gap + 1);
    let slots = ((span + 1) / slot).max(1);
    let one = |at: i128| {
        let start = at % slots * slot;
        let [left, right] = match shape {
            Shape::Short => {
                let left = upto(span - gap);
                [left, left + gap + upto(reach - 1)]
            }
            Shape::Long => [upto(span / 20), span - upto(span / 20)],
            Shape::Nested => [at * span / (2 * all), span - at * span / (2 * all)],
            Shape::Touching => [start, start + slot],
            Shape::Disjoint => [start, start + slot - 1 - upto(slot - 1 - gap) / 2],
            Shape::Staggered => [at, at + overlap].map(|end| end * span / (all + overlap)),
            Shape::Prefixes => [0, upto(span)],
            Shape::Suffixes => [upto(span), span],
            _ => [0, span],
        };
        let left = left.min(span - gap);
        [left, right.clamp(left + gap, span)].map(|end| (i128::from(low) + end) as i64)
    };
    (0..all).map(one).collect()
}
