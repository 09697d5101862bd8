//! `stress` and `harden` keep to inputs that keep the promises.

use super::{ANSWER, PROGRAM, assert_kept, each_round, fifths, fifths_in_rounds, inputs, numbers};
use crate::c;
use crate::roles::plan;

#[test]
fn a_find_keeps_the_promise_while_it_shrinks() {
    for promise in [PROGRAM, ANSWER] {
        let scratch = fifths(promise);
        // It is wrong on every input that breaks the promise, too.
        scratch.write("wrong.c", c::printing("n < 500 ? n / 5 : 0"));
        let found = scratch.run("stress p wrong.c --json").exits(1).json();
        let input = numbers(found["found"]["input"].as_str().unwrap());
        assert_kept(&input);
        assert!(input[0] >= 500);
    }
}

#[test]
fn a_solution_may_rely_on_the_promise_in_the_slow_search_too() {
    let scratch = fifths(ANSWER);
    scratch.write("p/input.spec", "line n: 1..20");
    scratch.write("trusting.c", c::printing("n / 5"));
    for options in ["", "--slow"] {
        let run = scratch.run(&format!("stress p trusting.c --budget 6s --json {options}"));
        assert!((1..=20).contains(&run.exits(0).json()["tried"].as_u64().unwrap()));
    }
}

#[test]
fn a_search_with_every_draw_refused_says_by_what() {
    let scratch = fifths(PROGRAM);
    scratch.write("p/input.spec", "line n: 1..4");
    let run = scratch.run("stress p p/solutions/accepted/a.c --budget 8s").exits(2);
    run.complains("the promise p/fifth.c refused 4 draws").complains("add a generator");
}

#[test]
fn harden_writes_packs_and_bounds_that_keep_the_promise() {
    let scratch = fifths_in_rounds(&format!("{ANSWER}\n{}", plan("'spec t=1 x=5'")));
    scratch.write("wrong.c", each_round(r#"printf("%d\n", x == 10 ? 0 : x / 5)"#));
    let run = scratch.run("harden p wrong.c -o more --max-mutants 0 --budget 60s --json").exits(0);
    assert_eq!(run.json()["programs"]["caught_by_new_case"], 1);
    let cases = inputs(&scratch, "more");
    cases.iter().for_each(|input| assert_kept(&input[1..]));
    assert!(cases.iter().any(|input| input[0] == 200), "{cases:?}");
    assert!(scratch.tree("more").values().any(|it| it.ends_with(b"no suspect stands for\n")));
}
