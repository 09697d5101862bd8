//! What `grade` and `merge` share: how verdicts are reported.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Html, Junit, REPORTS, report_path};
use super::{Exit, Global};
use crate::judge::identity::ensure_same_problem;
use crate::judge::results::Results;
use crate::judge::{baseline, store};
use crate::report::console;
use crate::report::grade::Report;

#[derive(Args)]
pub(super) struct Reports {
    /// List who has changed since the results stored here
    #[arg(long, value_name = "DIR", help_heading = REPORTS)]
    baseline: Option<PathBuf>,
    /// Write a table for a spreadsheet
    #[arg(long, value_name = "FILE", value_parser = report_path("csv"), help_heading = REPORTS)]
    csv: Option<PathBuf>,
    #[command(flatten)]
    html: Html,
    #[command(flatten)]
    junit: Junit,
}

impl Reports {
    /// It is read before the work, which may replace it.
    pub(super) fn baseline(&self) -> Result<Option<Results>> {
        self.baseline.as_deref().map(store::load_verdicts).transpose()
    }

    /// Refuses before the work what could not be done after it.
    pub(super) fn prepare(&self, before: Option<&Results>, new: &Results) -> Result<()> {
        let baseline = self.baseline.as_deref().zip(before);
        baseline.map_or(Ok(()), |(path, before)| ensure_same_problem(path, before, new))
    }

    pub(super) fn show(
        &self,
        global: &Global,
        results: &Results,
        before: Option<Results>,
        warnings: &[String],
    ) -> Result<Exit> {
        let comparison = before.map(|before| baseline::compare(&before, results));
        let report = Report { results, comparison: comparison.as_ref() };
        self.csv.as_deref().map_or(Ok(()), |path| report.write_csv(path))?;
        self.html.write(|path| report.write_html(path))?;
        self.junit.write(|path| report.write_junit(path))?;
        if global.json {
            report.print_json(warnings)?;
        } else {
            console::print(|out| report.terminal(out, global.quiet))?;
        }
        Ok(if results.are_complete() { Exit::Well } else { Exit::NotDone })
    }
}
