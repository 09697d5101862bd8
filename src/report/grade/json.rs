//! The results and the changes as one object, for scripts.

use anyhow::Result;
use serde::Serialize;

use super::Report;
use crate::judge::results::{BaselineDiff, Results};
use crate::report::json;

impl Report<'_> {
    /// `ok` tells whether everything was judged.
    pub(crate) fn print_json(&self, warnings: &[String]) -> Result<()> {
        #[derive(Serialize)]
        struct GradeJson<'a> {
            #[serde(flatten)]
            results: &'a Results,
            #[serde(flatten)]
            comparison: &'a BaselineDiff,
            warnings: &'a [String],
        }

        let (results, no_changes) = (self.results, BaselineDiff::default());
        let comparison = self.comparison.unwrap_or(&no_changes);
        json::outcome(results.are_complete(), GradeJson { results, comparison, warnings })
    }
}
