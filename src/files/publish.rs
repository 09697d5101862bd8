//! Puts a new folder or file in its place, whole or not at all.
//!
//! There is one rule for what is there already: it goes only if the same command wrote it and
//! nobody has edited it, or if the new output has the same bytes under the same name.
//!
//! Judges refuse files that they do not know, so an output can hold no list of its files. Instead,
//! each file has a stamp in an extended attribute: the digest of its name and its content. That
//! moves with the file, and is right at whatever moment a run is killed. Where attributes are not
//! kept, a [`History`] may still know the stamp.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rustix::fs::{CWD, RenameFlags, XattrFlags, getxattr, renameat_with, setxattr};
use walkdir::{DirEntry, WalkDir};

use super::staging::{self, Staging};
use super::{Digest, io_error, is_clutter, keep_access, read, sync_all, sync_folder};
use crate::diagnostic::{Diagnostic, shown};

/// How many files a refusal names.
const MOST_NAMED: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OutputKind {
    File,
    /// A folder that is replaced in one step.
    Package,
    /// A folder that stays, with its hidden entries such as `.git`. The file of this name leaves
    /// first and arrives last, so that half a folder is never taken for a whole one.
    Project(&'static str),
}

/// What else is known of the earlier output in a place.
pub(crate) trait History {
    /// Whether it is worth making the new output, to compare it with files that nothing vouches for.
    fn looks_like_output(&self) -> bool {
        false
    }

    fn knows(&self, _name: &Path, _content: &[u8], _stamp: Digest) -> bool {
        false
    }

    fn add(&self, _stamp: Digest) {}
}

impl History for () {}

pub(crate) struct OutputPath<'a> {
    /// As the user gave it.
    pub(crate) given: &'a Path,
    /// What [`resolved`] makes of that.
    pub(crate) real: PathBuf,
    pub(crate) shape: OutputKind,
    /// The command that writes.
    pub(crate) command: &'static str,
    /// `None` if the command has no `--force`.
    pub(crate) force: Option<bool>,
}

impl OutputPath<'_> {
    /// Refuses at once where it can, so that no work is done in vain.
    pub(crate) fn check(&self, history: &dyn History) -> Result<()> {
        staging::remove_leftovers(self.parent());
        staging::remove_leftovers(&self.real);
        self.check_against(None, history).map(drop)
    }

    /// `write` fills the hidden folder that it is given, or makes that file.
    pub(crate) fn publish(
        &self,
        history: &dyn History,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        let missing: Vec<_> = self.parent().ancestors().take_while(|it| !it.exists()).collect();
        let published = self.try_publish(history, write);
        if published.is_err() {
            missing.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        }
        published
    }

    fn try_publish(
        &self,
        history: &dyn History,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<()> {
        let failed = |error| io_error("write", self.given, &error);
        let stays = matches!(self.shape, OutputKind::Project(_)) && self.real.is_dir();
        let near = if stays { &self.real } else { self.parent() };
        fs::create_dir_all(near).map_err(failed)?;
        let staging = Staging::new(near).map_err(failed)?;
        let [new, old] = ["new", "old"].map(|name| staging.path().join(name));
        if self.shape != OutputKind::File {
            fs::create_dir(&new).map_err(failed)?;
        }
        write(&new)?;
        let staged: Vec<_> = WalkDir::new(&new).into_iter().collect::<Result<_, _>>()?;
        let stamps = self.stamp(&staged);
        let replaces = self.check_against(Some(&new), history)?;
        stamps.into_iter().for_each(|stamp| history.add(stamp));
        // Last to first, so that a folder is closed only after its files have been seen to.
        for entry in staged.iter().rev().filter(|entry| entry.depth() > 0 || !stays) {
            let earlier = below(&self.real, entry.relative_path()).symlink_metadata().ok();
            let is_alike =
                |it: &Metadata| !it.is_symlink() && it.is_dir() == entry.file_type().is_dir();
            if let Some(earlier) = earlier.filter(is_alike) {
                keep_access(&earlier, entry.path()).map_err(failed)?;
            }
        }
        if replaces {
            sync_all(staged.iter().rev().map(DirEntry::path)).map_err(failed)?;
        }
        match self.shape {
            OutputKind::Project(last) if stays => {
                self.exchange_entries(&new, &old, last).map_err(failed)?;
            }
            OutputKind::Package if self.real.exists() => {
                exchange(&self.real, &new, &old).map_err(failed)?;
            }
            _ => fs::rename(&new, &self.real).map_err(failed)?,
        }
        if replaces {
            sync_folder(near);
        }
        Ok(())
    }

    fn parent(&self) -> &Path {
        self.real.parent().unwrap_or(&self.real)
    }

    fn stamp(&self, staged: &[DirEntry]) -> Vec<Digest> {
        let files = staged.iter().filter(|entry| entry.file_type().is_file());
        // A file that gets no stamp is only the safer for it.
        let stamped = files.filter_map(|file| {
            let stamp = stamp_of(file.relative_path(), &read(file.path()).ok()?);
            set_stamp(file.path(), self.command, stamp);
            Some(stamp)
        });
        stamped.collect()
    }

    /// Tells whether anything is to be replaced.
    fn check_against(&self, new: Option<&Path>, history: &dyn History) -> Result<bool> {
        let old = match self.real.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            old => old.map_err(|error| io_error("write", self.given, &error))?,
        };
        let refused = |why: &str| Diagnostic::new(self.given, why).help("name another path");
        let found = if self.shape == OutputKind::File {
            ensure!(old.is_file(), refused("expected a file, found a folder or the like"));
            "it exists already".into()
        } else {
            ensure!(old.is_dir(), refused("expected a folder, found a file or the like"));
            let names =
                self.names_in(&self.real).map_err(|it| io_error("read", self.given, &it))?;
            let Some(first) = names.first() else { return Ok(false) };
            format!("expected a new or empty folder, found `{}` in it", shown(first))
        };
        if self.is_unfinished(new, history) {
            return Ok(true);
        }
        let command = self.command;
        match self.force {
            None => bail!(
                refused(&found).help(format!("name another path; `{command}` never overwrites"))
            ),
            Some(false) => bail!(refused(&found).help(format!(
                "name another path, or add --force to replace an earlier {command}"
            ))),
            Some(true) => {}
        }
        ensure!(
            !resolved(Path::new("."))?.starts_with(&self.real),
            refused("it is not empty, and the current folder is never replaced")
        );
        if new.is_none() && (self.shape == OutputKind::File || history.looks_like_output()) {
            return Ok(true);
        }
        let foreign: Vec<_> = self.foreign_files(new, history).take(MOST_NAMED + 1).collect();
        ensure!(foreign.is_empty(), self.refusal(&foreign));
        Ok(true)
    }

    /// Whether it holds only a part of an output, as after a kill. No run leaves an empty folder.
    fn is_unfinished(&self, new: Option<&Path>, history: &dyn History) -> bool {
        let is_empty =
            |it: DirEntry| fs::read_dir(it.path()).is_ok_and(|mut it| it.next().is_none());
        matches!(self.shape, OutputKind::Project(last) if !self.real.join(last).exists())
            && self.foreign_files(new, history).next().is_none()
            && !self.walk().flatten().filter(|it| it.file_type().is_dir()).any(is_empty)
    }

    /// All that would go.
    fn walk(&self) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
        let walk = WalkDir::new(&self.real).sort_by_file_name().into_iter();
        walk.filter_entry(|entry| entry.depth() != 1 || !self.is_spared(entry.file_name()))
    }

    fn is_spared(&self, name: &std::ffi::OsStr) -> bool {
        matches!(self.shape, OutputKind::Project(_)) && name.as_encoded_bytes().starts_with(b".")
    }

    /// What a folder holds directly, and would lose.
    fn names_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names = fs::read_dir(folder)?.map(|entry| Ok(PathBuf::from(entry?.file_name())));
        let mut names = names.collect::<io::Result<Vec<_>>>()?;
        names.retain(|name| !self.is_spared(name.as_os_str()));
        names.sort();
        Ok(names)
    }

    /// What must not go: links and whatever cannot be read are among it.
    fn foreign_files(
        &self,
        new: Option<&Path>,
        history: &dyn History,
    ) -> impl Iterator<Item = PathBuf> {
        let is_own = move |file: &DirEntry| {
            let (name, Ok(content)) = (file.relative_path(), read(file.path())) else {
                return false;
            };
            let stamp = stamp_of(name, &content);
            has_stamp(file.path(), self.command, stamp) == Some(true)
                || history.knows(name, &content, stamp)
                || new.is_some_and(|new| read(&below(new, name)).is_ok_and(|it| it == content))
        };
        self.walk().filter_map(move |entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(file) if file.file_type().is_file() => {
                let is_clutter = file.depth() > 0 && is_clutter(file.file_name());
                (!is_clutter && !is_own(&file)).then(|| file.relative_path().into())
            }
            Ok(other) => Some(other.relative_path().into()),
            Err(error) => {
                let name = error.path().and_then(|path| path.strip_prefix(&self.real).ok());
                Some(name.map(Into::into).unwrap_or_default())
            }
        })
    }

    fn refusal(&self, foreign: &[PathBuf]) -> Diagnostic {
        let command = self.command;
        let mut message = format!(
            "--force would delete this file, which was edited, or is not known to be from an {command}"
        );
        let others = foreign.iter().take(MOST_NAMED).skip(1);
        let others: Vec<_> = others.map(|name| shown(&self.given.join(name))).collect();
        if !others.is_empty() {
            let more = if foreign.len() > MOST_NAMED { " and more" } else { "" };
            message += &format!("; the same holds for {}{more}", others.join(", "));
        }
        Diagnostic::new(below(self.given, &foreign[0]), message).help(format!(
            "even --force replaces only what `{command}` wrote; move or delete the rest, or name another path"
        ))
    }

    fn exchange_entries(&self, new: &Path, old: &Path, last: &str) -> io::Result<()> {
        let moves = |from: &Path, to: &Path, arrive: bool| {
            let mut names = self.names_in(from)?;
            names.sort_by_key(|name| (name == last) == arrive);
            io::Result::Ok(Vec::from_iter(names.iter().map(|it| (from.join(it), to.join(it)))))
        };
        fs::create_dir(old)?;
        let moves = [moves(&self.real, old, false)?, moves(new, &self.real, true)?].concat();
        for (done, (from, to)) in moves.iter().enumerate() {
            fs::rename(from, to).inspect_err(|_| {
                let _ = moves[..done].iter().rev().try_for_each(|(from, to)| fs::rename(to, from));
            })?;
        }
        Ok(())
    }
}

/// The version of a stamp is part of its attribute's name.
fn attribute(kind: &str) -> String {
    format!("user.caseforge.{kind}-1")
}

pub(crate) fn set_stamp(file: &Path, kind: &str, stamp: Digest) {
    let _ = setxattr(file, attribute(kind), stamp.as_ref(), XattrFlags::empty());
}

/// Whether the file's stamp is this one, if it has any.
pub(crate) fn has_stamp(file: &Path, kind: &str, stamp: Digest) -> Option<bool> {
    let mut stored = [0; 32];
    getxattr(file, attribute(kind), &mut stored).ok().map(|_| stored == stamp.as_ref())
}

fn stamp_of(name: &Path, content: &[u8]) -> Digest {
    Digest::of_parts([name.as_os_str().as_encoded_bytes(), content])
}

/// A single file has the empty name, for which `join` would add a slash.
fn below(root: &Path, name: &Path) -> PathBuf {
    if name == "" { root.into() } else { root.join(name) }
}

/// In one step where the file system can swap two names, and else by way of `aside`.
fn exchange(place: &Path, new: &Path, aside: &Path) -> io::Result<()> {
    renameat_with(CWD, new, CWD, place, RenameFlags::EXCHANGE).or_else(|_| {
        fs::rename(place, aside)?;
        fs::rename(new, place).inspect_err(|_| drop(fs::rename(aside, place)))
    })
}

/// The absolute path, with the links in its existing part followed.
pub(crate) fn resolved(path: &Path) -> Result<PathBuf> {
    let absolute = std::path::absolute(path).map_err(|error| io_error("find", path, &error))?;
    let mut real = PathBuf::new();
    for part in absolute.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
