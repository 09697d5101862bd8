//! Writes statements to a file, and never over one that somebody else wrote or edited.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{Statement, document, page, pdf};
use crate::cache::stamps;
use crate::diagnostic::shown;
use crate::files::{self, Digest, pairs::has_extension};
use crate::run::Context;

/// In a comment of each form.
pub(super) const MARK: &str = "Written by caseforge from statement.md.";

#[derive(Clone, Copy)]
pub(crate) enum Form {
    Html,
    Latex,
    Pdf,
}

impl Form {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let forms = [("html", Self::Html), ("tex", Self::Latex), ("pdf", Self::Pdf)];
        match forms.into_iter().find(|(extension, _)| has_extension(path, extension)) {
            Some((_, form)) => Ok(form),
            None => {
                bail!("expected a file that ends in .html, .tex or .pdf, found {}", shown(path))
            }
        }
    }
}

/// Whether a file is an unedited rendering. Beside `statement.md` it is then no second source.
pub(crate) fn is_rendering(path: &Path) -> bool {
    let is_sealed = |bytes: Vec<u8>| {
        let at = after_mark(&bytes)?;
        let (found, rest) = bytes[at..].split_at_checked(seal(b"").len())?;
        Some(found == seal(&[&bytes[..at], rest].concat()).as_bytes())
    };
    path.is_file() && files::read(path).ok().and_then(is_sealed) == Some(true)
}

fn after_mark(bytes: &[u8]) -> Option<usize> {
    Some(memchr::memmem::find(bytes, MARK.as_bytes())? + MARK.len())
}

/// What follows the mark. Unlike a stamp it lasts through git, which may change the line ends.
fn seal(bytes: &[u8]) -> String {
    let kept = Vec::from_iter(bytes.iter().copied().filter(|&byte| byte != b'\r'));
    format!(" SHA-256 {}", Digest::of(&kept))
}

/// Gives the names of the pictures that it has put beside a LaTeX file.
pub(crate) fn write(
    path: &Path,
    contest: Option<&str>,
    statements: &[Statement<'_>],
    context: &Context,
) -> Result<Vec<String>> {
    let form = Form::of(path)?;
    let is_free = !path.metadata().is_ok_and(|old| old.is_dir() || old.len() > 0);
    ensure!(
        is_free || is_rendering(path),
        "{} exists, and is not an unedited rendering; name another file, or delete it",
        shown(path)
    );
    let (mut bytes, mut pictures) = match form {
        Form::Html => (page(contest, statements)?.into_bytes(), Default::default()),
        Form::Pdf => (pdf(&document(contest, statements)?, context)?, Default::default()),
        Form::Latex => document(contest, statements).map(|it| (it.text.into(), it.pictures))?,
    };
    pictures
        .retain(|name, new| !files::read(&path.with_file_name(name)).is_ok_and(|old| old == *new));
    for place in pictures.keys().map(|name| path.with_file_name(name)) {
        ensure!(
            place.symlink_metadata().is_err() || stamps::is_untouched(&place),
            "{} is in the way of a picture; write to another folder",
            shown(&place)
        );
    }
    for (name, bytes) in &pictures {
        stamps::write_with(&path.with_file_name(name), |file| file.write_all(bytes))?;
    }
    if let Some(at) = after_mark(&bytes) {
        bytes.splice(at..at, seal(&bytes).into_bytes());
    }
    files::write(path, &bytes)?;
    Ok(pictures.into_keys().collect())
}
