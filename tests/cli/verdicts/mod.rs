//! A verdict depends on the program, the case and the limits alone.

mod checkers;
mod inherited;
mod interaction;
mod load;
mod python;
mod unisolated;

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

/// A C program whose `main` is `body`.
fn main_of(body: &str) -> String {
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>";
    format!("{headers}\nint main(int argc, char **argv) {{ {body}; }}\n")
}
