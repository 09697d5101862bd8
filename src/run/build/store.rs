//! Built programs in the cache.
//!
//! A build's key leads to a small record, and the record to a folder that is named for its own
//! content. Each appears by one rename and a sound folder is never changed, so processes can
//! share the cache, even while one rebuilds what another runs. Damage shows as a wrong name.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::cache::space::{self, Held};
use crate::cache::{self, Cache};
use crate::diagnostic::shown;
use crate::files::staging::{self, Staging};
use crate::files::{self, Digest, io_error};

const RECORDS: &str = "builds-3";
const FOLDERS: &str = "programs-1";

/// `F` is the digest of the folder in the cache, and the folder itself in a process.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Record<F = Folder> {
    Built(F),
    Failed(String),
}

/// It stays in the cache while any copy of this lives.
#[derive(Clone, Debug)]
pub(super) struct Folder {
    pub(super) path: PathBuf,
    content: Digest,
    _held: Arc<Held>,
}

pub(super) struct Store(pub(super) &'static Cache);

impl Store {
    /// The record, unless it or its folder is missing or damaged.
    pub(super) fn load(&self, key: Digest) -> Option<Record> {
        let path = self.0.entry(RECORDS, key);
        space::touch(&path);
        Some(match serde_json::from_slice(&fs::read(path).ok()?).ok()? {
            Record::Built(content) => Record::Built(self.hold(content)?),
            Record::Failed(message) => Record::Failed(message),
        })
    }

    pub(super) fn save(&self, key: Digest, record: &Record) -> Result<()> {
        let path = self.0.entry(RECORDS, key);
        cache::make_way_for_file(&path).map_err(|error| io_error("write", &path, &error))?;
        let record = match record {
            Record::Built(folder) => Record::Built(folder.content),
            Record::Failed(message) => Record::Failed(message.clone()),
        };
        files::write(&path, &serde_json::to_vec(&record)?)?;
        self.0.grow(space::size_of(&path));
        Ok(())
    }

    /// The folder with this content, if it is there and sound.
    fn hold(&self, content: Digest) -> Option<Folder> {
        let path = self.0.entry(FOLDERS, content);
        let held = self.0.hold(FOLDERS, &path).ok()?;
        (content_of(&path).ok()? == content).then(|| Folder { path, content, _held: held.into() })
    }

    /// Copies the plain files of a folder in.
    pub(super) fn install(&self, from: &Path) -> Result<Folder> {
        self.try_install(from)
            .with_context(|| format!("cannot store a program in {}", shown(self.0.root())))
    }

    fn try_install(&self, from: &Path) -> io::Result<Folder> {
        let content = content_of(from)?;
        // One place for all staging, so that any build tidies up after one that was killed.
        let all = self.0.root().join(FOLDERS);
        staging::remove_leftovers(&all);
        if let Some(folder) = self.hold(content) {
            return Ok(folder);
        }
        let target = self.0.entry(FOLDERS, content);
        let parent = cache::make_folders(&target)?;
        let staging = Staging::with_mode(&all, 0o777)?;
        for file in plain_files(from) {
            let file = file?;
            let copy = staging.path().join(file.relative_path());
            fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
            fs::copy(file.path(), &copy)?;
            let mode = if is_executable(&file)? { 0o755 } else { 0o644 };
            fs::set_permissions(&copy, fs::Permissions::from_mode(mode))?;
        }
        // It is held before it appears, or making room for it could remove it.
        let own = Folder {
            path: target.clone(),
            content,
            _held: self.0.hold(FOLDERS, staging.path())?.into(),
        };

        // A rename never replaces a folder with files in it, so of many writers one wins.
        if fs::rename(staging.path(), &target).is_ok() {
            self.0.grow(space::size_of(&target));
            return Ok(own);
        }
        // Without the lock, one process could take the folder that another has just fixed for the
        // damaged one. Where the file system has no locks, that risk is better than no cache.
        let lock = File::open(parent)?;
        let _ = lock.lock();
        if let Some(folder) = self.hold(content) {
            return Ok(folder);
        }
        // If this fails, so does the rename, which reports it.
        let _ = files::remove_whole(&target);
        fs::rename(staging.path(), &target)
            .map(|()| own)
            .or_else(|error| self.hold(content).ok_or(error))
    }
}

/// Links are left out: they could lead to what the compiler itself may not read.
fn plain_files(folder: &Path) -> impl Iterator<Item = io::Result<DirEntry>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let kept = entries.filter(|entry| entry.as_ref().map_or(true, |it| it.file_type().is_file()));
    kept.map(|entry| Ok(entry?))
}

fn is_executable(file: &DirEntry) -> io::Result<bool> {
    Ok(fs::metadata(file.path())?.permissions().mode() & 0o100 != 0)
}

fn content_of(folder: &Path) -> io::Result<Digest> {
    let mut parts = Vec::new();
    let mut piece = Vec::new();
    for file in plain_files(folder) {
        let file = file?;
        let name = file.relative_path().as_os_str().as_encoded_bytes();
        parts.push(Digest::of_parts([name, &[is_executable(&file)?.into()]]));
        // Piece by piece, as a precompiled header has a hundred megabytes.
        let file = File::open(file.path())?;
        while (&file).take(1 << 18).read_to_end(&mut piece)? > 0 {
            parts.push(Digest::of(&piece));
            piece.clear();
        }
    }
    Ok(Digest::of_parts(parts))
}
