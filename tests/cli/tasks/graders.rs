use super::{assert_not_exported, problem, verdicts};
use crate::scratch::Scratch;

const GRADER: &str = r#"#include <stdio.h>
#include "f.h"
int main(void) { int n; scanf("%d", &n); printf("%d\n", f(n)); }"#;
const RIGHT: &str =
    "#include \"f.h\"\nint f(int n) {\n  if (n > 50) return 100;\n  return 2 * n;\n}\n";

fn with_grader(more: &str) -> Scratch {
    let files = [
        ("p/jury/grader.c", GRADER),
        ("p/jury/f.h", "int f(int n);\n"),
        ("p/jury/grader.py", "from double import f\nprint(f(int(input())))\n"),
        ("p/solutions/accepted/right.c", RIGHT),
    ];
    problem(&format!("[grader]\nfiles.c = ['jury/grader.c', 'jury/f.h']\n{more}"), &files)
}

#[test]
fn solutions_are_built_with_the_grader_as_it_is_now() {
    let scratch = with_grader("");
    scratch.write("s/1.c", RIGHT);
    scratch.write("s/2.c", "int f(int n) { return n + 1; }");
    scratch.write("s/3.rs", "fn main() {}");
    let found = verdicts(&scratch, "p s");
    assert_eq!(scratch.read("p/data/g-02.out"), "14\n");
    assert!(found[0] == "AC" && found[1].starts_with("WA"), "{found:?}");
    assert_eq!(found[2], "CE this problem has no grader for rust; use c");
    scratch.run("grade p/data s/1.c").exits(0).prints("AC");

    scratch.write("p/jury/grader.c", GRADER.replace("f(n)", "f(n) > 0"));
    assert_eq!(verdicts(&scratch, "p s/2.c"), ["AC"]);
    assert_eq!(scratch.read("p/data/g-02.out"), "1\n");
}

#[test]
fn searches_and_counters_build_with_the_grader() {
    let scratch = with_grader("");
    scratch.run("audit p").prints("right.c").prints("the branches of 1 accepted solution");
    scratch.write("late.c", "int f(int n) { return 2 * n; }");
    let report = scratch.run("stress p late.c --json").exits(1).json();
    assert_eq!(report["found"]["input"], "51\n");
    let report = scratch.run("harden p --budget 20s --json").json();
    assert!(report["mutants"]["caught_by_dataset"].as_u64() > Some(0), "{report}");
}

#[test]
fn a_grader_goes_through_a_kattis_package() {
    let scratch = with_grader("");
    assert_not_exported(&scratch, &["flat", "luogu", "domjudge"], "with a grader");
    assert_not_exported(&scratch, &["dmoj", "hydro"], "only in C++");
    scratch.run("export p --to kattis --kattis-version 2025-09 -o k").exits(0);
    assert_eq!(scratch.names("k/include"), ["c/f.h", "c/grader.c"]);
    assert!(scratch.read("k/problem.yaml").contains("languages: [\"c\"]"));
    scratch.run("import k -o q").exits(0);
    assert_eq!(scratch.read("q/grader/c/grader.c"), GRADER);
    std::fs::remove_dir_all(scratch.path("k/input_validators")).unwrap();
    scratch.run("import k -o r").exits(0);
    assert_eq!(verdicts(&scratch, "r r/solutions"), ["AC"]);
    scratch.run("export p --to cms -o cms").exits(0);
    assert_eq!(scratch.names("cms/sol"), ["f.h", "grader.c"]);
}

#[test]
fn polygon_resources_become_a_grader() {
    let resource = |path| {
        format!(
            r#"<file for-types="c.*" path="{path}"><assets><asset name="solution"/></assets></file>"#
        )
    };
    let manifest = format!(
        r#"<problem><judging><testset name="tests"><tests><test/></tests></testset></judging>
        <files><resources>{}{}</resources></files><assets><solutions>
        <solution tag="main"><source path="a.c"/></solution></solutions></assets></problem>"#,
        resource("grader.c"),
        resource("f.h")
    );
    let scratch = Scratch::with(&[
        ("k/problem.xml", &manifest),
        ("k/grader.c", GRADER),
        ("k/f.h", "int f(int n);\n"),
        ("k/a.c", RIGHT),
        ("k/tests/01", "4\n"),
        ("k/tests/01.a", "8\n"),
    ]);
    scratch.run("import k -o p").exits(0);
    assert_eq!(verdicts(&scratch, "p p/solutions"), ["AC"]);
}

#[test]
#[ignore = "needs python3 and a JDK"]
fn other_languages_start_at_the_grader() {
    let more =
        "module = 'double'\nfiles.python = ['jury/grader.py']\nfiles.java = ['jury/Main.java']";
    let scratch = with_grader(more);
    let java = "public class Main { public static void main(String[] words) {
        System.out.println(Twice.f(new java.util.Scanner(System.in).nextInt())); } }";
    scratch.write("p/jury/Main.java", java);
    scratch.write(
        "p/solutions/accepted/x.py",
        "def f(n):\n    if n > 50:\n        return 100\n    return n + n\n",
    );
    scratch.write("y.java", "public class Twice { static int f(int n) { return 2 * n; } }");
    assert_eq!(verdicts(&scratch, "p p/solutions y.java"), ["AC"; 3]);
    scratch.run("export p --to kattis --kattis-version 2025-09 -o k").exits(0);
    assert!(scratch.path("k/include/python3/__main__.py").exists());
    assert!(scratch.path("k/submissions/accepted/x/double.py").exists());
    scratch.run("import k -o q").exits(0);
    assert!(scratch.read("q/problem.toml").contains("module = \"double\""));

    scratch.remove("p/solutions/accepted/right.c");
    let report = scratch.run("harden p --budget 60s --json").json();
    assert!(report["mutants"]["caught_by_dataset"].as_u64() > Some(0), "{report}");
    // A mutant that did not start would be caught at once, as every one would.
    assert!(report["mutants"]["caught_by_new_case"].as_u64() > Some(0), "{report}");
}

#[test]
fn a_sample_grader_is_set_aside_and_no_solution_takes_another() {
    let scratch = with_grader("");
    scratch.write("s/al/f.c", "#include \"../bea/f.c\"\n");
    scratch.write("s/bea/f.c", RIGHT);
    scratch.write("s/bea/f.h", "int f(int n);\n");
    scratch.write("s/bea/grader.c", GRADER);
    let found = verdicts(&scratch, "p s");
    assert!(found.len() == 2 && found[0].starts_with("CE") && found[1] == "AC", "{found:?}");
}
