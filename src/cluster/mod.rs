//! Grades on a Slurm cluster.
//!
//! Each task is this program with `--shard`, and one last task is this program with `--recheck`.
//! What is done shows in the shared folder and what is under way in Slurm's queue, so there is no
//! other state to lose: any run of the same command takes the work up where it stands.

mod driver;
mod interrupt;
mod job_folder;
mod recheck_node;
mod slurm;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::judge::grading::Grading;
use crate::judge::merge::merge;
use crate::judge::results::Results;
use crate::judge::store::{self, Destination};
use crate::run::Context;
use driver::Driver;
use job_folder::{JobFolder, Stage};
pub(crate) use slurm::Slurm;

/// Unless the user says otherwise, a shard has this many sources, up to that many shards.
const SOURCES_PER_SHARD: usize = 50;
const USUAL_MOST_SHARDS: usize = 200;

pub(crate) struct SlurmRequest<'a> {
    pub(crate) slurm: &'a Slurm,
    /// The results folder, which every node must see.
    pub(crate) folder: &'a Path,
    pub(crate) shards: Option<u32>,
    /// The options of `grade` that give the same grading in a task.
    pub(crate) options: Vec<OsString>,
    pub(crate) context: &'a Context,
    /// Tells the user what was submitted, and what went wrong on the way.
    pub(crate) note: &'a dyn Fn(String),
}

/// `save` stores the results, after which the shards are no longer needed.
pub(crate) fn grade(
    grading: &Grading<'_>,
    request: &SlurmRequest<'_>,
    save: impl FnOnce(&Results) -> Result<()>,
) -> Result<Results> {
    let sources = grading.distinct_sources();
    let usual = sources.div_ceil(SOURCES_PER_SHARD).min(USUAL_MOST_SHARDS);
    let shards = request.shards.map_or(usual, |count| sources.min(count as usize)) as u32;
    let job_folder = JobFolder::open(request, &grading.terms, shards)?;
    let mut driver = Driver::new(request, &job_folder)?;
    driver.take_over(job_folder.is_ours())?;
    job_folder.furnish(grading)?;

    driver.finish(Stage::Shard, (1..=shards).collect())?;
    let folders: Vec<_> =
        (1..=shards).map(|index| job_folder.results(Stage::Shard, index)).collect();
    let mut results = merge(&folders)?;
    let submissions = results.submissions.iter().filter(|it| it.is_doubtful()).count();
    if let Some(node) = recheck_node::choose(&results.submissions).filter(|_| submissions > 0) {
        let stage = Stage::Recheck { node: &String::from(node), submissions };
        Destination::prepare(&job_folder.merged(), &results, None)?.save(&results)?;
        drop(results);
        driver.finish(stage, vec![1])?;
        results = store::load(&job_folder.results(stage, 1))?;
    }
    drop(driver);
    // A task knows of no other problem.
    results.column = grading.setup.suite.column.clone();
    save(&results)?;
    // With judge errors, the next run tries their shards again.
    if results.are_complete() {
        job_folder.remove()
    } else {
        job_folder.forget_recheck()
    }
    Ok(results)
}
