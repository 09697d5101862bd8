//! Each solution of a built-in problem gets its folder's verdict on the default dataset.

use std::collections::BTreeSet;

use crate::scratch::{Scratch, testdata};

fn verdicts_of(folder: &str) -> &'static [&'static str] {
    match folder {
        "accepted" => &["AC"],
        "wrong_answer" => &["WA"],
        "time_limit_exceeded" => &["TLE"],
        "run_time_error" => &["RE", "MLE"],
        _ => panic!("no verdict is known for solutions/{folder}"),
    }
}

fn assert_verdicts(problem: &str) {
    let scratch = Scratch::with_shared_cache();
    let files = walkdir::WalkDir::new(testdata().join(problem).join("solutions"));
    let mut ungraded = BTreeSet::new();
    for file in files.into_iter().map(Result::unwrap).filter(|file| file.file_type().is_file()) {
        let path = format!("solutions/{}", file.relative_path().display());
        scratch.write(&path, std::fs::read(file.path()).unwrap());
        ungraded.insert(path);
    }
    assert!(ungraded.len() > 10);

    let report = scratch.run(&format!("grade {problem} solutions --json")).exits(0).json();
    let mut surprises = Vec::new();
    for submission in report["submissions"].as_array().unwrap() {
        let [path, verdict] = ["path", "verdict"].map(|key| submission[key].as_str().unwrap());
        assert!(ungraded.remove(path), "{path} is no solution, or was graded twice");
        if !verdicts_of(path.split('/').nth(1).unwrap()).contains(&verdict) {
            surprises.push(format!("{path}: {verdict}: {}", submission["message"]));
        }
    }
    assert!(ungraded.is_empty(), "not graded: {ungraded:?}");
    assert!(surprises.is_empty(), "{surprises:#?}");
}

#[test]
#[ignore = "needs g++ and python3"]
fn rectangle_escape() {
    assert_verdicts("rectangle-escape");
}

#[test]
#[ignore = "needs g++ and python3"]
fn prison_break() {
    assert_verdicts("prison-break");
}
