//! Each limit stops its input with a message, under a cap on memory and on CPU time.

use std::fs::File;
use std::os::unix::fs::symlink;

use rustix::process::Resource;

use super::jobs::small_class;
use super::process::cap;
use crate::scratch::{Run, Scratch};
use crate::shards::GRADE;

const MIB: u64 = 1 << 20;

fn run_within(mebibytes: u64, scratch: &Scratch, line: &str) -> Run {
    let mut command = scratch.command(&format!("{line} --jobs 1"));
    cap(cap(&mut command, Resource::As, mebibytes * MIB), Resource::Cpu, 60);
    Run::from(command.stdin(File::open("/dev/zero").unwrap()).spawn().unwrap())
}

fn run(scratch: &Scratch, line: &str) -> Run {
    run_within(256, scratch, line)
}

fn with_spec(spec: &str, input: &str) -> Scratch {
    let manifest = "format = 1\nname = \"P\"\n";
    Scratch::with(&[("p/problem.toml", manifest), ("p/input.spec", spec), ("1.in", input)])
}

/// It takes no room on the disk.
fn write_hollow(scratch: &Scratch, name: &str, length: u64) {
    File::create(scratch.path(name)).unwrap().set_len(length).unwrap();
}

#[test]
fn a_file_over_the_limit_is_not_read() {
    let scratch = small_class();
    write_hollow(&scratch, "s/video.txt", 16 * MIB + 1);
    assert_eq!(scratch.run(GRADE).exits(0).json()["skipped"][1]["reason"], "larger than 16 MiB");

    write_hollow(&scratch, "t/1.in", 1024 * MIB + 1);
    let message = "t/1.in: cannot read it: it is larger than the limit of 1 GiB";
    for line in [
        "validate 9376 t",
        "solve 9376 t",
        "check 9376 t",
        "show 9376 t/1.in",
        "compare t/1.in t/1.out",
        GRADE,
    ] {
        let run = run(&scratch, line).exits(2);
        assert!(run.stdout.contains(message) || run.stderr.contains(message), "{line}: {run:?}");
    }
}

#[test]
fn an_endless_stream_ends_at_the_limit_or_where_memory_does() {
    let scratch = Scratch::new();
    run_within(1024 + 256, &scratch, "validate 9376 -").exits(2).prints("the limit of 1 GiB");
    run(&scratch, "validate 9376 /dev/zero")
        .exits(2)
        .prints("/dev/zero: cannot read it: out of memory");
}

#[test]
fn a_manifest_and_a_spec_have_lower_limits() {
    for (name, most, limit) in
        [("p/problem.toml", 4 << 20, "4 MiB"), ("p/input.spec", 64 << 10, "64 KiB")]
    {
        let scratch = with_spec("line n: 1..9\n", "5\n");
        let mut text = scratch.read(name);
        text += &"#".repeat(most - text.len());
        scratch.write(name, &text);
        run(&scratch, "validate p 1.in").exits(0);

        let message = format!("{name}: cannot read it: it is larger than the limit of {limit}");
        scratch.write(name, text + "#");
        run(&scratch, "validate p 1.in").exits(2).complains(&message);
        scratch.remove(name);
        symlink("/dev/zero", scratch.path(name)).unwrap();
        run(&scratch, "validate p 1.in").exits(2).complains(&message);
    }
}

#[test]
fn a_dense_manifest_or_spec_within_its_limit_is_parsed() {
    let fields: String = (0..3800).map(|number| format!("line a{number}: 1..9\n")).collect();
    let scratch = with_spec(&fields, &"5\n".repeat(3800));
    run(&scratch, "validate p 1.in").exits(0);
    scratch.write("p/problem.toml", format!("format = 1\nx = [{}]", "1,".repeat(2_000_000)));
    run_within(1024, &scratch, "list p").exits(2).complains("unknown key `x`");
}

#[test]
fn deep_nesting_overflows_no_stack() {
    for (start, level, words) in [
        ("", "repeat 1 {\n", "levels of nesting"),
        ("line n: 1..", "(", "expected at most"),
        ("line n: 1..", "-", "expected at most"),
        ("line n: 1..1", "+1", "expected at most"),
    ] {
        let scratch = with_spec(&format!("{start}{}", level.repeat(5000)), "");
        run(&scratch, "list p").exits(2).complains(words);
    }
    let nested = format!("{}line n: 1..9\n{}", "repeat 1 {\n".repeat(20), "}\n".repeat(20));
    let scratch = with_spec(&nested, "5\n");
    run(&scratch, "validate p 1.in").exits(0);
    scratch.write("p/problem.toml", format!("format = 1\nx = {}", "[".repeat(100_000)));
    run(&scratch, "list p").exits(2).complains("p/problem.toml:2:").complains("depth");
}

#[test]
fn a_sweep_is_measured_before_it_is_expanded() {
    let deep = format!("t={}1{}", "{1,".repeat(5000), "}".repeat(5000));
    for (words, refusal) in [
        ("t={1..1000000000000}", "100000 recipes"),
        ("t={1..100} h={2..100} w={2..100}", "100000 recipes"),
        ("t={1..100} --count 1001", "100000 cases"),
        (&deep, "16 deep"),
    ] {
        let scratch = Scratch::new();
        run(&scratch, &format!("gen 9376 random {words} -o d")).exits(2).complains(refusal);
        assert!(!scratch.path("d").exists());
    }
}

#[test]
fn repeats_that_read_nothing_come_to_an_end() {
    let idle = "if n == 0 { line x: 1..9 }";
    for (rounds, count) in [
        (format!("repeat n {{ {idle} }}"), "1000000000000000000\n"),
        (format!("repeat n {{ repeat n {{ repeat n {{ {idle} }} }} }}"), "100000\n"),
    ] {
        let scratch = with_spec(&format!("line n: 1..1e18\n{rounds}"), count);
        run(&scratch, "validate p 1.in").exits(2).prints("rounds that read nothing");
        scratch.write("1.in", "50\n");
        run(&scratch, "validate p 1.in").exits(0);
    }
}

#[test]
fn a_count_reserves_no_more_than_the_file_can_hold() {
    for (statement, rest, words) in [
        ("line a[n]: 1..9", "1 2\n", "a[3]: expected"),
        ("lines n { a: 1..9, b: 1..9 }", "1 2\n", "a[2]: expected"),
        ("repeat n { line a: 1..9 }", "1\n", "the end of the file"),
        ("grid g[n][n]: 1..9", "1\n", "g[1][2]: expected"),
        ("grid g[n][n]: char \"ab\"", "ab\n", "g[1][3]: expected"),
        ("line s: string \"ab\" length n..n", "ab\n", "s: expected"),
        ("lines 1 { u: 1..n, v: 1..n }\nrequire connected(n, u, v)", "1 2\n", "connected"),
    ] {
        for count in ["1000000000", "1000000000000000000"] {
            let spec = format!("line n: 1..1e18\n{statement}\n");
            let scratch = with_spec(&spec, &format!("{count}\n{rest}"));
            run(&scratch, "validate p 1.in").exits(1).prints(words);
        }
    }
}
