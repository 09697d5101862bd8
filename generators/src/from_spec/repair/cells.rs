//! One way to address every integer, word and character of an input.

use std::mem;

use caseforge_validators::Value;
use caseforge_validators::ir::{FieldId, Kind, Scope};

/// An array or a string is one row. A list of them has a row for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub(super) field: FieldId,
    pub(super) row: u32,
    pub(super) column: u32,
}

/// A rectangle of cells, which count row by row from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Area {
    pub(super) corner: Cell,
    pub(super) rows: usize,
    pub(super) columns: usize,
}

/// A new value, which changes places with the old one.
pub(super) enum Edit {
    Cell(Cell, i64),
    /// The string that begins at a cell.
    Text(Cell, Vec<u8>),
}

impl Cell {
    pub(super) fn get(self, scope: &Scope<'_>) -> i64 {
        let (row, column) = (self.row as usize, self.column as usize);
        let slot = scope.slot(self.field);
        match if let Value::List(rows) = slot { &rows[row] } else { slot } {
            Value::Int(value) => *value,
            Value::Ints(values) => values[column],
            Value::Text(text) => text[column].into(),
            Value::Bits(grid) => grid.get(row, column).into(),
            Value::Chars(grid) => grid[(row, column)].into(),
            Value::Numbers(grid) => grid[(row, column)],
            _ => unreachable!("no area has such a cell"),
        }
    }

    fn holder<'s>(self, scope: &'s mut Scope<'_>) -> &'s mut Value {
        match scope.slot_mut(self.field) {
            Value::List(rows) => &mut rows[self.row as usize],
            slot => slot,
        }
    }
}

impl Area {
    /// What lies at these indices in a field, unless it has no cells of this kind.
    pub(super) fn at(scope: &Scope<'_>, field: FieldId, path: &[usize]) -> Option<Self> {
        let (value, row, path) = match (scope.slot(field), path) {
            (Value::List(rows), [row, rest @ ..]) => (rows.get(*row)?, *row, rest),
            (value, _) => (value, 0, path),
        };
        let is_wide = matches!(&scope.spec().field(field).kind, Kind::Text { pattern, .. } if pattern.is_wide());
        let (rows, columns) = match value {
            Value::Int(_) => (1, 1),
            Value::Ints(values) => (1, values.len()),
            Value::Text(text) if !is_wide => (1, text.len()),
            Value::Bits(grid) => (grid.rows(), grid.columns()),
            Value::Chars(grid) => (grid.rows(), grid.columns()),
            Value::Numbers(grid) => (grid.rows(), grid.columns()),
            _ => return None,
        };
        let whole = Self { corner: Cell { field, row: row as u32, column: 0 }, rows, columns };
        match path {
            [column] => whole.part((1, 1), (*column as i128 + 1, *column as i128 + 1)),
            _ => Some(whole),
        }
    }

    /// Some rows and columns, counted from 1, unless they reach outside.
    pub(super) fn part(self, rows: (i128, i128), columns: (i128, i128)) -> Option<Self> {
        let side = |(low, high): (i128, i128), size: usize| match low > high {
            true => Some((0, 0)),
            false => (low >= 1 && high <= size as i128)
                .then(|| (low as u32 - 1, (high - low + 1) as usize)),
        };
        let ((down, rows), (across, columns)) =
            (side(rows, self.rows)?, side(columns, self.columns)?);
        let Cell { field, row, column } = self.corner;
        Some(Self {
            corner: Cell { field, row: row + down, column: column + across },
            rows,
            columns,
        })
    }

    pub(super) fn len(self) -> usize {
        self.rows * self.columns
    }

    pub(super) fn cell(self, at: usize) -> Cell {
        let (down, across) =
            if self.rows == 1 { (0, at) } else { (at / self.columns, at % self.columns) };
        let Cell { field, row, column } = self.corner;
        Cell { field, row: row + down as u32, column: column + across as u32 }
    }

    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.len()).map(move |at| self.cell(at))
    }
}

impl Edit {
    pub(super) fn swap(&mut self, scope: &mut Scope<'_>) {
        match self {
            Self::Text(cell, new) => {
                if let Value::Text(old) = cell.holder(scope) {
                    mem::swap(old, new);
                }
            }
            Self::Cell(cell, value) => {
                let (row, column) = (cell.row as usize, cell.column as usize);
                let new = mem::replace(value, cell.get(scope));
                match cell.holder(scope) {
                    Value::Int(old) => *old = new,
                    Value::Ints(values) => values[column] = new,
                    Value::Text(text) => text[column] = new as u8,
                    Value::Bits(grid) => grid.set(row, column, new == 1),
                    Value::Chars(grid) => grid[(row, column)] = new as u8,
                    Value::Numbers(grid) => grid[(row, column)] = new,
                    _ => unreachable!("no area has such a cell"),
                }
            }
        }
    }
}
