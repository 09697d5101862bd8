//! What an audit yields: the values that every report renders.

use std::collections::BTreeMap;

use caseforge_validators::Fault;
use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::judge::results::Verdict;

pub(crate) struct Audit {
    pub(crate) problem: String,
    pub(crate) title: String,
    pub(crate) checks: Vec<Check>,
    pub(crate) measured: Measured,
}

pub(crate) struct Check {
    pub(crate) name: &'static str,
    /// What was looked at or, if it was skipped, why.
    pub(crate) summary: String,
    pub(crate) findings: Vec<Finding>,
    skipped: bool,
}

pub(crate) struct Finding {
    /// One of the last four.
    pub(crate) severity: Rating,
    pub(crate) detail: Diagnostic,
    /// Why it is waived.
    pub(crate) reason: Option<String>,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Rating {
    Skipped,
    Passed,
    Waived,
    Warning,
    Error,
    /// The job could not be done, as without a compiler.
    Incomplete,
}

/// The figures that the checks have found.
#[derive(Default, Serialize)]
pub(crate) struct Measured {
    pub(crate) cases: Vec<CaseRow>,
    pub(crate) answers: Vec<AnswerRow>,
    pub(crate) bounds: Vec<FieldRange>,
    pub(crate) unreached: Vec<MissedBound>,
    pub(crate) near_misses: Vec<NearMiss>,
    pub(crate) solutions: Vec<SolutionRow>,
    pub(super) float_error: Option<FloatError>,
    pub(super) time_limit: Option<TimeLimit>,
}

#[derive(Serialize)]
pub(crate) struct CaseRow {
    pub(crate) name: String,
    pub(crate) group: Option<String>,
    /// Or the typed file. `None` for a pair that no plan made.
    pub(crate) recipe: Option<String>,
    pub(crate) input_bytes: u64,
    pub(crate) answer_bytes: u64,
    /// Only its start.
    pub(crate) answer: String,
}

/// The answers of the rounds of one size.
#[derive(Serialize)]
pub(crate) struct AnswerRow {
    /// `None` for the whole dataset.
    pub(crate) group: Option<String>,
    pub(crate) size: SizeClass,
    /// Of the smallest and of the largest round.
    pub(crate) bytes: [u64; 2],
    pub(crate) cases: usize,
    /// How many lines are of each kind.
    pub(crate) kinds: BTreeMap<String, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum SizeClass {
    Small,
    Medium,
    Large,
}

#[derive(Serialize)]
pub(crate) struct FieldRange {
    /// `None` for the whole dataset.
    pub(crate) group: Option<String>,
    pub(crate) field: String,
    pub(crate) least: Option<String>,
    pub(crate) greatest: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct MissedBound {
    pub(crate) group: Option<String>,
    pub(crate) field: String,
    /// `min`, `max` or `symbol`.
    pub(crate) end: &'static str,
    pub(crate) bound: String,
    pub(crate) nearest: Option<String>,
    pub(crate) recipe: String,
}

#[derive(Serialize)]
pub(crate) struct SolutionRow {
    /// Inside `solutions/`.
    pub(crate) path: String,
    pub(crate) ok: bool,
    pub(crate) verdict: Verdict,
    pub(crate) score: f64,
    /// The same groups for every solution.
    pub(crate) groups: Vec<GroupResult>,
    /// How many cases got each verdict.
    pub(crate) cases: BTreeMap<Verdict, usize>,
    pub(crate) time_ms: u32,
    pub(crate) time_limit_ms: u64,
    pub(crate) memory_kib: u32,
}

#[derive(Serialize)]
pub(crate) struct GroupResult {
    pub(crate) name: String,
    /// Of the first of its own cases that failed. `None` if none was run.
    pub(crate) verdict: Option<Verdict>,
    /// If the group has points.
    pub(crate) score: Option<f64>,
    /// Whether it is as the solution declares.
    pub(crate) ok: bool,
}

/// A small change of right outputs that the checker accepts somewhere.
#[derive(Serialize)]
pub(crate) struct NearMiss {
    pub(crate) change: &'static str,
    pub(crate) tried: usize,
    /// Names of cases, and paths in `valid_output/`.
    pub(crate) accepted: Vec<String>,
    /// The change in the first of them.
    pub(crate) example: String,
}

/// The token of an accepted solution that lies furthest from the answer.
#[derive(Serialize)]
pub(super) struct FloatError {
    /// The lesser of the absolute and the relative error.
    pub(super) error: f64,
    pub(super) solution: String,
    pub(super) case: String,
}

/// All as `time_limit` in problem.toml.
#[derive(Serialize)]
pub(super) struct TimeLimit {
    pub(super) current_ms: u64,
    /// The least limit that leaves the accepted solutions their margin.
    pub(super) at_least_ms: u64,
    /// The greatest that the too-slow ones miss by theirs, unless all were stopped.
    pub(super) at_most_ms: Option<u64>,
    /// `None` if no limit does both.
    pub(super) suggested_ms: Option<u64>,
}

impl Audit {
    pub(crate) fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(|check| &check.findings)
    }

    pub(crate) fn count(&self, severity: Rating) -> usize {
        self.findings().filter(|finding| finding.severity == severity).count()
    }

    pub(crate) fn status(&self) -> Rating {
        let statuses = self.checks.iter().map(Check::status);
        statuses.filter(|&status| status != Rating::Waived).fold(Rating::Passed, Rating::max)
    }

    pub(crate) fn make_warnings_errors(&mut self) {
        for finding in self.checks.iter_mut().flat_map(|check| &mut check.findings) {
            if finding.severity == Rating::Warning {
                finding.severity = Rating::Error;
            }
        }
    }
}

impl Check {
    pub(super) fn new(name: &'static str, summary: impl Into<String>) -> Self {
        Self { name, summary: summary.into(), findings: Vec::new(), skipped: false }
    }

    pub(super) fn skipped(name: &'static str, reason: impl Into<String>) -> Self {
        Self { skipped: true, ..Self::new(name, reason) }
    }

    pub(super) fn add(&mut self, severity: Rating, detail: Diagnostic) {
        self.findings.push(Finding { severity, detail, reason: None });
    }

    /// Adds a program's or a file's fault, unless it is only that an input was not decided.
    pub(super) fn add_error(&mut self, detail: Diagnostic) {
        let is_undecided = detail.message.starts_with(Fault::NOT_DECIDED);
        self.add(if is_undecided { Rating::Incomplete } else { Rating::Error }, detail);
    }

    pub(crate) fn status(&self) -> Rating {
        let clean = if self.skipped { Rating::Skipped } else { Rating::Passed };
        self.findings.iter().map(|finding| finding.severity).fold(clean, Rating::max)
    }
}
