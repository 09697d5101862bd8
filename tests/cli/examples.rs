//! The worked examples under `testdata/`, from `gen` to the verdicts and scores of their solutions.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::scratch::{Run, Scratch, testdata};

/// Each submission's verdict and score, by its file's name.
fn grade(scratch: &Scratch, folder: &str) -> BTreeMap<String, (String, f64)> {
    let report = scratch.run(&format!("grade p {folder} --json")).exits(0).json();
    let entry = |submission: &Value| {
        let [path, verdict] = ["path", "verdict"].map(|key| submission[key].as_str().unwrap());
        let name = path.rsplit('/').next().unwrap();
        (name.into(), (verdict.into(), submission["score"].as_f64().unwrap()))
    };
    report["submissions"].as_array().unwrap().iter().map(entry).collect()
}

fn exercise(example: &str, expected: &[(&str, &str, f64)]) -> Scratch {
    let scratch = Scratch::with_shared_cache();
    Run::of(scratch.command("new p --from").arg(testdata().join(example)), "").exits(0);
    assert_eq!(scratch.run("gen p").exits(0).stderr, "");
    scratch.run("check p").exits(0);
    let refused = scratch.run("validate p p/invalid --json").exits(1).statuses();
    assert_eq!(refused.len(), scratch.names("p/invalid").len());
    assert!(refused.iter().all(|status| status.ends_with(" invalid")), "{refused:?}");
    let expected =
        expected.iter().map(|&(name, verdict, score)| (name.into(), (verdict.into(), score)));
    assert_eq!(grade(&scratch, "p/solutions"), expected.collect());
    scratch
}

/// Each output, given as a Python expression of bytes, is WA and never the jury's failure.
fn assert_refused(scratch: &Scratch, outputs: &[&str]) {
    let anywhere = ["b''", r"b'\xff\x00\xfe'", "b'9' * 100000", "b'-1'", "b'nan'"];
    let outputs = [&anywhere, outputs].concat();
    for (number, output) in outputs.iter().enumerate() {
        let program = format!("import os\ntry: os.write(1, {output})\nexcept OSError: pass\n");
        scratch.write(format!("junk/{number}.py"), program);
    }
    // On the sample alone, so that nothing but the flaw in each output can refuse it.
    for name in scratch.names("p/data").iter().filter(|name| name.starts_with("sample-")) {
        scratch.write(format!("sample/{name}"), scratch.read(&format!("p/data/{name}")));
    }
    let results = grade(scratch, "junk --tests sample");
    assert_eq!(results.len(), outputs.len());
    assert!(results.values().all(|(verdict, _)| verdict == "WA"), "{results:?}");
}

#[test]
#[ignore = "needs g++ and python3"]
fn road_trips_scores_subtasks() {
    exercise(
        "road-trips",
        &[
            ("subtree_sizes.cpp", "AC", 100.0),
            ("peel_leaves.py", "AC", 100.0),
            ("every_trip.cpp", "TLE", 20.0),
            ("walks_from_each_town.cpp", "TLE", 20.0),
            ("total_in_32_bits.cpp", "WA", 20.0),
            ("chain_only.py", "WA", 30.0),
        ],
    );
}

#[test]
#[ignore = "needs g++ and python3"]
fn build_order_accepts_any_right_answer() {
    let scratch = exercise(
        "build-order",
        &[
            ("ready_queue.cpp", "AC", 100.0),
            ("from_the_end.py", "AC", 100.0),
            ("rescans_rules.cpp", "TLE", 0.0),
            ("fewest_rules_first.py", "WA", 0.0),
            ("forgets_lone_modules.py", "WA", 0.0),
        ],
    );
    assert_refused(
        &scratch,
        &["b'3 4 1'", "b'3 4 1 2 2'", "b'3 4 4 2'", "b'3 4 1 5'", "b'3 4 2 1'"],
    );
}

#[test]
#[ignore = "needs g++ and python3"]
fn first_bad_commit_is_interactive() {
    let scratch = exercise(
        "first-bad-commit",
        &[
            ("bisect.cpp", "AC", 100.0),
            ("bit_by_bit.py", "AC", 100.0),
            ("middle_in_32_bits.cpp", "WA", 0.0),
            ("one_by_one.py", "WA", 0.0),
        ],
    );
    assert_refused(
        &scratch,
        &[r"b'! 3\n'", r"b'? 6\n! 4\n'", r"b'! 4\n! 4\n'", r"b'? 1\n' * 32 + b'! 4\n'"],
    );
}

#[test]
#[ignore = "needs g++ and python3"]
fn light_pairs_has_a_grader_and_subtasks() {
    exercise(
        "light-pairs",
        &[
            ("two_pointers.cpp", "AC", 100.0),
            ("binary_search.py", "AC", 100.0),
            ("count_in_32_bits.cpp", "WA", 40.0),
            ("strictly_lighter.py", "WA", 0.0),
        ],
    );
}

#[test]
#[ignore = "needs g++ and python3"]
fn shuffled_cards_has_two_passes() {
    let expected = [("card_per_bit.cpp", "AC", 100.0), ("digits_in_order.py", "WA", 0.0)];
    assert_refused(&exercise("shuffled-cards", &expected), &["b'5'", "b'1 30'", "b'2 0 2'"]);
}
