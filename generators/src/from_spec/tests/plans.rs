use std::collections::HashSet;
use std::sync::Arc;

use caseforge_validators::Spec;

use super::{PRISON, RECTANGLE, ROUNDS, generate, parse};
use crate::from_spec::explore::explore;
use crate::{Answer, BoundEnd, Coverage, Oracle, Recipe, Reply};

/// A reference, as a function of the input's lines of numbers.
type Solve = fn(&[Vec<i64>]) -> String;

struct Solver(Option<Solve>);

impl Solver {
    fn solve(&self, input: &str) -> Option<String> {
        let line = |line: &str| line.split(' ').flat_map(str::parse).collect();
        Some(self.0?(&Vec::from_iter(input.lines().map(line))))
    }
}

impl Oracle for Solver {
    fn reply(&self, _: &Recipe, input: Vec<u8>) -> Reply {
        let output = self.solve(str::from_utf8(&input).unwrap());
        output.map_or(Reply::Unknown, |output| Reply::Answer(Answer::of(output.as_bytes())))
    }

    fn each<T: Send>(&self, recipes: &[Recipe], job: impl Fn(&Recipe) -> T + Sync) -> Vec<T> {
        recipes.iter().map(job).collect()
    }
}

fn default_plan(spec: &Arc<Spec>) -> Vec<(String, Vec<String>)> {
    crate::default_plan(spec, &Solver(None)).groups
}

/// The inputs of the group `large` that have full size, with their answers.
fn full_cases(text: &str, size: &str, solve: Solve) -> Vec<(String, String)> {
    let (spec, solver) = (parse(text), Solver(Some(solve)));
    let mut groups = crate::default_plan(&spec, &solver).groups;
    assert!(groups.iter().map(|group| group.1.len()).sum::<usize>() <= 60);
    let input = |line: String| {
        let recipe = &Recipe::expand(&line).unwrap()[0];
        generate(&spec, recipe, recipe.seed(0, 0)).unwrap().1
    };
    let inputs = groups.pop().unwrap().1.into_iter().map(input).filter(|it| it.starts_with(size));
    inputs.map(|input| (solver.solve(&input).unwrap(), input)).collect()
}

#[test]
fn a_rare_answer_and_its_near_miss_have_full_size() {
    let spec = "line n: 1..3000\nline a[n]: 1..1e9\nline b[n]: 1..1e9";
    let cases = full_cases(spec, "3000\n", |lines| {
        let mut sorted = [lines[1].clone(), lines[2].clone()];
        sorted.iter_mut().for_each(|values| values.sort_unstable());
        if sorted[0] == sorted[1] { "YES" } else { "NO" }.into()
    });
    let differences = |input: &str| {
        let sets =
            Vec::from_iter(input.lines().map(|line| HashSet::<&str>::from_iter(line.split(' '))));
        (sets[1].len(), sets[1].symmetric_difference(&sets[2]).count())
    };
    assert!(
        cases.iter().filter(|case| case.0 == "YES" && differences(&case.1).0 > 100).count() >= 2
    );
    assert!(cases.iter().any(|case| matches!(differences(&case.1), (100.., 1..=2))));
}

#[test]
fn a_rare_verdict_may_be_any_short_line() {
    fn are_alike(lines: &[Vec<i64>]) -> bool {
        lines[1].iter().sum::<i64>() == lines[2].iter().sum::<i64>()
    }
    let spec = "line n: 1..500\nline a[n]: 1..1e9\nline b[n]: 1..1e9";
    let solvers: [(Solve, _); 2] = [
        (|lines| if are_alike(lines) { "bob" } else { "alice" }.into(), "bob"),
        (|lines| if are_alike(lines) { "2" } else { "3" }.into(), "2"),
    ];
    for (solve, rare) in solvers {
        assert!(full_cases(spec, "500\n", solve).iter().filter(|it| it.0 == rare).count() >= 5);
    }
}

#[test]
fn the_greatest_answer_is_found() {
    let inversions = |lines: &[Vec<i64>]| {
        let later =
            |at: usize| lines[1][at..].iter().filter(|&&other| other < lines[1][at]).count();
        (0..lines[1].len()).map(later).sum::<usize>().to_string()
    };
    let cases = full_cases("line n: 1..1000\nline a[n]: 1..1e9", "1000\n", inversions);
    assert!(cases.iter().any(|case| case.0 == "499500"));
}

#[test]
fn a_dropped_recipe_is_reported() {
    let spec =
        parse("line n: 3..41\nline a[n]: 1..2\nrequire all(i in 1..n: a[i] != a[i % n + 1])");
    let plan = crate::default_plan(&spec, &Solver(None));
    assert!(
        plan.dropped
            .iter()
            .any(|(recipe, why)| recipe.contains("n=max") && why.contains("gave up on `all("))
    );
}

#[test]
fn a_default_plan_works_and_reaches_the_bounds() {
    for (text, starts) in [
        (ROUNDS, &["1\n1 0\n-1000000000\n", "1\n20000 20000\n", "1000\n"][..]),
        (RECTANGLE, &["2 2\n", "1000 1000\n", "2 1000\n"]),
        (PRISON, &["1\n2 2\n", "100\n100 100\n"]),
    ] {
        let (spec, mut inputs) = (parse(text), HashSet::new());
        for line in default_plan(&spec).into_iter().flat_map(|group| group.1) {
            let recipe = &Recipe::expand(&line).unwrap()[0];
            println!("{recipe}");
            assert!(inputs.insert(generate(&spec, recipe, recipe.seed(0, 0)).unwrap().1), "{line}");
        }
        assert!((15..=60).contains(&inputs.len()), "{} cases", inputs.len());
        for start in starts {
            assert!(
                inputs.iter().any(|input| input.starts_with(start)),
                "none starts with {start:?}"
            );
        }
    }
}

#[test]
fn a_default_plan_reaches_every_minimum_and_maximum() {
    let queries = "line n: 1..500, q: 1..500\nlines q {\nop: \"add\" | \"ask\"\n\
        if op == \"add\" { v: 1..n, x: -9..9 } else { l: 1..n, r: l..n }\n}";
    let others = [
        "line n: 1..300, m: 1..300\nrequire n * m <= 6000\ngrid g[n][m]: char \"a-z\"",
        "line n: 2..900\nline p[n-1]: 1..index\nline a[n]: 0..1e9\nrequire sum(a) <= 5e9",
        "repeat t: 1..50 until \"0\" {\nline n: 1..99, x: real -1..1 decimals 0..4\n}\nrequire total(n) <= 700",
        "line a: bigint -10^30..10^30, s: regex \"[A-Z][a-z0-9]*\" length 1..30",
        "line n: 2..200, m: 0..500\nlines m { u: 1..n, v: 1..n }\nrequire simple_graph(n, u, v)",
    ];
    let mut missed = Vec::new();
    for spec in [ROUNDS, RECTANGLE, queries].into_iter().chain(others).map(parse) {
        let mut coverage = Coverage::new(&spec);
        for line in default_plan(&spec).into_iter().flat_map(|group| group.1) {
            let recipe = &Recipe::expand(&line).unwrap()[0];
            coverage.observe(&generate(&spec, recipe, recipe.seed(0, 0)).unwrap().0);
        }
        // It does not promise every letter, as for the first place of a regular expression.
        let ends = coverage.unreached().into_iter().filter(|it| it.end != BoundEnd::Symbol);
        missed.extend(ends.map(|it| it.to_string()));
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn explored_inputs_are_small_and_varied() {
    for spec in [ROUNDS, RECTANGLE, PRISON].map(parse) {
        let input = |seed| generate(&spec, &explore(&spec, 5, seed), seed).unwrap().1;
        let inputs: HashSet<_> = (0..300).map(input).collect();
        assert!(inputs.len() > 270, "{}", inputs.len());
        assert!(inputs.iter().all(|input| input.len() < 1000));
    }
}

#[test]
fn a_pinned_element_does_not_thin_out_the_plan() {
    let spec = parse("line n: 2..50\nline a[n]: 0..1e9\nrequire a[1] == 0 && a[2] != 0");
    let lines: Vec<_> = default_plan(&spec).into_iter().flat_map(|group| group.1).collect();
    for recipe in ["spec n=max", "spec n=max a=min", "spec n=max a=max"] {
        assert!(lines.contains(&recipe.into()), "{recipe} is not in {lines:?}");
        generate(&spec, &Recipe::expand(recipe).unwrap()[0], 1).unwrap();
    }
}
