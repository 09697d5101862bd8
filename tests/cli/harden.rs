use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::c;
use crate::grade::verdicts;
use crate::scratch::{Run, Scratch, testdata};
use crate::stress::{array_problem, best_sum, best_sum_with};

const WEAK_PLAN: &str =
    "[[group]]\nname = \"weak\"\ncases = [{ run = \"spec n=5..50 a=1..100\", count = 3 }]";

fn planted() -> Scratch {
    let scratch = array_problem(WEAK_PLAN);
    scratch.write("s/never-negative.c", best_sum("long long", "0"));
    scratch.write("s/overflows.c", best_sum("int", "-2000000000"));
    scratch.write(
        "s/short-array.c",
        best_sum("long long", "-2000000000").replace("i < n;", "i < n && i < 1999;"),
    );
    scratch
}

fn all_fail(run: &Run) -> bool {
    verdicts(run).iter().all(|line| !line.contains(" AC "))
}

fn reasons(json: &Value) -> String {
    json["cases"].as_array().unwrap().iter().map(|case| case["reasons"].to_string()).collect()
}

#[test]
fn planted_bugs_are_caught_with_no_suspect_but_the_mutants() {
    let scratch = planted();
    assert!(verdicts(&scratch.run("grade p s --json")).iter().all(|line| line.contains(" AC ")));
    let before = scratch.tree("p/data");
    let json = scratch.run("harden p --budget 40s --json").exits(0).json();
    let counts = ["caught_by_dataset", "caught_by_new_case"]
        .map(|key| json["mutants"][key].as_u64().unwrap());
    assert!(
        counts.iter().all(|&count| count > 0) && reasons(&json).contains("the bound 2000 of n"),
        "{json}"
    );
    assert_eq!(scratch.tree("p/data"), before);
    assert!(
        scratch
            .read("p/hardened/case-01.desc")
            .contains("for the mutant p/solutions/accepted/a.c:")
    );

    assert!(all_fail(&scratch.run("grade p s --json").exits(0)), "{json}");
    assert_eq!(scratch.read("p/data/weak-01.in").as_bytes(), before["weak-01.in"]);
}

#[test]
fn submissions_that_pass_get_a_case_and_no_file_is_replaced() {
    let scratch = planted();
    scratch.write("s/copy.c", scratch.read("s/overflows.c"));
    scratch.write("s/silent.c", "int main(void) {}");
    scratch.write("more/harden-01.out", "mine");
    let json = scratch.run("harden p s -o more --max-mutants 0 --budget 3m --json").exits(0).json();
    let counts = ["caught_by_dataset", "caught_by_new_case", "no_difference_found"]
        .map(|key| json["programs"][key].as_u64().unwrap());
    assert_eq!(counts, [1, 4, 0], "{json}");
    assert!(
        reasons(&json).contains("WA for s/never-negative.c")
            && !json.to_string().contains("\"reference_is_suspect\":true")
    );
    assert_eq!(scratch.read("more/harden-01.out"), "mine");
    scratch.remove("more/harden-01.out");
    scratch.run("check p more").exits(0);
    assert!(all_fail(&scratch.run("grade p s --tests more --json").exits(0)));
}

#[test]
fn a_majority_against_the_reference_makes_it_suspect() {
    let scratch = array_problem(WEAK_PLAN);
    for author in 0..3 {
        scratch.write(
            format!("s/{author}.c"),
            format!("// {author}\n{}", scratch.read("p/solutions/accepted/a.c")),
        );
    }
    scratch.write("p/solutions/accepted/a.c", best_sum("long long", "0"));
    scratch
        .run("harden p s -o more --max-mutants 0 --budget 3m")
        .exits(0)
        .prints("the reference is suspect");
}

#[test]
#[ignore = "needs g++ and ../shared"]
fn shared_contest_data_is_hardened_from_a_spec_and_one_solution() {
    let (own, tests) = (
        testdata().join("prison-break"),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/prison-break"),
    );
    let scratch = Scratch::with(&[("p/problem.toml", "format = 1\nname = \"P\"\n")]);
    scratch.write("p/input.spec", fs::read(own.join("input.spec")).unwrap());
    scratch.write(
        "p/solutions/accepted/a.cpp",
        fs::read(own.join("solutions/accepted/three_searches.cpp")).unwrap(),
    );
    let grade = |tests: &Path| {
        Run::of(
            scratch.command("grade --json").arg(tests).arg(own.join("solutions/wrong_answer")),
            "",
        )
        .exits(0)
    };
    let let_through: Vec<_> =
        verdicts(&grade(&tests)).into_iter().filter(|line| line.contains(" AC ")).collect();
    assert!(let_through.len() >= 3, "{let_through:?}");

    let json = Run::of(
        scratch.command("harden p -o more --max-cases 15 --budget 40s --json --tests").arg(&tests),
        "",
    )
    .exits(0)
    .json();
    assert!(json["cases"].as_array().unwrap().len() <= 15);
    let after = verdicts(&grade(Path::new("more")));
    assert!(let_through.iter().all(|line| !after.contains(line)), "{after:?}");
}

#[test]
#[ignore = "needs g++"]
fn a_worked_example_with_a_weak_plan_regains_its_strength() {
    let scratch = Scratch::new();
    Run::of(scratch.command("new p --from").arg(testdata().join("road-trips")), "").exits(0);
    let weak = "[[group]]\nname = \"weak\"\ncases = [{ run = \"spec n=5..20 u=path u.shuffle=no w=1..9\", count = 3 }]";
    scratch.write("p/problem.toml", format!("format = 1\nname = \"P\"\n{weak}\n"));
    fs::rename(scratch.path("p/solutions/wrong_answer"), scratch.path("planted")).unwrap();
    for unused in ["samples", "solutions/brute_force", "solutions/time_limit_exceeded"] {
        fs::remove_dir_all(scratch.path("p").join(unused)).unwrap();
    }
    scratch.remove("p/solutions/accepted/peel_leaves.py");
    assert!(
        verdicts(&scratch.run("grade p planted --json")).iter().all(|line| line.contains(" AC "))
    );
    let json = scratch.run("harden p --budget 40s --json").exits(0).json();
    assert!(all_fail(&scratch.run("grade p planted --json").exits(0)), "{json}");
}

#[test]
fn a_subtask_is_strengthened_against_a_program_that_fails_elsewhere() {
    let groups = "[[group]]\nname = \"small\"\npoints = 30\nrequire = \"n <= 9\"\ncases = [\"spec n=9 a=1..9\"]\n\
                  [[group]]\nname = \"large\"\npoints = 70\ncases = [\"spec n=max a=min\"]";
    let scratch = array_problem(groups);
    scratch.write("lucky.c", best_sum("long long", "0"));
    let score =
        || scratch.run("grade p lucky.c --json").exits(0).json()["submissions"][0]["score"].clone();
    assert_eq!(score(), 30.0);
    scratch
        .run("harden p lucky.c --group small --max-mutants 0")
        .exits(0)
        .prints("p/hardened/small/");
    assert_eq!(score(), 0.0);
}

#[test]
fn a_brute_force_that_disagrees_makes_the_reference_suspect() {
    let scratch = array_problem(WEAK_PLAN);
    scratch.write("p/solutions/brute_force/b.c", scratch.read("p/solutions/accepted/a.c"));
    scratch.write("p/solutions/accepted/a.c", best_sum("long long", "0"));
    scratch.run("harden p -o more --max-mutants 0").exits(0).prints("the reference is suspect");
    assert!(scratch.read("more/harden-01.desc").contains("the reference is suspect"));
    scratch.run("harden p -o more --max-mutants 0").exits(0).prints("0 new cases");
}

#[test]
fn a_reference_that_crashes_is_the_first_finding() {
    // The second plan has a case on which it crashes, so that there is no dataset.
    for plan in [WEAK_PLAN, &WEAK_PLAN.replace("5..50", "60..70")] {
        let scratch = array_problem(plan);
        scratch.write("p/solutions/accepted/a.c", best_sum_with("if (n > 55) return 3;"));
        let harden = |options: &str| {
            scratch.run(&format!("harden p -o more --max-mutants 0 {options}")).exits(1)
        };
        let json = harden("--json --junit report.xml").json();
        assert_eq!(
            [&json["ok"], &json["reference_failure"]["verdict"]],
            [&json!(false), &json!("RE")]
        );
        assert_eq!(json["reference_failure"]["input"], format!("56\n{}0\n", "0 ".repeat(55)));
        assert!(scratch.read("report.xml").contains("failures=\"1\""));
        assert!(harden("-q").stdout.starts_with("the reference fails"));
    }
}

#[test]
fn slow_solutions_starve_neither_the_search_nor_a_quick_one() {
    let scratch = array_problem(&format!("time_limit = '60s'\n{WEAK_PLAN}"));
    for (name, statement) in [("time_limit_exceeded/a", "sleep(30);"), ("accepted/b", "sleep(31);")]
    {
        scratch.write(format!("p/solutions/{name}.c"), best_sum_with(statement));
    }
    scratch.write("p/solutions/wrong_answer/z.c", best_sum("long long", "0"));
    scratch.run("gen p").exits(0);
    let json = scratch.run("harden p -j 1 --budget 12s --max-mutants 0 --json").exits(0).json();
    let expected = json!({
        "caught_by_dataset": 0, "caught_by_new_case": 1, "no_difference_found": 0, "left_out": 2
    });
    assert_eq!(json["programs"], expected);
}

#[test]
fn a_suspect_that_never_answers_is_left_out() {
    let scratch = array_problem(WEAK_PLAN);
    scratch.write("p/input.spec", "line n: 5..6\nline a[n]: 1..1");
    scratch.write("p/solutions/brute_force/b.c", best_sum_with("return 1;"));
    let json = scratch.run("harden p --max-mutants 0 --json").exits(0).json();
    assert_eq!(["no_difference_found", "left_out"].map(|key| &json["programs"][key]), [0, 1]);
}

#[test]
fn a_budget_that_ends_before_the_search_is_an_error() {
    let scratch = array_problem(&format!("tool_time_limit = '60s'\n{WEAK_PLAN}"));
    scratch.write("p/solutions/accepted/a.c", best_sum_with("sleep(30);"));
    scratch.run("harden p --budget 2s").exits(2).complains("ran out while the dataset");
    assert!(!scratch.path("p/hardened").exists());
}

#[test]
fn a_group_counts_the_cases_of_all_that_it_depends_on() {
    let scratch = array_problem(
        "[[group]]\nname = 'a'\ncases = ['spec n=3 a=-5']
        [[group]]\nname = 'b'\ndepends_on = ['a']\ncases = ['spec n=3 a=1']
        [[group]]\nname = 'c'\npoints = 9\ndepends_on = ['b']\ncases = ['spec n=3 a=2']",
    );
    scratch.write("lucky.c", best_sum("long long", "0"));
    let json = scratch.run("harden p lucky.c --group c --max-mutants 0 --json").exits(0).json();
    assert_eq!(json["programs"]["caught_by_dataset"], 1);
}

#[test]
fn a_problem_with_its_own_pairs_gets_its_cases_in_hardened() {
    let scratch = array_problem("");
    for (name, text) in
        [("data/1.in", "1\n5\n"), ("data/1.out", "5\n"), ("hardened/case-01.in", "1\n6\n")]
    {
        scratch.write(format!("p/{name}"), text);
    }
    scratch.write("lucky.c", best_sum("long long", "0"));
    scratch.run("harden p lucky.c --max-mutants 0").exits(0).prints("p/hardened/case-02.in");
    assert_eq!(scratch.read("p/hardened/case-01.in"), "1\n6\n");
    assert_eq!(scratch.read("p/data/1.in"), "1\n5\n");
    assert!(all_fail(&scratch.run("grade p lucky.c --json").exits(0)));
}

/// Prints YES if all the values are equal. `more` comes before that.
fn all_equal(more: &str) -> String {
    c::reading(&format!(
        "int first, a, same = 1; scanf(\"%d\", &first);\n\
         for (int i = 1; i < n; i++) {{ scanf(\"%d\", &a); same &= a == first; }}\n\
         {more}\nputs(same ? \"YES\" : \"NO\")"
    ))
}

#[test]
fn a_large_input_with_the_rare_answer_is_kept_as_a_recipe_that_follows_its_bound() {
    let scratch =
        array_problem("[[group]]\nname = 'g'\ncases = ['spec n=max', 'spec n=2 a={min,max}']");
    let spec = |most: u32| format!("line n: 2..{most}\nline a[n]: 1_000_000..9_000_000");
    scratch.write("p/input.spec", spec(3000));
    scratch.write("p/solutions/accepted/a.c", all_equal(""));
    scratch.write("unseen.c", all_equal("if (n > 2500) same = 0;"));
    assert!(!all_fail(&scratch.run("grade p unseen.c --json")));
    let json =
        scratch.run("harden p --max-mutants 0 --max-cases 3 --budget 20s --json").exits(0).json();
    assert!(reasons(&json).contains("the largest input, with answers of the kind `YES`"), "{json}");
    assert!(json["cases"].as_array().unwrap().len() <= 3);
    assert!(scratch.names("p/hardened").iter().any(|name| name.ends_with(".recipe")));
    assert!(scratch.tree("p/hardened").values().all(|text| text.len() < 20_000));
    assert!(all_fail(&scratch.run("grade p unseen.c --json").exits(0)), "{json}");

    scratch.write("p/input.spec", spec(4000));
    scratch.run("gen p").exits(0);
    let data = scratch.tree("p/data");
    assert!(
        data.iter().any(|(name, text)| name.starts_with("hardened") && text.starts_with(b"4000\n"))
    );
}

#[test]
fn a_branch_that_no_case_takes_gets_a_case() {
    let scratch = array_problem(WEAK_PLAN);
    scratch.write("p/solutions/accepted/a.c", best_sum_with("if (n == 3)\n run = 0;"));
    let json = scratch.run("harden p --max-mutants 0 --budget 20s --json").exits(0).json();
    assert!(reasons(&json).contains("no case reached p/solutions/accepted/a.c:9"), "{json}");
}

#[test]
fn a_stored_recipe_has_its_own_seed_and_a_faulty_one_is_named() {
    let scratch = array_problem(WEAK_PLAN);
    let store = |text: &str| scratch.write("p/hardened/case-01.recipe", text);
    store("format = 1\nrecipe = 'spec n=9'\nseed = 7\n");
    scratch.run("gen p --seed 3").exits(0);
    let printed = scratch.run("gen p spec n=9 --seed 7").exits(0).stdout;
    assert_eq!(scratch.read("p/data/hardened-01.in"), printed);
    for (text, message) in [
        ("format = 2", "expected format 1"),
        ("format = 1\nrecipe = 'spec n={1,2}'", "expected one recipe"),
        ("format = 1\nrecipe = 'spec n=2001'", "edit the recipe"),
    ] {
        store(text);
        scratch.run("gen p").exits(2).complains("case-01.recipe").complains(message);
    }
}

#[test]
fn surviving_mutants_are_listed_and_a_language_without_any_is_named() {
    let scratch = array_problem("");
    scratch.write("p/input.spec", "line n: 1..9");
    scratch.write(
        "p/solutions/accepted/a.c",
        c::reading("\nif (n > 50) n = 0;\nprintf(\"%d\\n\", n)"),
    );
    scratch
        .run("harden p")
        .exits(0)
        .prints("mutants survive")
        .prints("p/solutions/accepted/a.c:9: ");
    let json = scratch.run("harden p --json").exits(0).json();
    assert_eq!(json["survivors"].as_array().unwrap().len(), json["mutants"]["no_difference_found"]);

    let table = "format = 1\n[languages.shell]\nextensions = ['sh']\ntools = ['bash']\nsource = 'main.sh'\nrun = ['{tool}', '{program}/main.sh']\n";
    scratch.write("shell.toml", table);
    scratch.remove("p/solutions/accepted/a.c");
    scratch.write("p/solutions/accepted/a.sh", "read n; echo $n");
    scratch.run("harden p --languages-file shell.toml").exits(0).complains("a.sh has no mutants");
}
