//! The draws of one round, as a list of operations on registers. A register is a variable's value.

use caseforge_validators::ir::{FieldId, Spelling};
use caseforge_validators::{Decimal, write_integer, write_real};

use crate::from_spec::intervals::{Range, Variable};
use crate::from_spec::sampler::Sampler;
use crate::random::Random;

pub(super) const BLOCK: usize = 16;

/// `factor * registers[variable] + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Linear {
    pub(super) variable: Variable,
    pub(super) factor: i64,
    pub(super) offset: i64,
}

/// A range that follows the registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ends(pub(super) [Linear; 2]);

/// Gives a field's variable a value. One that is not uniform is left to the sampler.
pub(super) struct Draw {
    pub(super) field: FieldId,
    pub(super) ends: Ends,
    pub(super) is_uniform: bool,
}

/// A word with its space, in blocks of one size, which take no call to copy.
pub(super) struct Word {
    blocks: Vec<[u8; BLOCK]>,
    length: usize,
}

pub(super) enum Operation {
    Integer(Draw),
    Word(Word),
    Choice {
        place: Draw,
        words: Vec<Word>,
    },
    Letters {
        length: Draw,
        letters: Vec<u8>,
    },
    /// For each number of decimals from `fewest`: the range in units of the last.
    Real {
        fewest: i64,
        units: Vec<(i64, i64)>,
    },
    /// Draws one column after the other, and writes them as rows.
    Columns {
        rows: Linear,
        columns: Vec<Column>,
        ends_lines: bool,
    },
    /// A token with signs or leading zeros.
    Spelt(Box<(Spelling, Operation)>),
}

/// The end of a line is no operation of its own, since choosing one costs as much as a short token.
pub(super) struct Instruction {
    pub(super) operation: Operation,
    pub(super) ends_line: bool,
}

pub(super) struct Column {
    pub(super) ends: Ends,
    /// Else it is steered to an end, and takes the first.
    pub(super) is_drawn: bool,
}

pub(super) struct Program {
    pub(super) instructions: Vec<Instruction>,
    pub(super) next: Next,
}

pub(super) enum Next {
    /// A program for each value of a variable, from `first` up.
    Switch { variable: Variable, first: i64, cases: Vec<Program> },
    /// What the round has added to each of the loop's sums, if that follows a law.
    Finish(Vec<Option<Ends>>),
}

impl From<Operation> for Instruction {
    fn from(operation: Operation) -> Self {
        Self { operation, ends_line: false }
    }
}

impl Linear {
    #[inline]
    pub(super) fn value(self, registers: &[i64]) -> i64 {
        self.factor.wrapping_mul(registers[self.variable]).wrapping_add(self.offset)
    }
}

impl Ends {
    #[inline]
    fn values(&self, registers: &[i64]) -> (i64, i64) {
        (self.0[0].value(registers), self.0[1].value(registers))
    }

    pub(super) fn range(&self, registers: &[i64]) -> Range {
        let (low, high) = self.values(registers);
        Range { low: low.into(), high: high.into() }
    }
}

/// Every token has a space after it, which the end of the line takes back.
#[inline]
pub(super) fn end_line(out: &mut Vec<u8>) {
    match out.last_mut() {
        Some(last @ b' ') => *last = b'\n',
        _ => out.push(b'\n'),
    }
}

/// On its own, this loop has the processor's registers to itself.
#[inline(never)]
fn spell(word: &mut [u8], letters: &[u8], random: &mut Random) {
    random.fill(word, |random, _| random.pick(letters));
}

impl Column {
    #[inline(always)]
    fn draw(&self, registers: &[i64], random: &mut Random) -> i64 {
        let (low, high) = self.ends.values(registers);
        if self.is_drawn { random.between(low, high) } else { low }
    }
}

impl Word {
    pub(super) fn new(word: &str) -> Self {
        let mut text = [word, if word.is_empty() { "" } else { " " }].concat().into_bytes();
        let length = text.len();
        text.resize(length.next_multiple_of(BLOCK), 0);
        Self { blocks: text.as_chunks().0.into(), length }
    }

    #[inline(always)]
    fn write(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        self.blocks.iter().for_each(|block| out.extend_from_slice(block));
        out.truncate(end);
    }
}

/// What a program works on.
pub(super) struct Machine<'m, 'a> {
    pub(super) sampler: &'m mut Sampler<'a>,
    pub(super) registers: &'m mut [i64],
    pub(super) out: &'m mut Vec<u8>,
}

impl Program {
    /// Writes these rounds, and gives what the last adds to the sums. `before` starts each.
    #[inline(always)]
    pub(super) fn run(
        &self,
        machine: &mut Machine,
        rounds: std::ops::Range<usize>,
        before: impl Fn(&mut Random, usize),
    ) -> &[Option<Ends>] {
        // A copy of the state can stay in the processor's registers.
        let (mut random, mut sums) = (machine.sampler.random.clone(), &[][..]);
        let index = machine.sampler.model.regions[machine.sampler.region].index;
        for round in rounds {
            before(&mut random, round);
            machine.registers[index] = round as i64 + 1;
            let mut program = self;
            sums = loop {
                for Instruction { operation, ends_line } in &program.instructions {
                    operation.run(machine, &mut random);
                    if *ends_line {
                        end_line(machine.out);
                    }
                }
                program = match &program.next {
                    Next::Switch { variable, first, cases } => {
                        &cases[(machine.registers[*variable] - first) as usize]
                    }
                    Next::Finish(added) => break added,
                };
            };
        }
        *machine.sampler.random = random;
        sums
    }
}

impl Draw {
    #[inline(always)]
    fn run(&self, Machine { sampler, registers, .. }: &mut Machine, random: &mut Random) -> i64 {
        let value = match self.ends.values(registers) {
            (low, high) if low == high => low,
            (low, high) if self.is_uniform => random.between(low, high),
            _ => {
                std::mem::swap(sampler.random, random);
                let value = sampler.suggest(self.field, self.ends.range(registers));
                std::mem::swap(sampler.random, random);
                value as i64
            }
        };
        registers[self.field.0] = value;
        value
    }
}

impl Operation {
    #[inline(always)]
    fn run(&self, machine: &mut Machine, random: &mut Random) {
        match self {
            Self::Integer(draw) => {
                let value = draw.run(machine, random);
                write_integer(machine.out, value);
            }
            Self::Word(word) => word.write(machine.out),
            Self::Choice { place, words } => {
                words[place.run(machine, random) as usize].write(machine.out)
            }
            Self::Letters { length, letters } => {
                let (length, out) = (length.run(machine, random) as usize, &mut *machine.out);
                let start = out.len();
                // The spaces that are left over end the word.
                (0..=length / BLOCK).for_each(|_| out.extend_from_slice(&[b' '; BLOCK]));
                spell(&mut out[start..start + length], letters, random);
                out.truncate(start + length + usize::from(length > 0));
            }
            Self::Real { fewest, units } => {
                let at = random.within(0..=units.len() - 1);
                let units = random.between(units[at].0, units[at].1).into();
                write_real(
                    machine.out,
                    Decimal::new(units, *fewest as u32 + at as u32).expect("there are at most 18"),
                );
            }
            Self::Columns { rows, columns, ends_lines } => {
                let Machine { registers, out, .. } = machine;
                let rows = rows.value(registers) as usize;
                // The last column can be drawn as it is written.
                let Some((last, others)) = columns.split_last() else { return };
                let mut earlier = Vec::new();
                for column in others {
                    for _ in 0..rows {
                        earlier.push(column.draw(registers, random));
                    }
                }
                for row in 0..rows {
                    for column in 0..others.len() {
                        write_integer(out, earlier[column * rows + row]);
                    }
                    write_integer(out, last.draw(registers, random));
                    if *ends_lines {
                        end_line(out);
                    }
                }
            }
            Self::Spelt(token) => {
                // The caller's state stays in the processor's registers only if no call can reach it.
                *random = token.1.run_spelt(&token.0, machine, random.clone());
            }
        }
    }

    #[inline(never)]
    fn run_spelt(&self, spelling: &Spelling, machine: &mut Machine, mut random: Random) -> Random {
        let start = spelling.begin(machine.out, false);
        self.run(machine, &mut random);
        spelling.end(machine.out, start);
        random
    }
}
