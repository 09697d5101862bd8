//! What the benchmarks share. Each works in a scratch folder of its own.
#![allow(dead_code, unused_imports, reason = "each benchmark uses its own part")]

pub(crate) mod doubling;
mod job;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::TempDir;

pub(crate) use job::{Job, Usage, last_log};

/// caseforge's cache, in the scratch folder.
pub(crate) const CACHE: &str = "cache";

const ROUNDS: usize = 31;
/// A job that has taken this long in all is not run again.
const PATIENCE: Duration = Duration::from_secs(8);

pub(crate) fn enter_scratch() -> Result<TempDir> {
    let scratch = tempfile::tempdir()?;
    std::env::set_current_dir(&scratch)?;
    Ok(scratch)
}

/// Each job's median usage. They take turns, so that a change in the machine's load falls on all.
pub(crate) fn medians<'a>(jobs: impl IntoIterator<Item = &'a mut Job>) -> Result<Vec<Usage>> {
    let mut jobs: Vec<_> = jobs.into_iter().map(|job| (job, Vec::<Usage>::new())).collect();
    for _ in 0..ROUNDS {
        for (job, runs) in &mut jobs {
            if runs.iter().map(|run| run.wall).sum::<Duration>() < PATIENCE {
                runs.push(job.run()?);
            }
        }
    }
    let summary = |runs: &[Usage]| {
        let median = |time: fn(&Usage) -> Duration| {
            *runs.iter().map(time).collect::<Vec<_>>().select_nth_unstable(runs.len() / 2).1
        };
        let megabytes = runs.iter().map(|run| run.megabytes).fold(0.0, f64::max);
        Usage { cpu: median(|run| run.cpu), wall: median(|run| run.wall), megabytes }
    };
    Ok(jobs.iter().map(|(_, runs)| summary(runs)).collect())
}

pub(crate) fn milliseconds(time: Duration) -> String {
    let time = time.as_secs_f64() * 1e3;
    format!("{time:.places$}", places = usize::from(time < 100.0))
}

/// Writes the problems `array` and `tree`, of at most `size` elements.
pub(crate) fn write_problems(size: u32) -> Result<()> {
    for (name, body) in [
        ("array", "line a[n]: -1e9..1e9"),
        ("tree", "lines n-1 { u: 1..n, v: 1..n }\nrequire tree(n, u, v)"),
    ] {
        write_problem(name, &format!("line n: 2..{size}\n{body}\n"))?;
    }
    Ok(())
}

pub(crate) fn write_problem(name: &str, spec: &str) -> Result<()> {
    write(format!("{name}/problem.toml"), &format!("format = 1\nname = \"{name}\"\n"))?;
    write(format!("{name}/input.spec"), spec)
}

/// What a folder holds, in order.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

pub(crate) fn write(path: impl AsRef<Path>, text: &str) -> Result<()> {
    path.as_ref().parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(fs::write(path, text)?)
}

pub(crate) fn remove(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => Ok(other?),
    }
}

/// Counts the targets that were missed, and words each verdict.
#[derive(Default)]
pub(crate) struct Targets {
    missed: usize,
}

impl Targets {
    pub(crate) fn verdict(&mut self, met: bool) -> &'static str {
        self.missed += usize::from(!met);
        if met { "met" } else { "MISSED" }
    }

    pub(crate) fn finish(self) -> Result<()> {
        ensure!(self.missed == 0, "targets missed: {}", self.missed);
        println!("\nEvery target is met.");
        Ok(())
    }
}
