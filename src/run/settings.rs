//! What the command line, the user's settings and the problem say about running programs.

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Deadline, Languages, ProblemAllowances, Runner};
use crate::files;
use crate::text_file::TextFile;

const FORMAT: u32 = 1;

/// `settings.toml` in the configuration folder.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UserFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    isolation: Option<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) isolate: bool,
    /// Whether to pass over what the cache knows.
    pub(crate) fresh: bool,
    /// A table that extends the built-in one.
    pub(crate) languages: Option<PathBuf>,
    pub(crate) allowances: ProblemAllowances,
    pub(crate) deadline: Deadline,
}

impl Settings {
    pub(super) fn user_file() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("caseforge/settings.toml"))
    }

    /// False only if the user has opted out for good. No problem's folder can do that.
    pub(crate) fn user_wants_isolation() -> Result<bool> {
        let Some(path) = Self::user_file().filter(|path| path.exists()) else { return Ok(true) };
        let bytes = files::read(&path)?;
        let file: UserFile = TextFile::decode(path, &bytes)?.versioned_toml(FORMAT)?;
        Ok(file.isolation != Some(false))
    }

    pub(crate) fn languages(&self) -> Result<Languages> {
        Languages::load(&self.allowances, self.languages.as_deref())
    }

    /// No isolated job reads the `secrets`.
    pub(crate) fn runner(&self, secrets: &[PathBuf]) -> Result<Runner> {
        Runner::new(self.isolate, secrets, self.deadline.clone())
    }
}
