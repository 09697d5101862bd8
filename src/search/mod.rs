//! Searches for the inputs on which programs fail. No code here knows a particular problem.

mod backlog;
mod candidate;
mod context;
mod corpus;
mod draws;
mod engine;
mod explorer;
mod failures;
pub(crate) mod harden;
mod mutants;
mod mutators;
mod objectives;
mod observer;
mod promises;
mod recipes;
mod reference;
mod schedule;
mod served;
mod stress;
mod suspect;
mod trials;

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use crate::run::Deadline;
use crate::units::Time;
use crate::workers::locked;
pub(crate) use failures::shrink_failures;
pub(crate) use reference::ReferenceFailure;
pub(crate) use stress::{Find, Stress, stress};

/// What a search may use.
#[derive(Clone)]
pub(crate) struct SearchOptions {
    pub(crate) seed: u64,
    /// The group whose constraints the inputs meet.
    pub(crate) group: Option<String>,
    pub(crate) budget: Budget,
}

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    start: Instant,
    length: Duration,
}

impl Budget {
    pub(crate) fn from_now(length: Duration) -> Self {
        Self { start: Instant::now(), length }
    }

    fn left(self) -> Duration {
        self.length.saturating_sub(self.start.elapsed())
    }

    fn is_over(self) -> bool {
        self.left().is_zero()
    }

    /// A share of what is left.
    fn share(self, share: f64) -> Self {
        Self::from_now(self.left().mul_f64(share))
    }

    /// Stops every program that starts from now on, compilers too, when it is over.
    fn enforce(self, deadline: &Deadline) -> Self {
        deadline.set(self.start.checked_add(self.length));
        self
    }

    /// `result`, unless it is an error that the deadline has caused.
    fn explain<T>(self, deadline: &Deadline, activity: &str, result: Result<T>) -> Result<T> {
        result.map_err(|error| if deadline.is_over() { self.ran_out(activity) } else { error })
    }

    /// The error of a search that has not judged a single input.
    fn nothing_tried(self, is_late: bool, causes: &[String]) -> anyhow::Error {
        match causes {
            [] if is_late => self.ran_out("before any input was tried"),
            _ if is_late => {
                self.ran_out(&format!("before any input was tried ({})", causes.join("; ")))
            }
            [] => anyhow!("no valid input could be drawn; try `caseforge gen` to see why"),
            _ => anyhow!("no input could be tried: {}", causes.join("; ")),
        }
    }

    fn ran_out(self, activity: &str) -> anyhow::Error {
        anyhow!("the budget of {} ran out {activity}; raise --budget", Time(self.length))
    }
}
