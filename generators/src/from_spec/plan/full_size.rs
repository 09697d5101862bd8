//! The candidates of full size: the plain ones, and those that are grown from the best small ones.

use super::selection::{Census, Selection};
use super::trial::{Oracle, Trial};
use super::{FULL_WORK, Planner, TOTAL_WORK, record_holder};
use crate::from_spec::explore::{Role, set};

/// Full-size candidates come in waves.
const WAVE: usize = 6;
const WAVES: usize = 8;

/// Where a full-size input takes more, most of the grown ones are made smaller.
const GROWN_WORK: u64 = 55_000_000;

/// Once the full-size candidates have so many bytes, no more are grown.
const ENOUGH_BYTES: usize = 160 << 20;

impl<O: Oracle> Planner<'_, O> {
    /// The plain cases of full size. If none of that size can be made, it also gives a cap that works.
    pub(super) fn greatest(&mut self) -> (Vec<Trial>, Option<u32>) {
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

    /// Where sizes compete, the pattern of the greatest answer with each of them at its least.
    pub(super) fn lopsided(&mut self, pool: &[Trial], cap: Option<u32>) -> Vec<Trial> {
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
    pub(super) fn grow(
        &mut self,
        census: &mut Census,
        mut pool: Vec<Trial>,
        plain: &[Trial],
        cap: Option<u32>,
    ) -> Vec<Trial> {
        let (mut grown, even) = (Vec::<Trial>::new(), self.explorer.even_cap());
        for wave in 0..WAVES {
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
                let power =
                    self.explorer.power_of_two().filter(|_| at == WAVE - 1 && wave % 2 == 0);
                let caps =
                    [cap, even.filter(|_| at % 3 < 2), self.affordable.filter(|_| at > 0), power];
                let recipe = self.explorer.resize(&model.recipe, caps.into_iter().flatten().min());
                if census.near_misses.contains(&model.recipe.to_string()) {
                    census.near_misses.push(recipe.to_string());
                }
                recipes.push(recipe);
            }
            for (pair, some) in recipes.chunks(2).enumerate() {
                // One that was made smaller and still takes that much is stuck.
                let most =
                    if pair > 0 && self.affordable.is_some() { 3 * GROWN_WORK } else { FULL_WORK };
                let allowance = TOTAL_WORK.saturating_sub(self.work).clamp(FULL_WORK / 4, most);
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
