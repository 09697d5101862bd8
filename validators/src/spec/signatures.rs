//! Each way to call a function or a predicate, and the names that its arguments get.

use std::sync::LazyLock;

use crate::ir::PointProperty::{ConvexPolygon, Counterclockwise, GeneralPosition, SimplePolygon};
use crate::ir::Separation::{Disjoint, NonCrossing, NonTouching};
use crate::ir::{
    Comparison, EdgeList, Expr, Function, GraphProperty, GridPaths, PointProperty, Predicate,
    Separation, Type,
};
use crate::predicates::graphs::properties::GRAPH_PROPERTIES;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Function(Function, Type),
    Predicate(Build),
    Graph(&'static GraphProperty),
}

type Build = fn(Vec<Expr>) -> Predicate;

/// A closure that binds the arguments of a call, in order, to these names.
macro_rules! build {
    ($($name:ident),+ => $built:expr) => {
        |given: Vec<Expr>| {
            let [$($name),+] = given.try_into().expect("the call has matched its usage");
            $built
        }
    };
}

/// A usage is what errors show, and also what a call must match. A `from` may be left out, and
/// `…` repeats the parameter before it.
pub(super) static SIGNATURES: LazyLock<Vec<(String, Callee)>> = LazyLock::new(|| {
    let functions =
        FUNCTIONS.iter().map(|&(usage, it, ty)| (usage.into(), Callee::Function(it, ty)));
    let graphs = GRAPH_PROPERTIES.iter().map(|it| {
        let usage = format!("{}(integer, integer array, integer array, from: integer)", it.name);
        (usage, Callee::Graph(it))
    });
    let others = PREDICATES.iter().map(|&(usage, it)| (usage.into(), Callee::Predicate(it)));
    functions.chain(graphs).chain(others).collect()
});

const FUNCTIONS: &[(&str, Function, Type)] = &[
    ("abs(integer)", Function::Abs, Type::INT),
    ("abs(real)", Function::Abs, Type::REAL),
    ("popcount(integer)", Function::Popcount, Type::INT),
    ("number(string)", Function::Number, Type::INT),
    ("gcd(integer, integer)", Function::Gcd, Type::INT),
    ("min(integer, integer)", Function::Min, Type::INT),
    ("min(integers)", Function::Min, Type::INT),
    ("max(integer, integer)", Function::Max, Type::INT),
    ("max(integers)", Function::Max, Type::INT),
    ("sum(integers)", Function::Sum, Type::INT),
    ("sum(reals)", Function::Sum, Type::REAL),
    ("len(sequence)", Function::Len, Type::INT),
    ("len(big integer)", Function::Len, Type::INT),
    ("count(integers, integer)", Function::Count, Type::INT),
    ("count(words, word)", Function::Count, Type::INT),
    ("count(characters, string)", Function::Count, Type::INT),
    ("different(sequence)", Function::Different, Type::INT),
    ("different(rows)", Function::Different, Type::INT),
    ("different(integer grid)", Function::Different, Type::INT),
];

#[rustfmt::skip]
const PREDICATES: &[(&str, Build)] = &[
    ("prime(integer)", build!(it => Predicate::Prime(it))),
    ("prime(integer array)", build!(it => Predicate::Prime(it))),
    ("distinct(array, …)", Predicate::Distinct),
    ("distinct(integers)", Predicate::Distinct),
    ("distinct(string)", Predicate::Distinct),
    ("sorted(sequence)", build!(it => ordered(it, Comparison::AtMost))),
    ("reverse_sorted(sequence)", build!(it => ordered(it, Comparison::AtLeast))),
    ("increasing(sequence)", build!(it => ordered(it, Comparison::Less))),
    ("decreasing(sequence)", build!(it => ordered(it, Comparison::Greater))),
    ("permutation(integer array, from: integer)",
        build!(array, first => Predicate::Permutation { array, first })),
    ("tree(integer, integer array, from: integer)",
        build!(vertices, parents, first => Predicate::ParentTree { vertices, parents, first })),
    ("reaches_border(character grid, string, blocked: string)", TO_BORDER),
    ("reaches_border(integer grid, integer, blocked: integer)", TO_BORDER),
    ("reaches(character grid, string, string, blocked: string)", TO_SYMBOL),
    ("reaches(integer grid, integer, integer, blocked: integer)", TO_SYMBOL),
    ("reaches(character grid, integer, integer, integer, integer, blocked: string)", TO_CELL),
    ("reaches(integer grid, integer, integer, integer, integer, blocked: integer)", TO_CELL),
    ("reaches(integer, integer array, integer array, integer, integer, from: integer)", PATH),
    ("connected(character grid, blocked: string)", CONNECTED_GRID),
    ("connected(integer grid, blocked: integer)", CONNECTED_GRID),
    ("balanced(string)", build!(it => Predicate::Balanced(it))),
    ("is_number(string)", build!(it => Predicate::IsNumber(it))),
    ("symmetric(integer grid)", build!(it => Predicate::Symmetric(it))),
    ("symmetric(character grid)", build!(it => Predicate::Symmetric(it))),
    ("reaches_all(integer, integer array, integer array, integer, from: integer)", ROOTED),
    ("disjoint(integer array, integer array)",
        build!(starts, ends => Predicate::Intervals { starts, ends, may_touch: false })),
    ("non_overlapping(integer array, integer array)",
        build!(starts, ends => Predicate::Intervals { starts, ends, may_touch: true })),
    ("disjoint(integer array, integer array, integer array, integer array)",
        |it| segments(it, Disjoint)),
    ("non_crossing(integer array, integer array, integer array, integer array)",
        |it| segments(it, NonCrossing)),
    ("non_touching(integer array, integer array, integer array, integer array)",
        |it| segments(it, NonTouching)),
    ("general_position(integer array, integer array)", |it| points(it, GeneralPosition)),
    ("simple_polygon(integer array, integer array)", |it| points(it, SimplePolygon)),
    ("convex_polygon(integer array, integer array)", |it| points(it, ConvexPolygon)),
    ("counterclockwise(integer array, integer array)", |it| points(it, Counterclockwise)),
];

const TO_BORDER: Build = build!(grid, from, blocked => Predicate::Grid {
    grid, paths: GridPaths::ToBorder { from }, blocked
});
const TO_SYMBOL: Build = build!(grid, from, to, blocked => Predicate::Grid {
    grid, paths: GridPaths::ToSymbol { from, to }, blocked
});
const TO_CELL: Build = build!(grid, row, column, to_row, to_column, blocked => Predicate::Grid {
    grid, paths: GridPaths::ToCell { from: [row, column], to: [to_row, to_column] }, blocked
});
const CONNECTED_GRID: Build =
    build!(grid, blocked => Predicate::Grid { grid, paths: GridPaths::Connected, blocked });
const PATH: Build = build!(vertices, from, to, start, goal, first => Predicate::Path {
    graph: EdgeList { vertices, from, to, first }, start, goal
});

const ROOTED: Build = build!(vertices, from, to, root, first => Predicate::Rooted {
    graph: EdgeList { vertices, from, to, first }, root
});

fn segments(given: Vec<Expr>, separation: Separation) -> Predicate {
    build!(x1, y1, x2, y2 => Predicate::Segments { ends: [x1, y1, x2, y2], separation })(given)
}

fn ordered(sequence: Expr, comparison: Comparison) -> Predicate {
    Predicate::Ordered { sequence, comparison }
}

fn points(given: Vec<Expr>, property: PointProperty) -> Predicate {
    build!(x, y => Predicate::Points { x, y, property })(given)
}

pub(super) fn graph(given: Vec<Expr>, property: &'static GraphProperty) -> Predicate {
    let edges = build!(vertices, from, to, first => EdgeList { vertices, from, to, first });
    Predicate::Graph { graph: edges(given), property }
}
