//! Grades programs on the dataset within a budget that slow ones cannot take from the others.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::diagnostic::{shown, stored_path};

use crate::judge::grading::{Grading, Setup};
use crate::judge::results::{Submission, Verdict};
use crate::judge::suite::Suite;
use crate::roles::{Expected, gather_among};
use crate::run::{Language, Source};
use crate::search::Budget;
use crate::search::context::SearchContext;

/// The most programs of one batch, for each thread. Few programs get about as many batches.
const BATCH: usize = 8;

/// The least share of the time left that a batch gets in the first round.
const LEAST_SHARE: f64 = 0.35;

const COMPILING_SHARE: f64 = 0.8;

/// As in grading, only the problem's own solutions get the files that lie beside them.
pub(super) fn graded_source<'a>(
    search: &'a SearchContext<'_>,
    path: &Path,
) -> Result<Source<&'a Language>> {
    let (source, folder) = (search.source(path)?, search.problem.id().join(Expected::ROOT));
    let real = path.canonicalize().ok().zip(folder.canonicalize().ok());
    Ok(match real {
        Some((file, folder)) if file.starts_with(&folder) => source,
        _ => with_parts(search, path)?.0.in_language(source.language),
    })
}

/// A submission, and the paths of its other files.
fn with_parts(search: &SearchContext<'_>, path: &Path) -> Result<(Source, Vec<PathBuf>)> {
    gather_among(path, search.parts.get().unwrap_or(&HashSet::new()))
}

/// The results of those `paths` for which there was time, in their order.
///
/// A second round takes up what the first has cut short. The cache keeps the runs in between.
pub(super) fn grade<'a>(
    search: &SearchContext<'_>,
    suite: &Suite,
    paths: &'a [PathBuf],
    budget: Budget,
) -> Result<Vec<(&'a PathBuf, Submission)>> {
    let (languages, context, workers) =
        (&search.languages, search.context, &search.context.workers);
    let setup = Setup { suite, languages, context, all_cases: false };
    let size = workers.threads() * (paths.len() / BATCH / workers.threads()).clamp(1, BATCH);
    let (builder, mut graded) = (search.new_builder()?, HashMap::new());
    for least_share in [LEAST_SHARE, 1.0] {
        let is_open = |path: &&PathBuf| !graded.contains_key(&stored_path(path));
        let open: Vec<_> = paths.iter().filter(is_open).cloned().collect();
        let batches = open.chunks(size);
        let still_to_come = (1..=batches.len()).rev();
        for (batch, count) in batches.zip(still_to_come).take_while(|_| !budget.is_over()) {
            // A compilation that is cut short starts anew, so it gets more than its batch's share.
            if !context.fresh {
                search.allot(budget, COMPILING_SHARE);
                let build = |path: &PathBuf| builder.build(&graded_source(search, path)?).map(drop);
                // Grading meets any error again, and reports it.
                drop(workers.map("compiling", batch, build)?);
            }
            search.allot(budget, least_share.max(1.0 / count as f64));
            let mut files = batch.to_vec();
            for path in batch {
                files.extend(with_parts(search, path)?.1);
            }
            let results = search.in_time(Grading::new(setup, &files).and_then(|it| it.whole()))?;
            for result in results.into_iter().flat_map(|results| results.submissions) {
                match result.verdict {
                    Verdict::Je if search.is_out_of_time() => {}
                    Verdict::Je => bail!(
                        "cannot judge {}: {}",
                        shown(result.path.as_ref()),
                        result.message.unwrap_or_default()
                    ),
                    _ => drop(graded.insert(result.path.clone(), result)),
                }
            }
        }
    }
    search.allot(budget, 1.0);
    Ok(paths.iter().filter_map(|path| Some((path, graded.remove(&stored_path(path))?))).collect())
}
