//! What the commands that work on files share: their arguments, and how their findings are shown.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::{Junit, ProblemArgument};
use super::several::Several;
use super::{Exit, Global};
use crate::data::Findings;
use crate::diagnostic::shown;
use crate::problem::Problem;
use crate::report::contest::Outcome;
use crate::report::{console, github, json, junit, terminal};

#[derive(Args)]
pub(super) struct Inputs {
    #[command(flatten)]
    problem: ProblemArgument,
    /// Input files, or folders to search for `.in` files [default: the problem's dataset]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Inputs {
    pub(super) fn open(self, global: &Global) -> Result<(Problem, Vec<PathBuf>)> {
        let problem = self.problem.open(global)?;
        if !self.paths.is_empty() {
            return Ok((problem, self.paths));
        }
        let paths = own_dataset(&problem)?;
        Ok((problem, paths))
    }

    pub(super) fn several(&self, global: &Global) -> Result<Option<Several>> {
        self.problem.with_either(&self.paths, "PATH", global)
    }
}

pub(super) fn own_dataset(problem: &Problem) -> Result<Vec<PathBuf>> {
    let data = problem.data_folder();
    ensure!(
        data.exists(),
        "expected a dataset in {}, found none; give a PATH, or run `caseforge gen {}`",
        shown(&data),
        shown(problem.id())
    );
    Ok(vec![data])
}

impl Junit {
    /// Shows the findings on standard output, with a summary that starts with `subject`.
    pub(super) fn show(
        &self,
        global: &Global,
        command: &str,
        subject: &str,
        findings: &Findings,
    ) -> Result<Exit> {
        aside(global, findings, global.json)?;
        if global.json {
            json::findings(findings, None)?;
        } else {
            console::print(|out| {
                terminal::faults(out, findings)?;
                if global.quiet { Ok(()) } else { terminal::summary(out, subject, findings) }
            })?;
        }
        self.finish(command, findings)
    }

    /// Gives standard output to `output` alone, and shows the findings on standard error.
    pub(super) fn pipe(
        &self,
        global: &Global,
        command: &str,
        (findings, output): (Findings, Option<Vec<u8>>),
    ) -> Result<Exit> {
        aside(global, &findings, true)?;
        if global.json {
            json::findings(&findings, output.as_deref())?;
        } else {
            console::eprint(|out| terminal::faults(out, &findings));
            console::print_raw(output.as_deref().unwrap_or_default())?;
        }
        self.finish(command, &findings)
    }

    /// Writes the reports, and gives the exit status.
    pub(super) fn finish(&self, command: &str, findings: &Findings) -> Result<Exit> {
        self.write(|path| junit::findings(path, command, findings))?;
        Ok(findings.standing().into())
    }
}

/// Prints the warnings, and the annotations for GitHub.
pub(super) fn aside(global: &Global, findings: &Findings, stdout_is_data: bool) -> Result<()> {
    if !global.quiet {
        console::eprint(|out| terminal::warning_lines(out, &findings.warnings()));
    }
    github::annotate(stdout_is_data, findings.annotations().into_iter())
}
