//! A column of short words, with no branch on a word's length, which no processor could predict.
//!
//! Each draw of a batch is first turned into a letter. A word is then a copy of some of those.

use std::ops::Range;

use super::program::{BLOCK, Draw, Ends, Instruction, Next, Operation, Program};
use crate::random::{Random, surely_below};

/// Words begin within so many draws, and the last may run on into the margin.
const BATCH: usize = 1024;
const MARGIN: usize = 2 * BLOCK;

pub(super) struct Words<'p> {
    letters: &'p [u8],
    shortest: usize,
    /// How many lengths there are.
    lengths: u64,
    /// The draws that each round spends before its word, each below the number of rounds left.
    idle: usize,
}

impl<'p> Words<'p> {
    /// If the program is one short word a line.
    pub(super) fn of(program: &'p Program, idle: usize) -> Option<Self> {
        let Program { instructions, next: Next::Finish(_) } = program else { return None };
        let [Instruction { operation: Operation::Letters { length, letters }, ends_line: true }] =
            &instructions[..]
        else {
            return None;
        };
        let Draw { ends: Ends([low, high]), is_uniform: true, .. } = length else { return None };
        let is_short = low.offset < high.offset && high.offset < BLOCK as i64 && idle < BLOCK;
        (low.factor == 0 && high.factor == 0 && is_short).then(|| {
            let lengths = high.offset.abs_diff(low.offset) + 1;
            Self { letters, shortest: low.offset as usize, lengths, idle }
        })
    }

    /// Writes most of the loop's last `rounds`, and gives the first that it has left.
    pub(super) fn write(
        &self,
        mut rounds: Range<usize>,
        random: &mut Random,
        out: &mut Vec<u8>,
    ) -> usize {
        while rounds.len() > BATCH
            && let Some(count) = self.batch(rounds.len(), random, out)
        {
            rounds.start += count;
        }
        rounds.start
    }

    /// How many words it has written. It changes nothing if some draw may have to be repeated.
    fn batch(&self, left: usize, random: &mut Random, out: &mut Vec<u8>) -> Option<usize> {
        let (mut draws, mut spelt) = ([0; BATCH + MARGIN], [0; BATCH + MARGIN]);
        let mut fill = |places: Range<usize>, mut random: Random| {
            for (draw, letter) in draws[places.clone()].iter_mut().zip(&mut spelt[places]) {
                *draw = random.word();
                *letter = self.letters[surely_below(*draw, self.letters.len() as u64)? as usize];
            }
            Some(random)
        };
        let mut after = fill(0..BATCH, random.clone())?;
        fill(BATCH..BATCH + MARGIN, after.clone())?;

        let (mut text, mut end, mut at, mut count) = ([0; BATCH + MARGIN], 0, 0, 0);
        while at < BATCH {
            for &draw in &draws[at..at + self.idle] {
                surely_below(draw, (left - count) as u64)?;
            }
            at += self.idle + 1;
            let length = self.shortest + surely_below(draws[at - 1], self.lengths)? as usize;
            text[end..end + BLOCK].copy_from_slice(&spelt[at..at + BLOCK]);
            text[end + length] = b'\n';
            (at, end, count) = (at + length, end + length + 1, count + 1);
        }
        (BATCH..at).for_each(|_| _ = after.word());
        *random = after;
        out.extend_from_slice(&text[..end]);
        Some(count)
    }
}
