//! The eight ways to turn and mirror a shape.

use super::{Cell, Size};
use crate::{Parameter, RequestError, arguments::Arguments, random::Random};

/// Where a shape's "right" points in the finished grid.
pub(crate) const DIRECTION: Parameter = Parameter::choice(
    "direction",
    &["right", "left", "down", "up"],
    "any",
    "the way that the route heads",
);

pub(crate) const MIRROR: Parameter =
    Parameter::choice("mirror", &["no", "yes"], "any", "swap the two sides of that direction");

#[derive(Clone, Copy, Default)]
pub(crate) struct Orientation {
    flip_rows: bool,
    flip_columns: bool,
    /// Applied after the flips.
    transpose: bool,
}

impl Orientation {
    pub(crate) fn any(random: &mut Random) -> Self {
        let [flip_rows, flip_columns, transpose] = [(); 3].map(|()| random.one_in(2));
        Self { flip_rows, flip_columns, transpose }
    }

    /// Swaps a pair of row and column values if the shape lies on its side. It is its own inverse.
    pub(crate) fn turn<T>(self, (rows, columns): (T, T)) -> (T, T) {
        if self.transpose { (columns, rows) } else { (rows, columns) }
    }

    /// Where the top-left cell of a block ends up, in a shape of size `whole`.
    pub(crate) fn locate(self, (row, column): Cell, block: Size, whole: Size) -> Cell {
        self.turn((
            if self.flip_rows { whole.0 - row - block.0 } else { row },
            if self.flip_columns { whole.1 - column - block.1 } else { column },
        ))
    }
}

/// The orientations that a recipe allows and in which its shape fits, each with how it fits.
pub(crate) struct Orientations<T>(Vec<(Orientation, T)>);

impl<T> Orientations<T> {
    /// Fails with the first reason if nothing fits. A family without [`DIRECTION`] is never turned.
    pub(crate) fn fitting(
        arguments: &Arguments,
        fit: impl Fn(Orientation) -> Result<T, RequestError>,
    ) -> Result<Self, RequestError> {
        let choices =
            |name, fixed| if arguments.has(name) { arguments.choices(name) } else { fixed };
        let (mut fitting, mut refusal) = (Vec::new(), None);
        for &direction in choices(DIRECTION.name, &["right"]) {
            for &mirror in choices(MIRROR.name, &["no"]) {
                let orientation = Orientation {
                    flip_rows: mirror == "yes",
                    flip_columns: matches!(direction, "left" | "up"),
                    transpose: matches!(direction, "down" | "up"),
                };
                match fit(orientation) {
                    Ok(how) => fitting.push((orientation, how)),
                    Err(reason) => refusal = refusal.or(Some(reason)),
                }
            }
        }
        match refusal {
            Some(reason) if fitting.is_empty() => Err(reason),
            _ => Ok(Self(fitting)),
        }
    }

    pub(crate) fn sample(&self, random: &mut Random) -> &(Orientation, T) {
        &self.0[random.within(0..=self.0.len() - 1)]
    }
}
