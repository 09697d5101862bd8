//! Fills the model from a problem and its dataset.

mod jury;
mod solutions;
mod statement;
mod transcripts;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::formats::cpp_validator;
use crate::formats::package::{
    Case, Content, InputValidator, NamedFile, Package, PackagedChecker, TestGroup, USUAL_GROUP,
};
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::groups::SAMPLE_GROUP;
use crate::roles::{self, ByGroup, Checker, Comparison, ForGroup, Protocol, Task, TaskKind};
use crate::run::{Languages, Source};
pub(super) use jury::add_jury_checks;
pub(super) use solutions::solution_files;
pub(super) use statement::render_statement;
pub(super) use transcripts::add_transcripts;

/// For the cases of no group, where the usual name is taken.
const UNGROUPED: &str = "ungrouped";

pub(super) fn gather(
    problem: &Problem,
    suite: &Suite,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Result<Package> {
    let (samples, groups) = grouped(problem, suite)?;
    let output_validator = |role| output_validator(problem, suite, languages, role);
    let checker = match (&problem.task.kind, output_validator(Task::checker_program)?) {
        (TaskKind::Batch(Checker::BuiltIn { usual, by_group }), _) => {
            Checker::BuiltIn { usual: *usual, by_group: by_group.clone() }
        }
        (_, program) => program.map_or(Comparison::default().into(), Checker::Program),
    };
    let mut package = Package {
        title: problem.title().into(),
        time_limit: problem.time_limit(),
        memory_limit: problem.memory_limit(),
        statement: statement::gather(problem)?,
        samples,
        groups,
        invalid: files_below(problem, "invalid")?,
        task: problem.task.with_kind(TaskKind::new(checker, output_validator(Task::interactor)?)),
        validators: validators(problem, languages)?,
        ..Package::default()
    };
    solutions::add(&mut package, problem, languages, warnings)?;
    Ok(package)
}

/// The program in a `role`, with the settings that `grade` gives it in each group.
fn output_validator(
    problem: &Problem,
    suite: &Suite,
    languages: &Languages,
    role: fn(&Task) -> Option<&roles::OutputValidator>,
) -> Result<Option<PackagedChecker>> {
    let Some(usual) = role(&problem.task) else { return Ok(None) };
    let names: BTreeSet<_> = suite.tests.iter().filter_map(|test| test.group.as_deref()).collect();
    let groups = names.into_iter().filter_map(|name| {
        let task = problem.task.for_group(Some(name));
        let own = role(&task)?;
        let (arguments, max_points) = (Some(own.arguments.clone()), Some(own.max_points));
        (own.arguments != usual.arguments || own.max_points != usual.max_points)
            .then(|| (name.into(), ForGroup { arguments, max_points, ..ForGroup::default() }))
    });
    Ok(Some(PackagedChecker {
        program: program(&usual.program.path, problem.id(), languages)?,
        protocol: usual.protocol,
        arguments: usual.arguments.clone(),
        max_points: usual.max_points,
        groups: groups.collect(),
    }))
}

fn grouped(problem: &Problem, suite: &Suite) -> Result<(Vec<Case>, Vec<TestGroup>)> {
    let plain = |name: &str| TestGroup::plain(name, Vec::new());
    let declared = problem.groups.iter().map(|group| TestGroup {
        points: group.points,
        scoring: group.scoring,
        depends_on: group.depends_on.clone(),
        ..plain(&group.name)
    });
    let mut groups: Vec<_> = [plain(SAMPLE_GROUP)].into_iter().chain(declared).collect();
    let declared = groups.len();
    let is_taken = groups.iter().any(|group| group.name == USUAL_GROUP);
    for test in &suite.tests {
        let name = test.group.as_deref().unwrap_or(if is_taken { UNGROUPED } else { USUAL_GROUP });
        let place = groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            groups.push(plain(name));
            groups.len() - 1
        });
        let (input, answer) = (test.input.path.clone(), test.answer.path.clone());
        groups[place].cases.push(Case { name: test.name.clone(), input, answer });
    }
    // For the score, a case of no declared group counts as a sample.
    let strays: Vec<_> = groups[declared..].iter().map(|group| group.name.clone()).collect();
    for group in &mut groups {
        if group.depends_on.iter().any(|name| name == SAMPLE_GROUP) {
            group.depends_on.extend(strays.clone());
        }
    }
    if groups.iter().any(|group| group.points.is_some()) {
        groups[1..].rotate_right(strays.len());
    }
    let empty = groups.iter().filter(|group| group.cases.is_empty());
    let mut dropped = Vec::new();
    for TestGroup { name, points, .. } in empty {
        ensure!(points.unwrap_or(0.0) == 0.0, "the group `{name}` has points, but no case");
        dropped.push(name.clone());
    }
    let samples = groups.remove(0).cases;
    groups.retain(|group| !group.cases.is_empty());
    groups.iter_mut().for_each(|group| group.depends_on.retain(|name| !dropped.contains(name)));
    Ok((samples, groups))
}

/// In the encoding and with the line ends in which it is compiled here.
fn program(path: &Path, root: &Path, languages: &Languages) -> Result<Source> {
    let source = roles::gather_with_data(path, root, &[])?;
    let Ok(language) = languages.identify(path, &source.main.text) else { return Ok(source) };
    let Source { main, companions, .. } = source.in_language(language);
    Ok(Source::own(main, companions))
}

fn validators(problem: &Problem, languages: &Languages) -> Result<Vec<InputValidator>> {
    let rules = problem.validator(None);
    let mut validators = Vec::new();
    if rules.spec.is_some() {
        validators.push(InputValidator {
            program: Source::alone("input_spec.cpp", cpp_validator(problem, Protocol::Kattis)?),
            protocol: Some(Protocol::Kattis),
            arguments: Vec::new(),
            takes_group: true,
            is_promise: false,
            groups: ByGroup::new(),
        });
    }
    for outside in rules.all_programs() {
        validators.push(InputValidator {
            program: program(&outside.tool.path, problem.id(), languages)?,
            protocol: outside.protocol,
            arguments: outside.arguments.clone(),
            takes_group: outside.takes_group()?,
            is_promise: outside.is_promise,
            groups: outside.groups.clone(),
        });
    }
    Ok(validators)
}

/// The files below a subfolder, by their paths within it.
fn files_below(problem: &Problem, subfolder: &str) -> Result<Vec<NamedFile>> {
    let named = |inside: PathBuf| {
        let name = inside.strip_prefix(subfolder)?.to_string_lossy().into_owned();
        Ok(NamedFile { name, content: content(problem, &inside)? })
    };
    problem.files_in(subfolder)?.into_iter().map(named).collect()
}

fn content(problem: &Problem, inside: &Path) -> Result<Content> {
    Ok(match problem.folder_on_disk() {
        Some(folder) => Content::OnDisk(folder.join(inside)),
        None => Content::Bytes(problem.file(inside)?.1.into()),
    })
}
