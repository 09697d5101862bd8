//! Predicates on a list of edges. Memory follows the edges, however many vertices are claimed.

mod cactus;
pub(crate) mod properties;
mod strongly_connected;

use super::{Flaw, sequences, sweep};
use properties::GraphProperty;

pub(crate) struct Graph<'a> {
    pub(crate) vertices: i128,
    pub(crate) from: &'a [i64],
    pub(crate) to: &'a [i64],
    /// The lowest vertex.
    pub(crate) first: i128,
}

impl Graph<'_> {
    pub(crate) fn check(&self, property: &GraphProperty) -> Option<Flaw> {
        if property.rules.tree && self.is_tree() { None } else { self.first_flaw(property) }
    }

    /// A quicker way to accept a large tree, which cannot say what is wrong.
    pub(super) fn is_tree(&self) -> bool {
        let (Ok(count), Ok(first)) = (u32::try_from(self.vertices), self.first.try_into()) else {
            return false;
        };
        self.from.len() + 1 == count as usize
            && sweep::is_connected(count, first, self.from, self.to)
    }

    pub(super) fn first_flaw(&self, property: &GraphProperty) -> Option<Flaw> {
        self.stray_edge().or_else(|| (property.flaw)(self))
    }

    /// `parents` are those of all vertices but the first; or of all, with the root's out of range.
    pub(crate) fn parent_tree(vertices: i128, parents: &[i64], first: i128) -> Option<Flaw> {
        let graph = Graph { vertices, from: &[], to: &[], first };
        let skipped = vertices.saturating_sub(parents.len() as i128);
        if !(0..=1).contains(&skipped) || vertices < 1 {
            let found = format!("{} parents for {vertices} vertices", parents.len());
            return Some(Flaw::overall(found));
        }
        let mut sets = DisjointSets::new(vertices as usize);
        let mut has_root = skipped == 1;
        for (index, &parent) in parents.iter().enumerate() {
            if !graph.has_vertex(parent) {
                if std::mem::replace(&mut has_root, true) {
                    let found = format!("a second root, whose parent {parent} is not a vertex");
                    return Some(Flaw::at(index, found));
                }
            } else if !sets.join(index + skipped as usize, (i128::from(parent) - first) as usize) {
                return Some(Flaw::at(index, format!("that the parent {parent} closes a cycle")));
            }
        }
        None
    }

    /// The vertices to which `start` has a directed path, in order. None if an edge strays.
    pub(crate) fn reached(&self, start: i128) -> Vec<i64> {
        let start = i64::try_from(start).ok().filter(|&label| self.has_vertex(label));
        let Some(start) = start.filter(|_| self.stray_edge().is_none()) else { return Vec::new() };
        // Far more vertices than edges get no table of their own.
        let is_sparse = self.vertices > 4 * self.from.len() as i128 + 64;
        let mut labels =
            if is_sparse { [self.from, self.to, &[start]].concat() } else { Vec::new() };
        labels.sort_unstable();
        let place = |label: i64| match is_sparse {
            true => labels.partition_point(|&other| other < label),
            false => (i128::from(label) - self.first) as usize,
        };
        let count = if is_sparse { labels.len() } else { self.vertices as usize };
        let (mut latest, mut is_seen) = (vec![usize::MAX; count], vec![false; count]);
        let link = |(edge, &from): (usize, &i64)| std::mem::replace(&mut latest[place(from)], edge);
        let earlier: Vec<_> = self.from.iter().enumerate().map(link).collect();
        let (mut reached, mut done) = (vec![start], 0);
        is_seen[place(start)] = true;
        while let Some(&here) = reached.get(done) {
            let mut edge = latest[place(here)];
            while let Some(&to) = self.to.get(edge) {
                reached.extend((!std::mem::replace(&mut is_seen[place(to)], true)).then_some(to));
                edge = earlier[edge];
            }
            done += 1;
        }
        reached.sort_unstable();
        reached
    }

    pub(crate) fn no_path(&self, start: i128, goal: i128) -> Option<Flaw> {
        let has_path = self.reached(start).into_iter().any(|label| goal == label.into());
        self.stray_edge().or((!has_path).then(|| no_path(start, goal)))
    }

    pub(crate) fn unreached_from(&self, root: i128) -> Option<Flaw> {
        let reached = self.reached(root);
        let in_a_row =
            (0..).zip(&reached).take_while(|(at, label)| i128::from(**label) - at == self.first);
        let count = in_a_row.count() as i128;
        let is_short = count < self.vertices || reached.is_empty();
        self.stray_edge().or(is_short.then(|| no_path(root, self.first.saturating_add(count))))
    }

    fn stray_edge(&self) -> Option<Flaw> {
        let ends = |labels: &[i64]| {
            let widen = |(low, high): (i64, i64), &label: &i64| (low.min(label), high.max(label));
            labels.iter().fold((i64::MAX, i64::MIN), widen)
        };
        let fits = |(low, high)| self.has_vertex(low) && self.has_vertex(high);
        if fits(ends(self.from)) && fits(ends(self.to)) {
            return None;
        }
        let mut edges = self.from.iter().zip(self.to);
        let index =
            edges.position(|(&from, &to)| !self.has_vertex(from) || !self.has_vertex(to))?;
        let what = format!("is not among {} vertices from {}", self.vertices, self.first);
        Some(self.flaw(index, &what))
    }

    fn has_vertex(&self, label: i64) -> bool {
        (0..self.vertices).contains(&i128::from(label).saturating_sub(self.first))
    }

    fn flaw(&self, edge: usize, what: &str) -> Flaw {
        Flaw::at(edge, format!("that the edge {} {} {what}", self.from[edge], self.to[edge]))
    }

    fn miscounted(&self) -> Flaw {
        Flaw::overall(format!("{} edges for {} vertices", self.from.len(), self.vertices))
    }

    /// The number of vertices, and the edges between their indices. Where most vertices have no
    /// edge, those are left out.
    fn numbered(&self) -> (usize, impl Iterator<Item = (usize, usize)> + Clone) {
        let sparse = self.vertices > 2 * self.from.len() as i128 + 1;
        let mut used = if sparse { [self.from, self.to].concat() } else { Vec::new() };
        used.sort_unstable();
        used.dedup();
        let count = if sparse { used.len() } else { self.vertices.max(0) as usize };
        let first = self.first as i64;
        let index = move |label: i64| match sparse {
            true => used.partition_point(|&lower| lower < label),
            false => label.wrapping_sub(first) as usize,
        };
        (count, self.from.iter().zip(self.to).map(move |(&from, &to)| (index(from), index(to))))
    }

    fn tree_flaw(&self) -> Option<Flaw> {
        if self.vertices != self.from.len() as i128 + 1 {
            return Some(self.miscounted());
        }
        self.cycle()
    }

    fn cycle(&self) -> Option<Flaw> {
        let (count, mut edges) = self.numbered();
        let mut sets = DisjointSets::new(count);
        edges
            .position(|(from, to)| !sets.join(from, to))
            .map(|edge| self.flaw(edge, "closes a cycle"))
    }

    fn isolated_part(&self) -> Option<Flaw> {
        if self.vertices > self.from.len() as i128 + 1 {
            return Some(self.miscounted());
        }
        let (count, edges) = self.numbered();
        let mut sets = DisjointSets::new(count);
        for (from, to) in edges {
            sets.join(from, to);
        }
        let apart = (1..count).find(|&vertex| sets.root(vertex) != sets.root(0))?;
        Some(self.unreachable(0, apart))
    }

    /// Takes the indices of two vertices.
    fn unreachable(&self, from: usize, to: usize) -> Flaw {
        let [from, to] = [from, to].map(|index| self.first.saturating_add(index as i128));
        no_path(from, to)
    }

    /// Each vertex is split into two nodes, one for each colour.
    fn odd_cycle(&self) -> Option<Flaw> {
        let (count, mut edges) = self.numbered();
        let mut sets = DisjointSets::new(2 * count);
        let closes = |(from, to): (usize, usize)| {
            sets.join(2 * from, 2 * to + 1);
            sets.join(2 * from + 1, 2 * to);
            sets.root(2 * from) == sets.root(2 * to)
        };
        edges.position(closes).map(|edge| self.flaw(edge, "closes a cycle of odd length"))
    }

    /// Kahn's algorithm. Each vertex that remains has an edge from another such, so walking those
    /// edges backward ends up on a cycle.
    fn directed_cycle(&self) -> Option<Flaw> {
        let (count, edges) = self.numbered();
        let edges: Vec<_> = edges.collect();
        let (mut incoming, mut last_out) = (vec![0u32; count], vec![None; count]);
        let mut earlier_out = Vec::with_capacity(edges.len());
        for (edge, &(from, to)) in edges.iter().enumerate() {
            incoming[to] += 1;
            earlier_out.push(last_out[from].replace(edge as u32));
        }
        let mut ready: Vec<_> = (0..count).filter(|&vertex| incoming[vertex] == 0).collect();
        while let Some(vertex) = ready.pop() {
            for edge in std::iter::successors(last_out[vertex], |&edge| earlier_out[edge as usize])
            {
                let to = edges[edge as usize].1;
                incoming[to] -= 1;
                ready.extend((incoming[to] == 0).then_some(to));
            }
        }
        let mut vertex = incoming.iter().position(|&left| left > 0)?;
        let mut way_in = vec![0; count];
        for (edge, &(_, to)) in
            edges.iter().enumerate().filter(|(_, (from, _))| incoming[*from] > 0)
        {
            way_in[to] = edge;
        }
        for _ in 0..count {
            vertex = edges[way_in[vertex]].0;
        }
        Some(self.flaw(way_in[vertex], "lies on a cycle"))
    }

    fn first_loop(&self) -> Option<Flaw> {
        let edge = self.from.iter().zip(self.to).position(|(from, to)| from == to)?;
        Some(self.flaw(edge, "is a loop"))
    }

    fn loop_or_double(&self, directed: bool) -> Option<Flaw> {
        let (from, to) = (self.from, self.to);
        if let Some(flaw) = self.first_loop() {
            return Some(flaw);
        }
        let key = |edge: usize| {
            let (from, to) = (from[edge], to[edge]);
            if directed { (from, to) } else { (from.min(to), from.max(to)) }
        };
        let (earlier, later) = sequences::repeated_key(from.len(), key)?;
        Some(self.flaw(later, &format!("repeats edge {}", earlier + 1)))
    }
}

pub(crate) fn no_path(from: i128, to: i128) -> Flaw {
    Flaw::overall(format!("no path from {from} to {to}"))
}

/// Union-find with path halving. A root holds the negated size of its set.
struct DisjointSets(Vec<i32>);

impl DisjointSets {
    /// No input that can be read has edges for 2^31 vertices.
    fn new(count: usize) -> Self {
        Self(vec![-1; count])
    }

    fn root(&mut self, mut member: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.0[member]) {
            let Ok(grandparent) = usize::try_from(self.0[parent]) else { return parent };
            self.0[member] = grandparent as i32;
            member = grandparent;
        }
        member
    }

    /// Tells whether they were in different sets.
    fn join(&mut self, left: usize, right: usize) -> bool {
        let (left, right) = (self.root(left), self.root(right));
        let (larger, smaller) =
            if self.0[left] <= self.0[right] { (left, right) } else { (right, left) };
        if larger != smaller {
            self.0[larger] += self.0[smaller];
            self.0[smaller] = larger as i32;
        }
        larger != smaller
    }
}
