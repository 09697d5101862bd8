//! Where a search tries programs on inputs. It judges as `grade` does, but remembers nothing.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, bail};
use caseforge_generators::shrink;
use caseforge_validators::Spec;
use tempfile::TempDir;

use super::candidate::{Candidate, SMALL_BYTES};
use super::promises::RefusalLog;
use super::reference::ReferenceLog;
use super::served::ServedAnswers;
use super::{Budget, SearchOptions};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::files::{self, Digest};
use crate::judge::case_judge::{Allowed, CaseJudge};
use crate::judge::pinned::Pinned;
use crate::judge::results::{Run, Verdict};
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use crate::roles::{Validator, Validity, source_with_companions};
use crate::run::{Build, Builder, Context, Deadline, Language, Languages, Program, Source};

pub(super) struct SearchContext<'a> {
    pub(super) problem: &'a Problem,
    pub(super) validator: &'a Validator,
    pub(super) context: &'a Context,
    pub(super) options: &'a SearchOptions,
    pub(super) builder: Builder,
    pub(super) languages: Languages,
    rules: Suite,
    folder: TempDir,
    candidates: AtomicU64,
    pub(super) log: ReferenceLog,
    pub(super) refusals: RefusalLog,
    pub(super) served: ServedAnswers,
    secrets: Vec<PathBuf>,
    /// The other files of the submissions that have several.
    pub(super) parts: std::sync::OnceLock<std::collections::HashSet<PathBuf>>,
}

/// A program under test.
#[derive(Clone)]
pub(super) struct ProgramUnderTest {
    pub(super) program: Program,
    pub(super) allowed: Allowed,
}

/// Whether a fork server may make a run. Its times leave out the start of the program.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    Quick,
    Ordinary,
}

impl<'a> SearchContext<'a> {
    /// `secrets` are the paths, besides the problem's own, that no program may read.
    pub(super) fn new(
        problem: &'a Problem,
        options: &'a SearchOptions,
        secrets: &[PathBuf],
    ) -> Result<Self> {
        problem.reference()?;
        let group = options.group.as_deref();
        let groups: Vec<_> = problem.groups.iter().map(|group| group.name.as_str()).collect();
        if let Some(unknown) = group.filter(|group| !groups.contains(group)) {
            bail!("there is no group `{unknown}`; {}", suggestion(unknown, &groups));
        }
        let (context, folder) = (problem.context(), TempDir::with_prefix("caseforge-search-")?);
        let secrets = [secrets, &[problem.id().into(), folder.path().into()]].concat();
        Ok(Self {
            problem,
            context,
            options,
            validator: problem.validator(group),
            builder: context.builder(&secrets)?.with_grader(problem.task.grader.as_ref()),
            languages: problem.languages()?,
            rules: Suite::without_tests(problem),
            folder,
            parts: Default::default(),
            candidates: AtomicU64::new(0),
            log: ReferenceLog::default(),
            refusals: RefusalLog::default(),
            served: ServedAnswers::default(),
            secrets,
        })
    }

    /// With the limits and the checker that a grading has.
    pub(super) fn judging_as(mut self, suite: &Suite) -> Self {
        let rules = &mut self.rules;
        (rules.time_limit, rules.memory_limit) = (suite.time_limit, suite.memory_limit);
        (rules.output_limit, rules.task) = (suite.output_limit, suite.task.clone());
        self
    }

    pub(super) fn group(&self) -> Option<&str> {
        self.validator.group.as_deref()
    }

    /// Gives the work that follows a share of what is left, and stops its programs after that.
    pub(super) fn allot(&self, budget: Budget, share: f64) -> Budget {
        budget.share(share).enforce(&self.context.deadline)
    }

    pub(super) fn is_out_of_time(&self) -> bool {
        self.context.deadline.is_over()
    }

    /// `None` for work that the deadline has cut short.
    pub(super) fn in_time<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(_) if self.is_out_of_time() => Ok(None),
            result => result.map(Some),
        }
    }

    /// One that has not given up on a compiler because an earlier deadline cut its first run.
    pub(super) fn new_builder(&self) -> Result<Builder> {
        self.builder_until(&self.context.deadline)
    }

    pub(super) fn builder_until(&self, deadline: &Deadline) -> Result<Builder> {
        let builder = self.context.builder_until(&self.secrets, deadline.clone())?;
        Ok(builder.with_grader(self.problem.task.grader.as_ref()))
    }

    pub(super) fn spec(&self) -> Option<&Arc<Spec>> {
        self.validator.spec.as_ref()
    }

    /// What cannot be done for this problem.
    pub(super) fn limitations(&self) -> Vec<String> {
        let no_spec = "without an input.spec, inputs come only from the problem's generators and cases, and are not shrunk or packed";
        let interactive = "the problem is interactive, so the interactor's word decides and there are no outputs to compare";
        let notes = [
            self.spec().is_none().then_some(no_spec),
            self.problem.task.is_interactive().then_some(interactive),
        ];
        notes.into_iter().flatten().map(Into::into).collect()
    }

    pub(super) fn source(&self, path: &Path) -> Result<Source<&Language>> {
        source_with_companions(path, self.problem.id(), &self.languages)
    }

    pub(super) fn subject(&self, path: &Path) -> Result<ProgramUnderTest> {
        self.subject_of(&self.builder, path, &self.source(path)?)
    }

    pub(super) fn subject_of(
        &self,
        builder: &Builder,
        path: &Path,
        source: &Source<&Language>,
    ) -> Result<ProgramUnderTest> {
        match builder.build(source)? {
            Build::Ready(program) => {
                Ok(ProgramUnderTest { program, allowed: self.judge()?.allowed(source.language) })
            }
            Build::Failed(printed) => {
                bail!(Diagnostic::new(path, format!("it does not compile\n{printed}")))
            }
        }
    }

    /// `None` if the input is not valid, if the reference fails on it, or if time is up.
    pub(super) fn candidate(
        &self,
        bytes: &[u8],
        origin: impl Into<String>,
    ) -> Result<Option<Candidate>> {
        Ok(self.admit(bytes, &origin.into())?.ok().flatten())
    }

    /// The same, but it tells why an input is not valid.
    pub(super) fn admit(&self, bytes: &[u8], origin: &str) -> Validity<Option<Candidate>> {
        if self.is_out_of_time() {
            return Ok(Ok(None));
        }
        Ok(self.in_time(self.answered(bytes, origin))?.unwrap_or(Ok(None)))
    }

    fn answered(&self, bytes: &[u8], origin: &str) -> Validity<Option<Candidate>> {
        let answer = match self.validator.validate(Path::new(origin), bytes, false)? {
            Ok(input) => self.answer(&input, origin)?,
            Err(refusal) => Err(refusal),
        };
        Ok(match answer {
            Ok(Some(answer)) => {
                let mut candidate = self.stored(bytes, &answer.bytes, origin.into())?;
                candidate.counts = answer.counts;
                if answer.is_served {
                    self.served.note(&candidate.test);
                }
                Ok(Some(candidate))
            }
            Ok(None) => Ok(None),
            Err(refusal) => Err(refusal),
        })
    }

    pub(super) fn stored(&self, input: &[u8], answer: &[u8], origin: String) -> Result<Candidate> {
        let write = |content: &[u8]| -> Result<Pinned> {
            if content.len() as u64 <= SMALL_BYTES {
                return Ok(Pinned::in_memory(content));
            }
            let path = self.folder.path().join(self.candidates.fetch_add(1, Relaxed).to_string());
            fs::write(&path, content)
                .map_err(|error| files::io_error("write to", self.folder.path(), &error))?;
            Ok(Pinned::new(&path)?.0)
        };
        let (input, answer) = (write(input)?, write(answer)?);
        let test = Test { name: String::new(), group: self.group().map(Into::into), input, answer };
        Ok(Candidate { size: test.input.length, test, origin, recipe: None, counts: None })
    }

    /// `None` if time is up, or if the answer does not hold. A failure of the judge is an error, and
    /// no verdict. Any verdict but AC comes from an ordinary run.
    pub(super) fn run(
        &self,
        program: &Program,
        allowed: Allowed,
        test: &Test,
        pace: Pace,
    ) -> Result<Option<Run>> {
        let judge = self.judge()?;
        if pace == Pace::Quick
            && let Ok(Some(run)) = judge.quick_pass(program, test, allowed)
        {
            return Ok(Some(run));
        }
        let attempt = || {
            let (run, _) = judge.attempt(program, test, allowed)?;
            Ok((run.verdict == Verdict::Ac || self.confirm(test, "the search")?).then_some(run))
        };
        // The machine may have starved or killed it, and may not do so again.
        Ok(self.in_time(attempt().or_else(|_: anyhow::Error| attempt()))?.flatten())
    }

    /// What the program prints, unless it talks with an interactor or time is up.
    pub(super) fn output(
        &self,
        subject: &ProgramUnderTest,
        test: &Test,
    ) -> Result<Option<Vec<u8>>> {
        if !self.problem.task.has_output() {
            return Ok(None);
        }
        self.in_time(self.judge()?.output(&subject.program, test, subject.allowed))
    }

    /// A smaller input, found within `budget`, on which `judge` gives `verdict` too.
    pub(super) fn shrunk(
        &self,
        candidate: &Candidate,
        verdict: Verdict,
        budget: Budget,
        judge: impl Fn(&Test) -> Result<Option<Run>>,
    ) -> Result<Option<(Candidate, Run)>> {
        let Some(spec) = self.spec() else { return Ok(None) };
        // The shrinker also walks among inputs of one length, so its result need not be the last.
        let mut shortest: Vec<(Candidate, Run)> = Vec::new();
        let smallest = shrink(spec, &candidate.test.input.read()?, |bytes| {
            if budget.is_over() || self.is_out_of_time() {
                return ControlFlow::Break(());
            }
            // A candidate that cannot be judged is simply not taken.
            let smaller = self.candidate(bytes, &candidate.origin).ok().flatten();
            let judged = smaller.and_then(|smaller| Some((judge(&smaller.test).ok()??, smaller)));
            let Some((run, candidate)) = judged.filter(|(run, _)| run.verdict == verdict) else {
                return ControlFlow::Continue(false);
            };
            shortest
                .retain(|(earlier, _)| earlier.test.input.length <= candidate.test.input.length);
            shortest.push((candidate, run));
            ControlFlow::Continue(true)
        });
        let smallest = Digest::of(&smallest);
        Ok(shortest.into_iter().find(|(candidate, _)| candidate.test.input.sha256 == smallest))
    }

    pub(super) fn judge(&self) -> Result<CaseJudge<'_>> {
        CaseJudge::new(&self.rules, self.builder.runner())
    }
}
