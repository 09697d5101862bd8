//! The C++ validator gives the verdicts of the native one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use caseforge_generators::{Request, explore};
use caseforge_validators::Spec;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rayon::prelude::*;

use crate::scratch::{Run, Scratch, testdata};

/// Specs, each with conditions that become groups. Their ranges are narrow, so that chance both
/// meets and breaks each condition.
const LANGUAGE: &[(&str, &str)] = &[
    (
        r#"const MAX_N = 5
const EOF = 0.5
line "N ?? =", n: 0..MAX_N, class: -3..3, errno: -2^63..2^63-1, größe: 0..3
line a[n]: -1..4, (sum: 0..3, NULL: sum..4)[n]
line x: real -EOF..2 decimals 0..2, p[2]: real 0..1 decimals 1, big: bigint -10^40..10^40-1
lines n { k: 0..2, row[k]: 1..index+1, require sorted(row), "a \"row\" falls %s \\" }"#,
        "n + class * 2 - größe > 1; n / class == 1; n % class == 0; class ^ größe > 1; 2 ^ class < 3
        errno * errno * class > 2^100; -errno < n - (class - 1); abs(class) == gcd(n, größe)
        min(n, class) < max(größe - 2, 0); min(a) < 1; max(a) > 3; sum(a) > 3; len(a) >= 2; a != 0
        1 <= class < n || n == 0 && !(größe > 1); sum < NULL; a[1..2] <= sum[2..3]; a[größe] > 0
        count(a, 1) == 1; different(a) == 2; prime(errno % 50); prime(a); distinct(a); sorted(a)
        distinct(sum, NULL); reverse_sorted(a); increasing(a); decreasing(a); permutation(a)
        permutation(sum, from: 0); x * 2 - 1e-1 < p[1] + class; x^2 <= EOF; sum(p) > 1; p >= x
        increasing(p); big > class; big < 0; row > 1; sum(row) > 3; distinct(row); len(row[1]) == 1
        different(row) == 1; count(row, 1) > 0; max(row) == 2; k == index; row != k
        all(i in 1..n: sum(a[1..i]) >= i); any(i in 1..n: count(a[1..i], a[i]) == 2)
        count(i in 1..n: any(j in 1..i-1: a[i] == a[j])) == 1; sum(i in class..n: i) > 4
        all(i in 1..n: sum(a[i..n]) > sum(a[1..n-i]) - 3); any(i in 1..2: class > 0)",
    ),
    (
        r#"line s: string "ab()[]" length 1..4, way: char "LRU", name: regex "[A-C][a-c']*|\d\.\d" length 1..4
line k: 0..2, t: string "ab" length k, w[2]: string "ab" length 1..2, note: string "a ()" length 0..5
lines q: 0..5 until "THE END" {
  op: "push" | "pop" | "né"
  if op == "push" { v: 1..3, x: 1..3 } else if "pop" == op { x: 1..2, b[2]: bigint 0..12 }
}
lines r: 0..3 until eof { rest: regex "[a-b ]*" }"#,
        r#"balanced(s); balanced(note); s[1] == "a"; s[1..2] < t; distinct(s); sorted(s); way != "L"
        different(s) == 2; count(s, "ab") > 1; count(w, "a") > 1; count(name, "A-C") > 0
        count(name, "0-9.-") > 2; distinct(w); w != t; sorted(op)
        len(name) > 2; count(op, "pop") == 1; op != "né"; distinct(v); x < 2; b > 3; q > r
        different(op) == 2; increasing(b); rest != ""; any(i in 1..len(s): count(s[1..i], "a") == 1)
        all(i in 1..q: count(op[1..i], "pop") <= count(op[1..i], "push"))"#,
    ),
    (
        r#"repeat t: 1..3 until "0 0" {
  if index > 1 { line }
  line n: 1..3, m: 0..3
  line a[k: 0..n until "-1"]: 1..3
  if k > 1 { line b[j: 0..2 until eol]: 1..9 } else { line c: 1..4 }
  repeat m { line y: 1..index+1 }
}
line limit: 1..9
require total(n) <= 8"#,
        "total(n * m) <= 4; total(y) <= n; total(y * n) < limit; total(c) > 2; total(a) > 4; t == 1
        total(j + len(b)) > 0; n < 3; y == 1; total(k * limit) > 6",
    ),
    (
        "line n: 0..4, m: 0..4, s: 0..4, t: 0..4\nlines m { u: 1..4, v: 1..4 }\nline k: 0..4, p[k]: 0..3",
        "tree(n, u, v); connected(n, u, v); bipartite(n, u, v); simple_graph(n, u, v); dag(n, u, v)
        simple_digraph(n, u, v); reaches(n, u, v, s, t); tree(n, p); tree(n, p, from: 0)
        dag(1e18, u, v); bipartite(1e18, u, v, from: -5); connected(n, u, p); simple_graph(9, u, v)",
    ),
    (
        "line n: 1..5, m: 0..12\nlines m { u: 1..n, v: 1..n }",
        "strongly_connected(n, u, v); n > 2 && strongly_connected(n, v, u); strongly_connected(3, u, v)
        m > 3 || strongly_connected(1e18, u, v); m > 3 || strongly_connected(n, u, v, from: 0)",
    ),
    (
        "line n: 2..7\nlines n { x: 0..3, y: 0..3 }\nlines 4 { far: -2^63..2^63-1, wide: -2^63..2^63-1 }",
        "general_position(x, y); simple_polygon(x, y); convex_polygon(x, y); counterclockwise(x, y)
        general_position(far, wide); simple_polygon(far, wide); convex_polygon(far, wide)
        counterclockwise(far, wide)",
    ),
    (
        "line n: 0..4, m: 0..4, r: 0..3\ngrid g[n][m]: char \".#SE\"\ngrid h[n][m]: 0..2\ngrid z[2][2]: 0..1",
        r##"reaches_border(g, "S", blocked: "#E"); reaches(g, "S", "E", blocked: "#"); g[r][1] == "."
        connected(g, blocked: "#"); reaches(g, 1, 1, r, m, blocked: "#"); count(g[1..r][2..m], "S.") > 1
        reaches_border(h, 0, blocked: 0); connected(g, blocked: "A-Z"); reaches(h, 0, 2, blocked: 1); connected(h[2..n][1..r], blocked: 1)
        reaches(z, 1, 1, 2, 2, blocked: 1); h <= 1; 0 < h[r][1..m]; h[1][r] == 1; sum(z) == 2
        distinct(h); different(h) == 2; count(h, r) > 1; min(h) == 0; max(h[1..r][1..r]) == 2"##,
    ),
];

/// Exports and compiles a problem's validator.
fn build(scratch: &Scratch, problem: &str, protocol: &str) -> PathBuf {
    scratch.run(&format!("export {problem} --to validator-{protocol} -o {protocol}.cpp")).exits(0);
    let program = scratch.path(protocol);
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++17", "-Wall", "-Wextra", "-Werror", "-D_GLIBCXX_ASSERTIONS", "-o"]);
    let built = compiler.arg(&program).arg(program.with_extension("cpp")).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    program
}

fn judge(program: &Path, arguments: &[&str], input: &[u8]) -> Run {
    let path = program.with_extension("in");
    fs::write(&path, input).unwrap();
    let stdin = fs::File::open(path).unwrap();
    let output = Command::new(program).args(arguments).stdin(stdin).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Run { status: output.status.code(), stdout, stderr }
}

fn generated(spec: &Arc<Spec>, count: u64) -> Vec<Vec<u8>> {
    let input = |seed| {
        let request = Request::from_spec(spec, &explore(spec, 2 + seed as u32 % 9, seed)).ok()?;
        let mut bytes = Vec::new();
        spec.write(&request.generate(seed).ok()?, &mut bytes).unwrap();
        Some(bytes)
    };
    (0..count).filter_map(input).collect()
}

fn damaged(input: &[u8], random: &mut TestRng) -> Vec<u8> {
    const BYTES: &[u8] = b" \n\r\t\x00\x0C\xA0-+.019aA#";
    const TOKENS: [&str; 8] =
        ["0", "-0", "01", "1.0", "-1", "1000000000000000000", "9223372036854775808", ""];
    let mut below = |end: usize| random.next_u32() as usize % end;
    let way = below(12);
    let ends_piece = |byte: &u8| way < 3 || *byte == b'\n' || way > 5 && *byte == b' ';
    // Bytes, lines or tokens, each with its separator.
    let mut pieces: Vec<_> = input.split_inclusive(ends_piece).map(<[u8]>::to_vec).collect();
    let (at, other) = (below(pieces.len()), below(pieces.len()));
    let token = |piece: &[u8]| String::from_utf8_lossy(&piece[..piece.len() - 1]).into_owned();
    let (this, that) = (token(&pieces[at]), token(&pieces[other]));
    let mut replace = |at: usize, text: &str| {
        drop(pieces[at].splice(..if at == other { that.len() } else { this.len() }, text.bytes()))
    };
    match way {
        0 => pieces[at] = vec![BYTES[below(BYTES.len())]],
        1 => pieces[at].push(BYTES[below(BYTES.len())]),
        2 | 3 => drop(pieces.remove(at)),
        4 => pieces.swap(at, other),
        5 | 6 => pieces.insert(at, pieces[other].clone()),
        7 => replace(at, TOKENS[below(TOKENS.len())]),
        8 => replace(at, &that),
        9 if at != other => {
            [(at, &that), (other, &this)].into_iter().for_each(|(at, text)| replace(at, text))
        }
        _ => {
            let nudged = this.parse::<i128>().map(|value| value.saturating_add([-1, 1][below(2)]));
            replace(at, &nudged.map_or(format!("{this}1"), |value| value.to_string()));
        }
    }
    pieces.concat()
}

/// Compares the verdicts on the problem `p`. With `lax`, the groups are held to the same inputs.
fn compare(scratch: &Scratch, lax: bool) {
    let program = build(scratch, "p", "kattis");
    let source = scratch.read("p/input.spec");
    let common = Arc::new(Spec::parse(&source).unwrap());
    let random = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let agreed = |spec: &Spec, group: &str, input: &[u8]| {
        let (native, run) = (spec.read(input), judge(&program, &["--group", group], input));
        let expected = Some(if native.is_ok() { 42 } else { 43 });
        let input = input.escape_ascii();
        assert_eq!(run.status, expected, "{source}\n{group}: {input}\n{native:?}\n{}", run.stderr);
        native.is_ok()
    };
    let mut with_damage = |spec: &Arc<Spec>, group: &str| {
        let mut verdicts = [0; 2];
        for input in generated(spec, 30) {
            verdicts[usize::from(agreed(spec, group, &input))] += 1;
            for _ in 0..8 {
                verdicts[usize::from(agreed(spec, group, &damaged(&input, random)))] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count >= 25), "{source}\n{group}: {verdicts:?}");
    };
    with_damage(&common, "");

    let manifest: toml::Table = scratch.read("p/problem.toml").parse().unwrap();
    let groups = manifest.get("group").and_then(toml::Value::as_array);
    let pool = generated(&common, if lax { 1500 } else { 30 });
    for group in groups.into_iter().flatten() {
        let Some(condition) = group.get("require").and_then(toml::Value::as_str) else { continue };
        let name = group["name"].as_str().unwrap();
        let spec = Arc::new(common.with_requirement(condition, "").unwrap());
        let (inside, outside): (Vec<_>, Vec<_>) =
            pool.iter().partition(|input| spec.read(input).is_ok());
        if lax {
            let counts = [inside.len(), outside.len()];
            assert!(counts.iter().all(|&count| count >= 5), "{condition}: {counts:?}");
        } else {
            with_damage(&spec, name);
        }
        for mut inputs in [inside, outside] {
            // A sample of all lengths.
            inputs.sort_by_key(|input| input.len());
            for input in inputs.iter().step_by(inputs.len() / 10 + 1) {
                agreed(&spec, name, input);
            }
        }
    }
}

/// The problem `p`, with a group for each name and condition.
fn problem(spec: &str, groups: impl IntoIterator<Item = (String, String)>) -> Scratch {
    let mut manifest = String::from("format = 1\nname = \"*/ \\\\\"\n");
    for (name, condition) in groups {
        manifest += &format!("[[group]]\nname = '{name}'\nrequire = '{condition}'\n");
    }
    Scratch::with(&[("p/input.spec", spec), ("p/problem.toml", &manifest)])
}

#[test]
#[ignore = "needs g++"]
fn agrees_with_the_native_validator_on_the_worked_problems() {
    let folders: Vec<_> =
        fs::read_dir(testdata()).unwrap().map(|entry| entry.unwrap().path()).collect();
    let folders: Vec<_> =
        folders.iter().filter(|folder| folder.join("input.spec").exists()).collect();
    assert!(folders.len() >= 5);
    folders.par_iter().for_each(|folder| {
        let scratch = Scratch::new();
        std::os::unix::fs::symlink(folder, scratch.path("p")).unwrap();
        compare(&scratch, false);
    });
}

#[test]
#[ignore = "needs g++"]
fn agrees_with_the_native_validator_on_the_whole_language() {
    LANGUAGE.par_iter().for_each(|(spec, conditions)| {
        // The negation tells a condition that is false from one that has no value.
        let conditions = conditions.split([';', '\n']).map(str::trim);
        let conditions =
            conditions.flat_map(|condition| [condition.into(), format!("!({condition})")]);
        compare(&problem(spec, (1..).map(|number| format!("g{number}")).zip(conditions)), true);
    });
}

#[test]
#[ignore = "needs g++"]
fn speaks_testlib_and_bounds_its_work() {
    let spec = "line n: 0..1e18, m: 0..1e18
        line a[n]: -1..1
        require all(i in 1..n: sum(a[1..i]) >= 0 && count(a[1..i], 0) < 9), \"in debt\"
        require all(i in 1..m: i > 0)";
    let scratch = problem(spec, [("small".into(), "n < 2".into())]);
    let program = build(&scratch, "p", "testlib");
    let run = |arguments: &str, input: &str| {
        judge(&program, &arguments.split(' ').collect::<Vec<_>>(), input.as_bytes())
    };
    run("--testset tests --group other", "2 0\n1 -1\n").exits(0);
    run("--testset tests --group small", "2 0\n1 -1\n").exits(3).complains("expected n < 2");
    run("", "2 0\n1 2\n")
        .exits(3)
        .complains("FAIL line 2, column 3: a: expected an integer in -1..1, found `2`");
    run("", "1 0\r\n1\r\n")
        .exits(3)
        .complains("m: expected the end of the line, found a carriage return");
    run("", "1 0\n-1\n").exits(3).complains("in debt");
    run("", "1000000000000000000 0\n1\n").exits(3).complains("line 2, column 2: a: ");
    run("", "0 1000000000000000000\n\n").exits(3).complains("steps allowed, so it is not decided");
    // Passes over every prefix would take more steps than that.
    run("", &format!("200000 0\n{}1\n", "1 ".repeat(199_999))).exits(0);
    assert!(!scratch.read("testlib.cpp").contains("struct Real"));
}
