//! Makes a problem folder: the starter, or a copy of another problem.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml_edit::{DocumentMut, value};

use super::contest::defaults::shared_limits;
use super::folder::{Folder, STARTER};
use super::manifest;
use crate::files::io_error;
use crate::files::publish::{OutputKind, OutputPath, resolved};

/// Fills `target`, whole or not at all, and gives the files' paths within it.
pub(crate) fn create(target: &Path, from: Option<&Path>) -> Result<Vec<PathBuf>> {
    let source = from.map_or(Ok(Folder::Embedded(&STARTER)), Folder::find)?;
    let (real, shape) = (resolved(target)?, OutputKind::Project(manifest::FILE_NAME));
    let shared = shared_limits(&real)?;
    let place = OutputPath { given: target, real, shape, command: "new", force: None };
    place.check(&())?;
    let mut files = source.list("")?;
    files.retain(|file| !file.starts_with("data"));
    place.publish(&(), |folder| {
        for file in &files {
            let mut bytes = source.read(file)?;
            if from.is_none() && file == manifest::FILE_NAME {
                let mut manifest: DocumentMut = str::from_utf8(&bytes)?.parse()?;
                manifest["name"] = value(title(target));
                manifest.retain(|key, _| !shared.contains(&key));
                bytes = Cow::Owned(manifest.to_string().into());
            }
            let path = folder.join(file);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .map_err(|error| io_error("write", &target.join(file), &error))?;
        }
        Ok(())
    })?;
    Ok(files)
}

/// The folder's own name.
fn title(target: &Path) -> String {
    let whole = target.file_name().map_or_else(|| target.canonicalize(), |name| Ok(name.into()));
    let name = whole.ok().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    name.map_or("Untitled".into(), |name| name.replace(char::is_control, " "))
}
