//! What is known of an earlier export or import, beside the stamps on its files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::export::layout::{MARK, XML_MARK};
use crate::cache::stamps::Stamped;
use crate::files::pairs::RECORD_NAME;
use crate::files::publish::{History, OutputKind, OutputPath};
use crate::files::{self, Digest};
use crate::problem::dataset::{Dataset, Entry};

/// The files that start with [`MARK`].
pub(super) const MARKED_FILES: [&str; 5] =
    ["problem.yaml", "init.yml", "config.yaml", "config.yml", "task.yaml"];

pub(super) const DATA_FOLDER: &str = "data";

pub(super) struct Earlier {
    looks_like_output: bool,
    stamped: Stamped,
    /// What `gen` has added to an imported problem, if it has run there.
    generated: Option<HashSet<(PathBuf, Digest)>>,
}

impl Earlier {
    pub(super) fn at(place: &OutputPath<'_>, looks_like_output: bool) -> Self {
        let data = place.real.join(DATA_FOLDER);
        let has_dataset = looks_like_output
            && matches!(place.shape, OutputKind::Project(_))
            && data.join(RECORD_NAME).is_file();
        let generated = has_dataset.then(|| Dataset::load(&data).ok()?).flatten().map(|dataset| {
            let files = dataset.entries().flat_map(Entry::files);
            files.map(|(name, sum)| (name.into(), sum)).collect()
        });
        Self { looks_like_output, stamped: Stamped::at(place), generated }
    }
}

impl History for Earlier {
    fn looks_like_output(&self) -> bool {
        self.looks_like_output
    }

    fn knows(&self, name: &Path, content: &[u8], stamp: Digest) -> bool {
        let in_dataset = name.strip_prefix(DATA_FOLDER).ok().zip(self.generated.as_ref());
        self.stamped.knows(name, content, stamp)
            || in_dataset.is_some_and(|(name, generated)| {
                name == RECORD_NAME || generated.contains(&(name.into(), Digest::of(content)))
            })
    }

    fn add(&self, stamp: Digest) {
        self.stamped.add(stamp);
    }
}

pub(super) fn is_marked_export(folder: &Path) -> bool {
    let is_marked = |(name, mark): (&str, &str)| {
        let path = folder.join(name);
        path.is_file() && files::read(&path).is_ok_and(|text| text.starts_with(mark.as_bytes()))
    };
    let marks = MARKED_FILES.map(|name| (name, MARK));
    marks.into_iter().chain([("problem.xml", XML_MARK)]).any(is_marked)
        && !folder.join(".git").exists()
}

/// A flat export can have no mark. It holds nothing but numbered pairs.
pub(super) fn is_flat_export(folder: &Path) -> bool {
    let is_numbered = |name: &str| {
        name.split_once('.').is_some_and(|(number, extension)| {
            number.parse::<u32>().is_ok() && ["in", "out"].contains(&extension)
        })
    };
    fs::read_dir(folder).is_ok_and(|entries| {
        let mut names = entries.flatten().map(|entry| entry.file_name());
        names.all(|name| files::is_clutter(&name) || name.to_str().is_some_and(is_numbered))
    })
}
