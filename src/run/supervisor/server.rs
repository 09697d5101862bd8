//! Runs one program many times, each time as a copy of a process that has already started.
//!
//! Starting the sandbox and the C library costs several times as much as a short run. So the
//! program is started once, and a constructor (`build/server.c`) forks it before any of its own.
//!
//! That constructor lives in the program, so nothing rests on it. The server and its copies are
//! stopped by their `Gate` at every call that is not harmless, and wait there for the supervisor:
//!
//! 1. The server is let through one `clone`, and stops at the next. The copy is the supervisor's
//!    own child, so the kernel tells how it ends and what it has used.
//! 2. The copy binds its life to the supervisor's, and stops at `recvmsg`.
//! 3. With an order, the copy receives that run's streams, and is watched as any program. The server
//!    never holds a stream and shares no memory, so nothing of a run is left when its copy is gone.
//! 4. If the copy stops again, it is killed, and caseforge makes an ordinary run instead.
//!
//! The first two steps for the next run are taken while caseforge is busy with the last result.

use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::family::Family;
use super::watch::{self, Wakers};
use super::written::Written;
use super::{Usage, launch, system};
use crate::run::isolation::{Call, Confinement, Gate, Stopped};
use crate::run::wire::{self, Order, Reply, Request};

/// A server that takes longer to fork is doing something else.
const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };

struct Server<'a> {
    family: &'a Family,
    gate: Gate,
    socket: UnixStream,
    /// The other end, where an order's streams wait.
    inbox: UnixStream,
    memory: u64,
}

/// Returns well only if caseforge has asked for the end. No process is left in any case.
pub(super) fn serve(request: Request, rules: OwnedFd, wakers: Wakers<'_>) -> io::Result<()> {
    let (socket, inbox) = UnixStream::pair()?;
    let stream = || inbox.try_clone().map(OwnedFd::from);
    let (mut confine, outbox) = (Confinement::gated(rules), inbox.try_clone()?);
    let hand_over = move || wire::send(&outbox, &(), &[confine()?.as_fd()]);
    let family = launch::start(&request, [stream()?, stream()?, stream()?], Some(hand_over))?;
    let served = wire::receive(&socket).and_then(|((), mut listener)| {
        socket.shutdown(Shutdown::Read)?;
        let gate = Gate::new(listener.pop().ok_or(ErrorKind::InvalidData)?);
        let memory = request.limits.memory;
        Server { family: &family, gate, socket, inbox, memory }.take_orders(request, wakers)
    });
    family.end()?;
    served
}

impl Server<'_> {
    fn take_orders(&self, mut request: Request, wakers: Wakers<'_>) -> io::Result<()> {
        let mut fork = self.next_stop(Instant::now())?;
        loop {
            let copy;
            (fork, copy) = self.fork(fork)?;
            let (Some(order), streams) = wire::receive::<Option<Order>>(wakers.caseforge)? else {
                return Ok(());
            };
            (request.limits, request.time_left) = (order.limits, order.time_left);
            let reply = self.run(copy, &request, order.variable, &streams, wakers);
            wire::send(wakers.caseforge, &reply, &[])?;
            // Streams that a copy has left would be the next one's.
            if rustix::io::ioctl_fionread(&self.inbox)? > 0 {
                return Err(ErrorKind::InvalidData.into());
            }
        }
    }

    /// Gives the server's next stop and the new copy's, so that neither runs unwatched.
    fn fork(&self, fork: Stopped) -> io::Result<(Stopped, Stopped)> {
        if (fork.call, fork.process) != (Call::Fork, self.family.first) {
            return Err(ErrorKind::InvalidData.into());
        }
        self.gate.let_through(fork)?;
        let (start, mut is_bound, mut stops) = (Instant::now(), false, (None, None));
        loop {
            let stopped = self.next_stop(start)?;
            match stopped.call {
                _ if stopped.process == self.family.first => stops.0 = Some(stopped),
                Call::DieWithParent if !is_bound => {
                    is_bound = true;
                    self.gate.let_through(stopped)?;
                }
                Call::Receive if is_bound => stops.1 = Some(stopped),
                _ => return Err(ErrorKind::InvalidData.into()),
            }
            if let (Some(fork), Some(copy)) = stops {
                return Ok((fork, copy));
            }
        }
    }

    fn next_stop(&self, start: Instant) -> io::Result<Stopped> {
        loop {
            let mut gate = [PollFd::new(&self.gate, PollFlags::IN)];
            match poll(&mut gate, Some(&TICK)) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            if gate[0].revents().contains(PollFlags::IN) {
                return self.gate.next();
            }
            if start.elapsed() > PATIENCE
                || self.family.has_ended()?
                || Usage::sum(&self.family.members()).memory > self.memory
            {
                return Err(ErrorKind::TimedOut.into());
            }
        }
    }

    fn run(
        &self,
        copy: Stopped,
        request: &Request,
        mut variable: Vec<u8>,
        streams: &[OwnedFd],
        wakers: Wakers<'_>,
    ) -> Reply {
        let [stdin, stdout, stderr] = streams else {
            return Err(io::Error::other("its streams did not arrive").into());
        };
        let written = Written::to_streams(request, [stdout, stderr])?;
        system::limit_files(copy.process, request.limits.output.saturating_add(1))?;
        variable.push(0);
        wire::send_bytes(&self.socket, &variable, &[stdin, stdout, stderr].map(AsFd::as_fd))?;
        let family = Family { first: copy.process, is_copy: true };
        self.gate.let_through(copy)?;
        let wakers = Wakers { gate: Some(self.gate.as_fd()), ..wakers };
        watch::until_gone(family, request, &written, None, wakers)
    }
}
