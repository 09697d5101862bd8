//! Why a submission fails: for the teacher, and for its student.

use crate::c;
use crate::scratch::Scratch;

/// The answer is the sum. `ana` is wrong on a number from 500 up, and prints it to standard error.
fn class() -> Scratch {
    let scratch = Scratch::with_shared_cache();
    let sum = |each: &str| {
        c::reading(&format!(
            r#"int s = 0, x; while (n--) {{ scanf("%d", &x); {each}; }} printf("%d\n", s)"#
        ))
    };
    scratch.write(
        "p/problem.toml",
        "format = 1\nname = 'Sum'\n[[group]]\nname = 'big'\npoints = 100\ncases = ['big.in']\n",
    );
    scratch.write("p/input.spec", "line n: 1..9\nline a[n]: 0..99999\n");
    scratch.write("p/samples/1.in", "2\n1 2\n");
    scratch.write("p/big.in", "3\n4 77777 5\n");
    scratch.write("p/solutions/accepted/sum.c", sum("s += x"));
    scratch.write(
        "s/ana/a.c",
        sum(r#"s += x < 500 ? x : 0; /* ana's own */ fprintf(stderr, "%d", x)"#),
    );
    scratch.write("s/ben/b.c", sum(r#"s += x + 10; /* ben's own */"#));
    scratch.write("s/cy/c.c", sum(r#"if (x > 999) return fprintf(stderr, "%d", x), 3; s += x"#));
    scratch
}

#[test]
fn the_terminal_shows_the_input_and_both_outputs() {
    let scratch = class();
    let shown = "\
WA for s/ana/a.c on big-01:
  groups    big 0 of 100
  line 1, column 1: token 1: expected `77786`, found `9`
  input      1 | 3
             2 | 4 77777 5
  expected   1 > 77786
  output     1 > 9
";
    let run = scratch.run("grade p s").exits(0).prints(shown);
    assert!(!run.stdout.contains("ana's own"));
    let run =
        scratch.run("grade p s --quiet --explain=ANA").exits(0).prints(shown).prints("ana's own");
    assert!(!run.stdout.contains("ben"));
}

#[test]
fn a_failing_input_is_shrunk_on_request() {
    let scratch = class();
    let report = scratch.run("grade p s --shrink --json").exits(0).json();
    let shrunk = |at: usize| &report["submissions"][at]["shrunk"];
    assert_eq!(
        [&shrunk(0)["input"]["text"], &shrunk(2)["input"]["text"]],
        ["1\n500\n", "1\n1000\n"]
    );
    assert_eq!(shrunk(0)["run"]["difference"]["expected"]["text"], "500\n");
    scratch.write("t/1.in", "1\n");
    scratch.write("t/1.out", "1\n");
    scratch.run("grade t s --shrink").exits(2).complains("--shrink needs a problem");
}

#[test]
fn a_feedback_page_has_nothing_of_the_secret_cases_or_of_other_students() {
    let scratch = class();
    scratch.run("grade p s --shrink --feedback pages").exits(0);
    assert_eq!(scratch.names("pages"), ["ana.html", "ben.html", "cy.html"]);
    for name in scratch.names("pages") {
        let page = scratch.read(&format!("pages/{name}"));
        assert!(
            !page.contains("777")
                && !page.contains("big-01")
                && !page.contains("small input\",\"verdict"),
            "{name}"
        );
        assert_eq!(
            [page.contains("ana's own"), page.contains("ben's own")],
            [name == "ana.html", name == "ben.html"]
        );
    }
    assert!(scratch.read("pages/ben.html").contains("expected `3`, found `23`"));
    scratch.run("grade p s --feedback pages --reveal first").exits(0);
    assert!(scratch.read("pages/ana.html").contains("4 77777 5"));

    scratch.write("pages/ana.html", "with the teacher's remarks");
    scratch.run("grade p s --feedback pages").exits(2).complains("pages/ana.html");
    assert_eq!(scratch.read("pages/ana.html"), "with the teacher's remarks");
}

#[test]
#[ignore = "needs chromium, node and `npm ci` in tests/browser"]
fn the_gradebook_and_a_feedback_page_work_in_a_browser() {
    let scratch = super::messy_class();
    scratch.write("double/1.out", "1\n");
    scratch.run(&format!("{} --results before", super::BOTH)).exits(0);
    scratch.write("double/1.out", "2\n");
    let reports = "--baseline before --html class.html --feedback pages --reveal first";
    scratch.run(&format!("{} {reports}", super::BOTH)).exits(0);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/class.mjs");
    assert!(
        std::process::Command::new("node")
            .arg(script)
            .arg(scratch.path(""))
            .status()
            .unwrap()
            .success()
    );
}
