//! Each way to call a function or a predicate, and the names that its arguments get.

use std::sync::LazyLock;

use crate::ir::PointProperty::{ConvexPolygon, Counterclockwise, GeneralPosition, SimplePolygon};
use crate::ir::{
    Comparison, EdgeList, Expr, Function, GraphProperty, GridPaths, PointProperty, Predicate, Type,
};
use crate::predicates::graphs::properties::GRAPH_PROPERTIES;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Function(Function, Type),
    Predicate(Build),
    Graph(&'static GraphProperty),
}

type Build = fn(Vec<Expr>) -> Predicate;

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
    ("gcd(integer, integer)", Function::Gcd, Type::INT),
    ("min(integer, integer)", Function::Min, Type::INT),
    ("min(integers)", Function::Min, Type::INT),
    ("max(integer, integer)", Function::Max, Type::INT),
    ("max(integers)", Function::Max, Type::INT),
    ("sum(integers)", Function::Sum, Type::INT),
    ("sum(reals)", Function::Sum, Type::REAL),
    ("len(sequence)", Function::Len, Type::INT),
    ("count(integers, integer)", Function::Count, Type::INT),
    ("count(words, word)", Function::Count, Type::INT),
    ("count(characters, string)", Function::Count, Type::INT),
    ("different(sequence)", Function::Different, Type::INT),
    ("different(rows)", Function::Different, Type::INT),
    ("different(integer grid)", Function::Different, Type::INT),
];

#[rustfmt::skip]
const PREDICATES: &[(&str, Build)] = &[
    ("prime(integer)", |given| Predicate::Prime(only(given))),
    ("prime(integer array)", |given| Predicate::Prime(only(given))),
    ("distinct(array, …)", Predicate::Distinct),
    ("distinct(integers)", Predicate::Distinct),
    ("distinct(string)", Predicate::Distinct),
    ("sorted(sequence)", |given| ordered(given, Comparison::AtMost)),
    ("reverse_sorted(sequence)", |given| ordered(given, Comparison::AtLeast)),
    ("increasing(sequence)", |given| ordered(given, Comparison::Less)),
    ("decreasing(sequence)", |given| ordered(given, Comparison::Greater)),
    ("permutation(integer array, from: integer)", permutation),
    ("tree(integer, integer array, from: integer)", parent_tree),
    ("reaches_border(character grid, string, blocked: string)", to_border),
    ("reaches_border(integer grid, integer, blocked: integer)", to_border),
    ("reaches(character grid, string, string, blocked: string)", to_symbol),
    ("reaches(integer grid, integer, integer, blocked: integer)", to_symbol),
    ("reaches(character grid, integer, integer, integer, integer, blocked: string)", to_cell),
    ("reaches(integer grid, integer, integer, integer, integer, blocked: integer)", to_cell),
    ("reaches(integer, integer array, integer array, integer, integer, from: integer)", path),
    ("connected(character grid, blocked: string)", connected_grid),
    ("connected(integer grid, blocked: integer)", connected_grid),
    ("balanced(string)", |given| Predicate::Balanced(only(given))),
    ("general_position(integer array, integer array)", |it| points(it, GeneralPosition)),
    ("simple_polygon(integer array, integer array)", |it| points(it, SimplePolygon)),
    ("convex_polygon(integer array, integer array)", |it| points(it, ConvexPolygon)),
    ("counterclockwise(integer array, integer array)", |it| points(it, Counterclockwise)),
];

fn unpack<const N: usize>(given: Vec<Expr>) -> [Expr; N] {
    given.try_into().expect("the call has matched its usage")
}

fn only(given: Vec<Expr>) -> Expr {
    let [operand] = unpack(given);
    operand
}

fn ordered(given: Vec<Expr>, comparison: Comparison) -> Predicate {
    Predicate::Ordered { sequence: only(given), comparison }
}

fn permutation(given: Vec<Expr>) -> Predicate {
    let [array, first] = unpack(given);
    Predicate::Permutation { array, first }
}

pub(super) fn graph(given: Vec<Expr>, property: &'static GraphProperty) -> Predicate {
    let [vertices, from, to, first] = unpack(given);
    Predicate::Graph { graph: EdgeList { vertices, from, to, first }, property }
}

fn path(given: Vec<Expr>) -> Predicate {
    let [vertices, from, to, start, goal, first] = unpack(given);
    Predicate::Path { graph: EdgeList { vertices, from, to, first }, start, goal }
}

fn parent_tree(given: Vec<Expr>) -> Predicate {
    let [vertices, parents, first] = unpack(given);
    Predicate::ParentTree { vertices, parents, first }
}

fn points(given: Vec<Expr>, property: PointProperty) -> Predicate {
    let [x, y] = unpack(given);
    Predicate::Points { x, y, property }
}

fn to_border(given: Vec<Expr>) -> Predicate {
    let [grid, from, blocked] = unpack(given);
    Predicate::Grid { grid, paths: GridPaths::ToBorder { from }, blocked }
}

fn to_symbol(given: Vec<Expr>) -> Predicate {
    let [grid, from, to, blocked] = unpack(given);
    Predicate::Grid { grid, paths: GridPaths::ToSymbol { from, to }, blocked }
}

fn to_cell(given: Vec<Expr>) -> Predicate {
    let [grid, row, column, to_row, to_column, blocked] = unpack(given);
    let paths = GridPaths::ToCell { from: [row, column], to: [to_row, to_column] };
    Predicate::Grid { grid, paths, blocked }
}

fn connected_grid(given: Vec<Expr>) -> Predicate {
    let [grid, blocked] = unpack(given);
    Predicate::Grid { grid, paths: GridPaths::Connected, blocked }
}
