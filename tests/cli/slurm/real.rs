//! Against the two nodes that `.ci/slurm` starts.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

use crate::grade::{doubling, program, verdicts};
use crate::scratch::{Run, Scratch, eventually};

const GRADE: &str = "grade t s --time-limit 300ms --json";

/// Also makes sure that the cluster is the tests' own.
fn unshared_folder() -> String {
    std::env::var("UNSHARED_FOLDER").expect("run this test through .ci/slurm")
}

/// Five cases, and submissions of every common verdict, a tenth of them copies.
fn class(size: usize) -> Scratch {
    unshared_folder();
    let scratch = doubling(5);
    for number in 0..size {
        let body = match number % 20 {
            1 | 2 => "if (n == 3) n++",
            3 => "if (n == 2) abort()",
            4 => "no such thing",
            5 if number % 40 == 5 => "while (n == 4);",
            _ => "",
        };
        let author = if number % 10 == 9 { 0 } else { number };
        scratch.write(format!("s/{number}.c"), format!("{}int author = {author};", program(body)));
    }
    scratch
}

fn start(scratch: &Scratch, options: &str) -> Child {
    scratch.command(&format!("{GRADE} --on slurm --results r {options}")).spawn().unwrap()
}

/// The tasks that work for this test, with their arguments.
fn tasks(scratch: &Scratch) -> Vec<(Pid, String)> {
    let task = |process: fs::DirEntry| {
        let id = Pid::from_raw(process.file_name().to_str()?.parse().ok()?)?;
        let words = fs::read_to_string(process.path().join("cmdline")).ok()?.replace('\0', " ");
        let is_ours = words.starts_with(scratch.path("r").to_str()?) && words.contains("--shard");
        is_ours.then_some((id, words))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(task).collect()
}

fn judged_so_far(scratch: &Scratch) -> usize {
    let folders = fs::read_dir(scratch.path(".cache/runs-3")).into_iter().flatten().flatten();
    folders.map(|folder| fs::read_dir(folder.path()).unwrap().count()).sum()
}

fn local_verdicts(scratch: &Scratch) -> Vec<String> {
    verdicts(&scratch.run(&format!("{GRADE} --fresh")).exits(0))
}

fn queue() -> String {
    String::from_utf8(Command::new("squeue").arg("--noheader").output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs gcc and .ci/slurm"]
fn a_killed_task_changes_no_verdict_of_200() {
    let scratch = class(200);
    let driver = start(&scratch, "--tasks 6 --sbatch=--cpus-per-task=2 --sbatch=-pjudges");
    eventually("a task is under way", || judged_so_far(&scratch) >= 10);
    let (task, words) = tasks(&scratch).pop().unwrap();
    kill_process(task, Signal::KILL).unwrap();
    assert!(words.contains("--jobs 2 "), "{words}");

    let run = Run::from(driver).exits(0).complains("attempt 2 of 3").complains("recheck");
    let expected = local_verdicts(&scratch);
    assert_eq!(verdicts(&run), expected);
    for verdict in [" AC ", " WA ", " RE ", " CE ", " TLE "] {
        assert!(expected.iter().any(|line| line.contains(verdict)), "no{verdict}");
    }
    let report = run.json();
    let hosts = |verdict: &str| -> BTreeSet<_> {
        let all = report["submissions"].as_array().unwrap().iter();
        all.filter(|it| it["verdict"] == verdict).map(|it| it["host"].as_str().unwrap()).collect()
    };
    assert_eq!((hosts("AC"), hosts("TLE").len()), (["first", "second"].into(), 1));
    assert_eq!(scratch.names("r"), ["results.json"]);
}

#[test]
#[ignore = "needs gcc and .ci/slurm"]
fn ctrl_c_cancels_and_a_killed_driver_is_taken_over() {
    let scratch = class(4);
    // It waits for longer than the steps below take, and not for CPU time.
    scratch.write("s/patient.c", program("if (n == 5) sleep(12)"));
    let patiently = |scratch: &Scratch| {
        let line = "grade t s --time-limit 9s --json --on slurm --tasks 1 --results r";
        scratch.command(line).spawn().unwrap()
    };
    let driver = patiently(&scratch);
    eventually("four are judged", || judged_so_far(&scratch) >= 4);
    kill_process(Pid::from_child(&driver), Signal::INT).unwrap();
    Run::from(driver).exits(2).complains("the jobs are cancelled");
    eventually("the queue is empty", || queue().is_empty());
    assert!(tasks(&scratch).is_empty());

    let mut driver = patiently(&scratch);
    eventually("the task runs again", || !tasks(&scratch).is_empty());
    Run::from(patiently(&scratch)).exits(2).complains("being run already");
    driver.kill().and_then(|()| driver.wait()).unwrap();
    let run = Run::from(patiently(&scratch)).exits(0);
    assert!(!run.stderr.contains("runs shard"), "it submitted again: {}", run.stderr);
    assert_eq!(verdicts(&run).last().unwrap(), "s/patient.c AC -");
    assert!(run.json()["runs"]["reused"].as_u64() > Some(0));
}

#[test]
#[ignore = "needs gcc and .ci/slurm"]
fn what_the_cluster_refuses_or_cannot_see_is_named() {
    let (scratch, unshared) = (class(1), unshared_folder());
    let refused = start(&scratch, "--sbatch=--partition=absent");
    Run::from(refused).exits(2).complains("invalid partition");

    let unseen = scratch.run(&format!("{GRADE} --on slurm --results {unshared}/r"));
    unseen.exits(2).complains("a file system that every node can write to");

    fs::copy(scratch.path("s/0.c"), format!("{unshared}/hidden.c")).unwrap();
    let unseen = start(&scratch, &format!("{unshared}/hidden.c"));
    Run::from(unseen).exits(2).complains("hidden.c: cannot read it").complains("must see");
}

/// Holds four right submissions in a language whose compiler first does `on_first` on that node.
fn uneven(on_first: &str) -> Scratch {
    unshared_folder();
    let scratch = doubling(1);
    // The node's name is in the environment of the task, which started this script's supervisor.
    let tool =
        format!("grep -qz SLURMD_NODENAME=first /proc/$PPID/environ && {on_first}\ncat \"$1\"");
    scratch.write("tool.sh", tool);
    let run = format!(
        r#"["{{tool}}", "{}", "{{program}}/{{source}}"]"#,
        scratch.path("tool.sh").display()
    );
    let table =
        format!("extensions = ['txt']\ntools = ['sh']\nversion = []\nhello = 'hello'\nrun = {run}");
    scratch.write("text.toml", format!("format = 1\n[languages.text]\n{table}\n"));
    (0..4).for_each(|n| scratch.write(format!("s/{n}.txt"), format!("2{}", " ".repeat(n))));
    scratch
}

/// Each task takes a whole node, so both nodes get one.
const ON_BOTH: &str = "--tasks 2 --sbatch=-c2 --languages-file text.toml --no-isolation";

#[test]
#[ignore = "needs .ci/slurm"]
fn a_slow_node_decides_nothing() {
    let scratch = uneven("! grep -q hello \"$1\" && while :; do :; done");
    let run =
        Run::from(start(&scratch, ON_BOTH)).exits(0).complains("the recheck of 2 submissions");
    assert!(verdicts(&run).iter().all(|line| line.ends_with("AC -")), "{}", run.stdout);
    assert_eq!(run.json()["rechecked_on"], "second");
}

#[test]
#[ignore = "needs .ci/slurm"]
fn a_broken_node_gets_no_retry() {
    let scratch = uneven("exit 1");
    let run = Run::from(start(&scratch, ON_BOTH)).exits(0).complains("attempt 2 of 3");
    assert!(verdicts(&run).iter().all(|line| line.ends_with("AC -")), "{}", run.stdout);
}

#[test]
#[ignore = "needs gcc and .ci/slurm"]
fn jobs_for_other_limits_are_cancelled() {
    let scratch = class(1);
    let mut driver = start(&scratch, "--sbatch=--hold");
    eventually("its job waits", || !queue().is_empty());
    driver.kill().and_then(|()| driver.wait()).unwrap();
    Run::from(start(&scratch, "--memory-limit 99MiB")).exits(0).complains("cancelling 1 task");
}
