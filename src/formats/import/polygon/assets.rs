//! The checker, the interactor, the validators and the solutions.

use std::collections::BTreeMap;

use anyhow::Result;

use super::MANIFEST;
use super::cases::Test;
use super::xml::{Element, all, numbered, source, text};
use crate::formats::import::draft::Draft;
use crate::formats::import::names::split_extension;
use crate::formats::import::notes::Change;
use crate::formats::package::{Check, JuryProgram, Validator};
use crate::roles::{ForGroup, Protocol};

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
    draft: &mut Draft<'_>,
    root: Element<'_>,
    tests: &[Test<'_>],
    names: &BTreeMap<String, &str>,
) -> Result<()> {
    let jury_program = |draft: &mut Draft<'_>, asset| {
        let missing = || draft.tree.error(MANIFEST, "expected the <source> of each program");
        let program = draft.needed_program(source(asset).ok_or_else(missing)?)?;
        let mut groups = BTreeMap::new();
        if program.main.mentions("quitp") {
            for (name, &known_as) in names {
                let own = draft.package.groups.iter().find(|group| group.name == *name);
                let is_own = |test: &&Test<'_>| match own {
                    Some(group) => group.cases[0].name == test.case.name,
                    None => test.group == known_as,
                };
                let max_points = tests.iter().find(is_own).and_then(|test| test.points);
                groups.extend(
                    max_points
                        .map(|_| (name.clone(), ForGroup { max_points, ..ForGroup::default() })),
                );
            }
            let message = format!(
                "that {} gives at most a test's points, or else 1; see `max_points`",
                program.main.name
            );
            draft.note(Change::Assumed, message);
        }
        let (protocol, arguments) = (Protocol::Testlib, Vec::new());
        anyhow::Ok(JuryProgram { program, protocol, arguments, max_points: 1.0, groups })
    };
    if let Some(&interactor) = all(root, "assets/interactor").first() {
        draft.package.interactor = Some(jury_program(draft, interactor)?);
    }
    let Some(&checker) = all(root, "assets/checker").first() else {
        draft.note(Change::Assumed, "the checker `tokens`");
        return Ok(());
    };
    all(checker, "copy").iter().filter_map(|copy| copy.attribute("path")).for_each(|copy| {
        draft.tree.take(copy);
    });
    let stock = checker.attribute("name").and_then(|name| name.strip_prefix("std::"));
    let stock = stock.map_or("", |name| split_extension(name).0);
    match STOCK_CHECKERS.iter().find(|(names, _)| names.contains(&stock)) {
        // Only a program reads what an interactor leaves.
        Some((_, built_in)) if draft.package.interactor.is_none() => {
            source(checker).and_then(|path| draft.tree.take(path));
            draft.package.checker = Check::BuiltIn(built_in.parse()?);
            draft.note(Change::Changed, format!("the stock checker {stock} is `{built_in}`"));
        }
        _ => draft.package.checker = Check::Program(jury_program(draft, checker)?),
    }
    Ok(())
}

pub(super) fn read_validators(
    draft: &mut Draft<'_>,
    root: Element<'_>,
    names: &BTreeMap<String, &str>,
) -> Result<()> {
    let has_groups = names.values().any(|name| !name.is_empty());
    let renamed = names.iter().filter(|&(name, known_as)| has_groups && name != known_as);
    let groups: BTreeMap<_, _> = renamed
        .map(|(name, &known_as)| {
            let arguments = Some(vec!["--group".into(), known_as.into()]);
            (name.clone(), ForGroup { arguments, ..ForGroup::default() })
        })
        .collect();
    for validator in
        [all(root, "assets/validators/validator"), all(root, "assets/validator")].concat()
    {
        let Some(path) = source(validator) else { continue };
        match draft.program(path)? {
            Ok(program) => draft.package.validators.push(Validator {
                program,
                protocol: Some(Protocol::Testlib),
                arguments: Vec::new(),
                takes_group: true,
                groups: groups.clone(),
            }),
            Err(reason) => draft.set_aside(path, &reason),
        }
        for testset in all(validator, "testset") {
            let pattern = text(testset, "input-path-pattern").unwrap_or_default();
            for (test, number) in all(testset, "tests/test").into_iter().zip(1..) {
                if test.attribute("verdict") == Some("invalid") && !test.has_attribute("group") {
                    let name = format!("{:02}.in", draft.package.invalid.len() + 1);
                    draft.add_invalid(&numbered(pattern, number), name);
                }
            }
        }
    }
    Ok(())
}

pub(super) fn read_solutions(draft: &mut Draft<'_>, root: Element<'_>) -> Result<()> {
    for solution in all(root, "assets/solutions/solution") {
        let (Some(path), Some(tag)) = (source(solution), solution.attribute("tag")) else {
            continue;
        };
        draft.tree.take(&format!("{path}.desc"));
        let language = all(solution, "source")[0].attribute("type").unwrap_or_default();
        if !draft.tree.has(path) {
            draft.note(Change::Missing, format!("the solution {path}"));
        } else if ["python.2", "python.pypy2"].contains(&language) {
            draft.set_aside(path, "it is in Python 2");
        } else if ["do-not-run", "failed"].contains(&tag) {
            draft.set_aside(path, &format!("its tag is {tag}"));
        } else {
            let known = TAGS.iter().find(|(known, _)| *known == tag).map(|(_, folder)| *folder);
            let own = tag.replace(|symbol: char| !symbol.is_alphanumeric(), "_");
            let name = draft.add_solution(path, known.unwrap_or(&own))?;
            match known {
                _ if tag == "main" => draft.reference = name,
                Some(folder) => {
                    draft.note(Change::Changed, format!("{path} is {tag}, here {folder}"))
                }
                None => {}
            }
        }
    }
    Ok(())
}
