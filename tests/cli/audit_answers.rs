//! The check `answers`, and the list of cases.

use serde_json::{Value, json};

use crate::c;
use crate::scratch::{Run, Scratch};

const ARRAY: &str = "line n: 1..2000\nline a[n]: 1..1000\n";
/// Leaves the array's sum in `s`, and its greatest element in `m`.
const READ: &str = r#"int n, s = 0, m = 0; scanf("%d", &n);
    for (int i = 0, a; i < n; i++) scanf("%d", &a), s += a, m = a > m ? a : m"#;
const ALL_LOW: &str = r#"puts(m <= 500 ? "YES" : "NO")"#;
const WEAK: &str = "'spec n=1 a=1', 'spec n=2 a=600', { run = 'spec n=max', count = 3 }";

fn problem(spec: &str, body: &str, settings: &str) -> Scratch {
    let manifest = format!("format = 1\nname = 'P'\n{settings}\n");
    Scratch::with(&[
        ("p/input.spec", spec),
        ("p/problem.toml", &manifest),
        ("p/solutions/accepted/a.c", &c::main_of(body)),
    ])
}

fn array(print: &str, settings: &str) -> Scratch {
    problem(ARRAY, &format!("{READ}; {print}"), settings)
}

fn group(name: &str, keys: &str, cases: &str) -> String {
    format!("[[group]]\nname = '{name}'\n{keys}\ncases = [{cases}]\n")
}

fn strictly(scratch: &Scratch) -> Run {
    scratch.run("audit p --only answers --strict")
}

fn report(scratch: &Scratch) -> Value {
    scratch.run("audit p --only answers --json").exits(0).json()
}

#[test]
fn large_cases_that_agree_are_found_and_the_recipe_fixes_it() {
    let scratch = array(ALL_LOW, &group("g", "", WEAK));
    strictly(&scratch).exits(1).prints("the answer is `NO` in 3 of 3 large cases").prints("NO ×3");
    let report = report(&scratch);
    let rows = report["answers"].as_array().unwrap();
    let row = |it: &Value| json!([it["group"], it["size"], it["cases"], it["kinds"]]);
    assert_eq!(row(&rows[0]), json!([null, "small", 2, { "NO": 1, "YES": 1 }]));
    assert_eq!(row(&rows[3]), json!(["g", "large", 3, { "NO": 3 }]));

    let help = report["findings"][0]["help"].as_str().unwrap();
    assert!(help.contains("it is large"), "{help}");
    let recipe = help.split('"').nth(1).unwrap();
    strictly(&array(ALL_LOW, &group("g", "", &format!("{WEAK}, '{recipe}'")))).exits(0);
}

#[test]
fn one_exception_among_many_is_too_few() {
    let cases = "'spec n=max a=1..9', { run = 'spec n=max', count = 11 }";
    strictly(&array(ALL_LOW, &group("g", "", cases))).exits(1).prints("in 11 of 12 large cases");
}

#[test]
fn numbers_agree_only_where_they_are_equal() {
    let plan = group("g", "", WEAK);
    strictly(&array(r#"printf("%d\n", s)"#, &plan)).exits(0);
    strictly(&array(r#"printf("%d\n", m > 900 ? 7 : s)"#, &plan)).exits(1).prints("`7` in 3 of 3");
    strictly(&array(r#"printf("%d\n", m > 900 ? -1 : s)"#, &plan)).exits(1).prints("`-1` in 3");
}

#[test]
fn a_verdict_may_have_a_label_or_any_words() {
    let spec = format!("line t: 1..9\nrepeat t {{\n{ARRAY}}}");
    let plan = group("g", "", "'spec t=1 n=1 a=1', 'spec t={2,3,4} n=max'");
    for (print, usual) in [
        (r#"printf("Case %d: %s\n", t, m <= 500 ? "YES" : "NO")"#, "NO"),
        (r#"puts(m <= 500 ? "alice" : "bob")"#, "bob"),
        (r#"printf("Player %d wins\n", 1 + (m > 500))"#, "Player 2 wins"),
    ] {
        let body = format!(r#"int t; scanf("%d", &t); while (t--) {{ {READ}; {print}; }}"#);
        strictly(&problem(&spec, &body, &plan)).exits(1).prints(&format!("`{usual}` in 3 of 3"));
    }
}

#[test]
fn an_answer_that_no_case_has_is_sought() {
    let plan = group("g", "", "'spec n=2 a=600', { run = 'spec n=max', count = 3 }");
    let sometimes = r#"m > 500 ? printf("YES\n%d\n", s) : puts("NO")"#;
    strictly(&array(sometimes, &plan)).exits(1).prints("`YES` in 3 of 3").prints("\"spec ");
    strictly(&array(r#"printf("YES\n%d\n", s)"#, &plan)).exits(0).prints("`YES` seems forced");
    strictly(&array(sometimes, &format!("answer.never = 'NO'\n{plan}"))).exits(0);
    // A promise that leaves other answers excuses nothing.
    strictly(&array(sometimes, &format!("answer.never = '-1'\n{plan}"))).exits(1);
}

#[test]
fn a_subtask_is_held_to_its_own_constraints() {
    let small = group("small", "points = 1\nrequire = 'n <= 5'", "'spec n={1,5} a={1,600}'");
    let with = |keys: &str, more: &str| {
        let large =
            group("large", &format!("points = 1\n{keys}"), "'spec n={1999,2000} a=501..999'");
        strictly(&array(ALL_LOW, &format!("{small}{large}{more}")))
    };
    let full = group("full", "points = 1", "'spec n=max a={1,600}'");
    with("", &full).exits(1).prints("all 2 cases of the group large have the same answer");
    with("require = 'a > 500'", &full).exits(0).prints("`NO` seems forced in the group large");
    with("answer.never = 'YES'\ndepends_on = ['small']", "").exits(0);
}

#[test]
fn many_tiny_rounds_are_not_a_large_case() {
    let spec = format!("line t: 1..2000\nrepeat t {{\n{ARRAY}}}\nrequire total(n) <= 2000");
    let body = format!(r#"int t; scanf("%d", &t); while (t--) {{ {READ}; {ALL_LOW}; }}"#);
    let plan = group("g", "", "'spec t=max', { run = 'spec t=1 n=max', count = 2 }");
    let scratch = problem(&spec, &body, &plan);
    strictly(&scratch).exits(1).prints("`NO` in 2 of 2 large cases");
    let kinds = &report(&scratch)["answers"][0]["kinds"];
    assert_eq!(kinds["YES"].as_u64().unwrap() + kinds["NO"].as_u64().unwrap(), 2000);
}

#[test]
fn each_case_is_listed_and_its_answer_stays_text() {
    let print = r#"printf("</script>\033\n%d\n%0200d\n", n, 0)"#;
    let scratch = array(print, &group("g", "", "'spec n={1,2} a=5'"));
    let case = &scratch.run("audit p --only data --html a.html --json").exits(0).json()["cases"][1];
    let listed = json!([case["name"], case["recipe"], case["input_bytes"], case["answer_bytes"]]);
    assert_eq!(listed, json!(["g-02", "spec n=2 a=5", 6, 214]));
    let answer = case["answer"].as_str().unwrap();
    assert!(answer.ends_with("0…") && answer.len() < 60 && !answer.contains('\x1b'), "{answer}");
    let page = scratch.read("a.html");
    assert!(page.contains(r#"["g-02","spec n=2 a=5","6","214","\u003c/script>"#), "{page}");
}
