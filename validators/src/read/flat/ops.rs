//! The instructions of the machine.

use super::stores::{Change, Question};
use super::summaries::Summary;
use super::tokens::{Letters, Words};
use crate::ir::{Action, Arithmetic, End, Expr, FieldId, Function, StateId};

/// Any byte is a valid index of the registers, so no access needs a check.
pub(super) type Register = u8;
pub(super) type Registers = [i64; 256];

/// The two ends of a range.
pub(super) type Range = [Register; 2];

/// A real's floor, and the rest in units of 10^-18.
pub(super) type Real = [Register; 2];

/// A string's offset in the input, and its length.
pub(super) type Slice = [Register; 2];

/// An index of the ops or, while they are compiled, of a label.
pub(super) type Target = u32;

pub(super) struct Program {
    pub(super) ops: Vec<Op>,
    /// With the constants in place.
    pub(super) registers: Registers,
}

/// An op that takes a token first takes the space before it, unless it starts a line. It stops
/// where its kind of token does, and the next op checks what follows.
#[rustfmt::skip]
#[repr(u8)]
pub(super) enum Op {
    /// An integer that has no sign.
    Natural { to: Register, range: Range },
    Integer { to: Register, range: Range },
    Padded { to: Register, range: Range, digits: u8 },
    Real { to: Real, places: Register, range: [Real; 2], decimals: Range },
    Word { to: Register, words: Box<Words> },
    Letters { to: Slice, length: Range, letters: Box<Letters> },
    Regex { to: Slice, length: Range, field: FieldId },
    /// Takes the space before a token, if one is due.
    Space,
    /// Takes this very text. A token that `attaches` to it has no space before it.
    Sign { attaches: bool, text: Box<[u8]> },
    EndLine,

    Copy { to: Register, from: Register },
    Add { to: Register, pair: [Register; 2] },
    Arithmetic { to: Register, pair: [Register; 2], operation: Arithmetic },
    Call { to: Register, pair: [Register; 2], function: Function },
    /// Appends to the column of a field.
    Push { from: Register, field: FieldId },
    Summarize { from: Register, summary: Summary },

    Jump(Target),
    /// The bits of `orders` stand for less, equal and greater, from the lowest up.
    JumpIf { orders: u8, pair: [Register; 2], target: Target },
    /// Opens a loop of `count` rounds, and goes on as [`Op::Next`].
    Begin { count: Register, rounds: Rounds, bulk: Option<Box<Bulk>> },
    Next(Rounds),
    /// [`Op::EndLine`], and then [`Op::Next`].
    NextLine(Rounds),

    Slow(Box<Slow>),
    Accept,
    GiveUp,
}

/// A loop goes to `body` with the next `round`, from 1, or after the `last` to `exit`.
#[derive(Clone, Copy)]
pub(super) struct Rounds {
    pub(super) round: Register,
    pub(super) last: Register,
    pub(super) body: Target,
    pub(super) exit: Target,
}

/// The rounds of a loop that has only integers, in ranges that do not change.
pub(super) struct Bulk {
    pub(super) fields: Vec<BulkField>,
    pub(super) is_line: bool,
    /// How many tokens a round has, if it is a row of a grid.
    pub(super) width: Option<Register>,
}

pub(super) struct BulkField {
    pub(super) id: FieldId,
    pub(super) range: Range,
    pub(super) has_column: bool,
    pub(super) summary: Option<Summary>,
}

/// An op whose work outweighs a call.
#[rustfmt::skip]
pub(super) enum Slow {
    /// `open` has the round of each loop around it, outermost first.
    Delegate { work: Box<Delegated>, open: Vec<Register> },
    /// The same as [`Op::Next`], for a loop that runs to an `end`.
    Until { rounds: Rounds, end: End, of_tokens: bool, takes_empty_lines: bool },
    /// Notes where a round starts.
    Mark(Register),
    /// Counts a round of so many `fields` if it has read nothing.
    NoteRound { start: Register, fields: usize },
    Spend(Register),

    /// Opens a record of so many slots.
    Enter(usize),
    /// Lets the open record serve for another round.
    Renew,
    /// Closes a record. One that `is_kept` waits for [`Slow::PutRounds`].
    Leave { is_kept: bool },
    /// Moves the last `count` records that were kept to a slot.
    PutRounds { slot: usize, count: Register },
    /// Empties the slot of a field in `lines`.
    ClearLines(FieldId),
    /// Gives an array that has no column its empty value.
    BeginArray(FieldId),
    /// Stores a value, or an element, of a field that has no column.
    Put { field: FieldId, from: Held },
    /// Moves a column to the scope.
    Flush(FieldId),

    Element { to: Register, field: FieldId, index: Register },
    /// -1, 0 or 1.
    Order { to: Register, pair: [Text; 2] },
    /// Gives a string a number, so that it can be a key.
    InternText { to: Register, text: Text },
    InternPair { to: Register, pair: [Register; 2] },
    Change { state: StateId, change: Change },
    Ask { to: Register, state: StateId, question: Question },
}

/// Work for the plain reader or its scope.
#[rustfmt::skip]
pub(super) enum Delegated {
    Int { to: Register, expr: Expr },
    /// 0 or 1.
    Holds { to: Register, condition: Expr },
    Action(Action),
    /// An integer goes `to` a register. Anything else is stored, if it `is_kept`.
    Field { field: FieldId, to: Register, is_kept: bool },
    Grid { field: FieldId, rows: Expr, columns: Expr },
}

/// The registers that have a field's latest value.
#[derive(Clone, Copy)]
pub(super) enum Held {
    Int(Register),
    /// With the number of its places.
    Real(Real, Register),
    Text(Slice),
}

pub(super) enum Text {
    Input(Slice),
    Constant(Box<[u8]>),
}

impl Op {
    pub(super) fn targets(&mut self) -> Vec<&mut Target> {
        let rounds = match self {
            Self::Jump(target) | Self::JumpIf { target, .. } => return vec![target],
            Self::Begin { rounds, .. } | Self::Next(rounds) | Self::NextLine(rounds) => rounds,
            Self::Slow(slow) => match &mut **slow {
                Slow::Until { rounds, .. } => rounds,
                _ => return Vec::new(),
            },
            _ => return Vec::new(),
        };
        vec![&mut rounds.body, &mut rounds.exit]
    }
}
