//! Shapes, as pure functions of a size and a random source. docs/generators.md describes each.
//!
//! Grid shapes are drawn as walls on a [`Canvas`], in time linear in the grid.

pub(crate) mod arrays;
mod cacti;
mod corridors;
pub(crate) mod graphs;
pub(crate) mod grids;
pub(crate) mod numbers;
mod orientation;
mod patterns;
pub(crate) mod points;
pub(crate) mod ranges;
pub(crate) mod relations;
pub(crate) mod sequences;
mod shape;
pub(crate) mod strings;
#[cfg(test)]
mod tests;
pub(crate) mod trees;

use std::ops::Range;

use caseforge_validators::BitGrid;

use crate::random::{Density, Random};

pub(crate) use corridors::{Ends, maze, snake, spiral, stairs};
pub(crate) use orientation::{DIRECTION, MIRROR, Orientation, Orientations};
pub(crate) use shape::Shape;

/// A row and a column, from 0.
pub(crate) type Cell = (usize, usize);
/// A height and a width.
pub(crate) type Size = (usize, usize);

/// A grid of walls on which a shape is drawn one way round, and lands in any of eight.
pub(crate) struct Canvas {
    walls: BitGrid,
    size: Size,
    orientation: Orientation,
}

impl Canvas {
    /// An empty canvas, with `size` as the shape sees it.
    pub(crate) fn new(size: Size, orientation: Orientation) -> Self {
        let (rows, columns) = orientation.turn(size);
        Self { walls: BitGrid::new(rows, columns), size, orientation }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// The top-left cell, in the finished grid, of a block drawn at `corner`.
    pub(crate) fn locate(&self, corner: Cell, block: Size) -> Cell {
        self.orientation.locate(corner, block, self.size)
    }

    pub(crate) fn into_walls(self) -> BitGrid {
        self.walls
    }

    pub(crate) fn fill(&mut self, rows: Range<usize>, columns: Range<usize>, wall: bool) {
        let block = (rows.len(), columns.len());
        let (top, left) = self.locate((rows.start, columns.start), block);
        let (height, width) = self.orientation.turn(block);
        self.walls.fill(top..top + height, left..left + width, wall);
    }

    pub(crate) fn fill_all(&mut self) {
        self.fill(0..self.size.0, 0..self.size.1, true);
    }

    pub(crate) fn set(&mut self, cell: Cell, wall: bool) {
        let (row, column) = self.locate(cell, (1, 1));
        self.walls.set(row, column, wall);
    }

    /// Clears what a block covers as it slides between two corners in one row or column.
    pub(crate) fn carve(&mut self, from: Cell, to: Cell, (height, width): Size) {
        let rows = from.0.min(to.0)..from.0.max(to.0) + height;
        self.fill(rows, from.1.min(to.1)..from.1.max(to.1) + width, false);
    }

    /// Makes each cell a wall with probability `density`, a word at a time.
    pub(crate) fn scatter(&mut self, density: Density, random: &mut Random) {
        let spare_bits = self.walls.columns().wrapping_neg() % 64;
        for row in 0..self.walls.rows() {
            let words = self.walls.row_mut(row);
            words.fill_with(|| random.bits(density));
            if let Some(last) = words.last_mut() {
                *last &= u64::MAX >> spare_bits;
            }
        }
    }

    /// A closed ring of wall around a cleared block. The grid's edge cuts off what lies beyond it.
    pub(crate) fn ring(&mut self, corner: Cell, block: Size) {
        let grown = |first: usize, length, limit: usize| {
            first.saturating_sub(1)..limit.min(first + length + 1)
        };
        self.fill(
            grown(corner.0, block.0, self.size.0),
            grown(corner.1, block.1, self.size.1),
            true,
        );
        self.carve(corner, corner, block);
    }
}
