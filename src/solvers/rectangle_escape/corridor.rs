//! Follows a corridor one cell wide, where a search has nothing to choose.

use super::Cell;
use crate::solvers::tiles::{Direction, LEFT_COLUMN, TOP_ROW, TileLayout, spread, union};

/// Moves on from `from` for as long as there is just one `open` cell to move to, and closes each.
/// It stops at `target` too. Returns the last cell and the moves made.
pub(super) fn follow(
    open: &mut [u64],
    layout: TileLayout,
    from: Cell,
    target: Cell,
) -> (Cell, usize) {
    let ((mut tile, mut bit), target) = (layout.locate(from), layout.locate(target));
    let mut moves = 0;
    loop {
        let doorways = layout.doorways(tile, |next| open[next]);
        let target_bit = if tile == target.0 { target.1 } else { 0 };
        let stops = union(doorways) | target_bit;
        let mut inside = spread(bit) & open[tile];
        while bit & stops == 0 && inside.is_power_of_two() {
            open[tile] ^= inside;
            (bit, moves) = (inside, moves + 1);
            inside = spread(bit) & open[tile];
        }
        let mut ways_out =
            Direction::ALL.into_iter().filter(|&way| doorways[way as usize] & bit != 0);
        let (Some(way), None) = (ways_out.next(), ways_out.next()) else { break };
        if inside != 0 || bit == target_bit {
            break;
        }

        let lane = Lane::through(bit, way);
        let mut next = layout.beside(tile, way);
        while next != target.0 && lane.is_corridor(open, layout, next) {
            open[next] ^= lane.cells;
            (tile, next, moves) = (next, layout.beside(next, way), moves + 8);
        }
        // The last of those tiles may end at a wall.
        if open[next] & way.across(bit) != 0 {
            (tile, bit, moves) = (next, way.across(bit), moves + 1);
            open[tile] ^= bit;
        }
    }
    (layout.cell(tile, bit), moves)
}

/// One row or one column of a tile.
struct Lane {
    cells: u64,
    sides: [Direction; 2],
}

impl Lane {
    fn through(bit: u64, way: Direction) -> Self {
        use Direction::{Down, Left, Right, Up};
        let at = bit.trailing_zeros();
        match way {
            Up | Down => Self { cells: LEFT_COLUMN << (at % 8), sides: [Left, Right] },
            Left | Right => Self { cells: TOP_ROW << (at / 8 * 8), sides: [Up, Down] },
        }
    }

    /// Whether the lane is open throughout `tile`, and closed on both sides.
    fn is_corridor(&self, open: &[u64], layout: TileLayout, tile: usize) -> bool {
        let gaps = |side: Direction| {
            side.within(self.cells) & open[tile]
                | side.across(self.cells) & open[layout.beside(tile, side)]
        };
        self.cells & !open[tile] == 0 && gaps(self.sides[0]) | gaps(self.sides[1]) == 0
    }
}
