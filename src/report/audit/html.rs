//! One self-contained page. Rust writes the data; `audit.js` holds their types and draws them.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    ANSWERS_HEADING, BoundsTable, NEAR_MISSES_HEADING, answer_cells, conclusion, near_miss_cells,
};
use crate::audit::results::{Audit, CaseRow, Check, Finding, Rating};
use crate::cache::stamps;
use crate::diagnostic::{Diagnostic, shown};
use crate::report::contest::Overview;
use crate::report::page::Page;
use crate::report::terminal::{safe, safe_lines};

const PAGE: Page = Page {
    style: include_str!("audit.css"),
    body: include_str!("audit.html"),
    script: include_str!("audit.js"),
};

pub(crate) fn write(path: &Path, audit: &Audit) -> Result<()> {
    stamps::write_with(path, |out| PAGE.write(out, &data(audit)))
}

/// A table of the problems, and then the page of each.
pub(crate) fn write_all(path: &Path, overview: &Overview<'_, Audit>) -> Result<()> {
    let problems = overview.rows().map(|(member, result)| {
        json!({
            "label": safe(&member.label),
            "problem": shown(&member.path),
            "audit": result.as_ref().ok().map(data),
            "error": result.as_ref().err().map(|error| card(Rating::Error, error, None)),
        })
    });
    let status =
        |result: &Result<Audit, _>| result.as_ref().map_or(Rating::Incomplete, Audit::status);
    let data = json!({
        "title": safe(&overview.contest.name),
        "problem": shown(&overview.contest.folder),
        "status": overview.results.iter().map(status).max(),
        "conclusion": overview.conclusion(),
        "warnings": Vec::from_iter(overview.warnings.iter().map(|it| safe(it))),
        "problems": Vec::from_iter(problems),
    });
    stamps::write_with(path, |out| PAGE.write(out, &data))
}

fn card(severity: Rating, detail: &Diagnostic, reason: Option<&str>) -> Value {
    let excerpt = detail.location.as_ref().map(|at| format!("\n{}", at.excerpt));
    json!({
        "severity": severity,
        "text": safe_lines(&format!("{detail}{}", excerpt.unwrap_or_default())),
        "help": safe(detail.help.as_deref().unwrap_or_default()),
        "reason": reason.map(safe_lines),
    })
}

fn data(audit: &Audit) -> Value {
    let finding = |it: &Finding| card(it.severity, &it.detail, it.reason.as_deref());
    let case = |case: &CaseRow| {
        let [input, answer] = [case.input_bytes, case.answer_bytes].map(|it| it.to_string());
        let recipe = safe(case.recipe.as_deref().unwrap_or_default());
        [safe(&case.name), recipe, input, answer, case.answer.clone()]
    };
    let check = |check: &Check| {
        json!({
            "name": check.name,
            "status": check.status(),
            "summary": safe(&check.summary),
            "findings": check.findings.iter().map(finding).collect::<Vec<_>>(),
        })
    };
    let bounds = BoundsTable::of(&audit.measured);
    json!({
        "title": safe(&audit.title),
        "problem": audit.problem,
        "status": audit.status(),
        "conclusion": conclusion(audit),
        "checks": audit.checks.iter().map(check).collect::<Vec<_>>(),
        "answers_heading": ANSWERS_HEADING,
        "answers": audit.measured.answers.iter().map(answer_cells).collect::<Vec<_>>(),
        "cases": audit.measured.cases.iter().map(case).collect::<Vec<_>>(),
        "near_misses_heading": NEAR_MISSES_HEADING,
        "near_misses": audit.measured.near_misses.iter().map(near_miss_cells).collect::<Vec<_>>(),
        "groups": bounds.groups,
        "fields": bounds.rows,
        "solutions": audit.measured.solutions,
    })
}
