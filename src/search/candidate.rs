//! An input that a search is trying, and the saving of it.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::diagnostic::shown;
use crate::files;
use crate::judge::suite::Test;
use crate::problem::stored_recipe::{self, StoredRecipe};

/// A longer input is large: it takes a while to run, and is stored as its recipe.
pub(super) const SMALL_BYTES: u64 = 16 << 10;

/// A valid input with the reference's answer. What is large is on disk while this lives.
pub(super) struct Candidate {
    pub(super) test: Test,
    /// Where the input came from, such as its recipe.
    pub(super) origin: String,
    /// What made it, or the input that it is an edit of.
    pub(super) recipe: Option<StoredRecipe>,
    /// The size at which it was drawn.
    pub(super) size: u64,
    /// Of the reference's branches, if they came with its answer.
    pub(super) counts: Option<Vec<u64>>,
}

impl Candidate {
    pub(super) fn is_large(&self) -> bool {
        self.test.input.length > SMALL_BYTES
    }

    /// Writes the pair under the lowest free number after `prefix`, and gives the input's path.
    pub(super) fn save(&self, folder: &Path, prefix: &str) -> Result<PathBuf> {
        let path = self.save_input(folder, prefix)?;
        files::write(&path.with_extension("out"), &self.test.answer.read()?)?;
        Ok(path)
    }

    pub(super) fn save_input(&self, folder: &Path, prefix: &str) -> Result<PathBuf> {
        save_new(folder, prefix, "in", &self.test.input.read()?)
    }
}

/// Writes a file under the lowest number after `prefix` that no file of a case has.
pub(super) fn save_new(
    folder: &Path,
    prefix: &str,
    extension: &str,
    text: &[u8],
) -> Result<PathBuf> {
    files::create_folder(folder)?;
    for path in
        (1..1_000_000).map(|number| folder.join(format!("{prefix}-{number:02}.{extension}")))
    {
        let is_taken = |ending| path.with_extension(ending).symlink_metadata().is_ok();
        if ["in", "out", "ans", "desc", stored_recipe::EXTENSION].into_iter().any(is_taken) {
            continue;
        }
        // Creating it claims the name, even against another search in the same folder.
        match File::create_new(&path) {
            Ok(_) => {
                files::write(&path, text).inspect_err(|_| drop(fs::remove_file(&path)))?;
                return Ok(path);
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(files::io_error("write", &path, &error)),
        }
    }
    bail!("{} has no free name left", shown(folder))
}

impl Drop for Candidate {
    fn drop(&mut self) {
        for file in [&self.test.input, &self.test.answer] {
            if file.length > SMALL_BYTES {
                let _ = fs::remove_file(&file.path);
            }
        }
    }
}
