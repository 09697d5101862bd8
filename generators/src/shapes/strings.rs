//! Strings over a list of letters.

use super::Shape;
use super::arrays::Array;
use crate::random::Random;

#[rustfmt::skip]
pub(crate) const SHAPES: &[Shape] = &[
    Shape::Uniform, Shape::Sorted, Shape::Constant, Shape::Few, Shape::Periodic, Shape::Palindrome,
    Shape::Fibonacci, Shape::ThueMorse,
];

/// Those of arrays, over the places of the letters in their alphabet.
#[rustfmt::skip]
pub(crate) const ARRAY_SHAPES: &[Shape] = &[
    Shape::Reversed, Shape::Blocks, Shape::Pairs, Shape::Skewed, Shape::Mountain, Shape::Permutation,
    Shape::LongHead, Shape::LongMiddle, Shape::LongTail,
];

pub(crate) const BRACKET_SHAPES: &[Shape] = &[Shape::Brackets, Shape::Nested, Shape::Flat];

const BRACKETS: [[u8; 2]; 3] = [*b"()", *b"[]", *b"{}"];

/// The kinds of bracket of which `letters` has both halves.
pub(crate) fn bracket_pairs(letters: &[u8]) -> Vec<[u8; 2]> {
    BRACKETS.into_iter().filter(|pair| pair.iter().all(|half| letters.contains(half))).collect()
}

pub(crate) fn is_bracket(letter: u8) -> bool {
    BRACKETS.as_flattened().contains(&letter)
}

/// `parameter` is the period, or how many letters are few.
pub(crate) fn sample(
    shape: Shape,
    length: usize,
    letters: &[u8],
    parameter: Option<usize>,
    random: &mut Random,
) -> Vec<u8> {
    let uniform = |length: usize, letters: &[u8], random: &mut Random| -> Vec<u8> {
        let mut word = vec![0; length];
        random.fill(&mut word, |random, _| random.pick(letters));
        word
    };
    let some = |count: usize, random: &mut Random| -> Vec<u8> {
        let mut letters = letters.to_vec();
        random.shuffle(&mut letters);
        letters.into_iter().cycle().take(count).collect()
    };
    match shape {
        Shape::Constant => vec![random.pick(letters); length],
        Shape::Few => {
            uniform(length, &some(parameter.unwrap_or(2).min(letters.len()), random), random)
        }
        Shape::Periodic => {
            let period =
                parameter.unwrap_or_else(|| 2 + random.magnitude(length as u64 / 4) as usize);
            uniform(period.min(length), letters, random).into_iter().cycle().take(length).collect()
        }
        Shape::Fibonacci => {
            let (mut word, mut before) = (some(2, random), 1);
            while word.len() < length {
                let grown = word.len();
                word.extend_from_within(..before);
                before = grown;
            }
            word.truncate(length);
            word
        }
        Shape::ThueMorse => {
            let two = some(2, random);
            (0..length).map(|at| two[at.count_ones() as usize % 2]).collect()
        }
        Shape::Brackets | Shape::Nested | Shape::Flat => brackets(shape, length, letters, random),
        _ if ARRAY_SHAPES.contains(&shape) => {
            let places = Array { length, low: 0, high: letters.len() as i64 - 1, distinct: false };
            places
                .sample(shape, parameter, random)
                .into_iter()
                .map(|at| letters[at as usize])
                .collect()
        }
        _ => {
            let mut word = uniform(length, letters, random);
            match shape {
                Shape::Sorted => word.sort_unstable(),
                Shape::Palindrome => {
                    (0..length / 2).for_each(|at| word[length - 1 - at] = word[at])
                }
                _ => {}
            }
            word
        }
    }
}

/// Other letters, if there are any, are strewn among the brackets and make up an odd length.
fn brackets(shape: Shape, length: usize, letters: &[u8], random: &mut Random) -> Vec<u8> {
    let kinds = bracket_pairs(letters);
    let others: Vec<_> = letters.iter().copied().filter(|&letter| !is_bracket(letter)).collect();
    let pairs = match (kinds.is_empty(), others.is_empty()) {
        (true, _) => 0,
        (false, false) if shape == Shape::Brackets => random.within(length / 4..=length / 2),
        _ => length / 2,
    };
    let (mut word, mut closers) = (Vec::with_capacity(length), Vec::new());
    let mut left = 2 * pairs as u64;
    while word.len() < length {
        if random.below((length - word.len()) as u64) >= left {
            word.push(random.pick(if others.is_empty() { letters } else { &others }));
            continue;
        }
        let depth = closers.len() as u64;
        let close = match shape {
            Shape::Nested => depth == left,
            Shape::Flat => depth > 0,
            // The share of all completions that close here (Arnold and Sleep, 1980).
            _ => random.below(2 * left * (depth + 1)) < depth * (left + depth + 2),
        };
        if close {
            word.extend(closers.pop());
        } else {
            let [opener, closer] = random.pick(&kinds);
            word.push(opener);
            closers.push(closer);
        }
        left -= 1;
    }
    word
}
