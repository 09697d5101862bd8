//! The limits that caseforge was started under (`ulimit`), which must decide no verdict.
//!
//! Soft ones are lifted. A hard one cannot be, so a run that it may have spoilt is a judge error.

use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Ending, Limits};
use crate::units::{Size, Time};

/// Enough for a linker, and a bound on what can be parked in pipes and sockets.
pub(super) const OPEN_FILES: u64 = 256;
/// Address space that runtimes reserve and never touch: the JVM's areas, and threads' stacks.
const RESERVED_BYTES: u64 = 16 << 30;
/// The user's other processes count too.
const ENOUGH_PROCESSES: u64 = 512;

/// For this process and all that it starts. Each job gets its own stack limit.
pub(super) fn lift_soft_limits() {
    use Resource::{As, Cpu, Data, Fsize, Nofile, Nproc};

    for resource in [As, Cpu, Data, Fsize, Nofile, Nproc] {
        let maximum = getrlimit(resource).maximum;
        // macOS refuses to lift some, and those are ample.
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
}

/// For cache keys: a program may notice these limits and still end well.
pub(crate) fn memory_ceilings() -> [u64; 3] {
    [Resource::Stack, Resource::As, Resource::Data].map(hard)
}

/// Whether so many more processes, and a descriptor for each, leave enough for the jobs.
pub(super) fn has_room_for(processes: u64) -> bool {
    // A container has its limit here.
    let quota = std::fs::read_to_string("/sys/fs/cgroup/pids.max").ok();
    let quota = quota.and_then(|text| text.trim().parse().ok()).unwrap_or(u64::MAX);
    hard(Resource::Nproc).min(quota) >= processes + ENOUGH_PROCESSES
        && hard(Resource::Nofile) >= processes + OPEN_FILES
}

/// Writing a larger file for a program would end caseforge with a signal.
pub(crate) fn ensure_room(bytes: usize) -> Result<()> {
    let most = hard(Resource::Fsize);
    ensure!(
        bytes as u64 <= most,
        advice(&format!("needs a file beyond a hard limit of {}", Size(most)), 'f')
    );
    Ok(())
}

/// The message about a hard limit that a job has run into before its own.
pub(super) fn reached(
    limits: Limits,
    cpu: Duration,
    wrote: impl Fn(u64) -> bool,
) -> Option<String> {
    let (bytes, time) = (hard(Resource::Fsize), Duration::from_secs(hard(Resource::Cpu)));
    if bytes <= limits.output && wrote(bytes) {
        return Some(advice(&format!("met a hard limit of {} on files", Size(bytes)), 'f'));
    }
    // The kernel's clock ticks differ a little from the final figure.
    (time <= limits.cpu && cpu >= time.mul_f64(0.9))
        .then(|| advice(&format!("met a hard limit of {} on CPU time", Time(time)), 't'))
}

/// The message about a hard limit that may be why a job failed in that way.
pub(crate) fn suspect(limits: Limits, ending: Ending) -> Option<String> {
    let space = limits.memory.saturating_mul(2).saturating_add(RESERVED_BYTES);
    // On macOS the low ceiling is the system's own.
    let has_crashed = cfg!(target_os = "linux") && matches!(ending, Ending::Signalled(_));
    let needs = [
        (Resource::Stack, if has_crashed { limits.memory } else { 0 }, "the stack", 's'),
        (Resource::As, space, "address space", 'v'),
        (Resource::Data, space, "data", 'd'),
        (Resource::Nofile, OPEN_FILES, "open files", 'n'),
        (Resource::Nproc, ENOUGH_PROCESSES, "processes", 'u'),
    ];
    let (_, _, what, flag) =
        needs.into_iter().find(|&(resource, need, ..)| hard(resource) < need)?;
    matches!(ending, Ending::Exited(_) | Ending::Signalled(_))
        .then(|| advice(&format!("ended with {ending} under a low hard limit on {what}"), flag))
}

fn hard(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

fn advice(what: &str, flag: char) -> String {
    format!("it {what}, which caseforge inherited; start caseforge with a higher `ulimit -H{flag}`")
}
