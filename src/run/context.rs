//! The options and resources of one command, which all of its problems share.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Builder, Deadline, Languages, ProblemAllowances, Runner};
use crate::cache::{Cache, Memo};
use crate::files::Digest;
use crate::workers::Workers;

pub(crate) struct Context {
    pub(crate) isolate: bool,
    /// Whether to ignore what the cache knows.
    pub(crate) fresh: bool,
    /// A table that extends the built-in one.
    pub(crate) languages_file: Option<PathBuf>,
    pub(crate) workers: Workers,
    pub(crate) deadline: Deadline,
}

impl Context {
    pub(crate) fn new(workers: Workers, languages_file: Option<PathBuf>) -> Self {
        let deadline = Deadline::default();
        Self { isolate: true, fresh: false, languages_file, workers, deadline }
    }

    pub(crate) fn cache(&self) -> Result<&'static Cache> {
        Cache::get()
    }

    pub(crate) fn memo<T: Serialize + DeserializeOwned>(&self, kind: &str, key: Digest) -> Memo<T> {
        Memo::open(kind, key, self.fresh)
    }

    pub(crate) fn languages(&self, allowances: &ProblemAllowances) -> Result<Languages> {
        Languages::load(allowances, self.languages_file.as_deref())
    }

    /// No isolated program that it builds or runs can read the cache or the `secrets`.
    pub(crate) fn builder(&self, secrets: &[PathBuf]) -> Result<Builder> {
        self.builder_until(secrets, self.deadline.clone())
    }

    /// The same for work in the background, which has a deadline of its own.
    pub(crate) fn builder_until(&self, secrets: &[PathBuf], deadline: Deadline) -> Result<Builder> {
        let cache = self.cache()?;
        let secrets = [secrets, &[cache.root().into()]].concat();
        let runner = Runner::new(self.isolate, &secrets, deadline)?;
        Ok(Builder::new(runner, cache, self.fresh))
    }
}
