//! The default plan reads the reference's answers, and a recipe can ask for one.

use crate::c;
use crate::roles::{plan, problem};
use crate::scratch::Scratch;

const ROUND: &str = "line n: 1..300\nline a[n]: 1..1e9\nline b[n]: 1..1e9";

/// Prints whether two arrays have the same sum.
const SAME_SUM: &str = r#"long long d = 0, x;
    for (int i = 0; i < 2 * n && scanf("%lld", &x); i++) d += i < n ? x : -x;
    puts(d ? "NO" : "YES")"#;

fn same_sum(settings: &str) -> Scratch {
    let scratch = problem(settings, &[("p/solutions/accepted/a.c", &c::reading(SAME_SUM))]);
    scratch.write("p/input.spec", ROUND);
    scratch
}

/// Each input of a folder with its answer.
fn pairs(scratch: &Scratch, folder: &str) -> Vec<(String, String)> {
    let names = scratch.names(folder).into_iter();
    let stems = names.filter_map(|name| Some(format!("{folder}/{}", name.strip_suffix(".in")?)));
    stems
        .map(|stem| (scratch.read(&format!("{stem}.in")), scratch.read(&format!("{stem}.out"))))
        .collect()
}

#[test]
fn the_default_plan_has_the_rare_answer_at_full_size_and_can_be_printed() {
    let scratch = same_sum("");
    scratch.run("gen p -j 1").exits(0);
    let cases = pairs(&scratch, "p/data");
    let full =
        |kind: &str| cases.iter().filter(|it| it.0.starts_with("300\n") && it.1 == kind).count();
    assert!(cases.len() <= 60 && full("YES\n") >= 5 && full("NO\n") >= 5);
    scratch.run("gen p -j 4 --fresh -o again").exits(0);
    assert_eq!(pairs(&scratch, "again"), cases);

    let groups = scratch.run("gen p --print-plan").exits(0).prints("[[group]]").stdout;
    scratch.write("p/problem.toml", scratch.read("p/problem.toml") + "\n" + &groups);
    scratch.run("gen p -o typed").exits(0);
    assert_eq!(pairs(&scratch, "typed"), cases);
}

#[test]
fn a_recipe_asks_for_an_answer_in_each_round() {
    let scratch = same_sum(&plan("{ run = 'spec n=200 .answer=YES', count = 5 }"));
    scratch.run("gen p").exits(0);
    let cases = pairs(&scratch, "p/data");
    assert!(
        cases.len() == 5 && cases.iter().all(|it| it.0.starts_with("200\n") && it.1 == "YES\n")
    );
    scratch.run("gen p spec n=200 .answer=MAYBE").exits(1).complains("`.answer=MAYBE` refused");

    scratch.write("p/input.spec", format!("line t: 1..50\nrepeat t {{\n{ROUND}\n}}"));
    let rounds = format!(r#"for (int t = n; t-- && scanf("%d", &n);) {{ {SAME_SUM}; }}"#);
    scratch.write("p/solutions/accepted/a.c", c::reading(&rounds));
    scratch.run("gen p spec t=30 .size=4 .answer=not:NO -o rounds").exits(0);
    assert_eq!(pairs(&scratch, "rounds")[0].1, "YES\n".repeat(30));
}

#[test]
fn an_asked_answer_is_that_of_each_round_whatever_else_it_prints() {
    let scratch = same_sum("");
    scratch.write("p/input.spec", "line t: 1..9\nrepeat t { line x: 1..4 }");
    let round = r#"if (x % 2) puts("NONE"); else printf("Case #1: %d\n0 0\n", x)"#;
    let rounds = format!(r#"for (int x; n-- && scanf("%d", &x);) {{ {round}; }}"#);
    scratch.write("p/solutions/accepted/a.c", c::reading(&rounds));
    for (wanted, answer) in [("NONE", "NONE\n"), ("4", "Case #1: 4\n0 0\n")] {
        scratch.run(&format!("gen p spec t=3 .answer={wanted} --count 4 -o {wanted}")).exits(0);
        let answers = Vec::from_iter(pairs(&scratch, wanted).into_iter().map(|pair| pair.1));
        assert_eq!(answers, vec![answer.repeat(3); 4]);
    }
}
