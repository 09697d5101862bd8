//! Chooses the figures of one block: first by its predicates, then by its fields' names and ranges.

use caseforge_validators::ir::{
    Arithmetic, Count, Expr, FieldId, Kind, Node, PointProperty, Predicate, Scope, Structure,
};
use caseforge_validators::{Spec, Value};

use super::board::Board;
use super::graph::Graph;
use super::outline::Outline;
use super::series::{Points, Series};
use super::tree::Tree;
use super::{Shape, tables};

pub(super) struct Finder<'a> {
    spec: &'a Spec,
    scope: &'a Scope<'a>,
    outline: &'a Outline<'a, 'a>,
    /// Each figure, after the fields that it takes.
    found: Vec<(Vec<FieldId>, Shape)>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(spec: &'a Spec, outline: &'a Outline<'a, 'a>) -> Self {
        Self { spec, scope: outline.scope, outline, found: Vec::new() }
    }

    /// Each with its name: a table of single values, and then the others in the input's order.
    pub(super) fn figures(mut self, structures: &[Structure<'_>]) -> Vec<(String, Shape)> {
        let outline = self.outline;
        for structure in self.required() {
            self.stated(structure);
        }
        for predicate in &outline.predicates {
            self.segments(predicate);
        }
        for group in &outline.groups {
            self.named_points(group);
            for &structure in structures {
                self.implied(structure, group);
            }
            self.columns(group);
        }
        for &field in &outline.fields {
            self.alone(field);
        }
        let rest: Vec<_> =
            outline.fields.iter().copied().filter(|&field| self.is_free(field)).collect();
        self.found.sort_by_key(|(fields, _)| fields[0]);
        if !rest.is_empty() {
            let table = tables::of_fields(self.spec, self.scope, &rest);
            self.found.insert(0, (rest, Shape::Table(table)));
        }
        let name = |fields: Vec<FieldId>| {
            let names: Vec<_> = fields.iter().map(|&id| &*self.spec.field(id).name).collect();
            names.join(", ")
        };
        self.found.into_iter().map(|(fields, shape)| (name(fields), shape)).collect()
    }

    fn is_free(&self, field: FieldId) -> bool {
        !self.found.iter().any(|(fields, _)| fields.contains(&field))
    }

    fn required(&self) -> impl Iterator<Item = Structure<'a>> + use<'a> {
        self.outline.predicates.iter().filter_map(|predicate| predicate.structure())
    }

    fn series(&self, field: FieldId) -> Option<Series> {
        let is_number = matches!(self.spec.field(field).kind, Kind::Int(_) | Kind::Real { .. });
        (is_number && self.is_free(field)).then(|| Series::of(self.scope.slot(field)))?
    }

    fn ints(&self, field: FieldId) -> Option<&'a [i64]> {
        match (self.scope.slot(field), &self.spec.field(field).kind) {
            (Value::Ints(array), Kind::Int(_)) if self.is_free(field) => Some(array),
            _ => None,
        }
    }

    fn int<T: TryFrom<i128>>(&self, expr: &Expr) -> Option<T> {
        // These have a value only while their line is read.
        let is_local = |part: &Expr| matches!(part.node, Node::Current(_) | Node::Counter(_));
        if expr.descendants().any(is_local) {
            return None;
        }
        self.scope.int(expr).ok()?.try_into().ok()
    }

    fn stated(&mut self, structure: Structure<'_>) -> Option<()> {
        match structure {
            Structure::Graph { ends, graph, .. } => {
                self.graph(ends, self.int(&graph.vertices)?, self.int(&graph.first)?)
            }
            Structure::Parents { field, vertices, first } => {
                self.parents(field, self.int(vertices)?, self.int(first)?)
            }
            Structure::Points { axes: [x, y], .. } => self.points(x, y),
            Structure::Path { .. } => None,
            Structure::ImpliedGraph { .. } | Structure::ImpliedParents { .. } => None,
        }
    }

    /// A structure that the bounds of these columns suggest. Beside another graph, pairs are queries.
    fn implied(&mut self, structure: Structure<'_>, columns: &[FieldId]) -> Option<()> {
        if let Structure::ImpliedParents { field, first, count: Count::Exactly(count) } = structure
            && let Node::Arithmetic(Arithmetic::Subtract, pair) = &count.node
            && pair[1].constant() == Some(1)
            && columns.contains(&field)
        {
            return self.parents(field, self.ints(field)?.len() as u64 + 1, first);
        }
        let Structure::ImpliedGraph { ends, first, last, is_ordered: false } = structure else {
            return None;
        };
        let has_graph =
            self.found.iter().any(|it| matches!(it.1, Shape::Graph(_) | Shape::Tree(_)));
        if has_graph || !columns.contains(&ends[0]) || last.constant().is_some() {
            return None;
        }
        let vertices = i128::from(self.int::<i64>(last)?) - i128::from(first) + 1;
        self.graph(ends, vertices.try_into().ok()?, first)
    }

    fn points(&mut self, across: FieldId, up: FieldId) -> Option<()> {
        let (x, y) = (self.series(across)?, self.series(up)?);
        let polygon = self.required().any(|it| {
            matches!(it, Structure::Points { axes, property }
                if axes.contains(&across) && property != PointProperty::GeneralPosition)
        });
        let points = (x.len() == y.len()).then_some(Points { x, y, polygon, segments: false })?;
        self.found.push((vec![across, up], Shape::Points(points)));
        Some(())
    }

    /// Segments in the plane, or intervals, each of which lies at the height of its number.
    fn segments(&mut self, predicate: &Predicate) -> Option<()> {
        let (Predicate::Segments { .. } | Predicate::Intervals { .. }) = predicate else {
            return None;
        };
        let fields = predicate.operands().into_iter().map(Expr::whole_field);
        let fields: Vec<_> = fields.collect::<Option<_>>()?;
        let columns: Vec<_> =
            fields.iter().map(|&field| self.ints(field)).collect::<Option<_>>()?;
        let numbers: Vec<_> = (1..=columns[0].len() as i64).collect();
        let axes = match columns[..] {
            [x1, y1, x2, y2] => [[x1, x2], [y1, y2]],
            [starts, ends] => [[starts, ends], [&numbers[..]; 2]],
            _ => return None,
        };
        let [x, y] = axes.map(|[from, to]| {
            Series::of(&Value::Ints(from.iter().zip(to).flat_map(|(&a, &b)| [a, b]).collect()))
        });
        let points = Points { x: x?, y: y?, polygon: false, segments: true };
        self.found.push((fields, Shape::Points(points)));
        Some(())
    }

    fn named_points(&mut self, group: &[FieldId]) -> Option<()> {
        let named = |fields: &[FieldId], name| {
            fields.iter().copied().find(|&id| self.spec.field(id).name.eq_ignore_ascii_case(name))
        };
        // Each may be an array on a line of its own.
        let y = named(group, "y").or_else(|| named(&self.outline.fields, "y"))?;
        self.points(named(group, "x")?, y)
    }

    /// The first other numbers on the lines of `fields`, which it then joins.
    fn weights(&self, fields: &mut Vec<FieldId>) -> Option<Series> {
        let group = self.outline.groups.iter().find(|group| group.contains(&fields[0]))?;
        let mut others = group.iter().filter(|column| !fields.contains(column));
        let (field, weights) = others.find_map(|&column| Some((column, self.series(column)?)))?;
        fields.push(field);
        Some(weights)
    }

    fn graph(&mut self, ends: [FieldId; 2], vertices: u64, first: i64) -> Option<()> {
        let (from, to) = (self.ints(ends[0])?, self.ints(ends[1])?);
        let mut fields = ends.to_vec();
        let graph = Graph {
            vertices,
            first,
            directed: self.required().any(|it| {
                matches!(it, Structure::Graph { ends: named, property, .. }
                    if named.contains(&ends[0]) && property.directed)
            }),
            edges: from.iter().zip(to).map(|(&from, &to)| [from, to]).collect(),
            weights: self.weights(&mut fields),
        };
        let shape = match graph.directed {
            true => Shape::Graph(graph),
            false => Tree::rooted(graph, first).map_or_else(Shape::Graph, Shape::Tree),
        };
        self.found.push((fields, shape));
        Some(())
    }

    fn parents(&mut self, field: FieldId, vertices: u64, first: i64) -> Option<()> {
        let parents = self.ints(field)?;
        let all = first..first.checked_add_unsigned(vertices)?;
        let children = all.clone().skip(usize::from((parents.len() as u64) < vertices));
        let mut edges: Vec<_> =
            children.zip(parents).map(|(child, &parent)| [parent, child]).collect();
        let mut fields = vec![field];
        let (root, weights) = match edges.iter().position(|[parent, _]| !all.contains(parent)) {
            Some(at) => (edges.remove(at)[1], None),
            None => (first, self.weights(&mut fields)),
        };
        let tree =
            Tree::rooted(Graph { vertices, first, directed: false, edges, weights }, root).ok()?;
        self.found.push((fields, Shape::Tree(tree)));
        Some(())
    }

    /// Several columns that are nothing else, such as queries.
    fn columns(&mut self, group: &[FieldId]) {
        if group.len() > 1 && group.iter().all(|&column| self.is_free(column)) {
            let table = tables::of_columns(self.spec, self.scope, group);
            self.found.push((group.into(), Shape::Table(table)));
        }
    }

    fn alone(&mut self, field: FieldId) {
        if !self.is_free(field)
            || matches!(self.spec.field(field).kind, Kind::Word(_) | Kind::Big { .. })
        {
            return;
        }
        let board =
            Board::of(self.scope.slot(field), self.blocked(field).as_deref()).map(Shape::Grid);
        let shape = board.or_else(|| self.series(field).map(|values| Shape::Bars { values }));
        self.found.extend(shape.map(|shape| (vec![field], shape)));
    }

    /// The `blocked:` of a predicate about paths in this grid.
    fn blocked(&self, grid: FieldId) -> Option<Vec<u8>> {
        self.outline.predicates.iter().find_map(|predicate| {
            let Predicate::Grid { grid: named, blocked, .. } = predicate else { return None };
            match &blocked.node {
                _ if named.field() != Some(grid) => None,
                Node::Text(symbols) => Some(symbols.clone()),
                _ => Some(blocked.constant()?.to_string().into_bytes()),
            }
        })
    }
}
