//! Hands a predicate's operands to [`crate::predicates`], and locates the flaw that it finds.

use super::conditions::{Refutation, Witness, same_length};
use super::data::Datum;
use super::values::part;
use super::{Evaluated, Scope, Undefined, Window};
use crate::BitGrid;
use crate::ir::{EdgeList, Expr, GridPaths, PointProperty, Predicate, Scalar, Type};
use crate::predicates::flood::{self, Seeds};
use crate::predicates::graphs::Graph;
use crate::predicates::{Flaw, geometry, numbers, sequences};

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
                let order = |at: usize| all.element(at - 1).compare(&all.element(at), big);
                let show = |at| self.shown(sequence.ty, &all.element(at));
                let flaw = |at| Flaw::at(at, format!("{} after {}", show(at), show(at - 1)));
                (sequence, (1..all.length()).find(|&at| !comparison.holds(order(at))).map(flaw))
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
            Predicate::Graph { graph, property } => {
                (&graph.from, self.graph(expr, graph)?.check(property))
            }
            Predicate::Path { graph, start, goal } => {
                let (start, goal) = (self.int(start)?, self.int(goal)?);
                (&graph.from, self.graph(expr, graph)?.no_path(start, goal))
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
        let repeated = match columns {
            [Datum::Ints(array)] => sequences::repeated_integer(array),
            [rows] if matches!(arguments[0].ty, Type::Rows(_)) => {
                let all = rows.integers();
                let again = sequences::repeated_integer(&all).map(|(_, later)| all[later]);
                return Ok(again.map(|value| Flaw::overall(format!("{value} twice"))));
            }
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
            let values: Vec<_> = values.collect();
            let (values, first, again) = (values.join(" "), earlier + 1, later + 1);
            Flaw::at(later, format!("{values} as element {first} and again as {again}"))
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
