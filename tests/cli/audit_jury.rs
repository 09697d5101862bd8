//! `audit` tries the interactor, the setter's outputs and near misses, and what solutions declare.

use serde_json::{Value, json};

use crate::audit::{PLAN, audit, manifest, sum};
use crate::c;
use crate::scratch::Scratch;

/// The findings of one check, each as `severity path: message`.
fn findings(scratch: &Scratch, problem: &str, check: &str) -> (Vec<String>, Value) {
    let report = scratch.run(&format!("audit {problem} --only {check} --json")).json();
    let text = |it: &Value| {
        let [severity, path, message] =
            ["severity", "path", "message"].map(|key| it[key].as_str().unwrap());
        format!("{severity} {path}: {message}")
    };
    (report["findings"].as_array().unwrap().iter().map(text).collect(), report)
}

#[track_caller]
fn finds(scratch: &Scratch, problem: &str, check: &str, parts: &[&str]) -> Value {
    let (found, report) = findings(scratch, problem, check);
    let fits = found.iter().zip(parts).all(|(text, part)| text.contains(part));
    assert!(fits && found.len() == parts.len(), "{found:#?}");
    report
}

/// The solution asks three times, and then tells the number. `at_end` is for the end of its output.
fn interactive(at_end: &str, at_junk: &str) -> Scratch {
    let interactor = format!(
        r#"int n = number_in(argv[1]); char word[9], wanted[9];
        sprintf(wanted, "%d", n);
        for (int asked = 0; asked < 1000; asked++) {{
            if (scanf("%8s", word) != 1) {{ {at_end}; }}
            if (strcmp(word, "?")) {{ if (!strcmp(word, wanted)) return 42; {at_junk}; }}
            printf("%d\n", n), fflush(stdout);
        }}
        return 43"#
    );
    let solution = r#"int n; for (int i = 0; i < 3; i++) puts("?"), fflush(stdout), scanf("%d", &n);
        printf("%d\n", n)"#;
    let settings = "format = 1\nname = 'P'\ntool_time_limit = '1s'\n\
        interactor = { program = 'i.c', protocol = 'kattis' }\n\
        [[group]]\nname = 'main'\ncases = ['spec n={1,9}']";
    Scratch::with(&[
        ("p/problem.toml", settings),
        ("p/input.spec", "line n: 1..9\n"),
        ("p/i.c", &c::main_of(&interactor)),
        ("p/solutions/accepted/a.c", &c::main_of(solution)),
    ])
}

#[test]
fn an_interactor_is_tried_with_faulty_solutions() {
    let report = finds(&interactive("return 43", "return 43"), "p", "checker", &[]);
    assert_eq!(
        report["checks"][0]["summary"],
        "p/i.c against 9 kinds of faulty solution, on 2 cases"
    );
    let accepted = [
        "error p/i.c: the interactor accepts a solution that prints nothing, for main-01, main-02",
        "accepts a solution that stops halfway",
        "accepts a solution that stops before its last line",
    ];
    finds(&interactive("return 42", "return 43"), "p", "checker", &accepted);
    let failed = ["prints junk", "binary junk", "huge numbers", "with junk", "one long word"];
    let report = finds(&interactive("return 43", "abort()"), "p", "checker", &failed);
    assert!(report["findings"][0]["message"].as_str().unwrap().contains("SIGABRT"));
}

#[test]
fn an_interactor_that_hangs_is_stopped_once() {
    let hung = "error p/i.c: the interactor hangs on a solution that prints nothing, for main-01\n";
    finds(&interactive("sleep(30); return 43", "return 43"), "p", "checker", &[hung]);
}

const SUBTASKS: &str = "[[group]]\nname = 'small'\npoints = 30\ncases = ['spec a=1 b=1']\n\
    [[group]]\nname = 'large'\npoints = 70\ncases = ['spec a=100', 'spec a=3 b=9']\n";

/// Its solution `doubles.c` is right only where the two numbers are equal.
fn declaring(keys: &str) -> Scratch {
    let scratch = sum();
    scratch.write("p/solutions/wrong_answer/doubles.c", c::printing("2 * n"));
    declare(&scratch, keys);
    scratch
}

fn declare(scratch: &Scratch, keys: &str) {
    let table = "[[solution]]\npath = './solutions/wrong_answer/doubles.c'";
    manifest(scratch, "", &format!("{SUBTASKS}{table}\n{keys}"));
}

#[test]
fn a_solution_is_held_to_what_it_declares() {
    let scratch = declaring("score = 30\ngroups = { small = 'AC', large = 'WA' }");
    let groups = json!([
        { "name": "small", "verdict": "AC", "score": 30.0, "ok": true },
        { "name": "large", "verdict": "WA", "score": 0.0, "ok": true },
    ]);
    assert_eq!(finds(&scratch, "p", "solutions", &[])["solutions"][1]["groups"], groups);
    for (keys, found) in [
        ("score = [20, 30]\ngroups.large = 'rejected'", None),
        ("groups = { small = ['AC', 'TLE'], large.required = ['AC'] }", None),
        ("score = 100", Some("expected a score of 100, found 30")),
        ("score = [0, 29.9]", Some("expected a score of 0 to 29.9, found 30")),
        ("groups.small = 'WA'", Some("WA on some case of the group `small`, found AC on all")),
        ("groups.large = 'TLE'", Some("only AC or TLE in the group `large`, found WA on large-02")),
        ("groups.sample = 'AC'", Some("expected cases in the group `sample`")),
    ] {
        declare(&scratch, keys);
        let report = finds(&scratch, "p", "solutions", found.as_slice());
        assert_eq!(report["solutions"][1]["ok"], found.is_none());
    }
    declare(&scratch, "groups.large = 'AC'");
    let run = scratch.run("audit p --only solutions").exits(1);
    run.prints("score  small  large  ").prints("30     AC 30  WA 0 (!)");
    scratch.remove("p/solutions/wrong_answer/doubles.c");
    finds(&scratch, "p", "solutions", &["error p/problem.toml: expected a solution in solutions/"]);
}

#[test]
fn a_faulty_declaration_is_an_error_at_its_place() {
    for (keys, message) in [
        ("", "found neither"),
        ("score = [50, 20]", "problem.toml:15:9: expected a score of 0 or more"),
        ("score = nan", "expected a score of 0 or more"),
        ("score = '30'", "expected a score such as 30"),
        ("groups.smal = 'AC'", "did you mean `small`?"),
        ("groups.small = 'OK'", "expected a verdict, found \"OK\""),
        ("groups.small = []", "expected a verdict, found none"),
        ("groups.small.require = ['WA']", "expected a verdict such as"),
        ("groups.small = { required = ['WA'], permitted = ['AC'] }", "not permitted"),
        ("score = 1\n[[solution]]\npath = 'solutions/wrong_answer/doubles.c'", "already"),
    ] {
        declaring(keys).run("audit p").exits(2).complains(message);
    }
}

#[test]
fn given_outputs_are_held_to_their_folders() {
    let scratch = sum();
    manifest(&scratch, "checker = { program = 'tokens', groups.main.program = 'exact' }", PLAN);
    for (name, text) in [
        ("samples/one.in", "1 2\n"),
        ("valid_output/one.spaced.out", " 3 \n"),
        ("invalid_output/main/one.spaced.out", " 3 \n"),
        ("invalid_output/own.in", "2 2\r\n"),
        ("invalid_output/own.ans", "5\n"),
        ("invalid_output/own.out", "4\n"),
    ] {
        scratch.write(format!("p/{name}"), text);
    }
    finds(&scratch, "p", "checker", &[]);
    for (name, text, found) in [
        ("valid_output/one.out", "4\n", "one.out: expected the checker to accept it"),
        ("invalid_output/one.out", "3\n", "one.out: expected the checker to refuse it"),
        ("valid_output/two.out", "3\n", "two.out: expected its input"),
        ("valid_output/two.in", "1 2\n", "two.in: expected a `.out`"),
        ("valid_output/mian/one.out", "3\n", "named for a group, found \"mian\""),
        ("valid_output/one.in", "2 1\n", "error p/valid_output/one.in"),
    ] {
        scratch.write(format!("p/{name}"), text);
        finds(&scratch, "p", "checker", &[found]);
        scratch.remove(&format!("p/{name}"));
    }
}

#[test]
fn near_misses_that_a_checker_accepts_are_shown() {
    let scratch = sum();
    manifest(&scratch, "checker = 'c.c'", PLAN);
    let with = |right: &str| {
        let read = r#"long long found; char more;
            if (fscanf(fopen(argv[2], "r"), "%lld %c", &found, &more) != 1) return 1"#;
        scratch.write("p/c.c", c::main_of(&format!("{read}; return !({right})")));
    };
    with("found == number_in(argv[3])");
    assert_eq!(audit(&scratch, 0, &[])["near_misses"], json!([]));
    with("(int) found == number_in(argv[3])");
    let row = &audit(&scratch, 0, &[])["near_misses"][0];
    assert_eq!([&row["change"], &row["example"]], ["the last integer plus 2^32", "2 → 4294967298"]);
    assert_eq!(row["accepted"], json!(["main-01", "main-03", "main-02"]));
    scratch.run("audit p --only checker --html a.html").exits(0).prints("plus 2^32  3 of 3");
    assert!(scratch.read("a.html").contains("2 → 4294967298"));
    with("assert(found != -2), found == number_in(argv[3])");
    finds(&scratch, "p", "checker", &["fails with the last integer negated (2 → -2) for main-01"]);
}

#[test]
fn declarations_and_outputs_go_to_a_kattis_package_and_back() {
    let scratch = declaring("score = 30\ngroups = { small = 'AC', large.required = ['WA'] }");
    scratch.write("p/samples/one.in", "1 2\n");
    scratch.write("p/valid_output/one.spaced.out", " 3 \n");
    scratch.write("p/invalid_output/one.out", "4\n");
    scratch.run("export p --to kattis --kattis-version 2025-09 -o out").exits(0);
    let rules = r#""wrong_answer/doubles.c":
  score: 30
  "secret/2-large": {"permitted":["AC","RTE","TLE","WA"],"required":["WA"]}
  "secret/1-small": {"permitted":["AC"]}
"#;
    assert_eq!(scratch.read("out/submissions/submissions.yaml"), rules);
    assert_eq!(scratch.read("out/data/valid_output/one_spaced.ans"), "3\n");
    assert!(scratch.read("out/data/invalid_output/one.yaml").contains("case_sensitive"));

    let more = "wrong_answer/*.c:\n  secret/*-large/large-01: {permitted: [AC]}\n";
    scratch.write("out/submissions/submissions.yaml", format!("{rules}{more}"));
    scratch.run("import out -o q").exits(0).prints("verdicts by group, of: wrong_answer/*.c\n");
    assert_eq!(scratch.names("q/invalid_output"), ["one.ans", "one.in", "one.out"]);
    assert_eq!(scratch.read("q/valid_output/one_spaced.out"), " 3 \n");
    assert!(scratch.read("q/problem.toml").contains("groups.small = \"AC\""));
    scratch.write("q/solutions/wrong_answer/doubles.c", c::printing("n"));
    let broken = ["expected a score of 30, found 0", "expected only AC in the group `small`"];
    finds(&scratch, "q", "solutions", &broken);
}
