//! Runs one job per item on all cores, and shows how far it is.

mod pool;

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use pool::Pool;
pub(crate) use pool::machine_lock;

pub(crate) struct Workers {
    /// The most threads to use; by default, one per core.
    pub(crate) jobs: Option<NonZero<usize>>,
    pub(crate) show_progress: bool,
    /// How many of the threads are at work [`Self::aside`].
    lent: Arc<AtomicUsize>,
}

impl Workers {
    pub(crate) fn new(jobs: Option<NonZero<usize>>, show_progress: bool) -> Self {
        Self { jobs, show_progress, lent: Arc::default() }
    }

    /// For the work of a further thread, which [`Self::map`] does without meanwhile.
    pub(crate) fn aside<R>(&self, work: impl FnOnce() -> R) -> impl FnOnce() -> R {
        self.lent.fetch_add(1, Relaxed);
        move || {
            let result = work();
            self.lent.fetch_sub(1, Relaxed);
            result
        }
    }
    /// The results in the order of `items`, however the work was shared out.
    pub(crate) fn map<T: Sync, R: Send>(
        &self,
        activity: &'static str,
        items: &[T],
        job: impl Fn(&T) -> R + Sync,
    ) -> anyhow::Result<Vec<R>> {
        // Starting threads would be a good part of the time that one file takes.
        if items.len() <= 1 {
            return Ok(items.iter().map(job).collect());
        }
        if let Some(pool) = Pool::current() {
            return Ok(pool.map(self.threads(), items, job));
        }
        let bar = self.progress(activity, items.len(), "{pos}/{len} {eta}");
        let counted = |item| {
            let result = job(item);
            bar.inc(1);
            result
        };
        Ok(match self.threads().saturating_sub(self.lent.load(Relaxed)).min(items.len()) {
            0 | 1 => items.iter().map(counted).collect(),
            threads => rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .with_context(|| format!("cannot start {threads} threads; try a smaller --jobs"))?
                // Items differ in size a millionfold, so they are handed out one by one.
                .install(|| items.par_iter().with_max_len(1).map(counted).collect()),
        })
    }

    /// The same for jobs that call [`Self::map`] themselves: all of them share these threads.
    pub(crate) fn side_by_side<T: Sync, R: Send>(
        &self,
        activity: &'static str,
        items: &[T],
        job: impl Fn(&T) -> R + Sync,
    ) -> anyhow::Result<Vec<R>> {
        let bar = self.progress(activity, items.len(), "{pos}/{len} {elapsed}");
        bar.tick();
        let counted = |item: &T| {
            let result = job(item);
            bar.inc(1);
            result
        };
        Pool::run(self.threads(), items, counted).context("cannot start a thread")
    }

    /// The results before the first that `is_last`, and that one. Later items may be skipped.
    pub(crate) fn until<T: Sync, R: Send>(
        &self,
        items: &[T],
        job: impl Fn(&T) -> R + Sync,
        is_last: impl Fn(&R) -> bool + Sync,
    ) -> anyhow::Result<(Vec<R>, Option<R>)> {
        let first = AtomicUsize::new(usize::MAX);
        let numbered: Vec<_> = items.iter().enumerate().collect();
        let results = self.map("", &numbered, |&(number, item)| {
            (number < first.load(Relaxed)).then(|| job(item)).inspect(|result| {
                first.fetch_min(if is_last(result) { number } else { usize::MAX }, Relaxed);
            })
        })?;
        let mut results = results.into_iter().flatten();
        Ok((results.by_ref().take(first.into_inner()).collect(), results.next()))
    }

    /// The same threads, for work that is a small part of something else.
    pub(crate) fn quietly(&self) -> Self {
        Self { jobs: self.jobs, show_progress: false, lent: self.lent.clone() }
    }

    /// A bar that fills with time.
    pub(crate) fn clock(&self, activity: &'static str, length: Duration) -> Bar {
        Bar(self.progress(activity, length.as_millis() as usize, "{msg}"))
    }

    /// A bar for work that is done elsewhere.
    pub(crate) fn bar(&self, activity: &'static str, length: usize) -> Bar {
        Bar(self.progress(activity, length, "{pos}/{len} {msg} {elapsed}"))
    }

    /// Shows `reason` while `wait` blocks.
    pub(crate) fn waiting<R>(&self, reason: String, wait: impl FnOnce() -> R) -> R {
        let spinner =
            if self.show_progress { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        spinner.set_message(reason);
        wait()
    }

    pub(crate) fn threads(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
    }

    /// indicatif draws nothing where stderr is not a terminal.
    fn progress(&self, activity: &'static str, length: usize, tail: &str) -> ProgressBar {
        // Problems that run side by side have one bar.
        if !self.show_progress || Pool::current().is_some() {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template(&format!("{{prefix}} [{{wide_bar}}] {tail}"));
        let style = style.expect("the template is well formed").progress_chars("=> ");
        ProgressBar::new(length as u64).with_style(style).with_prefix(activity)
    }
}

/// A panic in one thread is reported once, and not again by each that waits for its lock.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It clears its line when it is dropped.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn show(&self, done: usize, state: String) {
        self.0.set_position(done as u64);
        self.0.set_message(state);
    }

    /// For a bar that fills with time.
    pub(crate) fn tick(&self, state: String) {
        self.show(self.0.elapsed().as_millis() as usize, state);
    }

    /// Makes room for `print`.
    pub(crate) fn suspend(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn work_aside_takes_one_of_the_threads() {
        let workers = Workers::new(NonZero::new(2), false);
        let threads = || workers.quietly().map("", &[(); 9], |()| thread::current().id()).unwrap();
        assert_eq!(workers.aside(threads)(), [thread::current().id(); 9]);
        assert!(!threads().contains(&thread::current().id()));
    }
}
