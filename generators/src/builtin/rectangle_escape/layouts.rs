//! The walls and the two ends of each family. Each may rely on the room that its family asks for.

use super::board::Board;
use crate::shapes::{self, Cell, Ends};

impl Board<'_> {
    /// The rectangle's position in the bottom-right corner.
    fn last_position(&self) -> Cell {
        let (rows, columns) = self.canvas.size();
        (rows - self.block.0, columns - self.block.1)
    }

    fn choice(&mut self, name: &str) -> &'static str {
        self.arguments.choice(name, self.random)
    }

    fn cell_up_to(&mut self, last: Cell) -> Cell {
        (self.random.within(0..=last.0), self.random.within(0..=last.1))
    }

    /// The cell between the origin and `last` that a parameter names.
    fn place(&mut self, name: &str, last: Cell) -> Cell {
        let place = self.choice(name);
        if place == "random" {
            return self.cell_up_to(last);
        }
        let along = |low: &str, high: &str, last: usize| match place {
            _ if place.contains(low) => 0,
            _ if place.contains(high) => last,
            _ => last / 2,
        };
        (along("top", "bottom", last.0), along("left", "right", last.1))
    }

    fn scatter(&mut self) {
        let density = self.arguments.density("density", self.random);
        self.canvas.scatter(density, self.random);
    }

    fn clear(&mut self, position: Cell) {
        self.canvas.carve(position, position, self.block);
    }

    /// A column with room for the rectangle on both sides, and a place on each, all in `row`.
    fn across_column(&mut self, row: usize) -> (usize, Ends) {
        let (width, last) = (self.block.1, self.last_position().1);
        let column = self.random.within(width..=last - 1);
        let start = (row, self.random.within(0..=column - width));
        (column, Ends { start, finish: (row, self.random.within(column + 1..=last)) })
    }
}

pub(super) fn open(board: &mut Board) -> Ends {
    let last = board.last_position();
    Ends { start: board.place("start", last), finish: board.place("finish", last) }
}

pub(super) fn scattered(board: &mut Board) -> Ends {
    const BENDS: usize = 3;
    board.scatter();
    let ends = open(board);
    board.clear(ends.start);
    board.clear(ends.finish);
    if board.choice("route") == "carved" {
        let mut here = ends.start;
        for leg in 0..=BENDS {
            let next =
                if leg == BENDS { ends.finish } else { board.cell_up_to(board.last_position()) };
            let bend = board.random.pick(&[(here.0, next.1), (next.0, here.1)]);
            board.canvas.carve(here, bend, board.block);
            board.canvas.carve(bend, next, board.block);
            here = next;
        }
    }
    ends
}

pub(super) fn same_place(board: &mut Board) -> Ends {
    board.scatter();
    let start = board.place("start", board.last_position());
    board.clear(start);
    Ends { start, finish: start }
}

pub(super) fn maze(board: &mut Board) -> Ends {
    let loops = board.arguments.density("loops", board.random);
    shapes::maze(&mut board.canvas, board.block, loops, board.random)
}

pub(super) fn detour(board: &mut Board) -> Ends {
    let ((height, width), last) = (board.block, board.last_position());
    // There is always a lane above the cup, and one to the left of its mouth.
    let row = board.random.within(height + 1..=last.0 - 1);
    let bottom = board.random.within(2 * width..=last.1 - 1);
    let mouth = board.random.within(width..=bottom - width);
    board.canvas.fill(row - 1..row + height + 1, mouth..bottom + 1, true);
    board.canvas.fill(row..row + height, mouth..bottom, false);
    Ends { start: (row, bottom - width), finish: (row, board.random.within(bottom + 1..=last.1)) }
}

pub(super) fn narrow_gap(board: &mut Board) -> Ends {
    let (rows, height) = (board.canvas.size().0, board.block.0);
    let (column, ends) = board.across_column(0);
    // Posts `height` apart leave gaps of `height - 1`, and so does the first against the edge.
    let last_post = rows - height - usize::from(board.choice("way") == "open");
    for row in (height - 1..last_post).step_by(height).chain([last_post]) {
        board.canvas.set((row, column), true);
    }
    ends
}

pub(super) fn lone_wall(board: &mut Board) -> Ends {
    let (height, last_row) = (board.block.0, board.last_position().0);
    let offset = match board.choice("touch") {
        "first" => 0,
        "middle" => height / 2,
        _ => height - 1,
    };
    // Leave room to pass below the wall.
    let row = board.random.within(0..=last_row - offset - 1);
    let (column, ends) = board.across_column(row);
    board.canvas.set((row + offset, column), true);
    ends
}

/// Each side of the cage has three gates of the rectangle's size. One wall cell bars each, at its
/// first, middle or last cell, so a test that skips that cell in that direction gets out.
pub(super) fn cage(board: &mut Board) -> Ends {
    let ((height, width), (rows, columns)) = (board.block, board.canvas.size());
    let inside = (3 * height + 2, 3 * width + 2);
    let top = board.random.within(height + 1..=rows - height - 1 - inside.0);
    let left = board.random.within(width + 1..=columns - width - 1 - inside.1);
    board.canvas.ring((top, left), inside);
    let openings = |side: usize| {
        let gate = move |(index, bar): (usize, usize)| {
            (0..side).filter(move |&cell| cell != bar).map(move |cell| index * (side + 1) + cell)
        };
        [side - 1, side / 2, 0].into_iter().enumerate().flat_map(gate)
    };
    for offset in openings(height) {
        board.canvas.set((top + offset, left - 1), false);
        board.canvas.set((top + offset, left + inside.1), false);
    }
    for offset in openings(width) {
        board.canvas.set((top - 1, left + offset), false);
        board.canvas.set((top + inside.0, left + offset), false);
    }
    let last = board.last_position();
    let finish = (board.random.pick(&[0, last.0]), board.random.pick(&[0, last.1]));
    Ends { start: (top + height + 1, left + width + 1), finish }
}

pub(super) fn half_solid(board: &mut Board) -> Ends {
    let (rows, columns) = board.canvas.size();
    board.canvas.fill(0..rows, 0..columns / 2, true);
    if board.choice("way") == "sealed" {
        board.canvas.set((rows - 1, columns - 1), true);
    }
    Ends { start: (0, columns / 2), finish: board.last_position() }
}

pub(super) fn blocked_finish(board: &mut Board) -> Ends {
    let ((height, width), last) = (board.block, board.last_position());
    let left = board.cell_up_to((last.0, last.1 - width));
    let right = (board.random.within(0..=last.0), board.random.within(left.1 + width..=last.1));
    let (start, finish) = board.random.pick(&[(left, right), (right, left)]);
    let wall = board.place("wall", (height - 1, width - 1));
    board.canvas.set((finish.0 + wall.0, finish.1 + wall.1), true);
    Ends { start, finish }
}

pub(super) fn sealed_finish(board: &mut Board) -> Ends {
    board.scatter();
    let last = board.last_position();
    let finish = (board.random.within(0..=last.0), board.random.within(board.block.1 + 1..=last.1));
    board.canvas.ring(finish, board.block);
    board.clear((0, 0));
    Ends { start: (0, 0), finish }
}
