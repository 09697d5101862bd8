//! A folder of problem folders.

use std::path::{Path, PathBuf};

use super::{Problem, manifest};
use crate::files::natural_order;

/// The problems directly in a folder that is no problem itself, in natural order.
pub(crate) fn problems_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut all = Vec::from_iter(visible.map(|entry| entry.path()));
    all.retain(|path| path.join(manifest::FILE_NAME).exists() && !Problem::is_named_by(folder));
    all.sort_by(|left, right| natural_order(left, right));
    all
}
