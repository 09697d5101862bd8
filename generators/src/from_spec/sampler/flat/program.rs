//! The draws of one round, as a list of operations on registers. A register is a variable's value.

use caseforge_validators::ir::FieldId;
use caseforge_validators::{Decimal, write_integer, write_real};

use crate::from_spec::intervals::{Range, Variable};
use crate::from_spec::sampler::Sampler;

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

pub(super) enum Operation {
    /// Gives a field's variable a value. One that is not uniform is left to the sampler.
    Draw {
        field: FieldId,
        ends: Ends,
        is_uniform: bool,
    },
    Integer(Variable),
    /// With its space.
    Word(Vec<u8>),
    Choice {
        place: Variable,
        words: Vec<Vec<u8>>,
    },
    Letters {
        length: Variable,
        letters: Vec<u8>,
    },
    /// For each number of decimals from `fewest`: the range in units of the last.
    Real {
        fewest: i64,
        units: Vec<(i64, i64)>,
    },
    /// Draws one column after the other, unless it is steered to an end, and writes them as rows.
    Columns {
        rows: Linear,
        columns: Vec<(Ends, bool)>,
        ends_lines: bool,
    },
    EndLine,
}

pub(super) struct Program {
    pub(super) operations: Vec<Operation>,
    pub(super) next: Next,
}

pub(super) enum Next {
    /// A program for each value of a variable, from `first` up.
    Switch { variable: Variable, first: i64, cases: Vec<Program> },
    /// What the round has added to each of the loop's sums, if that follows a law.
    Finish(Vec<Option<Ends>>),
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

impl Program {
    /// Writes one round, and gives what it adds to the sums.
    pub(super) fn run(
        &self,
        sampler: &mut Sampler,
        registers: &mut [i64],
        out: &mut Vec<u8>,
    ) -> &[Option<Ends>] {
        let mut program = self;
        loop {
            program.operations.iter().for_each(|it| it.run(sampler, registers, out));
            program = match &program.next {
                Next::Switch { variable, first, cases } => {
                    &cases[(registers[*variable] - first) as usize]
                }
                Next::Finish(added) => return added,
            };
        }
    }
}

impl Operation {
    #[inline]
    fn run(&self, sampler: &mut Sampler, registers: &mut [i64], out: &mut Vec<u8>) {
        let random = &mut *sampler.random;
        match self {
            Self::Draw { field, ends, is_uniform } => {
                registers[field.0] = match ends.values(registers) {
                    (low, high) if low == high => low,
                    (low, high) if *is_uniform => random.between(low, high),
                    _ => sampler.suggest(*field, ends.range(registers)) as i64,
                }
            }
            Self::Integer(variable) => write_integer(out, registers[*variable]),
            Self::Word(word) => out.extend_from_slice(word),
            Self::Choice { place, words } => {
                out.extend_from_slice(&words[registers[*place] as usize])
            }
            Self::Letters { length, letters } => {
                let length = registers[*length] as usize;
                let mut own = random.clone();
                out.extend((0..length).map(|_| own.pick(letters)));
                out.extend((length > 0).then_some(b' '));
                *random = own;
            }
            Self::Real { fewest, units } => {
                let at = random.within(0..=units.len() - 1);
                let units = random.between(units[at].0, units[at].1).into();
                write_real(
                    out,
                    Decimal::new(units, *fewest as u32 + at as u32).expect("there are at most 18"),
                );
            }
            Self::Columns { rows, columns, ends_lines } => {
                let rows = rows.value(registers) as usize;
                let mut draw = |(ends, is_drawn): &(Ends, bool)| match ends.values(registers) {
                    (low, high) if *is_drawn => random.between(low, high),
                    (end, _) => end,
                };
                // The last column can be drawn as it is written.
                let Some((last, others)) = columns.split_last() else { return };
                let mut earlier = Vec::with_capacity(rows * others.len());
                others.iter().for_each(|column| earlier.extend((0..rows).map(|_| draw(column))));
                for row in 0..rows {
                    (0..others.len())
                        .for_each(|column| write_integer(out, earlier[column * rows + row]));
                    write_integer(out, draw(last));
                    if *ends_lines {
                        end_line(out);
                    }
                }
            }
            Self::EndLine => end_line(out),
        }
    }
}
