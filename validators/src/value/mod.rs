//! The tree of values that an input holds.
//!
//! Reading an input yields a [`Record`], and writing that record yields the same bytes.

mod bits;
mod decimal;
mod grid;

pub use bits::BitGrid;
pub(crate) use bits::load_block;
pub use decimal::{Decimal, compare_big};
pub use grid::Grid;

/// The values of one block of a spec: one per field or `repeat`, in the order of the spec's text.
pub type Record = Vec<Value>;

/// The value of one field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A field in a branch that was not taken.
    Absent,
    /// An integer, or the place of a word among its choices, from 0.
    Int(i64),
    /// A real.
    Real(Decimal),
    /// A string, or the digits of a big integer.
    Text(Vec<u8>),
    /// An array of integers or words.
    Ints(Vec<i64>),
    /// An array of anything else, or of arrays.
    List(Vec<Value>),
    /// A grid whose range is written as `0..1`.
    Bits(Box<BitGrid>),
    /// A grid of characters.
    Chars(Box<Grid<u8>>),
    /// Any other grid of integers.
    Numbers(Box<Grid<i64>>),
    /// The rounds of a `repeat`.
    Repeat(Vec<Record>),
}

impl Value {
    /// Appends to an array whose elements are of this kind.
    #[doc(hidden)]
    pub fn push(&mut self, element: Value) {
        match (self, element) {
            (Self::Ints(array), Self::Int(element)) => array.push(element),
            (Self::List(array), element) => array.push(element),
            _ => panic!("only an array takes an element, and only of its own kind"),
        }
    }

    /// How many elements or rounds this has, if it is an array or a `repeat`.
    #[doc(hidden)]
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Ints(array) => Some(array.len()),
            Self::List(array) => Some(array.len()),
            Self::Repeat(rounds) => Some(rounds.len()),
            _ => None,
        }
    }
}

impl From<BitGrid> for Value {
    fn from(grid: BitGrid) -> Self {
        Self::Bits(Box::new(grid))
    }
}

impl From<Grid<u8>> for Value {
    fn from(grid: Grid<u8>) -> Self {
        Self::Chars(Box::new(grid))
    }
}

impl From<Grid<i64>> for Value {
    fn from(grid: Grid<i64>) -> Self {
        Self::Numbers(Box::new(grid))
    }
}
