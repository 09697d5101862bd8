//! Exporting a worked example and importing it gives the same pairs, limits and verdicts.

use super::{grade, pairs};
use crate::scratch::{Run, Scratch, testdata};

fn contents(scratch: &Scratch, problem: &str) -> Vec<[String; 2]> {
    pairs(scratch, problem).into_iter().map(|(_, pair)| pair).collect()
}

/// Flat pairs carry neither limits nor programs, so of them only the pairs are compared.
fn survives(example: &str, formats: &[&str]) {
    let scratch = Scratch::with_shared_cache();
    Run::of(scratch.command("new p --from").arg(testdata().join(example)), "").exits(0);
    let (original, (verdicts, report)) =
        (contents(&scratch, "p"), grade(&scratch, "p p/solutions"));
    for (number, format) in formats.iter().enumerate() {
        let [folder, zip] = ["", ".zip"].map(|ending| {
            let (package, problem) = (format!("x{number}{ending}"), format!("q{number}{ending}"));
            scratch.run(&format!("export p --to {format} -o {package}")).exits(0);
            scratch.run(&format!("import {package} -o {problem}")).exits(0);
            problem
        });
        assert!(scratch.tree(&folder) == scratch.tree(&zip), "{format}: the zip differs");
        assert!(contents(&scratch, &folder) == original, "{format}: the pairs differ");
        scratch.run(&format!("check {folder}")).exits(0);
        if !format.starts_with("flat") {
            let (again, second) = grade(&scratch, &format!("{folder} {folder}/solutions"));
            let expected = verdicts.iter().map(|line| match line.rsplit_once(' ') {
                // DOMjudge has no subtasks, so a solution gets all or nothing.
                Some((verdict, _)) if *format == "domjudge" && !verdict.ends_with(" AC") => {
                    format!("{verdict} 0")
                }
                _ => line.clone(),
            });
            assert_eq!(again, expected.collect::<Vec<_>>(), "{format}");
            for key in ["time_limit_ms", "memory_limit_kib"] {
                assert!(report[key].is_number(), "{key}");
                assert_eq!(second[key], report[key], "{format}");
            }
        }
    }
}

const PACKAGES: [&str; 4] =
    ["kattis", "kattis --kattis-version 2025-09", "domjudge", "flat --pairs-only"];

#[test]
#[ignore = "needs g++ and Python"]
fn a_problem_with_a_checker() {
    survives("build-order", &PACKAGES);
}

#[test]
#[ignore = "needs g++ and Python"]
fn a_problem_with_subtasks() {
    survives("road-trips", &PACKAGES);
}

#[test]
#[ignore = "needs g++ and Python"]
fn an_interactive_problem() {
    survives("first-bad-commit", &PACKAGES[..3]);
}

#[test]
fn dependencies_and_each_groups_checker() {
    let groups = r#"format = 1
name = "P"
checker = { program = "caseless", groups.a.program = "tokens" }
group = [
  { name = "a", points = 40, cases = ["a/"], scoring = "sum", depends_on = ["sample"] },
  { name = "b", points = 60, cases = ["b/"], depends_on = ["a"] },
]"#;
    let scratch = Scratch::with(&[("p/problem.toml", groups)]);
    for (case, number) in ["samples/1", "a/1", "a/2", "b/1"].into_iter().zip(0..) {
        scratch.write(format!("p/{case}.in"), format!("{number}\n"));
        scratch.write(format!("p/{case}.ans"), "x\n");
    }
    scratch.run("export p --to kattis -o x").exits(0);
    scratch.run("import x -o q").exits(0);
    let kept = [
        "program = \"caseless\"\ngroups.a.program = \"tokens\"",
        "name = \"a\"\npoints = 40\nscoring = \"sum\"\ndepends_on = [\"sample\"]",
        "name = \"b\"\npoints = 60\ndepends_on = [",
    ];
    super::assert_has(&scratch.read("q/problem.toml"), &kept);
    assert!(contents(&scratch, "q") == contents(&scratch, "p"));
}
