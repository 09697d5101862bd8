//! What judging a tiny case costs.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::dataset::{bt, start_package};
use crate::kit::Kit;
use crate::race::{Clock, Peer, Race, Table};
use crate::support::{self, Job, doubling};

const CASES: u32 = 2000;
const TESTS: &str = "tiny/data/secret";
const SOURCE: &str = "tiny/submissions/accepted/double.c";

const SHELL_LOOP: &str = r#"set -o pipefail
for input in tiny/data/secret/*.in; do ./double <"$input" | cmp -s - "${input%.in}.ans" || exit 1; done"#;

pub(crate) fn run(kit: &Kit, table: &mut Table) -> Result<()> {
    start_package(Path::new("tiny"), 2)?;
    doubling::write_cases(TESTS, CASES, "ans")?;
    doubling::write_cases("for-oj", CASES, "out")?;
    support::write(SOURCE, &doubling::source(0))?;
    Job::new("gcc", &format!("-O2 -static -o double {SOURCE}")).run()?;

    // The program stays compiled, as it does for the peers, but no run is remembered.
    let mut ours = Job::caseforge(&format!("grade {TESTS} {SOURCE} --checker tokens -j1 --json"))
        .after(|| support::remove(&Path::new(support::CACHE).join("runs-3")));
    for _ in 0..2 {
        doubling::ensure_accepted(&ours.json()?, CASES)?;
    }
    let bt = |options| bt(kit, "tiny", &format!("run --no-generate -j1 {options}"));
    let mut oj = kit.tool("peers-oj", "oj test -d for-oj -c ./double")?;
    ensure_accepts_all(&mut bt("-v")?, "validator.cpp: ok", " AC ")?;
    ensure_accepts_all(&mut oj, "[SUCCESS]", " AC")?;
    let spawns = format!("for ((n = 0; n < {CASES}; n++)); do ./double </dev/null; done");
    table.add(Race {
        work: format!("`grade` {CASES} tiny cases, isolated"),
        clock: Clock::Wall,
        floor: ("bare spawns", Job::shell(&spawns)),
        ours,
        peers: vec![
            Peer::new("shell loop", Job::shell(SHELL_LOOP)).with_target(1.0),
            Peer::new("`oj test`", oj),
            Peer::new("`bt run`", bt("")?),
            Peer::new("DMOJ", dmoj(kit)?),
        ],
    })?;
    kinds_of_task(table, &spawns)
}

/// Each against a plain solution with as many runs, and as many calls of the same checker.
fn kinds_of_task(table: &mut Table, spawns: &str) -> Result<()> {
    let grader = r#"#include <stdio.h>
        int twice(int); int main(void) { int n; if (scanf("%d", &n) == 1) printf("%d\n", twice(n)); }"#;
    // It asks for a second pass, if it is told to, on a number that no case has.
    let checker = r#"#include <stdio.h>
        #include <unistd.h>
        int main(int count, char **words) {
            int n, got;
            if (fscanf(fopen(words[1], "r"), "%d", &n) != 1 || scanf("%d", &got) != 1 || got != 2 * n) return 43;
            if (count > 4 && n > 0 && chdir(words[3]) == 0) fputs("0\n", fopen("nextpass.in", "w"));
            return 42;
        }"#;
    let own = "checker = { program = '../checker.c', protocol = 'kattis'";
    support::write("grader.c", grader)?;
    support::write("checker.c", checker)?;
    support::write("function.c", "int twice(int n) { return 2 * n; }")?;
    let grade = |name: &str, keys: &str, cases: u32, source: &str| -> Result<Job> {
        support::write(
            format!("{name}/problem.toml"),
            &format!("format = 1\nname = 'T'\n{keys}\n"),
        )?;
        doubling::write_cases(&format!("{name}/data"), cases, "ans")?;
        let mut job = Job::caseforge(&format!("grade {name} {source} -j1 --json"))
            .after(|| support::remove(&Path::new(support::CACHE).join("runs-3")));
        doubling::ensure_accepted(&job.json()?, cases)?;
        Ok(job)
    };
    let races = [
        (
            "with a grader",
            grade("called", "grader.files.c = ['../grader.c']", CASES, "function.c")?,
            grade("plain", "", CASES, SOURCE)?,
        ),
        (
            "in two passes",
            grade(
                "twice",
                &format!("{own}, arguments = ['again'] }}\npasses = 2"),
                CASES / 2,
                SOURCE,
            )?,
            grade("checked", &format!("{own} }}"), CASES, SOURCE)?,
        ),
    ];
    for (kind, ours, plain) in races {
        table.add(Race {
            work: format!("`grade` {CASES} tiny runs {kind}"),
            clock: Clock::Wall,
            floor: ("bare spawns", Job::shell(spawns)),
            ours,
            // Equal costs give 1, give or take the noise.
            peers: vec![Peer::new("a plain solution", plain).with_target(0.9)],
        })?;
    }
    Ok(())
}

/// The peers tell their verdicts only in words: a line about a case has `mark` in it.
fn ensure_accepts_all(job: &mut Job, mark: &str, accepted: &str) -> Result<()> {
    let said = job.output()? + &support::last_log()?;
    let count = said.lines().filter(|line| line.contains(mark) && line.contains(accepted)).count();
    ensure!(count == CASES as usize, "{:?} accepted {count} cases", job.command);
    Ok(())
}

/// It compiles the program each time.
fn dmoj(kit: &Kit) -> Result<Job> {
    let case =
        |n| json!({"in": format!("data/secret/{n}.in"), "out": format!("data/secret/{n}.ans")});
    let cases: Vec<_> = (1..=CASES).map(case).collect();
    fs::write("tiny/init.yml", json!({"test_cases": cases, "points": 1}).to_string())?;
    let runtime = json!({"gcc": which::which("gcc")?});
    let settings =
        json!({"problem_storage_globs": [std::path::absolute("tiny")?], "runtime": runtime});
    fs::write("judge.yml", settings.to_string())?;
    let options = "-c judge.yml --history history --no-ansi --skip-self-test -e C";
    let mut job =
        kit.tool("peers-dmoj", &format!("dmoj-cli {options} -- submit tiny C {SOURCE}"))?;
    ensure_accepts_all(&mut job, "Test case", " AC ")?;
    Ok(job)
}
