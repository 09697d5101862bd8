//! What the command line and the problem say about running programs.

use std::path::PathBuf;

use anyhow::Result;

use super::{Deadline, Languages, ProblemAllowances, Runner};

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) isolate: bool,
    /// Whether to pass over what the cache knows.
    pub(crate) fresh: bool,
    /// A table that extends the built-in one.
    pub(crate) languages: Option<PathBuf>,
    pub(crate) allowances: ProblemAllowances,
    pub(crate) deadline: Deadline,
}

impl Settings {
    pub(crate) fn languages(&self) -> Result<Languages> {
        Languages::load(&self.allowances, self.languages.as_deref())
    }

    /// No isolated job reads the `secrets`.
    pub(crate) fn runner(&self, secrets: &[PathBuf]) -> Result<Runner> {
        Runner::new(self.isolate, secrets, self.deadline.clone())
    }
}
