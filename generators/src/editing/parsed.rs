//! An input as integers and lists, and a change to it.

use std::collections::BTreeMap;
use std::ops::Range;

use caseforge_validators::ir::FieldId;

/// A valid input, decomposed. An atom is an index into `atoms` and `values`.
#[derive(Default)]
pub(super) struct Parsed {
    pub(super) bytes: Vec<u8>,
    pub(super) atoms: Vec<Atom>,
    pub(super) values: Vec<i64>,
    pub(super) lists: Vec<List>,
    pub(super) grids: Vec<Cells>,
    pub(super) axes: Vec<Axis>,
    /// One for each step of the spec's top level.
    pub(super) root: Vec<Part>,
}

/// What is known of one number, word or character.
#[derive(Clone, Copy)]
pub(super) struct Atom {
    pub(super) field: FieldId,
    pub(super) role: Role,
    pub(super) low: i64,
    pub(super) high: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Number,
    /// The position of a word among its choices, or of a character among its field's symbols.
    Symbol,
    /// It counts a list, whether the input spells it or not.
    Size,
}

/// What one step or item of the spec has read.
pub(super) enum Part {
    Nothing,
    Atom(usize),
    /// A string, a real or a big integer: a list of the atoms from `start` on.
    Text {
        list: usize,
        start: usize,
    },
    List(usize),
    Grid(usize),
    Group(Vec<Part>),
    Branch {
        taken: bool,
        parts: Vec<Part>,
    },
}

/// Rounds, lines, elements, characters, or the rows or the columns of a grid.
#[derive(Default)]
pub(super) struct List {
    pub(super) length: usize,
    /// The atom that holds the length, where no expression gives it.
    pub(super) size: Option<usize>,
    /// The axis that it was last tied to.
    pub(super) axis: Option<usize>,
    /// Those of each entry, one entry after the other.
    pub(super) parts: Vec<Part>,
}

/// A grid's atoms, row by row.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub(super) start: usize,
    /// The lists of its rows and of its columns.
    pub(super) sides: [usize; 2],
    pub(super) height: usize,
    pub(super) width: usize,
}

/// The positions `0..n` that a size `n` stands for.
#[derive(Default)]
pub(super) struct Axis {
    pub(super) size: usize,
    pub(super) is_rounds: bool,
    pub(super) lists: Vec<Tie>,
    pub(super) references: Vec<Reference>,
}

/// A list whose length follows an axis.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    pub(super) list: usize,
    /// How many entries it has for each position.
    pub(super) slope: i64,
}

/// A number that may name a position of an axis.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub(super) atom: usize,
    /// The innermost list around it.
    pub(super) list: Option<usize>,
}

/// An input's values after a move, and the new order of each list that it has rearranged.
#[derive(Clone)]
pub(super) struct Change {
    pub(super) values: Vec<i64>,
    pub(super) orders: BTreeMap<usize, Vec<usize>>,
}

impl Atom {
    pub(super) fn simplest(&self) -> i64 {
        self.fit(0)
    }

    pub(super) fn fit(&self, value: i64) -> i64 {
        value.min(self.high).max(self.low)
    }
}

impl Cells {
    pub(super) fn at(&self, row: usize, column: usize) -> usize {
        self.start + row * self.width + column
    }

    pub(super) fn atoms(&self) -> Range<usize> {
        self.start..self.at(self.height, 0)
    }
}

impl Parsed {
    pub(super) fn unchanged(&self) -> Change {
        Change { values: self.values.clone(), orders: BTreeMap::new() }
    }

    /// A change of some values.
    pub(super) fn with(&self, values: impl IntoIterator<Item = (usize, i64)>) -> Change {
        let mut change = self.unchanged();
        values.into_iter().for_each(|(atom, value)| change.values[atom] = value);
        change
    }

    /// The order in which inputs shrink: by length, and then by distance from zero.
    pub(super) fn measure(&self) -> (usize, u128) {
        let weight = |&value: &i64| 2 * u128::from(value.unsigned_abs()) + u128::from(value < 0);
        (self.bytes.len(), self.values.iter().map(weight).sum())
    }

    /// How many positions an axis has.
    pub(super) fn positions(&self, axis: usize) -> i64 {
        self.values[self.axes[axis].size].max(0)
    }

    /// How many positions an axis can lose.
    pub(super) fn spare(&self, axis: usize) -> i64 {
        (self.positions(axis) - self.atoms[self.axes[axis].size].low.max(0)).max(0)
    }

    /// The position that a list's entry belongs to. A list of `n-1` lacks the first position.
    pub(super) fn position_of(&self, axis: usize, tie: Tie, entry: usize) -> i64 {
        let own = (self.lists[tie.list].length as i64 - 1) / tie.slope + 1;
        entry as i64 / tie.slope + (self.positions(axis) - own).clamp(0, 1)
    }

    /// For each field of the spec, its atoms that are no sizes.
    pub(super) fn columns(&self, fields: usize) -> Vec<Vec<usize>> {
        let mut columns = vec![Vec::new(); fields];
        for (index, atom) in self.atoms.iter().enumerate() {
            if atom.role != Role::Size {
                columns[atom.field.0].push(index);
            }
        }
        columns
    }
}
