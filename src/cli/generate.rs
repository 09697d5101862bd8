use std::num::NonZero;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::options::{Junit, ProblemArgument, output_path};
use super::{Exit, Global};
use crate::data::Status;
use crate::data::generate::{generate, generate_one};
use crate::diagnostic::{counted, shown};
use crate::problem::dataset::Dataset;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge gen prison-break
  caseforge gen prison-break --seed 7 -o tests/
  caseforge gen rectangle-escape random n=5 m=8
  caseforge gen rectangle-escape random 'n={10,100}' --count 5 -o grids/")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
    /// A generator and its KEY=VALUE parameters, as `caseforge list PROBLEM` shows them;
    /// or a program of the problem and its arguments
    #[arg(value_name = "RECIPE")]
    recipe: Vec<String>,
    /// Write the pairs here [default: the problem's dataset; for a recipe, one input to stdout]
    #[arg(short, long, value_name = "DIR", value_parser = output_path())]
    output: Option<PathBuf>,
    /// The seed of the run; another gives other inputs [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Make N cases of the recipe
    #[arg(long, value_name = "N", requires = "recipe")]
    count: Option<NonZero<u32>>,
    /// Name the recipe's files NAME-01, NAME-02 and so on [default: the generator's name]
    #[arg(long, value_name = "NAME", requires = "recipe", requires = "output")]
    group: Option<String>,
    /// Write no cases, but print the default plan as [[group]] tables to put in problem.toml
    #[arg(long, conflicts_with_all = ["recipe", "output", "seed", "junit"])]
    print_plan: bool,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let problem = self.problem.open(global)?;
        if self.print_plan {
            let plan = problem.default_plan_text()?;
            global.warn(&problem.dropped_recipes());
            return global.emit(&plan);
        }
        let seed = self.seed.unwrap_or(0);
        let plan = match &self.recipe[..] {
            [] => problem.plan(seed)?,
            words => problem.plan_of_recipe(words, self.count, self.group.as_deref(), seed)?,
        };
        let count = plan.cases.len();
        let folder = match (self.output, &plan.cases[..]) {
            (Some(folder), _) => folder,
            (None, _) if !plan.extra => problem.data_folder(),
            (None, [case]) => {
                return self.junit.pipe(global, "gen", generate_one(&problem, case));
            }
            (None, _) => {
                bail!("standard output takes one input, but this makes {count}; add -o DIR")
            }
        };
        if self.seed.is_none()
            && !plan.extra
            && let Ok(Some(old @ 1..)) = Dataset::load(&folder).map(|it| it?.run_seed())
        {
            global.warn(&[format!("this dataset had --seed {old}, and now gets the seed 0")]);
        }
        let findings = generate(&problem, plan, &folder, problem.context().fresh)?;
        let subject = match findings.is_ok() {
            true => format!(
                "{} in {}",
                counted(findings.files.len() - findings.count(Status::Removed), "case"),
                shown(&folder)
            ),
            false => format!("{} is left as it was", shown(&folder)),
        };
        self.junit.show(global, "gen", &subject, &findings)
    }
}
