//! Reads a package's programs, each a file or a folder, and sorts its solutions.

use std::path::Path;

use anyhow::Result;
use memchr::memmem;

use super::importer::Importer;
use super::names::{base, free_name, split_extension};
use super::notes::Change;
use super::python2::is_python2;
use super::scripts::{SCRIPTS, unusual_line};
use crate::formats::package::Solution;
use crate::roles::Expected;
use crate::run::{Source, SourceFile, Syntax};

/// Holds the programs that caseforge cannot run.
const UNUSED_FOLDER: &str = "unused";

/// Why a program cannot be run.
pub(super) struct Unusable {
    pub(super) reason: String,
    help: &'static str,
}

impl<T: Into<String>> From<T> for Unusable {
    fn from(reason: T) -> Self {
        Self { reason: reason.into(), help: "port it, or add its language with --languages-file" }
    }
}

impl Importer<'_> {
    /// The program in a file or a folder, or why it cannot be run.
    pub(super) fn program(&mut self, path: &str) -> Result<Result<Source, Unusable>> {
        self.program_of(path, self.files_of(path))
    }

    /// The same of these `files`, each with its name in the package and in the program.
    pub(super) fn program_of(
        &mut self,
        path: &str,
        files: Vec<(String, String)>,
    ) -> Result<Result<Source, Unusable>> {
        Ok(self.sources(path, files, &[])?.map(|sources| self.linked(path, sources)))
    }

    /// In a folder, the files that are named as one of `replaced` do not count.
    fn sources(
        &self,
        path: &str,
        named: Vec<(String, String)>,
        replaced: &[&str],
    ) -> Result<Result<Source, Unusable>> {
        let mut files = Vec::new();
        for (file, name) in named {
            let text = self.with_constants(self.tree.bytes(&file)?);
            if file == path || replaced.iter().all(|other| base(other) != name) {
                files.push(SourceFile { name, text });
            }
        }
        let language =
            |file: &SourceFile| self.languages.identify(Path::new(&file.name), &file.text);
        let sources: Vec<_> = (0..files.len()).filter(|&at| language(&files[at]).is_ok()).collect();
        let starts = |&at: &usize| {
            ["main", "__main__"].contains(&files[at].stem())
                || ["main(", "main (", "__main__"].iter().any(|sign| files[at].mentions(sign))
        };
        let main =
            match (&sources[..], &sources.iter().copied().filter(starts).collect::<Vec<_>>()[..]) {
                (&[main], _) | (_, &[main]) => files.remove(main),
                ([], _) => {
                    let only = files.first().filter(|_| files.len() == 1);
                    let reason = only.and_then(|file| language(file).err());
                    let reason = reason.unwrap_or("no file of it is in a known language".into());
                    return Ok(Err(reason.into()));
                }
                _ => return Ok(Err("it is not clear which of its files is the main one".into())),
            };
        if main.syntax() == Syntax::Python && is_python2(&main.text) {
            return Ok(Err("it is in Python 2".into()));
        }
        let all = [&files[..], std::slice::from_ref(&main)].concat();
        let unusual = files.iter().find_map(|file| Some((&file.name, unusual_line(file, &all)?)));
        if let Some((script, line)) = unusual.filter(|_| !self.is_export) {
            return Ok(Err(Unusable {
                reason: format!("its script `{script}` does more than build or start it: {line}"),
                help: "remove the script from a copy of the package, and let the program itself do what the script did",
            }));
        }
        files.retain(|file| !SCRIPTS.contains(&&*file.name));
        Ok(Ok(Source::own(main, files)))
    }

    /// A checker or an interactor, without which no verdict would be the package's.
    pub(super) fn needed_program(&mut self, path: &str) -> Result<Source> {
        self.program(path)?.map_err(|Unusable { reason, help }| {
            let error = self.tree.error(path, format!("cannot judge with this program: {reason}"));
            error.help(help).into()
        })
    }

    /// Each file's name in the package, and in the program.
    fn files_of(&self, path: &str) -> Vec<(String, String)> {
        match &self.tree.below(path)[..] {
            [] => vec![(path.into(), base(path).into())],
            files => {
                files.iter().map(|&file| (file.into(), file[path.len() + 1..].into())).collect()
            }
        }
    }

    /// One file is compiled, so a new one includes those that would have been linked.
    fn linked(&mut self, path: &str, mut program: Source) -> Source {
        let is_included = |file: &SourceFile| {
            program.files().any(|other| other.mentions(&format!("include \"{}\"", file.name)))
        };
        let units = program.files().filter(|file| file.is_c_family());
        let lines: Vec<_> = units
            .filter(|file| !is_included(file))
            .map(|file| format!("#include \"{}\"\n", file.name))
            .collect();
        if lines.len() > 1 {
            let ending = format!(".{}", program.main.extension());
            let name =
                free_name("whole", &ending, |name| program.files().any(|file| file.name == name));
            self.note(Change::Changed, format!("the sources of {path} are joined by {name}"));
            let whole = SourceFile { name, text: lines.concat().into() };
            program.companions.push(std::mem::replace(&mut program.main, whole));
        }
        program
    }

    pub(super) fn with_constants(&self, text: Vec<u8>) -> Vec<u8> {
        self.filled(text, ["{{", "}}"], |_, value| value.into())
    }

    /// Replaces each constant's name between `open` and `close` with its value, as it is
    /// `written` after the text so far.
    pub(super) fn filled(
        &self,
        text: Vec<u8>,
        [open, close]: [&str; 2],
        written: impl Fn(&[u8], &str) -> String,
    ) -> Vec<u8> {
        let mut filled = Vec::with_capacity(text.len());
        let mut rest = &text[..];
        while let Some(start) = memmem::find(rest, open.as_bytes()) {
            let inside = &rest[start + open.len()..];
            let found = self.constants.iter().find_map(|(name, value)| {
                Some((value, inside.strip_prefix(name.as_bytes())?.strip_prefix(close.as_bytes())?))
            });
            filled.extend(&rest[..start + usize::from(found.is_none())]);
            let value = found.map(|(value, _)| written(&filled, value));
            filled.extend(value.unwrap_or_default().bytes());
            rest = found.map_or(&rest[start + 1..], |(_, after)| after);
        }
        filled.extend(rest);
        filled
    }

    /// Keeps a program where no command looks for one.
    pub(super) fn set_aside(&mut self, path: &str, reason: &str) {
        for (file, _) in self.files_of(path) {
            self.copy(&file, format!("{UNUSED_FOLDER}/{file}"));
        }
        self.note(Change::LeftOut, format!("{path} is only copied to {UNUSED_FOLDER}/: {reason}"));
    }

    /// Adds a solution to a folder of `solutions/`, and gives its main file's path there.
    pub(super) fn add_solution(&mut self, path: &str, folder: &str) -> Result<Option<String>> {
        // A judge copies the grader's files over a solution's own.
        let mut program =
            match self.sources(path, self.files_of(path), &self.tree.below("include"))? {
                Ok(program) => program,
                Err(Unusable { reason, .. }) => {
                    self.set_aside(path, &reason);
                    return Ok(None);
                }
            };
        let stem = if self.tree.has(path) { split_extension(base(path)).0 } else { base(path) };
        // In a scored legacy package, `export` puts the folder's name in front.
        let own = stem.strip_prefix(&format!("{folder}-"));
        let stem = own.filter(|own| own.starts_with(char::is_alphanumeric)).unwrap_or(stem);
        let is_alone = program.companions.is_empty();
        let ending = if is_alone { format!(".{}", program.main.extension()) } else { "/".into() };
        let free = free_name(stem, &ending, |name| {
            let others = self.solutions().filter(|(other, _)| *other == folder);
            others
                .map(|(_, it)| it.main.name.to_lowercase())
                .any(|it| it.starts_with(&name.to_lowercase()))
        });
        for file in [&mut program.main].into_iter().chain(&mut program.companions) {
            file.name = if is_alone { free.clone() } else { format!("{free}{}", file.name) };
        }
        let name = program.main.name.clone();
        match Expected::of_folder(folder) {
            Some(expected) => self.package.solutions.push(Solution { program, expected }),
            None => self.other_solutions.push((folder.into(), program)),
        }
        Ok(Some(name))
    }
}
