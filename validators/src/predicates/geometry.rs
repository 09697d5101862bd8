//! Predicates on points. They are exact for all 64-bit coordinates.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

use super::{Flaw, sequences};
use crate::ir::PointProperty;

type Point = (i64, i64);
type Vector = (i128, i128);

pub(crate) fn check(property: PointProperty, x: &[i64], y: &[i64]) -> Option<Flaw> {
    let points: Vec<Point> = x.iter().copied().zip(y.iter().copied()).collect();
    if property != PointProperty::GeneralPosition && points.len() < 3 {
        return Some(Flaw::overall(format!("only {} points", points.len())));
    }
    let repeated = || {
        let (earlier, later) = sequences::repeated_key(points.len(), |index| points[index])?;
        Some(Flaw::at(later, format!("point {} equal to point {}", later + 1, earlier + 1)))
    };
    match property {
        PointProperty::GeneralPosition => repeated().or_else(|| collinear(&points)),
        PointProperty::SimplePolygon => repeated().or_else(|| crossing(&points)),
        PointProperty::ConvexPolygon => concavity(&points),
        PointProperty::Counterclockwise => {
            (!has_positive_area(&points)).then(|| Flaw::overall("an area that is not positive"))
        }
    }
}

pub(crate) fn gcd(mut left: u128, mut right: u128) -> u128 {
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}

fn vector(from: Point, to: Point) -> Vector {
    (i128::from(to.0) - i128::from(from.0), i128::from(to.1) - i128::from(from.1))
}

/// The sign of the cross product. Each product fits 128 bits only without its sign.
fn cross(left: Vector, right: Vector) -> Ordering {
    let product = |a: i128, b: i128| (a.signum() * b.signum(), a.unsigned_abs() * b.unsigned_abs());
    match (product(left.0, right.1), product(left.1, right.0)) {
        ((-1, first), (-1, second)) => second.cmp(&first),
        (first, second) => first.cmp(&second),
    }
}

/// `Greater` for a turn to the left.
fn turn(first: Point, second: Point, third: Point) -> Ordering {
    cross(vector(first, second), vector(first, third))
}

/// Sorts the earlier points around each point by their direction from it. O(n² log n).
fn collinear(points: &[Point]) -> Option<Flaw> {
    points.iter().enumerate().find_map(|(index, &centre)| {
        let direction = |&other: &Point| vector(centre.min(other), centre.max(other));
        let directions: Vec<_> = points[..index].iter().map(direction).collect();
        let (first, second) = sequences::repeated_by(index, |left, right| {
            cross(directions[left], directions[right])
        })?;
        Some(Flaw::at(
            index,
            format!("points {}, {} and {} on a line", first + 1, second + 1, index + 1),
        ))
    })
}

/// O(n). Turning one way is not enough: a star does too, but goes right and left more than once.
fn concavity(points: &[Point]) -> Option<Flaw> {
    let corner =
        |index: usize| [points.len() - 1, 0, 1].map(|step| points[(index + step) % points.len()]);
    let turn_at = |index| {
        let [before, here, after] = corner(index);
        turn(before, here, after)
    };
    if let Some(index) =
        (0..points.len()).find(|&index| turn_at(index).is_eq() || turn_at(index) != turn_at(0))
    {
        let how = if turn_at(index).is_eq() { "no turn" } else { "a turn the other way" };
        return Some(Flaw::at(index, format!("{how} at point {}", index + 1)));
    }
    let is_leftmost = |&index: &usize| matches!(corner(index), [before, here, after] if here < before && here < after);
    (0..points.len())
        .filter(is_leftmost)
        .nth(1)
        .map(|index| Flaw::at(index, "that it winds around more than once"))
}

/// O(n). The sum needs more than 128 bits, so its carries are counted.
fn has_positive_area(points: &[Point]) -> bool {
    let (mut carries, mut sum) = (0i64, 0i128);
    for (from, to) in points.iter().zip(points.iter().cycle().skip(1)) {
        for term in
            [i128::from(from.0) * i128::from(to.1), -(i128::from(from.1) * i128::from(to.0))]
        {
            let overflowed;
            (sum, overflowed) = sum.overflowing_add(term);
            carries += i64::from(overflowed) * term.signum() as i64;
        }
    }
    (carries, sum) > (0, 0)
}

/// A side of a polygon, from its lesser end to its greater.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Side {
    start: Point,
    end: Point,
    index: usize,
}

/// From below to above, for sides that the sweep line cuts and that have not crossed before it.
impl Ord for Side {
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

impl PartialOrd for Side {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Side {
    /// Whether they have a point in common, other than the one corner that neighbours share.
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

/// The sweep of Shamos and Hoey, for points that all differ. O(n log n).
fn crossing(points: &[Point]) -> Option<Flaw> {
    let side = |index: usize| {
        let (from, to) = (points[index], points[(index + 1) % points.len()]);
        Side { start: from.min(to), end: from.max(to), index }
    };
    let mut events: Vec<_> = (0..points.len())
        .flat_map(|index| [(side(index).end, false, index), (side(index).start, true, index)])
        .collect();
    events.sort_unstable();
    let mut cut = BTreeSet::new();
    for (_, starts, index) in events {
        let side = side(index);
        let below = cut.range(..side).next_back().copied();
        let above = cut.range((Excluded(side), Unbounded)).next().copied();
        let neighbours = if starts {
            [below.zip(Some(side)), above.zip(Some(side))]
        } else {
            [below.zip(above), None]
        };
        if let Some((one, other)) =
            neighbours.into_iter().flatten().find(|(one, other): &(Side, Side)| one.meets(other))
        {
            let (earlier, later) = (one.index.min(other.index), one.index.max(other.index));
            return Some(Flaw::at(
                later,
                format!("that the sides from points {} and {} meet", earlier + 1, later + 1),
            ));
        }
        let _ = if starts { cut.insert(side) } else { cut.remove(&side) };
    }
    None
}
