//! Compiles beside the rest of `harden`, so that the search need not wait for it.

use std::thread::{Scope, ScopedJoinHandle};
use std::time::Instant;

use anyhow::Result;

use crate::run::{Builder, Deadline};
use crate::search::Budget;
use crate::search::context::SearchContext;

/// A build that starts at once on a thread of its own. With `--jobs 1` it waits until it is needed.
pub(super) struct Ahead<'scope, T> {
    /// The search's own deadline moves from step to step.
    deadline: Deadline,
    work: Option<Work<'scope, T>>,
}

enum Work<'scope, T> {
    Running(ScopedJoinHandle<'scope, Result<T>>),
    Deferred(Box<dyn FnOnce() -> Result<T> + 'scope>),
}

impl<'scope, T: Send + 'scope> Ahead<'scope, T> {
    /// Once it starts, it gets a `share` of what is left of the budget.
    pub(super) fn start(
        scope: &'scope Scope<'scope, '_>,
        search: &'scope SearchContext<'_>,
        share: f64,
        build: impl FnOnce(&Builder, &Deadline) -> Result<T> + Send + 'scope,
    ) -> Self {
        let deadline = Deadline::default();
        let own = deadline.clone();
        let work = move || {
            Budget::share(search.options.budget, share).enforce(&own);
            build(&search.builder_until(&own)?, &own)
        };
        let work = match search.context.workers.threads() {
            1 => Work::Deferred(Box::new(work)),
            _ => Work::Running(scope.spawn(search.context.workers.aside(work))),
        };
        Self { deadline, work: Some(work) }
    }

    /// `None` for one that is deferred.
    pub(super) fn is_finished(&self) -> Option<bool> {
        match &self.work {
            Some(Work::Running(thread)) => Some(thread.is_finished()),
            _ => None,
        }
    }

    /// `None` if its time ran out.
    pub(super) fn finish(mut self) -> Result<Option<T>> {
        let result = match self.work.take().expect("only this takes it") {
            Work::Running(thread) => {
                thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it))
            }
            Work::Deferred(work) => work(),
        };
        match result {
            Err(_) if self.deadline.is_over() => Ok(None),
            result => result.map(Some),
        }
    }
}

impl<T> Drop for Ahead<'_, T> {
    /// If it is given up, it starts no further compiler.
    fn drop(&mut self) {
        self.deadline.set(Some(Instant::now()));
    }
}
