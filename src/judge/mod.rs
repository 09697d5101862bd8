//! Verdicts, stored results, and the grading that yields them.

pub(crate) mod baseline;
mod cases;
mod foreign;
mod grader;
pub(crate) mod grading;
pub(crate) mod identity;
mod last_words;
pub(crate) mod merge;
pub(crate) mod own_solutions;
mod pinned;
pub(crate) mod results;
mod roster;
mod scoring;
pub(crate) mod shard;
pub(crate) mod store;
pub(crate) mod submissions;
pub(crate) mod suite;
pub(crate) mod terms;
pub(crate) mod tokens;
pub(crate) mod trial;

use std::sync::LazyLock;

/// This machine's name; in a Slurm job, the node's.
fn host() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let own = |_| rustix::system::uname().nodename().to_string_lossy().into();
        std::env::var("SLURMD_NODENAME").unwrap_or_else(own)
    });
    &NAME
}
