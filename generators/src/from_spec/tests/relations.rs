//! Relations, changes, ranges, caps and exhaustive rounds.

use std::collections::HashSet;

use caseforge_validators::ir::is_prime;

use super::{generate, parse, run};
use crate::Recipe;

const ARRAYS: &str = "line n: 1..50, k: 1..1e12\nline a[n]: 1..1e9\nline b[n]: 1..1e9";

fn lines(spec: &str, words: &str) -> Vec<Vec<i64>> {
    let recipe = &Recipe::expand(&format!("spec {words}")).unwrap()[0];
    let text = generate(&parse(spec), recipe, recipe.seed(0, 0)).unwrap().1;
    text.lines().map(|line| line.split(' ').map(|it| it.parse().unwrap()).collect()).collect()
}

fn sorted(values: &[i64]) -> Vec<i64> {
    let mut values = values.to_vec();
    values.sort_unstable();
    values
}

#[test]
fn a_field_is_made_from_another_and_then_changed_in_one_place() {
    let made = lines(ARRAYS, "n=max b=shuffled:a k=total:a");
    assert!(made[1] != made[2] && sorted(&made[1]) == sorted(&made[2]));
    assert_eq!(made[0][1], made[1].iter().sum());
    let made = lines(ARRAYS, "n=max b=copy:a b.change=last k=pair-sum:a");
    assert!(made[1][..49] == made[2][..49] && made[1][49].abs_diff(made[2][49]) == 1);
    assert!(made[1].iter().any(|one| made[1].contains(&(made[0][1] - one))));

    let strings = "line s: string \"a-z\" length 1..99\nline t: string \"a-z\" length 1..99";
    for (words, occurs) in
        [("s=max t=20 t=part:s", true), ("s=max t=20 t=part:s t.change=middle", false)]
    {
        let text = run(strings, words, 0).unwrap().1;
        let (s, t) = text.trim().split_once('\n').unwrap();
        assert_eq!(s.contains(t), occurs);
    }
    let refusal = run(ARRAYS, "b=copy:c", 0).unwrap_err().to_string();
    assert!(refusal.contains("after the colon, expected one of b, a, k"), "{refusal}");
}

#[test]
fn a_column_is_made_from_its_own_earlier_values() {
    let values = lines("line n: 1..50\nline a[n]: 1..1e15", "n=max a=pair-sum:a").remove(1);
    let is_sum =
        |&at: &usize| values[..at].iter().any(|one| values[..at].contains(&(values[at] - one)));
    assert!((5..45).contains(&(0..50).filter(is_sum).count()), "{values:?}");
}

#[test]
fn a_seed_keeps_a_pattern_at_every_size() {
    let tiny = lines(ARRAYS, "n=max .cap=3 .seed=5");
    assert_eq!(lines(ARRAYS, "n=48 a.period=3 .seed=5")[1], tiny[1].repeat(16));
    assert_ne!(lines(ARRAYS, "n=max .cap=3 .seed=6"), tiny);
    assert_eq!(lines(ARRAYS, "n=9 .repair=no"), lines(ARRAYS, "n=9"));
}

#[test]
fn ranges_numbers_and_graphs_have_their_shapes() {
    let ranges = "line n: 1..1000, q: 1..99\nlines q { l: 1..n, r: l+1..n }";
    let shaped = |shape| lines(ranges, &format!("n=max q=max l={shape} l.shuffle=no")).split_off(1);
    assert!(shaped("whole").iter().all(|it| it == &[1, 1000]));
    let uneven = "line q: 1..9\nlines q { l: 1..10, r: l..50 }";
    assert_eq!(lines(uneven, "q=1 l=whole")[1], [1, 50]);
    assert!(shaped("nested").windows(2).all(|it| it[0][0] < it[1][0] && it[1][1] < it[0][1]));
    assert!(shaped("touching").windows(2).all(|it| it[0][1] == it[1][0]));
    assert!(shaped("disjoint").windows(2).all(|it| it[0][1] < it[1][0]));
    assert!(lines(ARRAYS, "n=max a=primes")[1].iter().all(|&it| is_prime(it as u64)));
    assert!(lines(ARRAYS, "n=max a=smooth")[1].iter().all(|&it| it % 5040 == 0));

    for product in lines(ARRAYS, "n=max a=100000001..max a=products").swap_remove(1) {
        let powers = [2, 3, 5].map(|prime: i64| {
            (0..).map(|times| prime.pow(times)).find(|it| product / it % prime != 0).unwrap()
        });
        assert_eq!(powers.iter().product::<i64>(), product);
        assert_eq!(powers.iter().filter(|&&power| power > 1).count(), 2, "{product}");
    }

    let graph =
        "line n: 2..999, m: 1..999\nlines m { u: 1..n, v: 1..n }\nrequire simple_graph(n, u, v)";
    assert_eq!(lines(graph, "n=max u=complete")[0], [45, 990]);
    let degrees = |words| {
        let (edges, mut degrees) = (lines(graph, words).split_off(1), vec![0; 1000]);
        edges.concat().into_iter().for_each(|end| degrees[end as usize] += 1);
        degrees
    };
    assert!(degrees("n=100 m=300 u=eulerian").iter().all(|degree| degree % 2 == 0));
    let path = degrees("n=100 u=path u.shuffle=inner");
    assert_eq!([path[1], path[2], path[100]], [1, 2, 1]);
}

/// For each vertex: the first vertex of its component, and its height above that one by some path.
fn heights(input: &[Vec<i64>]) -> Vec<(usize, i64)> {
    let mut all = Vec::from_iter((0..=input[0][0] as usize).map(|vertex| (vertex, 0)));
    for edge in input[1..].iter().cycle().take(input.len() * all.len()) {
        for (from, to, sign) in [(0, 1, 1), (1, 0, -1)] {
            let ((root, height), to) = (all[edge[from] as usize], edge[to] as usize);
            if root < all[to].0 {
                all[to] = (root, height + sign * edge[2]);
            }
        }
    }
    all
}

#[test]
fn weights_agree_with_a_potential_until_one_is_changed() {
    for (low, rest) in [
        ("0", ""),
        ("-9", ""),
        ("-1e9", ""),
        ("-1e9", "require sorted(u) && simple_graph(n, u, v)"),
    ] {
        let spec = format!(
            "line n: 2..20, m: 1..99\nlines m {{ u: 1..n, v: 1..n, d: {low}..1e9 }}\n{rest}"
        );
        let agrees = |words| {
            let input = lines(&spec, &format!("n=max m=max {words}"));
            let (heights, edges) = (heights(&input), &input[1..]);
            assert!(HashSet::<_>::from_iter(edges.iter().map(|it| it[2])).len() > 30);
            edges.iter().all(|it| heights[it[1] as usize].1 - heights[it[0] as usize].1 == it[2])
        };
        assert!(agrees("d=potential") && agrees("u=cycle d=potential"));
        assert!(low != "-1e9" || !rest.is_empty() || agrees("u=1..3 d=potential"));
        assert!(!agrees("d=potential d.change=last") && !agrees(""));
    }
}

#[test]
fn components_are_several_and_leave_no_vertex_alone() {
    let edges = "line n: 2..99, m: 1..99\nlines m { u: 1..n, v: 1..n, w: 1..9, require u != v }";
    let bipartite = &format!("{edges}\nrequire simple_graph(n, u, v) && bipartite(n, u, v)");
    for (spec, n) in (4..40).map(|n| (edges, n)).chain((20..40).map(|n| (&**bipartite, n))) {
        let heights = heights(&lines(spec, &format!("n={n} m={n} u=components")));
        let size = |root: usize| heights.iter().filter(|it| it.0 == root).count();
        assert!(heights[1..].iter().all(|it| (2..n).contains(&size(it.0))), "{heights:?}");
    }
}

#[test]
fn a_cap_also_holds_for_a_number_that_only_bounds_labels() {
    let clauses = "line n: 1..5e5, m: 1..5e5\nlines m { a: -n..n, b: -n..n }";
    assert_eq!(lines(clauses, "n=max m=max .cap=7")[0], [7, 7]);
}

#[test]
fn the_smallest_instances_are_all_there_once() {
    let spec = "line t: 1..100\nrepeat t {\nline n: 1..9\nline a[n]: 1..1e9\n}";
    let rounds = lines(spec, ".exhaust=yes").split_off(1);
    let arrays: HashSet<_> = rounds.chunks(2).map(|round| round[1].clone()).collect();
    assert_eq!(2 * arrays.len(), rounds.len());
    let triples = (0..27).map(|at| vec![at / 9 + 1, at / 3 % 3 + 1, at % 3 + 1]);
    assert!(triples.into_iter().all(|triple| arrays.contains(&triple)));
}

#[test]
fn fields_share_one_factor_or_offset() {
    let words = "n=max k=7 a=1..4 b=2..10 .seed=1";
    let plain = lines(ARRAYS, words);
    let mapped = |map: fn(i64) -> i64| -> Vec<Vec<_>> {
        plain[1..].iter().map(|line| line.iter().copied().map(map).collect()).collect()
    };
    let scaled = lines(ARRAYS, &format!("{words} a.scale=max b.scale=max k.scale=max"));
    assert_eq!(scaled[0], [50, 700_000_000]);
    assert_eq!(scaled[1..], mapped(|it| it * 100_000_000));
    let binary = lines(ARRAYS, &format!("{words} a.scale=binary b.scale=binary"));
    assert_eq!(binary[1..], mapped(|it| it << 26));
    let shifted = lines(ARRAYS, &format!("{words} a.shift=max b.shift=max"));
    assert_eq!(shifted[1..], mapped(|it| it + 999_999_990));
    let beside_a_full_one = lines(ARRAYS, "n=max a=7 a.shift=max b.shift=max");
    assert_eq!(beside_a_full_one[1], [1_000_000_000; 50]);

    for (spec, words, expected) in [
        ("line a[4]: 1..1e9\nrequire sum(a) <= 1e9", "a=2 a.scale=max", &[250_000_000; 4][..]),
        ("line k: 1..1e9, x: 1..k", "k=1000 x=3 x.scale=max", &[1000, 999]),
        ("line l: -99..99, r: l..99", "l=2 r=9 l.scale=max", &[8, 9]),
        ("line a: 1..1000, b: 1..1000", "a=800 b=950 a.shift=max b.shift=max", &[850, 1000]),
    ] {
        assert_eq!(lines(spec, words), [expected]);
    }
    assert!(run(ARRAYS, "n.scale=max", 0).unwrap_err().to_string().contains("no such option"));
}

#[test]
fn a_tiny_instance_is_padded_and_a_string_is_complemented() {
    let tiny = lines(ARRAYS, "n=max .cap=3 .seed=5").swap_remove(1);
    for (shape, places) in
        [("head", [0, 0, 0, 1, 2]), ("middle", [0, 1, 1, 1, 2]), ("tail", [0, 1, 2, 2, 2])]
    {
        let made = lines(ARRAYS, &format!("n=5 a=long-{shape} a.period=3 .seed=5"));
        assert_eq!(made[1], places.map(|at| tiny[at]));
    }
    let strings = "line s: string \"a-z\" length 1..9\nline t: string \"a-z\" length 1..9";
    assert_eq!(run(strings, "s.text=axbxa t=complement:s", 0).unwrap().1, "axbxa\nxabax\n");
}

#[test]
fn a_relaxation_graph_is_slow_for_each_order_of_the_queue() {
    let spec = "line n: 2..4000, m: 1..4000\nlines m { u: 1..n, v: 1..n, w: 0..1e9 }\n\
                require simple_digraph(n, u, v)";
    let mut arcs = vec![Vec::new(); 4001];
    for edge in &lines(spec, "n=max m=max u=relaxation u.shuffle=inner")[1..] {
        arcs[edge[0] as usize].push((edge[1] as usize, edge[2]));
    }
    for order in ["first in", "small label first", "stale keys"] {
        let (mut distances, mut scans) = (vec![i64::MAX; 4001], 0);
        let mut queue = std::collections::VecDeque::from([(0, 1)]);
        distances[1] = 0;
        while let Some((_, from)) = queue.pop_front().filter(|_| scans < 100_000) {
            for &(to, weight) in &arcs[from] {
                let distance = distances[from] + weight;
                scans += 1;
                if distance >= distances[to] {
                    continue;
                }
                distances[to] = distance;
                let place = match order {
                    "stale keys" => queue.partition_point(|it| it.0 < distance),
                    "small label first"
                        if queue.front().is_some_and(|it| distance <= distances[it.1]) =>
                    {
                        0
                    }
                    _ => queue.len(),
                };
                if queue.iter().all(|it| it.1 != to) {
                    queue.insert(place, (distance, to));
                }
            }
        }
        assert!(scans >= 100_000, "{order}: {scans} scans of 4000 edges");
    }
}
