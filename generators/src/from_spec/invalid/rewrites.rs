//! Changes one rule in the spec's text and generates from that, so that all else stays consistent.

use std::sync::Arc;

use caseforge_validators::ir::{Bounds, Field, Kind, Span, requirements};
use caseforge_validators::{Cause, Spec};

use super::{Derived, Flaw, InvalidInput, beyond, input, sized};
use crate::from_spec::explore::explore;

/// How many small inputs are sampled in search of one that breaks a condition.
const TRIES: u64 = 200;

const ALWAYS: &str = "0 == 0";

/// The spec with these pieces of its text replaced, if that is still a spec.
fn rewritten(spec: &Spec, mut changes: Vec<(Span, String)>) -> Option<Arc<Spec>> {
    let mut text = spec.own_text().to_owned();
    changes.retain(|(span, _)| span.end <= text.len());
    changes.sort_by_key(|(span, _)| span.start);
    changes.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
    Spec::parse(&text).ok().map(Arc::new)
}

pub(super) fn beyond_ranges(spec: &Spec) -> Vec<InvalidInput> {
    let mut found = Vec::new();
    for field in spec.fields() {
        for (subject, bounds, step) in ranges(field) {
            found.extend([0, 1].into_iter().filter_map(|end| {
                let bytes = beyond_range(spec, &field.name, bounds, &step, end)?;
                Some(InvalidInput { flaw: Flaw::Range, about: beyond(&subject, end), bytes })
            }));
        }
    }
    found
}

/// Each range of a field: what it bounds, and the least step out of it.
fn ranges(field: &Field) -> Vec<(String, &Bounds, String)> {
    let name = &field.name;
    match &field.kind {
        Kind::Int(range) => vec![(name.clone(), range, "1".into())],
        Kind::Text { length, number, .. } => {
            let length = length.iter().map(|length| (format!("len({name})"), length, "1".into()));
            length.chain(number.iter().map(|range| (name.clone(), range, "1".into()))).collect()
        }
        Kind::Real { range, decimals } => {
            let step = match decimals.high.constant() {
                Some(places @ 1..) => format!("1e-{places}"),
                _ => "1".into(),
            };
            let places = format!("the number of decimals of {name}");
            vec![(name.clone(), range, step), (places, decimals, "1".into())]
        }
        _ => Vec::new(),
    }
}

fn beyond_range(
    spec: &Spec,
    name: &str,
    bounds: &Bounds,
    step: &str,
    end: usize,
) -> Option<Vec<u8>> {
    let [low, high] = [&bounds.low, &bounds.high].map(|bound| &spec.own_text()[bound.span.clone()]);
    let outside = [format!("({low})-{step}"), format!("({high})+{step}")][end].clone();
    let pinned = format!("{outside}..{outside}");
    // Distinct elements cannot all lie outside.
    let widened = [format!("{outside}..{high}"), format!("{low}..{outside}")][end].clone();
    let steered = Some(format!("{name}={}", ["min", "max"][end]));
    // A `require` may repeat the bound, as `total(n) <= MAX_N` does. Then both are broken.
    let conditions = requirements(spec).into_iter().map(|rule| &rule.condition);
    let lifted: Vec<_> = conditions.map(|it| (it.span.clone(), ALWAYS.to_owned())).collect();
    let ways = [(&pinned, None, &[][..]), (&widened, steered, &[]), (&pinned, None, &lifted)];
    ways.into_iter().find_map(|(range, word, more)| {
        let changed = rewritten(spec, [more, &[(bounds.span(), range.clone())]].concat())?;
        [2, 6].into_iter().find_map(|size| {
            let bytes = input(&changed, &sized(size, word.clone()), 0)?;
            spec.read(&bytes).is_err_and(|fault| fault.proves_invalid()).then_some(bytes)
        })
    })
}

pub(super) fn against_requirements(spec: &Spec, derived: &mut Derived) {
    for rule in requirements(spec) {
        let (span, shown) = (&rule.condition.span, spec.text(&rule.condition.span));
        let Some(text) = spec.own_text().get(span.clone()) else { continue };
        let with = |condition: String| rewritten(spec, vec![(span.clone(), condition)]);
        let breaks =
            |bytes: &Vec<u8>| spec.read(bytes).is_err_and(|it| it.cause == Cause::Requirement);
        let by_chance = || {
            let free = with(ALWAYS.into())?;
            let sample = |seed| input(&free, &explore(&free, 2 + seed as u32 / 25, seed), seed);
            (0..TRIES).filter_map(sample).find(breaks)
        };
        // A limit on a sum is broken only by a large input.
        let by_design = || input(&with(format!("!({text})"))?, &sized(3, None), 0).filter(breaks);
        match by_chance().or_else(by_design) {
            Some(bytes) => {
                let about = format!("`{shown}` broken");
                derived.inputs.push(InvalidInput { flaw: Flaw::Requirement, about, bytes });
            }
            None => derived.unbroken.push(shown),
        }
    }
}
