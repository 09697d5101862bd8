//! Pairs that `gen` did not write.

use super::{PLAN, case_names, problem};
use crate::grade::{doubling, program};

const USES: [&str; 4] = [
    "grade p right.c",
    "grade p right.c --tests p/data",
    "grade p/data right.c",
    "export p --to flat -o out",
];

#[test]
fn a_stray_pair_is_checked_before_it_is_used() {
    let scratch = problem(PLAN);
    scratch.run("gen p").exits(0);
    for (input, answer, words) in
        [("7\n", "15\n", "stray.out:1:1: wrong answer"), ("1001\n", "2002\n", "stray.in:1:1")]
    {
        scratch.write("p/data/stray.in", input);
        scratch.write("p/data/stray.out", answer);
        USES.iter().for_each(|line| drop(scratch.run(line).exits(2).complains(words)));
        assert!(!scratch.path("out").exists());
    }
    scratch.write("p/data/stray.in", "7\n");
    scratch.write("p/data/stray.out", "14\n");
    assert_eq!(case_names(&scratch, USES[0]), ["g-01", "g-02", "g-03", "stray"]);

    // What was right for one reference is not remembered as right for another.
    scratch.write("p/solutions/accepted/main.c", program("if (n == 7) n++"));
    scratch.run(USES[0]).exits(2).complains("stray.out:1:1: wrong answer");
}

#[test]
fn two_answers_that_differ_are_an_error() {
    let scratch = problem(PLAN);
    scratch.run("gen p").exits(0);
    scratch.write("p/data/g-02.ans", "5\n");
    USES.iter().for_each(|line| {
        drop(scratch.run(line).exits(2).complains("differs from p/data/g-02.ans"))
    });
    scratch.write("p/data/g-02.ans", "4\r\n");
    scratch.run(USES[0]).exits(0);

    scratch.write("p/samples/1.in", "4\n");
    scratch.write("p/samples/1.ans", "8\n");
    scratch.write("p/samples/1.out", "9\n");
    scratch.run("gen p").exits(2).prints("differs from p/samples/1.ans");

    let plain = doubling(1);
    plain.write("t/1.ans", "3\n");
    plain.write("a.c", program(""));
    plain.run("grade t a.c").exits(2).complains("differs from t/1.ans");
}

#[test]
fn a_problem_with_its_own_pairs_uses_its_samples_and_hardened_cases_too() {
    let scratch = problem("");
    scratch.write("p/data/1.in", "1\n");
    scratch.write("p/data/1.out", "2\n");
    scratch.write("p/samples/a.in", "5\n");
    scratch.write("p/hardened/found.in", "900\n");
    for grade in &USES[..3] {
        assert_eq!(case_names(&scratch, grade), ["sample-01", "1", "hardened-01"]);
    }
    scratch.run(USES[3]).exits(0);
    assert_eq!(
        ["out/1.out", "out/2.out", "out/3.out"].map(|it| scratch.read(it)),
        ["10\n", "2\n", "1800\n"]
    );
    assert_eq!(scratch.names("p/data"), ["1.in", "1.out"]);
    scratch.write("p/samples/a.out", "11\n");
    scratch.run("check p").exits(1).prints("samples/a.out");
}

#[test]
fn a_case_that_would_be_passed_over_is_an_error() {
    for (name, words) in [("2.in.txt", "expected the name 2.in"), ("input2.txt", "to end in `.in`")]
    {
        let scratch = problem(PLAN);
        scratch.write(format!("p/samples/{name}"), "4\n");
        scratch.run("gen p").exits(2).complains(name).complains(words);
    }
    let plain = doubling(1);
    plain.write("t/2.in.txt", "2\n");
    plain.write("a.c", program(""));
    plain.run("grade t a.c").exits(2).complains("expected the name 2.in");
}

#[test]
fn a_generator_that_writes_files_is_refused() {
    let scratch = problem("[[group]]\nname = \"g\"\ncases = [\"g.c\"]");
    scratch.remove("p/input.spec");
    let more = r#"fputs("6\n", fopen("z", "w")); puts("done");"#;
    for (name, rest) in [("1", ""), ("sum1.in", "puts(\"1 written\");"), ("1", more)] {
        let write = format!(r#"fputs("5\n", fopen("{name}", "w"));"#);
        scratch.write("p/g.c", format!("#include <stdio.h>\nint main(void) {{ {write} {rest} }}"));
        scratch.run("gen p").exits(2).prints(&format!("it wrote the file {name}"));
    }
}

#[test]
fn without_a_reference_an_edited_answer_is_refused() {
    let scratch = problem("[[group]]\nname = \"g\"\ncases = [\"t/\"]");
    scratch.remove("p/solutions/accepted/main.c");
    scratch.write("p/t/1.in", "1\n");
    scratch.write("p/t/1.ans", "2\n");
    scratch.run("gen p -o t").exits(0);
    scratch.run("grade p right.c --tests t").exits(0).complains("no reference solution");
    scratch.write("t/g-01.out", "3\n");
    scratch.run("grade p right.c --tests t").exits(2).complains("differs from dataset.json");
}
