//! Tells whether somebody has edited a report since caseforge wrote it.
//!
//! A report's digest is kept twice. An extended attribute moves with the file, and the cache
//! outlives an editor that saves by replacing the file. It also knows a copy of another report.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Cache, make_way_for_file};
use crate::files::publish::{has_stamp, set_stamp};
use crate::files::{self, Digest};

const STAMP_KIND: &str = "report";
const CACHE_KIND: &str = "reports-1";

/// [`files::write_with`], with the stamp in place before the file is, so that a kill does no harm.
pub(crate) fn write_with(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    files::write_noting(path, content, |finished, place| {
        let Some(digest) = digest_of(finished) else { return };
        set_stamp(finished, STAMP_KIND, digest);
        for key in [digest, Digest::of_place(place)] {
            if let Some(entry) = entry(key) {
                let _ = make_way_for_file(&entry).and_then(|()| File::create(entry));
            }
        }
    })
}

/// False for a file that was never stamped.
pub(crate) fn is_edited(path: &Path) -> bool {
    let Some(digest) = digest_of(path) else { return false };
    let is_known = |key| entry(key).is_some_and(|entry| entry.is_file());
    let fits = has_stamp(path, STAMP_KIND, digest);
    let is_own = fits == Some(true) || is_known(digest);
    !is_own && (fits.is_some() || is_known(Digest::of_place(path)))
}

fn digest_of(path: &Path) -> Option<Digest> {
    path.is_file().then(|| Digest::of_file(path).ok())?
}

/// An empty file, which says that a report with this content or in this place was written.
fn entry(key: Digest) -> Option<PathBuf> {
    Some(Cache::get().ok()?.entry(CACHE_KIND, key))
}
