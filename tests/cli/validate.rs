use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::scratch::{PRISON, Run, Scratch};

#[test]
fn an_error_shows_place_text_field_and_expectation() {
    let scratch = Scratch::with(&[("a.in", "2 2\n0 0\n0 2\n1 1 1 1 2 2\n")]);
    let expected = "\
error: a.in:3:3: g[2][2]: expected an integer in 0..1, found `2`
  |
3 | 0 2
  |   ^

1 input: 1 invalid
";
    assert_eq!(scratch.run("validate rectangle-escape a.in").exits(1).stdout, expected);
    let file = &scratch.run("validate 16973 a.in --json").exits(1).json()["files"][0];
    assert_eq!(
        (&file["ok"], &file["line"], &file["column"]),
        (&false.into(), &3.into(), &3.into())
    );
    assert_eq!(file["field"], "g[2][2]");
}

#[test]
fn all_files_are_reported_in_natural_order_and_clutter_is_not() {
    let scratch = Scratch::with(&[
        ("d/10.in", ""),
        ("d/2.IN", PRISON),
        ("d/1.in", "x"),
        ("d/sub/1.in", PRISON),
        ("d/notes.txt", ""),
        ("d/._1.in", ""),
        ("d/__MACOSX/1.in", ""),
    ]);
    symlink("..", scratch.path("d/sub/loop")).unwrap();
    let statuses = scratch.run("validate prison-break d d/1.in --json").exits(1).statuses();
    assert_eq!(statuses, ["d/1.in invalid", "d/2.IN valid", "d/10.in invalid", "d/sub/1.in valid"]);
}

#[test]
fn a_file_that_cannot_be_read_fails_the_job_but_not_the_rest() {
    let scratch = Scratch::with(&[("d/2.in", PRISON)]);
    symlink("nowhere", scratch.path("d/1.in")).unwrap();
    assert_eq!(
        scratch.run("validate 9376 d --json").exits(2).statuses(),
        ["d/1.in error", "d/2.in valid"]
    );
    scratch.run("validate 9376 absent").exits(2).complains("absent");
    scratch.run("validate 9376").exits(2).complains("caseforge gen prison-break");
}

#[test]
fn reads_standard_input() {
    let scratch = Scratch::new();
    Run::of(&mut scratch.command("validate 9376 -"), PRISON).exits(0);
    Run::of(&mut scratch.command("validate 9376 -"), "1\n2 2\n$.\n..\n")
        .exits(1)
        .prints("exactly two prisoners");
    Run::of(&mut scratch.command("validate 9376 - --fix"), PRISON).exits(2);
}

#[test]
fn fix_rewrites_only_what_becomes_valid() {
    let windows = format!("\u{FEFF}{}\r\n", PRISON.replace('\n', " \r\n"));
    let hopeless = windows.replace('$', ".");
    let scratch =
        Scratch::with(&[("real.txt", &windows), ("d/2.in", &hopeless), ("d/3.in", PRISON)]);
    symlink("../real.txt", scratch.path("d/1.in")).unwrap();
    fs::set_permissions(scratch.path("real.txt"), fs::Permissions::from_mode(0o640)).unwrap();

    scratch.run("validate 9376 d/1.in").exits(1).prints("byte order mark").prints("--fix");
    scratch.run("validate 9376 d/1.in --lenient").exits(0).complains("byte order mark");
    assert_eq!(scratch.read("d/1.in"), windows);

    let run = scratch.run("validate 9376 d --fix --json").exits(1).prints("exactly two prisoners");
    assert_eq!(run.statuses(), ["d/1.in fixed", "d/2.in invalid", "d/3.in valid"]);
    assert_eq!((scratch.read("real.txt"), scratch.read("d/2.in")), (PRISON.into(), hopeless));
    assert_eq!(scratch.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

fn with_spec(spec: &str) -> Scratch {
    Scratch::with(&[("p/problem.toml", "format = 1\nname = 'P'\n"), ("p/input.spec", spec)])
}

#[test]
fn a_set_of_characters_has_ranges_as_an_alphabet_does() {
    for (condition, valid, invalid) in [
        (r#"count(g, "A-Z") <= 1"#, "a-B-", "BCDE"),
        (r#"count(g, "|-+") == 3"#, "|-+a", "|*+a"),
        (r#"count(g, "+-*") + count(g, "-a") + count(g, "Z-a") == 3"#, "-BBB", "+*BB"),
        (r#"connected(g, blocked: "A-Z")"#, "a-aB", "aBaa"),
        (r#"reaches(g, "a-c", "x-z", blocked: "*")"#, "b-y*", "b*yz"),
    ] {
        let grid = r#"grid g[1][4]: char "a-zA-Z|+*-""#;
        let scratch = with_spec(&format!("{grid}\nrequire {condition}"));
        for (input, status) in [(valid, 0), (invalid, 1)] {
            scratch.write("1.in", format!("{input}\n"));
            scratch.run("validate p 1.in").exits(status);
        }
    }
    let scratch = with_spec("line s: string \"A-Z\" length 1\nrequire count(s, \"Z-A\") == 0");
    scratch.run("validate p -").exits(2).complains("the backward range `Z-A`");
}

#[test]
fn an_input_beyond_the_limits_of_the_spec_is_not_decided() {
    for condition in ["all(i in 1..n: i > 0)", "n * n * n > 0", "prime(n * n) || n > 0"] {
        let scratch = with_spec(&format!("line n: 1..1e18\nrequire {condition}"));
        scratch.write("1.in", "1000000000000000000\n");
        let run = scratch.run("validate p 1.in").exits(2).prints("not decided");
        assert!(!run.stdout.contains("invalid"), "{}", run.stdout);
    }
    let scratch = with_spec("line n: 0..9\nrequire 9 / n > 0");
    scratch.write("1.in", "0\n");
    scratch.run("validate p 1.in").exits(1).prints("divides by zero");
}
