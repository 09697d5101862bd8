use super::*;
use crate::Request;

/// What `inputs` leave unreached. The recipes are checked to leave nothing.
fn missed(spec: Spec, inputs: &[&str]) -> Vec<String> {
    let spec = Arc::new(spec);
    let mut all = Coverage::new(&spec);
    for input in inputs {
        let mut one = Coverage::new(&spec);
        one.observe(&spec.read(input.as_bytes()).unwrap());
        all.merge(one);
    }
    let unreached = all.unreached();
    for Unreached { recipe, .. } in &unreached {
        let request = Request::from_spec(&spec, recipe).unwrap();
        all.observe(&request.generate(recipe.seed(0, 0)).unwrap());
    }
    assert_eq!(all.unreached(), []);
    unreached.iter().map(|it| format!("{} {:?} {}", it.field, it.end, it.bound)).collect()
}

#[track_caller]
fn misses(spec: &str, inputs: &[&str], expected: &[&str]) {
    assert_eq!(missed(Spec::parse(spec).unwrap(), inputs), expected);
}

#[test]
fn every_kind_of_field_has_bounds() {
    misses("line n: 1..9\nline a[n]: -5..5", &["1\n-5\n", "2\n4 0\n"], &["n Max 9", "a Max 5"]);
    misses("grid g[2][2]: 0..1", &["0 0\n0 0\n"], &["g Max 1"]);
    misses("grid g[1][2]: 3..7", &["7 4\n"], &["g Min 3"]);
    misses("grid g[1][2]: char \".#$\"", &[".#\n"], &["g Symbol `$`"]);
    misses("line s: string \"ab\" length 1..5", &["a\n"], &["len(s) Max 5", "s Symbol `b`"]);
    misses("line x: real 0..1 decimals 2", &["0.00\n"], &["x Max 1.00"]);
    misses("line x: bigint 0..10^20", &["0\n"], &["x Max 100000000000000000000"]);
    misses("line w: \"on\" | \"off\"", &["on\n"], &["w Symbol `off`"]);
    misses("line a[k: 1..3 until eol]: 1..1", &["1 1 1\n"], &["k Min 1"]);
    misses("lines k: 1..3 until eof { a: 1..1 }", &["1\n"], &["k Max 3"]);
}

#[test]
fn a_moving_bound_is_reached_by_any_case_that_attains_it() {
    let spec = "line n: 2..9, k: 1..n";
    misses(spec, &["2 2\n", "9 1\n"], &[]);
    misses(spec, &["2 1\n", "9 8\n"], &["k Max n"]);
    misses("line p[3]: 1..index+1", &["1 2 3\n"], &["p Max index+1"]);
    let queries = "lines 2 {\nop: \"a\" | \"b\"\nif op == \"a\" { l: 1..5, r: l..5 }\n}";
    misses(queries, &["b\na 1 5\n"], &["l Max 5", "r Min l"]);
    misses("lines 2 { k: 1..2, a[k]: 0..k }", &["1 0\n2 1 1\n"], &["a Max k"]);
}

#[test]
fn requirements_narrow_the_bounds() {
    misses("line l: 1..9, r: 1..9\nrequire l < r", &["1 2\n", "8 9\n"], &[]);
    misses("line l: 1..9, r: 1..9\nrequire l < r", &["1 2\n", "7 9\n"], &["l Max 8"]);
    misses("line p: 1..100\nrequire prime(p)", &["2\n", "97\n"], &[]);
    let spec = Spec::parse("line n: 1..1000, k: 1..n").unwrap();
    let group = spec.with_requirement("n <= 50 && k <= 10", "small").unwrap();
    assert_eq!(missed(group, &["1 1\n"]), ["n Max 50", "k Max 10"]);
}

#[test]
fn a_total_has_its_limit() {
    let spec = "line t: 1..3\nrepeat t {\nline n: 1..5\n}\nrequire total(n) <= 12";
    misses(spec, &["1\n5\n", "3\n1\n1\n1\n"], &["total(n) Max 12"]);
    misses(spec, &["1\n1\n", "3\n5\n5\n2\n"], &[]);
    misses(&spec.replace("12", "99"), &["1\n5\n", "3\n1\n1\n1\n"], &[]);
}

#[test]
fn the_observed_ends_are_those_of_the_data() {
    let spec = "line t: 1..3\nrepeat t {\nline n: -9..9\n}\nrequire total(n) <= 12";
    let spec = Arc::new(Spec::parse(spec).unwrap());
    let mut coverage = Coverage::new(&spec);
    for input in ["2\n-4\n7\n", "1\n-2\n"] {
        coverage.observe(&spec.read(input.as_bytes()).unwrap());
    }
    let shown = |it: Observed| format!("{} {}", it.field, it.range.unwrap().join(".."));
    let observed: Vec<_> = coverage.observed().into_iter().map(shown).collect();
    assert_eq!(observed, ["t 1..2", "n -4..7", "total(n) -2..3"]);
}

fn undecided(spec: &str, inputs: &[&str]) -> Vec<String> {
    let spec = Arc::new(Spec::parse(spec).unwrap());
    let mut coverage = Coverage::new(&spec);
    inputs.iter().for_each(|input| coverage.observe(&spec.read(input.as_bytes()).unwrap()));
    coverage.unreached_and_undecided().1
}

#[test]
fn a_bound_without_a_recipe_is_undecided() {
    let spec = "line n: 2..9, k: 1..n\nrequire all(i in 1..k: i < n)";
    assert_eq!(undecided(spec, &["2 1\n", "9 8\n"]), ["k = n"]);
    let spec = "line n: 1..9\nrequire all(i in 1..n: i < 8)";
    assert_eq!(undecided(spec, &["1\n", "7\n"]), ["n above 7"]);
    let spec = "line a: 1..9, b: 1..9\nrequire a + b <= 17\nrequire all(i in a..b: i < 0)";
    assert!(undecided(spec, &["2 1\n", "9 7\n"]).iter().all(|it| it != "a + b = 17"));
    let spec = spec.replace("i in a..b: i < 0", "i in 1..a+b: i < 17");
    assert_eq!(undecided(&spec, &["1 9\n", "9 1\n"]), ["a + b = 17"]);
}

#[test]
fn a_bound_that_the_intervals_rule_out_is_not() {
    let none = |spec: &str, inputs: &[&str]| assert_eq!(undecided(spec, inputs), [""; 0], "{spec}");
    none("line p: 1..100\nrequire prime(p)", &["2\n", "97\n"]);
    let ranges = "line n: 2..100000, q: 0..1\nlines q { l: 1..n, r: 1..n }\nrequire l < r";
    none(ranges, &["2 1\n1 2\n", "100000 0\n"]);
    let rounds = "line t: 1..3\nrepeat t {\nline n: 1..5\n}\nrequire total(n) <= 99";
    none(rounds, &["1\n5\n", "3\n1\n1\n1\n"]);
    let branch = "line op: 1..2\nrequire op == 1\nif op == 2 {\nline x: 1..5\n}";
    none(branch, &["1\n"]);
}
