//! The checker, the interactor and the validators.
//!
//! An adapter needs glibc, so a program that Polygon calls as it expects goes in without one.

use anyhow::Result;

use super::xml::Element;
use super::{Packer, tests};
use crate::formats::export::adapt::{COMPARE_SOURCE, Judge, Role};
use crate::formats::names::{distinct_names, portable};
use crate::formats::package::{Content, InputValidator, PackagedChecker};
use crate::roles::{ByGroup, Checker, Comparison, Protocol, TaskKind};
use crate::run::{Source, SourceFile};

const TESTLIB: &str = "testlib.h";
const BUILT_IN_START: &str = "// The checker: ";

/// Polygon wants a checker even where the interactor decides alone.
pub(in crate::formats) const ACCEPTING_CHECKER: &str =
    "// The interactor gives the verdict.\nint main() { return 0; }\n";

/// A built-in checker as a program that builds on Windows too.
fn built_in(comparison: Comparison) -> String {
    let name = comparison.to_string();
    let words = Vec::from_iter(name.split(' ').map(|word| format!("{word:?}"))).join(", ");
    let main = include_str!("comparison.cpp").replace("SETTINGS", &words);
    format!("{BUILT_IN_START}{name}\n#define main compare_files\n{COMPARE_SOURCE}{main}")
}

/// The checker that [`built_in`] made this text of.
pub(in crate::formats) fn built_in_of(text: &[u8]) -> Option<Comparison> {
    let name = str::from_utf8(text).ok()?.lines().next()?.strip_prefix(BUILT_IN_START)?;
    name.parse().ok().filter(|&comparison| built_in(comparison).as_bytes() == text)
}

/// Whether its own text has one of the signs. testlib.h has them all.
fn mentions(program: &Source, signs: &[&str]) -> bool {
    let mut own = program.files().filter(|file| !file.name.ends_with(TESTLIB));
    own.any(|file| signs.iter().any(|sign| file.mentions(sign)))
}

fn may_give_points(own: &PackagedChecker) -> bool {
    let program = &own.program;
    match own.protocol {
        Protocol::Testlib if program.main.mentions(TESTLIB) => {
            mentions(program, &["quitp", "_points", "_pc", "_partially"])
        }
        Protocol::Testlib => mentions(program, &["points", "partially", "exit(7", "return 7"]),
        Protocol::Kattis => mentions(program, &["score"]),
        Protocol::Cms => true,
    }
}

/// Whether it needs no other file, and no argument but the `--group` that Polygon passes.
fn stands_alone(program: &Source, arguments: &[String], groups: &ByGroup) -> bool {
    (program.main.is_c_family() || program.companions.is_empty())
        && program.data().next().is_none()
        && arguments.is_empty()
        && groups.iter().all(|(name, own)| {
            own.arguments.as_ref().is_none_or(|it| it.is_empty() || *it == ["--group", name])
        })
}

fn needs_no_adapter(own: &PackagedChecker) -> bool {
    let mut tops = own.groups.values().filter_map(|it| it.max_points).chain([own.max_points]);
    // `_pc` is out of 100 whatever `max_points` says.
    let is_in_percent = tops.all(|top| top == 100.0)
        || !own.program.takes_adapter()
            && !mentions(&own.program, &["points", "exit(7", "return 7"]);
    own.protocol == Protocol::Testlib
        && stands_alone(&own.program, &own.arguments, &own.groups)
        && (is_in_percent || !may_give_points(own))
}

impl Packer<'_> {
    pub(super) fn gives_points(&self) -> bool {
        let has_adapter = |it| !needs_no_adapter(it);
        self.package.task.programs().any(|it| may_give_points(it) || has_adapter(it))
    }

    pub(super) fn checker_and_interactor(&mut self) -> Result<Vec<Element>> {
        let task = &self.package.task;
        let generated = |text: String| SourceFile { name: "check.cpp".into(), text: text.into() };
        let checker = match (&task.kind, task.checker_program()) {
            (_, Some(own)) => self.for_testlib(own, Role::Checker)?,
            (TaskKind::Batch(Checker::BuiltIn { usual, by_group }), _) if by_group.is_empty() => {
                generated(built_in(*usual))
            }
            (TaskKind::Batch(_), _) => {
                self.for_testlib(&self.package.sole_output_validator("Polygon")?.1, Role::Checker)?
            }
            (TaskKind::Interactive { .. }, None) => generated(ACCEPTING_CHECKER.into()),
        };
        let copy = format!("check.{}", portable(checker.extension()));
        self.layout.add(&copy, checker.text.clone());
        let parts = [self.add_program("check", checker), Element::new("copy").set("path", copy)];
        let mut assets = vec![Element::new("checker").set("type", "testlib").with(parts)];
        if let Some(own) = task.interactor() {
            let file = self.for_testlib(own, Role::Interactor)?;
            let runs = (1..=task.passes).filter(|_| task.passes > 1);
            let runs = Element::list("runs", runs.map(|run| Element::of_text("run", run)));
            let source = self.add_program("interactor", file);
            assets.push(Element::new("interactor").with([source]).with(runs));
        }
        let has_dependencies = self.package.groups.iter().any(|it| !it.depends_on.is_empty());
        if self.package.has_points() && has_dependencies && task.programs().any(may_give_points) {
            self.layout.warn(
                "here a partly right case caps the groups that depend on its own; \
                 on Polygon it may leave them no points",
            );
        }
        Ok(assets)
    }

    fn for_testlib(&mut self, own: &PackagedChecker, role: Role) -> Result<SourceFile> {
        if needs_no_adapter(own) {
            return Ok(self.as_one_file(&own.program));
        }
        let file = own.adapted(self.package, role, Judge::Polygon)?.source()?;
        self.compiler.dialect(&file, &["gnu++2b"])?;
        self.warn_of_adapter(&own.program);
        Ok(file)
    }

    fn warn_of_adapter(&mut self, program: &Source) {
        self.layout.warn(format!(
            "{} has an adapter that needs Linux; a judge on Windows needs a program in testlib's \
             protocol, without arguments and with any points out of 100",
            program.main.name
        ));
    }

    /// The problem's testlib.h stays a resource, since Polygon2DOMjudge puts its own in that place.
    fn as_one_file(&mut self, program: &Source) -> SourceFile {
        if !program.main.is_c_family() {
            return program.main.clone();
        }
        let (mut program, path) = (program.clone(), format!("files/{TESTLIB}"));
        if let Some(place) = program.companions.iter().position(|file| file.name == TESTLIB) {
            let text = &program.companions[place].text;
            if !self.layout.files.contains_key(&path) {
                self.layout.add(&path, text.clone());
                self.resources.push(Element::new("file").set("path", &path).set("type", "h.g++"));
            }
            if matches!(&self.layout.files[&path].content, Content::Bytes(shared) if shared == text)
            {
                program.companions.remove(place);
            }
        }
        SourceFile { text: program.with_headers_inside(), name: program.main.name }
    }

    /// Adds it to `files/` under a free name, and gives its `<source>`.
    fn add_program(&mut self, stem: &str, file: SourceFile) -> Element {
        let extension = portable(file.extension());
        // Java ties a class to the name of its file.
        let stem = if extension == "java" { portable(file.stem()) } else { stem.into() };
        let folders = [String::new()].into_iter().chain((2..).map(|number| format!("{number}/")));
        let mut paths = folders.map(|folder| format!("files/{folder}{stem}.{extension}"));
        let path = paths.find(|path| !self.layout.files.contains_key(path)).unwrap_or_default();
        self.source(&path, file)
    }

    pub(super) fn validators(&mut self, of_spec: Option<String>) -> Option<Element> {
        let programs = &self.package.validators[usize::from(of_spec.is_some())..];
        let of_spec =
            of_spec.map(|text| SourceFile { name: "input_spec.cpp".into(), text: text.into() });
        let mut files = Vec::from_iter(of_spec);
        files.extend(programs.iter().filter_map(|own| self.validator(own)));
        // Of several validators, it is not known which refuses an invalid input.
        let is_alone = files.len() == 1 && self.package.validators.len() == 1;
        let mut invalid =
            is_alone.then(|| tests::invalid_inputs(self.package, &mut self.layout)).flatten();
        let names = distinct_names(files.iter().map(SourceFile::stem));
        let validators = files.into_iter().zip(names).map(|(file, name)| {
            Element::new("validator").with([self.add_program(&name, file)]).with(invalid.take())
        });
        Element::list("validators", validators)
    }

    fn validator(&mut self, own: &InputValidator) -> Option<SourceFile> {
        let program = &own.program;
        let exits_with_0 = match own.protocol {
            Some(protocol) => protocol == Protocol::Testlib,
            None => program.main.mentions(TESTLIB) || !mentions(program, &["42"]),
        };
        let is_program = program.main.extension() != "ctd";
        if is_program && exits_with_0 && stands_alone(program, &own.arguments, &own.groups) {
            return Some(self.as_one_file(program));
        }
        let Ok(file) = own.adapted(self.package, Judge::Polygon).source() else {
            let name = &program.main.name;
            self.layout
                .warn(format!("the validator {name} is left out: Polygon could not call it"));
            return None;
        };
        self.warn_of_adapter(program);
        let name = format!("{}.{}", program.main.stem(), file.extension());
        Some(SourceFile { name, ..file })
    }
}
