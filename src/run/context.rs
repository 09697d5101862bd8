//! The options and resources of one command, which all of its problems share.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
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
    /// Opened when first needed, since many commands work without one.
    cache: OnceLock<Result<Cache, String>>,
}

impl Context {
    pub(crate) fn new(workers: Workers, languages_file: Option<PathBuf>) -> Self {
        let (deadline, cache) = Default::default();
        Self { isolate: true, fresh: false, languages_file, workers, deadline, cache }
    }

    pub(crate) fn cache(&self) -> Result<&Cache> {
        let cache = self.cache.get_or_init(|| Cache::open().map_err(|error| format!("{error:#}")));
        cache.as_ref().map_err(|reason| anyhow!("{reason}"))
    }

    /// Without a usable cache, the memo knows nothing and keeps nothing.
    pub(crate) fn memo<T: Serialize + DeserializeOwned>(&self, kind: &str, key: Digest) -> Memo<T> {
        Memo::open(self.cache().ok().map(|cache| cache.entry(kind, key)), self.fresh)
    }

    pub(crate) fn languages(&self, allowances: &ProblemAllowances) -> Result<Languages> {
        Languages::load(allowances, self.languages_file.as_deref())
    }

    /// No isolated program that it builds or runs can read the cache or the `secrets`.
    pub(crate) fn builder(&self, secrets: &[PathBuf]) -> Result<Builder> {
        let cache = self.cache()?;
        let secrets = [secrets, &[cache.root().into()]].concat();
        let runner = Runner::new(self.isolate, &secrets, self.deadline.clone())?;
        Ok(Builder::new(runner, cache.clone(), self.fresh))
    }
}
