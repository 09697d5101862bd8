//! The keys of `problem.yaml` that say who made the problem, and its constants.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::yaml::{Yaml, text_of, words_of};
use crate::formats::import::importer::Importer;
use crate::formats::import::notes::Change;
use crate::problem::about::About;

pub(super) fn read(importer: &mut Importer<'_>, yaml: &Yaml) {
    let constants = yaml.get("constants").and_then(Value::as_object).into_iter().flatten();
    for (name, value) in constants.clone() {
        let variants = value.as_object().into_iter().flatten();
        importer
            .constants
            .extend(variants.map(|(variant, value)| (format!("{name}.{variant}"), text_of(value))));
        let plain = text_of(value.get("value").unwrap_or(value));
        importer
            .constants
            .extend([(format!("{name}.value"), plain.clone()), (name.clone(), plain)]);
    }
    let names: Vec<_> = constants.map(|(name, _)| name).collect();
    let filled = "programs, flags and statements hold the values of the constants";
    importer.note_all(Change::Changed, filled, &names);

    let license = yaml.text("license").map(|license| license.to_lowercase().into());
    importer.about = About {
        uuid: yaml.text("uuid"),
        version: yaml.text("version"),
        credits: typed(importer, "credits", credits(yaml)),
        source: typed(importer, "source", source(yaml)),
        license: typed(importer, "license", license),
        rights_owner: yaml.text("rights_owner"),
        embargo_until: yaml.text("embargo_until"),
        keywords: yaml.get("keywords").map(words_of).unwrap_or_default(),
        constants: typed(
            importer,
            "constants",
            yaml.get("constants").map(with_wide_integers_as_text),
        ),
    };
    // The keys may have been edited since the export, and then they decide.
    let agrees = |whole: &About| {
        let keys = whole.legacy_keys();
        let mut keys = keys.as_object().into_iter().flatten().filter(|(key, _)| *key != "uuid");
        keys.all(|(key, value)| yaml.text(key).as_deref() == value.as_str())
            && yaml.get("credits").is_none()
    };
    if let Some(whole) = importer.commented_about(super::MANIFEST).filter(agrees) {
        importer.about = About { uuid: importer.about.uuid.take(), ..whole };
    }
}

/// No verdict depends on these keys, so one that breaks the format only gets a note.
fn typed<T: DeserializeOwned + Default>(
    importer: &mut Importer<'_>,
    key: &str,
    value: Option<Value>,
) -> T {
    value.map_or(Ok(T::default()), serde_json::from_value).unwrap_or_else(|error| {
        importer.note(Change::LeftOut, format!("`{key}` of {}: {error}", super::MANIFEST));
        T::default()
    })
}

fn credits(yaml: &Yaml) -> Option<Value> {
    let legacy = yaml.get("author").map(|authors| match authors.as_str() {
        Some(names) => {
            let names = names.split(',').flat_map(|names| names.split(" and ")).map(str::trim);
            names.filter(|name| !name.is_empty()).collect()
        }
        None => list(authors),
    });
    Some(match yaml.get("credits") {
        None => json!({ "authors": legacy? }),
        Some(Value::Object(roles)) => {
            let role = |(role, people): (&String, &Value)| match people.as_object() {
                Some(languages) if role == "translators" => {
                    let lists = languages.iter().map(|(code, people)| (code.clone(), list(people)));
                    (role.clone(), lists.collect())
                }
                _ => (role.clone(), list(people)),
            };
            roles.iter().filter(|(_, people)| !people.is_null()).map(role).collect()
        }
        Some(authors) => json!({ "authors": list(authors) }),
    })
}

fn source(yaml: &Yaml) -> Option<Value> {
    let source = yaml.get("source")?;
    Some(match source {
        Value::Array(_) | Value::Object(_) => list(source),
        name => json!([{ "name": text_of(name), "url": yaml.text("source_url") }]),
    })
}

/// The format lets one item stand for a list of it.
fn list(value: &Value) -> Value {
    if value.is_array() { value.clone() } else { json!([value]) }
}

/// TOML has no integer from 2^63 on, and a float would round it.
fn with_wide_integers_as_text(value: &Value) -> Value {
    match value {
        Value::Object(map) => {
            map.iter().map(|(key, it)| (key.clone(), with_wide_integers_as_text(it))).collect()
        }
        _ if value.is_u64() && !value.is_i64() => value.to_string().into(),
        _ => value.clone(),
    }
}
