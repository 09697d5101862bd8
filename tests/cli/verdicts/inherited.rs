//! Limits that caseforge itself was started under.

use crate::grade::{doubling, program, verdicts};
use crate::scratch::Run;

#[test]
fn a_soft_limit_is_lifted_and_a_hard_one_in_the_way_is_a_judge_error() {
    let needs = [
        ("v 1000000", "volatile char *p = malloc(2000u << 20); *p = 1"),
        ("d 1000000", "volatile char *p = malloc(2000u << 20); *p = 1"),
        ("f 1500", "printf(\"%3000000s\", \"\")"),
        ("s 8192", "volatile char big[20 << 20]; big[0] = 1"),
        ("t 1", "while (clock() < CLOCKS_PER_SEC / 10 * 13)"),
    ];
    for (limit, body) in needs {
        let scratch = doubling(1);
        scratch.write("s/needs.c", program(body));
        scratch.write("s/wrong.c", program("n++"));
        let grade = |kind: &str| {
            let script = format!("ulimit -{kind}{limit}; exec caseforge grade t s --json");
            Run::of(&mut scratch.shell(&script), "")
        };
        let hard = grade("").exits(2).prints(&format!("ulimit -H{}", &limit[..1]));
        assert_eq!(verdicts(&hard), ["s/needs.c JE 1", "s/wrong.c WA 1"], "{limit}");
        assert_eq!(verdicts(&grade("S").exits(0)), ["s/needs.c AC -", "s/wrong.c WA 1"], "{limit}");
    }
}
