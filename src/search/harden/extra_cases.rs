//! Cases that need no suspect: for bounds that nothing reaches, and packs of tiny instances.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use caseforge_generators::{BoundEnd, Coverage, Recipe, Request, Unreached, pack, rounds};
use caseforge_validators::Spec;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::Pick;
use crate::diagnostic::counted;
use crate::files::Digest;
use crate::judge::suite::Suite;
use crate::problem::stored_recipe::StoredRecipe;
use crate::search::Budget;
use crate::search::context::SearchContext;
use crate::search::draws::{Draw, Draws, INSTANCES_PER_PACK};
use crate::search::recipes::{self, any_magnitude, seeded_rng};

const PACKS: usize = 6;

/// How many instances are drawn for each one that is kept.
const SURPLUS: usize = 8;

/// Where an input may have more rounds than usual, it gets up to so many.
const MAX_INSTANCES: usize = 3000;

/// Cases that reach the spec's bounds which the tests do not.
pub(super) fn for_bounds(
    search: &SearchContext<'_>,
    draws: &Draws<'_>,
    suite: &Suite,
    budget: Budget,
    warnings: &mut Vec<String>,
) -> Result<Vec<Pick>> {
    let Some(spec) = search.spec() else { return Ok(Vec::new()) };
    let mut coverage = Coverage::new(spec);
    for test in &suite.tests {
        if budget.is_over() {
            warnings.push("the budget had no room to look for unreached bounds".into());
            return Ok(Vec::new());
        }
        // A case of another group, or an invalid one, reaches nothing.
        if let Ok((record, _)) = spec.read_lenient(&test.input.read()?) {
            coverage.observe(&record);
        }
    }
    let (mut cases, mut missing) = (Vec::new(), coverage.unreached());
    // The greatest values at the greatest size are what overflows.
    missing.sort_by_key(|bound| bound.end != BoundEnd::Max);
    while !missing.is_empty() && !budget.is_over() {
        let recipe = combined(spec, &missing);
        let mut made = None;
        for recipe in [recipe, missing[0].recipe.clone()] {
            let Some(draw) = draws.make(StoredRecipe { recipe, seed: 0 }) else { continue };
            made = search.redrawn(&draw)?;
            if made.is_some() {
                break;
            }
        }
        let Some(candidate) = made else {
            missing.drain(..usize::from(!budget.is_over()));
            continue;
        };
        coverage.observe(&spec.read(&candidate.test.input.read()?)?);
        let still: HashSet<_> =
            coverage.unreached().into_iter().map(|bound| bound.recipe.to_string()).collect();
        let reached = missing.extract_if(.., |bound| !still.contains(&bound.recipe.to_string()));
        let reasons: Vec<_> = reached
            .map(|bound| match bound.end {
                BoundEnd::Symbol => format!("no case had {} in {}", bound.bound, bound.field),
                _ => format!("no case reached the bound {} of {}", bound.bound, bound.field),
            })
            .collect();
        if reasons.is_empty() {
            missing.remove(0);
        } else {
            cases.push(Pick { candidate: candidate.into(), reasons, reference_is_suspect: false });
        }
    }
    if !missing.is_empty() {
        let bounds = counted(missing.len(), "unreached bound");
        warnings.push(format!("the budget had no room for cases for {bounds}"));
    }
    Ok(cases)
}

/// A recipe for the first of the bounds, and for as many others as the generator can meet with it.
fn combined(spec: &Arc<Spec>, missing: &[Unreached]) -> Recipe {
    missing[1..].iter().fold(missing[0].recipe.clone(), |recipe, other| {
        let own = recipe.arguments();
        let is_new = |word: &&String| !word.starts_with('.') && !own.contains(word);
        let steering = other.recipe.arguments().iter().filter(is_new);
        let both = recipes::of_words(recipe.generator(), own.iter().chain(steering).cloned());
        both.filter(|both| Request::from_spec(spec, both).is_ok()).unwrap_or(recipe)
    })
}

/// Inputs of many small instances. Most random instances have one of a few dull answers, so far
/// more are drawn than kept, and each answer gets an equal share of the room.
pub(super) fn packs(
    search: &SearchContext<'_>,
    draws: &Draws<'_>,
    budget: Budget,
) -> Result<Vec<Pick>> {
    let Some(spec) = search.spec().filter(|_| draws.has_rounds) else { return Ok(Vec::new()) };
    let batches: Vec<_> = (0..(PACKS * SURPLUS) as u64).collect();
    // The rest is for answering the packs.
    let drawing = budget.share(0.7);
    let draw = |&batch: &u64| match drawing.is_over() {
        true => Ok(Vec::new()),
        false => answered_instances(search, draws, batch),
    };
    let answered = search.context.workers.map("drawing small instances", &batches, draw)?;
    let (mut by_answer, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
    for (answer, instance) in
        answered.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten()
    {
        if seen.insert(Digest::of(&instance)) {
            by_answer.entry(answer).or_default().push(instance);
        }
    }
    let mut ranked: Vec<_> =
        by_answer.into_values().flat_map(|alike| alike.into_iter().enumerate()).collect();
    let rng = &mut seeded_rng(search.options.seed, "packs", 0);
    ranked.shuffle(rng);
    ranked.sort_by_key(|&(rank, _)| rank);
    let instances: Vec<_> =
        ranked.into_iter().take(MAX_INSTANCES).map(|(_, instance)| instance).collect();

    let (mut packs, mut rest) = (Vec::new(), &instances[..]);
    while packs.len() < PACKS
        && let Some((bytes, count @ 2..)) = pack(spec, rest)
    {
        // What a large pack leaves over is dull.
        rest = if count > PACKS * INSTANCES_PER_PACK { &[] } else { &rest[count..] };
        let reasons = vec![format!(
            "{count} small and varied instances, for mistakes that no suspect stands for"
        )];
        if let Some(candidate) = search.candidate(&bytes, "a pack of small instances")? {
            packs.push(Pick { candidate: candidate.into(), reasons, reference_is_suspect: false });
        }
    }
    Ok(packs)
}

/// A batch of instances, each with its line of the answer where the answer has one line for each.
fn answered_instances(
    search: &SearchContext<'_>,
    draws: &Draws<'_>,
    batch: u64,
) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
    let rng = &mut seeded_rng(search.options.seed, "instances", batch);
    let mut instances = Vec::new();
    for _ in 0..INSTANCES_PER_PACK {
        let size =
            if rng.random_bool(0.8) { rng.random_range(3..=12) } else { any_magnitude(rng, 24) };
        instances.extend(draws.instances(size, rng).into_iter().take(1));
    }
    let mut packed = search.spec().and_then(|spec| pack(spec, &instances));
    let candidate = packed.as_ref().map_or(Ok(None), |(bytes, _)| {
        search.sifted(&Draw::of(bytes.clone(), "a pack of small instances".into()))
    })?;
    if let (Some(spec), Some(candidate), Some((bytes, count))) =
        (search.spec(), &candidate, &mut packed)
        && candidate.test.input.length != bytes.len() as u64
    {
        // The promises have left out some.
        instances = rounds(spec, &candidate.test.input.read()?);
        *count = instances.len();
    }
    let answer =
        candidate.map(|candidate| candidate.test.answer.read()).transpose()?.unwrap_or_default();
    let mut lines: Vec<_> =
        answer.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    if packed.is_none_or(|(_, count)| count != lines.len()) {
        lines = vec![Vec::new(); instances.len()];
    }
    Ok(lines.into_iter().zip(instances).collect())
}
