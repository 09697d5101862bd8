//! Maps drawn from random cells and from the shared shapes. Each starts as solid wall.

use super::map::{Area, DOOR, FLOOR, Map, PRISONER, WALL};
use crate::shapes::{self, Cell};

impl Map<'_> {
    /// Two prisoners who can leave, at worst by the left end of `exit_row`.
    fn add_prisoners(&mut self, area: Area, exit_row: usize) {
        for _ in 0..2 {
            let prisoner = self.add_prisoner(area.clone());
            self.ensure_way_out(prisoner, exit_row);
        }
    }

    /// Makes `exits` doors in the outer wall, of which the first ends `exit_row` on the left.
    fn add_exits(&mut self, exit_row: usize) {
        let (rows, columns) = self.size();
        let upright = (1..rows - 1).flat_map(|row| [(row, 0), (row, columns - 1)]);
        let level = (1..columns - 1).flat_map(|column| [(0, column), (rows - 1, column)]);
        let mut places: Vec<Cell> =
            upright.chain(level).filter(|&cell| cell != (exit_row, 0)).collect();
        self.random.shuffle(&mut places);
        places.insert(0, (exit_row, 0));
        for place in places.into_iter().take(self.arguments.integer("exits", self.random)) {
            self.cells[place] = DOOR;
        }
    }
}

pub(super) fn scattered(map: &mut Map) {
    map.scatter(map.whole());
    let exit_row = map.random.within(0..=map.cells.rows() - 1);
    map.add_prisoners(map.whole(), exit_row);
}

pub(super) fn all_doors(map: &mut Map) {
    map.fill(map.whole(), DOOR);
    map.add_prisoners(map.whole(), 0);
}

pub(super) fn ring(map: &mut Map) {
    map.scatter(map.inside());
    let exit_row = map.random.within(1..=map.cells.rows() - 2);
    map.add_exits(exit_row);
    map.add_prisoners(map.inside(), exit_row);
}

pub(super) fn maze(map: &mut Map) {
    map.lay_doors(map.inside());
    let loops = map.density("loops");
    map.stamp(map.inside(), WALL, |canvas, random| shapes::maze(canvas, (1, 1), loops, random));
    map.add_exits(1);
    map.add_prisoners(map.inside(), 1);
}

pub(super) fn snake(map: &mut Map) {
    map.lay_doors(map.inside());
    let shape = map.choice("shape");
    let ends = map.stamp(map.inside(), WALL, |canvas, _| match shape {
        "rows" => shapes::snake(canvas, (1, 1)),
        "spiral" => shapes::spiral(canvas, (1, 1)),
        _ => shapes::stairs(canvas),
    });
    let end = (ends.finish.0 + 1, ends.finish.1 + 1);
    map.cells[end] = PRISONER;
    if map.choice("second") == "beside" {
        let beside = map.neighbours(end).find(|&cell| map.cells[cell] != WALL);
        map.cells[beside.expect("the corridor leads to its end")] = PRISONER;
    } else {
        map.add_prisoner(map.inside());
    }
    map.cells[(1, 0)] = DOOR;
}

pub(super) fn free_snake(map: &mut Map) {
    map.fill(map.inside(), FLOOR);
    let ends = map.stamp(map.inside(), DOOR, |canvas, _| shapes::snake(canvas, (1, 1)));
    map.cells[(ends.finish.0 + 1, ends.finish.1 + 1)] = PRISONER;
    map.cells[(1, 0)] = DOOR;
    map.add_prisoner(map.inside());
}

pub(super) fn exit(map: &mut Map) {
    map.scatter(map.inside());
    let (at, gate) = (map.choice("at"), map.symbol("gate"));
    let exit_row = if at == "middle" { map.cells.rows() / 2 } else { 1 };
    map.cells[(exit_row, 0)] = gate;
    if at == "corner" {
        map.cells[(0, 0)] = gate;
    }
    map.add_prisoners(map.inside(), exit_row);
}

pub(super) fn border(map: &mut Map) {
    map.scatter(map.whole());
    let (rows, columns) = map.size();
    let row =
        if map.choice("at") == "corner" { 0 } else { map.random.within(1..=(rows - 2).max(1)) };
    let fence = map.random.pick(&[WALL, DOOR]);
    for cell in map.neighbours((row, 0)) {
        map.cells[cell] = fence;
    }
    map.cells[(row, 0)] = PRISONER;
    let edges = [
        (0..1, 0..columns),
        (rows - 1..rows, 0..columns),
        (0..rows, 0..1),
        (0..rows, columns - 1..columns),
    ];
    let area = if map.choice("second") == "border" { map.random.pick(&edges) } else { map.whole() };
    let second = map.add_prisoner(area);
    map.ensure_way_out(second, second.0);
}
