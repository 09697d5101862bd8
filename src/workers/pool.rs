//! The threads that several problems share.
//!
//! Each thread takes one problem after another. A thread that finds none left becomes a spare, which
//! any problem may borrow for its cases. Unlike with work stealing, a thread that waits never starts
//! other work, so it may hold a lock, and no more problems are open than there are threads.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, RwLock};
use std::thread::{self, Scope};

use super::locked;

/// That of a main thread, so that a problem has as much here as when it is alone.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Pool {
    spare: AtomicUsize,
    machine: Arc<RwLock<()>>,
}

thread_local! {
    static CURRENT: OnceCell<Arc<Pool>> = const { OnceCell::new() };
}

/// The lock that a run takes whole to be timed alone. Problems that run side by side have the same.
pub(crate) fn machine_lock() -> Arc<RwLock<()>> {
    Pool::current().map(|pool| pool.machine.clone()).unwrap_or_default()
}

impl Pool {
    /// The pool that this thread works for.
    pub(super) fn current() -> Option<Arc<Self>> {
        CURRENT.with(|current| current.get().cloned())
    }

    /// Works on `items` with a new pool. This thread only waits.
    pub(super) fn run<T: Sync, R: Send>(
        threads: usize,
        items: &[T],
        job: impl Fn(&T) -> R + Sync,
    ) -> std::io::Result<Vec<R>> {
        let pool = Arc::new(Self { spare: (threads - 1).into(), ..Self::default() });
        let batch = Batch::new(&pool, threads - 1, items, job);
        thread::scope(|scope| batch.start_thread(scope))?;
        Ok(batch.results())
    }

    /// Works on `items` with this thread, and with spare ones up to `most` in all.
    pub(super) fn map<T: Sync, R: Send>(
        self: &Arc<Self>,
        most: usize,
        items: &[T],
        job: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        let batch = Batch::new(self, most - 1, items, job);
        thread::scope(|scope| batch.work(scope));
        batch.results()
    }
}

struct Batch<'a, T, R, F> {
    pool: &'a Arc<Pool>,
    items: &'a [T],
    job: F,
    next: AtomicUsize,
    /// How many more threads it may borrow.
    wanted: AtomicUsize,
    done: Mutex<Vec<(usize, R)>>,
}

impl<'a, T: Sync, R: Send, F: Fn(&T) -> R + Sync> Batch<'a, T, R, F> {
    fn new(pool: &'a Arc<Pool>, wanted: usize, items: &'a [T], job: F) -> Self {
        Self { pool, items, job, next: 0.into(), wanted: wanted.into(), done: Mutex::default() }
    }

    fn work<'s>(&'s self, scope: &'s Scope<'s, '_>) {
        loop {
            let number = self.next.fetch_add(1, SeqCst);
            let Some(item) = self.items.get(number) else { return };
            if number + 1 < self.items.len() {
                self.borrow_thread(scope);
            }
            let result = (self.job)(item);
            locked(&self.done).push((number, result));
        }
    }

    fn borrow_thread<'s>(&'s self, scope: &'s Scope<'s, '_>) {
        let take = |count: &AtomicUsize| {
            count.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok()
        };
        if !take(&self.wanted) {
            return;
        }
        if !take(&self.pool.spare) {
            self.wanted.fetch_add(1, SeqCst);
        } else if self.start_thread(scope).is_err() {
            // The threads that there are do the work.
            self.pool.spare.fetch_add(1, SeqCst);
        }
    }

    fn start_thread<'s>(&'s self, scope: &'s Scope<'s, '_>) -> std::io::Result<()> {
        let work = move || {
            CURRENT.with(|current| drop(current.set(self.pool.clone())));
            self.work(scope);
            self.pool.spare.fetch_add(1, SeqCst);
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).map(drop)
    }

    fn results(&self) -> Vec<R> {
        let mut done = std::mem::take(&mut *locked(&self.done));
        done.sort_unstable_by_key(|(number, _)| *number);
        done.into_iter().map(|(_, result)| result).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;
    use std::time::Duration;

    use super::*;
    use crate::workers::Workers;

    /// The most cases at work at once, in problems of these sizes. The first ones wait for `jobs`.
    fn most_at_work(jobs: usize, sizes: &[usize]) -> usize {
        let workers = Workers::new(NonZero::new(jobs), false);
        let (now, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let case = |&number: &usize| {
            most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
            let waits = (0..500).take_while(|&turn| turn == 0 || most.load(SeqCst) < jobs);
            waits.for_each(|_| thread::sleep(Duration::from_millis(1)));
            now.fetch_sub(1, SeqCst);
            number
        };
        let problem = |&size: &usize| workers.map("", &Vec::from_iter(0..size), case).unwrap();
        let results = workers.side_by_side("", sizes, problem).unwrap();
        assert!(results.into_iter().eq(sizes.iter().map(|&size| Vec::from_iter(0..size))));
        most.into_inner()
    }

    #[test]
    fn all_threads_work_and_no_more() {
        assert_eq!(most_at_work(1, &[5, 5, 5]), 1);
        assert_eq!(most_at_work(3, &[1; 12]), 3);
        assert_eq!(most_at_work(3, &[20; 5]), 3);
        assert_eq!(most_at_work(4, &[0, 40, 0]), 4);
    }
}
