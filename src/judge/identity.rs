//! Tells whether two gradings are of one problem, which may have been moved, renamed or corrected.

use std::collections::HashSet;
use std::hash::Hash;
use std::path::Path;

use anyhow::{Result, ensure};

use super::results::{CaseSums, Results};
use crate::diagnostic::Diagnostic;

/// Fails if the results `stored` at `path` are of another problem than the `new` ones.
pub(crate) fn ensure_same_problem(path: &Path, stored: &Results, new: &Results) -> Result<()> {
    let [old_name, new_name] = [stored, new].map(|results| match &results.title {
        Some(title) => format!("`{title}` in {}", results.problem),
        None => results.problem.clone(),
    });
    let message =
        format!("expected results of {new_name}, found those of another problem, {old_name}");
    ensure!(
        is_same(stored, new),
        Diagnostic::new(path, message).help("use a folder for each problem")
    );
    Ok(())
}

fn is_same(old: &Results, new: &Results) -> bool {
    let inputs = shared(old, new, |case| case.input_sha256);
    let pairs = shared(old, new, |case| (case.input_sha256, case.answer_sha256));
    let is_most = |count: usize| 2 * count > old.cases.len().min(new.cases.len());
    let same_place = old.place.zip(new.place).map(|(old, new)| old == new);
    match old.title.as_ref().zip(new.title.as_ref()) {
        Some((old_title, new_title)) if old_title != new_title => is_most(pairs),
        Some(_) => same_place == Some(true) || old.problem == new.problem || is_most(pairs),
        None => same_place.unwrap_or(old.problem == new.problem) || is_most(inputs),
    }
}

fn shared<K: Eq + Hash>(old: &Results, new: &Results, key: fn(&CaseSums) -> K) -> usize {
    let known: HashSet<_> = old.cases.iter().map(key).collect();
    new.cases.iter().filter(|case| known.contains(&key(case))).count()
}
