use anyhow::Result;
use clap::Args;

use super::findings::Inputs;
use super::options::Junit;
use super::{Exit, Global};
use crate::data::check::check;
use crate::diagnostic::shown;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge check prison-break
  caseforge check prison-break tests/ --junit report.xml")]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let (problem, paths) = self.inputs.open(global)?;
        let findings = check(&problem, &paths)?;
        self.junit.show(global, "check", &shown(problem.id()), &findings)
    }
}
