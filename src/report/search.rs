//! What `stress` and `harden` show.

use std::io::{self, Write};

use anyhow::Result;
use caseforge_validators::printable;
use serde::Serialize;

use super::terminal::{BAD, BOLD, GOOD, safe, table};
use super::{console, json, picture};
use crate::diagnostic::{counted, shown, stored_path};
use crate::judge::results::Verdict;
use crate::problem::Problem;
use crate::search::harden::{Counts, Hardening};
use crate::search::{Find, ReferenceFailure, Stress};

const SHOWN_LINES: usize = 30;
const SHOWN_BYTES_PER_LINE: usize = 160;
const SHOWN_REASONS: usize = 5;

/// A find is drawn only up to this length. `show` draws a saved one of any.
const DRAWN_BYTES: usize = 2000;

fn failure_json(failure: &ReferenceFailure) -> serde_json::Value {
    serde_json::json!({
        "verdict": failure.verdict,
        "message": failure.message,
        "origin": failure.origin,
        "input": String::from_utf8_lossy(&failure.input),
        "path": failure.saved.as_deref().map(stored_path),
    })
}

fn reference_failure(out: &mut dyn Write, failure: &ReferenceFailure) -> io::Result<()> {
    write!(out, "{BAD}the reference fails{BAD:#} on a valid input ({}): ", failure.verdict)?;
    failure.message.lines().try_for_each(|line| writeln!(out, "{}", safe(line)))?;
    origin(out, &failure.origin, failure.first_length, &failure.input)?;
    text(out, "input", &failure.input)?;
    failure.saved.iter().try_for_each(|path| writeln!(out, "\nsaved as {}", shown(path)))
}

/// `repeat` is the command that makes the same search.
pub(crate) fn stress_json(stress: &Stress, repeat: &str) -> Result<()> {
    let find = stress.find.as_ref().map(|find| {
        serde_json::json!({
            "verdict": find.run.verdict,
            "message": find.run.message,
            "time_ms": find.run.time_ms,
            "origin": find.origin,
            "input": String::from_utf8_lossy(&find.input),
            "answer": String::from_utf8_lossy(&find.answer),
            "output": find.output.as_deref().map(String::from_utf8_lossy),
            "transcript": find.transcript,
            "path": find.saved.as_deref().map(stored_path),
        })
    });
    json::print(serde_json::json!({
        "ok": !stress.has_failure(), "tried": stress.tried, "reference_failure": stress.reference_failure.as_ref().map(failure_json),
        "found": find, "repeat": repeat, "warnings": stress.notes,
    }))
}

pub(crate) fn stress(problem: &Problem, stress: &Stress, repeat: &str) -> Result<()> {
    let tried = counted(stress.tried as usize, "input");
    if let Some(failure) = &stress.reference_failure {
        console::print(|out| reference_failure(out, failure))?;
    }
    let Some(find) = &stress.find else {
        return console::print(|out| match stress.longest {
            _ if stress.has_failure() => writeln!(out, "to repeat the search: {}", safe(repeat)),
            None => writeln!(out, "{GOOD}no difference{GOOD:#} on {tried}"),
            Some(longest) => writeln!(
                out,
                "no difference on {tried}, but it timed out on another, and the search then kept within {}",
                counted(longest as usize, "byte")
            ),
        });
    };
    console::print(|out| {
        stress.reference_failure.iter().try_for_each(|_| writeln!(out))?;
        headline(out, find, &tried)?;
        text(out, "input", &find.input)?;
        if let Some(transcript) = find.transcript.as_ref().filter(|_| stress.has_failure()) {
            text(out, "transcript (< to the solution, > from it)", transcript.as_bytes())?;
        }
        let Some(output) = find.output.as_ref().filter(|_| stress.solution_failure().is_some())
        else {
            return Ok(());
        };
        text(out, "expected", &find.answer)?;
        text(out, "printed", output)
    })?;
    if find.input.len() <= DRAWN_BYTES
        && let Ok(spec) = problem.spec()
        && let Ok(record) = spec.read(&find.input)
    {
        console::print(|out| writeln!(out))?;
        picture::terminal::print_case(problem, &record)?;
    }
    console::print(|out| {
        match &find.saved {
            Some(path) => writeln!(out, "\nsaved as {}, with its .out", shown(path))?,
            None => writeln!(out, "\n-o DIR saves the pair")?,
        }
        writeln!(out, "to repeat the search: {}", safe(repeat))
    })
}

fn headline(out: &mut dyn Write, find: &Find, tried: &str) -> io::Result<()> {
    match (find.run.verdict, &find.run.message) {
        (Verdict::Ac, _) | (_, None) => {
            writeln!(out, "{BOLD}{} ms{BOLD:#} at the slowest, among {tried}", find.run.time_ms)?
        }
        (verdict, Some(message)) => {
            write!(out, "{BAD}{verdict}{BAD:#} after {tried}: ")?;
            message.lines().try_for_each(|line| writeln!(out, "{}", safe(line)))?;
        }
    }
    origin(out, &find.origin, find.first_length, &find.input)
}

fn origin(out: &mut dyn Write, origin: &str, first_length: u64, input: &[u8]) -> io::Result<()> {
    let shrunk = (first_length > input.len() as u64)
        .then(|| format!(", shrunk from {first_length} bytes to {}", input.len()));
    writeln!(out, "from {}{}", safe(origin), shrunk.unwrap_or_default())
}

fn text(out: &mut dyn Write, title: &str, bytes: &[u8]) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{title}{BOLD:#}{}", if bytes.is_empty() { " nothing" } else { "" })?;
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    for line in lines.by_ref().take(SHOWN_LINES) {
        let cut = if line.len() > SHOWN_BYTES_PER_LINE { "…" } else { "" };
        writeln!(out, "{}{cut}", printable(&line[..line.len().min(SHOWN_BYTES_PER_LINE)]))?;
    }
    match lines.count() {
        0 => Ok(()),
        more => writeln!(out, "… and {}", counted(more, "more line")),
    }
}

pub(crate) fn hardening_json(hardening: &Hardening) -> impl Serialize {
    let failure = hardening.reference_failure.as_ref().map(failure_json);
    json::with_first("reference_failure", failure, hardening)
}

pub(crate) fn hardening(out: &mut dyn Write, hardening: &Hardening) -> io::Result<()> {
    if let Some(failure) = &hardening.reference_failure {
        reference_failure(out, failure)?;
        // With nothing else to show, a table of zeros would only distract.
        if hardening.cases.is_empty()
            && [&hardening.programs, &hardening.mutants] == [&Counts::default(); 2]
        {
            return Ok(());
        }
        writeln!(out)?;
    }
    for case in &hardening.cases {
        writeln!(out, "{BOLD}{}{BOLD:#} ({})", case.path, counted(case.bytes as usize, "byte"))?;
        if case.reference_is_suspect {
            writeln!(
                out,
                "  {BAD}the reference is suspect{BAD:#}: other programs agree on another answer here; check it by hand"
            )?;
        }
        for reason in case.reasons.iter().take(SHOWN_REASONS) {
            writeln!(out, "  {}", safe(reason))?;
        }
        if let Some(more @ 1..) = case.reasons.len().checked_sub(SHOWN_REASONS) {
            writeln!(out, "  … and {more} more, in its .desc file")?;
        }
    }
    let row = |(name, counts): (&str, &Counts)| {
        [
            name.into(),
            counts.caught_by_dataset.to_string(),
            counts.caught_by_new_case.to_string(),
            counts.no_difference_found.to_string(),
            counts.left_out.to_string(),
        ]
    };
    let rows =
        [("programs", &hardening.programs), ("mutants", &hardening.mutants)].into_iter().map(row);
    writeln!(out)?;
    let heading =
        ["", "caught by the dataset", "caught by a new case", "no difference found", "left out"];
    table(out, "", heading, rows)?;
    let cases = counted(hardening.cases.len(), "new case");
    writeln!(out, "\n{cases} after {}", counted(hardening.tried as usize, "input"))?;
    if !hardening.survivors.is_empty() {
        writeln!(
            out,
            "These mutants survive. Most such do the same as their original; any other needs a case:"
        )?;
    }
    for mutant in &hardening.survivors {
        writeln!(out, "  {}:{}: {}", safe(&mutant.path), mutant.line, safe(&mutant.change))?;
    }
    if hardening.programs.left_out + hardening.mutants.left_out > 0 {
        writeln!(out, "A larger --budget or --max-cases takes in those that were left out.")?;
    }
    Ok(())
}
