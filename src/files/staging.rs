//! Hidden files and folders in which work is done, before a rename puts it in its place.
//!
//! Each is locked while its process lives. So what a killed run has left can be told from the work
//! of another run, and the next to write in that folder removes it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use crate::workers::locked;

const PREFIX: &str = ".caseforge-staging-";

/// A folder that goes, with all that is still in it, when this is dropped.
pub(crate) struct Staging {
    path: PathBuf,
    /// A file of the same stem. Network file systems share the locks of files, not of folders.
    _lock: NamedTempFile,
}

impl Staging {
    /// Closed to other users, since its files may be meant for a private place.
    pub(crate) fn new(parent: &Path) -> io::Result<Self> {
        Self::with_mode(parent, 0o700)
    }

    pub(crate) fn with_mode(parent: &Path, mode: u32) -> io::Result<Self> {
        let lock = file(parent, 0o666)?;
        let path = lock.path().with_extension("d");
        fs::DirBuilder::new().mode(mode).create(&path)?;
        Ok(Self { path, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        let _ = super::remove_whole(&self.path);
    }
}

pub(super) fn file(parent: &Path, mode: u32) -> io::Result<NamedTempFile> {
    remove_leftovers(parent);
    // Until it is locked, another run may take it for a leftover.
    for _ in 0..100 {
        let file = tempfile::Builder::new().prefix(PREFIX).make_in(parent, |path| {
            File::options().write(true).create_new(true).mode(mode).open(path)
        })?;
        if file.as_file().lock().is_err() || file.path().exists() {
            return Ok(file);
        }
    }
    Err(io::Error::other("another program keeps removing new files here"))
}

/// Looks at each folder once, however many files are written to it. Where there are no locks,
/// nothing is removed.
pub(crate) fn remove_leftovers(parent: &Path) {
    static SEEN: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !locked(&SEEN).insert(parent.into()) {
        return;
    }
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()) {
            let _ = remove_if_abandoned(&entry.path());
        }
    }
}

fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    let lock = path.with_extension("");
    let lock = lock.is_file().then(|| File::open(lock)).transpose()?;
    lock.as_ref().map(File::try_lock_shared).transpose()?;
    super::remove_whole(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_in_progress_is_no_leftover() {
        let parent = tempfile::tempdir().unwrap();
        let (folder, file) =
            (Staging::new(parent.path()).unwrap(), file(parent.path(), 0o600).unwrap());
        for path in [folder.path(), file.path()] {
            assert!(remove_if_abandoned(path).is_err() && path.exists());
        }
    }
}
