//! Is a problem ready? Each check is a file of its own, and yields findings that say what to do.

mod answers;
mod bounds;
mod checker;
mod data;
mod duplicates;
mod floats;
mod promises;
mod reproducible;
pub(crate) mod results;
mod solutions;
mod time_limit;
mod validators;

use std::path::Path;

use anyhow::Result;

use crate::diagnostic::{Diagnostic, shown};
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use results::{Audit, Check, Measured};

/// An error means that the audit could not be done. What is wrong with the problem is a finding.
pub(crate) fn audit(problem: &Problem) -> Result<Audit> {
    let mut measured = Measured::default();
    let (data, suite) = data::check(problem)?;
    let mut checks = vec![data, validators::check(problem, suite.as_ref())?];
    if let Some(suite) = &suite {
        let solutions = solutions::Solutions::judge(problem, suite)?;
        checks.extend([
            reproducible::check(problem, suite)?,
            duplicates::check(problem, suite),
            answers::check(problem, suite)?,
            bounds::check(problem, suite, &mut measured)?,
            checker::check(problem, suite)?,
            solutions.check(problem, &mut measured),
            floats::check(problem, suite, &solutions, &mut measured)?,
            time_limit::check(problem, &solutions, &mut measured)?,
        ]);
    } else {
        let waiting = [
            reproducible::NAME,
            duplicates::NAME,
            answers::NAME,
            bounds::NAME,
            checker::NAME,
            solutions::NAME,
            floats::NAME,
            time_limit::NAME,
        ];
        checks.extend(waiting.map(|name| Check::skipped(name, "it needs a sound dataset")));
    }
    Ok(Audit { problem: shown(problem.id()), title: problem.title().into(), checks, measured })
}

/// A message about a file or folder of the problem.
fn about(problem: &Problem, inside: impl AsRef<Path>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(problem.id().join(inside), message)
}

fn about_manifest(problem: &Problem, message: impl Into<String>) -> Diagnostic {
    about(problem, "problem.toml", message)
}

fn smallest_first(suite: &Suite) -> Vec<&Test> {
    let mut tests: Vec<_> = suite.tests.iter().collect();
    tests.sort_by_key(|test| test.input.length);
    tests
}

/// `a, b, c and 4 more`.
fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 5;
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(SHOWN).map(|name| name.as_ref().to_owned()).collect();
    match names.count() {
        0 => first.join(", "),
        rest => format!("{} and {rest} more", first.join(", ")),
    }
}
