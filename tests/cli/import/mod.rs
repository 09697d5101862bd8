//! `import`, on packages that the tests make themselves.

mod about;
mod credits;
mod generators_yaml;
mod inference;
mod kattis;
mod loose;
mod loose_names;
mod polygon;
mod polygon_export;
mod round_trip;
mod safety;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::scratch::Scratch;

/// Imports `package` as `p`, and gives the notes, which must be the same in each form.
fn import(scratch: &Scratch) -> String {
    let printed = scratch.run("import package -o p").exits(0).stdout;
    let report = scratch.run("import package -o p --force --json").exits(0).json();
    let kept = scratch.read("p/import-notes.txt");
    for note in report["notes"].as_array().unwrap() {
        let message = note["message"].as_str().unwrap();
        assert!(printed.contains(message) && kept.contains(message), "{message}");
    }
    assert_eq!(kept.lines().count() - 2, report["notes"].as_array().unwrap().len());
    kept
}

fn with_package(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    files.iter().for_each(|(name, content)| scratch.write(format!("package/{name}"), content));
    scratch
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

/// `NAME VERDICT SCORE` for each of the submissions, and the whole report.
fn grade(scratch: &Scratch, arguments: &str) -> (Vec<String>, Value) {
    let report = scratch.run(&format!("grade {arguments} --json")).exits(0).json();
    let line = |submission: &Value| {
        let [path, verdict] = ["path", "verdict"].map(|key| submission[key].as_str().unwrap());
        let score = submission["score"].as_f64().unwrap();
        format!("{} {verdict} {score}", path.rsplit('/').next().unwrap())
    };
    let mut lines: Vec<_> = report["submissions"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    (lines, report)
}

/// The input and the answer of each case of a problem's dataset, in the order of judging.
fn pairs(scratch: &Scratch, problem: &str) -> Vec<(String, [String; 2])> {
    scratch.run(&format!("gen {problem}")).exits(0);
    let files: BTreeMap<_, _> = scratch.tree(&format!("{problem}/data"));
    let record: Value = serde_json::from_slice(&files["dataset.json"]).unwrap();
    let pair = |case: &Value| {
        let name = case["name"].as_str().unwrap();
        let read = |ending| String::from_utf8(files[&format!("{name}.{ending}")].clone()).unwrap();
        (name.into(), ["in", "out"].map(read))
    };
    record["cases"].as_array().unwrap().iter().map(pair).collect()
}

/// `NAME INPUT ANSWER` for each case.
fn listed(scratch: &Scratch) -> Vec<String> {
    let line = |(name, [input, answer]): (_, [String; 2])| {
        format!("{name} {} {}", input.trim(), answer.trim())
    };
    pairs(scratch, "p").into_iter().map(line).collect()
}
