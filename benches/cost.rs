//! What it costs to choose and generate the default plan, for each spec of `../shared/specs`.
//!
//! Prints the table of `docs/performance.md`, and fails if a target is missed. The figures include
//! a reference that only adds up its input, and compiling it. Arguments name some of the specs.

mod support;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use support::{Job, Targets};

const MAX_CPU: Duration = Duration::from_secs(10);
const MAX_MEGABYTES: f64 = 500.0;

/// Its answer depends on the input, as the plan searches less where all answers agree.
const REFERENCE: &str = r#"#include <stdio.h>
int main(void) {
  static unsigned char bytes[1 << 16];
  unsigned sum = 0;
  for (size_t count; (count = fread(bytes, 1, sizeof bytes, stdin)) > 0;)
    for (size_t at = 0; at < count; at++) sum += bytes[at];
  printf("%u\n", sum);
}
"#;

fn main() -> Result<()> {
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/specs");
    let mut specs =
        support::entries(&folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let stem = |spec: &Path| spec.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    specs.retain(|spec| named.is_empty() || named.contains(&stem(spec)));
    ensure!(!specs.is_empty(), "{} has no such spec", folder.display());

    let _scratch = support::enter_scratch()?;
    let mut targets = Targets::default();
    println!(
        "| Spec | Cases | Inputs, MB | CPU, s | Memory, MB | {MAX_CPU:?}, {MAX_MEGABYTES} MB |"
    );
    println!("|---|--:|--:|--:|--:|---|");
    for spec in specs {
        ["problem", support::CACHE].into_iter().try_for_each(|it| support::remove(it.as_ref()))?;
        support::write_problem("problem", &fs::read_to_string(&spec)?)?;
        support::write("problem/solutions/accepted/sum.c", REFERENCE)?;
        let usage = Job::caseforge("gen problem --jobs 2").run()?;
        let sizes = input_sizes("problem/data")?;
        println!(
            "| {} | {} | {:.0} | {:.1} | {:.0} | {} |",
            stem(&spec),
            sizes.len(),
            sizes.iter().sum::<u64>() as f64 / 1e6,
            usage.cpu.as_secs_f64(),
            usage.megabytes,
            targets.verdict(usage.cpu < MAX_CPU && usage.megabytes < MAX_MEGABYTES)
        );
    }
    targets.finish()
}

fn input_sizes(folder: &str) -> Result<Vec<u64>> {
    let mut sizes = Vec::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.path().extension().is_some_and(|it| it == "in") {
            sizes.push(entry.metadata()?.len());
        }
    }
    Ok(sizes)
}
