//! What an expression evaluates to: a view of the input's values, or a number.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use super::ratio::Ratio;
use crate::ir::Arithmetic;
use crate::text::starts_character;
use crate::value::compare_big;
use crate::{BitGrid, Decimal, Grid, Value};

#[derive(Clone)]
pub(crate) enum Datum<'a> {
    Int(i128),
    Real(Decimal),
    Ratio(Ratio),
    Text(&'a [u8]),
    Ints(&'a [i64]),
    List(&'a [Value]),
    Grid(Window<'a>),
}

/// A rectangle of a grid's cells.
#[derive(Clone)]
pub(crate) struct Window<'a> {
    pub(crate) grid: &'a Value,
    pub(crate) rows: Range<usize>,
    pub(crate) columns: Range<usize>,
}

impl<'a> Datum<'a> {
    pub(super) fn of(value: &'a Value) -> Self {
        let whole =
            |rows, columns| Self::Grid(Window { grid: value, rows: 0..rows, columns: 0..columns });
        match value {
            Value::Int(value) => Self::Int((*value).into()),
            Value::Real(value) => Self::Real(*value),
            Value::Text(text) => Self::Text(text),
            Value::Ints(array) => Self::Ints(array),
            Value::List(array) => Self::List(array),
            Value::Bits(grid) => whole(grid.rows(), grid.columns()),
            Value::Chars(grid) => whole(grid.rows(), grid.columns()),
            Value::Numbers(grid) => whole(grid.rows(), grid.columns()),
            Value::Absent | Value::Repeat(_) => Self::List(&[]),
        }
    }

    /// The elements of an array, or the bytes of a string.
    pub(super) fn length(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Ints(array) => array.len(),
            Self::List(array) => array.len(),
            _ => 0,
        }
    }

    pub(super) fn is_array(&self) -> bool {
        matches!(self, Self::Ints(_) | Self::List(_))
    }

    pub(super) fn element(&self, index: usize) -> Self {
        match *self {
            Self::Text(text) => Self::Text(&text[index..=index]),
            Self::Ints(array) => Self::Int(array[index].into()),
            Self::List(array) => Self::of(&array[index]),
            _ => self.clone(),
        }
    }

    /// Those of a string are its characters.
    pub(super) fn elements(&self) -> impl Iterator<Item = Self> {
        let (text, array) =
            if let Self::Text(text) = *self { (text, 0) } else { (&[][..], self.length()) };
        let characters = text.chunk_by(|_, &next| !starts_character(next)).map(Self::Text);
        characters.chain((0..array).map(|index| self.element(index)))
    }

    /// How many values, characters or cells a pass over it looks at.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::List(_) => self.elements().map(|element| element.size().max(1)).sum(),
            Self::Grid(window) => window.rows.len() * window.columns.len().max(1),
            _ => self.length(),
        }
    }

    pub(super) fn slice(&self, range: Range<usize>) -> Self {
        match *self {
            Self::Text(text) => Self::Text(&text[range]),
            Self::Ints(array) => Self::Ints(&array[range]),
            Self::List(array) => Self::List(&array[range]),
            _ => self.clone(),
        }
    }

    /// Every integer of an array, of rows or of a grid, row by row.
    pub(super) fn integers(&self) -> Cow<'a, [i64]> {
        match self {
            Self::Ints(array) => Cow::Borrowed(array),
            Self::List(rows) => {
                rows.iter().flat_map(|row| Self::of(row).integers().into_owned()).collect()
            }
            Self::Grid(window) => {
                window.cells().map(|(row, column)| window.number(row, column)).collect()
            }
            _ => Cow::Borrowed(&[]),
        }
    }

    pub(super) fn sum(&self) -> i128 {
        self.integers().iter().copied().map(i128::from).sum()
    }

    pub(super) fn int(&self) -> i128 {
        let Self::Int(value) = self else { unreachable!("the parser checked the type") };
        *value
    }

    pub(super) fn ints(&self) -> &'a [i64] {
        let Self::Ints(array) = self else { unreachable!("the parser checked the type") };
        array
    }

    pub(super) fn decimal(&self) -> Decimal {
        match *self {
            Self::Int(value) => value.into(),
            Self::Real(value) => value,
            Self::Ratio(value) => value.decimal(),
            _ => unreachable!("the parser checked the type"),
        }
    }

    pub(super) fn ratio(&self) -> Ratio {
        if let Self::Ratio(ratio) = *self { ratio } else { Ratio::of(self.decimal()) }
    }

    /// Of two numbers. Only a quotient needs more than a decimal.
    pub(super) fn apply(
        &self,
        operation: Arithmetic,
        other: &Self,
    ) -> Result<Datum<'static>, &'static str> {
        match (operation, self, other) {
            (Arithmetic::Divide, ..) | (_, Self::Ratio(_), _) | (.., Self::Ratio(_)) => {
                self.ratio().apply(operation, other.ratio()).map(Datum::Ratio)
            }
            _ => operation.apply_exactly(self.decimal(), other.decimal()).map(Datum::Real),
        }
    }

    /// Orders two single values. With `big`, strings are the digits of integers.
    pub(super) fn compare(&self, other: &Self, big: bool) -> Ordering {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => left.cmp(right),
            (Self::Text(left), Self::Text(right)) if big => compare_big(left, right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Text(left), Self::Int(right)) => compare_big(left, right.to_string().as_bytes()),
            (Self::Int(_), Self::Text(_)) => other.compare(self, big).reverse(),
            (Self::Ratio(_), _) | (_, Self::Ratio(_)) => self.ratio().compare(other.ratio()),
            _ => self.decimal().compare(other.decimal()),
        }
    }

    /// A single value, as a message shows it.
    pub(super) fn shown(&self) -> String {
        match self {
            Self::Text(text) => crate::text::quoted(text),
            _ => self.decimal().to_string(),
        }
    }
}

impl<'a> Window<'a> {
    /// The rows and columns of its cells, in the whole grid.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = self.columns.clone();
        self.rows.clone().flat_map(move |row| columns.clone().map(move |column| (row, column)))
    }

    pub(super) fn number(&self, row: usize, column: usize) -> i64 {
        match self.grid {
            Value::Bits(grid) => grid.get(row, column).into(),
            Value::Numbers(grid) => grid[(row, column)],
            Value::Chars(grid) => grid[(row, column)].into(),
            _ => unreachable!("a window lies on a grid"),
        }
    }

    fn characters(&self, grid: &'a Grid<u8>) -> Cow<'a, Grid<u8>> {
        let (rows, columns) = (self.rows.len(), self.columns.len());
        if (rows, columns) == (grid.rows(), grid.columns()) {
            return Cow::Borrowed(grid);
        }
        Cow::Owned(Grid::from_cells(rows, columns, self.cells().map(|cell| grid[cell]).collect()))
    }

    /// The cells that hold an integer, or one of a string's characters.
    pub(super) fn mask(&self, wanted: &Datum<'_>) -> BitGrid {
        if let (Value::Chars(grid), Datum::Text(symbols)) = (self.grid, wanted) {
            return BitGrid::of_symbols(&self.characters(grid), symbols);
        }
        let mut mask = BitGrid::new(self.rows.len(), self.columns.len());
        for (row, column) in self.cells() {
            let holds =
                matches!(wanted, Datum::Int(value) if *value == self.number(row, column).into());
            mask.set(row - self.rows.start, column - self.columns.start, holds);
        }
        mask
    }

    pub(super) fn count(&self, wanted: &Datum<'_>) -> usize {
        let ones = |grid: &BitGrid| grid.count(self.rows.clone(), self.columns.clone());
        match (self.grid, wanted) {
            (Value::Bits(grid), Datum::Int(0)) => self.rows.len() * self.columns.len() - ones(grid),
            (Value::Bits(grid), Datum::Int(1)) => ones(grid),
            (Value::Chars(grid), Datum::Text(symbols)) => {
                count_symbols(self.characters(grid).cells(), symbols)
            }
            _ => self.mask(wanted).count(0..self.rows.len(), 0..self.columns.len()),
        }
    }
}

pub(super) fn count_symbols(text: &[u8], symbols: &[u8]) -> usize {
    if !symbols.is_ascii() {
        let characters = text.chunk_by(|_, &next| !starts_character(next));
        return characters.filter(|it| memchr::memmem::find(symbols, it).is_some()).count();
    }
    if let [symbol] = *symbols {
        return memchr::memchr_iter(symbol, text).count();
    }
    let set = symbols.iter().fold(0u128, |set, symbol| set | 1 << symbol);
    text.iter().filter(|&&byte| byte < 128 && set >> byte & 1 == 1).count()
}
