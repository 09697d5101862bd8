//! Compares one output with one answer, with no problem at hand.

use std::path::Path;

use anyhow::{Result, ensure};
use caseforge_validators::decode;

use super::{FileResult, Findings, Status};
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::roles::Comparison;

pub(crate) fn compare(checker: Comparison, output: &Path, answer: &Path) -> Result<Findings> {
    ensure!(
        !(files::is_stdin(output) && files::is_stdin(answer)),
        "standard input can be the output or the answer, but not both; name a file"
    );
    let (found, expected) = (files::read(output)?, files::read(answer)?);
    let result = match checker.compare(&decode(&expected), &decode(&found)) {
        Ok(()) => FileResult::plain(output, Status::Correct),
        Err(difference) => {
            let wrong = Diagnostic::new(output, format!("wrong answer: {}", difference.message));
            let location = Some(difference.location);
            FileResult::of(Status::WrongAnswer, Diagnostic { location, ..wrong })
        }
    };
    Ok(Findings::of(vec![result]))
}
