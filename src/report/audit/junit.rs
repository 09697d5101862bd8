//! JUnit XML with one test case per check.

use std::path::Path;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus};

use crate::audit::results::{Audit, Check, Finding, Rating};
use crate::report::junit;
use crate::report::terminal::{safe, safe_lines};

pub(crate) fn write(path: &Path, audit: &Audit) -> Result<()> {
    junit::write(path, "audit", audit.checks.iter().map(test_case))
}

pub(super) fn test_case(check: &Check) -> TestCase {
    let mut status = match check.status() {
        Rating::Skipped | Rating::Waived => TestCaseStatus::skipped(),
        Rating::Passed | Rating::Warning => TestCaseStatus::success(),
        Rating::Error => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Rating::Incomplete => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let text = |Finding { detail, reason, .. }: &Finding| {
        safe_lines(&match reason {
            Some(reason) => format!("waived: {detail}\nreason: {reason}"),
            None => format!("{detail}\nhelp: {}", detail.help.as_deref().unwrap_or_default()),
        })
    };
    let (warnings, errors): (Vec<_>, Vec<_>) =
        check.findings.iter().partition(|finding| finding.severity <= Rating::Warning);
    let headline = match (errors.first(), check.status()) {
        (Some(first), _) => first.detail.to_string(),
        (None, Rating::Waived) => text(warnings[0]),
        _ => check.summary.clone(),
    };
    status.set_message(safe(headline.lines().next().unwrap_or_default()));
    if !errors.is_empty() {
        status.set_description(errors.into_iter().map(text).collect::<Vec<_>>().join("\n\n"));
    }
    let mut case = TestCase::new(check.name, status);
    let printed = [safe(&check.summary)].into_iter().chain(warnings.into_iter().map(text));
    case.set_system_out(printed.collect::<Vec<_>>().join("\n\n"));
    case
}
