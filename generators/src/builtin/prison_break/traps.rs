//! Maps built so that one kind of wrong method fails on every seed. Each starts as solid wall.

use super::map::{DOOR, FLOOR, Map, PRISONER, WALL};
use crate::shapes;

pub(super) fn sealed(map: &mut Map) {
    let (rows, columns) = map.size();
    let divider = map.random.within(3..=columns - 3);
    let hall = (1..rows - 1, 1..divider);
    map.lay_doors(hall.clone());
    map.add_prisoner(hall.clone());
    map.add_prisoner(hall);
    let room = map.symbol("room");
    map.fill((1..rows - 1, divider + 1..columns - 1), room);
    let exit_row = map.random.within(1..=rows - 2);
    map.cells[(exit_row, 0)] = DOOR;
}

/// Each of the three arms has a door, so meeting at a prisoner or outside counts one twice.
pub(super) fn junction(map: &mut Map) {
    let (rows, columns) = map.size();
    let (row, column) = (map.random.within(3..=rows - 4), map.random.within(1..=columns - 2));
    map.lay_doors((1..rows - 1, column..column + 1));
    map.lay_doors((row..row + 1, 0..column));
    for arm in [(row - 1, column), (row + 1, column), (row, column - 1)] {
        map.cells[arm] = DOOR;
    }
    map.cells[(row, column)] = map.symbol("on");
    map.cells[(1, column)] = PRISONER;
    map.cells[(rows - 2, column)] = PRISONER;
}

/// The divider is thicker than the right prisoner's way out is long, so crossing it never pays.
pub(super) fn separate(map: &mut Map) {
    let (rows, columns) = map.size();
    let depth = map.random.within(1..=(columns - 3) / 3);
    let divider = map.symbol("divider");
    map.fill(map.inside(), divider);
    let halls = [(1..depth + 1, 0), (columns - 1 - depth..columns - 1, columns - 1)];
    for (hall, exit_column) in halls {
        map.lay_doors((1..rows - 1, hall.clone()));
        let (row, _) = map.add_prisoner((1..rows - 1, hall));
        map.cells[(row, exit_column)] = DOOR;
    }
}

/// Searches from both ends of a single loop still meet on its free side, so there are at least two.
pub(super) fn long_way(map: &mut Map) {
    let (rows, columns) = map.size();
    map.fill((1..2, 1..columns - 1), FLOOR);
    for door in (2..columns - 3).step_by(4) {
        let bottom = map.random.within(2..=rows - 2);
        map.fill((2..bottom + 1, door - 1..door + 2), FLOOR);
        map.fill((2..bottom, door..door + 1), WALL);
        map.cells[(1, door)] = DOOR;
    }
    map.cells[(1, 0)] = map.random.pick(&[DOOR, FLOOR]);
    map.fill((1..2, columns - 3..columns - 1), PRISONER);
}

/// Each prisoner has a private exit of `private` doors, and 2 doors to a shared one of one fewer.
///
/// Alone, the shared way costs `private + 1`. Together it costs `private + 3`, while freeing one
/// prisoner first and letting the other follow costs `private + 4`.
pub(super) fn joint_route(map: &mut Map) {
    let (rows, columns) = map.size();
    let private = map.random.within(4..=((rows - 7) / 2).min(columns - 1));
    let row = map.random.within(private + 3..=rows - private - 4);
    let column = map.random.within(private - 1..=columns - 2);
    map.fill((0..rows, column..column + 1), FLOOR);
    map.fill((row..row + 1, 0..column), FLOOR);
    map.fill((row..row + 1, 0..private - 1), DOOR);
    for doors in [0..private, row - 2..row, row + 1..row + 3, rows - private..rows] {
        map.fill((doors, column..column + 1), DOOR);
    }
    map.cells[(row - 3, column)] = PRISONER;
    map.cells[(row + 3, column)] = PRISONER;
}

/// A corridor two cells wide has staggered doors, each of which two extra steps avoid. A FIFO
/// search therefore reaches the hall at its end once per door, each time one door cheaper.
pub(super) fn slow_relaxation(map: &mut Map) {
    let (rows, columns) = map.size();
    let lanes = (rows / 5).max(1);
    map.fill(map.inside(), FLOOR);
    let corridor = (1..3 * lanes, 1..columns - 1);
    let ends = map.stamp(corridor, WALL, |canvas, _| shapes::snake(canvas, (2, 2)));
    for lane in 0..lanes {
        for column in (4..columns - 3).step_by(2) {
            map.cells[(1 + 3 * lane + column / 2 % 2, column)] = DOOR;
        }
    }
    map.fill((3 * lanes..3 * lanes + 1, 1..columns - 1), WALL);
    map.cells[(3 * lanes, ends.finish.1 + 1)] = FLOOR;
    // All three searches start at the corridor's near end.
    map.fill((1..3, 1..2), DOOR);
    map.fill((1..3, 2..3), PRISONER);
    map.cells[(1, 0)] = map.random.pick(&[DOOR, FLOOR]);
}
