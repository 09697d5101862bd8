//! The time that a job spends asleep, which is all that the wall limit adds to its CPU time.
//!
//! Elapsed time would also count waiting for a core, and so the machine's load. Instead the job's
//! threads are sampled, and an interval is idle only if none of them is ready to run. Unlike the
//! scheduler's own figures, that also leaves out a container's throttling and a hypervisor's pauses.

use std::time::Duration;

/// One sample says little about a longer interval, as when the supervisor itself had to wait.
const LONGEST_INTERVAL: Duration = Duration::from_millis(200);

/// The split of a job's elapsed time so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Activity {
    pub(super) asleep: Duration,
    /// Running, or ready to.
    pub(super) awake: Duration,
}

impl Activity {
    pub(super) fn sample(&mut self, elapsed: Duration, is_awake: bool) {
        let interval = elapsed.saturating_sub(self.asleep + self.awake);
        let asleep = if is_awake { Duration::ZERO } else { interval.min(LONGEST_INTERVAL) };
        self.asleep += asleep;
        self.awake += interval - asleep;
    }
}
