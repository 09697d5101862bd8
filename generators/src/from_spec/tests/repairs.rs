//! Promises that no draw keeps by chance: the data must be valid, and not the one trivial way.

use std::collections::HashSet;

use caseforge_validators::Value;

use super::run;

fn array(spec: &str, words: &str, slot: usize) -> Vec<i64> {
    match run(spec, words, 1).unwrap_or_else(|error| panic!("{error}\n{spec}")).0.swap_remove(slot)
    {
        Value::Ints(values) => values,
        Value::Numbers(grid) => grid.cells().to_vec(),
        Value::Text(text) => text.into_iter().map(i64::from).collect(),
        other => panic!("expected an array, found {other:?}"),
    }
}

fn different<T: std::hash::Hash + Eq>(values: impl IntoIterator<Item = T>) -> usize {
    values.into_iter().collect::<HashSet<_>>().len()
}

#[test]
fn conditions_on_arrays_leave_most_values_different() {
    for condition in [
        "all(i in 2..n: gcd(a[i-1], a[i]) == 1)",
        "all(i in 2..n: gcd(a[i-1], a[i]) == 6)",
        "all(i in 2..n: abs(a[i-1] - a[i]) <= 1000)",
        "all(i in 2..n: a[i] - a[i-1] >= 1000)",
        "all(i in 2..n: a[i/2] > a[i])",
        "all(i in 1..n: a[i] == a[n+1-i])",
        "all(i in 1..n: sum(a[1..i]) <= 1000000 * i)",
        "all(i in 1..n: count(a, a[i]) <= 2) && max(a) - min(a) <= n",
        "all(i in 1..n: popcount(a[i]) == 5)",
        "all(v in 1..n/2: contains(a, v))",
        "sum(i in 1..n: a[i] * i) <= 1e12",
        "different(a) == 700",
        "prime(a)",
    ] {
        let a =
            array(&format!("line n: 1..1000\nline a[n]: 1..1e9\nrequire {condition}"), "n=max", 1);
        assert!(a.len() == 1000 && different(&a) >= 450, "{condition}: {}", different(&a));
    }
}

#[test]
fn words_share_a_limit_on_their_lengths() {
    let (words, sum) =
        ("lines n { w: string \"a-z\" length 1..9000 }", "sum(i in 1..n: len(w[i]))");
    let once = format!("line n: 1..1000\n{words}\nrequire {sum} <= 9000");
    let rounds = format!(
        "line t: 1..9\nrepeat t {{\nline n: 1..1000\n{words}\n}}\n\
         require total(n) <= 1000\nrequire total({sum}) <= 9000"
    );
    let distinct = format!("{once}\nrequire distinct(w)");
    for spec in [once, rounds, distinct] {
        let lengths = |recipe| {
            let text = run(&spec, recipe, 1).unwrap().1;
            let words = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
            Vec::from_iter(words.map(str::len))
        };
        for recipe in ["n=max", "n=max .repair=yes"] {
            let lengths = lengths(recipe);
            assert!(lengths.len() == 1000 && lengths.iter().sum::<usize>() > 8000, "{lengths:?}");
            assert!(different(lengths) > 10);
        }
        assert_eq!(lengths("n=max w=max"), [9; 1000]);
        assert_eq!(lengths("n=max w=10"), [10; 900]);
        let refusal = run(&spec, "n=1000 w=10", 1).map(drop).unwrap_err().to_string();
        assert!(!refusal.contains("gave up"), "{refusal}");
    }
}

#[test]
fn a_heap_is_not_just_sorted_and_neighbours_take_every_step() {
    let heap = "line n: 1..999\nline a[n]: 1..n\nrequire permutation(a)\n\
                require all(i in 2..n: a[i/2] < a[i])";
    let descents = array(heap, "n=max", 1).windows(2).filter(|pair| pair[0] > pair[1]).count();
    assert!(descents > 300, "{descents}");
    let colours =
        "line n: 1..999\nline s: string \"RGB\" length n\nrequire all(i in 2..n: s[i] != s[i-1])";
    assert_eq!(different(array(colours, "n=max", 1).windows(2)), 6);
    let close =
        "line n: 1..999\nline a[n]: 1..1e9\nrequire all(i in 2..n: abs(a[i] - a[i-1]) <= 3)";
    assert_eq!(different(array(close, "n=max", 1).windows(2).map(|pair| pair[1] - pair[0])), 7);
}

#[test]
fn a_repair_keeps_to_the_recipe() {
    let spec = "line n: 1..500\nline a[n]: 1..1e9\nrequire all(i in 2..n: a[i] != a[i-1])";
    assert!(array(spec, "n=max a=max", 1).iter().all(|&value| value >= 999_999_999));
    assert_eq!(different(array(spec, "n=max a=7..8", 1)), 2);
    assert_eq!(run("line p: 2..1e9\nrequire prime(p)", "p=max", 0).unwrap().1, "999999937\n");
    let pair = "line n: 2..300, k: 2..2e9\nline a[n]: 1..1e9\n\
                require any(i in 1..n: any(j in i+1..n: a[i] + a[j] == k))";
    let (record, _) = run(pair, "n=max k=12345 .repair=yes", 0).unwrap();
    assert_eq!(record[..2], [Value::Int(300), Value::Int(12345)]);
}

#[test]
fn removals_happen_and_queries_hit_many_values() {
    let bag = "line q: 1..3000\nstate bag: multiset\nlines q { op: 1..3, x: 1..1e9\n\
               if op == 1 { do insert(bag, x) }\n\
               if op == 2 { require contains(bag, x), do remove(bag, x) } }";
    for words in ["q=max", "q=max x=sorted"] {
        let removals = array(bag, words, 1).into_iter().filter(|&op| op == 2).count();
        assert!(removals > 800, "{words}: {removals}");
    }
    for queries in [
        "lines n { x: 1..1e9, require contains(a, x) }",
        "lines n { x: 1..1e9, require count(a, x) >= 1 }",
        "lines n { x: 1..1e9, require contains(a, x) }\nrequire distinct(x)",
        "line x[n]: 1..1e9\nrequire all(i in 1..n: count(a, x[i]) > 0)",
        "line x[n]: 1..1e9\nrequire distinct(x) && all(i in 1..n: contains(a, x[i]))",
    ] {
        let x = array(&format!("line n: 1..500\nline a[n]: 1..1e9\n{queries}"), "n=max", 2);
        assert!(different(x) > 250, "{queries}");
    }
}

#[test]
fn states_end_where_they_must_and_climb_at_an_even_pace() {
    let brackets = "line q: 1..2000\nstate s: stack\nlines q { op: 0..1\n\
                    if op == 0 { do push(s, index) } else { require len(s) > 0, do pop(s) } }\n\
                    require len(s) == 0";
    assert_eq!(different(array(brackets, "q=max", 1).chunks(4)), 16);
    let times =
        "line n: 1..2000\nstate last: int\nlines n { t: 0..1e9, require t >= last, do last = t }";
    let t = array(times, "n=max", 1);
    assert!((400_000_000..600_000_000).contains(&t[1000]) && different(&t) > 1900, "{}", t[1000]);
}

#[test]
fn times_of_day_in_order_cover_the_day() {
    let spec = "line n: 1..1000\nstate t: int = -1\n\
                lines n { h: 0..23, m: 0..59, require h*60 + m > t, do t = h*60 + m }";
    assert!(different(array(spec, "n=100", 1)) >= 22);
}

#[test]
fn a_query_is_a_known_name_or_a_number_and_a_withdrawal_is_covered() {
    let names = "line n: 1..300\nlines n { name: regex \"[A-Z][a-z]+\" length 2..9 }\n\
                 lines n { w: 1..n | regex \"[A-Z][a-z]+\" length 2..9\n\
                 require is_number(w) || contains(name, w) }";
    let text = run(names, "n=max", 0).unwrap().1;
    let asked = text.lines().skip(301).filter(|line| line.starts_with(char::is_uppercase));
    assert!((80..200).contains(&different(asked)));
    let account = "line q: 1..3000\nstate sum: int\nlines q { op: 1..2, x: 1..1e9\n\
                   if op == 1 { do sum = sum + x } else { require x <= sum, do sum = sum - x } }";
    assert!(array(account, "q=max", 1).into_iter().filter(|&op| op == 2).count() > 1300);
}

#[test]
fn the_operations_themselves_change_where_their_order_is_promised() {
    let spec = "line q: 1..20000\nlines q { op: 1..2, if op == 1 { x: 1..9 } }\n\
                require all(i in 1..q: count(op[1..i], 2) <= count(op[1..i], 1))";
    assert!(array(spec, "q=max .repair=yes", 1).into_iter().filter(|&op| op == 2).count() > 9000);
}

#[test]
fn a_symmetric_matrix_is_not_all_zero() {
    for symmetry in ["symmetric(a)", "all(i in 1..n: all(j in 1..n: a[i][j] == a[j][i]))"] {
        let spec = format!(
            "line n: 1..40\ngrid a[n][n]: 0..1e9\nrequire all(i in 1..n: a[i][i] == 0)\nrequire {symmetry}"
        );
        assert_eq!(different(array(&spec, "n=max", 1)), 40 * 39 / 2 + 1);
    }
}

#[test]
fn segments_that_may_cross_lie_both_ways_and_do_cross() {
    let spec = "line n: 1..200\nlines n { a: 0..1000, b: 0..1000, c: a..1000, d: b..1000\n\
                require a == c && b != d || a != c && b == d }\nrequire non_touching(a, b, c, d)";
    let [a, b, c, d] = [1, 2, 3, 4].map(|slot| array(spec, "n=max", slot));
    let crosses = |(i, j): (usize, usize)| a[i] < a[j] && c[j] < c[i] && b[j] < b[i] && d[i] < d[j];
    let crossings = (0..200 * 200).filter(|at| crosses((at / 200, at % 200))).count();
    assert!(crossings > 200, "{crossings}");
}

#[test]
fn it_tells_the_impossible_from_what_it_gave_up_on() {
    let rising = "line n: 3..50\nline a[n]: 1..2\nrequire all(i in 2..n: a[i-1] < a[i])";
    let error = |spec, words| run(spec, words, 0).unwrap_err().to_string();
    let expected = "no input with n = 50 can meet `all(i in 2..n: a[i-1] < a[i])`";
    assert!(error(rising, "n=max").starts_with(expected), "{}", error(rising, "n=max"));
    let odd_ring = "line n: 5..5\nline a[n]: 1..2\nrequire all(i in 1..n: a[i] != a[i % n + 1])";
    assert!(error(odd_ring, "").starts_with("gave up on `all(i in 1..n"));
    let unequal = "line n: 1..500\nline a[n]: 1..2\nrequire all(i in 2..n: a[i-1] != a[i])";
    assert!(error(unequal, "n=max .repair=no").starts_with("gave up"));
}

#[test]
fn a_distinct_array_takes_a_range() {
    let a = array("line n: 1..9\nline a[n]: 1..1000\nrequire distinct(a)", "n=4 a=1..4", 1);
    assert_eq!(a.iter().sum::<i64>(), 10);
}
