//! Promises that the spec cannot say: a program that checks one, and those about the answer.

mod drawing;
mod rules;
mod searching;

use crate::c;
use crate::roles::problem;
use crate::scratch::Scratch;

const PROGRAM: &str = "promise = 'fifth.c'";
const ANSWER: &str = "answer.never = '-1'";

/// The problem `p`, whose input `n` is promised to be a multiple of 5. The answer is `n / 5` or -1.
fn fifths(settings: &str) -> Scratch {
    let promise = c::reading(r#"if (n % 5) puts("no multiple of 5"); return n % 5 != 0"#);
    let reference = c::printing("n % 5 ? -1 : n / 5");
    problem(settings, &[("p/fifth.c", &promise), ("p/solutions/accepted/a.c", &reference)])
}

/// The same in rounds.
fn fifths_in_rounds(settings: &str) -> Scratch {
    let scratch = fifths(settings);
    scratch.write("p/input.spec", "line t: 1..200\nrepeat t { line x: 1..40 }");
    scratch.write("p/fifth.c", each_round("if (x % 5) return 1"));
    scratch.write("p/solutions/accepted/a.c", each_round(r#"printf("%d\n", x % 5 ? -1 : x / 5)"#));
    scratch
}

fn each_round(body: &str) -> String {
    c::reading(&format!("for (int x; n-- && scanf(\"%d\", &x);) {{ {body}; }}"))
}

fn set(scratch: &Scratch, settings: &str) {
    scratch.write("p/problem.toml", format!("format = 1\nname = 'P'\n{settings}\n"));
}

fn numbers(text: &str) -> Vec<u32> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// The numbers of each input in a folder.
fn inputs(scratch: &Scratch, folder: &str) -> Vec<Vec<u32>> {
    let files = scratch.tree(folder).into_iter().filter(|(name, _)| name.ends_with(".in"));
    files.map(|(_, bytes)| numbers(str::from_utf8(&bytes).unwrap())).collect()
}

#[track_caller]
fn assert_kept(numbers: &[u32]) {
    assert!(!numbers.is_empty() && numbers.iter().all(|it| it % 5 == 0), "{numbers:?}");
}
