//! What a solution and the jury tell each other, in the form of a Kattis `.interaction` file.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::sync::Mutex;
use std::thread::Scope;

use anyhow::Result;

use super::Task;
use crate::run::{Capture, Job, Runner, Side};
use crate::workers::locked;

/// A solution may flood its interactor.
const MOST_BYTES: usize = 1 << 20;
/// How much of each end a report keeps.
const SHOWN_BYTES: usize = 2000;

#[derive(Default)]
pub(crate) struct Transcript(Mutex<Lines>);

#[derive(Default)]
struct Lines {
    text: Vec<u8>,
    /// Whose line has not ended yet.
    open: Option<Side>,
}

impl Transcript {
    /// Of one run, whatever its verdict.
    pub(crate) fn of(
        task: &Task,
        runner: &Runner,
        job: &Job,
        input: File,
        answer: &[u8],
    ) -> Result<Self> {
        let transcript = Self::default();
        task.run_passes(runner, job, input, answer, &Capture::new()?, Some(&transcript))?;
        Ok(transcript)
    }

    /// `None` if it was too long to keep.
    pub(crate) fn whole(&self) -> Option<Vec<u8>> {
        let mut lines = locked(&self.0);
        lines.end_line();
        (lines.text.len() < MOST_BYTES).then(|| lines.text.clone())
    }

    /// Its start and its end.
    pub(crate) fn abridged(&self) -> String {
        let is_whole = self.whole().is_some();
        let text = String::from_utf8_lossy(&locked(&self.0).text).into_owned();
        if text.len() <= 2 * SHOWN_BYTES {
            return text;
        }
        let start = &text[..text.floor_char_boundary(SHOWN_BYTES)];
        let start = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
        let end = &text[text.ceil_char_boundary(text.len() - SHOWN_BYTES)..];
        let end = end.split_once('\n').filter(|_| is_whole).map_or("", |(_, lines)| lines);
        format!("{start}\n…\n{end}")
    }

    pub(super) fn note(&self, from: Side, bytes: &[u8]) {
        let mut lines = locked(&self.0);
        let room = MOST_BYTES.saturating_sub(lines.text.len());
        for piece in bytes[..bytes.len().min(room)].split_inclusive(|&byte| byte == b'\n') {
            if lines.open != Some(from) {
                lines.end_line();
                lines.text.push(if from == Side::Solution { b'>' } else { b'<' });
            }
            lines.text.extend(piece);
            lines.open = (!piece.ends_with(b"\n")).then_some(from);
        }
    }

    pub(super) fn note_next_pass(&self) {
        let mut lines = locked(&self.0);
        lines.end_line();
        lines.text.extend(b"---\n");
    }

    /// A pipe with the same content, which is noted on its way.
    pub(super) fn tap<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        from: Side,
        mut pipe: PipeReader,
    ) -> io::Result<PipeReader> {
        let (tapped, mut onward) = io::pipe()?;
        scope.spawn(move || {
            let mut block = [0; 1 << 14];
            loop {
                match pipe.read(&mut block) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    Ok(0) | Err(_) => break,
                    Ok(count) => {
                        self.note(from, &block[..count]);
                        let _ = onward.write_all(&block[..count]);
                    }
                }
            }
        });
        Ok(tapped)
    }
}

impl Lines {
    fn end_line(&mut self) {
        self.text.extend(self.open.take().map(|_| b'\n'));
    }
}
