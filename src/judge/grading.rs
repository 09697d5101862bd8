//! The submissions of one grading, and the ways to judge them: all, a shard, or the doubtful ones.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::outputs::{self, OutputFolder};
use super::results::{CaseSums, Results, RunCounts};
use super::scoring::Scorer;
use super::shard::Shard;
pub(crate) use super::submission_judge::Setup;
use super::submission_judge::SubmissionJudge;
use super::submission_list::SubmissionList;
use super::submissions::SubmissionFile;
use super::terms::Terms;
use super::{host, store};
use crate::diagnostic::Diagnostic;

pub(crate) struct Grading<'a> {
    setup: Setup<'a>,
    list: SubmissionList<'a>,
    /// For an output-only problem, what is judged in place of programs.
    outputs: Vec<OutputFolder>,
    pub(crate) terms: Terms,
}

impl<'a> Grading<'a> {
    /// Finds and reads the submissions. Nothing is compiled or run.
    pub(crate) fn new(setup: Setup<'a>, paths: &[PathBuf]) -> Result<Self> {
        if setup.suite.task.is_output_only {
            let (outputs, skipped) = outputs::find(setup.suite, paths)?;
            if !outputs.is_empty() {
                let (sources, places, terms) = Default::default();
                let list = SubmissionList { sources, skipped, places, terms };
                return Ok(Self { outputs, ..Self::of_list(setup, list)? });
            }
        }
        let (grader, workers) = (setup.suite.task.grader.as_deref(), &setup.context.workers);
        Self::of_list(setup, SubmissionList::find(paths, setup.languages, grader, workers)?)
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
        let scorer = Scorer::new(&suite.groups, &suite.tests)?;
        let submissions =
            context.workers.map("grading", &self.outputs, |it| it.judge(suite, &scorer))?;
        let runs = RunCounts::of(&submissions, u64::MAX);
        let skipped = self.list.skipped.clone();
        let mut results = Results { submissions, skipped, runs, ..self.blank() };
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
        results.absorb(again.submissions, again.runs);
        results.runs = RunCounts::of(&results.submissions, results.runs.executed);
        results.put_in_order();
        Ok(Results { rechecked_on: Some(again.host.clone()), host: again.host, ..results })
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
        let has_skipped = shard.is_none_or(|shard| shard.index == 1);
        let skipped = if has_skipped { self.list.skipped.clone() } else { Vec::new() };
        Ok(Results { shard, submissions, skipped, runs, ..self.blank() })
    }

    /// What is known before anything is judged.
    pub(crate) fn blank(&self) -> Results {
        let suite = self.setup.suite;
        Results {
            problem: suite.name.clone(),
            title: suite.title.clone(),
            place: suite.place,
            host: host().into(),

            terms: self.terms.clone(),
            time_limit_ms: suite.time_limit.0.as_millis() as u64,
            memory_limit_kib: suite.memory_limit.0 / 1024,
            checker: suite.task.name(),
            isolated: self.setup.context.isolate,
            cases: suite.tests.iter().map(CaseSums::of).collect(),
            ..Results::default()
        }
    }
}
