//! One run of a setter's program, and what it left.

use std::ffi::OsString;
use std::fs;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};

use crate::diagnostic::shown;
use crate::run::{
    Capture, Ending, Job, Limits, Outcome, Pipes, Program, Runner, Scratch, Streams, inherited,
    input_file,
};
use crate::units::{Size, Time};

/// How much of a program's standard error a message keeps.
const STDERR_BYTES: usize = 1000;

/// A run that is being set up: a scratch folder, and the job that will run in it.
pub(super) struct Call<'a> {
    pub(super) runner: &'a Runner,
    pub(super) program: Option<&'a Program>,
    pub(super) scratch: Scratch,
    pub(super) job: Job,
}

/// What a run left.
pub(super) struct Ran {
    pub(super) outcome: Outcome,
    pub(super) stdout: Vec<u8>,
    /// The end of standard error.
    pub(super) stderr: String,
    /// All of it that is searched for a verdict.
    pub(super) log: String,
    /// Whether an error that nothing caught has ended it.
    pub(super) crashed: bool,
    limits: Limits,
}

impl Call<'_> {
    pub(super) fn arguments(&mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) {
        self.job.command.extend(arguments.into_iter().map(Into::into));
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Puts a file where the program can read it.
    pub(super) fn file(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        inherited::ensure_room(content.len())?;
        let path = self.path(name);
        fs::write(&path, content).with_context(|| format!("cannot write {}", shown(&path)))?;
        Ok(path)
    }

    /// What the program wrote to a file, if it left a plain one. A link could lead anywhere.
    pub(super) fn left(&self, name: &str) -> Option<Vec<u8>> {
        let path = self.path(name);
        path.symlink_metadata().ok().filter(fs::Metadata::is_file).and_then(|_| fs::read(path).ok())
    }

    /// The names of the files that the program has written.
    pub(super) fn written(&self) -> Vec<PathBuf> {
        let is_data = |path: &PathBuf| {
            path.metadata().and_then(|it| it.modified()).is_ok_and(|it| it == UNIX_EPOCH)
        };
        let names =
            crate::files::walk(self.scratch.path()).files.into_iter().filter(|it| !is_data(it));
        names.filter_map(|path| Some(path.strip_prefix(self.scratch.path()).ok()?.into())).collect()
    }

    pub(super) fn run(&self, stdin: &[u8]) -> Result<Ran> {
        let stdin = input_file(stdin)?;
        let (stdout, stderr) = (Capture::new()?, Capture::new()?);
        let streams =
            Streams { stdin: stdin.as_fd(), stdout: stdout.as_fd(), stderr: stderr.as_fd() };
        let ran = self.ran(self.runner.run(&self.job, streams)?, &stderr)?;
        Ok(Ran { stdout: stdout.bytes()?, ..ran })
    }

    pub(super) fn talk(&self, pipes: Pipes<'_>) -> Result<Ran> {
        let stderr = Capture::new()?;
        self.ran(self.runner.talk(&self.job, pipes, stderr.as_fd())?, &stderr)
    }

    pub(super) fn ran(&self, outcome: Outcome, stderr: &Capture) -> Result<Ran> {
        let text = String::from_utf8_lossy(&stderr.ends(32 * STDERR_BYTES)?).into_owned();
        let crashed = self.program.is_some_and(|it| it.has_crashed(outcome.ending, &text));
        let text = self.program.map_or(text.clone(), |program| program.without_paths(&text));
        let excerpt = &text[text.ceil_char_boundary(text.len().saturating_sub(STDERR_BYTES))..];
        Ok(Ran {
            outcome,
            stdout: Vec::new(),
            stderr: excerpt.trim().into(),
            log: text,
            crashed,
            limits: self.job.limits,
        })
    }
}

impl Ran {
    /// The exit status, unless it crashed or met a limit.
    pub(super) fn status(&self) -> Option<i32> {
        match self.outcome.ending {
            Ending::Exited(status) if !self.crashed => Some(status),
            _ => None,
        }
    }

    /// Whether the machine may be to blame for a signal that ended it.
    pub(super) fn was_let_down(&self) -> bool {
        let ending = self.outcome.ending;
        let is_limited = || inherited::suspect(self.limits, ending).is_some();
        ending.is_kill() || matches!(ending, Ending::Signalled(_)) && is_limited()
    }

    /// How it ended and, from a new line, the end of its standard error.
    pub(super) fn failure(&self) -> String {
        let raise = "; if it needs that, raise `tool_time_limit` in problem.toml";
        let how = match self.outcome.ending {
            Ending::CpuLimit => {
                format!("was stopped after {} of CPU time{raise}", Time(self.limits.cpu))
            }
            Ending::WallLimit => format!("had not ended after {}{raise}", Time(self.limits.wall)),
            Ending::MemoryLimit => format!("used more than {} of memory", Size(self.limits.memory)),
            Ending::OutputLimit => format!("wrote more than {}", Size(self.limits.output)),
            Ending::Exited(0) if self.crashed => "lost a thread to an uncaught error".into(),
            ending => match inherited::suspect(self.limits, ending) {
                Some(limit) => format!("failed: {limit}"),
                None => format!("ended with {ending}"),
            },
        };
        format!("{how}\n{}", self.stderr).trim_end().into()
    }
}
