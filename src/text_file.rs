//! A file that people type, such as `problem.toml`, and errors that point into it.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail};
use caseforge_validators::{Location, decode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::ValueDeserializer;

use crate::diagnostic::{Diagnostic, suggestion};

pub(crate) struct TextFile {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

impl TextFile {
    /// Takes UTF-8 or UTF-16, with any line ends.
    pub(crate) fn decode(path: PathBuf, bytes: &[u8]) -> Result<Self> {
        let bytes = decode(bytes);
        match str::from_utf8(&bytes) {
            Ok(text) => Ok(Self { path, text: text.replace("\r\n", "\n").replace('\r', "\n") }),
            Err(error) => Err(Diagnostic::new(path, "expected UTF-8 text, found another encoding")
                .at(Location::of(&bytes, error.valid_up_to()..error.valid_up_to() + 1))
                .help("save the file as UTF-8")
                .into()),
        }
    }

    pub(crate) fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(&self.path, message).at(Location::of(self.text.as_bytes(), span))
    }

    /// An error at `span` of a TOML string's content.
    pub(crate) fn error_in_string(
        &self,
        string: &Spanned<String>,
        span: Range<usize>,
        message: String,
    ) -> Diagnostic {
        let whole = string.span();
        // Where the string has escapes, its offsets are not those of the file.
        let start = self.text[whole.clone()].find(string.get_ref()).map(|at| whole.start + at);
        self.error(start.map_or(whole, |start| start + span.start..start + span.end), message)
    }

    /// Parses TOML whose `format` key must be `format`.
    pub(crate) fn versioned_toml<T: DeserializeOwned>(&self, format: u32) -> Result<T> {
        // The version is checked first: a later one may have keys that this one does not know.
        let document =
            toml::de::DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))?;
        let found = document.get_ref().get("format").cloned();
        let found = found.map(|value| Spanned::<u32>::deserialize(ValueDeserializer::from(value)));
        match found.transpose().map_err(|error| self.toml_error(&error))? {
            Some(found) if *found.get_ref() == format => {}
            Some(found) => {
                let message = format!("expected format {format}, found format {}", found.get_ref());
                bail!(self.error(found.span(), message).help("a newer caseforge may read it"));
            }
            None => {
                let missing = Diagnostic::new(&self.path, "expected a `format` key, found none");
                bail!(missing.help(format!("make `format = {format}` the first line")));
            }
        }
        Ok(T::deserialize(toml::Deserializer::from(document))
            .map_err(|error| self.toml_error(&error))?)
    }

    /// Names the characters that word processors and Korean keyboards put in, which look right.
    fn syntax_error(&self, error: &toml::de::Error) -> Diagnostic {
        let line = self
            .text
            .get(error.span().unwrap_or_default().start..)
            .and_then(|rest| rest.lines().next());
        let help = line.unwrap_or_default().chars().find_map(|symbol| match symbol {
            '“' | '”' | '‘' | '’' => {
                Some(format!("`{symbol}` is a curly quote; type a straight one"))
            }
            _ if symbol.is_whitespace() && !symbol.is_ascii() => {
                Some(format!("U+{:04X} only looks like a space; type a plain one", symbol as u32))
            }
            _ => None,
        });
        Diagnostic { help, ..self.toml_error(error) }
    }

    fn toml_error(&self, error: &toml::de::Error) -> Diagnostic {
        let span = error.span().unwrap_or_default();
        // serde gives the known keys only as text: unknown field `x`, expected one of `a`, `b`
        let unknown = error.message().strip_prefix("unknown field `");
        let Some((key, known)) = unknown.and_then(|rest| rest.rsplit_once("`, expected")) else {
            return self.error(span, error.message());
        };
        let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
        self.error(span, format!("unknown key `{key}`")).help(suggestion(key, &known))
    }
}
