//! Numbers that arithmetic treats specially. Each shape comes as near as its range lets it.

use caseforge_validators::ir::is_prime;

use super::Shape;
use crate::random::Random;

#[rustfmt::skip]
pub(crate) const SHAPES: &[Shape] = &[
    Shape::Small, Shape::Middle, Shape::Large, Shape::Zero, Shape::Powers, Shape::Primes,
    Shape::Semiprimes, Shape::Smooth, Shape::Carries, Shape::Squares, Shape::Products,
];

/// Those that suit a count or a length.
pub(crate) const SCALES: &[Shape] = &[Shape::Small, Shape::Middle, Shape::Large];

const SMALL_PRIMES: [u64; 15] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47];

/// How many different values an array of a costly shape has at most.
const POOL: usize = 4096;

pub(crate) fn sample(shape: Shape, (low, high): (i64, i64), random: &mut Random) -> i64 {
    let (span, zero) = (high.abs_diff(low), 0.clamp(low, high));
    let is_negative = zero > low && (zero == high || random.one_in(2));
    let most = if is_negative { low } else { high }.unsigned_abs().max(1);
    let size = match shape {
        Shape::Middle => return low.wrapping_add_unsigned(span / 2),
        Shape::Large => {
            return high.wrapping_sub_unsigned(random.below((span / 100).max(span.min(3)) + 1));
        }
        Shape::Zero => zero.unsigned_abs().saturating_add(u64::from(random.one_in(3))),
        Shape::Small => {
            zero.unsigned_abs() + random.magnitude(most - zero.unsigned_abs().min(most))
        }
        Shape::Powers | Shape::Carries => {
            let base: u64 =
                random.pick(if shape == Shape::Powers { &[2, 2, 2, 3, 10] } else { &[2, 10] });
            let top = most.ilog(base);
            let power = base.pow(if random.one_in(2) {
                top
            } else {
                random.below(u64::from(top) + 1) as u32
            });
            if shape == Shape::Powers { power + u64::from(random.one_in(8)) } else { power - 1 }
        }
        Shape::Primes => prime_below(upper_half(most, random)),
        Shape::Semiprimes => {
            let one = prime_below(upper_half(most.isqrt(), random));
            one * if random.one_in(3) { one } else { prime_below(most / one) }
        }
        Shape::Squares => {
            let root = upper_half(most.isqrt(), random);
            (root * root).saturating_add_signed(random.pick(&[0, 0, -1, 1]))
        }
        Shape::Products => {
            let tries = std::iter::repeat_with(|| product(most, random));
            tries.take(100).find(|&it| it >= zero.unsigned_abs()).unwrap_or(most)
        }
        _ => smooth(most, random),
    };
    let size = i128::from(size);
    (if is_negative { -size } else { size }).clamp(low.into(), high.into()) as i64
}

pub(super) fn array(
    shape: Shape,
    length: usize,
    ends: (i64, i64),
    random: &mut Random,
) -> Vec<i64> {
    let is_costly =
        matches!(shape, Shape::Primes | Shape::Semiprimes | Shape::Smooth | Shape::Products);
    let fresh = if is_costly { length.min(POOL) } else { length };
    let mut values: Vec<_> = (0..fresh).map(|_| sample(shape, ends, random)).collect();
    for _ in fresh..length {
        values.push(values[random.within(0..=fresh - 1)]);
    }
    values
}

/// Often `most` itself.
fn upper_half(most: u64, random: &mut Random) -> u64 {
    most - if random.one_in(4) { 0 } else { random.below(most / 2 + 1) }
}

fn prime_below(limit: u64) -> u64 {
    (2..=limit).rev().find(|&value| is_prime(value)).unwrap_or(1)
}

/// Two of 2, 3 and 5, each to a random power.
fn product(most: u64, random: &mut Random) -> u64 {
    let [one, other]: [u64; 2] = random.pick(&[[2, 3], [2, 5], [3, 5]]);
    let mut power = |prime: u64, room: u64| {
        prime.pow(1 + random.below(room.max(prime).ilog(prime).into()) as u32)
    };
    let first = power(other, most / one);
    first * power(one, most / first)
}

/// Takes the prime that buys the most divisors for its size, give or take some chance.
fn smooth(most: u64, random: &mut Random) -> u64 {
    let (mut value, mut powers) = (1u64, [0u64; SMALL_PRIMES.len()]);
    loop {
        let fits = |&at: &usize| value.checked_mul(SMALL_PRIMES[at]).is_some_and(|it| it <= most);
        let cost = |at: &usize| {
            (SMALL_PRIMES[*at].pow(8).ilog2() as u64)
                * (2 * powers[*at] + 3)
                * (20 + random.below(4))
        };
        let Some(at) = (0..SMALL_PRIMES.len()).filter(fits).min_by_key(cost) else { return value };
        value *= SMALL_PRIMES[at];
        powers[at] += 1;
    }
}
