//! The doors at which routes from all three terminals can meet. Each route counts that door.

use super::search::Opening;
use crate::solvers::tiles::TileLayout;

/// The doors that two searches have both opened.
#[derive(Default)]
pub(super) struct Junctions {
    /// Those of each tile.
    doors: Vec<u64>,
    /// For each of them, at 64 to a tile, the doors on the two routes there.
    costs: Vec<u32>,
    /// The doors of each tile that the first search has opened.
    first: Vec<u64>,
}

impl Junctions {
    /// Takes in what two searches have opened. Returns the fewest doors on two routes that meet.
    pub(super) fn join(
        &mut self,
        layout: TileLayout,
        one: &[Opening],
        other: &[Opening],
    ) -> Option<u32> {
        let Self { doors, costs, first } = self;
        for tiles in [&mut *first, doors] {
            tiles.clear();
            tiles.resize(layout.len(), 0);
        }
        costs.resize(64 * layout.len(), 0);
        for opening in one {
            first[opening.tile as usize] |= opening.doors;
        }
        for (cell, cost) in among(other, first) {
            doors[cell / 64] |= 1 << (cell % 64);
            costs[cell] = cost - 1;
        }
        let add_leg = |(cell, cost): (usize, u32)| {
            costs[cell] += cost;
            costs[cell]
        };
        among(one, doors).map(add_leg).min()
    }

    /// The fewest doors on three routes that meet, given what the third search has opened.
    pub(super) fn cheapest(&self, third: &[Opening]) -> Option<u32> {
        among(third, &self.doors).map(|(cell, cost)| self.costs[cell] + cost - 1).min()
    }
}

/// The cell and the cost of each door of `openings` that is also in `tiles`.
fn among(openings: &[Opening], tiles: &[u64]) -> impl Iterator<Item = (usize, u32)> {
    openings.iter().flat_map(|&Opening { doors, tile, cost }| {
        let mut shared = doors & tiles[tile as usize];
        std::iter::from_fn(move || {
            let bit = shared.trailing_zeros() as usize;
            shared &= shared.checked_sub(1)?;
            Some((64 * tile as usize + bit, cost))
        })
    })
}
