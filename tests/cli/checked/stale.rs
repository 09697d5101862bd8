//! A dataset follows its plan and its one reference.

use std::os::unix::fs::PermissionsExt;

use super::{PLAN, problem, write_manifest};
use crate::grade::program;

#[test]
fn check_finds_what_has_changed_since_gen() {
    let plan = "[[group]]\nname = \"g\"\ncases = [\"spec n=1\", \"g.c\"]";
    let changes = [
        ("p/samples/1.in", "5\n".into(), "sample-01"),
        ("p/samples/1.out", "8 \n".into(), "sample-01"),
        ("p/samples/2.in", "5\n".into(), "sample-02"),
        ("p/hardened/1.in", "5\n".into(), "hardened-01"),
        ("p/g.c", program("n = 4"), "g-02"),
        (
            "p/problem.toml",
            format!("format = 1\nname = \"P\"\n{}", plan.replace("n=1", "n=2")),
            "g-01",
        ),
        (
            "p/problem.toml",
            format!("format = 1\nname = \"P\"\n{}", plan.replace(", \"g.c\"", "")),
            "g-02",
        ),
    ];
    for (file, content, case) in changes {
        let scratch = problem(plan);
        scratch.write("p/g.c", program("n = 3"));
        scratch.write("p/samples/1.in", "4\n");
        scratch.run("gen p --seed 5").exits(0);
        scratch.run("check p --fresh").exits(0);
        scratch.write(file, content);
        let mut found = scratch.run("check p --json").exits(1).prints("--seed 5").statuses();
        found.retain(|line| !line.ends_with("correct"));
        assert_eq!(found, [format!("p/data/{case}.in outdated")], "{file}");
    }
}

#[test]
fn adding_a_solution_never_changes_the_reference() {
    let scratch = problem(PLAN);
    scratch.run("gen p").exits(0);
    let before = scratch.tree("p/data");
    scratch.write("p/solutions/accepted/another.c", program("n++"));
    scratch.run("gen p --fresh").exits(0);
    scratch.run("check p").exits(0);
    assert_eq!(scratch.tree("p/data"), before);

    scratch.remove("p/solutions/accepted/main.c");
    scratch.run("gen p").exits(2).complains("would change the answer of g-01");
    scratch.write("p/solutions/accepted/main.c", program(""));

    // The first release did not record which solution it took.
    let record = scratch.read("p/data/dataset.json");
    let lines: Vec<_> = record.lines().filter(|line| !line.contains("\"reference\"")).collect();
    scratch.write("p/data/dataset.json", lines.join("\n"));
    scratch.run("gen p").exits(2).complains("would change the answer of g-01");
    assert_eq!(scratch.read("p/data/g-01.out"), "2\n");

    write_manifest(&scratch, &format!("reference = \"solutions/accepted/another.c\"\n{PLAN}"));
    scratch.run("gen p").exits(0);
    assert_eq!(scratch.read("p/data/g-01.out"), "4\n");
}

#[test]
fn a_replaced_case_keeps_its_mode() {
    let scratch = problem(PLAN);
    scratch.run("gen p").exits(0);
    let path = scratch.path("p/data/g-01.out");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    scratch.write("p/solutions/accepted/main.c", program("n++"));
    scratch.run("gen p").exits(0).prints("3 replaced");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
