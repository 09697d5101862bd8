use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Junit, ProblemArgument, output_path};
use super::{Exit, Global};
use crate::data::{FileResult, Findings, Status};
use crate::diagnostic::{Diagnostic, shown};
use crate::problem::Problem;
use crate::report::{junit, search};
use crate::search::{Budget, ReferenceFailure, SearchOptions, Stress, stress};
use crate::units::Time;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge stress prison-break mine.cpp
  caseforge stress my-problem brute.py --group small --budget 2m -o found/
  caseforge stress rectangle-escape mine.cpp --slow")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
    /// The source to compare with the reference
    solution: PathBuf,
    /// Write the input and its answer here
    #[arg(short, long, value_name = "DIR", value_parser = output_path())]
    output: Option<PathBuf>,
    /// How long to search, compiling included
    #[arg(long, value_name = "TIME", default_value = "30s")]
    budget: Time,
    /// Search for the longest running time instead
    #[arg(long)]
    slow: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    junit: Junit,
}

// What `stress` and `harden` share.
#[derive(Args)]
pub(super) struct SearchArguments {
    /// The seed of the run; another gives other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Keep to the constraints of this group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
}

impl SearchArguments {
    pub(super) fn search_options(&self, budget: Time) -> SearchOptions {
        SearchOptions {
            seed: self.seed,
            group: self.group.clone(),
            budget: Budget::from_now(budget.0),
        }
    }
}

/// The reference as a file that passes or fails.
pub(super) fn reference_result(
    problem: &Problem,
    failure: Option<&ReferenceFailure>,
) -> FileResult {
    let path = problem.reference_path().unwrap_or(problem.id());
    let detail = failure.map(|failure| {
        let help = failure.saved.as_deref().map(|input| format!("the input is {}", shown(input)));
        let message = format!("{}: {}", failure.verdict, failure.message);
        Box::new(Diagnostic { help, ..Diagnostic::new(path, message) })
    });
    let status = if detail.is_some() { Status::WrongAnswer } else { Status::Correct };
    FileResult { path: path.into(), status, detail }
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let search_options = self.search.search_options(self.budget);
        let problem = self.problem.open(global)?;
        let result =
            stress(&problem, &self.solution, &search_options, self.slow, self.output.as_deref())?;
        global.warn(&result.notes);
        self.junit
            .write(|path| junit::findings(path, "stress", &self.findings(&problem, &result)))?;
        if global.json {
            search::stress_json(&result, &self.repeat())?
        } else {
            search::stress(&problem, &result, &self.repeat())?
        }
        Ok(if result.has_failure() { Exit::Finding } else { Exit::Well })
    }

    /// The solution as a file that passes or fails, after the reference if that fails.
    fn findings(&self, problem: &Problem, stress: &Stress) -> Findings {
        let detail = stress.solution_failure().map(|find| {
            let (verdict, message) = (find.run.verdict, find.run.message.as_deref());
            let message = format!("{verdict}: {}", message.unwrap_or_default());
            let help = format!("to repeat the search: {}", self.repeat());
            Box::new(Diagnostic::new(&self.solution, message).help(help))
        });
        let status = if detail.is_some() { Status::WrongAnswer } else { Status::Correct };
        let file = FileResult { path: self.solution.clone(), status, detail };
        let mut files = vec![file];
        if let Some(failure) = &stress.reference_failure {
            files.retain(|file| !file.status.is_ok());
            files.insert(0, reference_result(problem, Some(failure)));
        }
        Findings::of(files)
    }

    fn repeat(&self) -> String {
        let quoted = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
        let [problem, solution] =
            [&self.problem.name, &self.solution].map(|path| quoted(&path.to_string_lossy()));
        let group = self
            .search
            .group
            .as_ref()
            .map(|group| format!(" --group {}", quoted(group)))
            .unwrap_or_default();
        let slow = if self.slow { " --slow" } else { "" };
        format!(
            "caseforge stress {problem} {solution} --seed {} --budget {}{group}{slow}",
            self.search.seed, self.budget
        )
    }
}
