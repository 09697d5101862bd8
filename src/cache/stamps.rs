//! Tells whether somebody has edited a report since caseforge wrote it.
//!
//! A report's digest is kept twice. An extended attribute moves with the file, and the cache
//! outlives an editor that saves by replacing the file.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use rustix::fs::{XattrFlags, getxattr, setxattr};

use super::{Cache, Memo};
use crate::files::{self, Digest};

const ATTRIBUTE: &str = "user.caseforge.report-1";
const MEMO_KIND: &str = "reports-1";

/// [`files::write_with`], with the stamp in place before the file is, so that a kill does no harm.
pub(crate) fn write_with(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    files::write_noting(path, content, |finished, place| {
        let Some(digest) = digest_of(finished) else { return };
        let _ = setxattr(finished, ATTRIBUTE, digest.as_ref(), XattrFlags::empty());
        written_to(place).remember(digest, &());
    })
}

/// False for a file that was never stamped.
pub(crate) fn is_edited(path: &Path) -> bool {
    let Some(digest) = digest_of(path) else { return false };
    let (written, mut stored) = (written_to(path), [0; 32]);
    let has_attribute = getxattr(path, ATTRIBUTE, &mut stored).is_ok();
    let is_own = stored == digest.as_ref() || written.get(digest).is_some();
    !is_own && (has_attribute || !written.is_empty())
}

fn digest_of(path: &Path) -> Option<Digest> {
    path.is_file().then(|| Digest::of_file(path).ok())?
}

fn written_to(path: &Path) -> Memo<()> {
    Memo::open(
        Cache::open().ok().map(|cache| cache.entry(MEMO_KIND, Digest::of_place(path))),
        false,
    )
}
