//! Under each predicate, the data takes every value that it may.

use std::collections::BTreeSet;

use super::run;

const SEEDS: u64 = 200;

/// The text after the first line, for each seed.
fn bodies(spec: &str, recipe: &str) -> impl Iterator<Item = String> {
    (0..SEEDS).map(move |seed| {
        let (_, text) = run(spec, recipe, seed).unwrap_or_else(|error| panic!("{spec}: {error}"));
        text.split_once('\n').unwrap().1.to_owned()
    })
}

/// Each column of the lines after the first takes just the values in `domain`.
#[track_caller]
fn assert_spans(spec: &str, recipe: &str, domain: impl IntoIterator<Item = i64>) {
    let mut columns: Vec<BTreeSet<i64>> = Vec::new();
    for body in bodies(spec, recipe) {
        for (column, token) in body.lines().flat_map(|line| line.split(' ').enumerate()) {
            columns.resize(columns.len().max(column + 1), BTreeSet::new());
            columns[column].insert(token.parse().unwrap());
        }
    }
    let domain = BTreeSet::from_iter(domain);
    assert!(!columns.is_empty() && columns.iter().all(|it| *it == domain), "{spec}\n{columns:?}");
}

#[test]
fn every_vertex_occurs_at_both_ends_of_an_edge() {
    let predicates = [
        "tree",
        "connected",
        "bipartite",
        "simple_graph",
        "simple_digraph",
        "dag",
        "strongly_connected",
    ];
    let calls = predicates.map(|name| format!("{name}(n, u, v"));
    let paths = ["s, t", "7, t", "s, 7", "7, 5"].map(|ends| format!("reaches(n, u, v, {ends}"));
    for call in calls.iter().chain(&paths) {
        for first in [0, 1, 5] {
            let vertex = format!("{first}..n+{first}-1");
            let spec = format!(
                "line n: 9..9, m: 0..30, s: {vertex}, t: {vertex}
                lines m {{ u: {vertex}, v: {vertex} }}
                require {call}, from: {first})"
            );
            ["", "s=7"].iter().for_each(|recipe| assert_spans(&spec, recipe, first..first + 9));
        }
    }
}

fn strongly_connected(and: &str) -> String {
    format!(
        "line n: 1..3000, m: 0..9000\nlines m {{ u: 1..n, v: 1..n }}
        require strongly_connected(n, u, v) && {and}"
    )
}

#[test]
fn every_small_strongly_connected_graph_occurs() {
    // The numbers of such labelled graphs on three vertices, and of such tournaments on four.
    for (and, recipe, count) in
        [("simple_digraph(n, u, v)", "n=3", 18), ("simple_graph(n, u, v)", "n=4 m=6", 24)]
    {
        let edge_set = |seed| {
            let (_, text) = run(&strongly_connected(and), recipe, seed).unwrap();
            BTreeSet::from_iter(text.lines().skip(1).map(String::from))
        };
        let graphs: BTreeSet<_> = (0..1000).map(edge_set).collect();
        assert_eq!(graphs.len(), count, "{and}");
    }
}

#[test]
fn strongly_connected_graphs_are_built_where_chance_finds_none() {
    let (simple, halves) = ("simple_graph(n, u, v)", "bipartite(n, u, v)");
    let both = format!("{simple} && {halves}");
    for and in ["u != v", "n > 0", "simple_digraph(n, u, v)", simple, halves, &both] {
        for recipe in [
            "",
            "n=min",
            "n=max m=min",
            "n=2999 m=3000",
            "n=max m=3300",
            "n=max m=max",
            "n=60 u=dense",
            "n=60 u=sparse",
            "n=60 u=cycle",
        ] {
            for seed in 0..4 {
                run(&strongly_connected(and), recipe, seed)
                    .unwrap_or_else(|it| panic!("{and}\n{recipe}: {it}"));
            }
        }
    }
    let refusal = run(&strongly_connected("n > 0"), "n=9 m=8", 0).unwrap_err().to_string();
    assert!(refusal.contains("needs at least 9 edges"), "{refusal}");
}

#[test]
fn a_path_is_there_even_in_a_graph_too_sparse_for_chance() {
    for rule in ["n > 0", "simple_graph(n, u, v)", "simple_digraph(n, u, v)", "dag(n, u, v)"] {
        for ends in ["s, t", "1, n"] {
            let spec = format!(
                "line n: 2..5000, m: 1..5000, s: 1..n, t: 1..n
                lines m {{ u: 1..n, v: 1..n }}
                require {rule}
                require reaches(n, u, v, {ends})"
            );
            for recipe in ["n=max m=2000 s=7 t=9", "n=max m=1 s=7 t=9", "n=max m=max s=7"] {
                for seed in 0..3 {
                    run(&spec, recipe, seed).unwrap_or_else(|it| panic!("{spec}\n{recipe}: {it}"));
                }
            }
        }
    }
}

#[test]
fn every_value_occurs_in_a_sequence() {
    let spec =
        |condition: &str| format!("line n: 1..6\nlines n {{ a: -1..7 }}\nrequire {condition}");
    for name in ["distinct", "sorted", "reverse_sorted", "increasing", "decreasing"] {
        assert_spans(&spec(&format!("{name}(a)")), "", -1..=7);
    }
    assert_spans(&spec("prime(a)"), "", [2, 3, 5, 7]);
    assert_spans(&spec("permutation(a)"), "", 1..=6);
    assert_spans(&spec("permutation(a, from: -1)"), "", -1..=4);
    assert_spans(&spec("tree(n + 1, a)"), "", 1..=7);
    assert_spans(&spec("tree(n + 1, a, from: 0)"), "", 0..=6);
    assert_spans("line n: 1..6\nlines n { p: 0..n }\nrequire tree(n, p)", "", 0..=6);
}

#[test]
fn points_fill_their_box() {
    let names =
        ["distinct", "general_position", "simple_polygon", "convex_polygon", "counterclockwise"];
    for name in names {
        let spec = format!("line n: 3..6\nlines n {{ x: -5..6, y: -5..6 }}\nrequire {name}(x, y)");
        assert_spans(&spec, "", -5..=6);
    }
}

#[test]
fn every_character_occurs_in_a_string_or_a_grid() {
    let grid = "grid g[n][n]: char \".#A-Ca-c\"";
    for (field, condition, domain) in [
        ("line s: string \"()[]{}\" length n", "balanced(s)", "()[]{}"),
        ("line s: string \"()a\" length n", "balanced(s)", "()a"),
        ("line s: string \"a-cA-C\" length n", "count(s, \"A-Z\") <= 1", "ABCabc"),
        ("line s: string \"a-cA-C\" length n", "count(s, \"A-Z\") == 0", "abc"),
        (grid, "count(g, \"A-Z\") == 2", "#.ABCabc"),
        (grid, "connected(g, blocked: \"A-C\")", "#.ABCabc"),
        (grid, "reaches_border(g, \"a-c\", blocked: \"#A-B\")", "#.ABCabc"),
        (grid, "reaches(g, \"a-b\", \"B-C\", blocked: \"#\")", "#.ABCabc"),
        (grid, "reaches(g, 1, 1, n, n, blocked: \"#\")", "#.ABCabc"),
    ] {
        let spec = format!("line n: 2..8\n{field}\nrequire {condition}");
        let mut seen = BTreeSet::new();
        bodies(&spec, "").for_each(|body| seen.extend(body.lines().flat_map(str::chars)));
        assert_eq!(String::from_iter(seen), domain, "{condition}");
    }
}
