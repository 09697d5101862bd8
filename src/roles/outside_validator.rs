//! A validator that is a program, or a `.ctd` file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use caseforge_validators::Location;

use super::call::{Call, Ran};
use super::{ByGroup, KATTIS_ACCEPTED, Protocol, Tool};
use crate::diagnostic::{Diagnostic, shown};
use crate::files::pairs::has_extension;
use crate::files::{self, Digest};
use crate::run::Ending;

pub(crate) struct OutsideValidator {
    pub(crate) tool: Arc<Tool>,
    /// Without one, the success of either protocol counts.
    pub(crate) protocol: Option<Protocol>,
    pub(crate) arguments: Vec<String>,
    pub(crate) groups: ByGroup,
    /// Whether it checks only what the spec cannot say, and assumes the rest.
    pub(crate) is_promise: bool,
}

impl OutsideValidator {
    /// Of the program, and of its settings.
    pub(super) fn keys(&self) -> Result<[Digest; 2]> {
        let program =
            if self.is_ctd() { Digest::of(&files::read(self.path())?) } else { self.tool.key()? };
        let settings = format!("{:?} {:?} {:?}", self.protocol, self.arguments, self.groups);
        Ok([program, Digest::of(settings.as_bytes())])
    }

    /// Whether it is told a case's group by `--group NAME`.
    pub(crate) fn takes_group(&self) -> Result<bool> {
        Ok(self.protocol != Some(Protocol::Kattis) && self.tool.mentions("testlib.h")?)
    }

    fn is_ctd(&self) -> bool {
        has_extension(&self.tool.path, "ctd")
    }

    pub(crate) fn path(&self) -> &Path {
        &self.tool.path
    }

    /// Why this program alone refuses the input, if it does.
    pub(crate) fn refusal(
        &self,
        path: &Path,
        bytes: &[u8],
        group: Option<&str>,
    ) -> Result<Option<Diagnostic>> {
        let ran = self.call(group)?.run(bytes)?;
        // A missing library says nothing about the input.
        let last_line = ran.stderr.lines().next_back().unwrap_or_default();
        let cannot_start = (ran.crashed || self.is_ctd())
            && ["ModuleNotFoundError", "ImportError"].iter().any(|it| last_line.starts_with(it))
            || self.is_ctd() && matches!(ran.outcome.ending, Ending::Exited(126 | 127));
        // Another draw would hide the crash, and the cases would avoid whatever causes it.
        let has_bug = self.is_promise && has_crashed_unasserted(&ran);
        let valid = match (ran.outcome.ending, self.protocol) {
            // To checktestdata, 2 is a fault in its program.
            (Ending::Exited(2), _) if self.is_ctd() => None,
            _ if ran.was_let_down() || cannot_start || has_bug => None,
            // An assertion may fail in a second thread.
            (Ending::Exited(_), _) if ran.crashed => Some(false),
            (Ending::Exited(status), Some(Protocol::Testlib)) => Some(status == 0),
            (Ending::Exited(status), Some(Protocol::Kattis)) => Some(status == KATTIS_ACCEPTED),
            (Ending::Exited(status), None) => Some(status == 0 || status == KATTIS_ACCEPTED),
            // Many validators refuse by a failed assertion.
            (Ending::Signalled(_), _) => Some(false),
            _ => None,
        };
        let valid = valid.ok_or_else(|| {
            let role = if self.is_promise { "promise" } else { "validator" };
            let message = format!("on {}, the {role} {}", shown(path), ran.failure());
            let help = "fix the crash; to refuse an input, exit with 1 or fail an assertion";
            Diagnostic {
                help: has_bug.then(|| help.into()),
                ..Diagnostic::new(self.path(), message)
            }
        })?;
        Ok((!valid).then(|| self.refused(path, bytes, &ran)))
    }

    fn call(&self, group: Option<&str>) -> Result<Call<'_>> {
        if self.is_ctd() {
            return self.tool.call_ctd();
        }
        let mut call = self.tool.call()?;
        let own = group.and_then(|group| self.groups.get(group)?.arguments.as_ref());
        call.arguments(own.unwrap_or(&self.arguments));
        if let Some(group) = group.filter(|_| own.is_none())
            && self.takes_group()?
        {
            call.arguments(["--group", group]);
        }
        Ok(call)
    }

    fn refused(&self, path: &Path, bytes: &[u8], ran: &Ran) -> Diagnostic {
        let printed = String::from_utf8_lossy(&ran.stdout[..ran.stdout.len().min(1000)]);
        let log = [&*ran.stderr, printed.trim()].into_iter().find(|log| !log.is_empty());
        let why = match log {
            Some(log) if !log.contains('\n') => format!(": {log}"),
            Some(log) => format!("\n{log}"),
            None => format!(", with {}", ran.outcome.ending),
        };
        let refusal = Diagnostic::new(path, format!("{} refuses it{why}", shown(&self.tool.path)));
        // testlib ends its message with the line.
        let line = ran
            .stderr
            .rsplit_once("(stdin, line ")
            .and_then(|(_, rest)| rest.split(')').next()?.parse::<usize>().ok());
        let start = line.and_then(|line| line.checked_sub(1)).map(|before| {
            bytes
                .split_inclusive(|&byte| byte == b'\n')
                .take(before)
                .map(<[u8]>::len)
                .sum::<usize>()
        });
        Diagnostic {
            location: start.map(|start| Location::of(bytes, start..bytes.len())),
            ..refusal
        }
    }
}

/// Whether a signal or an uncaught error has ended it, other than by a failed assertion.
fn has_crashed_unasserted(ran: &Ran) -> bool {
    match ran.outcome.ending {
        Ending::Signalled(signal) => signal != libc::SIGABRT,
        _ => ran.crashed && !ran.log.contains("AssertionError"),
    }
}

/// The program that runs a `.ctd` file.
pub(crate) fn ctd_interpreter() -> Result<PathBuf> {
    ["checktestdata", "pyctd"].into_iter().find_map(|name| which::which(name).ok()).context(
        "a .ctd file needs `checktestdata` or `pyctd` on the PATH; `pip install checktestdata` gives one",
    )
}
