use super::{ONE_GROUP, run_other, typed_problem};

#[test]
fn nothing_is_replaced_without_force() {
    let scratch = typed_problem("", ONE_GROUP);
    for (format, path) in
        [("flat", "f"), ("hydro", "h"), ("cms", "c.zip"), ("validator-kattis", "v.cpp")]
    {
        let line = format!("export p --to {format} -o {path}");
        scratch.run(&line).exits(0);
        scratch.run(&line).exits(2).complains("--force");
        scratch.run(&format!("{line} --force")).exits(0);
    }
    // Nothing of the earlier export stays, and nothing is left beside it.
    scratch.run("export p --to flat -o h --force").exits(0);
    assert_eq!(scratch.tree("h"), scratch.tree("f"));
    assert!(scratch.names("").iter().all(|name| !name.starts_with(".caseforge")));
}

#[test]
fn force_spares_all_but_earlier_exports() {
    let scratch = typed_problem("", ONE_GROUP);
    scratch.run("export p --to hydro -o tracked").exits(0);
    for name in [
        "tracked/.git/HEAD",
        "notes/1.in",
        "notes/todo",
        "kattis/problem.yaml",
        "p/typed/1.in",
        "plain",
    ] {
        scratch.write(name, "mine");
    }
    std::os::unix::fs::symlink("p", scratch.path("link")).unwrap();
    let before = scratch.tree("");
    let paths = ". .. p link p/data p/data/x p/typed p/a gone/../p notes kattis tracked plain";
    for path in paths.split(' ') {
        scratch
            .run(&format!("export p --to flat --force -o {path}"))
            .exits(2)
            .complains("another path");
    }
    scratch.run("export p --to flat --force -o p/typed").complains("may be its typed cases");
    assert_eq!(scratch.tree(""), before);
}

#[test]
fn a_failed_export_leaves_the_earlier_one() {
    let scratch = typed_problem("", ONE_GROUP);
    scratch.run("export p --to flat -o out").exits(0);
    let before = scratch.tree("out");
    scratch.write("p/a/x.in", "10\n");
    scratch.run("export p --to flat -o out --force").exits(2);
    scratch.run("export p --to flat -o new.zip").exits(2);
    assert_eq!(scratch.tree("out"), before);
    assert!(!scratch.path("new.zip").exists());
}

#[test]
fn an_archive_is_the_same_wherever_and_whenever_it_is_made() {
    let archives = ["one.zip -j1", "deep/two.zip"].map(|target| {
        let scratch = typed_problem("", ONE_GROUP);
        scratch.run(&format!("export p --to domjudge -o {target}")).exits(0);
        std::fs::read(scratch.path(target.split(' ').next().unwrap())).unwrap()
    });
    assert!(archives[0] == archives[1]);
    // The first entry's time and date: midnight of 1980-01-01.
    assert_eq!(archives[0][10..14], [0, 0, 0x21, 0]);
}

#[test]
#[ignore = "needs Python"]
fn an_archive_holds_what_the_folder_does() {
    let scratch = typed_problem("", ONE_GROUP);
    scratch.run("export p --to kattis -o k").exits(0);
    scratch.run("export p --to kattis -o k.zip").exits(0);
    run_other(&scratch, "python3", "-m zipfile -e k.zip unpacked", "").exits(0);
    assert_eq!(scratch.tree("unpacked"), scratch.tree("k"));
}

#[test]
fn the_problems_own_files_are_no_destination() {
    let scratch = typed_problem("", ONE_GROUP);
    let before = scratch.tree("p");
    for (format, path) in [("validator-testlib", "p/problem.toml"), ("flat", "p/solutions/all")] {
        scratch
            .run(&format!("export p --to {format} -o {path} --force"))
            .exits(2)
            .complains("own files");
    }
    assert_eq!(scratch.tree("p"), before);
}

#[test]
fn an_archive_has_an_entry_for_each_folder() {
    let scratch = typed_problem("", ONE_GROUP);
    scratch.run("export p --to domjudge -o d.zip").exits(0);
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(scratch.path("d.zip")).unwrap()).unwrap();
    for folder in ["data/", "data/secret/"] {
        assert!(archive.by_name(folder).unwrap().is_dir());
    }
}
