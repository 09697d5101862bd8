//! The kinds of task: graders, named files, passes and outputs alone.

mod graders;
mod named_files;
mod outputs;
mod passes;

use serde_json::Value;

use crate::scratch::Scratch;

/// Holds the problem `p`, whose inputs are one number, with these `keys` and `files`.
fn problem(keys: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(files);
    let group = "[[group]]\nname = 'g'\ncases = ['spec n={3,7}']";
    scratch.write("p/problem.toml", format!("format = 1\nname = 'P'\n{keys}\n{group}\n"));
    scratch.write("p/input.spec", "line n: 1..100\n");
    scratch.write("p/samples/one.in", "1\n");
    scratch
}

/// `VERDICT message` for each submission, in the order of their paths.
fn verdicts(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let line = |it: &Value| {
        let [verdict, message] = ["verdict", "message"].map(|key| it[key].as_str().unwrap_or(""));
        format!("{verdict} {message}").trim_end().into()
    };
    let report = scratch.run(&format!("grade {arguments} --json")).json();
    report["submissions"].as_array().unwrap().iter().map(line).collect()
}

fn assert_not_exported(scratch: &Scratch, formats: &[&str], complaint: &str) {
    for format in formats {
        scratch.run(&format!("export p --to {format} -o refused")).exits(2).complains(complaint);
        assert!(!scratch.path("refused").exists());
    }
}

#[test]
fn keys_that_cannot_work_are_refused_at_their_line() {
    for (keys, complaint) in [
        ("passes = 0", "expected 1 to 100 passes"),
        ("passes = 2", "a program that makes the next input"),
        ("input_file = '../x'", "expected a file name"),
        ("input_file = 'x'\noutput_file = 'x'", "are the same"),
        ("interactor = 'c.c'\noutput_file = 'x'", "neither an interactor"),
        ("interactor = 'c.c'\noutput_only = true", "goes with no interactor"),
        ("grader.files = {}", "the files of some language"),
        ("grader.files.ccp = ['c.c']", "expected a language's name"),
        ("grader.files.c = ['gone.c']", "expected a file at"),
        ("grader.files.c = ['c.c', './c.c']", "two of these files"),
        ("grader = { module = 'a/b', files.c = [] }", "expected a name"),
        ("checker = { program = 'tokens', groups.g.arguments = ['x'] }", "takes no `arguments`"),
    ] {
        let run = problem(keys, &[("p/c.c", "")]).run("gen p").exits(2);
        run.complains(complaint).complains("problem.toml:");
    }
}
