use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::Junit;
use super::{Exit, Global};
use crate::data::compare::compare;
use crate::roles::Comparison;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge compare mine.txt 1.out
  ./solution < 1.in | caseforge compare - 1.out --checker 'floats 1e-9'")]
pub(super) struct Arguments {
    /// What a program printed; `-` is standard input
    output: PathBuf,
    /// The right answer
    answer: PathBuf,
    /// tokens, caseless, lines, exact, or 'floats 1e-6'
    #[arg(long, default_value = "tokens")]
    checker: Comparison,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let findings = compare(self.checker, &self.output, &self.answer)?;
        self.junit.show(global, "compare", "1 output", &findings)
    }
}
