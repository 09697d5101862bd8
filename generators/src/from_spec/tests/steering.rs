use caseforge_validators::Value;
use sha2::{Digest, Sha256};

use super::{PRISON, RECTANGLE, ROUNDS, run};

const DAG: &str = "line n: 1..100, m: 0..1000\nlines m { u: 1..n, v: 1..n }\nrequire dag(n, u, v) && simple_graph(n, u, v)";

#[test]
fn ends_are_what_the_rest_allows() {
    for (spec, words, start) in [
        (ROUNDS, "n=max q=min", "1\n20000 0\n"),
        (ROUNDS, "t=max n=max q=max", "1000\n20 20\n"),
        (ROUNDS, "n=3 t=1 q=0 a=max a=sorted", "1\n3 0\n999999998 999999999 1000000000\n"),
        (ROUNDS, "q=20000", "1\n20000 20000\n"),
        (DAG, "n=10 m=max", "10 45\n"),
        (DAG, "n=min m=45", "10 45\n"),
        (DAG, "n=4 u=path u.shuffle=no", "4 3\n1 2\n2 3\n3 4\n"),
        ("line n: 1..1e6, m: 1..1e6\nrequire n*m <= 1e6", "n=300 m=max", "300 3333\n"),
        ("line s: string \"a-z\" length 1..9", "s=max s.letters=b", "bbbbbbbbb\n"),
        ("line x: bigint -10^5..10^3-1, y: real 0..1 decimals 2", "x=min y=max", "-100000 1.00\n"),
        ("lines 3 { w: 1..9, x: 1..9, require gcd(x, 2520) == 1 }", "w=max", "9 1\n9 1\n9 1\n"),
        (RECTANGLE, "n=2 m=3 h=max w=max g.density=1", "2 3\n0 0 0\n0 0 0\n2 3 1 1 1 1\n"),
    ] {
        for seed in 0..3 {
            let text = run(spec, words, seed).unwrap().1;
            assert!(text.starts_with(start), "{words}: {text:.80}");
        }
    }
}

#[test]
fn a_refusal_gives_the_reason_and_a_remedy() {
    for (spec, words, expected) in [
        (
            DAG,
            "n=10 m=90",
            "m=90: with n=10, `simple_graph(n, u, v)` allows at most 45 edges; choose m within 0..45",
        ),
        (DAG, "n=101", "n=101: out of range; choose n within 1..100"),
        (DAG, "N=5", "(did you mean n?)"),
        (DAG, "u=catterpillar", "(did you mean caterpillar?)"),
        (DAG, "n=1 n=2", "a range is given twice"),
        (DAG, "n=9..3", "write 3..9"),
        (DAG, "u=path v=star", "one shape between them"),
        (ROUNDS, "n=10 a=1..5", "`distinct(a)`"),
        (ROUNDS, "t=3 n=10000", "total(n)"),
        (ROUNDS, "x=2..3", "x is out of range"),
        (PRISON, "g.density=30", "a density from 0 to 1"),
        ("line n: 1..1e18\nline a[n]: 0..1", "n=1e9", "the limit of 40000000 values"),
        (
            "line a[9]: 1..1e9\nrequire sum(i in 1..9: a[i] % 7) == 99",
            "",
            "no input can meet `sum(i in 1..9: a[i] % 7) == 99`",
        ),
    ] {
        let message = run(spec, words, 0).unwrap_err().to_string();
        assert!(message.contains(expected), "{words}: {message}");
    }
}

#[test]
fn an_endless_count_stops_at_the_usual_size() {
    let record = run("line n: 1..1e18\nline a[n]: 0..1", "n=max", 0).unwrap().0;
    assert!(matches!(record[0], Value::Int(4_000_000..=5_000_000)), "{:?}", record[0]);
}

/// If this fails, datasets have changed.
#[test]
fn the_bytes_are_pinned() {
    let recipes = [
        (ROUNDS, "t=5"),
        (ROUNDS, "n=99 u=caterpillar s=fibonacci a=anti-hash"),
        (DAG, "u=lattice"),
        (PRISON, "t=3 g=maze"),
        (RECTANGLE, "n=50"),
    ];
    let digests = recipes.map(|(spec, words)| {
        let digest = Sha256::digest(run(spec, words, 1).unwrap().1);
        u32::from_be_bytes(std::array::from_fn(|at| digest[at]))
    });
    assert_eq!(digests, [2621216571, 7853583, 1915312970, 3447111975, 2273207082]);
}

#[test]
fn an_input_that_would_be_huge_is_refused() {
    let long = "x".repeat(5000);
    for spec in [
        format!("lines 1e7 {{ \"{long}\" }}"),
        format!("line a[1e7]: \"{long}\" | \"y\""),
        // The rules cannot follow `gcd`, so only the sampling finds this out.
        "line n: 1000..1000\nrepeat gcd(n, n) { grid g[n][gcd(n, n)]: 0..1 }".into(),
    ] {
        let refusal = run(&spec, "", 0).map(drop).unwrap_err().to_string();
        assert!(refusal.contains("the limit of 40000000 values"), "{refusal}");
    }
}
