//! Arrays whose elements follow from one another.
//!
//! A pattern is drawn before anything that depends on the length. So with one random source, a long
//! array repeats or stretches a short one.

use super::Shape;
use super::arrays::Array;
use crate::random::Random;

/// Those that only rearrange or space out values, and so suit distinct ones too.
#[rustfmt::skip]
pub(crate) const ORDERS: &[Shape] = &[
    Shape::Mountain, Shape::Valley, Shape::NearlySorted, Shape::Progression, Shape::OneCycle,
];

#[rustfmt::skip]
pub(crate) const REPEATS: &[Shape] = &[
    Shape::Periodic, Shape::Blocks, Shape::Walk, Shape::Pairs, Shape::Skewed, Shape::Pool,
    Shape::Compact, Shape::Opposites, Shape::Multiples, Shape::LongHead, Shape::LongMiddle,
    Shape::LongTail,
];

impl Array {
    /// `parameter` is a period or a number of blocks.
    pub(super) fn sequence(
        self,
        shape: Shape,
        parameter: Option<usize>,
        random: &mut Random,
    ) -> Vec<i64> {
        let Self { length, low, high, .. } = self;
        let some = |length, random: &mut Random| Self { length, ..self }.uniform(random);
        let fit = |value: i128| value.clamp(low.into(), high.into()) as i64;
        let zero = 0.clamp(low, high);
        match shape {
            Shape::Periodic
            | Shape::Blocks
            | Shape::LongHead
            | Shape::LongMiddle
            | Shape::LongTail => {
                let count =
                    parameter.unwrap_or_else(|| 2 + random.magnitude(6) as usize).min(length);
                let pattern = some(count, random);
                // All the room goes to one element.
                let padded =
                    |at: usize, long: usize| at.min(long).max(at.saturating_sub(length - count));
                let place = |at: usize| match shape {
                    Shape::Periodic => at % count,
                    Shape::Blocks => at * count / length,
                    Shape::LongHead => padded(at, 0),
                    Shape::LongMiddle => padded(at, count / 2),
                    _ => padded(at, count - 1),
                };
                (0..length).map(|at| pattern[place(at)]).collect()
            }
            Shape::Walk => {
                let (step, mut value) =
                    (1 + random.magnitude(self.span() / 1000) as i64, random.between(low, high));
                let next = |_| {
                    value = value.saturating_add(random.between(-step, step)).clamp(low, high);
                    value
                };
                (0..length).map(next).collect()
            }
            Shape::Progression => {
                let widest = (self.span() - 1) / (length as u64 - 1).max(1);
                let (is_wide, falls) = (random.one_in(2), random.one_in(2));
                let step = if is_wide { widest } else { widest.min(1) }.max(1);
                let first = if is_wide {
                    low
                } else {
                    fit(1).min(fit(i128::from(high) + 1 - length as i128))
                };
                let mut values: Vec<_> = (0..length)
                    .map(|at| fit(i128::from(first) + at as i128 * i128::from(step)))
                    .collect();
                if falls {
                    values.reverse();
                }
                values
            }
            Shape::Skewed => self.mostly(random.between(low, high), random),
            Shape::Pool => {
                let pool = some(length.isqrt() + 1, random);
                (0..length).map(|_| random.pick(&pool)).collect()
            }
            Shape::Compact => {
                let reach = length as i128 / 2;
                let (low, high) = (fit(i128::from(zero) - reach), fit(i128::from(zero) + reach));
                Self { low, high, ..self }.uniform(random)
            }
            Shape::Multiples => {
                let factor = 2 + random
                    .magnitude(high.unsigned_abs().max(low.unsigned_abs()).isqrt())
                    as i64;
                let multiple = |value: i64| {
                    let down = i128::from(value) - i128::from(value.rem_euclid(factor));
                    fit(if down < low.into() { down + i128::from(factor) } else { down })
                };
                some(length, random).into_iter().map(multiple).collect()
            }
            Shape::Pairs | Shape::Opposites => {
                let mut values = some(length.div_ceil(2), random);
                let sum = if low < 0 && high > 0 { 0 } else { i128::from(low) + i128::from(high) };
                let twin = |at: usize| match shape {
                    Shape::Pairs => values[at],
                    _ => fit(sum - i128::from(values[at])),
                };
                values.extend(Vec::from_iter((0..length / 2).map(twin)));
                random.shuffle(&mut values);
                values
            }
            Shape::OneCycle => {
                let mut values = self.sample(Shape::Permutation, None, random);
                values.sort_unstable();
                // Sattolo's shuffle.
                (1..length).rev().for_each(|last| values.swap(last, random.within(0..=last - 1)));
                values
            }
            Shape::NearlySorted => {
                let swaps = 1 + random.magnitude(3);
                let mut values = self.sample(Shape::Sorted, None, random);
                for _ in 0..swaps {
                    values.swap(random.within(0..=length - 1), random.within(0..=length - 1));
                }
                values
            }
            _ => {
                let order = if shape == Shape::Mountain { Shape::Sorted } else { Shape::Reversed };
                let values = self.sample(order, None, random).into_iter();
                let (mut up, down): (Vec<_>, Vec<_>) = values.partition(|_| random.one_in(2));
                up.extend(down.into_iter().rev());
                up
            }
        }
    }

    /// One value in over half of the places, or in nearly all.
    pub(crate) fn mostly(self, value: i64, random: &mut Random) -> Vec<i64> {
        let (others, value) = (random.pick(&[2, 10, 10, 45]), value.clamp(self.low, self.high));
        let one = |_| {
            if random.below(100) < others { random.between(self.low, self.high) } else { value }
        };
        (0..self.length).map(one).collect()
    }
}
