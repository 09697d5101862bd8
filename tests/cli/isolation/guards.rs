//! What isolation refuses, and what it must leave alone.

use std::fs::{self, File};
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixDatagram;

use super::{Lab, Setting, Stage, Started, at_every_stage, in_every_setting};
use crate::scratch::Run;

/// A process of the same user, with the answer as its standard input.
fn bystander(lab: &Lab) -> Started {
    let answer = File::open(lab.path("tests/1.out")).unwrap();
    Started(lab.command(lab.path("tool/probe")).arg("--bystander").stdin(answer).spawn().unwrap())
}

#[test]
fn answers_and_other_submissions_cannot_be_read() {
    at_every_stage(|lab, stage| {
        lab.files.write("private/notes", "");
        let (answer, other) = (lab.path("tests/1.out"), bystander(lab));
        let id = other.0.id();
        let second =
            if stage == Stage::Run { "submissions/1.run" } else { "submissions/1.compile" };
        let orders = [
            format!("read {}", lab.path(second)),
            format!("read {answer}"),
            format!("read-by-symlink {answer}"),
            format!("link-here {answer}"),
            format!("read /proc/self/root{answer}"),
            format!("read /proc/{id}/fd/0"),
            format!("read /proc/{id}/environ"),
            format!("read {}", lab.path("private/notes")),
            format!("list {}", lab.path("submissions")),
            format!("list {}", lab.path("cache")),
            "list ..".into(),
        ];
        lab.expect_guarded(stage, &orders);
    });
}

#[test]
fn answers_inside_a_toolchain_are_cut_out_of_it() {
    in_every_setting(|lab| {
        fs::rename(lab.path("tests"), lab.path("tool/tests")).unwrap();
        std::os::unix::fs::symlink("tool/tests", lab.path("tests")).unwrap();
        lab.expect_guarded(Stage::Run, &[format!("read {}", lab.path("tool/tests/1.out"))]);
        lab.expect(Stage::Run, "", &[(&format!("read {}", lab.path("tool/probe.c")), "AC", "")]);
    });
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed() {
    let contents = ["write", "truncate", "open-truncating", "remove", "move-here"];
    let attributes = ["chmod", "chown", "utime"];
    at_every_stage(|lab, stage| {
        // Readable files are the harder case.
        let target = |action: &str| lab.path(&format!("tool/{stage:?}-{action}"));
        let orders = |action: &str| format!("{action} {}", target(action));
        let states = || {
            let state = |file: fs::Metadata| (file.len(), file.mode(), file.mtime());
            let all = contents.iter().chain(&["chmod", "utime", "new"]);
            all.map(|action| fs::metadata(target(action)).ok().map(state)).collect::<Vec<_>>()
        };
        contents.iter().chain(&attributes).for_each(|name| lab.files.write(target(name), "kept"));
        let before = states();
        lab.expect_guarded(stage, &contents.map(orders));
        lab.expect_guarded(stage, &[format!("write {}", target("new"))]);
        match stage {
            Stage::Run => lab.expect_guarded(stage, &attributes.map(orders)),
            // A compiler is told that these worked.
            Stage::Compile => drop(lab.grade(stage, &attributes.map(orders), "")),
        }
        for (before, after) in before.into_iter().zip(states()) {
            assert_eq!(before == after, lab.setting.isolated, "{stage:?}: {before:?}, {after:?}");
        }
    });
}

#[test]
fn streams_open_by_name_but_the_input_cannot_be_altered() {
    in_every_setting(|lab| {
        let usual =
            ["read /dev/stdin", "write /dev/stdout", "write /dev/stderr", "write /dev/null"];
        lab.expect(Stage::Run, "", &usual.map(|orders| (orders, "AC", "")));
        for orders in ["write /dev/stdin", "open-truncating /dev/stdin", "truncate /dev/stdin"] {
            lab.files.write("tests/1.in", "input\n");
            lab.expect_guarded(Stage::Run, &[orders]);
            assert_eq!(lab.files.read("tests/1.in") == "input\n", lab.setting.isolated);
        }
        lab.expect_guarded(Stage::Run, &["chmod-input"]);
    });
}

#[test]
fn no_listener_can_be_reached() {
    at_every_stage(|lab, stage| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
        let name = lab.path(&format!("{stage:?}.socket"));
        let local = UnixDatagram::bind(&name).unwrap();
        let orders = [
            format!("tcp {}", tcp.local_addr().unwrap().port()),
            format!("udp {}", udp.local_addr().unwrap().port()),
            format!("post {name}"),
        ];
        lab.expect_guarded(stage, &orders);
        tcp.set_nonblocking(true)
            .and(udp.set_nonblocking(true))
            .and(local.set_nonblocking(true))
            .unwrap();
        let reached =
            [tcp.accept().is_ok(), udp.recv(&mut [0]).is_ok(), local.recv(&mut [0]).is_ok()];
        assert_eq!(reached, [!lab.setting.isolated; 3]);
    });
}

#[test]
fn other_processes_are_out_of_reach() {
    at_every_stage(|lab, stage| {
        let other = bystander(lab);
        let actions =
            ["signal", "signal-thread", "set-owner", "trace", "peek", "renice", "repin", "relimit"];
        lab.expect_guarded(stage, &actions.map(|action| format!("{action} {}", other.0.id())));
        lab.expect_guarded(stage, &["signal-parent", "survive-parent"]);
    });
}

#[test]
fn a_run_has_threads_and_only_a_compiler_has_processes() {
    in_every_setting(|lab| {
        lab.expect_guarded(Stage::Run, &["fork", "system"]);
        lab.expect(Stage::Compile, "", &[("fork", "AC", ""), ("system", "AC", "")]);
        let table = [("threads 16", "AC", ""), ("write own", "AC", ""), ("abort", "RE", "SIGABRT")];
        lab.expect(Stage::Run, "", &table);
        // Each thread maps as much as the stack limit.
        lab.expect(Stage::Run, "--memory-limit 1000GiB", &[("threads 4", "AC", "")]);
    });
}

#[test]
fn bytes_cannot_be_kept_where_no_limit_counts_them() {
    at_every_stage(|lab, stage| lab.expect_guarded(stage, &["memfd", "shared-segment", "reserve"]));
}

#[test]
fn root_keeps_no_capabilities() {
    at_every_stage(|lab, stage| {
        let is_root = lab.setting.user.is_none() && rustix::process::geteuid().is_root();
        let judged = lab.grade(stage, &["capabilities"], "");
        assert_eq!(judged[0]["verdict"] == "AC", is_root && !lab.setting.isolated);
    });
}

#[test]
fn a_descriptor_that_caseforge_inherits_goes_no_further() {
    let lab = Lab::new(Setting { user: None, isolated: true });
    let arguments = lab.submit(Stage::Run, &["inherited 7"], "");
    let with_descriptor = |program: &std::path::Path, arguments: &[String]| {
        let mut shell = lab.command("/bin/sh");
        Run::of(
            shell.args(["-c", "exec \"$@\" 7<tests/1.out", "sh"]).arg(program).args(arguments),
            "",
        )
    };
    with_descriptor(&lab.files.path("tool/probe"), &["submissions/0.run".into()]).prints("done");
    with_descriptor(&lab.binary(), &arguments).prints("refused: Bad file descriptor");
}

#[test]
fn without_landlock_grading_wants_the_flag() {
    in_every_setting(|lab| {
        let arguments = lab.submit(Stage::Run, &["nothing"], "");
        let mut command = lab.command(lab.path("tool/probe"));
        let run = Run::of(command.arg("--without-landlock").arg(lab.binary()).args(arguments), "");
        if lab.setting.isolated {
            run.exits(2).complains("Landlock is not available").complains("--no-isolation");
        } else {
            assert_eq!(run.exits(0).json()["submissions"][0]["verdict"], "AC");
        }
    });
}
