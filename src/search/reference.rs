//! Answers the inputs of a search, and keeps those on which the reference itself fails.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use caseforge_generators::shrink;
use caseforge_validators::decode;

use super::candidate::save_new;
use super::context::SearchContext;
use super::{Budget, locked};
use crate::diagnostic::{Diagnostic, shown};
use crate::files::{self, Digest};
use crate::judge::results::Verdict;
use crate::roles::{Expected, Input, Refusal, Task, Validity};
use crate::run::Failure;
use crate::units::Time;

const SAVED_PREFIX: &str = "reference-fails";

/// The least time in which a failed reference may show its failure again.
const LEAST_RERUN: Duration = Duration::from_millis(500);

/// A valid input to which the reference gives no acceptable answer.
pub(crate) struct ReferenceFailure {
    /// JE if the checker fails on the answer.
    pub(crate) verdict: Verdict,
    pub(crate) message: String,
    pub(crate) origin: String,
    /// Its length before it was shrunk.
    pub(crate) first_length: u64,
    pub(crate) input: Vec<u8>,
    pub(crate) saved: Option<PathBuf>,
}

/// What the reference has done wrong so far.
#[derive(Default)]
pub(super) struct ReferenceLog {
    /// The one with the shortest input.
    failure: Mutex<Option<ReferenceFailure>>,
    /// The longest run that a deadline has cut short, and the origin of its input.
    longest_cut: Mutex<Option<(Duration, String)>>,
}

/// What the reference has made of an input.
pub(super) struct Answered {
    pub(super) bytes: Vec<u8>,
    /// Of its branches, if they were counted on the way.
    pub(super) counts: Option<Vec<u64>>,
    pub(super) is_served: bool,
}

enum Answer {
    Given(Answered),
    /// It breaks a promise, so the input is at fault and not the reference.
    Refused(Refusal),
    Failed(Verdict, String),
}

impl SearchContext<'_> {
    /// `None` if the reference fails, which [`Self::reference_failure`] then tells.
    pub(super) fn answer(&self, input: &Input<'_>, origin: &str) -> Validity<Option<Answered>> {
        let (task, start) = (self.problem.task.for_group(self.group()), Instant::now());
        if let Some(served) = self.served_answer(input, &task)? {
            match self.checked(input, served, &task, origin)? {
                Answer::Given(answer) => return Ok(Ok(Some(answer))),
                Answer::Refused(refusal) => return Ok(Err(refusal)),
                Answer::Failed(..) => {}
            }
        }
        self.ordinary_answer(input, origin, start)
    }

    /// `start` is when the reference was first given this input.
    pub(super) fn ordinary_answer(
        &self,
        input: &Input<'_>,
        origin: &str,
        start: Instant,
    ) -> Validity<Option<Answered>> {
        let (verdict, message) = match self.try_answer(input, origin, start)? {
            Answer::Given(answer) => return Ok(Ok(Some(answer))),
            Answer::Refused(refusal) => return Ok(Err(refusal)),
            Answer::Failed(verdict, message) => (verdict, message),
        };
        let (mut known, bytes) = (locked(&self.log.failure), &*input.bytes);
        if known.as_ref().is_none_or(|it| (bytes.len(), bytes) < (it.input.len(), &it.input)) {
            *known = Some(ReferenceFailure {
                verdict,
                message,
                origin: origin.into(),
                first_length: bytes.len() as u64,
                input: bytes.into(),
                saved: None,
            });
        }
        Ok(Ok(None))
    }

    /// The outer error is the machine's, or a program's that cannot be built.
    fn try_answer(&self, input: &Input<'_>, origin: &str, start: Instant) -> Result<Answer> {
        let task = self.problem.task.for_group(self.group());
        let answer = match self.problem.reference()?.answer(input, &task, b"") {
            Ok(answer) => answer,
            Err(error) if self.is_out_of_time() => {
                // A build that was cut is a diagnostic, and says nothing of this input.
                let cut = (!error.is::<Diagnostic>()).then(|| (start.elapsed(), origin.into()));
                let mut longest = locked(&self.log.longest_cut);
                *longest = longest.take().max(cut);
                return Err(error);
            }
            Err(error) => return self.blame(input, error, start.elapsed()),
        };
        self.checked(
            input,
            Answered { bytes: answer, counts: None, is_served: false },
            &task,
            origin,
        )
    }

    fn checked(
        &self,
        input: &Input<'_>,
        answer: Answered,
        task: &Task,
        origin: &str,
    ) -> Result<Answer> {
        // A checker need not know an answer that the statement rules out.
        if let Err(refusal) =
            self.validator.check_answer(origin.as_ref(), &input.bytes, &answer.bytes)?
        {
            return Ok(Answer::Refused(refusal));
        }
        let Some(checker) = task.checker_program().filter(|_| task.has_output()) else {
            return Ok(Answer::Given(answer));
        };
        let judged =
            task.check(|| Ok(&*input.bytes), &decode(&answer.bytes), &decode(&answer.bytes));
        Ok(match judged {
            Ok(judgement) if judgement.is_accepted() => Answer::Given(answer),
            Ok(judgement) => Answer::Failed(
                Verdict::Wa,
                format!("the checker refuses the reference's answer: {}", judgement.message),
            ),
            Err(error) if !error.is::<Diagnostic>() => return Err(error),
            Err(error) => {
                // It is no finding about this input if the checker does not compile.
                checker.program.built()?;
                Answer::Failed(Verdict::Je, format!("on the reference's answer, {error}"))
            }
        })
    }

    /// Judges the reference as a solution, which tells its own failure from the machine's.
    fn blame(&self, input: &Input<'_>, error: anyhow::Error, took: Duration) -> Result<Answer> {
        // Without an answer to compare with, WA means something only from an interactor.
        let is_well = |verdict| {
            verdict == Verdict::Ac || verdict == Verdict::Wa && self.problem.task.has_output()
        };
        let verdict = match self.problem.reference_path() {
            _ if error.is::<Diagnostic>() || error.is::<Failure>() => return Err(error),
            None => Verdict::Re,
            Some(path) => {
                let mut subject = self.subject(path)?;
                subject.allowed.time = subject.allowed.time.min(took.max(LEAST_RERUN));
                let candidate = self.stored(&input.bytes, b"", String::new())?;
                match self.judge()?.attempt(&subject.program, &candidate.test, subject.allowed) {
                    Ok((run, _)) if !is_well(run.verdict) => run.verdict,
                    Err(_) if self.is_out_of_time() && took > LEAST_RERUN => Verdict::Tle,
                    _ => return Err(error),
                }
            }
        };
        Ok(Answer::Failed(verdict, format!("{error:#}")))
    }

    pub(super) fn reference_verdict(&self) -> Option<Verdict> {
        locked(&self.log.failure).as_ref().map(|failure| failure.verdict)
    }

    /// The failure so far, shrunk within `budget`, and saved in `output` or the temporary folder.
    pub(super) fn reference_failure(
        &self,
        budget: Budget,
        output: Option<&Path>,
    ) -> Option<ReferenceFailure> {
        let mut failure = locked(&self.log.failure).take()?;
        if let Some(spec) = self.spec() {
            let mut messages = HashMap::new();
            budget.enforce(&self.context.deadline);
            let smallest = shrink(spec, &failure.input, |candidate| {
                if budget.is_over() {
                    return ControlFlow::Break(());
                }
                let valid = self.validator.validate(Path::new(""), candidate, false);
                let answer = valid
                    .ok()
                    .and_then(Result::ok)
                    .map(|it| self.try_answer(&it, "", Instant::now()));
                ControlFlow::Continue(match answer {
                    Some(Ok(Answer::Failed(verdict, message))) if verdict == failure.verdict => {
                        messages.insert(Digest::of(candidate), message);
                        true
                    }
                    _ => false,
                })
            });
            if let Some(message) = messages.remove(&Digest::of(&smallest)) {
                (failure.input, failure.message) = (smallest, message);
            }
        }
        // The report shows the input, so a folder that cannot be written must not hide it.
        failure.saved = save(&failure.input, output).ok();
        Some(failure)
    }

    /// An error if the reference may hang: it was cut short, but only after half of the `budget`
    /// or, being an accepted solution, after twice its time limit.
    pub(super) fn ensure_reference_kept_up(&self, budget: Budget) -> Result<()> {
        let cut = locked(&self.log.longest_cut).take();
        let (Some((took, origin)), Some(path)) = (cut, self.problem.reference_path()) else {
            return Ok(());
        };
        let limit = self.judge()?.allowed(self.source(path)?.language).time;
        let is_accepted = path.parent().is_some_and(|it| it.ends_with(Expected::Accepted.folder()));
        if took > budget.length / 2 || is_accepted && took > 2 * limit {
            bail!(budget.ran_out(&format!(
                "while the reference {} had been running for {} on the input from {origin}",
                shown(path),
                Time(took)
            )));
        }
        Ok(())
    }
}

fn save(input: &[u8], output: Option<&Path>) -> Result<PathBuf> {
    let folder = output.map_or_else(std::env::temp_dir, Into::into);
    let prefix = format!("{SAVED_PREFIX}-{:.8}", Digest::of(input).to_string());
    let earlier = folder.join(format!("{prefix}-01.in"));
    if earlier.is_file() && files::read(&earlier).is_ok_and(|bytes| bytes == input) {
        return Ok(earlier);
    }
    save_new(&folder, &prefix, "in", input)
}
