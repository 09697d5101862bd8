//! `grade --sanitize`, and the check of `audit`.

use crate::c;
use crate::scratch::Scratch;
use crate::several_files::{assert_graded, class};

const PAST_THE_END: &str = "volatile char *volatile p = malloc(8); p[8 + n] = 1; puts(\"3\")";

#[test]
fn a_report_is_a_runtime_error_and_a_leak_is_none() {
    let scratch = class(&[
        (
            "big.c",
            &c::reading("char *volatile p = malloc(60 << 20); memset(p, n, 60 << 20); puts(\"3\")"),
        ),
        ("heap.c", &c::reading(PAST_THE_END)),
        ("signed.c", &c::reading("volatile int m = 2147483647; m += n; puts(\"3\")")),
    ]);
    assert_graded(&scratch, "--memory-limit 64MiB", &["big.c AC", "heap.c AC", "signed.c AC"]);
    let options = "--memory-limit 64MiB --sanitize";
    assert_graded(&scratch, options, &["big.c AC", "heap.c RE", "signed.c RE"]);
    let run = scratch.run(&format!("grade p s {options}"));
    run.prints("AddressSanitizer: heap-buffer-overflow").prints("signed integer overflow");
}

#[test]
fn audit_finds_a_memory_error_that_changes_no_answer() {
    let scratch = Scratch::with(&[
        ("p/problem.toml", "format = 1\nname = 't'\n[[group]]\nname = 'g'\ncases = ['t/']"),
        ("p/t/1.in", "1\n"),
        ("p/solutions/accepted/a.c", &c::printing("3")),
    ]);
    scratch.run("audit p --only sanitizers").exits(0).prints("1 accepted solution with sanitizers");
    scratch.write("p/solutions/accepted/b.c", c::reading(PAST_THE_END));
    let run = scratch.run("audit p --only sanitizers").exits(1);
    run.prints("b.c").prints("on g-01: AddressSanitizer: heap-buffer-overflow");
}
