//! Groups of cases: their own constraints, their points, and the groups that they depend on.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use toml::Spanned;

use super::answer_promise;
use super::dataset::is_plain_name;
use super::manifest::GroupSetting;
pub(crate) use super::manifest::Scoring;
use crate::diagnostic::{Diagnostic, suggestion};
use crate::files::Digest;
use crate::roles::{Task, Validator};
use crate::text_file::TextFile;

/// The group of the cases in `samples/`.
pub(crate) const SAMPLE_GROUP: &str = "sample";

#[derive(Clone)]
pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) points: Option<f64>,
    pub(crate) scoring: Scoring,
    /// The earlier groups that must be solved for this one to count, those of theirs included.
    pub(crate) depends_on: Vec<String>,
    /// Its own condition on inputs.
    pub(crate) require: Option<String>,
    pub(super) validator: Validator,
}

impl Group {
    /// Whether it promises contestants something, and is more than a heading in the plan.
    pub(crate) fn is_subtask(&self) -> bool {
        self.require.is_some() || self.points > Some(0.0)
    }

    /// Whether that group is this one, or one that it depends on.
    pub(crate) fn covers(&self, group: &str) -> bool {
        self.name == group || self.depends_on.iter().any(|other| other == group)
    }
}

/// The group that a case's file is named for, as in `GROUP-NN.in`.
pub(crate) fn group_of(path: &Path) -> Option<&str> {
    group_in_name(path.file_stem()?.to_str()?)
}

pub(crate) fn group_in_name(case: &str) -> Option<&str> {
    let (group, number) = case.rsplit_once('-')?;
    (!number.is_empty() && number.bytes().all(|digit| digit.is_ascii_digit())).then_some(group)
}

pub(super) fn check_name(name: &str) -> Result<()> {
    ensure!(
        is_plain_name(name),
        "expected a group name of letters, digits, `-` and `_`, found {name:?}"
    );
    ensure!(
        !name.eq_ignore_ascii_case(SAMPLE_GROUP),
        "the group `{SAMPLE_GROUP}` is for samples/; choose another name"
    );
    Ok(())
}

pub(super) fn load(
    source: &TextFile,
    settings: &[GroupSetting],
    common: &Validator,
    task: &Task,
) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    for setting in settings {
        let name = setting.name.get_ref();
        check_name(name).map_err(|error| source.error(setting.name.span(), error.to_string()))?;
        // Some file systems do not tell capitals apart.
        let is_new =
            groups.iter().all(|earlier| earlier.name.to_lowercase() != name.to_lowercase());
        ensure!(
            is_new,
            source.error(setting.name.span(), format!("there is a group `{name}` already"))
        );

        let earlier: Vec<_> =
            [SAMPLE_GROUP].into_iter().chain(groups.iter().map(|group| &*group.name)).collect();
        if let Some(unknown) =
            setting.depends_on.iter().find(|other| !earlier.contains(&other.get_ref().as_str()))
        {
            let error = source.error(
                unknown.span(),
                format!("expected an earlier group, found {:?}", unknown.get_ref()),
            );
            return Err(error.help(suggestion(unknown.get_ref(), &earlier)).into());
        }
        if let Some(points) =
            setting.points.as_ref().filter(|points| !(0.0..=1e9).contains(points.get_ref()))
        {
            return Err(source.error(points.span(), "expected points from 0 to 1e9").into());
        }
        let mut validator = Validator { group: Some(name.clone()), ..common.clone() };
        if let Some(condition) = &setting.require {
            narrow(&mut validator, source, name, condition)?;
        }
        answer_promise::add(&mut validator, source, setting.answer.as_ref(), task)?;
        let mut needed: HashSet<&str> =
            setting.depends_on.iter().map(|other| other.get_ref().as_str()).collect();
        let named: Vec<_> = groups.iter().filter(|group| needed.contains(&*group.name)).collect();
        needed.extend(named.iter().flat_map(|group| &group.depends_on).map(String::as_str));
        let depends_on =
            earlier.into_iter().filter(|name| needed.contains(name)).map(Into::into).collect();
        groups.push(Group {
            name: name.clone(),
            points: setting.points.as_ref().map(|points| *points.get_ref()),
            scoring: setting.scoring,
            depends_on,
            require: setting.require.as_ref().map(|condition| condition.get_ref().clone()),
            validator,
        });
    }
    Ok(groups)
}

fn narrow(
    validator: &mut Validator,
    source: &TextFile,
    group: &str,
    condition: &Spanned<String>,
) -> Result<()> {
    let (whole, text) = (condition.span(), condition.get_ref());
    let Some(spec) = &validator.spec else {
        bail!(
            source.error(whole, "`require` speaks of the fields of input.spec, and there is none")
        );
    };
    let narrowed = spec
        .with_requirement(text, &format!("it does not belong in the group `{group}`"))
        .map_err(|error| Diagnostic {
            help: error.help,
            ..source.error_in_string(condition, error.span, error.message)
        })?;
    validator.spec = Some(Arc::new(narrowed));
    validator.spec_key = Digest::of_parts([validator.spec_key.as_ref(), text.as_bytes()]);
    Ok(())
}
