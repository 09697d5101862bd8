//! Arrays of integers.

use super::{Shape, numbers, sequences};
use crate::random::{Random, Scramble};

#[rustfmt::skip]
pub(crate) const SHAPES: &[Shape] = &[
    Shape::Uniform, Shape::Sorted, Shape::Reversed, Shape::Constant, Shape::Few, Shape::Extremes,
    Shape::Zigzag, Shape::Permutation, Shape::AntiHash,
];

/// The sizes through which libstdc++'s tables grow, since GCC 7 or so.
const BUCKET_COUNTS: [i64; 18] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061,
    712697, 1447153, 2938679,
];

#[derive(Clone, Copy)]
pub(crate) struct Array {
    pub(crate) length: usize,
    pub(crate) low: i64,
    pub(crate) high: i64,
    /// If so, the range has room, and each shape comes as near as it can.
    pub(crate) distinct: bool,
}

impl Array {
    pub(crate) fn span(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    pub(crate) fn sample(self, shape: Shape, few: Option<usize>, random: &mut Random) -> Vec<i64> {
        let Self { length, low, high, distinct } = self;
        if length == 0 {
            return Vec::new();
        }
        let reach = if distinct { length as i64 - 1 } else { 0 };
        let mut values = match shape {
            Shape::Min => return self.run(low, random),
            Shape::Max => return self.run(high - reach, random),
            Shape::Few if !distinct => {
                let count = few.unwrap_or_else(|| random.within(2..=5)).clamp(1, length);
                let count = self.span().min(count as u64) as usize;
                let pool = Self { length: count, distinct: true, ..self }.uniform(random);
                return (0..length).map(|_| random.pick(&pool)).collect();
            }
            Shape::Constant | Shape::Few => {
                return self.run(random.between(low, high - reach), random);
            }
            Shape::Extremes => self.extremes(random),
            Shape::Permutation => {
                let span = self.span().min(length as u64) as i64;
                let first = 1.clamp(low, high - (span - 1));
                (0..length as i64).map(|index| first + index % span).collect()
            }
            Shape::AntiHash => return self.colliding(random),
            _ if sequences::ORDERS.contains(&shape) => return self.sequence(shape, few, random),
            _ if sequences::REPEATS.contains(&shape) && !distinct => {
                return self.sequence(shape, few, random);
            }
            Shape::Large if distinct => {
                let room = (self.span() / 100).max(length as u64) - 1;
                Self { low: high.wrapping_sub_unsigned(room), ..self }.uniform(random)
            }
            _ if numbers::SHAPES.contains(&shape) && !distinct => {
                numbers::array(shape, length, (low, high), random)
            }
            _ => self.uniform(random),
        };
        match shape {
            Shape::Sorted => values.sort_unstable(),
            Shape::Reversed => values.sort_unstable_by(|a, b| b.cmp(a)),
            Shape::Zigzag => {
                values.sort_unstable();
                let place =
                    |at: usize| if at.is_multiple_of(2) { at / 2 } else { length - 1 - at / 2 };
                values = (0..length).map(|at| values[place(at)]).collect();
            }
            Shape::Extremes | Shape::Permutation => random.shuffle(&mut values),
            _ => {}
        }
        values
    }

    pub(super) fn uniform(self, random: &mut Random) -> Vec<i64> {
        if !self.distinct {
            let mut values = vec![0; self.length];
            random.fill(&mut values, |random, _| random.between(self.low, self.high));
            return values;
        }
        if self.span() <= 64.max(self.length as u64) {
            let mut values: Vec<_> = (self.low..=self.high).collect();
            random.shuffle(&mut values);
            values.truncate(self.length);
            return values;
        }
        let scramble = Scramble::new(self.span(), random);
        (0..self.length as u64).map(|at| self.low.wrapping_add_unsigned(scramble.at(at))).collect()
    }

    /// Values as close to `first` as they may be.
    fn run(self, first: i64, random: &mut Random) -> Vec<i64> {
        if !self.distinct {
            return vec![first; self.length];
        }
        Self { low: first, high: first + (self.length as i64 - 1), ..self }.uniform(random)
    }

    fn extremes(self, random: &mut Random) -> Vec<i64> {
        let value = |at: i64| {
            let inward = match self.distinct {
                true => at / 2,
                false => i64::from(at >= 2 && self.low < self.high && random.one_in(4)),
            };
            if at % 2 == 0 { self.high - inward } else { self.low + inward }
        };
        (0..self.length as i64).map(value).collect()
    }

    /// Keys in one bucket of the largest table that the range can both reach and crowd.
    fn colliding(self, random: &mut Random) -> Vec<i64> {
        // Negative keys hash as huge ones, whose remainders differ.
        let first = if self.high > 0 { self.low.max(0) } else { self.low };
        let room = self.high.abs_diff(first).min(i64::MAX as u64 - 1) as i64;
        let length = self.length as i64;
        // A table has that many buckets while it holds from half as many keys to as many.
        let harm =
            |&buckets: &i64| (length.min(room / buckets + 1).min(buckets) - buckets / 2).max(0);
        let crowding = |buckets: &i64| match length > buckets / 2 {
            true => harm(buckets).max(1) * (room / buckets + 1).min(length).min(*buckets),
            false => 0,
        };
        let buckets = BUCKET_COUNTS.into_iter().rev().max_by_key(crowding).unwrap_or(13);
        let lap = room / buckets + 1;
        if lap >= length {
            return (0..length).map(|at| first + at * buckets).collect();
        }
        if room + 1 < length {
            return self.uniform(random);
        }
        // Too few multiples: fill one bucket, then the next.
        let chains =
            (0..buckets.min(room + 1)).flat_map(|rest| (rest..=room).step_by(buckets as usize));
        chains.take(self.length).map(|offset| first + offset).collect()
    }
}

/// Moves values within `low..=high` until they add up to `target`, each by its share of the room.
///
/// It keeps a sorted array sorted to within rounding. Cost: n.
pub(crate) fn fit_sum(values: &mut [i64], low: i64, high: i64, target: i128) {
    let sum: i128 = values.iter().map(|&value| i128::from(value)).sum();
    let (end, sign) = if target > sum { (high, 1) } else { (low, -1) };
    let mut owed = target.abs_diff(sum);
    let mut room: u128 = values.iter().map(|value| u128::from(value.abs_diff(end))).sum();
    for value in values {
        let own = u128::from(value.abs_diff(end));
        if own == 0 {
            continue;
        }
        let shift = (128 - room.leading_zeros()).saturating_sub(63);
        let share = own * (owed.min(room) >> shift) / (room >> shift);
        room -= own;
        let step = share.max(owed.saturating_sub(room)).min(own).min(owed);
        *value = (i128::from(*value) + sign * step as i128) as i64;
        owed -= step;
    }
}

/// Rewrites random cells until `target` of them are `counted`. `replace` gives a value that is
/// counted or not, as asked, and cells that are `kept` go last. Cost: n.
pub(crate) fn fit_count<T: Copy>(
    cells: &mut [T],
    target: usize,
    counted: impl Fn(T) -> bool,
    kept: impl Fn(T) -> bool,
    mut replace: impl FnMut(bool, &mut Random) -> Option<T>,
    random: &mut Random,
) {
    let count = cells.iter().filter(|&&cell| counted(cell)).count();
    let (add, mut left) = (count < target, count.abs_diff(target));
    let order = Scramble::new(cells.len() as u64, random);
    for spare_kept in [true, false] {
        for at in 0..cells.len() as u64 {
            if left == 0 {
                return;
            }
            let cell = &mut cells[order.at(at) as usize];
            if counted(*cell) != add && !(add && spare_kept && kept(*cell)) {
                let Some(value) = replace(add, random) else { return };
                *cell = value;
                left -= 1;
            }
        }
    }
}
