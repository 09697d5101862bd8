//! What the supervisor needs of Linux.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{self, Pid, Signal};

use super::Usage;

pub(super) const OWN_DESCRIPTORS: &str = "/proc/self/fd";
pub(super) const PEAK_MEMORY_UNIT: u64 = 1024;

/// This very program, even if its file has been replaced since.
pub(in crate::run) fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub(super) fn become_supervisor() -> io::Result<()> {
    rustix::thread::set_name(c"case-supervisor")?;
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

pub(super) fn die_with(supervisor: Pid) -> io::Result<()> {
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if process::getppid() == Some(supervisor) { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
}

pub(super) fn limit_files(process: Pid, bytes: u64) -> io::Result<()> {
    let limit = process::Rlimit { current: Some(bytes), maximum: Some(bytes) };
    Ok(process::prlimit(Some(process), process::Resource::Fsize, limit).map(drop)?)
}

/// glibc maps the stack limit for each new thread, and Linux refuses a mapping larger than memory.
pub(super) fn largest_stack() -> u64 {
    let machine = rustix::system::sysinfo();
    machine.totalram as u64 * u64::from(machine.mem_unit) / 2
}

/// Who was whose child at one moment.
pub(super) struct Children(BTreeMap<u64, Vec<Pid>>);

impl Children {
    pub(super) fn now() -> Self {
        let mut children = BTreeMap::<_, Vec<_>>::new();
        for entry in entries("/proc") {
            let id = entry.file_name().to_str().and_then(|name| Pid::from_raw(name.parse().ok()?));
            if let Some(id) = id
                && let Some(stat) = Stat::read(&entry.path())
            {
                children.entry(stat.parent).or_default().push(id);
            }
        }
        Self(children)
    }

    pub(super) fn of(&self, parent: Pid) -> Vec<Pid> {
        self.0.get(&(parent.as_raw_pid() as u64)).cloned().unwrap_or_default()
    }
}

/// The time includes that of the children that it has reaped.
pub(super) fn usage(process: Pid) -> Option<Usage> {
    let folder = folder(process);
    let Stat { ticks, threads, mut pages, .. } = Stat::read(&folder)?;
    if pages == 0 {
        // Once the main thread has exited, only the others show the memory.
        let mut others = entries(folder.join("task")).filter_map(|task| Stat::read(&task.path()));
        pages = others.find(|task| task.pages > 0).map_or(0, |task| task.pages);
    }
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    Some(Usage { cpu, memory: pages * rustix::param::page_size() as u64, threads })
}

/// Whether any of its threads runs, or waits for a core or a disk.
pub(super) fn is_awake(process: Pid) -> bool {
    let mut threads = entries(folder(process).join("task"));
    threads.any(|thread| Stat::read(&thread.path()).is_some_and(|stat| stat.is_awake))
}

/// Whether a live process no longer has this pipe open.
pub(super) fn has_closed(process: Pid, pipe: &OwnedFd) -> bool {
    let Ok(pipe) = rustix::fs::fstat(pipe) else { return false };
    let open = entries(folder(process).join("fd")).flat_map(|entry| fs::metadata(entry.path()));
    let open: Vec<_> = open.map(|file| (file.dev(), file.ino())).collect();
    // One that is exiting shows no descriptors at all, or has given up its memory by now.
    !open.is_empty()
        && !open.contains(&(pipe.st_dev, pipe.st_ino))
        && usage(process).is_some_and(|usage| usage.memory > 0)
}

/// The size of the files from `scratch` that have lost their names, and that `process` holds open.
pub(super) fn deleted_bytes(process: Pid, scratch: &Path) -> u64 {
    let links = entries(folder(process).join("fd")).map(|entry| entry.path());
    let inside = links.filter(|link| fs::read_link(link).is_ok_and(|to| to.starts_with(scratch)));
    let deleted = inside.flat_map(fs::metadata).filter(|file| file.nlink() == 0);
    let sizes: BTreeMap<u64, u64> = deleted.map(|file| (file.ino(), file.len())).collect();
    sizes.into_values().fold(0, u64::saturating_add)
}

fn folder(process: Pid) -> PathBuf {
    format!("/proc/{}", process.as_raw_pid()).into()
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

#[derive(Debug, PartialEq)]
struct Stat {
    is_awake: bool,
    parent: u64,
    ticks: u64,
    threads: u64,
    pages: u64,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        Self::parse(&fs::read(folder.join("stat")).ok()?)
    }

    fn parse(line: &[u8]) -> Option<Self> {
        // The program chooses its name, which may hold brackets and any bytes.
        let after_name = str::from_utf8(line.rsplit(|&byte| byte == b')').next()?).ok()?;
        let fields: Vec<&str> = after_name.split_ascii_whitespace().collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = (14..=17).map(field).sum::<Option<u64>>()?;
        let is_awake = matches!(*fields.first()?, "R" | "D");
        Some(Self { is_awake, parent: field(4)?, ticks, threads: field(20)?, pages: field(24)? })
    }
}

#[cfg(test)]
mod tests {
    use super::Stat;

    #[test]
    fn a_name_cannot_forge_the_fields() {
        let line = b"9 (\xff) R 1 ) S 7 9 9 0 -1 0 0 0 0 0 1 2 3 4 20 0 5 0 88 4096 600 0\n";
        assert_eq!(
            Stat::parse(line),
            Some(Stat { is_awake: false, parent: 7, ticks: 10, threads: 5, pages: 600 })
        );
    }
}
