//! `audit` on sound problems, and on one problem that is broken in each way that it checks.

use serde_json::Value;

use crate::c;
use crate::scratch::{PRISON, Run, Scratch, testdata};

const SPEC: &str = "line a: 1..100, b: 1..100\nrequire a <= b\n";
pub(crate) const PLAN: &str =
    "[[group]]\nname = \"main\"\ncases = ['spec a=1 b=1', 'spec a=100', 'spec a=3 b=9']";
const SUM: &str = r#"printf("%d\n", a + b)"#;
const CRASHES: &str = r#"assert(a < 100); printf("%d\n", a + b)"#;

const STRICT_VALIDATOR: &str = r#"char text[4096] = "", *rest;
    size_t size = fread(text, 1, sizeof text - 1, stdin);
    regex_t line;
    regcomp(&line, "^[1-9][0-9]* [1-9][0-9]*\n$", REG_EXTENDED);
    double a = strtod(text, &rest), b = strtod(rest, 0);
    return !(size == strlen(text) && !regexec(&line, text, 0, 0, 0) && a <= b && b <= 100)"#;

/// A sound problem `p`: add two numbers.
pub(crate) fn sum() -> Scratch {
    let scratch = Scratch::with(&[("p/input.spec", SPEC), ("p/invalid/falls.in", "2 1\n")]);
    solution(&scratch, "accepted/sum.c", SUM);
    manifest(&scratch, "", PLAN);
    scratch
}

pub(crate) fn manifest(scratch: &Scratch, keys: &str, plan: &str) {
    let head = "format = 1\nname = '<b>Sum'\nreference = 'solutions/accepted/sum.c'";
    scratch.write("p/problem.toml", format!("{head}\n{keys}\n{plan}\n"));
}

/// A solution in C that reads `a` and `b`, and then does `body`.
fn solution(scratch: &Scratch, name: &str, body: &str) {
    let source = c::main_of(&format!("int a, b; scanf(\"%d %d\", &a, &b); {body}"));
    scratch.write(format!("p/solutions/{name}"), source);
}

fn python_solution(scratch: &Scratch, name: &str, body: &str) {
    let source = format!("a, b = map(int, input().split())\n{body}\n");
    scratch.write(format!("p/solutions/{name}"), source);
}

fn validator(scratch: &Scratch, name: &str, body: &str) {
    scratch.write(format!("p/{name}"), format!("#include <regex.h>\n{}", c::main_of(body)));
}

/// Holds the findings against `expected`: each is `check severity`, and a part of its message.
#[track_caller]
pub(crate) fn audit(scratch: &Scratch, status: i32, expected: &[(&str, &str)]) -> Value {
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
    let scratch = Scratch::with_shared_cache();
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
    let scratch = Scratch::with_shared_cache();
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
fn data_that_cannot_be_made_again_is_found() {
    let scratch = sum();
    scratch.write("p/plan.sha256", format!("{}  main-01.in\n", "0".repeat(64)));
    audit(&scratch, 1, &[("reproducible error", "plan.sha256")]);
    scratch.remove("p/plan.sha256");
    solution(
        &scratch,
        "accepted/sum.c",
        r#"char noise[64]; getentropy(noise, 64); printf("%d", a + b);
        for (int i = 0; i < 64; i++) putchar(" \t"[noise[i] & 1]);
        puts("")"#,
    );
    audit(&scratch, 1, &[("reproducible error", "other bytes for main-01.out")]);
}

#[test]
fn duplicates_and_equal_answers_are_found() {
    let scratch = sum();
    manifest(&scratch, "", &PLAN.replace("'spec a=100'", "{ run = 'spec a=100', count = 2 }"));
    audit(&scratch, 1, &[("duplicates error", "main-02.in: it has duplicates: main-03")]);
    manifest(&scratch, "", PLAN);
    solution(&scratch, "accepted/sum.c", r#"puts("YES")"#);
    audit(&scratch, 0, &[("answers warning", "all 3 cases have the same answer, `YES`")]);
}

#[test]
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
fn lax_validators_are_found() {
    let scratch = sum();
    manifest(&scratch, "validator = 'v.c'", PLAN);
    validator(&scratch, "v.c", STRICT_VALIDATOR);
    audit(&scratch, 0, &[]);
    validator(&scratch, "v.c", &STRICT_VALIDATOR.replace("100", "101"));
    audit(&scratch, 1, &[("validators error", "b above its range")]);
    validator(&scratch, "v.c", &STRICT_VALIDATOR.replace("a <= b", "a <= 100"));
    audit(
        &scratch,
        1,
        &[("validators error", "invalid/falls.in"), ("validators error", "`a <= b` broken")],
    );
    validator(&scratch, "v.c", &STRICT_VALIDATOR.replace(r"\n", r"\r?\n"));
    audit(&scratch, 1, &[("validators error", "CRLF")]);

    // Beside a strict one it does no harm.
    validator(&scratch, "strict.c", STRICT_VALIDATOR);
    manifest(&scratch, "validators = ['v.c', 'strict.c']", PLAN);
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
fn a_problem_with_only_a_validator_gets_what_is_possible() {
    let scratch = sum();
    scratch.remove("p/input.spec");
    validator(&scratch, "v.c", &STRICT_VALIDATOR.replace(r"\n", r"\n?"));
    scratch.write("p/samples/one.in", "1 2\n");
    manifest(&scratch, "validator = 'v.c'", "");
    audit(&scratch, 0, &[("validators warning", "no final newline")]);
    scratch.run("audit p").prints("only an input.spec can tell what the bounds are");
}

#[test]
fn unsound_checkers_are_found() {
    let scratch = sum();
    manifest(&scratch, "checker = 'c.c'", PLAN);
    let with = |right: &str| {
        let read = r#"char out[64] = "", ans[64] = "", more[2];
            FILE *output = fopen(argv[2], "r");
            int words = fscanf(output, "%63s %1s", out, more), is_ascii = 1;
            fscanf(fopen(argv[3], "r"), "%63s", ans);
            rewind(output);
            for (int byte; (byte = getc(output)) != EOF;) is_ascii &= byte < 128;
            int starts_right = !strcmp(out, ans), is_same = starts_right && words == 1"#;
        scratch.write("p/c.c", c::main_of(&format!("{read}; return !({right})")));
    };
    with("is_same");
    audit(&scratch, 0, &[]);
    with("is_same || words == EOF");
    audit(&scratch, 1, &[("checker error", "accepts empty output")]);
    with("starts_right");
    audit(&scratch, 0, &[("checker warning", "accepts junk after the answer")]);
    with("assert(is_ascii), is_same");
    audit(&scratch, 1, &[("checker error", "fails on binary junk")]);
    with("is_same && atoi(ans) != 200");
    audit(
        &scratch,
        1,
        &[("checker error", "refuses the jury's answer for main-02"), ("solutions error", "WA")],
    );
    with("abort(), 0");
    audit(
        &scratch,
        1,
        &[("checker error", "fails on the jury's answer"), ("solutions error", "c.c fails")],
    );
}

#[test]
fn each_solution_is_held_to_its_folder() {
    let scratch = sum();
    manifest(&scratch, "memory_limit = '32MiB'", PLAN);
    let wrong = r#"printf("%d\n", 2 * a)"#;
    let hungry =
        "volatile char *p = malloc(1 << 28); for (int i = 0; i < 1 << 28; i += 4096) p[i] = 1";
    solution(&scratch, "wrong_answer/doubles.c", wrong);
    solution(&scratch, "run_time_error/hungry.c", hungry);
    solution(&scratch, "brute_force/small.c", CRASHES);
    audit(&scratch, 0, &[]);
    solution(&scratch, "accepted/wrong.c", wrong);
    solution(&scratch, "brute_force/wrong.c", wrong);
    solution(&scratch, "run_time_error/wrong.c", wrong);
    solution(&scratch, "time_limit_exceeded/fast.c", SUM);
    solution(&scratch, "wrong_answer/right.c", SUM);
    solution(&scratch, "wrong_answer/twice.c", r#"assert(a < 100); puts("0")"#);
    solution(&scratch, "wrong_answers/stray.c", wrong);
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
fn only_the_problems_own_solutions_get_the_files_beside_them() {
    let scratch = sum();
    let program = c::main_of(r#"int a, b; scanf("%d %d", &a, &b); printf("%d", add(a, b))"#);
    for folder in ["p/solutions/accepted", "p/entries"] {
        scratch.write(format!("{folder}/add.h"), "int add(int a, int b) { return a + b; }\n");
        scratch.write(format!("{folder}/uses.c"), format!("#include \"add.h\"\n{program}"));
    }
    assert_eq!(audit(&scratch, 0, &[])["solutions"].as_array().unwrap().len(), 2);
    let graded = scratch.run("grade p p/entries/uses.c p/solutions/accepted/uses.c --json").json();
    assert_eq!([0, 1].map(|at| graded["submissions"][at]["verdict"].clone()), ["CE", "AC"]);
}

#[test]
#[ignore = "needs python3"]
fn a_solution_gets_the_modules_beside_it() {
    let scratch = sum();
    scratch.write("p/solutions/accepted/adding.py", "def add(a, b):\n    return a + b\n");
    python_solution(&scratch, "accepted/imports.py", "from adding import add\nprint(add(a, b))");
    assert_eq!(audit(&scratch, 0, &[])["solutions"].as_array().unwrap().len(), 2);
}

#[test]
fn a_missing_compiler_is_no_pass() {
    let scratch = Scratch::with_problem("");
    scratch.write("p/solutions/accepted/a.cpp", "int main() {}\n");
    let run = Run::of(scratch.command("audit p").env("PATH", scratch.path("nowhere")), "");
    run.exits(2).prints("could not be judged").prints("could not be finished");
}

#[test]
fn the_largest_float_error_is_shown() {
    let scratch = sum();
    manifest(&scratch, "checker = 'floats 1e-3'", PLAN);
    solution(&scratch, "accepted/sum.c", r#"printf("%.9f\n", 1.0 * a / b)"#);
    solution(&scratch, "accepted/rough.c", r#"printf("%.4f\n", 1.0 * a / b)"#);
    let largest = &audit(&scratch, 0, &[])["float_error"];
    assert_eq!([&largest["solution"], &largest["case"]], ["accepted/rough.c", "main-03"]);
    assert!((largest["error"].as_f64().unwrap() - 0.000_033_333).abs() < 1e-12, "{largest}");
}

#[test]
fn a_tight_time_limit_is_found() {
    let scratch = sum();
    // It spins on the CPU clock, so the load on the machine does not matter.
    let spins = |name: &str, milliseconds: u32| {
        let spin = format!("while (a == 100 && clock() < CLOCKS_PER_SEC / 1000 * {milliseconds})");
        solution(&scratch, &format!("{name}.c"), &format!("{spin}; {SUM}"));
    };
    manifest(&scratch, "time_limit = '200ms'", PLAN);
    spins("accepted/slow", 120);
    let slow = ("time-limit warning", "more than half the 0.2s");
    assert_eq!(audit(&scratch, 0, &[slow])["time_limit"]["suggested_ms"], 1000);
    spins("time_limit_exceeded/near", 240);
    let near = ("time-limit warning", "less than 1.5 times the 0.2s");
    let neither = [slow, near, ("time-limit error", "no limit fits")];
    assert_eq!(audit(&scratch, 1, &neither)["time_limit"]["suggested_ms"], Value::Null);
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
    python_solution(&scratch, "accepted/imports.py", "print(a + b)\nif a < 0:\n    import fast");
    for main in ["print(add(1, 1))", "if __name__ == '__main__':\n    print(add(1, 1))"] {
        scratch.write("p/solutions/accepted/fast.py", format!("{shared}{main}\n"));
        audit(&scratch, 1, &[("solutions error", "fast.py: expected no WA in accepted/")]);
    }
    scratch.write("p/solutions/accepted/fast.py", shared);
    assert_eq!(audit(&scratch, 0, &[])["solutions"].as_array().unwrap().len(), 2);
    scratch.write("p/solutions/accepted/other.nim", "echo 2\n");
    audit(&scratch, 2, &[("solutions incomplete", "other.nim: it was not judged")]);
}

pub(crate) fn status_of<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut checks = report["checks"].as_array().unwrap().iter();
    &checks.find(|check| check["name"] == name).unwrap()["status"]
}

#[test]
#[ignore = "needs python3"]
fn only_a_stated_allowance_counts_toward_the_time_limit() {
    let scratch = sum();
    scratch.remove("p/solutions/accepted/sum.c");
    let limit = |keys: &str| {
        manifest(&scratch, keys, PLAN);
        scratch.write("p/problem.toml", scratch.read("p/problem.toml").replace("sum.c", "sum.py"));
    };
    let spin = "import time\nwhile a == 100 and time.process_time() < 0.6: pass\nprint(a + b)";
    python_solution(&scratch, "accepted/sum.py", spin);
    limit("time_limit = '400ms'");
    let report =
        audit(&scratch, 1, &[("time-limit error", "only through an allowance for python")]);
    assert_eq!(report["time_limit"]["suggested_ms"], 2000);
    limit("time_limit = '400ms'\nlanguages.python.time_factor = 5");
    assert_eq!(audit(&scratch, 0, &[])["time_limit"]["suggested_ms"], 1000);

    limit("time_limit = '200ms'\nlanguages.python.time_factor = 1");
    audit(&scratch, 1, &[("solutions error", "TLE"), ("time-limit error", "sum.py was stopped")]);
}

#[test]
fn a_time_limit_that_was_not_measured_does_not_pass() {
    let scratch = sum();
    solution(&scratch, "accepted/crashes.c", CRASHES);
    let report = audit(&scratch, 1, &[("solutions error", "expected no RE")]);
    assert_eq!(status_of(&report, "time-limit"), "skipped");
    scratch.remove("p/solutions/accepted/crashes.c");
    solution(&scratch, "time_limit_exceeded/fast.c", SUM);
    audit(&scratch, 1, &[("solutions error", "found AC"), ("time-limit error", "no limit fits")]);
}

#[test]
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
