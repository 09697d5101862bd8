//! The plan of a problem that has none.
//!
//! Inputs of a few hundred values are cheap, so the search happens there: random recipes first, and
//! then changes to those with a rare or an extreme answer, and to rare tiny ones that are tiled or
//! stretched. The best are grown to full size, a few at a time, since what they then answer decides
//! which are still needed. [`selection`] says what is best.
//!
//! Every limit counts recipes or work, and only the reference's answers are read. So the plan is the
//! same on every machine, and for every right solution.

mod bounds;
mod selection;
mod trial;

use std::collections::HashSet;
use std::sync::Arc;

use caseforge_validators::Spec;

use super::catalogue::repair_word;
use super::explore::{Explorer, Role, narrows, set, subject};
use crate::Recipe;
use crate::random::Random;
use selection::{Census, Selection, measures};
use trial::Trial;
pub use trial::{Oracle, Reply};

const MAX_CASES: usize = 60;
const SMALL_CASES: usize = 13;
const MEDIUM_CASES: usize = 7;
const MISSING_ENDS: usize = 12;

/// How many candidates are tried: tiny ones, random ones of medium size, and changes to those.
const TINY_TRIALS: usize = 100;
const MEDIUM_TRIALS: usize = 150;
const GENERATIONS: usize = 3;
const CHILDREN: usize = 40;
/// Full-size candidates come in waves.
const WAVE: usize = 6;
const WAVES: usize = 8;

/// In the sampler's units of work: for all candidates, and for one of each size.
const TOTAL_WORK: u64 = 1_550_000_000;
const FULL_WORK: u64 = 400_000_000;
/// Where a full-size input takes more, most of the grown ones are made smaller.
const GROWN_WORK: u64 = 55_000_000;
const SMALL_WORK: u64 = 5_000_000;

/// Once the full-size candidates have so many bytes, no more are grown.
const ENOUGH_BYTES: usize = 160 << 20;

/// The rounds of one pack of small instances.
const PACK_ROUNDS: usize = 2000;
const PACKS: usize = 8;

/// Groups of recipes, from tiny inputs to the largest.
#[derive(Debug, Default)]
pub struct Plan {
    /// Each group's name and recipes.
    pub groups: Vec<(String, Vec<String>)>,
    /// Each recipe that was wanted but gave no input, and why.
    pub dropped: Vec<(String, String)>,
}

struct Planner<'p, O> {
    explorer: &'p Explorer,
    oracle: &'p O,
    random: Random,
    tried: HashSet<Recipe>,
    inputs: HashSet<[u8; 32]>,
    work: u64,
    /// The cap at which an input takes [`GROWN_WORK`], if that is less than full size.
    affordable: Option<u32>,
    dropped: Vec<(String, String)>,
    /// The first candidate on which a program has failed. Nothing is tried after it.
    failed: Option<Trial>,
}

/// Tries many recipes with the seeds that run seed 0 gives them, and keeps at most 60.
pub fn default_plan(spec: &Arc<Spec>, oracle: &impl Oracle) -> Plan {
    let explorer = &Explorer::new(spec);
    let (tried, inputs, dropped) = Default::default();
    let mut planner = Planner {
        explorer,
        oracle,
        random: Random::new(0),
        tried,
        inputs,
        work: 0,
        affordable: None,
        dropped,
        failed: None,
    };
    let [mut small, mut medium, mut large] = [(); 3].map(|()| Selection::default());

    let least = planner.wanted(explorer.least_recipes(), FULL_WORK);
    let (mut greatest, full) = planner.greatest();
    let caps = [2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12].into_iter().cycle();
    let mut tiny = planner.random_trials(caps.take(TINY_TRIALS).collect());
    let (mut pool, near_misses) = planner.search(&tiny);

    let census = Census::new(explorer, &tiny);
    least.into_iter().for_each(|trial| small.add(&census, trial));
    planner.packs(&census, &tiny).into_iter().for_each(|trial| small.add(&census, trial));
    small.fill(&census, &mut tiny, SMALL_CASES);

    let mut census = Census::new(explorer, &pool);
    census.near_misses = near_misses;
    greatest.extend(planner.lopsided(&pool, full));
    let mut grown = planner.grow(&mut census, pool.clone(), &greatest, full);
    medium.fill(&census, &mut pool, MEDIUM_CASES);
    let at_full_size = census.grown(&[&grown[..], &greatest].concat());
    greatest.into_iter().for_each(|trial| large.add(&at_full_size, trial));

    // The ends that are missing then take the places of the last few.
    let (fixed, taken) = (large.chosen.len(), small.chosen.len() + medium.chosen.len());
    large.fill(&at_full_size, &mut grown, (MAX_CASES - MISSING_ENDS / 2).saturating_sub(taken));
    let cases = [&small, &medium, &large].into_iter().flat_map(|it| &it.chosen);
    let missing = explorer.missing_ends(cases).into_iter().take(MISSING_ENDS).collect();
    let missing = planner.wanted(missing, FULL_WORK);
    large.chosen.truncate(MAX_CASES.saturating_sub(taken + missing.len()).max(fixed));
    for trial in missing {
        if trial.bytes < 10_000 { &mut medium } else { &mut large }.add(&at_full_size, trial);
    }
    let room = MAX_CASES.saturating_sub(small.chosen.len() + medium.chosen.len());
    large.fill(&at_full_size, &mut grown, room);
    // What the large cases have left goes to the small ones.
    let left = room.saturating_sub(large.chosen.len());
    medium.fill(&Census::new(explorer, &pool), &mut pool, medium.chosen.len() + left / 2);
    small.fill(&Census::new(explorer, &tiny), &mut tiny, small.chosen.len() + left.div_ceil(2));
    small.chosen.splice(0..0, planner.failed);

    let groups =
        [("small", small), ("medium", medium), ("large", large)].map(|(name, mut cases)| {
            cases.chosen.sort_by_key(|trial| if name == "small" { trial.bytes } else { 0 });
            (
                name.to_owned(),
                Vec::from_iter(cases.chosen.iter().map(|trial| trial.recipe.to_string())),
            )
        });
    Plan {
        groups: groups.into_iter().filter(|group| !group.1.is_empty()).collect(),
        dropped: planner.dropped,
    }
}

/// The greatest value of one of the [`measures`], and the trial that has it.
fn record_holder(pool: &[Trial], at: usize) -> Option<(f64, &Trial)> {
    let measured =
        pool.iter().map(|it| (it.answer().map_or(0.0, |answer| measures(answer)[at]), it));
    measured.max_by(|one, other| one.0.total_cmp(&other.0))
}

impl<O: Oracle> Planner<'_, O> {
    /// The recipes that give new inputs. Those that `are_wanted` are reported if they give none.
    fn run(&mut self, mut recipes: Vec<Recipe>, allowance: u64, are_wanted: bool) -> Vec<Trial> {
        recipes.retain(|recipe| self.failed.is_none() && self.tried.insert(recipe.clone()));
        let attempts = self
            .oracle
            .each(&recipes, |it| trial::attempt(self.explorer, self.oracle, it, allowance));
        let mut trials = Vec::new();
        for (recipe, (attempt, work)) in recipes.iter().zip(attempts) {
            self.work += work;
            match attempt {
                Ok(trial @ Trial { reply: Reply::Failed, .. }) => {
                    _ = self.failed.get_or_insert(trial)
                }
                Ok(trial) => trials.extend(self.inputs.insert(trial.digest).then_some(trial)),
                Err(why) => self
                    .dropped
                    .extend(why.filter(|_| are_wanted).map(|why| (recipe.to_string(), why))),
            }
        }
        trials
    }

    /// Two at a time, so that costly failures end it early.
    fn wanted(&mut self, all: Vec<Vec<String>>, allowance: u64) -> Vec<Trial> {
        let mut trials = Vec::new();
        for some in all.chunks(2) {
            let recipe = |words: &Vec<String>| {
                Recipe::of_spec(words.iter().cloned().chain(repair_word(&self.explorer.spec)))
            };
            let left = TOTAL_WORK.saturating_sub(self.work) / 2;
            trials.extend(self.run(
                some.iter().map(recipe).collect(),
                allowance.min(left.max(FULL_WORK / 8)),
                true,
            ));
        }
        trials
    }

    /// The plain cases of full size. If none of that size can be made, it also gives a cap that works.
    fn greatest(&mut self) -> (Vec<Trial>, Option<u32>) {
        let all = self.explorer.greatest_recipes();
        for cap in [None, Some(10_000), Some(1000), Some(100)] {
            let capped = |words: &Vec<String>| {
                words.iter().cloned().chain(cap.map(|cap| format!(".cap={cap}"))).collect()
            };
            let (dropped, allowance) =
                (self.dropped.len(), if cap.is_none() { FULL_WORK } else { FULL_WORK / 10 });
            let before = self.work;
            let mut trials = self.wanted(all[..1].iter().map(capped).collect(), allowance);
            if self.dropped.len() == dropped {
                let (work, roles) = (self.work - before, &self.explorer.roles);
                let ends = trials.iter().flat_map(|trial| trial.ends.iter().zip(roles));
                let sizes =
                    ends.filter(|it| matches!(it.1, Role::Size | Role::Edges(_) | Role::Text));
                let size = sizes.filter_map(|(ends, _)| Some(ends.as_ref()?[1] as u128)).max();
                self.affordable = (size.filter(|_| work > GROWN_WORK)).and_then(|size| {
                    u32::try_from(size * u128::from(GROWN_WORK) / u128::from(work)).ok()
                });
                // The first few take full size whatever that costs.
                let whole = (TOTAL_WORK / 4 / work.max(1)).clamp(2, all.len() as u64) as usize;
                let smaller = |words: &Vec<String>| {
                    let mut words: Vec<_> = capped(words);
                    let is_capped = words.iter().any(|word| word.starts_with(".cap="));
                    words.extend(
                        self.affordable.filter(|_| !is_capped).map(|cap| format!(".cap={cap}")),
                    );
                    words
                };
                let rest = all[1..whole].iter().map(capped).chain(all[whole..].iter().map(smaller));
                trials.extend(self.wanted(rest.collect(), allowance));
                return (trials, cap);
            }
        }
        (Vec::new(), Some(100))
    }

    fn random_trials(&mut self, caps: Vec<u32>) -> Vec<Trial> {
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
    fn search(&mut self, tiny: &[Trial]) -> (Vec<Trial>, Vec<String>) {
        let explorer = self.explorer;
        let plain = [explorer.greatest_recipes().swap_remove(0), vec![".cap=200".into()]].concat();
        let size = explorer.prepare(&plain).map_or(0, |it| it.ranges[it.model.size].high);
        let has_rounds = explorer.roles.contains(&Role::Rounds);
        let cap = if size > 20_000 * if has_rounds { 200 } else { 1 } { 30 } else { 200 };
        let mut pool = self.random_trials(vec![cap; MEDIUM_TRIALS]);
        let census = Census::new(explorer, &pool);
        if pool.iter().all(|trial| trial.answer().is_none()) {
            return (pool, Vec::new());
        }

        let rare =
            tiny.iter().filter(|trial| trial.answer().is_some_and(|answer| census.is_rare(answer)));
        let tiled =
            rare.rev().flat_map(|trial| self.tilings(&trial.recipe, cap)).take(CHILDREN).collect();
        pool.extend(self.cheap(tiled));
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
        let near_misses = self.near_misses(&pool);
        let recipes = near_misses.iter().map(|trial| trial.recipe.to_string()).collect();
        ([pool, near_misses].concat(), recipes)
    }

    /// A tiny instance as it is at another size, repeated, and stretched.
    fn tilings(&self, recipe: &Recipe, cap: u32) -> [Recipe; 3] {
        let explorer = self.explorer;
        let period =
            recipe.arguments().iter().find_map(|word| word.strip_prefix(".cap=")).unwrap_or("2");
        let resized = explorer.resize(recipe, Some(cap));
        ["", "periodic", "blocks"].map(|shape| {
            let mut words = resized.arguments().to_vec();
            for id in explorer.named().into_iter().filter(|_| !shape.is_empty()) {
                if matches!(
                    explorer.roles[id.0],
                    Role::Values | Role::Labels | Role::Text | Role::Operation
                ) {
                    let name = &explorer.spec.field(id).name;
                    // A field that has a shape or a relation keeps it.
                    let is_plain = |word: &String| {
                        subject(word) != name || narrows(word) || word.ends_with("=max")
                    };
                    if words.iter().all(is_plain) {
                        words
                            .extend([format!("{name}={shape}"), format!("{name}.period={period}")]);
                    }
                }
            }
            explorer.checked(words, 0)
        })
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
    fn packs(&mut self, census: &Census, tiny: &[Trial]) -> Vec<Trial> {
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
        let recipes = recipes.collect();
        // Not every spec has instances that can be listed.
        let all = self.run(vec![Recipe::of_spec([".exhaust=yes".into()])], FULL_WORK, false);
        [all, self.run(recipes, FULL_WORK / 5, true)].concat()
    }

    /// Where sizes compete, the pattern of the greatest answer with each of them at its least.
    fn lopsided(&mut self, pool: &[Trial], cap: Option<u32>) -> Vec<Trial> {
        let Some((_, best)) = record_holder(pool, 0).filter(|_| self.explorer.even_cap().is_some())
        else {
            return Vec::new();
        };
        let [least, most] =
            ["min", "max"].map(|end| self.explorer.all_at(end, |role| role == Role::Size));
        let mut words = self.explorer.resize(&best.recipe, cap).arguments().to_vec();
        let recipes = least.into_iter().take(3).map(|least| {
            most.iter().cloned().chain([least]).for_each(|word| set(&mut words, word));
            self.explorer.checked(words.clone(), 0)
        });
        self.run(recipes.collect(), FULL_WORK, true)
    }

    /// Grows the best of `pool` to full size, or to `cap`, and notes which near misses those are.
    fn grow(
        &mut self,
        census: &mut Census,
        mut pool: Vec<Trial>,
        plain: &[Trial],
        cap: Option<u32>,
    ) -> Vec<Trial> {
        let (mut grown, even) = (Vec::<Trial>::new(), self.explorer.even_cap());
        for _ in 0..WAVES {
            if self.work > TOTAL_WORK
                || grown.iter().map(|trial| trial.bytes).sum::<usize>() > ENOUGH_BYTES
            {
                break;
            }
            let mut next = Selection::default();
            plain.iter().chain(&grown).for_each(|trial| next.add(census, trial.clone()));
            let had = next.chosen.len();
            next.fill(census, &mut pool, had + WAVE);
            let mut recipes = Vec::new();
            for (at, model) in next.chosen[had..].iter().enumerate() {
                let caps = [cap, even.filter(|_| at % 3 < 2), self.affordable.filter(|_| at > 0)];
                let recipe = self.explorer.resize(&model.recipe, caps.into_iter().flatten().min());
                if census.near_misses.contains(&model.recipe.to_string()) {
                    census.near_misses.push(recipe.to_string());
                }
                recipes.push(recipe);
            }
            for some in recipes.chunks(2) {
                let allowance =
                    TOTAL_WORK.saturating_sub(self.work).clamp(FULL_WORK / 4, FULL_WORK);
                grown.extend(if self.work <= TOTAL_WORK {
                    self.run(some.to_vec(), allowance, true)
                } else {
                    Vec::new()
                });
            }
        }
        grown
    }
}
