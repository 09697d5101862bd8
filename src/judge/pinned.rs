//! A file that must stay as it was when its sum was taken.

use std::fs::{File, Metadata};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::cache::{self, Cache};
use crate::diagnostic::shown;
use crate::files::{self, Digest, io_error};

const COPIES: &str = "clean-files-1";

/// Runs are cached under these sums, so a file that is edited meanwhile must not be used.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pinned {
    #[serde(with = "any_name")]
    pub(crate) path: PathBuf,
    pub(crate) sha256: Digest,
    pub(crate) length: u64,
    /// Seconds and nanoseconds.
    modified: (i64, i64),
    /// The content, if it is in no file.
    #[serde(skip)]
    held: Option<Vec<u8>>,
}

impl Pinned {
    /// Gives the content too.
    pub(crate) fn new(path: &Path) -> Result<(Self, Vec<u8>)> {
        let (length, modified) =
            stamp(&path.metadata().map_err(|error| io_error("read", path, &error))?);
        let bytes = files::read(path)?;
        Ok((
            Self { path: path.into(), sha256: Digest::of(&bytes), length, modified, held: None },
            bytes,
        ))
    }

    /// Stands in for a file, and has no path.
    pub(crate) fn in_memory(bytes: &[u8]) -> Self {
        let (sha256, length) = (Digest::of(bytes), bytes.len() as u64);
        Self { path: PathBuf::new(), sha256, length, modified: (0, 0), held: Some(bytes.into()) }
    }

    /// A file in the cache with these bytes. Once it is there, no run rewrites it.
    pub(super) fn copy(bytes: &[u8], cache: &Cache) -> Result<Self> {
        let sha256 = Digest::of(bytes);
        cache.hold_all(COPIES);
        let path = cache.entry(COPIES, sha256);
        cache::space::touch(&path);
        let present = || Self::new(&path).ok().map(|(it, _)| it).filter(|it| it.sha256 == sha256);
        if let Some(copy) = present() {
            return Ok(copy);
        }
        cache.grow(bytes.len() as u64);
        let failed = |error| io_error("write", &path, &error);
        cache::make_way_for_file(&path).map_err(failed)?;
        // Where the file system has no locks, two runs at worst tell of a changed file.
        let lock = File::open(path.parent().unwrap_or(&path)).map_err(failed)?;
        let _ = lock.lock();
        present()
            .map_or_else(|| files::write(&path, bytes).and_then(|()| Ok(Self::new(&path)?.0)), Ok)
    }

    pub(super) fn open(&self) -> Result<File> {
        if let Some(bytes) = &self.held {
            return crate::run::input_file(bytes);
        }
        let file = File::open(&self.path).map_err(|error| io_error("read", &self.path, &error))?;
        let unchanged = stamp(&file.metadata()?) == (self.length, self.modified);
        ensure!(unchanged, "{} changed during grading; grade again", shown(&self.path));
        Ok(file)
    }

    pub(crate) fn read(&self) -> Result<Vec<u8>> {
        self.read_start(self.length)
    }

    pub(super) fn read_start(&self, most: u64) -> Result<Vec<u8>> {
        let length = self.length.min(most);
        if let Some(bytes) = &self.held {
            return Ok(bytes[..length as usize].into());
        }
        let mut bytes = Vec::with_capacity(length as usize + 1);
        let mut content = self.open()?.take(length);
        content.read_to_end(&mut bytes).map_err(|error| io_error("read", &self.path, &error))?;
        Ok(bytes)
    }
}

fn stamp(metadata: &Metadata) -> (u64, (i64, i64)) {
    (metadata.len(), (metadata.mtime(), metadata.mtime_nsec()))
}

/// serde refuses a path that is not UTF-8.
mod any_name {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(from).map(Into::into)
    }
}
