//! A generator that writes several cases in one run, as files in its working folder.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use caseforge_generators::Recipe;

use super::once::Once;
use crate::diagnostic::shown;
use crate::files::{self, Digest};
use crate::run::Scratch;
use crate::workers::locked;

/// How many runs of one generator stay on the disk.
const KEPT: usize = 8;

/// A recipe that ends in `> NAME`, where the name has an extension or one `*`.
pub(crate) struct Redirect<'a> {
    pub(crate) command: &'a [String],
    pub(super) pattern: &'a str,
}

impl<'a> Redirect<'a> {
    pub(crate) fn of(recipe: &'a Recipe) -> Option<Self> {
        let [command @ .., arrow, pattern] = recipe.arguments() else { return None };
        let is_name = pattern.contains(['*', '.']) && pattern.parse::<f64>().is_err()
            || pattern.starts_with("./");
        (arrow == ">" && is_name).then_some(Self { command, pattern })
    }

    pub(super) fn fits(&self, name: &str) -> bool {
        let pattern = self.pattern.trim_start_matches("./");
        match pattern.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|it| it.ends_with(end)),
            None => name == pattern,
        }
    }

    /// The recipe of the same run for the file `name`, or with `None` that of the run alone.
    pub(crate) fn recipe(&self, generator: &str, name: Option<&str>) -> Result<Recipe> {
        let name = name.map(|name| match name.contains('.') && name.parse::<f64>().is_err() {
            true => name.to_owned(),
            false => format!("./{name}"),
        });
        let ending = name.into_iter().flat_map(|name| [">".into(), name]);
        let words =
            [generator.into()].into_iter().chain(self.command.iter().cloned()).chain(ending);
        // In quotes, nothing is expanded a second time.
        let quoted = words.map(|word: String| format!("'{}' ", word.replace('\'', r#"'"'"'"#)));
        Recipe::expand(&String::from_iter(quoted))?.pop().context("the recipe is empty")
    }
}

/// What one run wrote.
pub(super) struct Batch {
    folder: Scratch,
    pub(super) sums: BTreeMap<PathBuf, Digest>,
}

impl Batch {
    pub(super) fn new(folder: Scratch, sums: BTreeMap<PathBuf, Digest>) -> Self {
        Self { folder, sums }
    }

    /// In natural order. There is at least one.
    pub(super) fn names(&self, redirect: &Redirect) -> Result<Vec<String>> {
        let mut all: Vec<_> = self.sums.keys().collect();
        all.sort_by(|left, right| files::natural_order(left, right));
        let names = all.iter().filter_map(|name| name.to_str()).filter(|name| redirect.fits(name));
        let names: Vec<_> = names.map(String::from).collect();
        ensure!(
            !names.is_empty(),
            "expected the generator to write {}, found {}; correct the name after `>`",
            shown(redirect.pattern.as_ref()),
            all.first().map_or("no file".into(), |first| format!("files such as {}", shown(first)))
        );
        Ok(names)
    }

    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>> {
        files::read(&self.folder.path().join(name))
    }
}

/// The latest runs of a generator, so that their cases do not run it once each.
#[derive(Default)]
pub(super) struct Batches(Mutex<VecDeque<(Digest, Slot)>>);

type Slot = Arc<Once<Arc<Batch>>>;

impl Batches {
    pub(super) fn get(
        &self,
        generator: &Path,
        key: Digest,
        make: impl FnOnce() -> Result<Batch>,
    ) -> Result<Arc<Batch>> {
        let slot = {
            let mut latest = locked(&self.0);
            let known = latest.iter().position(|(known, _)| *known == key);
            let entry = known.and_then(|at| latest.remove(at)).unwrap_or((key, Slot::default()));
            latest.push_front(entry.clone());
            latest.truncate(KEPT);
            entry.1
        };
        slot.get(generator, || make().map(Arc::new)).cloned()
    }
}
