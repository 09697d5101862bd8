use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::options::{Junit, ProblemArgument, output_path, taking_several};
use super::several::Several;
use super::{Exit, Global};
use crate::data::Status;
use crate::data::generate::{generate, generate_one};
use crate::diagnostic::{counted, shown};
use crate::problem::Problem;
use crate::problem::contest::{Member, ensure_distinct};
use crate::problem::dataset::Dataset;

#[derive(Args)]
#[command(mut_args(taking_several))]
#[command(after_help = "Examples:
  caseforge gen prison-break
  caseforge gen prison-break --seed 7 -o tests/
  caseforge gen rectangle-escape random n=5 m=8
  caseforge gen rectangle-escape random 'n={10,100}' --count 5 -o grids/
  caseforge gen my-contest")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
    /// A generator and its KEY=VALUE parameters, as `caseforge list PROBLEM` shows them;
    /// or a program of the problem and its arguments; or more problems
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
        if let Some(several) = self.several(global)? {
            return self.run_all(&several, global);
        }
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
        let folder = match (self.output.clone(), &plan.cases[..]) {
            (Some(folder), _) => folder,
            (None, _) if !plan.extra => problem.data_folder(),
            (None, [case]) => {
                return self.junit.pipe(global, "gen", generate_one(&problem, case));
            }
            (None, _) => {
                bail!("standard output takes one input, but this makes {count}; add -o DIR")
            }
        };
        if !plan.extra {
            global.warn(self.lost_seed(&folder).as_slice());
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

    fn several(&self, global: &Global) -> Result<Option<Several>> {
        let words = Vec::from_iter(self.recipe.iter().map(PathBuf::from));
        let several = self.problem.with_either(&words, "RECIPE", global)?;
        // A problem nearby may have the name of a generator.
        let is_generator = |word: &String| {
            let has_it =
                |it: Problem| word == "spec" || it.families.iter().any(|it| it.name == word);
            self.problem.open(global).is_ok_and(has_it)
        };
        Ok(several.filter(|_| !self.recipe.first().is_some_and(is_generator)))
    }

    fn run_all(&self, several: &Several, global: &Global) -> Result<Exit> {
        ensure!(
            !self.print_plan && self.count.is_none() && self.group.is_none(),
            "--print-plan, --count and --group are for one problem, and here are several"
        );
        let members = &several.contest.problems;
        let names = Vec::from_iter(members.iter().map(Member::folder_name));
        self.output.iter().try_for_each(|_| ensure_distinct(members, &names))?;
        let overview = several.each(|problem, place| {
            let elsewhere = self.output.as_ref().map(|folder| folder.join(&names[place]));
            let folder = elsewhere.unwrap_or_else(|| problem.data_folder());
            let (plan, lost_seed) =
                (problem.plan(self.seed.unwrap_or(0))?, self.lost_seed(&folder));
            let mut findings = generate(problem, plan, &folder, problem.context().fresh)?;
            findings.warnings.extend(match findings.is_ok() {
                true => lost_seed,
                false => Some(format!("{} is left as it was", shown(&folder))),
            });
            Ok(findings)
        })?;
        self.junit.show_all(global, "gen", &overview)
    }

    /// The warning that is due where a run without `--seed` replaces one with it.
    fn lost_seed(&self, folder: &Path) -> Option<String> {
        match self.seed.is_none().then(|| Dataset::load(folder).ok()??.run_seed())?? {
            0 => None,
            old => Some(format!("this dataset had --seed {old}, and now gets the seed 0")),
        }
    }
}
