use super::{MODERN, ONE_GROUP, SUBTASKS, assert_has, assert_refused, export, typed_problem};

#[test]
fn flat_holds_the_pairs_in_order_and_names_what_is_lost() {
    let scratch = typed_problem("checker = \"floats 1e-3\"", SUBTASKS);
    assert_refused(&scratch, "flat", "would change verdicts");
    let warnings = export(&scratch, "flat --pairs-only");
    assert_has(
        &warnings,
        &["2s and 256MiB", "floats abs=1e-3", "each is 3..4 (30 points, summed, needs small)"],
    );
    assert_eq!(scratch.names("out").len(), 10);
    for number in 1..=5 {
        assert_eq!(scratch.read(&format!("out/{number}.in")), format!("{number}\n"));
        assert_eq!(scratch.read(&format!("out/{number}.out")), format!("{number}0\n"));
    }
    export(&scratch, "flat --pairs-only --pad 3");
    assert_eq!(scratch.names("out")[..2], ["001.in", "001.out"]);
    scratch.run("export p --to cms --pad 3 -o other").exits(2);
}

#[test]
fn kattis_keeps_the_order_the_points_and_the_dependencies() {
    let scratch = typed_problem("time_limit = \"1500ms\"", SUBTASKS);
    scratch.write("p/statement.md", "![](map.png)");
    scratch.write("p/map.png", "picture");
    scratch.write("p/solutions/wrong_answer/a+b.py", "import helper\n");
    scratch.write("p/solutions/wrong_answer/helper.py", "ZERO = 0\n");
    assert_has(&export(&scratch, "kattis"), &["no time limit", "accepted solution"]);
    assert_has(
        &scratch.read("out/problem.yaml"),
        &[r#"name: "A \"B\": C""#, "type: scoring", "case_sensitive"],
    );
    assert_has(
        &scratch.read("out/data/secret/2-each/own/testdata.yaml"),
        &["avg", "accept_score: 30", "--group each"],
    );
    assert_eq!(scratch.read("out/data/secret/3-full/needs-small/small-01.ans"), "20\n");
    assert_eq!(scratch.names("out/problem_statement"), ["map.png", "problem.en.tex"]);
    let solution = "partially_accepted/wrong_answer-a_b";
    assert_eq!(
        scratch.names("out/submissions"),
        ["helper", "main"].map(|file| format!("{solution}/{file}.py"))
    );

    export(&scratch, MODERN);
    assert_has(&scratch.read("out/problem.yaml"), &["2025-09", "time_limit: 1.5"]);
    let needs = r#"require_pass: ["secret/1-small","secret/3-all-of-each"]"#;
    assert_has(
        &scratch.read("out/data/secret/4-full/test_group.yaml"),
        &["max_score: 50", needs, "case_sensitive"],
    );
    // `require_pass` may name only a pass-fail group.
    assert_has(
        &scratch.read("out/data/secret/3-all-of-each/test_group.yaml"),
        &["max_score: 0\nscore_aggregation: pass-fail\n", "--group\",\"each"],
    );
    assert_eq!(scratch.read("out/data/secret/3-all-of-each/each-02.ans"), "40\n");
    assert_eq!(scratch.names("out/submissions/wrong_answer/a_b"), ["__main__.py", "helper.py"]);

    assert_has(&export(&scratch, "domjudge"), &["no points"]);
    assert_has(&scratch.read("out/domjudge-problem.ini"), &["timelimit = 1.5"]);
    assert_eq!(scratch.names("out/data").iter().filter(|name| name.ends_with(".in")).count(), 5);
}

#[test]
fn kattis_uses_its_own_comparison_only_where_that_means_the_same() {
    let checkers = ["tokens", "caseless", "lines", "exact", "floats 1e-6", "floats 1e-6 integers"];
    for (place, checker) in checkers.into_iter().enumerate() {
        let scratch = typed_problem(&format!("checker = \"{checker}\""), ONE_GROUP);
        export(&scratch, "kattis");
        let settings = scratch.read("out/problem.yaml");
        assert_eq!(settings.contains("case_sensitive"), place == 0, "{checker}");
        assert_eq!(settings.contains("validation: custom"), place > 1, "{checker}");
        assert_eq!(scratch.path("out/output_validators/checker/checker.cpp").exists(), place > 1);
    }
}

#[test]
fn judges_with_numbered_subtasks_get_the_same_scoring() {
    let scratch = typed_problem("memory_limit = \"64MiB\"", SUBTASKS);
    assert_has(&export(&scratch, "dmoj"), &["2s and 64MiB"]);
    let init = scratch.read("out/init.yml");
    assert_has(
        &init,
        &["15  # each\n  dependencies: [1]\n", "50  # full\n  dependencies: [1, 2, 3]\n"],
    );
    assert!(
        init.ends_with("0  # sample\n  batched:\n  - {in: sample-01.in, out: sample-01.out}\n")
    );

    assert_eq!(export(&scratch, "hydro"), "");
    let each = "id: 3  # each\n  score: 30\n  type: sum\n  if: [2]\n";
    assert_has(
        &scratch.read("out/config.yaml"),
        &["time: 2000ms\nmemory: 64m\n", each, "if: [2, 3]"],
    );

    assert_has(&export(&scratch, "cms"), &["make -C check", "statement.pdf"]);
    let scores = [
        "[15, \"^(001|003)$\"]",
        "[50, \"^(001|002|003|004)$\"]",
        "n_input: 5",
        "score_precision: 6",
        "infile: \"\"",
    ];
    assert_has(&scratch.read("out/task.yaml"), &scores);
    assert_eq!(scratch.read("out/output/output4.txt"), "50\n");
}

#[test]
fn what_a_judge_cannot_run_is_refused() {
    let with_roles = |roles: &str| {
        // Without a plan, the pairs in data/ are taken as they are, so nothing is compiled.
        let scratch = typed_problem(roles, "");
        for name in ["data/1.in", "data/1.out", "j.py", "J.java"] {
            scratch.write(format!("p/{name}"), "1\n");
        }
        scratch
    };
    for (roles, format, why) in [
        ("interactor = \"j.py\"", "flat", "interactive"),
        ("interactor = \"j.py\"\nchecker = \"j.py\"", "hydro", "no checker after an interactor"),
        ("checker = \"J.java\"", "kattis", "only a C++ or Python program"),
    ] {
        let scratch = with_roles(roles);
        scratch.run(&format!("export p --to {format} -o out")).exits(2).complains(why);
        assert!(!scratch.path("out").exists());
    }
    let scratch = with_roles(
        "checker = { program = \"J.java\", protocol = \"kattis\", arguments = [\"x\"] }",
    );
    export(&scratch, "kattis");
    assert_has(&scratch.read("out/problem.yaml"), &["validator_flags: \"x\""]);
}
