//! rectangle-escape: the fewest moves that bring a rectangle to its finish.
//!
//! Erosion turns the rectangle into a point, and a search on bits moves that point.

mod corridor;
mod dead_ends;
mod direct;
mod erosion;
mod route;
mod search;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use anyhow::Result;
use caseforge_validators::{BitGrid, Value};

use super::route::Cell;
use super::{beyond, other_fields};
use erosion::Positions;
pub(super) use route::route;
use search::EscapeSearch;

pub(super) const NAME: &str = "rectangle-escape";

/// One input. The rectangle lies inside the grid at both `start` and `finish`.
#[derive(Clone, Copy, Debug)]
struct Escape<'a> {
    walls: &'a BitGrid,
    height: usize,
    width: usize,
    start: Cell,
    finish: Cell,
}

thread_local! {
    static BUFFERS: RefCell<(Positions, EscapeSearch)> = RefCell::default();
}

pub(super) fn solve(record: &[Value]) -> Result<Vec<u8>> {
    let answer = match Escape::read(record)?.fewest_moves() {
        Some(moves) => format!("{moves}\n"),
        None => "-1\n".to_owned(),
    };
    Ok(answer.into_bytes())
}

impl<'a> Escape<'a> {
    fn read(record: &'a [Value]) -> Result<Self> {
        use Value::{Bits, Int};
        let [Int(_), Int(_), Bits(walls), Int(h), Int(w), Int(sr), Int(sc), Int(fr), Int(fc)] =
            record
        else {
            return Err(other_fields(NAME, "n, m, a grid of 0..1, h, w, sr, sc, fr, fc", record));
        };
        let within = |field: &str, value: i64, most: usize| {
            usize::try_from(value)
                .ok()
                .filter(|value| (1..=most).contains(value))
                .ok_or_else(|| beyond(NAME, &format!("{field} in 1..{most}"), &value.to_string()))
        };
        let height = within("h", *h, walls.rows())?;
        let width = within("w", *w, walls.columns())?;
        let (rows, columns) = (walls.rows() - height + 1, walls.columns() - width + 1);
        let start = (within("sr", *sr, rows)? - 1, within("sc", *sc, columns)? - 1);
        let finish = (within("fr", *fr, rows)? - 1, within("fc", *fc, columns)? - 1);
        let escape = Self { walls, height, width, start, finish };
        if !escape.fits(start) {
            return Err(beyond(NAME, "a start free of walls", "a wall under the rectangle"));
        }
        Ok(escape)
    }

    fn fits(&self, (row, column): Cell) -> bool {
        self.walls.count(row..row + self.height, column..column + self.width) == 0
    }

    fn fewest_moves(&self) -> Option<usize> {
        if !self.fits(self.finish) {
            return None;
        }
        BUFFERS.with_borrow_mut(|(positions, search)| {
            positions.erode(self.walls, self.height, self.width);
            let Self { start, finish, .. } = *self;
            if direct::is_direct(positions, start, finish) {
                return Some(manhattan(start, finish));
            }
            // From this end, the search stops at once where the finish is walled in.
            search.distance(positions, finish, start)
        })
    }
}

fn manhattan(one: Cell, other: Cell) -> usize {
    one.0.abs_diff(other.0) + one.1.abs_diff(other.1)
}
