//! The submissions of an output-only problem: folders with a file for each case.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_judge::wrong_answer;
use super::excerpt::Difference;
use super::host;
use super::results::{Run, Submission, Verdict};
use super::scoring::Scorer;
use super::submissions::{Handin, Skipped};
use super::suite::{Suite, Test};
use crate::diagnostic::stored_path;
use crate::download::Found;
use crate::files::{self, Digest};
use crate::units::Size;

/// What stands in the place of a language.
const LANGUAGE: &str = "output";

pub(super) struct OutputFolder {
    handin: Handin,
    /// By the number of their case.
    files: BTreeMap<usize, PathBuf>,
}

/// The folders that hold a `CASE.out`, a `CASE.txt`, or an `output_NNN.txt` as CMS numbers them;
/// and the other files.
pub(super) fn find<'f>(
    suite: &Suite,
    found: impl Iterator<Item = &'f Found>,
) -> Result<(Vec<OutputFolder>, Vec<Skipped>)> {
    let (data, mut skipped) = (suite.folder.canonicalize()?, Vec::new());
    let names = suite.tests.iter().enumerate().flat_map(|(case, Test { name, .. })| {
        [format!("{name}.out"), format!("{name}.txt"), format!("output_{case:03}.txt")]
            .map(|name| (PathBuf::from(name), case))
    });
    let cases: HashMap<_, _> = names.collect();
    let mut folders = BTreeMap::<PathBuf, OutputFolder>::new();
    for own @ Found { path, name, .. } in found {
        let case = |folder: &'f Path| Some((folder, *cases.get(name.strip_prefix(folder).ok()?)?));
        // A link could lead to the answers, or to somebody else's outputs.
        let is_secret = path.canonicalize().is_ok_and(|real| real.starts_with(&data));
        let depth = if is_secret { usize::MAX } else { own.depth() };
        let reason = match (&own.flaw, name.ancestors().skip(1).find_map(case)) {
            (Some(flaw), _) => flaw,
            _ if path.ancestors().take(depth).any(Path::is_symlink) => {
                "it is a link, or lies behind one"
            }
            (_, None) => "it is not named CASE.out, CASE.txt or output_NNN.txt for any case",
            (_, Some((folder, case))) => {
                let folder = if folder == Path::new("") { ".".as_ref() } else { folder };
                let handin = Handin { name: stored_path(folder), ..Handin::of(own) };
                let whole = folders
                    .entry(folder.into())
                    .or_insert(OutputFolder { handin, files: BTreeMap::new() });
                if whole.files.entry(case).or_insert_with(|| path.clone()) == path {
                    continue;
                }
                "its folder has another output for that case"
            }
        };
        skipped.push(Skipped::of(own, reason));
    }
    Ok((folders.into_values().collect(), skipped))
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
            path: self.handin.name.clone(),
            student: self.handin.student.clone(),
            attempt: self.handin.attempt.clone(),
            source: None,
            shrunk: None,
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
    let answer = test.answer.read()?;
    let judgement = task.check(|| test.input.read(), &answer, &output)?;
    if judgement.is_accepted() {
        return Ok(Run::default());
    }
    let partial = Some(judgement.score).filter(|&score| score > 0.0);
    let difference = Some(Difference::of(&answer, &output, judgement.location.as_ref()).into());
    Ok(Run { partial, difference, ..failed(Verdict::Wa, wrong_answer(judgement, None)) })
}

fn failed(verdict: Verdict, message: String) -> Run {
    Run { verdict, message: Some(message.into()), ..Run::default() }
}
