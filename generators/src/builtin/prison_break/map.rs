//! One map being drawn, and the strokes that layouts share.

use std::ops::Range;

use caseforge_validators::{BitGrid, Grid};

use crate::{
    arguments::Arguments,
    random::{Density, Random},
    shapes::{Canvas, Cell, Orientation, Size},
};

pub(super) const FLOOR: u8 = b'.';
pub(super) const WALL: u8 = b'*';
pub(super) const DOOR: u8 = b'#';
pub(super) const PRISONER: u8 = b'$';

/// Rows and columns.
pub(super) type Area = (Range<usize>, Range<usize>);

/// A map with its way out on the left. [`Map::finish`] turns it to the side that was asked for.
pub(super) struct Map<'a> {
    pub(super) cells: Grid<u8>,
    pub(super) arguments: &'a Arguments,
    pub(super) random: &'a mut Random,
}

impl<'a> Map<'a> {
    pub(super) fn solid(
        (rows, columns): Size,
        arguments: &'a Arguments,
        random: &'a mut Random,
    ) -> Self {
        Self { cells: Grid::filled(rows, columns, WALL), arguments, random }
    }

    pub(super) fn finish(self, orientation: Orientation) -> Grid<u8> {
        let size = self.size();
        let (rows, columns) = orientation.turn(size);
        let mut turned = Grid::filled(rows, columns, WALL);
        for row in 0..size.0 {
            // An orientation says where the right side goes, and the way out is on the left.
            for (column, &symbol) in self.cells.row(row).iter().rev().enumerate() {
                turned[orientation.locate((row, column), (1, 1), size)] = symbol;
            }
        }
        turned
    }

    pub(super) fn size(&self) -> Size {
        (self.cells.rows(), self.cells.columns())
    }

    pub(super) fn whole(&self) -> Area {
        (0..self.cells.rows(), 0..self.cells.columns())
    }

    /// All but the border.
    pub(super) fn inside(&self) -> Area {
        (1..self.cells.rows() - 1, 1..self.cells.columns() - 1)
    }

    pub(super) fn choice(&mut self, name: &str) -> &'static str {
        self.arguments.choice(name, self.random)
    }

    pub(super) fn density(&mut self, name: &str) -> Density {
        self.arguments.density(name, self.random)
    }

    /// The symbol that a parameter names.
    pub(super) fn symbol(&mut self, name: &str) -> u8 {
        match self.choice(name) {
            "door" => DOOR,
            "wall" => WALL,
            _ => FLOOR,
        }
    }

    pub(super) fn fill(&mut self, (rows, columns): Area, symbol: u8) {
        for row in rows {
            self.cells.row_mut(row)[columns.clone()].fill(symbol);
        }
    }

    /// Draws a shape over an area, as `symbol` where it has walls. Other cells stay as they are.
    pub(super) fn stamp<T>(
        &mut self,
        (rows, columns): Area,
        symbol: u8,
        shape: impl FnOnce(&mut Canvas, &mut Random) -> T,
    ) -> T {
        let mut canvas = Canvas::new((rows.len(), columns.len()), Orientation::default());
        let result = shape(&mut canvas, self.random);
        let marks: BitGrid = canvas.into_walls();
        for (index, row) in rows.enumerate() {
            let chunks = self.cells.row_mut(row)[columns.clone()].chunks_mut(64);
            for (cells, &(mut word)) in chunks.zip(marks.row(index)) {
                while word != 0 {
                    cells[word.trailing_zeros() as usize] = symbol;
                    word &= word - 1;
                }
            }
        }
        result
    }

    /// Floor and doors, by the `doors` parameter.
    pub(super) fn lay_doors(&mut self, area: Area) {
        let doors = self.density("doors");
        self.fill(area.clone(), FLOOR);
        self.stamp(area, DOOR, |canvas, random| canvas.scatter(doors, random));
    }

    /// Floor, doors and walls, by the `doors` and `walls` parameters.
    pub(super) fn scatter(&mut self, area: Area) {
        self.lay_doors(area.clone());
        let walls = self.density("walls");
        self.stamp(area, WALL, |canvas, random| canvas.scatter(walls, random));
    }

    /// Puts a prisoner on a random cell of an area: one that is no wall, if there is any left.
    pub(super) fn add_prisoner(&mut self, (rows, columns): Area) -> Cell {
        const TRIES: usize = 64;
        let count = rows.len() * columns.len();
        let cell_at =
            |index| (rows.start + index / columns.len(), columns.start + index % columns.len());
        let is_open = |cell: &Cell| matches!(self.cells[*cell], FLOOR | DOOR);
        let first = self.random.within(0..=count - 1);
        let mut scan = (0..count).map(|step| cell_at((first + step) % count));
        let cell = (0..TRIES)
            .map(|_| cell_at(self.random.within(0..=count - 1)))
            .chain(scan.clone())
            .find(is_open)
            .or_else(|| scan.find(|&cell| self.cells[cell] == WALL))
            .expect("layouts leave a cell for each prisoner");
        self.cells[cell] = PRISONER;
        cell
    }

    pub(super) fn neighbours(&self, (row, column): Cell) -> impl Iterator<Item = Cell> + use<> {
        let (rows, columns) = self.size();
        [
            (row.wrapping_sub(1), column),
            (row + 1, column),
            (row, column + 1),
            (row, column.wrapping_sub(1)),
        ]
        .into_iter()
        .filter(move |cell| cell.0 < rows && cell.1 < columns)
    }

    fn has_way_out(&self, from: Cell) -> bool {
        let (rows, columns) = self.inside();
        let mut unseen = self.cells.clone();
        let mut stack = vec![from];
        while let Some(cell) = stack.pop() {
            if !rows.contains(&cell.0) || !columns.contains(&cell.1) {
                return true;
            }
            for next in self.neighbours(cell) {
                if std::mem::replace(&mut unseen[next], WALL) != WALL {
                    stack.push(next);
                }
            }
        }
        false
    }

    /// If a prisoner is shut in, turns walls into doors up or down to `exit_row` and then left.
    pub(super) fn ensure_way_out(&mut self, (row, column): Cell, exit_row: usize) {
        if self.has_way_out((row, column)) {
            return;
        }
        let upright = (row.min(exit_row)..=row.max(exit_row)).map(|row| (row, column));
        for cell in upright.chain((0..column).map(|column| (exit_row, column))) {
            if self.cells[cell] == WALL {
                self.cells[cell] = DOOR;
            }
        }
    }
}
