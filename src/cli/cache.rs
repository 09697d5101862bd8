use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::{Exit, Global};
use crate::cache::Cache;
use crate::diagnostic::{shown, stored_path};
use crate::report::terminal::{safe, table};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge cache
  caseforge cache --clear

CASEFORGE_CACHE_DIR names its folder, and CASEFORGE_CACHE_LIMIT its size, as in 20GiB.")]
pub(super) struct Arguments {
    /// First remove all that no running command is using
    #[arg(long)]
    clear: bool,
}

fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let cache = Cache::get()?;
        let (removed, kinds) = (self.clear.then(|| cache.clear()), cache.usage());
        let bytes: u64 = kinds.iter().map(|(_, usage)| usage.bytes).sum();
        let by_name: std::collections::BTreeMap<_, _> =
            kinds.iter().map(|it| (&it.0, &it.1)).collect();
        let body = json!({
            "path": stored_path(cache.root()),
            "bytes": bytes,
            "limit_bytes": cache.limit.0,
            "kinds": by_name,
            "removed": removed,
        });
        global.report(true, body, |out| {
            if !kinds.is_empty() && !global.quiet {
                let rows = kinds.iter().map(|(kind, usage)| {
                    [safe(kind), usage.entry_count.to_string(), mebibytes(usage.bytes)]
                });
                table(out, "", ["kind", "entries", "size"], rows)?;
                writeln!(out)?;
            }
            removed.iter().try_for_each(|it| writeln!(out, "removed {}", mebibytes(it.bytes)))?;
            writeln!(
                out,
                "{}: {} of at most {}",
                shown(cache.root()),
                mebibytes(bytes),
                mebibytes(cache.limit.0)
            )
        })
    }
}
