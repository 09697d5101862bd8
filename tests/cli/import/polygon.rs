//! Packages of Polygon.

use super::{assert_has, grade, import, listed, with_package};
use crate::c;
use crate::scratch::Scratch;

/// As Polygon's standard form, it holds only the tests that were typed.
const MANIFEST: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="twice">
  <names><name language="korean" value="두 배"/><name language="english" value="Twice"/></names>
  <judging input-file="" output-file=""><testset name="tests">
    <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>
    <input-path-pattern>tests/%03d</input-path-pattern>
    <answer-path-pattern>tests/%03d.a</answer-path-pattern>
    <tests>
      <test method="manual" sample="true" group="0" points="0"/>
      <test method="generated" cmd="make 2" group="1" points="10"/>
      <test method="generated" cmd="make 20" group="1" points="10"/>
      <test method="manual" group="1" points="5"/>
      <test method="generated" cmd="make 4 {a,b}" group="2"/>
    </tests>
    <groups>
      <group name="1" points-policy="each-test"><dependencies><dependency group="0"/></dependencies></group>
      <group name="2" points="75" points-policy="complete-group">
        <dependencies><dependency group="1"/></dependencies>
      </group>
    </groups>
  </testset></judging>
  <files><executables><executable><source path="files/make.py" type="python.3"/></executable></executables></files>
  <assets>
    <checker name="std::rcmp4.cpp" type="testlib"><source path="files/check.py"/></checker>
    <validators><validator><source path="files/valid.py" type="python.3"/></validator></validators>
    <solutions>
      <solution tag="accepted"><source path="solutions/a.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/b.py" type="python.3"/></solution>
      <solution tag="wrong-answer"><source path="solutions/small.py" type="python.3"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn package(manifest: &str) -> Scratch {
    with_package(&[
        ("problem.xml", manifest),
        ("tests/001", "1\n"),
        ("tests/004", "3\n"),
        ("files/make.py", "import sys; print(sys.argv[1])"),
        ("files/check.py", "import sys; sys.exit(int(open(sys.argv[2]).read()) % 2)"),
        ("files/valid.py", "assert int(input()) > 0"),
        ("solutions/a.py", "print(2 * int(input()) + 1e-5)"),
        ("solutions/b.py", "print(2 * int(input()))"),
        ("solutions/small.py", "n = int(input()); print(2 * n if n < 10 else 0)"),
    ])
}

/// The same package with its programs in C, for the tests that run them.
fn package_in_c(manifest: &str) -> Scratch {
    with_package(&[
        ("problem.xml", &manifest.replace(".py\"", ".c\"").replace("python.3", "c.gcc")),
        ("tests/001", "1\n"),
        ("tests/004", "3\n"),
        ("files/make.c", &c::main_of("puts(argv[1])")),
        ("files/check.c", &c::main_of("return number_in(argv[2]) % 2")),
        ("files/valid.c", &c::reading("return n <= 0")),
        ("solutions/a.c", &c::reading(r#"printf("%.5f\n", 2 * n + 1e-5)"#)),
        ("solutions/b.c", &c::printing("2 * n")),
        ("solutions/small.c", &c::printing("n < 10 ? 2 * n : 0")),
    ])
}

#[test]
fn limits_groups_and_commands_are_kept() {
    let scratch = package(MANIFEST);
    assert_has(&import(&scratch), &["stock checker rcmp4"]);
    let kept = [
        "name = \"Twice\"\ntime_limit = \"1.5s\"\nmemory_limit = \"64MiB\"",
        "reference = \"solutions/accepted/b.py\"",
        "floats abs=1e-4 rel=1e-4 integers",
        "name = \"1\"\npoints = 20\nscoring = \"sum\"\ndepends_on = [\"sample\"]",
        "points = 75\ndepends_on = [\"1\", \"1_2\"]\ncases = [\"generators/make.py 4 '{a,b}'\"]",
    ];
    assert_has(&scratch.read("p/problem.toml"), &kept);
}

#[test]
fn what_would_be_judged_otherwise_is_refused() {
    let grader = r#"<files><resources><file path="files/grader.cpp">
        <assets><asset name="solution"/></assets></file></resources>"#;
    for (old, new, complaint) in [
        (r#"cmd="make 4 {a,b}""#, r#"cmd="make 5" from-file="5""#, "full package holds: tests/005"),
        (r#"input-file="""#, r#"input-file="../input.txt""#, "expected a file name"),
        (r#"input-file="""#, r#"run-count="2""#, "not all with an interactor"),
        ("<files>", grader, "a grader, files/grader.cpp"),
    ] {
        let scratch = package(&MANIFEST.replace(old, new));
        scratch.run("import package -o p").exits(2).complains(complaint);
    }
}

#[test]
fn a_checkers_points_are_the_tests_or_a_percentage() {
    for (in_percent, score) in [(false, "s.c WA 80"), (true, "s.c WA 40")] {
        let manifest = format!(
            r#"<problem><judging treat-points-from-checker-as-percent="{in_percent}">
            <testset name="tests"><tests><test points="50"/><test points="50"/></tests></testset>
            </judging><assets><checker><source path="check.c"/></checker></assets></problem>"#
        );
        let checker = c::main_of(r#"fputs("points 40", stderr); return 7"#);
        let scratch = with_package(&[("problem.xml", &manifest), ("check.c", &checker)]);
        for name in ["01", "01.a", "02", "02.a"] {
            scratch.write(format!("package/tests/{name}"), format!("{name}\n"));
        }
        scratch.write("s.c", "int main() {}");
        import(&scratch);
        assert_eq!(grade(&scratch, "p s.c").0, [score]);
    }
}

#[test]
fn the_manifest_cannot_name_a_file_outside() {
    let scratch = package(&MANIFEST.replace("files/valid.py", "../outside.py"));
    scratch.write("outside.py", "pass");
    scratch.run("import package -o p").exits(2).complains("does not hold it");
    assert!(!scratch.path("p").exists());
}

#[test]
fn missing_tests_are_generated_and_scored() {
    let scratch = package_in_c(MANIFEST);
    import(&scratch);
    assert_eq!(
        listed(&scratch),
        ["sample-01 1 2", "1-01 2 4", "1-02 20 40", "1_2-01 3 6", "2-01 4 8"]
    );
    assert_eq!(grade(&scratch, "p p/solutions").0, ["a.c AC 100", "b.c AC 100", "small.c WA 15"]);
}

#[test]
fn a_checker_of_its_own_stays_a_program() {
    let scratch = package_in_c(&MANIFEST.replace("name=\"std::rcmp4.cpp\"", ""));
    import(&scratch);
    assert_eq!(grade(&scratch, "p p/solutions/wrong_answer").0, ["small.c AC 100"]);
}
