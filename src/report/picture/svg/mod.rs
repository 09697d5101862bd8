//! A picture as one self-contained SVG file.

mod grid;
mod sheet;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::Result;

use super::graph::Graph;
use super::series::{Points, Series};
use super::style::{BLUE, ORANGE, bars_note, table_lines};
use super::tree::{self, Placed, Tree};
use super::{Picture, Shape};
use crate::cache::stamps;
use sheet::{LETTER, Sheet, hex, label};

const RADIUS: f64 = 12.0;

pub(crate) fn save(path: &Path, title: &str, picture: &Picture) -> Result<()> {
    let mut sheet = Sheet::default();
    sheet.line(title, "b");
    for (round, figures) in picture.sections() {
        if let Some(round) = round {
            sheet.gap(24.0);
            sheet.line(&round, "b");
        }
        for figure in figures {
            sheet.gap(12.0);
            if let Some(caption) = figure.caption() {
                sheet.line(&caption, "b");
                sheet.gap(6.0);
            }
            if let Some(note) = draw(&mut sheet, &figure.shape) {
                sheet.line(&note, "faint");
            }
        }
    }
    picture.notes.iter().for_each(|note| sheet.line(note, "faint"));
    stamps::write_with(path, |out| sheet.write(out, title))
}

/// Gives a note on how to read the figure, if it needs one.
fn draw(sheet: &mut Sheet, shape: &Shape) -> Option<String> {
    match shape {
        Shape::Table(table) => {
            let classes = std::iter::once("faint").chain(std::iter::repeat(""));
            table_lines(table)
                .iter()
                .zip(classes)
                .for_each(|(line, class)| sheet.line(line, class));
            None
        }
        Shape::Grid(board) => grid::draw(sheet, board),
        Shape::Tree(tree) => draw_tree(sheet, tree),
        Shape::Graph(graph) => draw_graph(sheet, graph),
        Shape::Points(points) => draw_points(sheet, points),
        Shape::Bars { values } => draw_bars(sheet, values),
    }
}

fn vertex_width(text: &str) -> f64 {
    (text.len() as f64 * LETTER + 8.0).max(2.0 * RADIUS)
}

fn vertex(place @ [x, y]: [f64; 2], text: &str) -> String {
    let (width, height) = (vertex_width(text), 2.0 * RADIUS);
    let (x, y) = (x - width / 2.0, y - RADIUS);
    format!(
        "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height}\" rx=\"{RADIUS}\" class=\"vertex\"/>"
    ) + &label(place, text, "")
}

fn far_corner(places: &[[f64; 2]], margin: f64) -> [f64; 2] {
    [0, 1].map(|axis| places.iter().map(|place| place[axis]).fold(0.0, f64::max) + margin)
}

fn draw_tree(sheet: &mut Sheet, tree: &Tree) -> Option<String> {
    let placed = tree.layout(48, 40);
    let texts = placed.iter().flat_map(|node| std::iter::once(&node.label).chain(&node.weight));
    let pitch = texts.map(|text| vertex_width(text)).fold(0.0, f64::max) + 8.0;
    let place = |node: &Placed| [(node.slot + 0.5) * pitch, node.depth as f64 * 56.0 + RADIUS];
    let (mut lines, mut labels) = (String::new(), String::new());
    for node in &placed {
        let [x, y] = place(node);
        if let Some([from_x, from_y]) = node.parent.map(|parent| place(&placed[parent])) {
            lines += &format!("M{from_x:.1} {from_y}L{x:.1} {:.1}", y - RADIUS);
            let near = [x + (from_x - x) * 0.25, y - 23.0];
            labels.extend(node.weight.iter().map(|weight| label(near, weight, "weight halo")));
        }
        labels += &if node.is_vertex {
            vertex([x, y], &node.label)
        } else {
            label([x, y], &node.label, "faint")
        };
    }
    let size = far_corner(&placed.iter().map(place).collect::<Vec<_>>(), pitch / 2.0);
    sheet.add(size, &format!("<path d=\"{lines}\" class=\"edge\"/>\n{labels}"));
    tree::note(&placed)
}

fn draw_graph(sheet: &mut Sheet, graph: &Graph) -> Option<String> {
    let part = graph.part(100, 400);
    let side = (part.vertices.len() as f64).sqrt() * 110.0;
    let places: Vec<_> =
        part.layout().iter().map(|place| place.map(|along| 44.0 + along * side)).collect();
    let arrow = if graph.directed { " marker-end=\"url(#arrow)\"" } else { "" };
    let (mut lines, mut labels, mut seen) = (String::new(), String::new(), HashMap::new());
    for &(edge, [from, to]) in &part.edges {
        // Each further edge between two vertices bends further out.
        let earlier = *seen
            .entry((from.min(to), from.max(to)))
            .and_modify(|count| *count += 1.0)
            .or_insert(0.0);
        let ([x, y], [to_x, to_y]) = (places[from], places[to]);
        let (path, middle) = if from == to {
            let reach = 40.0 + 8.0 * earlier;
            (
                format!("M{:.1} {:.1}c-24 -{reach} 36 -{reach} 12 0", x - 6.0, y - 10.0),
                [x, y - reach],
            )
        } else {
            let bend = earlier * if from < to { 26.0 } else { -26.0 }
                / (to_x - x).hypot(to_y - y).max(1.0);
            let control =
                [x.midpoint(to_x) + (y - to_y) * bend, y.midpoint(to_y) + (to_x - x) * bend];
            let back = [control[0] - to_x, control[1] - to_y];
            let half = vertex_width(&part.vertices[to].to_string()) / 2.0;
            let rim = 1.0 / (back[0] / half).hypot(back[1] / RADIUS).max(1.0);
            let end = [to_x + back[0] * rim, to_y + back[1] * rim];
            (
                format!(
                    "M{x:.1} {y:.1}Q{:.1} {:.1} {:.1} {:.1}",
                    control[0], control[1], end[0], end[1]
                ),
                [control[0].midpoint(x.midpoint(to_x)), control[1].midpoint(y.midpoint(to_y))],
            )
        };
        lines += &format!("<path d=\"{path}\" class=\"edge\"{arrow}/>\n");
        labels.extend(graph.weight(edge).map(|weight| label(middle, &weight, "weight halo")));
    }
    labels.extend(
        part.vertices.iter().zip(&places).map(|(name, &place)| vertex(place, &name.to_string())),
    );
    sheet.add(far_corner(&places, 30.0), &(lines + &labels));
    part.note(graph)
}

fn draw_points(sheet: &mut Sheet, points: &Points) -> Option<String> {
    let few = points.x.len() <= 60;
    let (places, to_scale) = points.fitted(if few { [480.0, 360.0] } else { [640.0, 640.0] });
    let places: Vec<_> = places.iter().map(|place| place.map(|along| along + 20.0)).collect();
    let blue = hex(BLUE);
    let corner = |at: usize| format!("{:.1},{:.1} ", places[at][0], places[at][1]);
    let mut elements = if points.segments {
        let path: String =
            points.sides().map(|[from, to]| format!("M{}{}", corner(from), corner(to))).collect();
        format!("<path d=\"{path}\" class=\"vertex\"/>\n")
    } else {
        let corners: String = points.sides().map(|[at, _]| corner(at)).collect();
        format!("<polygon points=\"{corners}\" class=\"vertex\"/>\n")
    };
    // Points that would cover each other are drawn once.
    let grain = if places.len() > 5000 { 4.0 } else { 1.0 };
    let mut dots = BTreeSet::new();
    dots.extend(
        places.iter().map(|place| place.map(|along| ((along / grain).round() * grain) as u32)),
    );
    let path: String = dots.iter().map(|[x, y]| format!("M{x} {y}h0")).collect();
    let thickness = if few { 7 } else { 3 };
    elements += &format!(
        "<path d=\"{path}\" stroke=\"{blue}\" stroke-width=\"{thickness}\" stroke-linecap=\"round\"/>\n"
    );
    for (number, at) in points.numbered().take_while(|_| few) {
        let [x, y] = places[at];
        elements += &label([x, y - 12.0], &format!("{number}"), "halo");
    }
    sheet.add(far_corner(&places, 20.0), &elements);
    points.note(to_scale)
}

fn draw_bars(sheet: &mut Sheet, values: &Series) -> Option<String> {
    const HEIGHT: f64 = 160.0;
    let chart = values.chart(360);
    let margin = chart.ends.iter().map(|end| end.len() as f64 * LETTER).fold(0.0, f64::max) + 8.0;
    let pitch = (720 / chart.bars.len()).min(40) as f64;
    let y = |height: f64| 8.0 + (1.0 - height) * HEIGHT;
    let (mut elements, zero) = (String::new(), chart.zero);
    let mut paths = ["#ccc".into(), hex(BLUE), hex(ORANGE)].map(|colour| (colour, String::new()));
    for (at, &[least, greatest]) in chart.bars.iter().enumerate() {
        let x = margin + (at as f64 + 0.5) * pitch;
        let spans = [(least.min(zero), greatest.max(zero)), (zero, least), (greatest, zero)];
        for ((_, path), (low, high)) in
            paths.iter_mut().zip(spans).filter(|(_, (low, high))| low < high)
        {
            *path += &format!("M{x:.1} {:.1}V{:.1}", y(low), y(high));
        }
        if margin <= pitch + 6.0 {
            elements += &label([x, HEIGHT + 20.0], &values.text(at), "");
        }
    }
    let wide = if pitch > 4.0 { pitch * 0.85 } else { pitch };
    for (colour, path) in paths {
        elements +=
            &format!("<path d=\"{path}\" stroke=\"{colour}\" stroke-width=\"{wide:.1}\"/>\n");
    }
    let width = margin + pitch * chart.bars.len() as f64;
    elements += &format!("<path d=\"M{margin:.1} {:.1}H{width:.1}\" class=\"edge\"/>\n", y(zero));
    for (height, end) in [0.0, 1.0].into_iter().zip(&chart.ends) {
        elements += &label([margin / 2.0 - 4.0, y(height)], end, "faint");
    }
    sheet.add([width, HEIGHT + 30.0], &elements);
    bars_note(chart.step)
}
