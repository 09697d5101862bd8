//! Loose pairs, and problems with neither a validator nor a reference.

use super::{assert_has, grade, import, listed, with_package};
use crate::c;

#[test]
fn pairs_are_found_under_every_usual_name() {
    for names in [
        ["N.in", "N.out"],
        ["N.IN", "N.ANS"],
        ["N", "N.a"],
        ["N.in", "N.a"],
        ["inputN.txt", "outputN.txt"],
        ["input/inputN.txt", "output/outputN.txt"],
        ["in/N.txt", "out/N.txt"],
        ["wrapper/sum.in.N", "wrapper/sum.out.N"],
        ["N.in.txt", "N.out.txt"],
    ] {
        let scratch = with_package(&[]);
        for number in ["10", "2"] {
            let [input, answer] = names
                .map(|name| format!("package/{}", name.replace("N.", "#.").replace(".N", ".#")));
            let [input, answer] =
                [input, answer].map(|name| name.replace("/N", "/#").replace('#', number));
            scratch.write(input, format!("{number}\n"));
            scratch.write(answer, format!("-{number}\n"));
        }
        import(&scratch);
        assert_eq!(listed(&scratch), ["main-01 2 -2", "main-02 10 -10"], "{names:?}");
    }
}

#[test]
fn sets_with_the_same_numbers_are_never_mixed() {
    let scratch = with_package(&[
        ("1.in", "1\n"),
        ("1.out", "-1\n"),
        ("input/1.txt", "2\n"),
        ("answers/1.txt", "-2\n"),
        ("2.in.txt", "3\n"),
        ("2.out", "-3\n"),
        ("samples/2.in.txt", "4\n"),
        ("samples/2.out.txt", "-4\n"),
    ]);
    import(&scratch);
    assert_eq!(
        listed(&scratch),
        ["sample-01 4 -4", "main-01 2 -2", "main-02 1 -1", "main-03 3 -3"]
    );
    scratch.write("package/in/1.txt", "5\n");
    scratch.run("import package -o q").exits(2).complains("both the input of the test 1");
}

#[test]
fn files_from_windows_give_the_clean_files_result() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let forms: [fn(&str) -> _; 3] =
        [|text| text.into(), |text| format!("\u{FEFF}{text}").into(), utf16];
    let scratch = with_package(&[]);
    for (form, number) in forms.iter().zip(1..) {
        scratch.write(format!("package/{number}.in"), form(&format!("ab{number}\r\n")));
        scratch.write(format!("package/{number}.out"), form("4\r\n"));
    }
    let length = "int n = 0; while (getchar() != EOF) n++; printf(\"%d\", n);";
    scratch.write("length.c", c::main_of(length));
    import(&scratch);
    assert_eq!(grade(&scratch, "p length.c").0, ["length.c AC 100"]);
    scratch.run("export p --to hydro -o out").exits(0);
    for (number, (name, pair)) in (1..).zip(super::pairs(&scratch, "p")) {
        assert_eq!(pair, [format!("ab{number}\n"), "4\n".into()]);
        assert_eq!(scratch.read(&format!("out/{name}.in")), pair[0]);
    }
}

#[test]
fn a_checker_among_the_pairs_is_taken_or_named() {
    let scratch =
        with_package(&[("1.in", "1\n"), ("1.out", "2\n"), ("checker.cpp", "int main() {}")]);
    scratch.run("import package -o p").exits(2).complains("checker.cpp: this may decide verdicts");
    scratch.write("package/checker.cpp", "#include \"testlib.h\"");
    import(&scratch);
    assert_has(&scratch.read("p/problem.toml"), &["checker/checker.cpp"]);
}

#[test]
fn samples_and_folders_are_groups_and_strays_are_listed() {
    let scratch = with_package(&[
        ("sample1.in", "1 \r\n"),
        ("sample1.out", "2\r\n"),
        ("big cases/a.in", "3\n"),
        ("big cases/a.ans", "4\n"),
        ("big cases/a.out", "a program's\n"),
        ("alone.in", "5\n"),
        ("orphan.out", "6\n"),
    ]);
    let notes = import(&scratch);
    assert_has(
        &notes,
        &["without an answer: alone.in", "orphan.out", "big cases/a.out", "time limit of 2s"],
    );
    assert_eq!(
        [scratch.read("p/samples/sample1.in"), scratch.read("p/samples/sample1.ans")],
        ["1 \r\n", "2\r\n"]
    );
    assert_eq!(listed(&scratch), ["sample-01 1 2", "big-cases-01 3 4"]);
}

#[test]
fn check_does_what_it_can_without_a_validator_or_a_reference() {
    let scratch = with_package(&[("1.in", "1\n"), ("1.out", "2\n")]);
    import(&scratch);
    for command in ["gen p", "check p"] {
        scratch.run(command).exits(0).complains("any input passes").complains("no reference");
    }
    scratch.run("validate p").exits(2).complains("name a `validator`");
    scratch.write("p/data/main-01.out", "3\n");
    scratch.run("check p").exits(1).prints("differs from dataset.json");
}

#[test]
fn loose_pairs_can_be_graded() {
    let scratch = with_package(&[("1.in", "1\n"), ("1.out", "2\n")]);
    scratch.write("s/right.c", c::printing("2"));
    scratch.write("s/wrong.c", c::printing("3"));
    scratch.run("import package -o p --time-limit 500ms").exits(0);
    assert_has(&scratch.read("p/problem.toml"), &["time_limit = \"0.5s\""]);
    assert_eq!(grade(&scratch, "p s").0, ["right.c AC 100", "wrong.c WA 0"]);
}
