//! Makes up, varies and resizes the recipes of the `spec` generator.

use std::sync::Arc;

use caseforge_generators::{Explorer, Recipe};
use caseforge_validators::Spec;
use rand::RngExt;

use super::draws::FULL_SIZE;
use super::recipes::SearchRng;
use crate::problem::stored_recipe::StoredRecipe;

pub(super) struct SpecRecipes(Explorer);

impl SpecRecipes {
    pub(super) fn new(spec: &Arc<Spec>) -> Self {
        Self(Explorer::new(spec))
    }

    pub(super) fn fresh(&self, size: u64, rng: &mut SearchRng) -> StoredRecipe {
        seeded(self.0.recipe(cap(size), rng.random()))
    }

    pub(super) fn varied(&self, parent: &Recipe, rng: &mut SearchRng) -> StoredRecipe {
        seeded(self.0.vary(parent, rng.random()))
    }

    pub(super) fn resized(&self, parent: &Recipe, size: u64, rng: &mut SearchRng) -> StoredRecipe {
        seeded(self.0.grow(parent, cap(size), rng.random()))
    }
}

fn cap(size: u64) -> Option<u32> {
    (size < FULL_SIZE).then_some(size as u32)
}

/// These recipes hold their own seeds, which is how a resized one keeps its pattern.
fn seeded(recipe: Recipe) -> StoredRecipe {
    StoredRecipe { recipe, seed: 0 }
}
