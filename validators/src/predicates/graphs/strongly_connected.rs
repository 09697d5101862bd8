//! `strongly_connected(n, u, v)`: every vertex has a directed path to every other.

use super::properties::{ANY, Below, Construction, GraphRules};
use super::{Flaw, Graph};

pub(super) const RULES: GraphRules = GraphRules {
    connected: true,
    construction: Some(Construction { extra_edges: 1, build: ear_decomposition }),
    ..ANY
};

/// Searches from the lowest vertex, along the edges and then against them. O(m).
pub(super) fn flaw(graph: &Graph<'_>) -> Option<Flaw> {
    if graph.vertices <= 1 {
        return None;
    }
    let index = |&label: &i64| (i128::from(label) - graph.first) as u128;
    if graph.vertices > graph.from.len() as i128 {
        // One of the first m + 1 vertices has no outgoing edge, however many there are in all.
        let mut is_sink = vec![true; graph.from.len() + 1];
        for tail in graph.from.iter().map(index).filter(|&tail| tail <= graph.from.len() as u128) {
            is_sink[tail as usize] = false;
        }
        let sink = is_sink.iter().position(|&is_sink| is_sink)?;
        return Some(graph.unreachable(sink, usize::from(sink == 0)));
    }
    let (count, edges) = graph.numbered();
    if let Some(vertex) = first_unreached(count, edges.clone()) {
        return Some(graph.unreachable(0, vertex));
    }
    let vertex = first_unreached(count, edges.map(|(from, to)| (to, from)))?;
    Some(graph.unreachable(vertex, 0))
}

/// The lowest vertex to which vertex 0 has no path.
fn first_unreached(count: usize, edges: impl Iterator<Item = (usize, usize)>) -> Option<usize> {
    // Adjacency lists, linked through one array.
    let (mut last_out, mut links) = (vec![None; count], Vec::new());
    for (from, to) in edges {
        links.push((to as u32, last_out[from].replace(links.len() as u32)));
    }
    let (mut reached, mut pending) = (vec![false; count], vec![0]);
    reached[0] = true;
    while let Some(vertex) = pending.pop() {
        let mut edge = last_out[vertex];
        while let Some((to, earlier)) = edge.map(|edge| links[edge as usize]) {
            if !std::mem::replace(&mut reached[to as usize], true) {
                pending.push(to as usize);
            }
            edge = earlier;
        }
    }
    reached.iter().position(|reached| !reached)
}

/// A cycle, and then ears: paths through new vertices that start and end at earlier ones. Every
/// strongly connected graph contains such a subgraph, so each can be generated. O(n).
fn ear_decomposition(
    vertices: u32,
    edges: usize,
    rules: GraphRules,
    below: Below<'_>,
) -> Vec<[u32; 2]> {
    let stride = 1 + u32::from(rules.bipartite);
    let girth = (2 + u32::from(rules.one_way)).next_multiple_of(stride);
    if vertices < girth {
        return Vec::new();
    }
    // The cycle has an edge for each of its vertices, and an ear has one more.
    let most = (edges as u64).saturating_sub(vertices.into()).min((vertices - girth).into());
    let mut ears = below(most + 1).max((vertices % stride).into());
    let mut ends = Vec::new();
    for vertex in girth..vertices {
        if below((vertices - vertex).into()) < ears {
            ears -= 1;
            ends.push(vertex);
        }
    }
    ends.push(vertices);
    ends[0] -= ends[0] % stride;

    let mut all: Vec<_> = (0..ends[0]).map(|vertex| [vertex, (vertex + 1) % ends[0]]).collect();
    for ear in ends.windows(2) {
        let (start, last) = (ear[0], ear[1] - 1);
        // In a bipartite graph, an edge joins an even and an odd vertex.
        let mut earlier_neighbour = |vertex: u32| {
            let lowest = (vertex + 1) % stride;
            lowest + stride * below((start - lowest).div_ceil(stride).into()) as u32
        };
        let (tail, mut head) = (earlier_neighbour(start), earlier_neighbour(last));
        while rules.one_way && start == last && head == tail {
            head = earlier_neighbour(last);
        }
        all.push([tail, start]);
        all.extend((start..last).map(|vertex| [vertex, vertex + 1]));
        all.push([last, head]);
    }
    all
}
