use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Programs, output_path};
use super::{Exit, Global};
use crate::diagnostic::{counted, shown};
use crate::problem::Problem;
use crate::problem::contest::Contest;
use crate::statement::output::{self, Form};
use crate::statement::{Statement, booklet};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge statement my-problem -o my-problem.html
  caseforge statement my-contest -o booklet.pdf")]
pub(super) struct Arguments {
    /// A problem folder with a statement.md, or a folder of them for a booklet
    #[arg(value_name = "PROBLEM")]
    name: PathBuf,
    /// A .html, .tex or .pdf file. A PDF needs LaTeX
    #[arg(short, long, value_name = "FILE", value_parser = output_path())]
    output: PathBuf,
    #[command(flatten)]
    programs: Programs,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        Form::of(&self.output)?;
        let context = self.programs.context(global)?;
        let write = |contest: Option<&str>, statements: &[Statement<'_>]| {
            Ok((statements.len(), output::write(&self.output, contest, statements, &context)?))
        };
        let (count, pictures) = match Contest::find(&self.name)? {
            Some(contest) => {
                global.warn(&contest.warnings);
                booklet(&contest, &context, |statements| write(Some(&contest.name), statements))?
            }
            None => write(None, &[Statement::whole(&Problem::open(&self.name, &context)?, None)?])?,
        };
        let path = shown(&self.output);
        let beside = match pictures.len() {
            0 => String::new(),
            count => format!(", and {} beside it", counted(count, "picture")),
        };
        let body =
            serde_json::json!({ "path": path, "statement_count": count, "pictures": pictures });
        global.confirm(body, |out| {
            writeln!(out, "wrote {} to {path}{beside}", counted(count, "statement"))
        })
    }
}
