//! The jury's files that every solution is built with, as in a function-call task.

use std::collections::BTreeMap;

use super::{Language, Source, SourceFile, Syntax, java};
use crate::files::Digest;

/// The stems, in any case, of the file at which a program with a grader starts.
const ENTRY_STEMS: [&str; 4] = ["grader", "stub", "main", "__main__"];

#[derive(Clone)]
pub(crate) struct Grader {
    /// The stem of a solution's file, by which a grader imports it.
    pub(crate) module: String,
    /// By a language's name, or [`Self::DEFAULT`].
    pub(crate) files: BTreeMap<String, Vec<SourceFile>>,
}

impl Grader {
    /// Stands for the languages that have no files of their own.
    pub(crate) const DEFAULT: &str = "default";
    pub(crate) const USUAL_MODULE: &str = "solution";

    pub(crate) fn key(&self) -> Digest {
        let lists = self.files.iter().map(|(language, files)| {
            let parts = files.iter().flat_map(|file| [file.name.as_bytes(), &file.text]);
            Digest::of_parts([language.as_bytes()].into_iter().chain(parts))
        });
        Digest::of_parts([Digest::of(self.module.as_bytes())].into_iter().chain(lists))
    }

    /// A language's own, or those of one with the same extensions, as Python's are for PyPy.
    pub(crate) fn files_for(&self, language: &Language) -> Option<&[SourceFile]> {
        let mut lists = self.files.iter().filter(|(name, _)| *name != Self::DEFAULT);
        let alike = lists.find(|(_, files)| files.iter().any(|file| is_in(language, file)));
        let own = self.files.get(&language.name).or(alike.map(|(_, files)| files));
        own.or(self.files.get(Self::DEFAULT)).map(Vec::as_slice)
    }

    /// The program that a solution and the grader make together, or why there is none.
    pub(in crate::run) fn with<'a>(
        &self,
        solution: &Source<&'a Language>,
    ) -> Result<Source<&'a Language>, String> {
        let (language, mut whole) = (solution.language, solution.clone());
        let Some(files) = self.files_for(language) else {
            let known = Vec::from_iter(self.files.keys().map(String::as_str)).join(" or ");
            return Err(format!("this problem has no grader for {}; use {known}", language.name));
        };
        let nothing = SourceFile { name: String::new(), text: Vec::new() };
        let mut files = Source::own(nothing, files.into()).in_language(language).companions;
        let entry = files.iter().position(|file| Self::is_entry(file) && is_in(language, file));
        // A linker finds `main` in any file, so there the solution stays the one that is edited
        // by mutants and counters, and named in messages.
        if let Some(entry) = entry.filter(|&at| !files[at].is_c_family()) {
            let mut own = std::mem::replace(&mut whole.main, files.remove(entry));
            let class = (language.syntax() == Syntax::Java)
                .then(|| java::names(&String::from_utf8_lossy(&own.text)).file)
                .filter(|class| class != "Main");
            let stem = class.as_ref().unwrap_or(&self.module);
            own.name = format!("{stem}.{}", whole.main.extension());
            whole.companions.retain(|file| file.name != own.name);
            whole.companions.push(own);
        }
        whole.companions.retain(|own| files.iter().all(|file| file.name != own.name));
        whole.companions.extend(files);
        Ok(whole)
    }

    /// Whether a program starts at this file, if that is a source.
    pub(crate) fn is_entry(file: &SourceFile) -> bool {
        ENTRY_STEMS.iter().any(|stem| file.stem().eq_ignore_ascii_case(stem))
    }
}

fn is_in(language: &Language, file: &SourceFile) -> bool {
    language.extensions.iter().any(|extension| extension == file.extension())
}
