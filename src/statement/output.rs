//! Writes statements to a file, and never over one that somebody else wrote or edited.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::{Statement, document, page, pdf};
use crate::cache::stamps;
use crate::diagnostic::shown;
use crate::files::{self, pairs::has_extension};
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
    let has_mark = |bytes: Vec<u8>| memchr::memmem::find(&bytes, MARK.as_bytes()).is_some();
    path.is_file() && files::read(path).is_ok_and(has_mark) && !stamps::is_edited(path)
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
    let (bytes, mut pictures) = match form {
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
    stamps::write_with(path, |file| file.write_all(&bytes))?;
    Ok(pictures.into_keys().collect())
}
