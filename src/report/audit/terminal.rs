//! The findings, the tables, and last a line per check.

use std::io::{self, Write};

use annotate_snippets::Level;
use anstyle::Style;

use super::{
    ANSWERS_HEADING, BoundsTable, NEAR_MISSES_HEADING, answer_cells, conclusion, near_miss_cells,
};
use crate::audit::results::{Audit, Check, GroupResult, Rating, SolutionRow};
use crate::diagnostic::Diagnostic;
use crate::judge::results::Verdict;
use crate::report::terminal::{
    BAD, BOLD, CAUTION, DIM, GOOD, diagnostic, safe, table, table_of_any_width,
};

/// With `quiet`, only the errors.
pub(crate) fn write(out: &mut dyn Write, audit: &Audit, quiet: bool) -> io::Result<()> {
    if !quiet {
        if !audit.measured.answers.is_empty() {
            table(out, "", ANSWERS_HEADING, audit.measured.answers.iter().map(answer_cells))?;
            writeln!(out)?;
        }
        bounds(out, &BoundsTable::of(&audit.measured))?;
        if !audit.measured.near_misses.is_empty() {
            let rows = audit.measured.near_misses.iter().map(near_miss_cells);
            table(out, "", NEAR_MISSES_HEADING, rows)?;
            writeln!(out)?;
        }
        solutions(out, &audit.measured.solutions)?;
    }
    findings(out, audit, quiet)?;
    if quiet { Ok(()) } else { checks(out, audit) }
}

pub(super) fn findings(out: &mut dyn Write, audit: &Audit, quiet: bool) -> io::Result<()> {
    for finding in audit.findings() {
        match finding.severity {
            Rating::Waived | Rating::Warning if quiet => {}
            Rating::Waived => {
                let detail = Diagnostic { help: None, ..finding.detail.clone() };
                let reason = finding.reason.as_deref().unwrap_or_default();
                let message = format!("{}\nwaived because: {reason}", detail.message.trim_end());
                diagnostic(
                    out,
                    Level::NOTE.with_name("waived"),
                    &Diagnostic { message, ..detail },
                )?;
            }
            Rating::Warning => diagnostic(out, Level::WARNING, &finding.detail)?,
            _ => diagnostic(out, Level::ERROR, &finding.detail)?,
        }
    }
    Ok(())
}

fn checks(out: &mut dyn Write, audit: &Audit) -> io::Result<()> {
    let row = |check: &Check| {
        let (style, word) = marked(check.status());
        [check.name.into(), format!("{style}{word}{style:#}"), safe(&check.summary)]
    };
    table(out, "", ["check", "result", ""], audit.checks.iter().map(row))?;
    let (style, _) = marked(audit.status());
    let conclusion = conclusion(audit);
    writeln!(out, "\n{BOLD}{}{BOLD:#}: the audit {style}{conclusion}{style:#}", audit.problem)
}

pub(super) fn marked(status: Rating) -> (Style, &'static str) {
    match status {
        Rating::Skipped => (DIM, "skipped"),
        Rating::Passed => (GOOD, "passed"),
        Rating::Waived => (DIM, "waived"),
        Rating::Warning => (CAUTION, "warning"),
        Rating::Error => (BAD, "error"),
        Rating::Incomplete => (BAD, "incomplete"),
    }
}

fn bounds(out: &mut dyn Write, bounds: &BoundsTable<'_>) -> io::Result<()> {
    if bounds.rows.is_empty() {
        return Ok(());
    }
    let cell = |(range, is_short): &(String, bool)| match is_short {
        true => format!("{BAD}{range} (!){BAD:#}"),
        false => range.clone(),
    };
    // More groups than this would not fit side by side.
    const WIDTH: usize = 4;
    for (page, groups) in bounds.groups.chunks(WIDTH).enumerate() {
        let heading: [_; WIDTH + 1] = std::array::from_fn(|at| match at {
            0 => "field",
            _ => groups.get(at - 1).copied().unwrap_or_default(),
        });
        let rows = bounds.rows.iter().map(|(field, cells)| {
            std::array::from_fn(|at| match at {
                0 => safe(field),
                _ => cells.get(page * WIDTH + at - 1).map(cell).unwrap_or_default(),
            })
        });
        table(out, "", heading, rows)?;
        writeln!(out)?;
    }
    Ok(())
}

fn solutions(out: &mut dyn Write, solutions: &[SolutionRow]) -> io::Result<()> {
    if solutions.is_empty() {
        return Ok(());
    }
    let row = |solution: &SolutionRow| {
        let (style, mark) = if solution.ok { (GOOD, "") } else { (BAD, " (!)") };
        let count = |(verdict, count): (&Verdict, _)| format!("{count} {verdict}");
        let mut cells = vec![
            solution.path.clone(),
            format!("{style}{}{mark}{style:#}", solution.verdict),
            crate::report::grade::score(solution.score),
        ];
        cells.extend(solution.groups.iter().map(group_cell));
        cells.push(format!("{} ms", solution.time_ms));
        cells.push(solution.cases.iter().map(count).collect::<Vec<_>>().join(", "));
        cells
    };
    let mut heading = vec!["solution", "verdict", "score"];
    heading.extend(solutions[0].groups.iter().map(|group| &*group.name).chain(["time", "cases"]));
    table_of_any_width(out, "", &heading, solutions.iter().map(row))?;
    writeln!(out)
}

/// As in `AC 30`.
fn group_cell(group: &GroupResult) -> String {
    let verdict = group.verdict.map_or("-", Verdict::code);
    let score = group.score.map(|score| format!(" {}", crate::report::grade::score(score)));
    let text = format!("{verdict}{}", score.unwrap_or_default());
    if group.ok { text } else { format!("{BAD}{text} (!){BAD:#}") }
}
