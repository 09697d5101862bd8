//! Makes a recipe larger, in its sizes or its values, in ways that tend to keep its answer.

use super::{Explorer, Role, TINY, cap_of, narrows, set, subject};
use crate::Recipe;
use crate::from_spec::catalogue::{is_only_compared, is_quantity};
use crate::random::Random;

/// The shapes that make a long array of a short one.
pub(crate) const TILINGS: [&str; 5] =
    ["periodic", "blocks", "long-middle", "long-head", "long-tail"];

pub(crate) const RESCALES: [&str; 3] = [".scale=max", ".shift=max", ".scale=binary"];

impl Explorer {
    /// The same pattern at another size.
    pub fn resize(&self, recipe: &Recipe, cap: Option<u32>) -> Recipe {
        let mut words = recipe.arguments().to_vec();
        words.retain(|word| !word.starts_with(".cap=") && !word.starts_with(".size="));
        // A size that was left to chance would hardly ever be large.
        for id in self.named().into_iter().filter(|_| tiny_cap(recipe).is_some()) {
            let name = &self.spec.field(id).name;
            let is_steered = |word: &String| {
                ["=max", "=min", ".length="]
                    .iter()
                    .any(|rest| word.starts_with(&format!("{name}{rest}")))
            };
            let is_size = match self.roles[id.0] {
                Role::Edges(ends) => !self.is_shaped(ends[0], &words),
                role => matches!(role, Role::Size | Role::Text),
            };
            if is_size && !words.iter().any(is_steered) {
                words.push(format!("{name}=max"));
            }
        }
        words.extend(cap.map(|cap| format!(".cap={}", cap.max(1))));
        self.checked(words, 0)
    }

    /// A recipe at another size, or without a cap at full size. A tiny one may be tiled to get there.
    pub fn grow(&self, recipe: &Recipe, cap: Option<u32>, seed: u64) -> Recipe {
        let random = &mut Random::new(seed);
        // A table that is one short of a power of two fails at just that size.
        let cap = cap.or_else(|| self.power_of_two().filter(|_| random.one_in(10)));
        match tiny_cap(recipe).is_some() && !random.one_in(3) {
            true => self.tiled(recipe, cap, random.pick(&TILINGS)),
            false => self.resize(recipe, cap),
        }
    }

    /// The greatest power of two that a size can be.
    pub(crate) fn power_of_two(&self) -> Option<u32> {
        let sizes = self
            .named()
            .into_iter()
            .filter(|id| matches!(self.roles[id.0], Role::Size | Role::Text));
        let most = sizes.map(|id| self.model.ranges[id.0].high).max()?;
        Some(1 << u32::try_from(most).ok()?.checked_ilog2()?)
    }

    /// The values of a tiny instance, laid out at another size in one of the [`TILINGS`].
    pub(crate) fn tiled(&self, recipe: &Recipe, cap: Option<u32>, shape: &str) -> Recipe {
        let period = tiny_cap(recipe).unwrap_or(2);
        let mut words = self.resize(recipe, cap).arguments().to_vec();
        for id in self.named() {
            let name = &self.spec.field(id).name;
            // A field that has a shape or a relation keeps it.
            let is_plain = |word: &String| {
                subject(word) != name
                    || narrows(word)
                    || word.ends_with("=max")
                    || word.contains(".change=")
            };
            let is_array = matches!(
                self.roles[id.0],
                Role::Values | Role::Labels | Role::Text | Role::Operation
            );
            if is_array && words.iter().all(is_plain) {
                words.extend([format!("{name}={shape}"), format!("{name}.period={period}")]);
            }
        }
        self.checked(words, 0)
    }

    /// With one of the [`RESCALES`] on every quantity, if the recipe leaves some of them small.
    pub(crate) fn rescaled(&self, recipe: &Recipe, how: &str) -> Option<Recipe> {
        let mut words = recipe.arguments().to_vec();
        words.retain(|word| !RESCALES.iter().any(|it| word.ends_with(it)));
        let mut has_room = false;
        for id in self.named() {
            let name = &self.spec.field(id).name;
            let own = |word: &&String| subject(word) == name;
            // A single number is a distance more often than a value, and a shift keeps distances.
            let is_kept = self.roles[id.0] == Role::Scalar
                && how.starts_with(".shift")
                && !words
                    .iter()
                    .filter(own)
                    .any(|word| word.contains("=element:") || word.contains("=near:"));
            let is_wide = self.model.ranges[id.0].width() > 1000;
            if is_wide
                && !is_kept
                && is_quantity(&self.spec, &self.model, id)
                && is_only_compared(&self.spec, id)
            {
                let is_small = |word: &String| {
                    narrows(word)
                        || ["=permutation", "=compact", "=zero"].iter().any(|it| word.ends_with(it))
                };
                has_room |= words.iter().filter(own).any(is_small);
                set(&mut words, format!("{name}{how}"));
            }
        }
        has_room.then(|| self.checked(words, 0))
    }
}

fn tiny_cap(recipe: &Recipe) -> Option<u32> {
    cap_of(recipe.arguments()).filter(|&cap| cap <= TINY)
}
