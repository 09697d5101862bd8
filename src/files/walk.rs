use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::natural_order;
use crate::diagnostic::Diagnostic;

/// What lies below a folder.
#[derive(Default)]
pub(crate) struct Listing {
    /// The regular files, in natural order.
    pub(crate) files: Vec<PathBuf>,
    /// What could not be looked into, and so may hide files.
    pub(crate) unreadable: Vec<Diagnostic>,
    /// Broken links, pipes and the like. Reading a pipe could wait for ever.
    pub(crate) irregular: Vec<PathBuf>,
    pub(crate) folders: Vec<PathBuf>,
}

/// What macOS and Windows leave in folders and archives, unasked.
pub(crate) fn is_clutter(name: &OsStr) -> bool {
    let names = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
        || name.as_encoded_bytes().starts_with(b"._")
}

/// Lists a folder recursively, through links, leaving out hidden files and clutter.
pub(crate) fn walk(folder: &Path) -> Listing {
    let wanted = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.is_hidden() && !is_clutter(entry.file_name())
    };
    let mut listing = Listing::default();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => listing.folders.push(entry.into_path()),
            Ok(entry) if entry.file_type().is_file() => listing.files.push(entry.into_path()),
            Ok(entry) => listing.irregular.push(entry.into_path()),
            // A link back to a folder above leads only to files that are listed anyway.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                if is_broken_link(path) {
                    listing.irregular.push(path.into());
                } else {
                    let reason =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    listing
                        .unreadable
                        .push(Diagnostic::new(path, format!("cannot read it: {reason}")));
                }
            }
        }
    }
    listing.files.sort_unstable_by(|left, right| natural_order(left, right));
    listing
}

/// Whether it leads to nothing, or round in a circle.
fn is_broken_link(path: &Path) -> bool {
    let is_circle = |error: std::io::Error| error.raw_os_error() == Some(libc::ELOOP);
    path.is_symlink() && path.try_exists().map_or_else(is_circle, |exists| !exists)
}
