//! Moves new cases into a dataset's folder, without harm to anything that `gen` did not write.
//!
//! Files are first written to a hidden folder beside the dataset. Only when all are there is
//! `dataset.json` told of them, and then they are renamed into place. So a run that fails changes
//! nothing, and one that is killed leaves whole files, each of which the next run knows as its own.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use anyhow::{Result, bail};

use super::{DatasetLock, FileResult, Findings, Status};
use crate::diagnostic::{Diagnostic, shown};
use crate::files::staging::{self, Staging};
use crate::files::{self, Digest, io_error, natural_order};
use crate::problem::Problem;
use crate::problem::dataset::{Dataset, Entry};
use crate::problem::plan::Plan;
use crate::workers::Workers;

pub(super) struct Installer<'a> {
    pub(super) folder: &'a Path,
    /// The record that the folder had.
    pub(super) old: Dataset,
    /// Each file name with each content that `gen` has given it.
    own: HashSet<(String, Digest)>,
    /// For each content that `gen` wrote, a file that should still have it.
    holders: HashMap<Digest, String>,
    /// Made when first needed, so that a dataset that is up to date may be read-only.
    staging: OnceLock<io::Result<Staging>>,
    _lock: DatasetLock,
}

impl<'a> Installer<'a> {
    pub(super) fn open(folder: &'a Path, workers: &Workers) -> Result<Self> {
        files::create_folder(folder)?;
        let lock = DatasetLock::to_write(folder, workers);
        staging::remove_leftovers(folder);
        let old = Dataset::load(folder)?.unwrap_or_default();
        let own = old.entries().flat_map(Entry::files).collect();
        let holders = old.entries().flat_map(Entry::files).map(|(name, sum)| (sum, name)).collect();
        Ok(Self { folder, old, own, holders, staging: OnceLock::new(), _lock: lock })
    }

    /// The content with this sum, if a file of the old dataset has it.
    pub(super) fn find(&self, sum: Digest) -> Option<Vec<u8>> {
        files::read(&self.folder.join(self.holders.get(&sum)?))
            .ok()
            .filter(|bytes| Digest::of(bytes) == sum)
    }

    /// The old cases that stay. The plan supersedes its earlier self, and a recipe from the command
    /// line its own earlier cases; those get the lowest numbers that are then free.
    pub(super) fn make_room(&self, plan: &mut Plan) -> Result<Vec<Entry>> {
        let made: HashSet<_> =
            plan.cases.iter().map(|case| (&case.group, case.source.describe())).collect();
        let superseded = |old: &Entry| {
            old.extra == plan.extra
                && (!old.extra || made.contains(&(&old.group, old.recipe.clone())))
        };
        let kept: Vec<_> = self.old.cases.iter().filter(|old| !superseded(old)).cloned().collect();
        let groups: HashSet<_> = plan.cases.iter().map(|case| &case.group).collect();
        if let Some(old) =
            kept.iter().find(|old| old.extra != plan.extra && groups.contains(&old.group))
        {
            let (folder, group) = (shown(self.folder), &old.group);
            bail!(
                "the plan and a recipe from the command line cannot share the group `{group}` in {folder}; give one another name"
            );
        }
        let taken: HashSet<_> = kept.iter().map(|old| &old.name).collect();
        if plan.extra && kept.iter().any(|old| groups.contains(&old.group)) {
            let group = plan.cases[0].group.clone();
            let free = (1usize..)
                .map(|number| format!("{group}-{number:02}"))
                .filter(|name| !taken.contains(name));
            plan.cases.iter_mut().zip(free).for_each(|(case, name)| case.name = name);
        }
        Ok(kept)
    }

    fn staging(&self) -> Result<&Path> {
        let staging = self.staging.get_or_init(|| Staging::new(self.folder)).as_ref();
        staging.map(Staging::path).map_err(|error| io_error("write to", self.folder, error))
    }

    /// Sets aside the input and the answer of a case, where they differ from what is there.
    pub(super) fn stage(&self, entry: &Entry, contents: [&[u8]; 2]) -> Result<Status> {
        let mut statuses = Vec::new();
        for ((name, _), content) in entry.files().into_iter().zip(contents) {
            let path = self.folder.join(&name);
            let status = match files::read_if_present(&path)? {
                Some(present) if present == content => continue,
                Some(present) if !self.is_own(&name, &present) => {
                    let reason = if self.own.iter().any(|own| own.0 == name) {
                        "it was edited after `gen` wrote it"
                    } else {
                        "`gen` did not write it"
                    };
                    let refusal = Diagnostic::new(
                        path,
                        format!("this file is in the way of a new case, and {reason}"),
                    );
                    bail!(refusal
                        .help("rename or delete it; to grade on it as it is, use `caseforge grade --tests`"));
                }
                Some(_) => Status::Replaced,
                None => Status::Written,
            };
            let staged = self.staging()?.join(&name);
            let written = match status {
                Status::Replaced => write_in_place_of(&path, &staged, content),
                _ => fs::write(staged, content),
            };
            written.map_err(|error| io_error("write", &path, &error))?;
            statuses.push(status);
        }
        Ok(statuses.into_iter().max().unwrap_or(Status::Unchanged))
    }

    /// Puts the staged files in place, and removes the cases that they supersede.
    pub(super) fn commit(
        self,
        problem: &Problem,
        entries: Vec<Entry>,
        kept: Vec<Entry>,
        findings: &mut Findings,
    ) -> Result<()> {
        let names = entries.iter().flat_map(Entry::files).map(|(name, _)| name);
        let staging = self.staging.get().and_then(|made| made.as_ref().ok());
        let is_staged = |name: &String| staging.is_some_and(|it| it.path().join(name).exists());
        let staged: Vec<_> = names.filter(is_staged).collect();
        if !staged.is_empty() {
            let mut meanwhile = self.old.clone();
            meanwhile.pending.extend(entries.iter().cloned());
            meanwhile.save(self.folder)?;
        }
        for name in &staged {
            let path = self.folder.join(name);
            fs::rename(self.staging()?.join(name), &path)
                .map_err(|error| io_error("write", &path, &error))?;
        }

        let mut new = Dataset { cases: entries, ..Dataset::of(problem) };
        new.cases.extend(kept);
        // The plan's own order comes first, and the sort is stable.
        let extra_name = |entry: &Entry| PathBuf::from(if entry.extra { &entry.name } else { "" });
        new.cases.sort_by(|left, right| natural_order(&extra_name(left), &extra_name(right)));
        self.remove_stale(&new, findings)?;
        // Within its problem's folder, which may be read-only, a record can do without these.
        let is_at_home = problem.folder_on_disk().is_some() && problem.owns(self.folder);
        if is_at_home && self.old.rules.is_none() && new.cases == self.old.cases {
            (new.rules, new.reference) = (None, None);
        }
        if new != self.old || !staged.is_empty() {
            new.save(self.folder)?;
        }
        Ok(())
    }

    /// A case of which either file was edited is kept whole.
    fn remove_stale(&self, new: &Dataset, findings: &mut Findings) -> Result<()> {
        let mut seen: HashSet<_> = new.cases.iter().map(|entry| &entry.name).collect();
        for stale in self.old.entries().filter(|entry| seen.insert(&entry.name)) {
            let mut present = Vec::new();
            for (name, _) in stale.files() {
                let path = self.folder.join(&name);
                present.extend(
                    files::read_if_present(&path)?
                        .map(|content| (path, self.is_own(&name, &content))),
                );
            }
            if let Some((edited, _)) = present.iter().find(|(_, own)| !own) {
                findings.warnings.push(format!(
                    "{} is no longer in the plan, but was edited, so it stays",
                    shown(edited)
                ));
                continue;
            }
            for (path, _) in &present {
                fs::remove_file(path).map_err(|error| io_error("remove", path, &error))?;
            }
            findings
                .files
                .extend(present.first().map(|(path, _)| FileResult::plain(path, Status::Removed)));
        }
        Ok(())
    }

    fn is_own(&self, name: &str, content: &[u8]) -> bool {
        self.own.contains(&(name.into(), Digest::of(content)))
    }
}

/// The new file has the old one's mode from the start, and is on disk before it replaces that.
fn write_in_place_of(old: &Path, new: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = fs::File::create(new)?;
    files::keep_access(&fs::metadata(old)?, new)?;
    file.write_all(content)?;
    file.sync_data()
}
