//! Text for people.

use std::collections::HashSet;
use std::io::{self, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use caseforge_validators::printable;
use unicode_width::UnicodeWidthStr;

use crate::data::{Findings, Status};
use crate::diagnostic::{Diagnostic, shown};

pub(crate) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(crate) const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();

/// Text that may have come from a file, made safe for a terminal.
pub(crate) fn safe(text: &str) -> String {
    printable(text.as_bytes())
}

/// A whole message made [`safe`], with its lines kept.
pub(super) fn safe_lines(message: &str) -> String {
    let lines = message.trim_end().lines().map(|line| safe(&line.replace('\t', "    ")));
    lines.collect::<Vec<_>>().join("\n")
}

/// Aligned columns under a heading. Cells may be styled, and must be [`safe`].
pub(crate) fn table<const N: usize>(
    out: &mut dyn Write,
    indent: &str,
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]> + Clone,
) -> io::Result<()> {
    table_of_any_width(out, indent, &heading, rows.map(Vec::from))
}

/// The same where the data decide the columns.
pub(super) fn table_of_any_width(
    out: &mut dyn Write,
    indent: &str,
    heading: &[&str],
    rows: impl Iterator<Item = Vec<String>> + Clone,
) -> io::Result<()> {
    let width = |cell: &str| anstream::adapter::strip_str(cell).map(str::width).sum::<usize>();
    let dimmed = |title: &&str| {
        if title.is_empty() { String::new() } else { format!("{DIM}{title}{DIM:#}") }
    };
    let mut widths = vec![0; heading.len()];
    let mut rows = [heading.iter().map(dimmed).collect::<Vec<_>>()].into_iter().chain(rows);
    for row in rows.clone() {
        widths.iter_mut().zip(row).for_each(|(full, cell)| *full = width(&cell).max(*full));
    }
    rows.try_for_each(|row| {
        let padded = row
            .iter()
            .zip(&widths)
            .map(|(cell, full)| format!("{cell}{}", " ".repeat(full + 2 - width(cell))));
        writeln!(out, "{indent}{}", padded.collect::<String>().trim_end())
    })
}

/// A message with its place, the text there, and what to do.
pub(crate) fn diagnostic(
    out: &mut dyn Write,
    level: Level<'_>,
    detail: &Diagnostic,
) -> io::Result<()> {
    // Any lines after the first are some program's own words.
    let text = detail.to_string();
    let (title, quoted) = text.split_once('\n').unwrap_or((&text, ""));
    let mut group = Group::with_title(level.primary_title(safe(title)));
    if let Some(at) = &detail.location {
        let marked = AnnotationKind::Primary.span(at.marked.clone());
        group = group.element(Snippet::source(&at.excerpt).line_start(at.line).annotation(marked));
    }
    if !quoted.is_empty() {
        let lines: Vec<_> = quoted.lines().map(|line| safe(&line.replace('\t', "    "))).collect();
        group = group.element(Level::NOTE.message(lines.join("\n")));
    }
    group = group.elements(detail.help.iter().map(|help| Level::HELP.message(safe(help))));
    writeln!(out, "{}\n", Renderer::styled().render(&[group]))
}

/// The error that ended a command.
pub(crate) fn error(out: &mut dyn Write, error: &anyhow::Error) -> io::Result<()> {
    match error.downcast_ref::<Diagnostic>() {
        Some(detail) => diagnostic(out, Level::ERROR, detail),
        None => line(out, Level::ERROR, &format!("{error:#}")),
    }
}

pub(crate) fn line(out: &mut dyn Write, level: Level<'_>, message: &str) -> io::Result<()> {
    let group = Group::with_title(level.primary_title(safe(message)));
    writeln!(out, "{}", Renderer::styled().render(&[group]))
}

pub(crate) fn warning_lines(out: &mut dyn Write, warnings: &[String]) -> io::Result<()> {
    warnings.iter().try_for_each(|warning| line(out, Level::WARNING, warning))
}

/// Every file at fault, and every file that was fixed or removed.
pub(crate) fn faults(out: &mut dyn Write, findings: &Findings) -> io::Result<()> {
    // A program that cannot be built fails every case in the same words.
    let mut printed = HashSet::new();
    for file in &findings.files {
        match &file.detail {
            Some(detail) if !printed.insert(detail.to_string()) => {}
            Some(detail) if !file.status.is_ok() => diagnostic(out, Level::ERROR, detail)?,
            Some(first) if file.status == Status::Fixed => {
                writeln!(out, "{GOOD}fixed{GOOD:#} {}", safe(&first.to_string()))?;
            }
            _ if file.status == Status::Removed => writeln!(out, "removed {}", shown(&file.path))?,
            _ => {}
        }
    }
    Ok(())
}

/// `subject: 3 valid, 1 invalid`
pub(crate) fn summary(out: &mut dyn Write, subject: &str, findings: &Findings) -> io::Result<()> {
    writeln!(out, "{subject}: {}", counts(findings))
}

pub(super) fn counts(findings: &Findings) -> String {
    let mut statuses: Vec<_> = findings.files.iter().map(|file| file.status).collect();
    statuses.sort_unstable();
    let counts = statuses.chunk_by(PartialEq::eq).map(|same| {
        let style = if same[0].is_ok() { GOOD } else { BAD };
        format!("{style}{} {}{style:#}", same.len(), wording(same[0]))
    });
    counts.collect::<Vec<_>>().join(", ")
}

pub(crate) fn wording(status: Status) -> &'static str {
    match status {
        Status::Valid => "valid",
        Status::Correct => "correct",
        Status::Fixed => "fixed",
        Status::Written => "written",
        Status::Replaced => "replaced",
        Status::Unchanged => "unchanged",
        Status::Removed => "removed",
        Status::Invalid => "invalid",
        Status::MissingAnswer => "without an answer",
        Status::OrphanedAnswer => "without an input",
        Status::WrongAnswer => "wrong",
        Status::DifferentAnswer => "different and kept",
        Status::Edited => "edited",
        Status::Missing => "missing",
        Status::Outdated => "out of date",
        Status::Error => "failed",
    }
}
