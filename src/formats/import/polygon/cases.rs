//! The tests, and their groups with points and dependencies.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::MANIFEST;
use super::xml::{Element, all, numbered, points, source, text};
use crate::formats::import::importer::Importer;
use crate::formats::import::manifest::recipe;
use crate::formats::import::names::{base, split_extension};
use crate::formats::import::notes::Change;
use crate::formats::package::{Case, TestGroup, USUAL_GROUP};
use crate::problem::groups::{SAMPLE_GROUP, Scoring};

pub(super) struct XmlTest<'a> {
    pub(super) case: Case,
    pub(super) group: &'a str,
    pub(super) points: Option<f64>,
    is_sample: bool,
}

pub(super) fn read_tests<'a>(
    importer: &mut Importer<'_>,
    root: Element<'a>,
    testset: Element<'a>,
) -> Result<Vec<XmlTest<'a>>> {
    let inputs = text(testset, "input-path-pattern").unwrap_or("tests/%02d");
    let answers = text(testset, "answer-path-pattern").unwrap_or("tests/%02d.a");
    let executables = all(root, "files/executables/executable");
    let (mut tests, mut lacking, mut generators) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (test, number) in all(testset, "tests/test").into_iter().zip(1..) {
        let input = numbered(inputs, number);
        let mut case = importer.case(&format!("{number:02}"), &input, &numbered(answers, number));
        let mut words = test.attribute("cmd").unwrap_or_default().split_whitespace();
        let generator = words.next().and_then(|name| {
            let mut sources = executables.iter().copied().filter_map(source);
            sources.find(|&path| split_extension(base(path)).0 == name && importer.tree.has(path))
        });
        generators.extend(generator.map(|path| (path, format!("generators/{}", base(path)))));
        if case.input == PathBuf::new() {
            // A generator with `from-file` writes many tests, each to a file.
            let Some(path) = generator.filter(|_| !test.has_attribute("from-file")) else {
                lacking.push(input);
                continue;
            };
            let words = [generators[path].as_str()].into_iter().chain(words);
            importer.recipes.insert(case.name.clone(), recipe(words));
            case.answer = PathBuf::new();
        }
        let is_sample = test.attribute("sample") == Some("true");
        let group = test.attribute("group").unwrap_or_default();
        tests.push(XmlTest { case, group, points: points(importer, test)?, is_sample });
    }
    generators.into_iter().for_each(|(path, name)| importer.copy(path, name));
    let message = format!("it names tests that only a full package holds: {}", lacking.join(", "));
    ensure!(
        lacking.is_empty(),
        importer.tree.error(MANIFEST, message).help("download the full package for Linux")
    );
    Ok(tests)
}

/// Gives Polygon's name for each group, by its name here.
pub(super) fn sort_into_groups<'a>(
    importer: &mut Importer<'_>,
    testset: Element<'a>,
    tests: &[XmlTest<'a>],
) -> Result<BTreeMap<String, &'a str>> {
    let described = all(testset, "groups/group");
    let description =
        |name| described.iter().copied().find(|it| it.attribute("name") == Some(name));
    let needs = |name| -> Vec<&str> {
        let needed = description(name).map(|group| all(group, "dependencies/dependency"));
        needed.iter().flatten().filter_map(|needed| needed.attribute("group")).collect()
    };
    let is_typed_sample = |test: &XmlTest<'_>| test.is_sample && test.case.input != PathBuf::new();
    let (mut waiting, mut names) = (Vec::new(), BTreeMap::new());
    for test in tests {
        if is_typed_sample(test) {
            importer.package.samples.push(test.case.clone());
            names.entry(SAMPLE_GROUP.into()).or_insert(test.group);
        } else if test.is_sample {
            let message =
                format!("the sample {} is generated, so it is an ordinary case", test.case.name);
            importer.note(Change::Changed, message);
        }
        if !waiting.contains(&test.group) {
            waiting.push(test.group);
        }
    }
    // For each group that is done, those that now hold its tests.
    let mut placed = BTreeMap::<&str, Vec<String>>::new();
    while !waiting.is_empty() {
        let is_ready = |&name: &&'a str| needs(name).iter().all(|needed| !waiting.contains(needed));
        let circle =
            || importer.tree.error(MANIFEST, "its groups depend on each other in a circle");
        let name = waiting.remove(waiting.iter().position(is_ready).ok_or_else(circle)?);
        let own: Vec<_> = tests.iter().filter(|test| test.group == name).collect();
        let summed = own.iter().filter_map(|test| test.points).reduce(|sum, more| sum + more);
        let stated = description(name).map(|group| points(importer, group)).transpose()?.flatten();
        let policy = description(name).and_then(|group| group.attribute("points-policy"));
        let mut shares: Vec<(Option<f64>, Vec<&XmlTest<'_>>)> = Vec::new();
        let scoring = if policy == Some("complete-group") || summed.is_none() {
            shares.push((stated.filter(|&points| points > 0.0).or(summed).or(stated), own));
            Scoring::Min
        } else {
            // The cases of a group have equal shares, so each worth makes a group of its own.
            for test in own {
                match shares.iter_mut().find(|(_, alike)| alike[0].points == test.points) {
                    Some((sum, alike)) => {
                        *sum = test.points.map(|points| points * (alike.len() + 1) as f64);
                        alike.push(test);
                    }
                    None => shares.push((test.points, vec![test])),
                }
            }
            Scoring::Sum
        };
        let mut depends_on: Vec<_> =
            needs(name).iter().filter_map(|needed| placed.get(needed)).flatten().cloned().collect();
        depends_on.sort();
        depends_on.dedup();
        let mut homes = Vec::new();
        for (points, mut own) in shares {
            // A sample stays in its group too where it bears on the points.
            if points.unwrap_or(0.0) == 0.0 && own.iter().any(|test| is_typed_sample(test)) {
                own.retain(|test| !is_typed_sample(test));
                homes.push(SAMPLE_GROUP.into());
            }
            if !own.is_empty() {
                let cases = own.iter().map(|test| test.case.clone()).collect();
                let group =
                    TestGroup::plain(if name.is_empty() { USUAL_GROUP } else { name }, cases);
                let home = importer.add_group(TestGroup {
                    points,
                    scoring,
                    depends_on: depends_on.clone(),
                    ..group
                });
                names.insert(home.clone(), name);
                homes.push(home);
            }
        }
        placed.insert(name, homes);
    }
    Ok(names)
}
