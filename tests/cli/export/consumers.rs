//! The judges' own tools on exported packages. `.ci/peers` installs them, and none is given a host.

use std::path::Path;
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::json;

use super::other;
use crate::scratch::{Run, Scratch, testdata};

/// A tool from `target/peers-PEER`, whose home and caches are in the scratch folder.
fn peer(scratch: &Scratch, peer: &str, line: &str) -> Command {
    let (tool, words) = line.split_once(' ').unwrap();
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("target/peers-{peer}/bin/{tool}"));
    assert!(path.exists(), "run .ci/peers first");
    let mut command = other(scratch, path, words);
    for name in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "TMPDIR"] {
        command.env(name, scratch.path("home"));
    }
    std::fs::create_dir_all(scratch.path("home")).unwrap();
    command
}

fn copy(scratch: &Scratch, problem: &str, name: &str) {
    Run::of(scratch.command(&format!("new {name} --from")).arg(testdata().join(problem)), "")
        .exits(0);
}

/// Copies a problem of `testdata/` to `name`, and exports it to `out/name`.
fn export(scratch: &Scratch, problem: &str, name: &str, format: &str) {
    copy(scratch, problem, name);
    scratch.run(&format!("export {name} --to {format} -o out/{name}")).exits(0);
}

/// The time limit is the problem's own, so that it does not follow the load of the machine.
fn verifyproblem(problem: &str) -> Run {
    let scratch = Scratch::with_shared_cache();
    export(&scratch, problem, "p", "kattis");
    let limit = scratch.read("out/p/.timelimit");
    let parts = "config validators graders data submissions";
    let line = format!("verifyproblem out/p -t {limit} -p {parts}");
    Run::of(&mut peer(&scratch, "problemtools", &line), "").exits(0).prints(" 0 errors")
}

#[test]
#[ignore = "needs g++, PyPy, and problemtools from .ci/peers"]
fn verifyproblem_takes_the_built_in_problems() {
    verifyproblem("prison-break");
    verifyproblem("rectangle-escape");
}

#[test]
#[ignore = "needs g++, PyPy, and problemtools from .ci/peers"]
fn verifyproblem_takes_the_examples_and_gives_the_same_scores() {
    verifyproblem("build-order");
    verifyproblem("first-bad-commit");
    verifyproblem("light-pairs").prints("AC (40)");
    let run = verifyproblem("road-trips");
    for (solution, score) in
        [("subtree_sizes", 100), ("chain_only", 30), ("walks_from_each_town", 20)]
    {
        let is_its =
            |line: &str| line.contains(solution) && line.contains(&format!("AC ({score})"));
        assert!(run.stdout.lines().any(is_its), "{solution}: {}", run.stdout);
    }
}

#[test]
#[ignore = "needs g++, TeX Live, and problemtools from .ci/peers"]
fn verifyproblem_takes_the_statement() {
    let scratch = Scratch::with_shared_cache();
    export(&scratch, "road-trips", "p", "kattis");
    let mut command = peer(&scratch, "problemtools", "verifyproblem out/p -p config statement");
    Run::of(&mut command, "").exits(0).prints("Checking problem statements").prints(" 0 errors");
}

#[test]
#[ignore = "needs g++, PyPy, and BAPCtools from .ci/peers"]
fn bapctools_validates_and_runs_a_package() {
    let scratch = Scratch::with_shared_cache();
    copy(&scratch, "build-order", "p");
    // BAPCtools reads no Markdown.
    scratch.remove("p/statement.md");
    scratch.write("p/statement.tex", "\\problemname{Build Order}\n");
    scratch.run("export p --to kattis --kattis-version 2025-09 -o out/p").exits(0);
    let bt = |action: &str| {
        let mut command = peer(&scratch, "bapctools", &format!("bt {action} --no-bar --jobs 1"));
        let run = Run::of(command.current_dir(scratch.path("out/p")), "").exits(0);
        run.stdout + &run.stderr
    };
    bt("validate --input");
    bt("validate --invalid");
    // The wide timeout is on the clock, and keeps a busy machine from deciding a verdict.
    let said = bt(
        "run --no-generate --timeout 60 submissions/accepted/ready_queue.cpp submissions/wrong_answer",
    );
    for (solution, verdict) in [("ready_queue", " AC "), ("fewest_rules_first", " WA ")] {
        assert!(
            said.lines().any(|line| line.contains(solution) && line.contains(verdict)),
            "{said}"
        );
    }
}

#[test]
#[ignore = "needs g++, PyPy, and BAPCtools from .ci/peers"]
fn bapctools_runs_two_passes() {
    let scratch = Scratch::with_shared_cache();
    copy(&scratch, "shuffled-cards", "p");
    scratch.remove("p/statement.md");
    scratch.write("p/statement.tex", "\\problemname{Shuffled Cards}\n");
    scratch.run("export p --to kattis --kattis-version 2025-09 -o out/p").exits(0);
    let mut bt = peer(&scratch, "bapctools", "bt run --no-generate --timeout 60 --no-bar --jobs 1");
    let run = Run::of(bt.current_dir(scratch.path("out/p")), "").exits(0);
    let said = run.stdout + &run.stderr;
    for (solution, verdict) in [("card_per_bit", " AC "), ("digits_in_order", " WA ")] {
        assert!(
            said.lines().any(|line| line.contains(solution) && line.contains(verdict)),
            "{said}"
        );
    }
}

#[test]
#[ignore = "needs g++, Python, and the DMOJ judge from .ci/peers"]
fn dmoj_accepts_and_refuses() {
    let scratch = Scratch::with_shared_cache();
    let found = |tool| super::run_other(&scratch, "sh", "", &format!("command -v {tool}")).stdout;
    let runtime = json!({"g++17": found("g++").trim(), "python3": "/usr/bin/python3"});
    let settings = json!({"problem_storage_globs": [scratch.path("out/*")], "runtime": runtime,
        "compiler_time_limit": 120, "generator_compiler_limit": 120});
    scratch.write("judge.yml", settings.to_string());
    export(&scratch, "road-trips", "scored", "dmoj");
    export(&scratch, "first-bad-commit", "talk", "dmoj");
    export(&scratch, "light-pairs", "called", "dmoj");
    let submit = |problem: &str, solution: &str| {
        let options = "-c judge.yml --history history --no-ansi --skip-self-test -e CPP17,PY3";
        let line = format!(
            "dmoj-cli {options} -- submit {problem} CPP17 {problem}/solutions/{solution}.cpp -tl 10 -ml 262144"
        );
        let run = Run::of(&mut peer(&scratch, "dmoj", &line), "").exits(0);
        let cases = run.stdout.lines().filter(|line| line.trim_start().starts_with("Test case"));
        let mut verdicts: Vec<_> =
            cases.map(|line| line.split_whitespace().nth(3).unwrap()).collect();
        verdicts.sort_unstable();
        verdicts.dedup();
        (verdicts.join(" "), run.stdout + &run.stderr)
    };
    for (problem, solution, expected) in [
        ("scored", "accepted/subtree_sizes", "AC"),
        ("scored", "wrong_answer/total_in_32_bits", "-- AC WA"),
        ("talk", "accepted/bisect", "AC"),
        ("called", "accepted/two_pointers", "AC"),
    ] {
        let (verdicts, said) = submit(problem, solution);
        assert_eq!(verdicts, expected, "{said}");
    }

    // DMOJ lets a checker write no file, and this one would crash without its own.
    let checker = "#include <fstream>\n#include <iostream>\nint main(int, char** words) {\n\
        fputs(\"why\", fopen((words[3] + std::string(\"judgemessage.txt\")).c_str(), \"w\"));\n\
        long wanted, got; std::ifstream(words[2]) >> wanted; std::cin >> got; return got == wanted ? 42 : 43; }";
    scratch.write("scored/checker.cpp", checker);
    let role = "checker = { program = \"checker.cpp\", protocol = \"kattis\" }\n";
    scratch.write("scored/problem.toml", role.to_owned() + &scratch.read("scored/problem.toml"));
    scratch.run("export scored --to dmoj -o out/scored --force").exits(0);
    let (verdicts, said) = submit("scored", "wrong_answer/total_in_32_bits");
    assert_eq!(verdicts, "-- AC WA", "{said}");

    // A partly right case passes, with its fraction of the points.
    let score = "std::ofstream(words[3] + std::string(\"score.txt\")) << (got == wanted ? 1 : 0.5); return 42";
    scratch.write("scored/checker.cpp", checker.replace("return got == wanted ? 42 : 43", score));
    scratch.run("export scored --to dmoj -o out/scored --force").exits(0);
    let (verdicts, said) = submit("scored", "wrong_answer/total_in_32_bits");
    assert_eq!(verdicts, "AC", "{said}");
}

#[test]
#[ignore = "needs g++, and online-judge-tools from .ci/peers"]
fn oj_passes_a_flat_export() {
    let scratch = Scratch::with_shared_cache();
    export(&scratch, "prison-break", "p", "flat");
    // With a fresh note of the latest versions, it does not ask for them.
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    let note = json!({"time": now, "version": "0.0.0"});
    let notes = json!({"online-judge-tools": note, "online-judge-api-client": note});
    scratch.write("home/online-judge-tools/pypi.json", notes.to_string());
    scratch.write("home/Library/Caches/online-judge-tools/pypi.json", notes.to_string());
    let test = |solution: &str| {
        super::run_other(
            &scratch,
            "g++",
            &format!("-O2 -o solution p/solutions/{solution}.cpp"),
            "",
        )
        .exits(0);
        let mut command = peer(&scratch, "oj", "oj test --directory out/p --command ./solution");
        Run::of(command.env("HOME", scratch.path("home")), "")
    };
    let count = scratch.names("out/p").len() / 2;
    test("accepted/three_searches").exits(0).prints(&format!("test success: {count} cases"));
    test("wrong_answer/separate_escapes").exits(1);
}
