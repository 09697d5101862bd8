//! The search among tiny and medium inputs, where a candidate is cheap.

use super::selection::{Census, Selection};
use super::trial::{Oracle, Trial};
use super::{FULL_WORK, Planner, TOTAL_WORK, record_holder};
use crate::Recipe;
use crate::from_spec::explore::{RESCALES, Role, TILINGS, narrows, set, subject};

/// How many candidates are tried: random ones of medium size, and changes to those.
const MEDIUM_TRIALS: usize = 150;
const GENERATIONS: usize = 3;
const CHILDREN: usize = 40;

/// In the sampler's units of work.
const SMALL_WORK: u64 = 5_000_000;

/// The rounds of one pack of small instances.
const PACK_ROUNDS: usize = 2000;
const PACKS: usize = 8;

impl<O: Oracle> Planner<'_, O> {
    pub(super) fn random_trials(&mut self, caps: Vec<u32>) -> Vec<Trial> {
        let recipes = caps
            .into_iter()
            .map(|cap| self.explorer.recipe(Some(cap), self.random.word()))
            .collect();
        self.cheap(recipes)
    }

    /// They may take a small share of what is left.
    fn cheap(&mut self, recipes: Vec<Recipe>) -> Vec<Trial> {
        let limit = self.work + (TOTAL_WORK.saturating_sub(self.work) / 12).max(TOTAL_WORK / 60);
        let mut trials = Vec::new();
        for some in recipes.chunks(CHILDREN / 2) {
            trials.extend(if self.work < limit {
                self.run(some.to_vec(), SMALL_WORK, false)
            } else {
                Vec::new()
            });
        }
        trials
    }

    /// The candidates of medium size, and the recipes of the near misses among them.
    /// `full` is the cap of the largest inputs that could be made, if they have one.
    pub(super) fn search(
        &mut self,
        tiny: &[Trial],
        full: Option<u32>,
    ) -> (Vec<Trial>, Vec<String>) {
        let explorer = self.explorer;
        let plain = [explorer.greatest_recipes().swap_remove(0), vec![".cap=200".into()]].concat();
        let size = explorer.prepare(&plain).map_or(0, |it| it.ranges[it.model.size].high);
        let has_rounds = explorer.roles.contains(&Role::Rounds);
        let cap = if size > 20_000 * if has_rounds { 200 } else { 1 } { 30 } else { 200 };
        // A requirement that is this costly would leave room for a handful of candidates.
        let cap = if full.is_some_and(|full| full < cap) { 30 } else { cap };
        let mut pool = self.random_trials(vec![cap; MEDIUM_TRIALS]);
        let census = Census::new(explorer, &pool);
        if pool.iter().all(|trial| trial.answer().is_none()) {
            return (pool, Vec::new());
        }

        let rare =
            tiny.iter().filter(|trial| trial.answer().is_some_and(|answer| census.is_rare(answer)));
        let tilings = |Trial { recipe, .. }: &Trial| {
            let tiled = TILINGS.map(|shape| explorer.tiled(recipe, Some(cap), shape));
            tiled.into_iter().chain([explorer.resize(recipe, Some(cap))])
        };
        pool.extend(self.cheap(rare.rev().flat_map(tilings).take(2 * CHILDREN).collect()));
        for _ in 0..GENERATIONS {
            let (census, mut parents) = (Census::new(explorer, &pool), Vec::new());
            for at in 0..3 {
                parents.extend(
                    record_holder(&pool, at).filter(|best| best.0 > 1.0).map(|best| best.1),
                );
            }
            let rare: Vec<_> =
                pool.iter().filter(|it| it.answer().is_some_and(|it| census.is_rare(it))).collect();
            parents.extend((0..rare.len().min(5)).map(|_| self.random.pick(&rare)));
            let children = parents.into_iter().cycle().take(CHILDREN);
            let children =
                children.map(|parent| explorer.vary(&parent.recipe, self.random.word())).collect();
            pool.extend(self.cheap(children));
        }
        pool.extend(self.rescaled(&pool));
        let near_misses = self.near_misses(&pool);
        let recipes = near_misses.iter().map(|trial| trial.recipe.to_string()).collect();
        ([pool, near_misses].concat(), recipes)
    }

    /// The best of those that have small values, with large ones.
    pub(super) fn rescaled(&mut self, pool: &[Trial]) -> Vec<Trial> {
        let (explorer, mut parents) = (self.explorer, Selection::default());
        let has_room = |trial: &&Trial| explorer.rescaled(&trial.recipe, RESCALES[0]).is_some();
        let mut small = pool.iter().filter(has_room).cloned().collect();
        parents.fill(&Census::new(explorer, pool), &mut small, CHILDREN / 4);
        let all = |parent: &Trial| RESCALES.map(|how| explorer.rescaled(&parent.recipe, how));
        self.cheap(parents.chosen.iter().flat_map(all).flatten().collect())
    }

    /// Rare answers that one change, early, late or in the middle, turns into another kind.
    fn near_misses(&mut self, pool: &[Trial]) -> Vec<Trial> {
        let (explorer, mut parents) = (self.explorer, Selection::default());
        let census = Census::new(explorer, pool);
        let is_parent = |trial: &&Trial| {
            trial.answer().is_some_and(|it| census.is_rare(it))
                && !trial.recipe.to_string().contains(".change=")
        };
        parents.fill(&census, &mut pool.iter().filter(is_parent).cloned().collect(), 6);
        let mut found = Vec::new();
        for parent in parents.chosen {
            let fields =
                explorer.named().into_iter().rev().filter(|&id| explorer.may_change(id)).take(2);
            let changes = fields.flat_map(|id| {
                ["last", "middle", "first"]
                    .map(|place| format!("{}.change={place}", explorer.spec.field(id).name))
            });
            let recipes = changes
                .map(|change| explorer.checked([parent.recipe.arguments(), &[change]].concat(), 0));
            let kind = |trial: &Trial| trial.answer().map(|answer| answer.first.clone());
            found.extend(
                self.cheap(recipes.collect())
                    .into_iter()
                    .filter(|child| kind(child) != kind(&parent)),
            );
        }
        found
    }

    /// Where there are rounds: all the smallest instances, and many like each of the best tiny ones.
    pub(super) fn packs(&mut self, census: &Census, tiny: &[Trial]) -> Vec<Trial> {
        let explorer = self.explorer;
        let Some(many) = explorer.all_at("max", |role| role == Role::Rounds).pop() else {
            return Vec::new();
        };
        let mut models = Selection::default();
        models.fill(census, &mut tiny.to_vec(), PACKS / 2);
        let plain = [4, 7, 10, 20].map(|cap| explorer.recipe(Some(cap), self.random.word()));
        let recipes =
            models.chosen.iter().map(|trial| &trial.recipe).chain(&plain).enumerate().map(
                |(at, recipe)| {
                    let mut words = recipe.arguments().to_vec();
                    // The rounds vary more without a shape, and without sizes at their ends.
                    let is_kept =
                        |word: &String| at < PACKS / 2 || subject(word).is_empty() || narrows(word);
                    words.retain(|word| is_kept(word) && !word.ends_with("=max"));
                    set(&mut words, format!("{}=min..{PACK_ROUNDS}", subject(&many)));
                    words.push(many.clone());
                    explorer.checked(words, 0)
                },
            );
        let mut recipes: Vec<_> = recipes.collect();
        let rescaled = |how| recipes.iter().rev().find_map(|it| explorer.rescaled(it, how));
        recipes.extend(RESCALES.map(rescaled).into_iter().flatten());
        // Not every spec has instances that can be listed.
        let all = self.run(vec![Recipe::of_spec([".exhaust=yes".into()])], FULL_WORK, false);
        [all, self.run(recipes, FULL_WORK / 5, true)].concat()
    }
}
