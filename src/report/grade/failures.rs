//! Why a submission has failed, for the terminal.

use std::io::{self, Write};

use super::terminal::{indented, styled};
use super::{safe_lines, score};
use crate::diagnostic::counted;
use crate::judge::excerpt::Excerpt;
use crate::judge::results::{Results, Run, Submission, Verdict};
use crate::report::terminal::{BOLD, DIM, safe};

/// Unasked, only the first failing case of so many submissions is shown.
const UNASKED: usize = 3;

/// With `wanted`: every failing case and the source of the submissions whose path or student has that text.
pub(super) fn show(out: &mut dyn Write, results: &Results, wanted: Option<&str>) -> io::Result<()> {
    let failed =
        results.submissions.iter().filter(|it| ![Verdict::Ac, Verdict::Je].contains(&it.verdict));
    let Some(wanted) = wanted.map(str::to_lowercase) else {
        let ran =
            failed.filter(|it| it.failures().any(|(case, _)| results.cases[case].input.is_some()));
        ran.clone().take(UNASKED).try_for_each(|it| explain(out, results, it, 1))?;
        return match ran.count().saturating_sub(UNASKED) {
            0 => Ok(()),
            more => writeln!(
                out,
                "--explain shows {}, or --explain=NAME one\n",
                counted(more, "more failure")
            ),
        };
    };
    for submission in failed {
        let names = submission.student.iter().map(|it| &it.name).chain([&submission.path]);
        if names.into_iter().any(|name| name.to_lowercase().contains(&wanted)) {
            explain(out, results, submission, usize::MAX)?;
            let text = submission.source.clone().map(|text| Excerpt {
                line: 1,
                text,
                ..Excerpt::default()
            });
            text.iter().try_for_each(|text| {
                writeln!(out, "{BOLD}{}{BOLD:#}", safe(&submission.path))?;
                lines(out, "source", text)?;
                writeln!(out)
            })?;
        }
    }
    Ok(())
}

fn explain(
    out: &mut dyn Write,
    results: &Results,
    submission: &Submission,
    most: usize,
) -> io::Result<()> {
    let path = safe(&submission.path);
    if submission.verdict == Verdict::Ce {
        writeln!(out, "{} for {path}:", styled(Verdict::Ce))?;
        return indented(out, submission.message.as_deref().unwrap_or_default());
    }
    for (number, (case, run)) in submission.failures().take(most).enumerate() {
        let Some(case) = results.cases.get(case) else { continue };
        writeln!(out, "{} for {path} on {}:", styled(run.verdict), safe(&case.name))?;
        let groups = submission.groups.iter().filter(|_| number == 0);
        let groups =
            Vec::from_iter(groups.map(|it| {
                format!("{} {} of {}", safe(&it.name), score(it.score), score(it.points))
            }));
        if !groups.is_empty() {
            writeln!(out, "  {DIM}groups{DIM:#}    {}", groups.join(", "))?;
        }
        failure(out, case.input.as_ref(), run)?;
    }
    if let Some(shrunk) = &submission.shrunk {
        writeln!(out, "{} for {path} on a smaller input:", styled(shrunk.run.verdict))?;
        failure(out, Some(&shrunk.input), &shrunk.run)?;
    }
    Ok(())
}

fn failure(out: &mut dyn Write, input: Option<&Excerpt>, run: &Run) -> io::Result<()> {
    let message = safe_lines(run.message.as_deref().unwrap_or_default());
    message.lines().try_for_each(|line| writeln!(out, "  {line}"))?;
    input.map_or(Ok(()), |input| lines(out, "input", input))?;
    if let Some(difference) = &run.difference {
        lines(out, "expected", &difference.expected)?;
        lines(out, "output", &difference.output)?;
    }
    writeln!(out)
}

fn lines(out: &mut dyn Write, title: &str, excerpt: &Excerpt) -> io::Result<()> {
    let numbered = excerpt.text.lines().zip(excerpt.line..).map(|(line, number)| {
        let mark = if excerpt.marked == Some(number) { '>' } else { '|' };
        format!("{DIM}{number:>4}{DIM:#} {mark} {}", safe(&line.replace('\t', "    ")))
    });
    let last =
        if excerpt.text.is_empty() { Some("(nothing)") } else { excerpt.more.then_some("…") };
    for (at, line) in numbered.chain(last.map(|it| format!("       {it}"))).enumerate() {
        writeln!(out, "  {DIM}{:8}{DIM:#}{}", if at == 0 { title } else { "" }, line.trim_end())?;
    }
    Ok(())
}
