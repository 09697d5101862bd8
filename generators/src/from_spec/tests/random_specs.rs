//! Specs put together at random from parts that cover the language.

use super::{generate, parse};
use crate::from_spec::explore::explore;
use crate::random::Random;
use crate::{Recipe, Request, spec_fields};

/// Each may use `n`. `@` makes its names its own, and `~` becomes a small number unless it joins.
const PARTS: &[&str] = &[
    "line a@[n]: -~..1e~",
    "line a@[n]: -9e18..9e18\nrequire distinct(a@) && sorted(a@)",
    "line a@[n]: 1..n+~\nrequire decreasing(a@)",
    "line a@[n]: 0..1e9\nrequire permutation(a@, from: 0)",
    "line a@[n]: 1..n\nrequire permutation(a@)\nrequire all(i in 1..n: a@[i] != i || n == 1)",
    "line a@[n]: 1..1e9\nrequire sum(a@) <= 10*n+~",
    "line a@[n]: 0..1e6\nrequire distinct(a@)\nrequire sum(a@) == n*n+~",
    "line a@[n]: 0..~\nrequire count(a@, 0) == 1",
    "line a@[n]: 1..1e9\nline b@[n]: 1..1e9\nrequire a@ <= b@",
    "line a@[n]: 1..1e6\nline k@: 1..1e6\nrequire a@ <= k@",
    "line a@[n]: 1..99\nline k@: min(a@)..max(a@), j@: 1..n, z@: 0..a@[j@]",
    "line a@[n]: 1..1e9\nrequire all(i in 1..n: a@[i] <= i+~)",
    "line p@: 1..1e6, q@: 1..1e6\nrequire p@*q@ <= 1e~ && p@ % 2 == 0",
    "line p@: 1..1e9, q@: 1..1e9\nrequire gcd(p@, q@) == 1 || p@ == q@",
    "lines n-1 { u@: 1..n, v@: 1..n, w@: 1..1e9 }\nrequire tree(n, u@, v@)",
    "lines n-1 { u@: 0..n-1, v@: u@+1..n-1 }\nrequire tree(n, u@, v@, from: 0)",
    "line p@[n-1]: 1..index",
    "line p@[n]: 0..n\nrequire tree(n, p@)",
    "line u@[n-1]: 1..n\nline v@[n-1]: 1..n\nrequire tree(n, u@, v@)",
    "line m@: 0..300\nlines m@ { u@: 1..n, v@: 1..n, w@: 1..99 }\nrequire connected(n, u@, v@)\nrequire simple_graph(n, u@, v@)",
    "line m@: 0..300\nlines m@ { u@: 1..n, v@: 1..n }\nrequire dag(n, u@, v@) && simple_digraph(n, u@, v@)",
    "line m@: 0..300\nlines m@ { u@: 1..n, v@: 1..n }\nrequire bipartite(n, u@, v@) && simple_graph(n, u@, v@) && connected(n, u@, v@)",
    "line m@: 0..300\nlines m@ { u@: 1..n, v@: 1..n, require u@ < v@ }\nrequire distinct(u@, v@)",
    "line m@: 0..300\nlines m@ { u@: 1..n, v@: 1..n }\nrequire u@ != v@\nrequire connected(n, u@, v@)",
    "lines n { l@: 1..n, r@: l@..n }\nrequire sorted(r@)",
    "lines n { x@: 1..~+9, y@: 1..n }\nrequire distinct(x@, y@)",
    "lines n { x@: -1e3..1e3, y@: -1e9..1e9 }\nrequire general_position(x@, y@)",
    "lines n+2 { x@: 0..~00, y@: 0..~00 }\nrequire convex_polygon(x@, y@) && counterclockwise(x@, y@)",
    "line (x@: 0..~0, y@: 0..~0)[n+2]\nrequire simple_polygon(x@, y@)",
    "line s@: string \"a-z\" length 1..n",
    "line s@: string \"()\" length 2..~0\nrequire balanced(s@)",
    "line s@: string \"01\" length n\nrequire count(s@, \"1\") == 1",
    "line s@: string \"a-z\" length 1..30\nrequire increasing(s@)",
    "line s@: string \"a-c \" length 0..n",
    "lines n { s@: regex \"[A-Z](ab|cd)*[0-9]\" length 1..~0 }\nrequire distinct(s@) && sorted(s@)",
    "line x@[n]: real -1..n decimals 0..~\nrequire sorted(x@)",
    "line x@: real 0..1e9 decimals ~\nrequire x@ < 0.5",
    "line x@: bigint -10^~0..10^~-1, y@[n]: bigint 1..10^30",
    "lines n {\nop@: \"add\" | \"ask\"\nif op@ == \"add\" { v@: 1..n, \"=\" } else { l@: 1..n, r@: l@..n }\n}\nrequire count(op@, \"ask\") >= 1",
    "line c@: char \"AB\"\nif c@ == \"A\" {\nline a@[n]: 1..~\n} else {\nrepeat ~ {\nline b@: 0..n\n}\n}",
    "lines n { k@: 0..n, e@[k@]: 1..n, require distinct(e@) }\nrequire sum(k@) <= 2*n",
    "lines n { row@[index]: 0..~ }",
    "line a@[k@: 1..n until \"0\"]: 0..~, b@[j@: 0..n until eol]: 1..9",
    "repeat r@: 1..~0 until \"0 0\" {\nline a@: 0..1, b@: 0..1\n}",
    "lines r@: 0..n until \"END\" { s@: regex \"E?ND\" }",
    "grid g@[n][~]: -~..~0",
    "grid g@[n][n]: 1..n*n\nrequire distinct(g@)",
    "grid g@[n][~+1]: char \".#SE\"\nrequire count(g@, \"S\") == 1 && count(g@, \"E\") == 1\nrequire reaches(g@, \"S\", \"E\", blocked: \"#\")",
    "grid g@[~][n]: char \".#\"\nrequire connected(g@, blocked: \"#\")\nrequire g@[1][1] == \".\"",
    "grid g@[n][n]: 0..1\nline r@: 1..n, c@: 1..n\nrequire reaches(g@, 1, 1, r@, c@, blocked: 1)",
    "line a@[n]: 1..~+1\nrequire all(i in 2..n: a@[i] != a@[i-1])",
    "line a@[n]: 1..1e~\nrequire all(i in 2..n: a@[i/2] <= a@[i] && a@[i] % 2 == 0)",
    "line a@[n]: 0..1e9\nlines ~ { x@: 0..1e9, require contains(a@, x@) }",
    "line a@[n]: 1..1e9, k@: 2..1e9\nrequire any(i in 1..n: any(j in i..n: a@[i] + a@[j] == k@))",
    "state s@: multiset\nlines n {\nop@: \"+\" | \"-\", x@: 1..1e~\nif op@ == \"+\" { do insert(s@, x@) } else { require contains(s@, x@), do remove(s@, x@) }\n}",
    "state last@: int\nlines n { l@: last@+1..1e6, r@: l@..1e6, do last@ = r@ }",
    "grid g@[n][n]: 0..~\nrequire symmetric(g@) && all(i in 1..n: g@[i][i] == 0)",
    "lines n { l@: 1..1e3, r@: l@..1e3 }\nrequire disjoint(l@, r@)",
    "lines n { a@: 0..99, b@: 0..99, c@: 0..99, d@: 0..99 }\nrequire non_crossing(a@, b@, c@, d@)",
    "line m@: 0..300\nlines m@ { u@: 1..n, v@: 1..n }\nrequire cactus(n, u@, v@) && simple_graph(n, u@, v@)",
    "line m@: 0..300\nlines m@ { u@: 1..n, v@: 1..n }\nrequire forest(n, u@, v@)",
    "line m@: 0..300, s@: 1..n\nlines m@ { u@: 1..n, v@: 1..n }\nrequire reaches_all(n, u@, v@, s@)",
    "lines n { h@: 0..23 digits 2 ~ \":\" ~ m@: 0..59 digits 2, w@: 1..n | \"none\", s@: string \"а-я\" length 1..5 }",
    "lines n { x@: 0..1e6, y@: 0..1e6, require x@ & y@ == 0 }",
];

pub(crate) fn random_spec(random: &mut Random) -> String {
    let mut body = format!("line n: {}..{}\n", random.within(1..=3), random.within(3..=40));
    for name in 0..random.within(1..=3) {
        for letter in random.pick(PARTS).replace(" ~ \":\" ~ ", " ≈ \":\" ≈ ").chars().chain(['\n'])
        {
            match letter {
                '@' => body += &name.to_string(),
                '~' => body += &random.within(1..=9).to_string(),
                '≈' => body.push('~'),
                _ => body.push(letter),
            }
        }
    }
    match random.below(5) {
        0 => format!("line t: 1..9\nrepeat t {{\n{body}}}\nrequire total(n) <= 50"),
        1 => format!("repeat t: 1..4 until eof {{\n{body}}}"),
        _ => body,
    }
}

#[test]
fn whatever_is_generated_is_accepted() {
    let random = &mut Random::new(4);
    let (mut accepted, mut failures) = (0, Vec::new());
    for seed in 0..1500 {
        let text = random_spec(random);
        let spec = parse(&text);
        let mut words = Vec::new();
        for field in spec_fields(&spec) {
            let choices = [&field.shapes[..], &["min", "max", "1..3"]].concat();
            words.extend(
                random.one_in(4).then(|| format!("{}={}", field.name, random.pick(&choices))),
            );
        }
        for recipe in [Recipe::of_spec([]), explore(&spec, 6, seed), Recipe::of_spec(words)] {
            if Request::from_spec(&spec, &recipe).is_ok() || recipe.arguments().is_empty() {
                accepted += 1;
                let outcome = std::panic::catch_unwind(|| generate(&spec, &recipe, seed));
                let outcome = outcome.unwrap_or_else(|_| panic!("{recipe} on\n{text}"));
                failures.extend(outcome.err().map(|error| format!("{recipe}: {error}\n{text}")));
            }
        }
    }
    println!("{}\n{} of {accepted} gave up", failures.join("\n"), failures.len());
    assert!(accepted > 4000 && failures.len() * 100 < accepted);
}

#[test]
fn any_spec_has_bounds_to_reach_and_rules_to_break() {
    let random = &mut Random::new(5);
    for _ in 0..15 {
        let text = random_spec(random);
        let spec = parse(&text);
        let mut coverage = crate::Coverage::new(&spec);
        for missed in coverage.unreached() {
            coverage.observe(&generate(&spec, &missed.recipe, missed.recipe.seed(0, 0)).unwrap().0);
        }
        assert_eq!(coverage.unreached(), [], "{text}");
        assert!(!crate::invalid_inputs(&spec, None).inputs.is_empty(), "{text}");
    }
}
