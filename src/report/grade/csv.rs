//! A row per submission, safe to open in a spreadsheet.

use std::path::Path;

use anyhow::Result;
use csv::{Terminator, WriterBuilder};

use super::{Before, ClassReport, Report, cause, headline, score};
use crate::cache::stamps;
use crate::report::terminal::safe;

/// Without it, Excel reads the file in the system's code page and garbles Korean names.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

const COLUMNS: [&str; 9] =
    ["path", "language", "verdict", "score", "time_ms", "memory_kib", "case", "message", "sha256"];
const BASELINE_COLUMNS: [&str; 4] = ["change", "verdict_before", "score_before", "cause"];

pub(super) fn write_table(path: &Path, mut rows: impl Iterator<Item = Vec<String>>) -> Result<()> {
    stamps::write_with(path, |out| {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        let mut table = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(out);
        rows.try_for_each(|row| table.write_record(row))?;
        table.flush()
    })
}

impl ClassReport<'_> {
    /// Several problems have different cases, so their last columns are the problem and the student.
    pub(crate) fn write_csv(&self, path: &Path) -> Result<()> {
        let (first, is_alone) = (self.problems[0], self.problems.len() == 1);
        let baseline = self.has_baseline.then_some(BASELINE_COLUMNS).into_iter().flatten();
        // The prefix keeps a case called `score` or `01` apart from a column or a number.
        let per_case = first.results.cases.iter().map(|case| text(&format!("case:{}", case.name)));
        let last =
            if is_alone { per_case.collect() } else { vec!["problem".into(), "student".into()] };
        let heading = COLUMNS.into_iter().chain(baseline).map(String::from).chain(last).collect();
        let rows = self.problems.iter().flat_map(|report| report.csv_rows(is_alone));
        write_table(path, [heading].into_iter().chain(rows))
    }
}

impl Report<'_> {
    fn csv_rows(&self, is_alone: bool) -> impl Iterator<Item = Vec<String>> {
        self.rows().map(move |(submission, before)| {
            let fields = [
                text(&submission.path),
                text(&submission.language),
                submission.verdict.to_string(),
                score(submission.score),
                submission.time_ms.to_string(),
                submission.memory_kib.to_string(),
                text(submission.case.as_deref().unwrap_or_default()),
                text(&headline(submission)),
                submission.sha256.to_string(),
            ];
            let baseline = before.map(|before| match before {
                Before::Same => [
                    String::new(),
                    submission.verdict.to_string(),
                    score(submission.score),
                    String::new(),
                ],
                Before::Absent => ["new".into(), String::new(), String::new(), String::new()],
                Before::Changed(change) => [
                    "changed".into(),
                    change.before.to_string(),
                    score(change.score_before),
                    cause(change),
                ],
            });
            let verdicts = (0..self.results.cases.len()).map(|at| {
                let run = submission.runs.get(at).and_then(Option::as_ref);
                run.map_or("", |run| run.verdict.code()).into()
            });
            let student = submission.student.as_ref().map_or("", |it| &it.name);
            let last = if is_alone {
                verdicts.collect()
            } else {
                vec![text(self.results.column()), text(student)]
            };
            fields.into_iter().chain(baseline.into_iter().flatten()).chain(last).collect()
        })
    }
}

/// A user's text, with an apostrophe before whatever a spreadsheet would take for a formula.
///
/// In many locales a semicolon ends a cell, so what follows one is guarded too.
pub(super) fn text(raw: &str) -> String {
    const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let guarded = |cell: &str| {
        let is_formula = cell.trim_start_matches([' ', '"']).starts_with(FORMULA_SIGNS);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    safe(raw).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
