//! The data files of a generator, validator or checker: those that it names in a string.

use std::path::{Component, Path};

use super::{Gatherer, base_of};
use crate::files;
use crate::run::tokens::{self, Class};
use crate::run::{Source, SourceFile, Syntax};

/// What caseforge writes or judges with, which would make a program's key depend on its results.
const NO_DATA_FOLDERS: [&str; 5] = ["data", "solutions", "samples", "hardened", "feedback"];
/// What a run by hand leaves beside a program must not pass for its input or its verdict.
const LEFTOVERS: [&str; 8] = [
    "input.txt",
    "output.txt",
    "output",
    "judgemessage.txt",
    "teammessage.txt",
    "score.txt",
    "score_multiplier.txt",
    "nextpass.in",
];

impl Gatherer<'_> {
    /// Takes the files and folders that the sources name, and the files among `arguments`.
    pub(super) fn note_data(&mut self, source: &Source, root: &Path, arguments: &[String]) {
        let paths = self.files.iter().map(|(path, _)| path.clone());
        let paths: Vec<_> = [self.entry.to_owned()].into_iter().chain(paths).collect();
        let syntax = if source.language == Syntax::Python { Syntax::Python } else { Syntax::Java };
        for (path, file) in paths.iter().zip(source.files()).filter(|it| it.1.name != "testlib.h") {
            let text = String::from_utf8_lossy(&file.text);
            let mut names: Vec<_> = (tokens::split(&text, syntax).into_iter())
                .filter(|token| token.class == Class::Quoted)
                .flat_map(|token| named(&text[token.span]))
                .collect();
            names.sort_unstable();
            names.dedup();
            for name in names {
                self.note_named(source, name, (path, base_of(path, &file.name)), root);
            }
        }
        for name in arguments {
            self.note_named(source, name, (self.entry, base_of(self.entry, "")), root);
        }
    }

    fn note_named(
        &mut self,
        source: &Source,
        name: &str,
        (from, base): (&Path, &Path),
        root: &Path,
    ) {
        let mut parts = Path::new(name.trim_start_matches("./")).components();
        if name.trim_matches(['.', '/']).is_empty()
            || LEFTOVERS.contains(&name.trim_start_matches("./"))
            || !parts.all(|part| matches!(part, Component::Normal(_)))
        {
            return;
        }
        let places = [(from.with_file_name(name), base), (root.join(name), root)];
        let Some((path, base)) = places.into_iter().find(|(path, _)| path.exists()) else { return };
        let is_ours = |folder: &Path| {
            NO_DATA_FOLDERS.iter().any(|name| folder == root.join(name))
                || folder != root && folder.join("dataset.json").exists()
        };
        let found = if path.is_dir() { files::walk(&path).files } else { vec![path] };
        // A problem may come from anyone, so a link must not lead out of it.
        let homes = [root, base].map(|folder| folder.join(".").canonicalize().ok());
        let is_inside = |path: &Path| {
            path.canonicalize()
                .is_ok_and(|real| homes.iter().flatten().any(|it| real.starts_with(it)))
        };
        for path in found {
            let file = SourceFile { name: path.to_string_lossy().into(), text: Vec::new() };
            if source.is_data(&file)
                && path.is_file()
                && is_inside(&path)
                && !path.ancestors().take_while(|folder| *folder != root).any(is_ours)
            {
                self.note_below(&base.join("."), path);
            }
        }
    }
}

/// The path in a string literal. Of one that is filled in later, such as `lists/{}.txt`, the folder.
fn named(literal: &str) -> Option<&str> {
    let text = literal[literal.find(['"', '\''])?..].trim_matches(['"', '\'']);
    let text = match text.find(['{', '%', '*']) {
        Some(at) => text[..at].rsplit_once('/')?.0,
        None => text,
    };
    let is_file_mode = text.len() <= 2 && text.bytes().all(|it| b"rwabt+".contains(&it));
    // As in `folder + "/words.txt"`.
    (!is_file_mode).then(|| text.trim_start_matches('/'))
}
