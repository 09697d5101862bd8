//! Searches the generators' parameters for the input on which a solution runs longest.
//!
//! It first tries the plan's recipes and random full-size ones. Then it climbs: most new recipes
//! are one of the slowest so far with one parameter changed.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use caseforge_generators::{Recipe, default_plan, explore};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Terms;
use super::draws::{Draws, FRUITLESS_DRAWS, FULL_SIZE};
use super::lab::Lab;
use super::probe::Probe;
use super::recipes::{self, Dice, dice};
use super::target::{Stress, Target};
use crate::judge::results::{Run, Verdict};
use crate::problem::Problem;
use crate::problem::plan::SPEC_GENERATOR;

/// How many of the slowest recipes are varied.
const PARENTS: usize = 4;

/// The rest of the budget is kept for showing the find.
const SEARCH_SHARE: f64 = 0.95;

/// It runs one program at a time, as neighbours would disturb the measurement, and ends early
/// once the solution passes its limit of time or memory.
pub(crate) fn slowest(
    problem: &Problem,
    solution: &Path,
    terms: &Terms,
    output: Option<&Path>,
) -> Result<Stress> {
    let lab = Lab::new(problem, terms.group.as_deref(), &[])?;
    let target = Target::new(&lab, solution, terms, output)?;
    let draws = &target.draws;
    ensure!(
        lab.spec().is_some() || !draws.outside.is_empty(),
        "--slow needs an input.spec, or a generator in the plan"
    );
    let budget = lab.allot(terms.budget, SEARCH_SHARE);
    let clock = problem.workers().clock("searching", budget.length);
    // Plans end with their largest cases, so those are taken first.
    let defaults = lab.spec().into_iter().flat_map(default_plan).flat_map(|(_, lines)| lines);
    let mut known: Vec<_> =
        defaults.flat_map(|line| Recipe::expand(&line).unwrap_or_default()).collect();
    known.extend(problem.written_recipes());
    let mut slowest: Vec<(Recipe, Run, Probe)> = Vec::new();
    let (mut stress, mut last_new) = (Stress::default(), 0);
    // The first input on which it is wrong, which need not be a slow one.
    let mut wrong = None;

    for number in 0.. {
        let has_passed_a_limit = slowest
            .first()
            .is_some_and(|(_, run, _)| matches!(run.verdict, Verdict::Tle | Verdict::Mle));
        if has_passed_a_limit
            || budget.is_over()
            || lab.reference_verdict().is_some()
            || number > last_new + FRUITLESS_DRAWS
        {
            break;
        }
        let dice = &mut dice(terms.seed, "slow", number);
        let recipe = match slowest.choose(dice) {
            _ if number % 4 != 3 && !known.is_empty() => known.pop(),
            Some((parent, ..)) if dice.random_bool(0.7) => varied(&lab, parent, dice),
            _ => random_recipe(&lab, draws, dice),
        };
        let Some(recipe) = recipe else { continue };
        let Some(draw) =
            draws.make(recipe.clone(), dice.random()).filter(|draw| draws.is_new(draw))
        else {
            continue;
        };
        let Some(probe) = draws.probe(&draw)? else { continue };
        let start = Instant::now();
        let Some(run) = target.run(&probe.test)? else {
            // What was cut short may well have been the slowest.
            let longest = slowest.first().map_or(0, |(_, run, _)| run.time_ms.into());
            if start.elapsed() > Duration::from_millis(longest).max(terms.budget.length / 2) {
                let activity = format!("while it was running on the input from {}", probe.origin);
                bail!(terms.budget.ran_out(&activity));
            }
            break;
        };
        if wrong.is_none() && run.verdict != Verdict::Ac {
            wrong = Some((lab.copy(&probe)?, run.clone()));
        }
        slowest.push((recipe, run, probe));
        slowest.sort_by_key(|(_, run, _)| {
            std::cmp::Reverse((matches!(run.verdict, Verdict::Tle | Verdict::Mle), run.time_ms))
        });
        slowest.truncate(PARENTS);
        (stress.tried, last_new) = (stress.tried + 1, number);
        let state = format!("{} inputs, slowest {} ms", stress.tried, slowest[0].1.time_ms);
        clock.show(budget.spent(), state);
    }
    stress.find = match (slowest.first(), wrong) {
        (Some((_, slow, at)), Some((probe, run))) if slow.verdict == Verdict::Ac => {
            stress
                .notes
                .push(format!("its slowest run took {} ms, on {}", slow.time_ms, at.origin));
            Some(target.settle_on(&probe, run)?)
        }
        (Some((_, run, probe)), _) => Some(target.settle_on(probe, run.clone())?),
        (None, _) => None,
    };
    target.conclude(stress)
}

fn random_recipe(lab: &Lab<'_>, draws: &Draws<'_>, dice: &mut Dice) -> Option<Recipe> {
    match (dice.random_range(0..3), lab.spec()) {
        (0, _) if !lab.problem.families.is_empty() => {
            recipes::of_family(lab.problem.families.choose(dice)?, FULL_SIZE, dice)
        }
        (1.., Some(spec)) => Some(explore(spec, FULL_SIZE as u32, dice.random())),
        _ => draws.outside.choose(dice).cloned(),
    }
}

fn varied(lab: &Lab<'_>, parent: &Recipe, dice: &mut Dice) -> Option<Recipe> {
    let donor = match lab.problem.families.iter().find(|family| family.name == parent.generator()) {
        Some(family) if dice.random_bool(0.5) => recipes::of_family(family, FULL_SIZE, dice),
        None if parent.generator() == SPEC_GENERATOR && dice.random_bool(0.5) => {
            Some(explore(lab.spec()?, FULL_SIZE as u32, dice.random()))
        }
        None if parent.generator() == SPEC_GENERATOR => {
            let field = lab.spec()?.fields().choose(dice)?;
            recipes::of_words(
                SPEC_GENERATOR,
                [format!("{}={}", field.name, ["max", "max", "min"].choose(dice)?)],
            )
        }
        _ => {
            let changed = |number: u64| {
                if dice.random_bool(0.5) {
                    number
                } else {
                    dice.random_range(number / 2..=number.saturating_mul(2))
                }
            };
            return recipes::renumbered(parent, changed);
        }
    };
    recipes::crossed(parent, &donor?, dice)
}
