//! `results.json`: the record that `--results` writes, and that `--baseline` and `merge` read.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::baseline;
use super::identity::ensure_same_problem;
use super::results::Results;
use super::shard::{self, Shard};
use crate::cache::stamps;
use crate::diagnostic::{Diagnostic, counted, shown};
use crate::files::{self, versioned};

const FILE_NAME: &str = "results.json";
const FORMAT: u32 = 1;

fn file_in(folder: &Path) -> PathBuf {
    if folder.is_file() { folder.into() } else { folder.join(FILE_NAME) }
}

/// The record in a results folder. The file itself may be named too.
pub(crate) fn load(folder: &Path) -> Result<Results> {
    load_if_present(folder)?.ok_or_else(|| {
        Diagnostic::new(file_in(folder), "expected the results of `grade`, found no such file")
            .help("`caseforge grade --results DIR` stores them")
            .into()
    })
}

pub(crate) fn load_if_present(folder: &Path) -> Result<Option<Results>> {
    versioned::load(&file_in(folder), FORMAT, "the results of `grade`")
}

/// The record without the runs, which are most of its size.
pub(crate) fn load_verdicts(folder: &Path) -> Result<Results> {
    load(folder).map(without_runs)
}

fn without_runs(mut results: Results) -> Results {
    results.submissions.iter_mut().for_each(|submission| submission.runs = Vec::new());
    results
}

/// A place for results, which is tried before hours go into grading.
pub(crate) struct Destination {
    path: PathBuf,
    /// The verdicts that it holds now.
    earlier: Option<Results>,
}

impl Destination {
    /// Earlier results of the same problem and share may be replaced, and no other file. A shard's go at once,
    /// or `merge` would take them for those of a run that does not finish.
    pub(crate) fn prepare(folder: &Path, new: &Results, shard: Option<Shard>) -> Result<Self> {
        files::create_folder(folder)?;
        tempfile::tempfile_in(folder)
            .map_err(|error| files::io_error("write to", folder, &error))?;
        let (path, earlier) = (folder.join(FILE_NAME), load_if_present(folder)?);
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
        Ok(Self { path, earlier: earlier.map(without_runs) })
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
