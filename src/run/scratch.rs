//! Working folders for jobs. They share one root, which stays locked while its caseforge lives.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use crate::diagnostic::shown;
use crate::workers::locked;

const PREFIX: &str = "caseforge-scratch-";
/// Made once the root is locked. A folder without it is never taken for a leftover.
const MARKER: &str = ".caseforge-scratch";

#[derive(Debug)]
pub(super) struct ScratchRoot {
    path: PathBuf,
    _lock: File,
    next: AtomicU64,
    /// Folders that were left empty. Making and removing one is much of a tiny run's cost.
    spare: Mutex<Vec<PathBuf>>,
    reuse: bool,
}

impl ScratchRoot {
    pub(super) fn new(reuse: bool) -> Result<Self> {
        let parent = std::env::temp_dir();
        let make = || -> io::Result<Self> {
            let parent = parent.canonicalize()?;
            remove_leftovers(&parent);
            let mut builder = tempfile::Builder::new();
            let folder = builder.prefix(PREFIX).permissions(private()).tempdir_in(parent)?;
            let lock = File::open(folder.path())?;
            lock.lock()?;
            File::create(folder.path().join(MARKER))?;
            let (next, spare) = Default::default();
            Ok(Self { path: folder.keep(), _lock: lock, next, spare, reuse })
        };
        make().with_context(|| {
            format!("cannot make a scratch folder in {}; set TMPDIR to another", shown(&parent))
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchRoot {
    fn drop(&mut self) {
        let _ = remove_tree(&self.path);
    }
}

/// An empty folder, whose contents go when this is dropped.
#[derive(Debug)]
pub(crate) struct Scratch {
    path: PathBuf,
    root: Arc<ScratchRoot>,
}

impl Scratch {
    pub(super) fn new(root: &Arc<ScratchRoot>) -> Result<Self> {
        if let Some(path) = locked(&root.spare).pop() {
            return Ok(Self { path, root: root.clone() });
        }
        let path = root.path.join(root.next.fetch_add(1, Ordering::Relaxed).to_string());
        fs::create_dir(&path).with_context(|| format!("cannot make {}", shown(&path)))?;
        Ok(Self { path, root: root.clone() })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.root.reuse && fs::read_dir(&self.path).is_ok_and(|mut all| all.next().is_none()) {
            locked(&self.root.spare).push(std::mem::take(&mut self.path));
        } else {
            let _ = remove_tree(&self.path);
        }
    }
}

fn private() -> Permissions {
    Permissions::from_mode(0o700)
}

fn remove_leftovers(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()) {
            let _ = remove_if_abandoned(&entry.path());
        }
    }
}

/// Removes a scratch root of this user's, unless it is still locked.
pub(super) fn remove_if_abandoned(root: &Path) -> io::Result<()> {
    let found = fs::symlink_metadata(root)?;
    let ours = found.is_dir() && found.uid() == rustix::process::geteuid().as_raw();
    if ours && root.join(MARKER).exists() {
        let lock = File::open(root)?;
        lock.try_lock()?;
        remove_tree(root)?;
    }
    Ok(())
}

/// Removes a tree of any depth and any modes, following no link. Inner folders are first moved to
/// the top, so neither paths nor the stack grow.
fn remove_tree(top: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(top)?.is_dir() {
        return fs::remove_file(top);
    }
    fs::set_permissions(top, private())?;
    let mut free_names =
        (0u64..).map(|n| top.join(format!("~{n}"))).filter(|name| name.symlink_metadata().is_err());
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            fs::set_permissions(&path, private())?;
            if folder != top {
                path = free_names.next().expect("the names never run out");
                fs::rename(entry.path(), &path)?;
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    fs::remove_dir(top)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_marked_and_unlocked_roots_are_leftovers() {
        let parent = tempfile::tempdir().unwrap();
        let [dead, live, other] = ["dead", "live", "other"].map(|name| {
            let root = parent.path().join(format!("{PREFIX}{name}"));
            fs::create_dir_all(root.join("~0/~1/~0")).unwrap();
            root
        });
        File::create(dead.join(MARKER)).unwrap();
        File::create(live.join(MARKER)).unwrap();
        std::os::unix::fs::symlink(&other, dead.join("~0/link")).unwrap();
        let lock = File::open(&live).unwrap();
        lock.lock().unwrap();
        remove_leftovers(parent.path());
        assert!(!dead.exists());
        assert!(live.join("~0/~1").exists() && other.join("~0/~1").exists());
    }
}
