//! A map, checked and cut into tiles.

use anyhow::Result;
use caseforge_validators::{BitGrid, Grid};

use super::NAME;
use crate::solvers::beyond;
use crate::solvers::tiles::{LEFT_COLUMN, TOP_ROW, TileLayout};

pub(super) const FREE: u8 = b'.';
pub(super) const WALL: u8 = b'*';
pub(super) const DOOR: u8 = b'#';
pub(super) const PRISONER: u8 = b'$';

/// Keeps tile numbers, and sums of three door counts, within 32 bits.
const MOST_CELLS: usize = 1 << 30;

#[derive(Clone, Copy, Default)]
pub(super) struct Ground {
    /// Every cell but the walls.
    pub(super) passable: u64,
    pub(super) doors: u64,
    /// The map's outermost rows and columns.
    pub(super) border: u64,
}

#[derive(Default)]
pub(super) struct Prison {
    pub(super) layout: TileLayout,
    pub(super) tiles: Vec<Ground>,
    /// The tile and the bit of each.
    pub(super) prisoners: [(usize, u64); 2],
}

impl Prison {
    pub(super) fn load(&mut self, map: &Grid<u8>) -> Result<()> {
        let prisoners = prisoners(map)?;
        let (rows, columns) = (map.rows(), map.columns());
        if (rows + 2) * (columns + 2) > MOST_CELLS {
            let size = format!("{rows} rows of {columns}");
            return Err(beyond(NAME, "fewer than 2^30 cells", &size));
        }
        let layout = TileLayout::new(rows, columns);
        self.layout = layout;
        self.prisoners = prisoners.map(|at| layout.locate((at / columns, at % columns)));

        let tiles = &mut self.tiles;
        tiles.clear();
        tiles.resize(layout.len(), Ground::default());
        let bits = BitGrid::of_symbols(map, &[FREE, DOOR, PRISONER]);
        layout.cut((0..rows).map(|row| bits.row(row)), |tile, cells| tiles[tile].passable = cells);
        let bits = BitGrid::of_symbols(map, &[DOOR]);
        layout.cut((0..rows).map(|row| bits.row(row)), |tile, cells| tiles[tile].doors = cells);

        let mut mark_line = |first, line: u64| {
            let (tile, bit) = layout.locate(first);
            tiles[tile].border |= line * bit;
        };
        for column in (0..columns).step_by(8) {
            mark_line((0, column), TOP_ROW);
            mark_line((rows - 1, column), TOP_ROW);
        }
        for row in (0..rows).step_by(8) {
            mark_line((row, 0), LEFT_COLUMN);
            mark_line((row, columns - 1), LEFT_COLUMN);
        }
        Ok(())
    }
}

/// Where the two prisoners are among the map's cells, if it holds only known symbols.
fn prisoners(map: &Grid<u8>) -> Result<[usize; 2]> {
    let known = |&cell: &u8| (cell == FREE) | (cell == WALL) | (cell == DOOR) | (cell == PRISONER);
    // A fold has no early exit, so it compiles to vector code.
    if !map.cells().iter().fold(true, |all, cell| all & known(cell)) {
        let cell = map.cells().iter().find(|cell| !known(cell)).unwrap_or(&0);
        return Err(beyond(NAME, "only . * # and $", &format!("'{}'", cell.escape_ascii())));
    }
    let found = || memchr::memchr_iter(PRISONER, map.cells());
    <[usize; 2]>::try_from(found().take(3).collect::<Vec<_>>())
        .map_err(|_| beyond(NAME, "two prisoners", &found().count().to_string()))
}
