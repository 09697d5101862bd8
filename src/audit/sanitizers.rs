//! No accepted solution has a memory error or undefined behaviour on any case.

use anyhow::Result;

use super::listed;
use super::results::{Check, Rating};
use crate::diagnostic::{Diagnostic, counted};
use crate::files;
use crate::judge::grading::{Grading, Setup};
use crate::judge::own_solutions::own_solutions;
use crate::judge::results::Verdict;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::roles::Expected;
use crate::run::sanitizer_summary;

pub(super) const NAME: &str = "sanitizers";

pub(super) fn check(problem: &Problem, suite: &Suite) -> Result<Check> {
    let (mut languages, solutions) = (problem.languages()?, problem.on_disk(Expected::ROOT)?);
    languages.sanitize();
    let mut paths = Vec::new();
    for path in own_solutions(problem, &solutions, &languages)? {
        let fits =
            languages.identify(&path, &files::read(&path)?).is_ok_and(|it| it.has_sanitizers());
        if fits && solutions.is_in(&path, Expected::Accepted.folder()) {
            paths.push(path);
        }
    }
    if paths.is_empty() {
        return Ok(Check::skipped(NAME, "there is no accepted solution in C or C++"));
    }
    let setup =
        Setup { suite, languages: &languages, context: problem.context(), all_cases: false };
    let (mut checked, mut reasons, mut findings) = (0, Vec::new(), Vec::new());
    for result in Grading::new(setup, &paths)?.whole()?.submissions {
        let name = solutions.shown(result.path.as_ref());
        let cause = result.message.as_deref().and_then(|it| it.lines().next()).unwrap_or_default();
        match (result.verdict, sanitizer_summary(cause), &result.case) {
            (Verdict::Ac, ..) => checked += 1,
            (Verdict::Re, Some(report), Some(case)) => {
                checked += 1;
                let report = report.split_once(": ").map_or(report, |(_, rest)| rest);
                findings.push(Diagnostic::new(name, format!("on {case}: {report}")).help(
                    "fix it, since another compiler may give other answers; `caseforge grade --sanitize` runs it so",
                ));
            }
            // The check of the solutions tells whether it fails without them too.
            (verdict, ..) => reasons.push(format!("{name}: {verdict} with sanitizers ({cause})")),
        }
    }
    if checked == 0 {
        return Ok(Check::skipped(NAME, listed(reasons)));
    }
    let mut summary = format!("{} with sanitizers", counted(checked, "accepted solution"));
    if !reasons.is_empty() {
        summary += &format!("; not {}", listed(reasons));
    }
    let mut check = Check::new(NAME, summary);
    findings.into_iter().for_each(|finding| check.add(Rating::Error, finding));
    Ok(check)
}
