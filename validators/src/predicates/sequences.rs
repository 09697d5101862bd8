//! Predicates on one array or string.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};

use super::Flaw;

/// Fewer keys are quicker to sort than to filter.
const WORTH_A_FILTER: usize = 256;

/// The first element that equals an earlier one, after that one. O(n log n), whatever the values.
pub(crate) fn repeated_integer(array: &[i64]) -> Option<(usize, usize)> {
    repeated_key(array.len(), |index| array[index])
}

pub(crate) fn repeated_key<K: Copy + Ord + Hash>(
    length: usize,
    key: impl Fn(usize) -> K,
) -> Option<(usize, usize)> {
    // Sorting the keys themselves is several times faster, and suffices for every valid input.
    let mut keys = if length < WORTH_A_FILTER {
        (0..length).map(&key).collect()
    } else {
        suspects(length, &key)
    };
    if keys.len() >= WORTH_A_FILTER {
        keys = suspects(keys.len(), |index| keys[index]);
    }
    keys.sort_unstable();
    if keys.windows(2).all(|pair| pair[0] != pair[1]) {
        return None;
    }
    repeated_by(length, |left, right| key(left).cmp(&key(right)))
}

/// The keys that share a bit of a Bloom filter with another: all that repeat, and one in 8 to 16
/// of the rest.
fn suspects<K: Hash>(length: usize, key: impl Fn(usize) -> K) -> Vec<K> {
    let (words, hasher) = (length.next_power_of_two() / 8, foldhash::fast::RandomState::default());
    let mut hashes: Vec<_> = (0..length).map(|index| hasher.hash_one(key(index)) as u32).collect();
    let place = |hash: u32| ((hash as usize / 64) & (words - 1), 1u64 << (hash % 64));
    // The bits that were hit once, and beside them those that were hit again.
    let mut filter = vec![[0u64; 2]; words];
    for &hash in &hashes {
        let (word, bit) = place(hash);
        let [once, again] = &mut filter[word];
        *again |= *once & bit;
        *once |= bit;
    }
    // The suspects' indices replace the hashes, without a branch. No input has 2^32 values.
    let mut count = 0;
    for index in 0..length {
        let (word, bit) = place(hashes[index]);
        hashes[count] = index as u32;
        count += usize::from(filter[word][1] & bit != 0);
    }
    hashes[..count].iter().map(|&index| key(index as usize)).collect()
}

pub(crate) fn repeated_by(
    length: usize,
    compare: impl Fn(usize, usize) -> Ordering,
) -> Option<(usize, usize)> {
    let mut indices: Vec<_> = (0..length).collect();
    indices.sort_by(|&left, &right| compare(left, right));
    let equal = indices.windows(2).filter(|pair| compare(pair[0], pair[1]).is_eq());
    equal.map(|pair| (pair[0], pair[1])).min_by_key(|&(_, later)| later)
}

/// O(n).
pub(crate) fn permutation(array: &[i64], first: i128) -> Option<Flaw> {
    let mut seen = vec![false; array.len()];
    array.iter().enumerate().find_map(|(index, &value)| {
        let place = usize::try_from(i128::from(value).saturating_sub(first)).ok();
        match place.and_then(|place| seen.get_mut(place)) {
            Some(seen) => {
                std::mem::replace(seen, true).then(|| Flaw::at(index, format!("{value} again")))
            }
            None => {
                Some(Flaw::at(index, format!("{value} among {} values from {first}", array.len())))
            }
        }
    })
}

/// O(n).
pub(crate) fn balanced(text: &[u8]) -> Option<Flaw> {
    const PAIRS: [(u8, u8); 3] = [(b'(', b')'), (b'[', b']'), (b'{', b'}')];
    let unmatched = |at: usize| {
        Flaw::at(at, format!("the `{}` at character {} unmatched", text[at] as char, at + 1))
    };
    let mut open = Vec::new();
    for (at, &symbol) in text.iter().enumerate() {
        match PAIRS.iter().find(|pair| symbol == pair.0 || symbol == pair.1) {
            Some(&(opening, _)) if symbol == opening => open.push(at),
            Some(&(opening, _)) if open.pop().is_none_or(|last| text[last] != opening) => {
                return Some(unmatched(at));
            }
            _ => {}
        }
    }
    open.pop().map(unmatched)
}

/// An interval that runs backward, or that meets another. O(n log n).
pub(crate) fn overlap(starts: &[i64], ends: &[i64], may_touch: bool) -> Option<Flaw> {
    let shown = |at: usize| format!("{}..{}", starts[at], ends[at]);
    if let Some(at) = (0..starts.len()).find(|&at| starts[at] > ends[at]) {
        return Some(Flaw::at(at, format!("the backward interval {}", shown(at))));
    }
    let mut sorted: Vec<_> = (0..starts.len()).map(|at| (starts[at], ends[at], at)).collect();
    sorted.sort_unstable();
    let meets =
        |pair: &&[(i64, i64, usize)]| pair[1].0 < pair[0].1 || pair[1].0 == pair[0].1 && !may_touch;
    let pair = sorted.windows(2).find(meets)?;
    let (earlier, later) = (pair[0].2.min(pair[1].2), pair[0].2.max(pair[1].2));
    Some(Flaw::at(
        later,
        format!("that {} meets {}, interval {}", shown(later), shown(earlier), earlier + 1),
    ))
}
