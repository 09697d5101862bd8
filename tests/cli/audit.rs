//! `audit` on sound problems, and on one problem that is broken in each way that it checks.

use serde_json::Value;

use crate::scratch::{PRISON, Run, Scratch, testdata};

const SPEC: &str = "line a: 1..100, b: 1..100\nrequire a <= b\n";
const PLAN: &str =
    "[[group]]\nname = \"main\"\ncases = ['spec a=1 b=1', 'spec a=100', 'spec a=3 b=9']";
const READ: &str = "a, b = map(int, input().split())\n";

const STRICT_VALIDATOR: &str = r#"import re, sys
text = sys.stdin.buffer.read()
found = re.fullmatch(rb"([1-9]\d*) ([1-9]\d*)\n", text)
sys.exit(0 if found and int(found[1]) <= int(found[2]) <= 100 else 1)
"#;

/// A sound problem `p`: add two numbers.
fn sum() -> Scratch {
    let scratch = Scratch::with(&[("p/input.spec", SPEC), ("p/invalid/falls.in", "2 1\n")]);
    solution(&scratch, "accepted/sum.py", "print(a + b)");
    manifest(&scratch, "", PLAN);
    scratch
}

fn manifest(scratch: &Scratch, keys: &str, plan: &str) {
    let head = "format = 1\nname = '<b>Sum'\nreference = 'solutions/accepted/sum.py'";
    scratch.write("p/problem.toml", format!("{head}\n{keys}\n{plan}\n"));
}

fn solution(scratch: &Scratch, name: &str, body: &str) {
    scratch.write(format!("p/solutions/{name}"), format!("{READ}{body}\n"));
}

/// Holds the findings against `expected`: each is `check severity`, and a part of its message.
#[track_caller]
fn audit(scratch: &Scratch, status: i32, expected: &[(&str, &str)]) -> Value {
    let report = scratch.run("audit p --json").exits(status).json();
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.len(), expected.len(), "{findings:#?}");
    for (finding, (kind, part)) in findings.iter().zip(expected) {
        let text = |key: &str| finding[key].as_str().unwrap();
        assert_eq!(format!("{} {}", text("check"), text("severity")), *kind, "{findings:#?}");
        assert!(format!("{}: {}", text("path"), text("message")).contains(part), "{finding:#}");
        assert_ne!(text("help"), "");
    }
    assert_eq!(report["ok"], status == 0);
    report
}

fn passes(problem: &str) {
    let scratch = Scratch::new();
    Run::of(scratch.command("new p --from").arg(testdata().join(problem)), "").exits(0);
    scratch.run("audit p").exits(0).prints("the audit passed");
}

#[test]
#[ignore = "needs g++ and python3"]
fn every_problem_of_the_project_passes() {
    let names = std::fs::read_dir(testdata()).unwrap().map(|entry| entry.unwrap().path());
    let problems: Vec<_> = names.filter(|path| path.join("problem.toml").exists()).collect();
    assert!(problems.len() >= 5);
    problems.iter().for_each(|path| passes(path.file_name().unwrap().to_str().unwrap()));
}

#[test]
#[ignore = "needs g++ and python3"]
fn a_new_problem_and_an_embedded_one_pass() {
    let scratch = Scratch::new();
    scratch.run("new p").exits(0);
    scratch.run("audit p").exits(0);
    scratch.run("audit 9376").exits(0).prints("wrong_answer/meets_inside.cpp").prints("pins them");
}

#[test]
fn reports_show_the_findings_in_every_form() {
    let scratch = Scratch::with_problem("[[group]]\nname = 'g'\ncases = ['random t=1 h=2 w=2..9']");
    scratch.write("p/invalid/<a>&.in", PRISON);
    let run = scratch.run("audit p --junit a.xml --html a.html").exits(1);
    let run = run.prints("t never reaches its maximum, 100; the nearest is 1");
    run.prints("add \"spec t=max .size=20\"").prints("1 (!)").prints("the audit failed");
    let (xml, page) = (scratch.read("a.xml"), scratch.read("a.html"));
    assert!(xml.contains("failures=\"2\"") && xml.contains("&lt;a&gt;&amp;.in"), "{xml}");
    assert!(page.contains("\\u003ca>&.in") && !page.contains("<a>"));
    let quiet = scratch.run("audit p --quiet").exits(1).stdout;
    assert!(quiet.contains("error") && !quiet.contains("warning"), "{quiet}");
}

#[test]
#[ignore = "needs python3"]
fn faulty_and_unknown_data_is_found() {
    let scratch = sum();
    audit(&scratch, 0, &[]);
    scratch.write("p/data/mine.in", "4 5\n");
    scratch.write("p/data/mine.out", "9\n");
    let stranger = ("data warning", "does not make mine.in, mine.out");
    audit(&scratch, 0, &[stranger]);
    scratch.run("audit p --strict").exits(1);
    scratch.write("p/data/mine.out", "8\n");
    audit(&scratch, 1, &[stranger, ("data error", "mine.out: wrong answer")]);
    scratch.write("p/data/main-01.in", "1 2\n");
    audit(&scratch, 1, &[("data error", "edited")]);

    let scratch = sum();
    scratch.write("p/samples/bad.in", "0 5\n");
    let report = audit(&scratch, 1, &[("data error", "bad.in: a: expected")]);
    assert_eq!(report["checks"][2]["status"], "skipped");
}

#[test]
#[ignore = "needs python3"]
fn data_that_cannot_be_made_again_is_found() {
    let scratch = sum();
    scratch.write("p/plan.sha256", format!("{}  main-01.in\n", "0".repeat(64)));
    audit(&scratch, 1, &[("reproducible error", "plan.sha256")]);
    scratch.remove("p/plan.sha256");
    solution(
        &scratch,
        "accepted/sum.py",
        "import os\nprint(a + b, *[' \\t'[it % 2] for it in os.urandom(64)])",
    );
    audit(&scratch, 1, &[("reproducible error", "other bytes for main-01.out")]);
}

#[test]
#[ignore = "needs python3"]
fn duplicates_and_equal_answers_are_found() {
    let scratch = sum();
    manifest(&scratch, "", &PLAN.replace("'spec a=100'", "{ run = 'spec a=100', count = 2 }"));
    audit(&scratch, 1, &[("duplicates error", "main-02.in: it has duplicates: main-03")]);
    manifest(&scratch, "", PLAN);
    solution(&scratch, "accepted/sum.py", "print('YES')");
    audit(&scratch, 0, &[("answers warning", "all 3 cases have the same answer, `YES`")]);
}

#[test]
#[ignore = "needs python3"]
fn a_bound_that_a_group_misses_is_found_and_its_recipe_mends_it() {
    let scratch = sum();
    let plan = |more: &str| {
        format!(
            "{PLAN}\n[[group]]\nname = 'low'\npoints = 5\nrequire = 'b <= 10'\ncases = ['spec a=1 b=1', 'spec a=2 b=7'{more}]"
        )
    };
    manifest(&scratch, "", &plan(""));
    let missed = [
        ("bounds warning", "in the group low, a never reaches its maximum, 10; the nearest is 2"),
        ("bounds error", "in the group low, b never reaches its maximum, 10; the nearest is 7"),
    ];
    let report = audit(&scratch, 1, &missed);
    let ranges = report["bounds"].as_array().unwrap();
    let range =
        |it: &Value| format!("{} {} {} {}", it["group"], it["field"], it["least"], it["greatest"]);
    assert_eq!(
        [&ranges[0], &ranges[5]].map(range),
        [r#"null "a" "1" "100""#, r#""low" "b" "1" "7""#]
    );
    manifest(&scratch, "", &plan(&format!(", {}", report["unreached"][0]["recipe"])));
    audit(&scratch, 0, &[]);
}

#[test]
#[ignore = "needs python3"]
fn lax_validators_are_found() {
    let scratch = sum();
    manifest(&scratch, "validator = 'v.py'", PLAN);
    scratch.write("p/v.py", STRICT_VALIDATOR);
    audit(&scratch, 0, &[]);
    scratch.write("p/v.py", STRICT_VALIDATOR.replace("100", "101"));
    audit(&scratch, 1, &[("validators error", "b above its range")]);
    scratch
        .write("p/v.py", STRICT_VALIDATOR.replace("<= int(found[2])", "<= 100 >= int(found[2])"));
    audit(
        &scratch,
        1,
        &[("validators error", "invalid/falls.in"), ("validators error", "`a <= b` broken")],
    );
    scratch.write("p/v.py", STRICT_VALIDATOR.replace(r"\n", r"\r?\n"));
    audit(&scratch, 1, &[("validators error", "CRLF")]);

    // Beside a strict one it does no harm.
    scratch.write("p/strict.py", STRICT_VALIDATOR);
    manifest(&scratch, "validators = ['v.py', 'strict.py']", PLAN);
    scratch.write("p/invalid/fine.in", "1 2\n");
    audit(
        &scratch,
        1,
        &[
            ("validators error", "fine.in: expected it to be refused"),
            ("validators warning", "CRLF"),
        ],
    );
}

#[test]
#[ignore = "needs python3"]
fn a_problem_with_only_a_validator_gets_what_is_possible() {
    let scratch = sum();
    scratch.remove("p/input.spec");
    scratch.write("p/v.py", STRICT_VALIDATOR.replace(r"\n", r"\n?"));
    scratch.write("p/samples/one.in", "1 2\n");
    manifest(&scratch, "validator = 'v.py'", "");
    audit(&scratch, 0, &[("validators warning", "no final newline")]);
    scratch.run("audit p").prints("only an input.spec can tell what the bounds are");
}

#[test]
#[ignore = "needs python3"]
fn unsound_checkers_are_found() {
    let scratch = sum();
    manifest(&scratch, "checker = 'c.py'", PLAN);
    let with = |right: &str| {
        let read = "import sys\nout, ans = (open(it, 'rb').read().split() for it in sys.argv[2:4])";
        scratch.write("p/c.py", format!("{read}\nsys.exit(0 if {right} else 1)\n"));
    };
    with("out == ans");
    audit(&scratch, 0, &[]);
    with("out == ans or not out");
    audit(&scratch, 1, &[("checker error", "accepts empty output")]);
    with("out[:1] == ans");
    audit(&scratch, 0, &[("checker warning", "accepts junk after the answer")]);
    with("[it.decode() for it in out] == [it.decode() for it in ans]");
    audit(&scratch, 1, &[("checker error", "fails on binary junk")]);
    with("out == ans != [b'200']");
    audit(
        &scratch,
        1,
        &[("checker error", "refuses the jury's answer for main-02"), ("solutions error", "WA")],
    );
    with("1 / 0");
    audit(
        &scratch,
        1,
        &[("checker error", "fails on the jury's answer"), ("solutions error", "c.py fails")],
    );
}

#[test]
#[ignore = "needs python3"]
fn each_solution_is_held_to_its_folder() {
    let scratch = sum();
    let (wrong, crashes) = ("print(2 * a)", "assert a < 100\nprint(a + b)");
    solution(&scratch, "wrong_answer/doubles.py", wrong);
    solution(&scratch, "run_time_error/hungry.py", "print(len(bytearray(b'x') * (1 << 30)))");
    solution(&scratch, "brute_force/small.py", crashes);
    audit(&scratch, 0, &[]);
    solution(&scratch, "accepted/wrong.py", wrong);
    solution(&scratch, "brute_force/wrong.py", wrong);
    solution(&scratch, "run_time_error/wrong.py", wrong);
    solution(&scratch, "time_limit_exceeded/fast.py", "print(a + b)");
    solution(&scratch, "wrong_answer/right.py", "print(a + b)");
    solution(&scratch, "wrong_answer/twice.py", "assert a < 100\nprint(0)");
    solution(&scratch, "wrong_answers/stray.py", wrong);
    let expected = [
        ("solutions error", "expected no WA in accepted/, found it on main-03"),
        ("solutions error", "expected no WA in brute_force/"),
        ("solutions error", "expected RE or MLE on some case, found WA"),
        ("solutions error", "expected TLE on some case, found AC on all"),
        ("solutions error", "expected WA on some case, found AC on all"),
        ("solutions error", "expected no RE in wrong_answer/, found it on main-02"),
        ("solutions warning", "did you mean `wrong_answer`?"),
        ("time-limit error", "no limit fits"),
    ];
    audit(&scratch, 1, &expected);
}

#[test]
#[ignore = "needs g++ and python3"]
fn only_the_problems_own_solutions_get_the_files_beside_them() {
    let scratch = sum();
    let program = "#include \"add.h\"\nint main() { int a, b; std::cin >> a >> b; std::cout << add(a, b); }\n";
    for folder in ["p/solutions/accepted", "p/entries"] {
        scratch.write(
            format!("{folder}/add.h"),
            "#include <iostream>\nint add(int a, int b) { return a + b; }\n",
        );
        scratch.write(format!("{folder}/uses.cpp"), program);
    }
    scratch.write("p/solutions/accepted/adding.py", "def add(a, b):\n    return a + b\n");
    solution(&scratch, "accepted/imports.py", "from adding import add\nprint(add(a, b))");
    assert_eq!(audit(&scratch, 0, &[])["solutions"].as_array().unwrap().len(), 3);
    let graded =
        scratch.run("grade p p/entries/uses.cpp p/solutions/accepted/uses.cpp --json").json();
    assert_eq!([0, 1].map(|at| graded["submissions"][at]["verdict"].clone()), ["CE", "AC"]);
}

#[test]
fn a_missing_compiler_is_no_pass() {
    let scratch = Scratch::with_problem("");
    scratch.write("p/solutions/accepted/a.cpp", "int main() {}\n");
    let run = Run::of(scratch.command("audit p").env("PATH", scratch.path("nowhere")), "");
    run.exits(2).prints("could not be judged").prints("could not be finished");
}

#[test]
#[ignore = "needs python3"]
fn the_largest_float_error_is_shown() {
    let scratch = sum();
    manifest(&scratch, "checker = 'floats 1e-3'", PLAN);
    solution(&scratch, "accepted/sum.py", "print(f'{a / b:.9f}')");
    solution(&scratch, "accepted/rough.py", "print(f'{a / b:.4f}')");
    let largest = &audit(&scratch, 0, &[])["float_error"];
    assert_eq!([&largest["solution"], &largest["case"]], ["accepted/rough.py", "main-03"]);
    assert!((largest["error"].as_f64().unwrap() - 0.000_033_333).abs() < 1e-12, "{largest}");
}

#[test]
#[ignore = "needs gcc and python3"]
fn a_tight_time_limit_is_found() {
    let scratch = sum();
    // It spins on the CPU clock, so the load on the machine does not matter.
    let spins = |name: &str, milliseconds: u32| {
        let program = format!(
            "#include <stdio.h>\n#include <time.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b);\n\
            while (a == 100 && clock() < CLOCKS_PER_SEC / 1000 * {milliseconds}) {{}}\nprintf(\"%d\", a + b); }}\n"
        );
        scratch.write(format!("p/solutions/{name}.c"), program);
    };
    manifest(&scratch, "time_limit = '200ms'\nlanguages.python.extra_time = '2s'", PLAN);
    spins("accepted/slow", 120);
    let slow = ("time-limit warning", "more than half the 0.2s");
    assert_eq!(audit(&scratch, 0, &[slow])["time_limit"]["suggested_ms"], 1000);
    spins("time_limit_exceeded/near", 240);
    let near = ("time-limit warning", "less than 1.5 times the 0.2s");
    assert_eq!(audit(&scratch, 0, &[slow, near])["time_limit"]["suggested_ms"], Value::Null);
    spins("accepted/slow", 35);
    assert_eq!(audit(&scratch, 0, &[near])["time_limit"]["suggested_ms"], 100);
    spins("time_limit_exceeded/near", 5000);
    let limit = &audit(&scratch, 0, &[])["time_limit"];
    assert_eq!([&limit["suggested_ms"], &limit["at_most_ms"]], [&100.into(), &Value::Null]);
}

#[test]
#[ignore = "needs python3"]
fn a_solution_that_another_imports_is_judged() {
    let scratch = sum();
    let shared = "def add(a, b):\n    return a + b\n";
    solution(&scratch, "accepted/imports.py", "print(a + b)\nif a < 0:\n    import fast");
    for main in ["print(add(1, 1))", "if __name__ == '__main__':\n    print(add(1, 1))"] {
        scratch.write("p/solutions/accepted/fast.py", format!("{shared}{main}\n"));
        audit(&scratch, 1, &[("solutions error", "fast.py: expected no WA in accepted/")]);
    }
    scratch.write("p/solutions/accepted/fast.py", shared);
    assert_eq!(audit(&scratch, 0, &[])["solutions"].as_array().unwrap().len(), 2);
    scratch.write("p/solutions/accepted/other.nim", "echo 2\n");
    audit(&scratch, 2, &[("solutions incomplete", "other.nim: it was not judged")]);
}

fn status_of<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut checks = report["checks"].as_array().unwrap().iter();
    &checks.find(|check| check["name"] == name).unwrap()["status"]
}

#[test]
#[ignore = "needs python3"]
fn only_a_stated_allowance_counts_toward_the_time_limit() {
    let scratch = sum();
    let spin = "import time\nwhile a == 100 and time.process_time() < 0.6: pass\nprint(a + b)";
    solution(&scratch, "accepted/sum.py", spin);
    manifest(&scratch, "time_limit = '400ms'", PLAN);
    let report =
        audit(&scratch, 1, &[("time-limit error", "only through an allowance for python")]);
    assert_eq!(report["time_limit"]["suggested_ms"], 2000);
    manifest(&scratch, "time_limit = '400ms'\nlanguages.python.time_factor = 5", PLAN);
    assert_eq!(audit(&scratch, 0, &[])["time_limit"]["suggested_ms"], 1000);

    manifest(&scratch, "time_limit = '200ms'\nlanguages.python.time_factor = 1", PLAN);
    audit(&scratch, 1, &[("solutions error", "TLE"), ("time-limit error", "sum.py was stopped")]);
}

#[test]
#[ignore = "needs python3"]
fn a_time_limit_that_was_not_measured_does_not_pass() {
    let scratch = sum();
    solution(&scratch, "accepted/crashes.py", "assert a < 100\nprint(a + b)");
    let report = audit(&scratch, 1, &[("solutions error", "expected no RE")]);
    assert_eq!(status_of(&report, "time-limit"), "skipped");
    scratch.remove("p/solutions/accepted/crashes.py");
    solution(&scratch, "time_limit_exceeded/fast.py", "print(a + b)");
    audit(&scratch, 1, &[("solutions error", "found AC"), ("time-limit error", "no limit fits")]);
}

#[test]
#[ignore = "needs python3"]
fn a_group_counts_the_cases_of_all_that_it_depends_on() {
    let scratch = sum();
    let plan = "[[group]]\nname = 'a'\ncases = ['spec a=1 b=1', 'spec a=100']
        [[group]]\nname = 'b'\ndepends_on = ['a']\ncases = ['spec a=3 b=9']
        [[group]]\nname = 'c'\npoints = 9\ndepends_on = ['b']\ncases = ['spec a=4 b=8']";
    manifest(&scratch, "", plan);
    audit(&scratch, 0, &[]);
    manifest(&scratch, "", &plan.replace("depends_on = ['a']", ""));
    scratch
        .run("audit p")
        .prints("group c, a never reaches")
        .prints("cases of the group c have the same");
}

#[test]
#[ignore = "needs python3"]
fn what_was_not_examined_does_not_pass() {
    let scratch = sum();
    scratch.remove("p/invalid/falls.in");
    assert_eq!(status_of(&audit(&scratch, 0, &[]), "validators"), "skipped");

    scratch.write("p/input.spec", "line a: 1..100, b: 1..1e18\nrequire all(i in 1..b: i > 0)");
    scratch.write("p/samples/1.in", "1 1\n");
    scratch.write("p/samples/2.in", "100 7\n");
    manifest(&scratch, "", "[[group]]\nname = 'g'\ncases = ['spec a=5 b=5']");
    scratch.run("audit p").prints("not verified: no case has b above 7");
    scratch.write("p/samples/3.in", "1 1000000000000\n");
    audit(&scratch, 2, &[("data incomplete", "not decided")]);
}

#[test]
#[ignore = "needs python3"]
fn the_own_pairs_and_samples_of_a_problem_without_a_plan_are_checked() {
    let scratch = sum();
    manifest(&scratch, "", "");
    for (name, text) in
        [("1.in", "1 1\r\n"), ("1.out", "2\r\n"), ("2.in", "100 100\n"), ("2.out", "200\n")]
    {
        scratch.write(format!("p/data/{name}"), text);
    }
    audit(&scratch, 0, &[]);
    scratch.write("p/data/1.in", "1 1\n");
    scratch.write("p/data/1.out", "2\n");
    scratch.write("p/samples/1.in", "1 2\n");
    scratch.write("p/samples/1.out", "4\n");
    audit(&scratch, 1, &[("data error", "samples/1.out")]);
    scratch.write("p/samples/1.out", "3\n");
    scratch.write("p/data/2.in", "100 101\n");
    audit(&scratch, 1, &[("data error", "2.in: b: expected")]);
}
