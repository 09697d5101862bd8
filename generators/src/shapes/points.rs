//! Different points with integer coordinates, in a box whose lower left corner is the origin.

use super::Shape;
use crate::random::{Random, Scramble};

pub(crate) const SHAPES: &[Shape] =
    &[Shape::Uniform, Shape::Convex, Shape::Collinear, Shape::General, Shape::TwoLines];

pub(crate) type Point = [i64; 2];

/// `room` is the far corner, below 2^62. There is no answer if the shape does not fit.
pub(crate) fn sample(
    shape: Shape,
    count: usize,
    room: Point,
    random: &mut Random,
) -> Option<Vec<Point>> {
    match shape {
        Shape::Convex if count >= 3 => convex(count, room, random),
        Shape::Collinear => collinear(count, room, random),
        Shape::TwoLines if count >= 2 => (0..20).find_map(|_| two_lines(count, room, random)),
        Shape::General if count >= 3 => {
            general(count, room, random).or_else(|| convex(count, room, random))
        }
        _ => {
            let columns = distinct_tuples(count, &room.map(|side| (0, side)), random)?;
            Some(columns[0].iter().zip(&columns[1]).map(|(&x, &y)| [x, y]).collect())
        }
    }
}

/// One column per range, such that no row is there twice. Cost: n per column.
pub(crate) fn distinct_tuples(
    count: usize,
    ranges: &[(i64, i64)],
    random: &mut Random,
) -> Option<Vec<Vec<i64>>> {
    // The rows differ already in their remainders by these, whose product fits a word.
    let mut product = 1u64;
    let radix = |&(low, high): &(i64, i64)| {
        let radix = high.abs_diff(low).saturating_add(1).min(u64::MAX / product).min(1 << 31);
        product *= radix;
        radix
    };
    let radices: Vec<_> = ranges.iter().map(radix).collect();
    if product < count as u64 {
        return None;
    }
    let order = Scramble::new(product, random);
    let mut codes: Vec<_> = (0..count as u64).map(|at| order.at(at)).collect();
    let column = |(&(low, high), radix): (&(i64, i64), u64)| {
        let value = |code: &mut u64| {
            let digit = *code % radix;
            *code /= radix;
            let laps = ((high.abs_diff(low) - digit) / radix).saturating_add(1);
            low.wrapping_add_unsigned(digit + radix * random.below(laps))
        };
        codes.iter_mut().map(value).collect()
    };
    Some(ranges.iter().zip(radices).map(column).collect())
}

/// How many points `shape` is sure to fit in a square with so many coordinates a side.
pub(crate) fn capacity(shape: Shape, side: u64) -> u64 {
    match shape {
        Shape::Convex if side > 1 => {
            let square = u128::from(side.min(1 << 40) - 1).pow(2);
            let root = (0..28).rev().fold(0u128, |root, bit| {
                if (root | 1 << bit).pow(3) <= square { root | 1 << bit } else { root }
            });
            (3 * root as u64).max(4)
        }
        Shape::General if side > 1000 => (side / 20 * 19).max(997),
        Shape::General if side > 1 => prime_up_to(side).max(4),
        _ => side,
    }
}

fn prime_up_to(most: u64) -> u64 {
    let is_prime = |&number: &u64| (2..=number.isqrt()).all(|factor| number % factor != 0);
    (2..=most).rev().find(is_prime).unwrap_or(1)
}

/// A line meets a parabola over a finite field at most twice.
fn general(count: usize, room: Point, random: &mut Random) -> Option<Vec<Point>> {
    let prime = prime_up_to((room[0].min(room[1]) as u64 + 1).min((2 * count as u64).max(1 << 16)));
    if prime < count as u64 {
        return None;
    }
    let (a, b, c) = (1 + random.below(prime - 1), random.below(prime), random.below(prime));
    let order = Scramble::new(prime, random);
    let point = |x: u64| [x as i64, (((a * x + b) % prime * x + c) % prime) as i64];
    stretch((0..count as u64).map(|at| point(order.at(at))).collect(), room, random)
}

fn collinear(count: usize, room: Point, random: &mut Random) -> Option<Vec<Point>> {
    let gaps = (count as i64 - 1).max(1);
    let mut step = room.map(|side| random.magnitude((side / gaps) as u64) as i64);
    if step == [0, 0] {
        step[usize::from(room[1] > room[0])] = 1;
    }
    step[1] *= random.pick(&[1, -1]);
    stretch((0..count as i64).map(|at| step.map(|side| side * at)).collect(), room, random)
}

/// `None` also if they happen to share a point.
fn two_lines(count: usize, room: Point, random: &mut Random) -> Option<Vec<Point>> {
    let few =
        [count / 2, 1 + random.magnitude(count as u64 / 2 - 1) as usize][random.within(0..=1)];
    let points = [collinear(count - few, room, random)?, collinear(few, room, random)?].concat();
    (foldhash::HashSet::from_iter(&points).len() == count).then_some(points)
}

/// Counterclockwise. Its sides are short vectors of different directions, and their opposites.
fn convex(count: usize, room: Point, random: &mut Random) -> Option<Vec<Point>> {
    let half = count.div_ceil(2);
    let coprime = |&[x, y]: &Point| {
        let (mut a, mut b) = (x.abs(), y);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    // Quarter turns come in pairs, which keeps the polygon as wide as it is tall.
    let quarter = (1i64..).flat_map(|length| (0..length).map(move |y| [length - y, y]));
    let shortest = quarter.filter(coprime).flat_map(|[x, y]| [[x, y], [-y, x]]);
    let pool: Vec<_> = shortest.take(2 * half + 16).collect();
    [pool.len(), half].into_iter().find_map(|choice| {
        let mut sides = pool[..choice].to_vec();
        random.shuffle(&mut sides);
        sides.truncate(half);
        sides.sort_unstable_by(|a, b| (a[1] * b[0]).cmp(&(a[0] * b[1])));
        let mut here = [0, 0];
        let walk = sides.iter().copied().chain(sides.iter().map(|side| side.map(|part| -part)));
        let mut corners: Vec<_> = walk
            .map(|side| {
                here = [here[0] + side[0], here[1] + side[1]];
                here
            })
            .collect();
        corners.rotate_left(random.within(0..=2 * half - 1));
        corners.truncate(count);
        stretch(corners, room, random)
    })
}

/// Scales each axis by a whole factor to fill the box, which keeps lines and turns as they are.
fn stretch(mut points: Vec<Point>, room: Point, random: &mut Random) -> Option<Vec<Point>> {
    for axis in 0..2 {
        let least = points.iter().map(|point| point[axis]).min().unwrap_or(0);
        let extent = points.iter().map(|point| point[axis] - least).max().unwrap_or(0);
        if extent > room[axis] {
            return None;
        }
        let factor = room[axis] / extent.max(1);
        let offset = random.between(0, room[axis] - extent * factor);
        points.iter_mut().for_each(|point| point[axis] = (point[axis] - least) * factor + offset);
    }
    Some(points)
}

/// Orders different points, not all on one line, into a simple counterclockwise polygon of two
/// monotone chains. Cost: n log n.
pub(crate) fn untangle(points: &mut Vec<Point>) {
    points.sort_unstable();
    let [first, .., last] = points[..] else { return };
    let side = |point: &Point| {
        let along = |to: &Point, axis: usize| i128::from(to[axis] - first[axis]);
        (along(&last, 0) * along(point, 1) - along(&last, 1) * along(point, 0)).signum()
    };
    // Points on the dividing line join the upper chain, unless the lower one is that line.
    let limit = if points.iter().any(|point| side(point) < 0) { 0 } else { 1 };
    let (lower, upper): (Vec<_>, Vec<_>) =
        points.iter().partition(|&point| *point == first || side(point) < limit);
    *points = lower.into_iter().chain(upper.into_iter().rev()).collect();
}
