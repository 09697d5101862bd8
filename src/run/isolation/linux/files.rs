//! Which files a job may open, as a Landlock ruleset.

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope,
};
use rustix::fs::{FileType, Mode, OFlags, fstat, open};

use super::secrets::Secrets;
use crate::run::errno::checked;
use crate::run::{Job, Streams};

/// The newest version whose rights we use. What an older kernel lacks, `calls.rs` makes up for.
const VERSION: ABI = ABI::V6;

/// Programs, libraries, and the facts by which runtimes size themselves.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    // Node.js does not start without them.
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];
/// How the names start under `/etc` that toolchains need. The rest may hold passwords.
const SETTINGS: &[&str] =
    &["ld.so.", "ld-musl", "localtime", "java", "python", "pypy", "clang", "crypto-policies"];

pub(super) fn landlock_version() -> Result<i64, String> {
    const GET_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    let version =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, GET_VERSION) };
    checked(version).map(|()| version).map_err(|error| {
        let cause = match error.raw_os_error() {
            Some(libc::EOPNOTSUPP) => "it is switched off (add landlock to the boot option lsm=)",
            _ => "it needs Linux 5.13 or later, and a container that lets its calls through",
        };
        format!("Landlock is not available: {cause}")
    })
}

pub(in crate::run) struct Policy {
    secrets: Secrets,
    system: Vec<PathBuf>,
}

impl Policy {
    /// Fails with the reason why this machine cannot isolate.
pub(in crate::run) fn new<'a>(secrets: impl Iterator<Item = &'a Path>) -> Result<Self, String> {
landlock_version()?;
super::filter::availability()?;
        let secrets = Secrets::new(secrets);
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            SETTINGS.iter().any(|start| entry.file_name().to_string_lossy().starts_with(start))
        });
        let roots = SYSTEM.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()));
        let mut system: Vec<_> = roots.flat_map(|root| secrets.around(&root)).collect();
        system.sort();
        system.dedup_by(|inner, outer| inner.starts_with(outer));
        Ok(Self { secrets, system })
    }

    pub(in crate::run) fn rules(&self, job: &Job, streams: Streams) -> Result<OwnedFd> {
        let all = AccessFs::from_all(VERSION);
        let mut rules = Ruleset::default().handle_access(all)?.scope(Scope::from_all(VERSION))?.create()?;

        let own: Vec<_> = job.readable.iter().flat_map(|root| self.secrets.around(root)).collect();
        // What cannot be opened needs no rule.
        for tree in self.system.iter().chain(&own).flat_map(PathFd::new) {
            (&mut rules).add_rule(PathBeneath::new(tree, AccessFs::from_read(VERSION)))?;
        }
        let special = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
        (&mut rules).add_rule(PathBeneath::new(PathFd::new(&job.scratch)?, all & !special))?;

        let write = AccessFs::WriteFile | AccessFs::Truncate;
        let null = PathFd::new("/dev/null")?;
        (&mut rules).add_rule(PathBeneath::new(null, write | AccessFs::ReadFile))?;
        grant_stream(&mut rules, streams.stdin, AccessFs::ReadFile.into())?;
        grant_stream(&mut rules, streams.stdout, write)?;
        grant_stream(&mut rules, streams.stderr, write)?;
        Option::from(rules).context("Landlock is not available")
    }
}

/// Opening `/dev/stdin` opens the file behind it anew, which takes a rule for that file.
fn grant_stream(
    rules: &mut RulesetCreated,
    stream: BorrowedFd,
    access: BitFlags<AccessFs>,
) -> Result<()> {
    let file = fstat(stream)?;
    if FileType::from_raw_mode(file.st_mode).is_file() {
        let added = rules.add_rule(PathBeneath::new(stream, access));
        // A memfd, like a pipe, neither takes a rule nor needs one.
        if file.st_nlink > 0 {
            added?;
        }
    }
    Ok(())
}

/// Sanitizers and some runtimes read these about themselves. Only the child can name its own.
pub(super) fn grant_own_facts(rules: &OwnedFd) {
    #[repr(C, packed)]
    struct Rule {
        access: u64,
        file: i32,
    }
    const PATH_BENEATH: u32 = 1;
    for path in [c"/proc/self/maps", c"/proc/self/environ", c"/proc/self/cmdline"] {
        let Ok(file) = open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) else { continue };
        let rule = Rule { access: AccessFs::ReadFile as u64, file: file.as_raw_fd() };
        // SAFETY: the kernel reads the rule, which is live and laid out as it expects.
        unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, rules.as_raw_fd(), PATH_BENEATH, &raw const rule, 0)
        };
    }
}

pub(super) fn enforce(rules: &OwnedFd) -> io::Result<()> {
    // SAFETY: the call takes a descriptor and flags, and reads no memory.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) })
}
