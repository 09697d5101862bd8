use crate::scratch::{PRISON, PRISON_ANSWER, Run, Scratch};

#[test]
fn finds_each_kind_of_fault_and_writes_nothing() {
    let scratch = Scratch::with(&[
        ("1.in", PRISON),
        ("1.ans", "2\r\n"),
        ("2.in", "1\r\n"),
        ("2.out", PRISON_ANSWER),
        ("3.in", PRISON),
        ("4.ans", PRISON_ANSWER),
        ("5.in", PRISON),
        ("5.ans", PRISON_ANSWER),
        ("5.out", "2\n9\n"),
    ]);
    let before = scratch.tree(".");
    let run = scratch
        .run("check 9376 . --json")
        .exits(1)
        .prints("token 2: expected the end of the output, found `9`");
    let expected = [
        "./1.in correct",
        "./2.in invalid",
        "./3.in missing_answer",
        "./4.ans orphaned_answer",
        "./5.out wrong_answer",
    ];
    assert_eq!(run.statuses(), expected);
    assert_eq!(
        scratch.run("check 9376 5.in 5.out --json").exits(1).statuses(),
        ["5.out wrong_answer"]
    );
    assert_eq!(scratch.tree("."), before);
}

#[test]
fn holds_files_against_the_record() {
    let scratch = Scratch::new();
    scratch.run("gen 9376 random t=1 --count 4 -o d").exits(0);
    scratch.write("d/random-01.in", PRISON);
    scratch.write("d/random-01.out", "02\n");
    scratch.write("d/random-02.out", scratch.read("d/random-02.out") + "\n");
    scratch.remove("d/random-03.in");
    scratch.remove("d/random-03.out");
    scratch.write("d/typed.in", PRISON);
    scratch.write("d/typed.out", PRISON_ANSWER);
    let run = scratch
        .run("check 9376 d --json")
        .exits(1)
        .complains("d/typed.in: dataset.json does not list it");
    let expected = [
        "d/random-01.in edited",
        "d/random-01.out wrong_answer",
        "d/random-02.out edited",
        "d/random-03.in missing",
        "d/random-04.in correct",
        "d/typed.in correct",
    ];
    assert_eq!(run.statuses(), expected);
    scratch.run("check 9376 d/random-02.in").exits(1);
    scratch.run("check 9376 d/random-04.in").exits(0);

    scratch.write("d/dataset.json", "{\"format\": 2}");
    scratch.run("check 9376 d").exits(2).prints("expected format 1, found format 2");
}

#[test]
fn a_folder_with_no_input_is_an_error() {
    let scratch =
        Scratch::with(&[("good/1.in", PRISON), ("good/1.out", PRISON_ANSWER), ("bare/1.out", "")]);
    for line in ["check 9376 bare", "check 9376 good bare", "validate 9376 bare", "solve 9376 bare"]
    {
        scratch.run(line).exits(2).complains("expected `.in` files in bare");
    }
    assert_eq!(scratch.run("check 9376 bare --json").exits(2).json()["ok"], false);
}

#[test]
fn without_a_reference_no_answer_is_called_correct() {
    let manifest = "format = 1\nname = \"P\"\n";
    let scratch = Scratch::with(&[("p/problem.toml", manifest), ("p/input.spec", "line n: 1..1")]);
    for folder in ["p/samples", "loose"] {
        scratch.write(format!("{folder}/1.in"), "1\n");
        scratch.write(format!("{folder}/1.out"), "7\n");
    }
    scratch.run("check p loose").exits(2).prints("no reference solution");
    scratch.write(
        "p/problem.toml",
        format!("{manifest}[[group]]\nname = 'a'\ncases = ['samples/1.in']"),
    );
    scratch.run("gen p").exits(0);
    assert_eq!(scratch.run("check p --json").exits(0).statuses()[0], "p/data/a-01.in valid");
}

#[test]
fn a_fault_that_fails_every_case_is_said_once() {
    let manifest = "format = 1\nname = 'P'\nreference = 'solve.xyz'\n";
    let scratch = Scratch::with(&[("p/problem.toml", manifest), ("p/solve.xyz", "")]);
    scratch.write("p/input.spec", "line n: 1..1");
    for name in ["1.in", "1.out", "2.in", "2.out", "3.in", "3.out"] {
        scratch.write(format!("d/{name}"), "1\n");
    }
    let run = Run::of(scratch.command("check p d").env("GITHUB_ACTIONS", "true"), "");
    let starting = |start| run.stdout.lines().filter(|line| line.starts_with(start)).count();
    assert_eq!((starting("error: "), starting("::error ")), (1, 1), "{run:?}");
    let run = scratch.run("check p d --json").exits(2);
    assert_eq!(run.statuses(), ["d/1.in error", "d/2.in error", "d/3.in error"]);
    assert!(run.json()["files"][2]["message"].as_str().unwrap().starts_with("p/solve.xyz: "));
}

#[test]
fn a_named_input_has_the_answer_that_its_folder_would_give_it() {
    let scratch = Scratch::with(&[("1.In", PRISON), ("1.Out", PRISON_ANSWER), ("input.2", PRISON)]);
    for name in ["1.In", "1.Out"] {
        assert_eq!(scratch.run(&format!("check 9376 {name} --json")).statuses(), ["1.In correct"]);
    }
    assert_eq!(scratch.run("solve 9376 1.In --json").statuses(), ["1.Out unchanged"]);

    scratch.run("check 9376 input.2").exits(1).prints("expected input.2.out");
    scratch.write("input.2.out", PRISON_ANSWER);
    scratch.run("check 9376 input.2").exits(0);
}
