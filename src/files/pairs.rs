//! Finds inputs and the answers that go with them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::walk::Listing;
use super::{io_error, is_stdin, natural_order, walk};
use crate::diagnostic::{Diagnostic, shown};

/// The record that `gen` keeps beside a dataset.
pub(crate) const RECORD_NAME: &str = "dataset.json";

/// The files that share a stem. There is an input, an answer, or both.
#[derive(Debug, Default)]
pub(crate) struct Pair {
    pub(crate) input: Option<PathBuf>,
    /// A `.ans` comes before a `.out`.
    pub(crate) answers: Vec<PathBuf>,
}

/// What the PATH arguments of a command hold.
#[derive(Default)]
pub(crate) struct Found {
    /// In natural order.
    pub(crate) pairs: Vec<Pair>,
    /// The `dataset.json` files.
    pub(crate) records: Vec<PathBuf>,
    pub(crate) unreadable: Vec<Diagnostic>,
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The file of the same case with another extension. In `case.1` the number is part of the stem.
pub(crate) fn sibling(file: &Path, extension: &str) -> PathBuf {
    let numbered =
        file.extension().is_some_and(|old| old.as_encoded_bytes().iter().all(u8::is_ascii_digit));
    if numbered { file.with_added_extension(extension) } else { file.with_extension(extension) }
}

/// The sibling that `exists`, in any letter case, small letters first. Only the first counts: on some
/// file systems all name the same file.
fn beside(file: &Path, extension: &str, exists: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let spelling = |capitals: u32| -> String {
        let letter = |(at, small): (usize, char)| {
            if capitals >> at & 1 == 1 { small.to_ascii_uppercase() } else { small }
        };
        extension.char_indices().map(letter).collect()
    };
    let mut siblings = (0..1 << extension.len()).map(|it| sibling(file, &spelling(it)));
    siblings.find(|path| exists(path))
}

/// The answers of a file's case, `.ans` first.
pub(crate) fn answers_beside(file: &Path, exists: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    ["ans", "out"].into_iter().filter_map(|extension| beside(file, extension, &exists)).collect()
}

fn is_input(path: &Path) -> bool {
    has_extension(path, "in")
}

fn is_answer(path: &Path) -> bool {
    has_extension(path, "out") || has_extension(path, "ans")
}

/// The error for a file that is meant as part of a case, but would be passed over.
pub(crate) fn misnamed(file: &Path) -> Option<Diagnostic> {
    let meant = file.with_extension("");
    let stem = meant.file_name()?.to_str()?;
    let is_text = has_extension(file, "txt");
    if is_text && (is_input(&meant) || is_answer(&meant)) && !meant.exists() {
        let message =
            format!("expected the name {}, found an extra `.txt` after it", shown(stem.as_ref()));
        return Some(
            Diagnostic::new(file, message)
                .help("rename it; Notepad adds `.txt`, and Windows hides it"),
        );
    }
    let word = stem.trim_matches(|symbol: char| !symbol.is_alphabetic()).to_lowercase();
    let is_numbered = stem.contains(|symbol: char| symbol.is_ascii_digit());
    let input = match is_text {
        true => ["input", "in"].contains(&&*word).then_some(file),
        false => (has_extension(file, "a") && meant.is_file()).then_some(&*meant),
    };
    let help = "name the pair NAME.in and NAME.out; `caseforge import` takes other names";
    let misnamed =
        |input| Diagnostic::new(input, "expected an input's name to end in `.in`").help(help);
    input.filter(|_| is_numbered).map(misnamed)
}

impl Pair {
    fn path(&self) -> &Path {
        self.input.as_ref().unwrap_or_else(|| &self.answers[0])
    }

    /// A file that the user named, whatever its extension, with the files beside it.
    fn around(file: &Path) -> Self {
        let exists = |path: &Path| !is_stdin(file) && path.is_file();
        let input = if is_answer(file) { beside(file, "in", exists) } else { Some(file.into()) };
        let answers =
            if input.is_some() { answers_beside(file, exists) } else { vec![file.into()] };
        Self { input, answers }
    }
}

/// [`walk`], where an input or an answer that is no regular file counts as unreadable.
pub(crate) fn walk_cases(folder: &Path) -> Listing {
    let mut listing = walk(folder);
    let cases = listing.irregular.extract_if(.., |path| is_input(path) || is_answer(path));
    let refused =
        |path| Diagnostic::new(path, "expected a file, found a broken link, a pipe or a device");
    listing.unreadable.extend(cases.map(refused));
    listing
}

/// Groups `.in`, `.out` and `.ans` files by stem, and drops all others.
pub(crate) fn pair_up(files: Vec<PathBuf>) -> Vec<Pair> {
    let mut answers: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    let mut inputs = Vec::new();
    for file in files {
        if is_input(&file) {
            inputs.push(file);
        } else if is_answer(&file) {
            answers.entry(file.with_extension("")).or_default().push(file);
        }
    }
    answers.values_mut().for_each(|own| own.sort_by_key(|file| has_extension(file, "out")));
    let paired = |input: PathBuf| Pair {
        answers: answers.remove(&input.with_extension("")).unwrap_or_default(),
        input: Some(input),
    };
    let mut pairs: Vec<_> = inputs.into_iter().map(paired).collect();
    pairs.extend(answers.into_values().map(|answers| Pair { input: None, answers }));
    pairs.sort_by(|left, right| natural_order(left.path(), right.path()));
    pairs
}

/// Searches files and folders. Each folder must hold an input, so that a wrong path never passes.
pub(crate) fn find(paths: &[PathBuf]) -> Result<Found> {
    let mut found = Found::default();
    for path in paths {
        let is_folder = !is_stdin(path)
            && path.metadata().map_err(|error| io_error("read", path, &error))?.is_dir();
        if is_folder {
            found.add_folder(path)?;
        } else if path.ends_with(RECORD_NAME) {
            found.records.push(path.clone());
        } else {
            found.pairs.push(Pair::around(path));
        }
    }
    ensure!(
        found.inputs().next().is_some() || !found.unreadable.is_empty(),
        "expected an input file, found none"
    );
    if paths.len() > 1 {
        let mut seen = HashSet::new();
        found.pairs.retain(|pair| {
            seen.insert(std::path::absolute(pair.path()).unwrap_or_else(|_| pair.path().into()))
        });
        found.pairs.sort_by(|left, right| natural_order(left.path(), right.path()));
    }
    Ok(found)
}

impl Found {
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.pairs.iter().filter_map(|pair| pair.input.as_ref())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let mut listing = walk_cases(folder);
        ensure!(
            listing.files.iter().any(|file| is_input(file)) || !listing.unreadable.is_empty(),
            "expected `.in` files in {}, found none; check the path, or use `caseforge import` if they have other names",
            shown(folder)
        );
        listing.unreadable.extend(listing.files.iter().filter_map(|file| misnamed(file)));
        self.records
            .extend(listing.files.iter().filter(|file| file.ends_with(RECORD_NAME)).cloned());
        self.unreadable.append(&mut listing.unreadable);
        self.pairs.extend(pair_up(listing.files));
        Ok(())
    }
}
