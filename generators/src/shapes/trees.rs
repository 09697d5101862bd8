//! Trees rooted at vertex 0, in which every parent is lower than its child.

use super::Shape;
use crate::random::Random;

#[rustfmt::skip]
pub(crate) const SHAPES: &[Shape] = &[
    Shape::Uniform, Shape::Shallow, Shape::Path, Shape::Star, Shape::Caterpillar, Shape::Binary,
    Shape::Broom, Shape::Deep,
];

/// The parents of the vertices `1..vertices`.
pub(crate) fn parents(shape: Shape, vertices: usize, random: &mut Random) -> Vec<u32> {
    if shape == Shape::Uniform && vertices > 2 {
        return uniform(vertices, random);
    }
    let half = vertices.div_ceil(2);
    let parent = |child: usize| match shape {
        Shape::Path => child - 1,
        Shape::Star => 0,
        Shape::Caterpillar if child >= half => random.within(0..=half - 1),
        Shape::Caterpillar | Shape::Broom => child.min(half) - 1,
        Shape::Binary => (child - 1) / 2,
        Shape::Deep => random.within(child.saturating_sub(5)..=child - 1),
        _ => random.within(0..=child - 1),
    };
    (1..vertices).map(parent).map(|parent| parent as u32).collect()
}

/// Aldous's construction (1990): with its labels shuffled, the tree is uniform.
fn uniform(vertices: usize, random: &mut Random) -> Vec<u32> {
    let mut parents = vec![0; vertices - 1];
    random.fill(&mut parents, |random, before| {
        random.below(vertices as u64).min(before as u64) as u32
    });
    parents
}
