//! Starts a program, with the limits that the kernel keeps by itself.

use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, getpid, getrlimit, setrlimit, setsid};

use super::family::Family;
use super::{signals, system};
use crate::run::Limits;
use crate::run::inherited::OPEN_FILES;
use crate::run::wire::Request;

/// With this much more stack than memory, endless recursion always passes the memory limit.
const STACK_MARGIN: u64 = 8 << 20;

/// `confine` is the last thing that the child does before it becomes the program.
pub(super) fn start(
    request: &Request,
    [stdin, stdout, stderr]: [OwnedFd; 3],
    mut confine: Option<impl FnMut() -> io::Result<()> + Send + Sync + 'static>,
) -> io::Result<Family> {
    let (program, arguments) = request.command.split_first().ok_or(ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    command.args(arguments).env_clear().envs(request.environment.iter().cloned());
    command.current_dir(&request.scratch).stdin(stdin).stdout(stdout).stderr(stderr);
    let (limits, supervisor) = (kernel_limits(request.limits), getpid());
    let prepare = move || {
        setsid()?;
        system::die_with(supervisor)?;
        limits.iter().try_for_each(|&(resource, limit)| setrlimit(resource, limit))?;
        signals::unblock_all()?;
        confine.as_mut().map_or(Ok(()), |confine| confine())
    };
    // SAFETY: the supervisor has one thread, so no lock is held when it forks.
    unsafe { command.pre_exec(prepare) };

    // A fresh program counts as open for writing while any of caseforge's threads is mid-spawn.
    let mut retries = 0..100;
    loop {
        match command.spawn() {
            Err(error) if error.kind() == ErrorKind::ExecutableFileBusy => {
                retries.next().ok_or(error)?;
                std::thread::sleep(Duration::from_millis(5));
            }
            child => return Ok(Family { first: Pid::from_child(&child?), is_copy: false }),
        }
    }
}

fn kernel_limits(limits: Limits) -> [(Resource, Rlimit); 5] {
    let within_ours = |resource, wanted: u64| {
        // Some kernels read a limit as a signed number.
        let ceiling = getrlimit(resource).maximum.unwrap_or(i64::MAX as u64);
        Some(wanted.min(ceiling))
    };
    let fixed = |resource, wanted| {
        let value = within_ours(resource, wanted);
        (resource, Rlimit { current: value, maximum: value })
    };
    let stack = limits.memory.saturating_add(STACK_MARGIN).min(system::largest_stack());
    // Solutions often raise their own stack limit, and some crash if they may not.
    let stack =
        Rlimit { current: within_ours(Resource::Stack, stack), ..getrlimit(Resource::Stack) };
    [
        (Resource::Stack, stack),
        // Only a backstop: the supervisor stops a program well before this.
        fixed(Resource::Cpu, limits.cpu.as_secs().min(u32::MAX.into()) + 2),
        // The one byte more tells output that was cut off from output that just fits.
        fixed(Resource::Fsize, limits.output.saturating_add(1)),
        // One byte holds no core file and, unlike 0, keeps Linux from piping it to a collector.
        fixed(Resource::Core, 1),
        fixed(Resource::Nofile, OPEN_FILES),
    ]
}
