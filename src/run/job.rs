//! What to run, and what came of it.

use std::ffi::OsString;
use std::fmt;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// One run of one program.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    /// The program, by its absolute path, and its arguments. No shell is involved.
    pub(crate) command: Vec<OsString>,
    /// The whole environment: nothing is inherited.
    pub(crate) environment: Vec<(OsString, OsString)>,
    /// The working folder, and the only place where the program may write.
    pub(crate) scratch: PathBuf,
    /// What it may read and execute, besides the scratch folder and the system's own files.
    pub(crate) readable: Vec<PathBuf>,
    pub(crate) profile: Profile,
    pub(crate) limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Profile {
    /// One process, with any threads.
    Run,
    /// May start processes. The limits cover them all.
    Compile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub(crate) cpu: Duration,
    /// CPU time and time asleep. Waiting for a core does not count.
    pub(crate) wall: Duration,
    /// Peak resident bytes. The stack may grow to this too.
    pub(crate) memory: u64,
    /// The most bytes in any file that it writes, standard output and error included, and in all
    /// that it adds to the scratch folder (four times as many for a compiler). Pipes have no cap.
    pub(crate) output: u64,
}

/// Files or pipes. Open an input file for reading only. A program can rewrite a `Capture`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Streams<'a> {
    pub(crate) stdin: BorrowedFd<'a>,
    pub(crate) stdout: BorrowedFd<'a>,
    pub(crate) stderr: BorrowedFd<'a>,
}

/// What one of two programs that talk with each other is given.
pub(crate) struct Pipes<'a> {
    pub(crate) side: Side,
    pub(crate) stdin: BorrowedFd<'a>,
    /// The only copy, so that the other side sees it close.
    pub(crate) stdout: OwnedFd,
    /// A socket to the other side's supervisor.
    pub(crate) partner: OwnedFd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Side {
    Solution,
    Interactor,
}

/// How a program that did start has fared. A failure to run it is an error instead.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) ending: Ending,
    /// User and system time.
    pub(crate) cpu: Duration,
    /// For a core, roughly.
    pub(crate) waited: Duration,
    /// Peak resident bytes.
    pub(crate) memory: u64,
    /// For a solution that may have failed: whether its interactor ended without seeing that.
    pub(crate) outlived_partner: bool,
}

/// A limit that was passed comes before the way in which the program then ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
}

const SIGNALS: &[(i32, &str, &str)] = &[
    (libc::SIGABRT, "SIGABRT", "aborted"),
    (libc::SIGALRM, "SIGALRM", "alarm clock"),
    (libc::SIGBUS, "SIGBUS", "bus error"),
    (libc::SIGFPE, "SIGFPE", "arithmetic error, such as division by zero"),
    (libc::SIGHUP, "SIGHUP", "hangup"),
    (libc::SIGILL, "SIGILL", "illegal instruction"),
    (libc::SIGINT, "SIGINT", "interrupted"),
    (libc::SIGKILL, "SIGKILL", "killed"),
    (libc::SIGPIPE, "SIGPIPE", "wrote to a closed pipe"),
    (libc::SIGSEGV, "SIGSEGV", "segmentation fault"),
    (libc::SIGSYS, "SIGSYS", "forbidden system call"),
    (libc::SIGTERM, "SIGTERM", "terminated"),
    (libc::SIGTRAP, "SIGTRAP", "trap"),
];

impl Ending {
    /// Whether another process, or the kernel for lack of memory, has ended it.
    pub(crate) fn is_kill(self) -> bool {
        matches!(self, Self::Signalled(libc::SIGKILL | libc::SIGTERM))
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Exited(status) => write!(f, "exit status {status}"),
            Self::Signalled(signal) => match SIGNALS.iter().find(|known| known.0 == signal) {
                Some((_, name, meaning)) => write!(f, "{name} ({meaning})"),
                None => write!(f, "signal {signal}"),
            },
            Self::CpuLimit => f.write_str("CPU time limit exceeded"),
            Self::WallLimit => f.write_str("wall time limit exceeded"),
            Self::MemoryLimit => f.write_str("memory limit exceeded"),
            Self::OutputLimit => f.write_str("output limit exceeded"),
        }
    }
}
