//! What `grade --transcript` shows.

use std::io::{self, Write};

use super::terminal::{BOLD, safe};
use crate::judge::results::Results;

pub(crate) fn transcripts(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    for submission in &results.submissions {
        for (case, run) in results.cases.iter().zip(&submission.runs) {
            let Some(transcript) = run.as_ref().and_then(|run| run.transcript.as_ref()) else {
                continue;
            };
            let (path, case) = (safe(&submission.path), safe(&case.name));
            writeln!(out, "\n{BOLD}{path} on {case}{BOLD:#} (< to the solution, > from it)")?;
            transcript.lines().try_for_each(|line| writeln!(out, "{}", safe(line)))?;
        }
    }
    Ok(())
}
