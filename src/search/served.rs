//! The reference's answers from a fork server, and their confirmation by an ordinary run.
//!
//! Such an answer is good enough to let a program pass. Before it fails one, or is saved, the
//! reference must give it again.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use anyhow::Result;

use super::context::SearchContext;
use super::locked;
use super::reference::Answered;

use crate::files::Digest;
use crate::judge::suite::Test;
use crate::roles::{Input, Reference, Task};
use crate::run::{Capture, Counted, Syntax, input_file};

#[derive(Default)]
pub(super) struct ServedAnswers {
    /// The reference with counters, so that one run gives the answer and the counts.
    pub(super) counted: OnceLock<Arc<Counted>>,
    /// The sums of each input and its answer.
    unconfirmed: Mutex<HashSet<[Digest; 2]>>,
    is_off: AtomicBool,
    /// Whether an ordinary run has contradicted one.
    is_contradicted: AtomicBool,
}

impl ServedAnswers {
    pub(super) fn switch_off(&self) {
        self.is_off.store(true, Relaxed);
    }

    pub(super) fn is_contradicted(&self) -> bool {
        self.is_contradicted.load(Relaxed)
    }

    pub(super) fn warning(&self) -> Option<String> {
        let text = "the reference gave two answers to one input; look for an uninitialised variable or other undefined behaviour in it";
        self.is_contradicted().then(|| text.into())
    }
    pub(super) fn note(&self, test: &Test) {
        locked(&self.unconfirmed).insert(key(test));
    }
}

fn key(test: &Test) -> [Digest; 2] {
    [test.input.sha256, test.answer.sha256]
}

impl SearchContext<'_> {
    /// Whether small inputs are likely to be served. The machine has no say, so that a seed names
    /// the same search everywhere.
    pub(super) fn suits_servers(&self) -> bool {
        let is_native = |path| matches!(Syntax::of_path(path), Syntax::C | Syntax::Cpp);
        self.problem.task.has_output() && self.problem.reference_path().is_none_or(is_native)
    }

    /// `None` if it takes an ordinary run, which also tells of any fault.
    pub(super) fn served_answer(&self, input: &Input<'_>, task: &Task) -> Result<Option<Answered>> {
        let Reference::Outside(tool) = self.problem.reference()? else { return Ok(None) };
        if self.served.is_off.load(Relaxed) || self.served.is_contradicted() {
            return Ok(None);
        }
        let ((plain, runner, limits), counted) = (tool.built()?, self.served.counted.get());
        let (program, stderr) = (counted.map_or(plain, |it| &it.program), Capture::new()?);
        let input = (input.bytes.len() as u64, || input_file(&input.bytes));
        let Some(execution) = task.serve(runner, program, limits, input, &stderr)? else {
            return Ok(None);
        };
        let counts = counted.and_then(|it| it.counts(&stderr.tail(it.report_length()).ok()?));
        Ok(Some(Answered { bytes: execution.output()?, counts, is_served: true }))
    }

    /// Whether the answer of a test is one that an ordinary run of the reference stands by.
    pub(super) fn confirm(&self, test: &Test, origin: &str) -> Result<bool> {
        if !locked(&self.served.unconfirmed).contains(&key(test)) {
            return Ok(true);
        }
        let (input, served) = (Input::unread(test.input.read()?), test.answer.read()?);
        let task = self.problem.task.for_group(self.group());
        let agrees = match self.ordinary_answer(&input, origin, Instant::now())? {
            Ok(Some(Answered { bytes, .. })) => {
                bytes == served || task.check_answer(&input.bytes, &bytes, &served)?.is_accepted()
            }
            _ => false,
        };
        match agrees {
            true => drop(locked(&self.served.unconfirmed).remove(&key(test))),
            false => self.served.is_contradicted.store(true, Relaxed),
        }
        Ok(agrees)
    }
}
