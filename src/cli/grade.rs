use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use super::options::{Programs, output_path};
use super::verdicts::Reports;
use super::{Exit, Global};
use crate::cluster::{self, Slurm};
use crate::judge::grading::{Grading, Setup};
use crate::judge::results::Results;
use crate::judge::shard::{MAX_SHARDS, Shard};
use crate::judge::store::Destination;
use crate::judge::suite::{Origin, Suite};
use crate::report::console;
use crate::report::transcripts::transcripts;
use crate::roles::{Checker, Protocol};
use crate::run::{Context, ProblemAllowances};
use crate::units::{Size, Time};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge grade prison-break submissions/
  caseforge grade tests/ submissions/ --time-limit 1s --results before/
  caseforge grade tests/ submissions/ --time-limit 1s --baseline before/ --html report.html
  caseforge grade prison-break submissions/ --shard 2/8 --results shards/2
  caseforge grade prison-break submissions/ --on slurm --sbatch '-p short -c 8' --results all/")]
pub(super) struct Arguments {
    /// A problem folder, a built-in problem's name, or a plain folder of `.in`/`.out` pairs
    problem: PathBuf,
    /// Source files, or folders to search for them
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Judge on these pairs [default: the problem's dataset, brought up to date]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Go on after a submission's first failing case
    #[arg(long)]
    all_cases: bool,
    /// Build C and C++ with the address and undefined-behaviour sanitizers, under wider limits
    #[arg(long)]
    sanitize: bool,
    /// Show what a submission and the jury told each other on each case that it fails
    #[arg(long)]
    transcript: bool,
    /// Store the results here, for a later --baseline or merge
    #[arg(long, value_name = "DIR", value_parser = output_path())]
    results: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    reports: Reports,
    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    machines: Machines,
}

#[derive(Args)]
#[command(next_help_heading = "Rules")]
struct RuleOptions {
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
    /// Use this language for its extensions, such as pypy for `.py`
    #[arg(long, value_name = "NAME")]
    language: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Many machines")]
struct Machines {
    /// Judge only shard I of N, counted from 1
    #[arg(long, value_name = "I/N", group = "way")]
    shard: Option<Shard>,
    /// Take the results stored here, and judge again those that may depend on the machine
    #[arg(long, value_name = "DIR", group = "way")]
    recheck: Option<PathBuf>,
    /// Grade on a cluster, whose nodes must all see --results
    #[arg(long, value_name = "SCHEDULER", group = "way", requires = "results")]
    on: Option<Scheduler>,
    /// Split the work into N tasks [default: one per 50 distinct sources, up to 200]
    #[arg(long, value_name = "N", requires = "on")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SHARDS)))]
    tasks: Option<u32>,
    /// Options for sbatch, such as '--partition=short --account=judge --cpus-per-task=8'
    #[arg(long, value_name = "OPTIONS", requires = "on", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// More options for the job that rechecks, such as '--nodelist=judge1 --time=8:00:00'
    #[arg(long, value_name = "OPTIONS", requires = "on", allow_hyphen_values = true)]
    recheck_sbatch: Vec<String>,
    /// What `--on` hands its tasks in place of a search for the submissions
    #[arg(long, hide = true)]
    submission_list: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Scheduler {
    Slurm,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let (context, machines) = (&self.programs.context(global)?, &self.machines);
        let slurm = machines
            .on
            .map(|Scheduler::Slurm| Slurm::find(&machines.sbatch, &machines.recheck_sbatch))
            .transpose()?;
        let origin = Origin::find(&self.problem, self.tests.as_deref(), context)?;
        let mut languages = match &origin {
            Origin::Problem(problem, _) => problem.languages()?,
            Origin::Pairs(_) => context.languages(&ProblemAllowances::default())?,
        };
        self.rules.language.iter().try_for_each(|name| languages.prefer(name))?;
        if self.sanitize {
            languages.sanitize();
        }
        let before = self.reports.baseline()?;
        let suite = match &origin {
            Origin::Problem(problem, tests) => Suite::of_problem(problem, tests.as_deref()),
            Origin::Pairs(folder) => Suite::of_pairs(folder, self.rules.checker.is_some(), context),
        };
        let mut suite = self.rules.apply(suite?, context)?;
        ensure!(
            !self.transcript || !suite.task.has_output(),
            "--transcript is for interactive and multi-pass problems, and this is neither; leave it out"
        );
        suite.keeps_transcripts = self.transcript;
        let warnings = suite.warnings();
        global.warn(&warnings);
        let setup =
            Setup { suite: &suite, languages: &languages, context, all_cases: self.all_cases };
        let grading = match &machines.submission_list {
            Some(file) => Grading::listed(setup, file)?,
            None => Grading::new(setup, &self.submissions)?,
        };
        let blank = grading.blank();
        self.reports.prepare(before.as_ref(), &blank)?;
        let destination =
            self.results.as_deref().map(|to| Destination::prepare(to, &blank, machines.shard));
        let destination = destination.transpose()?;

        let save = |results: &Results| {
            let warning = destination.map(|to| to.save(results)).transpose()?.flatten();
            global.warn(warning.as_slice());
            Ok(())
        };
        let results = if let Some((slurm, folder)) = slurm.zip(self.results.as_deref()) {
            let request = cluster::SlurmRequest {
                slurm,
                folder,
                shards: machines.tasks,
                options: self.options_of_a_task(&suite, context),
                context,
                note: &|note| global.note(&note),
            };
            cluster::grade(&grading, &request, save)?
        } else {
            let results = match (machines.shard, &machines.recheck) {
                (Some(shard), _) => grading.shard(shard)?,
                (None, Some(folder)) => grading.recheck(folder)?,
                (None, None) => grading.whole()?,
            };
            save(&results)?;
            results
        };
        let exit = self.reports.show(global, &results, before, &warnings)?;
        if self.transcript && !global.json {
            console::print(|out| transcripts(out, &results))?;
        }
        Ok(exit)
    }

    /// A task is given the dataset as it is now, so it generates nothing.
    fn options_of_a_task(&self, suite: &Suite, context: &Arc<Context>) -> Vec<OsString> {
        let RuleOptions { time_limit, memory_limit, output_limit, checker, protocol, language } =
            &self.rules;
        let option = |name: &str, value: &dyn AsRef<OsStr>| {
            OsString::from_iter([format!("--{name}=").as_ref(), value.as_ref()])
        };
        let bytes = |name, size: &Size| option(name, &format!("{}B", size.0));
        let mut options = vec![option("tests", &suite.folder)];
        options
            .extend(time_limit.map(|it| option("time-limit", &format!("{}ms", it.0.as_millis()))));
        options.extend(memory_limit.iter().map(|size| bytes("memory-limit", size)));
        options.extend(output_limit.iter().map(|size| bytes("output-limit", size)));
        options.extend(checker.iter().map(|checker| option("checker", checker)));
        options.extend(protocol.map(|protocol| option("protocol", &protocol.name())));
        options.extend(language.iter().map(|name| option("language", name)));
        options.extend(context.languages_file.iter().map(|file| option("languages-file", file)));
        let flags = [
            ("--all-cases", self.all_cases),
            ("--sanitize", self.sanitize),
            ("--transcript", self.transcript),
            ("--no-isolation", !context.isolate),
            ("--", true),
        ];
        options
            .extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.into()));
        options.extend([&self.problem].into_iter().chain(&self.submissions).map(Into::into));
        options
    }
}

impl RuleOptions {
    fn apply(&self, mut suite: Suite, context: &Arc<Context>) -> Result<Suite> {
        if let Some(checker) = &self.checker {
            suite.task.set_checker(Checker::named(checker, self.protocol, context)?);
            suite.task.ensure_sound()?;
        }
        suite.time_limit = self.time_limit.unwrap_or(suite.time_limit);
        suite.memory_limit = self.memory_limit.unwrap_or(suite.memory_limit);
        suite.output_limit = self.output_limit;
        Ok(suite)
    }
}
