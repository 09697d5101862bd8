//! Takes one token with a few wide loads, and with no branch on its length if it is short.
//!
//! Each function gets the input and an offset, and gives the offset at which the token ends.

use fearless_simd::{prelude::*, u8x16};

use crate::ir::{Alphabet, Automaton};

/// The most decimals of a real.
pub(super) const PLACES: usize = 18;

pub(super) static POWERS: [u64; 20] = {
    let mut powers = [1; 20];
    let mut at = 1;
    while at < powers.len() {
        powers[at] = 10 * powers[at - 1];
        at += 1;
    }
    powers
};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Beyond the end of the input there are zeros, which no token has.
#[inline(always)]
fn load<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    #[cold]
    #[inline(never)]
    fn padded<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
        std::array::from_fn(|offset| bytes.get(at + offset).copied().unwrap_or(0))
    }
    let whole = bytes.get(at..at + N).and_then(|window| window.try_into().ok());
    whole.unwrap_or_else(|| padded(bytes, at))
}

/// Eight bytes as the values of digits, and how many of them start as such.
#[inline(always)]
fn digit_word(bytes: &[u8], at: usize) -> (u64, usize) {
    let word = u64::from_le_bytes(load(bytes, at)) ^ (EACH_BYTE * u64::from(b'0'));
    // A carry spoils only the bytes after the first that is no digit.
    let others = (word.wrapping_add(EACH_BYTE * 0x76) | word) & (EACH_BYTE * 0x80);
    (word, others.trailing_zeros() as usize / 8)
}

/// The number that the first `count` digits of a word spell.
#[inline(always)]
fn word_value(word: u64, count: usize) -> u64 {
    let word = word.unbounded_shl(64 - 8 * count as u32);
    let pairs = (word.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The value of a run of at most 19 digits, and their number, which may be 0.
#[inline(always)]
fn digits(bytes: &[u8], at: usize) -> Option<(u64, usize)> {
    let (word, count) = digit_word(bytes, at);
    if count < 8 {
        return Some((word_value(word, count), count));
    }
    let value = word_value(word, 8);
    let (word, count) = digit_word(bytes, at + 8);
    if count < 8 {
        return Some((value * POWERS[count] + word_value(word, count), 8 + count));
    }
    let value = value * POWERS[8] + word_value(word, 8);
    let (word, count) = digit_word(bytes, at + 16);
    (count < 4).then(|| (value * POWERS[count] + word_value(word, count), 16 + count))
}

#[inline(always)]
pub(super) fn natural(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    /// The least number of each length. None has no digits, and none starts with 0 but 0 itself.
    static LEAST: [u64; 20] = {
        let mut least = [u64::MAX; 20];
        let mut count = 1;
        while count < least.len() {
            least[count] = if count == 1 { 0 } else { 10u64.pow(count as u32 - 1) };
            count += 1;
        }
        least
    };
    let (value, count) = digits(bytes, at)?;
    (value >= LEAST[count]).then_some((value.try_into().ok()?, at + count))
}

#[inline(always)]
pub(super) fn integer(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    let sign = i64::from(*bytes.get(at)? == b'-');
    let (size, end) = natural(bytes, at + sign as usize)?;
    (size >= sign).then_some(((size ^ -sign) + sign, end))
}

/// Exactly `count` digits.
#[inline(always)]
pub(super) fn padded(bytes: &[u8], at: usize, count: usize) -> Option<(i64, usize)> {
    let append = |value: i64, digit: &u8| {
        digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'))
    };
    Some((bytes.get(at..at + count)?.iter().try_fold(0, append)?, at + count))
}

/// A real's floor, the rest in units of 10^-18, and the number of its places.
#[inline(always)]
pub(super) fn real(bytes: &[u8], at: usize) -> Option<([i64; 3], usize)> {
    let sign = i64::from(*bytes.get(at)? == b'-');
    let (whole, mut end) = natural(bytes, at + sign as usize)?;
    let (mut rest, mut places) = (0, 0);
    if *bytes.get(end)? == b'.' {
        (rest, places) = digits(bytes, end + 1).filter(|it| (1..=PLACES).contains(&it.1))?;
        (rest, end) = (rest * POWERS[PLACES - places], end + 1 + places);
    }
    let (rest, borrow) = (rest as i64, sign & i64::from(rest != 0));
    let floor = (whole ^ -sign) + sign - borrow;
    let rest = (rest ^ -sign) + sign + (POWERS[PLACES] as i64 & -borrow);
    (whole | rest >= sign).then_some(([floor, rest, places as i64], end))
}

/// An alphabet as ranges: in each lane a first character, and how many follow it.
pub(super) struct Letters {
    first: [[u8; 16]; 2],
    others: Vec<[[u8; 16]; 2]>,
}

impl Letters {
    pub(super) fn new(alphabet: &Alphabet) -> Self {
        let lanes = |&(first, last): &(u8, u8)| [[first; 16], [last - first; 16]];
        let others = alphabet.ranges[1..].iter().map(lanes).collect();
        Self { first: lanes(&alphabet.ranges[0]), others }
    }

    #[inline(always)]
    pub(super) fn end<S: Simd>(&self, simd: S, bytes: &[u8], mut at: usize) -> usize {
        loop {
            let block = u8x16::from_slice(simd, &load::<16>(bytes, at));
            let mut allowed = within(simd, block, &self.first);
            for range in &self.others {
                allowed |= within(simd, block, range);
            }
            if allowed != 0xFFFF {
                return at + allowed.trailing_ones() as usize;
            }
            at += 16;
        }
    }
}

#[inline(always)]
fn within<S: Simd>(simd: S, block: u8x16<S>, [first, more]: &[[u8; 16]; 2]) -> u64 {
    (block - u8x16::from_slice(simd, first)).simd_le(u8x16::from_slice(simd, more)).to_bitmask()
}

/// `None` unless all that the automaton can take is a match.
#[inline(always)]
pub(super) fn matched(automaton: &Automaton, bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut state = 1;
    loop {
        match automaton.next[state][usize::from(*bytes.get(at)?)] {
            0 => return automaton.accepts[state].then_some(at),
            next => (state, at) = (next as usize, at + 1),
        }
    }
}

/// A field's words in a hash table with linear probing. A word is a number, padded with zeros.
pub(super) struct Words {
    /// Each word with its place, or 0. The length is a power of two.
    table: Vec<(u128, i64)>,
    multiplier: u64,
}

impl Words {
    pub(super) const LONGEST: usize = 15;

    /// Of a few multipliers, it takes the one with which the fewest words collide.
    pub(super) fn new(words: &[String]) -> Self {
        let with = |attempt: u64| {
            let table = vec![(0, 0); (4 * words.len()).next_power_of_two()];
            let mut words_by_hash =
                Self { table, multiplier: 0x9E37_79B9_7F4A_7C15_u64.wrapping_mul(2 * attempt + 1) };
            let mut collisions = 0;
            for (word, place) in words.iter().zip(0..) {
                let key = u128::from_le_bytes(load(word.as_bytes(), 0));
                let (slot, probes) = words_by_hash.slot(key);
                words_by_hash.table[slot] = (key, place);
                collisions += probes;
            }
            (collisions, words_by_hash)
        };
        let attempts = if words.len() < 64 { 16 } else { 1 };
        (0..attempts).map(with).min_by_key(|it| it.0).expect("there is an attempt").1
    }

    /// Where a word is or would go, and how many others are in the way.
    #[inline(always)]
    fn slot(&self, key: u128) -> (usize, usize) {
        let folded = key as u64 ^ ((key >> 64) as u64).rotate_left(29);
        let home = folded.wrapping_mul(self.multiplier) >> (self.table.len().leading_zeros() + 1);
        let (mut slot, mut probes) = (home as usize, 0);
        while self.table[slot].0 != key && self.table[slot].0 != 0 {
            (slot, probes) = ((slot + 1) & (self.table.len() - 1), probes + 1);
        }
        (slot, probes)
    }

    /// The place of a word among the choices.
    #[inline(always)]
    pub(super) fn find<S: Simd>(&self, simd: S, bytes: &[u8], at: usize) -> Option<(i64, usize)> {
        let window = load::<16>(bytes, at);
        let length = u8x16::from_slice(simd, &window).simd_le(b' ').to_bitmask().trailing_zeros();
        let key = u128::from_le_bytes(window) & (1u128.checked_shl(8 * length)? - 1);
        let (found, place) = self.table[self.slot(key).0];
        (found != 0).then_some((place, at + length as usize))
    }
}
