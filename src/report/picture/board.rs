//! A grid of symbols or of numbers, and its reduction to fewer cells.

use caseforge_validators::{Grid, Value};
use serde::{Serialize, Serializer};

use super::series::Series;
use crate::diagnostic::counted;
use crate::solvers::route::{Cell, Route};

/// A symbol with at most this many cells stays visible, under a route or in a reduced grid.
const RARE: usize = 4;

#[derive(Serialize)]
pub(crate) struct Board {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    #[serde(flatten)]
    pub(crate) cells: Cells,
    pub(crate) legend: Vec<Symbol>,
    pub(crate) route: Option<Route>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cells {
    Symbols(#[serde(serialize_with = "as_lines")] Grid<u8>),
    /// Row by row.
    Numbers(Series),
}

#[derive(Serialize)]
pub(crate) struct Symbol {
    pub(crate) symbol: char,
    pub(crate) count: usize,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Floor,
    Wall,
    Other,
}

fn as_lines<S: Serializer>(grid: &Grid<u8>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..grid.rows()).map(|row| String::from_utf8_lossy(grid.row(row))))
}

/// The cells of rows that are all equally long, and no single row or column.
fn stacked<'a, T: Copy + 'a>(
    rows: &'a [Value],
    cells: impl Fn(&'a Value) -> Option<&'a Vec<T>>,
) -> Option<Grid<T>> {
    let rows: Vec<_> =
        rows.iter().map(|row| cells(row).map(Vec::as_slice)).collect::<Option<_>>()?;
    let columns = rows.first()?.len();
    (rows.len() > 1 && columns > 1 && rows.iter().all(|row| row.len() == columns))
        .then(|| Grid::from_cells(rows.len(), columns, rows.concat()))
}

impl Board {
    /// `blocked` has the symbols that the spec treats as walls, if it says so.
    pub(super) fn of(value: &Value, blocked: Option<&[u8]>) -> Option<Self> {
        let board = match value {
            Value::Chars(grid) => Self::of_symbols((**grid).clone(), blocked),
            Value::Numbers(grid) => Self::of_numbers(grid),
            Value::Bits(bits) => {
                let (rows, columns) = (bits.rows(), bits.columns());
                let digits = (0..rows * columns)
                    .map(|at| b'0' + u8::from(bits.get(at / columns, at % columns)));
                Self::of_symbols(
                    Grid::from_cells(rows, columns, digits.collect()),
                    blocked.or(Some(b"1")),
                )
            }
            Value::List(rows) => {
                match stacked(
                    rows,
                    |row| if let Value::Text(text) = row { Some(text) } else { None },
                ) {
                    Some(grid) => Self::of_symbols(grid, blocked),
                    None => Self::of_numbers(&stacked(rows, |row| {
                        if let Value::Ints(numbers) = row { Some(numbers) } else { None }
                    })?),
                }
            }
            _ => return None,
        };
        (board.rows > 0 && board.columns > 0).then_some(board)
    }

    fn of_numbers(grid: &Grid<i64>) -> Self {
        let cells = Cells::Numbers(Series::Ints(grid.cells().to_vec()));
        Self { rows: grid.rows(), columns: grid.columns(), cells, legend: Vec::new(), route: None }
    }

    fn of_symbols(grid: Grid<u8>, blocked: Option<&[u8]>) -> Self {
        let mut counts = [0; 256];
        grid.cells().iter().for_each(|&cell| counts[usize::from(cell)] += 1);
        let present = (0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0);
        let walls = blocked.unwrap_or(b"#");
        let open = present.clone().filter(|(symbol, _)| !walls.contains(symbol));
        let floor = open.max_by_key(|&(symbol, count)| (b".0 ".contains(&symbol), count));
        let floor = floor.filter(|&(symbol, count)| {
            b".0 ".contains(&symbol) || count > RARE.max(grid.cells().len() / 3)
        });
        let legend = present.map(|(symbol, count)| {
            let role = match floor {
                _ if walls.contains(&symbol) => Role::Wall,
                Some((floor, _)) if floor == symbol => Role::Floor,
                _ => Role::Other,
            };
            Symbol { symbol: symbol.into(), count, role }
        });
        let (rows, columns, legend) = (grid.rows(), grid.columns(), legend.collect());
        Self { rows, columns, cells: Cells::Symbols(grid), legend, route: None }
    }

    pub(super) fn measures(&self) -> String {
        let mut text = format!("{}×{} grid", self.rows, self.columns);
        if let Cells::Numbers(numbers) = &self.cells {
            text += &format!(" of {}", numbers.range());
        }
        match &self.route {
            Some(Route { cost: Some(cost), unit, .. }) => {
                format!("{text}; best route: {}", counted(*cost, unit))
            }
            Some(_) => format!("{text}; no route"),
            None => text,
        }
    }

    /// What the legend says of a symbol.
    pub(crate) fn entry(&self, symbol: u8) -> Option<&Symbol> {
        self.legend.iter().find(|entry| entry.symbol == char::from(symbol))
    }

    /// The cells of the symbols that are too few to lose.
    pub(crate) fn landmarks(&self) -> Vec<(Cell, u8)> {
        let Cells::Symbols(grid) = &self.cells else { return Vec::new() };
        let rare =
            self.legend.iter().filter(|entry| entry.role == Role::Other && entry.count <= RARE);
        rare.flat_map(|entry| {
            let symbol = entry.symbol as u8;
            memchr::memchr_iter(symbol, grid.cells())
                .map(move |at| ((at / self.columns, at % self.columns), symbol))
        })
        .collect()
    }

    /// For each block of `step` rows and columns, in 0..=1: how much of it is not floor, or its
    /// mean between the least and the greatest number.
    pub(crate) fn levels(&self, step: Cell) -> Grid<f64> {
        let level: Box<dyn Fn(usize) -> f64> = match &self.cells {
            Cells::Symbols(grid) => {
                let mut ink = [0.0; 256];
                for entry in self.legend.iter().filter(|entry| entry.role != Role::Floor) {
                    ink[entry.symbol as usize] = 1.0;
                }
                Box::new(move |at| ink[usize::from(grid.cells()[at])])
            }
            Cells::Numbers(numbers) => {
                let [least, greatest] = numbers.extremes(0..numbers.len());
                let span = numbers.above(greatest, least).max(1.0);
                Box::new(move |at| numbers.above(at, least) / span)
            }
        };
        let (rows, columns) = (self.rows.div_ceil(step.0), self.columns.div_ceil(step.1));
        let mean = |block: usize| {
            let (top, left) = (block / columns * step.0, block % columns * step.1);
            let (down, across) =
                (top..self.rows.min(top + step.0), left..self.columns.min(left + step.1));
            let count = (down.len() * across.len()) as f64;
            let cells =
                down.flat_map(|row| across.clone().map(move |column| row * self.columns + column));
            cells.map(&level).sum::<f64>() / count
        };
        Grid::from_cells(rows, columns, (0..rows * columns).map(mean).collect())
    }

    /// The least block that brings the grid down to `room`. It is square, unless that would leave a sliver.
    pub(crate) fn step_for(&self, room: Cell) -> Cell {
        let (down, across) = (self.rows.div_ceil(room.0), self.columns.div_ceil(room.1));
        let square = down.max(across);
        (down.max(square.min(self.rows / 16)), across.max(square.min(self.columns / 16)))
    }
}
