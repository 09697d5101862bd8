//! The gradebook, for a spreadsheet and for the terminal.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::csv::{text, write_table};
use super::score;
use crate::diagnostic::counted;
use crate::gradebook::{Gradebook, Row};
use crate::report::terminal::{BOLD, safe, table, table_of_any_width};

/// The headings that are not those of problems.
const OWN_COLUMNS: [&str; 5] = ["student", "total", "total_before", "id", "note"];

fn cell(points: Option<f64>) -> String {
    points.map(score).unwrap_or_default()
}

impl Gradebook<'_> {
    /// A column after `total` is there only if it has something to say.
    pub(crate) fn write_csv(&self, path: &Path) -> Result<()> {
        let has_ids = self.students.iter().any(|row| row.id.is_some());
        let has_notes = self.students.iter().any(|row| !row.notes.is_empty());
        let record = |first: String, scores: Vec<String>, rest: [String; 4]| {
            let rest = rest.into_iter().zip([true, self.has_baseline, has_ids, has_notes]);
            Vec::from_iter(
                [first].into_iter().chain(scores).chain(rest.filter(|it| it.1).map(|it| it.0)),
            )
        };
        let heading = |name: &&str| {
            text(&if OWN_COLUMNS.contains(name) {
                format!("problem:{name}")
            } else {
                name.to_string()
            })
        };
        let [first, rest @ ..] = OWN_COLUMNS.map(String::from);
        let rows = self.students.iter().map(|row| {
            let (id, notes) = (row.id.as_deref().unwrap_or_default(), row.notes.join(". "));
            let rest = [cell(row.total), cell(row.total_before), text(id), text(&notes)];
            record(text(&row.student), row.scores.iter().copied().map(cell).collect(), rest)
        });
        write_table(
            path,
            [record(first, self.problems.iter().map(heading).collect(), rest)]
                .into_iter()
                .chain(rows),
        )
    }

    /// `quiet` keeps only the summary and the changes.
    pub(super) fn terminal(&self, out: &mut dyn Write, quiet: bool) -> io::Result<()> {
        writeln!(out)?;
        if !quiet {
            let problems = Vec::from_iter(self.problems.iter().map(|name| safe(name)));
            let heading = ["student"]
                .into_iter()
                .chain(problems.iter().map(String::as_str))
                .chain(["total", ""]);
            let rows = self.students.iter().map(|row| {
                let scores = row.scores.iter().zip(&row.counted);
                let scores =
                    scores.map(|(&points, counted)| counted.map_or("-".into(), |_| cell(points)));
                let rest = [cell(row.total), safe(&row.notes.join(". "))];
                [safe(&row.student)].into_iter().chain(scores).chain(rest).collect()
            });
            table_of_any_width(out, "", &Vec::from_iter(heading), rows)?;
            writeln!(out)?;
        }
        let noted = self.students.iter().filter(|row| !row.notes.is_empty()).count();
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}, {noted} with a note",
            counted(self.students.len(), "student")
        )?;
        if !self.has_baseline {
            return Ok(());
        }
        let count = self.changes().count();
        if count > 0 {
            let total = |points: Option<f64>| points.map_or("none".into(), score);
            let row = |row: &Row| {
                [safe(&row.student), format!("{} → {}", total(row.total_before), total(row.total))]
            };
            writeln!(out)?;
            table(out, "", ["student", "total"], self.changes().map(row))?;
        }
        writeln!(out, "{BOLD}{}{BOLD:#} changed against the baseline", counted(count, "total"))
    }
}
