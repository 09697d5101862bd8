//! Finds the headers or modules that a setter's program takes from beside it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::diagnostic::Diagnostic;
use crate::files;
use crate::run::{Language, Languages, Source, SourceFile, Syntax, is_includable};

/// A program with its companions, for one flat folder: includes are rewritten to match. A file is
/// looked for beside the one that names it, and then in each folder up to `root`.
pub(crate) fn gather(path: &Path, root: &Path) -> Result<Source> {
    Gatherer::new(path, root).gather(path)
}

/// The same, ready to compile.
pub(crate) fn source_with_companions<'a>(
    path: &Path,
    root: &Path,
    languages: &'a Languages,
) -> Result<Source<&'a Language>> {
    identified(gather(path, root)?, path, languages)
}

pub(super) fn identified<'a>(
    files: Source,
    path: &Path,
    languages: &'a Languages,
) -> Result<Source<&'a Language>> {
    let language = languages.identify(path, &files.main.text).map_err(|reason| {
        Diagnostic::new(path, format!("expected a program in a known language: {reason}"))
    })?;
    Ok(files.in_language(language))
}

/// The real paths of the files that some other of `programs` includes or imports.
pub(crate) fn companions(programs: impl Iterator<Item = PathBuf>, root: &Path) -> HashSet<PathBuf> {
    let of = |path: PathBuf| {
        let (mut found, own) = (Gatherer::new(&path, root), path.canonicalize().ok());
        // A program that cannot be read has none.
        let _ = found.gather(&path);
        let real = found.files.into_iter().filter_map(|(file, _)| file.canonicalize().ok());
        real.filter(move |file| Some(file) != own.as_ref())
    };
    programs.flat_map(of).collect()
}

struct Gatherer<'a> {
    root: &'a Path,
    is_python: bool,
    /// Each companion's path, and its name in the flat folder.
    files: Vec<(PathBuf, String)>,
}

impl<'a> Gatherer<'a> {
    fn new(program: &Path, root: &'a Path) -> Self {
        let is_python = Syntax::of_path(program) == Syntax::Python;
        Self { root, is_python, files: Vec::new() }
    }

    fn gather(&mut self, path: &Path) -> Result<Source> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut files = Source::alone(name, self.scan(path)?);
        while let Some((path, name)) = self.files.get(files.companions.len()).cloned() {
            files.companions.push(SourceFile { name, text: self.scan(&path)? });
        }
        Ok(files)
    }

    /// The text of a file, whose companions are noted.
    fn scan(&mut self, path: &Path) -> Result<Vec<u8>> {
        let bytes = files::read(path)?;
        let mut text = Vec::with_capacity(bytes.len());
        for line in caseforge_validators::decode(&bytes).split_inclusive(|&byte| byte == b'\n') {
            let words = String::from_utf8_lossy(line);
            if self.is_python {
                words
                    .split(';')
                    .flat_map(imported)
                    .for_each(|module| drop(self.note(path, &format!("{module}.py"))));
            } else if let Some(name) = included(&words).and_then(|header| self.note(path, header)) {
                text.extend(format!("#include \"{name}\"\n").bytes());
                continue;
            }
            text.extend_from_slice(line);
        }
        Ok(text)
    }

    /// The name in the flat folder of what `from` calls `wanted`, if that is a file of the problem's.
    fn note(&mut self, from: &Path, wanted: &str) -> Option<String> {
        let own_folder = from.parent()?;
        let above = own_folder.ancestors().take_while(|folder| folder.starts_with(self.root));
        let mut candidates = [own_folder]
            .into_iter()
            .chain(above)
            .chain([self.root])
            .map(|folder| folder.join(wanted));
        let path = candidates.find(|path| path.is_file())?;
        let real = path.canonicalize().ok();
        if let Some((_, name)) =
            self.files.iter().find(|(known, _)| known.canonicalize().ok() == real)
        {
            return Some(name.clone());
        }
        let mut name = path.file_name()?.to_str()?.to_owned();
        if name.starts_with("main.") || self.files.iter().any(|(_, taken)| *taken == name) {
            name = format!("{}-{name}", self.files.len());
        }
        self.files.push((path, name.clone()));
        Some(name)
    }
}

fn included(line: &str) -> Option<&str> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let name = rest.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
    (is_includable(name) && Path::new(name).is_relative()).then_some(name)
}

fn imported(line: &str) -> impl Iterator<Item = &str> {
    let list = match line.trim_start().split_once(' ') {
        Some(("import", modules)) => modules,
        Some(("from", rest)) => rest.split(" import").next().unwrap_or_default(),
        _ => "",
    };
    let modules = list.split(',').filter_map(|module| module.split_whitespace().next());
    modules.filter(|module| module.chars().all(|symbol| symbol.is_alphanumeric() || symbol == '_'))
}
