//! Ways to run the binary with less than a test has.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Resource, Rlimit, geteuid, setrlimit};
use walkdir::WalkDir;

use crate::scratch::{Run, Scratch};

const NOBODY: u32 = 65534;

/// Lowers a limit of the command's own process.
pub(super) fn cap(command: &mut Command, resource: Resource, most: u64) -> &mut Command {
    let limit = Rlimit { current: Some(most), maximum: Some(most) };
    // SAFETY: the closure makes one system call, and allocates nothing.
    unsafe { command.pre_exec(move || Ok(setrlimit(resource, limit)?)) }
}

pub(super) fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

/// A user for whom permissions count, which they do not for root.
pub(super) struct OrdinaryUser {
    /// Holds the binary, since the build folder may be out of that user's reach.
    home: Scratch,
}

impl OrdinaryUser {
    pub(super) fn new() -> Self {
        let home = Scratch::new();
        set_mode(&home.path(""), 0o777);
        // By another process, so that no thread of ours forks with the copy open for writing.
        let mut copy = Command::new("cp");
        copy.arg(env!("CARGO_BIN_EXE_caseforge")).arg(home.path("caseforge"));
        assert!(copy.status().unwrap().success());
        set_mode(&home.path("caseforge"), 0o755);
        Self { home }
    }

    pub(super) fn run(&self, scratch: &Scratch, line: &str) -> Run {
        let mut command = Command::new(self.home.path("caseforge"));
        command.args(line.split_whitespace()).current_dir(scratch.path(""));
        command.env("HOME", self.home.path("")).env("TMPDIR", self.home.path(""));
        command.env("CASEFORGE_CACHE_DIR", scratch.path(".cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if geteuid().is_root() {
            for entry in WalkDir::new(scratch.path("")) {
                lchown(entry.unwrap().path(), Some(NOBODY), Some(NOBODY)).unwrap();
            }
            command.uid(NOBODY).gid(NOBODY);
        }
        Run::of(&mut command, "")
    }
}
