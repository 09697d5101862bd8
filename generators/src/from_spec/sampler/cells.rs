//! Grids of characters and of integers.

use caseforge_validators::ir::{FieldId, Kind};
use caseforge_validators::{BitGrid, Grid, Value};

use super::tokens::fit_letters;
use super::{Sampled, Sampler};
use crate::from_spec::intervals::{End, Range};
use crate::from_spec::model::Measure;
use crate::random::Density;
use crate::shapes::arrays::fit_sum;
use crate::shapes::{Shape, Size, grids};

/// The characters that are most often walls and floor, for a spec that does not say.
const USUAL_WALLS: &[u8] = b"#*X1xB";
const USUAL_FLOORS: &[u8] = b".0_O";

/// The most values of an integer grid that serve as its floor.
const MAX_SYMBOLS: i128 = 256;

/// Which symbols of a grid are walls and which are floor.
pub(super) struct Palette {
    pub(super) all: Vec<i64>,
    walls: Vec<i64>,
    /// Never empty. The first is the plainest.
    pub(super) floors: Vec<i64>,
}

/// A grid's cells, whichever way it is held.
pub(super) fn widen(grid: &Value) -> Option<Grid<i64>> {
    let (rows, columns, cells) = match grid {
        Value::Numbers(grid) => return Some((**grid).clone()),
        Value::Chars(grid) => {
            (grid.rows(), grid.columns(), grid.cells().iter().map(|&cell| cell.into()).collect())
        }
        Value::Bits(grid) => {
            let row = |row| (0..grid.columns()).map(move |column| grid.get(row, column).into());
            (grid.rows(), grid.columns(), (0..grid.rows()).flat_map(row).collect())
        }
        _ => return None,
    };
    Some(Grid::from_cells(rows, columns, cells))
}

/// The value that holds these cells for a field of this kind.
pub(crate) fn pack(kind: &Kind, grid: Grid<i64>) -> Value {
    let (rows, columns) = (grid.rows(), grid.columns());
    match kind {
        Kind::Int(bounds) if bounds.is_binary() => {
            let mut bits = BitGrid::new(rows, columns);
            for row in 0..rows {
                for (word, cells) in bits.row_mut(row).iter_mut().zip(grid.row(row).chunks(64)) {
                    *word = cells.iter().rev().fold(0, |word, &cell| word << 1 | cell as u64 & 1);
                }
            }
            bits.into()
        }
        Kind::Int(_) => grid.into(),
        _ => {
            let cells: Vec<_> = grid.cells().iter().map(|&cell| cell as u8).collect();
            Grid::from_cells(rows, columns, cells).into()
        }
    }
}

impl Sampler<'_> {
    pub(super) fn grid(&mut self, field: FieldId, size: Size) -> Sampled {
        self.own_source(field);
        self.shaped_grid(field, size)?;
        if let Some(grid) =
            self.prepared.steer(field).change.and_then(|_| widen(self.scope.slot(field)))
        {
            let (kind, mut cells) = (&self.spec.field(field).kind, grid.cells().to_vec());
            if matches!(kind, Kind::Int(_)) && !cells.is_empty() {
                let range = self.column_range(field)?;
                self.change(field, &mut cells, range);
            } else if !cells.is_empty() {
                let Palette { all, walls, floors } = self.palette(field)?;
                self.change_symbol(field, &mut cells, [&[&walls, &floors[..1]].concat(), &all]);
            }
            *self.scope.slot_mut(field) = pack(kind, Grid::from_cells(size.0, size.1, cells));
        }
        Ok(())
    }

    fn shaped_grid(&mut self, field: FieldId, (rows, columns): Size) -> Sampled {
        let (kind, own) = (&self.spec.field(field).kind, &self.model.fields[field.0]);
        let (steer, count) = (self.prepared.steer(field), rows * columns);
        self.hold(count as i128)?;
        self.work += count as u64;
        self.next_field = field.0 + 1;
        if count == 0 {
            self.scope.put(field, pack(kind, Grid::from_cells(rows, columns, Vec::new())));
            return Ok(());
        }
        self.learn_inputs(field)?;
        let range = self.column_range(field)?;
        let is_binary =
            matches!(kind, Kind::Int(bounds) if bounds.is_binary()) && range.width() == 2;
        let is_map = is_binary && !own.within.distinct
            || !own.walls.is_empty()
            || steer.density.is_some()
            || matches!(kind, Kind::Char(alphabet) if alphabet.allows[usize::from(b'.')]);
        let usual = if is_map && steer.end.is_none() && steer.relation.is_none() {
            Shape::Density
        } else {
            Shape::Uniform
        };
        let shape = steer.shape().unwrap_or(usual);
        let is_walled = grids::SHAPES.contains(&shape);
        let density = steer
            .density
            .map(|range| Density(self.random.between_wide(range.low, range.high) as u32));
        let walls = is_walled.then(|| grids::walls(shape, (rows, columns), density, self.random));
        let grid = match walls {
            Some(walls) if is_binary && own.measures.is_empty() && own.walls != [0] => {
                self.scope.put(field, walls.into());
                return Ok(());
            }
            None if matches!(kind, Kind::Int(_)) => {
                let cells = self.shaped(field, count, range, own.within, &own.measures)?;
                pack(kind, self.measured(field, (rows, columns), cells))
            }
            walls if matches!(kind, Kind::Int(_)) => {
                let cells = self.painted(field, count, walls.as_ref(), range, |symbol| symbol)?;
                pack(kind, self.measured(field, (rows, columns), cells))
            }
            walls => {
                let cells =
                    self.painted(field, count, walls.as_ref(), range, |symbol| symbol as u8)?;
                self.measured(field, (rows, columns), cells).into()
            }
        };
        self.scope.put(field, grid);
        self.propagate()
    }

    /// The grid of `cells`, once its sums and counts are noted.
    fn measured<T: Copy + Into<i64>>(
        &mut self,
        field: FieldId,
        (rows, columns): Size,
        cells: Vec<T>,
    ) -> Grid<T> {
        for (variable, measure) in &self.model.fields[field.0].measures {
            self.learn(*variable, measure.of(&cells));
        }
        Grid::from_cells(rows, columns, cells)
    }

    pub(super) fn palette(&mut self, field: FieldId) -> Sampled<Palette> {
        let (own, steer) = (&self.model.fields[field.0], self.prepared.steer(field));
        let among = |usual: &[u8], symbols: &[i64]| {
            usual.iter().map(|&symbol| i64::from(symbol)).find(|symbol| symbols.contains(symbol))
        };
        let (all, usual_wall): (Vec<i64>, _) = match &self.spec.field(field).kind {
            Kind::Char(alphabet) => {
                let all: Vec<_> = alphabet.symbols().into_iter().map(i64::from).collect();
                let wall = among(USUAL_WALLS, &all);
                (all, wall)
            }
            _ => {
                let range = self.column_range(field)?;
                let lowest = range.near(End::Min, MAX_SYMBOLS).ends();
                let named = own
                    .walls
                    .iter()
                    .chain(&own.marks)
                    .copied()
                    .filter(|&value| range.contains(value.into()));
                ((lowest.0..=lowest.1).chain(named).chain([range.high as i64]).collect(), None)
            }
        };
        let is_used = |symbol: &i64| {
            steer.letters.as_ref().is_none_or(|letters| letters.contains(&(*symbol as u8)))
        };
        let used: Vec<_> = all.iter().copied().filter(is_used).collect();
        let mut walls: Vec<_> =
            used.iter().copied().filter(|symbol| own.walls.contains(symbol)).collect();
        if own.walls.is_empty() {
            walls.extend(usual_wall.filter(is_used).or(used.last().copied()));
        }
        let is_scarce = |symbol: i64| {
            let is_few = |(variable, measure): &(usize, Measure)| {
                let cells = own.cells.as_ref().map_or(0, |cells| cells.range(&self.ranges).low);
                measure.counts(symbol) && self.ranges[*variable].high < cells
            };
            own.marks.contains(&symbol) || own.measures.iter().any(is_few)
        };
        let open = |symbols: &[i64]| {
            symbols
                .iter()
                .copied()
                .filter(|symbol| !walls.contains(symbol) && !own.walls.contains(symbol))
                .collect::<Vec<_>>()
        };
        let plain = |symbols: &[i64]| {
            open(symbols).into_iter().filter(|&symbol| !is_scarce(symbol)).collect()
        };
        let choices: [Vec<_>; 4] = [
            plain(&used),
            if own.walls.is_empty() { open(&used) } else { plain(&all) },
            open(&used),
            used.clone(),
        ];
        let mut floors =
            choices.into_iter().find(|floors| !floors.is_empty()).unwrap_or(all.clone());
        let plainest = among(USUAL_FLOORS, &floors).filter(|_| usual_wall.is_some());
        floors.sort_by_key(|&symbol| Some(symbol) != plainest);
        Ok(Palette { all, walls, floors })
    }

    /// Walls where `walls` has them, or anywhere; floor elsewhere; and then the counted symbols.
    /// `narrow` makes the cell for a symbol.
    fn painted<T: Copy + Into<i64>>(
        &mut self,
        field: FieldId,
        count: usize,
        walls: Option<&BitGrid>,
        range: Range,
        narrow: impl Fn(i64) -> T + Copy,
    ) -> Sampled<Vec<T>> {
        let (own, steer, palette) =
            (&self.model.fields[field.0], self.prepared.steer(field), self.palette(field)?);
        let mut common = [&palette.floors[..], &palette.walls].concat();
        common.sort_unstable();
        let mut cells: Vec<_> = match (walls, steer.end) {
            (None, Some(End::Min)) => vec![narrow(palette.floors[0]); count],
            (None, Some(End::Max)) => {
                vec![narrow(*palette.walls.last().unwrap_or(&palette.floors[0])); count]
            }
            (None, None) if steer.shape == Some(Shape::Constant) => {
                vec![narrow(self.random.pick(&common)); count]
            }
            (None, None) => (0..count).map(|_| narrow(self.random.pick(&common))).collect(),
            (Some(walls), _) => {
                // How much of the floor is of the other kinds, such as doors, varies from grid to grid.
                let mixed =
                    Density(self.random.pick(&[0, 50_000, 200_000, 400_000, 700_000, 1_000_000]));
                let others = &palette.floors[usize::from(palette.floors.len() > 1)..];
                let mut cells = vec![narrow(0); count];
                for (row, cells) in cells.chunks_mut(walls.columns()).enumerate() {
                    let words = walls.row(row);
                    self.random.fill(cells, |random, column| {
                        narrow(match words[column / 64] >> (column % 64) & 1 {
                            1 if !palette.walls.is_empty() => random.pick(&palette.walls),
                            _ if random.chance(mixed) => random.pick(others),
                            _ => palette.floors[0],
                        })
                    });
                }
                cells
            }
        };
        for &mark in own.marks.iter().filter(|&&mark| {
            palette.all.contains(&mark)
                && !own.measures.iter().any(|(_, measure)| measure.counts(mark))
        }) {
            (0..=self.random.below(3))
                .for_each(|_| cells[self.random.within(0..=count - 1)] = narrow(mark));
        }
        for (variable, measure) in &own.measures {
            let (now, wanted) = (measure.of(&cells), self.ranges[*variable]);
            let target = now.clamp(wanted.low, wanted.high);
            if *measure == Measure::Sum {
                let mut wide: Vec<_> = cells.into_iter().map(Into::into).collect();
                fit_sum(&mut wide, range.low as i64, range.high as i64, target);
                cells = wide.into_iter().map(narrow).collect();
                continue;
            }
            // A symbol that was left out gets any count that it may have, most often a small one.
            let extra = if common.iter().any(|&symbol| measure.counts(symbol)) {
                0
            } else {
                self.random.magnitude((wanted.high - target) as u64)
            };
            let target = target as usize + extra as usize;
            let letters: Vec<_> = palette.all.iter().copied().map(narrow).collect();
            fit_letters(&mut cells, target, measure, &own.measures, &letters, self.random);
        }
        Ok(cells)
    }
}
