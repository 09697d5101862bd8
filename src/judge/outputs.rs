//! The submissions of an output-only problem: folders with a file for each case.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_judge::wrong_answer;
use super::host;
use super::results::{Run, Submission, Verdict};
use super::scoring::Scorer;
use super::submissions::Skipped;
use super::suite::{Suite, Test};
use crate::diagnostic::stored_path;
use crate::files::{self, Digest};
use crate::units::Size;

/// What stands in the place of a language.
const LANGUAGE: &str = "output";

pub(super) struct OutputFolder {
    path: PathBuf,
    /// By the number of their case.
    files: BTreeMap<usize, PathBuf>,
}

/// The folders that hold a `CASE.out`, a `CASE.txt`, or an `output_NNN.txt` as CMS numbers them;
/// and the other files.
pub(super) fn find(suite: &Suite, paths: &[PathBuf]) -> Result<(Vec<OutputFolder>, Vec<Skipped>)> {
    let (data, mut skipped) = (suite.folder.canonicalize()?, Vec::new());
    let names = suite.tests.iter().enumerate().flat_map(|(case, Test { name, .. })| {
        [format!("{name}.out"), format!("{name}.txt"), format!("output_{case:03}.txt")]
            .map(|name| (PathBuf::from(name), case))
    });
    let cases: HashMap<_, _> = names.collect();
    let mut folders = BTreeMap::<PathBuf, BTreeMap<_, _>>::new();
    for path in paths {
        let mut found = vec![path.clone()];
        if path.is_dir() {
            let listing = files::walk(path);
            if let Some(unreadable) = listing.unreadable.into_iter().next() {
                return Err(unreadable.into());
            }
            found = listing.files;
        }
        for file in found {
            let case = |folder: &Path| {
                Some((folder.to_owned(), *cases.get(file.strip_prefix(folder).ok()?)?))
            };
            // A link could lead to the answers, or to somebody else's outputs.
            let is_secret = file.canonicalize().is_ok_and(|real| real.starts_with(&data));
            let mut own = file.ancestors().take_while(|it| it != path || is_secret);
            let reason = match file.ancestors().skip(1).find_map(case) {
                _ if own.any(Path::is_symlink) => "it is a link, or lies behind one",
                None => "it is not named CASE.out, CASE.txt or output_NNN.txt for any case",
                Some((folder, case)) => {
                    let folder = if folder == Path::new("") { ".".into() } else { folder };
                    let taken = folders.entry(folder).or_default().entry(case);
                    if *taken.or_insert_with(|| file.clone()) == file {
                        continue;
                    }
                    "its folder has another output for that case"
                }
            };
            skipped.push(Skipped { path: stored_path(&file), reason: reason.into() });
        }
    }
    Ok((folders.into_iter().map(|(path, files)| OutputFolder { path, files }).collect(), skipped))
}

impl OutputFolder {
    pub(super) fn judge(&self, suite: &Suite, scorer: &Scorer) -> Submission {
        let (mut runs, mut sums) = (Vec::new(), Vec::new());
        for (case, test) in suite.tests.iter().enumerate() {
            let run = judge_file(suite, test, self.files.get(&case), &mut sums);
            runs.push(Some(run.unwrap_or_else(|error| failed(Verdict::Je, format!("{error:#}")))));
        }
        let all = || suite.tests.iter().zip(runs.iter().flatten());
        let unjudged = all().find(|(_, run)| run.verdict == Verdict::Je);
        let first = unjudged.or_else(|| all().find(|(_, run)| run.verdict != Verdict::Ac));
        let (score, groups) = scorer.score(&runs);
        Submission {
            path: stored_path(&self.path),
            language: LANGUAGE.into(),
            sha256: Digest::of_parts(sums),
            host: host().into(),
            verdict: first.map_or(Verdict::Ac, |(_, run)| run.verdict),
            score,
            groups,
            case: first.map(|(test, _)| test.name.clone()),
            message: first.and_then(|(_, run)| run.message.as_deref().map(Into::into)),
            time_ms: 0,
            memory_kib: 0,
            time_limit_ms: suite.time_limit.0.as_millis() as u64,
            memory_limit_kib: suite.memory_limit.0 / 1024,
            runs,
        }
    }
}

fn judge_file(
    suite: &Suite,
    test: &Test,
    file: Option<&PathBuf>,
    sums: &mut Vec<Digest>,
) -> Result<Run> {
    let plain = file.and_then(|path| Some((path, path.symlink_metadata().ok()?)));
    let Some((path, found)) = plain.filter(|(_, found)| found.is_file()) else {
        return Ok(failed(Verdict::Wa, format!("expected {}.out, found no such file", test.name)));
    };
    let limit = suite.output_limit(test);
    if found.len() > limit {
        return Ok(failed(Verdict::Ole, format!("it has more than {}", Size(limit))));
    }
    let output = files::read(path)?;
    sums.push(Digest::of_parts([test.name.as_bytes(), &output]));
    let (task, output) =
        (suite.task.for_group(test.group.as_deref()), files::text::normalized(&output));
    let judgement = task.check(|| test.input.read(), &test.answer.read()?, &output)?;
    if judgement.is_accepted() {
        return Ok(Run::default());
    }
    let partial = Some(judgement.score).filter(|&score| score > 0.0);
    Ok(Run { partial, ..failed(Verdict::Wa, wrong_answer(judgement, None)) })
}

fn failed(verdict: Verdict, message: String) -> Run {
    Run { verdict, message: Some(message.into()), ..Run::default() }
}
