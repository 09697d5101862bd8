//! A grid: cell by cell where it fits, else in braille or shades.

use std::collections::BTreeMap;

use anstyle::{Ansi256Color, Style};
use caseforge_validators::Grid;

use super::super::style::{GREY, heat, mark_colour, palette, way_colour};
use super::{Canvas, joint};
use crate::report::picture::board::{Board, Cells, Role, Symbol};
use crate::report::picture::series::Series;
use crate::solvers::route::{Cell, Route};

const MAX_ROWS: usize = 100;
const MAX_REDUCED_ROWS: usize = 50;
const WALL: char = '█';
const SHADES: [char; 5] = ['·', '░', '▒', '▓', '█'];

/// A block of `step` cells takes one row and `wide` columns.
#[derive(Clone, Copy)]
struct Scale {
    step: Cell,
    wide: usize,
}

pub(super) fn draw(canvas: &mut Canvas, board: &Board) -> Option<String> {
    let fits = |wide| board.rows <= MAX_ROWS && board.columns * wide <= canvas.width;
    let grid = match &board.cells {
        Cells::Symbols(grid) => grid,
        Cells::Numbers(numbers) => {
            let widest = numbers.extremes(0..numbers.len()).map(|at| numbers.text(at).len());
            let wide = widest[0].max(widest[1]) + 1;
            if !fits(wide) {
                return Some(shades(canvas, board, numbers));
            }
            spelled(canvas, board, numbers, wide);
            return None;
        }
    };
    let whole = [2, 1].into_iter().find(|&wide| fits(wide));
    let (scale, note) = match whole {
        Some(wide) => (cell_by_cell(canvas, board, grid, wide), None),
        None => braille(canvas, board),
    };
    let palette = palette(board);
    let landmarks = board.landmarks().into_iter().map(|(cell, symbol)| {
        (cell, symbol.into(), palette[usize::from(symbol)].on_default().bold())
    });
    let route_legend = overlay(canvas, board.route.as_ref(), landmarks, scale);
    let symbols = board.legend.iter().map(|entry| {
        let (symbol, count) = (entry.symbol, entry.count);
        let key = if whole.is_some() { glyph(entry) } else { symbol };
        let meaning =
            if key == symbol { format!("×{count}") } else { format!("is {symbol} ×{count}") };
        (key.to_string(), palette[symbol as usize].on_default(), meaning)
    });
    canvas.legend(symbols.chain(route_legend));
    note
}

fn glyph(entry: &Symbol) -> char {
    match (entry.role, entry.symbol) {
        (Role::Wall, _) => WALL,
        (Role::Floor, '0') => '·',
        (_, symbol) => symbol,
    }
}

fn cell_by_cell(canvas: &mut Canvas, board: &Board, grid: &Grid<u8>, wide: usize) -> Scale {
    let palette = palette(board);
    for (at, &cell) in grid.cells().iter().enumerate() {
        let glyph = board.entry(cell).map_or(' ', glyph);
        let text = glyph.to_string().repeat(if glyph == WALL { wide } else { 1 });
        canvas.text(
            at / board.columns,
            at % board.columns * wide,
            &text,
            palette[usize::from(cell)].on_default(),
        );
    }
    Scale { step: (1, 1), wide }
}

fn braille(canvas: &mut Canvas, board: &Board) -> (Scale, Option<String>) {
    let step @ (down, across) = board.step_for((MAX_REDUCED_ROWS * 4, canvas.width * 2 - 2));
    let levels = board.levels(step);
    let (bottom, right) = (levels.rows().div_ceil(4), levels.columns().div_ceil(2));
    (0..bottom).for_each(|row| canvas.put(row, right, '▏', GREY.on_default()));
    canvas.text(bottom, 0, &"▔".repeat(right), GREY.on_default());
    for y in 0..levels.rows() {
        // Ink adds up to whole dots, so that a thin wall is dotted and not lost. Each row starts
        // with another amount, or the dots would make stripes.
        let mut ink = (y as f64 * 0.618).fract();
        for (x, level) in levels.row(y).iter().enumerate() {
            ink += level;
            if ink >= 1.0 {
                ink -= 1.0;
                canvas.dot(x, y, GREY.on_default());
            }
        }
    }
    let floor = board.legend.iter().find(|entry| entry.role == Role::Floor);
    let inked = floor.map_or("cells".into(), |floor| format!("cells other than {}", floor.symbol));
    let note = match step {
        (1, 1) => format!("a dot is one cell; dots show {inked}"),
        _ => {
            format!(
                "reduced: a dot stands for {down}×{across} cells; dots show the share of {inked}"
            )
        }
    };
    (Scale { step: (down * 4, across * 2), wide: 1 }, Some(note))
}

fn spelled(canvas: &mut Canvas, board: &Board, numbers: &Series, wide: usize) {
    for (at, &level) in board.levels((1, 1)).cells().iter().enumerate() {
        let style = Ansi256Color(if level < 0.32 { 231 } else { 16 }).on(heat(level));
        canvas.text(
            at / board.columns,
            at % board.columns * wide,
            &format!("{:>wide$}", numbers.text(at)),
            style,
        );
    }
}

fn shades(canvas: &mut Canvas, board: &Board, numbers: &Series) -> String {
    let step @ (down, across) = board.step_for((MAX_REDUCED_ROWS, canvas.width / 2));
    let levels = board.levels(step);
    let shade = |level: f64| {
        (SHADES[(level * 4.0).round() as usize].to_string().repeat(2), heat(level).on_default())
    };
    for (at, &level) in levels.cells().iter().enumerate() {
        let (text, style) = shade(level);
        canvas.text(at / levels.columns(), at % levels.columns() * 2, &text, style);
    }
    let [least, greatest] = numbers.extremes(0..numbers.len()).map(|at| numbers.text(at));
    let keys = [(0.0, least), (0.5, "midway".into()), (1.0, greatest)];
    canvas.legend(keys.map(|(level, meaning)| (shade(level).0, shade(level).1, meaning)));
    match step {
        (1, 1) => "a shade is one cell".into(),
        _ => format!("reduced: a shade is the mean of {down}×{across} cells"),
    }
}

/// Draws the route and the landmarks, and gives the route's legend.
fn overlay(
    canvas: &mut Canvas,
    route: Option<&Route>,
    landmarks: impl Iterator<Item = (Cell, char, Style)>,
    Scale { step, wide }: Scale,
) -> Vec<(String, Style, String)> {
    let (marks, ways) = route.map(|route| (&route.marks[..], &route.ways[..])).unwrap_or_default();
    let block = |(row, column): Cell| (row / step.0, column / step.1);
    let mut legend = Vec::new();
    for (at, mark) in marks.iter().enumerate() {
        let style = mark_colour(at).on_default();
        for &(row, column) in &mark.cells {
            let ((top, left), (bottom, right)) =
                (block((row, column)), block((row + mark.height - 1, column + mark.width - 1)));
            // A wall under it stays in sight.
            for (row, column) in
                (top..=bottom).flat_map(|row| (left..=right).map(move |column| (row, column)))
            {
                let on_rim = [top, bottom].contains(&row) || [left, right].contains(&column);
                if on_rim && canvas.symbol(row, column * wide) != Some(WALL) {
                    canvas.put(row, column * wide, mark.symbol.to_ascii_lowercase(), style);
                }
            }
        }
    }
    for (at, way) in ways.iter().enumerate() {
        let (style, double) = (way_colour(at).on_default().bold(), at % 2 == 1);
        let mut arms = BTreeMap::<Cell, [bool; 4]>::new();
        for pair in way.cells.windows(2) {
            let (near, far) = (block(pair[0].min(pair[1])), block(pair[0].max(pair[1])));
            if near != far {
                let side = if near.0 == far.0 { 2 } else { 0 };
                arms.entry(far).or_default()[side] = true;
                arms.entry(near).or_default()[side + 1] = true;
            }
        }
        let level = joint([false, false, true, true], double);
        for ((row, column), arms) in arms {
            canvas.put(row, column * wide, joint(arms, double), style);
            if wide == 2 && arms[3] {
                canvas.put(row, column * wide + 1, level, style);
            }
        }
        legend.push((level.to_string(), style, way.label.into()));
    }
    for ((row, column), symbol, style) in landmarks {
        let (row, column) = block((row, column));
        canvas.put(row, column * wide, symbol, style);
    }
    for (at, mark) in marks.iter().enumerate() {
        let style = mark_colour(at).on_default().bold();
        for (row, column) in mark.cells.iter().copied().map(block) {
            canvas.put(row, column * wide, mark.symbol, style);
        }
        legend.push((mark.symbol.to_string(), style, mark.label.into()));
    }
    legend
}
