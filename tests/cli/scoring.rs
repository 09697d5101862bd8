use crate::c;
use crate::roles::problem;

const GROUPS: &str = r#"
[[group]]
name = "tiny"
points = 10
require = "n <= 2"
cases = ["spec n={1,2}"]

[[group]]
name = "odd"
points = 30
scoring = "sum"
cases = ["spec n={3,5,7}"]

[[group]]
name = "all"
points = 60
depends_on = ["tiny"]
cases = ["spec n={4,6}"]
"#;

#[test]
fn groups_are_scored_and_only_cases_that_matter_are_run() {
    let scratch = problem(GROUPS, &[]);
    // The input on which a submission fails, its scores, and how many cases it runs.
    for (fails_on, scores, runs) in
        [(0, [10, 30, 60], 7), (1, [0, 30, 0], 4), (5, [10, 20, 60], 7), (4, [10, 30, 0], 6)]
    {
        scratch.write("a.c", c::printing(&format!("2 * n + (n == {fails_on})")));
        let json = scratch.run("grade p a.c --json -j 4").exits(0).json();
        let groups = json["submissions"][0]["groups"].as_array().unwrap();
        assert_eq!(
            groups.iter().map(|group| group["score"].as_f64().unwrap()).collect::<Vec<_>>(),
            scores.map(f64::from)
        );
        assert_eq!(json["submissions"][0]["score"], f64::from(scores.iter().sum::<i32>()));
        assert_eq!(json["runs"]["executed"], runs);
    }
}

#[test]
fn a_groups_requirement_is_obeyed_and_checked() {
    let scratch =
        problem(&GROUPS.replace("n={1,2}", "n=3"), &[("tiny-01.in", "3\n"), ("odd-01.in", "3\n")]);
    scratch.run("gen p").exits(2).complains("p/problem.toml:8:10").complains("n=3");
    let run = scratch
        .run("validate p odd-01.in tiny-01.in --json")
        .exits(1)
        .prints("does not belong in the group `tiny`");
    assert_eq!(run.statuses(), ["odd-01.in valid", "tiny-01.in invalid"]);
}

#[test]
fn mistakes_in_groups_point_at_their_text() {
    let mistake = |from, to| problem(&GROUPS.replace(from, to), &[]).run("list p").exits(2);
    mistake("n <= 2", "n <= m").complains("p/problem.toml:7:17").complains("found `m`");
    mistake("[\"tiny\"]", "[\"tinny\"]").complains("did you mean `tiny`?");
    mistake("= 30", "= -30").complains("expected points");
}
