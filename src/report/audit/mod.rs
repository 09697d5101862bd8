//! The reports of `audit`: one file per form, all of the same values.

pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod junit;
pub(crate) mod terminal;

use std::cmp::Reverse;
use std::io::{self, Write};

use crate::audit::results::{AnswerRow, Audit, FieldRange, Measured, NearMiss, Rating};
use crate::diagnostic::{Diagnostic, counted};
use crate::problem::waivers::CHECKS;
use crate::report::contest::{Outcome, Standing};
use crate::report::terminal::safe;

impl Outcome for Audit {
    fn standing(&self) -> Standing {
        match self.status() {
            Rating::Incomplete => Standing::NotDone,
            Rating::Error => Standing::Failed,
            _ => Standing::Passed,
        }
    }

    fn summary(&self) -> String {
        let (style, _) = terminal::marked(self.status());
        let flagged = self.checks.iter().filter(|check| check.status() >= Rating::Warning);
        let names = Vec::from_iter(flagged.map(|check| check.name)).join(", ");
        let colon = if names.is_empty() { "" } else { ": " };
        format!("{style}{}{style:#}{colon}{names}", conclusion(self))
    }

    fn json(&self) -> impl serde::Serialize {
        json::body(self)
    }

    fn faults(&self, out: &mut dyn Write, quiet: bool) -> io::Result<()> {
        terminal::findings(out, self, quiet)
    }

    fn annotations(&self) -> Vec<(&Diagnostic, bool)> {
        let findings = self.findings().filter(|it| it.severity != Rating::Waived);
        findings.map(|it| (&it.detail, it.severity == Rating::Warning)).collect()
    }

    fn test_cases(&self) -> Vec<quick_junit::TestCase> {
        self.checks.iter().map(junit::test_case).collect()
    }
}

/// As in `failed with 1 error and 2 warnings`.
fn conclusion(audit: &Audit) -> String {
    let outcome = match audit.status() {
        Rating::Incomplete => "could not be finished",
        Rating::Error => "failed",
        _ => "passed",
    };
    let counts = [
        (Rating::Error, "error"),
        (Rating::Warning, "warning"),
        (Rating::Waived, "waived finding"),
    ]
    .map(|(severity, noun)| (audit.count(severity), noun));
    let counts: Vec<_> =
        counts.iter().filter(|it| it.0 > 0).map(|&(count, noun)| counted(count, noun)).collect();
    let mut text = outcome.to_owned();
    if !counts.is_empty() {
        text += &format!(" with {}", counts.join(" and "));
    }
    if audit.checks.len() < CHECKS.len() {
        text += &format!(", in {} of {} checks", audit.checks.len(), CHECKS.len());
    }
    text
}

const ANSWERS_HEADING: [&str; 5] = ["group", "size", "bytes", "cases", "answers by line"];

fn answer_cells(row: &AnswerRow) -> [String; 5] {
    const KINDS_SHOWN: usize = 5;
    let mut kinds: Vec<_> = row.kinds.iter().collect();
    kinds.sort_by_key(|&(_, count)| Reverse(count));
    let rest: usize = kinds.iter().skip(KINDS_SHOWN).map(|kind| kind.1).sum();
    let shown = kinds.iter().take(KINDS_SHOWN).map(|(kind, n)| format!("{} ×{n}", safe(kind)));
    let shown: Vec<_> = shown.chain((rest > 0).then(|| format!("others ×{rest}"))).collect();
    let [least, greatest] = row.bytes;
    [
        safe(row.group.as_deref().unwrap_or("all cases")),
        format!("{:?}", row.size).to_lowercase(),
        if least == greatest { least.to_string() } else { format!("{least}..{greatest}") },
        row.cases.to_string(),
        shown.join(", "),
    ]
}

const NEAR_MISSES_HEADING: [&str; 4] = ["near miss", "accepted", "first in", "change there"];

fn near_miss_cells(row: &NearMiss) -> [String; 4] {
    [
        row.change.into(),
        format!("{} of {}", row.accepted.len(), row.tried),
        row.accepted.first().map(|case| safe(case)).unwrap_or_default(),
        row.example.clone(),
    ]
}

/// Each field with its range in the whole dataset, and then in each group.
struct BoundsTable<'a> {
    groups: Vec<&'a str>,
    /// A cell holds the range, and whether it falls short of a bound.
    rows: Vec<(&'a str, Vec<(String, bool)>)>,
}

impl<'a> BoundsTable<'a> {
    fn of(measured: &'a Measured) -> Self {
        let columns: Vec<_> =
            measured.bounds.chunk_by(|left, right| left.group == right.group).collect();
        let cell = |range: &FieldRange| {
            let text = match (&range.least, &range.greatest) {
                (Some(least), Some(greatest)) if least != greatest => {
                    format!("{least}..{greatest}")
                }
                (only, _) => only.clone().unwrap_or("never".into()),
            };
            let mut missed = measured.unreached.iter();
            (text, missed.any(|it| it.group == range.group && it.field == range.field))
        };
        // Fields of two branches may share a name, and only a group may limit some expression.
        let mut rows: Vec<(&str, Vec<_>)> = Vec::new();
        for (at, column) in columns.iter().enumerate() {
            let mut filled = vec![false; rows.len()];
            for range in *column {
                let free = |row: &usize| rows[*row].0 == range.field && !filled[*row];
                let row = (0..filled.len()).find(free).unwrap_or(rows.len());
                if row == rows.len() {
                    rows.push((&range.field, vec![Default::default(); columns.len()]));
                } else {
                    filled[row] = true;
                }
                rows[row].1[at] = cell(range);
            }
        }
        let groups = columns.iter().map(|column| column[0].group.as_deref().unwrap_or("all cases"));
        Self { groups: groups.collect(), rows }
    }
}
