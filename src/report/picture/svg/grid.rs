//! A grid: one path for each colour, and the route above.

use std::collections::BTreeMap;

use super::super::style::{heat, mark_colour, palette, way_colour};
use super::sheet::{LETTER, Sheet, hex, label};
use crate::report::picture::board::{Board, Cells, Role};
use crate::solvers::route::{Cell, Route};

const MAX_BLOCKS: usize = 200;
const FLOOR: &str = "#f6f6f2";
const WALL: &str = "#444a52";

pub(super) fn draw(sheet: &mut Sheet, board: &Board) -> Option<String> {
    let step = board.step_for((MAX_BLOCKS, MAX_BLOCKS));
    let (levels, whole, palette) = (board.levels(step), step == (1, 1), palette(board));
    let (rows, columns) = (levels.rows(), levels.columns());
    let block = (800 / rows.max(columns)).min(32) as f64;
    let colour_of = |symbol: u8| match board.entry(symbol).map(|entry| entry.role) {
        Some(Role::Floor) => FLOOR.into(),
        Some(Role::Wall) => WALL.into(),
        _ => hex(palette[usize::from(symbol)]),
    };
    let grey =
        |level: f64| format!("#{0:02x}{0:02x}{0:02x}", 246 - 22 * (level * 8.0).round() as u8);
    let fill = |cell: Cell| match &board.cells {
        Cells::Numbers(_) => hex(heat(levels[cell])),
        Cells::Symbols(grid) if whole => colour_of(grid[cell]),
        Cells::Symbols(_) => grey(levels[cell]),
    };
    let mut paths = BTreeMap::<String, String>::new();
    for row in 0..rows {
        let (fills, mut column) =
            ((0..columns).map(|column| fill((row, column))).collect::<Vec<_>>(), 0);
        for run in fills.chunk_by(PartialEq::eq) {
            *paths.entry(run[0].clone()).or_default() +=
                &format!("M{column} {row}.5h{}", run.len());
            column += run.len();
        }
    }
    let mut elements = format!("<g transform=\"scale({block})\" shape-rendering=\"crispEdges\">\n");
    elements.extend(
        paths.iter().map(|(fill, path)| format!("<path stroke=\"{fill}\" d=\"{path}\"/>\n")),
    );
    let size = [columns as f64 * block, rows as f64 * block];
    elements += &format!("</g>\n<path d=\"M0 0h{}v{}H0z\" class=\"edge\"/>\n", size[0], size[1]);

    let cell_size = [block / step.1 as f64, block / step.0 as f64];
    let middle = |(row, column): Cell| {
        [(column as f64 + 0.5) * cell_size[0], (row as f64 + 0.5) * cell_size[1]]
    };
    let mut legend = Vec::new();
    match &board.cells {
        Cells::Symbols(_) if !whole => {
            legend.extend([(grey(0.0), "all floor".into()), (grey(1.0), "no floor".into())])
        }
        Cells::Symbols(_) => legend.extend(board.legend.iter().map(|entry| {
            (colour_of(entry.symbol as u8), format!("{} ×{}", entry.symbol, entry.count))
        })),
        Cells::Numbers(numbers) => {
            let ends = numbers.extremes(0..numbers.len()).map(|at| numbers.text(at));
            if whole && ends.iter().all(|end| end.len() as f64 * LETTER <= block) && block >= 16.0 {
                for (at, &level) in levels.cells().iter().enumerate() {
                    let class = if level < 0.32 { "light" } else { "" };
                    elements +=
                        &label(middle((at / columns, at % columns)), &numbers.text(at), class);
                }
            }
            legend.extend([0.0, 1.0].map(|level| hex(heat(level))).into_iter().zip(ends));
        }
    }
    if let Some(route) = &board.route {
        elements += &overlay(route, cell_size, &mut legend);
    }
    let lettered = match &board.cells {
        Cells::Symbols(grid) if whole && block >= 16.0 => {
            let is_other = |symbol| board.entry(symbol).is_some_and(|it| it.role == Role::Other);
            let cells = (0..rows * columns).map(|at| (at / columns, at % columns));
            cells.map(|cell| (cell, grid[cell])).filter(|&(_, symbol)| is_other(symbol)).collect()
        }
        _ => board.landmarks(),
    };
    for (cell, symbol) in lettered {
        elements += &label(middle(cell), &char::from(symbol).to_string(), "b halo");
    }
    sheet.add(size, &elements);
    sheet.legend(legend);
    (!whole).then(|| format!("reduced: a square is the mean of {}×{} cells", step.0, step.1))
}

fn overlay(route: &Route, [wide, tall]: [f64; 2], legend: &mut Vec<(String, String)>) -> String {
    let mut elements = String::new();
    let thickness = (wide.min(tall) / 5.0).max(1.5);
    for (at, mark) in route.marks.iter().enumerate() {
        let colour = hex(mark_colour(at));
        let (width, height) =
            ((mark.width as f64 * wide).max(4.0), (mark.height as f64 * tall).max(4.0));
        let outline = |&(row, column): &Cell| {
            format!(
                "M{:.1} {:.1}h{width:.1}v{height:.1}h-{width:.1}z",
                column as f64 * wide,
                row as f64 * tall
            )
        };
        let path: String = mark.cells.iter().map(outline).collect();
        elements += &format!(
            "<path d=\"{path}\" fill=\"{colour}\" fill-opacity=\".55\" stroke=\"{colour}\" stroke-width=\"2\"/>\n"
        );
        legend.push((colour, mark.label.into()));
    }
    for (at, way) in route.ways.iter().enumerate() {
        let Some(&(row, column)) = way.cells.first() else { continue };
        // Ways that share cells run side by side.
        let shift = (at as f64 + 1.0) / (route.ways.len() as f64 + 1.0);
        let mut path =
            format!("M{:.1} {:.1}", (column as f64 + shift) * wide, (row as f64 + shift) * tall);
        let steps: Vec<_> =
            way.cells.windows(2).map(|pair| (pair[0].0 == pair[1].0, pair[1])).collect();
        for straight in steps.chunk_by(|one, next| one.0 == next.0) {
            path += &match straight[straight.len() - 1] {
                (true, (_, column)) => format!("H{:.1}", (column as f64 + shift) * wide),
                (false, (row, _)) => format!("V{:.1}", (row as f64 + shift) * tall),
            };
        }
        let colour = hex(way_colour(at));
        elements += &format!(
            "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{thickness:.1}\" stroke-linejoin=\"round\" stroke-linecap=\"round\"/>\n"
        );
        legend.push((colour, way.label.into()));
    }
    elements
}
