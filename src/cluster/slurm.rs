//! Slurm's own commands.

use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

const COMMANDS: [&str; 4] = ["sbatch", "squeue", "scancel", "scontrol"];

/// Why a task may wait on a cluster that is merely busy.
const USUAL_REASONS: [&str; 4] = ["None", "Priority", "Resources", "JobArrayTaskLimit"];

/// How a task ends for a reason that says nothing of its node.
const OTHER_ENDINGS: [&str; 6] =
    ["CANCELLED", "DEADLINE", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"];

/// What Slurm's commands say while the controller is busy, restarts or hands over to its backup.
const PASSING_FAULTS: [&str; 10] = [
    "timed out",
    "Unable to contact slurm controller",
    "Zero Bytes were transmitted",
    "Communication connection failure",
    "Message send failure",
    "Message receive failure",
    "Unexpected missing socket",
    "standby mode",
    "Rate limit exceeded",
    "temporarily",
];

/// How often in a row a command may fail for a cause that passes.
pub(super) const MOST_RETRIES: u32 = 10;
/// Pauses between commands grow to this, to spare the controller.
pub(super) const LONGEST_PAUSE: Duration = Duration::from_secs(15);
pub(super) const FIRST_PAUSE: Duration = Duration::from_millis(250);

pub(crate) struct Slurm {
    /// The user's options for `sbatch`.
    options: Vec<String>,
    /// Those that follow them for the recheck.
    recheck_options: Vec<String>,
    pub(super) largest_array: usize,
}

/// A job array, whose task number K runs `script` on the K-th of `arguments`.
pub(super) struct Array {
    pub(super) script: PathBuf,
    pub(super) arguments: Vec<String>,
    /// Where the tasks start, and where Slurm puts what they print.
    pub(super) folder: PathBuf,
}

/// The tasks of one name. Slurm forgets one some minutes after it has ended.
#[derive(Default)]
pub(super) struct JobQueue {
    pub(super) running: usize,
    pub(super) waiting: usize,
    /// Reasons for waiting that may need the user.
    pub(super) obstacles: BTreeSet<String>,
    /// Names of nodes.
    pub(super) failed_on: BTreeSet<String>,
    pub(super) succeeded_on: BTreeSet<String>,
}

impl JobQueue {
    pub(super) fn unfinished(&self) -> usize {
        self.running + self.waiting
    }
}

impl Slurm {
    pub(crate) fn find(options: &[String], recheck_options: &[String]) -> Result<Self> {
        let (options, recheck_options) = (split(options)?, split(recheck_options)?);
        for name in COMMANDS {
            which::which(name).ok().with_context(|| {
                format!(
                    "expected Slurm's `{name}` on the PATH, found none; run this on a login node, \
                     or leave out --on to grade here"
                )
            })?;
        }
        let [for_sbatch, for_all] = ["SBATCH_CLUSTERS", "SLURM_CLUSTERS"].map(std::env::var_os);
        ensure!(
            for_sbatch.as_ref().is_none_or(|name| name.is_empty()) || for_sbatch == for_all,
            "only sbatch would learn of the cluster in SBATCH_CLUSTERS; name it in SLURM_CLUSTERS instead"
        );
        let configuration = with_retries(|| ask(command("scontrol").args(["show", "config"])))?;
        let largest_array = largest_array(&configuration)?;
        Ok(Self { options, recheck_options, largest_array })
    }

    /// The options that keep a job off these nodes, and off those that the user excludes.
    pub(super) fn avoiding(&self, nodes: &[&str]) -> Vec<String> {
        let all = nodes.iter().copied().chain(value_of(&self.options, "-x", "--exclude"));
        let option = format!("--exclude={}", Vec::from_iter(all).join(","));
        if nodes.is_empty() { Vec::new() } else { vec![option] }
    }

    /// The options that put the recheck on `node`, unless the user says where.
    pub(super) fn for_recheck(&self, node: &str) -> Vec<String> {
        let placing = [
            ("-w", "--nodelist"),
            ("-x", "--exclude"),
            ("-p", "--partition"),
            ("-C", "--constraint"),
        ];
        let is_placed = placing
            .iter()
            .any(|(short, long)| value_of(&self.recheck_options, short, long).is_some());
        let choice = (!is_placed).then(|| format!("--nodelist={node}"));
        self.recheck_options.iter().cloned().chain(choice).collect()
    }

    /// Gives the job's number.
    pub(super) fn submit(&self, name: &str, options: &[String], array: &Array) -> Result<String> {
        let mut sbatch = command("sbatch");
        // The last of an option counts. Slurm would requeue a pre-empted task without end.
        sbatch.args(&self.options).args(options);
        sbatch.args(["--parsable", "--no-requeue", "--nodes=1", "--ntasks=1"]);
        sbatch.arg(format!("--job-name={name}"));
        sbatch.arg(format!("--array=0-{}", array.arguments.len() - 1));
        // Relative to the folder, so that a `%` in its path is not taken for a pattern.
        sbatch.args(["--output=job-%A-%a.log", "--error=job-%A-%a.log", "--chdir"]);
        sbatch.args([&array.folder, &array.script]).args(&array.arguments);
        let printed = ask(&mut sbatch)?;
        let number = printed.lines().filter_map(|line| line.split(';').next()).next_back();
        let number = number.filter(|number| number.parse::<u64>().is_ok()).map(Into::into);
        number.with_context(|| format!("expected a job's number from sbatch, found {printed:?}"))
    }

    pub(super) fn queue(&self, name: &str) -> Result<JobQueue> {
        let listing = ["--noheader", "--all", "--array", "--states=all", "--format=%T|%N|%r"];
        let mut queue = JobQueue::default();
        for line in ask(own_jobs("squeue", name).args(listing))?.lines() {
            match line.splitn(3, '|').collect::<Vec<_>>()[..] {
                ["PENDING", _, reason] => {
                    queue.waiting += 1;
                    queue
                        .obstacles
                        .extend((!USUAL_REASONS.contains(&reason)).then(|| reason.into()));
                }
                ["COMPLETED", node, _] => drop(queue.succeeded_on.insert(node.into())),
                ["FAILED" | "NODE_FAIL" | "BOOT_FAIL", node, _] => {
                    queue.failed_on.extend((!node.is_empty()).then(|| node.into()));
                }
                [state, _, _] if !OTHER_ENDINGS.contains(&state) => queue.running += 1,
                _ => {}
            }
        }
        Ok(queue)
    }

    pub(super) fn cancel(&self, name: &str) -> Result<()> {
        let cancelled = with_retries(|| ask(&mut own_jobs("scancel", name))).map(drop);
        cancelled.with_context(|| format!("the jobs named {name} may still run"))
    }
}

pub(super) fn is_passing(error: &anyhow::Error) -> bool {
    PASSING_FAULTS.iter().any(|fault| error.to_string().contains(fault))
}

/// The name of each limit on the number of submitted jobs has these words, whether it is a
/// user's, an account's or a group's.
pub(super) fn is_over_quota(error: &anyhow::Error) -> bool {
    error.to_string().contains("SubmitJob")
}

pub(super) fn pause_after(failures: u32) -> Duration {
    LONGEST_PAUSE.min(FIRST_PAUSE.mul_f32(1.6f32.powi(failures as i32)))
}

/// For a command that may be given twice.
pub(super) fn with_retries<T>(command: impl Fn() -> Result<T>) -> Result<T> {
    for failures in 0..MOST_RETRIES {
        match command() {
            Err(error) if is_passing(&error) => std::thread::sleep(pause_after(failures)),
            other => return other,
        }
    }
    command()
}

/// Each of `texts` may hold several options, as a shell would split it.
fn split(texts: &[String]) -> Result<Vec<String>> {
    let split = |text: &String| {
        shlex::split(text).with_context(|| format!("a quote is left open in {text:?}"))
    };
    let options = texts.iter().map(split).collect::<Result<Vec<_>>>()?.concat();
    if let Some(word) = options.first().filter(|word| !word.starts_with('-')) {
        bail!("expected options of sbatch, such as --partition=short, found {word:?}");
    }
    // It may follow options that take no value, as in `-vM`.
    let is_short = |word: &String| {
        word.strip_prefix('-').is_some_and(|letters| {
            letters.trim_start_matches(['H', 'O', 'Q', 's', 'v', 'W']).starts_with('M')
        })
    };
    let is_long =
        |word: &String| matches!(word.split('=').next(), Some("--cluster" | "--clusters"));
    ensure!(
        !options.iter().any(|word| is_short(word) || is_long(word)),
        "only sbatch would learn of that cluster; name it in SLURM_CLUSTERS instead"
    );
    Ok(options)
}

/// The last value that an option is given.
fn value_of<'a>(words: &'a [String], short: &str, long: &str) -> Option<&'a str> {
    words.iter().enumerate().rev().find_map(|(at, word)| match word == short || word == long {
        true => words.get(at + 1).map(String::as_str),
        false => word.strip_prefix(short).or_else(|| word.strip_prefix(long)?.strip_prefix('=')),
    })
}

/// An array's indices must lie below `MaxArraySize`, and the scheduler may allow fewer tasks.
fn largest_array(configuration: &str) -> Result<usize> {
    let value = |key: &str| {
        let rest = configuration.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|symbol: char| !symbol.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    match ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(value).min() {
        Some(0) => bail!("this cluster allows no job arrays; submit `grade --shard I/N` yourself"),
        Some(size) => Ok(size),
        None => bail!("expected MaxArraySize from `scontrol show config`, found none"),
    }
}

fn command(name: &str) -> Command {
    let mut command = Command::new(name);
    // Ctrl-C must not cut `sbatch` short, or its job could appear after the others are cancelled.
    command.process_group(0).stdin(Stdio::null());
    // It would hold `sbatch` until the job ends, and make a failed task a refusal.
    command.env_remove("SBATCH_WAIT");
    // These would hide jobs from us, or hand this process's own allocation down to the tasks.
    let prefixes = ["SQUEUE_", "SCANCEL_", "SLURM_CPUS_"].map(str::as_bytes);
    for (variable, _) in std::env::vars_os() {
        if prefixes.iter().any(|prefix| variable.as_encoded_bytes().starts_with(prefix)) {
            command.env_remove(variable);
        }
    }
    command
}

fn own_jobs(program: &str, name: &str) -> Command {
    let mut command = command(program);
    let user = rustix::process::getuid().as_raw();
    command.args([format!("--user={user}"), format!("--name={name}")]);
    command
}

/// What a command prints, if it succeeds.
fn ask(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    let printed = String::from_utf8_lossy(&output.stderr);
    let printed: Vec<_> = printed.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    ensure!(output.status.success(), "{name} refused ({})", printed.join("; "));
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_placing_joins_or_yields_to_the_users() {
        let slurm = |options: &str, recheck: &str| {
            let [options, recheck_options] =
                [options, recheck].map(|it| split(&[it.into()]).unwrap());
            Slurm { options, recheck_options, largest_array: 1 }
        };
        for options in ["-x n[1-2]", "-xn[1-2]", "--exclude=a --exclude n[1-2] --exclusive"] {
            assert_eq!(slurm(options, "").avoiding(&["b", "c"]), ["--exclude=b,c,n[1-2]"]);
            assert!(slurm(options, "").avoiding(&[]).is_empty());
        }
        assert_eq!(slurm("-p a", "-t9").for_recheck("n"), ["-t9", "--nodelist=n"]);
        assert_eq!(slurm("", "--partition=b").for_recheck("n"), ["--partition=b"]);
    }

    #[test]
    fn the_smaller_limit_on_arrays_counts() {
        let size = "MaxArraySize            = 1001\nMaxJobCount = 5\n";
        assert_eq!(largest_array(size).unwrap(), 1001);
        let tasks = format!("{size}SchedulerParameters = defer,max_array_tasks=40,bf_window=9\n");
        assert_eq!(largest_array(&tasks).unwrap(), 40);
        assert!(largest_array("MaxArraySize = 0\n").is_err() && largest_array("").is_err());
    }
}
