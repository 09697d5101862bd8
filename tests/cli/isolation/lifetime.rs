//! Nothing outlives its job, or caseforge. A probe that is left alone sleeps for longer than
//! `eventually` waits.

use std::fs;
use std::os::unix::process::CommandExt;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{Lab, Setting, Stage, Started, at_every_stage, in_every_setting};
use crate::scratch::eventually;

/// How many live processes run this lab's probe.
fn probes(lab: &Lab) -> usize {
    let probe = fs::canonicalize(lab.path("tool/probe")).unwrap();
    let processes = fs::read_dir("/proc").unwrap().flatten();
    processes.filter(|it| fs::read_link(it.path().join("exe")).is_ok_and(|to| to == probe)).count()
}

/// caseforge in a process group of its own, once the probe has started all that it can.
fn busy(lab: &Lab, stage: Stage) -> Started {
    let arguments = lab.submit(stage, &["stray-and-sleep"], "--time-limit 60s");
    let mut command = lab.command(lab.binary());
    // A shell ignores Ctrl-C on behalf of its background jobs, and these tests may be one.
    let heed_interrupts = || {
        // SAFETY: the default action is a valid one for SIGINT.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: `signal` is async-signal-safe, and the closure calls nothing else.
    unsafe { command.pre_exec(heed_interrupts) };
    let caseforge = Started(command.args(arguments).process_group(0).spawn().unwrap());
    let expected = if lab.setting.isolated && stage == Stage::Run { 1 } else { 2 };
    eventually("the probe runs", || probes(lab) == expected);
    caseforge
}

#[test]
fn nothing_outlives_its_job() {
    at_every_stage(|lab, stage| {
        lab.expect(stage, "", &[("stray", "AC", "")]);
        assert_eq!(probes(lab), 0);
    });
}

#[test]
fn nothing_outlives_a_timeout() {
    in_every_setting(|lab| {
        lab.expect(Stage::Run, "--time-limit 100ms", &[("stray-and-sleep", "TLE", "")]);
        assert_eq!(probes(lab), 0);
    });
}

#[test]
fn nothing_outlives_an_interrupted_or_killed_caseforge() {
    at_every_stage(|lab, stage| {
        for signal in [Signal::INT, Signal::KILL] {
            let caseforge = busy(lab, stage);
            kill_process_group(Pid::from_child(&caseforge.0), signal).unwrap();
            eventually("all is gone", || probes(lab) == 0 && lab.scratch_roots() == 0);
        }
    });
}

#[test]
fn a_killed_supervisor_takes_the_program_along_and_is_the_judge_s_fault() {
    let lab = Lab::new(Setting { user: None, isolated: true });
    let mut caseforge = busy(&lab, Stage::Run);
    let parent = format!("\nPPid:\t{}\n", caseforge.0.id());
    let supervisor = fs::read_dir("/proc").unwrap().flatten().find(|process| {
        fs::read_to_string(process.path().join("status")).is_ok_and(|text| text.contains(&parent))
    });
    let id = supervisor.unwrap().file_name().to_str().unwrap().parse().unwrap();
    kill_process(Pid::from_raw(id).unwrap(), Signal::KILL).unwrap();
    let said = std::io::read_to_string(caseforge.0.stdout.take().unwrap()).unwrap();
    assert!(said.contains("\"JE\"") && said.contains("its supervisor has died"), "{said}");
    eventually("the probe is gone", || probes(&lab) == 0);
}
