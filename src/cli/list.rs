use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::LanguageTable;
use super::{Exit, Global};
use crate::problem::Problem;
use crate::report::catalog::{BuiltIns, Description};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge list
  caseforge list prison-break")]
pub(super) struct Arguments {
    /// A problem folder, or a built-in problem's name
    problem: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let context = LanguageTable::default().context(global).into();
        let Some(name) = self.problem else {
            let list = BuiltIns::load(&context)?;
            return global.report(true, &list, |out| list.write(out));
        };
        let description = Description::of(&Problem::open(&name, &context)?);
        global.report(true, &description, |out| description.write(out))
    }
}
