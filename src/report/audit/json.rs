//! The checks, their findings and the figures as one object.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use crate::audit::results::{Audit, Measured, Rating};
use crate::diagnostic::stored_path;
use crate::report::json::{self, Detail};

#[derive(Serialize)]
struct AuditJson<'a> {
    problem: &'a str,
    ok: bool,
    status: Rating,
    checks: Vec<CheckJson<'a>>,
    findings: Vec<FindingJson<'a>>,
    #[serde(flatten)]
    measured: &'a Measured,
}

#[derive(Serialize)]
struct CheckJson<'a> {
    name: &'a str,
    status: Rating,
    summary: &'a str,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    check: &'a str,
    severity: Rating,
    reason: Option<&'a str>,
    path: Cow<'a, str>,
    #[serde(flatten)]
    detail: Detail<'a>,
}

pub(crate) fn print(audit: &Audit) -> Result<()> {
    json::print(body(audit))
}

pub(super) fn body(audit: &Audit) -> impl Serialize {
    let checks = (audit.checks.iter()).map(|check| CheckJson {
        name: check.name,
        status: check.status(),
        summary: &check.summary,
    });
    let findings = audit.checks.iter().flat_map(|check| {
        check.findings.iter().map(|finding| FindingJson {
            check: check.name,
            severity: finding.severity,
            reason: finding.reason.as_deref(),
            path: stored_path(&finding.detail.path).into(),
            detail: (&finding.detail).into(),
        })
    });
    AuditJson {
        problem: &audit.problem,
        ok: audit.status() < Rating::Error,
        status: audit.status(),
        checks: checks.collect(),
        findings: findings.collect(),
        measured: &audit.measured,
    }
}
