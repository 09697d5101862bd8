use anyhow::Result;
use clap::Args;

use super::findings::{Inputs, own_dataset};
use super::options::{Junit, taking_several};
use super::{Exit, Global};
use crate::data::check::check;
use crate::diagnostic::shown;

#[derive(Args)]
#[command(mut_args(taking_several))]
#[command(after_help = "Examples:
  caseforge check prison-break
  caseforge check prison-break tests/ --junit report.xml
  caseforge check my-contest")]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        if let Some(several) = self.inputs.several(global)? {
            let overview = several.each(|problem, _| check(problem, &own_dataset(problem)?))?;
            return self.junit.show_all(global, "check", &overview);
        }
        let (problem, paths) = self.inputs.open(global)?;
        let findings = check(&problem, &paths)?;
        self.junit.show(global, "check", &shown(problem.id()), &findings)
    }
}
