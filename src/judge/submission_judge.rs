//! Judges submissions: each distinct program once, and each run only if it is not known.

use std::collections::HashMap;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::case_judge::CaseJudge;
use super::host;
use super::results::{Run, RunCounts, Submission, Verdict};
use super::scoring::Scorer;
use super::submissions::SubmissionFile;
use super::suite::Suite;
use crate::cache::Memo;

use crate::roles::source_with_companions;
use crate::run::{Build, Builder, Context, Language, Languages, Source};
use crate::workers::Workers;

const MEMO_KIND: &str = "runs-3";

/// How submissions are judged.
#[derive(Clone, Copy)]
pub(crate) struct Setup<'a> {
    pub(crate) suite: &'a Suite,
    pub(crate) languages: &'a Languages,
    pub(crate) context: &'a Context,
    /// Whether a submission also runs the cases that can no longer change its result.
    pub(crate) all_cases: bool,
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    run: Run,
    /// The machine that ran it, if another's speed might give another verdict.
    only_on: Option<String>,
}

/// The real paths of a file in the problem's `solutions/`, and of the problem. Only such a file may
/// include what lies beside it: any other could read the answers that way.
fn own_solution(suite: &Suite, source: &SubmissionFile<'_>) -> Option<(PathBuf, PathBuf)> {
    let home = suite.home.as_ref()?.canonicalize().ok()?;
    let path = source.file.path.canonicalize().ok()?;
    path.starts_with(home.join("solutions")).then_some((path, home))
}

impl<'a> SubmissionFile<'a> {
    /// All that is built of it.
    pub(crate) fn source_in(
        &self,
        suite: &Suite,
        languages: &'a Languages,
    ) -> Result<Source<&'a Language>> {
        match own_solution(suite, self) {
            Some((path, home)) => source_with_companions(&path, &home, languages),
            None => self.source(),
        }
    }
}

pub(super) struct SubmissionJudge<'a> {
    setup: Setup<'a>,
    scorer: Scorer,
    /// Whether to believe what the speed of another machine may have decided.
    trusts_others: bool,
    builder: &'a Builder,
    judge: CaseJudge<'a>,
    /// With fewer programs than threads, a program's cases run side by side.
    threads_each: usize,
}

/// What one distinct program did.
#[derive(Default)]
struct Graded {
    /// One per case, `None` where it does not matter.
    runs: Vec<Option<Run>>,
    executed: u64,
    /// CE or JE, where it could not be run.
    unbuilt: Option<(Verdict, String)>,
}

impl SubmissionJudge<'_> {
    /// None of the `sources` may read the `places` where submissions lie.
    pub(super) fn run(
        setup @ Setup { suite, context, .. }: Setup<'_>,
        places: &[PathBuf],
        sources: &[&SubmissionFile<'_>],
        trusts_others: bool,
    ) -> Result<(Vec<Submission>, RunCounts)> {
        let scorer = Scorer::new(suite)?;
        let (builder, workers) =
            (context.builder(&[places, &suite.secrets].concat())?, &context.workers);
        let builder = builder.with_grader(suite.task.grader.as_ref());

        let mut programs = Vec::new();
        let mut numbers = HashMap::new();
        let program_of = sources.iter().map(|source| {
            // What a solution includes depends on where it lies.
            let place = own_solution(suite, source);
            *numbers.entry((&source.language.name, source.sha256(), place)).or_insert_with(|| {
                programs.push(source);
                programs.len() - 1
            })
        });
        let program_of: Vec<_> = program_of.collect();
        let judge = SubmissionJudge {
            setup,
            scorer,
            trusts_others,
            builder: &builder,
            judge: CaseJudge::new(suite, builder.runner())?,
            threads_each: workers.threads() / programs.len().max(1),
        };
        let graded = workers.map("grading", &programs, |source| judge.program(source))?;

        let submissions: Vec<_> = (sources.iter().zip(program_of))
            .map(|(source, number)| judge.submission(source, &graded[number]))
            .collect();
        let executed = graded.iter().map(|program| program.executed).sum();
        let runs = RunCounts::of(&submissions, executed);
        Ok((submissions, runs))
    }

    fn program(&self, source: &SubmissionFile<'_>) -> Graded {
        self.try_program(source)
            .unwrap_or_else(|error| Graded::unbuilt(Verdict::Je, format!("{error:#}")))
    }

    fn try_program(&self, file: &SubmissionFile<'_>) -> Result<Graded> {
        let Setup { suite, languages, context, all_cases } = self.setup;
        let source = file.source_in(suite, languages)?;
        let memo: Memo<Remembered> = context.memo(MEMO_KIND, self.builder.key(&source)?);
        let (tests, allowed) = (&suite.tests, self.judge.allowed(file.language));
        let key = |case: usize| self.judge.key(&tests[case], allowed);
        let recall = |case: usize| {
            let Remembered { run, only_on } = memo.get(key(case))?;
            (self.trusts_others || only_on.as_ref().is_none_or(|name| name == host()))
                .then_some(run)
        };
        let workers = Workers::new(NonZero::new(self.threads_each.max(1)), false);
        let (mut graded, mut tally, mut built) = (Graded::default(), self.scorer.tally(), None);
        // Runs that were started early. Those that turn out not to matter depend on the thread
        // count, so no result shows them.
        let mut ahead = HashMap::new();

        for case in 0..tests.len() {
            let matters = |case: &usize| all_cases || tally.matters(*case);
            if !matters(&case) {
                graded.runs.push(None);
                continue;
            }
            let known = recall(case).cloned();
            if known.is_none() && !ahead.contains_key(&case) {
                let program = match &mut built {
                    Some(program) => program,
                    None => match self.judge.beside_others(|| self.builder.build(&source))? {
                        Build::Ready(program) => built.insert(program),
                        Build::Failed(message) => return Ok(Graded::unbuilt(Verdict::Ce, message)),
                    },
                };
                let unknown =
                    (case..tests.len()).filter(matters).filter(|&later| recall(later).is_none());
                let batch: Vec<_> = unknown.take(self.batch(case)).collect();
                ahead.extend(workers.map("", &batch, |&case| {
                    let (run, lasts) = self.judge.run(program, &tests[case], allowed);
                    if lasts {
                        let only_on = run.is_doubtful(allowed.time).then(|| host().into());
                        memo.remember(key(case), &Remembered { run: run.clone(), only_on });
                    }
                    (case, run)
                })?);
            }
            graded.executed += u64::from(known.is_none());
            let run = known.or_else(|| ahead.remove(&case)).expect("it is known or was just run");
            tally.record(case, &run);
            graded.runs.push(Some(run));
        }
        graded
            .runs
            .truncate(graded.runs.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        Ok(graded)
    }

    /// How many cases to start together. Most wrong programs fail early, so it grows slowly.
    fn batch(&self, passed: usize) -> usize {
        match self.threads_each {
            0 | 1 => 1,
            _ if self.setup.all_cases => usize::MAX,
            threads => (1 + passed / 2).min(4 * threads),
        }
    }

    fn submission(&self, source: &SubmissionFile<'_>, graded: &Graded) -> Submission {
        let cases = || self.setup.suite.tests.iter().zip(&graded.runs);
        let runs = || cases().filter_map(|(test, run)| Some((test, run.as_ref()?)));
        // After a judge error on any case, neither the verdict nor the score is to be trusted.
        let unjudged = runs().find(|(_, run)| run.verdict == Verdict::Je);
        let failed = unjudged.or_else(|| runs().find(|(_, run)| run.verdict != Verdict::Ac));
        let (score, groups) = self.scorer.score(&graded.runs);
        let (verdict, message) = match (&graded.unbuilt, failed) {
            (Some((verdict, message)), _) => (*verdict, Some(message.clone())),
            (None, Some((_, run))) => (run.verdict, run.message.as_deref().map(Into::into)),
            (None, None) => (Verdict::Ac, None),
        };
        let allowed = self.judge.allowed(source.language);
        Submission {
            path: source.handin.name.clone(),
            student: source.handin.student.clone(),
            attempt: source.handin.attempt.clone(),
            language: source.language.name.clone(),
            sha256: source.sha256(),
            host: host().into(),
            verdict,
            score,
            groups,
            case: failed.map(|(test, _)| test.name.clone()),
            message,
            time_ms: runs().map(|(_, run)| run.time_ms).max().unwrap_or(0),
            memory_kib: runs().map(|(_, run)| run.memory_kib).max().unwrap_or(0),
            time_limit_ms: allowed.time.as_millis() as u64,
            memory_limit_kib: allowed.memory / 1024,
            runs: graded.runs.clone(),
            source: source.start_of_text().ok(),
            shrunk: None,
        }
    }
}

impl Graded {
    fn unbuilt(verdict: Verdict, message: String) -> Self {
        Self { unbuilt: Some((verdict, message)), ..Self::default() }
    }
}
