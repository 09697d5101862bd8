//! Makes a new input from one of the corpus: by its recipe, or by editing it.

use caseforge_generators::{edit, rounds};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::candidate::Candidate;
use super::draws::{Draw, Draws, FULL_SIZE};
use super::recipes::{self, SearchRng};
use crate::problem::plan::SPEC_GENERATOR;
use crate::problem::stored_recipe::StoredRecipe;

impl Draws<'_> {
    /// Of a large input only recipes are mutated, so that what is found can be stored as one.
    pub(super) fn mutated(
        &self,
        parent: &Candidate,
        size: u64,
        rng: &mut SearchRng,
    ) -> Option<Draw> {
        let can_edit = size < FULL_SIZE && !parent.is_large();
        match &parent.recipe {
            Some(recipe) if !can_edit || rng.random_bool(0.3) => {
                self.make(self.varied(recipe, parent.size, size, rng)?)
            }
            _ if can_edit => {
                let origin = parent.origin.trim_start_matches("an edit of ");
                let mut draw = self.edited(parent.test.input.read().ok()?, origin, rng)?;
                draw.recipe.clone_from(&parent.recipe);
                Some(draw)
            }
            _ => None,
        }
    }

    pub(super) fn edited(&self, bytes: Vec<u8>, origin: &str, rng: &mut SearchRng) -> Option<Draw> {
        let spec = self.search.spec()?;
        let part = rounds(spec, &bytes).choose(rng).cloned().unwrap_or(bytes);
        Some(Draw::of(edit(spec, &part, rng.random())?, format!("an edit of {origin}")))
    }

    /// A recipe like `parent`, which was drawn at `own_size`, for an input of `size`.
    fn varied(
        &self,
        parent: &StoredRecipe,
        own_size: u64,
        size: u64,
        rng: &mut SearchRng,
    ) -> Option<StoredRecipe> {
        let (parent, families) = (&parent.recipe, self.search.problem.families);
        if parent.generator() == SPEC_GENERATOR {
            let recipes = self.spec_recipes.as_ref()?;
            if (own_size == FULL_SIZE) == (size == FULL_SIZE) {
                return Some(recipes.varied(parent, rng));
            }
            let resized = recipes.resized(parent, size, rng);
            let is_varied = rng.random_bool(0.5);
            return Some(if is_varied { recipes.varied(&resized.recipe, rng) } else { resized });
        }
        let recipe = match families.iter().find(|family| family.name == parent.generator()) {
            Some(family) if size == own_size => {
                recipes::crossed(parent, &recipes::of_family(family, size, rng)?, rng)
            }
            Some(family) => recipes::of_family(family, size, rng),
            None => recipes::renumbered(parent, |number| match rng.random_bool(0.5) {
                true => number.min(size),
                false => rng.random_range(number / 2..=number.saturating_mul(2)).min(size),
            }),
        };
        Some(StoredRecipe { recipe: recipe?, seed: rng.random() })
    }
}
