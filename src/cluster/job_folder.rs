//! The shared folder of one grading: this program, the tasks' scripts, their results and their logs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, TryLockError};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::SlurmRequest;
use super::slurm::Array;
use crate::diagnostic::shown;
use crate::files::{self, Digest, io_error};
use crate::judge::grading::Grading;
use crate::judge::store;
use crate::judge::terms::Terms;

const PROGRAM: &str = "caseforge";
const LOCK: &str = "lock";
/// It says which grading the folder is for.
const LABEL: &str = "label";
const SUBMISSION_LIST: &str = "submissions.json";
const MERGED: &str = "merged";
const RECHECK: &str = "recheck";

#[derive(Clone, Copy)]
pub(super) enum Stage<'a> {
    Shard,
    /// One task, after the shards.
    Recheck {
        node: &'a str,
        submissions: usize,
    },
}

pub(super) enum State {
    Done,
    JudgeErrors,
    /// There are no results that fit, and this is why.
    Failed(String),
}

pub(super) struct JobFolder {
    pub(super) folder: PathBuf,
    label: String,
    shards: u32,
    options: Vec<OsString>,
    fresh: bool,
    lock: File,
}

impl JobFolder {
    pub(super) fn open(request: &SlurmRequest<'_>, terms: &Terms, shards: u32) -> Result<Self> {
        let folder = std::path::absolute(request.folder)?.join("caseforge-slurm");
        files::create_folder(&folder)?;
        let path = folder.join(LOCK);
        let lock = File::create(&path).map_err(|error| io_error("write", &path, &error))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("a grading is being run already, in {}; wait for it", shown(&folder));
        }
        let (options, fresh) = (request.options.clone(), request.context.fresh);
        let label = format!("format 1, terms {}, shards {shards}, fresh {fresh}\n", terms.name());
        Ok(Self { folder, label, shards, options, fresh, lock })
    }

    /// Whether the work in it is for this grading, and not for other data, limits or submissions.
    pub(super) fn is_ours(&self) -> bool {
        fs::read_to_string(self.folder.join(LABEL)).is_ok_and(|label| label == self.label)
    }

    /// Puts in what every task needs. No task may be running.
    pub(super) fn furnish(&self, grading: &Grading<'_>) -> Result<()> {
        if !self.is_ours() {
            self.clear()?;
            files::write(&self.folder.join(LABEL), self.label.as_bytes())?;
        }
        let _ = fs::remove_dir_all(self.merged());
        grading.save_list(&self.folder.join(SUBMISSION_LIST))?;
        // The nodes may not see where it is installed.
        let program = self.folder.join(PROGRAM);
        files::write(&program, &files::read(&std::env::current_exe()?)?)?;
        let readable = program.metadata()?.permissions().mode() & 0o444;
        fs::set_permissions(&program, fs::Permissions::from_mode(readable | readable >> 2))
            .map_err(|error| io_error("write", &program, &error))
    }

    /// Removes what gradings put here, but for the lock.
    fn clear(&self) -> Result<()> {
        let is_own = |name: &str| {
            let name = name.replace(|symbol: char| symbol.is_ascii_digit(), "");
            let stage = ["shard", RECHECK].iter().find_map(|word| name.strip_prefix(word));
            [PROGRAM, LABEL, SUBMISSION_LIST, MERGED, "cache", "job--.log"].contains(&&*name)
                || matches!(stage, Some("-" | "-.log" | ".sh"))
        };
        for entry in fs::read_dir(&self.folder)?.flatten() {
            if entry.file_name().to_str().is_some_and(is_own) {
                let path = entry.path();
                files::remove_whole(&path).map_err(|error| io_error("remove", &path, &error))?;
            }
        }
        Ok(())
    }

    /// By this name a later run finds the jobs.
    pub(super) fn job_name(&self) -> String {
        let real = self.folder.canonicalize().unwrap_or_else(|_| self.folder.clone());
        let sum = Digest::of(real.as_os_str().as_encoded_bytes()).to_string();
        format!("caseforge-{}", &sum[..12])
    }

    pub(super) fn results(&self, stage: Stage<'_>, task: u32) -> PathBuf {
        self.folder.join(format!("{}-{task}", stage.word()))
    }

    fn log(&self, stage: Stage<'_>, task: u32) -> PathBuf {
        self.results(stage, task).with_added_extension("log")
    }

    /// What the recheck starts from.
    pub(super) fn merged(&self) -> PathBuf {
        self.folder.join(MERGED)
    }

    pub(super) fn prepare(&self, stage: Stage<'_>, tasks: &[u32]) -> Result<Array> {
        self.forget_recheck();
        for &task in tasks {
            // Damaged results would be in the way of new ones.
            let _ = fs::remove_dir_all(self.results(stage, task));
            let _ = fs::remove_file(self.log(stage, task));
        }
        let script = self.folder.join(stage.word()).with_extension("sh");
        files::write(&script, &self.script(stage)?)?;
        let arguments = tasks.iter().map(u32::to_string).collect();
        Ok(Array { script, arguments, folder: self.folder.clone() })
    }

    /// Tasks start where the user stands, so that their paths mean the same and read the same.
    fn script(&self, stage: Stage<'_>) -> Result<Vec<u8>> {
        let quoted = |word: &OsStr| shlex::bytes::try_quote(word.as_encoded_bytes()).map(Vec::from);
        let here = std::env::current_dir().context("cannot find the current folder")?;
        let mut script = b"#!/bin/sh\n".to_vec();
        for (name, path) in [("shared=", &self.folder), ("start=", &here)] {
            script.extend([name.as_bytes(), &quoted(path.as_os_str())?, b"\n"].concat());
        }
        let work = match stage {
            Stage::Shard => format!(r#"--shard "$1/{}""#, self.shards),
            Stage::Recheck { .. } => format!(r#"--recheck "$shared/{MERGED}""#),
        };
        // Unlike `--fresh`, an empty cache lets a task that is submitted again go on.
        if self.fresh {
            script.extend(b"export CASEFORGE_CACHE_DIR=\"$shared/cache\"\n");
        }
        let word = stage.word();
        script.extend(
            format!(
                r#"shift "$SLURM_ARRAY_TASK_ID"
exec >/dev/null 2>"$shared/{word}-$1.log"
cd "$start" || exit 2
exec "$shared/{PROGRAM}" grade {work} --submission-list "$shared/{SUBMISSION_LIST}" --results "$shared/{word}-$1" \
  --jobs "${{SLURM_CPUS_PER_TASK:-${{SLURM_CPUS_ON_NODE:-1}}}}" --quiet --color never \
 "#
            )
            .bytes(),
        );
        for option in &self.options {
            script.push(b' ');
            script.extend(quoted(option)?);
        }
        script.push(b'\n');
        Ok(script)
    }

    pub(super) fn state(&self, stage: Stage<'_>, task: u32) -> State {
        // Opening a folder makes an NFS client forget that a file in it was missing.
        let results = self.results(stage, task);
        [&self.folder, &results].into_iter().for_each(|folder| drop(fs::read_dir(folder)));
        match store::load_if_present(&results) {
            Ok(Some(results)) if results.are_complete() => State::Done,
            Ok(Some(_)) => State::JudgeErrors,
            Ok(None) => State::Failed(self.failure_in_log(stage, task)),
            Err(error) => State::Failed(format!("{error:#}")),
        }
    }

    fn failure_in_log(&self, stage: Stage<'_>, task: u32) -> String {
        let log = self.log(stage, task);
        let Ok(printed) = files::read(&log) else {
            return format!(
                "no task got as far as writing {}; put --results on a file system that every \
                 node can write to, and see that nobody cancels the jobs",
                shown(&log)
            );
        };
        match String::from_utf8_lossy(&printed).lines().find(|line| !line.trim().is_empty()) {
            Some(line) => format!(
                "{} says `{line}`; the nodes must see the current folder, the problem and the \
                 submissions under the same paths, and unchanged",
                shown(&log)
            ),
            None => "a task was killed, perhaps at a limit of time or memory that --sbatch can \
                     raise; Slurm's own words are in job-*.log"
                .into(),
        }
    }

    /// A recheck holds only for the shards' results that it was made from.
    pub(super) fn forget_recheck(&self) {
        let _ = fs::remove_dir_all(self.folder.join(format!("{RECHECK}-1")));
    }

    pub(super) fn remove(self) {
        let _ = self.clear();
        // On NFS, a file that is still open would keep its folder.
        drop(self.lock);
        let _ = fs::remove_file(self.folder.join(LOCK)).and_then(|()| fs::remove_dir(self.folder));
    }
}

impl Stage<'_> {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Shard => "shard",
            Self::Recheck { .. } => RECHECK,
        }
    }
}
