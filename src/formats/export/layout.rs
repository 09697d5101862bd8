//! The files of an export before they are written, and what several formats lay out alike.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::formats::archive::OutputFile;
use crate::formats::credits;
use crate::formats::earlier::MARKED_FILES;
use crate::formats::names::{distinct_names, portable};
use crate::formats::package::{Case, Content, Package};
use crate::problem::about::About;
use crate::run::{Source, Syntax};

/// The first line of each format's main file, by which an earlier export is known.
pub(in crate::formats) const MARK: &str = "# Written by `caseforge export`.\n";

pub(in crate::formats) const XML_MARK: &str = "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n\
    <!-- Written by `caseforge export`. -->\n";

#[derive(Default)]
pub(super) struct Bundle {
    pub(super) files: BTreeMap<String, OutputFile>,
    /// What is left to do on the judge.
    pub(super) warnings: Vec<String>,
}

impl Bundle {
    pub(super) fn add(&mut self, name: impl Into<String>, content: impl Into<Content>) {
        self.files.insert(name.into(), OutputFile { content: content.into(), executable: false });
    }

    pub(super) fn add_executable(&mut self, name: impl Into<String>, content: impl Into<Content>) {
        self.files.insert(name.into(), OutputFile { content: content.into(), executable: true });
    }

    pub(super) fn add_case(&mut self, input: String, answer: String, case: &Case) {
        self.add(input, &*case.input);
        self.add(answer, &*case.answer);
    }

    /// Every case as `NAME.in` and `NAME.out`. Gives the names in the order of [`Package::cases`].
    pub(super) fn add_pairs(&mut self, package: &Package) -> Vec<String> {
        let names = distinct_names(package.cases().map(|case| &*case.name));
        for (case, name) in package.cases().zip(&names) {
            self.add_case(format!("{name}.in"), format!("{name}.out"), case);
        }
        names
    }

    /// Adds the record of `[about]` to the format's main file, or warns that there is none.
    pub(super) fn add_credits(&mut self, about: &About) -> Result<()> {
        let Some(comment) = credits::comment(about)? else { return Ok(()) };
        let main = self.files.iter_mut().find(|(name, _)| MARKED_FILES.contains(&name.as_str()));
        match main.map(|(_, file)| &mut file.content) {
            Some(Content::Bytes(text)) => text.extend(comment.bytes()),
            _ => self.warn("the authors, source and licence of [about] are not carried"),
        }
        Ok(())
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// One file where that can be, and else a folder. `prefix` goes before its name.
    /// `entry` names the main file of a Python program that has modules. Gives its path.
    pub(super) fn add_solution(
        &mut self,
        folder: &str,
        prefix: &str,
        program: &Source,
        entry: &str,
    ) -> String {
        let main = &program.main;
        let (language, extension) = (main.syntax(), portable(main.extension()));
        let extension = match language {
            Syntax::Cpp => "cpp",
            Syntax::Python => "py",
            _ => &extension,
        };
        let stem = format!("{folder}/{prefix}{}", portable(main.stem()));
        let is_free = |stem: &String| {
            let inside = format!("{stem}/");
            let next = self.files.range(inside.clone()..).next();
            !self.files.contains_key(&format!("{stem}.{extension}"))
                && next.is_none_or(|(name, _)| !name.starts_with(&inside))
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let stem = [stem.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        let path = format!("{stem}.{extension}");
        match language {
            Syntax::C | Syntax::Cpp => self.add(&path, program.with_headers_inside()),
            Syntax::Python if !program.companions.is_empty() => {
                self.add(format!("{stem}/{entry}"), main.text.clone());
                for module in &program.companions {
                    self.add(format!("{stem}/{}", module.name), module.text.clone());
                }
            }
            Syntax::Java | Syntax::Plain if !program.companions.is_empty() => {
                program
                    .files()
                    .for_each(|it| self.add(format!("{stem}/{}", it.name), it.text.clone()));
            }
            // Java ties a class to the name of its file.
            Syntax::Java | Syntax::Plain if !path.ends_with(&format!("/{}", main.name)) => {
                self.add(format!("{stem}/{}", portable(&main.name)), main.text.clone());
            }
            _ => self.add(&path, main.text.clone()),
        }
        if self.files.contains_key(&path) { path } else { stem }
    }

    /// For judges that have no place for them: the statement and the solutions, beside the data.
    pub(super) fn add_statement_and_solutions(&mut self, package: &Package) {
        for part in &package.statement {
            self.add(format!("statement/{}", part.name), part.content.clone());
        }
        for (folder, program) in package.solutions_by_folder() {
            self.add_solution(&format!("solutions/{folder}"), "", program, "main.py");
        }
    }
}

/// Text as a YAML string.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
