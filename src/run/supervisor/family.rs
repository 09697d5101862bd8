//! The processes of one job: measuring them, and ending them all.

use std::io::{self, ErrorKind};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process, kill_process_group, waitid,
};

use super::{Usage, system};
use crate::run::errno::checked;

/// Known by its first process, which leads a process group.
pub(super) struct Family {
    pub(super) first: Pid,
    /// A fork server's copy is alone, and its server lives on.
    pub(super) is_copy: bool,
}

impl Family {
    /// Leaves the process unreaped, so that its id cannot pass to another before `end`.
    pub(super) fn has_ended(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.first), options)?.is_some())
    }

    /// Parents come first. This may look at every process of the machine.
    pub(super) fn members(&self) -> Vec<Pid> {
        let children = system::Children::now();
        let (mut members, mut pending) = (Vec::new(), children.of(getpid()));
        while let Some(process) = pending.pop() {
            members.push(process);
            pending.extend(children.of(process));
        }
        members
    }

    /// Kills and reaps every process. Gives the status of the first and the usage of all.
    pub(super) fn end(self) -> io::Result<(ExitStatus, Usage)> {
        let _ = kill_process_group(self.first, Signal::KILL);
        let _ = kill_process(self.first, Signal::KILL);
        let mut total = Usage::default();
        let status = reap(self.first.as_raw_pid(), 0, &mut total)?;
        // Orphans become the supervisor's children, even those that left the group.
        while !self.is_copy
            && let Ok(reaped) = reap(-1, libc::WNOHANG, &mut total)
        {
            if reaped.is_none() {
                let mut orphans = system::Children::now().of(getpid());
                orphans.retain(|&orphan| kill_process(orphan, Signal::KILL).is_ok());
                if orphans.is_empty() {
                    break;
                }
                for orphan in orphans {
                    reap(orphan.as_raw_pid(), 0, &mut total)?;
                }
            }
        }
        Ok((status.ok_or(ErrorKind::NotFound)?, total))
    }
}

/// `wait4`, whose resource figures no wrapper gives.
fn reap(process: i32, options: i32, total: &mut Usage) -> io::Result<Option<ExitStatus>> {
    let mut status = 0;
    // SAFETY: all zeros are a valid `rusage`, and both pointers are to live locals.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(process, &mut status, options, &mut usage), usage)
    };
    checked(reaped)?;
    for time in [usage.ru_utime, usage.ru_stime] {
        total.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    }
    total.memory = total.memory.max(usage.ru_maxrss as u64 * system::PEAK_MEMORY_UNIT);
    Ok((reaped != 0).then(|| ExitStatus::from_raw(status)))
}
