//! Keeps the cache within its size limit. What has gone unused for longest goes first.
//!
//! An entry that is needed for longer than one read is [`Held`]: by a shared lock on itself, or on
//! the folder of its kind. Nothing is removed without exclusive locks on both.

use std::fs::{self, File, FileTimes, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use walkdir::WalkDir;

use super::Cache;
use crate::files::{self, staging::Staging};

/// It holds an estimate of the size, which saves measuring it in every run.
const LEDGER: &str = "size-1";
const LEDGER_STEP: u64 = 256 << 10;

/// These tell an edited report or export from an untouched one, and take little room.
const KEPT: [&str; 5] = ["reports", "exports", "imports", "grades", "dataset-owners"];

/// A run's result is a thousandth of its program, and saves more. So these go first.
const BULKY: [&str; 3] = ["programs", "clean-files", "typed-cases"];

/// Each lock is an open file, and macOS allows 256 of those.
const MOST_LOCKS: usize = 150;

/// Without locks, only its age tells that nobody is using an entry.
const SURELY_IDLE: Duration = Duration::from_secs(24 * 3600);

/// Keeps an entry in the cache until it is dropped.
#[derive(Debug)]
pub(crate) struct Held {
    _lock: Option<(File, Arc<()>)>,
}

#[derive(Default, Serialize)]
pub(crate) struct Usage {
    pub(crate) entry_count: usize,
    pub(crate) bytes: u64,
}

struct Entry {
    path: PathBuf,
    /// Without its version.
    kind: String,
    bytes: u64,
    used: SystemTime,
}

/// Notes a use of a file. The time at which it was modified must stay.
pub(crate) fn touch(path: &Path) {
    let now = FileTimes::new().set_accessed(SystemTime::now());
    let _ = File::open(path).and_then(|file| file.set_times(now));
}

/// What a file or a folder takes on the disk.
pub(crate) fn size_of(path: &Path) -> u64 {
    let all =
        WalkDir::new(path).into_iter().flatten().filter_map(|it| it.path().symlink_metadata().ok());
    all.map(|it| it.len().max(it.blocks() * 512)).sum()
}

impl Cache {
    /// For a folder of a `kind`. It may have gone just before, so look at it afterwards.
    pub(crate) fn hold(&self, kind: &'static str, entry: &Path) -> io::Result<Held> {
        static OPEN: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
        let lock = File::open(entry)?;
        let _ = lock.set_modified(SystemTime::now());
        if Arc::strong_count(&OPEN) > MOST_LOCKS {
            self.hold_all(kind);
            return Ok(Held { _lock: None });
        }
        let _ = lock.lock_shared();
        Ok(Held { _lock: Some((lock, OPEN.clone())) })
    }

    /// Keeps every entry of a kind until the process ends.
    pub(crate) fn hold_all(&self, kind: &'static str) {
        let (folder, mut held) = (self.root.join(kind), crate::workers::locked(&self.held));
        if !held.contains_key(kind)
            && let Ok(lock) = fs::create_dir_all(&folder).and_then(|()| File::open(&folder))
        {
            let _ = lock.lock_shared();
            held.insert(kind, lock);
        }
    }

    /// Tells it of new bytes. It makes room now and then.
    pub(crate) fn grow(&self, bytes: u64) {
        if self.unrecorded.fetch_add(bytes, Relaxed) + bytes >= LEDGER_STEP {
            self.settle();
        }
    }

    /// A cache that cannot be trimmed costs only room.
    pub(super) fn settle(&self) {
        let added = self.unrecorded.swap(0, Relaxed);
        // With a tenth to spare, the next trimming is far off.
        let (mut is_due, goal) = (false, self.limit.0 / 10 * 9);
        if added > 0 {
            let _ = self.update_ledger(|old| {
                let size =
                    old.map(|old| old.saturating_add(added)).filter(|&it| it <= self.limit.0);
                is_due = size.is_none();
                size.unwrap_or(goal)
            });
        }
        if is_due {
            let size = self.trim(goal).1.bytes;
            let _ = self.update_ledger(|now| now.unwrap_or(goal).saturating_sub(goal) + size);
        }
    }

    fn update_ledger(&self, update: impl FnOnce(Option<u64>) -> u64) -> io::Result<()> {
        let path = self.root.join(LEDGER);
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        let (_, mut text) = (file.lock(), String::new());
        let _ = file.read_to_string(&mut text);
        let size = update(text.trim().parse().ok());
        file.rewind()?;
        file.set_len(0)?;
        writeln!(file, "{size}")
    }

    /// By kind, in order of their names.
    pub(crate) fn usage(&self) -> Vec<(String, Usage)> {
        let mut kinds = std::collections::BTreeMap::<_, Usage>::new();
        self.entries()
            .into_iter()
            .for_each(|it| kinds.entry(it.kind.clone()).or_default().add(&it));
        kinds.into_iter().collect()
    }

    /// Removes all that no process is using, and tells how much that was.
    pub(crate) fn clear(&self) -> Usage {
        let (removed, left) = self.trim(0);
        let _ = self.update_ledger(|_| left.bytes);
        removed
    }

    /// What it has removed, and what is left of the entries that may go.
    fn trim(&self, goal: u64) -> (Usage, Usage) {
        let mut entries = self.entries();
        entries.retain(|entry| !KEPT.contains(&&*entry.kind));
        entries.sort_by_key(|entry| entry.used);
        let (bulky, small): (Vec<_>, Vec<_>) =
            entries.iter().partition(|it| BULKY.contains(&&*it.kind));
        let total = |entries: &[&Entry]| entries.iter().map(|it| it.bytes).sum::<u64>();
        let (mut removed, mut left) = (Usage::default(), Usage::default());
        let for_small = (goal / 2).max(goal.saturating_sub(total(&bulky)));
        for (entries, most) in [(small, Some(for_small)), (bulky, None)] {
            let (most, mut size) =
                (most.unwrap_or(goal.saturating_sub(left.bytes)), total(&entries));
            for entry in entries {
                if size > most && entry.remove().is_ok() {
                    size -= entry.bytes;
                    removed.add(entry);
                } else {
                    left.add(entry);
                }
            }
        }
        (removed, left)
    }

    /// Only what is named as an entry, since the folder may be anybody's.
    fn entries(&self) -> Vec<Entry> {
        let is_hex = |name: &str, length| {
            name.len() == length && name.bytes().all(|it| it.is_ascii_hexdigit())
        };
        let walk = WalkDir::new(&self.root).min_depth(3).max_depth(3).into_iter().flatten();
        let entries = walk.filter_map(|entry| {
            let [kind, first, rest] =
                Vec::from_iter(entry.relative_path().to_str()?.split('/'))[..]
            else {
                return None;
            };
            let (kind, version) = kind.rsplit_once('-')?;
            (version.parse::<u32>().is_ok() && is_hex(first, 2) && is_hex(rest, 62))
                .then_some(())?;
            let about = entry.path().symlink_metadata().ok()?;
            // Measuring a folder may count as an access to it.
            let accessed = about.accessed().ok().filter(|_| about.is_file());
            let used = accessed.max(about.modified().ok())?;
            Some(Entry {
                kind: kind.into(),
                bytes: size_of(entry.path()),
                used,
                path: entry.path().into(),
            })
        });
        entries.collect()
    }
}

impl Entry {
    fn remove(&self) -> io::Result<()> {
        let kind = self.path.ancestors().nth(2).unwrap_or(&self.path);
        let is_idle = self.used.elapsed().is_ok_and(|age| age > SURELY_IDLE);
        let lock = |path: &Path| {
            let file = File::open(path)?;
            match file.try_lock() {
                Err(TryLockError::Error(_)) if is_idle => Ok(file),
                locked => locked.map(|()| file).map_err(io::Error::from),
            }
        };
        let _locks = [lock(kind)?, lock(&self.path)?];
        if !self.path.is_dir() {
            return fs::remove_file(&self.path);
        }
        // It leaves in one step, so that nobody finds a half of it.
        let staging = Staging::new(kind)?;
        fs::rename(&self.path, staging.path().join("old"))?;
        files::remove_whole(staging.path())
    }
}

impl Usage {
    fn add(&mut self, entry: &Entry) {
        (self.entry_count, self.bytes) = (self.entry_count + 1, self.bytes + entry.bytes);
    }
}
