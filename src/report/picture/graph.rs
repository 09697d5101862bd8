//! A graph, and a layout of as much of it as can be read.

use std::f64::consts::TAU;

use serde::Serialize;

use super::counted_vertices;
use super::series::Series;
use crate::diagnostic::counted;

#[derive(Serialize)]
pub(crate) struct Graph {
    pub(crate) vertices: u64,
    /// The lowest vertex.
    pub(crate) first: i64,
    pub(crate) directed: bool,
    pub(crate) edges: Vec<[i64; 2]>,
    /// One for each edge.
    pub(crate) weights: Option<Series>,
}

/// Some vertices, and edges among them.
pub(crate) struct Part {
    pub(crate) vertices: Vec<i64>,
    /// Each edge's place in the graph, and its ends' places in `vertices`.
    pub(crate) edges: Vec<(usize, [usize; 2])>,
}

/// The edges at each vertex. It takes no room per vertex, of which there may be 10^18.
pub(super) struct Incidence(Vec<(i64, usize)>);

impl Incidence {
    pub(super) fn of(edges: &[[i64; 2]]) -> Self {
        let ends = edges.iter().enumerate().flat_map(|(edge, ends)| ends.map(|end| (end, edge)));
        let mut ends: Vec<_> = ends.collect();
        ends.sort_unstable();
        Self(ends)
    }

    pub(super) fn edges_at(&self, vertex: i64) -> impl Iterator<Item = usize> {
        let from = self.0.partition_point(|&(end, _)| end < vertex);
        self.0[from..].iter().take_while(move |&&(end, _)| end == vertex).map(|&(_, edge)| edge)
    }
}

impl Graph {
    pub(super) fn measures(&self) -> String {
        let kind = if self.directed { "directed graph" } else { "graph" };
        format!(
            "{kind} of {} and {}",
            counted_vertices(self.vertices),
            counted(self.edges.len(), "edge")
        )
    }

    pub(crate) fn weight(&self, edge: usize) -> Option<String> {
        Some(self.weights.as_ref()?.text(edge))
    }

    /// All of it if it is small, else the vertices nearest to the lowest that have an edge.
    pub(crate) fn part(&self, most_vertices: usize, most_edges: usize) -> Part {
        let incidence = Incidence::of(&self.edges);
        let mut vertices = Vec::new();
        let lowest = (0..self.vertices).map_while(|offset| self.first.checked_add_unsigned(offset));
        let mut seeds = incidence.0.iter().map(|&(end, _)| end).chain(lowest);
        let mut done = 0;
        while vertices.len() < most_vertices {
            if let Some(&vertex) = vertices.get(done) {
                for end in incidence.edges_at(vertex).flat_map(|edge| self.edges[edge]) {
                    if vertices.len() < most_vertices && !vertices.contains(&end) {
                        vertices.push(end);
                    }
                }
                done += 1;
            } else if let Some(seed) = seeds.find(|seed| !vertices.contains(seed)) {
                vertices.push(seed);
            } else {
                break;
            }
        }
        vertices.sort_unstable();
        let among = self.edges.iter().enumerate().filter_map(|(edge, [from, to])| {
            Some((edge, [vertices.binary_search(from).ok()?, vertices.binary_search(to).ok()?]))
        });
        Part { edges: among.take(most_edges).collect(), vertices }
    }
}

impl Part {
    pub(crate) fn note(&self, whole: &Graph) -> Option<String> {
        let (vertices, edges) = (self.vertices.len() as u64, self.edges.len());
        (vertices < whole.vertices || edges < whole.edges.len()).then(|| {
            format!(
                "reduced to {} and {} among them",
                counted_vertices(vertices),
                counted(edges, "edge")
            )
        })
    }

    /// Places in the unit square at which distances are near to those along the edges: stress
    /// majorisation, from a circle, so that it is the same on every run.
    pub(crate) fn layout(&self) -> Vec<[f64; 2]> {
        let count = self.vertices.len();
        let hops = self.hops();
        let on_circle = |at: usize| {
            let (sine, cosine) = (TAU * at as f64 / count as f64).sin_cos();
            [-cosine, -sine]
        };
        let mut places: Vec<_> = (0..count).map(on_circle).collect();
        // Springs would only crowd the vertices of a dense graph.
        let passes = if self.edges.len() > 3 * count { 0 } else { 200 };
        for at in (0..passes).flat_map(|_| 0..count).filter(|_| count > 1) {
            let (mut sum, mut total) = ([0.0; 2], 0.0);
            for other in (0..count).filter(|&other| other != at) {
                let away = [0, 1].map(|axis| places[at][axis] - places[other][axis]);
                let stretch = hops[at][other] / away[0].hypot(away[1]).max(1e-9);
                let pull = hops[at][other].powi(-2);
                sum = [0, 1]
                    .map(|axis| sum[axis] + pull * (places[other][axis] + away[axis] * stretch));
                total += pull;
            }
            places[at] = sum.map(|sum| sum / total);
        }
        let ends = [0, 1].map(|axis| {
            let along = places.iter().map(|place| place[axis]);
            (along.clone().fold(f64::MAX, f64::min), along.fold(f64::MIN, f64::max))
        });
        let longest = ends.iter().map(|(low, high)| high - low).fold(1e-9, f64::max);
        let scaled = |place: &[f64; 2]| {
            [0, 1].map(|axis| {
                let (low, high) = ends[axis];
                (place[axis] - low) / (high - low).max(longest / 2.0)
            })
        };
        places.iter().map(scaled).collect()
    }

    /// The fewest edges between any two. Separate components lie just beyond the farthest pair.
    fn hops(&self) -> Vec<Vec<f64>> {
        let count = self.vertices.len();
        let mut hops = vec![vec![f64::INFINITY; count]; count];
        for &(_, [from, to]) in &self.edges {
            (hops[from][to], hops[to][from]) = (1.0, 1.0);
        }
        for via in 0..count {
            let onward = hops[via].clone();
            for row in &mut hops {
                let there = row[via];
                row.iter_mut().zip(&onward).for_each(|(hops, rest)| *hops = hops.min(there + rest));
            }
        }
        let farthest =
            hops.iter().flatten().copied().filter(|hops| hops.is_finite()).fold(1.0, f64::max);
        hops.iter_mut()
            .flatten()
            .filter(|hops| hops.is_infinite())
            .for_each(|hops| *hops = farthest / 2.0 + 1.0);
        hops
    }
}
