//! Reads the pictures of a statement, from within the problem's folder only.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Statement;
use crate::files::pairs::has_extension;

const MAX_PICTURE_BYTES: u64 = 16 << 20;

pub(super) struct Picture {
    /// Within the problem.
    pub(super) path: PathBuf,
    pub(super) extension: &'static str,
    pub(super) bytes: Vec<u8>,
}

impl Statement<'_> {
    /// The picture at `link`, or else a file of the same stem that is of one of the `kinds`.
    pub(super) fn picture(&self, link: &str, kinds: &[&'static str]) -> Result<Picture> {
        let outside = || format!("expected a picture within the problem's folder, found {link:?}");
        ensure!(!link.contains(':'), outside());
        let decoded = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
        let mut named = self.folder.clone();
        for part in Path::new(&*decoded).components() {
            match part {
                Component::Normal(name) => named.push(name),
                Component::CurDir => {}
                Component::ParentDir if named.pop() => {}
                _ => bail!(outside()),
            }
        }
        let own = kinds.iter().find(|kind| has_extension(&named, kind));
        let others = kinds.iter().map(|kind| (named.with_extension(kind), *kind));
        let mut candidates = own.map(|kind| (named.clone(), *kind)).into_iter().chain(others);
        let Some((path, extension)) = candidates.find(|it| self.problem.has_file(&it.0)) else {
            ensure!(self.problem.has_file(&named), "expected a picture at {link:?}, found none");
            bail!("this form cannot show {link:?}; put a PNG of the same name beside it");
        };
        if let Some(folder) = self.problem.folder_on_disk() {
            let real = folder.join(&path).canonicalize()?;
            ensure!(
                real.starts_with(folder.join(".").canonicalize()?),
                "{}, a link out of it",
                outside()
            );
            let bytes = real.metadata()?.len();
            ensure!(bytes <= MAX_PICTURE_BYTES, "expected at most 16 MiB, found {bytes} bytes");
        }
        Ok(Picture { bytes: self.problem.file(&path)?.1.into(), path, extension })
    }
}
