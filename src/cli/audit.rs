use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::options::{Html, Junit, ProblemArgument, taking_several};
use super::{Exit, Global};
use crate::audit::audit;
use crate::problem::Problem;
use crate::problem::waivers::CHECKS;
use crate::report::audit::{html, json, junit, terminal};
use crate::report::contest::Outcome;
use crate::report::{console, github};

#[derive(Args)]
#[command(mut_args(taking_several))]
#[command(after_help = "Examples:
  caseforge audit prison-break
  caseforge audit my-problem --only answers --only bounds
  caseforge audit my-contest --strict --junit audit.xml --html audit.html")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
    /// More problems
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Run this check alone; may be repeated
    #[arg(long, value_name = "CHECK", value_parser = PossibleValuesParser::new(CHECKS))]
    only: Vec<String>,
    #[command(flatten)]
    html: Html,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let audit = |problem: &Problem| {
            let mut audit = audit(problem, &self.only)?;
            if self.strict {
                audit.make_warnings_errors();
            }
            Ok(audit)
        };
        if let Some(several) = self.problem.with_problems(&self.more, global)? {
            let overview = several.each(|problem, _| audit(problem))?;
            self.html.write(|path| html::write_all(path, &overview))?;
            return self.junit.show_all(global, "audit", &overview);
        }
        let audit = audit(&self.problem.open(global)?)?;
        self.html.write(|path| html::write(path, &audit))?;
        self.junit.write(|path| junit::write(path, &audit))?;
        github::annotate(global.json, audit.annotations().into_iter())?;
        if global.json {
            json::print(&audit)?;
        } else {
            console::print(|out| terminal::write(out, &audit, global.quiet))?;
        }
        Ok(audit.standing().into())
    }
}
