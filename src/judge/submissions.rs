//! Finds the submissions among files and folders.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::own_solutions::is_program;
use super::pinned::Pinned;
use super::submission_parts;
use crate::diagnostic::{counted, stored_path};
use crate::files::{self, Digest, io_error, natural_order};
use crate::roles::{absolute, gather_among};
use crate::run::{Grader, Language, Languages, Source, is_header};
use crate::workers::Workers;

/// Far above any judge's limit, and small enough for a stray video not to be read.
const MAX_SOURCE_BYTES: u64 = 16 << 20;

pub(crate) struct SubmissionFile<'a> {
    pub(crate) file: Pinned,
    /// The other files of a submission of several, by their absolute paths.
    pub(crate) parts: Vec<Pinned>,
    pub(crate) language: &'a Language,
}

impl<'a> SubmissionFile<'a> {
    /// Of its one file, or over all of them.
    pub(super) fn sha256(&self) -> Digest {
        if self.parts.is_empty() {
            return self.file.sha256;
        }
        let entry = absolute(&self.file.path);
        let parts = self.parts.iter().map(|part| {
            let mut folders = entry.ancestors();
            let name = folders.find_map(|it| part.path.strip_prefix(it).ok()).unwrap_or(&part.path);
            Digest::of_parts([name.as_os_str().as_encoded_bytes(), part.sha256.as_ref()])
        });
        Digest::of_parts([self.file.sha256].into_iter().chain(parts))
    }

    /// Fails if a file is no longer as it was found.
    pub(super) fn ensure_unchanged(&self) -> Result<()> {
        self.parts.iter().chain([&self.file]).try_for_each(|file| file.open().map(drop))
    }

    pub(crate) fn source(&self) -> Result<Source<&'a Language>> {
        if self.parts.is_empty() {
            return Ok(Source::new(self.language, self.file.read()?));
        }
        let parts = self.parts.iter().map(|part| part.path.clone()).collect();
        let (source, _) = gather_among(&self.file.path, &parts)?;
        self.ensure_unchanged()?;
        Ok(source.in_language(self.language))
    }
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
    grader: Option<&Grader>,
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
    let (mut sources, mut reasons, mut spare) = (Vec::new(), Vec::new(), HashSet::new());
    for (path, examined) in candidates.iter().zip(examined) {
        let (mut source, mut is_spare) = examined?;
        if let Some(grader) = grader.filter(|_| source.is_ok()) {
            let mut own = grader.files.values().flatten();
            if !is_spare && own.any(|file| path.ends_with(&file.name)) {
                source = Err("the problem's own grader takes its place".into());
            }
            // No solution is a program by itself here, so none can pass for a part of another.
            is_spare = false;
        }
        spare.extend(is_spare.then(|| absolute(path)));
        reasons.push(source.map(|source| sources.push(source)).err());
    }
    let owners = submission_parts::assign(&mut sources, &spare, workers)?;
    let skipped = candidates.iter().zip(reasons).filter_map(|(path, reason)| {
        let owner = (!owners.is_empty()).then(|| owners.get(&absolute(path))).flatten();
        let reason =
            owner.map(|owner| format!("it is part of {}", stored_path(owner))).or(reason)?;
        Some(Skipped { path: stored_path(path), reason })
    });
    let skipped: Vec<_> = skipped.collect();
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

/// The submission, or why the file is none; and whether it could be a part of another.
fn examine<'a>(
    path: &Path,
    languages: &'a Languages,
) -> Result<(Result<SubmissionFile<'a>, String>, bool)> {
    Ok(match path.metadata() {
        Ok(file) if file.len() > MAX_SOURCE_BYTES => (Err("larger than 16 MiB".into()), false),
        Ok(file) if file.is_file() => {
            let (file, bytes) = Pinned::new(path)?;
            let language = languages.identify(path, &bytes);
            let is_spare = language.as_ref().map_or(is_header(path), |language| {
                let text = caseforge_validators::decode(&bytes);
                !is_program(&Source::alone(path.to_string_lossy(), text), language.syntax())
            });
            (
                language.map(|language| SubmissionFile { file, parts: Vec::new(), language }),
                is_spare,
            )
        }
        _ => (Err("a broken link, a pipe or a device".into()), false),
    })
}
