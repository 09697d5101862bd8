//! One self-contained page. Rust writes the data; `audit.js` holds their types and draws them.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::{
    ANSWERS_HEADING, BoundsTable, NEAR_MISSES_HEADING, answer_cells, conclusion, near_miss_cells,
};
use crate::audit::results::{Audit, CaseRow, Check, Finding};
use crate::cache::stamps;
use crate::report::page::Page;
use crate::report::terminal::{safe, safe_lines};

const PAGE: Page = Page {
    style: include_str!("audit.css"),
    body: include_str!("audit.html"),
    script: include_str!("audit.js"),
};

pub(crate) fn write(path: &Path, audit: &Audit) -> Result<()> {
    let finding = |Finding { severity, detail, reason }: &Finding| {
        let excerpt = detail.location.as_ref().map(|at| format!("\n{}", at.excerpt));
        json!({
            "severity": severity,
            "text": safe_lines(&format!("{detail}{}", excerpt.unwrap_or_default())),
            "help": safe(detail.help.as_deref().unwrap_or_default()),
            "reason": reason.as_deref().map(safe_lines),
        })
    };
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
    let data = json!({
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
    });
    stamps::write_with(path, |out| PAGE.write(out, &data))
}
