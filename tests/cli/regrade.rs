use std::fs;
use std::time::Duration;

use crate::grade::{doubling, program, verdicts};
use crate::scratch::{Run, Scratch};
use crate::shards::{GRADE, class};

/// The runs executed and reused.
fn counts(scratch: &Scratch, options: &str) -> (u64, u64) {
    let runs = &scratch.run(&format!("grade t s --json {options}")).exits(0).json()["runs"];
    (runs["executed"].as_u64().unwrap(), runs["reused"].as_u64().unwrap())
}

#[test]
fn only_what_has_changed_runs_again() {
    let scratch = doubling(3);
    scratch.write("s/a.c", program(""));
    scratch.write("s/deep/같은 코드.c", program(""));
    assert_eq!(counts(&scratch, ""), (3, 3));
    assert_eq!(counts(&scratch, ""), (0, 6));
    scratch.write("t/0.in", "50\n");
    scratch.write("t/0.out", "100\n");
    assert_eq!(counts(&scratch, ""), (1, 7));
    scratch.write("t/2.out", "4");
    assert_eq!(counts(&scratch, ""), (1, 7));
    scratch.write("t/3.in", " 3\n");
    assert_eq!(counts(&scratch, ""), (1, 7));
    for options in [
        "--fresh",
        "--time-limit 3s",
        "--memory-limit 99MiB",
        "--output-limit 1MiB",
        "--checker lines",
        "--no-isolation",
    ] {
        assert_eq!(counts(&scratch, options), (4, 4), "{options}");
    }
    scratch.write("s/a.c", program("n += 0"));
    assert_eq!(counts(&scratch, ""), (4, 4));
}

#[test]
fn a_damaged_entry_of_the_cache_is_run_again() {
    let scratch = doubling(3);
    scratch.write("s/a.c", program("if (n == 3) n++"));
    assert_eq!(counts(&scratch, ""), (3, 0));
    let [name] = &scratch.names(".cache/runs-3")[..] else { panic!("one program has one entry") };
    let name = format!(".cache/runs-3/{name}");
    scratch.write(&name, scratch.read(&name).replace("\"WA\"", "\"AC\"") + "\ntorn");
    assert_eq!(counts(&scratch, ""), (1, 2));
    assert_eq!(verdicts(&scratch.run("grade t s --json")), ["s/a.c WA 3"]);
}

#[test]
fn an_interrupted_grading_resumes() {
    let scratch = doubling(3);
    scratch.write("s/a.c", program("if (n == 3) sleep(2)"));
    let mut child = scratch.command("grade t s -j 1").spawn().unwrap();
    let remembered = || {
        let entries = if scratch.path(".cache/runs-3").exists() {
            scratch.tree(".cache/runs-3")
        } else {
            [].into()
        };
        entries
            .values()
            .map(|bytes| String::from_utf8_lossy(bytes).matches("\"AC\"").count())
            .sum::<usize>()
    };
    let mut waits = (0..6000).take_while(|_| remembered() < 2);
    while waits.next().is_some() {
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(counts(&scratch, ""), (1, 2));
}

#[test]
fn a_missing_compiler_is_a_judge_error_that_is_not_remembered() {
    let scratch = doubling(1);
    scratch.write("s/a.c", program(""));
    let run =
        Run::of(scratch.command("grade t s --json").env("PATH", scratch.path("t")), "").exits(2);
    assert_eq!(verdicts(&run), ["s/a.c JE -"]);
    assert_eq!(counts(&scratch, ""), (1, 0));
}

#[test]
fn a_baseline_shows_who_changed_even_after_the_folder_has_moved() {
    let scratch = doubling(2);
    scratch.write("t/2.out", "5\n");
    scratch.write("s/right/main.c", program(""));
    scratch.write("s/lucky/main.c", program("if (n == 2) return puts(\"5\") < 0"));
    scratch.write("s/wrong/main.c", program("n++"));
    scratch.write("s/withdrawn.c", program("n--"));
    assert_eq!(
        scratch.run("grade t s --results r --json").exits(0).json()["changes"],
        serde_json::json!([])
    );

    scratch.write("t/2.out", "4\n");
    scratch.remove("s/withdrawn.c");
    scratch.write("s/late.c", program("n += 2"));
    fs::rename(scratch.path("s"), scratch.path("moved")).unwrap();
    let json = scratch.run("grade t moved --baseline r --results r --json").exits(0).json();
    let change = |entry: &serde_json::Value| {
        ["path", "before", "after", "case"].map(|key| entry[key].as_str().unwrap()).join(" ")
    };
    let changes: Vec<_> = json["changes"].as_array().unwrap().iter().map(change).collect();
    assert_eq!(changes, ["moved/lucky/main.c AC WA 2", "moved/right/main.c WA AC 2"]);
    assert_eq!(
        (&json["added"][0], &json["removed"][0]),
        (&"moved/late.c".into(), &"s/withdrawn.c".into())
    );

    let again = scratch.run("grade t ./moved --baseline r --json").exits(0).json();
    assert_eq!(again["changes"], serde_json::json!([]));
}

#[test]
fn regrading_one_submission_loses_nobody_s_stored_verdict() {
    let scratch = class();
    scratch.run(&format!("{GRADE} --results r")).exits(0);
    scratch.run(&format!("{GRADE} --results r")).exits(0);
    assert_eq!(scratch.names("r"), ["results.json"]);

    let whole = scratch.read("r/results.json");
    for (name, copy) in [("x.txt", "r/results.1.json"), ("y.txt", "r/results.2.json")] {
        scratch.write(name, name);
        let one = GRADE.replace("grade t s", &format!("grade t {name} --results r"));
        scratch.run(&one).exits(0).complains(&format!("is kept as {copy}"));
    }
    assert_eq!(scratch.read("r/results.1.json"), whole);
    let again = scratch.run(&format!("{GRADE} --baseline r/results.1.json")).exits(0).json();
    assert_eq!(again["added"], serde_json::json!([]));
}
