use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use caseforge_validators::{Record, Spec, Value};

use super::hints::Hints;
use super::parsed::Parsed;
use super::{edit, pack, rounds, shrink};
use crate::from_spec::explore::explore;
use crate::from_spec::tests::random_specs::random_spec;
use crate::random::Random;
use crate::{Recipe, Request};

const ARRAY: &str = "line n: 1..1e5\nline a[n]: -1e9..1e9";
const MANY: &str = "line t: 1..4\nrepeat t {\nline n: 1..9\n}\nrequire total(n) <= 20";
const FOREST: &str = r#"line t: 1..10_000
repeat t {
  line n: 1..1e6, q: 0..n
  line a[n]: -1e9..1e9
  require distinct(a)
  lines n-1 { u: 1..n, v: 1..n }
  require tree(n, u, v)
  line s: string "a-z" length 1..n
  lines q { x: real 0..1 decimals 0..6 }
}
require total(n) <= 1e6"#;

fn parse(text: &str) -> Arc<Spec> {
    Arc::new(Spec::parse(text).unwrap())
}

fn generate(spec: &Arc<Spec>, recipe: &Recipe, seed: u64) -> Option<Vec<u8>> {
    let (record, mut bytes) = (Request::from_spec(spec, recipe).ok()?.generate(seed).ok()?, vec![]);
    spec.write(&record, &mut bytes).unwrap();
    Some(bytes)
}

fn sample(spec: &Arc<Spec>, recipe: &str, seed: u64) -> Vec<u8> {
    generate(spec, &Recipe::expand(recipe).unwrap()[0], seed).unwrap()
}

/// The result and the number of calls, each of which is checked against what `shrink` promises.
fn checked(spec: &Spec, input: &[u8], mut fails: impl FnMut(&Record) -> bool) -> (String, usize) {
    let (mut seen, mut failing) = (HashSet::from([input.to_vec()]), vec![input.to_vec()]);
    let result = shrink(spec, input, |candidate| {
        assert!(seen.insert(candidate.to_vec()));
        assert!(candidate.len() <= failing.last().unwrap().len());
        let fails = fails(&spec.read(candidate).unwrap());
        failing.extend(fails.then(|| candidate.to_vec()));
        Continue(fails)
    });
    assert!(failing.contains(&result) && result.len() == failing.last().unwrap().len());
    (String::from_utf8(result).unwrap(), seen.len() - 1)
}

/// What a few failing inputs shrink to.
fn minima(spec: &str, recipe: &str, fails: impl Fn(&Record) -> bool) -> Vec<String> {
    let spec = parse(spec);
    let inputs = (0..200).map(|seed| sample(&spec, recipe, seed));
    let failing = inputs.filter(|input| fails(&spec.read(input).unwrap())).take(5);
    let results: Vec<_> = failing.map(|input| checked(&spec, &input, &fails)).collect();
    assert_eq!(results.len(), 5);
    assert!(results.iter().all(|(_, calls)| *calls <= 1000), "{results:?}");
    results.into_iter().map(|(result, _)| result).collect()
}

#[track_caller]
fn all_are(results: Vec<String>, expected: &str) {
    assert_eq!(results, [expected; 5]);
}

#[track_caller]
fn all_as_short(results: Vec<String>, example: &str) {
    assert!(results.iter().all(|result| result.len() == example.len()), "{results:?}");
}

fn ints(value: &Value) -> &[i64] {
    let Value::Ints(array) = value else { panic!("expected integers") };
    array
}

fn some_round(record: &Record, holds: impl Fn(&Record) -> bool) -> bool {
    matches!(&record[1], Value::Repeat(rounds) if rounds.iter().any(holds))
}

fn has_thrice(ends: &[i64]) -> bool {
    ends.iter().any(|end| ends.iter().filter(|other| *other == end).count() >= 3)
}

#[test]
fn arrays_shrink_to_their_minimum() {
    let negative = |record: &Record| ints(&record[1]).iter().all(|&value| value < 0);
    all_are(minima(ARRAY, "spec n=500 a=-999999..-1", negative), "1\n-1\n");
    let overflows = |record: &Record| ints(&record[1]).iter().sum::<i64>() > i32::MAX.into();
    all_as_short(minima(ARRAY, "spec n=300", overflows), "3\n147483650 999999999 999999999\n");
    let twins = |record: &Record| ints(&record[1]).windows(2).any(|pair| pair[0] == pair[1]);
    all_are(minima(ARRAY, "spec n=99 a=1000..1050", twins), "2\n0 0\n");
}

#[test]
fn trees_and_graphs_are_renumbered() {
    let fork = |round: &Record| has_thrice(&[ints(&round[3]), ints(&round[4])].concat());
    let results = minima(FOREST, "spec t=3 n=60", |record| some_round(record, fork));
    all_as_short(results, "1\n4 0\n0 1 2 3\n1 2\n1 3\n1 4\na\n");
    let parents = "line n: 1..999\nline parent[n-1]: 1..index";
    all_are(minima(parents, "spec n=200", |record| has_thrice(ints(&record[1]))), "4\n1 1 1\n");
    let graph = "line n: 1..999, m: 0..999\nlines m { u: 0..n-1, v: 0..n-1 }
        require connected(n, u, v, from: 0) && simple_graph(n, u, v, from: 0)";
    let has_cycle =
        |record: &Record| matches!(record[..2], [Value::Int(n), Value::Int(m)] if m >= n);
    all_as_short(minima(graph, "spec n=50 m=55", has_cycle), "3 3\n0 1\n1 2\n0 2\n");
}

#[test]
fn a_strongly_connected_graph_shrinks_to_a_short_cycle() {
    let spec = "line n: 1..999, m: 0..999\nlines m { u: 1..n, v: 1..n }
        require strongly_connected(n, u, v) && simple_digraph(n, u, v)";
    for (least, example) in [(2, "2 2\n1 2\n2 1\n"), (3, "3 3\n1 2\n2 3\n3 1\n")] {
        let is_large = |record: &Record| matches!(record[0], Value::Int(n) if n >= least);
        all_as_short(minima(spec, "spec n=50 m=80", is_large), example);
    }
}

#[test]
fn a_permutation_keeps_its_pattern() {
    let spec = "line n: 1..999\nline p[n]: 1..n\nrequire permutation(p)";
    let pattern = |record: &Record| ints(&record[1]).windows(3).any(|p| p[2] < p[0] && p[0] < p[1]);
    all_are(minima(spec, "spec n=200", pattern), "3\n2 3 1\n");
}

#[test]
fn strings_lose_the_same_places_as_their_arrays() {
    let spec = "line n: 1..999\nline s: string \"a-z\" length n\nline a[n]: 0..99";
    let repeated = |record: &Record| {
        let (Value::Text(text), weights) = (&record[1], ints(&record[2])) else { panic!() };
        (1..text.len()).any(|at| text[at - 1] == text[at] && weights[at] > 50)
    };
    all_are(minima(spec, "spec n=200", repeated), "2\naa\n0 51\n");
}

#[test]
fn queries_follow_the_elements_that_they_name() {
    let spec = r#"line n: 1..999, q: 1..999
        line a[n]: 0..99
        lines q {
          op: "add" | "ask"
          if op == "add" { v: 1..n, x: 1..1e9 } else { l: 1..n, r: l..n }
        }"#;
    let asks_after_add = |record: &Record| {
        let [values, ops, added, _, lefts, rights] = [2, 3, 4, 5, 6, 7].map(|at| ints(&record[at]));
        let asks = (0..ops.len()).filter(|&line| ops[line] == 1).enumerate();
        asks.into_iter().any(|(ask, line)| {
            let is_inside = |&at: &i64| lefts[ask] < at && at <= rights[ask];
            added[..line - ask].iter().any(|at| is_inside(at) && values[*at as usize - 1] >= 90)
        })
    };
    all_are(minima(spec, "spec n=200 q=40", asks_after_add), "2 2\n0 90\nadd 2 1\nask 1 2\n");
}

#[test]
fn an_input_that_must_stay_large_ends_in_bounded_work() {
    let spec = parse(ARRAY);
    let input = sample(&spec, "spec n=3000", 0);
    let (result, calls) = checked(&spec, &input, |record| ints(&record[1]).len() >= 2500);
    assert_eq!(result, format!("2500\n{}0\n", "0 ".repeat(2499)));
    assert!(calls < 300, "{calls}");
}

#[test]
fn a_break_gives_the_best_so_far() {
    let (spec, mut calls) = (parse(ARRAY), Vec::new());
    let result = shrink(&spec, b"3\n5 6 7\n", |candidate| {
        calls.push(candidate.to_vec());
        if calls.len() == 1 { Continue(true) } else { Break(()) }
    });
    assert_eq!((calls.len(), &result), (2, &calls[0]));
    assert_eq!(shrink(&spec, b"junk", |_| Continue(true)), b"junk");
    assert_eq!(edit(&spec, b"junk", 0), None);
}

#[test]
fn every_candidate_of_a_random_spec_is_valid() {
    let random = &mut Random::new(7);
    let (mut inputs, mut edited) = (0, 0);
    for seed in 0..200 {
        let text = random_spec(random);
        let spec = parse(&text);
        let Some(input) = generate(&spec, &explore(&spec, 8, seed), seed) else { continue };
        let hints = Hints::new(&spec);
        let parsed = Parsed::new(&hints, input.clone()).expect(&text);
        assert_eq!(parsed.rebuild(&hints, &parsed.unchanged()).as_ref(), Some(&input), "{text}");
        checked(&spec, &input, |_| random.one_in(3));
        for other in (0..5).filter_map(|seed| edit(&spec, &input, seed)) {
            assert!(other != input && spec.read(&other).is_ok(), "{text}");
            edited += 1;
        }
        inputs += 1;
    }
    assert!(inputs > 190 && edited > inputs * 9 / 2, "{edited} edits of {inputs} inputs");
}

#[test]
fn edits_vary_and_crop() {
    let spec = parse(FOREST);
    let input = sample(&spec, "spec t=2 n=200", 0);
    let edits: HashSet<_> = (0..60).filter_map(|seed| edit(&spec, &input, seed)).collect();
    assert!(edits.len() > 55);
    assert!(edits.iter().any(|other| other.len() > input.len()));
    assert!(edits.iter().filter(|other| other.len() < input.len() / 10).count() > 10);
    assert_eq!(edit(&spec, &input, 3), edit(&spec, &input, 3));
}

#[test]
fn rounds_are_split_and_packed_as_far_as_bounds_allow() {
    let spec = parse(MANY);
    let parts = rounds(&spec, b"3\n9\n8\n1\n");
    assert_eq!(parts, [b"1\n9\n", b"1\n8\n", b"1\n1\n"]);
    assert_eq!(pack(&spec, &parts), Some((b"3\n9\n8\n1\n".into(), 3)));
    assert_eq!(pack(&spec, &vec![parts[0].clone(); 9]), Some((b"2\n9\n9\n".into(), 2)));
    assert_eq!(pack(&spec, &vec![parts[2].clone(); 9]), Some((b"4\n1\n1\n1\n1\n".into(), 4)));
    assert_eq!(pack(&spec, &[]), None);

    let spec = parse("repeat t: 1..9 until \"0\" {\nline n: 1..9\n}");
    let parts = rounds(&spec, b"4\n5\n0\n");
    assert_eq!(parts, [b"4\n0\n", b"5\n0\n"]);
    assert_eq!(pack(&spec, &parts), Some((b"4\n5\n0\n".into(), 2)));

    let (spec, input) = (parse(ARRAY), b"1\n5\n".to_vec());
    assert!(rounds(&spec, &input).is_empty());
    assert_eq!(pack(&spec, &[input]), None);
}
