//! The submissions as one machine found them, so that each of the others reads only its share.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::pinned::Pinned;
use super::submissions::{Handin, Skipped, Sorted, SubmissionFile};
use super::terms::Terms;
use crate::diagnostic::shown;
use crate::download::{Download, Layout, Student};
use crate::files::{self, versioned};
use crate::run::Languages;

/// The binary that writes a list is the one that reads it.
const FORMAT: u32 = 2;

#[derive(Default)]
pub(super) struct SubmissionList<'a> {
    pub(super) layout: Option<Layout>,
    pub(super) absent: Vec<Student>,
    pub(super) sources: Vec<SubmissionFile<'a>>,
    pub(super) skipped: Vec<Skipped>,
    /// Where the submissions lie, which none of them may read.
    pub(super) places: Vec<PathBuf>,
    /// Those of the machine that wrote it down, if another did.
    pub(super) terms: Option<Terms>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    terms: Terms,
    /// Each with its other files and its language.
    sources: Vec<(Handin, Pinned, Vec<Pinned>, String)>,
    layout: Option<Layout>,
    absent: Vec<Student>,
    skipped: Vec<Skipped>,
    places: Vec<std::ffi::OsString>,
}

impl<'a> SubmissionList<'a> {
    pub(super) fn of(
        download: &Download,
        (sources, skipped): Sorted<'a>,
        linked: &[PathBuf],
    ) -> Self {
        let present: HashSet<_> =
            sources.iter().filter_map(|it| it.handin.student.as_ref()).collect();
        let absent = download.students.iter().filter(|it| !present.contains(it)).cloned().collect();
        let places = [&download.places, linked].concat();
        Self { sources, skipped, places, terms: None, layout: download.layout, absent }
    }

    pub(super) fn load(path: &Path, languages: &'a Languages) -> Result<Self> {
        let stored: Stored =
            versioned::load(path, FORMAT, "a list of submissions")?.with_context(|| {
                format!("expected a list of submissions in {}, found none", shown(path))
            })?;
        let source = |(handin, file, parts, name): (_, _, _, String)| {
            let language = languages.iter().find(|language| language.name == name);
            let language =
                language.with_context(|| format!("this machine has no language {name:?}"))?;
            Ok(SubmissionFile { handin, file, parts, language })
        };
        Ok(Self {
            sources: stored.sources.into_iter().map(source).collect::<Result<_>>()?,
            layout: stored.layout,
            absent: stored.absent,
            skipped: stored.skipped,
            places: stored.places.into_iter().map(Into::into).collect(),
            terms: Some(stored.terms),
        })
    }

    pub(super) fn save(&self, path: &Path, terms: &Terms) -> Result<()> {
        let source = |it: &SubmissionFile<'_>| {
            (it.handin.clone(), it.file.clone(), it.parts.clone(), it.language.name.clone())
        };
        let body = Stored {
            layout: self.layout,
            absent: self.absent.clone(),
            terms: terms.clone(),
            sources: self.sources.iter().map(source).collect(),
            skipped: self.skipped.clone(),
            places: self.places.iter().map(Into::into).collect(),
        };
        let record = versioned::Versioned { format: FORMAT, body };
        files::write_with(path, |file| Ok(serde_json::to_writer(file, &record)?))
    }
}

/// The files of these submissions to which a link leads out of the download.
pub(super) fn linked(download: &Download, sorted: &[Sorted<'_>]) -> Vec<PathBuf> {
    let real = |path: &PathBuf| path.canonicalize().ok();
    let roots: HashSet<_> = download.places.iter().filter_map(real).collect();
    let sources = sorted.iter().flat_map(|(sources, _)| sources);
    let files = sources.flat_map(|source| source.parts.iter().chain([&source.file]));
    let files = files.filter_map(|file| real(&file.path));
    files.filter(|file| !file.ancestors().any(|folder| roots.contains(folder))).collect()
}
