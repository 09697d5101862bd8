//! A damaged cache costs time and nothing else, and the next run mends it.

use std::fs;
use std::path::Path;

use super::jobs::{plan, restore, small_class, visible};
use crate::grade::verdicts;
use crate::scratch::Scratch;
use crate::shards::GRADE;

type Damage = fn(&Path);

/// Each is done to every file of one kind of entry.
const DAMAGES: [(&str, Damage); 6] = [
    ("emptied", |file| fs::write(file, "").unwrap()),
    ("cut short", |file| {
        let bytes = fs::read(file).unwrap();
        fs::write(file, &bytes[..bytes.len() / 2]).unwrap();
    }),
    ("garbage", |file| fs::write(file, b"\xFF\0{\"built\":\n0123456789abcdef[1]\n").unwrap()),
    ("a folder", |file| {
        fs::remove_file(file).unwrap();
        fs::create_dir_all(file.join("inside")).unwrap();
    }),
    ("a file for its folder", |file| put_file_at(file.parent().unwrap())),
    ("a file for the folder above", |file| put_file_at(file.ancestors().nth(2).unwrap())),
];

fn put_file_at(folder: &Path) {
    if folder.is_dir() {
        fs::remove_dir_all(folder).unwrap();
        fs::write(folder, "x").unwrap();
    }
}

/// `run` must give the same after each damage to the entries of `kind`, and leave sound ones.
fn withstands<T: PartialEq>(scratch: &Scratch, kind: &str, run: impl Fn() -> T) {
    let (expected, folder) = (run(), format!(".cache/{kind}"));
    let (sound, names) = (scratch.tree(""), scratch.names(&folder));
    assert!(!names.is_empty(), "there is no {kind}");
    for (damage, inflict) in DAMAGES {
        restore(scratch, &sound);
        names.iter().for_each(|name| inflict(&scratch.path(&folder).join(name)));
        let damaged = scratch.tree(&folder);
        assert!(run() == expected, "{kind}: {damage}");
        assert_eq!(scratch.names(&folder), names, "{kind}: {damage}");
        assert!(scratch.tree(&folder) != damaged, "{kind} was not mended: {damage}");
    }
}

#[test]
fn steps_default_plans_and_exports() {
    let scratch = Scratch::with_problem(&format!("{}\n[[group]]\nname = \"h\"", plan(2)));
    scratch.write(
        "p/input.spec",
        scratch.read("p/input.spec").replace("1..100", "1..2").replace("..100", "..9"),
    );
    for kind in ["steps-2", "default-plans-6", "exports-1"] {
        withstands(&scratch, kind, || {
            scratch.run("export p --to flat -o out --force").exits(0);
            visible(&scratch)
        });
    }
}

#[test]
fn runs() {
    let scratch = small_class();
    withstands(&scratch, "runs-3", || verdicts(&scratch.run(GRADE).exits(0)));
}

#[test]
fn builds_and_programs() {
    let scratch = small_class();
    for kind in ["builds-3", "programs-1"] {
        withstands(&scratch, kind, || {
            let verdicts = verdicts(&scratch.run(GRADE).exits(0));
            // A run that is remembered needs no program.
            fs::remove_dir_all(scratch.path(".cache/runs-3")).unwrap();
            verdicts
        });
    }
}
