//! A row per submission, safe to open in a spreadsheet.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use csv::{Terminator, WriterBuilder};

use super::{Before, Report, cause, headline, score};
use crate::cache::stamps;
use crate::report::terminal::safe;

/// Without it, Excel reads the file in the system's code page and garbles Korean names.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

const COLUMNS: [&str; 9] =
    ["path", "language", "verdict", "score", "time_ms", "memory_kib", "case", "message", "sha256"];
const BASELINE_COLUMNS: [&str; 4] = ["change", "verdict_before", "score_before", "cause"];

impl Report<'_> {
    pub(crate) fn write_csv(&self, path: &Path) -> Result<()> {
        stamps::write_with(path, |out| self.csv(out))
    }

    fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        let mut table = WriterBuilder::new().terminator(Terminator::CRLF).from_writer(out);
        let cases = &self.results.cases;
        let baseline = self.comparison.map(|_| BASELINE_COLUMNS).into_iter().flatten();
        // The prefix keeps a case called `score` or `01` apart from a column or a number.
        let per_case = cases.iter().map(|case| text(&format!("case:{}", case.name)));
        table
            .write_record(COLUMNS.into_iter().chain(baseline).map(String::from).chain(per_case))?;

        for (submission, before) in self.rows() {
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
            for field in fields.iter().chain(baseline.iter().flatten()) {
                table.write_field(field)?;
            }
            for at in 0..cases.len() {
                let run = submission.runs.get(at).and_then(Option::as_ref);
                table.write_field(run.map_or("", |run| run.verdict.code()))?;
            }
            table.write_record(None::<&[u8]>)?;
        }
        table.flush()
    }
}

/// A user's text, with an apostrophe before whatever a spreadsheet would take for a formula.
///
/// In many locales a semicolon ends a cell, so what follows one is guarded too.
fn text(raw: &str) -> String {
    const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let guarded = |cell: &str| {
        let is_formula = cell.trim_start_matches([' ', '"']).starts_with(FORMULA_SIGNS);
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    safe(raw).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
