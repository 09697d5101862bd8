//! Graphs: a skeleton in the shape asked for, and then random edges up to the count.

use std::collections::HashSet;

use caseforge_validators::ir::{Construction, Cycles, GraphRules};

use super::{Shape, cacti, trees};
use crate::prefetch::prefetch;
use crate::random::{Random, Scramble};

#[rustfmt::skip]
pub(crate) const SHAPES: &[Shape] = &[
    Shape::Uniform, Shape::Sparse, Shape::Dense, Shape::Connected, Shape::Dag, Shape::Bipartite,
    Shape::Cycle, Shape::Lattice, Shape::AntiSpfa,
];

#[rustfmt::skip]
pub(crate) const PATTERNS: &[Shape] = &[
    Shape::Complete, Shape::Band, Shape::Components, Shape::Functional, Shape::Eulerian,
    Shape::Parallel, Shape::Relaxation,
];

/// Vertices are numbered in 32 bits.
pub(crate) const MAX_VERTICES: u64 = u32::MAX as u64;

/// How many ends before its turn a vertex's label is sent for.
const ENDS_AHEAD: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Graph {
    pub(crate) vertices: u64,
    pub(crate) edges: usize,
    pub(crate) rules: GraphRules,
}

pub(crate) type Edge = [u32; 2];

/// `rules`, and what the shape adds to them.
pub(crate) fn with_shape(mut rules: GraphRules, shape: Shape) -> GraphRules {
    rules.connected |= shape == Shape::Connected;
    rules.acyclic |= shape == Shape::Dag;
    rules.bipartite |= shape == Shape::Bipartite;
    rules
}

/// Numbers the edges that [`GraphRules::capacity`] counts.
fn nth_edge(rules: GraphRules, index: u64, vertices: u64) -> Edge {
    let (from, to) = if rules.bipartite {
        let (evens, odds) = (vertices.div_ceil(2), vertices / 2);
        let (even, odd) = (index % evens * 2, index / evens % odds * 2 + 1);
        if index < evens * odds { (even, odd) } else { (odd, even) }
    } else {
        let (from, step) = (index % vertices, index / vertices + u64::from(!rules.has_loops()));
        (from, (from + step) % vertices)
    };
    canonical(rules, [from as u32, to as u32])
}

pub(super) fn canonical(rules: GraphRules, [from, to]: Edge) -> Edge {
    if rules.is_two_way() { [from, to] } else { [from.min(to), from.max(to)] }
}

impl Graph {
    /// Unshuffled edges, if that many fit. Tree shapes serve as skeletons too.
    pub(crate) fn sample(self, shape: Shape, random: &mut Random) -> Option<Vec<Edge>> {
        let Self { vertices, edges: count, rules } = self;
        let capacity = rules.capacity(vertices);
        let too_many = count as u64 > capacity && (rules.no_repeats || capacity == 0);
        if too_many || rules.connected && (count as u64) + 1 < vertices {
            return None;
        }
        match rules.cycles {
            Cycles::Any => {}
            Cycles::None => return cacti::forest(self, shape, random),
            _ => return cacti::cactus(self, shape, random),
        }
        let mut edges = self.pattern(shape, random).unwrap_or_else(|| self.skeleton(shape, random));
        edges.truncate(count);
        if edges.len() == count {
            return Some(edges);
        }
        let among = match shape {
            Shape::Dense => (2..vertices).find(|&few| rules.capacity(few) >= count as u64),
            _ => None,
        };
        let among = among.unwrap_or(vertices);
        let capacity = rules.capacity(among);
        let missing = count - edges.len();
        if rules.no_repeats {
            let taken: HashSet<_> = edges.iter().map(|&edge| canonical(rules, edge)).collect();
            let order = Scramble::new(capacity, random);
            let all = (0..capacity).map(|at| nth_edge(rules, order.at(at), among));
            edges.extend(all.filter(|edge| !taken.contains(edge)).take(missing));
        } else {
            edges.extend((0..missing).map(|_| nth_edge(rules, random.below(capacity), among)));
        }
        if (rules.construction.is_some() || rules.rooted && !rules.acyclic) && rules.one_way {
            // The constructed edges must keep their directions, so the caller reverses none.
            let added = edges[count - missing..].iter_mut();
            added.filter(|_| random.one_in(2)).for_each(|edge| edge.reverse());
        }
        Some(edges)
    }

    /// The width of a lattice, whose rungs join neighbours in a row.
    pub(crate) fn lattice_width(self, shape: Shape) -> u32 {
        let side = self.spanned().isqrt() as u32;
        // An odd width keeps every edge between an even and an odd vertex.
        (if shape == Shape::AntiSpfa { side.min(9) } else { side }) | 1
    }

    fn spanned(self) -> usize {
        self.vertices.min(self.edges as u64 + 1) as usize
    }

    /// Distinct edges that obey the rules. Without a construction, the first make a spanning tree.
    fn skeleton(self, shape: Shape, random: &mut Random) -> Vec<Edge> {
        let (rules, spanned) = (self.rules, self.spanned());
        if let Some(Construction { extra_edges, build }) = rules.construction {
            let fewest = self.edges.min(spanned - 1 + extra_edges as usize);
            let edges = if shape == Shape::Cycle { fewest } else { self.edges };
            return build(spanned as u32, edges, rules, &mut |bound| random.below(bound));
        }
        let mut tree = |shape: Shape| -> Vec<Edge> {
            let edge =
                |(parent, child): (u32, u32)| match rules.bipartite && parent % 2 == child % 2 {
                    true => [parent.checked_sub(1).unwrap_or(1), child],
                    false => [parent, child],
                };
            trees::parents(shape, spanned, random).into_iter().zip(1..).map(edge).collect()
        };
        match shape {
            Shape::Cycle => {
                let mut edges = tree(Shape::Path);
                let last = spanned.saturating_sub(1) as u32;
                if last >= 2 && !(rules.bipartite && last.is_multiple_of(2)) {
                    edges.push(canonical(rules, [last, 0]));
                }
                edges
            }
            Shape::Lattice | Shape::AntiSpfa => {
                let width = self.lattice_width(shape);
                let rung = |vertex: u32| [vertex - 1, vertex];
                let rail = |vertex: u32| vertex.checked_sub(width).map(|above| [above, vertex]);
                let comb = (1..spanned as u32).map(|vertex| rail(vertex).unwrap_or(rung(vertex)));
                let rungs = (width..spanned as u32).filter(|vertex| vertex % width != 0).map(rung);
                comb.chain(rungs).collect()
            }
            _ if shape != Shape::Uniform && trees::SHAPES.contains(&shape) => tree(shape),
            _ if rules.connected => tree(Shape::Uniform),
            _ => Vec::new(),
        }
    }
}

/// For each edge, by how much a hidden height rises along it. One whose weight would be out of
/// range is turned round if it `may_turn`, and else has the size of its fall.
pub(crate) fn potential(
    [froms, tos]: [&mut [i64]; 2],
    (low, high): (i64, i64),
    may_turn: bool,
    random: &mut Random,
) -> Vec<i64> {
    let (seed, depth) = (random.word(), low.saturating_neg());
    let top = if may_turn || low >= 0 || high <= 0 { high.max(depth) } else { high.min(depth) };
    let height = |vertex: i64| Random::new(seed ^ vertex as u64).between(0, top);
    let weigh = |(from, to): (&mut i64, &mut i64)| {
        let rise = height(*to) - height(*from);
        let fits = (low..=high).contains(&rise);
        if !fits && may_turn {
            std::mem::swap(from, to);
        }
        (if fits { rise } else { -rise }).clamp(low, high)
    };
    froms.iter_mut().zip(tos).map(weigh).collect()
}

/// Gives the vertices random names.
pub(crate) fn relabel(edges: &mut [Edge], vertices: u64, random: &mut Random) {
    let ends = edges.as_flattened_mut();
    if vertices > 64.max(ends.len() as u64) {
        let labels = Scramble::new(vertices, random);
        ends.iter_mut().for_each(|end| *end = labels.at((*end).into()) as u32);
    } else {
        let mut labels: Vec<_> = (0..vertices as u32).collect();
        random.shuffle(&mut labels);
        for at in 0..ends.len() {
            if let Some(&later) = ends.get(at + ENDS_AHEAD) {
                prefetch(&labels, later as usize);
            }
            ends[at] = labels[ends[at] as usize];
        }
    }
}

/// The same, but the first vertex stays the first, and the last that has an edge becomes the last.
pub(crate) fn relabel_inner(edges: &mut [Edge], vertices: u64, random: &mut Random) {
    let ends = edges.as_flattened();
    let places =
        [(0..ends.len()).min_by_key(|&at| ends[at]), (0..ends.len()).max_by_key(|&at| ends[at])];
    relabel(edges, vertices, random);
    let ends = edges.as_flattened_mut();
    for (place, label) in places.into_iter().flatten().zip([0, vertices as u32 - 1]) {
        let own = ends[place];
        ends.iter_mut()
            .filter(|end| [own, label].contains(end))
            .for_each(|end| *end ^= own ^ label);
    }
}
