//! The results and the changes as one object, for scripts.

use anyhow::Result;
use serde::Serialize;

use super::Report;
use crate::judge::results::{Comparison, Results};
use crate::report::json;

impl Report<'_> {
    /// `ok` tells whether everything was judged.
    pub(crate) fn print_json(&self, warnings: &[String]) -> Result<()> {
        #[derive(Serialize)]
        struct Body<'a> {
            #[serde(flatten)]
            results: &'a Results,
            #[serde(flatten)]
            comparison: &'a Comparison,
            warnings: &'a [String],
        }

        let (results, no_changes) = (self.results, Comparison::default());
        let comparison = self.comparison.unwrap_or(&no_changes);
        json::outcome(results.are_complete(), Body { results, comparison, warnings })
    }
}
