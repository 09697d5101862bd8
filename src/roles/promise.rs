//! A promise about the answer, such as "a solution exists", stated on the reference's output.

use std::path::Path;

use anyhow::ensure;
use caseforge_validators::{Spec, decode, printable};

use super::{Refusal, Validity};
use crate::diagnostic::Diagnostic;
use crate::files::Digest;

/// An `answer` table of `problem.toml`.
pub(crate) struct AnswerPromise {
    /// As messages call it.
    pub(crate) name: String,
    /// The lines that no answer has.
    pub(crate) never: Vec<String>,
    pub(crate) spec: Option<Spec>,
    /// Whether `spec` uses the input's names. It then reads the input, and the answer after it.
    pub(crate) follows_input: bool,
}

impl AnswerPromise {
    pub(super) fn key(&self) -> Digest {
        let spec = self.spec.as_ref().map_or("", Spec::own_text);
        Digest::of_parts([spec].into_iter().chain(self.never.iter().map(String::as_str)))
    }

    /// Whitespace does not count, as it does not for most checkers. `path` is the input's.
    pub(super) fn check(&self, path: &Path, input: &[u8], answer: &[u8]) -> Validity<()> {
        let answer = decode(answer);
        let refusal = |why: String, kept_lines| {
            let detail = Diagnostic::new(path, format!("{} refuses it: {why}", self.name));
            Ok(Err(Refusal { detail: detail.into(), promise: Some(self.name.clone()), kept_lines }))
        };
        let lines = || answer.trim_ascii_end().split(|&byte| byte == b'\n');
        let is_allowed = |line| self.never.iter().all(|it| !tokens(it.as_bytes()).eq(tokens(line)));
        if let Some((line, number)) = lines().zip(1usize..).find(|(line, _)| !is_allowed(line)) {
            let why = format!("line {number} of the answer is `{}`", printable(line.trim_ascii()));
            return refusal(why, lines().map(is_allowed).collect());
        }
        let Some(spec) = &self.spec else { return Ok(Ok(())) };
        let before = if self.follows_input { input } else { b"" };
        let Err(fault) = spec.read_lenient(&[before, &answer].concat()) else { return Ok(Ok(())) };
        let line = fault.location.line.saturating_sub(memchr::memchr_iter(b'\n', before).count());
        let why = format!("line {} of the answer: {}", line.max(1), fault.message);
        ensure!(
            fault.proves_invalid(),
            Diagnostic::new(path, why)
                .help("write that part of `answer.spec` so that it needs less")
        );
        refusal(why, Vec::new())
    }
}

fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}
