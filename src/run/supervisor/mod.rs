//! The process that starts and watches programs, one at a time: this binary, executed again.
//!
//! # Theory of operation
//!
//! A child's peak memory starts from its parent's, and forking a large process is slow, so programs
//! are not caseforge's own children. Each run in progress has a supervisor, which is small and has
//! one thread. That makes any code safe between `fork` and `exec`.
//!
//! ```text
//! caseforge ── socket ──> supervisor ── fork, exec ──> program ──> a compiler's children
//! ```
//!
//! 1. A request arrives on the socket, with the program's three streams and its Landlock ruleset
//!    as descriptors (`wire`).
//! 2. The child starts a process group, takes its rlimits, drops its capabilities, enters Landlock
//!    and seccomp, and becomes the program (`launch`).
//! 3. The supervisor polls for the child's end, and samples its CPU time, memory, output and sleep
//!    (`watch`, `written`, `idle`). In an interaction it also hears of the other side (`partner`).
//! 4. At the end or at a limit it kills the group, and reaps orphans as their subreaper (`family`).
//!    The reply is sent only when no process of the job is left.
//!
//! A supervisor may instead keep one program as a fork server, for many short runs (`server`).
//!
//! However caseforge ends, the socket closes. The supervisor then kills the job and removes the
//! scratch folders.

mod family;
mod idle;
mod launch;
mod partner;
mod server;
mod signals;
#[cfg_attr(target_os = "linux", path = "system/linux.rs")]
#[cfg_attr(target_os = "macos", path = "system/macos.rs")]
mod system;
mod watch;
mod written;

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use rustix::process::Pid;

use self::partner::Partner;
use self::signals::ChildEvents;
pub(super) use self::system::own_program;
use self::watch::Wakers;
use self::written::Written;
use super::isolation::{self, Confinement};
use super::wire::{self, Order, Reply, Request};
use super::{Profile, Side, scratch};

pub(super) const ARGUMENT: &str = "--internal-supervisor";

#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    cpu: Duration,
    /// Resident bytes.
    memory: u64,
    threads: u64,
}

impl Usage {
    /// With parents first, a child that is reaped meanwhile is not counted twice.
    fn sum(processes: &[Pid]) -> Self {
        let each = processes.iter().filter_map(|&process| system::usage(process));
        each.fold(Self::default(), |sum, usage| Self {
            cpu: sum.cpu + usage.cpu,
            memory: sum.memory + usage.memory,
            threads: sum.threads + usage.threads,
        })
    }
}

/// Does a supervisor's whole work if this process was started as one.
pub(crate) fn supervise_if_asked() -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|first| first == ARGUMENT)?;
    let scratch_root = arguments.next()?;
    let served = serve();
    if matches!(served, Ok(End::Dismissed)) {
        return Some(ExitCode::SUCCESS);
    }
    // A dying caseforge may close the socket just before it lets go of the lock.
    for _ in 0..100 {
        match scratch::remove_if_abandoned(Path::new(&scratch_root)) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                std::thread::sleep(Duration::from_millis(10));
            }
            _ => break,
        }
    }
    Some(if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

enum End {
    /// caseforge lives on, and will remove the scratch folders itself.
    Dismissed,
    Abandoned,
}

fn serve() -> io::Result<End> {
    // Away from the terminal and from signals to caseforge's group, it lives to clean up.
    rustix::process::setsid()?;
    system::become_supervisor()?;
    close_inherited_descriptors();
    let events = ChildEvents::install()?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let confinement = Confinement::new();
    while let Ok((request, mut descriptors)) = wire::receive::<Request>(&socket) {
        let wakers = Wakers { events: &events, caseforge: &socket, gate: None };
        if !request.is_server {
            wire::send(&socket, &run(&request, descriptors, &confinement, wakers), &[])?;
            continue;
        }
        let rules = descriptors.pop().ok_or(ErrorKind::InvalidData)?;
        if let Err(error) = server::serve(request, rules, wakers) {
            let reply: Reply = Err(error.into());
            while wire::receive::<Option<Order>>(&socket)?.0.is_some() {
                wire::send(&socket, &reply, &[])?;
            }
        }
        return Ok(End::Dismissed);
    }
    Ok(End::Abandoned)
}

fn run(
    request: &Request,
    mut descriptors: Vec<OwnedFd>,
    confinement: &Confinement,
    wakers: Wakers<'_>,
) -> Reply {
    let socket = request.side.and_then(|_| descriptors.pop());
    let rules = if request.isolated { descriptors.pop() } else { None };
    let streams: [OwnedFd; 3] =
        descriptors.try_into().map_err(|_| io::Error::other("its streams did not arrive"))?;
    let written = Written::before(request, [&streams[1], &streams[2]])?;
    let is_solution = request.side == Some(Side::Solution);
    let held_output = is_solution.then(|| streams[1].try_clone()).transpose()?;
    let partner = socket.map(|socket| Partner::new(socket, held_output)).transpose()?;
    let confine = rules.map(|rules| confinement.entrance(rules, request.profile));
    let family = launch::start(request, streams, confine)?;
    let outcome = watch::until_gone(family, request, &written, partner, wakers)?;
    if request.isolated && request.profile == Profile::Compile {
        isolation::mark_programs_executable(Path::new(&request.scratch))?;
    }
    Ok(outcome)
}

/// Whatever caseforge was itself handed must not reach a program.
fn close_inherited_descriptors() {
    let entries = std::fs::read_dir(system::OWN_DESCRIPTORS).into_iter().flatten().flatten();
    let open: Vec<RawFd> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: nothing in this process owns a descriptor yet.
        unsafe { libc::close(descriptor) };
    }
}
