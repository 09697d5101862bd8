//! The submissions as one machine found them, so that each of the others reads only its share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::pinned::Pinned;
use super::submissions::{self, Skipped, SubmissionFile};
use super::terms::Terms;
use crate::diagnostic::shown;
use crate::files::{self, versioned};
use crate::run::Languages;
use crate::workers::Workers;

const FORMAT: u32 = 1;

pub(super) struct SubmissionList<'a> {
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
    sources: Vec<(Pinned, String)>,
    /// By the number of their source.
    #[serde(default)]
    parts: BTreeMap<String, Vec<Pinned>>,
    skipped: Vec<Skipped>,
    places: Vec<std::ffi::OsString>,
}

impl<'a> SubmissionList<'a> {
    pub(super) fn find(
        paths: &[PathBuf],
        languages: &'a Languages,
        grader: Option<&crate::run::Grader>,
        workers: &Workers,
    ) -> Result<Self> {
        let (sources, skipped) = submissions::find(paths, languages, grader, workers)?;
        let real = |path: &PathBuf| path.canonicalize().ok();
        let roots: std::collections::HashSet<_> = paths.iter().filter_map(real).collect();
        // A link may lead out of its folder.
        let files = sources.iter().flat_map(|source| source.parts.iter().chain([&source.file]));
        let files = files.filter_map(|file| real(&file.path));
        let linked = files.filter(|file| !file.ancestors().any(|folder| roots.contains(folder)));
        let places = paths.iter().cloned().chain(linked).collect();
        Ok(Self { sources, skipped, places, terms: None })
    }

    pub(super) fn load(path: &Path, languages: &'a Languages) -> Result<Self> {
        let stored: Stored =
            versioned::load(path, FORMAT, "a list of submissions")?.with_context(|| {
                format!("expected a list of submissions in {}, found none", shown(path))
            })?;
        let source = |(number, (file, name)): (usize, (Pinned, String))| {
            let parts = stored.parts.get(&number.to_string()).cloned().unwrap_or_default();
            let language = languages.iter().find(|language| language.name == name);
            let language =
                language.with_context(|| format!("this machine has no language {name:?}"))?;
            Ok(SubmissionFile { file, parts, language })
        };
        Ok(Self {
            sources: stored.sources.into_iter().enumerate().map(source).collect::<Result<_>>()?,
            skipped: stored.skipped,
            places: stored.places.into_iter().map(Into::into).collect(),
            terms: Some(stored.terms),
        })
    }

    pub(super) fn save(&self, path: &Path, terms: &Terms) -> Result<()> {
        let source =
            |source: &SubmissionFile<'_>| (source.file.clone(), source.language.name.clone());
        let several = self.sources.iter().enumerate().filter(|(_, it)| !it.parts.is_empty());
        let body = Stored {
            parts: several.map(|(number, it)| (number.to_string(), it.parts.clone())).collect(),
            terms: terms.clone(),
            sources: self.sources.iter().map(source).collect(),
            skipped: self.skipped.clone(),
            places: self.places.iter().map(Into::into).collect(),
        };
        let record = versioned::Versioned { format: FORMAT, body };
        files::write_with(path, |file| Ok(serde_json::to_writer(file, &record)?))
    }
}
