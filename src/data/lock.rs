//! The lock on a dataset's folder. Where there are no locks, each goes ahead at once.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use crate::diagnostic::shown;
use crate::workers::Workers;

/// Lasts until it is dropped.
pub(crate) struct DatasetLock {
    _lock: Option<File>,
}

impl DatasetLock {
    pub(super) fn to_write(folder: &Path, workers: &Workers) -> Self {
        Self::take(folder, workers, File::try_lock, File::lock)
    }

    /// Keeps `gen` from changing an input while its old answer is read. Readers share the lock.
    pub(crate) fn to_read(folder: &Path, workers: &Workers) -> Self {
        Self::take(folder, workers, File::try_lock_shared, File::lock_shared)
    }

    fn take(
        folder: &Path,
        workers: &Workers,
        at_once: fn(&File) -> Result<(), TryLockError>,
        wait: fn(&File) -> io::Result<()>,
    ) -> Self {
        let reason = || format!("waiting for another run on {}", shown(folder));
        let lock = File::open(folder).ok().filter(|lock| {
            at_once(lock).is_ok() || workers.waiting(reason(), || wait(lock)).is_ok()
        });
        Self { _lock: lock }
    }
}
