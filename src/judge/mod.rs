//! Verdicts, stored results, and the grading that yields them.

pub(crate) mod baseline;
pub(crate) mod case_judge;
mod cases;
pub(crate) mod excerpt;
mod foreign;
pub(crate) mod grading;
pub(crate) mod identity;
pub(crate) mod merge;
mod outputs;
pub(crate) mod own_solutions;
pub(crate) mod pinned;
pub(crate) mod results;
mod scoring;
pub(crate) mod shard;
mod stderr_excerpt;
pub(crate) mod store;
mod submission_judge;
mod submission_list;
mod submission_parts;
pub(crate) mod submissions;
pub(crate) mod suite;
pub(crate) mod terms;
mod verdicts_only;

use std::sync::LazyLock;

/// This machine's name; in a Slurm job, the node's.
fn host() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let own = |_| rustix::system::uname().nodename().to_string_lossy().into();
        std::env::var("SLURMD_NODENAME").unwrap_or_else(own)
    });
    &NAME
}
