//! The C++ validator gives the verdicts of the native one.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use caseforge_generators::{Explorer, Request};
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

/// The same for specs whose inputs are found by changing one that is valid.
const FROM_SAMPLES: &[(&str, &str, &str)] = &[
    (
        r#"line a[3]: 1..4, name[2]: string "abя" length 1..2
state bag: multiset = a
state free: set = 1..3
state pairs: set = a[1..2], name
state worth: map = a
state pile: stack
state names: queue = name
state ends: deque
state bigs: stack
state level: int = 1
lines q: 0..9 until eof {
  op: "in" | "out", x: 1..level + 3, s: string "abя" length 1..2, big: bigint -20..20
  if op == "in" {
    do insert(bag, x), do insert(free, x), do insert(pairs, x, s), do worth[x] = worth[x] - 2
    do push(pile, op), do push(names, s), do push_front(ends, x), do push(bigs, big)
    do level = level + 1, if x == 4 { do clear(pile), do push_back(ends, 1) }
  } else {
    require contains(bag, x) || x == 1, do remove(bag, x), do remove(free, x), do remove(worth, x)
    do pop(names), do push(pile, "out"), if x > 1 { do pop_back(ends) } else { do pop_front(ends) }
  }
}"#,
        "1 2 2 a яb\nin 3 b -7\nout 2 a 5\nin 4 я 12\nout 1 ab 0\n;;3 4 1 b b\nout 1 я 1\nin 1 a 3\n;;2 2 4 я a\n",
        r#"len(bag) > 2; count(bag, 2) == 1; different(bag) > 1; sum(bag) < 9; min(bag) == 1; max(free) == 3
        contains(free, 2); len(free) < 4; contains(pairs, 2, "я"); worth[2] == 2; sum(worth) > 3; len(worth) == 3
        contains(worth, 1); top(pile) == "in"; count(pile, "out") < 2; front(names) == "a"
        len(back(names)) == 1; min(names) < "b"; front(ends) > back(ends); sum(ends) < 5; level < 3
        top(bigs) > 2; contains(name, "я"); contains(a, level); sum(a[1..level]) < 5"#,
    ),
    (
        r#"line h: 0..23 digits 2 ~ ":" ~ m: 0..59 digits 2 ~ half: "a" | "am" | "pm", t: -3..9 | "none" | "x"
line "[" ~ x: real -2..2 decimals 0..2 ~ ".." ~ big: bigint -99..99 ~ "] -> " ~ c: char "→←a" ~ s: string "а-вa" length 1..2 ~ k: 0..3
line a[k]: -1..3 separated ", ", d[3]: 0..3 digits 1 separated ""
line ("(" ~ u: 0..3 ~ "," ~ v: string "ab" length 1..2 | 0..u ~ ")")[j: 0..3 until eol] separated ";"
line e: string "ab" length k - 1 | 1..3, w: regex "[^é\x21-\x7E]+|-?\d+|(ab+)?c" length 1..3, note: string "а-в ©" length 0..4"#,
        "09:30am none\n[-1.5..12] -> →бa2\n1, -1 012\n(1,ab);(3,2)\n2 б аб ©\n;;\
         23:05a -3\n[2..-7] -> aв1\n3 300\n\n1 -02\n;;10:00pm 7\n[0.25..0] -> ←a3\n0, 1, 2 111\n(2,0)\nab вб вв\n",
        r#"h * 60 + m < 600; half == "am"; is_number(t); number(t) > 0; number(w) < 0; len(big) == 1
        x / 3 * 3 + 1 / 2.0 > k / 2.0; abs(x) > 1; abs(x / (k - 2)) <= 1.5; (1 / x)^2 - 1 > 0; a > x / 7
        c == "→"; len(s) == 1; s[1] == "б"; note[2..3] == "б "; len(note[2..k]) == 1; distinct(note)
        sorted(note); different(note) > 2; count(note, "а-б") > 1; contains(note, s[1]); len(w) == 1
        contains(note, "б "); contains(v, "2"); count(v, "0-9") > 0; contains(d, k); len("я") == k
        h & 3 == 1; h | m > 30; a[1] xor k > 0; h << a[1] > 30; -h >> k == -3; k - 1 << 126 > 0
        popcount(a[len(a)]) == 1; any(i in 1..len(note): count(note[1..i], s) == 2)"#,
    ),
    (
        "line n: 0..5, r: 0..5\nlines m: 0..7 until eof { u: 1..5, v: 1..5 }",
        "4 1\n1 2\n2 3\n3 1\n3 4\n;;5 3\n3 1\n1 2\n2 3\n3 4\n4 5\n5 3\n;;3 2\n2 1\n2 3\n;;1 1\n;;\
         5 1\n1 2\n4 5\n;;5 1\n1 2\n2 3\n",
        "forest(n, u, v); cactus(n, u, v); vertex_cactus(n, u, v); reaches_all(n, u, v, r)
        forest(1e18, u, v); disjoint(u, v); non_overlapping(u, v); contains((u, v), n, r)
        all(i in 1..n: reaches(n, u, v, i, r)); any(i in 1..m: contains(u[1..i-1], v[i]))",
    ),
    (
        "lines n: 0..5 until eof { a: 0..4, b: 0..4, c: 0..4, d: 0..4 }",
        "0 0 4 4\n0 4 4 0\n1 0 3 0\n;;0 0 2 2\n2 2 4 0\n2 2 3 3\n;;0 1 0 3\n1 1 3 1\n4 4 2 3\n",
        "disjoint(a, b, c, d); non_crossing(a, b, c, d); non_touching(a, b, c, d)",
    ),
    (
        "grid g[3][3]: 0..2\ngrid h[2][2]: char \"a#\"\nline k: 1..3, x: real -1.0 / k..2.0 / 3 decimals 0..18",
        "0 1 2\n1 0 1\n2 1 1\na#\n#a\n3 0.666666666666666666\n;;0 0 0\n0 0 0\n0 0 0\naa\n##\n3 -0.333333333333333333\n",
        "symmetric(g); symmetric(h); symmetric(g[1..k][2..3])",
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
        let request =
            Request::from_spec(spec, &Explorer::new(spec).recipe(Some(2 + seed as u32 % 9), seed))
                .ok()?;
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

/// Valid inputs, each a few changes away from an earlier one.
fn varied(spec: &Spec, samples: &str, count: usize) -> Vec<Vec<u8>> {
    let random = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut pool: Vec<Vec<u8>> = samples.split(";;").map(Vec::from).collect();
    pool.iter().for_each(|sample| drop(spec.read(sample).unwrap()));
    while pool.len() < count {
        let mut input = pool[random.next_u32() as usize % pool.len()].clone();
        for _ in 0..12 {
            let changed = damaged(&input, random);
            if !changed.is_empty() && spec.read(&changed).is_ok() {
                input = changed;
            }
        }
        pool.push(input);
    }
    pool
}

/// Compares the verdicts on the problem `p`. With `lax`, the groups are held to the same inputs.
/// Those are generated, unless there are `samples`.
fn compare(scratch: &Scratch, lax: bool, samples: Option<&str>) {
    let inputs = |spec: &Arc<Spec>, count| match samples {
        Some(samples) => varied(spec, samples, count),
        None => generated(spec, count as u64),
    };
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
        for input in inputs(spec, if samples.is_some() { 150 } else { 30 }) {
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
    let pool = inputs(&common, if lax { 1500 } else { 30 });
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
            for input in
                inputs.iter().step_by(inputs.len() / if samples.is_some() { 25 } else { 10 } + 1)
            {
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
        compare(&scratch, false, None);
    });
}

#[test]
#[ignore = "needs g++"]
fn agrees_with_the_native_validator_on_the_whole_language() {
    LANGUAGE.par_iter().for_each(|(spec, conditions)| compare_groups(spec, conditions, None));
}

#[test]
#[ignore = "needs g++"]
fn agrees_with_the_native_validator_on_state_signs_and_shapes() {
    (FROM_SAMPLES.par_iter())
        .for_each(|(spec, samples, conditions)| compare_groups(spec, conditions, Some(samples)));
}

fn compare_groups(spec: &str, conditions: &str, samples: Option<&str>) {
    // The negation tells a condition that is false from one that has no value.
    let conditions = conditions.split([';', '\n']).map(str::trim);
    // Naming the count `q` puts off a condition on a state until the lines are over.
    let late = if spec.contains("state ") { "q < 0 || " } else { "" };
    let conditions = conditions.flat_map(|it| [format!("{late}{it}"), format!("!({late}{it})")]);
    let groups = (1..).map(|number| format!("g{number}")).zip(conditions);
    compare(&problem(spec, groups), true, samples);
}

/// A pass on each line would take more steps than are allowed.
#[test]
#[ignore = "needs g++"]
fn conditions_on_each_line_are_linear_and_see_each_change() {
    let source = r#"repeat 3 {
      line n: 1..1e5, c: 0..9
      lines n { a: 1..1e6, u: 1..n, v: 1..n, op: "x" | "y" }
      line s: string "aя" length n
      state bag: multiset = a
      state done: int
      lines n {
        k: 1..sum(a), require a > c && contains(a, k) && count(a, k) >= 1, do remove(bag, k)
        require k == index + c && sum(a[1..index]) == index * (index + 1) / 2 + c * index
        require min(a[index..n]) == k && max(a[1..index]) == k && sum(i in 1..index: a[i] - i) == c * index
        require count(op[1..index], "x") == index / 2 && count(s[1..index], "я") == index / 2
        require len(s[index..n]) == n - done && (s[index] == "a" || index % 2 == 0)
        require reaches(n, u, v, 1, index) && reaches(n, u, v, index, n) && (index == 1 || !reaches(n, u, v, index, 1))
        require contains((a, u), k, index) && len(bag) == n - index && (index == n || min(bag) == k + 1)
        do done = done + 1, require contains(a, done + c)
      }
    }
    lines 2 { require total(n) > 0 }"#;
    let round = |n: usize, c: usize| {
        let line = |i: usize| format!("{} {i} {} {}\n", i + c, n.min(i + 1), ["x", "y"][i % 2]);
        let lines: String = (1..=n).map(line).collect();
        let queries: String = (1..=n).map(|i| (i + c).to_string() + "\n").collect();
        format!("{n} {c}\n{lines}{}\n{queries}", "aя".repeat(n / 2))
    };
    let input = [round(200, 0), round(200, 7), round(100_000, 3), "\n\n".into()].concat();
    let (scratch, spec) = (problem(source, []), Spec::parse(source).unwrap());
    let program = build(&scratch, "p", "kattis");
    spec.read(input.as_bytes()).unwrap();
    judge(&program, &[], input.as_bytes()).exits(42);
    let wrong = input.replacen("\n157 150 ", "\n158 150 ", 1);
    assert!(spec.read(wrong.as_bytes()).is_err());
    judge(&program, &[], wrong.as_bytes()).exits(43).complains("min(bag) == k + 1");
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
    for unused in ["struct Real", "struct State", "struct Side", "read_sign"] {
        assert!(!scratch.read("testlib.cpp").contains(unused), "{unused}");
    }
}
