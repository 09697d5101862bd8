//! Asks the intervals whether any valid input could attain a bound that no recipe reaches.

use caseforge_validators::Spec;
use caseforge_validators::ir::{Comparison, FieldId, Node, Predicate, requirements};

use super::seen::Limit;
use crate::from_spec::intervals::{Call, End, Fact, Range, Rule, Term, opposite};
use crate::from_spec::model::{Model, ROOT};

/// Whether the intervals leave values for which the field occurs and `fact` holds.
pub(super) fn allows(spec: &Spec, model: &Model, id: FieldId, fact: Fact) -> bool {
    let (field, mut model) = (&model.fields[id.0], model.clone());
    // A rule says nothing where its loop is empty or its branch is not taken.
    let entered = model.regions[field.region].skips.iter().filter_map(|skip| match skip.clone() {
        Fact::Compare(comparison, a, b) => Some(Fact::Compare(opposite(comparison), a, b)),
        _ => None,
    });
    let taken = field.branches.iter().map(|branch| branch.0.clone());
    let fact = Fact::All(entered.chain(taken).chain(primality(spec, id)).chain([fact]).collect());
    model.add_rule(ROOT, Rule { fact, source: None });
    // Propagation alone only creeps toward the contradiction of `l == n` and `l < r`.
    let solver = model.solver(ROOT);
    let has_value = |end| solver.extreme(&model.ranges, id.0, Range::ANY, end).is_some();
    has_value(End::Min) || has_value(End::Max)
}

/// The model leaves `prime(p)` to the sampler, but here it rules out the values past the last prime.
fn primality(spec: &Spec, id: FieldId) -> Option<Fact> {
    let mut parts = requirements(spec).into_iter().flat_map(|rule| rule.condition.conjuncts());
    let is_prime = parts.any(|part| {
        let Node::Predicate(predicate) = &part.node else { return false };
        let predicate: &Predicate = predicate;
        matches!(predicate, Predicate::Prime(it) if it.whole_field() == Some(id))
    });
    let test = Term::Call(Box::new(Call::Prime(Term::Variable(id.0))));
    is_prime.then(|| test.equals(Term::constant(1)))
}

/// That the field equals its own bound, such as the `n` of `k: 1..n`.
pub(super) fn at_bound(model: &Model, id: FieldId, end: usize) -> Fact {
    let equal = |rule: &Rule| match &rule.fact {
        Fact::Compare(_, low, high) if *[high, low][end] == Term::Variable(id.0) => {
            Some(low.clone().equals(high.clone()))
        }
        _ => None,
    };
    model.fields[id.0].bounds.iter().find_map(equal).unwrap_or(Fact::UNKNOWN)
}

pub(super) fn beyond(id: FieldId, end: usize, value: i128) -> Fact {
    let comparison = [Comparison::Less, Comparison::Greater][end];
    Fact::Compare(comparison, Term::Variable(id.0), Term::constant(value))
}

/// That an expression such as `total(n)` equals its limit.
pub(super) fn at_limit(model: &Model, Limit { subject, bound, .. }: &Limit<'_>) -> Fact {
    let equal = |rule: &Rule| {
        let (source, own) = (rule.source.as_ref()?, &subject.span);
        let is_around = source.start <= own.start && own.end <= source.end && source != own;
        let Fact::Compare(_, left, right) = is_around.then(|| rule.fact.cases().pop())?? else {
            return None;
        };
        let term = if right.value().is_some() { left } else { left.value().and(Some(right))? };
        Some(term.equals(Term::constant(*bound)))
    };
    model.rules.iter().find_map(equal).unwrap_or(Fact::UNKNOWN)
}
