//! Lays a package out as an ordinary problem folder.

use std::fs::File;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};

use super::importer::Importer;
use super::manifest::ManifestWriter;
use super::names::{free_name, split_extension};
use super::{MANIFEST, NOTES_FILE};
use crate::files::{self, natural_order};
use crate::formats::names::{are_distinct, numbered};
use crate::formats::package::{Case, Content};
use crate::roles::{Checker, TaskKind};
use crate::run::Source;

/// `folder` is new and empty.
pub(super) fn problem_folder(importer: &Importer<'_>, from: &str, folder: &Path) -> Result<()> {
    let (package, out) = (&importer.package, Out(folder));
    let mut manifest = ManifestWriter::new();
    manifest.key("name", &package.title);
    manifest.key("time_limit", &package.time_limit.to_string());
    manifest.key("memory_limit", &package.memory_limit.to_string());
    if let Some(name) = &importer.reference {
        manifest.key("reference", &format!("solutions/accepted/{name}"));
    }
    if let Some(limit) = importer.tool_time_limit {
        manifest.key("tool_time_limit", &limit.to_string());
    }
    manifest.about(&importer.about)?;
    manifest.task_rules(&package.task);
    for (language, files) in package.task.grader.iter().flat_map(|grader| &grader.files) {
        for file in files {
            out.file(&format!("grader/{language}/{}", file.name), &file.text.clone().into())?;
        }
    }
    if let TaskKind::Batch(Checker::BuiltIn { usual, by_group }) = &package.task.kind {
        manifest.built_in(*usual, by_group);
    }
    for (role, own) in
        [("checker", package.task.checker_program()), ("interactor", package.task.interactor())]
    {
        if let Some(own) = own {
            manifest.output_validator(role, &out.program(role, &own.program)?, own);
        }
    }
    for validator in &package.validators {
        let stem = plain(split_extension(&validator.program.main.name).0);
        let own = free_name(&format!("validators/{stem}"), "", |name| folder.join(name).exists());
        manifest.validator(&out.program(&own, &validator.program)?, validator);
    }
    for (expected, program) in importer.solutions() {
        out.program(&format!("solutions/{expected}"), program)?;
    }

    out.cases(importer, "samples", &package.samples)?;
    for file in &package.lone_transcripts {
        let is_taken = |name: &str| folder.join(name).with_extension("in").exists();
        let stem = format!("samples/{}", plain(split_extension(&file.name).0));
        let name =
            free_name(&stem, ".interaction", |name| folder.join(name).exists() || is_taken(name));
        out.file(&name, &file.content)?;
    }
    for group in &package.groups {
        manifest
            .group(group, &out.cases(importer, &format!("tests/{}", group.name), &group.cases)?);
    }
    importer.declared.iter().for_each(|(path, declared)| manifest.solution(path, declared));
    for file in &package.invalid {
        out.file(&format!("invalid/{}", file.name), &file.content)?;
    }
    let own_folder = if package.statement.len() > 1 { "statement/" } else { "" };
    for file in &package.statement {
        out.file(&format!("{own_folder}{}", file.name), &file.content)?;
    }
    for file in &importer.files {
        out.file(&file.name, &file.content)?;
    }
    let notes: String = importer.notes.iter().map(|note| format!("{note}\n")).collect();
    out.file(NOTES_FILE, &format!("Imported from the format {from}.\n\n{notes}").into())?;
    out.file(MANIFEST, &manifest.text().into())
}

struct Out<'a>(&'a Path);

impl Out<'_> {
    fn file(&self, name: &str, content: &Content) -> Result<()> {
        let is_inside =
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(is_inside, "expected a name within the problem, found {name:?}");
        let path = self.0.join(name);
        files::create_folder(path.parent().unwrap_or(self.0))?;
        let written = File::create_new(&path).map_err(Into::into);
        written
            .and_then(|mut file| content.write_to(&mut file))
            .with_context(|| format!("cannot write {name:?} of the new problem"))
    }

    /// Gives the path of the main file.
    fn program(&self, folder: &str, program: &Source) -> Result<String> {
        for file in program.files() {
            self.file(&format!("{folder}/{}", file.name), &Content::Bytes(file.text.clone()))?;
        }
        Ok(format!("{folder}/{}", program.main.name))
    }

    /// Gives the recipes that take these cases in their order.
    fn cases(&self, importer: &Importer<'_>, folder: &str, cases: &[Case]) -> Result<Vec<String>> {
        let mut recipes = Vec::new();
        for (case, name) in cases.iter().zip(file_names(cases)) {
            if let Some(recipe) = importer.recipe_of(case) {
                recipes.push(recipe.clone());
                continue;
            }
            for (path, extension) in [(&case.input, "in"), (&case.answer, "ans")] {
                if path != Path::new("") {
                    self.file(&format!("{folder}/{name}.{extension}"), &path.as_path().into())?;
                }
            }
            if let Some(text) = importer.package.transcripts.get(&case.input) {
                self.file(&format!("{folder}/{name}.interaction"), text)?;
            }
            recipes.push(format!("{folder}/{name}.in"));
        }
        let all_typed = cases.iter().all(|case| importer.recipe_of(case).is_none());
        Ok(if all_typed { vec![format!("{folder}/")] } else { recipes })
    }
}

/// The cases' own names, after a number if they would clash or sort in another order.
fn file_names(cases: &[Case]) -> Vec<String> {
    let names: Vec<_> = cases.iter().map(|case| plain(&case.name)).collect();
    let inputs: Vec<_> = names.iter().map(|name| format!("{name}.in")).collect();
    if are_distinct(&names)
        && inputs.is_sorted_by(|left, right| natural_order(left.as_ref(), right.as_ref()).is_le())
    {
        return names;
    }
    numbered(&names, '_')
}

/// A name that is one visible part of a path.
fn plain(name: &str) -> String {
    let name =
        name.replace(|symbol: char| !symbol.is_alphanumeric() && !"._".contains(symbol), "-");
    if name.starts_with(char::is_alphanumeric) { name } else { format!("x{name}") }
}
