//! What caseforge and a supervisor say to each other: a length, JSON, and descriptors beside them.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Limits, Outcome, Profile, Side};
use crate::units::Time;

/// Comes with the three streams, the rules for files if it is isolated, and a socket if it has a side.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) command: Vec<OsString>,
    pub(super) environment: Vec<(OsString, OsString)>,
    pub(super) scratch: OsString,
    pub(super) profile: Profile,
    pub(super) limits: Limits,
    pub(super) isolated: bool,
    /// Until the command's deadline.
    pub(super) time_left: Option<Duration>,
    pub(super) side: Option<Side>,
    /// Whether the program is to be a fork server. Then only the rules come with this, it gets no
    /// reply, and all that follows is an `Option<Order>`, of which `None` ends the supervisor.
    pub(super) is_server: bool,
}

/// One run of a fork server's program. Comes with the three streams.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) limits: Limits,
    pub(super) time_left: Option<Duration>,
    /// `NAME=value`, or nothing.
    pub(super) variable: Vec<u8>,
}

pub(super) type Reply = Result<Outcome, Failure>;

/// Why a run has no outcome. None of these is the program's fault.
#[derive(Debug, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum Failure {
    #[error("the budget is spent")]
    OutOfTime,
    #[error(
        "it got only {} of CPU time in {}, because the machine is overloaded; try again with less load or fewer --jobs",
        Time(*cpu),
        Time(*elapsed)
    )]
    Starved { elapsed: Duration, cpu: Duration },
    #[error("it makes a system call that needs an ordinary run")]
    NotServed,
    #[error("{0}")]
    Other(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

const DESCRIPTOR_SPACE: usize = rustix::cmsg_space!(ScmRights(5));

pub(super) fn send(
    socket: &UnixStream,
    message: &impl Serialize,
    descriptors: &[BorrowedFd],
) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    send_bytes(socket, &[&body.len().to_ne_bytes(), &body[..]].concat(), descriptors)
}

pub(super) fn send_bytes(
    mut socket: &UnixStream,
    bytes: &[u8],
    descriptors: &[BorrowedFd],
) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() && !control.push(SendAncillaryMessage::ScmRights(descriptors)) {
        return Err(io::Error::other("too many descriptors for one message"));
    }
    let parts = [IoSlice::new(bytes)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::empty()))?;
    socket.write_all(&bytes[sent..])
}

/// Fails once the other side has gone.
pub(super) fn receive<T: DeserializeOwned>(
    mut socket: &UnixStream,
) -> io::Result<(T, Vec<OwnedFd>)> {
    // A blocked `recvmsg` is also woken, for nothing, whenever the other side reads.
    retry_on_intr(|| poll(&mut [PollFd::new(socket, PollFlags::IN)], None))?;
    let mut length = 0usize.to_ne_bytes();
    let mut space = [MaybeUninit::uninit(); DESCRIPTOR_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::empty())
    })?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    descriptors.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::CLOEXEC))?;
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}
