//! Where an export goes. It is written beside its place, and then moved there at once.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustix::fs::{CWD, RenameFlags, renameat_with};

use super::archive;
use super::earlier::{History, looks_like_export};
use super::layout::Layout;
use crate::diagnostic::{Diagnostic, shown};
use crate::files::staging::Staging;
use crate::files::{self, io_error, pairs::has_extension};
use crate::problem::Problem;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Folder,
    Zip,
    Source,
}

pub(super) struct Destination<'a> {
    problem: &'a Problem,
    /// As the user gave it.
    given: &'a Path,
    /// Absolute, and through any links.
    real: PathBuf,
    kind: Kind,
    force: bool,
}

impl<'a> Destination<'a> {
    /// Fails at once if the path may not be written, so that no work is done in vain.
    pub(super) fn new(
        problem: &'a Problem,
        given: &'a Path,
        is_source: bool,
        force: bool,
    ) -> Result<Self> {
        let kind = match has_extension(given, "zip") {
            _ if is_source => Kind::Source,
            true => Kind::Zip,
            false => Kind::Folder,
        };
        let destination = Self { problem, given, real: resolved(given)?, kind, force };
        destination.check()?;
        Ok(destination)
    }

    /// The name of the folder, or that of the archive without `.zip`.
    pub(super) fn name(&self) -> String {
        let name =
            if self.kind == Kind::Zip { self.real.file_stem() } else { self.real.file_name() };
        name.unwrap_or_default().to_string_lossy().into()
    }

    fn refuse<T>(&self, why: &str, help: &str) -> Result<T> {
        bail!(Diagnostic::new(self.given, why).help(help))
    }

    fn check(&self) -> Result<()> {
        let elsewhere = "name another path with -o";
        let data = resolved(&self.problem.data_folder())?;
        let home = self.problem.folder_on_disk().map(resolved).transpose()?;
        if self.real.starts_with(&data) {
            return self.refuse("this is in the problem's own dataset", elsewhere);
        }
        if home.iter().chain([&data]).any(|kept| kept.starts_with(&self.real)) {
            return self.refuse("this folder holds the problem or its dataset", elsewhere);
        }
        let mut sources = home.iter().flat_map(|home| OWN_PATHS.map(|name| home.join(name)));
        if sources.any(|source| self.real.starts_with(source)) {
            return self.refuse("this is among the problem's own files", elsewhere);
        }
        if resolved(Path::new("."))?.starts_with(&self.real) {
            return self.refuse("this is the current folder, or one above it", elsewhere);
        }
        let old = match self.real.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            old => old.map_err(|error| io_error("write", self.given, &error))?,
        };
        if self.kind == Kind::Folder && !old.is_dir() {
            return self
                .refuse("expected a folder or a name in .zip, found another file", elsewhere);
        }
        if self.kind != Kind::Folder && !old.is_file() {
            return self.refuse("expected a file, found a folder or the like", elsewhere);
        }
        if old.is_dir() && self.real.read_dir()?.next().is_none() {
            return Ok(());
        }
        let may_be_flat = !home.is_some_and(|home| self.real.starts_with(home));
        if old.is_dir() && !looks_like_export(&self.real, may_be_flat) {
            let why = match looks_like_export(&self.real, true) {
                true => "pairs within the problem may be its typed cases",
                false => "this folder is not just an earlier export",
            };
            return self.refuse(&format!("{why}, so even --force will not replace it"), elsewhere);
        }
        if !self.force {
            return self.refuse("it exists already", "add --force to replace it");
        }
        Ok(())
    }

    pub(super) fn write_source(&self, text: &str) -> Result<()> {
        files::write(self.given, text.as_bytes())
    }

    pub(super) fn write(&self, layout: &Layout) -> Result<()> {
        // Generating may have taken long.
        self.check()?;
        if self.kind == Kind::Folder {
            let history = History::of(&self.real);
            if let Some(stranger) = history.stranger(layout)? {
                let why = "--force would delete this file, which is not known to be from an export";
                let help = "move or delete it, or name another path with -o";
                bail!(Diagnostic::new(self.given.join(stranger), why).help(help));
            }
            history.add(layout)?;
        }
        self.try_write(layout).with_context(|| format!("cannot write {}", shown(self.given)))
    }

    fn try_write(&self, layout: &Layout) -> Result<()> {
        let parent = self.real.parent().unwrap_or(&self.real);
        files::create_folder(parent)?;
        let staging = Staging::new(parent)?;
        let new = staging.path().join("new");
        if self.kind == Kind::Zip {
            archive::write(BufWriter::new(File::create(&new)?), &layout.files)?;
            return Ok(fs::rename(&new, &self.real)?);
        }
        for (name, entry) in &layout.files {
            let path = new.join(name);
            fs::create_dir_all(path.parent().unwrap_or(&new))?;
            let mode = if entry.executable { 0o777 } else { 0o666 };
            let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
            entry.content.write_to(&mut file)?;
        }
        Ok(replace_folder(&self.real, &new, &staging.path().join("old"))?)
    }
}

/// In one step where the file system can swap two names, and else by way of `aside`.
fn replace_folder(place: &Path, new: &Path, aside: &Path) -> io::Result<()> {
    if !place.exists() {
        return fs::rename(new, place);
    }
    renameat_with(CWD, new, CWD, place, RenameFlags::EXCHANGE).or_else(|_| {
        fs::rename(place, aside)?;
        fs::rename(new, place).inspect_err(|_| drop(fs::rename(aside, place)))
    })
}

/// What a problem's folder is read for.
const OWN_PATHS: [&str; 7] =
    ["problem.toml", "input.spec", "samples", "invalid", "generators", "solutions", "hardened"];

/// The absolute path, with the links in its existing part followed.
fn resolved(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(|error| io_error("find", path, &error))?;
    let mut real = PathBuf::new();
    for part in absolute.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
