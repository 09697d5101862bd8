//! Reads many integers at once.
//!
//! A batch takes two passes. The first finds the separators and checks the spelling, 64 bytes at a
//! time. With its end known no token waits for another, so the second converts eight at a time.

use fearless_simd::{Level, dispatch, i16x32, i64x8, prelude::*, u8x64, u16x32, u64x8};

use crate::value::load_block;

/// With fewer rounds than this, setting up costs more than it saves.
pub(super) const WORTHWHILE: usize = 8;

/// The most tokens in a batch.
const BATCH: usize = 512;

/// The bytes of the longest token, in whole words.
const LONGEST: usize = 24;

/// Where each token of a batch starts, and then the next batch. A block may add 64 too many.
type Starts = [u16; 1 + BATCH + 64];

pub(super) struct Column {
    pub(super) values: Vec<i64>,
    low: i64,
    high: i64,
}

impl Column {
    pub(super) fn new((low, high): (i128, i128)) -> Self {
        // No value that is read here reaches either end of 64 bits.
        let [low, high] = [low, high].map(|end| end.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        Self { values: Vec::new(), low, high }
    }

    /// Appends the value of every `stride`th token, and tells whether all were valid.
    #[inline(always)]
    fn append<S: Simd>(&mut self, simd: S, tokens: &Tokens<'_>) -> bool {
        if -10_000_000 < self.low && self.high < 100_000_000 {
            self.append_words::<S, 1>(simd, tokens)
        } else if -1_000_000_000_000_000 < self.low && self.high < 10_000_000_000_000_000 {
            self.append_words::<S, 2>(simd, tokens)
        } else {
            self.append_words::<S, 3>(simd, tokens)
        }
    }

    /// The same for tokens that fit in `WORDS` words. Each lane of a vector has one token.
    #[inline(always)]
    fn append_words<S: Simd, const WORDS: usize>(&mut self, simd: S, tokens: &Tokens<'_>) -> bool {
        let text = &tokens.text[LONGEST - 8 * WORDS..];
        let mut wrong = i64x8::splat(simd, 0).simd_ne(0);
        for first in (0..tokens.count).step_by(8) {
            let (mut words, mut lengths) = ([[0; 8]; WORDS], [0; 8]);
            for lane in 0..8 {
                // Spare lanes repeat the last token.
                let at = (first + lane).min(tokens.count - 1) * tokens.stride;
                let end = usize::from(tokens.starts[at + 1] - 1);
                let window = &text[end..end + 8 * WORDS];
                lengths[lane] = end as u64 - u64::from(tokens.starts[at]);
                for (words, word) in words.iter_mut().zip(window.as_chunks().0) {
                    words[lane] = u64::from_le_bytes(*word);
                }
            }
            let lengths = u64x8::from_slice(simd, &lengths);
            wrong |= lengths.simd_gt(8 * WORDS as u64);
            let lengths: u8x64<S> = (lengths * 0x0101_0101_0101_0101).bitcast();

            let zero = u8x64::splat(simd, 0);
            let (mut sizes, mut signs) = (i64x8::splat(simd, 0), zero);
            for (index, words) in words.iter().enumerate() {
                let following = 8 * (WORDS - 1 - index) as u8;
                let from_end: u8x64<S> = u64x8::splat(simd, 0x0102_0304_0506_0708).bitcast();
                let in_token = (from_end + following).simd_le(lengths);
                let bytes = in_token.select(u64x8::from_slice(simd, words).bitcast(), zero);
                signs |= bytes.simd_eq(b'-').select(bytes, zero);
                let digits = eight_digits(simd, bytes.saturating_sub(b'0'));
                if following == 16 {
                    // More could overflow.
                    wrong |= digits.simd_gt(921);
                }
                sizes = sizes * 100_000_000 + digits;
            }
            let values = signs.bitcast::<i64x8<S>>().simd_eq(0).select(sizes, -sizes);
            wrong |= values.simd_lt(self.low) | values.simd_gt(self.high);
            match tokens.count - first {
                8.. => self.values.extend_from_slice(values.as_array()),
                left => self.values.extend_from_slice(&values.to_array()[..left]),
            }
        }
        !wrong.any_true()
    }
}

/// The tokens of one column in one batch.
struct Tokens<'a> {
    /// The batch, after [`LONGEST`] bytes of anything.
    text: &'a [u8],
    starts: &'a [u16],
    stride: usize,
    count: usize,
}

/// How integers follow each other. They go to the columns in turn.
#[derive(Clone, Copy)]
pub(super) struct Round {
    /// How many a round has: a multiple of the number of columns.
    pub(super) width: usize,
    /// Whether a newline follows a round. Every other separator is a space.
    pub(super) is_line: bool,
}

/// Reads up to `rounds` rounds from `offset` on, and stops before a batch that is not plainly
/// valid. Gives the rounds that it took, and the offset after them.
pub(super) fn read(
    level: Level,
    text: &[u8],
    mut offset: usize,
    round: Round,
    rounds: usize,
    columns: &mut [Column],
) -> (usize, usize) {
    // The arithmetic on lanes takes the first byte for the lowest.
    if cfg!(target_endian = "big") || round.width > BATCH {
        return (0, offset);
    }
    // A count that claims more than the file holds must not reserve memory.
    let room =
        rounds.saturating_mul(round.width).min((text.len() - offset) / 2) / columns.len() + 1;
    columns.iter_mut().for_each(|column| column.values.reserve(room));
    let mut starts = [0; _];
    let mut done = 0;
    while done < rounds {
        let count = (rounds - done).min(BATCH / round.width);
        let before = columns[0].values.len();
        let Some(length) =
            dispatch!(level, simd => batch(simd, text, offset, round, count, columns, &mut starts))
        else {
            columns.iter_mut().for_each(|column| column.values.truncate(before));
            break;
        };
        done += count;
        offset += length;
    }
    (done, offset)
}

/// Appends `rounds` rounds, and gives their length in bytes if all were valid.
#[inline(always)]
fn batch<S: Simd>(
    simd: S,
    text: &[u8],
    offset: usize,
    round: Round,
    rounds: usize,
    columns: &mut [Column],
    starts: &mut Starts,
) -> Option<usize> {
    let count = rounds * round.width;
    if !find_starts(simd, &text[offset..], count, starts) {
        return None;
    }
    let bytes = &text[offset..][..starts[count].into()];
    let lines = if round.is_line { rounds } else { 0 };
    // With each newline in its place, a count shows that the other separators are spaces.
    let is_ended = |line: usize| bytes[usize::from(starts[line * round.width]) - 1] == b'\n';
    if !(1..lines + 1).all(is_ended) || memchr::memchr_iter(b' ', bytes).count() != count - lines {
        return None;
    }

    // Loads end where a token does, so they reach back before the first.
    let padded;
    let text = match offset.checked_sub(LONGEST) {
        Some(lead) => &text[lead..],
        None => {
            padded = [&[0; LONGEST], bytes].concat();
            &padded
        }
    };
    let (stride, count) = (columns.len(), count / columns.len());
    for (index, column) in columns.iter_mut().enumerate() {
        if !column.append(simd, &Tokens { text, starts: &starts[index..], stride, count }) {
            return None;
        }
    }
    Some(bytes.len())
}

/// Finds `count` tokens, and tells whether each is an integer in canonical form. Any byte that is
/// no digit or minus ends a token.
#[inline(always)]
fn find_starts<S: Simd>(simd: S, text: &[u8], count: usize, starts: &mut Starts) -> bool {
    // Each mask of the block before. The text begins as if after a separator.
    let (mut last_ends, mut last_signs, mut last_lone) = (1 << 63, 0, 0);
    let after = |mask: u64, last: u64| mask << 1 | last >> 63;
    let mut found = 0;
    for offset in (0..text.len().min(count * (LONGEST + 1))).step_by(64) {
        let block = load_block(simd, &text[offset..]);
        let digits = (block - b'0').simd_le(9).to_bitmask();
        let zeros = block.simd_eq(b'0').to_bitmask();
        let signs = block.simd_eq(b'-').to_bitmask();
        let mut ends = !(digits | signs);
        let firsts = after(ends, last_ends);
        // A token that starts with 0 must end there.
        let lone = firsts & zeros;
        let wrong = firsts & ends
            | signs & !firsts
            | after(signs, last_signs) & (ends | zeros)
            | after(lone, last_lone) & digits;
        (last_ends, last_signs, last_lone) = (ends, signs, lone);

        // What follows the last token may be anything, so only the ends before a fault count.
        ends &= wrong.wrapping_sub(1) & !wrong;
        let more = ends.count_ones() as usize;
        // Whole groups, so that the number of steps is easy to predict.
        for group in starts[1 + found..][..64].as_chunks_mut::<8>().0 {
            for start in group {
                *start = offset as u16 + ends.trailing_zeros() as u16 + 1;
                ends &= ends.wrapping_sub(1);
            }
            if ends == 0 {
                break;
            }
        }
        found += more;
        if found >= count || wrong != 0 {
            break;
        }
    }
    // The padding of the last block ends no token.
    found >= count && starts[count] as usize <= text.len()
}

/// The number that the eight digits in each lane spell.
#[inline(always)]
fn eight_digits<S: Simd>(simd: S, digits: u8x64<S>) -> i64x8<S> {
    // Digits join into pairs, pairs into fours, and fours into the value.
    let pairs: i16x32<S> = ((digits.bitcast::<u16x32<S>>() * (10 << 8 | 1)) >> 8).bitcast();
    let hundreds: i16x32<S> = u64x8::splat(simd, 0x0001_0064_0001_0064).bitcast();
    let fours: u64x8<S> = pairs.pairwise_dot_product(hundreds).bitcast();
    let myriads: i16x32<S> = u64x8::splat(simd, 1 << 16 | 10_000).bitcast();
    (fours | fours >> 16).bitcast::<i16x32<S>>().pairwise_dot_product(myriads).bitcast()
}
