//! The programs that the dataset accepts, and that may yet be wrong.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::Hardening;
use super::grading::{grade, graded_source};
use crate::diagnostic::counted;
use crate::files::Digest;
use crate::judge::case_judge::Allowed;
use crate::judge::own_solutions::own_solutions;
use crate::judge::results::{Run, Verdict};
use crate::judge::submissions;
use crate::judge::suite::{Suite, Test};
use crate::problem::OnDisk;
use crate::roles::Expected;
use crate::run::Syntax;
use crate::search::context::{ProgramUnderTest, SearchContext};
use crate::search::{Budget, locked, mutants};

/// A mutant that takes this many times as long as its original, and a little more, is taken to
/// hang. Waiting out the time limit for each would use up any budget.
const HANG_FACTOR: u32 = 10;
const HANG_MARGIN: Duration = Duration::from_millis(60);

/// A brute force is asked only where it can answer at once.
const BRUTE_FORCE_BYTES: u64 = 200;
const BRUTE_FORCE_TIME: Duration = Duration::from_millis(200);

/// Mutants of more solutions add little.
const MAX_ORIGINALS: usize = 3;

#[derive(Default)]
pub(super) struct Suspects {
    pub(super) all: Vec<Suspect>,
    /// Holds the solutions of a built-in problem.
    solutions: Option<OnDisk>,
    accepted: Vec<PathBuf>,
}

pub(super) struct Suspect {
    pub(super) name: String,
    pub(super) kind: SuspectKind,
    pub(super) subject: ProgramUnderTest,
    /// How many files have this source.
    pub(super) copies: usize,
}

pub(super) enum SuspectKind {
    /// It has a vote on whether the reference is right.
    Submission,
    KnownWrong,
    /// It may be slow or crash, but a wrong answer of its speaks against the reference.
    BruteForce,
    Mutant(Arc<Original>),
}

pub(super) struct Original {
    subject: ProgramUnderTest,
    times: Mutex<HashMap<Digest, Duration>>,
}

impl Suspect {
    /// `None` if that says nothing: time is up, or a brute force gives no answer.
    pub(super) fn run(&self, search: &SearchContext<'_>, test: &Test) -> Result<Option<Run>> {
        let within = |time: Duration| {
            let allowed =
                Allowed { time: time.min(self.subject.allowed.time), ..self.subject.allowed };
            search.run(&ProgramUnderTest { allowed, ..self.subject.clone() }, test)
        };
        match &self.kind {
            SuspectKind::Mutant(original) => match original.time(search, test)? {
                Some(time) => within(HANG_FACTOR * time + HANG_MARGIN),
                None => Ok(None),
            },
            SuspectKind::BruteForce if test.input.length > BRUTE_FORCE_BYTES => Ok(None),
            SuspectKind::BruteForce => Ok(within(BRUTE_FORCE_TIME)?
                .filter(|run| matches!(run.verdict, Verdict::Ac | Verdict::Wa))),
            SuspectKind::Submission | SuspectKind::KnownWrong => within(Duration::MAX),
        }
    }

    pub(super) fn is_mutant(&self) -> bool {
        matches!(self.kind, SuspectKind::Mutant(_))
    }
}

impl Original {
    fn time(&self, search: &SearchContext<'_>, test: &Test) -> Result<Option<Duration>> {
        if let Some(&time) = locked(&self.times).get(&test.input.sha256) {
            return Ok(Some(time));
        }
        let run = search.run(&self.subject, test)?;
        let time = run.map(|run| Duration::from_millis(run.time_ms.into()));
        locked(&self.times).extend(time.map(|time| (test.input.sha256, time)));
        Ok(time)
    }
}

impl Suspects {
    /// Grades the submissions and the problem's solutions, and keeps those that pass.
    pub(super) fn add_programs(
        &mut self,
        search: &SearchContext<'_>,
        suite: &Suite,
        given: &[PathBuf],
        budget: Budget,
        report: &mut Hardening,
    ) -> Result<()> {
        let solutions = search.problem.on_disk(Expected::ROOT)?;
        let mut paths = Vec::new();
        if !given.is_empty() {
            let (sources, skipped) =
                submissions::find(given, &search.languages, &search.context.workers)?;
            paths.extend(sources.into_iter().map(|source| source.file.path));
            report.warnings.extend(skipped.first().map(|first| {
                let files = counted(skipped.len(), "file");
                format!("{files} cannot be tried, such as {}: {}", first.path, first.reason)
            }));
        }
        let mut own = own_solutions(search.problem, &solutions, &search.languages)?;
        own.retain(|file| search.source(file).is_ok());
        // Those that are meant to be slow are graded last.
        let order = [Expected::WrongAnswer, Expected::Accepted, Expected::RunTimeError];
        own.sort_by_key(|file| {
            order.iter().position(|it| solutions.is_in(file, it.folder())).unwrap_or(order.len())
        });
        let is_accepted = |path: &Path| solutions.is_in(path, Expected::Accepted.folder());
        self.accepted = own.iter().filter(|it| is_accepted(it)).cloned().collect();
        let real = |path: &Path| path.canonicalize().ok();
        let mut seen: HashSet<_> = paths.iter().map(|path| real(path)).collect();
        seen.extend(search.problem.reference_path().map(real));
        let (brute_forces, others): (Vec<_>, Vec<_>) = own
            .into_iter()
            .filter(|file| seen.insert(real(file)))
            .partition(|file| solutions.is_in(file, Expected::BruteForce.folder()));
        paths.extend(others);
        for file in brute_forces {
            match search.in_time(search.subject(&file))? {
                Some(subject) => self.all.push(Suspect {
                    name: solutions.shown(&file),
                    kind: SuspectKind::BruteForce,
                    subject,
                    copies: 1,
                }),
                None => report.programs.left_out += 1,
            }
        }

        // For each source that has passed, the suspect that it is.
        let mut passed: HashMap<Digest, usize> = HashMap::new();
        let graded = grade(search, suite, &paths, budget)?;
        report.programs.left_out += paths.len() - graded.len();
        for (path, graded) in graded {
            if graded.verdict != Verdict::Ac {
                report.programs.caught_by_dataset += 1;
                continue;
            }
            if let Some(&number) = passed.get(&graded.sha256) {
                self.all[number].copies += 1;
                continue;
            }
            let source = graded_source(search, path)?;
            let Some(subject) = search.in_time(search.subject_of(path, &source))? else {
                report.programs.left_out += 1;
                continue;
            };
            let is_wrong = solutions.holds(path) && !is_accepted(path);
            let kind = if is_wrong { SuspectKind::KnownWrong } else { SuspectKind::Submission };
            passed.insert(graded.sha256, self.all.len());
            self.all.push(Suspect { name: solutions.shown(path), kind, subject, copies: 1 });
        }
        self.solutions = Some(solutions);
        Ok(())
    }

    /// Mutates the accepted solutions, and keeps the mutants that pass the dataset.
    pub(super) fn add_mutants(
        &mut self,
        search: &SearchContext<'_>,
        suite: &Suite,
        most: usize,
        budget: Budget,
        report: &mut Hardening,
    ) -> Result<()> {
        let Some(solutions) = self.solutions.as_ref().filter(|_| most > 0) else { return Ok(()) };
        let mut originals = Vec::from_iter(search.problem.reference_path());
        originals.extend(self.accepted.iter().map(PathBuf::as_path));
        let mut seen = HashSet::new();
        originals
            .retain(|path| search.source(path).is_ok() && seen.insert(path.canonicalize().ok()));
        // Compiled programs run their mutants many times faster.
        originals.sort_by_key(|path| Syntax::of_path(path) == Syntax::Python);
        originals.truncate(MAX_ORIGINALS);

        let mut candidates = Vec::new();
        // The rest is for trying them on the dataset.
        search.allot(budget, 0.7);
        let builder = search.new_builder()?;
        for path in &originals {
            let built = search.context.workers.waiting("building mutants".into(), || {
                let built =
                    mutants::build(&builder, &search.source(path)?, most / originals.len())?;
                Ok((search.subject(path)?, built))
            });
            let Some((subject, built)) = search.in_time(built)? else {
                let name = solutions.shown(path);
                report.warnings.push(format!("the budget had no room to build mutants of {name}"));
                continue;
            };
            let original = Arc::new(Original { subject: subject.clone(), times: Mutex::default() });
            candidates.extend(built.into_iter().map(|mutant| Suspect {
                name: format!("{}:{} with {}", solutions.shown(path), mutant.line, mutant.change),
                kind: SuspectKind::Mutant(original.clone()),
                subject: ProgramUnderTest { program: mutant.program, ..subject.clone() },
                copies: 1,
            }));
        }

        search.allot(budget, 1.0);
        let mut tests: Vec<_> = suite.tests.iter().collect();
        tests.sort_by_key(|test| test.input.length);
        let passes_all = |mutant: &Suspect| -> Result<Option<bool>> {
            for test in &tests {
                match mutant.run(search, test)? {
                    Some(run) if run.verdict == Verdict::Ac => {}
                    run => return Ok(run.map(|_| false)),
                }
            }
            Ok(Some(true))
        };
        let workers = &search.context.workers;
        let passes = workers.map("trying mutants on the dataset", &candidates, passes_all)?;
        for (mutant, passes) in candidates.into_iter().zip(passes) {
            match passes? {
                None => report.mutants.left_out += 1,
                Some(false) => report.mutants.caught_by_dataset += 1,
                Some(true) => self.all.push(mutant),
            }
        }
        Ok(())
    }
}
