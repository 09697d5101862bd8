//! `audit` tells which lines of the accepted solutions no case runs.

use crate::audit::{PLAN, audit, manifest, sum};

const SOURCE: &str = r#"#include <stdio.h>
int unused(int a) { return a; }
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    if (a == 50)
        a = 25 + 25;
    else if (a == 3) fputs("three", stderr);
    printf("%d\n", a + b);
}
"#;

#[test]
fn a_line_that_no_case_runs_is_a_warning_until_one_does() {
    let scratch = sum();
    scratch.write("p/solutions/accepted/sum.c", SOURCE);
    audit(&scratch, 0, &[("coverage warning", "sum.c: no case runs the code on line 7")]);
    manifest(&scratch, "", &PLAN.replace("'spec a=100'", "'spec a=100', 'spec a=50'"));
    audit(&scratch, 0, &[]);
}

#[test]
fn a_solution_that_gives_no_counts_is_skipped_with_the_reason() {
    let scratch = sum();
    let leaves = SOURCE.replace("a + b);", "a + b); fflush(stdout); _exit(0);");
    scratch.write("p/solutions/accepted/sum.c", format!("#include <unistd.h>\n{leaves}"));
    let check = &scratch.run("audit p --only coverage --json").exits(0).json()["checks"][0];
    assert_eq!(check["status"], "skipped");
    assert!(check["summary"].as_str().unwrap().contains("does not get to its end"));
}
