//! Formats columns of integers, with no branch on a number's length or sign.
//!
//! A batch is written from its end to its start. Each number is stored with leading zeros, as wide
//! as the widest of its batch, and the number before it then overwrites them.

use std::ops::Range;

/// Numbers in a batch, whose text stays in the nearest cache.
const BATCH: usize = 512;

/// Room for a sign, five groups of four digits and a separator.
const WINDOW: usize = 22;

/// The four digits of each number below 10,000.
static GROUPS: [[u8; 4]; 10_000] = {
    let mut table = [[0; 4]; 10_000];
    let mut at = 0;
    while at < 4 * 10_000 {
        table[at / 4][at % 4] = b'0' + (at / 4 / [1000, 100, 10, 1][at % 4] % 10) as u8;
        at += 1;
    }
    table
};

/// By the place of a number's highest bit: its fewest digits, and from where it has one more.
static LENGTHS: [(u8, u64); 64] = {
    let mut table = [(0, 0); 64];
    let mut bit = 0;
    while bit < 64 {
        let digits = (1u64 << bit).ilog10() + 1;
        table[bit] = (digits as u8, 10u64.pow(digits));
        bit += 1;
    }
    table
};

fn digits(size: u64) -> usize {
    let (fewest, step) = LENGTHS[(size | 1).ilog2() as usize];
    usize::from(fewest) + usize::from(size >= step)
}

/// Appends the last `count` digits of a number, with leading zeros if it has fewer.
#[inline(always)]
pub(super) fn push_digits(out: &mut Vec<u8>, size: u64, count: usize) {
    const EIGHT: u64 = 100_000_000;
    // All eight are stored, as a copy of fixed length needs no call.
    let mut push = |size: u64, count: usize| {
        let [high, low] = [size / 10_000 % 10_000, size % 10_000]
            .map(|group| u64::from(u32::from_le_bytes(GROUPS[group as usize])));
        let end = out.len() + count;
        out.extend_from_slice(&((high | low << 32) >> (64 - 8 * count)).to_le_bytes());
        out.truncate(end);
    };
    if count > 16 {
        push(size / EIGHT / EIGHT, count - 16);
    }
    if count > 8 {
        push(size / EIGHT % EIGHT, (count - 8).min(8));
    }
    push(size % EIGHT, count.min(8));
}

/// Appends one number, where there are too few for a batch.
#[inline]
pub(super) fn push(out: &mut Vec<u8>, is_negative: bool, size: u64) {
    out.push(b'-');
    out.truncate(out.len() - usize::from(!is_negative));
    push_digits(out, size, digits(size));
}

/// Appends a number and a space in one store, unless it has more than twelve digits.
#[inline(always)]
pub(super) fn push_spaced(out: &mut Vec<u8>, value: i64) {
    const ZEROS: u128 = u128::from_le_bytes([b'0'; 16]);
    let size = value.unsigned_abs();
    if size >= 1_000_000_000_000 {
        push(out, value < 0, size);
        return out.push(b' ');
    }
    let group = |group: u64| u128::from(u32::from_le_bytes(GROUPS[group as usize]));
    let (high, rest) = (size / 100_000_000, size % 100_000_000);
    // A zero that the sign may replace, the digits, and the space.
    let text = u128::from(b'0')
        | group(high) << 8
        | group(rest / 10_000) << 40
        | group(rest % 10_000) << 72
        | u128::from(b' ') << 104;
    let skipped = ((text ^ ZEROS) | 1 << 96).trailing_zeros() / 8 - u32::from(value < 0);
    let text = text >> (8 * skipped) ^ (u128::from(value < 0) * u128::from(b'0' ^ b'-'));
    let end = out.len() + 14 - skipped as usize;
    out.extend_from_slice(&text.to_le_bytes());
    out.truncate(end);
}

/// Appends the rows of one or more columns of one length, with a space between the numbers of a row
/// and `end` after each row.
pub(super) fn append(out: &mut Vec<u8>, columns: &[&[i64]], end: u8) {
    let (rows, step) = (columns[0].len(), BATCH.div_ceil(columns.len()));
    for first in (0..rows).step_by(step) {
        let batch = first..rows.min(first + step);
        let values = columns.iter().flat_map(|column| &column[batch.clone()]);
        let widest = digits(values.fold(0, |bits, value| bits | value.unsigned_abs()));
        let row_room = columns.len() * (widest + 2);
        // Later batches are most likely as wide, so the first makes room for all.
        out.reserve((rows - first) * row_room + WINDOW);
        let start = out.len();
        out.resize(start + batch.len() * row_room + WINDOW, 0);
        let spell = match widest {
            ..=4 => spell::<1>,
            5..=8 => spell::<2>,
            9..=12 => spell::<3>,
            _ => spell::<5>,
        };
        let spare = spell(&mut out[start..], columns, batch, end);
        out.drain(start..start + spare);
    }
}

/// Fills the end of `text` with numbers of at most `WIDTH` groups, and tells where they start.
fn spell<const WIDTH: usize>(
    text: &mut [u8],
    columns: &[&[i64]],
    rows: Range<usize>,
    end: u8,
) -> usize {
    let mut start = text.len();
    let mut prepend = |value: i64, separator: u8| {
        let window: &mut [u8; WINDOW] = text[..start].last_chunk_mut().expect("room was made");
        let mut rest = value.unsigned_abs();
        let length = digits(rest) + 1;
        window[WINDOW - 1] = separator;
        for (place, group) in window[..WINDOW - 1].rchunks_exact_mut(4).take(WIDTH).enumerate() {
            let last = if place + 1 < WIDTH { rest % 10_000 } else { rest };
            group.copy_from_slice(&GROUPS[last as usize]);
            rest /= 10_000;
        }
        window[WINDOW - 1 - length] = b'-';
        start -= length + usize::from(value < 0);
    };
    match columns {
        [only] => only[rows].iter().rev().for_each(|&value| prepend(value, end)),
        _ => {
            for row in rows.rev() {
                let mut separator = end;
                for column in columns.iter().rev() {
                    prepend(column[row], std::mem::replace(&mut separator, b' '));
                }
            }
        }
    }
    start
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn assert_plain(columns: &[&[i64]], end: char) {
        let mut plain = String::from("before ");
        for row in 0..columns[0].len() {
            let numbers: Vec<_> = columns.iter().map(|column| column[row].to_string()).collect();
            plain.extend([numbers.join(" "), end.to_string()]);
        }
        let mut text = b"before ".to_vec();
        append(&mut text, columns, end as u8);
        assert_eq!(String::from_utf8(text).unwrap(), plain);
        for &value in columns[0] {
            let mut single = Vec::new();
            push(&mut single, value < 0, value.unsigned_abs());
            push_spaced(&mut single, value);
            assert_eq!(single, format!("{value}{value} ").as_bytes());
        }
    }

    #[test]
    fn each_length_starts_and_ends_in_its_place() {
        let powers = (0..19).map(|power| 10i64.pow(power)).chain((0..63).map(|power| 1 << power));
        let near = powers.flat_map(|power| [power - 1, power, 1 - power, -power]);
        for value in near.chain([i64::MIN, i64::MAX]) {
            assert_plain(&[&[value; 3]], ' ');
        }
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn batches_agree_with_single_numbers(
            words in prop::collection::vec((any::<i64>(), 0..64u32), 0..3 * BATCH),
            least_shift in 0..64u32,
            count in prop_oneof![1..5usize, Just(BATCH + 1)],
            end in prop_oneof![Just(' '), Just('\n')],
        ) {
            let values: Vec<_> =
                words.iter().map(|&(word, shift)| word >> shift.max(least_shift)).collect();
            let rows = values.len() / count;
            let columns: Vec<_> = (0..count).map(|at| &values[at * rows..][..rows]).collect();
            assert_plain(&columns, end);
        }
    }
}
