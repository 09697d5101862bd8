//! Submits tasks until each has results, and watches the queue meanwhile.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail};

use super::SlurmRequest;
use super::interrupt::Interrupt;
use super::job_folder::{JobFolder, Stage, State};
use super::slurm::{self, FIRST_PAUSE, LONGEST_PAUSE, MOST_RETRIES};
use crate::diagnostic::{counted, shown};
use crate::judge::shard;
use crate::workers::Bar;

/// How often a task is submitted before it is given up.
const ATTEMPTS: u32 = 3;

pub(super) struct Driver<'a> {
    request: &'a SlurmRequest<'a>,
    job_folder: &'a JobFolder,
    interrupt: Interrupt,
    largest_array: usize,
    /// The nodes on which a task has failed, and those on which one has succeeded.
    failed_on: BTreeSet<String>,
    succeeded_on: BTreeSet<String>,
}

impl<'a> Driver<'a> {
    pub(super) fn new(request: &'a SlurmRequest<'a>, job_folder: &'a JobFolder) -> Result<Self> {
        let (interrupt, largest_array) = (Interrupt::catch()?, request.slurm.largest_array);
        let (failed_on, succeeded_on) = Default::default();
        Ok(Self { request, job_folder, interrupt, largest_array, failed_on, succeeded_on })
    }

    /// Sees to the jobs of an earlier run, which go on if it was killed.
    pub(super) fn take_over(&mut self, are_wanted: bool) -> Result<()> {
        let (SlurmRequest { slurm, note, context, .. }, name) =
            (self.request, self.job_folder.job_name());
        let left = slurm::with_retries(|| slurm.queue(&name))?.unfinished();
        if left > 0 {
            let tasks = counted(left, "task");
            if are_wanted {
                note(format!("waiting for {tasks} of an earlier run"));
            } else {
                note(format!("cancelling {tasks} of an earlier run with other arguments or files"));
                slurm.cancel(&name)?;
            }
            self.wait(&context.workers.bar("waiting", left), left)?;
        }
        Ok(())
    }

    /// Returns once every task has results. A shard's judge errors are tried again, but may remain.
    pub(super) fn finish(&mut self, stage: Stage<'_>, mut tasks: Vec<u32>) -> Result<()> {
        let (SlurmRequest { note, context, .. }, job_folder, all) =
            (self.request, self.job_folder, tasks.len());
        let is_open = |task: &u32| match job_folder.state(stage, *task) {
            State::Done => false,
            State::JudgeErrors => matches!(stage, Stage::Shard),
            State::Failed(_) => true,
        };
        tasks.retain(is_open);
        if tasks.len() < all && matches!(stage, Stage::Shard) {
            note(format!("resuming with {} of {} done", all - tasks.len(), counted(all, "shard")));
        }
        let bar = context.workers.bar(stage.word(), all);
        for attempt in 1..=ATTEMPTS {
            let (mut rest, mut failures) = (tasks.clone(), 0);
            while !rest.is_empty() {
                let before = rest.len();
                match self.submit(stage, &rest, attempt > 1)? {
                    Ok((job, size)) => {
                        let array = describe(stage, &Vec::from_iter(rest.drain(..size)));
                        let again = format!(", attempt {attempt} of {ATTEMPTS}");
                        let again = if attempt > 1 { &again } else { "" };
                        bar.suspend(|| note(format!("job {job} runs {array}{again}")));
                        self.wait(&bar, all - rest.len())?;
                    }
                    Err(error) if failures == MOST_RETRIES => {
                        bail!("{error:#}; {}", self.what_is_kept())
                    }
                    Err(error) => {
                        if failures == 0 {
                            bar.suspend(|| note(format!("{error:#}; trying again")));
                        }
                        self.interrupt.sleep(slurm::pause_after(failures));
                        // The controller may have taken the job, and only its answer been lost.
                        self.wait(&bar, all - rest.len())?;
                        rest.retain(is_open);
                    }
                }
                failures = if rest.len() < before { 0 } else { failures + 1 };
            }
            tasks.retain(is_open);
        }
        let failure = |&task: &u32| match job_folder.state(stage, task) {
            State::Failed(why) => Some((task, why)),
            State::Done | State::JudgeErrors => None,
        };
        let (failed, reasons): (Vec<_>, Vec<_>) = tasks.iter().filter_map(failure).unzip();
        let Some(why) = reasons.first() else { return Ok(()) };
        let nodes = Vec::from_iter(self.failed_on.iter().map(String::as_str)).join(", ");
        let nodes = if nodes.is_empty() { nodes } else { format!(" (on {nodes})") };
        let what = describe(stage, &failed);
        bail!("{what} failed {ATTEMPTS} times{nodes}: {why}; {}", self.what_is_kept())
    }

    /// Submits as many of the first tasks as the cluster takes. Gives the job and how many, or
    /// a refusal that may pass.
    fn submit(
        &mut self,
        stage: Stage<'_>,
        tasks: &[u32],
        is_retry: bool,
    ) -> Result<Result<(String, usize)>> {
        let slurm = &self.request.slurm;
        // A broken node fails fast, so it is idle and would get every retry.
        let suspects = self.failed_on.difference(&self.succeeded_on).filter(|_| is_retry);
        let mut suspects: Vec<_> = suspects.map(String::as_str).collect();
        loop {
            let size = tasks.len().min(self.largest_array);
            let options = match stage {
                Stage::Shard => slurm.avoiding(&suspects),
                Stage::Recheck { node, .. } => slurm.for_recheck(node),
            };
            let array = self.job_folder.prepare(stage, &tasks[..size])?;
            match slurm.submit(&self.job_folder.job_name(), &options, &array) {
                Ok(job) => return Ok(Ok((job, size))),
                Err(error) if slurm::is_over_quota(&error) => {
                    if size == 1 {
                        // Other jobs fill the quota, and more room may come when they end.
                        self.largest_array = slurm.largest_array;
                        return Ok(Err(error));
                    }
                    self.largest_array = size / 2;
                }
                Err(error) if slurm::is_passing(&error) => return Ok(Err(error)),
                Err(_) if !suspects.is_empty() => suspects.clear(),
                Err(error) => {
                    bail!("{error:#}; fix --sbatch if it is at fault; {}", self.what_is_kept())
                }
            }
        }
    }

    /// Waits until none of our jobs is left, by when `ended` tasks will have ended.
    fn wait(&mut self, bar: &Bar, ended: usize) -> Result<()> {
        let (SlurmRequest { slurm, note, .. }, name) = (self.request, self.job_folder.job_name());
        let (mut pause, mut failed_looks) = (FIRST_PAUSE, 0);
        let mut told = HashSet::new();
        loop {
            if self.interrupt.has_come() {
                slurm.cancel(&name)?;
                bail!("interrupted, and the jobs are cancelled; {}", self.what_is_kept());
            }
            match slurm.queue(&name) {
                Ok(mut queue) => {
                    self.failed_on.append(&mut queue.failed_on);
                    self.succeeded_on.append(&mut queue.succeeded_on);
                    if queue.unfinished() == 0 {
                        return Ok(());
                    }
                    failed_looks = 0;
                    let state =
                        format!("ended, {} running, {} waiting", queue.running, queue.waiting);
                    bar.show(ended.saturating_sub(queue.unfinished()), state);
                    for reason in queue.obstacles.into_iter().filter(|it| told.insert(it.clone())) {
                        bar.suspend(|| note(format!("Slurm holds tasks back: {reason}")));
                    }
                }
                Err(_) if failed_looks < MOST_RETRIES => failed_looks += 1,
                Err(error) => bail!("{error:#}; the jobs go on; {}", self.what_is_kept()),
            }
            self.interrupt.sleep(pause);
            pause = LONGEST_PAUSE.min(pause.mul_f32(if failed_looks > 0 { 1.6 } else { 1.1 }));
        }
    }

    fn what_is_kept(&self) -> String {
        let folder = shown(&self.job_folder.folder);
        format!("finished work is kept in {folder}, and the same command resumes")
    }
}

fn describe(stage: Stage<'_>, tasks: &[u32]) -> String {
    match stage {
        Stage::Shard if tasks.len() > 20 => counted(tasks.len(), "shard"),
        Stage::Shard => shard::named(tasks),
        Stage::Recheck { submissions, .. } => {
            format!("the recheck of {}", counted(submissions, "submission"))
        }
    }
}
