//! The reports on several problems, whatever the command: one overview, one object, one JUnit file.

use std::io::{self, Write};
use std::path::Path;

use annotate_snippets::Level;
use anyhow::Result;
use quick_junit::TestCase;
use serde::Serialize;

use super::terminal::{self, BAD, BOLD, GOOD, safe};
use super::{console, github, json, junit};
use crate::data::{Findings, Status};
use crate::diagnostic::{Diagnostic, counted, shown, stored_path};
use crate::problem::contest::{Contest, Member};

/// How a problem came out, from best to worst. The numbers are those of the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    Passed = 0,
    Failed = 1,
    NotDone = 2,
}

/// What a command makes of one problem.
pub(crate) trait Outcome {
    fn standing(&self) -> Standing;

    /// Its cell of the overview, which may be styled.
    fn summary(&self) -> String;

    /// The keys that `--json` has for it alone, but for `format`.
    fn json(&self) -> impl Serialize;

    /// What goes above the overview.
    fn faults(&self, _out: &mut dyn Write, _quiet: bool) -> io::Result<()> {
        Ok(())
    }

    /// What goes to standard error.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// For GitHub, each with whether it is a mere warning.
    fn annotations(&self) -> Vec<(&Diagnostic, bool)> {
        Vec::new()
    }

    fn test_cases(&self) -> Vec<TestCase> {
        Vec::new()
    }
}

pub(crate) struct Overview<'a, T> {
    pub(crate) contest: &'a Contest,
    /// One for each of its problems.
    pub(crate) results: Vec<Result<T, Diagnostic>>,
    /// About no problem in particular.
    pub(crate) warnings: Vec<String>,
}

fn standing_of(result: &Result<impl Outcome, Diagnostic>) -> Standing {
    result.as_ref().map_or(Standing::NotDone, Outcome::standing)
}

impl<T: Outcome> Overview<'_, T> {
    pub(super) fn rows(&self) -> impl Iterator<Item = (&Member, &Result<T, Diagnostic>)> + Clone {
        self.contest.problems.iter().zip(&self.results)
    }

    pub(crate) fn worst(&self) -> Standing {
        self.results.iter().map(standing_of).max().unwrap_or(Standing::Passed)
    }

    /// As in `3 problems: 2 passed, 1 failed`.
    pub(super) fn conclusion(&self) -> String {
        let words = [
            (Standing::Passed, "passed"),
            (Standing::Failed, "failed"),
            (Standing::NotDone, "not done"),
        ];
        let counts = words.iter().filter_map(|(standing, word)| {
            let count = self.results.iter().filter(|it| standing_of(it) == *standing).count();
            (count > 0).then(|| format!("{count} {word}"))
        });
        format!("{}: {}", counted(self.results.len(), "problem"), Vec::from_iter(counts).join(", "))
    }

    /// Prints the warnings, and the annotations for GitHub.
    pub(crate) fn aside(&self, quiet: bool, stdout_is_data: bool) -> Result<()> {
        let warnings = self.rows().flat_map(|(member, result)| {
            let path = shown(&member.path);
            result.iter().flat_map(Outcome::warnings).map(move |warning| {
                let is_named = warning.starts_with(&format!("{}/", path.trim_end_matches('/')));
                if is_named { warning } else { format!("{path}: {warning}") }
            })
        });
        if !quiet {
            let all = Vec::from_iter(self.warnings.iter().cloned().chain(warnings));
            console::eprint(|out| terminal::warning_lines(out, &all));
        }
        let details = self.results.iter().flat_map(|result| match result {
            Ok(outcome) => outcome.annotations(),
            Err(error) => vec![(error, false)],
        });
        github::annotate(stdout_is_data, details)
    }

    /// Each problem's faults, and then a line for each. With `quiet`, only the faults.
    pub(crate) fn write(&self, out: &mut dyn Write, quiet: bool) -> io::Result<()> {
        for result in &self.results {
            match result {
                Ok(outcome) => outcome.faults(out, quiet)?,
                Err(error) => terminal::diagnostic(out, Level::ERROR, error)?,
            }
        }
        if quiet {
            return Ok(());
        }
        let rows = self.rows().map(|(member, result)| {
            let broken = |_| format!("{BAD}not done{BAD:#}, for the error above");
            [
                safe(&member.label),
                shown(&member.path),
                result.as_ref().map_or_else(broken, T::summary),
            ]
        });
        terminal::table(out, "", ["", "problem", "result"], rows)?;
        let name = match &*self.contest.name {
            "" => String::new(),
            name => format!("{BOLD}{}{BOLD:#}, ", safe(name)),
        };
        let style = if self.worst() == Standing::Passed { GOOD } else { BAD };
        writeln!(out, "\n{name}{style}{}{style:#}", self.conclusion())
    }

    /// The keys after `format` and `ok`.
    pub(crate) fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Row<'a, O, E> {
            label: &'a str,
            path: String,
            result: Standing,
            #[serde(flatten)]
            outcome: Option<O>,
            #[serde(flatten)]
            error: Option<E>,
        }

        let rows = self.rows().map(|(member, result)| Row {
            label: &member.label,
            path: stored_path(&member.path),
            result: standing_of(result),
            outcome: result.as_ref().ok().map(T::json),
            error: result.as_ref().err().map(json::failure),
        });
        let name = Some(&self.contest.name).filter(|name| !name.is_empty());
        let rest = serde_json::json!({ "warnings": self.warnings });
        json::with_first("contest", name, json::with_first("problems", Vec::from_iter(rows), rest))
    }

    /// Writes a test suite for each problem.
    pub(crate) fn junit(&self, path: &Path, command: &str) -> Result<()> {
        let suites = self.rows().map(|(member, result)| {
            let cases = match result {
                Ok(outcome) => outcome.test_cases(),
                Err(error) => vec![junit::error_case(&member.path, error.clone().into())],
            };
            (format!("{command} {}", shown(&member.path)), cases.into_iter())
        });
        junit::write_suites(path, suites)
    }
}

impl Outcome for Findings {
    fn standing(&self) -> Standing {
        match self.count(Status::Error) {
            0 if self.is_ok() => Standing::Passed,
            0 => Standing::Failed,
            _ => Standing::NotDone,
        }
    }

    fn summary(&self) -> String {
        terminal::counts(self)
    }

    fn json(&self) -> impl Serialize {
        json::of_findings(self, None)
    }

    fn faults(&self, out: &mut dyn Write, _quiet: bool) -> io::Result<()> {
        terminal::faults(out, self)
    }

    fn warnings(&self) -> Vec<String> {
        let warned = self.files.iter().filter(|it| it.status.is_ok() && it.status != Status::Fixed);
        let of_files = warned.filter_map(|file| Some(file.detail.as_ref()?.to_string()));
        of_files.chain(self.warnings.iter().cloned()).collect()
    }

    fn annotations(&self) -> Vec<(&Diagnostic, bool)> {
        let unfixed = self.files.iter().filter(|file| file.status != Status::Fixed);
        unfixed.filter_map(|file| Some((file.detail.as_deref()?, file.status.is_ok()))).collect()
    }

    fn test_cases(&self) -> Vec<TestCase> {
        self.files.iter().map(junit::test_case).collect()
    }
}

impl Outcome for crate::formats::export::Packaged {
    fn standing(&self) -> Standing {
        Standing::Passed
    }

    fn summary(&self) -> String {
        self.exported.contents()
    }

    fn json(&self) -> impl Serialize {
        json::with_first("ok", true, &self.exported)
    }

    fn warnings(&self) -> Vec<String> {
        self.exported.warnings.clone()
    }
}
