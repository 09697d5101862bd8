//! Tells whether a graph is connected, with few cache misses.
//!
//! Vertices are removed a block at a time, from the highest down, as in Sibeyn's method for graphs
//! on disk. Each merges into a lower neighbour, which takes over its other edges. Edges wait in a
//! pile for the block of their higher end, so only one block's table is ever visited at random.
//!
//! It suits trees alone: edges that close cycles can move through every pile.

use std::mem::replace;
use std::ops::Range;

/// There are at most `1 << PILE_BITS` piles, which also bounds how often an edge moves.
const PILE_BITS: u32 = 8;
/// Smaller blocks would gain nothing.
const LEAST_BLOCK_BITS: u32 = 12;
/// Piles grow by this many edges.
const CHUNK: usize = 256;

/// The lower end, and the higher.
type Edge = [u32; 2];

/// Whether the edges join all `count` vertices from `first`, and touch no others.
pub(super) fn is_connected(count: u32, first: i64, from: &[i64], to: &[i64]) -> bool {
    let bits = (u32::BITS - count.leading_zeros()).saturating_sub(PILE_BITS);
    is_connected_in_blocks(bits.max(LEAST_BLOCK_BITS), count, first, from, to)
}

/// The same, with `1 << bits` vertices to a block.
pub(super) fn is_connected_in_blocks(
    bits: u32,
    count: u32,
    first: i64,
    from: &[i64],
    to: &[i64],
) -> bool {
    if first.checked_add(count.into()).is_none() {
        return false;
    }
    let mut piles = Piles::new(bits, count, from.len());
    for (from, to) in from.iter().zip(to) {
        let [from, to] = [from, to].map(|label| label.wrapping_sub(first) as u64);
        if from.max(to) >= count.into() {
            return false;
        }
        piles.add(from as u32, to as u32);
    }
    let (mut block, mut end) = (Block::default(), count);
    while let Some(chunks) = piles.take_highest() {
        block.reset(((end - 1) >> bits << bits)..end);
        block.remove(chunks, &mut piles);
        // Only the lowest vertex of all may be left with nothing to merge into.
        if block.unmerged() > usize::from(block.first == 0) {
            return false;
        }
        end = block.first;
    }
    true
}

/// Union-find over a run of vertices. Any vertex below the run counts as a root.
#[derive(Default)]
struct Block {
    first: u32,
    /// What each vertex has merged into: a lower one, or else itself.
    lower: Vec<u32>,
}

impl Block {
    fn reset(&mut self, vertices: Range<u32>) {
        self.first = vertices.start;
        self.lower.clear();
        self.lower.extend(vertices);
    }

    /// Merges along the edges in `chunks`, and hands down those that then join two lower vertices.
    fn remove(&mut self, chunks: Vec<Range<usize>>, piles: &mut Piles) {
        // Each vertex takes its lowest edge. That uses up most of a tree, without a branch.
        for chunk in &chunks {
            for &[low, high] in &piles.pool[chunk.clone()] {
                let lower = &mut self.lower[(high - self.first) as usize];
                *lower = low.min(*lower);
            }
        }
        let mut unused = [[0; 2]; CHUNK];
        for chunk in chunks {
            let mut count = 0;
            for &[low, high] in &piles.pool[chunk.clone()] {
                unused[count] = [low, high];
                count += usize::from(self.lower_of(high) != low);
            }
            // What is still needed of the chunk is now in `unused`.
            piles.spare.push(chunk.start);
            for &[low, high] in &unused[..count] {
                let (one, other) = (self.root(low), self.root(high));
                match one.max(other).checked_sub(self.first) {
                    Some(place) => self.lower[place as usize] = one.min(other),
                    None => piles.add(one, other),
                }
            }
        }
    }

    #[inline(always)]
    fn lower_of(&self, vertex: u32) -> u32 {
        self.lower.get(vertex.wrapping_sub(self.first) as usize).copied().unwrap_or(vertex)
    }

    #[inline(always)]
    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.lower_of(vertex) != vertex {
            let next = self.lower_of(self.lower_of(vertex));
            self.lower[(vertex - self.first) as usize] = next;
            vertex = next;
        }
        vertex
    }

    fn unmerged(&self) -> usize {
        let with_offsets = self.lower.iter().enumerate();
        with_offsets.filter(|&(offset, &lower)| lower == self.first + offset as u32).count()
    }
}

/// A pile of edges for each block. They share one pool, so that a large tree gets huge pages.
struct Piles {
    bits: u32,
    pool: Vec<Edge>,
    /// Where the pool's unused chunks start.
    spare: Vec<usize>,
    piles: Vec<Pile>,
}

#[derive(Clone, Default)]
struct Pile {
    full: Vec<Range<usize>>,
    /// The filled part of the newest chunk.
    newest: Range<usize>,
}

impl Piles {
    fn new(bits: u32, vertices: u32, edges: usize) -> Self {
        let piles = vec![Pile::default(); vertices.div_ceil(1 << bits) as usize];
        let pool = Vec::with_capacity(edges + CHUNK * piles.len());
        Self { bits, pool, spare: Vec::new(), piles }
    }

    #[inline(always)]
    fn add(&mut self, one: u32, other: u32) {
        if one == other {
            return;
        }
        let index = (one.max(other) >> self.bits) as usize;
        // The newest chunk is full, or there is none yet.
        if self.piles[index].newest.end.is_multiple_of(CHUNK) {
            self.grow(index);
        }
        let end = &mut self.piles[index].newest.end;
        self.pool[*end] = [one.min(other), one.max(other)];
        *end += 1;
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        let start = self.spare.pop().unwrap_or_else(|| {
            self.pool.extend([[0; 2]; CHUNK]);
            self.pool.len() - CHUNK
        });
        self.piles[index].put_aside(start..start);
    }

    /// The chunks of the highest pile, none of them empty.
    fn take_highest(&mut self) -> Option<Vec<Range<usize>>> {
        let mut pile = self.piles.pop()?;
        pile.put_aside(0..0);
        Some(pile.full)
    }
}

impl Pile {
    fn put_aside(&mut self, next: Range<usize>) {
        self.full.extend(Some(replace(&mut self.newest, next)).filter(|chunk| !chunk.is_empty()));
    }
}
