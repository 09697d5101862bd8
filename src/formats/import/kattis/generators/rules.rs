//! The cases that `generators.yaml` lists, under the names and with the seeds that BAPCtools gives them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;
use sha2::{Digest, Sha512};

use crate::formats::import::kattis::yaml::text_of;
use crate::formats::import::names::base;

const MAX_CASES: usize = 100_000;
const MAX_COUNT: i64 = 100;

/// The files of a case that may be typed in its rule.
pub(super) const FILE_KEYS: [&str; 11] = [
    "in",
    "ans",
    "out",
    "interaction",
    "yaml",
    "hint",
    "desc",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];
/// Keys that make a map a case, beside those.
const CASE_KEYS: [&str; 4] = ["generate", "copy", "count", "match"];
const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const INHERITED_KEYS: [&str; 3] = ["solution", "random_salt", "retries"];
const FOLDER_KEYS: [&str; 4] = ["data", "include", "generators", "version"];
/// The folders under `data/`, in the order in which their cases are numbered. Others follow.
const ROOTS: [&str; 6] =
    ["sample", "secret", "invalid_output", "invalid_answer", "invalid_input", "valid_output"];

/// What a folder hands down to its cases.
#[derive(Clone, Copy, Default)]
pub(super) struct Config<'a> {
    pub(super) solution: Option<&'a Value>,
    salt: Option<&'a Value>,
    pub(super) retries: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    /// A command, or a map.
    value: &'a Value,
    count: Option<i64>,
    pub(super) config: Config<'a>,
}

#[derive(Default)]
pub(super) struct Rules<'a> {
    /// By their paths from the package's root, without an extension.
    pub(super) cases: BTreeMap<String, Rule<'a>>,
    /// The settings files of groups, by their paths.
    pub(super) settings: Vec<(String, &'a Value)>,
    pub(super) unused_keys: BTreeSet<&'a str>,
    /// The paths of the cases and folders that `include` may mean by a key.
    by_key: HashMap<&'a str, Vec<String>>,
    /// Numbered cases are counted through all folders.
    last_number: usize,
    width: usize,
}

impl<'a> Config<'a> {
    fn within(self, value: &'a Value) -> Self {
        Self {
            solution: value.get("solution").or(self.solution),
            salt: value.get("random_salt").or(self.salt),
            retries: value.get("retries").map_or(self.retries, |count| count != 1),
        }
    }
}

impl<'a> Rule<'a> {
    pub(super) fn get(&self, key: &str) -> Option<&'a Value> {
        self.value.get(key).filter(|value| !value.is_null())
    }

    /// The path below `generators/` of the files to copy, without an extension.
    pub(super) fn copy(&self) -> Option<&'a str> {
        self.get("copy").map_or_else(|| self.value.as_str()?.strip_suffix(".in"), Value::as_str)
    }

    pub(super) fn command(&self) -> Option<&'a str> {
        let bare = || self.value.as_str().filter(|text| !text.ends_with(".in"));
        self.get("generate").map_or_else(bare, Value::as_str)
    }

    /// The words of a `command` whose constants have their values, as BAPCtools passes them.
    pub(super) fn words(&self, command: &str) -> Option<Vec<String>> {
        let command = match self.count {
            Some(count) => command.replace("{count}", &count.to_string()),
            None => command.into(),
        };
        let salt = self.config.salt.map(text_of).unwrap_or_default();
        let repeat = self.count.filter(|&count| count != 1);
        let repeat = repeat.map(|count| format!(":{}", i128::from(count) - 1)).unwrap_or_default();
        let sum = Sha512::digest(format!("{salt}{repeat}{}", command.trim()));
        let seed = (u32::from_be_bytes(*sum.last_chunk()?) % (1 << 31)).to_string();
        let seeds = regex_lite::Regex::new(r"\{seed(:[0-9]+)?\}").ok()?;
        // Python's shlex knows no comments here, so `#` is hidden from this one.
        let words = shlex::split(&command.replace('#', "\0"))?;
        let filled = |word: &String| {
            seeds.replace_all(word, &seed).replace("{name}", "testcase").replace('\0', "#")
        };
        Some(words.iter().map(filled).collect())
    }
}

impl<'a> Rules<'a> {
    pub(super) fn of(root: &'a Value) -> Result<Self, String> {
        if !root.is_null() && is_case(root) {
            return Err("expected a map with the key `data`".into());
        }
        let mut rules = Self { width: numbered_cases(root).to_string().len(), ..Self::default() };
        rules.add_folder("data", root, Config::default())?;
        Ok(rules)
    }

    fn add_folder(
        &mut self,
        path: &str,
        value: &'a Value,
        above: Config<'a>,
    ) -> Result<(), String> {
        let (config, included) = (above.within(value), self.included(path, value)?);
        self.note_keys(value, &[&FOLDER_KEYS, &GROUP_FILES]);
        for name in GROUP_FILES {
            self.settings.extend(value.get(name).map(|own| (format!("{path}/{name}"), own)));
        }
        let data = &value["data"];
        let is_maps = data.as_array().map_or(data.is_object() || data.is_null(), |items| {
            items.iter().all(|item| item.as_object().is_some_and(|map| map.len() == 1))
        });
        if !is_maps {
            return Err(format!(
                "{path}: expected `data` to be a map, or a list of maps with one key"
            ));
        }
        let mut entries = children(value);
        if !data.is_array() {
            let rank = |key: &str| ROOTS.iter().position(|root| *root == key && path == "data");
            entries.sort_by_key(|&(key, _)| (rank(key).unwrap_or(ROOTS.len()), key));
        }
        let width = entries.iter().filter(|(_, it)| !is_case(it)).count().to_string().len();
        let mut folders = 0;
        for (key, child) in entries {
            if key.contains('/') || key.starts_with('.') || key.is_empty() && !data.is_array() {
                return Err(format!("{path}: expected the name of a case or group, found {key:?}"));
            }
            let path_of = |number: usize, width: usize| match (data.is_array(), key) {
                (false, _) => format!("{path}/{key}"),
                (true, "") => format!("{path}/{number:0width$}"),
                (true, _) => format!("{path}/{number:0width$}-{key}"),
            };
            if !is_case(child) {
                folders += 1;
                self.add_folder(&path_of(folders, width), child, config)?;
                self.by_key.entry(key).or_default().push(path_of(folders, width));
                continue;
            }
            self.note_keys(child, &[&CASE_KEYS[..3], &FILE_KEYS]);
            let counts = counts(child).map_err(|error| format!("{path}/{key}: {error}"))?;
            for (count, ending) in counts {
                self.last_number += usize::from(data.is_array());
                let own = path_of(self.last_number, self.width) + &ending;
                self.by_key.entry(key).or_default().push(own.clone());
                self.add(own, Rule { value: child, count, config: config.within(child) })?;
            }
        }
        included.into_iter().try_for_each(|(name, rule)| self.add(format!("{path}/{name}"), rule))
    }

    fn add(&mut self, path: String, rule: Rule<'a>) -> Result<(), String> {
        if self.cases.len() == MAX_CASES {
            return Err(format!("expected at most {MAX_CASES} cases"));
        }
        match self.cases.insert(path.clone(), rule) {
            Some(_) => Err(format!("two cases are named {path}; rename one")),
            None => Ok(()),
        }
    }

    /// The earlier cases that a folder includes, by their names.
    fn included(&self, path: &str, value: &Value) -> Result<BTreeMap<String, Rule<'a>>, String> {
        let (keys, mut included) = (&value["include"], BTreeMap::<_, Rule<'_>>::new());
        let keys = keys.as_array().map_or(std::slice::from_ref(keys), Vec::as_slice);
        for key in keys.iter().filter(|key| !key.is_null()).map(text_of) {
            let Some([known]) = self.by_key.get(&*key).map(Vec::as_slice) else {
                let expected = "expected `include` to name exactly one earlier case or group";
                return Err(format!("{path}: {expected}, found {key:?}"));
            };
            // `0` is the character after `/`.
            let below = self.cases.range(format!("{known}/")..format!("{known}0"));
            for (own, rule) in self.cases.get_key_value(known).into_iter().chain(below) {
                let twin = included.insert(base(own).to_owned(), *rule);
                if twin.is_some_and(|twin| !std::ptr::eq(twin.value, rule.value)) {
                    return Err(format!(
                        "{path} includes two cases named {}; rename one",
                        base(own)
                    ));
                }
            }
        }
        Ok(included)
    }

    fn note_keys(&mut self, value: &'a Value, known: &[&[&str]]) {
        let keys = value.as_object().into_iter().flat_map(|map| map.keys()).map(String::as_str);
        let is_known =
            |key: &&str| INHERITED_KEYS.contains(key) || known.iter().any(|it| it.contains(key));
        self.unused_keys.extend(keys.filter(|key| !is_known(key)));
    }
}

fn is_case(value: &Value) -> bool {
    !value.is_object() || CASE_KEYS.iter().chain(&FILE_KEYS).any(|key| value.get(key).is_some())
}

fn children(folder: &Value) -> Vec<(&str, &Value)> {
    let data = &folder["data"];
    let maps = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
    maps.iter().filter_map(Value::as_object).flatten().map(|(key, it)| (&**key, it)).collect()
}

fn numbered_cases(folder: &Value) -> usize {
    let count = |(_, child)| match is_case(child) {
        true if folder["data"].is_array() => counts(child).map_or(0, |all| all.len()),
        true => 0,
        false => numbered_cases(child),
    };
    children(folder).into_iter().map(count).sum()
}

/// Each value of `{count}`, with what it adds to the case's name.
fn counts(case: &Value) -> Result<Vec<(Option<i64>, String)>, String> {
    let range = |first: i64, last: i64| {
        (last.checked_sub(first)? < MAX_COUNT).then(|| Vec::from_iter(first..=last))
    };
    let count = &case["count"];
    let values = match count {
        Value::Null => return Ok(vec![(None, String::new())]),
        Value::Array(items) => items.iter().map(Value::as_i64).collect(),
        Value::String(text) => (text.split_once("..="))
            .and_then(|(first, last)| range(first.parse().ok()?, last.parse().ok()?)),
        _ => count.as_i64().and_then(|last| range(1, last)),
    };
    let values = values.filter(|all| (1..=MAX_COUNT as usize).contains(&all.len())).ok_or_else(|| {
        format!("expected a `count` of 1 to {MAX_COUNT} cases, as in 5, [2, 3] or 2..=9, found {count}")
    })?;
    let span =
        values.iter().max().zip(values.iter().min()).map(|(most, least)| most.abs_diff(*least));
    let widths = values.iter().map(|value| value.to_string().len());
    let width = widths.max().filter(|_| span == Some(values.len() as u64 - 1)).unwrap_or(0);
    Ok(values.iter().map(|value| (Some(*value), format!("-{value:0width$}"))).collect())
}
