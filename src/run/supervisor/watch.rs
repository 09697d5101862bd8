//! Enforces a running job's limits, and says how it ended.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::family::Family;
use super::idle::Activity;
use super::partner::Partner;
use super::signals::ChildEvents;
use super::written::Written;
use super::{Usage, system};
use crate::run::wire::{Failure, Reply, Request};
use crate::run::{Ending, Limits, Outcome, Profile, inherited};

/// How often the first process is measured. Its end is noticed at once.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 5_000_000 };
/// How often the dearer measures are taken: the other processes and threads, and the scratch folder.
const SURVEY_INTERVAL: Duration = Duration::from_millis(40);
/// A thread costs kernel memory that no resident size shows.
const MOST_THREADS: u64 = 2048;
/// A job that has met no limit after this many times its wall limit is starved of a core.
const STARVED_FACTOR: u32 = 10;

/// The highest figures seen so far.
#[derive(Default)]
struct Peak {
    usage: Usage,
    elapsed: Duration,
    activity: Activity,
    /// Asleep, and not for a partner that is at work.
    idle: Duration,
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
            (self.elapsed.min(cpu + self.idle) > limits.wall, Ending::WallLimit),
        ];
        passed.into_iter().find_map(|(passed, ending)| passed.then_some(ending))
    }
}

/// What a supervisor waits for during a run.
#[derive(Clone, Copy)]
pub(super) struct Wakers<'a> {
    pub(super) events: &'a ChildEvents,
    pub(super) caseforge: &'a UnixStream,
    /// Becomes readable if a fork server's copy is stopped at a call.
    pub(super) gate: Option<BorrowedFd<'a>>,
}

pub(super) fn until_gone(
    family: Family,
    request: &Request,
    written: &Written,
    mut partner: Option<Partner>,
    wakers: Wakers<'_>,
) -> Reply {
    let watched = watch(&family, request, written, partner.as_mut(), wakers);
    let (status, usage) = family.end()?;
    let mut peak = watched?;
    peak.raise(usage);
    peak.wrote_too_much |= written.overflows_a_stream() || written.overflows_scratch(None);
    let (limits, Usage { cpu, memory, .. }) = (request.limits, peak.usage);
    let passed = peak.limit_passed(limits);
    if passed.is_none()
        && let Some(limit) = inherited::reached(limits, cpu, |bytes| written.reaches(bytes))
    {
        return Err(Failure::Other(limit));
    }
    let ending = passed.unwrap_or_else(|| ending(status));
    // A program that ends well may still have been too slow.
    let may_have_failed = ending != Ending::Exited(0) || cpu > limits.cpu / 2;
    let partner = partner.as_mut().filter(|_| may_have_failed);
    Ok(Outcome {
        ending,
        cpu,
        waited: peak.activity.awake.saturating_sub(cpu),
        memory,
        outlived_partner: partner.map_or(Ok(false), Partner::ends_unprovoked)?,
    })
}

/// Returns when the first process ends, a limit is passed, or caseforge goes away.
fn watch(
    family: &Family,
    request: &Request,
    written: &Written,
    mut partner: Option<&mut Partner>,
    Wakers { events, caseforge, gate }: Wakers<'_>,
) -> Result<Peak, Failure> {
    let is_one_process = request.isolated && request.profile == Profile::Run;
    let start = Instant::now();
    let mut next_survey = SURVEY_INTERVAL;
    let mut peak = Peak::default();
    while peak.limit_passed(request.limits).is_none() {
        if request.time_left.is_some_and(|left| peak.elapsed > left) {
            return Err(Failure::OutOfTime);
        }
        if peak.elapsed > request.limits.wall.saturating_mul(STARVED_FACTOR) {
            return Err(Failure::Starved { elapsed: peak.elapsed, cpu: peak.usage.cpu });
        }
        let wakers = [caseforge.as_fd(), events.as_fd(), gate.unwrap_or(events.as_fd())];
        let mut wakers = wakers.map(|waker| PollFd::from_borrowed_fd(waker, PollFlags::IN));
        match poll(&mut wakers, Some(&TICK)) {
            Ok(_) | Err(Errno::INTR) => events.clear(),
            Err(error) => return Err(io::Error::from(error).into()),
        }
        // caseforge says nothing during a run, so this can only be the socket closing.
        if !wakers[0].revents().is_empty() {
            return Err(io::Error::from(io::ErrorKind::ConnectionAborted).into());
        }
        if gate.is_some() && !wakers[2].revents().is_empty() {
            return Err(Failure::NotServed);
        }
        peak.elapsed = start.elapsed();
        if family.has_ended()? {
            break;
        }
        peak.raise(system::usage(family.first).unwrap_or_default());
        peak.wrote_too_much |= written.overflows_a_stream();
        if peak.elapsed >= next_survey {
            let processes = if is_one_process { vec![family.first] } else { family.members() };
            peak.raise(Usage::sum(&processes));
            peak.wrote_too_much |= written.overflows_scratch(Some(family.first));
            let is_awake = processes.into_iter().any(system::is_awake);
            peak.activity.sample(peak.elapsed, is_awake);
            peak.idle = peak.activity.asleep;
            if let Some(partner) = &mut partner {
                peak.idle = peak.idle.saturating_sub(partner.exchange(peak.activity));
                if !is_awake {
                    partner.notice_closed_output(family.first);
                }
            }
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
