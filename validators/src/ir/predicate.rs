//! The conditions that are written as calls, with their operands by name.

use super::{Comparison, Expr, GraphProperty, Haystack};

#[derive(Clone, Debug)]
#[rustfmt::skip]
pub enum Predicate {
    /// Of an integer, or of each in an array.
    Prime(Expr),
    /// Of one array, grid or string; or of the tuples of several arrays.
    Distinct(Vec<Expr>),
    /// `comparison` holds between each element and the next.
    Ordered { sequence: Expr, comparison: Comparison },
    Permutation { array: Expr, first: Expr },
    Balanced(Expr),
    /// A string is digits, with or without a minus sign.
    IsNumber(Expr),
    /// `key` has a part for each of the arrays, or of the state's members.
    Contains { haystack: Haystack, key: Vec<Expr> },
    /// A grid of integers or characters equals its transpose.
    Symmetric(Expr),
    /// No two intervals share a point or, if they `may_touch`, more than an end.
    Intervals { starts: Expr, ends: Expr, may_touch: bool },
    /// `ends` are x1, y1, x2 and y2. Each segment has two different ends.
    Segments { ends: [Expr; 4], separation: Separation },
    Graph { graph: EdgeList, property: &'static GraphProperty },
    /// A directed path leads from `start` to `goal`.
    Path { graph: EdgeList, start: Expr, goal: Expr },
    /// Directed paths lead from `root` to every vertex.
    Rooted { graph: EdgeList, root: Expr },
    /// The parents of all vertices but the first, or of all, with the root's out of range.
    ParentTree { vertices: Expr, parents: Expr, first: Expr },
    Points { x: Expr, y: Expr, property: PointProperty },
    Grid { grid: Expr, paths: GridPaths, blocked: Expr },
}

#[derive(Clone, Debug)]
pub struct EdgeList {
    pub vertices: Expr,
    pub from: Expr,
    pub to: Expr,
    /// The lowest vertex.
    pub first: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointProperty {
    GeneralPosition,
    SimplePolygon,
    ConvexPolygon,
    Counterclockwise,
}

/// What two segments may have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separation {
    /// Nothing.
    Disjoint,
    /// One point that is an end of both.
    NonCrossing,
    /// One point that is an end of neither.
    NonTouching,
}

/// The paths that a grid must have.
#[derive(Clone, Debug)]
pub enum GridPaths {
    /// From each cell that holds `from`.
    ToBorder { from: Expr },
    /// From each cell that holds `from` to some cell that holds `to`.
    ToSymbol { from: Expr, to: Expr },
    /// Each is a row and a column.
    ToCell { from: [Expr; 2], to: [Expr; 2] },
    /// Between all cells that are not blocked.
    Connected,
}

impl Predicate {
    /// In the order of the call, with the defaults filled in.
    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Prime(one) | Self::Balanced(one) | Self::Ordered { sequence: one, .. } => {
                vec![one]
            }
            Self::IsNumber(one) | Self::Symmetric(one) => vec![one],
            Self::Contains { haystack, key } => match haystack {
                Haystack::State(_) => key.iter().collect(),
                Haystack::Arrays(arrays) => arrays.iter().chain(key).collect(),
                Haystack::Text(text) => [text].into_iter().chain(key).collect(),
            },
            Self::Intervals { starts, ends, .. } => vec![starts, ends],
            Self::Segments { ends, .. } => ends.iter().collect(),
            Self::Rooted { graph, root } => {
                vec![&graph.vertices, &graph.from, &graph.to, root, &graph.first]
            }
            Self::Distinct(columns) => columns.iter().collect(),
            Self::Permutation { array, first } => vec![array, first],
            Self::Graph { graph, .. } => {
                vec![&graph.vertices, &graph.from, &graph.to, &graph.first]
            }
            Self::Path { graph, start, goal } => {
                vec![&graph.vertices, &graph.from, &graph.to, start, goal, &graph.first]
            }
            Self::ParentTree { vertices, parents, first } => vec![vertices, parents, first],
            Self::Points { x, y, .. } => vec![x, y],
            Self::Grid { grid, paths, blocked } => match paths {
                GridPaths::ToBorder { from } => vec![grid, from, blocked],
                GridPaths::ToSymbol { from, to } => vec![grid, from, to, blocked],
                GridPaths::ToCell { from, to } => {
                    vec![grid, &from[0], &from[1], &to[0], &to[1], blocked]
                }
                GridPaths::Connected => vec![grid, blocked],
            },
        }
    }
}
