//! The reference of a problem whose `problem.toml` names none.

use std::path::Path;

use anyhow::Result;

use super::dataset::Dataset;
use super::folder::Folder;
use crate::roles;

pub(crate) struct DefaultReference {
    /// Relative to the problem.
    pub(crate) path: String,
    /// Whether another accepted solution could have been taken.
    pub(crate) has_rivals: bool,
}

/// The accepted solution that made the dataset, so that adding another changes no answer. Failing
/// that, the first that is no other's helper.
pub(super) fn find(folder: &Folder) -> Result<Option<DefaultReference>> {
    let accepted = folder.list("solutions/accepted")?;
    let is_program = |name: &&str| {
        !name.rsplit('.').next().is_some_and(|ending| ["h", "hpp", "md", "txt"].contains(&ending))
    };
    let programs: Vec<_> =
        accepted.iter().filter_map(|path| path.to_str()).filter(is_program).collect();
    let (root, has_rivals) = (folder.path(), programs.len() > 1);
    let recorded = || {
        let recorded = Dataset::load(&root.join("data")).ok()??.reference?;
        programs.iter().find(|&&path| path == recorded)
    };
    let first_by_itself = || {
        let helpers = roles::companions(programs.iter().map(|path| root.join(path)), root);
        let is_helper =
            |path: &Path| root.join(path).canonicalize().is_ok_and(|it| helpers.contains(&it));
        programs.iter().find(|path| !is_helper(path.as_ref()))
    };
    let chosen = has_rivals.then(|| recorded().or_else(first_by_itself)).flatten();
    Ok(chosen.or(programs.first()).map(|&path| DefaultReference { path: path.into(), has_rivals }))
}
