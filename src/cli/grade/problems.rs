//! The problems of one grading, with the rules that the command line gives them.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::Args;

use crate::diagnostic::{Diagnostic, shown, stored_path};
use crate::download::ProblemNames;
use crate::judge::submissions::SubmissionFile;
use crate::judge::suite::{Origin, Suite};
use crate::problem::Problem;
use crate::problem::contest::{Contest, label_of};
use crate::problem::groups::Scoring;
use crate::report::{console, terminal};
use crate::roles::{Checker, Protocol};
use crate::run::{Context, Languages, ProblemAllowances};
use crate::units::{Size, Time};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleOptions {
    /// CPU time per case, before a language's allowance [default: the problem's, or 2s]
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Peak resident memory, before a language's allowance [default: the problem's, or 256MiB]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    /// Output per case [default: 64MiB, or twice the answer if that is more]
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,
    /// tokens, caseless, lines, exact, 'floats 1e-6', or a checker's source [default: the problem's, or tokens]
    #[arg(long)]
    checker: Option<String>,
    /// How that source is called [default: testlib]
    #[arg(long, requires = "checker")]
    protocol: Option<Protocol>,
    /// Where no group has points: `sum` gives each case an equal share of 100 [default: min]
    #[arg(long, hide_possible_values = true)]
    scoring: Option<Scoring>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers, under wider limits
    #[arg(long)]
    sanitize: bool,
    /// Use this language for its extensions, such as pypy for `.py`
    #[arg(long, value_name = "NAME")]
    language: Vec<String>,
}

pub(super) struct Graded {
    /// The argument that names it alone.
    pub(super) path: PathBuf,
    /// Plain pairs have none.
    pub(super) problem: Option<Box<Problem>>,
    pub(super) languages: Languages,
    pub(super) suite: Suite,
    /// From `contest.toml`.
    label: Option<String>,
}

impl Graded {
    /// The subfolders of plain pairs are parts of one problem, unless submissions are named for them.
    pub(super) fn ensure_one_problem(&self, sources: &[SubmissionFile<'_>]) -> Result<()> {
        let folders = self.suite.tests.iter().map(|test| Some(test.name.split_once('/')?.0));
        let folders = folders.collect::<Option<BTreeSet<_>>>().unwrap_or_default();
        let names = ProblemNames::new(folders.iter().map(|&name| vec![name.into()]));
        let named = sources.iter().filter(|source| names.occur_in(&source.handin.name)).count();
        let paths = Vec::from_iter(folders.iter().map(|name| shown(&self.path.join(name))));
        let help = format!(
            "give `{}` for several problems, or add `--tests {}` for one",
            paths.join(" --problem "),
            shown(&self.path)
        );
        let message =
            "expected the cases of one problem, found folders for which the submissions are named";
        ensure!(
            self.problem.is_some() || folders.len() < 2 || 2 * named <= sources.len(),
            Diagnostic::new(&self.path, message).help(help)
        );
        Ok(())
    }
    /// What the files of its submissions may call it, its column first.
    pub(super) fn names(&self) -> Vec<String> {
        self.suite.column.iter().chain(&self.suite.title).chain(&self.label).cloned().collect()
    }
}

impl RuleOptions {
    /// Each of the `named` is a problem, a folder of them, or a folder of pairs.
    pub(super) fn open<'a>(
        &self,
        named: impl Iterator<Item = &'a PathBuf>,
        tests: Option<&Path>,
        context: &Arc<Context>,
    ) -> Result<Vec<Graded>> {
        let mut paths = Vec::new();
        for path in named {
            // With its rules stated, a folder of pairs may happen to hold a problem too.
            let is_meant =
                |contest: &Contest| self.checker.is_none() || !contest.has_loose_inputs();
            let Some(contest) = Contest::find(path)?.filter(is_meant) else {
                paths.push(path.clone());
                continue;
            };
            console::eprint(|out| terminal::warning_lines(out, &contest.warnings));
            for member in &contest.problems {
                paths.push(member.found()?.into());
            }
        }
        ensure!(
            tests.is_none() || paths.len() == 1,
            "--tests is for one problem; grade each by itself"
        );
        let mut all: Vec<_> = paths
            .into_iter()
            .map(|path| self.open_one(path, tests, context))
            .collect::<Result<_>>()?;
        name_columns(&mut all)?;
        ensure!(
            self.scoring != Some(Scoring::Sum) || !all.iter().all(|it| it.suite.has_points()),
            "--scoring is for cases without points, and these have some; set `scoring` in their [[group]]s"
        );
        Ok(all)
    }

    fn open_one(
        &self,
        path: PathBuf,
        tests: Option<&Path>,
        context: &Arc<Context>,
    ) -> Result<Graded> {
        let origin = Origin::find(&path, tests, context)?;
        let mut languages = match &origin {
            Origin::Problem(problem, _) => problem.languages()?,
            Origin::Pairs(_) => context.languages(&ProblemAllowances::default())?,
        };
        self.language.iter().try_for_each(|name| languages.prefer(name))?;
        if self.sanitize {
            languages.sanitize();
        }
        let (mut suite, problem) = match origin {
            Origin::Problem(problem, tests) => {
                (Suite::of_problem(&problem, tests.as_deref())?, Some(problem))
            }
            Origin::Pairs(folder) => {
                (Suite::of_pairs(&folder, self.checker.is_some(), context)?, None)
            }
        };
        if let Some(checker) = &self.checker {
            suite.task.set_checker(Checker::named(checker, self.protocol, context)?);
            suite.task.ensure_sound()?;
        }
        suite.time_limit = self.time_limit.unwrap_or(suite.time_limit);
        suite.memory_limit = self.memory_limit.unwrap_or(suite.memory_limit);
        suite.output_limit = self.output_limit;
        suite.scoring = self.scoring.unwrap_or_default();
        let folder = problem.as_ref().and_then(|it| it.folder_on_disk());
        let label = folder.map(label_of).transpose()?.flatten();
        Ok(Graded { path, problem, languages, suite, label })
    }

    /// The options that give the same rules.
    pub(super) fn words(&self) -> Vec<OsString> {
        let Self {
            time_limit,
            memory_limit,
            output_limit,
            checker,
            protocol,
            scoring,
            sanitize,
            language,
        } = self;
        let bytes = |name, size: &Size| option(name, format!("{}B", size.0));
        let mut words = Vec::from_iter(time_limit.map(milliseconds("time-limit")));
        words.extend(memory_limit.iter().map(|size| bytes("memory-limit", size)));
        words.extend(output_limit.iter().map(|size| bytes("output-limit", size)));
        words.extend(checker.iter().map(|checker| option("checker", checker)));
        words.extend(protocol.map(|protocol| option("protocol", protocol.name())));
        words.extend((*scoring == Some(Scoring::Sum)).then(|| option("scoring", "sum")));
        words.extend(sanitize.then(|| "--sanitize".into()));
        words.extend(language.iter().map(|name| option("language", name)));
        words
    }
}

pub(super) fn option(name: &str, value: impl AsRef<OsStr>) -> OsString {
    OsString::from_iter([format!("--{name}=").as_ref(), value.as_ref()])
}

pub(super) fn milliseconds(name: &str) -> impl Fn(Time) -> OsString {
    move |time| option(name, format!("{}ms", time.0.as_millis()))
}

/// By each one's folder or, as for `a/tests` and `b/tests`, by the nearest above that tell them apart.
fn name_columns(all: &mut [Graded]) -> Result<()> {
    let folder = |one: &Graded| match &one.problem {
        Some(problem) if problem.folder_on_disk().is_none() => problem.id().into(),
        problem => crate::roles::absolute(problem.as_ref().map_or(&one.path, |it| it.id())),
    };
    let folders = Vec::from_iter(all.iter().map(folder));
    for height in 0.. {
        let name = |folder: &PathBuf| {
            Some(stored_path(folder.ancestors().nth(height)?.file_name()?.as_ref()))
        };
        let Some(names) = folders.iter().map(name).collect::<Option<Vec<_>>>() else { break };
        let keys: std::collections::HashSet<_> =
            names.iter().map(|name| name.to_lowercase()).collect();
        if keys.len() == names.len() {
            all.iter_mut().zip(names).for_each(|(one, name)| one.suite.column = Some(name));
            return Ok(());
        }
    }
    let names = Vec::from_iter(all.iter().map(|one| shown(&one.path))).join(", ");
    bail!("expected problems in folders of different names, found {names}; name each once")
}
