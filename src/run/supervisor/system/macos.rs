//! What the supervisor needs of macOS, which lets it adopt no orphans.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use super::Usage;

pub(super) const OWN_DESCRIPTORS: &str = "/dev/fd";
pub(super) const PEAK_MEMORY_UNIT: u64 = 1;

pub(in crate::run) fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub(super) fn become_supervisor() -> io::Result<()> {
    Ok(())
}

/// macOS has no signal for a parent's death.
pub(super) fn die_with(_supervisor: Pid) -> io::Result<()> {
    Ok(())
}

/// The hard limit, near 64 MiB, is the only bound.
pub(super) fn largest_stack() -> u64 {
    u64::MAX
}

pub(super) struct Children;

impl Children {
    pub(super) fn now() -> Self {
        Self
    }

    pub(super) fn of(&self, parent: Pid) -> Vec<Pid> {
        let mut ids = [0; 1024];
        let size = size_of_val(&ids) as i32;
        // SAFETY: the buffer holds `size` bytes.
        unsafe { libc::proc_listchildpids(parent.as_raw_pid(), ids.as_mut_ptr().cast(), size) };
        ids.into_iter().filter_map(Pid::from_raw).collect()
    }
}

pub(super) fn usage(process: Pid) -> Option<Usage> {
    let task = task_info(process)?;
    let cpu = duration(task.pti_total_user + task.pti_total_system);
    Some(Usage { cpu, memory: task.pti_resident_size, threads: task.pti_threadnum as u64 })
}

/// Whether any of its threads runs, or waits for a core.
pub(super) fn is_awake(process: Pid) -> bool {
    task_info(process).is_some_and(|task| task.pti_numrunning > 0)
}

/// Not measured here.
pub(super) fn has_closed(_process: Pid, _pipe: &OwnedFd) -> bool {
    false
}

fn task_info(process: Pid) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as i32;
    // SAFETY: all zeros are a valid `proc_taskinfo`, which holds `size` bytes.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let (id, buffer) = (process.as_raw_pid(), (&raw mut task).cast());
        (libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, buffer, size) == size).then_some(task)
    }
}

/// Mach's ticks are nanoseconds only on Intel processors.
fn duration(ticks: u64) -> Duration {
    unsafe extern "C" {
        fn mach_timebase_info(fraction: *mut [u32; 2]) -> i32;
    }
    let mut fraction = [1, 1];
    // SAFETY: the C structure is two 32-bit integers, a numerator and a denominator.
    unsafe { mach_timebase_info(&mut fraction) };
    Duration::from_nanos(ticks) * fraction[0] / fraction[1]
}

/// Not measured here.
pub(super) fn deleted_bytes(_process: Pid, _scratch: &Path) -> u64 {
    0
}

/// Only a fork server needs it, and there is none without isolation.
pub(super) fn limit_files(_: Pid, _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
