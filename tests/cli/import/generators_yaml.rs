//! The `generators.yaml` of BAPCtools becomes the plan.

use std::process::Stdio;

use super::{assert_has, import, listed, pairs, with_package};
use crate::c::{main_of, printing};
use crate::scratch::{Run, Scratch};

const PLAN: &str = r#"solution: /submissions/accepted/z.c
random_salt: abc
generators:
  y: [echo.c]
data:
  sample:
    data:
      - one: { in: "1", ans: "-1" }
      - two: { copy: manual/two }
      - three: echo.c 3
  secret:
    data:
      - small:
          data:
            - ~: echo.c {seed}
            - "": y 4 '' '#' {1..2}
            - counted: { generate: "echo.c {count}", count: 9..=10 }
            - written: file 5 {name}
          include: [one]
      - large:
          random_salt: ""
          data:
            - seeds: { generate: "echo.c {seed:1} {{top}}", count: 2 }
          include: [written]
"#;

fn package(plan: &str) -> Scratch {
    let writer = r#"char name[99]; sprintf(name, "%s.in", argv[2]); fprintf(fopen(name, "w"), "%s\n", argv[1])"#;
    with_package(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nname: P\nuuid: u\nconstants: {top: 7}\n",
        ),
        ("generators/generators.yaml", plan),
        ("generators/echo.c", &main_of("puts(argv[1])")),
        ("generators/file/main.c", &main_of(writer)),
        ("generators/manual/two.in", "2\n"),
        ("submissions/accepted/a.c", &printing("-n")),
        ("submissions/accepted/z.c", &printing("0 - n")),
    ])
}

#[test]
fn a_package_without_data_gets_every_case() {
    let scratch = package(PLAN);
    assert_has(&import(&scratch), &["generated samples are the group generated-samples"]);
    let kept =
        ["accepted/z.c", "generators/echo.c 4 '' # '{1..2}'", "main.c 5 testcase > testcase.in"];
    assert_has(&scratch.read("p/problem.toml"), &kept);
    // The seeds are those of `bt generate` 2026.10.0.
    let cases = [
        "sample-01 1 -1",
        "sample-02 2 -2",
        "generated-samples-01 3 -3",
        "1-small-01 1 -1",
        "1-small-02 840161085 -840161085",
        "1-small-03 4 -4",
        "1-small-04 9 -9",
        "1-small-05 10 -10",
        "1-small-06 5 -5",
        "2-large-01 5 -5",
        "2-large-02 299866657 -299866657",
        "2-large-03 801158496 -801158496",
    ];
    assert_eq!(listed(&scratch), cases);
}

#[test]
fn what_has_no_recipe_is_kept_as_a_file_or_named() {
    let plan = "data: {secret: {data: {a: gone.py, b: gone.py 1, c: {generate: echo.c 3, ans: '4'}, \
        d: {copy: nowhere}, e: {in: '5', match: '5'}}}}";
    let scratch = package(plan);
    for (name, text) in
        [("a.in", "1\n"), ("c.in", "3\n"), ("e.in", "0\n"), ("e.ans", "0\n"), ("f.in", "6\n")]
    {
        scratch.write(format!("package/data/secret/{name}"), text);
    }
    let notes = [
        "kept as files, since the package lacks the generator gone.py: secret/a",
        "gone.py; run `bt generate` and import again to get: secret/b",
        "their answers are not the reference's: secret/c",
        "generators/nowhere.in; run `bt generate` and import again to get: secret/d",
        "does not list count: data/secret/f",
        "keys of generators/generators.yaml: match",
    ];
    assert_has(&import(&scratch), &notes);
    assert_eq!(scratch.names("p/tests/secret"), ["a.in", "c.ans", "c.in", "e.in", "f.in"]);
    assert_eq!(scratch.read("p/tests/secret/e.in"), "5\n");
}

#[test]
fn a_plan_that_bapctools_refuses_is_refused() {
    for (secret, why) in [
        ("{data: {a: {generate: y, count: 101}}}", "a `count` of 1 to 100"),
        ("{data: {a: {generate: y, count: -9223372036854775808..=1}}}", "a `count` of 1 to 100"),
        ("{include: [secret]}", "exactly one earlier case"),
        ("{data: {../a: y}}", "expected the name of a case"),
        ("{data: [{a: y, b: y}]}", "maps with one key"),
        ("{data: [", "expected YAML"),
    ] {
        let scratch = package(&format!("data:\n  secret: {secret}\n"));
        scratch.run("import package -o p").exits(2).complains("generators.yaml").complains(why);
        assert!(!scratch.path("p").exists());
    }
}

#[test]
#[ignore = "needs .ci/peers"]
fn gen_makes_what_bapctools_makes() {
    let scratch = package(PLAN);
    scratch.run("import package -o p").exits(0);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers-bapctools/bin/bt");
    let mut bt = std::process::Command::new(path);
    bt.args(["generate", "--no-validators", "--no-visualizer", "--no-bar"])
        .current_dir(scratch.path("package"));
    scratch.write("home/.keep", "");
    bt.envs(
        ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TMPDIR"].map(|name| (name, scratch.path("home"))),
    );
    // It exits with 1 on a mere warning.
    let run = Run::of(bt.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), "");
    // Included cases are links.
    let files = walkdir::WalkDir::new(scratch.path("package/data")).sort_by_file_name();
    let files = files.into_iter().map(|entry| entry.unwrap().into_path());
    let made = files.filter(|path| path.extension().is_some_and(|it| it == "in"));
    let made: Vec<_> = made.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let inputs =
        |problem| Vec::from_iter(pairs(&scratch, problem).into_iter().map(|(_, [input, _])| input));
    assert_eq!(inputs("p"), made, "{}", run.stderr);
    // With data/ there, the names agree too, so that no case comes twice.
    scratch.run("import package -o q").exits(0);
    assert_eq!(inputs("q"), made);
}
