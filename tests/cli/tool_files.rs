//! The files that a problem's programs read and write.

use std::process::{Command, Stdio};

use crate::c;
use crate::scratch::{Run, Scratch};

fn problem(settings: &str, cases: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(files);
    let manifest =
        format!("format = 1\nname = 't'\n{settings}\n[[group]]\nname = 'g'\ncases = [{cases}]");
    scratch.write("p/problem.toml", manifest);
    scratch.write("p/solutions/accepted/a.c", c::printing("n"));
    scratch
}

fn inputs(scratch: &Scratch) -> Vec<String> {
    let names = scratch.names("p/data").into_iter().filter(|name| name.ends_with(".in"));
    names.map(|name| scratch.read(&format!("p/data/{name}")).trim().into()).collect()
}

#[test]
fn a_generator_reads_its_data_and_runs_again_when_that_changes() {
    let generator = c::printing(r#"number_in("one.txt") + number_in(argv[1])"#);
    let files = [("p/gen/g.c", &*generator), ("p/gen/one.txt", "1"), ("p/gen/ten.txt", "10")];
    let scratch = problem("", "'gen/g.c ten.txt'", &files);
    for (file, text, sum) in [("one", "1", "11"), ("one", "2", "12"), ("ten", "20", "22")] {
        scratch.write(format!("p/gen/{file}.txt"), text);
        scratch.run("gen p").exits(0);
        assert_eq!(inputs(&scratch), [sum]);
    }
}

#[test]
fn no_solution_gets_data_and_no_link_leads_out() {
    let peek = c::printing(r#"fopen("key.txt", "r") != 0"#);
    let scratch = problem("", "'g.c'", &[("p/g.c", &peek), ("secret", "1")]);
    std::os::unix::fs::symlink("../secret", scratch.path("p/key.txt")).unwrap();
    scratch.write("p/solutions/accepted/a.c", &peek);
    scratch.write("p/solutions/accepted/key.txt", "1");
    scratch.run("gen p").exits(0);
    assert_eq!([scratch.read("p/data/g-01.in"), scratch.read("p/data/g-01.out")], ["0\n", "0\n"]);
}

/// Exports a checker that accepts `7`, and calls it as a judge would.
fn assert_exported(checker: &str, files: &[(&str, &str)]) {
    let scratch = problem(
        &format!("checker = {{ program = 'c/{checker}', protocol = 'kattis' }}"),
        "'1.in'",
        files,
    );
    scratch.write("p/1.in", "7\n");
    scratch.run("grade p p/solutions").exits(0).prints("1 AC");
    scratch.run("export p --to hydro -o h").exits(2).complains("seven.txt");
    scratch.run("export p --to kattis -o k").exits(0);
    let mut names = scratch.tree("k").into_keys();
    let run =
        names.find(|name| name.contains("output_validator") && name.ends_with("/run")).unwrap();
    let run = scratch.path("k").join(run);
    if run.with_file_name("build").exists() {
        assert!(Command::new(run.with_file_name("build")).status().unwrap().success());
    }
    for (output, status) in [("7\n", 42), ("8\n", 43)] {
        let mut call = Command::new(&run);
        call.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Run::of(call.current_dir(scratch.path("p")).args(["1.in", "1.in", "./"]), output)
            .exits(status);
    }
}

#[test]
fn a_checker_in_c_is_exported_with_its_data() {
    let checker = c::reading(r#"return n == number_in("seven.txt") ? 42 : 43"#);
    assert_exported("check.c", &[("p/c/check.c", &checker), ("p/c/seven.txt", "7")]);
}

#[test]
#[ignore = "needs g++ and python3"]
fn checkers_in_cpp_and_python_are_exported_with_their_data_and_packages() {
    let checker = c::reading(r#"return n == number_in("seven.txt") ? 42 : 43"#);
    assert_exported("check.cpp", &[("p/c/check.cpp", &checker), ("p/c/seven.txt", "7")]);
    let module = "import pathlib\nN = (pathlib.Path(__file__).parent / 'seven.txt').read_text()";
    assert_exported(
        "check.py",
        &[
            ("p/c/check.py", "import sys, lib\nsys.exit(42 if input() == lib.N else 43)"),
            ("p/c/lib/__init__.py", "from .deep import N"),
            ("p/c/lib/deep.py", module),
            ("p/c/lib/seven.txt", "7"),
        ],
    );
}

#[test]
fn the_files_of_one_run_become_cases() {
    let generator = c::main_of(
        r#"char name[20];
        for (int i = 1; i <= 10; i += 3) {
            sprintf(name, "s%d.in", i);
            fprintf(fopen(name, "w"), "%d\n", atoi(argv[1]) % 1000 * 100 + i);
        }
        fputs("log", fopen("log", "w")); puts("done")"#,
    );
    let scratch = problem("", "'g.c 0 > *.in', 'g.c {seed} > s*'", &[("p/g.c", &generator)]);
    scratch.run("gen p").exits(0);
    let made = inputs(&scratch);
    assert_eq!(made[..4], ["1", "4", "7", "10"]);
    let first: i32 = made[4].parse().unwrap();
    assert_eq!(made[4..], [0, 3, 6, 9].map(|more| (first + more).to_string()));
    scratch.run("audit p --only reproducible").exits(0);
    let again = Run::of(scratch.command("gen p").args(["g.c", "{seed}", ">", "s4.in"]), "");
    again.exits(0).prints(&made[5]);

    let scratch = problem("", "'g.c 0 > *.txt'", &[("p/g.c", &generator)]);
    scratch.run("gen p").exits(2).complains("expected the generator to write *.txt");
}

#[test]
fn what_a_run_by_hand_has_left_changes_nothing() {
    let writer =
        c::main_of(r#"fputs("1\n", fopen("a.in", "w")); fputs("9\n", fopen("max.in", "w"))"#);
    let reference = c::printing(r#"fopen("old.txt", "r") ? 0 : n"#);
    let files = [
        ("p/g/all.c", &*writer),
        ("p/g/max.in", "9\n"),
        ("p/ref.c", &reference),
        ("p/old.txt", ""),
    ];
    let scratch = problem("reference = 'ref.c'", "'g/all.c > *.in'", &files);
    scratch.run("gen p").exits(0);
    assert_eq!(inputs(&scratch), ["1", "9"]);
    assert_eq!(scratch.read("p/data/g-02.out"), "9\n");
}
