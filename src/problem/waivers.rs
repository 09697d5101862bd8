//! Loads the `[[waive]]` tables: findings of `audit` that the setter accepts, and why.

use anyhow::{Result, ensure};

use super::manifest::WaiverSetting;
use crate::diagnostic::{Diagnostic, suggestion};
use crate::text_file::TextFile;

/// The checks of `audit`, in the order in which they run.
pub(crate) const CHECKS: &[&str] = &[
    "data",
    "validators",
    "reproducible",
    "duplicates",
    "answers",
    "bounds",
    "checker",
    "solutions",
    "sanitizers",
    "coverage",
    "floats",
    "time-limit",
    "statement",
];

pub(crate) struct Waiver {
    pub(crate) check: String,
    /// A part of the finding's text. If empty, every finding of the check matches.
    pub(crate) matching: String,
    pub(crate) reason: String,
    /// The warning, at its place, for when it matches nothing.
    pub(crate) unused: Diagnostic,
}

pub(super) fn load(source: &TextFile, settings: &[WaiverSetting]) -> Result<Vec<Waiver>> {
    let load_one = |WaiverSetting { check, matching, reason }: &WaiverSetting| {
        let name = check.get_ref();
        ensure!(
            CHECKS.contains(&name.as_str()),
            source
                .error(check.span(), format!("expected a check of `audit`, found {name:?}"))
                .help(suggestion(name, CHECKS))
        );
        let text = reason.as_ref().map_or("", |reason| reason.get_ref().trim());
        ensure!(
            !text.is_empty(),
            source
                .error(reason.as_ref().unwrap_or(check).span(), "expected a `reason`, found none")
                .help("say why the finding does no harm, as in reason = \"no valid input has it\"")
        );
        let place = matching.as_ref().unwrap_or(check).span();
        Ok(Waiver {
            check: name.clone(),
            matching: matching.as_ref().map(|part| part.get_ref().clone()).unwrap_or_default(),
            reason: text.into(),
            unused: source.error(place, format!("this waives no finding of `{name}`")),
        })
    };
    settings.iter().map(load_one).collect()
}
