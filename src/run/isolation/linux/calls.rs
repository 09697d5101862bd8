//! The system calls that a job is refused, each with its reason. A refused call fails with an error
//! and does not kill, because runtimes try calls that they can do without.
//!
//! Calls that need a capability (`reboot`, `mount`, …) are not listed: a job has none.

use libc::{EACCES, ENOSYS, ENOTTY, EOPNOTSUPP, EPERM, c_long};

use super::filter::{FATAL, FIRST_UNKNOWN, STOP, Refusal, Operand, When};
use crate::run::Profile;


/// The calls after a semicolon are old ones that ARM64 does not have.
macro_rules! calls {
    ($($call:ident),* $(; $($old:ident),*)?) => {
        &[$(libc::$call,)* $($(#[cfg(target_arch = "x86_64")] libc::$old,)*)?]
    };
}

#[derive(Default)]
struct List(Vec<Refusal>);

pub(super) fn refusals(profile: Profile) -> Vec<Refusal> {
    let mut list = List::default();
    list.network();
    list.new_processes(profile);
    list.other_processes();
    list.file_attributes(profile);
    list.hidden_storage();
    list.kernel();
    list.0
}

/// For a fork server and its copies the list is the other way round: they are stopped at every call
/// but these, none of which opens a file, or leaves anything for another process to find.
pub(super) fn stops() -> Vec<Refusal> {
    let harmless: [&[c_long]; _] = [
        // The streams.
        calls![SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close],
        calls![SYS_dup, SYS_dup3, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_ioctl, SYS_fcntl; SYS_dup2],
        // Memory.
        calls![SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_futex],
        // Clocks and facts.
        calls![SYS_clock_gettime, SYS_gettimeofday, SYS_times, SYS_getrusage; SYS_time],
        calls![SYS_nanosleep, SYS_clock_nanosleep, SYS_getrandom, SYS_uname, SYS_sysinfo],
        calls![SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid],
        // The C library's start and end.
        calls![SYS_execve, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq; SYS_arch_prctl],
        calls![SYS_prlimit64, SYS_readlinkat, SYS_exit, SYS_exit_group; SYS_readlink],
        calls![SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack],
        // Before `exec`: the listener, or an error, goes to the supervisor. No socket can be made.
        calls![SYS_sendmsg, SYS_sendto],
    ];
    let harmless = harmless.concat();
    let others = (0..FIRST_UNKNOWN.into()).filter(|call| !harmless.contains(call));
    let mut list = List::default();
    list.refuse(&Vec::from_iter(others), STOP);
    // Shared memory would outlast a fork.
    let shared = When::NoneOf(3, libc::MAP_SHARED as u32, numbers(&[0]));
    list.refuse_when(calls![SYS_mmap], shared, STOP);
    list.refuse_when(calls![SYS_prlimit64], none_of(0, &[0]), STOP);
    list.refuse_when(calls![SYS_ioctl], none_of(1, &[libc::TCGETS as i32]), STOP);
    list.refuse_when(calls![SYS_fcntl], none_of(1, &[libc::F_GETFD, libc::F_GETFL]), STOP);
    list.0
}

impl List {
    fn network(&mut self) {
        // No network, and no local service such as D-Bus or Docker.
        self.refuse(calls![SYS_socket, SYS_connect, SYS_bind], EACCES);
        // rustc and the JVM need a connected pair. A datagram pair could still write to any address.
        self.refuse_when(calls![SYS_socketpair], none_of(0, &[libc::AF_UNIX]), EACCES);
        let connected = numbers(&[libc::SOCK_STREAM, libc::SOCK_SEQPACKET]);
        self.refuse_when(calls![SYS_socketpair], When::NoneOf(1, 0xf, connected), EACCES);
    }

    fn new_processes(&mut self, profile: Profile) {
        // Its flags are in memory, where a filter cannot look. C libraries fall back on `clone`.
        self.refuse(calls![SYS_clone3], ENOSYS);
        if profile == Profile::Run {
            self.refuse(calls![; SYS_fork, SYS_vfork], EPERM);
            let no_thread = When::AnyOf(0, libc::CLONE_THREAD as u32, numbers(&[0]));
            self.refuse_when(calls![SYS_clone], no_thread, EPERM);
        }
        // A user namespace brings capabilities back. The other kinds need one.
        self.refuse(calls![SYS_unshare, SYS_setns], EPERM);
        let namespace = When::NoneOf(0, libc::CLONE_NEWUSER as u32, numbers(&[0]));
        self.refuse_when(calls![SYS_clone], namespace, EPERM);
        // One signal to the group must reach every process of the job.
        self.refuse(calls![SYS_setsid, SYS_setpgid], EPERM);
        // The program must die with its supervisor, and stay open to being measured.
        let escapes = any_of(0, &[libc::PR_SET_PDEATHSIG, libc::PR_SET_DUMPABLE]);
        self.refuse_when(calls![SYS_prctl], escapes, EPERM);
    }

    fn other_processes(&mut self) {
        // `abort` and `raise` signal the program itself. Landlock guards signals only from 6.12.
        let signals =
            calls![SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
        self.refuse_when(signals, When::NoneOf(0, !0, vec![Operand::OwnId]), EPERM);
        // Death by these must mean a kill from outside, which is the judge's error.
        let kills = |signal| any_of(signal, &[libc::SIGKILL, libc::SIGTERM]);
        self.refuse_when(calls![SYS_kill, SYS_tkill, SYS_rt_sigqueueinfo], kills(1), FATAL);
        self.refuse_when(calls![SYS_tgkill, SYS_rt_tgsigqueueinfo], kills(2), FATAL);
        // A descriptor can name any process to get its SIGIO, and a lease stalls other readers.
        const F_SETOWN_EX: i32 = 15;
        let commands = any_of(1, &[libc::F_SETOWN, F_SETOWN_EX, libc::F_SETLEASE, libc::F_NOTIFY]);
        self.refuse_when(calls![SYS_fcntl], commands, EPERM);
        // These reach a process through a descriptor, which a filter cannot tell from another.
        self.refuse(calls![SYS_pidfd_open, SYS_pidfd_getfd, SYS_pidfd_send_signal], ENOSYS);
        // Reading or changing another process's memory.
        self.refuse(calls![SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev], EPERM);
        self.refuse(calls![SYS_kcmp, SYS_process_madvise, SYS_migrate_pages, SYS_move_pages], EPERM);
        // Slowing or starving the user's other processes.
        self.refuse(calls![SYS_setpriority, SYS_ioprio_set, SYS_sched_setattr], EPERM);
        // Mono asks for the usual policy, and complains on standard output. It is told that it worked.
        self.refuse_when(calls![SYS_sched_setscheduler], any_of(1, &[libc::SCHED_OTHER]), 0);
        self.refuse(calls![SYS_sched_setscheduler, SYS_sched_setparam], EPERM);
        let another = When::NoneOf(0, !0, vec![Operand::Number(0), Operand::OwnId]);
        self.refuse_when(calls![SYS_prlimit64, SYS_sched_setaffinity], another, EPERM);
    }

    /// Landlock lets an owner change any of these, on any file.
    fn file_attributes(&mut self, profile: Profile) {
        // A compiler is told that it worked; see `mark_programs_executable`.
        let error = if profile == Profile::Compile { 0 } else { EPERM };
        self.refuse(calls![SYS_fchmod, SYS_fchmodat; SYS_chmod], error);
        self.refuse(calls![SYS_fchown, SYS_fchownat; SYS_chown, SYS_lchown], error);
        self.refuse(calls![SYS_utimensat; SYS_utime, SYS_utimes, SYS_futimesat], error);
        self.refuse(calls![SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr], EOPNOTSUPP);
        self.refuse(calls![SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr], EOPNOTSUPP);
        // Other requests set a file's flags or type into a terminal. These serve streams.
        let harmless = [
            libc::TCGETS,
            libc::TIOCGWINSZ,
            libc::FIONREAD,
            libc::FIONBIO,
            libc::FIOCLEX,
            libc::FIONCLEX,
        ];
        let others = none_of(1, &harmless.map(|request| request as i32));
        self.refuse_when(calls![SYS_ioctl], others, ENOTTY);
        // Before Linux 6.2 Landlock allows truncation by name, and by opening without write access.
        self.refuse(calls![SYS_truncate], EACCES);
        let mask = libc::O_TRUNC | libc::O_WRONLY | libc::O_RDWR;
        let truncates = |flags| When::AnyOf(flags, mask as u32, numbers(&[libc::O_TRUNC, mask]));
        self.refuse_when(calls![; SYS_open], truncates(1), EACCES);
        self.refuse_when(calls![SYS_openat], truncates(2), EACCES);
        self.refuse(calls![SYS_openat2], ENOSYS);
    }

    /// Places for bytes that no limit would count. Some outlive the job, or are shared with others.
    fn hidden_storage(&mut self) {
        self.refuse(calls![SYS_memfd_create, SYS_memfd_secret], ENOSYS);
        self.refuse(calls![SYS_shmget, SYS_shmat, SYS_shmctl], ENOSYS);
        self.refuse(calls![SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl], ENOSYS);
        self.refuse(calls![SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl], ENOSYS);
        self.refuse(calls![SYS_mq_open, SYS_mq_unlink], ENOSYS);
        // Keyrings may also hold the user's credentials.
        self.refuse(calls![SYS_add_key, SYS_request_key, SYS_keyctl], ENOSYS);
        // It can reserve disk blocks past the limit on a file's size.
        self.refuse(calls![SYS_fallocate], EOPNOTSUPP);
        // Descriptors in flight, and pages lent to a pipe, belong to no process.
        self.refuse(calls![SYS_sendmsg, SYS_sendmmsg, SYS_vmsplice], EPERM);
    }

    fn kernel(&mut self) {
        // A ring opens sockets and sets attributes without the calls above.
        self.refuse(calls![SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register], ENOSYS);
        // They show what other programs do.
        self.refuse(calls![SYS_inotify_init1, SYS_fanotify_init; SYS_inotify_init], ENOSYS);
        self.refuse(calls![SYS_perf_event_open, SYS_syslog], EPERM);
        // No solution needs them, and attacks on the kernel often do.
        self.refuse(calls![SYS_bpf, SYS_userfaultfd], EPERM);
        // They stall the whole machine's disks.
        self.refuse(calls![SYS_sync, SYS_syncfs], EPERM);
    }

    fn refuse(&mut self, calls: &[c_long], error: i32) {
        self.refuse_when(calls, When::Always, error);
    }

    fn refuse_when(&mut self, calls: &[c_long], when: When, error: i32) {
        let refusal = |&call| Refusal { call: call as u32, when: when.clone(), error };
        self.0.extend(calls.iter().map(refusal));
    }
}

fn numbers(values: &[i32]) -> Vec<Operand> {
    values.iter().map(|&value| Operand::Number(value as u32)).collect()
}

fn any_of(argument: u32, values: &[i32]) -> When {
    When::AnyOf(argument, !0, numbers(values))
}

fn none_of(argument: u32, values: &[i32]) -> When {
    When::NoneOf(argument, !0, numbers(values))
}
