//! A program that may be wrong, and what a search has learnt of it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::context::{Pace, ProgramUnderTest, SearchContext};
use super::locked;
use crate::files::Digest;
use crate::judge::case_judge::Allowed;
use crate::judge::results::{Run, Verdict};
use crate::judge::suite::Test;

/// A mutant that takes this many times as long as its original, and a little more, is taken to
/// hang. Waiting out the time limit for each would use up any budget.
const HANG_FACTOR: u32 = 10;
const HANG_MARGIN: Duration = Duration::from_millis(60);

/// A brute force is asked only where it can answer at once.
const BRUTE_FORCE_BYTES: u64 = 200;
const BRUTE_FORCE_TIME: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub(super) struct Suspect {
    pub(super) name: String,
    pub(super) kind: SuspectKind,
    pub(super) subject: ProgramUnderTest,
    /// How many files have this source.
    pub(super) copies: usize,
}

#[derive(Clone)]
pub(super) enum SuspectKind {
    /// It has a vote on whether the reference is right.
    Submission,
    KnownWrong,
    /// It may be slow or crash, but a wrong answer of its speaks against the reference.
    BruteForce,
    Mutant(Arc<Original>, Mutation),
}

#[derive(Clone, serde::Serialize)]
pub(crate) struct Mutation {
    pub(crate) path: String,
    pub(crate) line: usize,
    pub(crate) change: String,
}

pub(super) struct Original {
    pub(super) subject: ProgramUnderTest,
    pub(super) times: Mutex<HashMap<Digest, Duration>>,
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    /// On how many inputs it was right.
    pub(super) passed: u64,
    /// Whether it has failed on an input, and then not failed on it in the same way.
    pub(super) is_flaky: bool,
    pub(super) is_caught: bool,
    /// On small inputs, and on large ones.
    pub(super) time: [Duration; 2],
}

impl Suspect {
    /// `None` if that says nothing: time is up, or a brute force gives no answer.
    pub(super) fn run(&self, search: &SearchContext<'_>, test: &Test) -> Result<Option<Run>> {
        self.run_at(Pace::Quick, search, test)
    }

    pub(super) fn run_at(
        &self,
        pace: Pace,
        search: &SearchContext<'_>,
        test: &Test,
    ) -> Result<Option<Run>> {
        let within = |time: Duration| {
            let allowed =
                Allowed { time: time.min(self.subject.allowed.time), ..self.subject.allowed };
            search.run(&self.subject.program, allowed, test, pace)
        };
        match &self.kind {
            SuspectKind::Mutant(original, _) => match original.time(search, test)? {
                Some(time) => within(HANG_FACTOR * time + HANG_MARGIN),
                None => Ok(None),
            },
            SuspectKind::BruteForce if test.input.length > BRUTE_FORCE_BYTES => Ok(None),
            SuspectKind::BruteForce => Ok(within(BRUTE_FORCE_TIME)?
                .filter(|run| matches!(run.verdict, Verdict::Ac | Verdict::Wa))),
            SuspectKind::Submission | SuspectKind::KnownWrong => within(Duration::MAX),
        }
    }

    pub(super) fn is_mutant(&self) -> bool {
        matches!(self.kind, SuspectKind::Mutant(..))
    }
}

impl Original {
    pub(super) fn time(&self, search: &SearchContext<'_>, test: &Test) -> Result<Option<Duration>> {
        if let Some(&time) = locked(&self.times).get(&test.input.sha256) {
            return Ok(Some(time));
        }
        let run = search.run(&self.subject.program, self.subject.allowed, test, Pace::Quick)?;
        let time = run.map(|run| Duration::from_millis(run.time_ms.into()));
        locked(&self.times).extend(time.map(|time| (test.input.sha256, time)));
        Ok(time)
    }
}
