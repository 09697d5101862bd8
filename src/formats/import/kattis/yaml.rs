//! A settings file of a package, which knows the keys that nobody has asked for.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::formats::import::importer::{Importer, points_in};
use crate::formats::import::notes::Change;

#[derive(Default)]
pub(super) struct Yaml {
    /// In the package. It is empty if there is no such file.
    pub(super) name: String,
    path: PathBuf,
    value: Value,
    asked: RefCell<BTreeSet<String>>,
}

impl Yaml {
    /// The first of these files that exists. Without one, no key is set.
    pub(super) fn open(importer: &Importer<'_>, names: &[&str]) -> Result<Self> {
        let Some(&name) = names.iter().find(|name| importer.tree.has(name)) else {
            return Ok(Self::default());
        };
        let file = importer.tree.text(name)?;
        let text = String::from_utf8(importer.with_constants(file.text.into()))?;
        let value: Value = serde_saphyr::from_str(&text).map_err(|error| {
            let reason = error.to_string();
            let reason = reason.lines().next().unwrap_or_default().trim_start_matches("error: ");
            Diagnostic::new(&file.path, format!("expected YAML: {reason}"))
        })?;
        ensure!(
            value.is_object() || value.is_null(),
            Diagnostic::new(&file.path, "expected lines of `key: value`")
        );
        Ok(Self { name: name.into(), path: file.path, value, asked: RefCell::default() })
    }

    /// `key` may be nested, as in `limits.memory`.
    pub(super) fn get(&self, key: &str) -> Option<&Value> {
        self.asked.borrow_mut().insert(key.into());
        key.split('.').try_fold(&self.value, |map, key| map.get(key)).filter(|it| !it.is_null())
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(text_of)
    }

    pub(super) fn words(&self, key: &str) -> Option<Vec<String>> {
        self.get(key).map(words_of)
    }

    pub(super) fn points(&self, key: &str) -> Result<Option<f64>> {
        let Some(text) = self.text(key).filter(|text| text != "unbounded") else { return Ok(None) };
        let absurd = || self.error(key, format!("expected 0 to 1e9, found {text:?}"));
        Ok(Some(points_in(&text).ok_or_else(absurd)?))
    }

    pub(super) fn error(&self, key: &str, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::new(&self.path, format!("`{key}`: {message}"))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.value.as_object().into_iter().flatten()
    }

    pub(super) fn note_unasked(&self, importer: &mut Importer<'_>) {
        let asked = self.asked.borrow();
        let keys =
            self.entries().filter(|(key, _)| !asked.contains(*key)).flat_map(|(key, value)| {
                let inner =
                    value.as_object().map(|map| map.keys().map(|inner| format!("{key}.{inner}")));
                inner.map_or(vec![key.clone()], Iterator::collect)
            });
        let keys: Vec<_> = keys.filter(|key| !asked.contains(key)).collect();
        importer.note_all(Change::LeftOut, &format!("keys of {}", self.name), &keys);
    }
}

pub(super) fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// A list, or a string of words.
pub(super) fn words_of(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().map(text_of).collect(),
        other => text_of(other).split_whitespace().map(Into::into).collect(),
    }
}
