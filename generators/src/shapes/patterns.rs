//! Graphs whose edges follow a pattern as far as their rules allow.

use foldhash::HashSet;

use super::Shape;
use super::graphs::{Edge, Graph, canonical};
use crate::random::Random;

/// Collects the edges that the rules allow.
struct Builder {
    graph: Graph,
    edges: Vec<Edge>,
    taken: HashSet<Edge>,
    /// How many more edges may be refused.
    patience: usize,
}

impl Builder {
    fn is_open(&self) -> bool {
        self.edges.len() < self.graph.edges && self.patience > 0
    }

    fn add(&mut self, from: u64, to: u64) -> bool {
        let (rules, edge) = (self.graph.rules, [from as u32, to as u32]);
        let fits = self.is_open()
            && (from != to || rules.has_loops())
            && !(rules.bipartite && from % 2 == to % 2)
            && (!rules.no_repeats || self.taken.insert(canonical(rules, edge)));
        match fits {
            true => self.edges.push(canonical(rules, edge)),
            false => self.patience = self.patience.saturating_sub(1),
        }
        fits
    }

    fn extend(&mut self, mut edges: impl Iterator<Item = [u64; 2]>) {
        while let Some([from, to]) = edges.next().filter(|_| self.is_open()) {
            self.add(from, to);
        }
    }
}

impl Graph {
    /// Of a relaxation graph: how many steps each of its three chains has.
    fn steps(self) -> u64 {
        let (n, m) = (self.vertices, self.edges as u64);
        let spare = if self.rules.connected { (m + 1).saturating_sub(n) / 4 } else { m };
        (n.saturating_sub(2) / 10).min(m / 18).min(spare)
    }

    /// Every step of two chains finds a shorter way to a hub, whose leaves are then scanned again.
    /// The first has dead ends that hold the front of a queue which puts small labels first. The
    /// second is queued at once, by long edges from its start, and so under keys that go stale. After
    /// the hub comes a chain with shortcuts that nearly tie, where a depth-first order is exponential.
    fn relaxation(self, builder: &mut Builder, random: &mut Random) {
        let steps = self.steps();
        let (fork, hub) = (3 * steps, 4 * steps + 1);
        let last = (hub + steps).min(self.vertices - 1);
        for at in (0..fork).step_by(3) {
            builder.extend([[at, at + 1], [at, at + 2], [at + 1, at + 3], [at, hub]].into_iter());
        }
        builder.extend((fork..last).map(|at| [at, at + 1]));
        builder.extend((fork + 2..hub).flat_map(|at| [[fork, at], [at - 1, hub]]));
        builder.extend((hub + 4..=last).map(|at| [at - 2 - random.below(2), at]));
        builder.extend((last + 1..self.vertices).rev().map(|leaf| [hub, leaf]));
    }

    /// `None` for a shape that is no pattern. A graph that must be connected begins with a path.
    pub(super) fn pattern(self, shape: Shape, random: &mut Random) -> Option<Vec<Edge>> {
        let (n, count) = (self.vertices, self.edges as u64);
        let mut builder = Builder {
            graph: self,
            edges: Vec::new(),
            taken: HashSet::default(),
            patience: 4 * self.edges + 100,
        };
        let path = |last: u64| (0..last).map(|from| [from, from + 1]);
        let is_pattern = super::graphs::PATTERNS.contains(&shape);
        if is_pattern
            && (self.rules.connected && shape != Shape::Relaxation || shape == Shape::Eulerian)
        {
            builder.extend(path(if self.rules.connected {
                n - 1
            } else {
                (n - 1).min(count.saturating_sub(1))
            }));
        }
        match shape {
            Shape::Complete => {
                let edges = (1..n).flat_map(|to| (0..to).map(move |from| [from, to]));
                let ways = if self.rules.no_repeats && self.rules.is_two_way() { 2 } else { 1 };
                builder.extend(
                    edges.flat_map(|[from, to]| [[from, to], [to, from]].into_iter().take(ways)),
                );
            }
            Shape::Band => {
                builder.extend((1..n).flat_map(|step| (step..n).map(move |to| [to - step, to])))
            }
            Shape::Components => {
                let (least, most) =
                    (2 * count / n + 2 + random.magnitude(n.isqrt()), (n / 2).max(2));
                // Random edges fill a block only about half before too many are refused.
                let has_room = |&size: &u64| {
                    !self.rules.no_repeats || n / size * self.rules.capacity(size) >= 2 * count
                };
                let size = (least..most).find(has_room).unwrap_or(most).min(n);
                // The last block takes the vertices that are left over.
                let is_inner = |&[_, to]: &[u64; 2]| to % size != 0 || to + size > n;
                builder.extend(path(n - 1).filter(is_inner));
                builder.extend(std::iter::repeat_with(|| {
                    let first = random.below(n / size) * size;
                    [(); 2].map(|()| first + random.below(size))
                }));
            }
            Shape::Functional => builder.extend((0..).map(|from| [from % n, random.below(n)])),
            Shape::Parallel => {
                let few = 1 + random.magnitude(n.min(count));
                builder.extend(path((n - 1).min(few)).cycle());
            }
            Shape::Eulerian => {
                let mut here = builder.edges.len() as u64;
                while builder.is_open() && builder.edges.len() + 1 < self.edges {
                    let next = random.below(n);
                    here = if next != 0 && builder.add(here, next) { next } else { here };
                    builder.patience -= usize::from(next == 0 && builder.is_open());
                }
                builder.add(here, 0);
            }
            Shape::Relaxation => self.relaxation(&mut builder, random),
            _ => return None,
        }
        Some(builder.edges)
    }

    /// The weight that makes a search for shortest paths slow on this shape, from `light` up.
    pub(crate) fn weight(
        self,
        shape: Shape,
        [from, to]: Edge,
        (light, high): (i64, i64),
        random: &mut Random,
    ) -> i64 {
        let [near, far] = [from.min(to), from.max(to)].map(i64::from);
        let (steps, gap) = (self.steps() as i64, far - near);
        let (fork, hub) = (3 * steps, 4 * steps + 1);
        let weight = match shape {
            Shape::AntiSpfa if gap == 1 => light,
            Shape::AntiSpfa => random.between(light, high),
            _ if far == hub => 2 * gap,
            _ if near == fork && far < hub && gap > 1 => 2 * hub + far,
            _ if far > hub + steps || gap > 3 => random.between(light.max(high / 2), high),
            _ if near > hub && gap > 1 => gap + random.between(-1, 1),
            _ => gap,
        };
        weight.clamp(light, high)
    }
}
