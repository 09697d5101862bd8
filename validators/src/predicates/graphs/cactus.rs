//! `cactus(n, u, v)` and `vertex_cactus(n, u, v)`: connected, and cycles share no edge, or no vertex.

use super::{DisjointSets, Flaw, Graph};

/// Each edge outside a spanning tree closes one cycle, and marks the tree's path between its ends.
/// Nothing is marked twice before the search ends, so it takes O(m).
pub(super) fn flaw(graph: &Graph<'_>, by_vertex: bool) -> Option<Flaw> {
    if let Some(flaw) = graph.isolated_part().or_else(|| graph.first_loop()) {
        return Some(flaw);
    }
    let (count, edges) = graph.numbered();
    let (mut sets, mut closing) = (DisjointSets::new(count), Vec::new());
    // With its degree and the xor of its neighbours, a leaf knows its parent.
    let (mut degrees, mut parents) = (vec![0u32; count], vec![0; count]);
    for (edge, (from, to)) in edges.enumerate() {
        if !sets.join(from, to) {
            closing.push((edge, from, to));
            continue;
        }
        for (end, other) in [(from, to), (to, from)] {
            degrees[end] += 1;
            parents[end] ^= other;
        }
    }
    // A child is peeled before its parent, and vertex 0 is the root.
    let (mut ranks, mut peeled) = (vec![usize::MAX; count], 0..);
    for mut leaf in 1..count {
        while leaf != 0 && degrees[leaf] == 1 {
            let parent = parents[leaf];
            (degrees[leaf], ranks[leaf]) = (0, peeled.next()?);
            degrees[parent] -= 1;
            parents[parent] ^= leaf;
            leaf = parent;
        }
    }
    // A vertex stands for the edge to its parent too.
    let mut is_marked = vec![false; count];
    let mut is_marked_again = |vertex: usize| std::mem::replace(&mut is_marked[vertex], true);
    let (edge, ..) = closing.into_iter().find(|&(_, mut lower, mut upper)| {
        while lower != upper {
            if ranks[lower] > ranks[upper] {
                (lower, upper) = (upper, lower);
            }
            if is_marked_again(lower) {
                return true;
            }
            lower = parents[lower];
        }
        by_vertex && is_marked_again(upper)
    })?;
    let shared = if by_vertex { "a vertex" } else { "an edge" };
    Some(graph.flaw(edge, &format!("closes a cycle that shares {shared} with another")))
}
