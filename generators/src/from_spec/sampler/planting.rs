//! Edits a grid or an array so that a requirement that has failed holds: opens paths, clears cells
//! and mirrors them.

use std::collections::{HashMap, HashSet};

use caseforge_validators::ir::{
    Comparison, EdgeList, Expr, FieldId, Function, GridPaths, Node, Predicate,
};
use caseforge_validators::{Grid, Value};

use super::cells::{pack, widen};
use super::{Sampled, Sampler};
use crate::from_spec::model::listed;
use crate::random::Random;
use crate::shapes::Cell;

impl Sampler<'_> {
    /// Tells whether it has changed anything.
    pub(super) fn plant(&mut self, condition: &Expr) -> Sampled<bool> {
        match &condition.node {
            Node::And(pair) => Ok(self.plant(&pair[0])? | self.plant(&pair[1])?),
            Node::Predicate(predicate) => match &**predicate {
                Predicate::Path { graph, start, goal } => self.plant_path(graph, start, goal),
                Predicate::Grid { grid, paths, blocked } => self.open_paths(grid, paths, blocked),
                Predicate::Rooted { graph, root } => self.plant_root(graph, root),
                Predicate::Symmetric(grid) => Ok(grid
                    .whole_field()
                    .is_some_and(|field| self.edit(field, |grid, _| mirror(grid)))),
                Predicate::Prime(_) | Predicate::Distinct(_) | Predicate::Balanced(_) => Ok(false),
                Predicate::Ordered { .. } | Predicate::Permutation { .. } => Ok(false),
                Predicate::Graph { .. } | Predicate::ParentTree { .. } => Ok(false),
                Predicate::IsNumber(_) | Predicate::Contains { .. } => Ok(false),
                Predicate::Intervals { .. } | Predicate::Segments { .. } => Ok(false),
                Predicate::Points { .. } => Ok(false),
            },
            Node::Compare(comparison, pair) => {
                let Some(values) = listed(&pair[1]) else { return Ok(false) };
                match (&pair[0].node, comparison, &values[..]) {
                    (Node::Call(Function::Sum, area), Comparison::Equal, [0]) => {
                        self.paint(&area[0], &[0], true)
                    }
                    (Node::Call(Function::Count, arguments), Comparison::Equal, [0]) => {
                        listed(&arguments[1])
                            .map_or(Ok(false), |counted| self.paint(&arguments[0], &counted, false))
                    }
                    (Node::Element(parts), Comparison::Equal | Comparison::Unequal, &[value]) => {
                        self.set_element(parts, value, *comparison == Comparison::Equal)
                    }
                    (_, Comparison::Equal | Comparison::Unequal, _) => {
                        self.paint(&pair[0], &values, *comparison == Comparison::Equal)
                    }
                    _ => Ok(false),
                }
            }
            _ => Ok(false),
        }
    }

    fn edit(
        &mut self,
        field: FieldId,
        change: impl FnOnce(&mut Grid<i64>, &mut Random) -> Option<()>,
    ) -> bool {
        let Some(mut grid) = widen(self.scope.slot(field)) else { return false };
        self.work += grid.cells().len() as u64;
        let is_done = !grid.cells().is_empty() && change(&mut grid, self.random).is_some();
        if is_done {
            *self.scope.slot_mut(field) = pack(&self.spec.field(field).kind, grid);
        }
        is_done
    }

    fn index(&self, expr: &Expr) -> Sampled<usize> {
        Ok(usize::try_from(self.scope.int(expr)? - 1).unwrap_or(usize::MAX))
    }

    /// Makes `array[index]` equal to `value` or a neighbour of it, within the array's range.
    fn set_element(
        &mut self,
        [array, index]: &[Expr; 2],
        value: i64,
        is_equal: bool,
    ) -> Sampled<bool> {
        let Some(field) = array.whole_field() else { return Ok(false) };
        let (index, range) = (self.index(index)?, self.ranges[field.0]);
        let Value::Ints(elements) = self.scope.slot_mut(field) else { return Ok(false) };
        let suits = |&other: &i64| (other == value) == is_equal;
        let near = [value, value.saturating_add(1), value.saturating_sub(1)];
        let new = near.into_iter().filter(suits).find(|&new| range.contains(new.into()));
        let wrong = elements.get_mut(index).filter(|old| !suits(old));
        Ok(wrong.zip(new).map(|(old, new)| *old = new).is_some())
    }

    /// Makes each cell of an area one of `values`, or none of them.
    fn paint(&mut self, area: &Expr, values: &[i64], is_among: bool) -> Sampled<bool> {
        let (field, corners) = match &area.node {
            Node::Cell(field, at) => (*field, [&at[0], &at[0], &at[1], &at[1]]),
            Node::Window(field, sides) => {
                (*field, [&sides[0].low, &sides[0].high, &sides[1].low, &sides[1].high])
            }
            _ => return Ok(false),
        };
        let [top, bottom, left, right] = corners.map(|corner| self.index(corner));
        let (rows, columns, palette) = (top?..=bottom?, left?..=right?, self.palette(field)?);
        let suits = |value: &i64| values.contains(value) == is_among;
        let Some(paint) = palette.floors.into_iter().chain(palette.all).find(suits) else {
            return Ok(false);
        };
        Ok(self.edit(field, |grid, _| {
            (*rows.end() < grid.rows() && *columns.end() < grid.columns()).then(|| {
                for row in rows {
                    for column in columns.clone() {
                        if !suits(&grid[(row, column)]) {
                            grid[(row, column)] = paint;
                        }
                    }
                }
            })
        }))
    }

    /// Renames vertices so that the goal is far from the start.
    fn plant_path(&mut self, graph: &EdgeList, start: &Expr, goal: &Expr) -> Sampled<bool> {
        self.lacked_path = true;
        if !self.plants_paths {
            return Ok(false);
        }
        let (start, goal) = (self.scope.int(start)?, self.scope.int(goal)?);
        Ok(self.rename(graph, |from, to| {
            let ([near, far], start) = (far_apart(from, to)?, start.try_into().ok()?);
            Some(vec![[near, start], [swapped(far, [near, start]), goal.try_into().ok()?]])
        }))
    }

    /// Gives the root's name to the vertex that reaches all, if one does.
    fn plant_root(&mut self, graph: &EdgeList, root: &Expr) -> Sampled<bool> {
        let root = self.scope.int(root)?;
        Ok(self.rename(graph, |from, to| {
            let (mut heads, mut seen) = (heads(from, to), HashSet::new());
            // No search from an earlier vertex has reached the last one that begins a search.
            let starts =
                from.iter().filter(|&&start| search(start, &mut heads, &mut seen).is_some());
            Some(vec![[starts.fold(None, |_, &start| Some(start))?, root.try_into().ok()?]])
        }))
    }

    /// Swaps the names of some pairs of vertices, which keeps the graph's shape.
    fn rename(
        &mut self,
        graph: &EdgeList,
        swaps: impl FnOnce(&[i64], &[i64]) -> Option<Vec<[i64; 2]>>,
    ) -> bool {
        let (Some(u), Some(v)) = (graph.from.whole_field(), graph.to.whole_field()) else {
            return false;
        };
        let (Value::Ints(from), Value::Ints(to)) = (self.scope.slot(u), self.scope.slot(v)) else {
            return false;
        };
        self.work += from.len() as u64;
        let Some(swaps) = swaps(from, to) else { return false };
        for field in [u, v] {
            if let Value::Ints(ends) = self.scope.slot_mut(field) {
                ends.iter_mut().for_each(|end| *end = swaps.iter().copied().fold(*end, swapped));
            }
        }
        true
    }

    fn open_paths(&mut self, grid: &Expr, paths: &GridPaths, blocked: &Expr) -> Sampled<bool> {
        let Some(field) = grid.whole_field() else { return Ok(false) };
        let list = |symbols: &Expr| listed(symbols).unwrap_or_default();
        let (blocked, palette) = (list(blocked), self.palette(field)?);
        let Some(floor) =
            palette.floors.into_iter().chain(palette.all).find(|symbol| !blocked.contains(symbol))
        else {
            return Ok(false);
        };
        let mut given = Vec::new();
        if let GridPaths::ToCell { from, to } = paths {
            for [row, column] in [from, to] {
                given.push((self.index(row)?, self.index(column)?));
            }
        }
        Ok(self.edit(field, |grid, random| {
            let (rows, columns) = (grid.rows(), grid.columns());
            let all = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            let holding = |symbols: Vec<i64>| {
                all().filter(|&cell| symbols.contains(&grid[cell])).collect::<Vec<_>>()
            };
            let (sources, targets) = match paths {
                GridPaths::ToBorder { from } => {
                    let on_border = |&(row, column): &Cell| {
                        row == 0 || column == 0 || row == rows - 1 || column == columns - 1
                    };
                    (holding(list(from)), all().filter(on_border).collect())
                }
                GridPaths::ToSymbol { from, to } => (holding(list(from)), holding(list(to))),
                GridPaths::ToCell { .. }
                    if given.iter().all(|cell| cell.0 < rows && cell.1 < columns) =>
                {
                    (vec![given[0]], vec![given[1]])
                }
                GridPaths::ToCell { .. } => return None,
                GridPaths::Connected => {
                    let open: Vec<_> =
                        all().filter(|&cell| !blocked.contains(&grid[cell])).collect();
                    let first = *open.first().unwrap_or(&(0, 0));
                    ([&[first], &open[..]].concat(), vec![first])
                }
            };
            (!targets.is_empty()).then(|| join(grid, &sources, &targets, &blocked, floor, random))
        }))
    }
}

fn mirror(grid: &mut Grid<i64>) -> Option<()> {
    (grid.rows() == grid.columns()).then(|| {
        for row in 0..grid.rows() {
            (0..row).for_each(|column| grid[(row, column)] = grid[(column, row)]);
        }
    })
}

fn swapped(vertex: i64, [left, right]: [i64; 2]) -> i64 {
    match vertex {
        _ if vertex == left => right,
        _ if vertex == right => left,
        _ => vertex,
    }
}

fn heads(from: &[i64], to: &[i64]) -> HashMap<i64, Vec<i64>> {
    let mut heads: HashMap<i64, Vec<i64>> = HashMap::new();
    from.iter().zip(to).for_each(|(&from, &to)| heads.entry(from).or_default().push(to));
    heads
}

/// The last vertex of a breadth-first search among those not yet seen.
fn search(start: i64, heads: &mut HashMap<i64, Vec<i64>>, seen: &mut HashSet<i64>) -> Option<i64> {
    let (mut queue, mut done) = (Vec::from_iter(seen.insert(start).then_some(start)), 0);
    while let Some(here) = queue.get(done) {
        let next = heads.remove(here).unwrap_or_default();
        queue.extend(next.into_iter().filter(|&head| seen.insert(head)));
        done += 1;
    }
    queue.pop()
}

/// The tail of the first edge that is no loop, and the vertex that is farthest from it.
fn far_apart(from: &[i64], to: &[i64]) -> Option<[i64; 2]> {
    let (&near, _) = from.iter().zip(to).find(|(from, to)| from != to)?;
    Some([near, search(near, &mut heads(from, to), &mut HashSet::new())?])
}

/// Digs from each source that is cut off toward some target, until it meets a cell that reaches
/// one. Each cell is flooded once.
fn join(
    grid: &mut Grid<i64>,
    sources: &[Cell],
    targets: &[Cell],
    blocked: &[i64],
    floor: i64,
    random: &mut Random,
) {
    let mut reached = Grid::filled(grid.rows(), grid.columns(), false);
    let flood = |grid: &Grid<i64>, reached: &mut Grid<bool>, mut pending: Vec<Cell>| {
        while let Some((row, column)) = pending.pop() {
            let is_inside = row < grid.rows() && column < grid.columns();
            if is_inside
                && !blocked.contains(&grid[(row, column)])
                && !std::mem::replace(&mut reached[(row, column)], true)
            {
                pending.extend([
                    (row.wrapping_sub(1), column),
                    (row + 1, column),
                    (row, column.wrapping_sub(1)),
                    (row, column + 1),
                ]);
            }
        }
    };
    flood(grid, &mut reached, targets.to_vec());
    for &source in sources {
        if reached[source] {
            continue;
        }
        let (mut here, target) = (source, random.pick(targets));
        let step = |from: usize, to: usize| if from < to { from + 1 } else { from - 1 };
        while !reached[here] {
            if blocked.contains(&grid[here]) {
                grid[here] = floor;
            }
            let (down, across) = (here.0.abs_diff(target.0), here.1.abs_diff(target.1));
            match down + across {
                0 => break,
                left if random.within(0..=left - 1) < down => here.0 = step(here.0, target.0),
                _ => here.1 = step(here.1, target.1),
            }
        }
        flood(grid, &mut reached, vec![source]);
    }
}
