use super::{assert_not_exported, problem, verdicts};
use crate::c::{main_of, printing};
use crate::scratch::Scratch;

fn writing(expression: &str) -> String {
    main_of(&format!(
        r#"int n = number_in("x.in"); puts("noise"); fprintf(fopen("x.out", "w"), "%d\n", {expression})"#
    ))
}

fn with_files() -> Scratch {
    let keys = "input_file = 'x.in'\noutput_file = 'x.out'";
    problem(keys, &[("p/solutions/accepted/a.c", &writing("2 * n"))])
}

#[test]
fn only_the_named_files_count() {
    let scratch = with_files();
    scratch.write("s/1.c", writing("n + n"));
    scratch.write("s/2.c", printing("2 * n"));
    scratch.write("s/3.c", writing("getchar() == EOF ? 2 * n : 0"));
    let none = "WA expected the output in x.out, found no such file";
    assert_eq!(verdicts(&scratch, "p s"), ["AC", none, "AC"]);
    assert_eq!(scratch.read("p/data/g-02.out"), "14\n");
    scratch.write("late.c", writing("n < 60 ? 2 * n : 0"));
    let report = scratch.run("stress p late.c --json").exits(1).json();
    assert_eq!([&report["found"]["input"], &report["found"]["output"]], ["60\n", "0\n"]);

    scratch.write("p/solutions/accepted/a.c", printing("2 * n"));
    scratch.run("gen p").exits(2).prints("x.out");
}

#[test]
fn the_names_are_carried_or_refused() {
    let scratch = with_files();
    assert_not_exported(&scratch, &["flat", "kattis", "domjudge", "dmoj", "luogu"], "files");
    scratch.run("export p --to cms -o cms").exits(0);
    assert!(scratch.read("cms/task.yaml").contains("infile: \"x.in\"\noutfile: \"x.out\"\n"));
    scratch.run("export p --to hydro -o hydro").exits(0);
    assert!(scratch.read("hydro/config.yaml").contains("filename: \"x\"\n"));

    let manifest = r#"<problem><judging input-file="x.in" output-file="x.out">
        <testset name="tests"><tests><test/></tests></testset></judging></problem>"#;
    for (name, text) in [("problem.xml", manifest), ("tests/01", "4\n"), ("tests/01.a", "8\n")] {
        scratch.write(format!("k/{name}"), text);
    }
    scratch.run("import k -o q").exits(0);
    assert_eq!(verdicts(&scratch, "q p/solutions"), ["AC"]);
}
