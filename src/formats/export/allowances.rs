//! The limits that each language has on a judge, and whether the accepted solutions keep them.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Map, json};

use super::gather::solution_files;
use crate::diagnostic::{Diagnostic, stored_path};
use crate::formats::package::Package;
use crate::judge::grading::{Grading, Setup};
use crate::judge::results::{Submission, Verdict};
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::roles::Expected;
use crate::run::{Languages, ProblemAllowances, Syntax};
use crate::units::{Size, Time};

/// The limits of a language for which `problem.toml` states its own.
pub(super) struct Allowance {
    pub(super) language: String,
    pub(super) time: Option<Time>,
    pub(super) memory: Option<Size>,
}

pub(super) fn stated(problem: &Problem) -> Result<Vec<Allowance>> {
    let (own, base) = (problem.languages()?, problem.memory_limit().0);
    let usual = problem.context().languages(&ProblemAllowances::default())?;
    let all = own.iter().zip(usual.iter()).map(|(own, usual)| Allowance {
        language: own.name.clone(),
        time: (problem.allowances().states_time_of(&own.name))
            .then(|| Time(own.time_limit(problem.time_limit().0))),
        memory: Some(Size(own.memory_limit(base))).filter(|it| it.0 != usual.memory_limit(base)),
    });
    Ok(all.filter(|it| it.time.is_some() || it.memory.is_some()).collect())
}

/// For a judge on which the limits are entered by hand.
pub(super) fn described(package: &Package, allowances: &[Allowance]) -> String {
    let (time, memory) = (package.time_limit, package.memory_limit);
    let own = allowances.iter().map(|it| {
        let (time, memory) = (it.time.unwrap_or(time), it.memory.unwrap_or(memory));
        format!(" ({}: {time} and {memory})", it.language)
    });
    format!("{time} and {memory}{}", own.collect::<String>())
}

/// Judges the accepted solutions with no allowances but those that the judge will have, and refuses
/// one that exceeds a limit. Gives a warning for each that could not be judged to the end.
pub(super) fn time_solutions(
    problem: &Problem,
    suite: &Suite,
    on_judge: &[Allowance],
) -> Result<Vec<String>> {
    let context = problem.context();
    let mut languages = context.languages(&allowances_on_judge(problem, on_judge)?)?;
    let folder = problem.on_disk(Expected::ROOT)?;
    let files = solution_files(problem, &folder, &languages)?.into_iter();
    let accepted = files.filter(|file| file.is_program && file.kind == Expected::Accepted.folder());
    let paths: Vec<_> = accepted.map(|file| file.path).collect();
    let judge = |languages: &Languages, paths: &[PathBuf]| -> Result<Vec<Submission>> {
        let setup = Setup { suite, languages, context, all_cases: false };
        Ok(Grading::new(setup, paths)?.whole()?.submissions)
    };
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let results = judge(&languages, &paths)?;
    languages.prefer("pypy")?;
    let mut warnings = Vec::new();
    for path in &paths {
        let Some(mut result) = results.iter().find(|it| it.path == stored_path(path)).cloned()
        else {
            continue;
        };
        let (name, mut advice) = (folder.shown(path), "");
        // Kattis and DOMjudge run Python by PyPy, and the other judges offer it.
        if result.language == "python" && result.verdict == Verdict::Tle {
            let again = judge(&languages, std::slice::from_ref(path))?.pop();
            let fits = |it: &Submission| it.verdict == Verdict::Ac && it.language != "python";
            match again.filter(|again| again.verdict != Verdict::Je) {
                Some(again) if again.verdict == Verdict::Ac => continue,
                Some(_) => {}
                None if results.iter().any(fits) => {
                    result.verdict = Verdict::Je;
                    result.message = Some("CPython is too slow for it, and PyPy is missing".into());
                }
                None => advice = "; if PyPy is fast enough, install it here",
            }
        }
        let case = result.case.as_deref().unwrap_or_default();
        let (key, limit) = match result.verdict {
            Verdict::Ac => continue,
            Verdict::Tle => ("time", Time(Duration::from_millis(result.time_limit_ms)).to_string()),
            Verdict::Mle => ("memory", Size(result.memory_limit_kib << 10).to_string()),
            Verdict::Je | Verdict::Ce => {
                let why = result.message.iter().flat_map(|text| text.lines()).next();
                let why = why.unwrap_or_default();
                warnings.push(format!("{name} was not held to the judge's limits: {why}"));
                continue;
            }
            verdict => {
                warnings.push(format!("{name} gets {verdict} on {case}, here and on the judge"));
                continue;
            }
        };
        let message = format!(
            "this accepted solution would get {} on the judge, where {} has a {key} limit of \
             {limit}; it exceeds that on {case}",
            result.verdict, result.language
        );
        bail!(Diagnostic::new(name, message).help(format!(
            "raise `{key}_limit`, improve the solution, or move it out of solutions/accepted/; \
             only hydro and dmoj give a language more, if [languages.{}] in problem.toml says so{advice}",
            result.language
        )));
    }
    Ok(warnings)
}

fn allowances_on_judge(problem: &Problem, on_judge: &[Allowance]) -> Result<ProblemAllowances> {
    let (time, memory) = (problem.time_limit().0, problem.memory_limit().0);
    let mut table = Map::new();
    for language in problem.languages()?.iter() {
        let own = on_judge.iter().find(|it| it.language == language.name);
        let time_factor = own.and_then(|it| it.time).map_or(1.0, |it| it.0.div_duration_f64(time));
        let mut entry = json!({ "time_factor": time_factor.min(1000.0) });
        let own_memory = own.and_then(|it| it.memory);
        // Judges limit the JVM's heap, and not what it takes beside that.
        if own_memory.is_some() || language.syntax() != Syntax::Java {
            let factor = own_memory.map_or(1.0, |it| it.0 as f64 / memory as f64);
            entry["memory_factor"] = factor.min(1000.0).into();
        }
        table.insert(language.name.clone(), entry);
    }
    Ok(serde_json::from_value(table.into())?)
}
