//! Joins the results of shards into those of one grading.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::results::Results;
use super::shard::{self, Shard};
use super::{host, store};
use crate::diagnostic::shown;

/// Results that are no shard's are the one share of one.
const WHOLE: Shard = Shard { index: 1, count: 1 };

/// The same for each problem of a grading.
pub(crate) fn merge_all(folders: &[PathBuf]) -> Result<Vec<Results>> {
    let listed = folders.iter().map(|folder| Ok(store::columns(folder)?.map(|it| (folder, it))));
    let listed: Vec<_> = listed.filter_map(Result::transpose).collect::<Result<_>>()?;
    let Some((first, columns)) = listed.first() else { return Ok(vec![merge(folders)?]) };
    if let Some((other, _)) = listed.iter().find(|(_, own)| own != columns) {
        bail!("cannot merge: {} and {} are of different problems", shown(first), shown(other));
    }
    columns
        .iter()
        .map(|name| merge(&Vec::from_iter(folders.iter().map(|it| it.join(name)))))
        .collect()
}

/// Refuses folders that do not make one grading, and names each that is at fault.
pub(crate) fn merge(folders: &[PathBuf]) -> Result<Results> {
    let (mut parts, mut misfits) = (Vec::new(), Vec::new());
    for folder in folders {
        let name = shown(folder);
        match store::load_if_present(folder) {
            Ok(Some(results)) => parts.push((folder.as_path(), results)),
            Ok(None) if folder.is_dir() => {
                misfits.push(format!(
                    "{name} holds no results, so its shard is unfinished; run it again"
                ));
            }
            Ok(None) => misfits.push(format!("{name}: expected results, found nothing")),
            Err(error) => {
                misfits.push(format!("{error:#}; if it is a shard's, delete it and run that again"))
            }
        }
    }
    misfits.extend(misfits_of(&parts));
    ensure!(misfits.is_empty(), "cannot merge: {}", misfits.join("; "));

    let mut parts = parts.into_iter().map(|(_, results)| results);
    let mut all = parts.next().context("expected results to merge, found none")?;
    for mut part in parts {
        all.skipped.append(&mut part.skipped);
        all.absent.append(&mut part.absent);
        all.absorb(part);
    }
    all.put_in_order();
    Ok(Results { shard: None, host: host().into(), ..all })
}

fn misfits_of(parts: &[(&Path, Results)]) -> Vec<String> {
    let shard = |results: &Results| results.shard.unwrap_or(WHOLE);
    let kind = |results: &Results| (shard(results).count, results.terms.name());
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for part in parts {
        kinds.entry(kind(&part.1)).or_default().push(part);
    }
    // The most usual kind is taken for the right one, and of equals the first that was named.
    let usual = parts.iter().rev().max_by_key(|(_, results)| kinds[&kind(results)].len());
    let Some((model_folder, model)) = usual else { return Vec::new() };
    let (count, model_folder) = (shard(model).count, shown(model_folder));

    let mut misfits = Vec::new();
    let mut folders_of = BTreeMap::<_, Vec<_>>::new();
    for (folder, results) in parts {
        let (own, folder) = (shard(results), shown(folder));
        if own.count != count {
            let what = shard::described(results.shard);
            misfits.push(format!("{folder} is {what}, but {model_folder} is one of {count}"));
            continue;
        }
        misfits.extend(results.terms.differences(&model.terms).map(|differences| {
            format!("shard {own} in {folder} differs from {model_folder} in {differences}")
        }));
        folders_of.entry(own.index).or_default().push(folder);
    }
    for (index, folders) in folders_of.iter().filter(|(_, folders)| folders.len() > 1) {
        misfits.push(format!("shard {index}/{count} is repeated, in {}", folders.join(" and ")));
    }
    let missing: Vec<_> = (1..=count).filter(|index| !folders_of.contains_key(index)).collect();
    if !missing.is_empty() {
        let verb = if missing.len() == 1 { "is" } else { "are" };
        misfits.push(format!("{} of {count} {verb} missing", shard::named(&missing)));
    }
    misfits
}
