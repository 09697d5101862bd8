//! The answer that a recipe asks for with `.answer=…`.

use std::path::Path;

use anyhow::{Result, ensure};
use caseforge_generators::{Answer, rounds};
use caseforge_validators::{Spec, printable};

use super::{MAX_ROUND_TRIALS, RoundPool};
use crate::diagnostic::Diagnostic;
use crate::roles::{Refusal, Validity};

/// `wanted` is a line or a kind of line, or after `not:` any but that. It holds of the first line
/// of each round's answer, or of the whole answer where there are no rounds.
pub(super) fn check(
    spec: &Spec,
    wanted: &str,
    (path, input, answer): (&Path, &[u8], &[u8]),
    solve: impl Fn(&[u8]) -> Result<Vec<u8>>,
) -> Validity<()> {
    let lines = |answer: &[u8]| -> Vec<String> {
        String::from_utf8_lossy(answer).trim_end().split('\n').map(Into::into).collect()
    };
    let rounds = RoundPool::new(spec, 0).map_or(Vec::new(), |_| rounds(spec, input));
    let mut firsts = lines(answer);
    if rounds.len() < 2 {
        firsts.truncate(1);
    } else if firsts.len() != rounds.len() {
        // Only a run of its own tells where a round's lines begin.
        ensure!(
            rounds.len() <= MAX_ROUND_TRIALS,
            "expected at most {MAX_ROUND_TRIALS} rounds for `.answer`, as they print several lines each, but found {}; ask for fewer",
            rounds.len()
        );
        let first = |round: &Vec<u8>| Ok(lines(&solve(round)?).swap_remove(0));
        firsts = rounds.iter().map(first).collect::<Result<_>>()?;
    }
    let (text, truth) = wanted.strip_prefix("not:").map_or((wanted, true), |text| (text, false));
    let is_wanted = |line: &String| Answer::is(line, text) == truth;
    let Some(other) = firsts.iter().find(|line| !is_wanted(line)) else { return Ok(Ok(())) };
    let name = format!("`.answer={}`", printable(wanted.as_bytes()));
    let message =
        format!("{name} refuses it: the answer has `{}`", printable(other.trim().as_bytes()));
    let (detail, kept_lines) =
        (Diagnostic::new(path, message).into(), firsts.iter().map(is_wanted).collect());
    Ok(Err(Refusal { detail, promise: Some(name), kept_lines }))
}
