//! Standard output and standard error. All that a command prints passes through here.

use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::AutoStream;
use anstream::stream::RawStream;
use anyhow::{Context, Result};

use super::github::{self, Escaping};

/// Writes text to standard output, with its colours only where they are wanted.
pub(crate) fn print(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    quiet_on_closed_pipe(text(io::stdout().lock(), content))
}

/// Writes text to standard error. If that fails, there is nowhere to say so.
pub(crate) fn eprint(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let _ = text(io::stderr().lock(), content);
}

/// Writes JSON to standard output.
pub(crate) fn print_json(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    quiet_on_closed_pipe(buffered(Escaping::json(io::stdout().lock()), content))
}

/// Writes data to standard output, byte for byte.
pub(crate) fn print_raw(data: &[u8]) -> Result<()> {
    let write = || buffered(io::stdout().lock(), |out| out.write_all(data));
    quiet_on_closed_pipe(github::with_commands_stopped(data, write))
}

/// Writes caseforge's own workflow commands.
pub(super) fn print_commands(to_stderr: bool, commands: &str) -> Result<()> {
    if to_stderr {
        let _ = io::stderr().write_all(commands.as_bytes());
        return Ok(());
    }
    quiet_on_closed_pipe(buffered(io::stdout().lock(), |out| out.write_all(commands.as_bytes())))
}

fn text(
    stream: impl RawStream + 'static,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let colour = AutoStream::choice(&stream);
    // Colours are stripped first, since that may bring a command to the start of its line.
    let escaping: Box<dyn Write> = Box::new(Escaping::text(stream));
    buffered(AutoStream::new(escaping, colour), content)
}

fn buffered(
    stream: impl Write,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(stream);
    content(&mut out).and_then(|()| out.flush())
}

/// A reader such as `head` may leave early. The exit status still tells the result.
fn quiet_on_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}
