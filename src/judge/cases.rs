//! Reads a folder of pairs as the cases to judge on: complete, clean, and checked if there is a problem.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::pinned::Pinned;
use crate::data::checked::{Checked, Hashed};
use crate::data::ensure_answers_agree;
use crate::diagnostic::{Diagnostic, shown};
use crate::files::pairs::{self, Pair};
use crate::files::text::{changed_by_normalizing, normalized};
use crate::files::{self, Digest};
use crate::problem::Problem;
use crate::problem::dataset::Dataset;
use crate::problem::groups::{SAMPLE_GROUP, group_of};
use crate::roles::Task;
use crate::run::Context;

pub(crate) struct Test {
    pub(crate) name: String,
    pub(crate) group: Option<String>,
    /// Of a file that was saved on Windows, a clean copy in the cache.
    pub(crate) input: Pinned,
    pub(crate) answer: Pinned,
}

/// In the order of `dataset.json`, and else in natural order. Adds the answers' places to `secrets`.
pub(super) fn read(
    folder: &Path,
    problem: Option<&Problem>,
    task: &Task,
    secrets: &mut Vec<PathBuf>,
    context: &Context,
) -> Result<Vec<Test>> {
    let mut found = pairs::find(&[folder.into()])?;
    if let Some(unreadable) = found.unreadable.drain(..).next() {
        return Err(unreadable.into());
    }
    let (mut order, mut generated) = (HashMap::new(), HashSet::new());
    for home in found.records.iter().filter_map(|record| record.parent()) {
        let dataset = Dataset::load(home)?.unwrap_or_default();
        dataset.ensure_whole(home).map_err(|cut_short| *cut_short)?;
        if let Some(missing) = dataset.missing(home).next() {
            return Err(missing.into());
        }
        generated.extend(dataset.cases.iter().map(|entry| entry.answer_sha256));
        if home == folder {
            order = dataset.cases.into_iter().map(|entry| entry.name).zip(0..).collect();
        }
    }
    // A link may lead out of its folder, so each answer is named too.
    secrets.extend(found.pairs.iter().flat_map(|pair| pair.answers.clone()).chain([folder.into()]));
    let checked = problem.map(|problem| Checked::for_pairs(problem, &found));
    let read = |pair: &Pair| Test::of(folder, pair, task, checked.as_ref(), &generated, context);
    let tests = context.workers.map("reading cases", &found.pairs, read)?;
    let mut tests: Vec<_> = tests.into_iter().collect::<Result<_>>()?;
    tests.sort_by_key(|test| order.get(&test.name).copied().unwrap_or(usize::MAX));
    Ok(tests)
}

/// The samples, the setter's `own` pairs, and then the other `typed` cases. No name occurs twice.
pub(super) fn joined(typed: Vec<Test>, own: Vec<Test>) -> Vec<Test> {
    let inputs: HashMap<_, Digest> =
        own.iter().map(|it| (it.name.clone(), it.input.sha256)).collect();
    let new = typed.into_iter().filter_map(|test| match inputs.get(&test.name) {
        None => Some(test),
        Some(input) => (*input != test.input.sha256)
            .then(|| Test { name: format!("{}-typed", test.name), ..test }),
    });
    let (samples, others): (Vec<_>, Vec<_>) =
        new.partition(|test| test.group.as_deref() == Some(SAMPLE_GROUP));
    samples.into_iter().chain(own).chain(others).collect()
}

impl Test {
    fn of(
        folder: &Path,
        pair: &Pair,
        task: &Task,
        checked: Option<&Checked<'_>>,
        generated: &HashSet<Digest>,
        context: &Context,
    ) -> Result<Self> {
        let incomplete = |path: &Path, wanted: &str| {
            Diagnostic::new(path, format!("expected {wanted} of the same name, found none"))
                .help("complete the pair, or move this file away")
        };
        let Some(path) = &pair.input else { bail!(incomplete(&pair.answers[0], "a `.in`")) };
        let Some((answer_path, others)) = pair.answers.split_first() else {
            bail!(incomplete(path, "a `.out` or `.ans`"))
        };
        let group = group_of(path);
        let (mut answer, mut answer_bytes) = Pinned::new(answer_path)?;
        // What `gen` wrote is the reference's own output, CRLF or not.
        if !generated.contains(&answer.sha256)
            && let Some(clean) = changed_by_normalizing(&answer_bytes)
        {
            (answer, answer_bytes) = (Pinned::copy(&clean, context.cache()?)?, clean);
        }
        let (mut input, bytes) = Pinned::new(path)?;
        for other in others {
            let answers = [(&**answer_path, &*answer_bytes), (other, &files::read(other)?)];
            ensure_answers_agree(&task.for_group(group), &normalized(&bytes), answers)?;
        }
        let clean = match checked {
            Some(checked) => checked.pair(
                Hashed { path, bytes: &bytes, sha256: input.sha256 },
                Hashed { path: answer_path, bytes: &answer_bytes, sha256: answer.sha256 },
            )?,
            None => changed_by_normalizing(&bytes),
        };
        if let Some(clean) = clean {
            input = Pinned::copy(&clean, context.cache()?)?;
        }
        let inside = path.strip_prefix(folder).ok().filter(|inside| *inside != "");
        let name = shown(&inside.unwrap_or(path).with_extension(""));
        Ok(Self { name, group: group.map(Into::into), input, answer })
    }
}
