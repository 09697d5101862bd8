//! Holds a running job to its limits, and says how it ended.

use std::io::{self, ErrorKind};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::family::Family;
use super::signals::ChildEvents;
use super::written::Written;
use super::{Usage, system};
use crate::run::wire::{OUT_OF_TIME, Request};
use crate::run::{Ending, Limits, Outcome, Profile};

/// How often the first process is measured. Its end is noticed at once.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
/// How often the dearer measures are taken: the other processes and the scratch folder.
const SURVEY_INTERVAL: Duration = Duration::from_millis(40);
/// A thread costs kernel memory that no resident size shows.
const MOST_THREADS: u64 = 2048;

/// The highest figures seen so far.
#[derive(Default)]
struct Peak {
    usage: Usage,
    wall: Duration,
    wrote_too_much: bool,
}

impl Peak {
    fn raise(&mut self, usage: Usage) {
        self.usage.cpu = self.usage.cpu.max(usage.cpu);
        self.usage.memory = self.usage.memory.max(usage.memory);
        self.usage.threads = self.usage.threads.max(usage.threads);
    }

    fn limit_passed(&self, limits: Limits) -> Option<Ending> {
        let Usage { cpu, memory, threads } = self.usage;
        let passed = [
            (memory > limits.memory || threads > MOST_THREADS, Ending::MemoryLimit),
            (self.wrote_too_much, Ending::OutputLimit),
            (cpu > limits.cpu, Ending::CpuLimit),
            (self.wall > limits.wall, Ending::WallLimit),
        ];
        passed.into_iter().find_map(|(passed, ending)| passed.then_some(ending))
    }
}

pub(super) fn until_gone(
    family: Family,
    request: &Request,
    written: &Written,
    events: &ChildEvents,
    caseforge: &UnixStream,
) -> io::Result<Outcome> {
    let watched = watch(&family, request, written, events, caseforge);
    let (status, usage) = family.end()?;
    let mut peak = watched?;
    peak.raise(usage);
    peak.wrote_too_much |= written.overflows_a_stream() || written.overflows_scratch(None);
    let ending = peak.limit_passed(request.limits).unwrap_or_else(|| ending(status));
    Ok(Outcome { ending, cpu: peak.usage.cpu, wall: peak.wall, memory: peak.usage.memory })
}

/// Returns when the first process ends, a limit is passed, or caseforge goes away.
fn watch(
    family: &Family,
    request: &Request,
    written: &Written,
    events: &ChildEvents,
    caseforge: &UnixStream,
) -> io::Result<Peak> {
    let is_one_process = request.isolated && request.profile == Profile::Run;
    let start = Instant::now();
    let mut next_survey = SURVEY_INTERVAL;
    let mut peak = Peak::default();
    while peak.limit_passed(request.limits).is_none() {
        let mut sources =
            [PollFd::new(caseforge, PollFlags::IN), PollFd::new(events, PollFlags::IN)];
        match poll(&mut sources, Some(&TICK)) {
            Ok(_) | Err(Errno::INTR) => events.clear(),
            Err(error) => return Err(error.into()),
        }
        // caseforge says nothing during a run, so this can only be the socket closing.
        if !sources[0].revents().is_empty() {
            return Err(ErrorKind::ConnectionAborted.into());
        }
        peak.wall = start.elapsed();
        if family.has_ended()? {
            break;
        }
        if request.time_left.is_some_and(|left| start.elapsed() > left) {
            return Err(io::Error::other(OUT_OF_TIME));
        }
        peak.raise(system::usage(family.first()).unwrap_or_default());
        peak.wrote_too_much |= written.overflows_a_stream();
        if peak.wall >= next_survey {
            if !is_one_process {
                peak.raise(family.usage());
            }
            peak.wrote_too_much |= written.overflows_scratch(Some(family.first()));
            next_survey = start.elapsed() + SURVEY_INTERVAL;
        }
    }
    Ok(peak)
}

fn ending(status: ExitStatus) -> Ending {
    match status.signal() {
        Some(libc::SIGXCPU) => Ending::CpuLimit,
        Some(libc::SIGXFSZ) => Ending::OutputLimit,
        Some(signal) => Ending::Signalled(signal),
        None => Ending::Exited(libc::WEXITSTATUS(status.into_raw())),
    }
}
