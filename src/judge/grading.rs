//! The submissions of one grading, and the ways to judge them: all, a shard, or the doubtful ones.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::excerpt::{Excerpt, INPUT_BYTES};
use super::outputs::{self, OutputFolder};
use super::results::{CaseSums, Results, RunCounts, Submission};
use super::scoring::Scorer;
use super::shard::Shard;
pub(crate) use super::submission_judge::Setup;
use super::submission_judge::SubmissionJudge;
use super::submission_list::{self, SubmissionList};
use super::submissions::{self, Intake, SubmissionFile};
use super::suite::Test;
use super::terms::Terms;
use super::{host, store};
use crate::diagnostic::{Diagnostic, stored_path};
use crate::download::{Download, Target};
use crate::problem::groups::SAMPLE_GROUP;

pub(crate) struct Grading<'a> {
    pub(crate) setup: Setup<'a>,
    list: SubmissionList<'a>,
    /// For an output-only problem, what is judged in place of programs.
    outputs: Vec<OutputFolder>,
    pub(crate) terms: Terms,
}

impl<'a> Grading<'a> {
    /// For files and folders as they are.
    pub(crate) fn new(setup: Setup<'a>, paths: &[PathBuf]) -> Result<Self> {
        Ok(Self::of_download(&[setup], &Download::of_files(paths)?)?.remove(0))
    }

    /// Reads the submissions of each problem. Nothing is compiled or run.
    pub(crate) fn of_download(setups: &[Setup<'a>], download: &Download) -> Result<Vec<Self>> {
        let intake = |it: &Setup<'a>| Intake {
            languages: it.languages,
            grader: it.suite.task.grader.as_deref(),
        };
        let intakes = Vec::from_iter(setups.iter().map(intake));
        let sorted = submissions::find(download, &intakes, &setups[0].context.workers)?;
        let (linked, mut all) = (submission_list::linked(download, &sorted), Vec::new());
        for (number, (&setup, mut sorted)) in setups.iter().zip(sorted).enumerate() {
            let mut outputs = Vec::new();
            if setup.suite.task.is_output_only {
                let own =
                    download.files.iter().filter(|file| file.target == Target::Problem(number));
                let (found, mut skipped) = outputs::find(setup.suite, own.clone())?;
                if !found.is_empty() {
                    let own: HashSet<_> = own.map(|file| stored_path(&file.name)).collect();
                    skipped.extend(sorted.1.into_iter().filter(|file| !own.contains(&file.path)));
                    (outputs, sorted) = (found, (Vec::new(), skipped));
                }
            }
            all.push(Self {
                outputs,
                ..Self::of_list(setup, SubmissionList::of(download, sorted, &linked))?
            });
        }
        if all.iter().all(|it| it.list.sources.is_empty() && it.outputs.is_empty()) {
            return Err(submissions::nothing_among(all.iter().flat_map(|it| &it.list.skipped)));
        }
        Ok(all)
    }

    pub(crate) fn sources(&self) -> &[SubmissionFile<'a>] {
        &self.list.sources
    }

    /// Where the submissions lie, which none of them may read.
    pub(crate) fn places(&self) -> &[PathBuf] {
        &self.list.places
    }

    /// Takes the submissions that another machine has listed, on the same terms.
    pub(crate) fn listed(setup: Setup<'a>, file: &Path) -> Result<Self> {
        Self::of_list(setup, SubmissionList::load(file, setup.languages)?)
    }

    fn of_list(setup: Setup<'a>, list: SubmissionList<'a>) -> Result<Self> {
        let terms = Terms::of(setup.suite, &list.sources, setup.all_cases, setup.context.isolate)?;
        if let Some(differences) = list.terms.as_ref().and_then(|first| terms.differences(first)) {
            bail!("this machine finds other {differences}");
        }
        Ok(Self { setup, list, outputs: Vec::new(), terms })
    }

    pub(crate) fn save_list(&self, path: &Path) -> Result<()> {
        self.ensure_programs()?;
        self.list.save(path, &self.terms)
    }

    fn ensure_programs(&self) -> Result<()> {
        let here = "outputs are checked on one machine; leave out --shard, --recheck and --on";
        ensure!(self.outputs.is_empty(), here);
        Ok(())
    }

    pub(crate) fn distinct_sources(&self) -> usize {
        self.list.sources.iter().map(|source| source.sha256()).collect::<HashSet<_>>().len()
    }

    pub(crate) fn whole(&self) -> Result<Results> {
        if self.outputs.is_empty() {
            return self.judge(self.list.sources.iter().collect(), None);
        }
        let Setup { suite, context, .. } = self.setup;
        let scorer = Scorer::new(suite)?;
        let submissions =
            context.workers.map("grading", &self.outputs, |it| it.judge(suite, &scorer))?;
        let runs = RunCounts::of(&submissions, u64::MAX);
        let mut results = self.filled(submissions, runs, None);
        results.put_in_order();
        Ok(results)
    }

    pub(crate) fn shard(&self, shard: Shard) -> Result<Results> {
        let all = self.list.sources.iter().map(|source| (source.sha256(), &*source.language.name));
        let share = shard.deal(all);
        let own = self.list.sources.iter().filter(|source| share.contains(&source.sha256()));
        self.judge(own.collect(), Some(shard))
    }

    /// The results in `folder`, with every submission that its machine may have decided
    /// judged again on this one.
    pub(crate) fn recheck(&self, folder: &Path) -> Result<Results> {
        let mut results = store::load(folder)?;
        if let Some(shard) = results.shard {
            let message = format!("expected a whole grading, found shard {shard}");
            bail!(Diagnostic::new(folder, message).help("`caseforge merge` joins the shards"));
        }
        if let Some(differences) = results.terms.differences(&self.terms) {
            let message = format!("these results differ from this grading in {differences}");
            bail!(Diagnostic::new(folder, message).help("give the arguments that made them"));
        }
        let doubted = results.submissions.iter().filter(|it| it.is_doubtful());
        let doubted: HashSet<_> = doubted.map(|submission| submission.sha256).collect();
        let again = self.list.sources.iter().filter(|source| doubted.contains(&source.sha256()));
        let again = self.judge(again.collect(), None)?;
        results.submissions.retain(|submission| !doubted.contains(&submission.sha256));
        results.absorb(again);
        results.runs = RunCounts::of(&results.submissions, results.runs.executed);
        results.put_in_order();
        Ok(Results { rechecked_on: Some(host().into()), host: host().into(), ..results })
    }

    fn judge(&self, sources: Vec<&SubmissionFile<'_>>, shard: Option<Shard>) -> Result<Results> {
        self.ensure_programs()?;
        if self.list.terms.is_some() {
            // What another machine found must be here too, as it was.
            sources.iter().try_for_each(|source| source.ensure_unchanged())?;
        }
        // A shard is one machine among several anyway.
        let (submissions, runs) =
            SubmissionJudge::run(self.setup, &self.list.places, &sources, shard.is_some())?;
        Ok(self.filled(submissions, runs, shard))
    }

    fn filled(
        &self,
        submissions: Vec<Submission>,
        runs: RunCounts,
        shard: Option<Shard>,
    ) -> Results {
        let mut results = Results { shard, submissions, runs, ..self.blank() };
        if shard.is_none_or(|shard| shard.index == 1) {
            (results.skipped, results.absent) =
                (self.list.skipped.clone(), self.list.absent.clone());
        }
        let failed: HashSet<_> =
            results.submissions.iter().flat_map(Submission::failures).map(|it| it.0).collect();
        for case in failed {
            // A file that has changed meanwhile has made its runs JE, which says so.
            let input = &self.setup.suite.tests[case].input;
            let start = input.read_start(INPUT_BYTES).ok();
            results.cases[case].input =
                start.map(|it| Excerpt::of_input(&it, input.length <= INPUT_BYTES));
        }
        results
    }

    /// What is known before anything is judged.
    pub(crate) fn blank(&self) -> Results {
        let suite = self.setup.suite;
        let case = |test: &Test| CaseSums {
            name: test.name.clone(),
            input_sha256: test.input.sha256,
            answer_sha256: test.answer.sha256,
            // The input of an interaction is the jury's secret.
            public: test.group.as_deref() == Some(SAMPLE_GROUP) && suite.task.has_output(),
            input: None,
        };
        Results {
            column: suite.column.clone(),
            layout: self.list.layout,
            problem: suite.name.clone(),
            title: suite.title.clone(),
            place: suite.place,
            host: host().into(),
            terms: self.terms.clone(),
            time_limit_ms: suite.time_limit.0.as_millis() as u64,
            memory_limit_kib: suite.memory_limit.0 / 1024,
            checker: suite.task.name(),
            isolated: self.setup.context.isolate,
            cases: suite.tests.iter().map(case).collect(),
            ..Results::default()
        }
    }
}
