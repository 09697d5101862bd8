//! Makes one case: generates, validates and solves it, as far as that is not known already.
//!
//! The cache remembers, for each step, the SHA-256 of its result under a key of all that it
//! depends on. The bytes themselves are found by that sum among the dataset's own files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::draw::{self, Admitted};
use super::install::Installer;
use super::{FileResult, Status, Step};
use crate::cache::Memo;
use crate::diagnostic::Diagnostic;
use crate::files::Digest;
use crate::files::pairs::has_extension;
use crate::files::text::normalized;
use crate::problem::Problem;
use crate::problem::dataset::Entry;
use crate::problem::groups::SAMPLE_GROUP;
use crate::problem::plan::{CaseSource, Plan, PlannedCase};
use crate::roles::{Input, Task};

const MEMO_KIND: &str = "steps-2";
const DROPPED_KIND: &str = "dropped-recipes-1";

/// The inner error says why a recipe of the default plan is dropped.
pub(super) type OrDropped<T> = Step<Result<T, String>>;

pub(super) struct CaseMaker<'a> {
    problem: &'a Problem,
    installer: &'a Installer<'a>,
    memo: Memo<Digest>,
    dropped: Memo<String>,
}

impl<'a> CaseMaker<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        plan: &Plan,
        installer: &'a Installer<'a>,
        fresh: bool,
    ) -> Result<Self> {
        if plan.cases.iter().any(
            |case| !matches!(&case.source, CaseSource::Typed { answers, .. } if !answers.is_empty()),
        ) {
            problem.reference()?;
        }
        let (memo, dropped) = (steps(installer.folder, fresh), dropped(problem, fresh));
        Ok(Self { problem, installer, memo, dropped })
    }

    pub(super) fn case(&self, case: &PlannedCase) -> OrDropped<(Entry, FileResult)> {
        let path = self.installer.folder.join(format!("{}.in", case.name));
        let failed = |error| failure(case, &path, error);
        self.problem.context().deadline.ensure_time().map_err(failed)?;
        let (seed, key) = (case.source.seed(), input_key(self.problem, case).map_err(failed)?);
        let (input, input_sha256, output) = match key.and_then(|key| self.recall(key)) {
            Some((bytes, sum)) => (Input::unread(bytes), sum, None),
            None => match input_unless_dropped(self.problem, case, &path, &self.dropped)? {
                Ok((input, output)) => {
                    let sum = self.remember(key, &input.bytes);
                    (input, sum, output)
                }
                Err(why) => return Ok(Err(why)),
            },
        };
        let (answer, answer_sha256) = self.answer(case, &path, &input, input_sha256, output)?;
        let entry = Entry {
            name: case.name.clone(),
            group: case.group.clone(),
            recipe: case.source.describe(),
            run_seed: case.run_seed,
            seed,
            input_sha256,
            answer_sha256,
            extra: case.extra,
        };
        let status = self.installer.stage(&entry, [&input.bytes, &answer]).map_err(failed)?;
        Ok(Ok((entry, FileResult::plain(path, status).with_warning(input.forgiven))))
    }

    /// A typed answer is kept, once the reference has agreed with it. `output` is the reference's,
    /// where the drawing has needed it.
    fn answer(
        &self,
        case: &PlannedCase,
        path: &Path,
        input: &Input<'_>,
        input_sha256: Digest,
        output: Option<Vec<u8>>,
    ) -> Step<(Vec<u8>, Digest)> {
        let failed = |error| failure(case, path, error);
        let typed = typed_answer(self.problem, case, &input.bytes).map_err(failed)?;
        let known = typed.as_ref().map_or(&[][..], |(_, bytes)| bytes);
        let check = |answer: &[u8]| check_typed(self.problem, case, &input.bytes, answer);
        let Ok(reference) = self.problem.reference() else {
            check(known)?;
            return Ok((known.into(), Digest::of(known)));
        };
        let task = &*self.problem.task.for_group(Some(&case.group));
        let is_judged = typed.is_some() || !task.has_output();
        let task_key = is_judged.then(|| task.key()).transpose().map_err(failed)?;
        let keys = [
            Some(reference.key().map_err(failed)?),
            Some(input_sha256),
            task_key,
            typed.as_ref().map(|_| Digest::of(known)),
            self.problem.validator(Some(&case.group)).answer_key(),
        ];
        let key = Digest::of_parts(keys.iter().flatten());
        if let Some(recalled) = self.recall(key) {
            return Ok(recalled);
        }
        let computed = output.map_or_else(|| reference.answer(input, task, known), Ok);
        let computed = computed.map_err(failed)?;
        check(&computed)?;
        let Some((typed_path, typed)) = typed else {
            let sum = self.remember(Some(key), &computed);
            return Ok((computed, sum));
        };
        if task.has_output() {
            let is_output = must_be_output(task, &case.group, &typed_path);
            let (answer, output) =
                if is_output { (&computed, &typed) } else { (&typed, &computed) };
            let help = "this file or the reference solution is wrong";
            super::compare(task, &typed_path, &input.bytes, answer, output, help).map_err(
                |wrong| match wrong.detail {
                    Some(detail) if !is_output => {
                        FileResult::of(wrong.status, Diagnostic { location: None, ..*detail })
                    }
                    _ => wrong,
                },
            )?;
        }
        let sum = self.remember(Some(key), &typed);
        Ok((typed, sum))
    }

    fn recall(&self, key: Digest) -> Option<(Vec<u8>, Digest)> {
        let sum = *self.memo.get(key)?;
        Some((self.installer.find(sum)?, sum))
    }

    fn remember(&self, key: Option<Digest>, bytes: &[u8]) -> Digest {
        let sum = Digest::of(bytes);
        if let Some(key) = key {
            self.memo.remember(key, &sum);
        }
        sum
    }
}

/// What is known of the steps that made the cases of a folder.
pub(super) fn steps(folder: &Path, fresh: bool) -> Memo<Digest> {
    let version = env!("CARGO_PKG_VERSION").as_bytes();
    let name = Digest::of_parts([version, Digest::of_place(folder).as_ref()]);
    Memo::open(MEMO_KIND, name, fresh)
}

/// Why recipes were dropped, by [`input_key`]. To find that out again would take all of the draws.
pub(super) fn dropped(problem: &Problem, fresh: bool) -> Memo<String> {
    let version = env!("CARGO_PKG_VERSION").as_bytes();
    Memo::open(DROPPED_KIND, Digest::of_parts([version, problem.place().as_ref()]), fresh)
}

/// Covers all that a generated, valid input depends on.
pub(super) fn input_key(problem: &Problem, case: &PlannedCase) -> Result<Option<Digest>> {
    let CaseSource::Generated { generator, seed, .. } = &case.source else { return Ok(None) };
    let rules = problem.validator(Some(&case.group));
    // Under a promise about the answer, the reference decides which draw is taken.
    let asks = rules.answer_key().is_some() || generator.recipe.wanted_answer().is_some();
    let reference = asks.then(|| problem.reference()?.key()).transpose()?;
    Ok(Some(Digest::of_parts([generator.key(*seed)?, rules.key()?].into_iter().chain(reference))))
}

/// In UTF-8, with every line ended by LF. Of two answers, the second must be right by the first.
pub(super) fn typed_answer(
    problem: &Problem,
    case: &PlannedCase,
    input: &[u8],
) -> Result<Option<(PathBuf, Vec<u8>)>> {
    let CaseSource::Typed { answers, .. } = &case.source else { return Ok(None) };
    let Some((first, others)) = answers.split_first() else { return Ok(None) };
    let (path, bytes) = problem.file(first)?;
    for other in others {
        let (other_path, other) = problem.file(other)?;
        let task = problem.task.for_group(Some(&case.group));
        super::ensure_answers_agree(&task, input, [(&path, &bytes), (&other_path, &other)])?;
    }
    let mut text = normalized(&bytes).into_owned();
    text.extend(text.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
    Ok(Some((path, text)))
}

/// A sample's answer is shown to contestants, so it must itself be a right output. Any other typed
/// answer, and a `.ans` for an outside checker, may be no more than a hint for the checker.
pub(super) fn must_be_output(task: &Task, group: &str, typed: &Path) -> bool {
    let may_be_hint = task.checker_program().is_some() && has_extension(typed, "ans");
    group == SAMPLE_GROUP && !may_be_hint
}

/// A case's valid input. What is validated and solved is the bytes, not what a generator meant.
/// Only typed files are forgiven their whitespace, and only generated ones are drawn again: the
/// inner error tells that the draws are spent.
pub(super) fn input(
    problem: &Problem,
    case: &PlannedCase,
    path: &Path,
) -> Step<Result<Admitted, Box<Diagnostic>>> {
    let (failed, group) = (|error| failure(case, path, error), Some(&*case.group));
    let drawn = match &case.source {
        CaseSource::Generated { generator, seed, .. } => {
            draw::of_problem(problem, group, (generator, *seed), path).map_err(failed)?
        }
        CaseSource::Typed { input, .. } => {
            let (path, bytes) = problem.file(input).map_err(failed)?;
            let input = super::validate(problem.validator(group), &path, &bytes, true)?;
            Ok((Input { bytes: input.bytes.into_owned().into(), ..input }, None))
        }
    };
    match drawn {
        Err(refusal) if refusal.promise.is_none() => {
            let help = format!(
                "`{}` made this input; change the recipe, its generator or the constraints",
                case.source.describe()
            );
            Err(FileResult::of(Status::Invalid, refusal.detail.help(help)))
        }
        drawn => Ok(drawn.map_err(|refusal| refusal.detail)),
    }
}

/// The same, but spent draws are a failure unless the recipe can be dropped.
pub(super) fn input_unless_dropped(
    problem: &Problem,
    case: &PlannedCase,
    path: &Path,
    dropped: &Memo<String>,
) -> OrDropped<Admitted> {
    let key = case.source.is_optional().then(|| input_key(problem, case));
    let key = key.transpose().map_err(|error| failure(case, path, error))?.flatten();
    if let Some(why) = key.and_then(|key| dropped.get(key)) {
        return Ok(Err(why.clone()));
    }
    match (input(problem, case, path)?, key) {
        (Ok(admitted), _) => Ok(Ok(admitted)),
        (Err(spent), None) => Err(FileResult::of(Status::Invalid, *spent)),
        (Err(spent), Some(key)) => {
            dropped.remember(key, &spent.message);
            Ok(Err(spent.message))
        }
    }
}

/// Checks the promises about a typed case's answer. A generated case was drawn to keep them.
fn check_typed(problem: &Problem, case: &PlannedCase, input: &[u8], answer: &[u8]) -> Step<()> {
    let CaseSource::Typed { input: typed, .. } = &case.source else { return Ok(()) };
    let (rules, path) = (problem.validator(Some(&case.group)), problem.id().join(typed));
    super::as_step(&path, rules.check_answer(&path, input, answer))
}

pub(super) fn failure(case: &PlannedCase, path: &Path, error: anyhow::Error) -> FileResult {
    match error.downcast::<Diagnostic>() {
        Ok(detail) => FileResult::of(Status::Error, detail),
        Err(error) => FileResult::error(
            path,
            error.context(format!("cannot make `{}`", case.source.describe())),
        ),
    }
}
