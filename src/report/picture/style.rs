//! The colours and the wording that the terminal and SVG renderers share.

use anstyle::{Ansi256Color, RgbColor};

use super::Table;
use super::board::{Board, Role};

/// Colours are among xterm's 256, and show on a dark ground and a light one.
pub(super) type Colour = Ansi256Color;

pub(super) const GREY: Colour = Ansi256Color(244);
pub(super) const BLUE: Colour = Ansi256Color(32);
pub(super) const ORANGE: Colour = Ansi256Color(166);

fn cycle(colours: &[u8], at: usize) -> Colour {
    Ansi256Color(colours[at % colours.len()])
}

pub(super) fn way_colour(way: usize) -> Colour {
    cycle(&[33, 163], way)
}

pub(super) fn mark_colour(mark: usize) -> Colour {
    cycle(&[34, 160], mark)
}

/// For a level in 0..=1, from dark blue to yellow.
pub(super) fn heat(level: f64) -> Colour {
    cycle(&[18, 25, 31, 37, 72, 113, 149, 185, 227], (level * 8.0).round() as usize)
}

/// The colour of each symbol.
pub(super) fn palette(board: &Board) -> [Colour; 256] {
    let mut palette = [GREY; 256];
    for (at, entry) in board.legend.iter().filter(|entry| entry.role == Role::Other).enumerate() {
        palette[entry.symbol as usize] = cycle(&[172, 135, 37, 168, 70, 69, 131, 142], at);
    }
    palette
}

/// For the colour cube and the greys, which are the same in every terminal.
pub(super) fn rgb(Ansi256Color(index): Colour) -> RgbColor {
    if index >= 232 {
        let grey = 8 + 10 * (index - 232);
        return RgbColor(grey, grey, grey);
    }
    let channel = |unit: u8| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / unit % 6)];
    RgbColor(channel(36), channel(6), channel(1))
}

/// Aligned lines, the heading first.
pub(super) fn table_lines(table: &Table) -> Vec<String> {
    let rows = || std::iter::once(&table.heading).chain(&table.rows);
    let width = |at: usize| rows().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..table.heading.len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    let rest = (table.rows_left_out > 0).then(|| format!("… and {} more", table.rows_left_out));
    rows().map(line).chain(rest).collect()
}

pub(super) fn bars_note(step: usize) -> Option<String> {
    (step > 1).then(|| {
        format!("reduced: a bar stands for {step} values, and is grey where only some reach")
    })
}
