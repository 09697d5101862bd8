use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::options::{Html, Junit, ProblemArgument};
use super::{Exit, Global};
use crate::audit::audit;
use crate::audit::results::Rating;
use crate::problem::waivers::CHECKS;
use crate::report::audit::{html, json, junit, terminal};
use crate::report::{console, github};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge audit prison-break
  caseforge audit my-problem --only answers --only bounds
  caseforge audit my-problem --strict --junit audit.xml --html audit.html")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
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
        let problem = self.problem.open(global)?;
        let mut audit = audit(&problem, &self.only)?;
        if self.strict {
            audit.make_warnings_errors();
        }
        self.html.write(|path| html::write(path, &audit))?;
        self.junit.write(|path| junit::write(path, &audit))?;
        let findings = audit.findings().filter(|it| it.severity != Rating::Waived);
        let findings = findings.map(|it| (&it.detail, it.severity == Rating::Warning));
        github::annotate(global.json, findings)?;
        if global.json {
            json::print(&audit)?;
        } else {
            console::print(|out| terminal::write(out, &audit, global.quiet))?;
        }
        Ok(match audit.status() {
            Rating::Incomplete => Exit::NotDone,
            Rating::Error => Exit::Finding,
            _ => Exit::Well,
        })
    }
}
