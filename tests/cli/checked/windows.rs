//! A file that was saved on Windows gives the clean file's result, with no spec to say so.

use super::case_names;
use crate::scratch::Scratch;

const COUNT_BYTES: &str = "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() != EOF) n++; printf(\"%d\\n\", n); }";

const SAVED: [&[u8]; 3] = [b"abc\r\n", b"\xEF\xBB\xBFabc\n", b"\xFF\xFEa\0b\0c\0\r\0\n\0"];

fn without_spec(settings: &str) -> Scratch {
    Scratch::with(&[
        ("p/problem.toml", &format!("format = 1\nname = \"P\"\n{settings}\n")),
        ("p/solutions/accepted/count.c", COUNT_BYTES),
        ("count.c", COUNT_BYTES),
    ])
}

#[test]
fn typed_inputs_are_stored_and_solved_clean() {
    let scratch = without_spec("[[group]]\nname = \"g\"\ncases = [\"typed/\"]");
    for saved in SAVED {
        scratch.write("p/typed/1.in", saved);
        scratch.run("gen p").exits(0);
        assert_eq!(
            ["p/data/g-01.in", "p/data/g-01.out"].map(|it| scratch.read(it)),
            ["abc\n", "4\n"]
        );
        scratch.write("1.in", saved);
        scratch.run("solve p 1.in").exits(0);
        assert_eq!(scratch.read("1.out"), "4\n");
        scratch.run("check p 1.in").exits(1).prints("--fix");
        scratch.run("validate p 1.in --fix").exits(0);
        assert_eq!(scratch.read("1.in"), "abc\n");
    }
}

#[test]
fn a_setter_s_own_pairs_are_graded_and_exported_clean_and_stay_as_they_are() {
    for saved in SAVED {
        let scratch = without_spec("");
        for folder in ["p/data", "plain"] {
            scratch.write(format!("{folder}/1.in"), saved);
            scratch.write(format!("{folder}/1.out"), "\u{FEFF}4\r\n");
        }
        let before = scratch.tree("p");
        for folder in ["p", "plain"] {
            assert_eq!(case_names(&scratch, &format!("grade {folder} count.c")), ["1"]);
        }
        scratch.run("export p --to flat -o out").exits(0);
        assert_eq!(["out/1.in", "out/1.out"].map(|it| scratch.read(it)), ["abc\n", "4\n"]);
        assert_eq!(scratch.tree("p"), before);
    }
}

#[test]
fn the_fix_is_the_least_change_that_the_validator_accepts() {
    // Three lines, without CR.
    let validator = "#include <stdio.h>\nint main(void) { int c, lines = 0; \
        while ((c = getchar()) != EOF) lines += c == '\\n' ? 1 : c == '\\r' ? 9 : 0; return lines != 3; }";
    let scratch = without_spec("validator = \"v.c\"\n[[group]]\nname = \"g\"\ncases = [\"1.in\"]");
    scratch.write("p/v.c", validator);
    scratch.write("p/1.in", "ab  \r\n   \r\ncd\r\n\r\n");
    scratch.run("gen p").exits(0);
    scratch.run("validate p p/1.in --fix").exits(0);
    assert_eq!(["p/data/g-01.in", "p/1.in"].map(|it| scratch.read(it)), ["ab  \n   \ncd\n"; 2]);
}

#[test]
fn a_reference_that_prints_crlf_passes_a_checker_that_compares_bytes() {
    let scratch = without_spec("checker = \"c.c\"\n[[group]]\nname = \"g\"\ncases = [\"1.in\"]");
    let compare = "FILE *a = fopen(v[2], \"r\"), *b = fopen(v[3], \"r\"); \
        do if ((c = getc(a)) != getc(b)) return 1; while (c != EOF);";
    scratch
        .write("p/c.c", format!("#include <stdio.h>\nint main(int c, char **v) {{ {compare} }}"));
    scratch.write("p/1.in", "a\n");
    scratch.write("p/solutions/accepted/count.c", COUNT_BYTES.replace("%d", "%d\\r"));
    assert_eq!(case_names(&scratch, "grade p p/solutions --fresh"), ["g-01"]);
}
