//! Pictures of an input. [`walk`] and [`figures`] choose what to draw from the spec alone, and
//! [`terminal`] and [`svg`] render it.

mod board;
mod figures;
mod graph;
mod outline;
mod series;
mod style;
pub(crate) mod svg;
mod tables;
pub(crate) mod terminal;
mod tree;
mod walk;

use std::num::NonZero;

use anyhow::Result;
use caseforge_validators::Value;
use serde::Serialize;

use crate::diagnostic::counted;
use crate::problem::Problem;
use board::Board;
use graph::Graph;
use series::{Points, Series};
use tree::Tree;

pub(crate) const DEFAULT_ROUNDS: NonZero<usize> = NonZero::new(5).unwrap();

/// Which rounds of each `repeat` to draw.
pub(crate) struct Rounds<'a> {
    /// One round at each depth, from 1 and from the outside. Deeper ones are drawn in turn.
    pub(crate) picked: &'a [NonZero<usize>],
    pub(crate) most: NonZero<usize>,
}

#[derive(Default, Serialize)]
pub(crate) struct Picture {
    pub(crate) figures: Vec<Figure>,
    /// What was left out, and why.
    pub(crate) notes: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Figure {
    /// The fields that it shows.
    pub(crate) name: String,
    /// Its round in each `repeat` around it, from 1.
    pub(crate) round: Vec<usize>,
    #[serde(flatten)]
    pub(crate) shape: Shape,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Shape {
    Table(Table),
    Grid(Board),
    Tree(Tree),
    Graph(Graph),
    Points(Points),
    Bars { values: Series },
}

#[derive(Serialize)]
pub(crate) struct Table {
    pub(crate) heading: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
    pub(crate) rows_left_out: usize,
}

impl Default for Rounds<'_> {
    fn default() -> Self {
        Self { picked: &[], most: DEFAULT_ROUNDS }
    }
}

impl Picture {
    /// `record` is one that the problem's spec has read.
    pub(crate) fn of_case(
        problem: &Problem,
        record: &[Value],
        rounds: &Rounds<'_>,
    ) -> Result<Self> {
        walk::picture(problem.spec()?, record, problem.route_finder(), rounds)
    }

    /// The figures of each round, under its title. Those outside any round have none.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (Option<String>, &[Figure])> {
        self.figures.chunk_by(|one, next| one.round == next.round).map(|figures| {
            let round: Vec<_> = figures[0].round.iter().map(usize::to_string).collect();
            ((!round.is_empty()).then(|| format!("Round {}", round.join("."))), figures)
        })
    }
}

impl Figure {
    /// Its name and its measures. A table needs none.
    pub(crate) fn caption(&self) -> Option<String> {
        let measures = match &self.shape {
            Shape::Table(_) => return None,
            Shape::Grid(board) => board.measures(),
            Shape::Tree(tree) => tree.measures(),
            Shape::Graph(graph) => graph.measures(),
            Shape::Points(points) => points.measures(),
            Shape::Bars { values } => {
                format!("{} in {}", counted(values.len(), "value"), values.range())
            }
        };
        Some(format!("{}: {measures}", self.name))
    }
}

fn counted_vertices(count: u64) -> String {
    format!("{count} {}", if count == 1 { "vertex" } else { "vertices" })
}
