//! `settings.toml` in the configuration folder.

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::files;
use crate::text_file::TextFile;

const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UserSettings {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    isolation: Option<bool>,
}

pub(super) fn path() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("caseforge/settings.toml"))
}

/// False only if the user has opted out for good. No problem's folder can do that.
pub(crate) fn wants_isolation() -> Result<bool> {
    let Some(path) = path().filter(|path| path.exists()) else { return Ok(true) };
    let bytes = files::read(&path)?;
    let settings: UserSettings = TextFile::decode(path, &bytes)?.versioned_toml(FORMAT)?;
    Ok(settings.isolation != Some(false))
}
