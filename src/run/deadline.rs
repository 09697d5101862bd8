//! The moment at which a command with a budget stops its programs.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::Failure;
use crate::workers::locked;

/// Shared by all its clones. A run that it cuts short is an error, and has no verdict.
#[derive(Clone, Debug, Default)]
pub(crate) struct Deadline(Arc<Mutex<Option<Instant>>>);

impl Deadline {
    /// Holds for the runs that start from now on.
    pub(crate) fn set(&self, moment: Option<Instant>) {
        *locked(&self.0) = moment;
    }

    pub(crate) fn is_over(&self) -> bool {
        self.left() == Some(Duration::ZERO)
    }

    pub(crate) fn ensure_time(&self) -> Result<()> {
        ensure!(!self.is_over(), Failure::OutOfTime);
        Ok(())
    }

    pub(super) fn left(&self) -> Option<Duration> {
        let moment = *locked(&self.0);
        moment.map(|moment| moment.saturating_duration_since(Instant::now()))
    }
}
