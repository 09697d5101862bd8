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
mod full_size;
mod selection;
mod small_sizes;
mod trial;

use std::collections::HashSet;
use std::sync::Arc;

use caseforge_validators::Spec;

use super::catalogue::repair_word;
use super::explore::Explorer;
use crate::Recipe;
use crate::random::Random;
use selection::{Census, Selection, measures};
use trial::Trial;
pub use trial::{Oracle, Reply};

const MAX_CASES: usize = 60;
const SMALL_CASES: usize = 15;
const MEDIUM_CASES: usize = 7;
const MISSING_ENDS: usize = 12;

const TINY_TRIALS: usize = 100;
const MOST_VERDICTS: usize = 3;

/// In the sampler's units of work: for all candidates, and for one of full size.
const TOTAL_WORK: u64 = 1_550_000_000;
const FULL_WORK: u64 = 400_000_000;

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
    /// The cap at which an input takes the work that suits a grown one, if that is less than full size.
    affordable: Option<u32>,
    dropped: Vec<(String, String)>,
    /// The first candidate on which a program has failed. Nothing is tried after it.
    failed: Option<Trial>,
    /// The lines that are verdicts here though they look like data, as `bob` and `2` do.
    verdicts: HashSet<String>,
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
        verdicts: HashSet::new(),
    };
    let [mut small, mut medium, mut large] = [(); 3].map(|()| Selection::default());

    let mut least = planner.wanted(explorer.least_recipes(), FULL_WORK);
    let (mut greatest, full) = planner.greatest();
    let caps = [2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10, 12].into_iter().cycle();
    let mut tiny = planner.random_trials(caps.take(TINY_TRIALS).collect());
    planner.verdicts = verdicts_among(&tiny);
    for trial in tiny.iter_mut().chain(&mut least).chain(&mut greatest) {
        trial.name_verdict(&planner.verdicts);
    }
    let (mut pool, near_misses) = planner.search(&tiny, full);
    tiny.extend(planner.rescaled(&tiny));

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

/// Their first lines, if those are so few that each is a kind of its own.
fn verdicts_among(trials: &[Trial]) -> HashSet<String> {
    let answers = || trials.iter().filter_map(Trial::answer);
    let lines = answers().map(|it| it.first_line.clone().filter(|_| it.different <= MOST_VERDICTS));
    let lines =
        lines.collect::<Option<HashSet<_>>>().filter(|it| (2..=MOST_VERDICTS).contains(&it.len()));
    lines
        .filter(|_| answers().any(|it| ["text", "positive"].contains(&&*it.first)))
        .unwrap_or_default()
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
                Ok(mut trial) => {
                    trial.name_verdict(&self.verdicts);
                    trials.extend(self.inputs.insert(trial.digest).then_some(trial));
                }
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
}
