//! Random moves.

use caseforge_validators::Spec;

use super::cuts::{Cutter, Strategy};
use super::hints::Hints;
use super::parsed::{Cells, Change, Parsed, Role};
use crate::random::Random;

/// How many moves one edit may try.
const TRIES: usize = 24;

/// A valid input that differs from a valid `input` by a few random edits of its structure.
///
/// Values change, move or go to a bound; parts are dropped, doubled or reordered; a large input may
/// be cropped to a small window. `None` if a bounded number of tries finds no such input.
pub fn edit(spec: &Spec, input: &[u8], seed: u64) -> Option<Vec<u8>> {
    let (hints, random) = (Hints::new(spec), &mut Random::new(seed));
    let mut parsed = Parsed::new(&hints, input.to_vec())?;
    let mut wanted = random.pick(&[1, 1, 2, 3]);
    let mut crops = if input.len() > 400 && random.one_in(2) { TRIES / 2 } else { 0 };
    for _ in 0..TRIES {
        let mut mutator = Mutator::new(&hints, &parsed, random);
        let crop = if crops > 0 { mutator.crop() } else { None };
        crops = if crop.is_some() { crops - 1 } else { 0 };
        let bytes =
            crop.or_else(|| mutator.any()).and_then(|change| parsed.rebuild(&hints, &change));
        let bytes = bytes.filter(|bytes| *bytes != parsed.bytes && bytes != input);
        let Some(next) = bytes.and_then(|bytes| Parsed::new(&hints, bytes)) else { continue };
        parsed = next;
        wanted -= usize::from(crops == 0);
        if wanted == 0 {
            break;
        }
    }
    Some(parsed.bytes).filter(|bytes| bytes != input)
}

pub(super) struct Mutator<'a> {
    hints: &'a Hints<'a>,
    parsed: &'a Parsed,
    random: &'a mut Random,
}

impl<'a> Mutator<'a> {
    pub(super) fn new(hints: &'a Hints<'a>, parsed: &'a Parsed, random: &'a mut Random) -> Self {
        Self { hints, parsed, random }
    }

    fn any(&mut self) -> Option<Change> {
        match self.random.below(10) {
            0 => self.cut(),
            1 => self.double(),
            2 => self.reorder(),
            3..=5 if !self.parsed.grids.is_empty() => self.cells(),
            _ => self.values(),
        }
    }

    /// A move of a shrink's walk.
    pub(super) fn step(&mut self) -> Option<Change> {
        let has_grid = !self.parsed.grids.is_empty();
        match self.random.below(10) {
            0..=1 => self.cut(),
            2..=4 if has_grid => self.carve(),
            5..=8 if has_grid => self.cells(),
            2 => self.reorder(),
            _ => self.values(),
        }
    }

    fn index(&mut self, length: usize) -> Option<usize> {
        (length > 0).then(|| self.random.within(0..=length - 1))
    }

    fn one_of<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = Vec::from_iter(items);
        self.index(items.len()).map(|index| items.swap_remove(index))
    }

    /// Each field is as likely as any other, however many values it has.
    fn column(&mut self) -> Option<Vec<usize>> {
        let columns = self.parsed.columns(self.hints.fields.len());
        self.one_of(columns.into_iter().filter(|column| !column.is_empty()))
    }

    fn values(&mut self) -> Option<Change> {
        let (column, values) = (self.column()?, &self.parsed.values);
        let [one, other] = [(); 2].map(|()| self.random.pick(&column));
        let atom = self.parsed.atoms[one];
        let value = match self.random.below(9) {
            0 => return Some(self.parsed.with([(one, values[other]), (other, values[one])])),
            1 => values[other],
            2 => atom.low,
            3 => atom.high,
            4 => values[one].saturating_add(self.random.pick(&[-1, 1])),
            5 if atom.role == Role::Number => {
                let column = self.column()?;
                values[self.random.pick(&column)]
            }
            6 if atom.low < 0 => values[one].saturating_neg(),
            7 => atom.simplest().saturating_add(self.random.between(-1, 3)),
            _ => self.random.between(atom.low, atom.high),
        };
        let stretch = one.min(other)..=one.max(other);
        let spreads = self.random.one_in(6);
        let chosen = column.iter().filter(|&&at| at == one || spreads && stretch.contains(&at));
        Some(self.parsed.with(chosen.map(|&at| (at, value))))
    }

    fn grid(&mut self) -> Option<Cells> {
        self.one_of(self.parsed.grids.iter().copied().filter(|grid| !grid.atoms().is_empty()))
    }

    /// One step from `at`, or none, within `0..length`.
    fn beside(&mut self, at: usize, length: usize) -> usize {
        self.random.within(at.saturating_sub(1)..=(at + 1).min(length - 1))
    }

    fn cells(&mut self) -> Option<Change> {
        let (grid, values) = (self.grid()?, &self.parsed.values);
        let atom = self.parsed.atoms[grid.start];
        let pinned = &self.hints.fields[atom.field.0].pinned;
        let is_pinned = |cell: &usize| pinned.contains(&values[*cell]);
        let rare = self.one_of(grid.atoms().filter(is_pinned)).filter(|_| self.random.one_in(5));
        let cell = rare.unwrap_or(grid.start + self.index(grid.atoms().len())?);
        let (row, column) = ((cell - grid.start) / grid.width, (cell - grid.start) % grid.width);
        let next = (self.beside(row, grid.height), self.beside(column, grid.width));
        let (near, far) = (grid.at(next.0, next.1), grid.start + self.index(grid.atoms().len())?);
        if is_pinned(&cell) || self.random.one_in(4) {
            let other = if self.random.one_in(4) { far } else { near };
            return Some(self.parsed.with([(cell, values[other]), (other, values[cell])]));
        }
        let value = match self.random.below(3) {
            0 => values[near],
            1 => values[far],
            _ => self.random.between(atom.low, atom.high),
        };
        let reach = if self.random.one_in(3) { 2 } else { 0 };
        let rows = row..=(row + self.random.within(0..=reach)).min(grid.height - 1);
        let columns = column..=(column + self.random.within(0..=reach)).min(grid.width - 1);
        let patch = rows.flat_map(|row| columns.clone().map(move |column| grid.at(row, column)));
        Some(self.parsed.with(patch.filter(|cell| !is_pinned(cell)).map(|cell| (cell, value))))
    }

    /// Removes a seam, as in seam carving, for grids where no straight row or column can go.
    fn carve(&mut self) -> Option<Change> {
        let (grid, side) = (self.grid()?, self.random.within(0..=1));
        let axis = self.parsed.lists[grid.sides[side]].axis?;
        let (across, along) = [(grid.height, grid.width), (grid.width, grid.height)][side];
        let cell = |at, step| if side == 0 { grid.at(at, step) } else { grid.at(step, at) };
        let straight = self.index(across).filter(|_| self.parsed.spare(axis) > 0)?;
        let range = straight as i64..straight as i64 + 1;
        let mut change = Cutter::new(self.hints, self.parsed, axis).cut(range, Strategy::Shift)?;
        let mut seam = straight;
        for step in 0..along {
            if self.random.one_in(3) {
                seam = if self.random.one_in(3) {
                    self.index(across)?
                } else {
                    self.beside(seam, across)
                };
            }
            let sources = (0..across).filter(|&at| at != seam);
            for (target, source) in (0..across).filter(|&at| at != straight).zip(sources) {
                change.values[cell(target, step)] = self.parsed.values[cell(source, step)];
            }
        }
        Some(change)
    }

    fn cut(&mut self) -> Option<Change> {
        let parsed = self.parsed;
        let axis = self.one_of((0..parsed.axes.len()).filter(|&axis| parsed.spare(axis) > 0))?;
        let length = 1 + self.random.magnitude((parsed.spare(axis) - 1) as u64 / 2) as i64;
        let start = self.random.between(0, parsed.positions(axis) - length);
        let (cutter, mut strategies) = (Cutter::new(self.hints, parsed, axis), Strategy::ALL);
        self.random.shuffle(&mut strategies);
        strategies.into_iter().find_map(|strategy| cutter.cut(start..start + length, strategy))
    }

    /// Cuts the rounds, or else the longest axis, down to a window.
    fn crop(&mut self) -> Option<Change> {
        let (parsed, window) = (self.parsed, self.random.between(2, 12));
        let excess = |axis: usize| match parsed.axes[axis].is_rounds {
            true => parsed.spare(axis),
            false => parsed.spare(axis).min(parsed.positions(axis) - window),
        };
        let is_large = |&axis: &usize| parsed.axes[axis].is_rounds || parsed.positions(axis) > 12;
        let axes = (0..parsed.axes.len()).filter(is_large).filter(|&axis| excess(axis) > 0);
        let axis = axes
            .filter(|&axis| !parsed.axes[axis].lists.is_empty())
            .max_by_key(|&axis| (parsed.axes[axis].is_rounds, excess(axis)))?;
        let (positions, excess) = (parsed.positions(axis), excess(axis));
        let start = self.random.between(0, excess);
        let cutter = Cutter::new(self.hints, parsed, axis);
        let strategies =
            [self.random.pick(&Strategy::ALL[..6]), Strategy::Contract, Strategy::Shift];
        strategies
            .into_iter()
            .find_map(|strategy| cutter.keep(start..start + positions - excess, strategy))
    }

    /// Repeats a stretch of positions.
    fn double(&mut self) -> Option<Change> {
        let parsed = self.parsed;
        let axis = self.index(parsed.axes.len())?;
        let (size, positions) = (parsed.axes[axis].size, parsed.positions(axis));
        let room = parsed.atoms[size].high.checked_sub(positions).filter(|&room| room > 0)?;
        let length = 1 + self.random.magnitude((room.min(positions).max(1) - 1) as u64) as i64;
        let start = self.random.between(0, (positions - length).max(0));
        let mut change = parsed.with([(size, positions + length)]);
        for &tie in &parsed.axes[axis].lists {
            let entries = 0..parsed.lists[tie.list].length;
            let position = |entry: &usize| parsed.position_of(axis, tie, *entry);
            let head = entries.clone().filter(|entry| position(entry) < start + length);
            let tail = entries.filter(|entry| position(entry) >= start);
            change.orders.insert(tie.list, head.chain(tail).collect());
        }
        Some(change)
    }

    /// Reorders a list, and those that run beside it.
    fn reorder(&mut self) -> Option<Change> {
        let parsed = self.parsed;
        let list =
            self.one_of((0..parsed.lists.len()).filter(|&list| parsed.lists[list].length > 1))?;
        let length = parsed.lists[list].length;
        let mut order: Vec<_> = (0..length).collect();
        let start = self.random.within(0..=length - 2);
        let end = self.random.within(start + 1..=length - 1);
        match self.random.below(4) {
            0 => order.swap(start, end),
            1 => order[start..=end].rotate_left(1),
            2 => order[start..=end].reverse(),
            _ => order.reverse(),
        }
        let ties = parsed.lists[list].axis.iter().flat_map(|&axis| &parsed.axes[axis].lists);
        let lists = ties.map(|tie| tie.list).filter(|&other| parsed.lists[other].length == length);
        let mut change = parsed.unchanged();
        change.orders.extend(lists.chain([list]).map(|list| (list, order.clone())));
        Some(change)
    }
}
