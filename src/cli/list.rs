use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::LanguageTable;
use super::{Exit, Global};
use crate::problem::Problem;
use crate::report::catalog::{BuiltIns, Description};
use crate::report::{console, json};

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
        match self.problem {
            None => {
                let list = BuiltIns::load(&context)?;
                if global.json {
                    json::outcome(true, list)?
                } else {
                    console::print(|out| list.write(out))?
                }
            }
            Some(name) => {
                let problem = Problem::open(&name, &context)?;
                let description = Description::of(&problem);
                if global.json {
                    json::outcome(true, description)?
                } else {
                    console::print(|out| description.write(out))?
                }
            }
        }
        Ok(Exit::Well)
    }
}
