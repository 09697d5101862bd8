//! Predicates on line segments. They are exact for all 64-bit coordinates.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use super::geometry::{Point, cross, turn, vector};
use super::{Flaw, sequences};
use crate::ir::Separation;

/// `spend` is told of work beyond n log n before it is done, and may refuse it.
pub(crate) fn check<E>(
    separation: Separation,
    [x1, y1, x2, y2]: [&[i64]; 4],
    spend: impl FnOnce(u64) -> Result<(), E>,
) -> Result<Option<Flaw>, E> {
    let segment = |at: usize| Segment::new((x1[at], y1[at]), (x2[at], y2[at]), at);
    let all: Vec<_> = (0..x1.len()).map(segment).collect();
    if let Some(point) = all.iter().find(|it| it.start == it.end) {
        return Ok(Some(Flaw::at(point.index, "a segment whose ends are equal")));
    }
    let end = |at: usize| [all[at / 2].start, all[at / 2].end][at % 2];
    let shared_end = || sequences::repeated_key(2 * all.len(), end).map(|it| [it.0 / 2, it.1 / 2]);
    let double = || sequences::repeated_key(all.len(), |at| (all[at].start, all[at].end));
    let pair = match separation {
        Separation::Disjoint => shared_end().or_else(|| crossing(&all)),
        Separation::NonCrossing => double().map(Into::into).or_else(|| crossing(&all)),
        Separation::NonTouching => match shared_end() {
            None => touching(&all, spend)?,
            pair => pair,
        },
    };
    let flaw = |[earlier, later]: [usize; 2]| {
        Flaw::at(later, format!("that segments {} and {} meet", earlier + 1, later + 1))
    };
    Ok(pair.map(flaw))
}

/// From its lesser end to its greater.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Segment {
    start: Point,
    end: Point,
    index: usize,
}

/// From below to above, for segments that the sweep line cuts and that have not crossed before it.
impl Ord for Segment {
    fn cmp(&self, other: &Self) -> Ordering {
        let above = |earlier: &Self, later: &Self| {
            turn(earlier.start, earlier.end, later.start)
                .then_with(|| turn(earlier.start, earlier.end, later.end))
        };
        let order = if self.start >= other.start {
            above(other, self)
        } else {
            above(self, other).reverse()
        };
        order.then(self.index.cmp(&other.index))
    }
}

impl PartialOrd for Segment {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Segment {
    pub(super) fn new(from: Point, to: Point, index: usize) -> Self {
        Self { start: from.min(to), end: from.max(to), index }
    }

    /// Orders directions by their slope.
    fn slope(&self, other: &Self) -> Ordering {
        cross(vector(other.start, other.end), vector(self.start, self.end))
    }

    /// Whether they have a point in common, other than an end of both.
    fn meets(&self, other: &Self) -> bool {
        let touches = |side: &Self, point: Point| {
            side.start < point && point < side.end && turn(side.start, side.end, point).is_eq()
        };
        let straddles = |side: &Self, line: &Self| {
            turn(line.start, line.end, side.start) as i8
                * turn(line.start, line.end, side.end) as i8
                == -1
        };
        let one_way = |side, other: &Self| touches(side, other.start) || touches(side, other.end);
        one_way(self, other)
            || one_way(other, self)
            || straddles(self, other) && straddles(other, self)
    }
}

fn in_order(one: &Segment, other: &Segment) -> [usize; 2] {
    [one.index.min(other.index), one.index.max(other.index)]
}

/// Two that meet, by the sweep of Shamos and Hoey. None may be a point or a double. O(n log n).
pub(super) fn crossing(all: &[Segment]) -> Option<[usize; 2]> {
    let mut events: Vec<_> =
        all.iter().flat_map(|it| [(it.end, false, it.index), (it.start, true, it.index)]).collect();
    events.sort_unstable();
    let mut cut = BTreeSet::new();
    for (_, starts, index) in events {
        let own = all[index];
        let below = cut.range(..own).next_back().copied();
        let above = cut.range((Excluded(own), Unbounded)).next().copied();
        let neighbours = if starts {
            [below.zip(Some(own)), above.zip(Some(own))]
        } else {
            [below.zip(above), None]
        };
        let meet = |(one, other): &(Segment, Segment)| one.meets(other);
        if let Some((one, other)) = neighbours.into_iter().flatten().find(meet) {
            return Some(in_order(&one, &other));
        }
        let _ = if starts { cut.insert(own) } else { cut.remove(&own) };
    }
    None
}

/// A segment with an end inside another, where no two share an end. Each end is searched for among
/// the segments of each direction. O(n log n) a direction.
fn touching<E>(
    all: &[Segment],
    spend: impl FnOnce(u64) -> Result<(), E>,
) -> Result<Option<[usize; 2]>, E> {
    // Among parallel lines, from the right of them to the left, and then along each.
    let place = |one: &Segment, point: Point| {
        turn(one.start, one.end, point).reverse().then(one.start.cmp(&point))
    };
    let mut sorted = all.to_vec();
    sorted.sort_unstable_by(|one, other| one.slope(other).then_with(|| place(one, other.start)));
    let directions = || sorted.chunk_by(|one, other| one.slope(other).is_eq());
    spend(directions().count() as u64 * all.len() as u64)?;
    Ok(directions().find_map(|parallel| {
        let mut ends = all.iter().flat_map(|other| [(other, other.start), (other, other.end)]);
        ends.find_map(|(other, point)| {
            let before = parallel.partition_point(|one| place(one, point).is_lt());
            let one = parallel[..before].last()?;
            (turn(one.start, one.end, point).is_eq() && point < one.end)
                .then(|| in_order(one, other))
        })
    }))
}
