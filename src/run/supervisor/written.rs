//! How much a job has written. The kernel caps each file, but tells only the program, and Python
//! and the JVM ignore its signal. Nor does it cap their sum.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::system;
use crate::run::Profile;
use crate::run::wire::Request;

/// What a name costs, so that empty files are not free.
const ENTRY_BYTES: u64 = 512;
/// These two keep a measurement short.
const MOST_ENTRIES: usize = 10_000;
const MOST_DEPTH: usize = 64;
/// A compiler keeps assembly and objects beside its output.
const COMPILER_FACTOR: u64 = 4;

pub(super) struct Written {
    /// Standard output and error, where they are files.
    streams: Vec<File>,
    stream_limit: u64,
    /// `None` for a job that cannot open files.
    scratch: Option<PathBuf>,
    scratch_limit: u64,
}

impl Written {
    pub(super) fn to_streams(request: &Request, outputs: [&OwnedFd; 2]) -> io::Result<Self> {
        let mut streams = Vec::new();
        for output in outputs {
            let file = File::from(output.try_clone()?);
            if file.metadata()?.is_file() {
                streams.push(file);
            }
        }
        Ok(Self { streams, stream_limit: request.limits.output, scratch: None, scratch_limit: 0 })
    }

    /// What the scratch folder holds already does not count.
    pub(super) fn before(request: &Request, outputs: [&OwnedFd; 2]) -> io::Result<Self> {
        let scratch = PathBuf::from(&request.scratch);
        let factor = if request.profile == Profile::Compile { COMPILER_FACTOR } else { 1 };
        let allowance = request.limits.output.saturating_mul(factor).saturating_add(ENTRY_BYTES);
        let scratch_limit = size(&scratch).unwrap_or(0).saturating_add(allowance);
        Ok(Self { scratch: Some(scratch), scratch_limit, ..Self::to_streams(request, outputs)? })
    }

    pub(super) fn overflows_a_stream(&self) -> bool {
        let is_over = |file: &File| file.metadata().is_ok_and(|now| now.len() > self.stream_limit);
        self.streams.iter().any(is_over)
    }

    /// Whether some file may have grown to that size.
    pub(super) fn reaches(&self, bytes: u64) -> bool {
        let streams = self.streams.iter().filter_map(|file| Some(file.metadata().ok()?.len()));
        streams.chain(self.scratch.as_deref().and_then(size)).any(|size| size >= bytes)
    }

    /// Counts too the files that a `running` process has deleted and holds open.
    pub(super) fn overflows_scratch(&self, running: Option<Pid>) -> bool {
        let Some(scratch) = &self.scratch else { return false };
        let hidden = running.map_or(0, |process| system::deleted_bytes(process, scratch));
        size(scratch).is_none_or(|size| size.saturating_add(hidden) > self.scratch_limit)
    }
}

/// `None` if the tree is too large or deep to measure, or partly unreadable: it could hold anything.
fn size(top: &Path) -> Option<u64> {
    let (mut bytes, mut count) = (0u64, 0);
    let mut pending = vec![(top.to_owned(), 0)];
    while let Some((folder, depth)) = pending.pop() {
        for entry in unless_gone(fs::read_dir(folder)).ok()?.into_iter().flatten().flatten() {
            let Some(found) = unless_gone(entry.metadata()).ok()? else { continue };
            count += 1;
            if count > MOST_ENTRIES || depth == MOST_DEPTH {
                return None;
            }
            if found.is_dir() {
                pending.push((entry.path(), depth + 1));
            }
            let content = if found.is_file() { found.len() } else { 0 };
            bytes = bytes.saturating_add(ENTRY_BYTES + content);
        }
    }
    Some(bytes)
}

/// The program may remove things while they are being measured.
fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}
