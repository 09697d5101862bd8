//! `export --to polygon`, as `import` and Polygon2DOMjudge read it.

use std::process::{Command, Stdio};

use super::{assert_has, grade, pairs};
use crate::c::{main_of, printing, reading};
use crate::scratch::{Run, Scratch};

/// The answer to `n` is `-n`. The wrong solution fails on the last two cases.
fn problem(keys: &str) -> Scratch {
    let scratch = Scratch::with_shared_cache();
    let groups = r#"group = [
  { name = "small", points = 10, cases = ["a/"], depends_on = ["sample"] },
  { name = "each", points = 40, cases = ["b/"], scoring = "sum", depends_on = ["small"] },
  { name = "full", points = 50, cases = ["c/"], depends_on = ["each"] },
]"#;
    scratch.write("p/problem.toml", format!("format = 1\nname = 'A <&\"> B'\n{groups}\n{keys}\n"));
    for (case, number) in
        ["samples/1", "a/1", "a/2", "b/1", "b/2", "b/3", "c/1"].into_iter().zip(1..)
    {
        scratch.write(format!("p/{case}.in"), format!("{number}\n"));
        scratch.write(format!("p/{case}.ans"), format!("-{number}\n"));
    }
    scratch.write("p/solutions/accepted/a.c", printing("-n"));
    scratch.write("p/solutions/wrong_answer/b.c", printing("n > 5 ? n : -n"));
    scratch
}

/// Gives the verdicts and scores, which must be the same after the round trip.
fn round_trip(scratch: &Scratch) -> Vec<String> {
    scratch.run("export p --to polygon -o x").exits(0);
    let notes = scratch.run("import x -o q").exits(0).stdout;
    assert!(!notes.contains("left out"), "{notes}");
    assert_eq!(pairs(scratch, "q"), pairs(scratch, "p"));
    let verdicts = grade(scratch, "p p/solutions").0;
    assert_eq!(grade(scratch, "q q/solutions").0, verdicts);
    verdicts
}

#[test]
fn groups_points_and_built_in_checkers_come_back() {
    for (checker, kept) in [
        ("'floats 1e-6'", "checker = \"floats"),
        (
            "{ program = 'lines', groups.each.program = 'caseless' }",
            "groups.each.program = \"caseless\"",
        ),
    ] {
        let scratch = problem(&format!("checker = {checker}"));
        scratch.write("p/statement.tex", "Negate $n$.\n");
        assert!(round_trip(&scratch)[1].starts_with("b.c WA 36.6"));
        assert_has(&scratch.read("q/problem.toml"), &[kept, "A <&\"> B", "accepted/a.c"]);
        assert_eq!(scratch.read("q/statement.tex"), "Negate $n$.\n");
        assert_has(&scratch.read("x/problem.xml"), &["tag=\"main\"", "tag=\"wrong-answer\""]);
        scratch.run("export p --to polygon -o x --force").exits(0);
    }
}

#[test]
fn named_files_and_a_grader_come_back() {
    let scratch =
        problem("input_file = 'in.txt'\noutput_file = 'out.txt'\ngrader.files.c = ['g.c']");
    let grader = r#"int f(int); fprintf(fopen("out.txt", "w"), "%d\n", f(number_in("in.txt")))"#;
    scratch.write("p/g.c", main_of(grader));
    scratch.write("p/solutions/accepted/a.c", "int f(int n) { return -n; }\n");
    scratch.write("p/solutions/wrong_answer/b.c", "int f(int n) { return n > 6 ? n : -n; }\n");
    assert_eq!(round_trip(&scratch), ["a.c AC 100", "b.c WA 50"]);
}

#[test]
fn two_runs_come_back() {
    let scratch = problem("interactor = 'i.c'\npasses = 2");
    let interactor = r#"int n = number_in(argv[1]), got = 0; printf("%d\n", n); fflush(stdout);
        scanf("%d", &got); fprintf(fopen(argv[2], "w"), "%d\n", got); return got != -n"#;
    scratch.write("p/i.c", main_of(interactor));
    scratch.write("p/solutions/wrong_answer/b.c", reading(r#"printf("%d\n", n == -7 ? 0 : -n)"#));
    assert_eq!(round_trip(&scratch), ["a.c AC 100", "b.c WA 50"]);
    assert!(!scratch.path("q/checker").exists());
}

#[test]
fn what_polygon_cannot_state_is_refused() {
    for (keys, why) in [
        ("output_only = true", "output-only"),
        ("interactor = 'i.c'\npasses = 3", "at most twice"),
        ("checker = { program = 'i.c', protocol = 'kattis' }\npasses = 2", "at most twice"),
        ("grader.files.default = ['i.h']", "only to the languages"),
    ] {
        let scratch = problem(keys);
        scratch.write("p/i.c", "");
        scratch.write("p/i.h", "");
        scratch.run("export p --to polygon -o x").exits(2).complains(why);
        assert!(!scratch.path("x").exists());
    }
}

#[test]
#[ignore = "needs g++, Python and .ci/peers"]
fn checkers_speak_testlib_and_still_judge_after_polygon2domjudge() {
    let halves = "import sys\nright, given = int(open(sys.argv[2]).read()), int(input())\n\
        if given == -right:\n    open(sys.argv[3] + '/score.txt', 'w').write('0.5')\n\
        sys.exit(42 if abs(given) == -right else 43)\n";
    for (keys, file, partial) in [
        ("", "check.cpp", 1),
        ("checker = { program = 'lines', groups.each.program = 'caseless' }", "check.cpp", 1),
        ("checker = { program = 'c.py', protocol = 'kattis' }", "check.py", 7),
    ] {
        let scratch = problem(keys);
        scratch.write("p/c.py", halves);
        round_trip(&scratch);
        scratch.run("export p --to polygon -o x.zip").exits(0);
        let shell = |script: &str| {
            let mut command = Command::new("sh");
            command.args(["-c", script]).current_dir(scratch.path(""));
            command.env("P2D", concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers-p2d/bin/p2d"));
            Run::of(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), "")
        };
        shell("\"$P2D\" --code A --yes -o d.zip x.zip && python3 -m zipfile -e d.zip d").exits(0);
        assert_eq!(scratch.read("d/data/sample/01.ans"), "-1\n");
        assert_eq!(scratch.read("d/data/secret/07.in"), "7\n");
        assert_eq!(scratch.names("d/submissions"), ["accepted/a.c", "wrong_answer/b.c"]);
        let source = format!("d/output_validators/checker/{file}");
        let build = if file == "check.py" { "install" } else { "g++" };
        shell(&format!("{build} {source} {} run", if build == "g++" { "-o" } else { "" })).exits(0);
        for (output, testlib, domjudge) in [(-1, 0, 42), (5, 1, 43), (1, partial, 43)] {
            scratch.write("out", format!("{output}\n"));
            let run = shell("./run x/tests/01 out x/tests/01.a").exits(testlib);
            assert_eq!(run.stderr.starts_with("points 50 "), testlib == 7);
            shell("./run x/tests/01 x/tests/01.a d <out").exits(domjudge);
        }
    }
}
