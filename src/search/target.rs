//! The one solution that `stress` searches against, and what a search of it yields.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::ReferenceFailure;
use super::candidate::Candidate;
use super::context::{ProgramUnderTest, SearchContext};
use super::draws::Draws;
use crate::judge::results::{Run, Verdict};
use crate::judge::suite::Test;

#[derive(Default)]
pub(crate) struct Stress {
    /// How many different inputs were tried.
    pub(crate) tried: u64,
    /// The length that the search kept within, after a timeout on a longer input.
    pub(crate) longest: Option<u64>,
    pub(crate) reference_failure: Option<ReferenceFailure>,
    pub(crate) find: Option<Find>,
    pub(crate) notes: Vec<String>,
}

/// The input that a search has settled on.
pub(crate) struct Find {
    pub(crate) run: Run,
    pub(crate) origin: String,
    /// Its length before it was shrunk.
    pub(crate) first_length: u64,
    pub(crate) input: Vec<u8>,
    pub(crate) answer: Vec<u8>,
    /// What the solution printed, unless the problem is interactive.
    pub(crate) output: Option<Vec<u8>>,
    pub(crate) saved: Option<PathBuf>,
}

pub(super) struct Target<'a> {
    pub(super) search: &'a SearchContext<'a>,
    pub(super) solution: &'a Path,
    pub(super) draws: Draws<'a>,
    pub(super) subject: ProgramUnderTest,
    pub(super) output: Option<&'a Path>,
}

impl Stress {
    pub(crate) fn has_failure(&self) -> bool {
        self.reference_failure.is_some() || self.solution_failure().is_some()
    }

    pub(crate) fn solution_failure(&self) -> Option<&Find> {
        self.find.as_ref().filter(|find| find.run.verdict != Verdict::Ac)
    }
}

impl Target<'_> {
    /// `None` if time is up.
    pub(super) fn run(&self, test: &Test) -> Result<Option<Run>> {
        self.search.run(&self.subject, test)
    }

    pub(super) fn settle_on(&self, candidate: &Candidate, run: Run) -> Result<Find> {
        self.search.options.budget.enforce(&self.search.context.deadline);
        let output = match run.verdict {
            Verdict::Tle => None,
            _ => self.search.output(&self.subject, &candidate.test)?,
        };
        Ok(Find {
            origin: candidate.origin.clone(),
            first_length: candidate.test.input.length,
            input: candidate.test.input.read()?,
            answer: candidate.test.answer.read()?,
            output,
            saved: self.output.map(|folder| candidate.save(folder, "stress")).transpose()?,
            run,
        })
    }

    /// Adds what went wrong beside the solution. A search that says nothing is an error.
    pub(super) fn conclude(&self, mut stress: Stress) -> Result<Stress> {
        let (budget, is_late) = (self.search.options.budget, self.search.is_out_of_time());
        stress.reference_failure = self.search.reference_failure(budget, self.output);
        let mut broken = self.draws.broken_generators();
        broken.extend(self.search.mostly_refused(stress.tried).filter(|_| !stress.has_failure()));
        if !stress.has_failure() {
            self.search.ensure_reference_kept_up(budget)?;
            if stress.tried == 0 {
                let causes = [stress.notes, broken].concat();
                bail!(budget.nothing_tried(is_late, &causes));
            }
        }
        stress.notes = [self.search.limitations(), broken, stress.notes].concat();
        Ok(stress)
    }
}
