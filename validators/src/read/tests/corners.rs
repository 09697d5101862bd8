//! Empty values, work that could run away, the rarer functions, and conditions from outside.

use super::language::check;
use super::{fault, spec};

#[test]
fn an_empty_line_is_a_round_where_the_spec_allows_one() {
    let word = r#"s: string "ab" length 0..9"#;
    check(
        &format!("lines k: 2..2 until eof {{ {word} }}"),
        &["a\n\n", "\n\n"],
        &[("a\n\n\n", "no end")],
    );
    check(&format!("repeat k: 2..2 until \"END\" {{ line {word} }}"), &["a\n\nEND\n"], &[]);
    check("lines k: 2..2 until eof { a[j: 0..9 until eol]: 1..9 }", &["1 2\n\n"], &[]);
    check("lines k: 1..9 until eof { x: 1..9 }", &["1\n"], &[("1\n\n", "blank line")]);
}

#[test]
fn a_string_of_length_zero_takes_no_token() {
    let source = r#"line k: 0..3, s: string "ab" length k, x: 1..9"#;
    check(source, &["0 5\n", "2 ab 5\n"], &[("0 a 5\n", "x: expected")]);
    let source = r#"line k: 0..1, a[1e7]: string "a" length k"#;
    check(source, &[], &[("0\n", "rounds that read nothing")]);
}

#[test]
fn no_count_lies_in_a_negative_range() {
    check("line n: 0..9, a[k: 0..n-1 until eol]: 1..9", &["1\n"], &[("0\n", "expected a count")]);
}

#[test]
fn a_regular_expression_takes_the_line_only_if_it_can_match_a_space() {
    check(r#"line s: regex "[^ ]+", n: 1..9"#, &["a:b 5\n"], &[]);
    check(r#"line s: regex "[a-z\s]+""#, &["a b\n"], &[("a\tb\n", "expected")]);
}

#[test]
fn a_grid_without_cells_may_claim_any_width() {
    let rules = "reaches_border(g, 0, blocked: 1) && connected(g, blocked: 1) && sum(g) == 0";
    check(
        &format!("line m: 0..1e18\ngrid g[0][m]: 0..1\nrequire {rules}"),
        &["1000000000000000000\n"],
        &[],
    );
}

#[test]
fn primes_different_values_paths_and_powers_of_reals() {
    let source = "line p: -9..99, a[2]: -9..99\nrequire prime(p) && prime(a)";
    check(source, &["2 3 97\n"], &[("-7 3 5\n", "found p = -7"), ("2 3 91\n", "91 at a[2]")]);
    let source = r#"lines 2 { w[2]: string "ab" length 1..2, x: 1..9, require different(w[1]) == 1 }
        require different(w) == 2 && different(x) == 1"#;
    check(
        source,
        &["a bb 1\nbb bb 1\n"],
        &[
            ("a b 1\naa b 1\n", "different(w) = 3"),
            ("a b 1\na b 2\n", "different(x) = 2"),
            ("ab b 1\n", "= 2"),
        ],
    );
    let source = "lines 3 { u: 0..9, v: 0..9 }\nline s: 0..9, t: 0..9\nrequire reaches(4, u, v, s, t, from: 0)";
    check(
        source,
        &["0 1\n1 0\n1 2\n0 2\n", "0 1\n1 0\n1 2\n3 3\n"],
        &[
            ("0 1\n1 0\n1 2\n2 0\n", "no path from 2 to 0"),
            ("0 1\n1 0\n1 2\n0 3\n", "no path from 0 to 3"),
            ("0 1\n1 0\n1 2\n7 7\n", "no path"),
            ("0 1\n1 0\n1 4\n0 1\n", "not among 4 vertices"),
        ],
    );
    check(
        "line x: real -9..9 decimals 0..3\nrequire x^2 <= 1.5^2",
        &["-1.500\n"],
        &[("1.501\n", "x^2 = 2.253001")],
    );
}

#[test]
fn running_sums_are_linear_and_other_passes_are_paid_for() {
    let source =
        |rule: &str| format!("line n: 1..1e6\nline a[n]: -1..1\nrequire all(i in 1..n: {rule})");
    let ones = format!("200000\n{}1\n", "1 ".repeat(199_999));
    check(
        &source("sum(a[1..i]) == i && count(a[1..i], 1) == i"),
        &[&ones],
        &[("3\n1 1 0\n", "false for 3")],
    );
    // Parts that shrink or move, and values that change, start afresh.
    let plain = "sum(a[1..n-i]) == sum(j in 1..n-i: a[j]) && sum(a[i..min(n, 2*i)]) == sum(j in i..min(n, 2*i): a[j])
        && count(a[1..i], a[i]) == count(j in 1..i: a[j] == a[i])";
    check(&source(plain), &["7\n1 -1 0 1 1 -1 0\n"], &[]);
    let spent = source("any(j in 1..199_799_000: j == 1) || i > 0")
        .replace("all(i in 1..n", "all(i in 1..1");
    let (passes, input) =
        (|rule| format!("{spent}\nlines 99 {{ require {rule} }}"), ones + &"\n".repeat(99));
    let message = fault(&passes("a > -index"), input.as_bytes());
    assert!(message.contains("`a > -index` takes more than"), "{message}");
    // One that does not change is made once.
    assert!(spec(&passes("a > 0")).read(input.as_bytes()).is_ok());
}

#[test]
fn a_condition_from_outside_holds_wherever_its_fields_are() {
    let either = "line t: 1..2\nif t == 1 { line n: 1..9 } else { line n: 1..9 }";
    let nested = "repeat 2 {\n line n: 1..9\n repeat 1 { line m: 1..9 }\n}";
    let queries = "lines 2 { t: 1..2, if t == 1 { x: 1..9 } else { x: 1..9, y: 1..9 } }";
    let edges = "repeat 1 { lines 2 { u: 1..9, v: 1..9 } }";
    let cases: [(&str, &[&str], &str, &str); 9] = [
        (either, &["n < 5"], "2\n4\n", "2\n5\n"),
        (either, &["n < 5", "t == 1"], "1\n4\n", "1\n5\n"),
        (either, &["t == 1 # the first kind\n&& n < 5"], "1\n4\n", "1\n5\n"),
        (nested, &["total(m) <= 5"], "1\n2\n1\n3\n", "1\n3\n1\n3\n"),
        (nested, &["total(m) <= n"], "3\n3\n3\n3\n", "3\n3\n2\n3\n"),
        (queries, &["x < 5"], "1 4\n2 4 9\n", "1 4\n2 5 9\n"),
        (edges, &["v == u + 1"], "1 2\n5 6\n", "1 2\n5 7\n"),
        (edges, &["u == index && distinct(v)"], "1 2\n2 6\n", "1 2\n1 6\n"),
        ("line n: 1..9\nconst K = 5 # no LF", &["n < K"], "4\n", "5\n"),
    ];
    for (source, conditions, valid, invalid) in cases {
        let narrow = conditions.iter().fold(spec(source), |spec, condition| {
            spec.with_requirement(condition, "outside").unwrap()
        });
        assert!(narrow.read(valid.as_bytes()).is_ok(), "{conditions:?}");
        let fault = narrow.read(invalid.as_bytes()).expect_err(conditions[0]);
        assert!(fault.message.starts_with("outside"), "{conditions:?}: {fault}");
    }
}

#[test]
fn nested_folds_name_each_round_and_the_element() {
    let source = "line a[3]: 1..9\nrequire all(i in 1..3: all(j in 1..i-1: a[i] != a[j]))";
    check(
        source,
        &["4 5 6\n"],
        &[("4 5 4\n", "false for 3 and 1, with a[i] = 4, a[j] = 4 at a[3]")],
    );
}

#[test]
fn idle_rounds_with_many_fields_are_allowed_fewer_times() {
    let fields: String = (0..400).map(|number| format!("line a{number}: 1..2\n")).collect();
    let source = format!("line n: 0..1e18\nrepeat n {{ if n < 0 {{ {fields} }} }}");
    check(&source, &["10000\n"], &[("10001\n", "over 10000 rounds that read nothing")]);
}

#[test]
fn bits_quotients_and_digits() {
    let rule = |rule: &str| {
        format!(
            "line n: -99..99, x: real -9..9 decimals 0..18, b: bigint -1e30..1e30\nrequire {rule}"
        )
    };
    let bits = "n & 6 == 4 && n | 1 == 13 && n xor 5 == 9 && n << 1 == 24 && -n >> 3 == -2";
    check(&rule(bits), &["12 0 0\n"], &[("10 0 0\n", "found n & 6 = 2")]);
    check(&rule("popcount(n) == 2"), &["12 0 0\n"], &[("-1 0 0\n", "of a negative number")]);
    check(
        &rule("2^60 << n > 0"),
        &["66 0 0\n"],
        &[("67 0 0\n", "overflows 128 bits"), ("-1 0 0\n", "shifts by a negative number")],
    );
    check(&rule("len(b) == 2"), &["0 0 -10\n", "0 0 99\n"], &[("0 0 -9\n", "len(b) = 1")]);
    check(
        &rule("abs(x / n) * 3 <= 1 && x / n * n == x"),
        &["3 -1 0\n", "-1 0.333333333333333333 0\n"],
        &[("1 0.333333333333333334 0\n", "found abs"), ("0 1 0\n", "`x / n` divides by zero")],
    );
    check(
        "line k: 1..9, x: real -1.0 / k..1.0 / k decimals 0..18",
        &["3 0.333333333333333333\n", "3 -0.333333333333333333\n", "4 -0.25\n"],
        &[
            ("3 0.333333333333333334\n", "x: expected"),
            ("3 -0.333333333333333334\n", "x: expected"),
        ],
    );
}

#[test]
fn shapes_of_graphs_grids_intervals_and_segments_name_their_flaw() {
    let pairs = |rule| format!("lines m: 0..9 until eof {{ u: 0..9, v: 0..9 }}\nrequire {rule}");
    let bowtie = "1 2\n2 3\n3 1\n3 4\n4 3\n";
    check(&pairs("forest(1e18, u, v)"), &["1 2\n4 3\n"], &[(bowtie, "3 1 closes a cycle at u[3]")]);
    check(
        &pairs("cactus(4, u, v)"),
        &[bowtie],
        &[("1 2\n2 3\n3 1\n3 4\n4 1\n", "shares an edge"), ("1 2\n2 1\n3 4\n", "no path")],
    );
    check(&pairs("vertex_cactus(4, u, v)"), &[&bowtie[..16]], &[(bowtie, "shares a vertex")]);
    check(
        &pairs("reaches_all(3, u, v, 1, from: 0)"),
        &["1 2\n2 0\n"],
        &[("1 2\n0 2\n", "no path from 1 to 0"), ("1 3\n", "not among 3 vertices")],
    );
    check(
        &pairs("disjoint(u, v)"),
        &["4 4\n1 3\n"],
        &[("3 4\n1 3\n", "1..3 meets 3..4, interval 1 at u[2]"), ("2 1\n", "backward interval")],
    );
    check(&pairs("non_overlapping(u, v)"), &["3 4\n1 3\n"], &[("2 4\n1 3\n", "meets")]);
    check(
        "lines 2 { a: 0..9, b: 0..9, c: 0..9, d: 0..9 }\nrequire non_crossing(a, b, c, d)",
        &["0 0 2 2\n2 2 4 0\n"],
        &[
            ("0 0 2 2\n0 2 2 0\n", "segments 1 and 2 meet"),
            ("0 0 2 2\n5 5 5 5\n", "ends are equal"),
        ],
    );
    check(
        "line m: 1..2\ngrid g[2][m]: char \"ab\"\nrequire symmetric(g)",
        &["2\nab\nbb\n"],
        &[("2\nab\nab\n", "row 1, column 2 at g[2][1]"), ("1\na\na\n", "2 rows of 1")],
    );
}
