//! Loads the `[[solution]]` tables: the score that a solution gets, and its verdicts by group.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::groups::{Group, SAMPLE_GROUP};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::text_file::TextFile;

pub(crate) const ACCEPTED: &str = "AC";
/// The verdicts that a case can get.
pub(crate) const VERDICTS: [&str; 6] = [ACCEPTED, "WA", "TLE", "RE", "MLE", "OLE"];
/// Stands for all of them but the first.
const REJECTED: &str = "rejected";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SolutionSetting {
    path: Spanned<String>,
    score: Option<Spanned<ScoreSetting>>,
    #[serde(default)]
    groups: BTreeMap<String, Spanned<VerdictSetting>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a score such as 30, or a range such as [20, 50]")]
enum ScoreSetting {
    Exactly(f64),
    Range(Vec<f64>),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a verdict such as \"WA\", a list of them, or { required = […], permitted = […] }"
)]
enum VerdictSetting {
    One(String),
    Any(Vec<String>),
    Lists { required: Option<Vec<String>>, permitted: Option<Vec<String>> },
}

/// What a solution is said to get.
#[derive(Clone, Default)]
pub(crate) struct Declared {
    /// The least and the greatest.
    pub(crate) score: Option<[f64; 2]>,
    pub(crate) groups: BTreeMap<String, GroupVerdicts>,
}

/// Both lists are in the order of [`VERDICTS`].
#[derive(Clone, PartialEq)]
pub(crate) struct GroupVerdicts {
    /// Unless there are none, some case gets one of these.
    pub(crate) required: Vec<&'static str>,
    /// Every case gets one of these.
    pub(crate) permitted: Vec<&'static str>,
}

pub(crate) struct Declaration {
    /// Relative to the problem.
    pub(crate) file: PathBuf,
    pub(crate) declared: Declared,
    /// The error, at its place, for when there is no such solution.
    pub(crate) unmatched: Diagnostic,
}

impl GroupVerdicts {
    /// What a plain list means: cases may be AC besides, but not all, unless the list has AC.
    pub(crate) fn any_of(listed: Vec<&'static str>) -> Self {
        if listed.contains(&ACCEPTED) {
            return Self { required: Vec::new(), permitted: listed };
        }
        Self { permitted: [&[ACCEPTED], &listed[..]].concat(), required: listed }
    }
}

pub(super) fn load(
    source: &TextFile,
    settings: &[SolutionSetting],
    groups: &[Group],
) -> Result<Vec<Declaration>> {
    let names: Vec<_> = groups.iter().map(|group| &*group.name).chain([SAMPLE_GROUP]).collect();
    let mut all: Vec<Declaration> = Vec::new();
    for SolutionSetting { path, score, groups } in settings {
        let parts = Path::new(path.get_ref()).components();
        let file: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
        let error = |message: &str| source.error(path.span(), message);
        ensure!(
            all.iter().all(|earlier| earlier.file != file),
            error("this solution has a [[solution]] already").help("join the two")
        );
        ensure!(
            score.is_some() || !groups.is_empty(),
            error("expected a `score` or `groups` for this solution, found neither")
                .help("add score = 30, or groups = { small = \"AC\", large = \"TLE\" }")
        );
        let score = score.as_ref().map(|score| range(source, score)).transpose()?;
        let mut declared = Declared { score, ..Declared::default() };
        for (name, setting) in groups {
            ensure!(
                names.contains(&name.as_str()),
                source
                    .error(setting.span(), format!("expected a group's name, found {name:?}"))
                    .help(suggestion(name, &names))
            );
            declared.groups.insert(name.clone(), verdicts(source, setting)?);
        }
        let unmatched = error(&format!(
            "expected a solution in solutions/, found none at {:?}",
            path.get_ref()
        ));
        all.push(Declaration { file, declared, unmatched });
    }
    Ok(all)
}

fn range(source: &TextFile, setting: &Spanned<ScoreSetting>) -> Result<[f64; 2]> {
    let ends = match setting.get_ref() {
        ScoreSetting::Exactly(score) => &[*score; 2][..],
        ScoreSetting::Range(ends) => ends,
    };
    match *ends {
        [least, most] if 0.0 <= least && least <= most && most.is_finite() => Ok([least, most]),
        _ => bail!(source.error(
            setting.span(),
            "expected a score of 0 or more, or the least and the greatest, as in [20, 50]"
        )),
    }
}

fn verdicts(source: &TextFile, setting: &Spanned<VerdictSetting>) -> Result<GroupVerdicts> {
    let error = |message: String| source.error(setting.span(), message);
    let known = |words: &[String]| {
        let choices = [&VERDICTS[..], &[REJECTED]].concat();
        if let Some(unknown) = words.iter().find(|word| !choices.contains(&word.as_str())) {
            let help = suggestion(unknown, &choices);
            bail!(error(format!("expected a verdict, found {unknown:?}")).help(help));
        }
        ensure!(!words.is_empty(), error("expected a verdict, found none".into()));
        let is_meant =
            |code: &&str| words.iter().any(|it| it == code || it == REJECTED && *code != ACCEPTED);
        Ok(VERDICTS.into_iter().filter(is_meant).collect::<Vec<_>>())
    };
    let (required, permitted) = match setting.get_ref() {
        VerdictSetting::One(word) => {
            return known(std::slice::from_ref(word)).map(GroupVerdicts::any_of);
        }
        VerdictSetting::Any(words) => return known(words).map(GroupVerdicts::any_of),
        VerdictSetting::Lists { required, permitted } => (required, permitted),
    };
    ensure!(
        required.is_some() || permitted.is_some(),
        error("expected `required` or `permitted`, found neither".into())
    );
    let required = required.as_deref().map_or(Ok(Vec::new()), known)?;
    let permitted = permitted.as_deref().map_or(Ok(VERDICTS.into()), known)?;
    if let Some(code) = required.iter().find(|code| !permitted.contains(code)) {
        bail!(error(format!("{code} is required but not permitted")).help("add it to `permitted`"));
    }
    Ok(GroupVerdicts { required, permitted })
}
