//! The positions that a cut takes out of an axis.

use std::ops::Range;

/// The removed positions, as sorted ranges. An axis may have 10^18, so they are never listed.
pub(super) struct Gaps {
    pub(super) ranges: Vec<Range<i64>>,
    /// How many positions lie in the ranges before each, and in all.
    before: Vec<i64>,
}

impl Gaps {
    pub(super) fn new(ranges: impl IntoIterator<Item = Range<i64>>) -> Self {
        let (ranges, mut before) = (Vec::from_iter(ranges), vec![0]);
        for (index, range) in ranges.iter().enumerate() {
            before.push(before[index] + range.end - range.start);
        }
        Self { ranges, before }
    }

    pub(super) fn of_positions(positions: impl IntoIterator<Item = i64>) -> Self {
        let mut positions = Vec::from_iter(positions);
        positions.sort_unstable();
        Self::new(positions.into_iter().map(|position| position..position + 1))
    }

    pub(super) fn below(&self, position: i64) -> i64 {
        let index = self.ranges.partition_point(|range| range.end <= position);
        let inside = self.ranges.get(index).map_or(0, |range| position.saturating_sub(range.start));
        self.before[index] + inside.max(0)
    }

    pub(super) fn contains(&self, position: i64) -> bool {
        self.below(position.saturating_add(1)) > self.below(position)
    }

    pub(super) fn total(&self) -> i64 {
        self.before[self.ranges.len()]
    }
}
