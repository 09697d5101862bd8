//! Searches the generators' parameters for the input on which a solution runs longest.
//!
//! It first tries the plan's recipes and random full-size ones. Then it climbs: most new recipes
//! are one of the slowest so far with one parameter changed.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use caseforge_generators::{Recipe, explore};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::candidate::Candidate;
use super::context::SearchContext;
use super::draws::{Draws, FRUITLESS_DRAWS, FULL_SIZE};
use super::recipes::{self, SearchRng, seeded_rng};
use super::target::{Stress, Target};
use crate::judge::results::{Run, Verdict};
use crate::problem::plan::SPEC_GENERATOR;

/// How many of the slowest recipes are varied.
const PARENTS: usize = 4;

/// The rest of the budget is kept for showing the find.
const SEARCH_SHARE: f64 = 0.95;

/// It runs one program at a time, as neighbours would disturb the measurement, and ends early
/// once the solution passes its limit of time or memory.
pub(super) fn slowest(target: &Target<'_>) -> Result<Stress> {
    let Target { search, draws, .. } = target;
    let SearchContext { problem, options, .. } = search;
    ensure!(
        search.spec().is_some() || !draws.outside.is_empty(),
        "--slow needs an input.spec, or a generator in the plan"
    );
    let budget = search.allot(options.budget, SEARCH_SHARE);
    let clock = problem.workers().clock("searching", budget.length);
    // Plans end with their largest cases, so those are taken first.
    let defaults =
        search.problem.default_plan(None).into_iter().flatten().flat_map(|(_, lines)| lines);
    let mut known: Vec<_> =
        defaults.flat_map(|line| Recipe::expand(&line).unwrap_or_default()).collect();
    known.extend(problem.written_recipes());
    let mut slowest: Vec<(Recipe, Run, Candidate)> = Vec::new();
    let (mut stress, mut last_new) = (Stress::default(), 0);
    // The first input on which it is wrong, which need not be a slow one.
    let mut wrong = None;

    for number in 0.. {
        if slowest.first().is_some_and(|(_, run, _)| has_passed_a_limit(run))
            || budget.is_over()
            || search.reference_verdict().is_some()
            || number > last_new + FRUITLESS_DRAWS
        {
            break;
        }
        let rng = &mut seeded_rng(options.seed, "slow", number);
        let recipe = match slowest.choose(rng) {
            _ if number % 4 != 3 && !known.is_empty() => known.pop(),
            Some((parent, ..)) if rng.random_bool(0.7) => varied(search, parent, rng),
            _ => random_recipe(search, draws, rng),
        };
        let Some(recipe) = recipe else { continue };
        let seed = rng.random();
        let Some(draw) = draws.make(recipe.clone(), seed).filter(|draw| draws.is_new(draw)) else {
            continue;
        };
        let Some(candidate) = search.redrawn(recipe.clone(), seed, &draw)? else { continue };
        let start = Instant::now();
        let Some(run) = target.run(&candidate.test)? else {
            // What was cut short may well have been the slowest.
            let longest = slowest.first().map_or(0, |(_, run, _)| run.time_ms.into());
            if start.elapsed() > Duration::from_millis(longest).max(options.budget.length / 2) {
                let activity =
                    format!("while it was running on the input from {}", candidate.origin);
                bail!(options.budget.ran_out(&activity));
            }
            break;
        };
        if wrong.is_none() && run.verdict != Verdict::Ac {
            wrong = Some((search.copy(&candidate)?, run.clone()));
        }
        slowest.push((recipe, run, candidate));
        slowest.sort_by_key(|(_, run, _)| Reverse((has_passed_a_limit(run), run.time_ms)));
        slowest.truncate(PARENTS);
        (stress.tried, last_new) = (stress.tried + 1, number);
        let state = format!("{} inputs, slowest {} ms", stress.tried, slowest[0].1.time_ms);
        clock.tick(state);
    }
    stress.find = match (slowest.first(), wrong) {
        (Some((_, slow, at)), Some((candidate, run))) if slow.verdict == Verdict::Ac => {
            stress
                .notes
                .push(format!("its slowest run took {} ms, on {}", slow.time_ms, at.origin));
            Some(target.settle_on(&candidate, run)?)
        }
        (Some((_, run, candidate)), _) => Some(target.settle_on(candidate, run.clone())?),
        (None, _) => None,
    };
    Ok(stress)
}

fn has_passed_a_limit(run: &Run) -> bool {
    matches!(run.verdict, Verdict::Tle | Verdict::Mle)
}

fn random_recipe(
    search: &SearchContext<'_>,
    draws: &Draws<'_>,
    rng: &mut SearchRng,
) -> Option<Recipe> {
    match (rng.random_range(0..3), search.spec()) {
        (0, _) if !search.problem.families.is_empty() => {
            recipes::of_family(search.problem.families.choose(rng)?, FULL_SIZE, rng)
        }
        (1.., Some(spec)) => Some(explore(spec, FULL_SIZE as u32, rng.random())),
        _ => draws.outside.choose(rng).cloned(),
    }
}

fn varied(search: &SearchContext<'_>, parent: &Recipe, rng: &mut SearchRng) -> Option<Recipe> {
    let donor =
        match search.problem.families.iter().find(|family| family.name == parent.generator()) {
            Some(family) if rng.random_bool(0.5) => recipes::of_family(family, FULL_SIZE, rng),
            None if parent.generator() == SPEC_GENERATOR && rng.random_bool(0.5) => {
                Some(explore(search.spec()?, FULL_SIZE as u32, rng.random()))
            }
            None if parent.generator() == SPEC_GENERATOR => {
                let field = search.spec()?.fields().choose(rng)?;
                recipes::of_words(
                    SPEC_GENERATOR,
                    [format!("{}={}", field.name, ["max", "max", "min"].choose(rng)?)],
                )
            }
            _ => {
                let changed = |number: u64| {
                    if rng.random_bool(0.5) {
                        number
                    } else {
                        rng.random_range(number / 2..=number.saturating_mul(2))
                    }
                };
                return recipes::renumbered(parent, changed);
            }
        };
    recipes::crossed(parent, &donor?, rng)
}
