//! Each shortcut of the propagation against the plain way.

use caseforge_validators::Spec;
use caseforge_validators::ir::Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};

use super::solver::MAX_PASSES;
use super::*;
use crate::from_spec::model::Model;
use crate::from_spec::tests::random_specs::random_spec;
use crate::random::Random;

/// It may be empty.
fn any_range(random: &mut Random) -> Range {
    let [low, high] = [(); 2].map(|()| {
        let base = random.pick(&[0, 0, 0, 1 << 31, 1 << 62, 1 << 63, 1 << 64, Range::ANY.high]);
        base * random.pick(&[1, 1, -1]) + random.between_wide(-3, 9)
    });
    let range = Range::new(low, high);
    assert_eq!([range.low, range.high], [low, high].map(|it| it.clamp(-1 << 125, 1 << 125)));
    range
}

#[test]
fn narrow_arithmetic_agrees_with_wide() {
    let random = &mut Random::new(1);
    for _ in 0..100_000 {
        let (a, b) = (any_range(random), any_range(random));
        assert_eq!(a.times(b), a.corners(b, i128::saturating_mul), "{a} {b}");
        assert_eq!(a.over(b), a.over_wide(b), "{a} {b}");
        for comparison in [Less, AtMost, Equal, Unequal, AtLeast, Greater] {
            let left = (partners(comparison, a, b), partners(mirrored(comparison), b, a));
            assert_eq!(has_partners(comparison, a, b), !left.0.is_empty(), "{a} {b}");
            assert!(!is_supported(comparison, a, b) || left == (a, b), "{a} {b}");
        }
    }
}

/// Runs every rule in every pass, on a copy.
fn plainly(solver: Solver, ranges: &[Range], at: Variable, allowed: Range) -> Option<Vec<Range>> {
    let mut ranges = ranges.to_vec();
    ranges[at] = Some(ranges[at].meet(allowed)).filter(|left| !left.is_empty())?;
    let mut turns = (0..MAX_PASSES).flat_map(|_| solver.active);
    turns.all(|&it| solver.rules[it].fact.enforce(&mut ranges, &mut Trail::new())).then_some(ranges)
}

#[test]
fn skipping_settled_rules_changes_no_range() {
    let (random, mut outcomes) = (&mut Random::new(2), [0; 2]);
    for _ in 0..400 {
        // Some models have more rules than a set holds.
        let padding = (0..random.pick(&[0, 0, 30, 62]))
            .map(|at| format!("line low{at}: 1..9, high{at}: low{at}..9\n"));
        let text = String::from_iter(padding) + &random_spec(random);
        let model = Model::new(&Spec::parse(&text).unwrap());
        let watchers = &Watchers::new(&model.rules, model.ranges.len());
        let mut domains = Domains::from(&model.ranges[..]);
        for _ in 0..30 {
            let region = random.within(0..=model.regions.len() - 1);
            let solver = Solver { watchers, ..model.solver(region) };
            let at = random.within(0..=domains.len() - 1);
            if random.one_in(4) {
                domains.set(at, model.ranges[at], watchers);
            }
            let Range { low, high } = model.ranges[at];
            let value = random.between_wide(low, high.max(low));
            let allowed = random.pick(&[Range::point, Range::at_least, Range::at_most])(value);
            let (before, plain) = (domains.to_vec(), plainly(solver, &domains, at, allowed));
            assert_eq!(solver.assume(&mut domains, at, allowed), plain.is_some(), "{text}");
            outcomes[usize::from(plain.is_some())] += 1;
            assert_eq!(*domains, plain.unwrap_or(before), "{text}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn an_end_is_the_nearest_value_that_contradicts_nothing() {
    let spec = "line a: 1..40, b: a..40\nrequire a != 40 && a * b <= 700 && (a < 9 || a > 13)";
    let model = Model::new(&Spec::parse(spec).unwrap());
    let watchers = &Watchers::new(&model.rules, model.ranges.len());
    let solver = Solver { watchers, ..model.solver(0) };
    for (low, high) in (0..42).flat_map(|low| (0..42).map(move |high| (low, high))) {
        let at = |value| plainly(solver, &model.ranges, 0, Range::point(value));
        let ends = [(low..=high).find_map(at), (low..=high).rev().find_map(at)];
        for (end, plain) in [End::Min, End::Max].into_iter().zip(ends) {
            let mut domains = Domains::from(&model.ranges[..]);
            let is_found = solver.assume_end(&mut domains, 0, Range::new(low, high), end);
            assert_eq!(is_found, plain.is_some());
            assert_eq!(*domains, plain.unwrap_or(model.ranges.clone()));
        }
    }
}
