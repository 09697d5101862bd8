//! The validators and the submissions.

use anyhow::Result;
use serde_json::{Map, json};

use super::{Dialect, Packer};
use crate::formats::export::adapt::{Compiler, GNU_DIALECTS, Judge, Role};
use crate::formats::names::{distinct_names, portable};
use crate::problem::groups::SAMPLE_GROUP;
use crate::roles::{Checker, Expected, Protocol, TaskKind};
use crate::run::{SourceFile, Syntax};

/// The entry point of a Python program of several files, in version 2025-09.
const PYTHON_MAIN: &str = "__main__.py";

const BUILD_START: &str = "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n";

impl Packer<'_> {
    /// Whether the default output validator, with the right flags, means the same as the checker.
    /// Its tolerance takes hexadecimal, and is inexact at the bound.
    pub(super) fn has_default_validator(&self) -> bool {
        self.package.built_in_checkers().is_some_and(|names| {
            names.iter().all(|name| ["tokens", "caseless"].contains(&&**name))
                && (names.len() == 1 || self.dialect != Dialect::Domjudge)
        })
    }

    /// For every group.
    pub(super) fn validator_flags(&self) -> Vec<String> {
        if self.has_default_validator() {
            let is_tokens = self.package.built_in_checkers().is_some_and(|it| it == ["tokens"]);
            return Vec::from_iter(is_tokens.then(|| "case_sensitive".into()));
        }
        // `run` has these too. They are for a tool that builds the source itself, as `import` does.
        let is_word = |word: &String| !word.is_empty() && !word.contains(char::is_whitespace);
        let scripted = self.package.task.programs().find(|it| !it.program.takes_adapter());
        let plain = scripted.filter(|it| it.groups.is_empty() && it.arguments.iter().all(is_word));
        plain.map(|it| it.arguments.clone()).unwrap_or_default()
    }

    /// For one group, after those for all.
    pub(super) fn group_flags(&self, group: &str) -> Vec<String> {
        let words: &[&str] = match &self.package.task.kind {
            _ if self.dialect == Dialect::Domjudge => &[],
            TaskKind::Batch(Checker::BuiltIn { usual, by_group })
                if self.has_default_validator() =>
            {
                let is_tokens = by_group.get(group).unwrap_or(usual).to_string() == "tokens";
                if is_tokens && self.validator_flags().is_empty() {
                    &["case_sensitive"]
                } else {
                    &[]
                }
            }
            TaskKind::Batch(Checker::BuiltIn { by_group, .. }) if by_group.contains_key(group) => {
                &["--group", group]
            }
            _ if self.package.task.programs().any(|it| it.groups.contains_key(group)) => {
                &["--group", group]
            }
            _ => &[],
        };
        words.iter().map(|&word| word.into()).collect()
    }

    /// Whether some input validator treats the group in a way of its own.
    pub(super) fn tells_group(&self, group: &str) -> bool {
        self.package.validators.iter().any(|validator| {
            // The spec has no rules of its own for the samples.
            let is_spec = validator.protocol == Some(Protocol::Kattis);
            validator.takes_group && !(is_spec && group == SAMPLE_GROUP)
                || validator.groups.contains_key(group)
        })
    }

    pub(super) fn add_output_validator(&mut self, compiler: &Compiler<'_>) -> Result<()> {
        let package = self.package;
        let role = if package.task.is_interactive() { Role::Interactor } else { Role::Checker };
        let folder = match self.dialect {
            Dialect::Modern => "output_validator".into(),
            _ => format!("output_validators/{}", role.name()),
        };
        let judge = match self.dialect {
            Dialect::Domjudge => Judge::Domjudge,
            _ if !self.has_own_scores => Judge::Kattis,
            Dialect::Modern => Judge::KattisMultiplier,
            Dialect::Legacy => Judge::KattisScore,
        };
        // Even a program of the Kattis protocol is adapted: to the judge, its partial points would
        // be no wrong answer, or not be out of `max_points`.
        let files = match &package.task.kind {
            _ if self.has_default_validator() => Vec::new(),
            TaskKind::Interactive { interactor, checker: Some(checker) } => in_turn(
                compiler,
                [
                    interactor.adapted(package, Role::InteractorBeforeChecker, judge)?.source()?,
                    checker.adapted(package, Role::Checker, judge)?.source()?,
                ],
            )?,
            _ => {
                let (_, validator) = package.sole_output_validator("Kattis")?;
                self.buildable(compiler, validator.adapted(package, role, judge)?.folder()?)?
            }
        };
        self.add_program(&folder, files);
        Ok(())
    }

    /// With a `build` script, if the judge's own dialect of C++ does not take the source.
    fn buildable(
        &self,
        compiler: &Compiler<'_>,
        mut files: Vec<SourceFile>,
    ) -> Result<Vec<SourceFile>> {
        let [source] = &files[..] else {
            // It has its scripts already.
            compiler.dialect(&files[0], &GNU_DIALECTS[..1])?;
            return Ok(files);
        };
        let usual = if self.dialect == Dialect::Domjudge { "gnu++20" } else { "gnu++2b" };
        let mut dialects = GNU_DIALECTS;
        dialects.sort_by_key(|&dialect| dialect != usual);
        let dialect = compiler.dialect(source, &dialects)?;
        if dialect != usual {
            let text = format!("{BUILD_START}c++ -std={dialect} -O2 -o run {}\n", source.name);
            files.push(SourceFile { name: "build".into(), text: text.into() });
        }
        Ok(files)
    }

    fn add_program(&mut self, folder: &str, files: Vec<SourceFile>) {
        for SourceFile { name, text } in files {
            match &*name {
                "build" | "run" => self.layout.add_executable(format!("{folder}/{name}"), text),
                _ => self.layout.add(format!("{folder}/{name}"), text),
            }
        }
    }

    pub(super) fn add_input_validators(&mut self) {
        let (package, validators) = (self.package, &self.package.validators);
        // Tools take validators by name, and `promise` follows the `input_spec` that it assumes.
        let stems = validators
            .iter()
            .map(|it| if it.is_promise { "promise" } else { it.program.main.stem() });
        let names = distinct_names(stems);
        let told_group = package.grouped_cases().any(|(group, _)| self.tells_group(group));
        for (validator, name) in validators.iter().zip(names) {
            let (program, path) = (&validator.program, format!("input_validators/{name}"));
            let fits = validator.protocol == Some(Protocol::Kattis)
                && validator.arguments.is_empty()
                && validator.groups.is_empty()
                && (validator.takes_group || !told_group);
            if program.main.extension() == "ctd" {
                self.layout.add(format!("{path}.ctd"), program.main.text.clone());
            } else if fits && program.main.is_c_family() && program.data().next().is_none() {
                // The judge would compile an included `.cpp` file a second time.
                let name = portable(&program.main.name);
                self.layout.add(format!("{path}/{name}"), program.with_headers_inside());
            } else if let Ok(files) = validator.adapted(package, Judge::Kattis).folder() {
                self.add_program(&path, files);
            } else {
                self.layout.warn(format!(
                    "the validator {} is left out, since the judge could not build it",
                    program.main.name
                ));
            }
        }
    }

    pub(super) fn add_submissions(&mut self) {
        let (package, is_modern) = (self.package, self.dialect == Dialect::Modern);
        let entry = if self.dialect == Dialect::Legacy { "main.py" } else { PYTHON_MAIN };
        for (own, program) in package.solutions_by_folder() {
            let is_accepted = own == Expected::Accepted.folder();
            let is_known = Expected::of_folder(own).is_some_and(|it| it != Expected::BruteForce);
            let (folder, prefix) = if is_modern || is_accepted || is_known && !self.is_scored {
                (format!("submissions/{own}"), String::new())
            } else if self.is_scored && own != Expected::BruteForce.folder() {
                // With points, whatever compiles is accepted and has a score.
                ("submissions/partially_accepted".into(), format!("{own}-"))
            } else {
                self.layout.warn(format!(
                    "the judge has no verdict for {own}/, so {} is in solutions/{own}/, where it \
                     is not run",
                    program.main.name
                ));
                (format!("solutions/{own}"), String::new())
            };
            let path = self
                .add_imported_solution(&format!("{folder}/{prefix}"), program)
                .unwrap_or_else(|| self.layout.add_solution(&folder, &prefix, program, entry));
            self.declare(program, &path);
        }
        if self.dialect == Dialect::Domjudge {
            self.add_entry_points();
        }
        if !package.solutions.iter().any(|solution| solution.expected == Expected::Accepted) {
            self.layout
                .warn("the judge needs an accepted solution; put one in solutions/accepted/");
        }
    }

    /// Without one, DOMjudge starts a Python submission at its first file.
    fn add_entry_points(&mut self) {
        let folders = self.layout.files.keys().filter(|path| path.starts_with("submissions/"));
        let folders = folders.filter_map(|path| path.strip_suffix(PYTHON_MAIN));
        let details: Map<_, _> =
            folders.map(|folder| (folder.into(), json!({ "entry_point": PYTHON_MAIN }))).collect();
        if !details.is_empty() {
            self.layout.add("submissions.json", format!("{:#}\n", json!(details)));
        }
    }
}

/// An interactor, and a checker that reads the file which it leaves, as one program.
fn in_turn(compiler: &Compiler<'_>, sources: [SourceFile; 2]) -> Result<Vec<SourceFile>> {
    let mut build = BUILD_START.to_owned();
    let [interactor, checker] = sources.each_ref().map(|source| -> Result<String> {
        let (name, stem) = (&source.name, source.stem());
        if source.syntax() == Syntax::Python {
            return Ok(format!("python3 \"$here/{name}\""));
        }
        let dialect = compiler.dialect(source, &GNU_DIALECTS)?;
        build += &format!("c++ -std={dialect} -O2 -o {stem} {name}\n");
        Ok(format!("\"$here/{stem}\""))
    });
    let (interactor, checker) = (interactor?, checker?);
    // The shell lets go of its output, so that the solution sees the interactor close its own.
    let run = format!(
        "#!/bin/sh\nhere=$(dirname \"$0\")\n: >\"$3/output\"\n\
         exec 3<&0\n{interactor} \"$@\" <&3 &\nexec >/dev/null\nwait $! || exit\n\
         exec {checker} \"$@\" <\"$3/output\"\n"
    );
    let script = |name: &str, text: String| SourceFile { name: name.into(), text: text.into() };
    Ok(sources.into_iter().chain([script("build", build), script("run", run)]).collect())
}
