//! A rooted tree, and a tidy layout of as much of it as fits. Nothing here recurses.

use std::ops::Range;

use serde::Serialize;

use super::counted_vertices;
use super::graph::{Graph, Incidence};

#[derive(Serialize)]
pub(crate) struct Tree {
    #[serde(flatten)]
    pub(crate) graph: Graph,
    root: i64,
    depth: usize,
    /// Breadth first, so that the children of each lie side by side.
    #[serde(skip)]
    nodes: Vec<Node>,
}

struct Node {
    vertex: i64,
    /// The edge to its parent.
    edge: Option<usize>,
    children: Range<usize>,
    /// Of its subtree.
    size: usize,
    leaves: usize,
}

/// A vertex, or a `+N` that stands for N hidden ones.
pub(crate) struct Placed {
    pub(crate) label: String,
    pub(crate) is_vertex: bool,
    /// That of the edge to its parent.
    pub(crate) weight: Option<String>,
    pub(crate) parent: Option<usize>,
    pub(crate) depth: usize,
    /// Each leaf has a whole number of its own, and a parent lies amid its children.
    pub(crate) slot: f64,
}

impl Tree {
    /// Gives the graph back if it is no tree.
    pub(super) fn rooted(graph: Graph, root: i64) -> Result<Self, Graph> {
        if graph.edges.len() as u64 + 1 != graph.vertices {
            return Err(graph);
        }
        let incidence = Incidence::of(&graph.edges);
        let node = |vertex, edge| Node { vertex, edge, children: 0..0, size: 1, leaves: 1 };
        let mut nodes = vec![node(root, None)];
        let (mut at, mut depth, mut level_end) = (0, 0, 1);
        // A cycle would yield more nodes than there are vertices.
        while at < nodes.len() && nodes.len() <= graph.edges.len() + 1 {
            if at == level_end {
                (depth, level_end) = (depth + 1, nodes.len());
            }
            let (vertex, above, start) = (nodes[at].vertex, nodes[at].edge, nodes.len());
            for edge in incidence.edges_at(vertex).filter(|&edge| Some(edge) != above) {
                let [from, to] = graph.edges[edge];
                nodes.push(node(if from == vertex { to } else { from }, Some(edge)));
            }
            nodes[start..].sort_unstable_by_key(|child| child.vertex);
            nodes[at].children = start..nodes.len();
            at += 1;
        }
        if nodes.len() != graph.edges.len() + 1 {
            return Err(graph);
        }
        for at in (0..nodes.len()).rev() {
            let children = &nodes[nodes[at].children.clone()];
            let size = 1 + children.iter().map(|child| child.size).sum::<usize>();
            let leaves = children.iter().map(|child| child.leaves).sum::<usize>().max(1);
            (nodes[at].size, nodes[at].leaves) = (size, leaves);
        }
        Ok(Self { graph, root, depth, nodes })
    }

    pub(super) fn measures(&self) -> String {
        let (vertices, leaves) = (counted_vertices(self.graph.vertices), self.nodes[0].leaves);
        let noun = if leaves == 1 { "leaf" } else { "leaves" };
        format!(
            "tree of {vertices}, rooted at {}: depth {}, {leaves} {noun}",
            self.root, self.depth
        )
    }

    /// At most `slots` leaves and `levels` levels below the root. Parents come before their children.
    pub(crate) fn layout(&self, slots: usize, levels: usize) -> Vec<Placed> {
        let mut placed: Vec<Placed> = Vec::new();
        let mut next_slot = 0.0;
        // A node with its share of the slots, or a number of hidden vertices.
        let mut pending = vec![(Ok::<_, usize>((0, slots.max(1))), None::<usize>)];
        while let Some((what, parent)) = pending.pop() {
            let depth = parent.map_or(0, |parent| placed[parent].depth + 1);
            let (label, edge, below) = match what {
                Err(hidden) => (format!("+{hidden}"), None, Vec::new()),
                Ok((at, share)) => {
                    let node = &self.nodes[at];
                    (
                        node.vertex.to_string(),
                        node.edge,
                        self.below(node, share, depth + 1 >= levels),
                    )
                }
            };
            let (weight, slot) = (edge.and_then(|edge| self.graph.weight(edge)), next_slot);
            next_slot += f64::from(below.is_empty());
            pending.extend(below.into_iter().rev().map(|what| (what, Some(placed.len()))));
            placed.push(Placed { label, is_vertex: what.is_ok(), weight, parent, depth, slot });
        }
        let mut spans = vec![None::<(f64, f64)>; placed.len()];
        for (at, node) in placed.iter_mut().enumerate().rev() {
            node.slot = spans[at].map_or(node.slot, |(left, right)| left.midpoint(right));
            if let Some(parent) = node.parent {
                spans[parent] =
                    Some((node.slot, spans[parent].map_or(node.slot, |(_, right)| right)));
            }
        }
        placed
    }

    /// Shares slots among the children. What the small subtrees leave goes to the large ones.
    fn below(
        &self,
        node: &Node,
        slots: usize,
        last_level: bool,
    ) -> Vec<Result<(usize, usize), usize>> {
        let mut shown: Vec<_> = node.children.clone().collect();
        shown.sort_by_key(|&child| std::cmp::Reverse(self.nodes[child].size));
        if last_level && node.size > shown.len() + 1 {
            shown.clear();
        } else if shown.len() > slots {
            shown.truncate(slots - 1);
        }
        let hidden =
            node.size - 1 - shown.iter().map(|&child| self.nodes[child].size).sum::<usize>();
        let mut left = slots - usize::from(hidden > 0);
        shown.sort_by_key(|&child| self.nodes[child].leaves);
        let mut shares = Vec::new();
        for (served, &child) in shown.iter().enumerate() {
            let share = self.nodes[child].leaves.min(left / (shown.len() - served));
            left -= share;
            shares.push(Ok((child, share)));
        }
        shares.sort_unstable();
        shares.extend((hidden > 0).then_some(Err(hidden)));
        shares
    }
}

pub(crate) fn note(placed: &[Placed]) -> Option<String> {
    let reduced = placed.iter().any(|node| !node.is_vertex);
    reduced.then(|| "reduced: +N stands for N more vertices".into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::solvers::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_layout_fits_and_accounts_for_every_vertex(
            parents in prop::collection::vec(0..1000i64, 0..60),
            slots in 1..40usize,
            levels in 1..12usize,
        ) {
            let edges: Vec<_> = (1..).zip(&parents).map(|(child, parent)| [child, parent % child]).collect();
            let vertices = edges.len() as u64 + 1;
            let graph = Graph { vertices, first: 0, directed: false, edges, weights: None };
            let placed = Tree::rooted(graph, 0).ok().unwrap().layout(slots, levels);
            let stands_for = |node: &Placed| if node.is_vertex { 1 } else { node.label.parse().unwrap() };
            prop_assert_eq!(placed.iter().map(stands_for).sum::<u64>(), vertices);
            for (at, node) in placed.iter().enumerate() {
                prop_assert!(node.slot <= (slots - 1) as f64 && node.depth <= levels);
                let mut earlier = placed[..at].iter().filter(|other| other.depth == node.depth);
                prop_assert!(earlier.all(|other| other.slot + 1.0 <= node.slot));
            }
        }
    }
}
