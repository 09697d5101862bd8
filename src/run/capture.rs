//! Nameless files: one that takes a program's output, and one that holds its input.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};

/// Unlike a pipe it needs no reader while the program runs, and the output limit applies to it.
#[derive(Debug)]
pub(crate) struct Capture(File);

impl Capture {
    pub(crate) fn new() -> Result<Self> {
        nameless_file().map(Self).context("cannot make a file for a program's output")
    }

    pub(crate) fn bytes(&self) -> Result<Vec<u8>> {
        self.tail(usize::MAX)
    }

    pub(crate) fn head(&self, count: usize) -> Result<Vec<u8>> {
        self.part(count, |_| 0)
    }

    /// The first and the last `count` bytes, on lines of their own if more lie between.
    pub(crate) fn ends(&self, count: usize) -> Result<Vec<u8>> {
        let mut bytes = self.part(2 * count + 1, |_| 0)?;
        if bytes.len() > 2 * count {
            bytes.truncate(count);
            bytes.extend(b"\n...".iter().chain(&self.tail(count)?));
        }
        Ok(bytes)
    }

    /// The last `count` bytes, or all if there are fewer.
    pub(crate) fn tail(&self, count: usize) -> Result<Vec<u8>> {
        self.part(count, |rest| rest)
    }

    /// `start` gives the offset from the number of bytes that are left out.
    fn part(&self, count: usize, start: fn(u64) -> u64) -> Result<Vec<u8>> {
        let read = || -> io::Result<Vec<u8>> {
            let size = self.0.metadata()?.len();
            let mut bytes = vec![0; size.min(count as u64) as usize];
            let start = start(size - bytes.len() as u64);
            self.0.read_exact_at(&mut bytes, start)?;
            Ok(bytes)
        };
        read().context("cannot read a program's output")
    }
}

impl AsFd for Capture {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// A file for one run to read, which costs a fraction of one with a name.
pub(crate) fn input_file(bytes: &[u8]) -> Result<File> {
    super::inherited::ensure_room(bytes.len())?;
    file_of(bytes).context("cannot make a file for a program's input")
}

#[cfg(target_os = "linux")]
fn file_of(bytes: &[u8]) -> io::Result<File> {
    use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
    use std::os::fd::AsRawFd;

    let file = File::from(memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    file.write_all_at(bytes, 0)?;
    // Landlock does not guard it. A seal against writing would keep older kernels from mapping it.
    fcntl_add_seals(&file, SealFlags::GROW | SealFlags::SHRINK)?;
    File::open(format!("/proc/self/fd/{}", file.as_raw_fd()))
}

#[cfg(not(target_os = "linux"))]
fn file_of(bytes: &[u8]) -> io::Result<File> {
    let file = tempfile::NamedTempFile::new()?;
    file.as_file().write_all_at(bytes, 0)?;
    File::open(file.path())
}

#[cfg(target_os = "linux")]
fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create(c"output", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}
