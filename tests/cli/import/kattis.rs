//! Packages of Kattis and DOMjudge.

use super::{assert_has, grade, import, listed, with_package};
use crate::c;
use crate::scratch::Scratch;

fn double() -> String {
    c::printing("2 * n")
}

fn small_only() -> String {
    c::printing("n < 10 ? 2 * n : 0")
}

/// A package whose cases are named for their inputs, which a solution must double.
fn package(cases: &[&str], files: &[(&str, &str)]) -> Scratch {
    let scratch = with_package(files);
    for case in cases {
        let number: u32 = case.rsplit('/').next().unwrap().parse().unwrap();
        scratch.write(format!("package/data/{case}.in"), format!("{number}\n"));
        scratch.write(format!("package/data/{case}.ans"), format!("{}\n", 2 * number));
    }
    scratch
}

#[test]
fn a_legacy_package_keeps_its_order_and_says_what_was_assumed() {
    let scratch = package(
        &["sample/1", "secret/10", "secret/2", "secret/deep/er/3"],
        &[
            ("problem.yaml", "author: A\nlimits:\n  memory: 512\n  output: 16\n"),
            ("problem_statement/problem.en.tex", "\\problemname{Say \"twice\"}\n"),
            ("submissions/accepted/a.lisp", "()"),
            ("attachments/tool.py", ""),
        ],
    );
    let notes = import(&scratch);
    assert_has(
        &notes,
        &[
            "a time limit of 2s",
            "problem.yaml: limits.output",
            "attachments/",
            "a.lisp is only copied",
        ],
    );
    assert_has(
        &scratch.read("p/problem.toml"),
        &[r#"name = 'Say "twice"'"#, "512MiB", "checker = \"caseless\""],
    );
    assert_has(&scratch.read("p/statement.tex"), &["problemname"]);
    assert_eq!(
        listed(&scratch),
        ["sample-01 1 2", "secret-01 10 20", "secret-02 2 4", "deep-er-01 3 6"]
    );
}

#[test]
fn flags_choose_the_checker() {
    for (flags, checker) in [
        ("case_sensitive", "tokens"),
        ("case_sensitive space_change_sensitive", "exact"),
        ("float_tolerance 1E-6", "floats abs=1e-6 rel=1e-6 integers caseless"),
        ("float_relative_tolerance 0.01 case_sensitive", "floats rel=1e-2 integers"),
    ] {
        let scratch =
            package(&["secret/1"], &[("problem.yaml", &format!("validator_flags: {flags}"))]);
        import(&scratch);
        assert_has(&scratch.read("p/problem.toml"), &[&format!("checker = \"{checker}\"")]);
    }
}

#[test]
fn domjudge_gives_the_time_limit_and_verdicts_in_comments() {
    let scratch = package(
        &["secret/1"],
        &[
            ("domjudge-problem.ini", "name = 'Twice'\ntimelimit='1.5'\ncolor=red\n"),
            ("submissions/mixed/slow.py", "# @EXPECTED_RESULTS@: TimeLimit\n"),
            ("submissions/mixed/either.py", "# @EXPECTED_RESULTS@: CORRECT,TIMELIMIT\n"),
        ],
    );
    assert_has(&import(&scratch), &["domjudge-problem.ini: color"]);
    assert_has(&scratch.read("p/problem.toml"), &["\"Twice\"", "\"1.5s\""]);
    assert_eq!(scratch.names("p/solutions"), ["mixed/either.py", "time_limit_exceeded/slow.py"]);
}

#[test]
fn what_cannot_be_judged_rightly_is_refused() {
    for (yaml, complaint) in [
        ("type: [multi-pass]", "holds none"),
        ("validation: custom", "holds none"),
        ("validator_flags: float_tolerance", "expected a flag"),
        ("problem_format_version: 2031-01", "found \"2031-01\""),
        ("limits: {memory: lots}", "`limits.memory`"),
        ("name: [", "expected YAML"),
        ("type: scoring\ngrading: {objective: min}", "less is better"),
    ] {
        let scratch = package(&["secret/1"], &[("problem.yaml", yaml)]);
        scratch.run("import package -o p").exits(2).complains(complaint);
        assert!(!scratch.path("p").exists());
    }
}

#[test]
fn settings_that_would_be_lost_are_refused() {
    let secret = "data/secret/testdata.yaml";
    for (kind, file, text, complaint) in [
        ("pass-fail", "include/cpp/inner/grader.cpp", "", "folders among the included files"),
        ("pass-fail", "domjudge-problem.ini", "special_compare = float", "special_compare"),
        (
            "pass-fail",
            "data/secret/1.yaml",
            "output_validator_args: [case_sensitive]",
            "single test",
        ),
        ("pass-fail", "data/secret/1.yaml", "args: [fast]", "`args`"),
        ("pass-fail", "data/secret/1.files/words.txt", "", "files that a solution opens"),
        ("pass-fail", secret, "grader_flags: accept_if_any_accepted", "with a failed test"),
        ("scoring", secret, "grading: custom", "custom grader"),
        ("scoring", secret, "reject_score: 1", "reject_score"),
        ("scoring", secret, "grader_flags: max", "greatest of several"),
        ("scoring", secret, "grader_flags: avg always_accept", "where judging stops"),
        ("scoring", secret, "require_pass: secret/later", "an earlier group"),
    ] {
        let yaml = format!("type: {kind}");
        let scratch = package(&["secret/1", "secret/2"], &[("problem.yaml", &yaml), (file, text)]);
        scratch.run("import package -o p").exits(2).complains(complaint);
    }
}

#[test]
fn a_checkers_scripts_may_only_build_and_start_it() {
    for (script, text, status) in [
        ("build", "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\ng++ -O2 -o run v.cpp", 0),
        ("run", "#!/bin/sh\nexec \"$(dirname \"$0\")/v\" \"$@\"", 0),
        ("build", "g++ -DSTRICT -o run v.cpp", 2),
        ("run", "./v \"$@\" strict", 2),
        ("run", "./v $1 $3 $2", 2),
    ] {
        let files = [
            ("output_validator/v.cpp", "#ifdef STRICT\n#endif\nint main() {}"),
            (&format!("output_validator/{script}"), text),
        ];
        package(&["secret/1"], &files).run("import package -o p").exits(status);
    }
}

#[test]
fn each_group_keeps_its_own_comparison() {
    let scratch = with_package(&[
        ("data/secret/a/testdata.yaml", "output_validator_flags: case_sensitive"),
        ("data/secret/b/testdata.yaml", "output_validator_flags: float_tolerance 0.1"),
    ]);
    for (group, input) in [("a", "1\n"), ("b", "2\n"), ("c", "3\n")] {
        scratch.write(format!("package/data/secret/{group}/1.in"), input);
        scratch.write(format!("package/data/secret/{group}/1.ans"), "Yes 1.0\n");
    }
    for (name, outputs) in [
        ("a", r#""yes 1.0", "Yes 1.0", "Yes 1.0""#),
        ("c", r#""Yes 1.0", "Yes 1.0", "Yes 1.05""#),
        ("right", r#""Yes 1.0", "yes 1.05", "YES 1.0""#),
    ] {
        scratch.write(
            format!("s/{name}.c"),
            c::reading(&format!("char* all[] = {{{outputs}}}; puts(all[n - 1])")),
        );
    }
    import(&scratch);
    assert_eq!(grade(&scratch, "p s").0, ["a.c WA 0", "c.c WA 0", "right.c AC 100"]);
}

#[test]
#[ignore = "needs g++"]
fn spaces_may_count_where_case_does_not() {
    let scratch = with_package(&[
        ("problem.yaml", "validator_flags: space_change_sensitive float_tolerance 0.1"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "Yes 1.0\n"),
    ]);
    for (name, output) in [("far", "Yes 1.2"), ("right", "yes 1.05"), ("wide", "Yes  1.0")] {
        scratch.write(format!("s/{name}.c"), c::reading(&format!("puts(\"{output}\")")));
    }
    import(&scratch);
    assert_eq!(grade(&scratch, "p s").0, ["far.c WA 0", "right.c AC 100", "wide.c WA 0"]);
}

#[test]
fn nothing_is_earned_after_a_rejection_that_stops_the_judging() {
    let scratch = package(
        &["sample/1", "secret/a/2", "secret/a/3", "secret/a/4", "secret/b/5"],
        &[("problem.yaml", "type: scoring"), ("data/secret/testdata.yaml", "accept_score: 10")],
    );
    for failed in [0, 1, 3, 5] {
        scratch.write(
            format!("s/{failed}.c"),
            c::reading(&format!("printf(\"%d\", n == {failed} ? 0 : 2 * n)")),
        );
    }
    import(&scratch);
    assert_eq!(grade(&scratch, "p s").0, ["0.c AC 41", "1.c WA 0", "3.c WA 11", "5.c WA 31"]);
}

#[test]
fn a_solution_of_several_sources_is_one_solution() {
    let main = "int twice(int);\n".to_owned() + &c::printing("twice(n)");
    let scratch = package(
        &["secret/1"],
        &[
            ("submissions/accepted/split/start.c", &main),
            ("submissions/accepted/split/twice.c", "int twice(int n) { return 2 * n; }"),
        ],
    );
    import(&scratch);
    assert_eq!(grade(&scratch, "p p/solutions").0, ["start.c AC 100"]);
}

#[test]
fn a_solution_s_own_copy_of_the_grader_is_dropped() {
    let grader = c::reading(r#"int twice(int); printf("%d\n", twice(n))"#);
    let scratch = package(
        &["secret/1"],
        &[
            ("include/c/grader.c", &grader),
            ("submissions/accepted/ana/grader.c", "int main() {}"),
            ("submissions/accepted/ana/twice.c", "int twice(int n) { return 2 * n; }"),
        ],
    );
    import(&scratch);
    assert_eq!(grade(&scratch, "p p/solutions").0, ["ana.c AC 100"]);
}

#[test]
fn python2_is_never_the_reference() {
    let scratch = package(
        &["secret/1"],
        &[
            ("submissions/accepted/a.py", "print 2 * input()"),
            ("submissions/accepted/b.py", "print(2 * int(raw_input()))"),
            ("submissions/accepted/c.py", "print(2 * int(input()))"),
        ],
    );
    assert_has(&import(&scratch), &["b.py is only copied to unused/: it is in Python 2"]);
    assert_eq!(scratch.names("p/solutions"), ["accepted/c.py"]);
    assert_has(&scratch.read("p/problem.toml"), &["reference = \"solutions/accepted/c.py\""]);
}

#[test]
fn legacy_groups_keep_their_points_and_their_validators_flags() {
    let scratch = package(
        &[
            "sample/1",
            "secret/a/2",
            "secret/a/3",
            "secret/b/4",
            "secret/b/40",
            "secret/c/x/5",
            "secret/c/y/50",
        ],
        &[
            ("problem.yaml", "type: scoring"),
            ("data/testdata.yaml", "on_reject: continue\ninput_validator_flags: 99"),
            (
                "data/secret/a/testdata.yaml",
                "grader_flags: min\naccept_score: 30\ninput_validator_flags: 9",
            ),
            ("data/secret/b/testdata.yaml", "accept_score: 10"),
            ("data/secret/c/testdata.yaml", "grader_flags: min\naccept_score: 50"),
            ("input_validators/v.c", &c::reading("return n <= atoi(argv[1]) ? 42 : 43")),
            ("submissions/accepted/double.c", &double()),
            ("submissions/partially_accepted/small.c", &small_only()),
        ],
    );
    assert_has(&import(&scratch), &["the groups in secret/c are one", "the samples earn points"]);
    assert_eq!(grade(&scratch, "p p/solutions").0, ["double.c AC 101", "small.c WA 41"]);
    scratch.write("t/a-01.in", "20\n");
    scratch.write("t/b-01.in", "20\n");
    let statuses = scratch.run("validate p t --json").exits(1).statuses();
    assert_eq!(statuses, ["t/a-01.in invalid", "t/b-01.in valid"]);
}

#[test]
fn new_groups_keep_their_points_and_dependencies() {
    let scratch = package(
        &["secret/a/1", "secret/a/10", "secret/b/2", "secret/c/3"],
        &[
            (
                "problem.yaml",
                "problem_format_version: 2025-09\ntype: [scoring]\nconstants: {factor: 2}",
            ),
            ("data/secret/a/test_group.yaml", "max_score: 20\nscore_aggregation: sum"),
            ("data/secret/b/test_group.yaml", "max_score: 30\nrequire_pass: secret/a"),
            ("data/secret/c/test_group.yaml", ""),
            ("data/invalid_input/word.in", "x\n"),
            ("submissions/accepted/double/main.c", &c::printing("{{factor}} * n")),
            ("submissions/rejected/small.c", &small_only()),
        ],
    );
    import(&scratch);
    assert_eq!(scratch.names("p/invalid"), ["word.in"]);
    assert_eq!(grade(&scratch, "p p/solutions").0, ["double.c AC 100", "small.c WA 60"]);
}

#[test]
fn a_scoring_checker_has_each_groups_own_maximum() {
    let checker = c::reading(
        r#"char path[4096];
        sprintf(path, "%sscore.txt", argv[3]);
        fprintf(fopen(path, "w"), "%f\n", (n == number_in(argv[2]) ? 1 : 0.5) * atof(argv[4]));
        return 42"#,
    );
    let group =
        |points| format!("grader_flags: min\nrange: 0 {points}\noutput_validator_flags: {points}");
    // The same case in each group, so that the cache must tell them apart.
    let scratch = package(
        &["sample/10", "secret/a/10", "secret/b/10"],
        &[
            ("problem.yaml", "type: scoring\nvalidation: custom score"),
            ("data/sample/testdata.yaml", &group(0)),
            ("data/secret/a/testdata.yaml", &group(30)),
            ("data/secret/b/testdata.yaml", &group(70)),
            ("output_validators/score.c", &checker),
            ("submissions/accepted/double.c", &double()),
            ("submissions/partially_accepted/small.c", &small_only()),
        ],
    );
    import(&scratch);
    assert_eq!(grade(&scratch, "p p/solutions").0, ["double.c AC 100", "small.c WA 50"]);
    scratch.run("check p").exits(0);
}

#[test]
fn a_checker_may_be_a_folder_and_an_answer_a_hint() {
    assert_folder_checks("c");
}

#[test]
#[ignore = "needs g++"]
fn a_checker_may_be_a_folder_of_cpp() {
    assert_folder_checks("cc");
}

fn assert_folder_checks(extension: &str) {
    let compare =
        r#"int want = -2; fscanf(fopen(argv[2], "r"), "%*s %d", &want); return same(want, n)"#;
    let checker = format!("#include \"lib/same.h\"\n{}", c::reading(compare));
    let scratch = with_package(&[
        ("problem.yaml", "validation: custom"),
        (&format!("output_validators/v/check.{extension}"), &checker),
        ("output_validators/v/lib/same.h", "int same(int, int);"),
        (
            &format!("output_validators/v/same.{extension}"),
            "int same(int a, int b) { return a == b ? 42 : 43; }",
        ),
        ("data/sample/1.in", "1\n"),
        ("data/sample/1.ans", "hint 2\n"),
        ("data/secret/1.in", "20\n"),
        ("data/secret/1.ans", "hint 40\n"),
        ("submissions/accepted/double.c", &double()),
        ("submissions/wrong_answer/small.c", &small_only()),
    ]);
    import(&scratch);
    assert_eq!(listed(&scratch), ["sample-01 1 hint 2", "secret-01 20 hint 40"]);
    scratch.run("check p").exits(0);
    assert_eq!(grade(&scratch, "p p/solutions").0, ["double.c AC 100", "small.c WA 0"]);
    scratch.write("p/solutions/accepted/double.c", small_only());
    scratch.run("check p").exits(1).prints("secret-01.out: wrong answer");
    scratch.run("gen p").exits(1).prints("1.ans: wrong answer");
}
