//! The checker accepts the outputs of `valid_output/`, and refuses those of `invalid_output/`.

use anyhow::Result;

use super::about;
use super::results::{Check, Rating};
use crate::diagnostic::{Diagnostic, counted};
use crate::problem::Problem;
use crate::problem::outputs::GivenOutput;
use crate::run::Failure;

/// Gives those that are right, and that the checker takes as wholly so.
pub(super) fn check(problem: &Problem, check: &mut Check) -> Result<Vec<GivenOutput>> {
    let mut given = Vec::new();
    for output in problem.given_outputs()? {
        match output {
            Ok(output) => given.push(output),
            Err(mut detail) => {
                detail.help.get_or_insert_with(|| "fix it, and audit again".into());
                check.add_error(detail);
            }
        }
    }
    if !given.is_empty() {
        check.summary += &format!("; {}", counted(given.len(), "given output"));
    }
    let judged = problem.workers().map("trying the checker", &given, |it| {
        let task = problem.task.for_group(it.group.as_deref());
        task.check(|| Ok(&it.input), &it.answer, &it.output)
    })?;
    let has_points = problem.groups.iter().any(|group| group.points.is_some());
    let mut right = Vec::new();
    for (output, judged) in given.into_iter().zip(judged) {
        let (message, help) = match judged {
            Ok(it) if output.is_valid && it.is_accepted() => {
                right.push(output);
                continue;
            }
            Ok(it) if output.is_valid == (it.is_accepted() || has_points && it.score > 0.0) => {
                continue;
            }
            Ok(it) if output.is_valid => (
                format!("expected the checker to accept it, and it refuses\n{}", it.message),
                "fix the checker, or move the output to invalid_output/",
            ),
            Ok(_) => (
                "expected the checker to refuse it, and it accepts".into(),
                "fix the checker, or move the output to valid_output/",
            ),
            Err(error) if error.is::<Failure>() => return Err(error),
            Err(error) => (
                format!(
                    "the checker fails on it\n{}",
                    Diagnostic::of_error(&output.file, error).message
                ),
                "give a verdict on any output: in a contest this would be a judge error",
            ),
        };
        check.add(Rating::Error, about(problem, &output.file, message.trim_end()).help(help));
    }
    Ok(right)
}
