//! Grids cut into tiles of 8×8 cells, one word each, for searches that move many cells at once.
//!
//! A front crosses a tile in about 15 steps whichever way it runs, where a word of 64 cells in a
//! row would hold it for 64. Bit `8 * row + column` of a tile stands for that cell.

use super::route::Cell;

pub(super) const TOP_ROW: u64 = 0xFF;
pub(super) const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// How the tiles of a grid are numbered. Spare tiles surround them, so each has four neighbours.
#[derive(Clone, Copy, Default)]
pub(super) struct TileLayout {
    /// The rows of tiles, and the tiles in each, without the spare ones.
    size: (usize, usize),
    /// A power of two, which spares [`Self::corner`] a division.
    stride: usize,
}

impl TileLayout {
    pub(super) fn new(rows: usize, columns: usize) -> Self {
        let size = (rows.div_ceil(8), columns.div_ceil(8));
        Self { size, stride: (size.1 + 1).next_power_of_two() }
    }

    /// The number of tiles, the spare ones included.
    pub(super) fn len(self) -> usize {
        (self.size.0 + 2) * self.stride
    }

    /// The tile of a cell, and its bit there.
    pub(super) fn locate(self, (row, column): Cell) -> (usize, u64) {
        ((row / 8 + 1) * self.stride + column / 8, 1 << (row % 8 * 8 + column % 8))
    }

    /// The top-left cell of a tile.
    pub(super) fn corner(self, tile: usize) -> Cell {
        (((tile >> self.stride.trailing_zeros()) - 1) * 8, (tile & (self.stride - 1)) * 8)
    }

    /// The cell that is a tile's `bit`.
    pub(super) fn cell(self, tile: usize, bit: u64) -> Cell {
        let ((top, left), at) = (self.corner(tile), bit.trailing_zeros() as usize);
        (top + at / 8, left + at % 8)
    }

    #[inline(always)]
    pub(super) fn beside(self, tile: usize, direction: Direction) -> usize {
        match direction {
            Direction::Up => tile - self.stride,
            Direction::Down => tile + self.stride,
            Direction::Left => tile - 1,
            Direction::Right => tile + 1,
        }
    }

    /// For each direction, the cells of `tile` from which it leads to `cells(next)` of the next tile.
    #[inline(always)]
    pub(super) fn doorways(self, tile: usize, cells: impl Fn(usize) -> u64) -> [u64; 4] {
        Direction::each(
            #[inline(always)]
            |way| way.opposite().across(cells(self.beside(tile, way))),
        )
    }

    /// Cuts rows of bits, as a `BitGrid` has them, into tiles, and calls `put(tile, cells)` on each.
    pub(super) fn cut<'a>(
        self,
        mut rows: impl Iterator<Item = &'a [u64]>,
        mut put: impl FnMut(usize, u64),
    ) {
        for band in 1..=self.size.0 {
            let rows: [_; 8] = std::array::from_fn(|_| rows.next().unwrap_or_default());
            for first in (0..self.size.1).step_by(8) {
                let tiles = transpose(rows.map(|row| row.get(first / 8).copied().unwrap_or(0)));
                for (column, cells) in (first..self.size.1).zip(tiles) {
                    put(band * self.stride + column, cells);
                }
            }
        }
    }
}

/// Swaps byte `i` of word `j` with byte `j` of word `i`.
#[inline(always)]
fn transpose(mut words: [u64; 8]) -> [u64; 8] {
    for (gap, low) in [(1, 0x00FF_00FF_00FF_00FF), (2, 0x0000_FFFF_0000_FFFF), (4, 0xFFFF_FFFF)] {
        for pair in 0..4 {
            let first = pair / gap * 2 * gap + pair % gap;
            let differing = (words[first] >> (8 * gap) ^ words[first + gap]) & low;
            words[first] ^= differing << (8 * gap);
            words[first + gap] ^= differing;
        }
    }
    words
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// `ALL.map(value)`, which the compiler would leave as a call in the innermost loops.
    #[inline(always)]
    pub(super) fn each(value: impl Fn(Self) -> u64) -> [u64; 4] {
        [value(Self::Up), value(Self::Down), value(Self::Left), value(Self::Right)]
    }

    pub(super) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Moves `cells` one step, and keeps those that stay in their tile.
    #[inline(always)]
    pub(super) fn within(self, cells: u64) -> u64 {
        match self {
            Self::Up => cells >> 8,
            Self::Down => cells << 8,
            Self::Left => (cells & !LEFT_COLUMN) >> 1,
            Self::Right => (cells & !RIGHT_COLUMN) << 1,
        }
    }

    /// Moves `cells` one step, and keeps those that land in the next tile.
    #[inline(always)]
    pub(super) fn across(self, cells: u64) -> u64 {
        match self {
            Self::Up => cells << 56,
            Self::Down => cells >> 56,
            Self::Left => (cells & LEFT_COLUMN) << 7,
            Self::Right => (cells & RIGHT_COLUMN) >> 7,
        }
    }
}

/// The cells of the same tile that are one move from `cells`.
#[inline(always)]
pub(super) fn spread(cells: u64) -> u64 {
    union(Direction::each(|direction| direction.within(cells)))
}

#[inline(always)]
pub(super) fn union([up, down, left, right]: [u64; 4]) -> u64 {
    up | down | left | right
}

/// Tiles that wait for a visit, first in, first out. No tile may be in it twice at a time.
pub(super) struct Queue<'a> {
    ring: &'a mut [usize],
    head: usize,
    tail: usize,
}

impl<'a> Queue<'a> {
    pub(super) fn new(buffer: &'a mut Vec<usize>, layout: TileLayout) -> Self {
        let len = layout.len().next_power_of_two();
        if buffer.len() < len {
            // Fresh zeroed memory costs nothing until it is used, and most of it never is.
            *buffer = vec![0; len];
        }
        Self { ring: &mut buffer[..len], head: 0, tail: 0 }
    }

    /// Takes no branch, which would be guessed wrongly on every irregular grid.
    #[inline(always)]
    pub(super) fn push_if(&mut self, wanted: bool, tile: usize) {
        self.ring[self.tail & (self.ring.len() - 1)] = tile;
        self.tail += usize::from(wanted);
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<usize> {
        if self.head == self.tail {
            (self.head, self.tail) = (0, 0);
            return None;
        }
        self.head += 1;
        Some(self.ring[(self.head - 1) & (self.ring.len() - 1)])
    }

    pub(super) fn len(&self) -> usize {
        self.tail - self.head
    }
}
