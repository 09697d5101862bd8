//! Does the statement render, and does it mention each constant bound?

mod mentions;

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use caseforge_validators::ir::{Expr, Field, Kind, Node, Scalar, Type, requirements};
use caseforge_validators::{Spec, decode};

use super::about;
use super::results::{Check, Rating};
use crate::diagnostic::{Diagnostic, counted};
use crate::problem::Problem;
use crate::statement::output::is_rendering;
use crate::statement::{Statement, own_requirements, source};
use mentions::{Claim, Mentions};

pub(super) const NAME: &str = "statement";

const HELP: &str = "make the statement and the spec agree; in statement.md, `{{constraints}}` lists \
                    the bounds, and `{{NAME}}` is a `const`";

pub(super) fn check(problem: &Problem) -> Result<Check> {
    let mut check = Check::new(NAME, "it cannot be read");
    let (markdown, mut texts) = (source(problem, "md")?, Vec::new());
    if let Some(inside) = &markdown {
        let mut report =
            |error| check.add_error(Diagnostic::of_error(&problem.id().join(inside), error));
        if let Ok(Some(statement)) = Statement::load(problem).map_err(&mut report) {
            let _ = statement.html().map_err(report);
            texts.push((inside.clone(), statement.prose()));
        }
    }
    for (extension, prose) in
        [("tex", mentions::of_latex as fn(&str) -> String), ("html", mentions::of_html)]
    {
        let Some(inside) = source(problem, extension)? else { continue };
        let (path, bytes) = problem.file(&inside)?;
        if markdown.is_none() || !is_rendering(&path) {
            texts.push((inside, prose(&String::from_utf8_lossy(&decode(&bytes)))));
        }
    }
    if texts.is_empty() && markdown.is_none() {
        return Ok(Check::skipped(NAME, "there is none in Markdown, LaTeX or HTML"));
    }
    for (inside, text) in &texts {
        check.summary = match problem.spec() {
            Ok(spec) => {
                let mentions = Mentions::of(text);
                let summary = compare(problem, spec, (inside, &mentions), &mut check);
                contradictions(problem, spec, (inside, &mentions.claims), &mut check);
                summary
            }
            Err(_) if check.findings.is_empty() => {
                return Ok(Check::skipped(NAME, "it needs input.spec"));
            }
            Err(_) => continue,
        };
    }
    Ok(check)
}

/// Gives the summary.
fn compare(
    problem: &Problem,
    spec: &Spec,
    (inside, mentions): (&Path, &Mentions),
    check: &mut Check,
) -> String {
    let mut bounds = Vec::new();
    for field in spec.fields() {
        let mut values = Vec::new();
        for range in field.kind.bounds() {
            values.extend([&range.low, &range.high].into_iter().flat_map(constants));
        }
        if let Kind::Big { low, high, .. } = &field.kind {
            values.extend([low, high].map(|end| String::from_utf8_lossy(end).into_owned()));
        }
        bounds
            .extend(values.into_iter().map(|it| (it, format!("`{}`", field.name), Rating::Error)));
    }
    let mut add = |spec: &Spec, condition: &Expr, place: &str, rating| {
        let compared = condition.descendants().filter(|it| matches!(it.node, Node::Compare(..)));
        for value in compared.flat_map(Expr::operands).flat_map(constants) {
            bounds.push((value, format!("`{}`{place}", spec.text(&condition.span)), rating));
        }
    };
    requirements(spec).iter().for_each(|it| add(spec, &it.condition, "", Rating::Error));
    for group in problem.groups.iter().filter(|group| group.points > Some(0.0)) {
        let Some(spec) = &problem.validator(Some(&group.name)).spec else { continue };
        let place = format!(" in the group `{}`", group.name);
        own_requirements(spec).into_iter().for_each(|it| add(spec, it, &place, Rating::Warning));
    }
    // A statement says these in words, such as "positive", or leaves them to be understood.
    bounds.retain(|(value, ..)| !["0", "1", "-1"].contains(&mentions::trimmed(value)));
    let mut seen = HashSet::new();
    bounds.retain(|(value, owner, _)| {
        seen.insert((value.trim_start_matches('-').to_owned(), owner.clone()))
    });
    for (value, owner, rating) in bounds.iter().filter(|bound| !mentions.has(&bound.0)) {
        let value = match value.len() {
            ..=40 => value.clone(),
            digits => format!("{}… ({digits} digits)", &value[..10]),
        };
        let message = format!("it does not mention {value}, a bound of {owner}");
        check.add(*rating, about(problem, inside, message).help(HELP));
    }
    counted(bounds.len(), "constant bound")
}

/// Reports each bound that the statement gives a field, and that neither the spec nor a group does.
fn contradictions(
    problem: &Problem,
    spec: &Spec,
    (inside, claims): (&Path, &[Claim]),
    check: &mut Check,
) {
    let of_groups =
        problem.groups.iter().filter_map(|it| problem.validator(Some(&it.name)).spec.as_deref());
    let specs = Vec::from_iter(of_groups.chain([spec]));
    let mut seen = HashSet::new();
    for Claim { name, most, is_constraint } in claims {
        let is_named = |field: &&Field| field.name.to_lowercase() == *name;
        let high = |field: &Field| match (&field.kind, field.kind.bounds().first()) {
            (Kind::Int(_) | Kind::Text { .. }, Some(range)) => {
                constants(&range.high).first()?.parse::<i128>().ok()
            }
            _ => None,
        };
        let highs: Option<Vec<_>> = spec.fields().iter().filter(is_named).map(high).collect();
        let Some(&bound) = highs.iter().flatten().max() else { continue };
        let is_required = |spec: &&Spec| {
            let reads = |condition: &&Expr| condition.fields().any(|id| is_named(&spec.field(id)));
            let conditions = requirements(spec).into_iter().map(|it| &it.condition).filter(reads);
            let mut numbers = conditions.flat_map(Expr::descendants).flat_map(constants);
            numbers.any(|it| it.parse::<i128>().is_ok_and(|it| it.abs_diff(*most) <= 1))
        };
        // A lesser bound may be that of a subtask, or of a case that the text sets apart.
        let rating = match (is_constraint, *most > bound) {
            (true, true) => Rating::Error,
            (true, false) if *most == bound - 1 => Rating::Error,
            (false, true) => Rating::Warning,
            _ => continue,
        };
        if !highs.iter().flatten().any(|it| it == most)
            && !specs.iter().any(is_required)
            && seen.insert((name, most))
        {
            let message = format!("it bounds `{name}` by {most}, and input.spec by {bound}");
            check.add(rating, about(problem, inside, message).help(HELP));
        }
    }
}

/// The expression if it is a number, or the numbers among the operands of `min` and `max`.
fn constants(expr: &Expr) -> Vec<String> {
    use caseforge_validators::ir::Function::{Max, Min};
    match &expr.node {
        _ if matches!(expr.ty, Type::One(Scalar::Word(_))) => Vec::new(),
        Node::Int(value) => vec![value.to_string()],
        Node::Real(value) => vec![value.to_string()],
        Node::Call(Min | Max, operands) => operands.iter().flat_map(constants).collect(),
        _ => Vec::new(),
    }
}
