//! The table of predicates of the form `name(n, u, v)`.
//!
//! The compiler, the generator, the shrinker and the pictures know such a predicate only by its
//! row. Its C++ twin is the function of the same name in the exported validator's `graphs.hpp`.

#![allow(missing_docs, reason = "exported only through `ir`, which is internal")]

use super::{Flaw, Graph};

#[derive(Debug)]
pub struct GraphProperty {
    pub name: &'static str,
    pub directed: bool,
    pub rules: GraphRules,
    /// It may assume that every edge joins two of the vertices.
    pub(crate) flaw: FindFlaw,
}

/// What the generator must ensure so that a property holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphRules {
    pub tree: bool,
    /// With directions ignored.
    pub connected: bool,
    pub no_loops: bool,
    /// No edge twice in the same direction.
    pub no_repeats: bool,
    /// No edge in both directions.
    pub one_way: bool,
    pub acyclic: bool,
    /// Between the even and the odd vertices, before they are relabelled.
    pub bipartite: bool,
    /// Paths along the edges' directions lead from one vertex to all.
    pub rooted: bool,
    /// With directions ignored.
    pub cycles: Cycles,
    pub construction: Option<Construction>,
}

/// Which cycles a graph may have, from the most to the fewest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cycles {
    #[default]
    Any,
    EdgeDisjoint,
    VertexDisjoint,
    None,
}

/// How to generate a property that the flags do not cover, and that added edges preserve.
#[derive(Clone, Copy, Debug)]
pub struct Construction {
    /// How many more edges than a spanning tree it needs, on two vertices or more.
    pub extra_edges: u32,
    /// Distinct edges among `0..vertices` that have the property and obey `rules`, and at most
    /// `edges` of them where that is possible.
    pub build:
        fn(vertices: u32, edges: usize, rules: GraphRules, below: Below<'_>) -> Vec<[u32; 2]>,
}

/// A random number less than its argument.
pub(crate) type Below<'a> = &'a mut dyn FnMut(u64) -> u64;

pub(super) const ANY: GraphRules = GraphRules {
    tree: false,
    connected: false,
    no_loops: false,
    no_repeats: false,
    one_way: false,
    acyclic: false,
    bipartite: false,
    rooted: false,
    cycles: Cycles::Any,
    construction: None,
};
const CACTUS: GraphRules =
    GraphRules { connected: true, no_loops: true, cycles: Cycles::EdgeDisjoint, ..ANY };
const SIMPLE: GraphRules = GraphRules { no_loops: true, no_repeats: true, ..ANY };

#[rustfmt::skip]
pub(crate) static GRAPH_PROPERTIES: &[GraphProperty] = &[
    undirected("tree", |graph| graph.tree_flaw(),
        GraphRules { tree: true, connected: true, one_way: true, ..SIMPLE }),
    undirected("connected", |graph| graph.isolated_part(), GraphRules { connected: true, ..ANY }),
    undirected("simple_graph", |graph| graph.loop_or_double(false),
        GraphRules { one_way: true, ..SIMPLE }),
    directed("simple_digraph", |graph| graph.loop_or_double(true), SIMPLE),
    directed("dag", |graph| graph.directed_cycle(), GraphRules { acyclic: true, ..ANY }),
    undirected("bipartite", |graph| graph.odd_cycle(), GraphRules { bipartite: true, ..ANY }),
    directed("strongly_connected", super::strongly_connected::flaw,
        super::strongly_connected::RULES),
    undirected("forest", |graph| graph.cycle(),
        GraphRules { cycles: Cycles::None, one_way: true, ..SIMPLE }),
    undirected("cactus", |graph| super::cactus::flaw(graph, false), CACTUS),
    undirected("vertex_cactus", |graph| super::cactus::flaw(graph, true),
        GraphRules { cycles: Cycles::VertexDisjoint, ..CACTUS }),
];

/// Not in the table, as the call also names the root.
pub static REACHES_ALL: GraphProperty = directed(
    "reaches_all",
    |graph| graph.unreached_from(graph.first),
    GraphRules { connected: true, rooted: true, ..ANY },
);

type FindFlaw = fn(&Graph<'_>) -> Option<Flaw>;

const fn undirected(name: &'static str, flaw: FindFlaw, rules: GraphRules) -> GraphProperty {
    GraphProperty { name, directed: false, rules, flaw }
}

const fn directed(name: &'static str, flaw: FindFlaw, rules: GraphRules) -> GraphProperty {
    GraphProperty { name, directed: true, rules, flaw }
}

impl GraphRules {
    pub fn add(&mut self, more: Self) {
        self.tree |= more.tree;
        self.connected |= more.connected;
        self.no_loops |= more.no_loops;
        self.no_repeats |= more.no_repeats;
        self.one_way |= more.one_way;
        self.acyclic |= more.acyclic;
        self.bipartite |= more.bipartite;
        self.rooted |= more.rooted;
        self.cycles = self.cycles.max(more.cycles);
        self.construction = self.construction.or(more.construction);
    }

    /// How many different edges there may be among so many vertices.
    pub fn capacity(self, vertices: u64) -> u64 {
        let pairs = match self.bipartite {
            true => vertices / 2 * vertices.div_ceil(2),
            false => vertices * vertices.saturating_sub(1) / 2,
        };
        pairs * if self.is_two_way() { 2 } else { 1 } + if self.has_loops() { vertices } else { 0 }
    }

    /// The fewest vertices of a cycle that is no loop.
    pub fn girth(self) -> u32 {
        let is_simple = self.no_repeats && !self.is_two_way();
        (2 + u32::from(is_simple)).next_multiple_of(1 + u32::from(self.bipartite))
    }

    pub fn is_cactus(self) -> bool {
        matches!(self.cycles, Cycles::EdgeDisjoint | Cycles::VertexDisjoint)
    }

    pub fn is_two_way(self) -> bool {
        !self.one_way && !self.acyclic
    }

    pub fn has_loops(self) -> bool {
        !self.no_loops && !self.acyclic && !self.bipartite
    }
}
