//! Remembers many small results in one file, which a later run reads at once.
//!
//! Each is appended as it is found, so interrupted work resumes. A line carries its own checksum:
//! one that a crash or another writer has torn is dropped, and its work is done again.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cache, space};
use crate::files::Digest;

const CHECKSUM_LENGTH: usize = 16;

/// The least that a file takes on most disks.
const BLOCK: u64 = 4096;

pub(crate) struct Memo<T> {
    path: Option<PathBuf>,
    known: HashMap<Digest, T>,
}

impl<T: Serialize + DeserializeOwned> Memo<T> {
    /// With `fresh`, earlier results are passed over, and new ones supersede them.
    /// Without a usable cache, it knows nothing and keeps nothing.
    pub(crate) fn open(kind: &str, key: Digest, fresh: bool) -> Self {
        let path = Cache::get().ok().map(|cache| cache.entry(kind, key));
        let bytes = path.iter().filter(|_| !fresh).flat_map(fs::read).next().unwrap_or_default();
        path.iter().filter(|_| !bytes.is_empty()).for_each(|path| space::touch(path));
        let entry = |line: &[u8]| {
            let (stated, json) = line.split_at_checked(CHECKSUM_LENGTH)?;
            (stated == checksum(json).as_bytes()).then(|| serde_json::from_slice(json).ok())?
        };
        Self { path, known: bytes.split(|&byte| byte == b'\n').filter_map(entry).collect() }
    }

    pub(crate) fn get(&self, key: Digest) -> Option<&T> {
        self.known.get(&key)
    }

    /// A cache that cannot be written costs only time.
    pub(crate) fn remember(&self, key: Digest, result: &T) {
        let _ = self.append(key, result);
    }

    fn append(&self, key: Digest, result: &T) -> std::io::Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let json = serde_json::to_string(&(key, result))?;
        let open = || File::options().create(true).append(true).open(path);
        let mut file = open().or_else(|_| super::make_way_for_file(path).and_then(|()| open()))?;
        let is_new = file.metadata()?.len() == 0;
        Cache::get()
            .iter()
            .for_each(|it| it.grow(if is_new { BLOCK } else { 0 } + json.len() as u64));
        // The newline comes first, to close a torn line.
        file.write_all(format!("\n{}{json}", checksum(json.as_bytes())).as_bytes())
    }
}

/// A set of keys.
impl Memo<()> {
    pub(crate) fn contains(&self, key: Digest) -> bool {
        self.known.contains_key(&key)
    }

    pub(crate) fn insert(&self, key: Digest) {
        if !self.contains(key) {
            self.remember(key, &());
        }
    }
}

fn checksum(json: &[u8]) -> String {
    Digest::of(json).to_string()[..CHECKSUM_LENGTH].into()
}
