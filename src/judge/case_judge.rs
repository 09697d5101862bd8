//! Runs one program on one case, and gives the verdict.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::excerpt::Difference;
use super::results::{Run, Verdict};
use super::stderr_excerpt::StderrExcerpt;
use super::suite::{Suite, Test};
use crate::files::Digest;
use crate::roles::{Execution, Judgement, Task, Transcript};
use crate::run::{
    Capture, Counted, Ending, Failure, Job, Language, Limits, Outcome, Program, Runner, inherited,
};
use crate::units::{Size, Time};

/// A run is near the limit from this share of it. It is stopped at the next one, so that what
/// is merely slowed by its neighbours can be told from what is hopeless.
const NEAR_FROM: f64 = 0.9;
const NEAR_UP_TO: f64 = 1.5;

/// How much of a failed program's standard error is searched for the cause.
const STDERR_BYTES: usize = 256 << 10;

/// How much of its output is searched for a difference, unless the checker has read it all anyway.
const OUTPUT_BYTES: usize = 1 << 20;

pub(crate) struct CaseJudge<'a> {
    suite: &'a Suite,
    runner: &'a Runner,
    task_key: Digest,
    /// Covers what every run's verdict depends on. A search, which makes many judges, never asks.
    key: OnceLock<Digest>,
    /// Shared by all ordinary work, and taken whole for a repeat.
    machine: Arc<RwLock<()>>,
}

/// The limits of one language on the suite.
#[derive(Clone, Copy)]
pub(crate) struct Allowed {
    pub(crate) time: Duration,
    pub(crate) memory: u64,
}

impl<'a> CaseJudge<'a> {
    pub(crate) fn new(suite: &'a Suite, runner: &'a Runner) -> Result<Self> {
        Ok(Self {
            suite,
            runner,
            task_key: suite.task.key()?,
            key: OnceLock::new(),
            machine: crate::workers::machine_lock(),
        })
    }

    pub(crate) fn allowed(&self, language: &Language) -> Allowed {
        Allowed {
            time: language.time_limit(self.suite.time_limit.0),
            memory: language.memory_limit(self.suite.memory_limit.0),
        }
    }

    /// Everything but the program on which a run's verdict depends.
    pub(super) fn key(&self, test: &Test, allowed: Allowed) -> Digest {
        let limits =
            format!("{:?} {:?}", allowed.time, allowed.limits(self.suite.output_limit(test)));
        let has_own_jury = matches!(self.task(test), Cow::Owned(_));
        let group = test.group.as_deref().filter(|_| has_own_jury).unwrap_or_default();
        let key = self.key.get_or_init(|| {
            let (isolated, ceilings) = (self.runner.is_isolated(), inherited::memory_ceilings());
            let machine = format!("{} {isolated} {ceilings:?}", env!("CARGO_PKG_VERSION"));
            let machine = machine + if self.suite.keeps_transcripts { " transcripts" } else { "" };
            Digest::of_parts([machine.as_bytes(), self.task_key.as_ref()])
        });
        Digest::of_parts([
            key.as_ref(),
            group.as_bytes(),
            test.input.sha256.as_ref(),
            test.answer.sha256.as_ref(),
            limits.as_bytes(),
        ])
    }

    fn task(&self, test: &Test) -> Cow<'a, Task> {
        self.suite.task.for_group(test.group.as_deref())
    }

    /// Does work that must pause while a run is repeated alone.
    pub(super) fn beside_others<T>(&self, work: impl FnOnce() -> T) -> T {
        let _shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// The run, and whether it may be cached.
    pub(super) fn run(&self, program: &Program, test: &Test, allowed: Allowed) -> (Run, bool) {
        match self.steadiest(program, test, allowed) {
            Ok((mut run, outcome)) => {
                if self.suite.keeps_transcripts && run.verdict != Verdict::Ac {
                    let again = self.beside_others(|| self.transcript(program, test, allowed));
                    run.transcript = again.ok().flatten().map(Into::into);
                }
                // Sharing caches and cores raises CPU time, which may have tipped it over the limit.
                let is_crowded = outcome.waited > outcome.cpu / 2;
                let is_unsure = run.verdict == Verdict::Tle && !run.was_stopped() && is_crowded;
                let lasts = run.verdict != Verdict::Je && !is_unsure;
                (run, lasts)
            }
            Err(error) => {
                let message = Some(format!("{error:#}").into());
                (Run { verdict: Verdict::Je, message, ..Run::default() }, false)
            }
        }
    }

    fn steadiest(
        &self,
        program: &Program,
        test: &Test,
        allowed: Allowed,
    ) -> Result<(Run, Outcome)> {
        let first = self.beside_others(|| self.run_once(program, test, allowed));
        let is_unsure = match &first {
            Ok((run, outcome)) => run.killed || allowed.is_near(outcome),
            Err(error) => matches!(error.downcast_ref(), Some(Failure::Starved { .. })),
        };
        if !is_unsure {
            return first;
        }
        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        let second = self.run_once(program, test, allowed)?;
        // Noise only ever adds time, so the faster run is the truer one.
        let rank = |(run, _): &(Run, _)| (run.killed, run.verdict == Verdict::Tle, run.time_ms);
        let (run, outcome) =
            first.ok().filter(|first| rank(first) < rank(&second)).unwrap_or(second);
        Ok((Run { repeated: true, ..run }, outcome))
    }

    /// What a program prints for a case, whatever its verdict.
    pub(crate) fn output(
        &self,
        program: &Program,
        test: &Test,
        allowed: Allowed,
    ) -> Result<Vec<u8>> {
        let (scratch, stderr) = (self.runner.scratch()?, Capture::new()?);
        let job = program.job(scratch.path(), allowed.limits(self.suite.output_limit(test)));
        self.execute(&job, test, &stderr)?.output()
    }

    /// What a program and the jury tell each other on a case, unless it just prints an output.
    /// This takes a run of its own, since listening in would slow down the one that is judged.
    pub(crate) fn transcript(
        &self,
        program: &Program,
        test: &Test,
        allowed: Allowed,
    ) -> Result<Option<String>> {
        if self.suite.task.has_output() {
            return Ok(None);
        }
        let scratch = self.runner.scratch()?;
        let job = program.job(scratch.path(), allowed.limits(self.suite.output_limit(test)));
        let (input, answer) = (test.input.open()?, test.answer.read()?);
        let transcript = Transcript::of(&self.task(test), self.runner, &job, input, &answer)?;
        Ok(Some(transcript.abridged()))
    }

    /// How often each branch of a program runs on a case, if it gets to its end.
    pub(crate) fn counts(
        &self,
        counted: &Counted,
        test: &Test,
        allowed: Allowed,
    ) -> Result<Option<Vec<u64>>> {
        // Counting takes time of its own.
        let allowed = Allowed { time: 2 * allowed.time, ..allowed };
        let (mut stderr, mut earlier) = (Capture::new()?, Vec::new());
        if self.serve(&counted.program, test, allowed, &stderr)?.is_none() {
            stderr = Capture::new()?;
            let (scratch, limits) =
                (self.runner.scratch()?, allowed.limits(self.suite.output_limit(test)));
            let job = counted.program.job(scratch.path(), limits);
            earlier = self.execute(&job, test, &stderr)?.earlier_stderr;
        }
        let mut total = counted.counts(&stderr.tail(counted.report_length())?);
        for pass in earlier {
            let both = total.zip(counted.counts(&pass.tail(counted.report_length())?));
            total = both
                .map(|(sum, own)| sum.iter().zip(own).map(|(a, b)| a.saturating_add(b)).collect());
        }
        Ok(total)
    }

    /// The run, if a fork server shows that the program passes. Only [`Self::attempt`] can tell
    /// that it does not.
    pub(crate) fn quick_pass(
        &self,
        program: &Program,
        test: &Test,
        allowed: Allowed,
    ) -> Result<Option<Run>> {
        let Some(execution) = self.serve(program, test, allowed, &Capture::new()?)? else {
            return Ok(None);
        };
        let run = measured(&execution.outcome);
        let judgement =
            self.task(test).judge(&execution, || test.input.read(), &test.answer.read()?)?;
        Ok(judgement.is_accepted().then_some(run))
    }

    fn serve(
        &self,
        program: &Program,
        test: &Test,
        allowed: Allowed,
        stderr: &Capture,
    ) -> Result<Option<Execution>> {
        let limits = Limits { cpu: allowed.time, ..allowed.limits(self.suite.output_limit(test)) };
        let input = &test.input;
        self.task(test).serve(self.runner, program, limits, (input.length, || input.open()), stderr)
    }

    fn execute(&self, job: &Job, test: &Test, stderr: &Capture) -> Result<Execution> {
        self.task(test).run(self.runner, job, test.input.open()?, || test.answer.read(), stderr)
    }

    /// One run, which is not repeated. An error is the judge's.
    pub(crate) fn attempt(
        &self,
        program: &Program,
        test: &Test,
        allowed: Allowed,
    ) -> Result<(Run, Outcome)> {
        let (run, outcome) = self.run_once(program, test, allowed)?;
        ensure!(run.verdict != Verdict::Je, "{}", run.message.unwrap_or_default());
        Ok((run, outcome))
    }

    fn run_once(&self, program: &Program, test: &Test, allowed: Allowed) -> Result<(Run, Outcome)> {
        let limits = allowed.limits(self.suite.output_limit(test));
        let (scratch, stderr) = (self.runner.scratch()?, Capture::new()?);
        let execution = self.execute(&program.job(scratch.path(), limits), test, &stderr)?;
        let outcome = execution.outcome;
        let ended_well = outcome.ending == Ending::Exited(0) && outcome.cpu <= allowed.time;
        // There is a judgement only where it decides, and not the way in which the program ended.
        let judgement = (ended_well || execution.was_refused_first())
            .then(|| self.task(test).judge(&execution, || test.input.read(), &test.answer.read()?));

        let mut run = measured(&outcome);
        let judgement = judgement.transpose()?;
        if !judgement.as_ref().is_some_and(Judgement::is_accepted) {
            let text = String::from_utf8_lossy(&stderr.tail(STDERR_BYTES)?).into_owned();
            let excerpt = StderrExcerpt(program.without_paths(&text));
            let ending = outcome.ending;
            if self.suite.task.has_output() {
                let most = if judgement.is_some() { usize::MAX } else { OUTPUT_BYTES };
                let (output, place) = (
                    execution.start_of_output(most)?,
                    judgement.as_ref().and_then(|it| it.location.as_ref()),
                );
                run.difference = Some(Difference::of(&test.answer.read()?, &output, place).into());
            }
            run.partial =
                judgement.as_ref().map(|judgement| judgement.score).filter(|&score| score > 0.0);
            let is_out_of_memory =
                run.partial.is_none() && program.ran_out_of_memory(ending, &text);
            let lost_thread = ending == Ending::Exited(0) && program.has_crashed(ending, &text);
            let has_failed = ending != Ending::Exited(0) && judgement.is_none()
                || is_out_of_memory
                || lost_thread;
            let is_in_time = outcome.cpu <= allowed.time;
            run.killed = ending.is_kill() && judgement.is_none() && is_in_time;
            let limit = inherited::suspect(limits, ending).filter(|_| has_failed && is_in_time);
            let (verdict, message) = match (limit, judgement) {
                (Some(limit), _) => (Verdict::Je, excerpt.after(&limit)),
                _ if run.killed => (
                    Verdict::Je,
                    format!(
                        "{ending} came from outside, as it does when the machine runs out of memory; try fewer --jobs"
                    ),
                ),
                _ if is_out_of_memory => (
                    Verdict::Mle,
                    excerpt.after(&format!("ran out of its {} of memory", Size(allowed.memory))),
                ),
                (_, Some(judgement)) => {
                    (Verdict::Wa, wrong_answer(judgement, lost_thread.then_some(&excerpt)))
                }
                (_, None) => allowed.failure(&outcome, limits, &excerpt),
            };
            (run.verdict, run.message) = (verdict, Some(message.into()));
        }
        Ok((run, outcome))
    }
}

/// An accepted run with these figures.
fn measured(outcome: &Outcome) -> Run {
    Run {
        time_ms: outcome.cpu.as_millis().try_into().unwrap_or(u32::MAX),
        memory_kib: (outcome.memory / 1024).try_into().unwrap_or(u32::MAX),
        ending: Some(outcome.ending).filter(|&ending| ending != Ending::Exited(0)),
        ..Run::default()
    }
}

/// A thread that dies leaves the exit status 0, and its report in `crash`.
pub(super) fn wrong_answer(judgement: Judgement, crash: Option<&StderrExcerpt>) -> String {
    let message = match judgement.location {
        Some(location) => format!("{location}: {}", judgement.message),
        None => judgement.message,
    };
    crash.map_or(message.clone(), |report| report.after(&format!("{message}; a thread failed")))
}

impl Allowed {
    fn limits(self, output: u64) -> Limits {
        let wall = 3 * self.time + Duration::from_secs(2);
        Limits { cpu: self.time.mul_f64(NEAR_UP_TO), wall, memory: self.memory, output }
    }

    /// The verdict of a run that did not end well.
    fn failure(
        self,
        outcome: &Outcome,
        limits: Limits,
        excerpt: &StderrExcerpt,
    ) -> (Verdict, String) {
        let (cpu, limit) = (Time(outcome.cpu), Time(self.time));
        let stopped = || format!("stopped after {cpu} of CPU time; the limit is {limit}");
        match outcome.ending {
            Ending::CpuLimit => (Verdict::Tle, stopped()),
            Ending::WallLimit if outcome.cpu > self.time => (Verdict::Tle, stopped()),
            _ if outcome.cpu > self.time => {
                (Verdict::Tle, format!("took {cpu} of CPU time; the limit is {limit}"))
            }
            Ending::WallLimit => (
                Verdict::Tle,
                format!(
                    "still waiting or asleep after {}, with {cpu} of CPU time",
                    Time(limits.wall)
                ),
            ),
            Ending::MemoryLimit => {
                (Verdict::Mle, format!("used more than {} of memory", Size(self.memory)))
            }
            Ending::OutputLimit => {
                (Verdict::Ole, format!("wrote more than {}", Size(limits.output)))
            }
            crash @ (Ending::Exited(_) | Ending::Signalled(_)) => {
                (Verdict::Re, excerpt.after(&crash.to_string()))
            }
        }
    }

    /// Whether the load on the machine may have decided the verdict.
    fn is_near(self, outcome: &Outcome) -> bool {
        match outcome.ending {
            Ending::CpuLimit => false,
            _ => outcome.cpu >= self.time.mul_f64(NEAR_FROM),
        }
    }
}
