//! Looks for a valid input with another answer. Counts bound it, so that an audit is repeatable.

use anyhow::Result;
use caseforge_generators::{Explorer, Recipe};

use super::profile::{Outcome, Profile, Scale};
use crate::data::draw::admit;
use crate::problem::Problem;
use crate::roles::Input;

/// Rare answers are common among tiny inputs, and those are cheap.
const SMALL_SIZES: [u32; 8] = [1, 2, 3, 4, 6, 10, 30, 200];
const SMALL_TRIES: usize = 96;
/// How many small finds are tried again at full size, and how many fresh recipes.
const GROWN_TRIES: usize = 8;
const LARGE_TRIES: u64 = 12;

#[derive(Default)]
pub(super) struct Found {
    /// How many valid inputs the reference has answered.
    pub(super) answered: usize,
    /// Recipes with another answer: at any size, and on a large input.
    pub(super) any: Option<Recipe>,
    pub(super) large: Option<Recipe>,
}

pub(super) fn other_answer(
    problem: &Problem,
    group: Option<&str>,
    (usual, scale): (Outcome<'_>, Scale),
) -> Result<Found> {
    let (Some(spec), Ok(reference)) = (&problem.validator(group).spec, problem.reference()) else {
        return Ok(Found::default());
    };
    // An input that cannot be made or answered is no evidence either way.
    let profile = |recipe: &Recipe| {
        let generator = problem.generator(group, recipe.clone()).ok()?;
        let bytes = generator.generate(recipe.seed(0, 0)).ok()?;
        let (record, answer) = admit(problem, group, problem.id(), &bytes).ok()?.ok()?;
        let record = record.or_else(|| spec.read(&bytes).ok());
        let input = Input { record, ..Input::unread(&bytes[..]) };
        let task = problem.task.for_group(group);
        let answer = answer.or_else(|| reference.answer(&input, &task, b"").ok())?;
        Some(Profile::new(bytes.len() as u64, input.record.as_deref(), &answer))
    };
    let is_large_find = |it: &Profile| it.large_outcome(scale).is_some_and(|it| it != usual);
    let mut found = Found::default();
    let mut note = |recipe: &Recipe, profile: Option<Profile>| {
        let Some(profile) = profile else { return false };
        found.answered += 1;
        found.large = found.large.take().or(is_large_find(&profile).then(|| recipe.clone()));
        found.any = found.any.take().or(profile.differs_from(usual).then(|| recipe.clone()));
        profile.differs_from(usual)
    };

    let explorer = Explorer::new(spec);
    let small = SMALL_SIZES.iter().cycle().take(SMALL_TRIES).zip(0..);
    let small: Vec<_> = small.map(|(&size, seed)| explorer.recipe(Some(size), seed)).collect();
    let profiles = problem.workers().map("seeking other answers", &small, profile)?;
    let mut large = Vec::new();
    for (recipe, profile) in small.iter().zip(profiles) {
        if note(recipe, profile) && large.len() < GROWN_TRIES {
            large.push(explorer.resize(recipe, None));
        }
    }
    large.extend((0..LARGE_TRIES).map(|seed| explorer.recipe(None, seed)));
    let is_last = |it: &Option<Profile>| it.as_ref().is_some_and(is_large_find);
    let (before, last) = problem.workers().until(&large, profile, is_last)?;
    for (recipe, profile) in large.iter().zip(before.into_iter().chain(last)) {
        note(recipe, profile);
    }
    Ok(found)
}
