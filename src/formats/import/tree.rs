//! The files of a package, from a folder or a zip.
//!
//! Links are followed in memory, never on disk, and a name that a package gives is only ever looked
//! up here. So nothing outside the package can be read.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use crate::archive::{self, Links, Member, NameEncoding, Quota, starting_with};
use crate::diagnostic::{Diagnostic, shown};
use crate::files::staging::Staging;
use crate::files::{self, io_error};
use crate::formats::package::Content;
use crate::text_file::TextFile;

/// Of a settings file, which is parsed in memory.
const MAX_TEXT_BYTES: usize = 32 << 20;

/// Folders that are part of a package, and never a wrapper around one.
const PARTS: [&str; 3] = ["data", "sample", "samples"];

pub(super) struct FileTree {
    /// For messages: the source, and any wrapper folder in it.
    pub(super) path: PathBuf,
    /// The wrapper's name, or else the source's.
    pub(super) title: String,
    /// Broken links, loops, pipes and devices.
    pub(super) unreadable: Vec<String>,
    pub(super) names: NameEncoding,
    files: BTreeMap<String, PathBuf>,
    taken: RefCell<BTreeSet<String>>,
    _unpacked: Option<Staging>,
    /// Holds the files that [`Self::change`] adds.
    added: Option<Staging>,
}

impl FileTree {
    pub(super) fn open(source: &Path, limits: Quota) -> Result<Self> {
        let kind = source.metadata().map_err(|error| io_error("read", source, &error))?;
        let real = source.canonicalize()?;
        let (mut unreadable, mut unpacked) = (Vec::new(), None);
        let (title, reached, names) = if kind.is_dir() {
            let found = list_folder(&real, limits, &mut unreadable)?;
            let names = NameEncoding::of(found.iter().map(|(path, _)| bytes_of(path)));
            let (mut members, mut paths) = (BTreeMap::new(), BTreeMap::new());
            for (path, member) in found {
                let name = names.decode(bytes_of(&path));
                let twice = Diagnostic::new(
                    source.join(&path),
                    "its name is not UTF-8, and reads as another file's",
                );
                ensure!(paths.insert(name.clone(), real.join(path)).is_none(), twice);
                members.insert(name, member);
            }
            let reached = Links::follow(source, &members, limits, &mut unreadable)?;
            let on_disk = |(name, member): (String, &String)| (name, paths[member].clone());
            (real.file_name(), reached.into_iter().map(on_disk).collect(), names)
        } else {
            ensure!(kind.is_file(), Diagnostic::new(source, "expected a folder or a zip"));
            let mut archive = archive::Reader::open(source)?;
            let mut members = archive.members(limits)?;
            members.retain(|name, _| !name.split('/').any(is_clutter));
            let reached = Links::follow(source, &members, limits, &mut unreadable)?;
            let temporary = std::env::temp_dir();
            let staging =
                Staging::new(&temporary).map_err(|it| io_error("write to", &temporary, &it));
            let folder = unpacked.insert(staging?).path();
            let mut files = BTreeMap::new();
            for (name, member) in reached {
                if let Member::File { index, size } = members[member] {
                    let path = folder.join(index.to_string());
                    if !path.exists() {
                        archive.unpack(index, size, &path)?;
                    }
                    files.insert(name, path);
                }
            }
            (source.file_stem(), files, archive.names)
        };
        let mut tree = Self {
            path: source.into(),
            title: title.map_or("Untitled".into(), |name| name.to_string_lossy().into()),
            unreadable,
            names,
            files: reached,
            taken: RefCell::default(),
            _unpacked: unpacked,
            added: None,
        };
        tree.leave_wrappers();
        Ok(tree)
    }

    fn leave_wrappers(&mut self) {
        while let [only] = self.children("")[..]
            && !self.has(only)
            && !PARTS.contains(&only)
        {
            let (only, files) = (only.to_owned(), std::mem::take(&mut self.files));
            let prefix = format!("{only}/");
            let inside =
                |(name, path): (String, _)| Some((name.strip_prefix(&prefix)?.into(), path));
            self.files = files.into_iter().filter_map(inside).collect();
            self.path.push(&only);
            self.title = only;
        }
    }

    /// Puts files in, or with `None` takes them out. The package itself stays as it is.
    pub(super) fn change(&mut self, changes: BTreeMap<String, Option<Content>>) -> Result<()> {
        let temporary = std::env::temp_dir();
        let staging = Staging::new(&temporary).map_err(|it| io_error("write to", &temporary, &it));
        let folder = self.added.insert(staging?).path();
        for (number, (name, content)) in changes.into_iter().enumerate() {
            match content {
                None => self.files.remove(&name),
                Some(Content::OnDisk(path)) => self.files.insert(name, path),
                Some(Content::Bytes(bytes)) => {
                    let path = folder.join(number.to_string());
                    fs::write(&path, bytes).map_err(|it| io_error("write", &path, &it))?;
                    self.files.insert(name, path)
                }
            };
        }
        Ok(())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// The files below a folder, or below the root for `""`, in the order of their bytes. What is
    /// hidden is left out.
    pub(super) fn below(&self, folder: &str) -> Vec<&str> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let names = starting_with(&self.files, &prefix).map(|(name, _)| name.as_str());
        names.filter(|name| !name[prefix.len()..].split('/').any(is_hidden)).collect()
    }

    /// The files and folders directly in a folder, by their whole names.
    pub(super) fn children(&self, folder: &str) -> Vec<&str> {
        let start = folder.len() + usize::from(!folder.is_empty());
        let children = self
            .below(folder)
            .into_iter()
            .map(|name| name[start..].find('/').map_or(name, |length| &name[..start + length]));
        children.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Where the file is on disk. From now on it does not count as left out.
    pub(super) fn take(&self, name: &str) -> Option<PathBuf> {
        let path = self.files.get(name)?;
        self.taken.borrow_mut().insert(name.into());
        Some(path.clone())
    }

    pub(super) fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let missing = || self.error(name, "the package names this file, but does not hold it");
        files::read(&self.take(name).ok_or_else(missing)?)
    }

    /// The same, for a file that may yet be left out.
    pub(super) fn peek(&self, name: &str) -> Result<Vec<u8>> {
        self.files.get(name).map_or(Ok(Vec::new()), |path| files::read(path))
    }

    pub(super) fn text(&self, name: &str) -> Result<TextFile> {
        let bytes = self.bytes(name)?;
        ensure!(bytes.len() <= MAX_TEXT_BYTES, self.error(name, "expected at most 32 MiB of text"));
        TextFile::decode(self.path.join(name), &bytes)
    }

    pub(super) fn error(&self, name: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.path.join(name), message)
    }

    /// The files that nobody took, and as `NAME/` the folders of which nothing was taken.
    pub(super) fn left(&self) -> Vec<&str> {
        let taken = self.taken.borrow();
        let is_untouched = |folder: &&str| {
            !taken.range(folder.to_string()..).next().is_some_and(|name| name.starts_with(folder))
        };
        let left = self.below("").into_iter().filter(|name| !taken.contains(*name));
        let widest = left.map(|name| {
            name.match_indices('/').map(|(at, _)| &name[..=at]).find(is_untouched).unwrap_or(name)
        });
        widest.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

fn is_hidden(part: &str) -> bool {
    part.starts_with('.')
}

fn is_clutter(part: &str) -> bool {
    [".git", "__MACOSX"].contains(&part)
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

fn list_folder(
    root: &Path,
    limits: Quota,
    unreadable: &mut Vec<String>,
) -> Result<Vec<(PathBuf, Member)>> {
    let mut members = Vec::new();
    let walk = WalkDir::new(root).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().to_str().is_some_and(is_clutter)
    });
    for entry in walk {
        let entry = entry?;
        let (kind, inside) = (entry.file_type(), entry.path().strip_prefix(root)?);
        if kind.is_file() {
            let size = entry.metadata()?.len();
            members.push((inside.into(), Member::File { index: members.len(), size }));
        } else if kind.is_symlink() {
            let mut target = fs::read_link(entry.path())?;
            if target.is_absolute()
                && let Ok(real) = target.canonicalize()
                && let Ok(within) = real.strip_prefix(root)
            {
                target = Path::new(&"../".repeat(entry.depth() - 1)).join(within);
            }
            members.push((inside.into(), Member::Link(target.to_string_lossy().into())));
        } else if !kind.is_dir() {
            unreadable.push(shown(inside));
        }
        limits.allow(root, members.len(), 0)?;
    }
    Ok(members)
}
