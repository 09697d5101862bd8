//! The limits that a judge sets on solutions, and on the size of a problem.

use super::{MODERN, ONE_GROUP, assert_has, assert_refused, export, typed_problem};
use crate::scratch::{Run, Scratch};

const SLOW_C: &str = "#include <stdio.h>\n#include <time.h>\nint main(void) {\n\
    int n; scanf(\"%d\", &n);\n\
    for (long round = 0; n == 5 && round < 100000000 && clock() < CLOCKS_PER_SEC / 2; round++) {}\n\
    printf(\"%d0\\n\", n); }\n";

#[test]
fn accepted_solutions_are_held_to_the_limit_that_the_judge_will_use() {
    let allowance = "time_limit = \"200ms\"\nlanguages.c.time_factor = 10";
    let scratch = typed_problem(allowance, ONE_GROUP);
    scratch.write("p/solutions/accepted/slow.c", SLOW_C);
    for format in ["kattis", MODERN, "domjudge", "cms", "luogu"] {
        assert_refused(&scratch, format, "would get TLE on the judge");
    }
    export(&scratch, "hydro");
    assert_has(&scratch.read("out/config.yaml"), &["time_limit_rate: {\"c\":10.0}\n"]);
    assert_has(&export(&scratch, "dmoj"), &["0.2s and 256MiB (c: 2s and 256MiB)"]);
}

#[test]
#[ignore = "needs Python"]
fn python_gets_no_allowance_that_the_problem_does_not_state() {
    let scratch = typed_problem("time_limit = \"500ms\"", ONE_GROUP);
    let source = "import time\nn = int(input())\nfor _ in range(10**8 * (n == 5)):\n    \
        if time.process_time() > 1:\n        break\nprint(n * 10)\n";
    scratch.write("p/solutions/accepted/slow.py", source);
    scratch.run("grade p p/solutions").exits(0).prints("1 AC");
    assert_refused(&scratch, MODERN, "slow.py");
    assert_refused(&scratch, "hydro", "[languages.python]");
}

#[test]
fn a_missing_compiler_does_not_stop_an_export() {
    let scratch =
        Scratch::with_problem("[[group]]\nname = \"main\"\ncases = [\"spec t=1 h=5 w=5\"]\n");
    scratch.write("p/solutions/accepted/slow.c", SLOW_C);
    let mut command = scratch.command("export p --to kattis -o out");
    let run = Run::of(command.env("PATH", scratch.path("none")), "");
    run.exits(0).complains("slow.c was not held to the judge's limits");
}

/// `count` cases of one group.
fn pairs(settings: &str, count: usize, size: usize) -> Scratch {
    let group = "[[group]]\nname = \"main\"\ncases = [\"typed/\"]\n";
    let manifest = format!("format = 1\nname = \"P\"\n{settings}\n{group}");
    let scratch = Scratch::with(&[("p/problem.toml", &manifest)]);
    for number in 0..count {
        scratch.write(format!("p/typed/{number}.in"), format!("{number}\n"));
        scratch.write(format!("p/typed/{number}.out"), "1".repeat(size) + "\n");
    }
    scratch
}

#[test]
fn what_hydro_would_cancel_is_refused() {
    for (settings, count, setting) in [
        ("time_limit = \"100ms\"", 101, "testcases_max"),
        ("time_limit = \"21s\"", 3, "total_time_limit"),
        ("time_limit = \"10s\"\nlanguages.python.time_factor = 3", 3, "total_time_limit"),
        ("memory_limit = \"513MiB\"", 1, "memoryMax"),
    ] {
        let scratch = pairs(settings, count, 1);
        assert_refused(&scratch, "hydro", setting);
        export(&scratch, "hydro --raised-limits");
    }
    // With its usual double for Java, Hydro would cancel those submissions.
    let scratch = pairs("time_limit = \"20s\"\nmemory_limit = \"512MiB\"", 3, 1);
    export(&scratch, "hydro");
    assert_has(&scratch.read("out/config.yaml"), &["\"java\":1.0"]);
}

#[test]
fn what_luogu_would_not_upload_is_refused() {
    assert_refused(&pairs("", 4, 25_000_001), "luogu", "at most 100 MB unpacked");
}
