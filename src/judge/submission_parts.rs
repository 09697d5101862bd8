//! A file that is no program by itself, and that a sibling uses, belongs to that sibling.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::own_solutions::is_program;
use super::pinned::Pinned;
use super::submissions::SubmissionFile;
use crate::roles::{absolute, gather_among};
use crate::workers::Workers;

/// Gives each submission those of its `spare` files that it uses, and drops those that are only such
/// files. The result leads from the absolute path of each of these to a submission that has it.
pub(super) fn assign<'s>(
    sources: &mut Vec<SubmissionFile<'_>>,
    spare: impl Fn(&SubmissionFile<'_>) -> Option<&'s HashSet<PathBuf>> + Sync,
    workers: &Workers,
) -> Result<HashMap<PathBuf, String>> {
    let gathered = workers.map("reading submissions", sources, |source| {
        let Some(spare) = spare(source) else { return Ok((Vec::new(), true)) };
        let (whole, mut paths) = gather_among(&source.file.path, spare)?;
        let own = absolute(&source.file.path);
        paths.retain(|path| *path != own);
        let parts =
            paths.iter().map(|path| Ok(Pinned::new(path)?.0)).collect::<Result<Vec<_>>>()?;
        let is_whole = !spare.contains(&own) || is_program(&whole, source.language.syntax());
        anyhow::Ok((parts, is_whole))
    })?;
    let mut programs = HashSet::new();
    for (source, gathered) in sources.iter_mut().zip(gathered) {
        let (parts, is_whole) = gathered?;
        source.parts = parts;
        programs.extend(is_whole.then(|| absolute(&source.file.path)));
    }
    let used: HashSet<&Path> =
        sources.iter().flat_map(|it| &it.parts).map(|it| &*it.path).collect();
    // Files that only use each other have no owner, and stay to be graded.
    let owners = sources.iter().rev().filter(|source| {
        let own = absolute(&source.file.path);
        programs.contains(&own) || !used.contains(&*own)
    });
    let owned = owners.flat_map(|owner| owner.parts.iter().map(move |part| (part, owner)));
    let mut owned: HashMap<_, _> =
        owned.map(|(part, owner)| (part.path.clone(), owner.handin.name.clone())).collect();
    owned.retain(|path, _| !programs.contains(path));
    sources.retain(|source| !owned.contains_key(&absolute(&source.file.path)));
    Ok(owned)
}
