//! Finds the solutions, and the verdict that each is written to get.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::program;
use crate::files;
use crate::formats::package::{Package, Solution};
use crate::judge::own_solutions::own_solutions;
use crate::problem::{OnDisk, Problem};
use crate::roles::Expected;
use crate::run::Languages;

/// The folders of solutions that fail in any way.
const REJECTED: [&str; 2] = ["rejected", "partially_accepted"];

pub(in crate::formats) struct SolutionFile {
    pub(in crate::formats) path: PathBuf,
    /// Its folder in `solutions/`, or nothing if that names no verdict.
    pub(in crate::formats) kind: &'static str,
    pub(in crate::formats) is_program: bool,
}

/// The reference, and then the others in `folder`.
pub(in crate::formats) fn solution_files(
    problem: &Problem,
    folder: &OnDisk,
    languages: &Languages,
) -> Result<Vec<SolutionFile>> {
    let reference = problem.reference_path();
    let is_reference = |path: &Path| {
        reference.is_some_and(|known| known.canonicalize().ok() == path.canonicalize().ok())
    };
    let others = own_solutions(problem, folder, languages)?;
    let others = others.into_iter().filter(|path| !is_reference(path));
    let described = |path: PathBuf| {
        let mut kinds = Expected::ALL.map(Expected::folder).into_iter().chain(REJECTED);
        let kind = match is_reference(&path) {
            true => Expected::Accepted.folder(),
            false => kinds.find(|kind| folder.is_in(&path, kind)).unwrap_or_default(),
        };
        let is_program = languages.identify(&path, &files::read(&path)?).is_ok();
        Ok(SolutionFile { path, kind, is_program })
    };
    reference.map(PathBuf::from).into_iter().chain(others).map(described).collect()
}

pub(super) fn add(
    package: &mut Package,
    problem: &Problem,
    languages: &Languages,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let folder = problem.on_disk(Expected::ROOT)?;
    for SolutionFile { path, kind, is_program } in solution_files(problem, &folder, languages)? {
        if !is_program || kind.is_empty() {
            let why = if is_program {
                "its folder names no verdict"
            } else {
                "it is in no known language"
            };
            warnings.push(format!("{} is left out, since {why}", folder.shown(&path)));
            continue;
        }
        let program = program(&path, folder.root(), languages)?;
        match Expected::of_folder(kind) {
            Some(expected) => package.solutions.push(Solution { program, expected }),
            None => package.rejected.push(program),
        }
    }
    Ok(())
}
