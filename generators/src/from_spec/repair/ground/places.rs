//! Finds the cells that an expression names, gives them variables, and pins them.

use caseforge_validators::ir::{Bounds, Comparison, Expr, FieldId, Layout, Node, Query, Type};

use super::super::cells::{Area, Cell};
use super::{Grounder, SHORT};
use crate::from_spec::intervals::{Range, Term, Variable};

impl Grounder<'_, '_> {
    pub(super) fn allocate(&mut self, cell: Cell, range: Range, turn: usize) -> Variable {
        let hint = Range::point(cell.get(self.scope).into());
        // A drawn value is valid, even where the recipe's wish could not be kept.
        let variable = self.network.variable(range.join(hint), hint, Some(cell));
        self.size += 1;
        self.fields[cell.field.0].by_cell.insert(cell, variable);
        self.turns.push((turn, cell.row, cell.column, variable));
        self.fields[cell.field.0].variables.push(variable);
        variable
    }

    /// Its variable, unless it can have only one value.
    pub(super) fn cell(&mut self, cell: Cell) -> Term {
        self.size += 1;
        let drawn = &self.fields[cell.field.0];
        let variable = match (drawn.by_cell.get(cell), drawn.open) {
            (Some(variable), _) => variable,
            (None, Some((turn, row, range))) if cell.row >= row && !self.is_over() => {
                self.allocate(cell, range, turn)
            }
            _ => return Term::constant(cell.get(self.scope).into()),
        };
        self.network.ranges[variable].value().map_or(Term::Variable(variable), Term::constant)
    }

    /// The field's value in this line, or its current element.
    pub(super) fn current(&self, id: FieldId, is_element: bool) -> Option<Area> {
        let path = [self.scope.line(id), self.fields[id.0].element];
        let first = usize::from(!self.spec.field(id).in_lines);
        Area::at(self.scope, id, &path[first..=usize::from(is_element)])
    }

    /// It pins the indices.
    pub(super) fn area(&mut self, expr: &Expr) -> Option<Area> {
        let point = |value| (value, value);
        match &expr.node {
            Node::Field(field) => Area::at(self.scope, *field, &[]),
            Node::Current(field) => {
                let is_array = self.spec.field(*field).layout == Layout::Array;
                self.current(*field, is_array && matches!(expr.ty, Type::One(_)))
            }
            Node::Element(pair) => {
                let index = self.known(&pair[1])?;
                match pair[0].node {
                    Node::Field(field) => {
                        Area::at(self.scope, field, &[usize::try_from(index - 1).ok()?])
                    }
                    _ => self.area(&pair[0])?.part((1, 1), point(index)),
                }
            }
            Node::Slice(whole, range) => self.area(whole)?.part((1, 1), self.known_range(range)?),
            Node::Cell(field, pair) => {
                let (row, column) = (self.known(&pair[0])?, self.known(&pair[1])?);
                Area::at(self.scope, *field, &[])?.part(point(row), point(column))
            }
            Node::Window(field, sides) => {
                let (rows, columns) = (self.known_range(&sides[0])?, self.known_range(&sides[1])?);
                Area::at(self.scope, *field, &[])?.part(rows, columns)
            }
            _ => None,
        }
    }

    /// The value that an integer has now, and keeps.
    pub(super) fn known(&mut self, expr: &Expr) -> Option<i128> {
        self.pin(expr);
        self.scope.int(expr).ok()
    }

    pub(super) fn known_range(&mut self, range: &Bounds) -> Option<(i128, i128)> {
        Some((self.known(&range.low)?, self.known(&range.high)?))
    }

    /// Keeps all that an expression reads as it is.
    pub(super) fn pin(&mut self, expr: &Expr) {
        if !self.moves(expr) {
            return;
        }
        self.is_exact = false;
        if matches!(expr.node, Node::Fold { .. } | Node::Total { .. }) {
            return expr.descendants().for_each(|part| self.pin_name(part));
        }
        let Some(area) = self.area(expr).filter(|area| area.len() <= SHORT) else {
            self.pin_name(expr);
            return expr.operands().into_iter().for_each(|operand| self.pin(operand));
        };
        for cell in area.cells() {
            if let Term::Variable(variable) = self.cell(cell) {
                self.fix(variable);
            }
        }
    }

    /// Pins the whole of the field or the counter that this node names.
    fn pin_name(&mut self, expr: &Expr) {
        if let Some(field) = expr.field() {
            self.fields[field.0].open = None;
            let variables = std::mem::take(&mut self.fields[field.0].variables);
            variables.into_iter().for_each(|variable| self.fix(variable));
        } else if let Node::State(state, Query::Size) = expr.node
            && let Some(term) = self.counters[state.0].take()
        {
            let now = self.scope.int(expr).ok().map(Term::constant);
            let fact = self.compare(Comparison::Equal, Some(term), now);
            self.network.add(fact, &self.source);
        }
    }

    pub(super) fn fix(&mut self, variable: Variable) {
        self.is_exact = false;
        self.network.restrict(variable, self.network.hints[variable], &self.source);
    }

    /// Ties each cell of a symmetric grid that may change to the one across the diagonal.
    pub(super) fn mirror_cells(&mut self) {
        for at in 0..self.network.cells.len() {
            let cell = self.network.cells[at].filter(|it| self.fields[it.field.0].is_symmetric);
            let Some(cell) = cell.filter(|cell| cell.row != cell.column) else { continue };
            let across = Cell { row: cell.column, column: cell.row, ..cell };
            if self.fields[cell.field.0].by_cell.get(across).is_none_or(|other| other > at) {
                let (own, other) = (self.cell(cell), self.cell(across));
                let fact = self.network.compare(Comparison::Equal, own, other);
                self.network.add(fact, &self.source);
            }
        }
    }
}
