//! No pair is used unchecked, and no folder is judged by other rules than its problem's.

mod folders;
mod pairs;
mod stale;
mod windows;

use crate::grade::program;
use crate::scratch::Scratch;

const PLAN: &str = "[[group]]\nname = \"g\"\ncases = [\"spec n={1,2,3}\"]";

/// The problem `p`, whose answer is twice its input, and a right submission.
fn problem(settings: &str) -> Scratch {
    let scratch = Scratch::with(&[
        ("p/input.spec", "line n: 1..1000"),
        ("p/solutions/accepted/main.c", &program("")),
        ("right.c", &program("")),
    ]);
    write_manifest(&scratch, settings);
    scratch
}

fn write_manifest(scratch: &Scratch, settings: &str) {
    scratch.write("p/problem.toml", format!("format = 1\nname = \"P\"\n{settings}\n"));
}

fn case_names(scratch: &Scratch, grade: &str) -> Vec<String> {
    let json = scratch.run(&format!("{grade} --json")).exits(0).json();
    assert_eq!(json["submissions"][0]["verdict"], "AC", "{json}");
    json["cases"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap().into()).collect()
}
