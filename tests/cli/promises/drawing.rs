//! `gen` draws again.

use super::{ANSWER, PROGRAM, assert_kept, fifths, fifths_in_rounds, inputs, numbers, set};
use crate::c;
use crate::roles::plan;

#[test]
fn refused_draws_are_replaced_and_the_others_keep_their_bytes() {
    let cases = plan("{ run = 'spec n=1..1000', count = 12 }");
    let scratch = fifths(&cases);
    scratch.run("gen p -o plain").exits(0);
    let plain = inputs(&scratch, "plain").concat();
    assert!(plain.iter().any(|n| n % 5 == 0) && plain.iter().any(|n| n % 5 != 0), "{plain:?}");
    for promise in [PROGRAM, ANSWER, "answer.spec = 'line x: 0..200'"] {
        set(&scratch, &format!("{promise}\n{cases}"));
        scratch.run("gen p -j 1").exits(0);
        let drawn = inputs(&scratch, "p/data").concat();
        // The seeds of later draws are part of the format.
        assert_eq!(drawn, [350, 360, 960, 690, 960, 520, 305, 135, 285, 645, 255, 70], "{promise}");
        assert_kept(&drawn);
        assert!(plain.iter().zip(&drawn).all(|(first, taken)| first % 5 != 0 || first == taken));
        scratch.run("gen p -j 4 --fresh -o again").exits(0);
        assert_eq!(scratch.tree("again"), scratch.tree("p/data"));
        scratch.run("check p --fresh").exits(0);
        assert_kept(&numbers(&scratch.run("gen p spec n=1..1000").exits(0).stdout));
    }
}

#[test]
fn another_promise_or_reference_draws_anew() {
    let cases = plan("{ run = 'spec n=1..1000', count = 6 }");
    let scratch = fifths(&cases);
    scratch.run("gen p").exits(0);
    set(&scratch, &format!("{ANSWER}\n{cases}"));
    scratch.run("check p").exits(1).prints("line 1 of the answer is `-1`");
    scratch.run("gen p").exits(0);
    assert_kept(&inputs(&scratch, "p/data").concat());

    scratch.write("p/solutions/accepted/a.c", c::printing("n % 5 == 1 ? n : -1"));
    scratch.run("gen p").exits(0);
    assert!(inputs(&scratch, "p/data").concat().iter().all(|n| n % 5 == 1));

    set(&scratch, &format!("{PROGRAM}\n{cases}"));
    scratch.run("gen p").exits(0);
    scratch.write("p/fifth.c", c::reading("return n % 5 != 2"));
    scratch.run("gen p").exits(0);
    assert!(inputs(&scratch, "p/data").concat().iter().all(|n| n % 5 == 2));
}

#[test]
fn spent_draws_say_which_promise_refused_how_many() {
    let scratch = fifths(&format!("{PROGRAM}\nanswer.never = '1'\n{}", plan("'spec n=4..6'")));
    let run = scratch.run("gen p").exits(1).prints("no draw of `spec n=4..6` keeps the promises");
    let refused = |name: &str| -> u32 {
        let (_, rest) = run.stdout.split_once(&format!("{name} refused ")).unwrap();
        rest.split(' ').next().unwrap().parse().unwrap()
    };
    assert_eq!(refused("the promise p/fifth.c") + refused("the `answer` promise"), 200);
    run.prints("the last: ").prints("narrow the recipe");
    assert!(scratch.names("p/data").is_empty());
}

#[test]
fn a_validator_that_refuses_is_still_an_error() {
    let scratch =
        fifths(&format!("validator = 'fifth.c'\n{}", plan("{ run = 'spec', count = 9 }")));
    scratch.run("gen p").exits(1).prints("`spec` made this input");
}

#[test]
fn a_promise_may_refuse_by_an_assertion_and_any_other_crash_is_an_error() {
    let scratch = fifths(&format!("{PROGRAM}\n{}", plan("{ run = 'spec', count = 4 }")));
    scratch.write("p/fifth.c", c::reading("assert(n % 5 == 0)"));
    scratch.run("gen p").exits(0);
    assert_kept(&inputs(&scratch, "p/data").concat());
    scratch.write("p/fifth.c", c::reading("if (n % 5) *(volatile int *) 0 = 1"));
    scratch.run("gen p spec n=7").exits(2).complains("the promise ended with").complains("SIGSEGV");
}

#[test]
fn the_default_plan_drops_what_cannot_keep_a_promise() {
    let scratch = fifths(ANSWER);
    for _cached in [false, true] {
        scratch.run("gen p").exits(0).complains("the default plan drops").complains("200 draws");
        assert_kept(&inputs(&scratch, "p/data").concat());
    }
    scratch.run("check p").exits(0);
    scratch.run("check p --fresh").exits(0);
    // No valid input has n = 1, so no error may ask for one.
    scratch.run("audit p").exits(0).prints("n = 1 within the promises");

    set(&scratch, "");
    scratch.run("check p").exits(1).prints("which the dataset lacks");
    set(&scratch, &format!("{ANSWER}\n[[group]]\nname = 'tiny'\nrequire = 'n < 5'"));
    scratch.run("gen p").exits(1).prints("every recipe of the default plan of the group tiny");
}

#[test]
fn a_program_is_drawn_again_only_if_it_takes_the_seed() {
    let scratch = fifths(&format!("{PROGRAM}\n{}", plan("{ run = 'g.c {seed}', count = 4 }")));
    scratch.write("p/g.c", c::main_of(r#"printf("%d\n", 1 + atoi(argv[1]) % 1000)"#));
    scratch.run("gen p").exits(0);
    assert_kept(&inputs(&scratch, "p/data").concat());
    scratch.run("gen p g.c 7").exits(1).complains("refused 1 draw\n").complains("pass {seed}");
}

#[test]
fn many_rounds_are_gathered_from_several_draws() {
    for promise in [PROGRAM, ANSWER] {
        let scratch = fifths_in_rounds(&format!("{promise}\n{}", plan("'spec t=max'")));
        scratch.run("gen p").exits(0);
        let input = inputs(&scratch, "p/data").concat();
        assert_eq!((input[0], input.len()), (200, 201));
        assert_kept(&input);
        assert!((1..=8).all(|fifth| input.contains(&(5 * fifth))), "{input:?}");
    }
}

#[test]
fn a_group_adds_a_promise_of_its_own() {
    let group = "answer.spec = 'line x: 1..100'";
    let scratch = fifths(&format!("{ANSWER}\n{}\n{group}", plan("{ run = 'spec', count = 6 }")));
    scratch.run("gen p").exits(0);
    assert!(inputs(&scratch, "p/data").concat().iter().all(|&n| n % 5 == 0 && n <= 500));
    scratch.write("g-01.in", "1000\n");
    scratch.write("other.in", "1000\n");
    scratch.run("validate p g-01.in").exits(1).prints("the `answer` promise of the group g");
    scratch.run("validate p other.in").exits(0);
}
