//! Which cases a run of `gen` makes: those of the whole problem, or of one recipe.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use caseforge_generators::Recipe;

use super::Problem;
use super::dataset::Entry;
use super::groups;
use super::planner::Planner;
pub(crate) use super::recipes::SPEC_GENERATOR;
use crate::diagnostic::shown;
use crate::files::pairs;
use crate::roles::Generator;

/// Holds a subfolder of typed cases for each group that `harden` has added to.
pub(crate) const HARDENED_FOLDER: &str = "hardened";

/// The cases that one run of `gen` makes.
pub(crate) struct Plan {
    pub(crate) cases: Vec<Case>,
    /// Whether they come from the command line, not from `problem.toml`.
    pub(crate) extra: bool,
}

/// One case to make.
pub(crate) struct Case {
    /// The stem of its files, `GROUP-NN`.
    pub(crate) name: String,
    pub(crate) group: String,
    pub(crate) source: Source,
    pub(crate) run_seed: u64,
    /// Whether it comes from the command line.
    pub(crate) extra: bool,
}

pub(crate) enum Source {
    /// Files that the setter keeps, relative to the problem.
    Typed {
        input: PathBuf,
        /// A `.ans` comes before a `.out`.
        answers: Vec<PathBuf>,
    },
    Generated {
        generator: Arc<Generator>,
        seed: u64,
    },
}

impl Source {
    /// 0 for a typed file.
    pub(crate) fn seed(&self) -> u64 {
        match self {
            Self::Typed { .. } => 0,
            Self::Generated { seed, .. } => *seed,
        }
    }

    /// The recipe, or the typed file.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Typed { input, .. } => shown(input),
            Self::Generated { generator, .. } => generator.recipe.to_string(),
        }
    }
}

impl Problem {
    /// The samples and the cases from `harden` alone, for a problem that brings its own pairs.
    pub(crate) fn typed_plan(&self) -> Result<Plan> {
        Ok(Plan { cases: Planner::with_samples(self, 0)?.finish(), extra: false })
    }

    /// The samples and every group. Any recipe that cannot work is refused here.
    pub(crate) fn plan(&self, run_seed: u64) -> Result<Plan> {
        let mut planner = Planner::with_samples(self, run_seed)?;
        for group in &self.manifest.groups {
            let sources = planner.group(group)?;
            planner.add(group.name.get_ref(), sources);
        }
        if self.validator.spec.is_some() && self.manifest.groups.is_empty() {
            for (group, lines) in self.default_plan(None)? {
                let sources = planner.default_lines(&group, lines)?;
                planner.add(&group, sources);
            }
        }
        let cases = planner.finish();
        ensure!(
            !cases.is_empty(),
            "{} has no cases; add a [[group]] with `cases`, or an input.spec",
            shown(&self.source.path)
        );
        Ok(Plan { cases, extra: false })
    }

    /// The case that a recipe from the command line once made.
    pub(crate) fn case_again(&self, entry: &Entry) -> Result<Case> {
        let recipe = Recipe::expand(&entry.recipe)?.pop().context("its recipe is empty")?;
        let source = match Planner::new(self, entry.run_seed)
            .sources(&entry.group, vec![recipe], None)?
            .pop()
        {
            Some(Source::Generated { generator, .. }) => {
                Source::Generated { generator, seed: entry.seed }
            }
            typed => typed.context("its file is gone")?,
        };
        Ok(Case {
            name: entry.name.clone(),
            group: entry.group.clone(),
            source,
            run_seed: entry.run_seed,
            extra: true,
        })
    }

    /// The answer beside a typed input, if that is what a case's recipe names.
    pub(crate) fn typed_answer(&self, recipe: &Path) -> Option<PathBuf> {
        let answers = pairs::answers_beside(recipe, |file| self.folder.has(file));
        answers.into_iter().find(|_| pairs::has_extension(recipe, "in"))
    }

    /// Whether `problem.toml` says what the dataset holds.
    pub(crate) fn has_plan(&self) -> bool {
        !self.groups.is_empty()
    }

    /// The cases of one recipe from the command line, in `group` or else one named for the generator.
    pub(crate) fn plan_of_recipe(
        &self,
        words: &[String],
        count: Option<NonZero<u32>>,
        group: Option<&str>,
        run_seed: u64,
    ) -> Result<Plan> {
        let recipes = Recipe::expand_words(words)?;
        let generator = Path::new(recipes.first().context("the recipe is empty")?.generator());
        let stem = generator.file_stem().unwrap_or_default().to_string_lossy();
        let group = group.map_or_else(
            || stem.replace(|symbol: char| !symbol.is_alphanumeric() && symbol != '_', "-"),
            Into::into,
        );
        let mut planner = Planner::new(self, run_seed);
        let sources = planner.sources(&group, recipes, count)?;
        groups::check_name(&group)?;
        planner.add(&group, sources);
        planner.cases.iter_mut().for_each(|case| case.extra = true);
        Ok(Plan { cases: planner.cases, extra: true })
    }
}
