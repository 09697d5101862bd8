//! Reads a judge's package into a problem folder. No code of the package is run.

mod graders;
mod importer;
mod kattis;
mod loose;
mod manifest;
mod names;
mod notes;
mod polygon;
mod programs;
mod python2;
mod scripts;
mod tree;
mod write;

use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde::Serialize;

use super::earlier::{DATA_FOLDER, Earlier};
use crate::archive::Quota;
use crate::diagnostic::{Diagnostic, shown};
use crate::files::publish::{OutputKind, OutputPath, resolved};
use crate::files::staging::remove_leftovers;
use crate::problem::Problem;
use crate::run::{Context, ProblemAllowances};
use crate::units::{Size, Time};
use importer::Importer;
use notes::Note;
use tree::FileTree;

/// The file in the new folder that keeps the notes.
pub(crate) const NOTES_FILE: &str = "import-notes.txt";

const MANIFEST: &str = "problem.toml";

pub(crate) struct Options {
    pub(crate) force: bool,
    pub(crate) limits: Quota,
    /// These two overrule the package.
    pub(crate) time_limit: Option<Time>,
    pub(crate) memory_limit: Option<Size>,
}

#[derive(Serialize)]
pub(crate) struct Imported {
    pub(crate) from: &'static str,
    #[serde(rename = "title")]
    pub(crate) name: String,
    pub(crate) time_limit_ms: u64,
    pub(crate) memory_limit_kib: u64,
    #[serde(rename = "sample_count")]
    pub(crate) samples: usize,
    /// The samples included.
    #[serde(rename = "case_count")]
    pub(crate) cases: usize,
    pub(crate) groups: Vec<String>,
    #[serde(rename = "solution_count")]
    pub(crate) solutions: usize,
    pub(crate) notes: Vec<Note>,
}

pub(crate) fn import(
    source: &Path,
    target: &Path,
    options: &Options,
    context: &Arc<Context>,
) -> Result<Imported> {
    // A killed run may have left an unpacked zip there.
    remove_leftovers(&std::env::temp_dir());
    let (real, package) = (resolved(target)?, resolved(source)?);
    let overlaps = package.starts_with(&real) || real.starts_with(&package);
    let (shape, force) = (OutputKind::Project(MANIFEST), Some(options.force && !overlaps));
    let place = OutputPath { given: target, real, shape, command: "import", force };
    let earlier = Earlier::at(&place, place.real.join(NOTES_FILE).is_file());
    place.check(&earlier).map_err(|error| match overlaps {
        true => Diagnostic::new(target, "replacing it would delete the package, or a part of it")
            .help("name another path")
            .into(),
        false => error,
    })?;
    let mut tree = FileTree::open(source, options.limits)?;
    let languages = context.languages(&ProblemAllowances::default())?;
    let plan = kattis::generators::expand(&mut tree, &languages, options)?;
    let mut importer = Importer::new(&tree, &languages, options);
    (importer.files, importer.notes) = (plan.files, plan.notes);
    (importer.planned, importer.planned_reference) = (plan.recipes, plan.solution);
    let from = if tree.has(polygon::MANIFEST) {
        polygon::read(&mut importer)?
    } else if kattis::is_package(&tree) {
        kattis::read(&mut importer)?
    } else if tree.has(MANIFEST) {
        bail!("{} is a problem folder already; `caseforge new --from` copies one", shown(source))
    } else if let [first, _, ..] = &packages_in(&tree)[..] {
        let message =
            format!("expected one problem, found several: {}", packages_in(&tree).join(", "));
        let help = format!("import each of them by itself, such as {first:?}, into one folder");
        bail!(Diagnostic::new(source, message).help(help))
    } else {
        loose::read(&mut importer)?
    };
    importer.finish()?;
    place.publish(&earlier, |folder| {
        write::problem_folder(&importer, from, folder)?;
        // A folder that would not load is not left behind.
        Problem::open(folder, context)?.plan(0)?;
        keep_data_folder(&place.real, folder)
    })?;
    let package = &importer.package;
    Ok(Imported {
        from,
        name: package.title.clone(),
        time_limit_ms: package.time_limit.0.as_millis() as u64,
        memory_limit_kib: package.memory_limit.0 / 1024,
        samples: package.samples.len(),
        cases: package.cases().count(),
        groups: package.groups.iter().map(|group| group.name.clone()).collect(),
        solutions: importer.solutions().count(),
        notes: importer.notes,
    })
}

/// The folders that have a manifest, as those of a contest do.
fn packages_in(tree: &FileTree) -> Vec<&str> {
    let manifests = [
        polygon::MANIFEST,
        "problem.yaml",
        "domjudge-problem.ini",
        "init.yml",
        "task.yaml",
        MANIFEST,
    ];
    let files = tree.below("").into_iter().filter_map(|file| file.rsplit_once('/'));
    let mut folders = Vec::from_iter(files.filter(|it| manifests.contains(&it.1)).map(|it| it.0));
    folders.dedup();
    folders
}

/// The dataset goes, but `gen` would make its folder anew with the usual access. So one with other
/// access leaves an empty folder, to which `publish` gives that.
fn keep_data_folder(old: &Path, new: &Path) -> Result<()> {
    let access = |it: Metadata| (it.mode(), it.uid(), it.gid());
    let (old, new) = (old.join(DATA_FOLDER).symlink_metadata(), new.join(DATA_FOLDER));
    if let Some(old) = old.ok().filter(Metadata::is_dir) {
        crate::files::create_folder(&new)?;
        if access(new.metadata()?) == access(old) {
            fs::remove_dir(new)?;
        }
    }
    Ok(())
}
