//! Finds the headers, modules and other sources that a program takes from beside it.

mod data;
mod linked;
mod python;

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::diagnostic::Diagnostic;
use crate::files;
use crate::run::{Language, Languages, Source, SourceFile, Syntax, is_includable};

/// A setter's program with its companions, for one folder: includes are rewritten to match. A file
/// is looked for beside the one that names it, and then in each folder up to `root`. A header may
/// also lie in the folder around a problem, which is its contest's.
pub(crate) fn gather(path: &Path, root: &Path) -> Result<Source> {
    Gatherer::new(path, Reach::Problem(root)).gather()
}

/// The same for a generator, validator, checker or interactor, which gets its data files too.
pub(crate) fn gather_with_data(path: &Path, root: &Path, arguments: &[String]) -> Result<Source> {
    let mut gatherer = Gatherer::new(path, Reach::Problem(root));
    let mut source = gatherer.gather()?;
    gatherer.note_data(&source, root, arguments);
    for (path, name) in gatherer.files.split_off(source.companions.len()) {
        source.companions.push(SourceFile { name, text: files::read(&path)? });
    }
    Ok(source)
}

/// A submission with those of the `parts`, which are absolute, that it uses; and their paths.
pub(crate) fn gather_among(
    path: &Path,
    parts: &HashSet<PathBuf>,
) -> Result<(Source, Vec<PathBuf>)> {
    let path = absolute(path);
    let mut gatherer = Gatherer::new(&path, Reach::Parts(parts));
    let source = Source { is_own: false, ..gatherer.gather()? };
    Ok((source, gatherer.files.into_iter().map(|(path, _)| path).collect()))
}

/// Without `.` and `..`. Links are not followed.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match part {
            Component::ParentDir if !plain.is_symlink() => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

/// The same as [`gather`], ready to compile.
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

/// The real paths of the files that some other of `programs` uses.
pub(crate) fn companions(programs: impl Iterator<Item = PathBuf>, root: &Path) -> HashSet<PathBuf> {
    let of = |path: PathBuf| {
        let (mut found, own) =
            (Gatherer::new(&path, Reach::Problem(root)), path.canonicalize().ok());
        // A program that cannot be read has none.
        let _ = found.gather();
        let real = found.files.into_iter().filter_map(|(file, _)| file.canonicalize().ok());
        real.filter(|file| Some(file) != own.as_ref()).collect::<Vec<_>>()
    };
    programs.flat_map(of).collect()
}

/// Which files a program may take.
#[derive(Clone, Copy)]
enum Reach<'a> {
    Problem(&'a Path),
    Parts(&'a HashSet<PathBuf>),
}

struct Gatherer<'a> {
    entry: &'a Path,
    reach: Reach<'a>,
    /// Each companion's path, and its name in the program's folder.
    files: Vec<(PathBuf, String)>,
}

impl<'a> Gatherer<'a> {
    fn new(entry: &'a Path, reach: Reach<'a>) -> Self {
        Self { entry, reach, files: Vec::new() }
    }

    fn gather(&mut self) -> Result<Source> {
        let name = self.entry.file_name().unwrap_or_default().to_string_lossy();
        let mut source = Source::alone(&*name, self.scan(self.entry, &name)?);
        loop {
            while let Some((path, name)) = self.files.get(source.companions.len()).cloned() {
                source.companions.push(SourceFile { text: self.scan(&path, &name)?, name });
            }
            self.link(&source);
            if self.files.len() == source.companions.len() {
                return Ok(source);
            }
        }
    }

    /// The text of a file, whose companions are noted.
    fn scan(&mut self, path: &Path, name: &str) -> Result<Vec<u8>> {
        let bytes = files::read(path)?;
        if Syntax::of_path(self.entry) == Syntax::Python {
            self.note_imports(path, name, &bytes);
            return Ok(caseforge_validators::decode(&bytes).into());
        }
        self.note_modules(path, name, &bytes);
        let mut text = Vec::with_capacity(bytes.len());
        for line in caseforge_validators::decode(&bytes).split_inclusive(|&byte| byte == b'\n') {
            let words = String::from_utf8_lossy(line);
            // In a folder of many people's files, none may stand in for a header of the system's.
            let opening: &[char] = if self.is_submission() { &['"'] } else { &['"', '<'] };
            let header = included(&words, opening)
                .and_then(|name| self.find(path.parent()?, name).or_else(|| self.shared(name)));
            match header.and_then(|header| self.note_flat(header)) {
                Some(name) => text.extend(format!("#include \"{name}\"\n").bytes()),
                None => text.extend_from_slice(line),
            }
        }
        Ok(text)
    }

    fn is_submission(&self) -> bool {
        matches!(self.reach, Reach::Parts(_))
    }

    /// The path, if it is that of a file which the program may take.
    fn admitted(&self, path: PathBuf) -> Option<PathBuf> {
        match self.reach {
            Reach::Problem(_) => path.is_file().then_some(path),
            Reach::Parts(parts) => parts.get(&absolute(&path)).cloned(),
        }
    }

    /// Where a file in `folder` looks for what it names, in order.
    fn search_path<'p>(&self, folder: &'p Path) -> Vec<&'p Path>
    where
        'a: 'p,
    {
        let Reach::Problem(root) = self.reach else { return vec![folder] };
        let above = folder.ancestors().take_while(|folder| folder.starts_with(root));
        [folder].into_iter().chain(above).chain([root]).collect()
    }

    fn find(&self, folder: &Path, wanted: &str) -> Option<PathBuf> {
        self.search_path(folder).iter().find_map(|folder| self.admitted(folder.join(wanted)))
    }

    /// A header of the contest. Other files there may have any name, such as `vector`.
    fn shared(&self, wanted: &str) -> Option<PathBuf> {
        let Reach::Problem(root) = self.reach else { return None };
        let extension = Path::new(wanted).extension()?.to_str()?;
        let is_header = ["h", "hh", "hpp", "hxx", "inc"].contains(&extension);
        let root = (is_header && root.join("problem.toml").is_file()).then_some(root)?;
        self.admitted(Path::new(".").join(root).canonicalize().ok()?.parent()?.join(wanted))
    }

    /// The name that a file already has in the program's folder.
    fn known(&self, path: &Path) -> Option<&String> {
        let real = path.canonicalize().ok();
        let mut files = self.files.iter();
        files.find(|(known, _)| known.canonicalize().ok() == real).map(|(_, name)| name)
    }

    /// Takes a file whose name does not matter, and gives the one that it gets.
    fn note_flat(&mut self, path: PathBuf) -> Option<String> {
        if let Some(name) = self.known(&path) {
            return Some(name.clone());
        }
        let mut name = path.file_name()?.to_str()?.to_owned();
        if name.starts_with("main.") || self.files.iter().any(|(_, taken)| *taken == name) {
            name = format!("{}-{name}", self.files.len());
        }
        self.files.push((path, name.clone()));
        Some(name)
    }

    /// Takes a file under its path below `base`.
    fn note_below(&mut self, base: &Path, path: PathBuf) {
        let whole = absolute(&path);
        let name = whole.strip_prefix(absolute(base)).ok().and_then(Path::to_str);
        if let Some(name) = name.filter(|name| self.files.iter().all(|(_, taken)| taken != name)) {
            self.files.push((path, name.into()));
        }
    }
}

/// The folder below which the file at `path` is called `name`.
fn base_of<'p>(path: &'p Path, name: &str) -> &'p Path {
    path.ancestors().nth(name.split('/').count()).unwrap_or(path)
}

fn included<'l>(line: &'l str, opening: &[char]) -> Option<&'l str> {
    let rest =
        line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
    let name = rest.strip_prefix(opening)?.split(['"', '>']).next()?;
    (is_includable(name) && Path::new(name).is_relative()).then_some(name)
}
