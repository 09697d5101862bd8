//! A verdict depends on the program, the case and the limits alone.

mod checkers;
mod inherited;
mod interaction;
mod load;
mod python;
mod unisolated;

use crate::c::main_of;
use crate::grade::program;
use crate::scratch::Scratch;

/// The problem `p` with the one case 3, whose answer is 6.
fn problem(settings: &str) -> Scratch {
    let plan = "[[group]]\nname = \"g\"\ncases = [\"t/\"]";
    Scratch::with(&[
        ("p/problem.toml", &format!("format = 1\nname = \"P\"\n{settings}\n{plan}\n")),
        ("p/t/1.in", "3\n"),
        ("p/t/1.ans", "6\n"),
        ("s/right.c", &program("")),
    ])
}
