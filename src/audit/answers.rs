//! The answers are not all alike, in the dataset or in a subtask.

use std::collections::HashSet;

use anyhow::Result;
use caseforge_validators::printable;

use super::results::{Check, Rating};
use crate::diagnostic::{Diagnostic, counted};
use crate::files;
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;

pub(super) const NAME: &str = "answers";

pub(super) fn check(problem: &Problem, suite: &Suite) -> Result<Check> {
    if !problem.task.has_output() {
        return Ok(Check::skipped(NAME, "an interactive problem has no answers to compare"));
    }
    let all: Vec<_> = suite.tests.iter().collect();
    let mut check = Check::new(NAME, counted(different(&all), "different answer"));
    let mut sets = Vec::new();
    if different(&all) == 1 {
        sets.push((String::new(), all.clone()));
    } else {
        for group in problem.groups.iter().filter(|it| it.points > Some(0.0)) {
            let counts = |test: &&Test| test.group.as_deref().is_some_and(|it| group.covers(it));
            sets.push((
                format!(" of the group {}", group.name),
                all.iter().copied().filter(counts).collect(),
            ));
        }
    }
    for (whose, tests) in sets.iter().filter(|(_, tests)| tests.len() > 1 && different(tests) == 1)
    {
        let answer = files::read(&tests[0].answer.path)?;
        let start = printable(answer[..answer.len().min(40)].trim_ascii());
        let message = format!("all {} cases{whose} have the same answer, `{start}`", tests.len());
        let help = "a program that only prints it would pass; add cases with other answers";
        check.add(Rating::Warning, Diagnostic::new(&suite.folder, message).help(help));
    }
    Ok(check)
}

fn different(tests: &[&Test]) -> usize {
    tests.iter().map(|test| test.answer.sha256).collect::<HashSet<_>>().len()
}
