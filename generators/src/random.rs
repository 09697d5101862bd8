//! The random source. Every draw derives from `next_u64` by integer arithmetic in this file, so a
//! seed names the same bytes on every machine and in every release.

use std::ops::RangeInclusive;

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::prefetch::prefetch;

/// A probability, in millionths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Density(pub(crate) u32);

impl Density {
    pub(crate) const ALL: Self = Self(1_000_000);
}

/// The swaps of a shuffle that are drawn at once.
const SWAPS: usize = 256;

#[derive(Clone)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    #[inline]
    pub(crate) fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..bound`, by Lemire's multiply-and-reject method.
    #[inline]
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        assert!(bound > 0);
        loop {
            let product = u128::from(self.word()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// Uniform in a range that is not empty. The draw is 64 bits wide whatever `usize` is.
    #[inline]
    pub(crate) fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(!range.is_empty());
        range.start() + self.below((range.end() - range.start()) as u64 + 1) as usize
    }

    /// Uniform in `low..=high`, which is not empty.
    #[inline]
    pub(crate) fn between(&mut self, low: i64, high: i64) -> i64 {
        let offset = match high.abs_diff(low).checked_add(1) {
            Some(span) => self.below(span),
            None => self.word(),
        };
        low.wrapping_add_unsigned(offset)
    }

    /// The same for 128 bits.
    pub(crate) fn between_wide(&mut self, low: i128, high: i128) -> i128 {
        let span = high.abs_diff(low);
        if span < u64::MAX.into() {
            return low + i128::from(self.below(span as u64 + 1));
        }
        loop {
            let bits = u128::from(self.word()) << 64 | u128::from(self.word());
            if bits >> span.leading_zeros() <= span {
                return low.wrapping_add_unsigned(bits >> span.leading_zeros());
            }
        }
    }

    /// In `0..=most`, with every bit length as likely as any other.
    pub(crate) fn magnitude(&mut self, most: u64) -> u64 {
        let bits = self.below(u64::from(65 - most.leading_zeros()));
        let least = ((1u128 << bits) >> 1) as u64;
        least + self.below(least.saturating_sub(1).min(most - least) + 1)
    }

    pub(crate) fn one_in(&mut self, times: u64) -> bool {
        self.below(times) == 0
    }

    #[inline]
    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize].clone()
    }

    /// Sets each item to a draw for its index. A copy of the state can stay in registers.
    #[inline]
    pub(crate) fn fill<T>(&mut self, items: &mut [T], mut draw: impl FnMut(&mut Self, usize) -> T) {
        let mut copy = self.clone();
        for (index, item) in items.iter_mut().enumerate() {
            *item = draw(&mut copy, index);
        }
        *self = copy;
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        let mut left = items.len();
        // Drawing ahead lets many swaps wait for memory at the same time.
        while left > SWAPS {
            let mut places = [0; SWAPS];
            self.fill(&mut places, |random, done| {
                let place = random.below((left - done) as u64) as usize;
                prefetch(items, place);
                place
            });
            for place in places {
                left -= 1;
                items.swap(left, place);
            }
        }
        for last in (1..left).rev() {
            items.swap(last, self.within(0..=last));
        }
    }

    #[inline]
    pub(crate) fn chance(&mut self, density: Density) -> bool {
        self.below(Density::ALL.0.into()) < density.0.into()
    }

    /// 64 independent bits, each set with probability `density`, for about 8 draws.
    ///
    /// Each lane compares a random binary fraction with the density, from the top digit down, and
    /// is decided at the first digit that differs.
    pub(crate) fn bits(&mut self, density: Density) -> u64 {
        if density == Density::ALL {
            return u64::MAX;
        }
        let mut digits = ((u64::from(density.0) << 32) / u64::from(Density::ALL.0)) as u32;
        let (mut ones, mut undecided) = (0, u64::MAX);
        while digits != 0 && undecided != 0 {
            let differing = undecided & self.word();
            if digits >> 31 == 1 {
                ones |= differing;
            }
            undecided &= !differing;
            digits <<= 1;
        }
        ones
    }
}

/// What [`Random::below`] makes of a word, unless it may take another.
#[inline]
pub(crate) fn surely_below(word: u64, bound: u64) -> Option<u64> {
    let product = u128::from(word) * u128::from(bound);
    (product as u64 >= bound).then_some((product >> 64) as u64)
}

/// A random permutation of `0..size` that takes no memory.
pub(crate) struct Scramble {
    size: u64,
    bits: u32,
    keys: [(u64, u64); 3],
}

impl Scramble {
    pub(crate) fn new(size: u64, random: &mut Random) -> Self {
        let bits = (64 - size.saturating_sub(1).leading_zeros()).max(4);
        Self { size, bits, keys: [(); 3].map(|()| (random.word() | 1, random.word())) }
    }

    /// Each round permutes the words of `bits` bits, so the walk returns below `size`.
    pub(crate) fn at(&self, index: u64) -> u64 {
        assert!(index < self.size);
        let mut value = index;
        loop {
            for (factor, offset) in self.keys {
                value =
                    value.wrapping_mul(factor).wrapping_add(offset) & u64::MAX >> (64 - self.bits);
                value ^= value >> (self.bits / 2);
            }
            if value < self.size {
                return value;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If this fails, every dataset has changed.
    #[test]
    fn the_stream_is_pinned() {
        let mut random = Random::new(0);
        assert_eq!([random.word(), random.word()], [5987356902031041503, 7051070477665621255]);
        assert_eq!([(); 4].map(|()| random.within(1..=1000)), [360, 12, 496, 21]);
        let mut items = [0, 1, 2, 3, 4, 5];
        random.shuffle(&mut items);
        assert_eq!(items, [3, 2, 0, 1, 4, 5]);
        assert_eq!(random.bits(Density(300_000)), 17150965505898840065);
    }

    #[test]
    fn a_shuffle_in_batches_agrees_with_single_swaps() {
        for length in 0..3 * SWAPS + 3 {
            let [mut random, mut singly] = [(); 2].map(|()| Random::new(length as u64));
            let [mut items, mut plain] = [(); 2].map(|()| Vec::from_iter(0..length));
            random.shuffle(&mut items);
            (1..length).rev().for_each(|last| plain.swap(last, singly.within(0..=last)));
            assert_eq!((items, random.word()), (plain, singly.word()));
        }
    }

    #[test]
    fn words_of_bits_are_as_dense_as_single_draws() {
        let mut random = Random::new(1);
        for millionths in [0, 1_000, 300_000, 500_000, 999_000, 1_000_000] {
            let density = Density(millionths);
            let by_word: u32 = (0..15_625).map(|_| random.bits(density).count_ones()).sum();
            let singly = (0..1_000_000).filter(|_| random.chance(density)).count() as u32;
            // Four standard deviations.
            let slack = 4 * millionths.min(1_000_000 - millionths).isqrt();
            assert!(by_word.abs_diff(millionths) <= slack, "{by_word} for {millionths}");
            assert!(singly.abs_diff(millionths) <= slack, "{singly} for {millionths}");
        }
    }

    #[test]
    fn a_bound_near_the_word_size_has_no_bias() {
        // Without rejection, multiples of 3 would come up half of the time.
        let mut random = Random::new(2);
        let multiples = (0..3000).filter(|_| random.below(3 << 62).is_multiple_of(3)).count();
        assert!((900..1100).contains(&multiples), "{multiples}");
    }
}
