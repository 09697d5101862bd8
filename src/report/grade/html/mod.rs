//! One self-contained page. Rust writes the data; `grade.js` holds their types and draws them.

use std::path::Path;

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::{Before, Report, safe_lines};
use crate::cache::stamps;
use crate::judge::results::{Run, RunCounts, Submission, Verdict};
use crate::report::page::Page;
use crate::report::terminal::safe;

const PAGE: Page = Page {
    style: include_str!("grade.css"),
    body: include_str!("grade.html"),
    script: include_str!("grade.js"),
};

impl Report<'_> {
    pub(crate) fn write_html(&self, path: &Path) -> Result<()> {
        let results = self.results;
        let data = Data {
            problem: safe(&results.problem),
            time_limit: results.time_limit_ms,
            memory_limit: results.memory_limit_kib,
            checker: safe(&results.checker),
            isolated: results.isolated,
            runs: results.runs,
            cases: results.cases.iter().map(|case| safe(&case.name)).collect(),
            skipped: (results.skipped.iter())
                .map(|file| safe(&format!("{}: {}", file.path, file.reason)))
                .collect(),
            removed: (self.comparison)
                .map(|comparison| comparison.removed.iter().map(|path| safe(path)).collect()),
            submissions: Rows(*self),
        };
        stamps::write_with(path, |out| PAGE.write(out, &data))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    problem: String,
    time_limit: u64,
    memory_limit: u64,
    checker: String,
    isolated: bool,
    runs: RunCounts,
    cases: Vec<String>,
    skipped: Vec<String>,
    /// `None` without a baseline.
    removed: Option<Vec<String>>,
    submissions: Rows<'a>,
}

/// Makes each row as it is written, so that only one is held.
struct Rows<'a>(Report<'a>);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_seq(self.0.rows().map(|(submission, before)| Row::of(submission, before)))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    path: String,
    language: String,
    verdict: Verdict,
    score: f64,
    case: Option<String>,
    message: Option<String>,
    time: u32,
    memory: u32,
    time_limit: u64,
    memory_limit: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    added: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<(Verdict, f64, Option<String>, String)>,
    runs: Vec<Option<RunCell>>,
}

/// A run as an array, since keys would be most of the file.
#[derive(Serialize)]
#[serde(untagged)]
enum RunCell {
    Plain(Verdict, u32, u32),
    Noted(Verdict, u32, u32, Option<String>, bool),
}

impl Row {
    fn of(submission: &Submission, before: Option<Before<'_>>) -> Self {
        Self {
            path: safe(&submission.path),
            language: safe(&submission.language),
            verdict: submission.verdict,
            score: submission.score,
            case: submission.case.as_deref().map(safe),
            message: submission.message.as_deref().map(safe_lines),
            time: submission.time_ms,
            memory: submission.memory_kib,
            time_limit: submission.time_limit_ms,
            memory_limit: submission.memory_limit_kib,
            added: matches!(before, Some(Before::Absent)),
            before: match before {
                Some(Before::Changed(change)) => Some((
                    change.before,
                    change.score_before,
                    change.case.as_deref().map(safe),
                    super::cause(change),
                )),
                _ => None,
            },
            runs: submission.runs.iter().map(|run| run.as_ref().map(RunCell::of)).collect(),
        }
    }
}

impl RunCell {
    fn of(run: &Run) -> Self {
        match (run.message.as_deref().map(safe_lines), run.repeated) {
            (None, false) => Self::Plain(run.verdict, run.time_ms, run.memory_kib),
            (message, repeated) => {
                Self::Noted(run.verdict, run.time_ms, run.memory_kib, message, repeated)
            }
        }
    }
}
