//! Finds the submissions among files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::pinned::Pinned;
use crate::diagnostic::{counted, stored_path};
use crate::files::{self, io_error, natural_order};
use crate::run::{Language, Languages};
use crate::workers::Workers;

/// Far above any judge's limit, and small enough for a stray video not to be read.
const MAX_SOURCE_BYTES: u64 = 16 << 20;

pub(crate) struct SubmissionFile<'a> {
    pub(crate) file: Pinned,
    pub(crate) language: &'a Language,
}

/// A file that is no submission.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub(crate) path: String,
    pub(crate) reason: String,
}

/// The submissions in natural order, and the files that are none.
///
/// What cannot be read is an error: it may be somebody's submission.
pub(crate) fn find<'a>(
    paths: &[PathBuf],
    languages: &'a Languages,
    workers: &Workers,
) -> Result<(Vec<SubmissionFile<'a>>, Vec<Skipped>)> {
    let mut candidates = Vec::new();
    for path in paths {
        if !path.metadata().map_err(|error| io_error("read", path, &error))?.is_dir() {
            candidates.push(path.clone());
            continue;
        }
        let listing = files::walk(path);
        if let Some(unreadable) = listing.unreadable.into_iter().next() {
            return Err(unreadable.into());
        }
        candidates.extend(listing.files.into_iter().chain(listing.irregular));
    }
    let mut seen = HashSet::new();
    candidates
        .retain(|path| seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone())));
    candidates.sort_by(|left, right| natural_order(left, right));

    let examined =
        workers.map("reading submissions", &candidates, |path| examine(path, languages))?;
    let (mut sources, mut skipped) = (Vec::new(), Vec::new());
    for (path, examined) in candidates.iter().zip(examined) {
        match examined? {
            Ok(source) => sources.push(source),
            Err(reason) => skipped.push(Skipped { path: stored_path(path), reason }),
        }
    }
    ensure!(!candidates.is_empty(), "expected a submission, found no file; check the path");
    let example = skipped.first().map(|first| format!(" ({}: {})", first.path, first.reason));
    ensure!(
        !sources.is_empty(),
        "expected a submission, found {} that cannot be one{}; `caseforge doctor` lists the languages",
        counted(skipped.len(), "file"),
        example.unwrap_or_default()
    );
    Ok((sources, skipped))
}

/// The submission, or why the file is none.
fn examine<'a>(
    path: &Path,
    languages: &'a Languages,
) -> Result<Result<SubmissionFile<'a>, String>> {
    Ok(match path.metadata() {
        Ok(file) if file.len() > MAX_SOURCE_BYTES => Err("larger than 16 MiB".into()),
        Ok(file) if file.is_file() => {
            let (file, bytes) = Pinned::new(path)?;
            languages.identify(path, &bytes).map(|language| SubmissionFile { file, language })
        }
        _ => Err("a broken link, a pipe or a device".into()),
    })
}
