//! The `generators.yaml` of BAPCtools, which becomes the plan.
//!
//! Its cases are put under `data/` of the package's tree, as `bt generate` would put them, so that
//! groups and scores are read as for any package. A generated input has its recipe for a content.

mod document;
mod programs;
mod rules;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

use super::yaml::{Yaml, text_of};
use super::{MANIFEST, about};
use crate::formats::import::Options;
use crate::formats::import::importer::Importer;
use crate::formats::import::manifest::recipe;
use crate::formats::import::notes::{Change, Note};
use crate::formats::import::tree::FileTree;
use crate::formats::package::{Content, NamedFile};
use crate::run::Languages;
use programs::Generators;
use rules::{FILE_KEYS, Rule, Rules};

const FOLDER: &str = "generators";
const PLAN: &str = "generators/generators.yaml";

/// What the rest of the import must know of the plan.
#[derive(Default)]
pub(in crate::formats::import) struct Plan {
    /// By the file that stands for the input.
    pub(in crate::formats::import) recipes: HashMap<PathBuf, String>,
    /// The path in the package of the solution that makes the answers.
    pub(in crate::formats::import) solution: Option<String>,
    pub(in crate::formats::import) files: Vec<NamedFile>,
    pub(in crate::formats::import) notes: Vec<Note>,
}

/// Adds the cases of the plan to the tree, if the package has one.
pub(in crate::formats::import) fn expand(
    tree: &mut FileTree,
    languages: &Languages,
    options: &Options,
) -> Result<Plan> {
    if !tree.has(PLAN) {
        return Ok(Plan::default());
    }
    let mut importer = Importer::new(tree, languages, options);
    let manifest = Yaml::open(&importer, &[MANIFEST])?;
    // For the constants. Its notes come when it is read again.
    about::read(&mut importer, &manifest);
    importer.notes.clear();
    let root = document::parse(&tree.text(PLAN)?.text);
    let parsed = root.as_ref().map_err(Clone::clone).and_then(|root| Ok((root, Rules::of(root)?)));
    let (root, rules) = match parsed {
        Ok(parsed) => parsed,
        Err(error) if tree.below("data/secret").iter().any(|file| file.ends_with(".in")) => {
            let only = format!("{PLAN}, so the cases are only those in data/: {error}");
            importer.note(Change::LeftOut, only);
            return Ok(Plan { notes: importer.notes, ..Plan::default() });
        }
        Err(error) => return Err(tree.error(PLAN, error).into()),
    };
    let mut expansion = Expansion {
        importer,
        generators: Generators::new(root),
        solution: root.get("solution"),
        changes: BTreeMap::new(),
        recipes: Vec::new(),
        copied: Vec::new(),
        remarks: BTreeMap::new(),
    };
    for (path, settings) in &rules.settings {
        let content = (!settings.is_null()).then(|| file_of(settings));
        expansion.changes.insert(path.clone(), content);
    }
    for (path, rule) in &rules.cases {
        expansion.add_case(path, rule)?;
    }
    let Expansion { mut importer, generators, changes, recipes, copied, remarks, .. } = expansion;
    for ((kind, what), cases) in remarks {
        importer.note_all(kind, &what, &cases);
    }
    let stems = tree.below("data").into_iter().filter_map(|file| file.strip_suffix(".in"));
    let unlisted = Vec::from_iter(stems.filter(|stem| !rules.cases.contains_key(*stem)));
    importer.note_all(
        Change::Assumed,
        &format!("that cases which {PLAN} does not list count"),
        &unlisted,
    );
    importer.note_all(
        Change::LeftOut,
        &format!("keys of {PLAN}"),
        &Vec::from_iter(&rules.unused_keys),
    );
    let (files, notes) = (generators.into_files(&importer, &copied)?, importer.notes);
    tree.change(changes)?;
    let by_file = |(name, recipe): (String, _)| Some((tree.take(&name)?, recipe));
    let solution = root["solution"].as_str().map(|path| path.trim().trim_matches('/').into());
    Ok(Plan { recipes: recipes.into_iter().filter_map(by_file).collect(), solution, files, notes })
}

struct Expansion<'a> {
    importer: Importer<'a>,
    generators: Generators<'a>,
    solution: Option<&'a Value>,
    /// The files to put into the tree, or with `None` to take out.
    changes: BTreeMap<String, Option<Content>>,
    /// By the input's name in the tree.
    recipes: Vec<(String, String)>,
    copied: Vec<String>,
    /// The cases that each note is about.
    remarks: BTreeMap<(Change, String), Vec<String>>,
}

impl Expansion<'_> {
    fn add_case(&mut self, path: &str, rule: &Rule<'_>) -> Result<()> {
        let (tree, input) = (self.importer.tree, format!("{path}.in"));
        let mut files = self.typed_files(rule);
        let has_own_solution = rule.config.solution != self.solution;
        if let Some(typed) = files.get("in") {
            // An answer in data/ is that of the input beside it.
            if tree.has(&input) && *typed.read()? != tree.peek(&input)? {
                self.changes.insert(format!("{path}.ans"), None);
            }
            if has_own_solution && !files.contains_key("ans") && !tree.has(&format!("{path}.ans")) {
                self.remark(Change::Changed, OTHER_ANSWER, path);
            }
        } else if let Some(command) = rule.command() {
            match self.recipe(path, rule, command, has_own_solution || files.contains_key("ans"))? {
                Ok(recipe) => {
                    files.remove("ans");
                    files.insert("in", recipe.clone().into());
                    self.changes.insert(format!("{path}.ans"), None);
                    self.recipes.push((input, recipe));
                }
                Err(why) => self.not_made(path, &why),
            }
        } else if let Some(copy) = rule.copy().filter(|_| files.is_empty()) {
            self.not_made(path, &format!("the package lacks {}.in", inside(copy)));
        } else if !files.contains_key("interaction") {
            self.not_made(path, "their rules give no input as text");
        }
        let files =
            files.into_iter().map(|(ending, file)| (format!("{path}.{ending}"), Some(file)));
        self.changes.extend(files);
        Ok(())
    }

    /// By their extensions. What is typed in the rule wins over what is copied.
    fn typed_files(&mut self, rule: &Rule<'_>) -> BTreeMap<&'static str, Content> {
        let mut files = BTreeMap::new();
        for key in FILE_KEYS {
            let copy = rule.copy().map(|copy| format!("{}.{key}", inside(copy)));
            if let Some(file) = copy.as_ref().and_then(|name| self.importer.tree.take(name)) {
                files.insert(key, Content::OnDisk(file));
                self.copied.extend(copy);
            }
            let typed = rule.get(key).filter(|value| value.is_string() || key == "yaml");
            files.extend(typed.map(|value| (key, file_of(value))));
        }
        files
    }

    /// The recipe of a generated case, or why it gets none.
    fn recipe(
        &mut self,
        path: &str,
        rule: &Rule<'_>,
        command: &str,
        has_own_answer: bool,
    ) -> Result<Result<String, String>> {
        let tree = self.importer.tree;
        let is_sample = path.starts_with("data/sample/");
        if !is_sample && !path.starts_with("data/secret/") {
            return Ok(Err("only cases of sample/ and secret/ can have a recipe".into()));
        }
        let command = String::from_utf8(self.importer.with_constants(command.into()))?;
        let words = rule.words(&command).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else {
            return Ok(Err("their commands are empty, or have an open quote".into()));
        };
        let generator = match self.generators.get(&mut self.importer, name)? {
            Ok(generator) => generator,
            Err(why) => return Ok(Err(why)),
        };
        let has_own_answer = has_own_answer || generator.writes("ans", &command);
        let has_reference = !tree.below("submissions/accepted").is_empty()
            && self.solution.is_none_or(|it| text_of(it).starts_with("/submissions/accepted/"));
        // Where a recipe may not give the same case, the files are better.
        let doubts = [
            (is_sample, "a sample cannot be a recipe"),
            (has_own_answer || !has_reference, "their answers are not the reference's"),
            (rule.config.retries, "their seeds depend on `retries`"),
        ];
        if let Some((_, why)) = doubts.iter().find(|(applies, _)| *applies)
            && tree.has(&format!("{path}.in"))
        {
            return Ok(Err((*why).into()));
        }
        if has_own_answer {
            self.remark(Change::Changed, OTHER_ANSWER, path);
        }
        if rule.config.retries {
            self.remark(Change::LeftOut, "`retries`, so only the first seed is tried", path);
        }
        let redirect =
            [">", "testcase.in"].into_iter().filter(|_| generator.writes("in", &command));
        let arguments = arguments.iter().map(String::as_str).chain(redirect);
        Ok(Ok(recipe([&*generator.path].into_iter().chain(arguments))))
    }

    fn not_made(&mut self, path: &str, why: &str) {
        match self.importer.tree.has(&format!("{path}.in")) {
            true => {
                self.remark(Change::Changed, &format!("cases are kept as files, since {why}"), path)
            }
            false => {
                let what = format!("cases, since {why}; run `bt generate` and import again to get");
                self.remark(Change::Missing, &what, path);
            }
        }
    }

    fn remark(&mut self, kind: Change, what: &str, path: &str) {
        let case = path.strip_prefix("data/").unwrap_or(path);
        self.remarks.entry((kind, what.into())).or_default().push(case.into());
    }
}

const OTHER_ANSWER: &str = "the reference makes answers that had another source; \
    run `bt generate` and import again to keep those of";

/// The name in the package of a path that starts at `generators/`.
fn inside(path: &str) -> String {
    let mut parts = vec![FOLDER];
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Text with its last line ended, or settings as JSON, which is YAML too.
fn file_of(value: &Value) -> Content {
    let text = text_of(value);
    (if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" }).into()
}
