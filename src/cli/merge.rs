use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::output_path;
use super::verdicts::Reports;
use super::{Exit, Global};
use crate::judge::merge::merge;
use crate::judge::store::Destination;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge merge shards/* -o results/
  caseforge merge shards/* -o after/ --baseline before/ --html report.html")]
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
        let before = self.reports.baseline()?;
        let results = merge(&self.results)?;
        self.reports.prepare(before.as_ref(), &results)?;
        let destination = Destination::prepare(&self.output, &results, None)?;
        global.warn(destination.save(&results)?.as_slice());
        self.reports.show(global, &results, before, &[])
    }
}
