//! Lists each case with its recipe, its size and the start of its answer.

use std::collections::HashMap;

use anyhow::Result;
use caseforge_validators::printable;

use super::results::CaseRow;
use crate::files;
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use crate::problem::dataset::Dataset;

pub(super) fn list(problem: &Problem, suite: &Suite) -> Result<Vec<CaseRow>> {
    let dataset = Dataset::load(&suite.folder)?.unwrap_or_default();
    let recipes: HashMap<_, _> = dataset.cases.iter().map(|it| (&it.name, &it.recipe)).collect();
    let row = |test: &Test| {
        Ok(CaseRow {
            name: test.name.clone(),
            group: test.group.clone(),
            recipe: recipes.get(&test.name).map(|&recipe| recipe.clone()),
            input_bytes: test.input.length,
            answer_bytes: test.answer.length,
            answer: excerpt(&files::read(&test.answer.path)?),
        })
    };
    problem.workers().map("listing cases", &suite.tests, row)?.into_iter().collect()
}

/// The start of an answer, on one line and safe to print.
pub(super) fn excerpt(answer: &[u8]) -> String {
    const CHARACTERS: usize = 40;
    let answer = answer.trim_ascii();
    let start = String::from_utf8_lossy(&answer[..answer.len().min(4 * CHARACTERS + 1)]);
    let cut: String = start.chars().take(CHARACTERS).collect();
    let lines: Vec<_> = cut.lines().map(|line| printable(line.as_bytes())).collect();
    lines.join(" ↵ ") + if cut.len() < start.len() { "…" } else { "" }
}
