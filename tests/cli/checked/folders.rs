//! Whose rules a folder is judged by, and whose results it holds.

use super::{PLAN, case_names, problem, write_manifest};
use crate::grade::{doubling, program};

const REAL: &str = "printf(\"%d.0000001\\n\", 2 * n); return 0";

#[test]
fn a_dataset_is_judged_by_its_problem_s_rules() {
    let rules = "time_limit = \"7s\"\nchecker = \"floats 1e-3 integers\"";
    let scratch = problem(&format!("{rules}\n{PLAN}"));
    scratch.write("real.c", program(REAL));
    scratch.run("gen p").exits(0);
    scratch.run("gen p -o elsewhere").exits(0);
    scratch.run("gen p -o above/inner").exits(0);
    for folder in ["p/data", "p/data/../data/", "elsewhere", "above"] {
        let json = scratch.run(&format!("grade {folder} real.c --json")).exits(0).json();
        assert!(
            json["time_limit_ms"] == 7000 && json["submissions"][0]["verdict"] == "AC",
            "{json}"
        );
    }

    scratch.write("p/c.c", "int main(void) { return 0; }");
    write_manifest(&scratch, &format!("checker = \"c.c\"\n{PLAN}"));
    scratch.run("gen p -o elsewhere").exits(0);
    scratch.run("grade elsewhere real.c").exits(2).complains("--tests elsewhere");
    assert_eq!(case_names(&scratch, "grade p real.c --tests elsewhere").len(), 3);
}

#[test]
fn rules_that_would_be_ignored_are_refused() {
    let manifests = [
        ("Problem.toml", "expected exactly the name problem.toml"),
        ("problem.toml.txt", "expected exactly the name problem.toml"),
        ("problem.yaml", "a Kattis package"),
        ("problem.xml", "a Polygon package"),
    ];
    for (name, words) in manifests {
        let scratch = doubling(1);
        scratch.write(name, "<problem>");
        scratch.write("a.c", program(""));
        for folder in [".", "t"] {
            scratch.run(&format!("grade {folder} a.c")).exits(2).complains(name).complains(words);
        }
    }
}

#[test]
fn a_dataset_that_lacks_listed_cases_is_refused() {
    let scratch = problem(PLAN);
    scratch.run("gen p -o t").exits(0);
    ["t/g-02.in", "t/g-02.out"].into_iter().for_each(|name| scratch.remove(name));
    for grade in
        ["grade t right.c", "grade p right.c --tests t", "grade . right.c --checker tokens"]
    {
        scratch.run(grade).exits(2).complains("g-02.in: missing case");
    }
}

#[test]
fn another_problem_s_dataset_and_results_are_left_alone() {
    let scratch = problem(PLAN);
    scratch.run("new q --from p").exits(0);
    scratch.write("q/problem.toml", format!("format = 1\nname = \"Q\"\n{PLAN}"));
    scratch.write("q/solutions/accepted/main.c", program("n++"));
    scratch.run("gen p -o t").exits(0);
    scratch.run("grade p right.c --results r").exits(0);
    let before = ["t", "r", "p"].map(|folder| scratch.tree(folder));
    for line in [
        "gen q -o t",
        "gen q spec n=5 -o t",
        "gen q -o p/data",
        "grade q right.c --results r",
        "grade q right.c --baseline r",
    ] {
        scratch.run(line).exits(2).complains("another problem");
    }
    assert_eq!(["t", "r", "p"].map(|folder| scratch.tree(folder)), before);

    // The same name and one common case do not make it the same problem.
    scratch.run("new twin --from p").exits(0);
    scratch.write("twin/solutions/accepted/main.c", program("n *= n"));
    for line in ["gen twin -o t", "grade twin right.c --results r"] {
        scratch.run(line).exits(2).complains("another problem");
    }

    // A problem stays itself when it is moved and renamed.
    std::fs::rename(scratch.path("p"), scratch.path("moved")).unwrap();
    scratch.write("moved/problem.toml", format!("format = 1\nname = \"New\"\n{PLAN}"));
    scratch.run("grade moved right.c --baseline r --results r").exits(0).prints("no changes");
}

#[test]
fn a_change_names_its_cause() {
    let scratch = doubling(2);
    scratch.write("a.c", program(""));
    let cause = |options: &str| {
        let grade = format!("grade t a.c --baseline r --results r --json {options}");
        scratch.run(&grade).exits(0).json()["changes"][0]["causes"].to_string()
    };
    scratch.run("grade t a.c --results r").exits(0);
    scratch.write("a.c", program("n++"));
    assert_eq!(cause(""), r#"["source"]"#);
    scratch.write("t/1.out", "4");
    scratch.write("t/2.out", "6");
    assert_eq!(cause(""), r#"["data"]"#);
    assert_eq!(cause("--checker exact"), r#"["rules"]"#);
}

#[test]
fn edited_reports_and_results_are_not_lost() {
    let scratch = doubling(1);
    scratch.write("a.c", program(""));
    for (option, name) in [("csv", "g.csv"), ("html", "g.html"), ("junit", "g.xml")] {
        let grade = format!("grade t a.c --{option} {name}");
        (0..2).for_each(|_| drop(scratch.run(&grade).exits(0)));
        let edited = scratch.read(name) + "a remark";
        // As an editor saves it.
        scratch.remove(name);
        scratch.write(name, &edited);
        scratch.run(&grade).exits(2).complains("was edited");
        assert_eq!(scratch.read(name), edited);
    }
    scratch.run("grade t a.c --results r").exits(0);
    let edited = scratch.read("r/results.json").replace("\"AC\"", "\"WA\"");
    scratch.write("r/results.json", &edited);
    scratch.run("grade t a.c --results r").exits(0).complains("was edited");
    assert_eq!(scratch.read("r/results.1.json"), edited);
}
