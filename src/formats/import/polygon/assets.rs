//! The checker, the interactor, the validators and the solutions.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};

use super::MANIFEST;
use super::cases::XmlTest;
use super::xml::{Element, all, numbered, source, text};
use crate::formats::export::polygon::{ACCEPTING_CHECKER, built_in_of};
use crate::formats::export::without_adapter;
use crate::formats::import::importer::Importer;
use crate::formats::import::names::split_extension;
use crate::formats::import::notes::Change;
use crate::formats::package::{InputValidator, PackagedChecker};
use crate::roles::{ByGroup, Checker, Comparison, ForGroup, Protocol, TaskKind};
use crate::run::Source;

/// The stock checkers whose verdicts a built-in one gives too. The others stay programs.
const STOCK_CHECKERS: [(&[&str], &str); 7] = [
    (&["wcmp", "ncmp", "icmp", "hcmp"], "tokens"),
    (&["yesno", "nyesno"], "caseless"),
    (&["rcmp4"], "floats 1e-4 integers"),
    (&["rcmp6", "dcmp"], "floats 1e-6 integers"),
    (&["rcmp9"], "floats 1e-9 integers"),
    (&["rcmp", "acmp"], "floats abs=1.5e-6 integers"),
    (&["rncmp"], "floats abs=1.5e-5 integers"),
];

/// The folder for each tag of a solution. Any other tag names a folder itself.
const TAGS: [(&str, &str); 5] = [
    ("main", "accepted"),
    ("presentation-error", "wrong_answer"),
    ("memory-limit-exceeded", "run_time_error"),
    ("time-limit-exceeded-or-accepted", "brute_force"),
    ("time-limit-exceeded-or-memory-limit-exceeded", "rejected"),
];

pub(super) fn read_jury(
    importer: &mut Importer<'_>,
    root: Element<'_>,
    tests: &[XmlTest<'_>],
    names: &BTreeMap<String, &str>,
) -> Result<()> {
    let in_percent = all(root, "judging")
        .iter()
        .any(|judging| judging.attribute("treat-points-from-checker-as-percent") == Some("true"));
    let output_validator = |importer: &mut Importer<'_>, asset| {
        let missing = || importer.tree.error(MANIFEST, "expected the <source> of each program");
        let path = source(asset).ok_or_else(missing)?;
        let old = "cannot judge with this program: it is in Python 2";
        ensure!(!is_python2(asset), importer.tree.error(path, old).help("port it"));
        let program = importer.needed_program(path)?;
        if importer.is_export
            && let Some(own) = without_adapter(&program, &importer.package, &BTreeMap::new())?
        {
            return Ok(own);
        }
        if let Some(built_in) = built_in_of(&program.main.text) {
            return Ok(built_in.into());
        }
        // testlib prints the word for `quitp` and `_points`; any other checker does so itself.
        let word = if program.main.mentions("testlib.h") { "_points" } else { "points" };
        let may_give_points = program.main.mentions("quitp") || program.main.mentions(word);
        let mut groups = match may_give_points && !in_percent && !importer.is_export {
            true => points_of_tests(importer, &program, tests, names)?,
            false => ByGroup::new(),
        };
        if asset.has_tag_name("checker") && program.main.mentions("checker.group(") {
            for (name, own) in under_old_names(names, false) {
                groups.entry(name).or_default().arguments = own.arguments;
            }
        }
        let (protocol, arguments) = (Protocol::Testlib, Vec::new());
        let max_points = if in_percent { 100.0 } else { 1.0 };
        let own = PackagedChecker { program, protocol, arguments, max_points, groups };
        anyhow::Ok(Checker::Program(own))
    };
    if let Some(&interactor) = all(root, "assets/interactor").first()
        && let Checker::Program(interactor) = output_validator(importer, interactor)?
    {
        importer.package.task.kind = TaskKind::Interactive { interactor, checker: None };
    }
    let Some(&checker) = all(root, "assets/checker").first() else {
        importer.note(Change::Assumed, "the checker `tokens`");
        return Ok(());
    };
    all(checker, "copy").iter().filter_map(|copy| copy.attribute("path")).for_each(|copy| {
        importer.tree.take(copy);
    });
    let stock = checker.attribute("name").and_then(|name| name.strip_prefix("std::"));
    let stock = stock.map_or("", |name| split_extension(name).0);
    match STOCK_CHECKERS.iter().find(|(names, _)| names.contains(&stock)) {
        // Only a program reads what an interactor leaves.
        Some((_, built_in)) if !importer.package.task.is_interactive() => {
            source(checker).and_then(|path| importer.tree.take(path));
            importer.package.task.set_checker(built_in.parse::<Comparison>()?.into());
            importer.note(Change::Changed, format!("the stock checker {stock} is `{built_in}`"));
        }
        _ => match output_validator(importer, checker)? {
            Checker::Program(own)
                if importer.package.task.is_interactive()
                    && own.program.main.text == ACCEPTING_CHECKER.as_bytes() => {}
            checker => importer.package.task.set_checker(checker),
        },
    }
    Ok(())
}

/// A checker's points are those of the test, so each group gets its tests' as `max_points`.
fn points_of_tests(
    importer: &mut Importer<'_>,
    program: &Source,
    tests: &[XmlTest<'_>],
    names: &BTreeMap<String, &str>,
) -> Result<ByGroup> {
    let mut groups = ByGroup::new();
    for name in names.keys() {
        let group = importer.package.groups.iter().find(|group| group.name == *name);
        let cases: HashSet<_> =
            importer.package.cases_of(name).iter().map(|case| &case.name).collect();
        let own = tests.iter().filter(|test| cases.contains(&test.case.name));
        let worths: Vec<_> = own.filter_map(|test| test.points).collect();
        let most = worths.iter().copied().reduce(f64::max).or(group.and_then(|it| it.points));
        let is_uneven = worths.iter().any(|&points| points > 0.0 && Some(points) != most);
        let uneven =
            format!("a checker that gives points, and tests of unequal worth in the group {name}");
        ensure!(
            !is_uneven || !program.main.mentions("quitp"),
            importer.unsupported(MANIFEST, &uneven)
        );
        if most.is_some() {
            groups.insert(name.clone(), ForGroup { max_points: most, ..ForGroup::default() });
        }
    }
    let name = &program.main.name;
    let assumed = format!("that {name} gives at most a test's points, or else 1; see `max_points`");
    importer.note(Change::Assumed, assumed);
    Ok(groups)
}

/// Tells a program Polygon's name for each group that has another here, or for `every` one.
fn under_old_names(names: &BTreeMap<String, &str>, every: bool) -> ByGroup {
    let has_groups = names.values().any(|name| !name.is_empty());
    let renamed =
        names.iter().filter(|&(name, known_as)| has_groups && (every || name != known_as));
    let told = renamed.map(|(name, &known_as)| {
        let arguments = Some(vec!["--group".into(), known_as.into()]);
        (name.clone(), ForGroup { arguments, ..ForGroup::default() })
    });
    told.collect()
}

fn is_python2(asset: Element<'_>) -> bool {
    let language = all(asset, "source").first().and_then(|source| source.attribute("type"));
    matches!(language, Some("python.2" | "python.pypy2"))
}

pub(super) fn read_validators(
    importer: &mut Importer<'_>,
    root: Element<'_>,
    names: &BTreeMap<String, &str>,
) -> Result<()> {
    for validator in
        [all(root, "assets/validators/validator"), all(root, "assets/validator")].concat()
    {
        let Some(path) = source(validator) else { continue };
        match importer.program(path)? {
            Ok(_) if is_python2(validator) => importer.set_aside(path, "it is in Python 2"),
            Ok(program) => importer.package.validators.push(InputValidator {
                // Only a program that includes testlib.h is told its group unasked.
                groups: under_old_names(names, program.main.mentions("\"--group\"")),
                program,
                protocol: Some(Protocol::Testlib),
                arguments: Vec::new(),
                takes_group: true,
                is_promise: false,
            }),
            Err(unusable) => importer.set_aside(path, &unusable.reason),
        }
        for testset in all(validator, "testset") {
            let pattern = text(testset, "input-path-pattern").unwrap_or_default();
            for (test, number) in all(testset, "tests/test").into_iter().zip(1..) {
                if test.attribute("verdict") == Some("invalid") && !test.has_attribute("group") {
                    let name = format!("{:02}.in", importer.package.invalid.len() + 1);
                    importer.add_invalid(&numbered(pattern, number), name);
                }
            }
        }
    }
    Ok(())
}

pub(super) fn read_solutions(importer: &mut Importer<'_>, root: Element<'_>) -> Result<()> {
    for solution in all(root, "assets/solutions/solution") {
        let (Some(path), Some(tag)) = (source(solution), solution.attribute("tag")) else {
            continue;
        };
        importer.tree.take(&format!("{path}.desc"));
        if !importer.tree.has(path) {
            importer.note(Change::Missing, format!("the solution {path}"));
        } else if is_python2(solution) {
            importer.set_aside(path, "it is in Python 2");
        } else if ["do-not-run", "failed"].contains(&tag) {
            importer.set_aside(path, &format!("its tag is {tag}"));
        } else {
            let known = TAGS.iter().find(|(known, _)| *known == tag).map(|(_, folder)| *folder);
            let own = tag.replace(|symbol: char| !symbol.is_alphanumeric(), "_");
            let name = importer.add_solution(path, known.unwrap_or(&own))?;
            match known {
                _ if tag == "main" => importer.reference = name,
                Some(folder) => {
                    importer.note(Change::Changed, format!("{path} is {tag}, here {folder}"))
                }
                None => {}
            }
        }
    }
    Ok(())
}
