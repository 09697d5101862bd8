//! A nameless file that takes a program's output.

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

#[cfg(target_os = "linux")]
fn nameless_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create(c"output", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn nameless_file() -> io::Result<File> {
    tempfile::tempfile()
}
