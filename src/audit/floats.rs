//! How far the reals of the accepted solutions lie from the answers.

use anyhow::Result;

use super::promises::ACCEPTED;
use super::results::{Check, FloatError, Measured};
use super::solutions::Solutions;
use crate::cache::Memo;
use crate::files::{self, Digest};
use crate::judge::results::Verdict;
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use crate::roles::{Input, Reference, Toolbox};

pub(super) const NAME: &str = "floats";

const MEMO_KIND: &str = "float-errors-1";

pub(super) fn check(
    problem: &Problem,
    suite: &Suite,
    solutions: &Solutions,
    measured: &mut Measured,
) -> Result<Check> {
    if !problem.task.has_output() {
        return Ok(Check::skipped(
            NAME,
            "an interactive or multi-pass problem has no answers to compare",
        ));
    }
    let mut tests = Vec::new();
    for test in &suite.tests {
        if tokens(&files::read(&test.answer.path)?).any(|token| real(token).is_some()) {
            tests.push(test);
        }
    }
    if tests.is_empty() {
        return Ok(Check::skipped(NAME, "no answer has a real number"));
    }
    // Grading keeps no output, so these run once more.
    let (context, root) = (problem.context(), solutions.on_disk.root());
    let toolbox =
        Toolbox::new(context, problem.allowances().clone(), root, Toolbox::USUAL_TIME_LIMIT);
    let mut largest: Option<FloatError> = None;
    for judged in solutions.in_folder(ACCEPTED).filter(|it| it.result.verdict == Verdict::Ac) {
        let program = Reference::Outside(
            toolbox
                .with_grader(problem.task.grader.as_ref())
                .solution(&judged.file.to_string_lossy())?,
        );
        let memo: Memo<f64> = context.memo(MEMO_KIND, program.key()?);
        let measure = |test: &&Test| -> Result<f64> {
            let key = Digest::of_parts([test.input.sha256, test.answer.sha256]);
            if let Some(&known) = memo.get(key) {
                return Ok(known);
            }
            let input = Input::unread(files::read(&test.input.path)?);
            let output = program.answer(&input, &problem.task, b"")?;
            let error = largest_error(&files::read(&test.answer.path)?, &output);
            memo.remember(key, &error);
            Ok(error)
        };
        for (test, error) in
            tests.iter().zip(problem.workers().map("comparing reals", &tests, measure)?)
        {
            let error = error?;
            if largest.as_ref().is_none_or(|largest| error > largest.error) {
                largest =
                    Some(FloatError { error, solution: judged.name(), case: test.name.clone() });
            }
        }
    }
    let check = match &largest {
        None => Check::skipped(NAME, "no solution is accepted"),
        Some(FloatError { error: 0.0, .. }) => {
            Check::new(NAME, "the accepted solutions print the very reals of the answers")
        }
        Some(FloatError { error, solution, case }) => {
            Check::new(NAME, format!("the largest error is {error:.1e}, by {solution} on {case}"))
        }
    };
    measured.float_error = largest;
    Ok(check)
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A number that is not written as an integer.
fn real(token: &[u8]) -> Option<f64> {
    token.iter().any(|byte| b".eE".contains(byte)).then(|| number(token))?
}

/// Absolute or relative, whichever is less, as statements put it.
fn largest_error(answer: &[u8], output: &[u8]) -> f64 {
    let errors = tokens(answer).zip(tokens(output)).filter_map(|(wanted, given)| {
        let (wanted, given) = (real(wanted)?, number(given)?);
        Some((wanted - given).abs() / wanted.abs().max(1.0))
    });
    errors.filter(|error| error.is_finite()).fold(0.0, f64::max)
}
