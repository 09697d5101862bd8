//! Puts off Ctrl-C until the jobs are cancelled. A second one ends the program at once.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::workers::locked;

pub(super) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// A hang-up is left alone: a lost connection is no reason to cancel hours of work.
    pub(super) fn catch() -> Result<Self> {
        // Each problem of a grading catches them anew, and a handler cannot be taken back.
        static FLAG: Mutex<Option<Arc<AtomicBool>>> = Mutex::new(None);
        let mut known = locked(&FLAG);
        let has_come = known.clone().unwrap_or_default();
        for signal in [SIGINT, SIGTERM].into_iter().filter(|_| known.is_none()) {
            flag::register_conditional_default(signal, Arc::clone(&has_come))?;
            flag::register(signal, Arc::clone(&has_come))?;
        }
        has_come.store(false, SeqCst);
        *known = Some(has_come.clone());
        Ok(Self(has_come))
    }

    pub(super) fn has_come(&self) -> bool {
        self.0.load(SeqCst)
    }

    /// Wakes early on an interrupt.
    pub(super) fn sleep(&self, time: Duration) {
        let start = Instant::now();
        while start.elapsed() < time && !self.has_come() {
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Interrupt {
    /// From now on, the first one ends the program.
    fn drop(&mut self) {
        self.0.store(true, SeqCst);
    }
}
