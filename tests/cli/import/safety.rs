//! What `import` refuses, and that it then leaves everything as it was.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{import, listed, with_package};
use crate::scratch::{Run, Scratch};

const PAIR: [(&str, &str); 2] = [("1.in", "1\n"), ("1.out", "2\n")];

/// Holds the zip `package`.
fn zipped(files: &[(&str, &str)], links: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    let mut zip = ZipWriter::new(File::create(scratch.path("package")).unwrap());
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    for (name, target) in links {
        zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
    }
    zip.finish().unwrap();
    scratch
}

fn linked(files: &[(&str, &str)], links: &[(&str, &str)]) -> Scratch {
    let scratch = with_package(files);
    for (name, target) in links {
        let link = scratch.path("package").join(name);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(target, link).unwrap();
    }
    scratch
}

#[track_caller]
fn refused(scratch: &Scratch, line: &str, complaint: &str) {
    let before = scratch.tree("");
    scratch.run(line).exits(2).complains(complaint);
    assert_eq!(scratch.tree(""), before);
    assert!(!scratch.path("new").exists());
}

#[test]
fn an_entry_that_leaves_the_zip_is_refused() {
    let elsewhere = Scratch::new();
    let absolute = elsewhere.path("2.in").display().to_string();
    for name in ["../2.in", "a/../../2.in", "..\\2.in", "C:\\2.in", &absolute] {
        let scratch = zipped(&[PAIR[0], PAIR[1], (name, "3\n")], &[]);
        refused(&scratch, "import package -o new/p", "which leaves it");
    }
    assert!(elsewhere.names("").is_empty());
}

#[test]
fn a_link_out_or_in_a_circle_is_refused() {
    let elsewhere = Scratch::with(&[("private", "3\n")]);
    let absolute = elsewhere.path("private").display().to_string();
    for make in [zipped, linked] {
        for (links, complaint) in [
            (&[("2.in", "../private")][..], "leads out of it"),
            (&[("2.in", &absolute)], "leads out of it"),
            (&[("a/up", ".."), ("2.in", "a/up/../private")], "leads out of it"),
            (&[("x", "y"), ("y", "x")], "in a circle"),
            (&[("a/next", "../b"), ("b/next", "../a")], "in a circle"),
        ] {
            refused(&make(&PAIR, links), "import package -o new/p", complaint);
        }
    }
}

#[test]
fn links_within_become_copies() {
    for make in [zipped, linked] {
        let files = [("w/a/1.in", "1\n"), ("w/a/1.out", "2\n")];
        let scratch = make(
            &files,
            &[("w/b", "a"), ("w/c/1.in", "../b/1.in"), ("w/c/1.out", "1.in"), ("w/gone", "no")],
        );
        assert!(import(&scratch).contains("broken links and special files: w/gone"));
        assert_eq!(listed(&scratch), ["a-01 1 2", "b-01 1 2", "c-01 1 1"]);
    }
}

#[test]
fn size_and_count_are_limited_with_what_links_add() {
    let large = "0".repeat(3000);
    for make in [zipped, linked] {
        let scratch = make(&[("1.in", &large), PAIR[1]], &[("2.in", "1.in")]);
        refused(&scratch, "import package -o new --max-size 4KiB", "at most 4KiB unpacked");
        refused(&scratch, "import package -o new --max-files 2", "at most 2 files");
        scratch.run("import package -o new --max-size 8KiB --max-files 4").exits(0);
    }
}

#[test]
fn a_size_in_a_header_is_not_believed() {
    let size = 0x0012_3456_u32;
    let scratch = zipped(&[("1.in", &"0".repeat(size as usize)), PAIR[1]], &[]);
    let mut bytes = fs::read(scratch.path("package")).unwrap();
    let places: Vec<_> =
        (0..bytes.len()).filter(|&at| bytes[at..].starts_with(&size.to_le_bytes())).collect();
    assert_eq!(places.len(), 2);
    places.iter().for_each(|&at| bytes[at..at + 4].copy_from_slice(&9u32.to_le_bytes()));
    scratch.write("package", bytes);
    refused(&scratch, "import package -o new --max-size 64KiB", "error: package: ");
}

#[test]
fn what_is_no_package_is_refused() {
    refused(&Scratch::with(&[("package", "text")]), "import package -o new", "a folder or a zip");
    refused(&with_package(&[("notes.txt", "")]), "import package -o new", "expected test cases");
    refused(&Scratch::new(), "import package -o new", "cannot read it");
}

#[test]
fn only_force_replaces_and_only_with_a_whole_problem() {
    let scratch = with_package(&PAIR);
    scratch.write("p/.git/HEAD", "");
    scratch.write("earlier/old.in", "0\n");
    scratch.run("import earlier -o p").exits(0);
    scratch.write("broken/problem.xml", "<problem");
    refused(&scratch, "import package -o p", "--force");
    refused(&scratch, "import broken -o p --force", "expected XML");
    scratch.run("import package -o p --force").exits(0);
    let names =
        [".git/HEAD", "import-notes.txt", "problem.toml", "tests/main/1.ans", "tests/main/1.in"];
    assert_eq!(scratch.names("p"), names);
}

#[test]
fn force_spares_the_source_and_the_current_folder() {
    let scratch = with_package(&[("tests/1.in", "1\n"), ("tests/1.out", "2\n")]);
    symlink("package", scratch.path("alias")).unwrap();
    for target in ["package", "package/tests", "alias", "."] {
        refused(&scratch, &format!("import package -o {target} --force"), "delete the package");
    }
    scratch.write("here/mine.txt", "");
    let mut command = scratch.command("import ../package -o . --force");
    Run::of(command.current_dir(scratch.path("here")), "").exits(2).complains("current folder");
    assert_eq!(scratch.names("here"), ["mine.txt"]);
    scratch.remove("here/mine.txt");
    Run::of(&mut command, "").exits(0);
    assert!(scratch.path("here/problem.toml").exists());
}

#[test]
fn force_spares_a_folder_of_other_work() {
    for other in ["all/first/problem.toml", "all/thesis/.git/HEAD"] {
        let scratch = with_package(&PAIR);
        scratch.write(other, "");
        refused(&scratch, "import package -o all --force", "even --force");
        assert!(scratch.path(other).exists());
    }
}

#[test]
fn force_spares_what_was_added_or_edited() {
    for mine in ["p/input.spec", "p/problem.toml", "p/tests/main/.notes", "p/data/main-01.out"] {
        let scratch = with_package(&PAIR);
        scratch.run("import package -o p").exits(0);
        scratch.run("gen p").exits(0);
        scratch.write(mine, "mine");
        refused(&scratch, "import package -o p --force", &format!("{mine}: --force would delete"));
        scratch.remove(mine);
        scratch.run("import package -o p --force").exits(0);
        assert!(!scratch.path("p/data").exists());
    }
    let scratch = with_package(&PAIR);
    scratch.write("p/a.txt", "");
    scratch.write("p/b/c.txt", "");
    refused(&scratch, "import package -o p --force", "holds for p/b/c.txt");
    scratch.run("gen 9376 ring h=5 w=5 -o q/data").exits(0);
    refused(&scratch, "import package -o q --force", "q/data/dataset.json");
}

#[test]
fn names_that_are_not_utf8_are_decoded() {
    // The second byte of 表 is a backslash in Shift_JIS.
    for (encoding, group) in
        [(encoding_rs::GBK, "子任务1"), (encoding_rs::SHIFT_JIS, "表示のテスト")]
    {
        let name = encoding.encode(group).0;
        let stand_in = "@".repeat(name.len());
        let [input, answer] = ["in", "out"].map(|it| format!("{stand_in}/2.{it}"));
        let scratch = zipped(&[PAIR[0], PAIR[1], (&input, "3\n"), (&answer, "4\n")], &[]);
        let mut bytes = fs::read(scratch.path("package")).unwrap();
        let places: Vec<_> = memchr::memmem::find_iter(&bytes, &stand_in).collect();
        places.iter().for_each(|&at| bytes[at..at + name.len()].copy_from_slice(&name));
        scratch.write("package", bytes);
        assert!(import(&scratch).contains("file names that are not UTF-8"));
        assert_eq!(listed(&scratch), ["main-01 1 2".into(), format!("{group}-01 3 4")]);
    }
}
