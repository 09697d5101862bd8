//! Conditions in loops keep what has not changed, and notice all that has.

use proptest::prelude::*;

use super::language::check;
use super::spec;
use crate::testing::seeded;

fn spaced<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

/// A pass on each line would take more steps than are allowed.
#[test]
fn conditions_on_each_line_are_linear() {
    const N: usize = 70_000;
    let source = r#"line n: 1..1e5
        lines n { u: 1..n, v: 1..n }
        line s: string "я" length n
        lines n {
          k: 1..sum(u), require count(u, k) >= 1 && contains(u, k) && contains((u, v), n, n) && v > 0
          require max(u[1..k]) == k && sum(i in 1..k: u[i] - i) == 0
          require count(s[1..k], "я") == len(s[1..k]) && s[k] == "я"
          require reaches(n, u, v, k, n) && (k == n || !reaches(n, u, v, n, k))
        }"#;
    let edges: String = (1..=N).map(|at| format!("{at} {}\n", N.min(at + 1))).collect();
    let queries: String = (1..=N).map(|at| format!("{at}\n")).collect();
    spec(source).read(format!("{N}\n{edges}{}\n{queries}", "я".repeat(N)).as_bytes()).unwrap();
}

#[test]
fn the_bounds_of_a_part_are_evaluated_once() {
    let nested = (0..28).fold("n".to_string(), |inner, _| format!("sum(a[1..{inner}])"));
    let source = format!("line n: 1..99, a[n]: 1..1\nrequire {nested} == n");
    check(&source, &[&format!("64 {}\n", spaced([1; 64]))], &[]);
}

proptest! {
    #![proptest_config(seeded(20))]

    /// Each line of the input gives the answers that a plain pass finds.
    #[test]
    fn memos_and_indexes_agree_with_plain_passes(rounds in prop::collection::vec((
        prop::collection::vec(0..30i64, 150),
        prop::collection::vec((1..60usize, 50..=150usize, 0..32i64), 60),
    ), 3)) {
        let spec = spec(r#"repeat 3 {
          line a[150]: 0..99, s: string "a-zя" length 150, w[150]: string "a-zя" length 1
          grid g[2][75]: 0..99
          state seen: multiset
          lines 60 {
            l: 1..150, r: 0..150, x: 0..99, c: string "a-zя" length 1, found[11]: 0..1e9
            require found[1] == sum(a[l..r]) && found[2] == count(a[l..r], x) && found[3] == sum(a)
            require l > r || found[4] == min(a[l..r]) && found[5] == max(a[l..r])
            require found[6] == count(s[l..r], c) && found[7] == count(w, c) && found[8] == count(g, x)
            require found[9] == sum(i in 1..r: a[i] * i) && found[10] == count(i in 1..150: contains(seen, a[i]))
            require found[11] == count(i in 1..2: all(j in 1..150: a[j] != x + i))
            require contains(a[l..r], x) && found[2] > 0 || !contains(a[l..r], x) && found[2] == 0
            require contains(w, c) && found[7] > 0 || !contains(w, c) && found[7] == 0
            if x % 4 == 0 { do insert(seen, x) }
          }
        }"#);
        let letter = |value: i64| if value < 26 { char::from(b'a' + value as u8) } else { 'я' };
        let mut input = String::new();
        for (a, queries) in rounds {
            let letters = || a.iter().copied().map(letter);
            input += &format!("{} {} {}\n", spaced(&a), String::from_iter(letters()), spaced(letters()));
            input += &format!("{}\n{}\n", spaced(&a[..75]), spaced(&a[75..]));
            let mut seen = Vec::new();
            for (l, r, x) in queries {
                let part = a.get(l - 1..r).unwrap_or_default();
                let count = |all: &[i64], test: &dyn Fn(i64) -> bool| all.iter().filter(|&&it| test(it)).count() as i64;
                let found = [
                    part.iter().sum(),
                    count(part, &|it| it == x),
                    a.iter().sum(),
                    part.iter().copied().min().unwrap_or(0),
                    part.iter().copied().max().unwrap_or(0),
                    count(part, &|it| letter(it) == letter(x)),
                    count(&a, &|it| letter(it) == letter(x)),
                    count(&a, &|it| it == x),
                    a[..r].iter().zip(1..).map(|(value, at)| value * at).sum(),
                    count(&a, &|it| seen.contains(&it)),
                    count(&[1, 2], &|more| !a.contains(&(x + more))),
                ];
                input += &format!("{l} {r} {x} {} {}\n", letter(x), spaced(found));
                seen.extend((x % 4 == 0).then_some(x));
            }
        }
        prop_assert_eq!(spec.read(input.as_bytes()).err(), None);
    }
}
