//! Is a problem ready? Each check is a file of its own, and yields findings that say what to do.

mod answers;
mod bounds;
mod cases;
mod checker;
mod coverage;
mod data;
mod declared;
mod duplicates;
mod floats;
mod given_outputs;
mod interactor;
mod near_misses;
mod promises;
mod reproducible;
pub(crate) mod results;
mod sanitizers;
mod solutions;
mod statement;
mod time_limit;
mod validators;
mod waivers;

use std::path::Path;

use anyhow::Result;

use crate::diagnostic::{Diagnostic, shown};
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use crate::problem::waivers::CHECKS;
use results::{Audit, Check, Measured, Rating};
use solutions::Solutions;

/// Runs the checks in `only`, or all if it is empty.
///
/// An error means that the audit could not be done. What is wrong with the problem is a finding.
pub(crate) fn audit(problem: &Problem, only: &[String]) -> Result<Audit> {
    let is_wanted = |name: &str| only.is_empty() || only.iter().any(|wanted| wanted == name);
    let (mut measured, mut checks, mut judged) = (Measured::default(), Vec::new(), None);
    // Every check needs the dataset, so a fault in it is always reported.
    let (data, suite) = data::check(problem)?;
    if is_wanted(data::NAME) || data.status() >= Rating::Error {
        checks.push(data);
    }
    for &name in CHECKS.iter().filter(|&&name| name != data::NAME && is_wanted(name)) {
        checks.push(match (name, &suite) {
            (validators::NAME, suite) => validators::check(problem, suite.as_ref())?,
            (statement::NAME, _) => statement::check(problem)?,
            (_, None) => Check::skipped(name, "it needs a sound dataset"),
            (reproducible::NAME, Some(suite)) => reproducible::check(problem, suite)?,
            (duplicates::NAME, Some(suite)) => duplicates::check(problem, suite),
            (answers::NAME, Some(suite)) => answers::check(problem, suite, &mut measured)?,
            (bounds::NAME, Some(suite)) => bounds::check(problem, suite, &mut measured)?,
            (checker::NAME, Some(suite)) => checker::check(problem, suite, &mut measured)?,
            (sanitizers::NAME, Some(suite)) => sanitizers::check(problem, suite)?,
            (coverage::NAME, Some(suite)) => coverage::check(problem, suite)?,
            (_, Some(suite)) => {
                let solutions = match &judged {
                    Some(solutions) => solutions,
                    None => judged.insert(Solutions::judge(problem, suite)?),
                };
                match name {
                    solutions::NAME => solutions.check(problem, &mut measured),
                    floats::NAME => floats::check(problem, suite, solutions, &mut measured)?,
                    time_limit::NAME => time_limit::check(problem, solutions, &mut measured)?,
                    _ => unreachable!("the check {name} has no code"),
                }
            }
        });
    }
    checks.iter_mut().for_each(|check| waivers::apply(problem, check, suite.is_some()));
    if let Some(suite) = &suite {
        measured.cases = cases::list(problem, suite)?;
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
