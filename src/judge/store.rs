//! `results.json`: the record that `--results` writes, and that `--baseline` and `merge` read.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use serde::{Deserialize, Serialize};

use super::baseline;
use super::identity::ensure_same_problem;
use super::results::Results;
use super::shard::{self, Shard};
use super::verdicts_only::VerdictsOnly;
use crate::cache::stamps;
use crate::diagnostic::{Diagnostic, counted, shown};
use crate::files::{self, versioned};

const WHAT: &str = "the results of `grade`";
const FILE_NAME: &str = "results.json";
/// Of several problems, each has a folder of its column's name, and this file lists them.
const INDEX_NAME: &str = "problems.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Index {
    problems: Vec<String>,
}

/// The problems of a folder, if it has the results of several.
pub(super) fn columns(folder: &Path) -> Result<Option<Vec<String>>> {
    let path = folder.join(INDEX_NAME);
    let index = folder.is_dir().then(|| versioned::load(&path, FORMAT, "a list of problems"));
    let Some(Index { problems }) = index.transpose()?.flatten() else { return Ok(None) };
    let is_plain = |name: &String| Path::new(name).file_name().is_some_and(|it| it == &**name);
    let refusal = Diagnostic::new(path, "expected the names of some folders beside it");
    ensure!(
        !problems.is_empty() && problems.iter().all(is_plain),
        refusal.help("restore the file")
    );
    Ok(Some(problems))
}

/// The folder for one of the `all` problems of a grading.
pub(crate) fn folder_for(folder: &Path, one: &Results, all: usize) -> PathBuf {
    if all == 1 { folder.into() } else { folder.join(one.column()) }
}

fn file_in(folder: &Path) -> PathBuf {
    if folder.is_file() { folder.into() } else { folder.join(FILE_NAME) }
}

/// The record in a results folder. The file itself may be named too.
pub(crate) fn load(folder: &Path) -> Result<Results> {
    load_if_present(folder)?.ok_or_else(|| missing(folder))
}

fn missing(folder: &Path) -> anyhow::Error {
    Diagnostic::new(file_in(folder), format!("expected {WHAT}, found no such file"))
        .help("`caseforge grade --results DIR` stores them")
        .into()
}

pub(crate) fn load_if_present(folder: &Path) -> Result<Option<Results>> {
    versioned::load(&file_in(folder), FORMAT, WHAT)
}

fn verdicts_if_present(folder: &Path) -> Result<Option<Results>> {
    Ok(versioned::load::<VerdictsOnly>(&file_in(folder), FORMAT, WHAT)?.map(|it| it.0))
}

/// The record of each problem, without the runs and sources, which are most of its size.
pub(crate) fn load_verdicts(folder: &Path) -> Result<Vec<Results>> {
    let folders =
        columns(folder)?.map(|names| Vec::from_iter(names.iter().map(|it| folder.join(it))));
    let load = |folder: &PathBuf| verdicts_if_present(folder)?.ok_or_else(|| missing(folder));
    folders.unwrap_or(vec![folder.into()]).iter().map(load).collect()
}

/// A place for results, which is tried before hours go into grading.
pub(crate) struct Destination {
    path: PathBuf,
    /// The verdicts that it holds now.
    earlier: Option<Results>,
}

impl Destination {
    /// One for each problem of a grading.
    pub(crate) fn prepare_all(
        folder: &Path,
        new: &[Results],
        shard: Option<Shard>,
    ) -> Result<Vec<Self>> {
        let (other, found) = match new {
            [_] => (INDEX_NAME, "one problem, found those of several"),
            _ => (FILE_NAME, "several problems, found those of one"),
        };
        let mixed = Diagnostic::new(folder, format!("expected results of {found}"));
        ensure!(!folder.join(other).exists(), mixed.help("use another folder"));
        // A file of that name which is no index must stay.
        columns(folder)?;
        let each = |one| Self::prepare(&folder_for(folder, one, new.len()), one, shard);
        let all = new.iter().map(each).collect::<Result<_>>()?;
        if new.len() > 1 {
            let body = Index { problems: new.iter().map(|it| it.column().into()).collect() };
            let index = serde_json::to_vec(&versioned::Versioned { format: FORMAT, body })?;
            files::write(&folder.join(INDEX_NAME), &index)?;
        }
        Ok(all)
    }
    /// Earlier results of the same problem and share may be replaced, and no other file. A shard's go at once,
    /// or `merge` would take them for those of a run that does not finish.
    pub(crate) fn prepare(folder: &Path, new: &Results, shard: Option<Shard>) -> Result<Self> {
        files::create_folder(folder)?;
        tempfile::tempfile_in(folder)
            .map_err(|error| files::io_error("write to", folder, &error))?;
        let (path, earlier) = (folder.join(FILE_NAME), verdicts_if_present(folder)?);
        if let Some(earlier) = &earlier {
            ensure_same_problem(&path, earlier, new)?;
            let [old, new] = [earlier.shard, shard].map(shard::described);
            ensure!(
                earlier.shard.map(|it| it.index) == shard.map(|it| it.index),
                Diagnostic::new(path, format!("it holds {old}, which {new} must not replace"))
                    .help("use another folder; each shard needs its own")
            );
        }
        if earlier.is_some() && shard.is_some() {
            fs::remove_file(&path).map_err(|error| files::io_error("remove", &path, &error))?;
            return Ok(Self { path, earlier: None });
        }
        Ok(Self { path, earlier })
    }

    /// Loses no earlier verdict to a judge error or to a grading of fewer submissions, and gives a
    /// warning that says how.
    pub(crate) fn save(self, results: &Results) -> Result<Option<String>> {
        let (path, mut warning) = (shown(&self.path), None);
        if let Some(earlier) = &self.earlier {
            if earlier.are_complete() && !results.are_complete() {
                return Ok(Some(format!("{path} is kept as it was, because of the judge errors")));
            }
            if stamps::is_edited(&self.path) {
                warning = Some(format!(
                    "{path} was edited, so it is kept as {}",
                    shown(&self.set_aside()?)
                ));
            } else if let dropped @ 1.. = baseline::compare(earlier, results).removed.len() {
                let (dropped, copy) = (counted(dropped, "submission"), shown(&self.set_aside()?));
                warning = Some(format!(
                    "{path} had {dropped} that these results lack, so it is kept as {copy}"
                ));
            }
        }
        let record = versioned::Versioned { format: FORMAT, body: results };
        stamps::write_with(&self.path, |file| {
            serde_json::to_writer(&mut *file, &record)?;
            writeln!(file)
        })?;
        Ok(warning)
    }

    /// Copies the earlier results to the first free one of `results.1.json`, `results.2.json`, ….
    fn set_aside(&self) -> Result<PathBuf> {
        let mut names = (1u32..).map(|number| self.path.with_extension(format!("{number}.json")));
        let copy =
            names.find(|name| name.symlink_metadata().is_err()).context("no name is free")?;
        files::write_with(&copy, |file| {
            io::copy(&mut fs::File::open(&self.path)?, file).map(drop)
        })?;
        Ok(copy)
    }
}
