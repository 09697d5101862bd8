//! A package of Polygon: `problem.xml`, and the files that it names.

mod assets;
mod cases;
mod xml;

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::{Result, ensure};
use roxmltree::Document;

use super::importer::Importer;
use super::names::{base, split_extension};
use super::notes::Change;
use crate::formats::credits;
use crate::formats::export::layout::XML_MARK;
use crate::roles::NamedFiles;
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
    importer.is_export = file.text.starts_with(XML_MARK);
    read_about(importer, root);
    let testsets = all(root, "judging/testset");
    let testset = *(testsets.iter().find(|set| set.attribute("name") == Some("tests")))
        .or(testsets.first())
        .ok_or_else(|| tree.error(MANIFEST, "expected a <testset> in <judging>, found none"))?;
    let others = testsets.iter().filter(|&&set| set != testset);
    let others: Vec<_> = others.filter_map(|set| set.attribute("name")).collect();
    importer.note_all(Change::LeftOut, "the other test sets", &others);
    read_judging(importer, root)?;

    let time = limit(importer, testset, "time-limit", "ms")?;
    let memory = limit(importer, testset, "memory-limit", "B")?;
    importer.set_limits(time, memory, Size::default());
    read_statement(importer, root)?;
    let (linked, shared): (Vec<_>, Vec<_>) =
        all(root, "files/resources/file").into_iter().partition(|&file| {
            all(file, "assets/asset").iter().any(|it| it.attribute("name") == Some("solution"))
        });
    // A checker may include a grader's header too.
    let headers = linked.iter().filter(|file| file.attribute("path").is_some_and(is_header));
    for path in shared.iter().chain(headers).filter_map(|file| file.attribute("path")) {
        if is_header(path) || Syntax::of_path(path.as_ref()) == Syntax::Python {
            importer.copy(path, base(path).into());
        }
    }
    let tests = cases::read_tests(importer, root, testset)?;
    let group_names = cases::sort_into_groups(importer, testset, &tests)?;
    assets::read_jury(importer, root, &tests, &group_names)?;
    assets::read_validators(importer, root, &group_names)?;
    assets::read_solutions(importer, root)?;
    read_grader(importer, &linked)?;
    Ok("polygon")
}

fn read_about(importer: &mut Importer<'_>, root: Element<'_>) {
    let mut properties = all(root, "properties/property").into_iter();
    let record = properties.find(|it| it.attribute("name") == Some(credits::KEY));
    let record = record.and_then(|it| it.attribute("value"));
    importer.about = importer.recorded_about(MANIFEST, record).unwrap_or_default();
    let tags = all(root, "tags/tag").into_iter().filter_map(|tag| tag.attribute("value"));
    importer.about.keywords = tags.map(Into::into).collect();
}

/// The solution's files, and how often it runs.
fn read_judging(importer: &mut Importer<'_>, root: Element<'_>) -> Result<()> {
    for judging in all(root, "judging") {
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            let runs = all(root, "assets/interactor/runs/run");
            let runs: Vec<_> = runs.iter().filter_map(|run| run.text()).map(str::trim).collect();
            ensure!(
                judging.attribute("run-count") == Some("2") && runs == ["1", "2"],
                importer
                    .unsupported(MANIFEST, "several runs on a test, not all with an interactor")
            );
            importer.package.task.passes = 2;
        }
        let [input, output] = ["input-file", "output-file"].map(|key| {
            judging
                .attribute(key)
                .filter(|name| !["", "stdin", "stdout"].contains(name))
                .map(Into::into)
        });
        importer.package.task.files = NamedFiles { input, output };
    }
    Ok(())
}

/// The resources that solutions are built with, each for the languages that its `for-types` names.
fn read_grader(importer: &mut Importer<'_>, resources: &[Element<'_>]) -> Result<()> {
    let mut paths = BTreeMap::<String, Vec<_>>::new();
    for resource in resources {
        let path = resource.attribute("path").unwrap_or_default();
        let types = resource.attribute("for-types").unwrap_or_default().split([';', ',']);
        let mut is_used = false;
        for kind in types {
            // As in `cpp.*`, `java11` and `python.3`.
            let family = kind.trim().split(|it: char| !it.is_ascii_alphabetic()).next();
            if let Some(language) = importer.languages.iter().find(|it| Some(&*it.name) == family) {
                let own = paths.entry(language.name.clone()).or_default();
                own.extend((!own.contains(&path)).then_some(path));
                is_used = true;
            }
        }
        let unknown = format!("a grader, {path}, for no known language");
        ensure!(is_used || resources.len() > 1, importer.unsupported(MANIFEST, &unknown));
        if !is_used {
            importer.note(Change::LeftOut, unknown);
        }
    }
    importer.set_grader(paths)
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
        let form = ["md", "pdf", "html", "tex"]
            .iter()
            .position(|&form| form == split_extension(path).1)?;
        Some((is_foreign(&statement), form, path))
    });
    statements.min().map_or(Ok(()), |(.., path)| importer.set_statement(path))
}
