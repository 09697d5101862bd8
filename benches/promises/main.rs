//! The time to generate and validate one full-size input under each kind of promise.
//!
//! Each `.spec` here names its recipe in a comment. Those in `held-out/` were written by a model
//! that had not seen the generator, and nothing is tuned on them.
//!
//! Prints the table of `docs/performance.md`, and fails if a target is missed.

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use support::{Job, Targets};

const TARGET: Duration = Duration::from_secs(1);
const SEEDS: usize = 5;

fn main() -> Result<()> {
    let _scratch = support::enter_scratch()?;
    let mut targets = Targets::default();
    println!("| Spec | Median ms | Slowest ms | Peak MB | Under 1 s |");
    println!("|---|--:|--:|--:|---|");
    for folder in ["tuned", "held-out"] {
        let specs = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/promises").join(folder);
        for entry in walkdir::WalkDir::new(specs).min_depth(1).sort_by_file_name() {
            let path = entry?.into_path();
            let name = format!("{folder}/{}", path.file_stem().unwrap_or_default().display());
            match measure(&fs::read_to_string(&path)?) {
                Ok((times, megabytes)) => {
                    let verdict = targets.verdict(times[SEEDS - 1] < TARGET);
                    let [median, slowest] = [SEEDS / 2, SEEDS - 1].map(|at| times[at].as_millis());
                    println!("| {name} | {median} | {slowest} | {megabytes:.0} | {verdict} |");
                }
                Err(error) => {
                    eprintln!("{name}: {error:#}");
                    println!("| {name} | gave up | | | {} |", targets.verdict(false));
                }
            }
        }
    }
    targets.finish()
}

/// The sorted times of `gen`, which validates what it makes, and its peak memory.
fn measure(spec: &str) -> Result<(Vec<Duration>, f64)> {
    let recipe = spec.lines().find_map(|line| line.strip_prefix("# recipe: "));
    let recipe = recipe.context("expected a line `# recipe: …`")?;
    support::write("problem/problem.toml", "format = 1\nname = \"promise\"\n")?;
    support::write("problem/input.spec", spec)?;
    let (mut times, mut megabytes) = (Vec::new(), 0.0);
    for seed in 0..SEEDS {
        let usage =
            Job::caseforge(&format!("-j1 gen problem {recipe} --seed {seed}")).save("case.in")?;
        Job::caseforge("validate problem case.in").run()?;
        times.push(usage.wall);
        megabytes = usage.megabytes.max(megabytes);
    }
    times.sort_unstable();
    Ok((times, megabytes))
}
