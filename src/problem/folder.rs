//! The files of a problem, on disk or embedded in the binary.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::manifest;
use crate::diagnostic::{Diagnostic, shown, suggestion};
use crate::files::text::normalized;
use crate::files::{self, natural_order, pairs};
use crate::text_file::TextFile;

pub(crate) struct BuiltIn {
    pub(crate) name: &'static str,
    pub(crate) alias: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

/// The folders under `testdata/` that `build.rs` embeds.
pub(crate) static BUILT_IN: &[BuiltIn] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// What `new` starts from. It has no name on the command line.
pub(super) static STARTER: BuiltIn = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

pub(super) enum Folder {
    Disk(PathBuf),
    Embedded(&'static BuiltIn),
}

impl Folder {
    pub(super) fn find(name: &Path) -> Result<Self> {
        if name.join(manifest::FILE_NAME).exists() {
            return Ok(Self::Disk(name.into()));
        }
        if let Some(found) = BUILT_IN.iter().find(|known| name == known.name || name == known.alias)
        {
            return Ok(Self::Embedded(found));
        }
        if name.ends_with(manifest::FILE_NAME) && name.is_file() {
            return Ok(Self::Disk(Path::new(".").join(name).with_file_name("")));
        }
        refuse_misnamed(name, manifest::FILE_NAME)?;
        let name_shown = shown(name);
        if name.exists() {
            bail!(
                "expected a problem folder, but there is no {name_shown}/{}; PROBLEM comes first, as in `caseforge check PROBLEM tests`, and `caseforge import` makes one of a package or of loose files",
                manifest::FILE_NAME
            );
        }
        let names: Vec<_> = BUILT_IN.iter().map(|known| known.name).collect();
        let offer = suggestion(&name_shown, &names);
        bail!("expected a problem folder or a built-in problem, found `{name_shown}`; {offer}")
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Self::Disk(path) => path,
            Self::Embedded(built_in) => Path::new(built_in.name),
        }
    }

    pub(super) fn has(&self, inside: impl AsRef<Path>) -> bool {
        match self {
            Self::Disk(path) => path.join(inside).is_file(),
            Self::Embedded(built_in) => {
                built_in.files.iter().any(|(name, _)| inside.as_ref() == *name)
            }
        }
    }

    pub(super) fn read(&self, inside: &Path) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::Disk(path) => files::read(&path.join(inside)).map(Cow::Owned),
            Self::Embedded(built_in) => {
                match built_in.files.iter().find(|(name, _)| inside == *name) {
                    Some((_, bytes)) => Ok(Cow::Borrowed(bytes)),
                    None => bail!("{} has no file {}", built_in.name, shown(inside)),
                }
            }
        }
    }

    /// Whether the name is taken, if only by a broken link.
    pub(super) fn has_name(&self, inside: &str) -> bool {
        match self {
            Self::Disk(path) => path.join(inside).symlink_metadata().is_ok(),
            Self::Embedded(_) => self.has(inside),
        }
    }

    pub(super) fn text(&self, inside: &str, most_bytes: usize) -> Result<TextFile> {
        let path = self.path().join(inside);
        let bytes = match self {
            Self::Disk(_) => files::read_at_most(&path, most_bytes)?.into(),
            Self::Embedded(_) => self.read(inside.as_ref())?,
        };
        TextFile::decode(path, &bytes)
    }

    /// The files below a subfolder, relative to the problem and in natural order.
    pub(super) fn list(&self, subfolder: &str) -> Result<Vec<PathBuf>> {
        match self {
            Self::Disk(path) if !path.join(subfolder).exists() => Ok(Vec::new()),
            Self::Disk(path) => {
                let listing = pairs::walk_cases(&path.join(subfolder));
                if let Some(unreadable) = listing.unreadable.into_iter().next() {
                    return Err(unreadable.into());
                }
                listing.files.iter().map(|file| Ok(file.strip_prefix(path)?.into())).collect()
            }
            Self::Embedded(built_in) => {
                let names = built_in.files.iter().map(|(name, _)| PathBuf::from(name));
                let mut found: Vec<_> = names.filter(|name| name.starts_with(subfolder)).collect();
                found.sort_by(|left, right| natural_order(left, right));
                Ok(found)
            }
        }
    }
}

/// The nearest of `folder` and those above it that holds a manifest.
pub(crate) fn folder_around(folder: &Path) -> Result<Option<PathBuf>> {
    let Ok(real) = folder.canonicalize() else { return Ok(None) };
    for (depth, above) in real.ancestors().enumerate() {
        // Messages show the path as the user began it, where that leads to the same place.
        let typed =
            folder.ancestors().nth(depth).map(|it| if it == "" { Path::new(".") } else { it });
        let above =
            typed.filter(|it| it.canonicalize().is_ok_and(|it| it == above)).unwrap_or(above);
        // Other tools have a file of that name too.
        let text = files::read(&above.join(manifest::FILE_NAME)).unwrap_or_default();
        if memchr::memmem::find(&normalized(&text), b"format").is_some() {
            return Ok(Some(above.into()));
        }
        if depth <= 1 {
            refuse_misnamed(above, manifest::FILE_NAME)?;
        }
    }
    Ok(None)
}

/// Windows takes any letter case for the same name, and Notepad adds a `.txt` that it then hides.
pub(super) fn refuse_misnamed(folder: &Path, name: &str) -> Result<()> {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let found = entry.file_name().to_string_lossy().to_lowercase();
        let ending = found.trim().strip_prefix(name);
        if entry.file_name() != name
            && ending.is_some_and(|ending| ["", ".txt", ".toml"].contains(&ending))
        {
            let message = format!("expected exactly the name {name}");
            bail!(Diagnostic::new(entry.path(), message).help("rename it"));
        }
    }
    Ok(())
}
