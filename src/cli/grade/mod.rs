mod problems;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::{Args, ValueEnum};

use super::options::{Programs, Unpacking, output_path};
use super::verdicts::{CLASS, Reports};
use super::{Exit, Global};
use crate::cluster::{self, Slurm};
use crate::download::{Download, Pattern, ProblemNames, Request};
use crate::files;
use crate::judge::grading::{Grading, Setup};
use crate::judge::results::Results;
use crate::judge::shard::{MAX_SHARDS, Shard};
use crate::judge::store::{Destination, folder_for};
use crate::report::console;
use crate::report::transcripts::transcripts;
use crate::run::Context;
use crate::search::shrink_failures;
use crate::units::Time;
use problems::{Graded, RuleOptions, milliseconds, option};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge grade prison-break submissions/
  caseforge grade problems/ moodle.zip --scoring sum --gradebook grades.csv --feedback pages/
  caseforge grade tests/ submissions/ --time-limit 1s --results before/
  caseforge grade tests/ submissions/ --time-limit 1s --baseline before/ --html report.html
  caseforge grade prison-break submissions/ --shard 2/8 --results shards/2
  caseforge grade prison-break submissions/ --on slurm --sbatch '-p short -c 8' --results all/")]
pub(super) struct Arguments {
    /// A problem folder, a folder of them, a built-in problem's name, or a plain folder of `.in`/`.out` pairs
    problem: PathBuf,
    /// Source files, or folders and zips to search for them
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Judge on these pairs [default: the problem's dataset, brought up to date]
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Go on after a submission's first failing case
    #[arg(long)]
    all_cases: bool,
    /// Look for a smaller input for each WA and RE, for at most this long each [default: 10s]
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true, default_missing_value = "10s")]
    shrink: Option<Time>,
    /// Show what a submission and the jury told each other on each case that it fails
    #[arg(long)]
    transcript: bool,
    /// Store the results here, for a later --baseline or merge
    #[arg(long, value_name = "DIR", value_parser = output_path())]
    results: Option<PathBuf>,
    #[command(flatten)]
    unpacking: Unpacking,
    /// Grade this problem too; the option may be repeated
    #[arg(long = "problem", value_name = "PROBLEM", help_heading = CLASS)]
    more_problems: Vec<PathBuf>,
    /// How the files are named, as in '{student}/{problem}-{attempt}.*'
    #[arg(long, help_heading = CLASS)]
    pattern: Option<Pattern>,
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
        ensure!(
            machines.shard.is_none() || !self.reports.are_by_student(),
            "a shard has only some of each student's work; give the options of a class to `merge`"
        );
        let reports = self.reports.prepare()?;
        let problems = self.open_problems(context)?;
        let warnings = Vec::from_iter(problems.iter().flat_map(|it| it.suite.warnings()));
        global.warn(&warnings);
        let setups = Vec::from_iter(problems.iter().map(|Graded { suite, languages, .. }| Setup {
            suite,
            languages,
            context,
            all_cases: self.all_cases,
        }));
        let download;
        let gradings = match &machines.submission_list {
            Some(file) => vec![Grading::listed(setups[0], file)?],
            None => {
                download = self.download(&problems)?;
                Grading::of_download(&setups, &download)?
            }
        };
        if self.reports.are_by_student() && self.tests.is_none() && problems.len() == 1 {
            problems[0].ensure_one_problem(gradings[0].sources())?;
        }
        let blanks = Vec::from_iter(gradings.iter().map(Grading::blank));
        reports.ensure_comparable(&blanks)?;
        let prepare = |folder| Destination::prepare_all(folder, &blanks, machines.shard);
        let mut destinations =
            self.results.as_deref().map(prepare).transpose()?.into_iter().flatten();

        let mut all = Vec::new();
        for ((own, grading), blank) in problems.iter().zip(&gradings).zip(&blanks) {
            let destination = destinations.next();
            let save = |results: &Results| {
                let warning = destination.map(|to| to.save(results)).transpose()?.flatten();
                global.warn(warning.as_slice());
                Ok(())
            };
            let within = |folder| folder_for(folder, blank, problems.len());
            let is_empty = problems.len() > 1 && grading.sources().is_empty();
            if let Some((slurm, folder)) =
                slurm.as_ref().zip(self.results.as_deref()).filter(|_| !is_empty)
            {
                let request = cluster::SlurmRequest {
                    slurm,
                    folder: &within(folder),
                    shards: machines.tasks,
                    options: self.options_of_a_task(own, context),
                    context,
                    note: &|note| global.note(&note),
                };
                all.push(cluster::grade(grading, &request, save)?);
                continue;
            }
            let mut results = match (machines.shard, &machines.recheck) {
                (Some(shard), _) => grading.shard(shard)?,
                (None, Some(folder)) => grading.recheck(&within(folder))?,
                (None, None) => grading.whole()?,
            };
            if let Some((problem, time)) = own.problem.as_ref().zip(self.shrink) {
                shrink_failures(problem, grading, &mut results, time.0)?;
            }
            save(&results)?;
            all.push(results);
        }
        let exit = reports.show(global, &all, &warnings)?;
        if self.transcript && !global.json {
            console::print(|out| all.iter().try_for_each(|results| transcripts(out, results)))?;
        }
        Ok(exit)
    }

    fn open_problems(&self, context: &std::sync::Arc<Context>) -> Result<Vec<Graded>> {
        let named = [&self.problem].into_iter().chain(&self.more_problems);
        let mut all = self.rules.open(named, self.tests.as_deref(), context)?;
        ensure!(
            !self.transcript || !all.iter().all(|it| it.suite.task.has_output()),
            "--transcript is for interactive and multi-pass problems, and this is neither; leave it out"
        );
        let secrets = Vec::from_iter(all.iter().flat_map(|it| it.suite.secrets.clone()));
        for Graded { problem, suite, .. } in &mut all {
            suite.keeps_transcripts = self.transcript && !suite.task.has_output();
            // A submission for one problem must not read the answers of another.
            suite.secrets.clone_from(&secrets);
            if self.shrink.is_some() {
                let lacks = || {
                    format!(
                        "--shrink needs a problem with an input.spec and a reference, and {} is none",
                        suite.name
                    )
                };
                let problem = problem.as_ref().with_context(lacks)?;
                problem.spec().and(problem.reference()).with_context(lacks)?;
            }
        }
        Ok(all)
    }

    fn download(&self, problems: &[Graded]) -> Result<Download> {
        // The nodes of a cluster see the results, and not this machine's temporary folder.
        let shared = self.results.clone().filter(|_| self.machines.on.is_some());
        shared.as_deref().map_or(Ok(()), files::create_folder)?;
        let request = Request {
            problems: &ProblemNames::new(problems.iter().map(Graded::names)),
            languages: &problems[0].languages,
            pattern: self.pattern.as_ref(),
            quota: self.unpacking.quota(),
            room: &std::path::absolute(shared.unwrap_or_else(std::env::temp_dir))?,
        };
        Download::open(&self.submissions, &request)
    }

    /// A task is given one problem with its dataset as it is now, so it generates nothing.
    fn options_of_a_task(&self, own: &Graded, context: &Context) -> Vec<OsString> {
        let mut options = vec![option("tests", &own.suite.folder)];
        options.extend(
            self.rules
                .words()
                .into_iter()
                .filter(|word| word != "--scoring=sum" || !own.suite.has_points()),
        );
        options.extend(context.languages_file.iter().map(|file| option("languages-file", file)));
        options.extend(self.shrink.map(milliseconds("shrink")));
        let flags = [
            ("--all-cases", self.all_cases),
            ("--transcript", own.suite.keeps_transcripts),
            ("--no-isolation", !context.isolate),
            ("--", true),
        ];
        options
            .extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.into()));
        options.extend([&own.path].into_iter().chain(&self.submissions).map(Into::into));
        options
    }
}
