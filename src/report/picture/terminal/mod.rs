//! A picture in characters. Colour only adds to what they show.

mod canvas;
mod grid;

use std::io::{self, Write};

use anstyle::Style;
use anyhow::Result;
use caseforge_validators::Value;

use super::graph::Graph;
use super::series::{Points, Series};
use super::style::{BLUE, GREY, ORANGE, bars_note, table_lines};
use super::tree::{self, Placed, Tree};
use super::{Picture, Rounds, Shape};
use crate::problem::Problem;
use crate::report::console;
use crate::report::terminal::{BOLD, safe};
use canvas::Canvas;

const FAINT: Style = GREY.on_default();
const INK: Style = BLUE.on_default();
const WEIGHT: Style = ORANGE.on_default();

/// Draws a valid input on standard output, as `show` does by default.
pub(in crate::report) fn print_case(problem: &Problem, record: &[Value]) -> Result<()> {
    print(&Picture::of_case(problem, record, &Rounds::default())?)
}

pub(crate) fn print(picture: &Picture) -> Result<()> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let width = asked.or_else(|| terminal_size::terminal_size().map(|(width, _)| width.0.into()));
    console::print(|out| write(out, picture, width.unwrap_or(80).clamp(20, 500)))
}

fn write(out: &mut dyn Write, picture: &Picture, width: usize) -> io::Result<()> {
    let paragraph = |out: &mut dyn Write, text: &str, style| {
        let mut canvas = Canvas::new(width);
        canvas.paragraph(&safe(text), style);
        canvas.write(out)
    };
    let mut gap = "";
    for (title, figures) in picture.sections() {
        for (at, figure) in figures.iter().enumerate() {
            write!(out, "{}", std::mem::replace(&mut gap, "\n"))?;
            if let (0, Some(title)) = (at, &title) {
                paragraph(out, title, BOLD.underline())?;
            }
            paragraph(out, &figure.caption().unwrap_or_default(), BOLD)?;
            let mut canvas = Canvas::new(width);
            let note = draw(&mut canvas, &figure.shape);
            canvas.write(out)?;
            paragraph(out, &note.unwrap_or_default(), FAINT)?;
        }
    }
    picture
        .notes
        .iter()
        .try_for_each(|note| writeln!(out).and_then(|()| paragraph(out, note, FAINT)))
}

/// Gives a note on how to read the figure, if it needs one.
fn draw(canvas: &mut Canvas, shape: &Shape) -> Option<String> {
    match shape {
        Shape::Table(table) => {
            for (at, line) in table_lines(table).iter().enumerate() {
                canvas.paragraph(&safe(line), if at == 0 { FAINT } else { Style::new() });
            }
            None
        }
        Shape::Grid(board) => grid::draw(canvas, board),
        Shape::Tree(tree) => draw_tree(canvas, tree),
        Shape::Graph(graph) => draw_graph(canvas, graph),
        Shape::Points(points) => draw_points(canvas, points),
        Shape::Bars { values } => draw_bars(canvas, values),
    }
}

/// The box-drawing character with arms up, down, left and right.
fn joint(arms: [bool; 4], double: bool) -> char {
    let all = if double {
        " ║║║═╝╗╣═╚╔╠═╩╦╬"
    } else {
        " │││─┘┐┤─└┌├─┴┬┼"
    };
    let at = arms.iter().rfold(0, |at, &arm| at * 2 + usize::from(arm));
    all.chars().nth(at).unwrap_or(' ')
}

fn draw_tree(canvas: &mut Canvas, tree: &Tree) -> Option<String> {
    let weight = |node: &Placed| node.weight.as_ref().map(|weight| format!("({weight})"));
    let length =
        |node: &Placed| node.label.len().max(weight(node).map_or(0, |weight| weight.len()));
    // The labels that are shown set the pitch, and the pitch sets which are shown.
    let mut pitch = 2;
    let placed = loop {
        let placed = tree.layout(canvas.width / pitch, 20);
        match placed.iter().map(length).max().unwrap_or(0) + 1 {
            needed if needed > pitch => pitch = needed,
            _ => break placed,
        }
    };
    let slots = placed.iter().map(|node| node.slot as usize + 1).max().unwrap_or(1);
    let pitch = pitch.max((canvas.width / slots).min(4));
    let tall = if tree.graph.weights.is_some() { 3 } else { 2 };
    let column = |node: &Placed| (node.slot * pitch as f64) as usize + (pitch - 1) / 2;
    for (at, node) in placed.iter().enumerate() {
        let (row, middle) = (node.depth * tall, column(node));
        let start = |text: &str| middle.saturating_sub(text.chars().count() / 2);
        canvas.text(
            row,
            start(&node.label),
            &node.label,
            if node.is_vertex { INK.bold() } else { FAINT },
        );
        if tall == 3 && node.depth > 0 {
            let (text, style) =
                weight(node).map_or(("│".into(), FAINT), |weight| (weight, WEIGHT));
            canvas.text(row - 1, start(&text), &text, style);
        }
        let children: Vec<_> =
            placed.iter().filter(|child| child.parent == Some(at)).map(column).collect();
        if let (Some(&left), Some(&right)) = (children.first(), children.last()) {
            for x in left..=right {
                canvas.put(
                    row + 1,
                    x,
                    joint([x == middle, children.contains(&x), x > left, x < right], false),
                    FAINT,
                );
            }
        }
    }
    tree::note(&placed)
}

/// The row and the column of a dot.
fn character_at([x, y]: [f64; 2]) -> (usize, usize) {
    (y.round() as usize / 4, x.round() as usize / 2)
}

fn draw_graph(canvas: &mut Canvas, graph: &Graph) -> Option<String> {
    let part = graph.part((canvas.width / 3).min(30), 60);
    let side = (part.vertices.len() as f64).sqrt() * 22.0;
    let room = [(side * 1.5).min(canvas.width as f64 * 2.0 - 8.0), side.min(96.0) * 0.8];
    let places: Vec<_> =
        part.layout().iter().map(|[x, y]| [3.0 + x * room[0], 1.0 + y * room[1]]).collect();
    for &(_, [from, to]) in &part.edges {
        canvas.line(places[from], places[to], FAINT);
    }
    for &(_, [from, to]) in part.edges.iter().filter(|(_, [from, to])| graph.directed && from != to)
    {
        let [across, down] = [0, 1].map(|axis| places[to][axis] - places[from][axis]);
        let eighth =
            (down.atan2(across) / std::f64::consts::FRAC_PI_4).round().rem_euclid(8.0) as usize;
        let (row, column) =
            character_at([places[to][0] - across * 0.3, places[to][1] - down * 0.3]);
        canvas.put(row, column, ['→', '↘', '↓', '↙', '←', '↖', '↑', '↗'][eighth], WEIGHT);
    }
    for (vertex, &place) in part.vertices.iter().zip(&places) {
        let (row, column) = character_at(place);
        canvas.label(row, column, &vertex.to_string(), INK.bold());
    }
    // Lines of dots cannot show loops, repeated edges or weights, so the edges are listed too.
    let link = if graph.directed { '→' } else { '─' };
    canvas.legend(part.edges.iter().map(|&(edge, _)| {
        let [from, to] = graph.edges[edge];
        (
            format!("{from}{link}{to}"),
            INK,
            graph.weight(edge).map(|weight| format!("({weight})")).unwrap_or_default(),
        )
    }));
    part.note(graph)
}

fn draw_points(canvas: &mut Canvas, points: &Points) -> Option<String> {
    let few = points.x.len() <= 30;
    let (places, to_scale) =
        points.fitted([canvas.width.min(100) as f64 * 2.0 - 2.0, if few { 60.0 } else { 99.0 }]);
    points.sides().for_each(|[from, to]| canvas.line(places[from], places[to], FAINT));
    places.iter().for_each(|[x, y]| canvas.dot(x.round() as usize, y.round() as usize, INK));
    for (number, at) in points.numbered().take_while(|_| few) {
        let (row, column) = character_at(places[at]);
        canvas.label(row, column, &format!("{number}"), INK.bold());
    }
    points.note(to_scale)
}

fn draw_bars(canvas: &mut Canvas, values: &Series) -> Option<String> {
    const ROWS: usize = 8;
    let margin = values
        .extremes(0..values.len())
        .map(|at| values.text(at).len() + 1)
        .into_iter()
        .max()
        .unwrap_or(0);
    let room = canvas.width.saturating_sub(margin + 1).max(1);
    let chart = values.chart(room);
    let widest = (0..values.len().min(room)).map(|at| values.text(at).len()).max().unwrap_or(1);
    let spelled = values.len() * (widest + 1) <= room;
    let (pitch, wide) = if spelled { (widest + 1, widest) } else { (1, 1) };
    // Zero lies between two rows, so that no character holds bars of both signs.
    let zero = (chart.zero * ROWS as f64).ceil();
    let rows = (zero + ((1.0 - chart.zero) * ROWS as f64).ceil()) as usize;
    for row in 0..rows {
        let floor = (rows - 1 - row) as f64 - zero;
        canvas.put(row, margin, if floor == 0.0 { '┴' } else { '│' }, FAINT);
        for (at, bar) in chart.bars.iter().enumerate() {
            let [least, greatest] = bar.map(|height| (height - chart.zero) * ROWS as f64);
            let (all, some) = if floor < 0.0 {
                (floor + 1.0 - greatest, floor + 1.0 - least)
            } else {
                (least - floor, greatest - floor)
            };
            let symbol = match (some * 8.0).ceil().clamp(0.0, 8.0) as usize {
                0 => continue,
                8 if all <= 0.0 => '░',
                eighths if floor < 0.0 => ['▔', '▀', '█'][eighths / 3],
                eighths => ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][eighths - 1],
            };
            let style = if all <= 0.0 {
                FAINT
            } else if floor < 0.0 {
                WEIGHT
            } else {
                INK
            };
            canvas.text(row, margin + 1 + at * pitch, &symbol.to_string().repeat(wide), style);
        }
    }
    for (row, end) in [rows - 1, 0].into_iter().zip(&chart.ends) {
        canvas.text(row, 0, &format!("{end:>0$}", margin - 1), FAINT);
    }
    for at in (0..values.len()).take_while(|_| spelled) {
        canvas.text(
            rows,
            margin + 1 + at * pitch,
            &format!("{:>wide$}", values.text(at)),
            Style::new(),
        );
    }
    bars_note(chart.step)
}
