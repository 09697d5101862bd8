//! A draft that the spec accepts has the bytes that the sampler's walk gives.

use super::parse;
use super::random_specs::random_spec;
use crate::random::Random;
use crate::{Recipe, Request};

/// `None` if there is no valid draft to compare.
fn compared(text: &str, words: &str, seed: u64) -> Option<()> {
    let (spec, recipe) = (parse(text), &Recipe::expand(&format!("spec {words}")).unwrap()[0]);
    let request = Request::from_spec(&spec, recipe).ok()?;
    let draft = request.draft(seed).filter(|draft| spec.read(draft).is_ok())?;
    let mut plain = Vec::new();
    spec.write(&request.generate(seed).unwrap(), &mut plain).unwrap();
    let [draft, plain] = [draft, plain].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(draft, plain, "{text}\n{words}, seed {seed}");
    Some(())
}

#[test]
fn everyday_formats_have_a_draft() {
    let queries = "line n: 1..500, q: 1..300\nline a[n]: 1..9\nlines q {\nop: \"set\" | \"ask\"\n\
                   if op == \"set\" { p: 1..n, x: -1e9..1e9 } else { l: 1..n, r: l..n }\n}";
    let rounds = "line t: 1..300\nrepeat t {\nline n: 1..2000, k: 1..n\nline a[n]: 1..n\n}\n\
                  require total(n) <= 2000";
    let asked = format!("{queries}\nrequire count(op, \"ask\") >= 1");
    for (text, recipes) in [
        (queries, &["n=max q=max", "q=max op=ask", "n=3"][..]),
        (&asked, &["n=max q=max"]),
        (
            &format!("line t: 1..3\nrepeat t {{\n{asked}\n}}\nrequire total(q) <= 500"),
            &["t=1 q=max", "t=3 q=max"],
        ),
        (
            &format!(
                "{queries}\nline m: 1..99\nlines m {{ s: string \"a-z\" length 1..3 }}\nline z[m]: 1..n"
            ),
            &["q=max"],
        ),
        (
            "lines 300 { h: 0..23 digits 2 ~ \":\" ~ m: 0..59 digits 2, s: string \"ab\" length 1..3 }",
            &[""],
        ),
        ("line n: 1..2000\nline a[n]: -9..n", &["n=max", "a=uniform", "a=0..9"]),
        ("line n: 1..2000\nlines n { a: -1e18..1e18 }", &["n=max"]),
        (
            rounds,
            &[
                "t=max",
                "t=max n=max",
                "t=max n=1..4",
                "t=max .size=5",
                "t=max a=max",
                "t=max a=uniform",
            ],
        ),
        ("line n: 1..300\nlines n { s: string \"a-z\" length 0..10 }", &["n=max", "s=max"]),
        (
            "line n: 1..4000\nlines n { s: string \"a-z\" length 0..15 }\nline z: 1..1e9",
            &["n=max", "n=max s=0..1", "n=max s=14..15", "n=max s.letters=x"],
        ),
        ("lines 4000 { s: string \"01\" length 1..16 }", &["", "s=1..10"]),
        ("lines 300 { x: real -2..2 decimals 0..6, p: 1..index }", &["", "x.decimals=6"]),
    ] {
        for (words, seed) in recipes.iter().flat_map(|words| (0..5).map(move |seed| (words, seed)))
        {
            assert!(compared(text, words, seed).is_some(), "{text}\n{words}, seed {seed}");
        }
    }
}

/// A loop of a few fields whose bounds name earlier ones, with a branch, an array or a sum.
fn random_loop(random: &mut Random) -> (String, String) {
    let is_round = random.one_in(2);
    let (mut names, mut items, mut words) = (vec!["n".to_owned()], Vec::new(), Vec::new());
    let term = |names: &[String], random: &mut Random| {
        let (name, other, number) = (random.pick(names), random.pick(names), random.between(0, 12));
        let forms = [
            number.to_string(),
            name.clone(),
            name.clone(),
            format!("{name}+{number}"),
            format!("{name}-{number}"),
            format!("2*{name}"),
            format!("{name}*{other}"),
            format!("16-{name}*{other}"),
            format!("n-{name}"),
            format!("{name}/2"),
            format!("{name}+{other}"),
            "index".into(),
        ];
        random.pick(&forms)
    };
    for at in 0..random.within(1..=4) {
        let (name, earlier) = (format!("f{at}"), random.pick(&names));
        let low =
            if random.one_in(2) { random.between(0, 1).to_string() } else { term(&names, random) };
        let high = if random.one_in(2) {
            random.pick(&["2", "9", "n", "1000"]).into()
        } else {
            term(&names, random)
        };
        let kind = random.below(10);
        items.push(match kind {
            0 => format!("{name}[{earlier}]: {low}..{high}"),
            1 => format!("({name}: 1..{high}, g{at}: 0..5)[{earlier}]"),
            2 => format!("{name}: string \"ab\" length {low}..{high}"),
            3 => format!("if {earlier} <= 1 {{ {name}: {low}..{high} }} else {{ \"no\" }}"),
            4 => format!(
                "{name}: {low}..{high}, require {name} {} {}",
                random.pick(&["<=", ">", "!="]),
                term(&names, random)
            ),
            _ => format!("{name}: {low}..{high}"),
        });
        words.extend(random.one_in(5).then(|| {
            format!("{name}={}", random.pick(&["min", "max", "1..3", "2..50", "uniform"]))
        }));
        names.extend((kind >= 4).then_some(name));
    }
    words.extend(random.one_in(6).then(|| ".size=4".into()));
    let sum = names[1..].first().filter(|_| random.one_in(2)).map(|name| {
        let (sum, sign) =
            (if is_round { "total" } else { "sum" }, random.pick(&["<=", "<=", ">=", "=="]));
        format!("require {sum}({name}) {sign} {}", random.pick(&[60, 150, 900]))
    });
    let (start, items) =
        (if is_round { "repeat t {\nline" } else { "lines t {" }, items.join(", "));
    let text =
        format!("line t: 20..40, n: 1..60\n{start} {items}\n}}\n{}\n", sum.unwrap_or_default());
    let later = random.pick(&[
        "",
        "",
        "line z: 1..n",
        "lines n { z: 1..t, w: z..99 }",
        "line z: 0..sum(f0)",
    ]);
    let text = match random.below(4) {
        0 => format!("line rounds: 1..3\nrepeat rounds {{\n{text}{later}\n}}"),
        1 => format!("line rounds: 1..3\nrepeat rounds {{\n{text}}}\nrequire total(t) <= 90"),
        _ => text + later,
    };
    (text, words.join(" "))
}

#[test]
fn a_valid_draft_is_what_the_walk_gives() {
    let random = &mut Random::new(11);
    let mut drafts = 0;
    // The three probes of x lie on one line, and the values between them do not.
    assert!(compared("lines 300 { x: 1..5, y: 1..7, require x*y <= 16 }", "", 0).is_some());
    for seed in 0..6000 {
        let (text, words) = if seed % 8 == 0 {
            (random_spec(random), ".size=6".into())
        } else {
            random_loop(random)
        };
        if caseforge_validators::Spec::parse(&text).is_ok() {
            drafts += compared(&text, &words, seed).iter().count();
        }
    }
    assert!(drafts > 600, "{drafts} drafts");
}
