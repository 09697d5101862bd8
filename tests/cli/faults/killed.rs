//! A command is killed after its first change to a file, then after its second, and so on. It is
//! traced from one system call to the next, so no moment is missed and none depends on a clock.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::ptr::{null_mut, without_provenance_mut};

use libc::c_void;
use walkdir::WalkDir;

use super::jobs::{self, Job, litter, restore, small_class, visible};
use crate::grade::verdicts;
use crate::scratch::{Run, Scratch};
use crate::shards::GRADE;

const MOST_CHANGES: usize = 500;
const MOST_STOPS: usize = 1_000_000;

/// Every name below the folder, with what tells one file from another.
fn state(scratch: &Scratch) -> Vec<(PathBuf, u64, u64)> {
    let entries = WalkDir::new(scratch.path("")).sort_by_file_name().into_iter().flatten();
    let state = entries.filter_map(|entry| {
        let file = entry.path().symlink_metadata().ok()?;
        Some((entry.into_path(), file.ino(), file.len()))
    });
    state.collect()
}

/// Gives false if the command ends, and ends well, before it has made that many changes.
#[expect(clippy::zombie_processes, reason = "`waitpid` reaps one that ends by itself")]
fn kill_after(changes: usize, mut command: Command, scratch: &Scratch) -> bool {
    let nothing = null_mut::<c_void>;
    // SAFETY: the closure makes one system call, which takes no pointer.
    unsafe {
        command.pre_exec(move || {
            match libc::ptrace(libc::PTRACE_TRACEME, 0, nothing(), nothing()) {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        });
    }
    let (mut last, mut seen) = (state(scratch), 0);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let id = child.id() as libc::pid_t;
    for stop in 0..MOST_STOPS {
        let mut status = 0;
        // SAFETY: `status` outlives the call.
        assert_eq!(unsafe { libc::waitpid(id, &mut status, 0) }, id);
        if !libc::WIFSTOPPED(status) {
            assert_eq!(status, 0, "{command:?}");
            return false;
        }
        // Each call stops twice: on its way in, and on its way out.
        if let Some(now) = (stop % 2 == 0).then(|| state(scratch)).filter(|now| *now != last) {
            (last, seen) = (now, seen + 1);
        }
        if seen == changes {
            break;
        }
        let signal = Some(libc::WSTOPSIG(status)).filter(|&signal| signal != libc::SIGTRAP);
        let signal = without_provenance_mut::<c_void>(signal.unwrap_or(0) as usize);
        // SAFETY: this request reads no memory: its last argument is the signal to pass on.
        assert_eq!(unsafe { libc::ptrace(libc::PTRACE_SYSCALL, id, nothing(), signal) }, 0);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(seen, changes, "{command:?} does not end");
    true
}

/// Kills at each moment in turn, and lets `recover` look at what is left.
fn at_every_moment(scratch: &Scratch, command: impl Fn() -> Command, recover: impl Fn(usize)) {
    let mut in_mid_write = 0;
    for changes in 1..MOST_CHANGES {
        if !kill_after(changes, command(), scratch) {
            return assert!(in_mid_write >= 4, "{:?} was hardly ever interrupted", command());
        }
        in_mid_write += usize::from(!litter(scratch).is_empty());
        recover(changes);
    }
    panic!("{:?} never ran to its end", command());
}

fn survive(jobs: &[Job]) {
    for job in jobs {
        let recover = |changes| job.assert_recovers(&format!("killed after change {changes}"));
        at_every_moment(&job.scratch, || job.command(), recover);
    }
}

#[test]
fn generating() {
    survive(&jobs::generating());
}

#[test]
fn solving() {
    survive(&jobs::solving());
}

#[test]
fn storing_results_and_reports() {
    survive(&jobs::grading());
}

#[test]
fn exporting() {
    survive(&jobs::exporting());
}

#[test]
fn importing_and_starting_a_problem() {
    let import = "import z.zip -o q";
    for (first, line) in [
        ("true", "import z.zip -o a/b/q"),
        ("mkdir q", import),
        (
            "caseforge import z.zip -o q --time-limit 9s; caseforge gen q",
            &format!("{import} --force"),
        ),
        ("caseforge import z.zip -o p; mkdir q", "new q --from p"),
    ] {
        let (scratch, temporary) = (Scratch::with_problem(&jobs::plan(1)), Scratch::new());
        scratch.run("export p --to flat -o z.zip").exits(0);
        let zip = scratch.tree("").into_iter().filter(|(name, _)| name == "z.zip").collect();
        let reset = || {
            restore(&scratch, &zip);
            Run::of(&mut scratch.shell(first), "").exits(0);
        };
        let command = || {
            let mut command = scratch.command(line);
            command.env("TMPDIR", temporary.path(""));
            command
        };
        reset();
        let before = visible(&scratch);
        Run::of(&mut command(), "").exits(0);
        let after = visible(&scratch);
        reset();
        at_every_moment(&scratch, command, |changes| {
            let (now, about) = (visible(&scratch), format!("`{line}` after change {changes}"));
            let is_problem = now.keys().any(|name| name.ends_with("q/problem.toml"));
            assert!(!is_problem || now == before || now == after, "{about}: half a problem");
            let is_done = now == after && !line.ends_with("--force");
            Run::of(&mut command(), "").exits(if is_done { 2 } else { 0 });
            assert!(visible(&scratch) == after, "{about}");
            assert_eq!([litter(&scratch), litter(&temporary)].concat(), [""; 0], "{about}");
            reset();
        });
    }
}

#[test]
fn a_private_export_is_never_open_to_others() {
    let scratch = Scratch::with_problem(&jobs::plan(1));
    let line = "export p --to flat -o out --force";
    scratch.run(line).exits(0);
    super::process::set_mode(&scratch.path("out"), 0o700);
    at_every_moment(
        &scratch,
        || scratch.command(line),
        |changes| {
            let is_open = |path: &Path| path.metadata().unwrap().mode() & 0o077 != 0;
            for name in scratch.names("").iter().filter(|name| name.ends_with("/1.in")) {
                let top = Path::new(name).iter().next().unwrap();
                assert!(!is_open(&scratch.path(top)), "{name} after change {changes}");
            }
            scratch.run(line).exits(0);
        },
    );
}

#[test]
fn building_and_judging() {
    let (scratch, temporary) = (small_class(), Scratch::new());
    scratch.remove("s/2.txt");
    let start = scratch.tree("");
    let command = || {
        let mut command = scratch.command(&format!("{GRADE} --jobs 1"));
        command.env("TMPDIR", temporary.path(""));
        command
    };
    at_every_moment(&scratch, command, |changes| {
        let again = verdicts(&scratch.run(GRADE).exits(0));
        assert_eq!(again, ["s/0.txt AC -", "s/1.txt WA 1"], "killed after change {changes}");
        assert_eq!(litter(&scratch), [""; 0], "killed after change {changes}");
        restore(&scratch, &start);
    });
}
