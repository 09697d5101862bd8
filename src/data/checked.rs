//! Checks a pair against its problem before it is graded or exported, once for each content.

use std::path::Path;

use anyhow::Result;

use super::check::{AnswerKey, Recorded};
use super::{CaseFile, FileResult, Step};
use crate::cache::Memo;
use crate::files::Digest;
use crate::files::pairs::Found;
use crate::problem::Problem;
use crate::problem::dataset::Entry;

const MEMO_KIND: &str = "checked-1";

pub(crate) struct Checked<'a> {
    problem: &'a Problem,
    memo: Memo<()>,
    recorded: Recorded,
}

/// A file of a pair, and the sum of `bytes`.
#[derive(Clone, Copy)]
pub(crate) struct Hashed<'a> {
    pub(crate) path: &'a Path,
    pub(crate) bytes: &'a [u8],
    pub(crate) sha256: Digest,
}

impl<'a> Checked<'a> {
    pub(super) fn open(problem: &'a Problem) -> Self {
        let memo = problem.context().memo(MEMO_KIND, problem.place());
        Self { problem, memo, recorded: Recorded::default() }
    }

    pub(crate) fn for_pairs(problem: &'a Problem, found: &Found) -> Self {
        Self { recorded: Recorded::load(problem, found).0, ..Self::open(problem) }
    }

    /// `gen` has checked these as it made them.
    pub(super) fn remember_made(&self, entries: &[Entry]) {
        for entry in entries {
            let key = self.key(Some(&entry.group), entry.input_sha256, entry.answer_sha256);
            key.into_iter().for_each(|key| self.memo.insert(key));
        }
    }

    /// Fails if the input is invalid or the answer is wrong. Gives the clean input, if the one
    /// given has faults of whitespace or encoding.
    pub(crate) fn pair(&self, input: Hashed<'_>, answer: Hashed<'_>) -> Result<Option<Vec<u8>>> {
        let case = CaseFile::new(self.problem, input.path);
        let key = |sum| self.key(case.group, sum, answer.sha256);
        if self.memo.contains(key(input.sha256)?) {
            return Ok(None);
        }
        self.problem.context().deadline.ensure_time()?;
        let valid = as_error(case.validate(input.bytes, true))?;
        let is_clean = valid.forgiven.is_none();
        let key = key(if is_clean { input.sha256 } else { Digest::of(&valid.bytes) })?;
        if !self.memo.contains(key) {
            let expected = as_error(AnswerKey::new(case, &valid))?;
            as_error(expected.verify(answer.path, answer.bytes, &self.recorded))?;
            self.memo.insert(key);
        }
        Ok((!is_clean).then(|| valid.bytes.into_owned()))
    }

    fn key(&self, group: Option<&str>, input: Digest, answer: Digest) -> Result<Digest> {
        let problem = self.problem;
        let reference = problem.reference().ok().map(|reference| reference.key()).transpose()?;
        let rules = [problem.validator(group).key()?, problem.task.for_group(group).source_key()?];
        let version = Digest::of(env!("CARGO_PKG_VERSION").as_bytes());
        Ok(Digest::of_parts([version, input, answer].into_iter().chain(rules).chain(reference)))
    }
}

fn as_error<T>(step: Step<T>) -> Result<T> {
    step.map_err(|FileResult { detail, .. }| (*detail.expect("a fault has its details")).into())
}
