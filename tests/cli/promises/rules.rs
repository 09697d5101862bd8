//! Stored inputs, `audit`, exports and mistaken settings.

use super::{ANSWER, PROGRAM, fifths, fifths_in_rounds, set};
use crate::c;
use crate::roles::plan;
use crate::scratch::{Run, Scratch};

fn validate(scratch: &Scratch, input: &str) -> Run {
    Run::of(&mut scratch.command("validate p -"), input)
}

#[test]
fn the_spec_comes_before_the_program() {
    let scratch = fifths(PROGRAM);
    validate(&scratch, "10\n").exits(0);
    validate(&scratch, "7\n").exits(1).prints("p/fifth.c refuses it: no multiple of 5");
    validate(&scratch, "1001\n").exits(1).prints("expected an integer in 1..1000");
}

#[test]
fn a_typed_case_that_breaks_a_promise_is_an_error() {
    for promise in [PROGRAM, ANSWER] {
        let scratch = fifths(&plan("'spec n=5'"));
        scratch.write("p/samples/a.in", "7\n");
        scratch.write("p/samples/a.out", "-1\n");
        scratch.run("gen p").exits(0);
        set(&scratch, &format!("{promise}\n{}", plan("'spec n=5'")));
        assert_eq!(scratch.run("gen p --json").exits(1).statuses(), ["p/samples/a.in invalid"]);
        for command in ["validate p p/samples", "check p p/samples", "solve p p/samples", "audit p"]
        {
            scratch.run(command).exits(1).prints("refuses it");
        }
        scratch.run("gen p samples/a.in").exits(1).complains("refuses it");
        scratch.run("grade p p/solutions --tests p/samples").exits(2).complains("refuses it");
    }
}

#[test]
fn never_is_about_whole_lines_and_a_spec_may_use_the_names_of_the_input() {
    let scratch = fifths_in_rounds("answer.never = ['NO', '-1']");
    validate(&scratch, "3\n5\n10\n7\n").exits(1).prints("line 3 of the answer is `-1`");
    set(&scratch, "answer.never = ['-', '1 2']");
    validate(&scratch, "3\n5\n10\n7\n").exits(0);
    set(&scratch, "[answer]\nspec = '''\nlines t { y: 1..8 }\nrequire distinct(y)\n'''");
    validate(&scratch, "2\n5\n10\n").exits(0);
    validate(&scratch, "2\n5\n7\n").exits(1).prints("line 2 of the answer: y[2]: expected");
    validate(&scratch, "2\n5\n5\n").exits(1).prints("distinct");
}

#[test]
fn without_a_reference_the_stored_answer_stands_in() {
    let scratch = fifths(&format!("{ANSWER}\n{}", plan("'typed/'")));
    scratch.remove("p/solutions/accepted/a.c");
    scratch.write("p/typed/a.in", "7\n");
    scratch.run("validate p p/typed").exits(0).complains("not verified");
    scratch.write("p/typed/a.out", "-1 \r\n");
    scratch.run("validate p p/typed").exits(1).prints("the answer is `-1`");
    scratch.run("gen p").exits(1).prints("the answer is `-1`");
    scratch.run("gen p spec").exits(2).complains("needs a reference solution");
}

#[test]
fn audit_asks_a_validator_to_repeat_the_spec_and_a_promise_not() {
    let cases = plan("'spec n=5', 'spec n=max'");
    let scratch = fifths("");
    scratch.write("p/input.spec", "line n: 5..1000");
    scratch.write("p/invalid/broken-promise.in", "7\n");
    scratch.write("p/invalid/too-large.in", "2000\n");
    for promise in [PROGRAM, ANSWER] {
        set(&scratch, &format!("{promise}\n{cases}"));
        scratch.run("audit p --strict").exits(0);
    }
    set(&scratch, &format!("validator = 'fifth.c'\n{cases}"));
    scratch.run("audit p").exits(1).prints("it accepts");
    set(&scratch, &format!("{PROGRAM}\n{cases}"));
    scratch.write("p/fifth.c", c::main_of("return 0"));
    scratch.run("audit p").exits(1).prints("broken-promise.in: expected it to be refused");
}

#[test]
fn mistaken_settings_are_refused_with_their_place() {
    let scratch = fifths("");
    for (settings, complaint) in [
        ("answer.never = -1", "expected a line in quotes"),
        ("answer.never = []", "expected `never` or `spec`"),
        ("answer.never = \"a\\nb\"", "found a line break"),
        ("answer.nevr = 'NO'", "did you mean `never`?"),
        ("answer.spec = 'line x: 1..m'", "problem.toml:3:27"),
        ("answer.never = 'NO'\ninteractor = 'fifth.c'", "an interactive problem has none"),
        ("promise = 'gone.c'", "found no such file"),
    ] {
        set(&scratch, settings);
        scratch.run("gen p").exits(2).complains(complaint);
    }
    set(&scratch, "answer.spec = 'lines k { y: 1..9 }'");
    scratch.write("p/input.spec", "lines k: 1..9 until eof { x: 1..9 }");
    scratch.run("gen p").exits(2).complains("cannot lend its names");
    set(&scratch, PROGRAM);
    scratch.remove("p/input.spec");
    scratch.run("gen p").exits(2).complains("check the whole input with a `validator`");
}

fn to_export() -> Scratch {
    let scratch = fifths(&format!("{PROGRAM}\nanswer.never = '2'\n{}", plan("'spec n=5'")));
    scratch.write("p/invalid/input.in", "7\n");
    scratch.write("p/invalid/answer.in", "10\n");
    scratch
}

#[test]
fn an_export_carries_the_program_and_says_what_it_cannot_carry() {
    let scratch = to_export();
    let run = scratch.run("export p --to kattis --kattis-version 2025-09 -o x").exits(0);
    let run = run.complains("no place for the `answer` promise").complains("answer.in is left out");
    assert!(!run.stderr.contains("fifth.c"), "{}", run.stderr);
    assert_eq!(scratch.names("x/data/invalid_input"), ["input.in"]);
    let script = "cd x/input_validators/promise; ./build; ./run";
    Run::of(&mut scratch.shell(script), "5\n").exits(42);
    Run::of(&mut scratch.shell(script), "7\n").exits(43);
    for format in ["flat", "hydro", "validator-testlib"] {
        let run = scratch.run(&format!("export p --to {format} -o {format}")).exits(0);
        run.complains("no place for the promise p/fifth.c").complains("the `answer` promise");
    }
}

#[test]
#[ignore = "needs g++"]
fn an_import_of_the_export_keeps_the_program() {
    let scratch = to_export();
    scratch.run("export p --to kattis --kattis-version 2025-09 -o x").exits(0);
    scratch.run("import x -o q").exits(0);
    scratch.run("gen q").exits(0);
    scratch.run("check q").exits(0);
    scratch.run("validate q q/invalid").exits(1).prints("no multiple of 5");
    scratch.write("large.in", "1001\n");
    scratch.run("validate q large.in").exits(1).prints("input_spec");
}

#[test]
fn an_import_of_the_export_keeps_the_protocol_and_the_arguments() {
    let program = "program = 'fifth.c'\nprotocol = 'testlib'\narguments = ['a b']";
    let scratch = fifths(&format!(
        "[promise]\n{program}\ngroups.g.arguments = ['own']\n{}",
        plan("'spec n=5'")
    ));
    scratch.write("p/samples/a.in", "10\n");
    scratch.run("export p --to kattis --kattis-version 2025-09 -o x").exits(0);
    scratch.run("import x -o q").exits(0);
    let files = scratch.tree("q");
    let manifest = str::from_utf8(&files["problem.toml"]).unwrap();
    let (_, settings) = manifest.split_once("fifth.c\"\n").unwrap();
    let expected =
        "protocol = \"testlib\"\narguments = [\"a b\"]\ngroups.g.arguments = [\"own\"]\n";
    assert!(settings.starts_with(expected), "{manifest}");
}
