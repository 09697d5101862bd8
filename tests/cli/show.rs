use serde_json::{Value, json};

use crate::scratch::{PRISON, Run, Scratch};

/// The problem `p` with that spec, and the input `1.in`.
fn case(spec: &str, input: &str) -> Scratch {
    let manifest = "format = 1\nname = \"<P> & \\u001b[31m\"\n";
    Scratch::with(&[("p/problem.toml", manifest), ("p/input.spec", spec), ("1.in", input)])
}

fn drawn(scratch: &Scratch, line: &str, width: usize) -> Run {
    let run = Run::of(scratch.command(line).env("COLUMNS", width.to_string()), "").exits(0);
    assert!(run.stdout.lines().all(|line| line.chars().count() <= width), "{}", run.stdout);
    run
}

/// The last figure's data, once every form has been drawn.
fn last_figure(spec: &str, input: &str) -> Value {
    let scratch = case(spec, input);
    drawn(&scratch, "show p 1.in", 20);
    let json = scratch.run("show p 1.in --json --svg 1.svg").exits(0).json();
    let svg = scratch.read("1.svg");
    roxmltree::Document::parse(&svg).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
    json["figures"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn the_spec_decides_the_figure() {
    let edges = "line n: 1..1e18, m: 0..9\nlines m { u: 1..n, v: 1..n, w: 0..9 }\n";
    let points = "lines 3 { a: 0..9, b: 0..9 }\nrequire convex_polygon(a, b)";
    let parents = "line p[3]: 0..3\nrequire tree(3, p)";
    let cases = [
        (edges, "3 2\n1 2 5\n3 2 7\n", json!({"kind": "tree", "weights": [5, 7], "depth": 2})),
        (edges, "3 2\n1 2 5\n2 1 7\n", json!({"kind": "graph", "directed": false})),
        (edges, "1000000000000000000 1\n7 7 0\n", json!({"kind": "graph", "edges": [[7, 7]]})),
        (edges, "1 0\n", json!({"kind": "tree", "vertices": 1})),
        (&format!("{edges}require dag(n, u, v)"), "2 1\n2 1 0\n", json!({"directed": true})),
        (
            &format!("{edges}require strongly_connected(n, u, v)"),
            "2 2\n2 1 0\n1 2 0\n",
            json!({"kind": "graph", "directed": true}),
        ),
        (parents, "2 0 2\n", json!({"kind": "tree", "root": 2})),
        ("line n: 2..9\nline p[n-1]: 1..index", "3\n1 2\n", json!({"edges": [[1, 2], [2, 3]]})),
        (points, "0 0\n4 0\n0 3\n", json!({"kind": "points", "polygon": true})),
        ("lines 1 { x: real 0..1 decimals 1, y: 0..9 }", "0.5 2\n", json!({"x": [0.5], "y": [2]})),
        ("lines 2 { s: string \"a-z\" length 2 }", "ab\ncd\n", json!({"symbols": ["ab", "cd"]})),
        (
            "lines 2 { s: string \"a-z\" length 1..2 }",
            "ab\nc\n",
            json!({"rows": [["s", "[ab, c]"]]}),
        ),
        ("grid g[1][2]: -9..9", "-3 4\n", json!({"kind": "grid", "numbers": [-3, 4]})),
        ("grid g[0][2]: -9..9", "", json!({"kind": "table"})),
        ("line a[2]: -9e18..9e18", "-9000000000000000000 1\n", json!({"kind": "bars"})),
        ("line a[2]: 0..0", "0 0\n", json!({"values": [0, 0]})),
        ("lines 1 { op: \"add\" | \"ask\", k: 1..9 }", "ask 4\n", json!({"rows": [["ask", "4"]]})),
    ];
    for (spec, input, expected) in cases {
        let figure = last_figure(spec, input);
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&figure[key], value, "{key} of {spec}");
        }
    }
}

#[test]
fn draws_a_tidy_tree() {
    let scratch = case("line n: 2..9\nline p[n-1]: 1..index", "5\n1 1 2 2\n");
    drawn(&scratch, "show p 1.in", 80).prints("      1\n   ┌──┴──┐\n   2     3\n ┌─┴─┐\n 4   5\n");
}

#[test]
fn draws_the_best_route_with_or_without_colour() {
    let scratch = Scratch::with(&[("1.in", PRISON)]);
    let plain = drawn(&scratch, "show prison-break 1.in", 80)
        .prints("best route: 2 doors")
        .prints("O─$ ██$═O");
    let coloured =
        Run::of(scratch.command("show prison-break - --color always").env("COLUMNS", "80"), PRISON);
    assert_ne!(coloured.stdout, plain.stdout);
    assert_eq!(anstream::adapter::strip_str(&coloured.stdout).to_string(), plain.stdout);
}

#[test]
fn caps_and_picks_rounds() {
    let scratch = case(
        "repeat 7 {\nrepeat 2 {\nline k: 0..99\n}\n}",
        &(10..24).map(|k| format!("{k}\n")).collect::<String>(),
    );
    let all = drawn(&scratch, "show p 1.in", 120)
        .prints("Round 3.1")
        .prints("`--round 4` picks the next");
    assert!(!all.stdout.contains("Round 3.2"));
    drawn(&scratch, "show p 1.in --max-rounds 14", 80).prints("Round 7.2");
    assert_eq!(
        drawn(&scratch, "show p 1.in --round 7.2", 80).stdout,
        "Round 7.2\nfield  value\nk      23\n"
    );
    scratch.run("show p 1.in --round 8").exits(2).complains("in 1..7, found 8");
    scratch.run("show p 1.in --round 1.1.1").exits(2).complains("found fewer");
}

#[test]
fn takes_windows_files_and_case_names_and_reports_invalid_ones() {
    let scratch = Scratch::with(&[
        ("data/prison-break/a.in", &PRISON.replace('\n', "\r\n")),
        ("bad.in", "0\n"),
    ]);
    scratch.run("show prison-break a").exits(0).prints("2 doors").complains("warning");
    scratch.run("show prison-break b").exits(2).complains("found neither");
    let invalid = scratch.run("show prison-break bad.in --svg bad.svg").exits(1);
    assert_eq!(invalid.stdout, scratch.run("validate prison-break bad.in").stdout);
    assert!(!scratch.path("bad.svg").exists());
    scratch.run("show prison-break a --svg bad.in").exits(2);
    assert_eq!(scratch.read("bad.in"), "0\n");
}

#[test]
fn text_stays_text() {
    let scratch = case("line s: regex \".*\"\ngrid g[1][2]: char \"<&\"", "</text><script>\n<&\n");
    scratch.run("show p 1.in --svg 1.svg").exits(0);
    let svg = scratch.read("1.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = document.descendants().filter_map(|node| node.text()).collect();
    assert!(
        texts.contains(&"s      </text><script>") && texts.contains(&"<P> & \\x1B[31m: 1.in"),
        "{svg}"
    );
}

#[test]
fn large_inputs_are_reduced() {
    let parents = |parent: fn(usize) -> usize| {
        (1..200_000).map(|at| parent(at).to_string()).collect::<Vec<_>>().join(" ") + "\n"
    };
    let tree = "line p[199999]: 1..index\nrequire tree(200000, p)";
    let cases = [
        (tree, parents(|at| at)),
        (tree, parents(|_| 1)),
        ("line a[199999]: 1..1e6", parents(|at| at)),
        ("grid g[1000][1000]: char \".#\"", ("..#.".repeat(250) + "\n").repeat(1000)),
    ];
    for (spec, input) in cases {
        let scratch = case(spec, &input);
        assert!(drawn(&scratch, "show p 1.in", 80).prints("reduced").stdout.lines().count() < 70);
        scratch.run("show p 1.in --svg 1.svg").exits(0);
        assert!(scratch.read("1.svg").len() < 1 << 20);
    }
}
