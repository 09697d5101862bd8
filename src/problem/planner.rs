//! Turns recipes and typed files into numbered cases, group by group.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use caseforge_generators::Recipe;

use super::dataset::Entry;
use super::manifest::GroupSetting;
use super::plan::{CaseSource, HARDENED_FOLDER, Plan, PlannedCase};
use super::stored_recipe::{self, StoredRecipe};
use super::{Problem, groups};
use crate::diagnostic::{Diagnostic, shown};
use crate::files::pairs::{self, Pair};
use crate::roles::Redirect;
use crate::text_file::TextFile;

const MAX_CASES: usize = 100_000;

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
    pub(crate) fn case_again(&self, entry: &Entry) -> Result<PlannedCase> {
        let recipe = Recipe::expand(&entry.recipe)?.pop().context("its recipe is empty")?;
        let source = match Planner::new(self, entry.run_seed)
            .sources(&entry.group, vec![recipe], None)?
            .pop()
        {
            Some(CaseSource::Generated { generator, .. }) => {
                CaseSource::Generated { generator, seed: entry.seed, is_optional: false }
            }
            typed => typed.context("its file is gone")?,
        };
        Ok(PlannedCase {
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

struct Planner<'a> {
    problem: &'a Problem,
    run_seed: u64,
    cases: Vec<PlannedCase>,
    /// How many cases have been asked for, so that an absurd plan stops early.
    wanted: usize,
    /// The cases from `harden` that still wait for their group.
    hardened: BTreeMap<String, Vec<CaseSource>>,
}

impl<'a> Planner<'a> {
    fn new(problem: &'a Problem, run_seed: u64) -> Self {
        Self { problem, run_seed, cases: Vec::new(), wanted: 0, hardened: BTreeMap::new() }
    }

    /// Starts the plan of a whole dataset.
    fn with_samples(problem: &'a Problem, run_seed: u64) -> Result<Self> {
        let mut planner = Self::new(problem, run_seed);
        planner.hardened = planner.hardened()?;
        let samples = planner.typed(problem.folder.list("samples")?)?;
        planner.add(groups::SAMPLE_GROUP, samples);
        Ok(planner)
    }

    /// Adds the cases from `harden` whose groups have no others.
    fn finish(mut self) -> Vec<PlannedCase> {
        while let Some((group, sources)) = self.hardened.pop_first() {
            self.add(&group, sources);
        }
        self.cases
    }

    fn add(&mut self, group: &str, mut sources: Vec<CaseSource>) {
        sources.extend(self.hardened.remove(group).unwrap_or_default());
        let run_seed = self.run_seed;
        let width = sources.len().to_string().len().max(2);
        let case = |(source, number)| PlannedCase {
            name: format!("{group}-{number:0width$}"),
            group: group.into(),
            source,
            run_seed,
            extra: false,
        };
        self.cases.extend(sources.into_iter().zip(1usize..).map(case));
    }

    fn hardened(&self) -> Result<BTreeMap<String, Vec<CaseSource>>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for file in self.problem.folder.list(HARDENED_FOLDER)? {
            let group = file
                .parent()
                .and_then(Path::file_name)
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            groups::check_name(&group)
                .with_context(|| format!("in {}", shown(&self.problem.id().join(&file))))?;
            files.entry(group).or_default().push(file);
        }
        let sources = |(group, files): (String, Vec<PathBuf>)| {
            let (recipes, typed): (Vec<_>, _) = files
                .into_iter()
                .partition(|it| pairs::has_extension(it, stored_recipe::EXTENSION));
            let mut sources = self.typed(typed)?;
            for file in recipes {
                sources.push(self.stored(&group, &file)?);
            }
            Ok((group, sources))
        };
        files.into_iter().map(sources).collect()
    }

    /// A stored recipe has its own seed, since it was kept for that one input.
    fn stored(&self, group: &str, file: &Path) -> Result<CaseSource> {
        let (path, bytes) = self.problem.file(file)?;
        let stored = StoredRecipe::parse(&TextFile::decode(path.clone(), &bytes)?)?;
        let seed = stored.case_seed();
        let generator = self.problem.generator(Some(group), stored.recipe).map_err(|error| {
            Diagnostic::new(path, format!("{error:#}"))
                .help("edit the recipe, or remove the file and run `caseforge harden` again")
        })?;
        Ok(CaseSource::Generated { generator: generator.into(), seed, is_optional: false })
    }

    /// A group without `cases` gets the default plan of its own constraints.
    fn group(&mut self, group: &GroupSetting) -> Result<Vec<CaseSource>> {
        let (problem, name) = (self.problem, group.name.get_ref());
        let Some(lines) = &group.cases else {
            let plan = problem.default_plan(Some(name))?;
            return self.default_lines(name, plan.into_iter().flat_map(|(_, lines)| lines));
        };
        let mut sources = Vec::new();
        for line in lines {
            let recipes = Recipe::expand(&line.get_ref().run).map_err(Into::into);
            let more =
                recipes.and_then(|recipes| self.sources(name, recipes, line.get_ref().count));
            sources.extend(
                more.map_err(|error| problem.source.error(line.span(), format!("{error:#}")))?,
            );
        }
        Ok(sources)
    }

    fn default_lines(
        &mut self,
        group: &str,
        lines: impl IntoIterator<Item = String>,
    ) -> Result<Vec<CaseSource>> {
        let recipes =
            lines.into_iter().map(|line| Recipe::expand(&line)).collect::<Result<Vec<_>, _>>()?;
        let mut sources = self.sources(group, recipes.into_iter().flatten().collect(), None)?;
        for source in &mut sources {
            if let CaseSource::Generated { is_optional, .. } = source {
                *is_optional = true;
            }
        }
        Ok(sources)
    }

    fn sources(
        &mut self,
        group: &str,
        recipes: Vec<Recipe>,
        count: Option<NonZero<u32>>,
    ) -> Result<Vec<CaseSource>> {
        let count = count.map_or(1, NonZero::get);
        let more = recipes.len().saturating_mul(count as usize);
        self.wanted = self.wanted.saturating_add(more);
        ensure!(
            self.wanted <= MAX_CASES,
            "expected at most {MAX_CASES} cases in all, but this adds {more}"
        );
        let mut sources = Vec::with_capacity(more);
        for recipe in recipes {
            if let Some(files) = self.typed_files(&recipe)? {
                sources.extend(self.typed(files)?);
                continue;
            }
            let generator = Arc::new(self.problem.generator(Some(group), recipe)?);
            if let Some(redirect) = Redirect::of(&generator.recipe) {
                // All files of a run share its seed, whichever of them a recipe names.
                let run = redirect.recipe(generator.recipe.generator(), None)?;
                for seed in (0..count).map(|repeat| run.seed(self.run_seed, repeat)) {
                    for recipe in generator.recipes_of_files(&redirect, seed)? {
                        let generator = self.problem.generator(Some(group), recipe)?.into();
                        sources.push(CaseSource::Generated { generator, seed, is_optional: false });
                    }
                }
                continue;
            }
            let seeds = (0..count).map(|repeat| generator.recipe.seed(self.run_seed, repeat));
            sources.extend(seeds.map(|seed| CaseSource::Generated {
                generator: generator.clone(),
                seed,
                is_optional: false,
            }));
        }
        Ok(sources)
    }

    /// The files that a recipe names, if it is `NAME.in` or `FOLDER/`.
    fn typed_files(&self, recipe: &Recipe) -> Result<Option<Vec<PathBuf>>> {
        let (folder, name) = (&self.problem.folder, recipe.generator());
        let files = if name.ends_with('/') {
            folder.list(name)?
        } else if pairs::has_extension(name.as_ref(), "in") {
            let answers = pairs::answers_beside(name.as_ref(), |file| folder.has(file));
            folder.has(name).then(|| name.into()).into_iter().chain(answers).collect()
        } else {
            return Ok(None);
        };
        ensure!(
            !files.is_empty(),
            "expected inputs at {}, found none",
            shown(&folder.path().join(name))
        );
        ensure!(recipe.arguments().is_empty(), "a file takes no arguments");
        Ok(Some(files))
    }

    fn typed(&self, files: Vec<PathBuf>) -> Result<Vec<CaseSource>> {
        if let Some(misnamed) =
            files.iter().find_map(|file| pairs::misnamed(&self.problem.id().join(file)))
        {
            return Err(misnamed.into());
        }
        let typed = |Pair { input, answers }| match input {
            Some(input) => Ok(CaseSource::Typed { input, answers }),
            None => {
                let orphan = self.problem.folder.path().join(&answers[0]);
                Err(Diagnostic::new(orphan, "expected a `.in` of the same name, found none").into())
            }
        };
        pairs::pair_up(files).into_iter().map(typed).collect()
    }
}
