use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Junit, ProblemArgument, output_path};
use super::stress::{SearchArguments, reference_result};
use super::{Exit, Global};
use crate::data::Findings;
use crate::report::{junit, search};
use crate::search::harden::{HardenOptions, harden};
use crate::units::Time;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge harden my-problem
  caseforge harden prison-break submissions/ --tests tests/ -o more/ --budget 1m")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
    /// Source files, or folders to search for them
    #[arg(value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// The pairs to improve on [default: the problem's dataset, brought up to date]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Write the new pairs here [default: into the problem's hardened/ folder]
    #[arg(short, long, value_name = "DIR", value_parser = output_path())]
    output: Option<PathBuf>,
    /// How long to search, compiling included
    #[arg(long, value_name = "TIME", default_value = "5m")]
    budget: Time,
    /// Write at most N cases
    #[arg(long, value_name = "N", default_value_t = 30)]
    max_cases: usize,
    /// Try at most N mutants of the accepted solutions
    #[arg(long, value_name = "N", default_value_t = 120)]
    max_mutants: usize,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let search_options = self.search.search_options(self.budget);
        let problem = self.problem.open(global)?;
        let options = HardenOptions {
            submissions: &self.submissions,
            tests: self.tests.as_deref(),
            output: self.output.as_deref(),
            max_cases: self.max_cases,
            max_mutants: self.max_mutants,
        };
        let hardening = harden(&problem, &options, &search_options)?;
        global.warn(&hardening.warnings);
        let failure = hardening.reference_failure.as_ref();
        self.junit.write(|path| {
            let files = vec![reference_result(&problem, failure)];
            junit::findings(path, "harden", &Findings::of(files))
        })?;
        global.report(failure.is_none(), search::hardening_json(&hardening), |out| {
            search::hardening(out, &hardening)
        })
    }
}
