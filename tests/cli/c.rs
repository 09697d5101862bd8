//! Programs in C, which compiles quickly, and which a machine with Rust has in order to link.

const PRELUDE: &str = r#"#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int number_in(const char *path) { int n = -1; fscanf(fopen(path, "r"), "%d", &n); return n; }"#;

/// A program whose `main` is `body`. There, `number_in(path)` is a file's first number, or -1.
pub(crate) fn main_of(body: &str) -> String {
    format!("{PRELUDE}\nint main(int argc, char **argv) {{ {body}; }}\n")
}

/// A program that reads `n`, which is -1 if there is no number, and then does `body`.
pub(crate) fn reading(body: &str) -> String {
    main_of(&format!("int n = -1; scanf(\"%d\", &n); {body}"))
}

/// A program that reads `n`, and prints the value of an `int` expression.
pub(crate) fn printing(expression: &str) -> String {
    reading(&format!("printf(\"%d\\n\", {expression})"))
}
