//! Cases on the evidence of the objectives alone: the inputs that beat the dataset's records.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use caseforge_generators::Recipe;

use super::Pick;
use crate::files::pairs::has_extension;
use crate::judge::suite::{Suite, Test};
use crate::problem::dataset::Dataset;
use crate::problem::stored_recipe::StoredRecipe;
use crate::search::context::SearchContext;
use crate::search::corpus::{Baseline, Corpus, Entry};
use crate::search::draws::FULL_SIZE;
use crate::search::engine::Search;
use crate::search::observer::Observer;

/// The most reasons that are given for one case.
const REASONS: usize = 8;

/// Scores the dataset, as far as time allows, and starts the corpus with its cases.
pub(super) fn of_dataset(
    context: &SearchContext<'_>,
    observer: &Observer<'_>,
    suite: &Suite,
) -> Result<(Corpus, Baseline)> {
    let dataset = Dataset::load(&suite.folder).ok().flatten().unwrap_or_default();
    let recipes: HashMap<_, _> = dataset.cases.iter().map(|it| (it.input_sha256, it)).collect();
    let recipe_of = |test: &Test| {
        let entry = recipes.get(&test.input.sha256)?;
        let recipe = Recipe::expand(&entry.recipe).ok()?.pop()?;
        let is_typed = has_extension(entry.recipe.as_ref(), "in");
        (!is_typed).then_some(StoredRecipe { recipe, seed: entry.run_seed as u32 })
    };
    let entry = |test: &Test| -> Result<_> {
        if context.is_out_of_time() {
            return Ok(None);
        }
        let origin = format!("the case {}", test.name);
        let mut candidate = context.stored(&test.input.read()?, &test.answer.read()?, origin)?;
        candidate.recipe = recipe_of(test);
        candidate.size = if candidate.is_large() { FULL_SIZE } else { candidate.size };
        Ok(Some(Entry { scores: observer.scores(test, None)?, candidate: Arc::new(candidate) }))
    };
    let (mut corpus, mut baseline) = (Corpus::default(), Baseline::default());
    for entry in context.context.workers.map("scoring the dataset", &suite.tests, entry)? {
        if let Some(entry) = entry? {
            baseline.add(&entry.scores);
            corpus.add(entry);
        }
    }
    Ok((corpus, baseline))
}

/// Up to `most` inputs of the corpus that add most to the dataset and the cases that are `kept`.
pub(super) fn picks(
    search: &Search<'_>,
    mut baseline: Baseline,
    kept: &[Pick],
    most: usize,
) -> Vec<Pick> {
    let kept: HashSet<_> = kept.iter().map(|pick| pick.candidate.test.input.sha256).collect();
    for entry in search.corpus.entries() {
        if kept.contains(&entry.candidate.test.input.sha256) {
            baseline.add(&entry.scores);
        }
    }
    let picks = search.corpus.choose(baseline, most).into_iter().map(|(entry, scores)| {
        let (mut seen, place) = (HashSet::new(), |counter| search.observer.place(counter));
        let reasons = scores.iter().map(|score| score.objective.reason(score.value, place));
        let reasons = reasons.filter(|reason| seen.insert(reason.clone())).take(REASONS).collect();
        Pick { candidate: entry.candidate.clone(), reasons, reference_is_suspect: false }
    });
    picks.collect()
}
