//! A folder of problem folders, with an optional `contest.toml`.
//!
//! A problem belongs to the folder in which it really lies, however it is named on the command line.
//! So it gets the same defaults alone as with the others.

pub(super) mod defaults;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::folder::Folder;
use super::{Problem, manifest};
use crate::diagnostic::{Diagnostic, shown, suggestion};
use crate::files::{natural_order, pairs::has_extension, walk};
use crate::roles::absolute;
use crate::run::Context;
use crate::text_file::TextFile;
pub(super) use defaults::manifest_of;
pub(crate) use settings::FILE_NAME;
use settings::{Listed, Settings};

#[derive(Default)]
pub(crate) struct Contest {
    /// As the user gave it. It is empty, and so is the name, for problems that were named one by one.
    pub(crate) folder: PathBuf,
    /// By default, the folder's.
    pub(crate) name: String,
    /// By which a judge knows it.
    pub(crate) short_name: Option<String>,
    /// In ISO 8601, with its offset.
    pub(crate) start: Option<String>,
    pub(crate) duration: Option<std::time::Duration>,
    /// How long before the end the scoreboard stands still.
    pub(crate) freeze: Option<std::time::Duration>,
    /// In minutes, for each rejected submission.
    pub(crate) penalty: Option<u32>,
    /// In order, and never empty.
    pub(crate) problems: Vec<Member>,
    /// About the problem folders that are left out, or that get no defaults.
    pub(crate) warnings: Vec<String>,
}

/// A problem of a contest, before it is opened.
#[derive(Clone)]
pub(crate) struct Member {
    pub(crate) path: PathBuf,
    pub(crate) label: String,
    /// The name of its balloon's colour.
    pub(crate) color: Option<String>,
    /// `#rrggbb`.
    pub(crate) rgb: Option<String>,
    /// It is listed, and not there.
    missing: Option<Diagnostic>,
}

impl Member {
    /// With the label that goes with its place in a list, from 0.
    pub(crate) fn at(place: usize, path: PathBuf) -> Self {
        Self { path, label: letters(place), color: None, rgb: None, missing: None }
    }

    /// The name of its folder, even where that is given as `.`.
    pub(crate) fn folder_name(&self) -> String {
        absolute(&self.path).file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The path, unless the problem is listed and missing.
    pub(crate) fn found(&self) -> Result<&Path> {
        self.missing.clone().map_or(Ok(&self.path), |missing| Err(missing.into()))
    }

    pub(crate) fn open(&self, context: &Arc<Context>) -> Result<Problem> {
        Problem::open(self.found()?, context)
    }
}

impl Contest {
    /// Problems from anywhere, with no name and no settings.
    fn of(paths: Vec<PathBuf>) -> Self {
        let problems = paths.into_iter().zip(0..).map(|(it, at)| Member::at(at, it)).collect();
        Self { problems, ..Self::default() }
    }

    /// One contest as it is. Several problems and contests become one without settings, in which each
    /// problem is once and has the label of its new place.
    pub(crate) fn joined(names: &[PathBuf]) -> Result<Self> {
        let mut all = Self::default();
        let mut seen = std::collections::HashSet::new();
        for name in names {
            let contest = match Self::find(name)? {
                Some(contest) if names.len() == 1 => return Ok(contest),
                found => found.unwrap_or_else(|| Self::of(vec![name.clone()])),
            };
            all.warnings.extend(contest.warnings);
            for member in contest.problems {
                let path =
                    Folder::find(&member.path).map_or(member.path.clone(), |it| it.path().into());
                if seen.insert(path.canonicalize().unwrap_or(path.clone())) {
                    all.problems.push(Member {
                        label: letters(all.problems.len()),
                        path,
                        ..member
                    });
                }
            }
        }
        Ok(all)
    }
    /// Whether its folder has no `contest.toml`, and inputs that are in none of the problems.
    pub(crate) fn has_loose_inputs(&self) -> bool {
        let is_loose = |file: &PathBuf| {
            has_extension(file, "in") && !self.problems.iter().any(|it| file.starts_with(&it.path))
        };
        !self.folder.join(FILE_NAME).exists() && walk(&self.folder).files.iter().any(is_loose)
    }

    /// The contest that `name` is the folder or the `contest.toml` of. `None` for anything else,
    /// such as a problem.
    pub(crate) fn find(name: &Path) -> Result<Option<Self>> {
        let folder = match name.ends_with(FILE_NAME) && name.is_file() {
            true => name.parent().filter(|it| *it != "").unwrap_or(Path::new(".")),
            false if Problem::is_named_by(name) => return Ok(None),
            false => name,
        };
        let present = problems_in(folder);
        let real = folder.canonicalize().unwrap_or_else(|_| absolute(folder));
        let name = real.file_name().unwrap_or_default().to_string_lossy().into();
        let mut contest = Self { folder: folder.into(), name, ..Self::of(present.clone()) };
        let Some((source, settings)) = settings::read(folder)? else {
            return Ok((!present.is_empty()).then_some(contest));
        };
        if let Some(listed) = &settings.problems {
            contest.problems = members(folder, &source, listed, &present)?;
        }
        ensure!(
            !contest.problems.is_empty(),
            Diagnostic::new(&source.path, "expected a problem in this contest, found none")
                .help("each lies in a folder beside this file, which `caseforge new NAME` makes")
        );
        for path in &present {
            let (problem, file) = (shown(path), shown(&source.path));
            if contest.problems.iter().all(|it| it.path != *path) {
                let warning = format!("{problem} is left out; add it to `problems` in {file}");
                contest.warnings.push(warning);
            } else if path.canonicalize().is_ok_and(|it| it.parent() != Some(&real)) {
                contest.warnings.push(format!(
                    "{problem} is a link, so it has the defaults and headers of the folder in which it lies, not those of {file}"
                ));
            }
        }
        let Settings { name, short_name, start, duration, freeze, penalty, .. } = settings;
        Ok(Some(Self {
            name: name.unwrap_or(contest.name),
            short_name: short_name.map(|it| it.0),
            start: start.map(|it| it.0),
            duration: duration.map(|it| it.0),
            freeze: freeze.map(|it| it.into_inner().0),
            penalty,
            ..contest
        }))
    }
}

/// Refuses `names` for the problems' outputs unless they differ, in more than letter case.
pub(crate) fn ensure_distinct(problems: &[Member], names: &[String]) -> Result<()> {
    let mut seen = std::collections::HashMap::new();
    for (problem, name) in problems.iter().zip(names) {
        if let Some(other) = seen.insert(name.to_lowercase(), problem) {
            let (first, second) = (shown(&other.path), shown(&problem.path));
            bail!("{first} and {second} would both be written as {name:?}; rename one of them");
        }
    }
    Ok(())
}

/// The label of the problem in `folder`, if a `contest.toml` beside it gives it one.
pub(crate) fn label_of(folder: &Path) -> Result<Option<String>> {
    let Some(around) = around(folder).filter(|it| it.join(FILE_NAME).exists()) else {
        return Ok(None);
    };
    let real = folder.canonicalize().ok();
    let mut all = Contest::find(&around)?.into_iter().flat_map(|it| it.problems);
    Ok(all.find(|it| it.path.canonicalize().ok() == real).map(|it| it.label))
}

/// The folder in which a problem really lies, as the user began it where that is the same place.
fn around(problem: &Path) -> Option<PathBuf> {
    let real = problem.canonicalize().ok()?.parent()?.to_owned();
    let mut typed = problem.parent().map(Path::to_owned).into_iter().chain([problem.join("..")]);
    let is_same = |it: &PathBuf| Path::new(".").join(it).canonicalize().is_ok_and(|it| it == real);
    let found = typed.find(is_same).unwrap_or(real);
    Some(if found == Path::new("") { ".".into() } else { found })
}

/// The problems directly in a folder, in natural order.
fn problems_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut all = Vec::from_iter(visible.map(|entry| entry.path()));
    let has = |path: &PathBuf, name| path.join(name).symlink_metadata().is_ok();
    // Beside others, a problem whose manifest was forgotten is broken, and must not go unchecked.
    let has_others = all.iter().any(|path| has(path, manifest::FILE_NAME));
    all.retain(|path| has(path, manifest::FILE_NAME) || has_others && has(path, "input.spec"));
    all.sort_by(|left, right| natural_order(left, right));
    all
}

fn members(
    folder: &Path,
    source: &TextFile,
    listed: &[toml::Spanned<Listed>],
    present: &[PathBuf],
) -> Result<Vec<Member>> {
    let names = Vec::from_iter(present.iter().filter_map(|it| it.file_name()?.to_str()));
    let mut all = Vec::<Member>::new();
    for entry in listed {
        let error = |message: String| source.error(entry.span(), message);
        let Listed { folder: typed, label, color, rgb } = entry.get_ref();
        let name = typed.trim_start_matches("./").trim_end_matches('/');
        if name.contains('/') || ["", ".", ".."].contains(&name) {
            bail!(
                error(format!("expected the name of a folder beside this file, found {typed:?}"))
                    .help("move the problem here")
            );
        }
        let path = folder.join(name);
        let label = label.as_ref().map_or_else(|| letters(all.len()), |it| it.0.clone());
        ensure!(
            all.iter().all(|it| it.path != path),
            error(format!("expected each problem once, found {name:?} again"))
        );
        if let Some(other) = all.iter().find(|it| it.label.to_lowercase() == label.to_lowercase()) {
            let message = format!("{} has the label {label} already", shown(&other.path));
            bail!(error(message).help("give each problem a `label` of its own"));
        }
        let missing = (!path.join(manifest::FILE_NAME).exists()).then(|| Diagnostic {
            help: (!names.is_empty()).then(|| suggestion(name, &names)),
            ..error(format!("expected a problem in {}, found no problem.toml", shown(&path)))
        });
        let (color, rgb) = (color.clone(), rgb.as_ref().map(|it| it.0.clone()));
        all.push(Member { path, label, color, rgb, missing });
    }
    Ok(all)
}

/// A to Z, then AA, AB and so on.
fn letters(place: usize) -> String {
    let before = if place < 26 { String::new() } else { letters(place / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (place % 26) as u8))
}

#[cfg(test)]
mod tests {
    #[test]
    fn labels_go_on_after_z() {
        let labels = [0, 25, 26, 27, 701, 702].map(super::letters);
        assert_eq!(labels, ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
    }
}
