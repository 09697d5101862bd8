use super::{assert_not_exported, problem, verdicts};
use crate::c::{main_of, printing, reading};
use crate::scratch::Scratch;

/// The solution must negate each input. The first pass has a positive one, and the second has
/// that answer less 1000.
fn jury(role: &str, passes: u32) -> Scratch {
    let tell = if role == "interactor" { r#"printf("%d\n", n); fflush(stdout);"# } else { "" };
    let program = main_of(&format!(
        r#"int n = number_in(argv[1]), got = 0; {tell} scanf("%d", &got); chdir(argv[3]);
        if (got != -n) {{ fputs("not negated", stderr); return 43; }}
        if (n < 0 && access("state", F_OK) != 0) return 1;
        if (n > 0) fopen("state", "w"), fprintf(fopen("nextpass.in", "w"), "%d\n", got - 1000);
        return 42"#
    ));
    let keys = format!("{role} = {{ program = 'jury.c', protocol = 'kattis' }}\npasses = {passes}");
    problem(&keys, &[("p/jury.c", &program), ("p/solutions/accepted/a.c", &printing("-n"))])
}

#[test]
fn each_pass_is_judged_and_starts_afresh() {
    for role in ["checker", "interactor"] {
        let scratch = jury(role, 2);
        let fresh = r#"int seen = access("note", F_OK) == 0 || lseek(2, 0, SEEK_END) > 0 || access(getenv("HOME"), W_OK);
            fopen("note", "w"); fputs("note", stderr); printf("%d\n", seen ? 0 : -n)"#;
        scratch.write("s/1.c", reading(fresh));
        scratch.write("s/2.c", printing("n"));
        scratch.write("s/3.c", printing("-abs(n)"));
        scratch.write("s/4.c", reading(r#"if (n < 0) return 3; printf("%d\n", -n)"#));
        let expected =
            ["AC", "WA pass 1: not negated", "WA pass 2: not negated", "RE exit status 3"];
        assert_eq!(verdicts(&scratch, "p s"), expected, "{role}");

        let talk = "<1\n>-1\n---\n<-1001\n>-1001\n";
        scratch
            .run("grade p s/3.c --transcript")
            .exits(0)
            .prints("s/3.c on sample-01")
            .prints(talk);
        let report = scratch.run("grade p s/3.c --transcript --json").json();
        assert_eq!(report["submissions"][0]["runs"][0]["transcript"], talk);
        scratch.run("stress p s/3.c").exits(1).prints(talk);
    }
}

#[test]
fn the_slowest_pass_counts_and_a_pass_too_many_is_the_jurys_fault() {
    let scratch = jury("checker", 2);
    let slow = r#"for (long i = 0; n > 0 && i < 1e9 && clock() < CLOCKS_PER_SEC * 0.24; i++) {}
        printf("%d\n", -n)"#;
    scratch.write("slow.c", reading(slow));
    assert!(verdicts(&scratch, "p slow.c --time-limit 200ms")[0].starts_with("TLE"));
    scratch.run("grade p slow.c --checker tokens").exits(2).complains("makes the next input");
    scratch.write("p/jury.c", scratch.read("p/jury.c").replace("if (n > 0)", ""));
    scratch.run("gen p").exits(2).prints("it asks for pass 3");
}

#[test]
fn the_branches_of_every_pass_are_counted() {
    let scratch = jury("checker", 2);
    let both = "if (n > 0) {\nprintf(\"-%d\\n\", n);\n} else {\nprintf(\"%d\\n\", -n);\n}";
    let source = format!("#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n);\n{both} }}");
    scratch.write("p/solutions/accepted/a.c", source);
    let report = scratch.run("audit p --json").json();
    let checks = report["checks"].as_array().unwrap();
    let coverage = checks.iter().find(|check| check["name"] == "coverage").unwrap();
    assert!(coverage["summary"].as_str().unwrap().ends_with("1 accepted solution"), "{coverage}");
    assert!(report["findings"].as_array().unwrap().iter().all(|it| it["check"] != "coverage"));
}

#[test]
fn passes_and_transcripts_go_through_a_package() {
    let scratch = jury("interactor", 3);
    scratch.write("p/samples/two.in", "2\n");
    scratch.write("p/samples/two.interaction", "<typed\n");
    scratch.write("p/samples/lone.interaction", "<lone\n");
    assert_not_exported(&scratch, &["flat", "kattis", "dmoj", "cms"], "several passes");
    scratch.run("export p --to domjudge -o d").exits(0);
    assert!(scratch.read("d/problem.yaml").contains("validation: custom interactive multi-pass\n"));
    scratch.run("export p --to kattis --kattis-version 2025-09 -o k").exits(0);
    let made = "<1\n>-1\n---\n<-1001\n>1001\n";
    assert_eq!(scratch.read("k/data/sample/sample-01.interaction"), made);
    std::fs::remove_dir_all(scratch.path("k/input_validators")).unwrap();
    scratch.run("import k -o q").exits(0);
    assert!(scratch.read("q/problem.toml").contains("passes = 3"));
    for (name, text) in [("sample-01", made), ("sample-02", "<typed\n"), ("lone", "<lone\n")] {
        assert_eq!(scratch.read(&format!("q/samples/{name}.interaction")), text);
    }
    assert_eq!(verdicts(&scratch, "q q/solutions"), ["AC"]);
}

#[test]
fn a_testlib_interactor_writes_the_input_of_polygons_second_run() {
    let manifest = r#"<problem><judging run-count="2"><testset name="tests"><tests><test/></tests>
        </testset></judging><assets><checker><source path="check.c"/></checker><interactor>
        <source path="talk.c"/><runs><run>1</run><run>2</run></runs></interactor></assets></problem>"#;
    let talk = r#"int n = number_in(argv[1]); printf("%d\n", n); fflush(stdout); scanf("%d", &n);
        fprintf(fopen(argv[2], "w"), "%d\n", n)"#;
    let scratch = Scratch::with(&[
        ("k/problem.xml", manifest),
        ("k/talk.c", &main_of(talk)),
        ("k/check.c", &main_of("return number_in(argv[2]) != 4 * number_in(argv[1])")),
        ("k/tests/01", "3\n"),
        ("k/tests/01.a", "12\n"),
        ("s/1.c", &printing("2 * n")),
        ("s/2.c", &printing("4 * n")),
    ]);
    scratch.run("import k -o p").exits(0);
    assert_eq!(verdicts(&scratch, "p s"), ["AC", "WA the checker gives no reason"]);
}

#[test]
fn audit_finds_a_jury_that_takes_anything_in_the_last_pass() {
    for role in ["checker", "interactor"] {
        let scratch = jury(role, 2);
        scratch.run("audit p --only checker").exits(0).prints("kinds of faulty solution");
        scratch
            .write("p/jury.c", scratch.read("p/jury.c").replace("got != -n", "n > 0 && got != -n"));
        let run = scratch.run("audit p --only checker").exits(1);
        run.prints(&format!(
            "the {role} accepts a solution that prints nothing, for sample-01 from pass 2"
        ));
    }
}

#[test]
fn a_state_beside_the_jury_is_not_that_of_a_run() {
    let scratch = jury("checker", 2);
    let refuses_stale = r#"if (n > 0 && access("state", F_OK) == 0) return 1; if (got != -n)"#;
    scratch.write("p/jury.c", scratch.read("p/jury.c").replace("if (got != -n)", refuses_stale));
    scratch.write("p/state", "left by a run by hand");
    assert_eq!(verdicts(&scratch, "p p/solutions"), ["AC"]);
}
