//! Whole grids of wall and floor, from the shapes that the built-in families use.

use caseforge_validators::BitGrid;

use super::{Canvas, Orientation, Shape, Size, maze, snake, spiral};
use crate::random::{Density, Random};

pub(crate) const SHAPES: &[Shape] =
    &[Shape::Density, Shape::Maze, Shape::Snake, Shape::Spiral, Shape::Rooms, Shape::Ring];

pub(crate) fn walls(
    shape: Shape,
    size: Size,
    density: Option<Density>,
    random: &mut Random,
) -> BitGrid {
    let (rows, columns) = size;
    if rows == 0 || columns == 0 {
        return BitGrid::new(rows, columns);
    }
    let orientation = Orientation::any(random);
    let size = orientation.turn(size);
    let mut canvas = Canvas::new(size, orientation);
    match shape {
        Shape::Maze => {
            let loops = Density(Density::ALL.0 - density.unwrap_or(Density::ALL).0);
            maze(&mut canvas, (1, 1), loops, random);
        }
        Shape::Snake => _ = snake(&mut canvas, (1, 1)),
        Shape::Spiral => _ = spiral(&mut canvas, (1, 1)),
        Shape::Rooms => rooms(&mut canvas, random),
        _ => {
            let density =
                density.unwrap_or_else(|| Density(random.within(50_000..=600_000) as u32));
            canvas.scatter(density, random);
        }
    }
    let mut walls = canvas.into_walls();
    if shape == Shape::Ring {
        [0, rows - 1].into_iter().for_each(|row| walls.fill(row..row + 1, 0..columns, true));
        [0, columns - 1].into_iter().for_each(|at| walls.fill(0..rows, at..at + 1, true));
    }
    walls
}

fn rooms(canvas: &mut Canvas, random: &mut Random) {
    let (rows, columns) = canvas.size();
    let [height, width] = [rows, columns].map(|side| random.within(2..=side.isqrt() + 2));
    for top in (0..rows).step_by(height + 1) {
        for left in (0..columns).step_by(width + 1) {
            let (bottom, right) = (rows.min(top + height), columns.min(left + width));
            if bottom < rows {
                canvas.fill(bottom..bottom + 1, left..columns.min(right + 1), true);
                canvas.set((bottom, random.within(left..=right - 1)), false);
            }
            if right < columns {
                canvas.fill(top..bottom, right..right + 1, true);
                canvas.set((random.within(top..=bottom - 1), right), false);
            }
        }
    }
}
