//! The keys of `contest.toml`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;
use toml::Spanned;
use toml::value::Datetime;

use super::defaults::Defaults;
use crate::files;
use crate::problem::manifest::string_or_table;
use crate::text_file::TextFile;
use crate::units::Time;

pub(crate) const FILE_NAME: &str = "contest.toml";

const FORMAT: u32 = 1;
/// Thousands of problems.
const MAX_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    #[serde(rename = "format")]
    _format: u32,
    pub(super) name: Option<String>,
    pub(super) short_name: Option<ShortName>,
    pub(super) start: Option<Start>,
    pub(super) duration: Option<Length>,
    pub(super) freeze: Option<Spanned<Length>>,
    #[serde(rename = "penalty_minutes")]
    pub(super) penalty: Option<u32>,
    pub(super) problems: Option<Vec<Spanned<Listed>>>,
    pub(super) defaults: Option<Defaults>,
}

/// One entry of `problems`: its folder alone, or a table with more.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
pub(super) struct Listed {
    pub(super) folder: String,
    pub(super) label: Option<Label>,
    pub(super) color: Option<String>,
    pub(super) rgb: Option<Rgb>,
}

string_or_table!(Listed, folder, "a folder in quotes, or { folder = \"name\", label = \"A\" }");

/// The settings in `folder`, if it has any.
pub(super) fn read(folder: &Path) -> Result<Option<(TextFile, Settings)>> {
    let path = folder.join(FILE_NAME);
    if path.symlink_metadata().is_err() {
        return crate::problem::folder::refuse_misnamed(folder, FILE_NAME).map(|()| None);
    }
    let source = TextFile::decode(path.clone(), &files::read_at_most(&path, MAX_BYTES)?)?;
    let settings: Settings = source.versioned_toml(FORMAT)?;
    if let (Some(freeze), Some(duration)) = (&settings.freeze, &settings.duration)
        && freeze.get_ref().0 > duration.0
    {
        let error = source.error(freeze.span(), "expected a `freeze` no longer than `duration`");
        bail!(error.help("it is the time before the end in which the scoreboard stands still"));
    }
    Ok(Some((source, settings)))
}

/// A string that must match a pattern.
macro_rules! matching {
    ($name:ident, $pattern:literal, $expected:literal) => {
        #[derive(Deserialize)]
        #[serde(try_from = "String")]
        pub(super) struct $name(pub(super) String);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                let pattern = regex_lite::Regex::new($pattern).expect("the pattern is well formed");
                match pattern.is_match(&text) {
                    true => Ok(Self(text)),
                    false => Err(format!("expected {}, found {text:?}", $expected)),
                }
            }
        }
    };
}

matching!(ShortName, r"^\w[\w-]*$", "ASCII letters, digits, `_` and `-`, such as \"spring-27\"");
matching!(Label, r"^[^\s/\x00-\x1f\x7f]{1,16}$", "a short label without spaces, such as \"B2\"");
matching!(Rgb, "^#([0-9a-fA-F]{3}){1,2}$", "a colour such as \"#ff8000\"");

/// A moment with its offset, in quotes or not.
#[derive(Deserialize)]
#[serde(try_from = "toml::Value")]
pub(super) struct Start(pub(super) String);

impl TryFrom<toml::Value> for Start {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let parsed = value.as_datetime().copied().or_else(|| value.as_str()?.parse().ok());
        match parsed {
            Some(Datetime { date: Some(date), time: Some(time), offset: Some(offset) }) => {
                let (hour, minute, second) = (time.hour, time.minute, time.second.unwrap_or(0));
                let offset = offset.to_string().replace('Z', "+00:00");
                Ok(Self(format!("{date}T{hour:02}:{minute:02}:{second:02}{offset}")))
            }
            _ => Err("expected a date, a time and its offset, such as 2027-03-06T10:00:00+09:00"),
        }
    }
}

/// `5h` or `90m`; or `H:MM` or `H:MM:SS`, which may last days.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Length(pub(super) Duration);

impl TryFrom<String> for Length {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parts: Option<Vec<u32>> = text.split(':').map(|it| it.parse().ok()).collect();
        let clock = |hours, minutes, seconds| {
            Duration::from_secs(u64::from(hours) * 3600 + u64::from(minutes * 60 + seconds))
        };
        let length = match parts.as_deref() {
            Some(&[hours, minutes @ 0..60]) => Some(clock(hours, minutes, 0u32)),
            Some(&[hours, minutes @ 0..60, seconds @ 0..60]) => {
                Some(clock(hours, minutes, seconds))
            }
            // A bare number might be hours or minutes.
            Some(_) => None,
            None => text.parse().ok().map(|Time(length)| length),
        };
        length.filter(|it| it.as_secs() >= 60).map(Self).ok_or_else(|| {
            format!("expected a minute or more, as in \"5h\", \"90m\" or \"72:00\", found {text:?}")
        })
    }
}
