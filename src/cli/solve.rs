use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::findings::Inputs;
use super::options::{Junit, output_path};
use super::{Exit, Global};
use crate::data::solve::{solve, solve_stdin};
use crate::diagnostic::counted;
use crate::files::is_stdin;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge solve prison-break tests/
  caseforge solve prison-break tests/ -o answers/
  caseforge solve 16973 - < 1.in")]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Write the answers here, in the inputs' tree [default: beside the inputs]
    #[arg(short, long, value_name = "DIR", value_parser = output_path())]
    output: Option<PathBuf>,
    /// Replace an existing `.out` that differs
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let (problem, paths) = self.inputs.open(global)?;
        if matches!(&paths[..], [path] if is_stdin(path)) && self.output.is_none() {
            return self.junit.pipe(global, "solve", solve_stdin(&problem));
        }

        let findings = solve(&problem, &paths, self.output.as_deref(), self.force)?;
        self.junit.show(global, "solve", &counted(findings.files.len(), "input"), &findings)
    }
}
