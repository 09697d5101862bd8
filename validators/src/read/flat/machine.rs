//! The loop that runs a program.

use std::ops::{Index, IndexMut};

use fearless_simd::{Level, Simd, dispatch};

use super::ops::{Op, Program, Range, Register, Registers, Rounds};
use super::stores::{Interner, Store};
use super::tokens;
use crate::ir::{Arithmetic, Function, Kind, Pattern, gcd};
use crate::read::Reader;
use crate::read::scanner::Scanner;
use crate::{Record, Spec};

/// With fewer rounds than this, the ops are quicker than reading in bulk.
const WORTH_BULK: i64 = 24;

pub(super) struct Machine<'a> {
    /// For what is delegated. Its scanner is moved to the machine's offset first.
    pub(super) reader: Reader<'a>,
    pub(super) level: Level,
    pub(super) registers: RegisterFile,
    /// For each field, the integers that have not yet moved to the scope.
    pub(super) columns: Vec<Vec<i64>>,
    /// The kept rounds of the open `repeat`s.
    pub(super) rounds: Vec<Record>,
    pub(super) stores: Vec<Store>,
    pub(super) texts: Interner<&'a [u8]>,
    pub(super) pairs: Interner<[i64; 2]>,
}

pub(super) struct RegisterFile(Registers);

impl Index<Register> for RegisterFile {
    type Output = i64;

    #[inline(always)]
    fn index(&self, register: Register) -> &i64 {
        &self.0[usize::from(register)]
    }
}

impl IndexMut<Register> for RegisterFile {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut i64 {
        &mut self.0[usize::from(register)]
    }
}

impl RegisterFile {
    #[inline(always)]
    pub(super) fn pair(&self, [left, right]: [Register; 2]) -> [i64; 2] {
        [self[left], self[right]]
    }

    /// Sets a register, if the value is in range.
    #[inline(always)]
    fn admit(&mut self, to: Register, value: i64, [low, high]: Range) -> Option<()> {
        (self[low] <= value && value <= self[high]).then(|| self[to] = value)
    }

    /// A real as one number that keeps the order.
    #[inline(always)]
    fn real(&self, [floor, rest]: [Register; 2]) -> i128 {
        i128::from(self[floor]) << 64 | i128::from(self[rest] as u64)
    }

    #[inline(always)]
    fn next(&mut self, rounds: &Rounds) -> usize {
        if self[rounds.round] < self[rounds.last] {
            self[rounds.round] += 1;
            return rounds.body as usize;
        }
        rounds.exit as usize
    }
}

pub(super) fn run<'a>(
    spec: &'a Spec,
    program: &'a Program,
    bytes: &'a [u8],
    level: Level,
) -> Option<Record> {
    let mut machine = Machine {
        reader: Reader { level: Some(level), ..Reader::new(spec, Scanner::strict(bytes)) },
        level,
        registers: RegisterFile(program.registers),
        columns: vec![Vec::new(); spec.fields().len()],
        rounds: Vec::new(),
        stores: spec.states().iter().map(|state| Store::new(state.container)).collect(),
        texts: Interner::new(),
        pairs: Interner::new(),
    };
    dispatch!(level, simd => machine.execute(simd, &program.ops, bytes))?;
    Some(machine.reader.scope.leave().into_owned())
}

/// Where the next token starts.
#[inline(always)]
fn token_start(bytes: &[u8], at: usize, mid_line: bool) -> Option<usize> {
    match mid_line {
        true => (*bytes.get(at)? == b' ').then_some(at + 1),
        false => Some(at),
    }
}

impl<'a> Machine<'a> {
    #[inline(always)]
    fn execute<S: Simd>(&mut self, simd: S, ops: &'a [Op], bytes: &'a [u8]) -> Option<()> {
        let (mut next, mut at, mut mid_line) = (0, 0, false);
        loop {
            let (op, registers) = (&ops[next], &mut self.registers);
            next += 1;
            match op {
                Op::Natural { to, range } => {
                    let (value, end) = tokens::natural(bytes, token_start(bytes, at, mid_line)?)?;
                    registers.admit(*to, value, *range)?;
                    (at, mid_line) = (end, true);
                }
                Op::Integer { to, range } => {
                    let (value, end) = tokens::integer(bytes, token_start(bytes, at, mid_line)?)?;
                    registers.admit(*to, value, *range)?;
                    (at, mid_line) = (end, true);
                }
                Op::Padded { to, range, digits } => {
                    let start = token_start(bytes, at, mid_line)?;
                    let (value, end) = tokens::padded(bytes, start, (*digits).into())?;
                    registers.admit(*to, value, *range)?;
                    (at, mid_line) = (end, true);
                }
                Op::Real { to, places, range, decimals } => {
                    let (parts, end) = tokens::real(bytes, token_start(bytes, at, mid_line)?)?;
                    let value = i128::from(parts[0]) << 64 | i128::from(parts[1] as u64);
                    if value < registers.real(range[0]) || value > registers.real(range[1]) {
                        return None;
                    }
                    registers.admit(*places, parts[2], *decimals)?;
                    (registers[to[0]], registers[to[1]]) = (parts[0], parts[1]);
                    (at, mid_line) = (end, true);
                }
                Op::Word { to, words } => {
                    let (place, end) =
                        words.find(simd, bytes, token_start(bytes, at, mid_line)?)?;
                    (registers[*to], at, mid_line) = (place, end, true);
                }
                Op::Letters { to, length, letters } => {
                    let start = token_start(bytes, at, mid_line).unwrap_or(at);
                    let end = letters.end(simd, bytes, start);
                    (at, mid_line) =
                        take_text(registers, *to, *length, bytes, (at, mid_line), start..end)?;
                }
                Op::Regex { to, length, field } => {
                    let Kind::Text { pattern: Pattern::Regex(automaton), .. } =
                        &self.reader.spec.field(*field).kind
                    else {
                        unreachable!("the compiler checked the kind")
                    };
                    let start = token_start(bytes, at, mid_line).unwrap_or(at);
                    let end = tokens::matched(automaton, bytes, start)?;
                    (at, mid_line) =
                        take_text(registers, *to, *length, bytes, (at, mid_line), start..end)?;
                }
                Op::Space => at = token_start(bytes, at, mid_line)?,
                Op::Sign { attaches, text } => {
                    for byte in text {
                        at = (bytes.get(at)? == byte).then_some(at + 1)?;
                    }
                    mid_line = !attaches;
                }
                Op::EndLine => {
                    (at, mid_line) = (*bytes.get(at)? == b'\n').then_some((at + 1, false))?
                }

                Op::Copy { to, from } => registers[*to] = registers[*from],
                Op::Add { to, pair } => {
                    registers[*to] = registers[pair[0]].checked_add(registers[pair[1]])?;
                }
                Op::Arithmetic { to, pair, operation } => {
                    registers[*to] = compute(*operation, registers.pair(*pair))?;
                }
                Op::Call { to, pair, function } => {
                    registers[*to] = call(*function, registers.pair(*pair))?;
                }
                Op::Push { from, field } => self.columns[field.0].push(registers[*from]),

                Op::Summarize { from, summary } => summary.add(registers, &[registers[*from]])?,

                Op::Jump(target) => next = *target as usize,
                Op::JumpIf { orders, pair, target } => {
                    let [left, right] = registers.pair(*pair);
                    if orders >> (u8::from(left >= right) + u8::from(left > right)) & 1 != 0 {
                        // As a conditional move, this would make every later op wait for the values.
                        std::hint::cold_path();
                        next = *target as usize;
                    }
                }
                Op::Begin { count, rounds, bulk } => {
                    let count = Some(registers[*count]).filter(|&count| count >= 0)?;
                    (registers[rounds.round], registers[rounds.last]) = (0, count);
                    if count >= WORTH_BULK
                        && let Some(bulk) = bulk
                    {
                        self.reader.scanner.seek(at, mid_line);
                        self.registers[rounds.round] = self.in_bulk(bulk, count as usize)? as i64;
                        (at, mid_line) = self.reader.scanner.position();
                    }
                    next = self.registers.next(rounds);
                }
                Op::Next(rounds) => next = registers.next(rounds),
                Op::NextLine(rounds) => {
                    (at, mid_line) = (*bytes.get(at)? == b'\n').then_some((at + 1, false))?;
                    next = registers.next(rounds);
                }

                Op::Slow(slow) => {
                    self.reader.scanner.seek(at, mid_line);
                    next = self.slow(slow, next)?;
                    (at, mid_line) = self.reader.scanner.position();
                }
                Op::Accept => return (at == bytes.len()).then_some(()),
                Op::GiveUp => return None,
            }
        }
    }
}

/// Takes the string at `text`, which must follow its separator or be empty at the end of a line.
#[inline(always)]
fn take_text(
    registers: &mut RegisterFile,
    [offset, size]: [Register; 2],
    length: Range,
    bytes: &[u8],
    (at, mid_line): (usize, bool),
    text: std::ops::Range<usize>,
) -> Option<(usize, bool)> {
    registers[offset] = text.start as i64;
    registers.admit(size, (text.end - text.start) as i64, length)?;
    if text.end == text.start {
        std::hint::cold_path();
        return (*bytes.get(at)? == b'\n').then_some((at, mid_line));
    }
    (text.start == at + usize::from(mid_line)).then_some((text.end, true))
}

#[inline(always)]
fn compute(operation: Arithmetic, [left, right]: [i64; 2]) -> Option<i64> {
    match operation {
        Arithmetic::Subtract => left.checked_sub(right),
        Arithmetic::Multiply => left.checked_mul(right),
        Arithmetic::Divide => left.checked_div(right),
        Arithmetic::Remainder => left.checked_rem(right),
        _ => operation.apply(left.into(), right.into()).ok()?.try_into().ok(),
    }
}

fn call(function: Function, [left, right]: [i64; 2]) -> Option<i64> {
    match function {
        Function::Abs => left.checked_abs(),
        Function::Min => Some(left.min(right)),
        Function::Max => Some(left.max(right)),
        Function::Popcount => (left >= 0).then(|| left.count_ones().into()),
        Function::Gcd => {
            gcd(left.unsigned_abs().into(), right.unsigned_abs().into()).try_into().ok()
        }
        _ => None,
    }
}
