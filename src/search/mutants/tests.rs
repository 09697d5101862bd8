//! A test binary cannot supervise jobs, so these call the compilers directly.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

use super::edit::Kind;
use super::*;

const NATIVE: &str = r#"#include <stdio.h>
#define FAR 1000000000
typedef long long ll;
int table[2][3];
int main(void) {
    ll total = 0; /* 1 < 2 */
    int best = FAR;
    for (int i = 0; i < 3; i++) {
        total += 2000000000;
        if (i > 0 && i != 2) best = best < 5000000 + i ? best : 5000000 + i;
    }
    printf("%lld %d %d a<b\n", total, best, (int)sizeof table);
    return 0;
}
"#;

const MESSY: &str = r#"#include <bits/stdc++.h>
#define rep(i, n) for (int i = 0; i < (n); i++)
using namespace std;
using ll = long long;
constexpr int square(int x) { return x < 0 ? 0 : x * x + 0; }
const int SIDE = 4, MOD = 1e9 + 7;
enum Colour { red = 1, blue = red + 1 };
struct Point {
    int x, y;
    bool operator<(const Point &other) const { return x < other.x; }
};
template <class T, int N = 2> T larger(T &&a, T b) { return a > b ? a : b; }
array<int, SIDE + 1> counts;
int first[SIDE], second[square(2)][3];
int main() {
    cin.tie(0)->sync_with_stdio(0);
    vector<pair<int, vector<ll>>> pairs = {{1, {2, 3}}};
    string text = R"(1 < 2 ")", more = "x";
    text += more;
    more = text + more;
    Point p{1, 2}, q{2, 1};
    auto less = [&](int a, int b) -> bool { return a < b || p < q; };
    ll sum = 0;
    for (auto &&[key, values] : pairs) rep(i, 2) sum += (values[i] + key) % MOD;
    switch (sum) { case 1 + 1: sum = -1; }
    if (int size = text.size(); size > 1) sum = std::min<ll>(sum, 9) + max(size, 2);
    cout << sum << more << (1 << 2) << less(1, 2) << larger(1, 2) << get<0>(pairs[0]) << '\n';
}
"#;

const PYTHON: &str = r#"import sys
FAR = float("inf")
def solve(values):
    """1 < 2, 탈옥"""
    best, total = FAR, 0  # 3 > 2
    for i in range(len(values)):
        if i > 0 and values[i] not in (7, 8):
            best = min(best, values[i] + i)
        total += values[i] if not i == 1 else -values[i]
    return best, total
if __name__ == "__main__":
    print(*solve([1, 5000000, 7]), sys.modules["__main__"].FAR > 0, "a<b")
"#;

fn changes(text: &str, syntax: Syntax, most: usize) -> Vec<Edit> {
    let mutants = mutate(text, syntax, most, &|_| Ok(Ok(()))).unwrap();
    mutants.into_iter().map(|(edit, ())| edit).collect()
}

/// Checks that nothing is refused and that no selection means no change. Gives the kinds that
/// have a mutant with another output.
fn kinds_that_matter(text: &str, syntax: Syntax) -> HashSet<Kind> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(python::ORIGINAL), text).unwrap();
    let compile = |text: &str| {
        let name = crate::files::Digest::of_parts([text.as_bytes()]).to_string();
        let program = folder.path().join(name);
        let source = program.with_extension("txt");
        std::fs::write(&source, text)?;
        let (compiler, language) = match syntax {
            Syntax::Python => return Ok(Ok(vec!["python3".into(), source])),
            Syntax::C => ("gcc", "-xc"),
            _ => ("g++", "-xc++"),
        };
        let mut command = Command::new(compiler);
        command.args(["-w", language, "-o"]).args([&program, &source]);
        let printed = command.args((syntax == Syntax::Cpp).then_some("-std=gnu++17")).output()?;
        assert!(printed.status.success(), "{}", String::from_utf8_lossy(&printed.stderr));
        Ok(Ok(vec![program]))
    };
    let run = |words: &[PathBuf], number: Option<usize>| {
        let mut command = Command::new("sh");
        command.args(["-c", "ulimit -t 1; ulimit -c 0; exec \"$@\"", "sh"]).args(words);
        let output = command.envs(number.map(|it| (SELECTOR, it.to_string()))).output().unwrap();
        assert!(!String::from_utf8_lossy(&output.stderr).contains("SyntaxError"));
        output.status.success().then_some(output.stdout)
    };
    let expected = run(&compile(text).unwrap().unwrap(), None).unwrap();
    let mutants = mutate(text, syntax, 500, &compile).unwrap();
    let shared = mutants.iter().find(|(edit, _)| edit.switch != edit::Switch::OwnBuild).unwrap();
    assert_eq!(run(&shared.1, None).unwrap(), expected);
    let differing = mutants.iter().filter(|(edit, program)| {
        run(program, Some(edit.number)).is_some_and(|output| output != expected)
    });
    differing.map(|(edit, _)| edit.kind).collect()
}

#[test]
#[ignore = "needs g++"]
fn every_kind_changes_a_compiled_program() {
    for syntax in [Syntax::C, Syntax::Cpp] {
        let kinds = kinds_that_matter(NATIVE, syntax);
        assert_eq!(kinds.len(), 7, "{syntax:?}: {kinds:?}");
    }
}

#[test]
#[ignore = "needs g++"]
fn messy_code_compiles_at_the_first_attempt() {
    assert!(kinds_that_matter(MESSY, Syntax::Cpp).contains(&Kind::Bound));
}

#[test]
#[ignore = "needs python3"]
fn every_kind_but_narrowing_changes_a_python_program() {
    let kinds = kinds_that_matter(PYTHON, Syntax::Python);
    assert_eq!(kinds.len(), 6, "{kinds:?}");
}

#[test]
fn comments_strings_templates_and_streams_stay() {
    let text = "#include <map>\n// 1 < 2\nmap<int, array<int, 3>> m;\n\
                void f() { /* a + b */ cin >> a; cout << \"1 < 2\" << '+' << R\"(\" 1)\"; }";
    assert!(changes(text, Syntax::Cpp, 9).is_empty());
    assert!(changes("# 1 < 2\nprint('''\n1 < 2''', f'{a + 1}')", Syntax::Python, 9).is_empty());
}

#[test]
fn a_short_prefix_has_every_kind() {
    let all = changes(NATIVE, Syntax::C, 500);
    assert!(all.iter().any(|edit| edit.line == 8 && edit.change == "`<` to `<=` in `i < 3`"));
    let few = changes(NATIVE, Syntax::C, 8);
    assert_eq!(few.iter().map(|edit| edit.kind).collect::<HashSet<_>>().len(), 7);
    assert!(few.len() == 8 && few.iter().zip(&all).all(|(one, other)| one.change == other.change));
}

#[test]
fn a_refused_line_loses_only_its_own_mutants() {
    let compile = |text: &str| {
        let is_guarded = text.lines().any(|it| it.contains("if (") && it.contains("CASEFORGE_IS"));
        Ok(if is_guarded { Err("main.c:10:3: error: no".into()) } else { Ok(()) })
    };
    let kept = mutate(NATIVE, Syntax::C, 500, &compile).unwrap();
    let others = changes(NATIVE, Syntax::C, 500).into_iter().filter(|edit| edit.line != 10);
    assert!(kept.into_iter().map(|(edit, ())| edit.number).eq(others.map(|edit| edit.number)));
    let refuse = |_: &str| Ok(Err::<(), _>("no".into()));
    assert!(mutate(NATIVE, Syntax::C, 500, &refuse).unwrap().is_empty());
}

#[test]
fn broken_sources_cause_no_panic() {
    for (text, syntax) in [(NATIVE, Syntax::C), (MESSY, Syntax::Cpp), (PYTHON, Syntax::Python)] {
        for (cut, _) in text.char_indices().step_by(3) {
            for part in [&text[..cut], &text[cut..]] {
                assert!(changes(part, syntax, 20).len() <= 20);
            }
        }
    }
}
