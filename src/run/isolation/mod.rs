//! Keeps a program to itself.
//!
//! In caseforge, a `Policy` turns each job into rules for files. They travel to the supervisor as a
//! descriptor, and there a `Confinement` binds the child to them and to a filter of system calls.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        mod linux;
        use linux as platform;
    }
    _ => {
        mod absent;
        use absent as platform;
    }
}

pub(crate) use platform::isolation_layers;
pub(super) use platform::{Confinement, Gate, Policy};

/// A call at which a fork server, or one of its copies, waits for its supervisor.
#[derive(Clone, Copy)]
pub(super) struct Stopped {
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    id: u64,
    pub(super) process: rustix::process::Pid,
    pub(super) call: Call,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(super) enum Call {
    /// The copy becomes the supervisor's child.
    Fork,
    DieWithParent,
    Receive,
    Other,
}

/// One means of protection, and whether this machine has it.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Layer {
    pub(crate) name: &'static str,
    pub(crate) active: bool,
    pub(crate) detail: String,
}

/// Does for a linker the `chmod` that it was not allowed. The job's processes are gone by now.
pub(super) fn mark_programs_executable(scratch: &Path) -> io::Result<()> {
    let entries = walkdir::WalkDir::new(scratch).into_iter().flatten();
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let mut start = [0; 4];
        let read = File::open(file.path()).and_then(|mut file| file.read_exact(&mut start));
        if read.is_ok() && (start == *b"\x7fELF" || start.starts_with(b"#!")) {
            fs::set_permissions(file.path(), Permissions::from_mode(0o755))?;
        }
    }
    Ok(())
}
