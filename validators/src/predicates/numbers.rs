//! Predicates on one integer.

/// As bases of the Miller–Rabin test, they make no mistake below 2^64.
const SMALL_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// These are enough below 2^32 (Jaeschke, 1993).
const SMALL_BASES: [u64; 3] = [2, 7, 61];

/// O(log n).
pub fn is_prime(number: u64) -> bool {
    if number < 2 || SMALL_PRIMES.iter().any(|&prime| number.is_multiple_of(prime)) {
        return SMALL_PRIMES.contains(&number);
    }
    let is_small = (62..1 << 32).contains(&number);
    let times = |left: u64, right: u64| match is_small {
        true => left * right % number,
        false => (u128::from(left) * u128::from(right) % u128::from(number)) as u64,
    };
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    let bases = if is_small { &SMALL_BASES[..] } else { &SMALL_PRIMES };
    bases.iter().all(|&base| {
        let power = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
            let square = times(power, power);
            if odd >> bit & 1 == 1 { times(square, base) } else { square }
        });
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
        power == 1 || squares.take(twos as usize).any(|square| square == number - 1)
    })
}

#[cfg(test)]
mod tests {
    use super::is_prime;

    #[test]
    fn agrees_with_trial_division_and_sees_through_pseudoprimes() {
        for number in 0..5000u64 {
            let plain = number > 1 && (2..number).all(|divisor| !number.is_multiple_of(divisor));
            assert_eq!(is_prime(number), plain, "{number}");
        }
        assert!(!is_prime(151 * 751 * 28_351) && !is_prime(149_491 * 747_451 * 34_233_211));
        assert!(is_prime((1 << 61) - 1) && is_prime(u64::MAX - 58));
    }
}
