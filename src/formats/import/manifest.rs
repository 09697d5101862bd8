//! Writes `problem.toml` as a person would.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use toml_edit::ser::ValueSerializer;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use crate::formats::package::{InputValidator, PackagedChecker, TestGroup};
use crate::problem::about::About;
use crate::problem::declared::{Declared, GroupVerdicts};
use crate::problem::groups::Scoring;
use crate::roles::{ByGroup, Comparison, Protocol, Task};
use crate::run::Source;

pub(super) struct ManifestWriter(DocumentMut);

impl ManifestWriter {
    pub(super) fn new() -> Self {
        Self(Table::from_iter([("format", 1)]).into())
    }

    pub(super) fn key(&mut self, key: &str, text: &str) {
        self.0[key] = value(text);
    }

    pub(super) fn about(&mut self, about: &About) -> Result<()> {
        if *about != About::default() {
            self.0["about"] = about.serialize(ValueSerializer::new())?.into();
            unfold(&mut self.0["about"]);
        }
        Ok(())
    }

    /// How a solution is built and run. A grader's files lie in `grader/LANGUAGE/`.
    pub(super) fn task_rules(&mut self, task: &Task<Source>) {
        for (key, name) in [("input_file", &task.files.input), ("output_file", &task.files.output)]
        {
            name.iter().for_each(|name| self.key(key, name));
        }
        if task.passes > 1 {
            self.0["passes"] = value(i64::from(task.passes));
        }
        if task.is_output_only {
            self.0["output_only"] = value(true);
        }
        if let Some(grader) = &task.grader {
            let (mut table, mut lists) =
                (Table::from_iter([("module", &grader.module)]), Table::new());
            lists.set_dotted(true);
            for (language, files) in &grader.files {
                let paths = files.iter().map(|file| format!("grader/{language}/{}", file.name));
                lists[language] = value(Array::from_iter(paths));
            }
            table["files"] = lists.into();
            self.0["grader"] = table.into();
        }
    }

    pub(super) fn built_in(&mut self, usual: Comparison, by_group: &BTreeMap<String, Comparison>) {
        if by_group.is_empty() {
            return self.key("checker", &usual.to_string());
        }
        let mut table = program(&usual.to_string(), None, &[]);
        for (group, own) in by_group {
            of_group(&mut table, group)["program"] = value(own.to_string());
        }
        self.0["checker"] = table.into();
    }

    /// `role` is `checker` or `interactor`.
    pub(super) fn output_validator(&mut self, role: &str, path: &str, own: &PackagedChecker) {
        let mut table = program(path, Some(own.protocol), &own.arguments);
        if own.max_points != 1.0 {
            table["max_points"] = number(own.max_points);
        }
        self.0[role] = with_groups(table, &own.groups).into();
    }

    pub(super) fn validator(&mut self, path: &str, validator: &InputValidator) {
        let table = program(path, validator.protocol, &validator.arguments);
        self.push("validators", with_groups(table, &validator.groups));
    }

    pub(super) fn group(&mut self, group: &TestGroup, recipes: &[String]) {
        let mut table = Table::from_iter([("name", &group.name)]);
        if let Some(points) = group.points {
            table["points"] = number((points * 1e9).round() / 1e9);
            if group.scoring == Scoring::Sum {
                table["scoring"] = value("sum");
            }
        }
        if !group.depends_on.is_empty() {
            table["depends_on"] = value(Array::from_iter(&group.depends_on));
        }
        let mut cases = Array::from_iter(recipes);
        if recipes.len() > 1 {
            cases.iter_mut().for_each(|case| case.decor_mut().set_prefix("\n  "));
            cases.set_trailing_comma(true);
            cases.set_trailing("\n");
        }
        table["cases"] = value(cases);
        self.push("group", table);
    }

    pub(super) fn solution(&mut self, path: &str, declared: &Declared) {
        let mut table = Table::from_iter([("path", path)]);
        match declared.score {
            Some([least, most]) if least == most => table["score"] = number(least),
            Some(range) => table["score"] = value(Array::from_iter(range)),
            None => {}
        }
        for (group, own) in &declared.groups {
            let list = |codes: &[&str]| value(Array::from_iter(codes.iter().copied()));
            let listed = if own.required.is_empty() { &own.permitted } else { &own.required };
            let entry = of_group(&mut table, group);
            if GroupVerdicts::any_of(listed.clone()) == *own {
                *entry = if let [only] = listed[..] { value(only) } else { list(listed) };
                continue;
            }
            entry["permitted"] = list(&own.permitted);
            if !own.required.is_empty() {
                entry["required"] = list(&own.required);
            }
        }
        self.push("solution", table);
    }

    pub(super) fn text(&self) -> String {
        self.0.to_string()
    }

    fn push(&mut self, key: &str, table: Table) {
        let tables = self.0.entry(key).or_insert(ArrayOfTables::new().into());
        tables.as_array_of_tables_mut().expect("only this adds the key").push(table);
    }
}

/// Gives inline tables headers of their own, unless they share an array with other values.
fn unfold(item: &mut Item) {
    *item = match std::mem::take(item).into_table() {
        Ok(table) => table.into(),
        Err(other) => other.into_array_of_tables().map_or_else(|value| value, Item::from),
    };
    if let Item::Table(table) = item {
        table.set_implicit(!table.is_empty());
        table.iter_mut().for_each(|(_, inner)| unfold(inner));
    }
}

fn program(path: &str, protocol: Option<Protocol>, arguments: &[String]) -> Table {
    let mut table = Table::from_iter([("program", path)]);
    table.extend(protocol.map(|protocol| ("protocol", protocol.name())));
    table.extend((!arguments.is_empty()).then(|| ("arguments", Array::from_iter(arguments))));
    table
}

fn with_groups(mut table: Table, groups: &ByGroup) -> Table {
    for (group, own) in groups {
        if let Some(arguments) = &own.arguments {
            of_group(&mut table, group)["arguments"] = value(Array::from_iter(arguments));
        }
        if let Some(points) = own.max_points {
            of_group(&mut table, group)["max_points"] = number(points);
        }
    }
    table
}

/// The keys `groups.NAME.…` of a program.
fn of_group<'a>(table: &'a mut Table, group: &str) -> &'a mut Item {
    let mut dotted = Table::new();
    dotted.set_dotted(true);
    table.entry("groups").or_insert(dotted.clone().into())[group].or_insert(dotted.into())
}

fn number(points: f64) -> Item {
    if points.fract() == 0.0 { value(points as i64) } else { value(points) }
}

/// A line that gives these very words back: no brace in them sweeps.
pub(super) fn recipe<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let word = |word: &str| match word.is_empty()
        || word.contains(|it: char| "{}'\"".contains(it) || it.is_whitespace())
    {
        true => format!("'{}'", word.replace('\'', r#"'"'"'"#)),
        false => word.into(),
    };
    words.map(word).collect::<Vec<_>>().join(" ")
}
