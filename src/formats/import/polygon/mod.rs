//! A package of Polygon: `problem.xml`, and the files that it names.

mod assets;
mod cases;
mod xml;

use std::str::FromStr;

use anyhow::{Result, ensure};
use roxmltree::Document;

use super::importer::Importer;
use super::names::{base, split_extension};
use super::notes::Change;
use crate::run::{Syntax, is_header};
use crate::units::Size;
use xml::{Element, all, text};

pub(super) const MANIFEST: &str = "problem.xml";

pub(super) fn read(importer: &mut Importer<'_>) -> Result<&'static str> {
    let tree = importer.tree;
    let file = tree.text(MANIFEST)?;
    let document = Document::parse(&file.text)
        .map_err(|error| tree.error(MANIFEST, format!("expected XML: {error}")))?;
    let root = document.root_element();
    let testsets = all(root, "judging/testset");
    let testset = *(testsets.iter().find(|set| set.attribute("name") == Some("tests")))
        .or(testsets.first())
        .ok_or_else(|| tree.error(MANIFEST, "expected a <testset> in <judging>, found none"))?;
    let others = testsets.iter().filter(|&&set| set != testset);
    let others: Vec<_> = others.filter_map(|set| set.attribute("name")).collect();
    importer.note_all(Change::LeftOut, "the other test sets", &others);
    for judging in all(root, "judging") {
        ensure!(
            judging.attribute("run-count").is_none_or(|count| count == "1"),
            tree.error(MANIFEST, "it runs a solution twice on a test, which caseforge cannot")
        );
        let files =
            ["input-file", "output-file"].into_iter().filter_map(|key| judging.attribute(key));
        let files: Vec<_> = files.filter(|name| !["", "stdin", "stdout"].contains(name)).collect();
        let named = format!("solutions that use {}, not the standard streams", files.join(" and "));
        ensure!(files.is_empty(), importer.unsupported(MANIFEST, &named));
    }
    for file in all(root, "files/resources/file") {
        let is_linked =
            all(file, "assets/asset").iter().any(|it| it.attribute("name") == Some("solution"));
        let path = file.attribute("path").unwrap_or_default();
        let grader = format!("a grader, {path}, that solutions are built with");
        ensure!(!is_linked, importer.unsupported(MANIFEST, &grader));
    }

    let time = limit(importer, testset, "time-limit", "ms")?;
    let memory = limit(importer, testset, "memory-limit", "B")?;
    importer.set_limits(time, memory, Size::default());
    read_statement(importer, root)?;
    for path in all(root, "files/resources/file").iter().filter_map(|file| file.attribute("path")) {
        if is_header(path) || Syntax::of_path(path.as_ref()) == Syntax::Python {
            importer.copy(path, base(path).into());
        }
    }
    let tests = cases::read_tests(importer, root, testset)?;
    let group_names = cases::sort_into_groups(importer, testset, &tests)?;
    assets::read_jury(importer, root, &tests, &group_names)?;
    assets::read_validators(importer, root, &group_names)?;
    assets::read_solutions(importer, root)?;
    Ok("polygon")
}

fn limit<T>(
    importer: &Importer<'_>,
    testset: Element<'_>,
    name: &str,
    unit: &str,
) -> Result<Option<T>>
where
    T: FromStr<Err = String>,
{
    let limit = text(testset, name).map(|amount| format!("{amount}{unit}").parse()).transpose();
    Ok(limit.map_err(|error| importer.tree.error(MANIFEST, format!("<{name}>: {error}")))?)
}

fn read_statement(importer: &mut Importer<'_>, root: Element<'_>) -> Result<()> {
    let is_foreign = |element: &Element<'_>| element.attribute("language") != Some("english");
    let name = all(root, "names/name").into_iter().min_by_key(is_foreign);
    if let Some(title) =
        name.and_then(|name| name.attribute("value")).or(root.attribute("short-name"))
    {
        importer.package.title = title.into();
    }
    // Its TeX needs Polygon's own styles, so a finished form is better.
    let statements = all(root, "statements/statement").into_iter().filter_map(|statement| {
        let path = statement.attribute("path").filter(|path| importer.tree.has(path))?;
        let form =
            ["pdf", "html", "tex"].iter().position(|&form| form == split_extension(path).1)?;
        Some((is_foreign(&statement), form, path))
    });
    statements.min().map_or(Ok(()), |(.., path)| importer.set_statement(path))
}
