//! Some case runs each branch of the accepted solutions.

use std::collections::BTreeSet;

use anyhow::Result;

use super::listed;
use super::results::{Check, Rating};
use crate::diagnostic::{Diagnostic, counted};
use crate::judge::case_judge::CaseJudge;
use crate::judge::own_solutions::own_solutions;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::roles::{Expected, source_with_companions};
use crate::run::{Builder, Counted, Language, Source};

pub(super) const NAME: &str = "coverage";

pub(super) fn check(problem: &Problem, suite: &Suite) -> Result<Check> {
    let (languages, solutions) = (problem.languages()?, problem.on_disk(Expected::ROOT)?);
    let builder =
        problem.context().builder(&suite.secrets)?.with_grader(problem.task.grader.as_ref());
    let mut paths = own_solutions(problem, &solutions, &languages)?;
    paths.retain(|path| solutions.is_in(path, Expected::Accepted.folder()));
    let (mut followed, mut reasons, mut findings) = (0, Vec::new(), Vec::new());
    for path in &paths {
        // The check of the solutions tells of a file that is no program.
        let Ok(source) = source_with_companions(path, problem.id(), &languages) else { continue };
        let name = solutions.shown(path);
        match lines_not_run(problem, suite, &builder, &source)? {
            Err(reason) => reasons.push(format!("{name}: {reason}")),
            Ok(lines) => {
                followed += 1;
                findings.extend((!lines.is_empty()).then(|| finding(&name, &lines)));
            }
        }
    }
    if followed == 0 {
        let reason = if reasons.is_empty() {
            "there is no accepted solution".into()
        } else {
            listed(reasons)
        };
        return Ok(Check::skipped(NAME, reason));
    }
    let mut summary = format!("the branches of {}", counted(followed, "accepted solution"));
    if !reasons.is_empty() {
        summary += &format!("; not of {}", listed(reasons));
    }
    let mut check = Check::new(NAME, summary);
    findings.into_iter().for_each(|finding| check.add(Rating::Warning, finding));
    Ok(check)
}

/// The lines on which a branch starts that no case takes, or why they are not known.
fn lines_not_run(
    problem: &Problem,
    suite: &Suite,
    builder: &Builder,
    source: &Source<&Language>,
) -> Result<Result<BTreeSet<usize>, &'static str>> {
    // The check of the solutions makes this an unfinished audit.
    if source.language.toolchain().is_err() {
        return Ok(Err("its language is not installed"));
    }
    let counted = match Counted::build(builder, source)? {
        Ok(counted) => counted,
        Err(reason) => return Ok(Err(reason)),
    };
    let judge = CaseJudge::new(suite, builder.runner())?;
    let allowed = judge.allowed(source.language);
    let run = |test: &_| judge.counts(&counted, test, allowed);
    let (runs, failed) =
        problem.workers().until(&suite.tests, run, |it| !matches!(it, Ok(Some(_))))?;
    if failed.transpose()?.is_some() {
        return Ok(Err("with counters, it does not get to its end on every case"));
    }
    let runs: Vec<_> = runs.into_iter().flatten().flatten().collect();
    Ok(Ok(counted.lines_not_run(&runs)))
}

fn finding(name: &str, lines: &BTreeSet<usize>) -> Diagnostic {
    let numbers: Vec<_> = lines.iter().map(usize::to_string).collect();
    let plural = if numbers.len() == 1 { "" } else { "s" };
    Diagnostic::new(name, format!("no case runs the code on line{plural} {}", numbers.join(", ")))
        .help("`caseforge harden` looks for such cases; remove the code if no input can reach it")
}
