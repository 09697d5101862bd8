//! The submissions as a teacher or a jury has downloaded them: whose each file is, for which
//! problem, and in which attempt.

mod clics;
mod folders;
mod listing;
mod lms;
mod naming;
mod pattern;

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::archive::Quota;
use crate::files::staging::Staging;
use crate::run::Languages;
use listing::Lister;
pub(crate) use naming::{ProblemNames, key};
pub(crate) use pattern::Pattern;

/// A student or a team. Two of one name have different ids.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Student {
    pub(crate) name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
}

/// What states the owners. Without one, they are taken from the folders.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    Moodle,
    Canvas,
    Clics,
    Pattern,
}

/// Which problem a file is for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Problem(usize),
    /// Its name does not tell, for this reason. It may yet be a part of a program.
    Unclear(String),
    /// It is none of this grading's business, for this reason.
    Elsewhere(String),
}

pub(crate) struct Found {
    /// Where it can be read.
    pub(crate) path: PathBuf,
    /// What reports call it. A zip stands for a folder there.
    pub(crate) name: PathBuf,
    /// How many parts of the name are the user's argument.
    given: usize,
    /// Why it cannot be read, as for a damaged zip.
    pub(crate) flaw: Option<String>,
    pub(crate) student: Option<Student>,
    /// Of one student's attempts at a problem, the last in natural order is the latest.
    pub(crate) attempt: Option<String>,
    pub(crate) target: Target,
}

#[derive(Default)]
pub(crate) struct Download {
    /// In natural order of their names.
    pub(crate) files: Vec<Found>,
    /// Those that it knows of apart from their files.
    pub(crate) students: BTreeSet<Student>,
    pub(crate) layout: Option<Layout>,
    /// Where the files lie.
    pub(crate) places: Vec<PathBuf>,
    _unpacked: Option<Staging>,
}

pub(crate) struct Request<'a> {
    pub(crate) problems: &'a ProblemNames,
    pub(crate) languages: &'a Languages,
    pub(crate) pattern: Option<&'a Pattern>,
    pub(crate) quota: Quota,
    /// The folder in which zips are unpacked.
    pub(crate) room: &'a Path,
}

impl Download {
    /// Files and folders as they are, for one problem and of nobody.
    pub(crate) fn of_files(paths: &[PathBuf]) -> Result<Self> {
        Ok(Lister::list(paths, None)?.finish())
    }

    pub(crate) fn open(paths: &[PathBuf], request: &Request<'_>) -> Result<Self> {
        let mut lister = Lister::list(paths, Some(request))?;
        let is_source = |file: &Found| request.languages.identify(&file.name, b"").is_ok();
        let top = folders::wrappers(&lister.files, is_source);
        let layout = match request.pattern {
            Some(pattern) => Some(pattern.apply(&mut lister.files, top, request.problems)?),
            None if !lister.contests.is_empty() => {
                Some(clics::apply(&mut lister, request.problems)?)
            }
            None => lms::apply(&mut lister, top, request.problems)?,
        };
        if layout.is_none() {
            folders::apply(&mut lister, top, request.problems, is_source);
        }
        Ok(Self { layout, ..lister.finish() })
    }
}

impl Found {
    fn new(path: PathBuf, name: PathBuf, given: usize) -> Self {
        let (flaw, student, attempt) = Default::default();
        Self { path, name, given, flaw, student, attempt, target: Target::Problem(0) }
    }

    /// How far below the user's argument it lies.
    pub(crate) fn depth(&self) -> usize {
        self.parts().len() - self.given
    }

    fn parts(&self) -> Vec<String> {
        parts(&self.name)
    }
}

/// macOS stores accents and Korean syllables in pieces, and nobody else does.
fn parts(name: &Path) -> Vec<String> {
    let parts = name.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| part.as_os_str().to_string_lossy().nfc().collect()).collect()
}

fn is_zip(part: &str) -> bool {
    crate::files::pairs::has_extension(part.as_ref(), "zip")
}

/// A part of a name without its extension, if it is that of a file or a zip.
fn stem(parts: &[String], at: usize) -> &str {
    let part = &parts[at];
    let has_extension = at + 1 == parts.len() || is_zip(part);
    part.rsplit_once('.').filter(|_| has_extension).map_or(part, |(stem, _)| stem)
}
