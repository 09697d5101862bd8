//! The answer that a recipe asks for with `.answer=…`.

use std::path::Path;

use caseforge_generators::Answer;
use caseforge_validators::printable;

use super::RoundPool;
use crate::diagnostic::Diagnostic;
use crate::problem::Problem;
use crate::roles::Refusal;

/// `wanted` is a line or a kind of line, or after `not:` any but that. Where there are rounds it
/// holds of every line that can be a round's verdict, and else of the first.
pub(super) fn check(
    problem: &Problem,
    wanted: &str,
    path: &Path,
    answer: &[u8],
) -> Result<(), Refusal> {
    let (text, truth) = wanted.strip_prefix("not:").map_or((wanted, true), |text| (text, false));
    let is_wanted = |line: &str| (line.trim() == text || Answer::kind(line) == text) == truth;
    let answer = String::from_utf8_lossy(answer);
    let lines: Vec<_> = answer.trim_end().split('\n').collect();
    let has_rounds = problem.spec().is_ok_and(|spec| RoundPool::new(spec, 0).is_some());
    // After a word such as YES, the lines of numbers are its certificate.
    let is_word = |line: &str| line.trim_start().starts_with(char::is_alphabetic);
    let is_verdict = |line: &&&str| is_word(line) || !is_word(lines[0]);
    let verdicts: Vec<_> =
        lines.iter().filter(is_verdict).take(if has_rounds { usize::MAX } else { 1 }).collect();
    let Some(other) = verdicts.iter().find(|line| !is_wanted(line)) else { return Ok(()) };
    let (name, found) =
        (format!("`.answer={}`", printable(wanted.as_bytes())), printable(other.trim().as_bytes()));
    let detail =
        Diagnostic::new(path, format!("{name} refuses it: the answer has `{found}`")).into();
    Err(Refusal {
        detail,
        promise: Some(name),
        kept_lines: verdicts.iter().map(|line| is_wanted(line)).collect(),
    })
}
