//! The cases reach each bound: of the spec, and of each group that narrows it.

use std::sync::Arc;

use anyhow::Result;
use caseforge_generators::{BoundEnd, Coverage, Observed, Recipe, Unreached};
use caseforge_validators::Spec;

use super::about_manifest;
use super::results::{Check, FieldRange, Measured, MissedBound, Rating};
use crate::data::draw;
use crate::diagnostic::counted;
use crate::files;
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use crate::problem::groups::Group;

pub(super) const NAME: &str = "bounds";

/// The whole dataset, or a group.
struct Scope<'a> {
    group: Option<&'a Group>,
    spec: &'a Arc<Spec>,
}

pub(super) fn check(problem: &Problem, suite: &Suite, measured: &mut Measured) -> Result<Check> {
    let workers = problem.workers();
    let Ok(spec) = problem.spec() else {
        return Ok(Check::skipped(NAME, "only an input.spec can tell what the bounds are"));
    };
    let groups = problem.groups.iter().map(|group| Scope {
        group: Some(group),
        spec: problem.validator(Some(&group.name)).spec.as_ref().unwrap_or(spec),
    });
    let scopes: Vec<_> = [Scope { group: None, spec }].into_iter().chain(groups).collect();

    let scan = |test: &Test| -> Result<Vec<Option<Coverage>>> {
        let bytes = files::read(&test.input.path)?;
        let (record, own) = (spec.read(&bytes)?, test.group.as_deref());
        let observe = |scope: &Scope<'_>| {
            let counts = scope.group.is_none_or(|group| match own {
                Some(own) if own == group.name => true,
                // The cases of a group that it depends on count, where they meet its condition.
                Some(own) => {
                    group.is_subtask() && group.covers(own) && scope.spec.validate(&bytes).is_ok()
                }
                None => false,
            });
            counts.then(|| {
                let mut coverage = Coverage::new(scope.spec);
                coverage.observe(&record);
                coverage
            })
        };
        Ok(scopes.iter().map(observe).collect())
    };
    let mut totals: Vec<_> =
        scopes.iter().map(|scope| (scope, Coverage::new(scope.spec))).collect();
    for coverages in workers.map("scanning bounds", &suite.tests, scan)? {
        for ((_, total), coverage) in totals.iter_mut().zip(coverages?) {
            coverage.into_iter().for_each(|coverage| total.merge(coverage));
        }
    }
    // A group such as `small` that promises nothing need not reach anything.
    let missed = workers.map("trying bounds", &totals, |(scope, total)| {
        if scope.group.is_none_or(Group::is_subtask) {
            unreached_and_undecided(problem, scope.group.map(|group| &*group.name), total)
        } else {
            Default::default()
        }
    })?;

    let subtasks = problem.groups.iter().filter(|group| group.is_subtask()).count();
    let mut check =
        Check::new(NAME, format!("{} in the dataset", counted(spec.fields().len(), "field")));
    if subtasks > 0 {
        check.summary += &format!(" and in {}", counted(subtasks, "subtask"));
    }
    for ((scope, total), (missed, undecided)) in totals.iter().zip(missed) {
        let group = scope.group.map(|group| group.name.clone());
        measured.bounds.extend(total.observed().into_iter().map(
            |Observed { field, range, .. }| {
                let [least, greatest] = range.map_or([None, None], |ends| ends.map(Some));
                FieldRange { group: group.clone(), field, least, greatest }
            },
        ));
        let place = group.as_ref().map(|name| format!(" of the group {name}")).unwrap_or_default();
        for bound in undecided {
            let message = format!(
                "not verified: no case{place} has {bound}, and the `spec` generator cannot make one"
            );
            let help = "add such a case, typed or from a generator of your own; waive this if none is valid";
            check.add(Rating::Warning, about_manifest(problem, message).help(help));
        }
        for unreached in missed {
            report(problem, scope.group, &unreached, &mut check);
            let Unreached { field, end, bound, nearest, recipe, .. } = unreached;
            let end = match end {
                BoundEnd::Min => "min",
                BoundEnd::Max => "max",
                BoundEnd::Symbol => "symbol",
            };
            let (group, recipe) = (group.clone(), recipe.to_string());
            measured.unreached.push(MissedBound { group, field, end, bound, nearest, recipe });
        }
    }
    Ok(check)
}

/// A recipe shows only that the spec allows a bound. The bound is undecided unless the draw that
/// keeps the promises reaches it too.
fn unreached_and_undecided(
    problem: &Problem,
    group: Option<&str>,
    total: &Coverage,
) -> (Vec<Unreached>, Vec<String>) {
    let (mut missed, mut undecided) = total.unreached_and_undecided();
    if !problem.validator(group).has_promises() {
        return (missed, undecided);
    }
    let drawn = |recipe: &Recipe| {
        let generator = problem.generator(group, recipe.clone()).ok()?;
        let drawn = draw::of_problem(problem, group, (&generator, recipe.seed(0, 0)), problem.id());
        problem.spec().ok()?.read(&drawn.ok()?.ok()?.0.bytes).ok()
    };
    let mut reached = total.clone();
    let is_refused =
        |it: &mut Unreached| drawn(&it.recipe).map(|it| reached.observe(&it)).is_none();
    let mut doubtful: Vec<_> = missed.extract_if(.., is_refused).collect();
    let left = reached.unreached();
    let is_left =
        |it: &mut Unreached| left.iter().any(|left| (&left.field, left.end) == (&it.field, it.end));
    doubtful.extend(missed.extract_if(.., is_left));
    undecided.extend(
        doubtful.iter().map(|it| format!("{} = {} within the promises", it.field, it.bound)),
    );
    (missed, undecided)
}

fn report(problem: &Problem, group: Option<&Group>, unreached: &Unreached, check: &mut Check) {
    let place = group.map(|group| format!("in the group {}, ", group.name)).unwrap_or_default();
    let nearest = unreached.nearest.as_ref().map(|value| format!("; the nearest is {value}"));
    let message = format!("{place}{unreached}{}", nearest.unwrap_or_default());
    // A JSON string is a TOML string too.
    let recipe = serde_json::Value::from(unreached.recipe.to_string());
    let owner = if group.is_some() { "its" } else { "a group's" };
    let mut detail =
        about_manifest(problem, message).help(format!("add {recipe} to {owner} `cases`"));
    detail.field = Some(unreached.field.clone());

    // A subtask stands or falls by the bounds that its own condition sets.
    let is_promised = group.is_none_or(|group| {
        let condition = group.require.as_deref().unwrap_or_default();
        names(&unreached.field).last().is_some_and(|name| names(condition).any(|it| it == name))
    });
    let is_error = is_promised && unreached.end != BoundEnd::Symbol;
    check.add(if is_error { Rating::Error } else { Rating::Warning }, detail);
}

fn names(expression: &str) -> impl Iterator<Item = &str> {
    let words = expression.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
    words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}
