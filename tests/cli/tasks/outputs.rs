use super::{assert_not_exported, problem, verdicts};
use crate::c::printing;

#[test]
fn each_folder_of_outputs_is_a_submission() {
    let scratch =
        problem("output_only = true", &[("p/solutions/accepted/a.c", &printing("2 * n"))]);
    for (name, text) in [
        ("1/sample-01.out", "2\n"),
        ("1/g-01.txt", "\u{FEFF}6\r\n"),
        ("1/output_002.txt", "14"),
        ("1/solver.c", "what made them"),
        ("2/sample-01.out", "3\n"),
        ("3/sample-01.out", "2\n"),
    ] {
        scratch.write(format!("s/{name}"), text);
    }
    scratch.run("gen p").exits(0);
    std::os::unix::fs::symlink(scratch.path("p/data/g-01.out"), scratch.path("s/3/g-01.out"))
        .unwrap();
    let found = verdicts(&scratch, "p s");
    assert!(found.len() == 3 && found[0] == "AC" && found[1].starts_with("WA"), "{found:?}");
    assert_eq!(found[2], "WA expected g-01.out, found no such file");
    scratch.write("t/good/sample-01.out", "2\n");
    scratch.write("t/typo/A.OUT", "2\n");
    std::os::unix::fs::symlink(scratch.path("p/data"), scratch.path("t/linked")).unwrap();
    for arguments in ["p t", "p t/good t/linked t/typo"] {
        let report = scratch.run(&format!("grade {arguments} --json")).json();
        assert_eq!(report["submissions"].as_array().unwrap().len(), 1, "{report}");
        let skipped = report["skipped"].to_string();
        assert!(skipped.contains("t/typo/A.OUT") && skipped.contains("behind one"), "{skipped}");
    }
    scratch.run("grade p s --html r.html --csv r.csv --results r").exits(0).prints("s/1");
    scratch.run("grade p s --shard 1/2").exits(2).complains("one machine");
    assert_eq!(verdicts(&scratch, "p p/solutions"), ["AC"]);

    assert_not_exported(&scratch, &["flat", "kattis", "dmoj", "hydro", "luogu"], "output-only");
    scratch.run("export p --to cms -o cms").exits(0);
    assert!(scratch.read("cms/task.yaml").contains("output_only: true\n"));
    scratch.run("export p --to kattis --kattis-version 2025-09 -o k").exits(0);
    scratch.run("import k -o q").exits(0);
    assert!(scratch.read("q/problem.toml").contains("output_only = true"));
}
