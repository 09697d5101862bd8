//! The problem package format of Kattis, legacy or 2025-09, with what DOMjudge adds to it.

mod about;
mod data;
mod declared;
mod flat;
mod folder;
pub(super) mod generators;
mod include;
mod outputs;
mod run_script;
mod settings;
mod submissions;
mod validators;
mod yaml;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::importer::Importer;
use super::names::{base, split_extension};
use super::notes::Change;
use super::tree::FileTree;
use crate::formats::export::layout::MARK;
use crate::problem::task_rules::MOST_PASSES;
use crate::roles::{Checker, TaskKind, Toolbox};
use crate::units::{Size, Time};
use settings::Scheme;
use yaml::{Yaml, text_of};

const MANIFEST: &str = "problem.yaml";
const DOMJUDGE_SETTINGS: &str = "domjudge-problem.ini";
const TIME_LIMIT_FILE: &str = ".timelimit";
const USUAL_MEMORY: Size = Size(2 << 30);

pub(super) fn is_package(tree: &FileTree) -> bool {
    let has_data =
        ["data/secret", "data/sample"].iter().any(|folder| !tree.below(folder).is_empty());
    // Other judges have a problem.yaml too.
    has_data || tree.has(MANIFEST) && !tree.below("submissions").is_empty()
}

pub(super) fn read(importer: &mut Importer<'_>) -> Result<&'static str> {
    let tree = importer.tree;
    let yaml = Yaml::open(importer, &[MANIFEST])?;
    let version = yaml.text("problem_format_version").unwrap_or("legacy".into());
    let is_legacy = version.starts_with("legacy");
    ensure!(
        is_legacy || version.starts_with("2023-07") || version.starts_with("2025-09"),
        yaml.error(
            "problem_format_version",
            format!("expected legacy, 2023-07-draft or 2025-09, found {version:?}")
        )
    );
    let kinds = ["type", "validation"].map(|key| yaml.words(key).unwrap_or_default()).concat();
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    ensure_supported(importer, &yaml)?;
    importer.is_export = tree.text(MANIFEST).is_ok_and(|file| file.text.starts_with(MARK));
    about::read(importer, &yaml);
    let mut ini = domjudge_settings(tree)?;
    read_limits(importer, &yaml, ini.remove("timelimit"))?;
    read_statement(importer, &yaml, ini.remove("name"))?;

    let is_custom = is("custom") || is("interactive") || is("multi-pass");
    let is_default = is_legacy && yaml.get("validation").is_some() && !is_custom;
    let program = if is_default { None } else { validators::output_validator(importer)? };
    ensure!(
        program.is_some() || !is_custom,
        tree.error(
            MANIFEST,
            "it asks for an output validator of its own, but the package holds none"
        )
    );
    for (key, usual) in [("special_compare", "compare"), ("special_run", "run")] {
        let named = ini.get(key).filter(|name| !["", usual].contains(&name.as_str()));
        let elsewhere = format!("a `{key}`, a program that only its DOMjudge holds");
        ensure!(
            named.is_none() || program.is_some(),
            importer.unsupported(DOMJUDGE_SETTINGS, &elsewhere)
        );
    }
    let has_points = is("scoring");
    let declares_scores = is("score");
    let writes_scores = !is_legacy && program.as_ref().is_some_and(validators::writes_scores);
    let checker_scores = has_points && (declares_scores || writes_scores);
    let rules = Scheme { has_points, is_legacy, checker_scores, declares_scores };
    let flags = data::read(importer, rules)?;
    let common = yaml.words("validator_flags").unwrap_or_default();
    importer.package.task.kind = match program {
        None => validators::default_checker(importer, &common, &flags)?,
        Some(program) => {
            let own = match validators::before_export(importer, &program, &flags)? {
                Some(own) => own,
                None => {
                    if checker_scores {
                        let share =
                            "that a case earns at most its share of its group; see `max_points`";
                        importer.note(Change::Assumed, share);
                    }
                    let checker = validators::with_flags(program, &common, &flags, checker_scores);
                    Checker::Program(checker)
                }
            };
            match own {
                Checker::Program(interactor) if is("interactive") => {
                    TaskKind::Interactive { interactor, checker: None }
                }
                checker => TaskKind::Batch(checker),
            }
        }
    };
    validators::read_input_validators(importer, &flags)?;
    submissions::read(importer)?;

    include::read_included(importer)?;
    include::read_transcripts(importer);
    importer.package.task.is_output_only = is("submit-answer");
    if is("multi-pass") {
        let (key, text) = ("limits.validation_passes", yaml.text("limits.validation_passes"));
        let passes = text.as_deref().unwrap_or("2").parse().ok();
        importer.package.task.passes =
            passes
                .filter(|passes| (2..=MOST_PASSES).contains(passes))
                .ok_or_else(|| yaml.error(key, format!("expected 2 to {MOST_PASSES} passes")))?;
    }
    outputs::read(importer, &flags)?;
    yaml.note_unasked(importer);
    let unused = Vec::from_iter(ini.keys());
    importer.note_all(Change::LeftOut, &format!("keys of {DOMJUDGE_SETTINGS}"), &unused);
    Ok(match (tree.has(DOMJUDGE_SETTINGS), is_legacy) {
        (true, _) => "domjudge",
        (false, true) => "kattis-legacy",
        (false, false) => "kattis-2025-09",
    })
}

/// Refuses the kinds of problem that no verdict of caseforge would be right for.
fn ensure_supported(importer: &Importer<'_>, yaml: &Yaml) -> Result<()> {
    let is_least_best = ["grading", "scoring"]
        .iter()
        .any(|key| yaml.text(&format!("{key}.objective")).is_some_and(|it| it == "min"));
    ensure!(!is_least_best, importer.unsupported(MANIFEST, "a score of which less is better"));
    Ok(())
}

fn domjudge_settings(tree: &FileTree) -> Result<BTreeMap<String, String>> {
    let file = tree.has(DOMJUDGE_SETTINGS).then(|| tree.text(DOMJUDGE_SETTINGS)).transpose()?;
    let lines = file.iter().flat_map(|file| file.text.lines());
    let settings =
        lines.filter(|line| !line.starts_with([';', '#'])).filter_map(|line| line.split_once('='));
    Ok(settings
        .map(|(key, value)| (key.trim().into(), value.trim().trim_matches(['\'', '"']).into()))
        .collect())
}

fn read_limits(importer: &mut Importer<'_>, yaml: &Yaml, domjudge: Option<String>) -> Result<()> {
    let tree = importer.tree;
    let file = tree.has(TIME_LIMIT_FILE).then(|| tree.text(TIME_LIMIT_FILE)).transpose()?;
    let stated = [
        (MANIFEST, yaml.text("limits.time_limit")),
        (DOMJUDGE_SETTINGS, domjudge),
        (TIME_LIMIT_FILE, file.map(|file| file.text)),
    ];
    let time = stated.into_iter().find_map(|(file, seconds)| {
        let time = format!("{}s", seconds?.trim()).parse::<Time>();
        Some(time.map_err(|error| tree.error(file, error)))
    });
    let memory = yaml.text("limits.memory").map(|mebibytes| format!("{mebibytes}MiB").parse());
    let memory = memory.transpose().map_err(|error: String| yaml.error("limits.memory", error))?;
    let checking = yaml.text("limits.validation_time").map(|seconds| format!("{seconds}s").parse());
    let checking: Option<Time> =
        checking.transpose().map_err(|error| yaml.error("limits.validation_time", error))?;
    importer.tool_time_limit = checking.filter(|limit| limit.0 > Toolbox::USUAL_TIME_LIMIT);
    importer.set_limits(time.transpose()?, memory, USUAL_MEMORY);
    Ok(())
}

fn read_statement(
    importer: &mut Importer<'_>,
    yaml: &Yaml,
    domjudge: Option<String>,
) -> Result<()> {
    let tree = importer.tree;
    let files = ["statement", "problem_statement", ""].map(|folder| tree.children(folder)).concat();
    let texts = files.into_iter().filter_map(|file| {
        let (stem, extension) = split_extension(base(file));
        let language =
            stem.strip_prefix("problem").filter(|rest| rest.is_empty() || rest.starts_with('.'))?;
        let form =
            ["md", "tex", "pdf", "html", "txt"].iter().position(|&form| form == extension)?;
        tree.has(file).then_some((!["", ".en"].contains(&language), form, file))
    });
    let mut in_text = None;
    if let Some((.., file)) = texts.min() {
        importer.set_statement(file)?;
        let text = String::from_utf8_lossy(&importer.statement_text(file)?).into_owned();
        let title = text
            .split_once("\\problemname{")
            .and_then(|(_, rest)| rest.lines().next()?.rsplit_once('}'));
        in_text = title.map(|(title, _)| title.trim().to_owned()).filter(|title| !title.is_empty());
    }
    let named = yaml.get("name").and_then(|name| match name.as_object() {
        Some(by_language) => by_language.get("en").or(by_language.values().next()),
        None => Some(name),
    });
    if let Some(title) = named.map(text_of).or(domjudge).or(in_text) {
        importer.package.title = title;
    }
    Ok(())
}
