//! Fills the model from a problem and its dataset.

mod statement;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::cpp_validator;
use super::package::{
    Case, Check, Content, Group, JuryProgram, NamedFile, Package, Solution, USUAL_GROUP, Validator,
};
use super::program::{Program, SourceFile};
use crate::diagnostic::shown;
use crate::files;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::groups::SAMPLE_GROUP;
use crate::roles::{self, Bundle, ByGroup, Expected, Protocol};
use crate::run::Languages;
use crate::workers::Workers;

/// Brings the dataset up to date first.
pub(super) fn gather(
    problem: &Problem,
    languages: &Languages,
    workers: &Workers,
    warnings: &mut Vec<String>,
) -> Result<Package> {
    let suite = Suite::of_problem(problem, None, workers)?;
    let (samples, groups) = grouped(problem, &suite)?;
    let jury_program = |jury: &roles::JuryProgram| -> Result<_> {
        ensure!(
            jury.groups.is_empty(),
            "{} has settings by group, which export cannot carry; give it one setting that suits all groups, in place of its `groups`",
            shown(&jury.tool.path)
        );
        Ok(JuryProgram {
            program: program(&jury.tool.path, problem.id())?,
            protocol: jury.protocol,
            arguments: jury.arguments.clone(),
            max_points: jury.max_points,
            groups: ByGroup::new(),
        })
    };
    Ok(Package {
        title: problem.title().into(),
        time_limit: problem.time_limit(),
        memory_limit: problem.memory_limit(),
        statement: statement::gather(problem)?,
        samples,
        groups,
        invalid: files_below(problem, "invalid")?,
        checker: match &problem.jury.check {
            roles::Check::BuiltIn(checker) => Check::BuiltIn(*checker),
            roles::Check::Outside(checker) => Check::Program(jury_program(checker)?),
        },
        interactor: problem.jury.interactor.as_ref().map(jury_program).transpose()?,
        validators: validators(problem, warnings)?,
        solutions: solutions(problem, languages, warnings)?,
    })
}

fn grouped(problem: &Problem, suite: &Suite) -> Result<(Vec<Case>, Vec<Group>)> {
    let plain = |name: &str| Group::plain(name, Vec::new());
    let declared = problem.groups.iter().map(|group| Group {
        points: group.points,
        scoring: group.scoring,
        depends_on: group.depends_on.clone(),
        ..plain(&group.name)
    });
    let mut groups: Vec<_> = [plain(SAMPLE_GROUP)].into_iter().chain(declared).collect();
    for test in &suite.tests {
        let name = test.group.as_deref().unwrap_or(USUAL_GROUP);
        let place = groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            groups.push(plain(name));
            groups.len() - 1
        });
        let (input, answer) = (test.input.path.clone(), test.answer.path.clone());
        groups[place].cases.push(Case { name: test.name.clone(), input, answer });
    }
    let empty = groups.iter().filter(|group| group.cases.is_empty());
    let mut dropped = Vec::new();
    for Group { name, points, .. } in empty {
        ensure!(points.unwrap_or(0.0) == 0.0, "the group `{name}` has points, but no case");
        dropped.push(name.clone());
    }
    let samples = groups.remove(0).cases;
    groups.retain(|group| !group.cases.is_empty());
    groups.iter_mut().for_each(|group| group.depends_on.retain(|name| !dropped.contains(name)));
    Ok((samples, groups))
}

fn program(path: &Path, root: &Path) -> Result<Program> {
    let Bundle { main, companions } = Bundle::gather(path, root)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Program {
        main: SourceFile { name, text: main },
        companions: companions.into_iter().map(|(name, text)| SourceFile { name, text }).collect(),
    })
}

fn validators(problem: &Problem, warnings: &mut Vec<String>) -> Result<Vec<Validator>> {
    let rules = problem.validator(None);
    let mut validators = Vec::new();
    if rules.spec.is_some() {
        validators.push(Validator {
            program: Program::alone("input_spec.cpp", cpp_validator(problem, Protocol::Kattis)?),
            protocol: Some(Protocol::Kattis),
            arguments: Vec::new(),
            takes_group: true,
            groups: ByGroup::new(),
        });
    }
    for outside in rules.programs.iter() {
        if !outside.groups.is_empty() {
            let path = shown(&outside.tool.path);
            warnings.push(format!("{path} gets its usual arguments in every group"));
        }
        validators.push(Validator {
            program: program(&outside.tool.path, problem.id())?,
            protocol: outside.protocol,
            arguments: outside.arguments.clone(),
            takes_group: outside.takes_group()?,
            groups: ByGroup::new(),
        });
    }
    Ok(validators)
}

fn solutions(
    problem: &Problem,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Result<Vec<Solution>> {
    let folder = problem.on_disk(Expected::ROOT)?;
    let reference = problem.reference_path();
    let is_reference = |path: &Path| {
        reference.is_some_and(|known| known.canonicalize().ok() == path.canonicalize().ok())
    };
    let others = folder.files().filter(|path| !is_reference(path));
    let mut found = Vec::new();
    for path in reference.map(PathBuf::from).into_iter().chain(others) {
        if languages.identify(&path, &files::read(&path)?).is_ok() {
            let kind = Expected::ALL.into_iter().find(|kind| folder.is_in(&path, kind.folder()));
            let expected = if is_reference(&path) { Some(Expected::Accepted) } else { kind };
            found.push((folder.shown(&path), program(&path, problem.id())?, expected));
        } else if !roles::is_header(&path) {
            warnings.push(format!(
                "{} is left out, since it is in no known language",
                folder.shown(&path)
            ));
        }
    }
    let companions = found.iter().flat_map(|(_, program, _)| &program.companions);
    let companions: Vec<_> = companions.map(|file| file.text.clone()).collect();
    let mut solutions = Vec::new();
    for (path, program, expected) in found {
        match expected {
            _ if companions.contains(&program.main.text) => {}
            Some(expected) => solutions.push(Solution { program, expected }),
            None => warnings.push(format!("{path} is left out, since its folder names no verdict")),
        }
    }
    Ok(solutions)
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
