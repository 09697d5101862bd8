//! The seccomp filter of a fork server, which stops it at every call that is not plainly harmless.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::process::Pid;

use crate::run::errno::checked;
use crate::run::isolation::{Call, Stopped};

/// The supervisor's end of the filter.
pub(in crate::run) struct Gate(OwnedFd);

impl Gate {
    pub(in crate::run) fn new(listener: OwnedFd) -> Self {
        // SECCOMP_IOCTL_NOTIF_SET_FLAGS and SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP: from Linux 6.6 on,
        // the two sides then take turns on one core.
        // SAFETY: the request takes its argument by value.
        unsafe { libc::ioctl(listener.as_raw_fd(), 0x4008_2104, 1usize) };
        Self(listener)
    }

    /// Blocks unless the gate is readable.
    pub(in crate::run) fn next(&self) -> io::Result<Stopped> {
        // SAFETY: all zeros are a valid notification, which the kernel fills in.
        let libc::seccomp_notif { id, pid, data, .. } = unsafe {
            let mut notification: libc::seccomp_notif = std::mem::zeroed();
            let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
            checked(libc::ioctl(self.0.as_raw_fd(), request, &raw mut notification))?;
            notification
        };
        // Only numbers are looked at, which the process cannot change once it is let through.
        let has = |first: i32, second: i32| data.args[..2] == [first as u64, second as u64];
        let call = match data.nr.into() {
            libc::SYS_clone if has(libc::CLONE_PARENT | libc::SIGCHLD, 0) => Call::Fork,
            libc::SYS_prctl if has(libc::PR_SET_PDEATHSIG, libc::SIGKILL) => Call::DieWithParent,
            libc::SYS_recvmsg => Call::Receive,
            _ => Call::Other,
        };
        let process = Pid::from_raw(pid as i32).ok_or(io::ErrorKind::InvalidData)?;
        Ok(Stopped { id, process, call })
    }

    pub(in crate::run) fn let_through(&self, stopped: Stopped) -> io::Result<()> {
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let mut response = libc::seccomp_notif_resp { id: stopped.id, val: 0, error: 0, flags };
        let request = libc::SECCOMP_IOCTL_NOTIF_SEND;
        // SAFETY: the kernel reads the response, which is live.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw mut response) })
    }
}

impl AsFd for Gate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
