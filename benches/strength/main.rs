//! How many typical mistakes the data catches that is made from a spec and one right solution.
//!
//! A model wrote the problems and their `mistakes/` without sight of the generator. Those in
//! `held-out/` are only ever reported, so their names are not printed. Each `proofs.cpp` prints an
//! input that proves a mistake wrong, which is checked for every mistake that the plan misses.
//!
//! Prints the table of `docs/performance.md`, and fails if a target is missed. An argument names
//! one half. Needs g++.

#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use support::{Job, Targets, entries};

/// The shares of the held-out half, in percent: by the default plan, and after `harden`.
const TARGETS: [usize; 2] = [85, 95];
const BUDGET: &str = "30s";

/// By the kind of mistake: how many there are, and how many the plan and then `harden` have missed.
type Counts = BTreeMap<String, [usize; 3]>;

fn main() -> Result<()> {
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let _scratch = support::enter_scratch()?;
    let mut targets = Targets::default();
    println!("| Half | Kind | Mistakes | Default plan | After {BUDGET} of `harden` | Targets |");
    println!("|---|---|--:|--:|--:|---|");
    for half in ["tuned", "held-out"] {
        if !named.is_empty() && !named.iter().any(|name| name == half) {
            continue;
        }
        let mut counts = Counts::new();
        for problem in
            entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/strength").join(half))?
        {
            let stages =
                survivors(&problem).with_context(|| format!("in {}", problem.display()))?;
            for (stage, names) in stages.iter().enumerate() {
                for kind in
                    names.iter().flat_map(|name| [name.split('-').next(), Some("all")]).flatten()
                {
                    counts.entry(kind.into()).or_default()[stage] += 1;
                }
            }
            if half == "tuned" && !stages[1].is_empty() {
                eprintln!(
                    "{}: the plan misses {:?}, and harden {:?}",
                    stem(&problem),
                    stages[1],
                    stages[2]
                );
            }
        }
        for (kind, [all, missed @ ..]) in counts {
            let caught = missed.map(|missed| all - missed);
            let [plan, hardened] =
                caught.map(|caught| format!("{caught} ({}%)", 100 * caught / all));
            let judged = (0..2).filter(|_| half == "held-out" && kind == "all");
            let verdicts = judged.map(|at| {
                format!(
                    "{}%: {}",
                    TARGETS[at],
                    targets.verdict(100 * caught[at] >= TARGETS[at] * all)
                )
            });
            println!(
                "| {half} | {kind} | {all} | {plan} | {hardened} | {} |",
                Vec::from_iter(verdicts).join(", ")
            );
        }
    }
    targets.finish()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// All mistakes, those that pass the default plan, and those that pass after `harden` too.
fn survivors(source: &Path) -> Result<[Vec<String>; 3]> {
    let copy = |file: &str, to: &str| support::write(to, &fs::read_to_string(source.join(file))?);
    ["problem", "mistakes", "proofs"]
        .into_iter()
        .try_for_each(|folder| support::remove(folder.as_ref()))?;
    for file in ["problem.toml", "input.spec", "solutions/accepted/right.cpp"] {
        copy(file, &format!("problem/{file}"))?;
    }
    let all = Vec::from_iter(entries(&source.join("mistakes"))?.iter().map(|path| stem(path)));
    all.iter()
        .map(|name| format!("mistakes/{name}.cpp"))
        .try_for_each(|file| copy(&file, &file))?;

    Job::caseforge("gen problem").run()?;
    let missed = accepted(&all, "")?;
    if missed.is_empty() {
        return Ok([all, Vec::new(), Vec::new()]);
    }
    copy("proofs.cpp", "proofs/proofs.cpp")?;
    Job::new("g++", "-O2 -o proofs/prove proofs/proofs.cpp").run()?;
    for name in &missed {
        Job::new("proofs/prove", name).save(&format!("proofs/{name}.in"))?;
    }
    Job::caseforge("solve problem proofs").run()?;
    ensure!(accepted(&missed, "--tests proofs")?.is_empty(), "a proof does not hold");

    Job::caseforge(&format!("harden problem --budget {BUDGET}")).run()?;
    let still = accepted(&missed, "")?;
    Ok([all, missed, still])
}

fn accepted(names: &[String], options: &str) -> Result<Vec<String>> {
    let files = Vec::from_iter(names.iter().map(|name| format!("mistakes/{name}.cpp")));
    let report =
        Job::caseforge(&format!("grade problem {} {options} --json", files.join(" "))).json()?;
    let mut accepted = Vec::new();
    for entry in report["submissions"].as_array().context("expected submissions")? {
        let (path, verdict) = (entry["path"].as_str().unwrap_or_default(), &entry["verdict"]);
        ensure!(
            verdict != "CE" && verdict != "JE",
            "{path} is {verdict}, which catches no mistake"
        );
        accepted.extend((verdict == "AC").then(|| stem(path.as_ref())));
    }
    Ok(accepted)
}
