//! What the supervisors of a solution and of its interactor tell each other.
//!
//! Each sends its job's activity, so that waiting for a partner that is at work is not idleness.
//! The socket closes when the job is over.
//!
//! When one side ends, the other usually fails too, and the verdict must be that of the cause. So
//! the solution's supervisor keeps the solution's output open after a failure, until the interactor
//! has ended or fallen asleep. An interactor that ends by then was not provoked by the failure.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::Pid;

use super::idle::Activity;
use super::system;

/// How long an interactor must sleep before it is taken to wait for more input.
const GRACE: Duration = Duration::from_secs(1);

pub(super) struct Partner {
    socket: UnixStream,
    /// As last reported.
    activity: Activity,
    has_ended: bool,
    /// A copy of the solution's end of its output pipe.
    held_output: Option<OwnedFd>,
}

impl Partner {
    pub(super) fn new(socket: OwnedFd, held_output: Option<OwnedFd>) -> io::Result<Self> {
        let socket = UnixStream::from(socket);
        socket.set_nonblocking(true)?;
        Ok(Self { socket, activity: Activity::default(), has_ended: false, held_output })
    }

    /// Gives the time for which the partner has been awake.
    pub(super) fn exchange(&mut self, own: Activity) -> Duration {
        let report = [own.asleep, own.awake].map(|time| (time.as_millis() as u64).to_ne_bytes());
        // The figures are totals, so a report that finds no room is no loss.
        let _ = self.socket.write(report.as_flattened());
        while self.receive() {}
        self.activity.awake
    }

    /// Passes on the end of the output, if the sleeping `solution` has closed it.
    pub(super) fn notice_closed_output(&mut self, solution: Pid) {
        self.held_output.take_if(|output| system::has_closed(solution, output));
    }

    /// Whether the interactor ends without seeing that the solution is gone.
    pub(super) fn ends_unprovoked(&mut self) -> io::Result<bool> {
        while self.receive() {}
        self.socket.set_nonblocking(false)?;
        let until = self.activity.asleep + GRACE;
        while self.held_output.is_some() && !self.has_ended && self.activity.asleep < until {
            self.receive();
        }
        Ok(self.has_ended)
    }

    fn receive(&mut self) -> bool {
        let mut report = [[0; 8]; 2];
        match self.socket.read_exact(report.as_flattened_mut()) {
            Ok(()) => {
                let [asleep, awake] = report.map(u64::from_ne_bytes).map(Duration::from_millis);
                self.activity = Activity { asleep, awake };
                true
            }
            Err(error) => {
                self.has_ended |= error.kind() != ErrorKind::WouldBlock;
                false
            }
        }
    }
}
