//! Writes `problem.toml` as a person would.

use std::collections::BTreeMap;

use anyhow::Result;
use caseforge_validators::Checker;

use crate::formats::package::{Group, JuryProgram, Validator};
use crate::problem::about::About;
use crate::problem::groups::Scoring;
use crate::roles::{ByGroup, Protocol};

/// The plain keys, and the tables that must follow them.
#[derive(Default)]
pub(super) struct Manifest {
    keys: String,
    tables: String,
}

impl Manifest {
    pub(super) fn key(&mut self, key: &str, text: &str) {
        self.keys += &format!("{key} = {}\n", quoted(text));
    }

    pub(super) fn about(&mut self, about: &About) -> Result<()> {
        if *about != About::default() {
            self.tables += &format!("\n{}", toml::to_string(&BTreeMap::from([("about", about)]))?);
        }
        Ok(())
    }

    pub(super) fn built_in(&mut self, checker: Checker, by_group: &BTreeMap<String, Checker>) {
        if by_group.is_empty() {
            return self.key("checker", &checker.to_string());
        }
        self.program("[checker]", &checker.to_string(), None, &[]);
        for (group, own) in by_group {
            self.line(&group_key(group, "program"), quoted(&own.to_string()));
        }
    }

    /// `role` is `checker` or `interactor`.
    pub(super) fn jury(&mut self, role: &str, path: &str, jury: &JuryProgram) {
        self.program(&format!("[{role}]"), path, Some(jury.protocol), &jury.arguments);
        if jury.max_points != 1.0 {
            self.line("max_points", jury.max_points);
        }
        self.for_groups(&jury.groups);
    }

    pub(super) fn validator(&mut self, path: &str, validator: &Validator) {
        self.program("[[validators]]", path, validator.protocol, &validator.arguments);
        self.for_groups(&validator.groups);
    }

    pub(super) fn group(&mut self, group: &Group, recipes: &[String]) {
        self.tables += "\n[[group]]\n";
        self.line("name", quoted(&group.name));
        if let Some(points) = group.points {
            self.line("points", (points * 1e9).round() / 1e9);
            if group.scoring == Scoring::Sum {
                self.line("scoring", quoted("sum"));
            }
        }
        if !group.depends_on.is_empty() {
            self.line("depends_on", list(&group.depends_on));
        }
        let lines: String = recipes.iter().map(|line| format!("  {},\n", quoted(line))).collect();
        self.line("cases", if recipes.len() > 1 { format!("[\n{lines}]") } else { list(recipes) });
    }

    pub(super) fn text(&self) -> String {
        format!("format = 1\n{}{}", self.keys, self.tables)
    }

    fn program(
        &mut self,
        table: &str,
        path: &str,
        protocol: Option<Protocol>,
        arguments: &[String],
    ) {
        self.tables += &format!("\n{table}\n");
        self.line("program", quoted(path));
        if let Some(protocol) = protocol {
            self.line("protocol", quoted(protocol.name()));
        }
        if !arguments.is_empty() {
            self.line("arguments", list(arguments));
        }
    }

    fn for_groups(&mut self, groups: &ByGroup) {
        for (group, own) in groups {
            if let Some(arguments) = &own.arguments {
                self.line(&group_key(group, "arguments"), list(arguments));
            }
            if let Some(points) = own.max_points {
                self.line(&group_key(group, "max_points"), points);
            }
        }
    }

    fn line(&mut self, key: &str, value: impl std::fmt::Display) {
        self.tables += &format!("{key} = {value}\n");
    }
}

/// A line that gives these very words back: no brace in them sweeps.
pub(super) fn recipe<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let word =
        |word: &str| match word.contains(|it: char| "{}'\"".contains(it) || it.is_whitespace()) {
            true => format!("'{}'", word.replace('\'', r#"'"'"'"#)),
            false => word.into(),
        };
    words.map(word).collect::<Vec<_>>().join(" ")
}

fn group_key(group: &str, key: &str) -> String {
    format!("groups.{}.{key}", if group.is_ascii() { group.into() } else { quoted(group) })
}

fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|symbol| match symbol {
        '"' | '\\' => format!("\\{symbol}"),
        _ if symbol.is_control() => format!("\\u{:04X}", u32::from(symbol)),
        _ => symbol.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn list(texts: &[String]) -> String {
    format!("[{}]", texts.iter().map(|text| quoted(text)).collect::<Vec<_>>().join(", "))
}
