//! The kinds of task: how a solution meets a case, and who decides whether it is right.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::os::fd::AsFd;
use std::sync::Arc;

use anyhow::Result;

use super::checker::compare;
use super::interaction::Interaction;
use super::{Checker, Comparison, Judgement, OutputValidator, Tool};
use crate::diagnostic::shown;
use crate::files::Digest;
use crate::run::{Capture, Job, Limits, Outcome, Pipes, Program, Runner, Streams};

/// On a longer input, starting a program is a small part of its run.
const MOST_SERVED_BYTES: u64 = 64 << 10;

/// `P` is a program: a tool here, and its sources in a package.
#[derive(Clone)]
pub(crate) enum Task<P = Arc<Tool>> {
    /// The solution reads the input, and prints an output for the checker.
    Batch(Checker<P>),
    /// The solution talks with the interactor. A checker may then read what the interactor wrote.
    Interactive { interactor: OutputValidator<P>, checker: Option<OutputValidator<P>> },
}

/// What came of running a solution on a case.
pub(crate) struct Execution {
    pub(crate) outcome: Outcome,
    product: Product,
}

enum Product {
    Output(Capture),
    Interaction(Interaction),
}

impl<P> Default for Task<P> {
    fn default() -> Self {
        Self::Batch(Comparison::default().into())
    }
}

impl<P> Task<P> {
    pub(crate) fn new(checker: Checker<P>, interactor: Option<OutputValidator<P>>) -> Self {
        let Some(interactor) = interactor else { return Self::Batch(checker) };
        // Only a program reads what an interactor leaves.
        let checker = if let Checker::Program(program) = checker { Some(program) } else { None };
        Self::Interactive { interactor, checker }
    }

    pub(crate) fn set_checker(&mut self, checker: Checker<P>) {
        *self = match std::mem::take(self) {
            Self::Batch(_) => Self::Batch(checker),
            Self::Interactive { interactor, .. } => Self::new(checker, Some(interactor)),
        };
    }

    pub(crate) fn interactor(&self) -> Option<&OutputValidator<P>> {
        match self {
            Self::Batch(_) => None,
            Self::Interactive { interactor, .. } => Some(interactor),
        }
    }

    pub(crate) fn is_interactive(&self) -> bool {
        self.interactor().is_some()
    }

    /// Whether a solution prints an output, which the answer alone can be compared with. If not,
    /// an answer is right if the reference passes with it.
    pub(crate) fn has_output(&self) -> bool {
        matches!(self, Self::Batch(_))
    }

    /// The checker, unless it is built in.
    pub(crate) fn checker_program(&self) -> Option<&OutputValidator<P>> {
        match self {
            Self::Batch(Checker::BuiltIn { .. }) => None,
            Self::Batch(Checker::Program(checker)) => Some(checker),
            Self::Interactive { checker, .. } => checker.as_ref(),
        }
    }

    /// Those that decide, in the order in which they run. Without any, an answer is an output.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &OutputValidator<P>> {
        self.interactor().into_iter().chain(self.checker_program())
    }
}

impl Task {
    /// The task of a group's cases. It is borrowed unless the group may make a difference.
    pub(crate) fn for_group(&self, group: Option<&str>) -> Cow<'_, Self> {
        // A source that cannot be read is reported when it is run.
        let of_checker =
            |it: &OutputValidator| it.for_group(group?, it.takes_group().unwrap_or_default());
        let own = match self {
            Self::Batch(Checker::BuiltIn { by_group, .. }) => {
                group.and_then(|group| by_group.get(group)).map(|&own| Self::Batch(own.into()))
            }
            Self::Batch(Checker::Program(checker)) => {
                of_checker(checker).map(|own| Self::Batch(Checker::Program(own)))
            }
            Self::Interactive { interactor, checker } => {
                let own_interactor = group.and_then(|group| interactor.for_group(group, false));
                let own_checker = checker.as_ref().and_then(of_checker);
                (own_interactor.is_some() || own_checker.is_some()).then(|| Self::Interactive {
                    interactor: own_interactor.unwrap_or_else(|| interactor.clone()),
                    checker: own_checker.or_else(|| checker.clone()),
                })
            }
        };
        own.map_or(Cow::Borrowed(self), Cow::Owned)
    }

    pub(crate) fn key(&self) -> Result<Digest> {
        self.key_by(Tool::key)
    }

    /// The same without the compilers, so that it is the same on every machine.
    pub(crate) fn source_key(&self) -> Result<Digest> {
        self.key_by(Tool::source_key)
    }

    fn key_by(&self, tool_key: fn(&Tool) -> Result<Digest>) -> Result<Digest> {
        let checker = match (self, self.checker_program()) {
            (Self::Batch(Checker::BuiltIn { usual, by_group }), _) => {
                let groups = by_group.iter().map(|(name, own)| format!("\n{name} {own}"));
                Digest::of(format!("{usual}{}", groups.collect::<String>()).as_bytes())
            }
            (_, Some(checker)) => checker.key(tool_key)?,
            (_, None) => Digest::of(Comparison::default().to_string().as_bytes()),
        };
        let interactor = self.interactor().map(|program| program.key(tool_key)).transpose()?;
        Ok(Digest::of_parts([checker].into_iter().chain(interactor)))
    }

    /// Of what decides first.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Batch(Checker::BuiltIn { usual, .. }) => usual.to_string(),
            Self::Batch(Checker::Program(first)) | Self::Interactive { interactor: first, .. } => {
                shown(&first.program.path)
            }
        }
    }

    /// Runs a solution on a case. `answer` is asked for only if an interactor is to see it.
    pub(crate) fn run<A: AsRef<[u8]>>(
        &self,
        runner: &Runner,
        job: &Job,
        mut input: File,
        answer: impl FnOnce() -> Result<A>,
        stderr: &Capture,
    ) -> Result<Execution> {
        let stderr = stderr.as_fd();
        match self {
            Self::Batch(_) => {
                let stdout = Capture::new()?;
                let streams = Streams { stdin: input.as_fd(), stdout: stdout.as_fd(), stderr };
                Ok(Execution {
                    outcome: runner.run(job, streams)?,
                    product: Product::Output(stdout),
                })
            }
            Self::Interactive { interactor, .. } => {
                let mut bytes = Vec::new();
                input.read_to_end(&mut bytes)?;
                let solution = |pipes: Pipes<'_>| runner.talk(job, pipes, stderr);
                let (outcome, interaction) =
                    interactor.interact(&bytes, answer()?.as_ref(), job.limits.wall, solution)?;
                Ok(Execution { outcome, product: Product::Interaction(interaction) })
            }
        }
    }

    /// Whether a fork server can run this solution. Its copies have their three streams, and no
    /// files, arguments or partner.
    pub(crate) fn can_serve(&self, runner: &Runner, program: &Program) -> bool {
        match self {
            Self::Batch(_) => runner.can_serve(program),
            Self::Interactive { .. } => false,
        }
    }

    /// A cheap [`Self::run`] on an input of this `length`, if the solution can be served and ends
    /// well. After `None`, make an ordinary run with a new `stderr`.
    pub(crate) fn serve(
        &self,
        runner: &Runner,
        program: &Program,
        limits: Limits,
        (length, input): (u64, impl FnOnce() -> Result<File>),
        stderr: &Capture,
    ) -> Result<Option<Execution>> {
        if length > MOST_SERVED_BYTES || !self.can_serve(runner, program) {
            return Ok(None);
        }
        let (input, stdout) = (input()?, Capture::new()?);
        let streams =
            Streams { stdin: input.as_fd(), stdout: stdout.as_fd(), stderr: stderr.as_fd() };
        let outcome = runner.serve(program, limits, streams)?;
        Ok(outcome.map(|outcome| Execution { outcome, product: Product::Output(stdout) }))
    }

    /// Whether an execution was right. `input` is asked for only if a checker reads it.
    pub(crate) fn judge<I: AsRef<[u8]>>(
        &self,
        execution: Execution,
        input: impl FnOnce() -> Result<I>,
        answer: &[u8],
    ) -> Result<Judgement> {
        match execution.product {
            Product::Interaction(Interaction { judgement, .. })
                if !judgement.is_accepted() || self.checker_program().is_none() =>
            {
                Ok(judgement)
            }
            _ => self.check(input, answer, &execution.output()?),
        }
    }

    /// Whether the `second` answer of a case is right by the `first`.
    pub(crate) fn check_answer(
        &self,
        input: &[u8],
        first: &[u8],
        second: &[u8],
    ) -> Result<Judgement> {
        match self {
            Self::Batch(_) => self.check(|| Ok(input), first, second),
            Self::Interactive { .. } => Ok(compare(Comparison::default(), first, second)),
        }
    }

    /// Whether an output is right. An error is the checker's own failure.
    pub(crate) fn check<I: AsRef<[u8]>>(
        &self,
        input: impl FnOnce() -> Result<I>,
        answer: &[u8],
        output: &[u8],
    ) -> Result<Judgement> {
        match (self, self.checker_program()) {
            (_, Some(checker)) => checker.check(input()?.as_ref(), answer, output),
            (Self::Batch(Checker::BuiltIn { usual, .. }), _) => Ok(compare(*usual, answer, output)),
            (_, None) => Ok(compare(Comparison::default(), answer, output)),
        }
    }
}

impl Execution {
    /// What the solution printed, or what a testlib interactor wrote for the checker.
    pub(crate) fn output(self) -> Result<Vec<u8>> {
        match self.product {
            Product::Output(stdout) => stdout.bytes(),
            Product::Interaction(interaction) => Ok(interaction.written),
        }
    }

    /// Why an interactor has not accepted it, if there is one.
    pub(crate) fn refusal(&self) -> Option<&Judgement> {
        let Product::Interaction(Interaction { judgement, .. }) = &self.product else {
            return None;
        };
        Some(judgement).filter(|judgement| !judgement.is_accepted())
    }

    /// Whether an interactor refused what it had read, before the solution was gone.
    pub(crate) fn was_refused_first(&self) -> bool {
        self.outcome.outlived_partner && self.refusal().is_some_and(|it| it.score == 0.0)
    }
}
