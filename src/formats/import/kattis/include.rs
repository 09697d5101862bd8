//! `include/`, and the `.interaction` files of the samples.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::formats::import::importer::Importer;
use crate::formats::import::names::base;
use crate::formats::import::notes::Change;
use crate::formats::package::{Content, NamedFile};
use crate::run::Grader;

pub(super) fn read_included(importer: &mut Importer<'_>) -> Result<()> {
    let (tree, mut paths) = (importer.tree, BTreeMap::new());
    for folder in tree.children("include") {
        let language = match base(folder) {
            "python3" => "python",
            code => code,
        };
        if language != Grader::DEFAULT && importer.languages.iter().all(|it| it.name != language) {
            importer.note(Change::LeftOut, format!("{folder}, which is for no known language"));
            continue;
        }
        let files = tree.children(folder);
        let is_flat = files.iter().all(|file| tree.has(file));
        ensure!(is_flat, importer.unsupported(folder, "folders among the included files"));
        paths.insert(language.to_owned(), files);
    }
    importer.set_grader(paths)
}

pub(super) fn read_transcripts(importer: &mut Importer<'_>) {
    let tree = importer.tree;
    for file in tree.below("data/sample") {
        let Some(stem) = file.strip_suffix(".interaction") else { continue };
        let Some(content) = tree.take(file).map(Content::OnDisk) else { continue };
        let package = &mut importer.package;
        match tree.take(&format!("{stem}.in")).filter(|it| !importer.planned.contains_key(it)) {
            Some(input) => drop(package.transcripts.insert(input, content)),
            None => package.lone_transcripts.push(NamedFile { name: base(file).into(), content }),
        }
    }
}
