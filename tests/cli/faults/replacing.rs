//! `--force` replaces only what caseforge wrote and nobody has edited, and keeps modes.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::jobs::{plan, visible};
use super::process::set_mode;
use crate::scratch::Scratch;

fn exported(format: &str) -> (Scratch, String) {
    let scratch = Scratch::with_problem(&plan(3));
    let line = format!("export p --to {format} -o out --force");
    scratch.run(&line).exits(0);
    scratch.write_manifest(&plan(2));
    scratch.run("gen p").exits(0);
    (scratch, line)
}

#[test]
fn a_file_that_was_added_or_edited_is_not_deleted() {
    for (format, mine) in [
        ("kattis", "out/attachments/notes.pdf"),
        ("hydro", "out/.gitignore"),
        ("hydro", "out/g-03.in"),
        ("flat", "out/99.in"),
        ("flat", "out/1.out"),
        ("kattis", "out/problem.yaml"),
    ] {
        let (scratch, line) = exported(format);
        scratch.write(mine, "mine");
        let before = scratch.tree("out");
        scratch.run(&line).exits(2).complains(&format!("{mine}: --force would delete this file"));
        assert!(scratch.tree("out") == before, "{mine}");
        scratch.remove(mine);
        scratch.run(&line).exits(0);
    }
}

#[test]
fn cases_that_are_gone_and_clutter_are_deleted() {
    let (scratch, line) = exported("flat");
    scratch.write("out/.DS_Store", "clutter");
    scratch.run(&line).exits(0);
    assert_eq!(scratch.names("out"), ["1.in", "1.out", "2.in", "2.out"]);
}

#[test]
fn an_export_is_known_without_the_cache_and_after_a_move() {
    for (format, path) in [("flat", "out"), ("kattis", "out.zip"), ("validator-kattis", "v.cpp")] {
        let scratch = Scratch::with_problem(&plan(3));
        scratch.run(&format!("export p --to {format} -o {path}")).exits(0);
        fs::remove_dir_all(scratch.path(".cache")).unwrap();
        fs::rename(scratch.path(path), scratch.path(format!("moved{path}"))).unwrap();
        scratch.write_manifest(&plan(2).replace("\"g\"", "\"h\""));
        scratch.run(&format!("export p --to {format} -o moved{path} --force")).exits(0);
        scratch.run(&format!("export p --to {format} -o {path}")).exits(0);
        assert!(scratch.tree(&format!("moved{path}")) == scratch.tree(path), "{format}");
    }
}

#[test]
fn a_single_file_that_was_edited_or_is_the_users_stays() {
    for (format, path) in [("flat", "out.zip"), ("validator-testlib", "v.cpp")] {
        let scratch = Scratch::with_problem(&plan(1));
        let line = format!("export p --to {format} -o {path} --force");
        scratch.run(&line).exits(0);
        let edited = [&fs::read(scratch.path(path)).unwrap()[..], b"\n"].concat();
        for mine in [&edited[..], b"mine"] {
            scratch.write(path, mine);
            scratch.run(&line).exits(2).complains(&format!("{path}: --force would delete"));
            assert!(fs::read(scratch.path(path)).unwrap() == mine);
            scratch.remove(path);
        }
    }
}

/// A copy has no stamps, like a clone or the output of version 0.1.
#[test]
fn files_that_nothing_vouches_for_give_way_only_to_the_same_bytes() {
    let (scratch, line) = exported("flat");
    for (name, content) in scratch.tree("out") {
        scratch.write(format!("copy/{name}"), content);
    }
    let (line, before) = (line.replace("out", "copy"), visible(&scratch));
    scratch.run(&line).exits(2).complains("copy/3.in").complains("copy/3.out");
    assert!(visible(&scratch) == before);
    scratch.write_manifest(&plan(4));
    scratch.run(&line).exits(0);
    assert_eq!(scratch.names("copy").len(), 8);
}

#[test]
fn modes_are_kept() {
    let (scratch, folder) = exported("hydro");
    let lines = [&folder, "export p --to flat -o z.zip --force", "import z.zip -o q --force"];
    let run_all = || lines.iter().for_each(|line| drop(scratch.run(line).exits(0)));
    run_all();
    let modes = [
        ("out", 0o700),
        ("out/g-01.out", 0o600),
        ("out/config.yaml", 0o440),
        ("z.zip", 0o600),
        ("q", 0o750),
        ("q/tests", 0o700),
        ("q/problem.toml", 0o600),
    ];
    modes.iter().for_each(|&(name, mode)| set_mode(&scratch.path(name), mode));
    scratch.run("gen p --seed 1").exits(0);
    run_all();
    for (name, mode) in modes {
        let now = scratch.path(name).metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!(now, mode, "{name}");
    }
}
