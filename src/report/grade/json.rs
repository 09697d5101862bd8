//! The results and the changes as one object, for scripts.

use anyhow::Result;
use serde::Serialize;

use super::{ClassReport, Report};
use crate::gradebook::Gradebook;
use crate::judge::results::{BaselineDiff, Results};
use crate::report::json;

#[derive(Serialize)]
struct ProblemJson<'a> {
    #[serde(flatten)]
    results: &'a Results,
    #[serde(flatten)]
    comparison: &'a BaselineDiff,
}

#[derive(Serialize)]
struct GradeJson<'a> {
    #[serde(flatten)]
    only: Option<ProblemJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<ProblemJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gradebook: Option<&'a Gradebook<'a>>,
    warnings: &'a [String],
}

impl ClassReport<'_> {
    /// `ok` tells whether everything was judged.
    pub(crate) fn print_json(&self, warnings: &[String]) -> Result<()> {
        let no_changes = BaselineDiff::default();
        let mut problems =
            Vec::from_iter(self.problems.iter().map(|&Report { results, comparison }| {
                ProblemJson { results, comparison: comparison.unwrap_or(&no_changes) }
            }));
        let only = (problems.len() == 1).then(|| problems.remove(0));
        json::outcome(
            self.is_complete(),
            GradeJson { only, problems, gradebook: self.gradebook, warnings },
        )
    }
}
