//! A search in order of the moves that lead away from the target (Hadlock's algorithm), on tiles.
//!
//! A route is as long as the Manhattan distance, plus two for each such move. So a round floods all
//! that moves toward the target can reach, and the next round starts one move beyond that.

use super::{Cell, corridor, dead_ends, erosion::Positions, manhattan};
use crate::solvers::tiles::{Direction, LEFT_COLUMN, Queue, TileLayout, spread, union};

/// After this many rounds the route winds so much that closing the dead ends is likely to pay.
const WINDING: usize = 500;

/// The buffers of a search.
#[derive(Default)]
pub(super) struct EscapeSearch {
    queue: Vec<usize>,
    /// Tiles, and their cells that are one move beyond this round's.
    beyond: Vec<(usize, u64)>,
}

impl EscapeSearch {
    /// The fewest moves between two cells of `positions`.
    pub(super) fn distance(
        &mut self,
        positions: &Positions,
        source: Cell,
        target: Cell,
    ) -> Option<usize> {
        let (rows, columns) = positions.size();
        let layout = TileLayout::new(rows, columns);
        // Fresh zeroed memory costs nothing until it is used.
        let (open, front) = (&mut vec![0; layout.len()], &mut vec![0; layout.len()]);
        layout.cut(positions.rows(), |tile, cells| open[tile] = cells);
        let mut state = EscapeState { open, front, queue: Queue::new(&mut self.queue, layout) };
        let beyond = &mut self.beyond;
        let (source_tile, source_bit) = layout.locate(source);
        let (target_tile, target_bit) = layout.locate(target);
        state.enter(source_tile, source_bit);

        // The length of a route that needs no move away from the target after this round's.
        let mut length = manhattan(source, target);
        let mut rounds = 0;
        while state.queue.len() > 0 {
            rounds += 1;
            if rounds == WINDING && state.open[target_tile] & target_bit != 0 {
                // The front and the target are the ends of every route that is left.
                state.front[target_tile] ^= target_bit;
                dead_ends::close(state.open, state.front, layout);
                state.front[target_tile] ^= target_bit;
            }
            if state.queue.len() == 1 {
                length += state.follow_corridor(layout, target);
            }
            let mut listed = 0;
            while let Some(tile) = state.queue.pop() {
                let toward = toward(layout.corner(tile), target);
                let left = state.flood(tile, toward);
                if state.open[target_tile] & target_bit == 0 {
                    return Some(length);
                }
                // With room for this tile and four others, listing one takes no branch.
                if beyond.len() < listed + 5 {
                    beyond.resize(listed + 5, (0, 0));
                }
                let mut defer = |tile: usize, cells: u64| {
                    beyond[listed] = (tile, cells);
                    listed += usize::from(cells != 0);
                };
                defer(tile, spread(left) & state.open[tile]);
                for direction in Direction::ALL {
                    let next = layout.beside(tile, direction);
                    state.enter(next, direction.across(left & toward[direction as usize]));
                    defer(next, direction.across(left) & state.open[next]);
                }
            }
            for &(tile, cells) in &beyond[..listed] {
                state.enter(tile, cells);
            }
            length += 2;
        }
        None
    }
}

/// For each direction, the cells of the tile at `corner` that it takes nearer to `target`.
#[inline(always)]
fn toward(corner: Cell, target: Cell) -> [u64; 4] {
    let before = |corner: usize, end: usize| end.saturating_sub(corner).min(8) as u32;
    let above = |row| !u64::MAX.unbounded_shl(8 * before(corner.0, row));
    let left_of = |column| ((1 << before(corner.1, column)) - 1) * LEFT_COLUMN;
    [!above(target.0 + 1), above(target.0), !left_of(target.1 + 1), left_of(target.1)]
}

/// A search under way.
struct EscapeState<'a> {
    /// For each tile, the cells that can be entered and have not been reached.
    open: &'a mut [u64],
    /// For each tile, the cells that have been reached and not yet left.
    front: &'a mut [u64],
    /// The tiles that have a front.
    queue: Queue<'a>,
}

impl EscapeState<'_> {
    #[inline(always)]
    fn enter(&mut self, tile: usize, cells: u64) {
        let reached = cells & self.open[tile];
        self.queue.push_if((reached != 0) & (self.front[tile] == 0), tile);
        self.open[tile] ^= reached;
        self.front[tile] |= reached;
    }

    /// Spreads a tile's front toward the target. Returns the cells left.
    #[inline(always)]
    fn flood(&mut self, tile: usize, toward: [u64; 4]) -> u64 {
        let mut left = std::mem::take(&mut self.front[tile]);
        let mut front = left;
        while front != 0 {
            let moved = Direction::each(|way| way.within(front & toward[way as usize]));
            front = union(moved) & self.open[tile];
            self.open[tile] ^= front;
            left |= front;
        }
        left
    }

    /// Moves the front of the one waiting tile to the end of its corridor, if it is a single cell.
    /// Returns the moves that this adds to the Manhattan distance.
    #[inline(always)]
    fn follow_corridor(&mut self, layout: TileLayout, target: Cell) -> usize {
        let Some(mut tile) = self.queue.pop() else { return 0 };
        let (mut front, mut added) = (std::mem::take(&mut self.front[tile]), 0);
        if front.is_power_of_two() {
            let from = layout.cell(tile, front);
            let (to, moves) = corridor::follow(self.open, layout, from, target);
            added = moves + manhattan(to, target) - manhattan(from, target);
            (tile, front) = layout.locate(to);
        }
        self.front[tile] = front;
        self.queue.push_if(true, tile);
        added
    }
}
