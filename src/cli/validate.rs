use anyhow::Result;
use clap::Args;

use super::findings::{Inputs, own_dataset};
use super::options::{Junit, taking_several};
use super::{Exit, Global};
use crate::data::validate::{Mode, validate};
use crate::diagnostic::counted;

#[derive(Args)]
#[command(mut_args(taking_several))]
#[command(after_help = "Examples:
  caseforge validate prison-break tests/
  caseforge validate prison-break tests/ --fix
  caseforge validate 16973 - < 1.in
  caseforge validate my-contest")]
pub(super) struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Rewrite faults of whitespace and encoding, where that makes the file valid
    #[arg(long)]
    fix: bool,
    /// Let faults of whitespace and encoding pass, with a warning
    #[arg(long, conflicts_with = "fix")]
    lenient: bool,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let mode = match (self.fix, self.lenient) {
            (true, _) => Mode::Fix,
            (_, true) => Mode::Lenient,
            _ => Mode::Strict,
        };
        if let Some(several) = self.inputs.several(global)? {
            let overview = several.each(|it, _| validate(it, &own_dataset(it)?, mode))?;
            return self.junit.show_all(global, "validate", &overview);
        }
        let (problem, paths) = self.inputs.open(global)?;
        let findings = validate(&problem, &paths, mode)?;
        self.junit.show(global, "validate", &counted(findings.files.len(), "input"), &findings)
    }
}
