//! Predicates on points. They are exact for all 64-bit coordinates.

use std::cmp::Ordering;

use super::segments::{self, Segment};
use super::{Flaw, sequences};
use crate::ir::PointProperty;

pub(super) type Point = (i64, i64);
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

/// Euclid's algorithm.
pub fn gcd(mut left: u128, mut right: u128) -> u128 {
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}

pub(super) fn vector(from: Point, to: Point) -> Vector {
    (i128::from(to.0) - i128::from(from.0), i128::from(to.1) - i128::from(from.1))
}

/// The sign of the cross product. Each product fits 128 bits only without its sign.
pub(super) fn cross(left: Vector, right: Vector) -> Ordering {
    let product = |a: i128, b: i128| (a.signum() * b.signum(), a.unsigned_abs() * b.unsigned_abs());
    match (product(left.0, right.1), product(left.1, right.0)) {
        ((-1, first), (-1, second)) => second.cmp(&first),
        (first, second) => first.cmp(&second),
    }
}

/// `Greater` for a turn to the left.
pub(super) fn turn(first: Point, second: Point, third: Point) -> Ordering {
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

/// For points that all differ.
fn crossing(points: &[Point]) -> Option<Flaw> {
    let side =
        |index: usize| Segment::new(points[index], points[(index + 1) % points.len()], index);
    let [earlier, later] = segments::crossing(&Vec::from_iter((0..points.len()).map(side)))?;
    Some(Flaw::at(
        later,
        format!("that the sides from points {} and {} meet", earlier + 1, later + 1),
    ))
}
