//! What each folder of `solutions/` promises, and how a result can break that.

use std::path::Path;

use anyhow::Result;

use super::results::Rating;
use super::{about, listed};
use crate::diagnostic::{Diagnostic, shown, suggestion};
use crate::judge::results::Verdict::{self, Ac, Ce, Je, Mle, Ole, Re, Tle, Wa};
use crate::judge::results::{Run, Submission};
use crate::problem::Problem;
use crate::roles::{self, Expected};

/// What a folder promises. A verdict that is in none of its lists is an error.
pub(super) struct Promise {
    pub(super) folder: &'static str,
    /// Unless there are none, some case must get one of these.
    required: &'static [Verdict],
    permitted: &'static [Verdict],
    /// These get a warning: the legacy Kattis format allows them, and its successor does not.
    tolerated: &'static [Verdict],
}

pub(super) const ACCEPTED: &str = Expected::Accepted.folder();

pub(super) const TOO_SLOW: &str = Expected::TimeLimitExceeded.folder();

const FAILURES: &[Verdict] = &[Wa, Ole, Tle, Re, Mle];

const PROMISES: [Promise; 7] = [
    Promise { folder: ACCEPTED, required: &[], permitted: &[], tolerated: &[] },
    Promise {
        folder: Expected::WrongAnswer.folder(),
        required: &[Wa],
        permitted: &[Ole],
        tolerated: &[],
    },
    Promise { folder: TOO_SLOW, required: &[Tle], permitted: &[], tolerated: &[Wa, Ole] },
    Promise {
        folder: Expected::RunTimeError.folder(),
        required: &[Re, Mle],
        permitted: &[],
        tolerated: FAILURES,
    },
    Promise {
        folder: Expected::BruteForce.folder(),
        required: &[],
        permitted: &[Tle, Re, Mle],
        tolerated: &[],
    },
    Promise { folder: "rejected", required: FAILURES, permitted: &[], tolerated: &[] },
    Promise { folder: "partially_accepted", required: FAILURES, permitted: &[], tolerated: &[] },
];

impl Promise {
    /// `file` is relative to the problem.
    pub(super) fn of(file: &Path) -> Result<&'static Self, String> {
        let folder = file.iter().nth(1).unwrap_or_default().to_string_lossy();
        PROMISES.iter().find(|promise| promise.folder == folder).ok_or_else(|| {
            let offer = suggestion(&folder, &PROMISES.map(|promise| promise.folder));
            format!("its folder promises no verdict; {offer}")
        })
    }

    /// How a solution's result falls short of it. `cases` names the runs.
    pub(super) fn faults(
        &self,
        problem: &Problem,
        file: &Path,
        result: &Submission,
        cases: &[super::declared::Case],
    ) -> Vec<(Rating, Diagnostic)> {
        let fault = |severity, message: String, help: &str| {
            (severity, about(problem, file, message.trim_end()).help(help))
        };
        let printed = result.message.as_deref().unwrap_or_default();
        let task = &problem.task;
        // Any other judge error, as of a starved run, is the machine's.
        let names =
            |program: &roles::OutputValidator| printed.starts_with(&shown(&program.program.path));
        let checker_failed = task.programs().any(names);
        match (result.verdict, &result.case) {
            (Ce, _) => {
                let message = format!("it does not compile\n{printed}");
                return vec![fault(Rating::Error, message, "fix it")];
            }
            (Je, Some(case)) if checker_failed => {
                let message = format!("{} fails on its output for {case}\n{printed}", task.name());
                let help = "make that give a verdict on any output";
                return vec![fault(Rating::Error, message, help)];
            }
            (Je, _) => {
                let message = format!("it could not be judged: {printed}");
                let help = "`caseforge doctor` shows what this machine lacks";
                return vec![fault(Rating::Incomplete, message, help)];
            }
            _ => {}
        }

        let with = |verdict: Verdict| -> Vec<(&String, &Run)> {
            let runs = cases
                .iter()
                .zip(&result.runs)
                .filter_map(|((case, _), run)| Some((case, run.as_ref()?)));
            runs.filter(|(_, run)| run.verdict == verdict).collect()
        };
        let mut faults = Vec::new();
        if !self.required.is_empty() && self.required.iter().all(|&it| with(it).is_empty()) {
            let wanted: Vec<_> = self.required.iter().map(|it| it.code()).collect();
            let (found, help) = match result.verdict {
                Ac if self.folder == TOO_SLOW => {
                    ("AC on all", "add a case on which it is slow, or lower the time limit")
                }
                Ac => {
                    ("AC on all", "add a case that catches it; `caseforge harden` searches for one")
                }
                other => (other.code(), "move it to the folder of its verdict"),
            };
            let message = format!("expected {} on some case, found {found}", wanted.join(" or "));
            return vec![fault(Rating::Error, message, help)];
        }
        let allowed = [self.required, self.permitted].concat();
        for &verdict in FAILURES.iter().filter(|verdict| !allowed.contains(verdict)) {
            let runs = with(verdict);
            let Some((_, first)) = runs.first() else { continue };
            let message = format!(
                "expected no {verdict} in {}/, found it on {}\n{}",
                self.folder,
                listed(runs.iter().map(|(case, _)| case)),
                first.message.as_deref().unwrap_or_default()
            );
            let help = match verdict {
                Wa if self.required.is_empty() => {
                    "it or the reference is wrong; `caseforge stress` finds a small case"
                }
                _ if self.required.is_empty() => {
                    "fix it, raise the limit, or move it to the folder of its verdict"
                }
                _ => "leave it one kind of mistake, or move it to solutions/rejected/",
            };
            let is_mild = self.tolerated.contains(&verdict);
            let severity = if is_mild { Rating::Warning } else { Rating::Error };
            faults.push(fault(severity, message, help));
        }
        faults
    }
}
