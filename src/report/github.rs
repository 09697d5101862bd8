//! Workflow commands of GitHub Actions: caseforge's own annotations, and no others.
//!
//! The runner takes a line of either stream for a command if it starts with `::` after any
//! whitespace, or has `##[` anywhere. A CR ends a line too.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::console;
use super::terminal::safe_lines;
use crate::diagnostic::{Diagnostic, shown};
use crate::files::Digest;

/// The runner reads the two streams apart, so only time puts their lines in order.
const TIME_TO_READ: Duration = Duration::from_millis(250);

fn is_in_workflow() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Finds the bytes that complete the mark of a command.
#[derive(Default)]
struct Scanner {
    /// Whether the line has more than colons so far.
    has_text: bool,
    colons: usize,
    hashes: usize,
}

impl Scanner {
    fn completes_mark(&mut self, byte: u8) -> bool {
        let is_mark =
            byte == b':' && self.colons == 1 && !self.has_text || byte == b'[' && self.hashes >= 2;
        match byte {
            b'\n' | b'\r' => *self = Self::default(),
            b' ' => (self.hashes, self.has_text) = (0, self.has_text || self.colons > 0),
            b':' => (self.hashes, self.colons) = (0, self.colons + 1),
            b'#' => (self.hashes, self.has_text) = (self.hashes + 1, true),
            b'!'..=b'~' => (self.hashes, self.has_text) = (0, true),
            // .NET trims Unicode's spaces, and its comparisons may skip what is invisible.
            _ => {}
        }
        is_mark
    }
}

/// In a workflow, writes the last byte of each mark as an escape.
pub(super) struct Escaping<W> {
    out: W,
    prefix: &'static str,
    scanner: Option<Scanner>,
}

impl<W> Escaping<W> {
    pub(super) fn text(out: W) -> Self {
        Self { out, prefix: "\\x", scanner: is_in_workflow().then(Scanner::default) }
    }

    /// In JSON a mark can only be in a string, whose value an escape does not change.
    pub(super) fn json(out: W) -> Self {
        Self { prefix: "\\u00", ..Self::text(out) }
    }
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(scanner) = &mut self.scanner else { return self.out.write(bytes) };
        let mut escaped = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match scanner.completes_mark(byte) {
                true => write!(escaped, "{}{byte:02X}", self.prefix)?,
                false => escaped.push(byte),
            }
        }
        self.out.write_all(&escaped).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Data must keep its bytes. If it has a mark, standard error tells the runner to pass over it.
pub(super) fn with_commands_stopped<T>(data: &[u8], print: impl FnOnce() -> T) -> T {
    let mut scanner = Scanner::default();
    if !is_in_workflow() || !data.iter().any(|&byte| scanner.completes_mark(byte)) {
        return print();
    }
    // No data can hold its own digest, and so end the pause.
    let token = Digest::of(data);
    let _ = console::print_commands(true, &format!("::stop-commands::{token}\n"));
    std::thread::sleep(TIME_TO_READ);
    let printed = print();
    std::thread::sleep(TIME_TO_READ);
    let _ = console::print_commands(true, &format!("\n::{token}::\n"));
    printed
}

/// Prints each finding if this is a step of a workflow. Each comes with whether it is a mere warning.
pub(crate) fn annotate<'a>(
    stdout_is_data: bool,
    findings: impl Iterator<Item = (&'a Diagnostic, bool)>,
) -> Result<()> {
    match is_in_workflow() {
        true => console::print_commands(stdout_is_data, &annotations(findings)?),
        false => Ok(()),
    }
}

fn annotations<'a>(findings: impl Iterator<Item = (&'a Diagnostic, bool)>) -> Result<String> {
    let mut out = String::new();
    let workspace = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    // GitHub shows only the first few, so none is spent on a repeat.
    let mut log = HashSet::new();
    for (detail, is_warning) in findings.filter(|(detail, _)| log.insert(detail.to_string())) {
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
        let message = escaped(&safe_lines(&detail.message));
        writeln!(out, "::{level} file={path}{}::{message}", place.unwrap_or_default())?;
    }
    Ok(out)
}

/// The log shows an annotation too, and would take `##[` at the start of its lines for a mark.
fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A").replace("##[", "##\\x5B")
}
