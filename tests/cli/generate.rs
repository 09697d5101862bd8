use crate::scratch::{PRISON, Scratch};

fn group(cases: &str) -> String {
    format!("[[group]]\nname = \"g\"\ncases = [{cases}]")
}

#[test]
fn a_recipe_and_a_seed_name_the_bytes() {
    let scratch = Scratch::new();
    let input = |seed: u32| {
        scratch.run(&format!("gen 16973 random n=20 m=30 --seed {seed}")).exits(0).stdout
    };
    assert!(input(1).starts_with("20 30\n"));
    assert_eq!(input(1), input(1));
    assert_ne!(input(1), input(2));
    assert!(scratch.names(".").is_empty());

    scratch
        .run("gen 16973 random n={20,21} m=30 --seed 1 --count 3 -o d")
        .exits(0)
        .prints("6 cases in d");
    assert_eq!(scratch.read("d/random-01.in"), input(1));
    assert!(scratch.read("d/random-04.in").starts_with("21 30\n"));
    scratch.run("gen 16973 random --count 2").exits(2).complains("add -o DIR");
}

#[test]
fn a_bad_request_is_refused_before_anything_is_written() {
    let scratch = Scratch::with_problem(&group("\"random\",\n\"random h=101\""));
    scratch.run("gen p").exits(2).complains("p/problem.toml:8:1").complains("2..100");
    scratch.run("gen 16973 radnom -o d").exits(2).complains("did you mean `random`?");
    scratch.run("gen 16973 random n=5 h=6 -o d").exits(2).complains("cannot make `random n=5 h=6`");
    scratch
        .run("gen 16973 random --count 4000000000 -o d")
        .exits(2)
        .complains("at most 100000 cases");
    scratch.run("gen 16973 random --group ../x -o d").exits(2).complains("group name");
    assert_eq!(scratch.names("."), ["p/input.spec", "p/problem.toml"]);
}

#[test]
fn editing_one_line_changes_no_other_case() {
    let scratch = Scratch::with_problem(&group(r#""random t=2", "random t=3", "random t=4""#));
    scratch.run("gen p").exits(0);
    let last = scratch.read("p/data/g-03.in");
    scratch.write_manifest(&group(r#""random t=2", "random t=4""#));
    let statuses = scratch.run("gen p --json").exits(0).statuses();
    assert_eq!(
        statuses,
        ["p/data/g-01.in unchanged", "p/data/g-02.in replaced", "p/data/g-03.in removed"]
    );
    assert_eq!(scratch.read("p/data/g-02.in"), last);
    assert_eq!(
        scratch.names("p/data"),
        ["dataset.json", "g-01.in", "g-01.out", "g-02.in", "g-02.out"]
    );
}

#[test]
fn files_of_the_user_are_never_replaced_or_removed() {
    let scratch = Scratch::with_problem(&group(r#"{ run = "random t=2", count = 2 }"#));
    scratch.write("p/data/g-01.out", "mine");
    scratch.run("gen p").exits(2).prints("`gen` did not write it");
    assert_eq!(scratch.names("p/data"), ["g-01.out"]);
    scratch.remove("p/data/g-01.out");
    scratch.run("gen p").exits(0);

    scratch.write("p/data/g-02.in", PRISON);
    let before = scratch.tree("p/data");
    scratch.run("gen p --seed 5").exits(2).prints("edited after `gen` wrote it");
    assert_eq!(scratch.tree("p/data"), before);

    scratch.write_manifest(&group(r#""random t=2""#));
    scratch.run("gen p").exits(0).complains("g-02.in is no longer in the plan");
    assert_eq!(scratch.read("p/data/g-02.in"), PRISON);
}

#[test]
fn a_recipe_replaces_only_its_own_cases_and_the_plan_keeps_them() {
    let scratch = Scratch::with_problem(&group(r#""random t=2""#));
    scratch.run("gen p random t=1 --count 3 -o p/data").exits(0);
    scratch.run("gen p").exits(0);
    scratch.run("gen p random t=3 -o p/data").exits(0);
    scratch.run("gen p random t=1 -o p/data").exits(0).prints("removed p/data/random-03.in");
    let statuses = scratch.run("check p --json").exits(0).statuses();
    assert_eq!(
        statuses,
        ["g-01", "random-01", "random-04"].map(|name| format!("p/data/{name}.in correct"))
    );
    assert!(scratch.read("p/data/random-04.in").starts_with("3\n"));
    scratch
        .run("gen p random --group g -o p/data")
        .exits(2)
        .complains("cannot share the group `g`");
}

#[test]
fn a_run_that_was_killed_while_installing_is_finished_by_the_next() {
    let scratch = Scratch::with_problem(&group(r#"{ run = "random t=2", count = 2 }"#));
    scratch.run("gen p").exits(0);
    scratch.run("gen p --seed 1 -o other").exits(0);
    let record = |name| serde_json::from_str::<serde_json::Value>(&scratch.read(name)).unwrap();
    let mut torn = record("p/data/dataset.json");
    torn["pending"] = record("other/dataset.json")["cases"].take();
    scratch.write("p/data/dataset.json", torn.to_string());
    scratch.write("p/data/g-01.in", scratch.read("other/g-01.in"));
    scratch.write("p/data/.caseforge-staging-x/g-02.in", "left over");

    scratch.run("check p").exits(1).prints("stopped halfway").prints("--seed 1");
    scratch.run("gen p --seed 2").exits(0);
    scratch.run("gen p --seed 2 -o clean").exits(0);
    assert_eq!(scratch.tree("p/data"), scratch.tree("clean"));
}

#[test]
fn a_record_cannot_lead_out_of_its_folder() {
    let scratch = Scratch::with_problem(&group(r#""random t=2""#));
    scratch.run("gen p").exits(0);
    scratch.write("p/victim.in", scratch.read("p/data/g-01.in"));
    scratch.write(
        "p/data/dataset.json",
        scratch.read("p/data/dataset.json").replace("g-01", "../victim"),
    );
    scratch.run("gen p").exits(2).complains("not the name of a case");
    assert!(scratch.path("p/victim.in").exists());
}

#[test]
fn generated_inputs_and_samples_are_verified() {
    let scratch = Scratch::with_problem(&group(r#""random t=2", "random t=2""#));
    scratch.write("p/samples/a.in", PRISON.replace('\n', "\r\n"));
    scratch.write("p/samples/a.out", "3\n");
    scratch.run("gen p").exits(1).prints("p/samples/a.out:1:1");
    scratch.remove("p/samples/a.out");
    scratch.run("gen p").exits(0).complains("CRLF").complains("g-02 is a duplicate of g-01");
    assert_eq!(scratch.read("p/data/sample-01.in"), PRISON);

    let before = scratch.tree("p/data");
    scratch.write("p/input.spec", scratch.read("p/input.spec").replace("t: 1..100", "t: 1..1"));
    scratch.run("gen p").exits(1).prints("`random t=2` made this input");
    assert_eq!(scratch.tree("p/data"), before);
}

#[test]
fn the_folder_of_another_problem_is_refused_and_a_new_name_is_not() {
    let scratch = Scratch::with_problem("[[group]]\nname = 'g'\ncases = ['random t=2 h=5 w=5']");
    for line in ["gen p", "gen p -o t", "gen p -o t"] {
        assert_eq!(scratch.run(line).exits(0).stderr, "");
    }
    let other = scratch.run("gen 16973 random n=5 m=5 -o t").exits(2);
    other.complains("t: this is the dataset of another problem, `P`");

    scratch.write("p/problem.toml", scratch.read("p/problem.toml").replace("\"P\"", "'Q'"));
    assert_eq!(scratch.run("gen p").exits(0).stderr, "");
    assert!(scratch.read("p/data/dataset.json").contains(r#""problem": "Q""#));
}
