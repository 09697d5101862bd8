//! Links in circles, unreadable files, odd names, capitals and clutter.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use super::jobs::{plan, small_class};
use super::process::{OrdinaryUser, set_mode};
use crate::grade::verdicts;
use crate::scratch::{PRISON, PRISON_ANSWER, Run, Scratch};
use crate::shards::GRADE;

const ON_PAIRS: [&str; 3] = ["validate 9376 t", "solve 9376 t", "check 9376 t"];

/// Two good pairs in `t`, and one right submission in `s`.
fn pairs() -> Scratch {
    let scratch = small_class();
    ["s/0.txt", "s/1.txt", "s/notes.md"].into_iter().for_each(|name| scratch.remove(name));
    for case in ["t/1", "t/2"] {
        scratch.write(format!("{case}.in"), PRISON);
        scratch.write(format!("{case}.out"), PRISON_ANSWER);
    }
    scratch
}

fn add_clutter(scratch: &Scratch, folder: &str) {
    for name in
        [".DS_Store", "._1.in", "__MACOSX/._1.in", "__MACOSX/9.in", "Thumbs.db", "desktop.ini"]
    {
        scratch.write(format!("{folder}/{name}"), b"\0\x05\x16\x07");
    }
}

#[test]
fn links_in_circles_hide_nothing() {
    let scratch = pairs();
    for folder in ["t", "s"] {
        for (link, target) in [("here", "."), ("self", "self"), ("a", "b"), ("b", "a")] {
            symlink(target, scratch.path(folder).join(link)).unwrap();
        }
    }
    for line in ON_PAIRS {
        assert_eq!(scratch.run(&format!("{line} --json")).exits(0).statuses().len(), 2);
    }
    let graded = scratch.run(GRADE).exits(0);
    assert_eq!(verdicts(&graded), ["s/2.txt AC -"]);
    assert_eq!(graded.json()["skipped"].as_array().unwrap().len(), 3);

    symlink("3.in", scratch.path("t/3.in")).unwrap();
    for line in ON_PAIRS {
        scratch.run(line).exits(2).prints("t/3.in: expected a file, found a broken link");
    }
    scratch.run(GRADE).exits(2).complains("t/3.in");
}

#[test]
fn a_broken_link_in_a_problem_is_not_passed_over() {
    for name in ["p/samples/1.in", "p/input.spec"] {
        let scratch = Scratch::with_problem(&plan(1));
        scratch.write(name, "");
        scratch.remove(name);
        symlink("nowhere", scratch.path(name)).unwrap();
        let run = scratch.run("gen p").exits(2).complains(name);
        assert!(!run.stderr.contains("needs a spec"), "{}", run.stderr);
    }
}

#[test]
fn what_cannot_be_read_is_named_and_fails_the_job() {
    let (user, scratch) = (OrdinaryUser::new(), pairs());
    scratch.write("t/sub/notes", "");
    for name in ["t/2.in", "t/2.out", "t/sub", "s/2.txt"] {
        set_mode(&scratch.path(name), 0);
        let message = format!("{name}: cannot read it: Permission denied");
        user.run(&scratch, GRADE).exits(2).complains(&message);
        for line in ["solve 9376 t", "check 9376 t"].iter().filter(|_| name.starts_with('t')) {
            // The other pair is still done.
            let run = user.run(&scratch, &format!("{line} --json")).exits(2).prints(name);
            assert!(run.statuses()[0].starts_with("t/1."), "{run:?}");
        }
        set_mode(&scratch.path(name), 0o755);
    }
}

#[test]
fn names_that_are_not_utf8_stay_apart() {
    let scratch = pairs();
    // 가 and 나 in CP949, as an archive from a Korean Windows unpacks them.
    for stem in [b"\xB0\xA1", b"\xB3\xAA"] {
        let name = |folder: &str, extension: &str| {
            scratch.path(folder).join(OsStr::from_bytes(stem)).with_extension(extension)
        };
        scratch.write(name("t", "in"), PRISON);
        scratch.write(name("s", "txt"), PRISON_ANSWER);
    }
    for line in ON_PAIRS {
        let statuses = scratch.run(&format!("{line} --json")).exits(0).statuses();
        assert_eq!(statuses.len(), 4, "{line}: {statuses:?}");
    }
    let line = format!("{GRADE} --results r --csv g.csv --html g.html --junit g.xml");
    let graded = verdicts(&scratch.run(&line).exits(0));
    assert_eq!(graded, ["s/2.txt AC -", r"s/\xB0\xA1.txt AC -", r"s/\xB3\xAA.txt AC -"]);
}

#[test]
fn a_problem_and_its_samples_may_have_names_that_are_not_utf8() {
    let (scratch, odd) = (Scratch::with_problem(&plan(1)), OsStr::from_bytes(b"\xB0\xA1"));
    scratch.write(scratch.path("p/samples").join(odd).with_extension("in"), PRISON);
    std::fs::rename(scratch.path("p"), scratch.path(odd)).unwrap();
    for line in ["gen --json", "check --json", "export --to kattis -o out --json"] {
        Run::of(scratch.command(line).arg(odd), "").exits(0).json();
    }
    assert!(scratch.tree("out/data/sample").values().any(|content| content == PRISON.as_bytes()));
}

#[test]
fn capitals_and_clutter_change_no_result() {
    let scratch = pairs();
    for (old, new) in [("t/1.in", "t/1.IN"), ("t/1.out", "t/1.OUT"), ("t/2.out", "t/2.ANS")] {
        std::fs::rename(scratch.path(old), scratch.path(new)).unwrap();
    }
    ["t", "s"].into_iter().for_each(|folder| add_clutter(&scratch, folder));
    let statuses = |line: &str| scratch.run(&format!("{line} --json")).exits(0).statuses();
    assert_eq!(statuses("validate 9376 t"), ["t/1.IN valid", "t/2.in valid"]);
    assert_eq!(statuses("check 9376 t"), ["t/1.IN correct", "t/2.in correct"]);
    assert_eq!(statuses("check 9376 t/1.OUT"), ["t/1.IN correct"]);
    assert_eq!(statuses("solve 9376 t/1.IN"), ["t/1.OUT unchanged"]);
    scratch.run("show 9376 t/1.IN").exits(0);
    let graded = scratch.run(GRADE).exits(0);
    assert_eq!(verdicts(&graded), ["s/2.txt AC -"]);
    assert!(!graded.stdout.contains("Thumbs.db"));

    // A second answer is noticed, however it is spelt.
    scratch.write("t/1.ans", PRISON_ANSWER);
    scratch.write("t/1.OUT", "7\n");
    scratch.run(GRADE).exits(2).complains("t/1.OUT:1:1: this answer differs from t/1.ans");
}

#[test]
fn a_problem_with_capitals_and_clutter_exports_like_a_clean_one() {
    let [clean, messy] = [["in", "out"], ["IN", "OUT"]].map(|[input, answer]| {
        let scratch = Scratch::with(&[("p/input.spec", "line n: 1..9\n")]);
        let cases = format!("[[group]]\nname = \"g\"\ncases = [\"a/\", \"b/x.{input}\"]");
        scratch.write("p/problem.toml", format!("format = 1\nname = \"P\"\n{cases}"));
        for (stem, number) in [("samples/s", 1), ("a/x", 2), ("b/x", 3)] {
            scratch.write(format!("p/{stem}.{input}"), format!("{number}\n"));
            scratch.write(format!("p/{stem}.{answer}"), format!("{number}0\n"));
        }
        scratch
    });
    for folder in ["", "samples", "a", "data", "invalid", "hardened", "solutions/accepted"] {
        add_clutter(&messy, &format!("p/{folder}"));
    }
    for scratch in [&clean, &messy] {
        scratch.run("export p --to kattis -o out").exits(0);
        scratch.run("check p").exits(0);
    }
    assert!(messy.tree("out") == clean.tree("out"));
}
