//! The generators that commands name: a file, a folder, or a list of files under `generators`.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde_json::Value;

use super::{FOLDER, PLAN};
use crate::formats::import::importer::Importer;
use crate::formats::import::kattis::yaml::words_of;
use crate::formats::package::{Content, NamedFile};
use crate::run::is_header;

#[derive(Clone)]
pub(super) struct Generator {
    /// Of its main file, in the new folder.
    pub(super) path: String,
    /// All its sources, which show what files it writes.
    text: String,
}

pub(super) struct Generators<'a> {
    lists: &'a Value,
    known: HashMap<String, Result<Generator, String>>,
    /// By their paths in the new folder.
    files: BTreeMap<String, Content>,
}

impl Generator {
    /// Whether it writes `testcase.EXTENSION`, as far as its text and its `command` show.
    pub(super) fn writes(&self, extension: &str, command: &str) -> bool {
        let stem = if command.contains("{name}") { "" } else { "testcase" };
        let name = format!("{stem}.{extension}");
        let is_whole = |(at, _): (usize, _)| {
            !self.text[at + name.len()..]
                .starts_with(|it: char| it.is_alphanumeric() || "_(".contains(it))
        };
        self.text.match_indices(&name).any(is_whole)
            || command.contains(&format!("{{name}}.{extension}"))
    }
}

impl<'a> Generators<'a> {
    pub(super) fn new(root: &'a Value) -> Self {
        Self { lists: &root["generators"], known: HashMap::new(), files: BTreeMap::new() }
    }

    /// The generator of that name, or why it cannot be run.
    pub(super) fn get(
        &mut self,
        importer: &mut Importer<'_>,
        name: &str,
    ) -> Result<Result<Generator, String>> {
        if !self.known.contains_key(name) {
            let generator = self.read(importer, name)?;
            self.known.insert(name.into(), generator);
        }
        Ok(self.known[name].clone())
    }

    fn read(
        &mut self,
        importer: &mut Importer<'_>,
        name: &str,
    ) -> Result<Result<Generator, String>> {
        let (tree, path) = (importer.tree, super::inside(name));
        let (home, files): (_, Vec<String>) = match self.lists.get(name) {
            Some(list) => (FOLDER, words_of(list).iter().map(|file| super::inside(file)).collect()),
            None if tree.has(&path) => {
                (path.rsplit_once('/').unwrap_or_default().0, vec![path.clone()])
            }
            None => (&*path, tree.below(&path).into_iter().map(Into::into).collect()),
        };
        let is_there = |file: &String| tree.has(file) && file.starts_with(&format!("{home}/"));
        if files.is_empty() || !files.iter().all(is_there) {
            return Ok(Err(format!("the package lacks the generator {name}")));
        }
        let named = files.iter().map(|file| (file.clone(), file[home.len() + 1..].into()));
        let program = match importer.program_of(&path, named.collect())? {
            Ok(program) => program,
            Err(unusable) => return Ok(Err(format!("{name} cannot be run: {}", unusable.reason))),
        };
        for file in program.files() {
            self.files.insert(format!("{home}/{}", file.name), file.text.clone().into());
        }
        let text = program.files().map(|file| String::from_utf8_lossy(&file.text)).collect();
        Ok(Ok(Generator { path: format!("{home}/{}", program.main.name), text }))
    }

    /// Their files, with the rest of the folder, which they may import or read.
    pub(super) fn into_files(
        mut self,
        importer: &Importer<'_>,
        copied: &[String],
    ) -> Result<Vec<NamedFile>> {
        let tree = importer.tree;
        for name in tree.below(FOLDER) {
            if name == PLAN || self.files.contains_key(name) || copied.iter().any(|it| it == name) {
                continue;
            }
            let content =
                match is_header(name) || importer.languages.identify(name.as_ref(), b"").is_ok() {
                    true => Some(importer.with_constants(tree.bytes(name)?).into()),
                    false => tree.take(name).map(Content::OnDisk),
                };
            self.files.extend(content.map(|content| (name.into(), content)));
        }
        Ok(self.files.into_iter().map(|(name, content)| NamedFile { name, content }).collect())
    }
}
