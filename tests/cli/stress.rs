use std::fs;

use crate::c;
use crate::roles::problem;
use crate::scratch::{Run, Scratch, testdata};

pub(crate) const ARRAY_SPEC: &str = "line n: 1..2000\nline a[n]: -1e9..1e9";

/// The greatest sum of a part of the array. `best` starts at `start`.
pub(crate) fn best_sum(integer: &str, start: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n  int n;\n  {integer} best = {start}, run = 0;\n  scanf(\"%d\", &n);\n  \
         for (int i = 0; i < n; i++) {{\n    int a;\n    scanf(\"%d\", &a);\n    if (run < 0) run = 0;\n    run += a;\n    \
         if (run > best) best = run;\n  }}\n  printf(\"%lld\\n\", (long long)best);\n  return 0;\n}}\n"
    )
}

pub(crate) fn array_problem(settings: &str) -> Scratch {
    problem(
        settings,
        &[
            ("p/input.spec", ARRAY_SPEC),
            ("p/solutions/accepted/a.c", &best_sum("long long", "-2000000000")),
        ],
    )
}

#[test]
#[ignore = "needs g++"]
fn each_small_mistake_of_the_built_in_problems_is_shrunk_to_under_80_bytes() {
    let scratch = Scratch::with_shared_cache();
    for problem in ["rectangle-escape", "prison-break"] {
        let wrong = fs::read_dir(testdata().join(problem).join("solutions/wrong_answer")).unwrap();
        // That one needs an answer above 2^15, which no small input has.
        for path in wrong
            .map(|entry| entry.unwrap().path())
            .filter(|path| !path.ends_with("short_distances.cpp"))
        {
            let json = Run::of(
                scratch.command(&format!("stress --json --budget 5m {problem}")).arg(&path),
                "",
            )
            .exits(1)
            .json();
            let input = json["found"]["input"].as_str().unwrap();
            assert!(input.len() < 80, "{}:\n{input}", path.display());
            assert_eq!(
                Run::of(&mut scratch.command(&format!("solve {problem} -")), input).exits(0).stdout,
                json["found"]["answer"]
            );
            assert_ne!(json["found"]["answer"], json["found"]["output"]);
        }
    }
}

#[test]
fn a_find_is_shown_saved_and_repeatable() {
    let scratch = array_problem("");
    scratch.write("my solution.c", best_sum("long long", "0"));
    let stress = |options: &str| {
        Run::of(scratch.command(&format!("stress -o found {options} p")).arg("my solution.c"), "")
            .exits(1)
    };
    let shown =
        stress("-j 1").prints("input\n1\n-1\n").prints("expected\n-1\n").prints("printed\n0\n");
    let shown = shown.prints("caseforge stress p 'my solution.c' --seed 0 --budget 30s");
    assert_eq!(stress("-j 3").stdout.replace("stress-02", "stress-01"), shown.stdout);
    assert_eq!(
        (scratch.read("found/stress-01.in"), scratch.read("found/stress-01.out")),
        ("1\n-1\n".into(), "-1\n".into())
    );

    scratch.run("stress p p/solutions/accepted/a.c --budget 1s").exits(0).prints("no difference");
    scratch.write("broken.c", "int main(");
    scratch.run("stress p broken.c").exits(2).complains("does not compile");
}

#[test]
fn a_crash_shrinks_to_a_crash_and_a_group_bounds_the_search() {
    let scratch = array_problem("[[group]]\nname = \"few\"\nrequire = \"n <= 3\"");
    let both = best_sum("long long", "-2000000000")
        .replace("for (", "if (n > 5) return 3;\n if (n > 3) n--;\n for (");
    scratch.write("both.c", both.replace("if (n > 3) n--;", ""));
    let find = &scratch.run("stress p both.c --json").exits(1).json()["found"];
    assert_eq!((&find["verdict"], &find["input"]), (&"RE".into(), &"6\n0 0 0 0 0 0\n".into()));
    scratch.write("both.c", both);
    scratch.run("stress p both.c --group few --budget 1s").exits(0);
    scratch.run("stress p both.c --group fwe").exits(2).complains("there is no group `fwe`");
}

#[test]
fn slow_finds_the_shape_that_takes_long() {
    let scratch = array_problem("time_limit = \"200ms\"");
    let spin = "if (n > 1500 && same) while (clock() < CLOCKS_PER_SEC) {}\n  printf(";
    let source =
        best_sum("long long", "-2000000000").replace("int n;", "int n, same = 1, last = 0;");
    let source = source
        .replace("run += a;", "run += a; same &= !i || a == last; last = a;")
        .replace("printf(", spin);
    scratch.write("slow.c", format!("#include <time.h>\n{source}"));
    let find = &scratch.run("stress p slow.c --slow --budget 2m --json").exits(1).json()["found"];
    assert_eq!(find["verdict"], "TLE");
    assert!(find["input"].as_str().unwrap().len() > 3000);
}

#[test]
fn without_a_spec_the_generators_serve_and_nothing_is_shrunk() {
    let plan = "validator = \"v.c\"\n[[group]]\nname = \"g\"\ncases = [\"g.c 500\"]";
    let files = [
        ("p/v.c", &*c::reading("return n < 1 || n > 500")),
        ("p/g.c", &c::main_of("puts(argv[1])")),
        ("a.c", &c::printing("2 * (n < 2 ? n : 2)")),
    ];
    let scratch = problem(plan, &files);
    scratch.remove("p/input.spec");
    scratch.run("stress p a.c --budget 2m").exits(1).prints("from `g.c ").complains("not shrunk");
}

#[test]
fn a_hang_is_a_find_and_mere_slowness_is_a_warning() {
    let scratch = array_problem("time_limit = \"100ms\"");
    let spinning = |condition: &str| {
        let spin = format!("while ({condition} && clock() < CLOCKS_PER_SEC) {{}}\n  for (");
        format!(
            "#include <time.h>\n{}",
            best_sum("long long", "-2000000000").replace("for (", &spin)
        )
    };
    scratch.write("hangs.c", spinning("n == 3"));
    scratch.write("slow.c", spinning("n > 40"));
    scratch.run("stress p hangs.c --budget 1m").exits(1).prints("TLE").prints("input\n3\n");
    scratch.run("stress p slow.c --budget 8s").exits(0).complains("it timed out on");
}

/// A right solution with `statement` before its loop.
pub(crate) fn best_sum_with(statement: &str) -> String {
    let source =
        best_sum("long long", "-2000000000").replace("for (", &format!("{statement}\n for ("));
    format!("#include <time.h>\n#include <unistd.h>\n{source}")
}

#[test]
fn a_reference_that_fails_is_a_finding() {
    let scratch = array_problem("tool_time_limit = '300ms'");
    scratch.write("right.c", best_sum_with(""));
    let failure = |statement: &str| {
        scratch.write("p/solutions/accepted/a.c", best_sum_with(statement));
        let json = scratch.run("stress p right.c -o found --json").exits(1).json();
        assert_eq!(json["ok"], false);
        let text = |key: &str| json["reference_failure"][key].as_str().unwrap().to_owned();
        assert_eq!(scratch.read(&text("path")), text("input"));
        [text("verdict"), text("input")]
    };
    assert_eq!(failure("while (n == 2 && clock() < 5 * CLOCKS_PER_SEC) {}"), ["TLE", "2\n0 0\n"]);
    assert_eq!(failure("if (n >= 3) return 1;"), ["RE", "3\n0 0 0\n"]);
    scratch.run("stress p right.c -o found -q").exits(1).prints("the reference fails");
    scratch.run("stress p right.c -o found --slow").exits(1).prints("input\n3\n0 0 0\n");
    assert_eq!(scratch.names("found").len(), 2);

    scratch.write("p/check.c", c::main_of("return number_in(argv[2]) < 0"));
    scratch.write("p/problem.toml", "format = 1\nname = 'P'\nchecker = 'check.c'\n");
    assert_eq!(failure(""), ["WA", "1\n-1\n"]);
}

#[test]
fn a_search_that_the_budget_cuts_before_any_verdict_is_an_error() {
    let scratch = array_problem("time_limit = '60s'\ntool_time_limit = '60s'");
    scratch.write("right.c", best_sum_with(""));
    scratch.write("sleeps.c", best_sum_with("sleep(30);"));
    for options in ["", "--slow"] {
        let run = scratch.run(&format!("stress p sleeps.c --budget 2s {options}"));
        run.exits(2).complains("the budget of 2s ran out");
    }
    scratch.write("p/solutions/accepted/a.c", best_sum_with("if (n > 1) sleep(30);"));
    scratch.run("stress p right.c --budget 2s").exits(2).complains("the budget of 2s ran out");

    let slow_compiler = "format = 1\n[languages.c]\ncompile = ['/bin/sh', '-c', 'sleep 30']\n";
    scratch.write("slow.toml", slow_compiler);
    let mut command = scratch.command("stress p right.c --budget 1s");
    let run = Run::of(command.env("CASEFORGE_LANGUAGES", scratch.path("slow.toml")), "");
    run.exits(2).complains("ran out while compiling");
}

#[test]
fn slow_reports_a_wrong_answer_on_a_quick_input() {
    let scratch = array_problem("");
    let statement = "if (n < 9) return 0;\n while (clock() < CLOCKS_PER_SEC / 50) {}";
    scratch.write("wrong.c", best_sum_with(statement));
    scratch.write("p/input.spec", "line n: 8..9\nline a[n]: 1..1");
    let json = scratch.run("stress p wrong.c --slow --json").exits(1).json();
    assert_eq!(json["found"]["verdict"], "WA");
}

#[test]
fn no_file_in_the_output_folder_is_replaced() {
    let scratch = array_problem("");
    scratch.write("wrong.c", best_sum("long long", "0"));
    let taken = ["found/stress-01.in", "found/stress-02.out", "found/stress-03.ans"];
    taken.iter().for_each(|name| scratch.write(name, "mine"));
    scratch.run("stress p wrong.c -o found").exits(1).prints("found/stress-04.in");
    assert!(taken.iter().all(|name| scratch.read(name) == "mine"));
}
