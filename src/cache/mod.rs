//! The cache folder. Everything in it is keyed by content, so deleting it loses only time.

mod memo;
pub(crate) mod space;
pub(crate) mod stamps;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::{LazyLock, Mutex};
use std::{fs, io};

use anyhow::{Context, Result, anyhow};

use crate::diagnostic::shown;
use crate::files::Digest;
use crate::units::Size;
pub(crate) use memo::Memo;

const VARIABLE: &str = "CASEFORGE_CACHE_DIR";
const LIMIT_VARIABLE: &str = "CASEFORGE_CACHE_LIMIT";
const USUAL_LIMIT: Size = Size(4 << 30);

static CACHE: LazyLock<Result<Cache>> = LazyLock::new(Cache::open);

pub(crate) struct Cache {
    root: PathBuf,
    pub(crate) limit: Size,
    /// The bytes that it has gained since its ledger was written.
    unrecorded: AtomicU64,
    held: Mutex<HashMap<&'static str, fs::File>>,
}

impl Cache {
    /// Brings it within its limit at the end of a command, if that has used it.
    pub(crate) fn close() {
        if let Some(Ok(cache)) = LazyLock::get(&CACHE) {
            cache.settle();
        }
    }

    /// The folder that the environment names, or else the platform's. It is opened when first
    /// needed, since many commands work without one.
    pub(crate) fn get() -> Result<&'static Self> {
        CACHE.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    fn open() -> Result<Self> {
        let named = std::env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = named.or_else(|| Some(dirs::cache_dir()?.join("caseforge")));
        let root = &root.with_context(|| format!("found no cache folder; set {VARIABLE}"))?;
        let made = fs::create_dir_all(root).and_then(|()| root.canonicalize());
        let advice =
            || format!("cannot use {} as the cache; set {VARIABLE} to another folder", shown(root));
        let limit = std::env::var(LIMIT_VARIABLE).ok().filter(|text| !text.is_empty());
        let limit = limit.map_or(Ok(USUAL_LIMIT), |text| text.parse());
        let limit = limit.map_err(|why| anyhow!("in {LIMIT_VARIABLE}: {why}"))?;
        let (unrecorded, held) = Default::default();
        Ok(Self { root: made.with_context(advice)?, limit, unrecorded, held })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// Where an entry lives. `kind` carries the version of its layout, as in `runs-3`.
    pub(crate) fn entry(&self, kind: &str, key: Digest) -> PathBuf {
        let key = key.to_string();
        self.root.join(kind).join(&key[..2]).join(&key[2..])
    }
}

/// Makes the two folders that an entry lies in, removing any file that has taken their place.
pub(crate) fn make_folders(entry: &Path) -> io::Result<&Path> {
    for folder in entry.ancestors().skip(1).take(2).filter(|folder| folder.is_file()) {
        let _ = fs::remove_file(folder);
    }
    let parent = entry.parent().unwrap_or(entry);
    fs::create_dir_all(parent).map(|()| parent)
}

/// The same for an entry that is a file, whose own place a folder may have taken.
pub(crate) fn make_way_for_file(entry: &Path) -> io::Result<()> {
    if entry.is_dir() {
        let _ = fs::remove_dir_all(entry);
    }
    make_folders(entry).map(drop)
}
