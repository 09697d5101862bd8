//! A search that visits a prison in order of the doors opened, a tile at a time.

use super::prison::Prison;
use crate::solvers::tiles::{Direction, Queue, TileLayout, spread, union};

#[derive(Clone, Copy)]
pub(super) enum Terminal {
    Prisoner(usize),
    Outside,
}

/// Doors of one tile that a search has opened together.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub(super) doors: u64,
    pub(super) tile: u32,
    /// The doors on the way to each, itself included.
    pub(super) cost: u32,
}

#[derive(Clone, Copy)]
struct Tile {
    /// The cells that can be entered and have not been reached.
    open: u64,
    doors: u64,
    /// The cells of the other terminals.
    goals: u64,
    /// The cells that have been reached and can be left at the present cost.
    front: u64,
    /// The doors that have been reached and are still shut.
    shut: u64,
}

/// The buffers of a search.
#[derive(Default)]
pub(super) struct PrisonSearch {
    tiles: Vec<Tile>,
    queues: [Vec<usize>; 2],
}

impl PrisonSearch {
    /// The terminal nearest to `source`, and the doors on the way. The search may give up beyond
    /// `most` doors. Every door that takes no more than both is listed in `openings`.
    pub(super) fn run(
        &mut self,
        prison: &Prison,
        source: Terminal,
        most: u32,
        openings: &mut Vec<Opening>,
    ) -> Option<(Terminal, u32)> {
        let layout = prison.layout;
        self.reset(prison, source);
        let [with_front, with_shut] = self.queues.each_mut().map(|queue| Queue::new(queue, layout));
        let mut state = PrisonState { tiles: &mut self.tiles, with_front, with_shut };
        match source {
            Terminal::Prisoner(index) => {
                let (tile, bit) = prison.prisoners[index];
                state.enter(tile, bit);
            }
            Terminal::Outside => {
                for (tile, ground) in prison.tiles.iter().enumerate() {
                    state.enter(tile, ground.border);
                }
            }
        }
        openings.clear();
        let mut cost = 0;
        loop {
            while let Some(tile) = state.with_front.pop() {
                let left = state.flood(tile);
                let met = left & state.tiles[tile].goals;
                if met != 0 {
                    let prisoner =
                        prison.prisoners.iter().position(|at| at.0 == tile && at.1 & met != 0);
                    return Some((prisoner.map_or(Terminal::Outside, Terminal::Prisoner), cost));
                }
                for direction in Direction::ALL {
                    state.enter(layout.beside(tile, direction), direction.across(left));
                }
            }
            if state.with_shut.len() == 0 || cost >= most {
                return None;
            }
            cost += 1;
            let alone = state.with_shut.len() == 1;
            while let Some(tile) = state.with_shut.pop() {
                let doors = std::mem::take(&mut state.tiles[tile].shut);
                state.tiles[tile].front = doors;
                state.with_front.push_if(true, tile);
                openings.push(Opening { doors, tile: tile as u32, cost });
                if alone {
                    cost = cross_alone(state.tiles, layout, tile, cost, openings);
                }
            }
        }
    }

    fn reset(&mut self, prison: &Prison, source: Terminal) {
        self.tiles.clear();
        self.tiles.extend(prison.tiles.iter().map(|ground| Tile {
            open: ground.passable,
            doors: ground.doors,
            goals: if matches!(source, Terminal::Outside) { 0 } else { ground.border },
            front: 0,
            shut: 0,
        }));
        for (index, (tile, bit)) in prison.prisoners.into_iter().enumerate() {
            if !matches!(source, Terminal::Prisoner(own) if own == index) {
                self.tiles[tile].goals |= bit;
            }
        }
    }
}

/// Opens door after door while the whole front lies within one tile and meets only doors there,
/// which keeps most steps along a corridor in registers. Returns the cost that it has come to.
fn cross_alone(
    tiles: &mut [Tile],
    layout: TileLayout,
    index: usize,
    mut cost: u32,
    openings: &mut Vec<Opening>,
) -> u32 {
    let Tile { mut open, mut front, doors, goals, .. } = tiles[index];
    let doorways = layout.doorways(index, |next| tiles[next].open);
    let stops = union(doorways) | goals | spread(open & !doors);
    while front & stops == 0 && front != 0 {
        (front, cost) = (spread(front) & open, cost + 1);
        open ^= front;
        openings.push(Opening { doors: front, tile: index as u32, cost });
    }
    (tiles[index].open, tiles[index].front) = (open, front);
    cost
}

/// A search under way.
struct PrisonState<'a> {
    tiles: &'a mut [Tile],
    with_front: Queue<'a>,
    with_shut: Queue<'a>,
}

impl PrisonState<'_> {
    #[inline(always)]
    fn enter(&mut self, index: usize, cells: u64) {
        let tile = &mut self.tiles[index];
        let reached = cells & tile.open;
        if reached == 0 {
            return;
        }
        let (free, doors) = (reached & !tile.doors, reached & tile.doors);
        self.with_front.push_if((free != 0) & (tile.front == 0), index);
        self.with_shut.push_if((doors != 0) & (tile.shut == 0), index);
        tile.open ^= reached;
        tile.front |= free;
        tile.shut |= doors;
    }

    /// Spreads a tile's front over its free cells, up to the next doors. Returns the cells left.
    #[inline(always)]
    fn flood(&mut self, index: usize) -> u64 {
        let tile = &mut self.tiles[index];
        let free = tile.open & !tile.doors;
        let mut left = std::mem::take(&mut tile.front);
        // One step before any test makes the end of the loop easier to guess.
        left |= spread(left) & free;
        let reached = loop {
            let reached = spread(left);
            if reached & free & !left == 0 {
                break reached & tile.open;
            }
            left |= reached & free;
        };
        let doors = reached & tile.doors;
        self.with_shut.push_if((doors != 0) & (tile.shut == 0), index);
        tile.open ^= reached;
        tile.shut |= doors;
        left
    }
}
