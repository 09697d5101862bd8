//! Hands a predicate's operands to [`crate::predicates`], and locates the flaw that it finds.

use std::hash::BuildHasher;

use super::conditions::{Refutation, Witness, same_length};
use super::data::Datum;
use super::values::part;
use super::{Evaluated, Scope, Undefined, Window};
use crate::ir::{EdgeList, Expr, GridPaths, Haystack, PointProperty, Predicate, Scalar, Type};
use crate::predicates::flood::{self, Seeds};
use crate::predicates::graphs::{self, Graph};
use crate::predicates::{Flaw, geometry, numbers, segments, sequences};
use crate::{BitGrid, Value};

impl Scope<'_> {
    pub(super) fn predicate(&self, expr: &Expr, predicate: &Predicate) -> Evaluated<Refutation> {
        let (subject, flaw) = match predicate {
            Predicate::Prime(operand) => match self.operands(expr, [operand])? {
                [Datum::Int(value)] => {
                    let size = u64::try_from(value.max(0))
                        .map_err(|_| Undefined::limit(expr, "takes no more than 64 bits"))?;
                    return Ok((!numbers::is_prime(size)).then(Witness::default));
                }
                [array] => {
                    let array = array.ints();
                    let first = array.iter().position(|&it| !numbers::is_prime(it.max(0) as u64));
                    (operand, first.map(|at| Flaw::at(at, array[at].to_string())))
                }
            },
            Predicate::Distinct(columns) => {
                let data = self.arguments(columns)?;
                self.spend_on(expr, &data)?;
                if let Datum::Grid(window) = &data[0] {
                    let (cells, width) = (data[0].integers(), window.columns.len());
                    return Ok(sequences::repeated_integer(&cells).map(|(_, later)| Witness {
                        place: self.place_in(&columns[0], &[later / width, later % width]),
                        found: format!("{} again", cells[later]),
                    }));
                }
                (&columns[0], self.repetition(expr, columns, &data)?)
            }
            Predicate::Ordered { sequence, comparison } => {
                let [all] = self.operands(expr, [sequence])?;
                let big = sequence.ty.scalar() == Some(Scalar::Big);
                let pairs = all.elements().zip(all.elements().skip(1));
                let mut pairs = (1..).zip(pairs);
                let wrong =
                    pairs.find(|(_, (one, next))| !comparison.holds(one.compare(next, big)));
                let show = |value| self.shown(sequence.ty, &value);
                let flaw =
                    |(at, (one, next))| Flaw::at(at, format!("{} after {}", show(next), show(one)));
                (sequence, wrong.map(flaw))
            }
            Predicate::Permutation { array, first } => {
                let [values, first] = self.operands(expr, [array, first])?;
                (array, sequences::permutation(values.ints(), first.int()))
            }
            Predicate::Balanced(string) => {
                let [Datum::Text(text)] = self.operands(expr, [string])? else {
                    unreachable!("the parser checked the type")
                };
                (string, sequences::balanced(text))
            }
            Predicate::IsNumber(string) => {
                let [text] = self.operands(expr, [string])?;
                let is_number =
                    matches!(text, Datum::Text(text) if super::calls::number(text).is_some());
                return Ok((!is_number).then(Witness::default));
            }
            Predicate::Contains { haystack, key } => {
                return Ok((!self.contains(expr, haystack, key)?).then(Witness::default));
            }
            Predicate::Symmetric(grid) => return self.asymmetry(expr, grid),
            Predicate::Intervals { starts, ends, may_touch } => {
                let sides = self.operands(expr, [starts, ends])?;
                same_length(expr, &sides)?;
                (starts, sequences::overlap(sides[0].ints(), sides[1].ints(), *may_touch))
            }
            Predicate::Segments { ends, separation } => {
                let columns = self.operands(expr, ends.each_ref())?;
                same_length(expr, &columns)?;
                let columns = columns.each_ref().map(Datum::ints);
                (&ends[0], segments::check(*separation, columns, |steps| self.spend(expr, steps))?)
            }
            Predicate::Rooted { graph, root } => {
                (&graph.from, self.graph(expr, graph)?.unreached_from(self.int(root)?))
            }
            Predicate::Graph { graph, property } => {
                (&graph.from, self.graph(expr, graph)?.check(property))
            }
            Predicate::Path { graph, start, goal } => {
                let is_known = self.known_path(graph, [start, goal])?;
                let (start, goal) = (self.int(start)?, self.int(goal)?);
                let flaw = match is_known {
                    Some(has_path) => (!has_path).then(|| graphs::no_path(start, goal)),
                    None => self.graph(expr, graph)?.no_path(start, goal),
                };
                (&graph.from, flaw)
            }
            Predicate::ParentTree { vertices, parents, first } => {
                let [vertices, values, first] = self.operands(expr, [vertices, parents, first])?;
                (parents, Graph::parent_tree(vertices.int(), values.ints(), first.int()))
            }
            Predicate::Points { x, y, property } => {
                let axes = self.operands(expr, [x, y])?;
                let points = same_length(expr, &axes)? as u64;
                if *property == PointProperty::GeneralPosition {
                    self.spend(expr, points.saturating_mul(points))?;
                }
                (x, geometry::check(*property, axes[0].ints(), axes[1].ints()))
            }
            Predicate::Grid { grid, paths, blocked } => {
                let [Datum::Grid(window), blocked] = self.operands(expr, [grid, blocked])? else {
                    unreachable!("the parser checked the type")
                };
                return Ok(self.cut_off(expr, &window, paths, &blocked)?.map(|(row, column)| {
                    Witness { place: self.place_in(grid, &[row, column]), found: "no way".into() }
                }));
            }
        };
        Ok(flaw.map(|Flaw { index, found }| Witness {
            place: index.and_then(|index| self.place_in(subject, &[index])),
            found,
        }))
    }

    fn contains(&self, expr: &Expr, haystack: &Haystack, key: &[Expr]) -> Evaluated<bool> {
        match haystack {
            Haystack::State(state) => Ok(self.count_of(*state, &self.key(key)?).is_some()),
            Haystack::Arrays(arrays) => self.is_among(expr, arrays, &self.key(key)?),
            Haystack::Text(text) => match self.operands(expr, [text, &key[0]])? {
                [Datum::Text(text), Datum::Text(part)] => {
                    Ok(memchr::memmem::find(text, part).is_some())
                }
                _ => unreachable!("the parser checked the type"),
            },
        }
    }

    fn asymmetry(&self, expr: &Expr, grid: &Expr) -> Evaluated<Refutation> {
        let [Datum::Grid(window)] = self.operands(expr, [grid])? else {
            unreachable!("the parser checked the type")
        };
        let (rows, columns) = (window.rows.len(), window.columns.len());
        if rows != columns {
            return Ok(Some(Witness { place: None, found: format!("{rows} rows of {columns}") }));
        }
        let cell =
            |row, column| window.number(window.rows.start + row, window.columns.start + column);
        let mut below = (0..rows).flat_map(|row| (0..row).map(move |column| (row, column)));
        Ok(below.find(|&(row, column)| cell(row, column) != cell(column, row)).map(
            |(row, column)| {
                let found = format!("another value than in row {}, column {}", column + 1, row + 1);
                Witness { place: self.place_in(grid, &[row, column]), found }
            },
        ))
    }

    /// Whether there is a path, if a search from an unchanged start or back from such a goal tells.
    fn known_path(&self, graph: &EdgeList, terminals: [&Expr; 2]) -> Evaluated<Option<bool>> {
        let EdgeList { vertices, from, to, first } = graph;
        let ends = [self.datum(from)?, self.datum(to)?].map(|ends| ends.ints());
        let (vertices_now, first_now) = (self.int(vertices)?, self.int(first)?);
        for side in (0..2).filter(|_| ends[0].len() == ends[1].len()) {
            let (fixed, other) = (self.int(terminals[side])?, self.int(terminals[1 - side])?);
            let graph = Graph {
                vertices: vertices_now,
                from: ends[side],
                to: ends[1 - side],
                first: first_now,
            };
            let (inputs, edges) = ([vertices, from, to, first, terminals[side]], ends[0].len());
            let reached =
                self.index(terminals[side], &inputs, (4 * edges, edges), || graph.reached(fixed))?;
            // It is empty if an edge strays, which has a message of its own.
            if let Some(reached) = reached.filter(|reached| !reached.is_empty()) {
                return Ok(Some(reached.binary_search_by_key(&other, |&it| it.into()).is_ok()));
            }
        }
        Ok(None)
    }

    /// Their values. A pass over them is charged to `expr`.
    fn operands<'s, const N: usize>(
        &'s self,
        expr: &Expr,
        operands: [&'s Expr; N],
    ) -> Evaluated<[Datum<'s>; N]> {
        let data = self.arguments(operands)?;
        self.spend_on(expr, &data)?;
        Ok(std::array::from_fn(|at| data[at].clone()))
    }

    fn graph<'s>(&'s self, expr: &Expr, graph: &'s EdgeList) -> Evaluated<Graph<'s>> {
        let [vertices, from, to, first] =
            self.operands(expr, [&graph.vertices, &graph.from, &graph.to, &graph.first])?;
        same_length(expr, [&from, &to])?;
        Ok(Graph { vertices: vertices.int(), from: from.ints(), to: to.ints(), first: first.int() })
    }

    fn repetition(
        &self,
        expr: &Expr,
        arguments: &[Expr],
        columns: &[Datum<'_>],
    ) -> Evaluated<Option<Flaw>> {
        if let [text @ Datum::Text(_)] = columns {
            let all: Vec<_> = text.elements().collect();
            let repeated = sequences::repeated_by(all.len(), |left, right| {
                all[left].compare(&all[right], false)
            });
            return Ok(repeated.map(|(earlier, later)| again(&all[later].shown(), earlier, later)));
        }
        let repeated = match columns {
            [Datum::Ints(array)] => sequences::repeated_integer(array),
            [rows] if matches!(arguments[0].ty, Type::Rows(_)) => {
                let all = rows.integers();
                let twice = sequences::repeated_integer(&all).map(|(_, later)| all[later]);
                return Ok(twice.map(|value| Flaw::overall(format!("{value} twice"))));
            }
            _ if have_different_hashes(same_length(expr, columns)?, columns) => None,
            _ => sequences::repeated_by(same_length(expr, columns)?, |left, right| {
                let mut orders = columns
                    .iter()
                    .map(|column| column.element(left).compare(&column.element(right), false));
                orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
            }),
        };
        Ok(repeated.map(|(earlier, later)| {
            let values = arguments
                .iter()
                .zip(columns)
                .map(|(argument, column)| self.shown(argument.ty, &column.element(later)));
            again(&values.collect::<Vec<_>>().join(" "), earlier, later)
        }))
    }

    /// The first cell of the window that lacks its path.
    fn cut_off(
        &self,
        expr: &Expr,
        window: &Window<'_>,
        paths: &GridPaths,
        blocked: &Datum<'_>,
    ) -> Evaluated<Option<(usize, usize)>> {
        let (rows, columns) = (window.rows.len(), window.columns.len());
        let only = |(row, column)| {
            let mut cell = BitGrid::new(rows, columns);
            cell.set(row, column, true);
            cell
        };
        let cell = |[row, column]: &[Expr; 2]| -> Evaluated<_> {
            let (row, column) = (self.int(row)?, self.int(column)?);
            let row = part(expr, "row", (row, row), rows)?.start;
            Ok(only((row, part(expr, "column", (column, column), columns)?.start)))
        };
        // A grid without cells may claim any width, which must not reserve memory.
        let has_cells = rows > 0 && columns > 0;
        let holding = |symbols| self.datum(symbols).map(|it| has_cells.then(|| window.mask(&it)));
        let search = |seeds: Seeds<'_>, from: &BitGrid| {
            flood::first_cut_off(&window.mask(blocked), seeds, from)
        };
        Ok(match paths {
            GridPaths::ToBorder { from } => {
                holding(from)?.and_then(|it| search(Seeds::Border, &it))
            }
            GridPaths::ToSymbol { from, to } => holding(from)?
                .zip(holding(to)?)
                .and_then(|(from, to)| search(Seeds::Cells(&to), &from)),
            GridPaths::ToCell { from, to } => search(Seeds::Cells(&cell(to)?), &cell(from)?),
            GridPaths::Connected if !has_cells => None,
            GridPaths::Connected => {
                let walls = window.mask(blocked);
                let open = walls.inverted();
                let seed = open.first_one().map(only);
                seed.and_then(|seed| flood::first_cut_off(&walls, Seeds::Cells(&seed), &open))
            }
        })
    }
}

fn again(values: &str, earlier: usize, later: usize) -> Flaw {
    Flaw::at(later, format!("{values} as element {} and again as {}", earlier + 1, later + 1))
}

/// Proves most rows distinct without sorting them.
fn have_different_hashes(rows: usize, columns: &[Datum<'_>]) -> bool {
    let (hasher, mut hashes) = (foldhash::fast::RandomState::default(), vec![0; rows]);
    for column in columns {
        for (row, hash) in hashes.iter_mut().enumerate() {
            *hash = match column {
                Datum::Ints(array) => hasher.hash_one((*hash, array[row])),
                Datum::List(array) => match &array[row] {
                    Value::Text(text) => hasher.hash_one((*hash, text)),
                    // Equal reals may be spelt differently.
                    Value::Real(real) => hasher.hash_one((*hash, real.floor_and_ceiling(18))),
                    _ => return false,
                },
                _ => return false,
            };
        }
    }
    sequences::repeated_key(rows, |row| hashes[row]).is_none()
}
