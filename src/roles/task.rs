//! The kinds of task: how a solution meets a case, and who decides whether it is right.

use std::borrow::Cow;
use std::fs::File;
use std::os::fd::AsFd;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::checker::compare;
use super::interaction::Interaction;
use super::{Checker, Comparison, Judgement, NamedFiles, OutputValidator, Protocol, Tool};
use crate::diagnostic::shown;
use crate::files::Digest;
use crate::run::{Capture, Grader, Job, Limits, Outcome, Program, Runner, Streams};

/// On a longer input, starting a program is a small part of its run.
const MOST_SERVED_BYTES: u64 = 64 << 10;

/// `P` is a program: a tool here, and its sources in a package.
#[derive(Clone)]
pub(crate) struct Task<P = Arc<Tool>> {
    pub(crate) kind: TaskKind<P>,
    /// What every solution is built with.
    pub(crate) grader: Option<Arc<Grader>>,
    pub(crate) files: NamedFiles,
    /// How often a solution runs on one case, at most.
    pub(crate) passes: u32,
    /// Whether contestants hand in outputs, and not programs.
    pub(crate) is_output_only: bool,
}

#[derive(Clone)]
pub(crate) enum TaskKind<P = Arc<Tool>> {
    /// The solution reads the input, and prints an output for the checker.
    Batch(Checker<P>),
    /// The solution talks with the interactor. A checker may then read what the interactor wrote.
    Interactive { interactor: OutputValidator<P>, checker: Option<OutputValidator<P>> },
}

/// What came of running a solution on a case.
pub(crate) struct Execution {
    pub(crate) outcome: Outcome,
    pub(super) product: Product,
    /// That of each pass but the last.
    pub(crate) earlier_stderr: Vec<Capture>,
}

pub(super) enum Product {
    Output(Capture),
    /// The content of the named output file.
    File(Vec<u8>),
    NoFile(Judgement),
    /// Of the last pass.
    Interaction(Interaction),
}

impl<P> Default for Task<P> {
    fn default() -> Self {
        Self::new(Comparison::default().into(), None)
    }
}

impl<P> TaskKind<P> {
    pub(crate) fn new(checker: Checker<P>, interactor: Option<OutputValidator<P>>) -> Self {
        let Some(interactor) = interactor else { return Self::Batch(checker) };
        // Only a program reads what an interactor leaves.
        let checker = if let Checker::Program(program) = checker { Some(program) } else { None };
        Self::Interactive { interactor, checker }
    }
}

impl<P> Task<P> {
    pub(crate) fn new(checker: Checker<P>, interactor: Option<OutputValidator<P>>) -> Self {
        let (kind, files) = (TaskKind::new(checker, interactor), NamedFiles::default());
        Self { kind, grader: None, files, passes: 1, is_output_only: false }
    }

    /// The same rules with other programs to decide.
    pub(crate) fn with_kind<Q>(&self, kind: TaskKind<Q>) -> Task<Q> {
        let Self { grader, files, passes, is_output_only, .. } = self;
        Task {
            kind,
            grader: grader.clone(),
            files: files.clone(),
            passes: *passes,
            is_output_only: *is_output_only,
        }
    }

    pub(crate) fn set_checker(&mut self, checker: Checker<P>) {
        let nothing = TaskKind::Batch(Comparison::default().into());
        self.kind = match std::mem::replace(&mut self.kind, nothing) {
            TaskKind::Batch(_) => TaskKind::Batch(checker),
            TaskKind::Interactive { interactor, .. } => TaskKind::new(checker, Some(interactor)),
        };
    }

    /// Whether a solution is a whole program that runs once, on its standard streams.
    pub(crate) fn is_plain(&self) -> bool {
        self.grader.is_none()
            && self.files.are_streams()
            && self.passes == 1
            && !self.is_output_only
    }

    /// Refuses settings that do not go together.
    pub(crate) fn ensure_sound(&self) -> Result<()> {
        let first = self.programs().next().map(|it| it.protocol);
        ensure!(
            self.passes == 1 || self.is_interactive() || first == Some(Protocol::Kattis),
            "`passes` needs a program that makes the next input: an interactor, or a checker with protocol = \"kattis\""
        );
        ensure!(
            self.files.are_streams() || self.has_output(),
            "`input_file` and `output_file` go with neither an interactor nor `passes`; leave them out"
        );
        ensure!(
            !self.is_output_only || self.has_output() && self.grader.is_none(),
            "`output_only` goes with no interactor, `passes` or grader; leave one of them out"
        );
        for name in self.files.input.iter().chain(&self.files.output) {
            let is_plain = |symbol: char| symbol.is_ascii_alphanumeric() || "._-".contains(symbol);
            ensure!(
                name.chars().all(is_plain)
                    && !name.starts_with('.')
                    && (1..=100).contains(&name.len()),
                "expected a file name of letters, digits, `.`, `_` and `-`, found {name:?}"
            );
        }
        ensure!(
            self.files.are_streams() || self.files.input != self.files.output,
            "`input_file` and `output_file` are the same; give one another name"
        );
        Ok(())
    }

    pub(crate) fn interactor(&self) -> Option<&OutputValidator<P>> {
        match &self.kind {
            TaskKind::Batch(_) => None,
            TaskKind::Interactive { interactor, .. } => Some(interactor),
        }
    }

    pub(crate) fn is_interactive(&self) -> bool {
        self.interactor().is_some()
    }

    /// What the program that decides first is called.
    pub(crate) fn first_role(&self) -> &'static str {
        if self.is_interactive() { "interactor" } else { "checker" }
    }

    /// Whether a solution prints an output, which the answer alone can be compared with. If not,
    /// an answer is right if the reference passes with it.
    pub(crate) fn has_output(&self) -> bool {
        !self.is_interactive() && self.passes == 1
    }

    /// The checker, unless it is built in.
    pub(crate) fn checker_program(&self) -> Option<&OutputValidator<P>> {
        match &self.kind {
            TaskKind::Batch(Checker::BuiltIn { .. }) => None,
            TaskKind::Batch(Checker::Program(checker)) => Some(checker),
            TaskKind::Interactive { checker, .. } => checker.as_ref(),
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
        let own = match &self.kind {
            TaskKind::Batch(Checker::BuiltIn { by_group, .. }) => {
                group.and_then(|group| by_group.get(group)).map(|&own| TaskKind::Batch(own.into()))
            }
            TaskKind::Batch(Checker::Program(checker)) => {
                of_checker(checker).map(|own| TaskKind::Batch(Checker::Program(own)))
            }
            TaskKind::Interactive { interactor, checker } => {
                let own_interactor = group.and_then(|group| interactor.for_group(group, false));
                let own_checker = checker.as_ref().and_then(of_checker);
                (own_interactor.is_some() || own_checker.is_some()).then(|| TaskKind::Interactive {
                    interactor: own_interactor.unwrap_or_else(|| interactor.clone()),
                    checker: own_checker.or_else(|| checker.clone()),
                })
            }
        };
        own.map_or(Cow::Borrowed(self), |kind| Cow::Owned(self.with_kind(kind)))
    }

    pub(crate) fn key(&self) -> Result<Digest> {
        self.key_by(Tool::key)
    }

    /// The same without the compilers, so that it is the same on every machine.
    pub(crate) fn source_key(&self) -> Result<Digest> {
        self.key_by(Tool::source_key)
    }

    fn key_by(&self, tool_key: fn(&Tool) -> Result<Digest>) -> Result<Digest> {
        let checker = match (&self.kind, self.checker_program()) {
            (TaskKind::Batch(Checker::BuiltIn { usual, by_group }), _) => {
                let groups = by_group.iter().map(|(name, own)| format!("\n{name} {own}"));
                Digest::of(format!("{usual}{}", groups.collect::<String>()).as_bytes())
            }
            (_, Some(checker)) => checker.key(tool_key)?,
            (_, None) => Digest::of(Comparison::default().to_string().as_bytes()),
        };
        let interactor = self.interactor().map(|program| program.key(tool_key)).transpose()?;
        let rules = format!("{:?} {} {}", self.files, self.passes, self.is_output_only);
        let rules = (!self.is_plain()).then(|| Digest::of(rules.as_bytes()));
        let grader = self.grader.as_deref().map(Grader::key);
        Ok(Digest::of_parts([Some(checker), interactor, rules, grader].into_iter().flatten()))
    }

    /// Of what decides first.
    pub(crate) fn name(&self) -> String {
        match &self.kind {
            TaskKind::Batch(Checker::BuiltIn { usual, .. }) => usual.to_string(),
            TaskKind::Batch(Checker::Program(first))
            | TaskKind::Interactive { interactor: first, .. } => shown(&first.program.path),
        }
    }

    /// Runs a solution on a case. `answer` is asked for only if the jury is to see it meanwhile.
    pub(crate) fn run<A: AsRef<[u8]>>(
        &self,
        runner: &Runner,
        job: &Job,
        input: File,
        answer: impl FnOnce() -> Result<A>,
        stderr: &Capture,
    ) -> Result<Execution> {
        if !self.has_output() {
            return self.run_passes(runner, job, input, answer()?.as_ref(), stderr, None);
        }
        let (outcome, product) = self.files.run(runner, job, input, stderr)?;
        Ok(Execution { outcome, product, earlier_stderr: Vec::new() })
    }

    /// Whether a fork server can run this solution. Its copies have their three streams, and no
    /// files, arguments or partner.
    pub(crate) fn can_serve(&self, runner: &Runner, program: &Program) -> bool {
        self.has_output() && self.files.are_streams() && runner.can_serve(program)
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
        let product = Product::Output(stdout);
        Ok(outcome.map(|outcome| Execution { outcome, product, earlier_stderr: Vec::new() }))
    }

    /// Whether an execution was right. `input` is asked for only if a checker reads it.
    pub(crate) fn judge<I: AsRef<[u8]>>(
        &self,
        execution: &Execution,
        input: impl FnOnce() -> Result<I>,
        answer: &[u8],
    ) -> Result<Judgement> {
        let has_later_checker = self.is_interactive() && self.checker_program().is_some();
        match &execution.product {
            Product::NoFile(judgement) => Ok(judgement.clone()),
            Product::Interaction(Interaction { judgement, .. })
                if !judgement.is_accepted() || !has_later_checker =>
            {
                Ok(judgement.clone())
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
        match self.has_output() {
            true => self.check(|| Ok(input), first, second),
            false => Ok(compare(Comparison::default(), first, second)),
        }
    }

    /// Whether an output is right. An error is the checker's own failure.
    pub(crate) fn check<I: AsRef<[u8]>>(
        &self,
        input: impl FnOnce() -> Result<I>,
        answer: &[u8],
        output: &[u8],
    ) -> Result<Judgement> {
        match (&self.kind, self.checker_program()) {
            (_, Some(checker)) => checker.check(input()?.as_ref(), answer, output),
            (TaskKind::Batch(Checker::BuiltIn { usual, .. }), _) => {
                Ok(compare(*usual, answer, output))
            }
            (_, None) => Ok(compare(Comparison::default(), answer, output)),
        }
    }
}

impl Execution {
    /// What the solution printed, or what a testlib interactor wrote for the checker.
    pub(crate) fn output(&self) -> Result<Vec<u8>> {
        self.start_of_output(usize::MAX)
    }

    pub(crate) fn start_of_output(&self, most: usize) -> Result<Vec<u8>> {
        match &self.product {
            Product::Output(stdout) => stdout.head(most),
            Product::NoFile(_) => Ok(Vec::new()),
            Product::File(bytes) | Product::Interaction(Interaction { written: bytes, .. }) => {
                Ok(bytes[..bytes.len().min(most)].into())
            }
        }
    }

    /// Why it is wrong, if that is known before any output is checked.
    pub(crate) fn refusal(&self) -> Option<&Judgement> {
        let (Product::Interaction(Interaction { judgement, .. }) | Product::NoFile(judgement)) =
            &self.product
        else {
            return None;
        };
        Some(judgement).filter(|judgement| !judgement.is_accepted())
    }

    /// Whether an interactor refused what it had read, before the solution was gone.
    pub(crate) fn was_refused_first(&self) -> bool {
        self.outcome.outlived_partner && self.refusal().is_some_and(|it| it.score == 0.0)
    }
}
