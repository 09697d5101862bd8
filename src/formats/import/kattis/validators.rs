//! The validators of inputs and of outputs, with their flags.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde_json::Value;

use super::run_script::RunScript;
use super::settings::Flags;
use super::yaml::words_of;
use crate::formats::export::without_adapter;
use crate::formats::import::importer::Importer;
use crate::formats::import::names::{base, split_extension};
use crate::formats::import::notes::Change;
use crate::formats::package::{InputValidator, PackagedChecker};
use crate::problem::groups::SAMPLE_GROUP;
use crate::roles::{Checker, Comparison, ForGroup, Protocol, TaskKind, ctd_interpreter};
use crate::run::{Source, is_header};

/// The checker or the interactor, if the package holds one.
pub(super) fn output_validator(importer: &mut Importer<'_>) -> Result<Option<Source>> {
    let tree = importer.tree;
    for folder in ["output_validator", "output_validators"] {
        let children = tree.children(folder);
        let folders: Vec<_> = children.iter().copied().filter(|child| !tree.has(child)).collect();
        let is_source = |child: &&str| importer.languages.identify(child.as_ref(), b"").is_ok();
        let sources = children.iter().copied().filter(is_source).count();
        let path = match (&folders[..], sources) {
            _ if children.is_empty() => continue,
            ([only], 0) => only,
            ([], 0 | 1) => folder,
            _ if folder == "output_validator" => folder,
            _ => bail!(tree.error(folder, "expected one output validator, found several")),
        };
        return importer.needed_program(path).map(Some);
    }
    Ok(None)
}

/// Whether it may write `score.txt`. The stock validate.h only offers a function that does.
pub(super) fn writes_scores(program: &Source) -> bool {
    let texts: Vec<_> = program.files().map(|file| String::from_utf8_lossy(&file.text)).collect();
    let is_code = |line: &&str| !["* ", "//", "/*", "# "].iter().any(|it| line.starts_with(it));
    let lines = || texts.iter().flat_map(|text| text.lines()).map(str::trim).filter(is_code);
    let count = |text: &str| lines().filter(|line| line.contains(text)).count();
    match count("void accept_with_score(") {
        0 => count("score.txt") > 0,
        _ => {
            count("score.txt") > 1 || count("accept_with_score") > 1 || count("FILENAME_SCORE") > 2
        }
    }
}

/// The checker or interactor as it was before `export` adapted it, so that it can be adapted again.
pub(super) fn before_export(
    importer: &Importer<'_>,
    program: &Source,
    flags: &[(String, Flags)],
) -> Result<Option<Checker<Source>>> {
    let told = flags.iter().filter_map(|(group, own)| {
        Some((&**group, &*own.output.windows(2).rfind(|pair| pair[0] == "--group")?[1]))
    });
    match importer.is_export {
        true => without_adapter(program, &importer.package, &told.collect()),
        false => Ok(None),
    }
}

/// What the `model` group has, and what the others have in its place.
fn usual_and_others<T: PartialEq + Default>(
    flags: &[(String, Flags)],
    model: Option<&(String, Flags)>,
    of: impl Fn(&Flags) -> T,
) -> (T, impl Iterator<Item = (String, T)>) {
    let usual = model.map(|(_, own)| of(own)).unwrap_or_default();
    let others = flags.iter().map(|(group, own)| (group.clone(), of(own)));
    let others: Vec<_> = others.filter(|(_, own)| *own != usual).collect();
    (usual, others.into_iter())
}

/// `common` are the flags of the whole problem. A program that `scores` writes `score.txt`.
pub(super) fn with_flags(
    program: Source,
    common: &[String],
    flags: &[(String, Flags)],
    scores: bool,
) -> PackagedChecker {
    let mut groups = BTreeMap::<_, ForGroup>::new();
    let (arguments, others) =
        usual_and_others(flags, flags.last(), |own| [common, &own.output].concat());
    others.for_each(|(group, own)| groups.entry(group).or_default().arguments = Some(own));
    let points = |own: &Flags| own.case_points.filter(|_| scores).unwrap_or(1.0);
    let max_points =
        flags.iter().map(|(_, own)| points(own)).rfind(|&most| most > 0.0).unwrap_or(1.0);
    for (group, own) in flags.iter().filter(|(_, own)| points(own) != max_points) {
        groups.entry(group.clone()).or_default().max_points = Some(points(own));
    }
    PackagedChecker { program, protocol: Protocol::Kattis, arguments, max_points, groups }
}

/// Does what the default output validator does with each group's flags.
pub(super) fn default_checker(
    importer: &mut Importer<'_>,
    common: &[String],
    flags: &[(String, Flags)],
) -> Result<TaskKind<Source>> {
    let of_group = |(group, own): &(String, Flags)| {
        Ok(built_in(importer, &[common, &own.output].concat())?.map(|it| (group.clone(), it)))
    };
    let checkers = flags.iter().map(of_group).collect::<Result<Vec<_>>>()?;
    let Some(checkers) = checkers.into_iter().collect::<Option<Vec<_>>>() else {
        let change = "the checker is a program, as no built-in one has these flags with space_change_sensitive";
        importer.note(Change::Changed, change);
        let program = Source::alone("default_validator.cpp", include_str!("default_validator.cpp"));
        return Ok(TaskKind::Batch(Checker::Program(with_flags(program, common, flags, false))));
    };
    let usual = checkers.last().map(|(_, checker)| *checker).unwrap_or_default();
    let by_group = checkers.into_iter().filter(|(_, own)| *own != usual).collect();
    Ok(TaskKind::Batch(Checker::BuiltIn { usual, by_group }))
}

/// The built-in checker that these flags mean, if there is one.
fn built_in(importer: &Importer<'_>, words: &[String]) -> Result<Option<Comparison>> {
    let refused = |found: &str| {
        let message = format!("expected a flag of the default output validator, found {found:?}");
        anyhow::Error::from(importer.tree.error(super::MANIFEST, message))
    };
    let (mut caseless, mut spaces, mut absolute, mut relative) = (true, false, None, None);
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let mut bound = || {
            let text = words.next().map_or("", String::as_str);
            let bound = text.parse().ok().filter(|bound: &f64| bound.is_finite() && *bound >= 0.0);
            bound.map(Some).ok_or_else(|| refused(&format!("{word} {text}")))
        };
        match &**word {
            "case_sensitive" => caseless = false,
            "space_change_sensitive" => spaces = true,
            "float_absolute_tolerance" => absolute = bound()?,
            "float_relative_tolerance" => relative = bound()?,
            "float_tolerance" => [absolute, relative] = [bound()?; 2],
            _ => bail!(refused(word)),
        }
    }
    let bounds = [("abs", absolute), ("rel", relative)].into_iter();
    let bounds: String =
        bounds.filter_map(|(kind, bound)| Some(format!("{kind}={} ", bound?))).collect();
    let name = match (bounds.is_empty(), caseless, spaces) {
        (true, false, true) => "exact".into(),
        (.., true) => return Ok(None),
        (false, true, _) => format!("floats {bounds}integers caseless"),
        (false, false, _) => format!("floats {bounds}integers"),
        (true, true, _) => "caseless".into(),
        (true, false, _) => "tokens".into(),
    };
    Ok(Some(name.parse()?))
}

pub(super) fn read_input_validators(
    importer: &mut Importer<'_>,
    flags: &[(String, Flags)],
) -> Result<()> {
    let tree = importer.tree;
    // For inputs of no group. Samples and the last group seldom have rules of their own.
    let widest = flags.first().filter(|(group, _)| group == SAMPLE_GROUP).or(flags.last());
    for path in ["input_validators", "input_format_validators"].map(|it| tree.children(it)).concat()
    {
        let (stem, extension) = split_extension(base(path));
        if is_header(path) {
            importer.copy(path, format!("validators/{}", base(path)));
            continue;
        }
        let is_ctd = extension == "ctd";
        let program = match is_ctd.then(ctd_interpreter) {
            Some(Ok(_)) => {
                Ok(Source::alone(base(path), importer.with_constants(tree.bytes(path)?)))
            }
            Some(Err(missing)) => Err(missing.to_string()),
            None => importer.program(path)?.map_err(|unusable| unusable.reason),
        };
        let run = format!("{path}/run");
        let script =
            (importer.is_export && tree.has(&run)).then(|| tree.bytes(&run)).transpose()?;
        let script = script.and_then(|text| RunScript::parse(&text));
        let passed = |own: &Flags| match &own.input {
            _ if is_ctd => Vec::new(),
            Value::Null => Vec::new(),
            Value::Object(by_name) => {
                by_name.get(stem).or(by_name.get(base(path))).map(words_of).unwrap_or_default()
            }
            words => words_of(words),
        };
        let (arguments, others) = usual_and_others(flags, widest, |own| match &script {
            Some(script) => script.arguments(&passed(own)),
            None => passed(own),
        });
        let protocol =
            script.as_ref().map_or((!is_ctd).then_some(Protocol::Kattis), |it| it.protocol);
        let own = |(group, own)| (group, ForGroup { arguments: Some(own), ..ForGroup::default() });
        match program {
            Ok(program) => importer.package.validators.push(InputValidator {
                program,
                protocol,
                arguments,
                takes_group: false,
                is_promise: false,
                groups: others.map(own).collect(),
            }),
            Err(reason) => importer.set_aside(path, &reason),
        }
    }
    Ok(())
}
