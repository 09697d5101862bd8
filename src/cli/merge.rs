use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::output_path;
use super::verdicts::Reports;
use super::{Exit, Global};
use crate::judge::merge::merge_all;
use crate::judge::store::Destination;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge merge shards/* -o results/
  caseforge merge shards/* -o after/ --baseline before/ --html report.html
  caseforge merge shards/* -o results/ --gradebook grades.csv")]
pub(super) struct Arguments {
    /// The --results folders of `grade --shard`, one for each shard
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Store the joined results here
    #[arg(short, long, value_name = "DIR", value_parser = output_path())]
    output: PathBuf,
    #[command(flatten)]
    reports: Reports,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let reports = self.reports.prepare()?;
        let all = merge_all(&self.results)?;
        reports.ensure_comparable(&all)?;
        for (destination, results) in
            Destination::prepare_all(&self.output, &all, None)?.into_iter().zip(&all)
        {
            global.warn(destination.save(results)?.as_slice());
        }
        reports.show(global, &all, &[])
    }
}
