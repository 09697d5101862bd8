//! Tells whether somebody has edited a report since caseforge wrote it.
//!
//! A report's digest is kept twice. An extended attribute moves with the file, and the cache
//! outlives an editor that saves by replacing the file. It also knows a copy of another report.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustix::fs::{XattrFlags, getxattr, setxattr};

use super::{Cache, make_way_for_file};
use crate::files::{self, Digest};

const ATTRIBUTE: &str = "user.caseforge.report-1";
const CACHE_KIND: &str = "reports-1";

/// [`files::write_with`], with the stamp in place before the file is, so that a kill does no harm.
pub(crate) fn write_with(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    files::write_noting(path, content, |finished, place| {
        let Some(digest) = digest_of(finished) else { return };
        let _ = setxattr(finished, ATTRIBUTE, digest.as_ref(), XattrFlags::empty());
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
    let mut stored = [0; 32];
    let has_attribute = getxattr(path, ATTRIBUTE, &mut stored).is_ok();
    let is_own = stored == digest.as_ref() || is_known(digest);
    !is_own && (has_attribute || is_known(Digest::of_place(path)))
}

fn digest_of(path: &Path) -> Option<Digest> {
    path.is_file().then(|| Digest::of_file(path).ok())?
}

/// An empty file, which says that a report with this content or in this place was written.
fn entry(key: Digest) -> Option<PathBuf> {
    Some(Cache::open().ok()?.entry(CACHE_KIND, key))
}
