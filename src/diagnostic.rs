//! A message about a file, with the place in it and what to do.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use caseforge_validators::{Location, printable};

/// Something to tell the user about one file. As an error, it ends the command.
#[derive(Clone, Debug, Default, thiserror::Error)]
pub(crate) struct Diagnostic {
    pub(crate) path: PathBuf,
    pub(crate) location: Option<Location>,
    /// The field of the spec that is at fault.
    pub(crate) field: Option<String>,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    /// What the system refused, if that is the fault.
    pub(crate) io_kind: Option<io::ErrorKind>,
}

impl Diagnostic {
    pub(crate) fn new(path: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self { path: path.into(), message: message.into(), ..Self::default() }
    }

    /// `error` as it is if it is about a file already, and else about `path`.
    pub(crate) fn of_error(path: &Path, error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::new(path, format!("{error:#}")))
    }

    pub(crate) fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `path:line:column` is what editors and terminals link.
        let place = self.location.as_ref().map(|at| format!(":{}:{}", at.line, at.column));
        write!(formatter, "{}{}: {}", shown(&self.path), place.unwrap_or_default(), self.message)
    }
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(path.as_os_str().as_encoded_bytes())
}

/// A path for JSON. Bytes that are not UTF-8 become escapes, so that two such names stay apart.
pub(crate) fn stored_path(path: &Path) -> String {
    path.to_str().map_or_else(|| shown(path), Into::into)
}

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What to offer in place of an unknown `word`: the nearest choice, or all of them.
pub(crate) fn suggestion(word: &str, choices: &[&str]) -> String {
    match caseforge_validators::nearest(word, choices.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the choices are: {}", choices.join(", ")),
    }
}
