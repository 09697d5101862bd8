//! Each solution gets the verdict that its folder promises, and what it declares.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::about;
use super::declared::{self, Case};
use super::promises::{ACCEPTED, Promise};
use super::results::{Check, GroupResult, Measured, Rating, SolutionRow};
use crate::diagnostic::{counted, shown, stored_path, suggestion};
use crate::files::{self, pairs::has_extension};
use crate::judge::grading::{Grading, Setup};
use crate::judge::own_solutions::own_solutions;
use crate::judge::results::Submission;
use crate::judge::suite::Suite;
use crate::problem::OnDisk;
use crate::problem::Problem;
use crate::roles::Expected;

pub(super) const NAME: &str = "solutions";

/// A file with such an extension is a solution, and not a note, even where no language has it.
const OTHER_LANGUAGES: [&str; 20] = [
    "cs", "d", "dart", "fs", "go", "hs", "jl", "js", "kt", "lua", "ml", "nim", "pas", "php", "pl",
    "py2", "rb", "scala", "swift", "zig",
];

/// A problem's solutions, each run on every case.
pub(super) struct Solutions {
    pub(super) on_disk: OnDisk,
    pub(super) judged: Vec<Judged>,
    cases: Vec<Case>,
    /// Files that could not be judged, relative to the problem, why, and how bad that is.
    unjudged: Vec<(PathBuf, String, Rating)>,
}

pub(super) struct Judged {
    /// Relative to the problem.
    pub(super) file: PathBuf,
    pub(super) promise: &'static Promise,
    pub(super) result: Submission,
}

impl Solutions {
    pub(super) fn judge(problem: &Problem, suite: &Suite) -> Result<Self> {
        let languages = problem.languages()?;
        let on_disk = problem.on_disk(Expected::ROOT)?;
        let (mut programs, mut unjudged) = (Vec::new(), Vec::new());
        for path in own_solutions(problem, &on_disk, &languages)? {
            let (file, bytes) =
                (path.strip_prefix(on_disk.root())?.to_owned(), files::read(&path)?);
            match (languages.identify(&path, &bytes), Promise::of(&file)) {
                (Ok(_), Ok(promise)) => programs.push((path, file, promise)),
                (Err(reason), Ok(_))
                    if OTHER_LANGUAGES.iter().any(|it| has_extension(&file, it)) =>
                {
                    unjudged.push((file, reason, Rating::Incomplete));
                }
                (Ok(_), Err(reason)) | (Err(reason), Ok(_)) => {
                    unjudged.push((file, reason, Rating::Warning));
                }
                (Err(_), Err(_)) => {}
            }
        }
        let mut judged = Vec::new();
        if !programs.is_empty() {
            let paths: Vec<_> = programs.iter().map(|(path, ..)| path.clone()).collect();
            let context = problem.context();
            let setup = Setup { suite, languages: &languages, context, all_cases: true };
            let mut results = Grading::new(setup, &paths)?.whole()?.submissions;
            for (path, file, promise) in programs {
                match results.iter().position(|result| result.path == stored_path(&path)) {
                    Some(at) => judged.push(Judged { file, promise, result: results.remove(at) }),
                    None => unjudged.push((
                        file,
                        "it cannot be a submission".into(),
                        Rating::Incomplete,
                    )),
                }
            }
        }
        let cases =
            suite.tests.iter().map(|test| (test.name.clone(), test.group.clone())).collect();
        Ok(Self { on_disk, judged, cases, unjudged })
    }

    pub(super) fn in_folder(&self, folder: &str) -> impl Iterator<Item = &Judged> {
        self.judged.iter().filter(move |judged| judged.promise.folder == folder)
    }

    pub(super) fn check(&self, problem: &Problem, measured: &mut Measured) -> Check {
        let mut check =
            Check::new(NAME, format!("{} on every case", counted(self.judged.len(), "solution")));
        for judged in &self.judged {
            let mut faults =
                judged.promise.faults(problem, &judged.file, &judged.result, &self.cases);
            let broken = declared::faults(problem, judged, &self.cases);
            faults.extend(broken.into_iter().map(|detail| (Rating::Error, detail)));
            let ok = faults.iter().all(|it| it.0 == Rating::Warning);
            let groups = declared::by_group(problem, judged, &self.cases);
            measured.solutions.push(judged.describe(ok, groups));
            faults.into_iter().for_each(|(severity, detail)| check.add(severity, detail));
        }
        let files: Vec<_> = self.judged.iter().map(|judged| shown(&judged.file)).collect();
        let files: Vec<_> = files.iter().map(String::as_str).collect();
        for own in &problem.declarations {
            if self.judged.iter().all(|judged| judged.file != own.file) {
                let help = suggestion(&shown(&own.file), &files);
                check.add(Rating::Error, own.unmatched.clone().help(help));
            }
        }
        for (file, reason, severity) in &self.unjudged {
            let detail = about(problem, file, format!("it was not judged: {reason}"));
            let help = match severity {
                Rating::Warning => "rename it, move it or delete it",
                _ => "add its language to your languages.toml, or move it out of solutions/",
            };
            check.add(*severity, detail.help(help));
        }
        if self.in_folder(ACCEPTED).next().is_none() {
            let detail = about(
                problem,
                Expected::ROOT,
                "no solution shows that the problem can be solved in time",
            );
            check.add(Rating::Warning, detail.help("put one in solutions/accepted/"));
        }
        check
    }
}

impl Judged {
    /// Its path inside `solutions/`.
    pub(super) fn name(&self) -> String {
        shown(self.file.strip_prefix(Expected::ROOT).unwrap_or(&self.file))
    }

    fn describe(&self, ok: bool, groups: Vec<GroupResult>) -> SolutionRow {
        let Submission { verdict, score, time_ms, time_limit_ms, memory_kib, .. } = self.result;
        let mut cases = BTreeMap::new();
        for run in self.result.runs.iter().flatten() {
            *cases.entry(run.verdict).or_default() += 1;
        }
        SolutionRow {
            path: self.name(),
            ok,
            verdict,
            score,
            groups,
            cases,
            time_ms,
            time_limit_ms,
            memory_kib,
        }
    }
}
