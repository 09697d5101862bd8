//! Against stand-ins for Slurm's commands, which run each task at once and in turn.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::c;
use crate::grade::verdicts;
use crate::scratch::{Run, Scratch};
use crate::shards::{GRADE, class};

/// The file `policy` is run first, and `fault` before each task, with the task's argument in `$task`.
const SBATCH: &str = r#"echo "$@" >>submitted
. ./policy
while [ "$1" != --chdir ]; do shift; done
script=$3 index=0
shift 3
for task; do
  (. ./fault; SLURM_ARRAY_TASK_ID=$index exec sh "$script" "$@")
  index=$((index + 1))
done
echo 7"#;

fn cluster() -> Scratch {
    cluster_for(class())
}

fn cluster_for(scratch: Scratch) -> Scratch {
    scratch.write("fault", "");
    scratch.write("policy", "");
    let commands = [
        ("sbatch", SBATCH),
        ("squeue", ""),
        ("scancel", ""),
        ("scontrol", "echo MaxArraySize = 2"),
    ];
    for (name, body) in commands {
        scratch.write(format!("bin/{name}"), format!("#!/bin/sh\n{body}\n"));
        let path = scratch.path(format!("bin/{name}"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    scratch
}

fn grade(scratch: &Scratch, more: &[&str]) -> Run {
    Run::of(on_slurm(scratch).args(more), "")
}

fn on_slurm(scratch: &Scratch) -> Command {
    line_on_slurm(scratch, GRADE)
}

fn line_on_slurm(scratch: &Scratch, line: &str) -> Command {
    let mut command = scratch.command(&format!("{line} --on slurm --tasks 3 --results r"));
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    command.env("PATH", path);
    command
}

/// A line of a script, which fails the first time that it is reached.
fn times_out_once(mark: &str) -> String {
    let fault = "echo error: Socket timed out on send/recv operation >&2; exit 1";
    format!("[ -e {mark} ] || {{ : >{mark}; {fault}; }}")
}

/// The shards of each array since the last call.
fn arrays(scratch: &Scratch) -> Vec<String> {
    let submitted = scratch.read("submitted");
    scratch.remove("submitted");
    submitted.lines().map(|line| line.split_once(".sh ").unwrap().1.into()).collect()
}

#[test]
fn tasks_get_every_option_and_any_name() {
    let scratch = cluster();
    let odd = "-a 'b' $(touch hacked) \"%j\"\n한글.txt";
    scratch.write(odd, "0");
    let options = [
        "--time-limit=1.5s",
        "--memory-limit=100MB",
        "--output-limit=12345B",
        "--checker=floats abs=1",
        "--language=text",
        "--all-cases",
        "--",
        odd,
    ];
    let local = Run::of(scratch.command(GRADE).args(options), "").exits(0);
    let run = grade(&scratch, &[&["--sbatch", "-p short --comment='a b'"], &options[..]].concat());
    assert_eq!(verdicts(&run.exits(0)), verdicts(&local));
    assert!(scratch.read("submitted").starts_with("-p short --comment=a b --parsable"));
    assert_eq!(arrays(&scratch), ["1 2", "3"]);
    assert_eq!(scratch.names("r"), ["results.json"]);
    assert!(!scratch.path("hacked").exists());
}

#[test]
fn a_failing_shard_is_tried_three_times_and_the_others_are_kept() {
    let scratch = cluster();
    scratch.write("fault", "[ $task != 2 ] || exit");
    grade(&scratch, &[]).exits(2).complains("shard 2 failed 3 times").complains("resumes");
    assert_eq!(arrays(&scratch), ["1 2", "3", "2", "2"]);

    scratch.write("policy", "echo sbatch: error: Invalid account >&2; exit 1");
    grade(&scratch, &[]).exits(2).complains("Invalid account").complains("fix --sbatch");
    assert_eq!(arrays(&scratch), ["2"]);

    scratch.write("policy", "");
    scratch.write("fault", "");
    assert_eq!(
        verdicts(&grade(&scratch, &[]).exits(0).complains("resuming with 2 of 3")),
        verdicts(&scratch.run(GRADE))
    );
    assert_eq!(arrays(&scratch), ["2"]);
}

#[test]
fn a_late_submission_disturbs_nothing_but_changed_data_stops_the_grading() {
    let scratch = cluster();
    scratch.write("fault", "echo 9 >s/late.txt");
    assert_eq!(verdicts(&grade(&scratch, &[]).exits(0)).len(), 12);
    scratch.write("fault", "[ $task != 3 ] || echo 9 >t/1.out");
    grade(&scratch, &[]).exits(2).complains("shard 3 failed").complains("other data");
    scratch.remove("submitted");

    // The two finished shards are of the old data.
    scratch.write("fault", "");
    assert_eq!(verdicts(&grade(&scratch, &[]).exits(0)), verdicts(&scratch.run(GRADE)));
    assert_eq!(arrays(&scratch), ["1 2", "3"]);
}

#[test]
fn arrays_shrink_to_a_limit_on_submitted_jobs() {
    let scratch = cluster();
    for limit in ["QOSMaxSubmitJobPerUserLimit", "AssocGrpSubmitJobsLimit", "QOSGrpSubmitJobsLimit"]
    {
        let refusal = format!("echo sbatch: error: {limit} >&2; exit 1");
        scratch.write("policy", format!("case $* in *--array=0-1*) {refusal};; esac"));
        grade(&scratch, &[]).exits(0);
        assert_eq!(arrays(&scratch), ["1 2", "1", "2", "3"]);
    }
    // Other jobs fill the quota for a while.
    let refusal = "echo sbatch: error: AssocGrpSubmitJobsLimit >&2; exit 1";
    scratch.write("policy", format!("[ $(wc -l <submitted) -gt 2 ] || {{ {refusal}; }}"));
    grade(&scratch, &[]).exits(0);
    assert_eq!(arrays(&scratch), ["1 2", "1", "1 2", "3"]);
}

#[test]
fn a_controller_that_does_not_answer_is_asked_again() {
    let scratch = cluster();
    scratch.write("policy", times_out_once("a"));
    scratch.write("bin/squeue", format!("#!/bin/sh\n{}", times_out_once("b")));
    scratch.write(
        "bin/scontrol",
        format!("#!/bin/sh\n{}\necho MaxArraySize = 2", times_out_once("c")),
    );
    grade(&scratch, &[]).exits(0);
    assert_eq!(arrays(&scratch), ["1 2", "1 2", "3"]);

    // The job runs, and only the answer is lost.
    scratch.write(
        "bin/sbatch",
        format!(
            "#!/bin/sh\n{}",
            SBATCH.replace("echo 7", &format!("{}\necho 7", times_out_once("d")))
        ),
    );
    grade(&scratch, &[]).exits(0);
    assert_eq!(arrays(&scratch), ["1 2", "3"]);
}

#[test]
fn a_file_of_the_users_in_the_job_folder_stays() {
    let scratch = cluster();
    scratch.write("r/caseforge-slurm/notes.txt", "mine");
    grade(&scratch, &[]).exits(0);
    assert_eq!(scratch.names("r"), ["caseforge-slurm/notes.txt", "results.json"]);
}

#[test]
fn fresh_tasks_pass_over_the_cache() {
    let scratch = cluster();
    let executed = |options| grade(&scratch, options).exits(0).json()["runs"]["executed"].clone();
    assert_eq!([executed(&[]), executed(&[]), executed(&["--fresh"])], [12, 0, 12]);
}

#[test]
fn a_node_without_the_compiler_is_tried_again_and_then_gives_je() {
    let scratch = cluster();
    scratch.write("elsewhere/none", "");
    scratch.write(
        "fault",
        r#"[ $task != 3 ] || { ln -sf "$(command -v sh)" elsewhere; PATH=$PWD/elsewhere; }"#,
    );
    let errors = verdicts(&grade(&scratch, &[]).exits(2));
    assert!(errors.iter().any(|line| line.contains(" JE ")), "{errors:?}");
    assert_eq!(arrays(&scratch), ["1 2", "3", "3", "3"]);
    scratch.write("fault", "");
    grade(&scratch, &[]).exits(0);
    assert_eq!(arrays(&scratch), ["3"]);
}

#[test]
fn what_cannot_work_is_refused_before_anything_is_submitted() {
    let scratch = cluster();
    let mut command = scratch.command(&format!("{GRADE} --on slurm --results r"));
    Run::of(command.env("PATH", scratch.path("t")), "").exits(2).complains("`sbatch` on the PATH");
    scratch.run(&format!("{GRADE} --on slurm")).exits(2).complains("--results");
    grade(&scratch, &["--shard=1/2"]).exits(2).complains("cannot be used with");
    grade(&scratch, &["--sbatch=short"]).exits(2).complains("--partition=short");
    for option in ["-M other", "-vMother", "--cluster=other", "--clusters other"] {
        grade(&scratch, &[&format!("--sbatch={option}")]).exits(2).complains("SLURM_CLUSTERS");
    }
    let run = Run::of(on_slurm(&scratch).env("SBATCH_CLUSTERS", "other"), "");
    run.exits(2).complains("SLURM_CLUSTERS");
    assert!(!scratch.path("submitted").exists());
}

#[test]
fn tasks_call_a_checker_by_its_protocol() {
    let scratch = cluster();
    scratch.write("c.c", c::reading("return n == 1 ? 42 : 43"));
    let run = grade(&scratch, &["--checker=c.c", "--protocol=kattis"]).exits(0);
    assert_eq!(verdicts(&run)[..2], ["s/0.txt WA 1", "s/1.txt AC -"]);
}

#[test]
fn a_zipped_class_gets_the_gradebook_of_one_machine() {
    use crate::class::{BOTH, gradebook, messy_class};

    let scratch = cluster_for(messy_class());
    gradebook(&scratch, BOTH);
    Run::of(&mut line_on_slurm(&scratch, &format!("{BOTH} --gradebook there.csv")), "").exits(0);
    assert_eq!(scratch.read("there.csv"), scratch.read("book.csv"));
    assert_eq!(scratch.names("r"), ["double/results.json", "negate/results.json", "problems.json"]);
}
