//! `grade`, from a download to the gradebook.

mod explain;
mod layouts;
mod roster;

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::c;
use crate::scratch::Scratch;

pub(crate) fn zip_of<N: AsRef<str>, C: AsRef<[u8]>>(files: &[(N, C)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The plain pairs `double/` and `negate/`, each with the inputs 1 and 2.
pub(crate) fn two_problems() -> Scratch {
    let scratch = Scratch::with_shared_cache();
    for (problem, factor) in [("double", 2), ("negate", -1)] {
        for n in 1..=2 {
            scratch.write(format!("{problem}/{n}.in"), format!("{n}\n"));
            scratch.write(format!("{problem}/{n}.out"), format!("{}\n", factor * n));
        }
    }
    scratch
}

fn doubles() -> String {
    c::printing("2 * n")
}

/// Right for 2 alone.
fn squares() -> String {
    c::printing("n * n")
}

fn negates() -> String {
    c::printing("-n")
}

/// The lines of the gradebook that a command writes.
#[track_caller]
pub(crate) fn gradebook(scratch: &Scratch, line: &str) -> Vec<String> {
    scratch.run(&format!("{line} --gradebook book.csv")).exits(0);
    scratch.read("book.csv").trim_start_matches('\u{FEFF}').lines().map(Into::into).collect()
}

pub(crate) const BOTH: &str = "grade double class.zip --problem negate --scoring sum";

/// As Moodle gives it, with all that students do.
pub(crate) fn messy_class() -> Scratch {
    let scratch = two_problems();
    let folder = |name: &str, id: u32, file: &str| {
        format!("Week 1/{name}_{id}_assignsubmission_file_/{file}")
    };
    let project = zip_of(&[
        ("hw/double.c", format!("#include \"twice.h\"\n{}", c::printing("twice(n)"))),
        ("hw/twice.h", "#define twice(n) 2 * (n)".into()),
        ("hw/Negate.c", negates()),
        ("__MACOSX/hw/._double.c", "junk".into()),
    ]);
    let files: [(String, Vec<u8>); 11] = [
        (folder("Ana Ruiz", 11, "double.c"), doubles().into()),
        (folder("Ana Ruiz", 11, "negate.c"), negates().into()),
        (folder("Ben Okoro", 12, "double_v1.c"), doubles().into()),
        (folder("Ben Okoro", 12, "double_v2.c"), squares().into()),
        (folder("\u{1100}\u{1175}\u{11B7}", 13, "project.zip"), project),
        (folder("Dee Lam", 14, "double.pdf"), b"%PDF".into()),
        (folder("Eli Sand", 15, "work.zip"), b"no zip".into()),
        (folder("Fay Bose", 16, "main.c"), doubles().into()),
        (folder("=1+1", 17, "negate.c"), b"int main() {".into()),
        (folder("Jo Park", 18, "double.c"), doubles().into()),
        (folder("Jo Park", 19, "double.c"), squares().into()),
    ];
    scratch.write("class.zip", zip_of(&files));
    scratch
}

#[test]
fn a_messy_class_gives_its_gradebook_and_a_corrected_case_the_totals_that_change() {
    let scratch = messy_class();
    scratch.write("double/1.out", "1\n");
    let book = gradebook(&scratch, &format!("{BOTH} --results before"));
    let expected = [
        "student,double,negate,total,note",
        "'=1+1,0,0,0,negate: negate.c does not compile",
        "Ana Ruiz,50,100,150,",
        "Ben Okoro,100,0,100,",
        "Dee Lam,0,0,0,not graded: double.pdf: no language has the extension .pdf",
        "Eli Sand,0,0,0,not graded: work.zip: it cannot be unpacked: expected a folder or a zip",
        "Fay Bose,0,0,0,\"not graded: main.c: its name tells none of the problems double, negate\"",
        "Jo Park (18),50,0,50,",
        "Jo Park (19),100,0,100,",
        "김,50,100,150,",
    ];
    assert_eq!(book.len(), expected.len(), "{book:#?}");
    for (line, expected) in book.iter().zip(expected) {
        assert!(line.replace('"', "").starts_with(&expected.replace('"', "")), "{line}");
    }

    scratch.write("double/1.out", "2\n");
    let run = scratch.run(&format!("{BOTH} --baseline before")).exits(0);
    let run = run.complains("Fay Bose_16_assignsubmission_file_/main.c: its name tells none");
    let changes = "\
student       total
Ana Ruiz      150 → 200
Jo Park (18)  50 → 100
Jo Park (19)  100 → 50
김            150 → 200
4 totals changed against the baseline
";
    assert!(run.stdout.ends_with(changes), "{}", run.stdout);
    let last = gradebook(&scratch, &format!("{BOTH} --baseline before --attempt last"));
    assert_eq!(
        [&*last[0], &last[3]],
        ["student,double,negate,total,total_before,note", "Ben Okoro,50,0,50,100,"]
    );
}

#[test]
fn shards_merge_to_the_same_gradebook_and_pages() {
    let scratch = messy_class();
    let whole = gradebook(&scratch, &format!("{BOTH} --feedback whole"));
    for shard in 1..=3 {
        scratch.run(&format!("{BOTH} --shard {shard}/3 --results s{shard}")).exits(0);
    }
    scratch.run(&format!("{BOTH} --shard 1/3 --gradebook b.csv")).exits(2).complains("to `merge`");
    scratch.run("merge s1 s2 -o all").exits(2).complains("shard 3 of 3 is missing");
    assert_eq!(gradebook(&scratch, "merge s1 s2 s3 -o all --feedback merged"), whole);
    assert_eq!(scratch.tree("merged"), scratch.tree("whole"));
    assert_eq!(gradebook(&scratch, &format!("{BOTH} --recheck all")), whole);
    scratch.run("grade double class.zip --results all").exits(2).complains("those of several");
}

#[test]
fn a_folder_of_problems_is_graded_in_one_run() {
    let scratch = two_problems();
    for name in ["double", "negate"] {
        scratch
            .write(format!("set/{name}/problem.toml"), format!("format = 1\nname = 'To {name}'\n"));
        std::fs::rename(scratch.path(name), scratch.path(format!("set/{name}/data"))).unwrap();
    }
    scratch.write("s/ana/ToDouble.c", doubles());
    scratch.write("s/ben/negate/main.c", negates());
    let book = gradebook(&scratch, "grade set s --csv all.csv");
    assert_eq!(book, ["student,double,negate,total", "ana,100,0,100", "ben,0,100,100"]);
    assert!(scratch.read("all.csv").ends_with(",negate,ben\r\n"));
    let report = scratch.run("grade set s --json").exits(0).json();
    assert_eq!(report["problems"][1]["submissions"][0]["student"]["name"], "ben");
    assert_eq!(report["gradebook"]["students"][0]["total"], 100.0);
}

#[test]
fn a_zip_is_refused_as_import_refuses_it() {
    let scratch = two_problems();
    let climbing = zip_of(&[("../a.c", doubles())]);
    scratch.write("climbs.zip", &climbing);
    scratch.run("grade double climbs.zip").exits(2).complains("which leaves it");
    let mut deep = zip_of(&[("a.c", doubles())]);
    for _ in 0..9 {
        deep = zip_of(&[("in.zip", deep)]);
    }
    let large = zip_of(&[("a.c", " ".repeat(40_000) + &doubles())]);
    scratch.write(
        "class.zip",
        zip_of(&[
            ("ana.zip", &climbing),
            ("ben.zip", &deep),
            ("cy.zip", &large),
            ("di.zip", &large),
        ]),
    );
    let book = gradebook(&scratch, "grade double class.zip");
    assert!(book[1].contains("which leaves it") && book[2].contains("at most 8 zips"), "{book:?}");
    assert_eq!(book[3..], ["cy,100,100,", "di,100,100,"]);
    scratch.run("grade double class.zip --max-size 64KiB").exits(2).complains("raise --max-size");
    assert!(!scratch.path("a.c").exists());
}
