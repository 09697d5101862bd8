//! `export`: where it writes, what each format holds, and what real judges make of it.

mod adapters;
mod buildable;
mod consumers;
mod destination;
mod hydro_passes;
mod layouts;
mod limits;
mod meaning;

use std::process::{Command, Stdio};

use crate::scratch::{Run, Scratch};

/// A problem of typed cases, which needs no compiler: `roles` are its top-level settings.
fn typed_problem(roles: &str, groups: &str) -> Scratch {
    let scratch = Scratch::with(&[
        ("p/input.spec", "line n: 1..9\n"),
        ("p/problem.toml", &format!("format = 1\nname = \"A \\\"B\\\": C\"\n{roles}\n{groups}")),
    ]);
    for (name, number) in [("samples/s", 1), ("a/x", 2), ("b/x", 3), ("b/y", 4), ("c/x", 5)] {
        scratch.write(format!("p/{name}.in"), format!("{number}\n"));
        scratch.write(format!("p/{name}.out"), format!("{number}0\n"));
    }
    scratch
}

const ONE_GROUP: &str = "[[group]]\nname = \"main\"\ncases = [\"a/\", \"b/\", \"c/\"]\n";

const SUBTASKS: &str = r#"
[[group]]
name = "small"
points = 20
cases = ["a/"]

[[group]]
name = "each"
points = 30
scoring = "sum"
depends_on = ["small"]
cases = ["b/"]

[[group]]
name = "full"
points = 50
depends_on = ["each"]
cases = ["c/"]
"#;

const MODERN: &str = "kattis --kattis-version 2025-09";

/// Exports to `out`, and gives the warnings.
fn export(scratch: &Scratch, format: &str) -> String {
    let run = scratch.run(&format!("export p --to {format} -o out --force --json")).exits(0);
    let warnings = run.json()["warnings"].as_array().unwrap().clone();
    assert_eq!(run.stderr.matches("warning: ").count(), warnings.len());
    warnings.iter().map(|warning| warning.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_refused(scratch: &Scratch, format: &str, why: &str) {
    scratch.run(&format!("export p --to {format} -o refused")).exits(2).complains(why);
    assert!(!scratch.path("refused").exists());
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// Another program, in the scratch folder.
fn other(scratch: &Scratch, program: impl AsRef<std::ffi::OsStr>, words: &str) -> Command {
    let mut command = Command::new(program);
    command.args(words.split_whitespace()).current_dir(scratch.path(""));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run_other(scratch: &Scratch, program: &str, words: &str, stdin: &str) -> Run {
    Run::of(&mut other(scratch, program, words), stdin)
}
