//! Workflow commands, which GitHub Actions shows as annotations on the files.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::console;
use super::terminal::safe_lines;
use crate::diagnostic::{Diagnostic, shown};

/// Prints each finding if this is a step of a workflow. Each comes with whether it is a mere warning.
pub(crate) fn annotate<'a>(
    stdout_is_data: bool,
    findings: impl Iterator<Item = (&'a Diagnostic, bool)>,
) -> Result<()> {
    match std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true") {
        true if stdout_is_data => console::eprint(|out| annotations(out, findings)),
        true => console::print(|out| annotations(out, findings))?,
        false => {}
    }
    Ok(())
}

fn annotations<'a>(
    out: &mut dyn Write,
    findings: impl Iterator<Item = (&'a Diagnostic, bool)>,
) -> io::Result<()> {
    let workspace = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    // GitHub shows only the first few, so none is spent on a repeat.
    let mut said = HashSet::new();
    for (detail, is_warning) in findings.filter(|(detail, _)| said.insert(detail.to_string())) {
        // GitHub wants paths from the top of the checkout, wherever the step runs.
        let absolute = std::path::absolute(&detail.path)?;
        let path = workspace
            .as_ref()
            .and_then(|top| absolute.strip_prefix(top).ok())
            .unwrap_or(&detail.path);
        let path = escaped(&shown(path)).replace(':', "%3A").replace(',', "%2C");
        let place =
            detail.location.as_ref().map(|at| format!(",line={},col={}", at.line, at.column));
        let level = if is_warning { "warning" } else { "error" };
        writeln!(
            out,
            "::{level} file={path}{}::{}",
            place.unwrap_or_default(),
            escaped(&safe_lines(&detail.message))
        )?;
    }
    Ok(())
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}
