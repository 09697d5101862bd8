//! Scores, solutions and metadata that a judge would read in another way than caseforge.

use super::{MODERN, ONE_GROUP, SUBTASKS, assert_has, assert_refused, export, typed_problem};
use crate::scratch::Scratch;

fn group(name: &str, rest: &str) -> String {
    format!("[[group]]\nname = \"{name}\"\ncases = [\"{name}/\"]\n{rest}\n")
}

#[test]
fn hydro_runs_a_subtask_without_points_and_gives_it_none() {
    let scratch = typed_problem("checker = \"lines\"", &group("b", "points = 100"));
    export(&scratch, "hydro");
    // Its own comparison is not `lines`.
    let checker = "checker_type: testlib\nchecker: checker.cc.cc17o2\n";
    assert_has(&scratch.read("out/config.yaml"), &["# sample\n  score: 0\n  type: sum\n", checker]);

    let scratch = typed_problem("", &group("b", "points = 5\nscoring = \"sum\""));
    export(&scratch, "hydro");
    let sample = "# sample\n  score: 0.000000001\n  type: sum\n";
    assert_has(&scratch.read("out/config.yaml"), &[sample, "b-02.out, score: 2.5}"]);
}

#[test]
fn dmoj_loses_no_group_to_one_without_points() {
    let groups = group("a", "points = 1\ndepends_on = [\"sample\"]") + &group("c", "points = 2");
    let scratch = typed_problem("", &groups);
    export(&scratch, "dmoj");
    let init = scratch.read("out/init.yml");
    let sample = "  batched:\n  - {in: sample-01.in, out: sample-01.out}\n";
    assert_has(&init, &[&format!("test_cases:\n- points: 1  # a\n{sample}"), "binary_data: true"]);
    assert!(init.ends_with(&format!("# sample\n{sample}")), "{init}");
}

#[test]
#[ignore = "needs Python"]
fn a_partly_right_case_caps_the_groups_that_depend_on_it() {
    let with_checker = |groups: &str| {
        let scratch = typed_problem("checker = \"j.py\"", groups);
        scratch.write("p/j.py", "pass\n");
        scratch
    };
    let scratch = with_checker(
        &(group("a", "points = 40") + &group("c", "points = 60\ndepends_on = [\"a\"]")),
    );
    for (format, file) in [("hydro", "config.yaml"), ("dmoj", "init.yml")] {
        export(&scratch, format);
        let text = scratch.read(&format!("out/{file}"));
        assert_eq!(text.matches("a-01.in").count(), 2, "{text}");
        assert!(!text.contains("if:") && !text.contains("dependencies"), "{text}");
    }
    export(&scratch, MODERN);
    let settings = scratch.read("out/data/secret/c/test_group.yaml");
    assert!(settings.ends_with("max_score: 60\nscore_aggregation: min\n"), "{settings}");
    assert_has(&scratch.read("out/data/secret/c/needs-a/a-01.yaml"), &["[\"--group\",\"a\"]"]);
    assert_has(&scratch.read("out/data/sample/test_group.yaml"), &["[\"pass-fail\"]"]);

    let scratch = with_checker(SUBTASKS);
    for format in [MODERN, "hydro", "dmoj", "cms"] {
        assert_refused(&scratch, format, "cap the sum of the group `each`");
    }
    export(&scratch, "kattis");
}

#[test]
fn kattis_tells_its_own_comparison_each_groups_flags() {
    let checker = "checker = { program = \"caseless\", groups.c.program = \"tokens\" }";
    let scratch = typed_problem(checker, &(group("a", "") + &group("c", "")));
    for (format, file) in [("kattis", "testdata.yaml"), (MODERN, "test_group.yaml")] {
        export(&scratch, format);
        let files = [
            "problem.yaml".into(),
            format!("data/secret/a/{file}"),
            format!("data/secret/c/{file}"),
        ];
        let is_sensitive =
            files.map(|it| scratch.read(&format!("out/{it}")).contains("case_sensitive"));
        assert_eq!(is_sensitive, [false, false, true], "{format}");
    }
    assert_refused(&scratch, "flat", "`caseless` or `tokens`");
}

#[test]
fn luogu_gets_the_checker_the_limits_and_the_points() {
    let groups = group("b", "points = 40\nscoring = \"sum\"")
        + &group("c", "points = 60\ndepends_on = [\"b\"]");
    let scratch = typed_problem("", &groups);
    assert_has(
        &export(&scratch, "luogu"),
        &["Special Judge", "1 (b) by the sum, 2 (c) by the minimum"],
    );
    assert_eq!(scratch.names("out")[11..], ["6.out", "checker.cpp", "config.yml"]);
    let limits = "timeLimit: 2000\n  memoryLimit: 262144\n";
    assert_has(
        &scratch.read("out/config.yml"),
        &[
            &format!("3.in:\n  {limits}  score: 20\n  subtaskId: 1\n"),
            &format!("4.in:\n  {limits}  score: 60\n"),
        ],
    );
    assert_eq!(scratch.read("out/4.in"), "3\n");
    assert_refused(&typed_problem("", SUBTASKS), "luogu", "the group `each`");
}

#[test]
fn every_solution_is_carried_where_the_judge_finds_it() {
    let scratch = typed_problem("", ONE_GROUP);
    for (name, text) in [
        ("wrong_answer/fast.py", "def f(): return 0\nif __name__ == '__main__':\n    print(f())\n"),
        ("wrong_answer/user.py", "import fast\nprint(fast.f())\n"),
        ("rejected/odd.c", "int main() {}\n"),
    ] {
        scratch.write(format!("p/solutions/{name}"), text);
    }
    assert!(!export(&scratch, MODERN).contains("left out"));
    let wrong =
        ["fast.py", "user/__main__.py", "user/fast.py"].map(|it| format!("wrong_answer/{it}"));
    assert_eq!(scratch.names("out/submissions"), [&["rejected/odd.c".into()], &wrong[..]].concat());

    scratch.run("export p --to domjudge -o d.zip").exits(0);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(scratch.path("d.zip")).unwrap()).unwrap();
    assert!(zip.by_name("submissions/wrong_answer/user/").unwrap().is_dir());
    let details: serde_json::Value =
        serde_json::from_reader(zip.by_name("submissions.json").unwrap()).unwrap();
    assert_eq!(details["submissions/wrong_answer/user/"]["entry_point"], "__main__.py");
}

fn uuid(scratch: &Scratch) -> String {
    export(scratch, MODERN);
    let settings = scratch.read("out/problem.yaml");
    settings.lines().find_map(|line| line.strip_prefix("uuid: ")).unwrap().into()
}

#[test]
fn a_uuid_follows_the_problem_and_not_its_title_or_its_cases() {
    let (first, second) = (typed_problem("", ONE_GROUP), typed_problem("", ONE_GROUP));
    let original = uuid(&first);
    second.remove("p/a/x.in");
    second.remove("p/a/x.out");
    second.write("p/a/new.in", "9\n");
    second.write("p/a/new.out", "90\n");
    assert_eq!(uuid(&second), original);
    for (name, text) in [("input.spec", "line m: 1..99\n"), ("samples/s.out", "11\n")] {
        let other = typed_problem("", ONE_GROUP);
        other.write(format!("p/{name}"), text);
        assert_ne!(uuid(&other), original);
    }
}

#[test]
fn kattis_gets_the_credits_and_a_statement_without_its_title() {
    let about = "[about]\nuuid = \"8ee7605a-1b3c-4d5e-8f90-123456789abc\"\nlicense = \"cc by\"\n\
        credits.authors = [\"Ada\", \"Bo\"]\nsource = [{ name = \"Cup\", url = \"https://cup.example\" }]\n\
        constants.most = 9\n";
    let scratch = typed_problem(about, ONE_GROUP);
    scratch.write("p/statement.md", "# Sum\n\nAdd.\n");
    assert_eq!(uuid(&scratch), "8ee7605a-1b3c-4d5e-8f90-123456789abc");
    let keys = [
        "license: \"cc by\"",
        "credits: {\"authors\":[\"Ada\",\"Bo\"]}",
        "constants: {\"most\":9}",
    ];
    assert_has(&scratch.read("out/problem.yaml"), &keys);
    assert_eq!(scratch.read("out/statement/problem.en.md"), "Add.\n");

    export(&scratch, "kattis");
    let keys = ["author: \"Ada, Bo\"", "source: \"Cup\"", "source_url: \"https://cup.example\""];
    assert_has(&scratch.read("out/problem.yaml"), &keys);

    scratch.write("p/solutions/wrong_answer/a.c", "int most, a[1][1] = {{most}};\n");
    assert_refused(&scratch, MODERN, "{{most}}");
}
