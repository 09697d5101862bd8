//! Closes dead ends, all of a tile's at once. What remains of a maze without loops is one corridor.

use crate::solvers::tiles::{Direction, TileLayout};

/// Closes `open` cells until each has two neighbours that are open or `ends`. No shortest route
/// between `ends` is lost. Those of them that are open stay so.
pub(super) fn close(open: &mut [u64], ends: &[u64], layout: TileLayout) {
    let mut waiting = Vec::new();
    for newest in 0..open.len() {
        waiting.push(newest);
        while let Some(tile) = waiting.pop() {
            if open[tile] == 0 {
                continue;
            }
            let doorways = layout.doorways(tile, |next| open[next] | ends[next]);
            let closed = dead_ends(open[tile], ends[tile], doorways);
            open[tile] ^= closed;
            for way in Direction::ALL {
                let other = layout.beside(tile, way);
                if closed & doorways[way as usize] != 0 && other <= newest {
                    waiting.push(other);
                }
            }
        }
    }
}

/// The dead ends of one tile, while the tiles around it stay as they are.
fn dead_ends(open: u64, ends: u64, doorways: [u64; 4]) -> u64 {
    let mut live = open | ends;
    loop {
        let [up, down, left, right] =
            Direction::each(|way| way.opposite().within(live) | doorways[way as usize]);
        let kept = up & down | left & right | (up | down) & (left | right) | ends;
        if live & !kept == 0 {
            return open & !live;
        }
        live &= kept;
    }
}
