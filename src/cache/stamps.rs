//! Tells whether somebody has edited a report since caseforge wrote it.
//!
//! A report's digest is kept twice. An extended attribute moves with the file, and the cache
//! outlives an editor that saves by replacing the file. It also knows a copy of another report.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::Memo;
use crate::files::publish::{History, OutputPath, has_stamp, set_stamp};
use crate::files::{self, Digest};

const STAMP_KIND: &str = "report";

/// [`files::write_with`], with the stamp in place before the file is, so that a kill does no harm.
pub(crate) fn write_with(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    files::write_noting(path, content, |finished, place| {
        let Some(digest) = digest_of(finished) else { return };
        set_stamp(finished, STAMP_KIND, digest);
        for key in [digest, Digest::of_place(place)] {
            memo(key).insert(key);
        }
    })
}

/// False for a file that was never stamped.
pub(crate) fn is_edited(path: &Path) -> bool {
    state_of(path) == Some(false)
}

/// False for a file that was never stamped too.
pub(crate) fn is_untouched(path: &Path) -> bool {
    state_of(path) == Some(true)
}

/// Whether a file is as it was stamped, if it ever was.
fn state_of(path: &Path) -> Option<bool> {
    let digest = digest_of(path)?;
    let is_known = |key| memo(key).contains(key);
    let fits = has_stamp(path, STAMP_KIND, digest);
    let is_own = fits == Some(true) || is_known(digest);
    (is_own || fits.is_some() || is_known(Digest::of_place(path))).then_some(is_own)
}

fn digest_of(path: &Path) -> Option<Digest> {
    path.is_file().then(|| Digest::of_file(path).ok())?
}

/// It says whether a report with this content or in this place was written.
fn memo(key: Digest) -> Memo<()> {
    Memo::open("reports-2", key, false)
}

/// The stamps of all that a command has published at one path.
pub(crate) struct Stamped(Memo<()>);

impl Stamped {
    /// Unlike other memos, it counts even where the cache is to be ignored.
    pub(crate) fn at(place: &OutputPath<'_>) -> Self {
        let key = Digest::of(place.real.as_os_str().as_encoded_bytes());
        Self(Memo::open(&format!("{}s-1", place.command), key, false))
    }
}

impl History for Stamped {
    fn knows(&self, _: &Path, _: &[u8], stamp: Digest) -> bool {
        self.0.contains(stamp)
    }

    fn add(&self, stamp: Digest) {
        self.0.insert(stamp);
    }
}
