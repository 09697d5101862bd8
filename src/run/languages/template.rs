//! The words of a command in the table, with placeholders such as `{source}`.

use std::ffi::{OsStr, OsString};

use serde::Deserialize;

use crate::diagnostic::suggestion;

const PLACEHOLDERS: &[&str] = &[
    "tool", "bin", "source", "name", "class", "dialect", "program", "scratch", "heap_mib",
    "runtime",
];

/// One word. Whatever is put into it, it stays one word.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(in crate::run) struct Template(Vec<Fragment>);

#[derive(Clone, Debug)]
enum Fragment {
    Text(String),
    Placeholder(&'static str),
}

/// What the placeholders stand for. One that has no value yet stands for nothing.
#[derive(Clone, Debug, Default)]
pub(in crate::run) struct Values(Vec<(&'static str, OsString)>);

impl Template {
    pub(super) fn literal(text: String) -> Self {
        Self(vec![Fragment::Text(text)])
    }

    pub(super) fn is_file_name(&self) -> bool {
        let plain = |piece: &Fragment| match piece {
            Fragment::Text(text) => !text.contains('/'),
            Fragment::Placeholder(name) => *name == "name",
        };
        self.0.iter().all(plain)
    }

    pub(super) fn starts_with(&self, placeholder: &str) -> bool {
        matches!(self.0.first(), Some(Fragment::Placeholder(name)) if *name == placeholder)
    }
}

impl TryFrom<String> for Template {
    type Error = String;

    /// Only a word in braces is a placeholder, so other braces need no escape.
    fn try_from(text: String) -> Result<Self, String> {
        let is_word = |name: &str| {
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        };
        let mut pieces = Vec::new();
        for (at, part) in text.split('{').enumerate() {
            match part.split_once('}').filter(|(name, _)| is_word(name)) {
                _ if at == 0 && part.is_empty() => {}
                _ if at == 0 => pieces.push(Fragment::Text(part.into())),
                None => pieces.push(Fragment::Text(format!("{{{part}"))),
                Some((name, rest)) => {
                    let known =
                        PLACEHOLDERS.iter().find(|&&known| known == name).ok_or_else(|| {
                            format!(
                                "unknown placeholder {{{name}}}; {}",
                                suggestion(name, PLACEHOLDERS)
                            )
                        })?;
                    pieces.extend([Fragment::Placeholder(known), Fragment::Text(rest.into())]);
                }
            }
        }
        Ok(Self(pieces))
    }
}

impl Values {
    pub(in crate::run) fn with(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        debug_assert!(PLACEHOLDERS.contains(&name));
        self.0.push((name, value.as_ref().into()));
        self
    }

    pub(in crate::run) fn get(&self, name: &str) -> &OsStr {
        self.0.iter().rfind(|(known, _)| *known == name).map_or(OsStr::new(""), |(_, value)| value)
    }

    pub(in crate::run) fn word(&self, template: &Template) -> OsString {
        let pieces = template.0.iter().map(|piece| match piece {
            Fragment::Text(text) => OsStr::new(text),
            Fragment::Placeholder(name) => self.get(name),
        });
        pieces.collect()
    }

    pub(in crate::run) fn words(&self, templates: &[Template]) -> Vec<OsString> {
        templates.iter().map(|template| self.word(template)).collect()
    }
}
