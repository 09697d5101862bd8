//! The files that a package's solutions are built with.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::importer::Importer;
use super::names::{base, split_extension};
use super::notes::Change;
use crate::run::{Grader, SourceFile, is_header};

impl Importer<'_> {
    /// `paths` has the files of each language. Call it once the solutions are read.
    pub(super) fn set_grader(&mut self, paths: BTreeMap<String, Vec<&str>>) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let mut files = BTreeMap::<_, Vec<SourceFile>>::new();
        for (language, paths) in paths {
            let own = files.entry(language).or_default();
            for path in paths {
                let name = base(path).to_owned();
                let is_code =
                    is_header(&name) || self.languages.identify(name.as_ref(), b"").is_ok();
                ensure!(is_code, self.unsupported(path, "a file that solutions open as they run"));
                let twice = format!("two files named {name} that solutions are built with");
                ensure!(own.iter().all(|file| file.name != name), self.unsupported(path, &twice));
                own.push(SourceFile { name, text: self.with_constants(self.tree.bytes(path)?) });
            }
        }
        let mut grader = Grader { module: self.module_of(&files), files };
        let is_driver = |file: &SourceFile| match file.is_c_family() {
            true => file.mentions("main(") || file.mentions("main ("),
            false => Grader::is_entry(file) && !is_header(&file.name),
        };
        // The judge builds any other language as a whole program, which a function-call task
        // seldom means to allow.
        let languages =
            self.solutions().map(|(_, it)| self.languages.identify(it.main.name.as_ref(), b""));
        let needs_others =
            Vec::from_iter(languages.flatten()).iter().any(|it| grader.files_for(it).is_none());
        if needs_others || !grader.files.values().flatten().any(is_driver) {
            grader.files.entry(Grader::DEFAULT.into()).or_default();
        } else if !grader.files.contains_key(Grader::DEFAULT) {
            let assumed = "that only the languages with a grader are allowed; `files.default = []` allows all";
            self.note(Change::Assumed, assumed);
        }
        self.package.task.grader = Some(Arc::new(grader));
        Ok(())
    }

    /// The name that the package's solutions have, and that a grader asks for.
    fn module_of(&self, files: &BTreeMap<String, Vec<SourceFile>>) -> String {
        let entries =
            files.values().flatten().filter(|it| Grader::is_entry(it) && !it.is_c_family());
        let texts: Vec<_> = entries.map(|file| String::from_utf8_lossy(&file.text)).collect();
        let is_import = |line: &&str| {
            ["import ", "from ", "mod ", "require("].iter().any(|word| line.contains(word))
        };
        let lines = texts.iter().flat_map(|text| text.lines()).filter(is_import);
        let is_break = |symbol: char| !symbol.is_ascii_alphanumeric() && symbol != '_';
        let words: BTreeSet<_> = lines.flat_map(|line| line.split(is_break)).collect();
        let submitted = self.tree.below("submissions");
        let stems = submitted.iter().map(|path| split_extension(base(path)).0);
        let mut known = [Grader::USUAL_MODULE].into_iter().chain(stems);
        known
            .find(|stem| !stem.is_empty() && words.contains(stem))
            .unwrap_or(Grader::USUAL_MODULE)
            .into()
    }
}
