//! No two cases have the same input.

use std::collections::HashSet;

use super::listed;
use super::results::{Check, Rating};
use crate::diagnostic::{Diagnostic, counted};
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;

pub(super) const NAME: &str = "duplicates";

pub(super) fn check(problem: &Problem, suite: &Suite) -> Check {
    let mut tests: Vec<_> = suite.tests.iter().collect();
    tests.sort_by_key(|test| test.input.sha256);
    let mut sets: Vec<_> =
        tests.chunk_by(|left, right| left.input.sha256 == right.input.sha256).collect();
    sets.sort_by_key(|set| &set[0].name);
    let summary = format!(
        "{} among {}",
        counted(sets.len(), "different input"),
        counted(tests.len(), "case")
    );
    let mut check = Check::new(NAME, summary);
    let has_subtasks = problem.groups.iter().any(|group| group.points.is_some());
    for set in sets {
        let [first, others @ ..] = set else { continue };
        let groups: HashSet<_> = set.iter().map(|test| test.group.as_deref()).collect();
        let within_a_group = groups.len() < set.len();
        // Each subtask is scored by itself, and may need the same corner case.
        if others.is_empty() || has_subtasks && !within_a_group {
            continue;
        }
        let names = listed(others.iter().map(|test: &&Test| &test.name));
        let detail = Diagnostic::new(&first.input.path, format!("it has duplicates: {names}"))
            .help("keep one, or give the recipes room to differ; a generator of your own needs `{seed}`");
        check.add(if within_a_group { Rating::Error } else { Rating::Warning }, detail);
    }
    check
}
