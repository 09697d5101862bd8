//! The size of the cache.

use crate::grade::{doubling, program, verdicts};
use crate::scratch::{Run, Scratch};

fn limited(scratch: &Scratch, bytes: u64, line: &str) -> Run {
    Run::of(scratch.command(line).env("CASEFORGE_CACHE_LIMIT", format!("{bytes}B")), "").exits(0)
}

fn bytes(scratch: &Scratch) -> u64 {
    scratch.run("cache --json").exits(0).json()["bytes"].as_u64().unwrap()
}

/// The numbers in the programs that the cache holds.
fn kept(scratch: &Scratch, all: u32) -> Vec<u32> {
    let files = scratch.tree(".cache/programs-1");
    let has = |n: &u32| {
        files
            .values()
            .any(|it| memchr::memmem::find(it, format!("number {n}!").as_bytes()).is_some())
    };
    (0..all).filter(has).collect()
}

fn class(count: u32) -> Scratch {
    let scratch = doubling(1);
    // Of one size whatever the C library, and far larger than the trivial program that is built too.
    let source =
        |n| program(&format!(r#"static volatile char pad[4 << 20] = "number {n}!"; n += pad[99]"#));
    (0..count).for_each(|n| scratch.write(format!("s/{n}.c"), source(n)));
    scratch
}

#[test]
fn the_least_recently_used_programs_go_and_their_runs_stay() {
    let scratch = class(4);
    scratch.run("grade t s/0.c s/1.c s/2.c -j1").exits(0);
    let limit = bytes(&scratch) * 6 / 5;
    // Another limit is another run, which uses the program.
    limited(&scratch, limit, "grade t s/0.c --time-limit 3s");
    limited(&scratch, limit, "grade t s/3.c");
    assert_eq!(kept(&scratch, 4), [0, 2, 3]);
    assert!(bytes(&scratch) <= limit);
    assert_eq!(limited(&scratch, limit, "grade t s --json").json()["runs"]["executed"], 0);
}

#[test]
fn gradings_side_by_side_lose_nothing_to_the_limit_or_to_clearing() {
    let scratch = class(6);
    let start = || {
        let mut command = scratch.command("grade t s --fresh --json");
        command.env("CASEFORGE_CACHE_LIMIT", "1B").spawn().unwrap()
    };
    let mut gradings = [start(), start()];
    for _ in 0..2000 {
        scratch.run("cache --clear").exits(0);
        if gradings.iter_mut().all(|it| it.try_wait().unwrap().is_some()) {
            break;
        }
    }
    for grading in gradings {
        let all = verdicts(&Run::from(grading).exits(0));
        assert!(all.len() == 6 && all.iter().all(|it| it.ends_with("AC -")), "{all:?}");
    }
}

#[test]
fn clearing_removes_only_entries() {
    let scratch = class(1);
    scratch.run("grade t s").exits(0);
    scratch.write(".cache/notes-1/ab/mine.txt", "mine");
    scratch.run("cache").exits(0).prints("programs").prints("of at most 4096.0 MiB");
    scratch.run("cache --clear").exits(0).prints("removed");
    assert_eq!((bytes(&scratch), &*scratch.read(".cache/notes-1/ab/mine.txt")), (0, "mine"));
    Run::of(scratch.command("cache").env("CASEFORGE_CACHE_LIMIT", "much"), "")
        .exits(2)
        .complains("CASEFORGE_CACHE_LIMIT");
}
