//! One self-contained page. Rust writes the data; `grade.js` holds their types and draws them.

use std::path::Path;

use anyhow::Result;
use serde::{Serialize, Serializer};

use super::{Before, ClassReport, Report, safe_lines};
use crate::cache::stamps;
use crate::gradebook::Gradebook;
use crate::judge::excerpt::{Difference, Excerpt};
use crate::judge::results::{Run, RunCounts, Submission, Verdict};
use crate::report::page::Page;
use crate::report::terminal::safe;

const PAGE: Page = Page {
    style: concat!(include_str!("failure.css"), include_str!("grade.css")),
    body: include_str!("grade.html"),
    script: concat!(
        include_str!("failure.js"),
        include_str!("grade.js"),
        include_str!("gradebook.js")
    ),
};

/// A page has the sources and the outputs of so many submissions and runs, so that it opens at once.
const MOST_SOURCE_BYTES: usize = 32 << 20;
const MOST_DIFFERENCES: usize = 100_000;

impl ClassReport<'_> {
    pub(crate) fn write_html(&self, path: &Path) -> Result<()> {
        #[derive(Serialize)]
        struct Class<'a> {
            problems: Vec<Data<'a>>,
            gradebook: Option<Book>,
        }

        let submissions = || self.problems.iter().flat_map(|it| &it.results.submissions);
        let bytes = |it: &Submission| it.source.as_ref().map_or(0, |text| text.len());
        let room = Room {
            for_sources: submissions().map(bytes).sum::<usize>() <= MOST_SOURCE_BYTES,
            for_later_runs: submissions().flat_map(Submission::failures).count()
                <= MOST_DIFFERENCES,
        };
        let problems = self.problems.iter().map(|problem| problem.data(room)).collect();
        let class = Class { problems, gradebook: self.gradebook.map(Book::of) };
        stamps::write_with(path, |out| PAGE.write(out, &class))
    }
}

#[derive(Clone, Copy)]
struct Room {
    for_sources: bool,
    /// Else only a submission's first failing run has its output.
    for_later_runs: bool,
}

/// The gradebook, with its texts made safe.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Book {
    has_baseline: bool,
    students: Vec<serde_json::Value>,
}

impl Book {
    fn of(book: &Gradebook<'_>) -> Self {
        let students = book.students.iter().map(|row| {
            let counted = Vec::from_iter(row.counted.iter().map(|path| path.map(safe)));
            serde_json::json!({
                "name": safe(&row.student), "scores": row.scores, "counted": counted,
                "total": row.total, "before": row.total_before, "note": safe(&row.notes.join(". ")),
            })
        });
        Self { has_baseline: book.has_baseline, students: students.collect() }
    }
}

/// With its text made safe.
pub(super) fn safe_excerpt(excerpt: &Excerpt) -> Excerpt {
    Excerpt { text: safe_lines(&excerpt.text).into(), ..*excerpt }
}

pub(super) fn safe_difference(run: &Run) -> Option<[Excerpt; 2]> {
    run.difference
        .as_deref()
        .map(|Difference { expected, output }| [expected, output].map(safe_excerpt))
}

impl<'a> Report<'a> {
    fn data(&self, room: Room) -> Data<'a> {
        let results = self.results;
        Data {
            column: safe(results.column()),
            inputs: results
                .cases
                .iter()
                .map(|case| case.input.as_ref().map(safe_excerpt))
                .collect(),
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
            submissions: Rows(*self, room),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    problem: String,
    column: String,
    inputs: Vec<Option<Excerpt>>,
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
struct Rows<'a>(Report<'a>, Room);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            self.0.rows().map(|(submission, before)| Row::of(submission, before, self.1)),
        )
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
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<(String, f64, f64)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shrunk: Option<(Excerpt, RunCell)>,
}

/// A run as an array, since keys would be most of the file.
#[derive(Serialize)]
#[serde(untagged)]
enum RunCell {
    Plain(Verdict, u32, u32),
    Noted(Verdict, u32, u32, Option<String>, bool, Option<[Excerpt; 2]>),
}

impl Row {
    fn of(submission: &Submission, before: Option<Before<'_>>, room: Room) -> Self {
        let first = submission.failures().next().map(|it| it.0);
        let run = |(case, run): (usize, &Option<Run>)| {
            Some(RunCell::of(run.as_ref()?, room.for_later_runs || first == Some(case)))
        };
        Self {
            student: submission.student.as_ref().map(|it| safe(&it.name)),
            groups: submission
                .groups
                .iter()
                .map(|it| (safe(&it.name), it.score, it.points))
                .collect(),
            source: submission.source.as_deref().filter(|_| room.for_sources).map(safe_lines),
            shrunk: submission
                .shrunk
                .as_ref()
                .map(|it| (safe_excerpt(&it.input), RunCell::of(&it.run, true))),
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
            runs: submission.runs.iter().enumerate().map(run).collect(),
        }
    }
}

impl RunCell {
    fn of(run: &Run, has_room: bool) -> Self {
        match (run.message.as_deref().map(safe_lines), run.repeated) {
            (None, false) => Self::Plain(run.verdict, run.time_ms, run.memory_kib),
            (message, repeated) => {
                let difference = has_room.then(|| safe_difference(run)).flatten();
                Self::Noted(run.verdict, run.time_ms, run.memory_kib, message, repeated, difference)
            }
        }
    }
}
