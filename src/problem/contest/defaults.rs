//! `[defaults]` of `contest.toml`: what a problem has where its `problem.toml` is silent.

use std::path::Path;

use anyhow::{Result, bail};
use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::{around, settings};
use crate::diagnostic::Diagnostic;
use crate::problem::about::About;
use crate::problem::folder::Folder;
use crate::problem::manifest::{FORMAT, Manifest};
use crate::run::ProblemAllowances;
use crate::text_file::TextFile;
use crate::units::{Size, Time};

/// Read only so that errors point into `contest.toml`. The values are merged as TOML.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code)]
pub(super) struct Defaults {
    time_limit: Option<Time>,
    memory_limit: Option<Size>,
    tool_time_limit: Option<Time>,
    languages: Option<ProblemAllowances>,
    about: Option<About>,
}

/// Keys that make one allowance, so a problem that sets either takes neither from the contest.
const TOGETHER: [[&str; 2]; 2] = [["time_factor", "extra_time"], ["memory_factor", "extra_memory"]];

/// The limits that a problem in `folder`, which need not exist yet, would take from its contest.
pub(in crate::problem) fn shared_limits(folder: &Path) -> Result<Vec<&'static str>> {
    let found = folder.parent().map(settings::read).transpose()?.flatten();
    let Some(defaults) = found.and_then(|it| it.1.defaults) else { return Ok(Vec::new()) };
    let limits =
        [defaults.time_limit.map(|_| "time_limit"), defaults.memory_limit.map(|_| "memory_limit")];
    Ok(limits.into_iter().flatten().collect())
}

/// The settings in `source`, with the defaults of the contest that `folder` lies in.
pub(in crate::problem) fn manifest_of(folder: &Folder, source: &TextFile) -> Result<Manifest> {
    let own = source.versioned_toml(FORMAT)?;
    let Folder::Disk(path) = folder else { return Ok(own) };
    let found = around(path).map(|it| settings::read(&it)).transpose()?.flatten();
    let Some((contest, settings::Settings { defaults: Some(defaults), .. })) = found else {
        return Ok(own);
    };
    if defaults.about.is_some_and(|about| about.uuid.is_some()) {
        let error = Diagnostic::new(contest.path, "expected no `uuid` among the defaults");
        bail!(error.help("it tells problems apart, so put one in each problem.toml"));
    }
    let (mut merged, shared) = (DeTable::parse(&source.text)?, DeTable::parse(&contest.text)?);
    if let Some(DeValue::Table(defaults)) = shared.get_ref().get("defaults").map(|it| it.get_ref())
    {
        fill(merged.get_mut(), defaults);
    }
    Ok(Manifest::deserialize(toml::Deserializer::from(merged))?)
}

/// Tables are merged key by key. A list is a value like any other.
fn fill<'a>(own: &mut DeTable<'a>, defaults: &DeTable<'a>) {
    let stated = TOGETHER.iter().filter(|pair| pair.iter().any(|key| own.contains_key(*key)));
    let stated = Vec::from_iter(stated.flatten().copied());
    for (key, default) in defaults {
        let name: &str = key.get_ref();
        match (own.get_mut(name).map(|it| it.get_mut()), default.get_ref()) {
            (Some(DeValue::Table(own)), DeValue::Table(defaults)) => fill(own, defaults),
            (None, _) if !stated.contains(&name) => drop(own.insert(key.clone(), default.clone())),
            _ => {}
        }
    }
}
