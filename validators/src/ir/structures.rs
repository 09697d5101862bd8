//! Recognises the graphs, trees and points of a spec, for the generator, the shrinker and pictures.

use super::{
    Count, EdgeList, Expr, FieldId, GraphProperty, Kind, Node, PointProperty, Predicate,
    Requirement, Visitor,
};
use crate::Spec;

/// What some arrays are together. `first` is the lowest vertex.
#[derive(Clone, Copy, Debug)]
#[rustfmt::skip]
pub enum Structure<'a> {
    Graph { ends: [FieldId; 2], graph: &'a EdgeList, property: &'static GraphProperty },
    /// The graph of a `reaches`, and its start and goal.
    Path { ends: [FieldId; 2], graph: &'a EdgeList, terminals: [&'a Expr; 2] },
    Parents { field: FieldId, vertices: &'a Expr, first: &'a Expr },
    Points { axes: [FieldId; 2], property: PointProperty },
    /// `u: 1..n, v: 1..n` or, if `is_ordered`, `u: 1..n, v: u..n`. These may be queries instead.
    ImpliedGraph { ends: [FieldId; 2], first: i64, last: &'a Expr, is_ordered: bool },
    /// A loop's first column whose upper bound follows `index`, as in `parent[n-1]: 1..index`.
    ImpliedParents { field: FieldId, first: i64, count: &'a Count },
}

/// Those that the predicates of a spec name and those that its bounds suggest, in its order.
pub fn structures(spec: &Spec) -> Vec<Structure<'_>> {
    let mut finder = Finder { spec, found: Vec::new() };
    finder.steps(&spec.root().steps);
    finder.found
}

impl Predicate {
    /// The structure that it describes, if its arrays are whole fields.
    pub fn structure(&self) -> Option<Structure<'_>> {
        let pair = |one: &Expr, other: &Expr| Some([one.whole_field()?, other.whole_field()?]);
        Some(match self {
            Self::Graph { graph, property } => {
                Structure::Graph { ends: pair(&graph.from, &graph.to)?, graph, property }
            }
            Self::Path { graph, start, goal } => {
                let ends = pair(&graph.from, &graph.to)?;
                Structure::Path { ends, graph, terminals: [start, goal] }
            }
            Self::Rooted { graph, .. } => {
                let ends = pair(&graph.from, &graph.to)?;
                Structure::Graph { ends, graph, property: &super::REACHES_ALL }
            }
            Self::ParentTree { vertices, parents, first } => {
                Structure::Parents { field: parents.whole_field()?, vertices, first }
            }
            Self::Points { x, y, property } => {
                Structure::Points { axes: pair(x, y)?, property: *property }
            }
            Self::Prime(_) | Self::Distinct(_) | Self::Balanced(_) => return None,
            Self::IsNumber(_) | Self::Contains { .. } | Self::Symmetric(_) => return None,
            Self::Intervals { .. } | Self::Segments { .. } => return None,
            Self::Ordered { .. } | Self::Permutation { .. } | Self::Grid { .. } => return None,
        })
    }
}

struct Finder<'a> {
    spec: &'a Spec,
    found: Vec<Structure<'a>>,
}

impl<'a> Visitor<'a> for Finder<'a> {
    fn require(&mut self, requirement: &'a Requirement) {
        let predicates = requirement.condition.descendants().filter_map(Expr::predicate);
        self.found.extend(predicates.filter_map(Predicate::structure));
    }

    fn columns(&mut self, count: &'a Count, columns: &[FieldId]) {
        for (at, &field) in columns.iter().enumerate() {
            let Kind::Int(own) = &self.spec.field(field).kind else { continue };
            let Some(lowest @ 0..=1) = own.low.constant() else { continue };
            let (first, last) = (lowest as i64, &own.high);
            if at == 0 && last.has_counter() {
                self.found.push(Structure::ImpliedParents { field, first, count });
            }
            let Some(&next) = columns.get(at + 1) else { break };
            let Kind::Int(other) = &self.spec.field(next).kind else { continue };
            let is_ordered = (other.low.descendants())
                .any(|part| matches!(part.node, Node::Current(named) if named == field));
            if (is_ordered || other.low.constant() == Some(lowest))
                && self.spec.text(&last.span) == self.spec.text(&other.high.span)
            {
                self.found.push(Structure::ImpliedGraph {
                    ends: [field, next],
                    first,
                    last,
                    is_ordered,
                });
            }
        }
    }
}
