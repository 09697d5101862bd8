//! Time and memory at the usual size, and at ten times that.
//!
//! Prints the table of `docs/performance.md`, and fails if a target is missed.

mod support;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use support::{Job, Targets, Usage, milliseconds};

/// How much longer ten times the work may take. It no longer fits the processor's caches.
const MOST_GROWTH: f64 = 15.0;
/// The program itself, and the unused ends of its huge pages.
const BASE_MEGABYTES: f64 = 16.0;
const MEGABYTES_PER_CASE: f64 = 0.002;

const SMALL_GRID: &str = "gen rectangle-escape random n=5..20 m=5..20 h=1..3 w=1..3";

fn main() -> Result<()> {
    let _scratch = support::enter_scratch()?;
    let mut targets = Targets::default();
    println!("| Work, and ten times that | CPU ms | Then | Growth | Peak MB | Allowed | |");
    println!("|---|--:|--:|--:|--:|--:|---|");
    large_inputs(&mut targets)?;
    tiny_rounds(&mut targets)?;
    many_cases(&mut targets)?;
    many_files(&mut targets)?;
    targets.finish()
}

fn large_inputs(targets: &mut Targets) -> Result<()> {
    const SIZES: [u32; 2] = [1_000_000, 10_000_000];
    support::write_problems(SIZES[1])?;
    for (problem, shape, title) in [
        ("array", "a=uniform", "10^6 integers"),
        ("array", "a=0..9", "10^6 digits"),
        ("tree", "u=uniform", "a tree of 10^6"),
    ] {
        generate_and_validate(targets, problem, title, SIZES, |n| format!("n={n} {shape}"))?;
    }
    Ok(())
}

fn tiny_rounds(targets: &mut Targets) -> Result<()> {
    let spec = "line t: 1..1e6\nrepeat t {\n  line n: 1..5\n  line a[n]: 1..1e9\n}\nrequire total(n) <= 5e6\n";
    support::write("rounds/problem.toml", "format = 1\nname = \"rounds\"\n")?;
    support::write("rounds/input.spec", spec)?;
    let counts = [100_000, 1_000_000];
    generate_and_validate(targets, "rounds", "10^5 tiny rounds", counts, |t| format!("t={t}"))
}

/// Each may take four times the memory of the larger file.
fn generate_and_validate(
    targets: &mut Targets,
    problem: &str,
    title: &str,
    sizes: [u32; 2],
    parameters: impl Fn(u32) -> String,
) -> Result<()> {
    let generator = |n| Job::caseforge(&format!("gen {problem} spec {}", parameters(n)));
    sizes.into_iter().try_for_each(|n| generator(n).save(&format!("{n}.in")).map(drop))?;
    let allowed = 4.0 * fs::metadata(format!("{}.in", sizes[1]))?.len() as f64 / 1e6;
    row(targets, &format!("`gen` {title}"), sizes.map(generator), allowed)?;
    let validator = |n| Job::caseforge(&format!("validate {problem} {n}.in"));
    row(targets, &format!("`validate` {title}"), sizes.map(validator), allowed)
}

fn many_cases(targets: &mut Targets) -> Result<()> {
    const COUNTS: [u32; 2] = [1000, 10_000];
    for count in COUNTS {
        let plan = format!(
            "format = 1\nname = \"Many\"\nreference = \"builtin:rectangle-escape\"\n\
             [[group]]\nname = \"all\"\ncases = [{{ run = \"spec n=5..20 m=5..20\", count = {count} }}]\n"
        );
        support::write(format!("plan-{count}/problem.toml"), &plan)?;
        let spec = include_str!("../testdata/rectangle-escape/input.spec");
        support::write(format!("plan-{count}/input.spec"), spec)?;
    }
    let generator = |count| Job::caseforge(&format!("gen plan-{count} -j1"));
    let from_nothing = |count| {
        generator(count).after(move || {
            support::remove(Path::new(&format!("plan-{count}/data")))?;
            support::remove(Path::new(support::CACHE))
        })
    };
    let allowed = MEGABYTES_PER_CASE * f64::from(COUNTS[1]);
    row(targets, "`gen` a plan of 1,000 cases", COUNTS.map(from_nothing), allowed)?;
    COUNTS.into_iter().try_for_each(|count| generator(count).run().map(drop))?;
    row(targets, "the same, nothing changed", COUNTS.map(generator), allowed)
}

fn many_files(targets: &mut Targets) -> Result<()> {
    const COUNTS: [u32; 2] = [10_000, 100_000];
    for count in COUNTS {
        Job::caseforge(&format!("{SMALL_GRID} --count {count} -o {count}")).run()?;
        let files = fs::read_dir(count.to_string())?.count();
        ensure!(files == 2 * count as usize + 1, "{count} cases came as {files} files");
    }
    for (command, options) in [("validate", ""), ("check", ""), ("solve", "-o answers")] {
        let job = |count| {
            Job::caseforge(&format!("{command} rectangle-escape {count} -j1 {options}"))
                .after(|| support::remove(Path::new("answers")))
        };
        let allowed = MEGABYTES_PER_CASE * f64::from(COUNTS[1]);
        row(targets, &format!("`{command}` 10,000 small files"), COUNTS.map(job), allowed)?;
    }
    Ok(())
}

fn row(targets: &mut Targets, work: &str, mut jobs: [Job; 2], allowed: f64) -> Result<()> {
    let usages = support::medians(&mut jobs)?;
    let (usual, Usage { cpu, megabytes, .. }) = (usages[0].cpu, &usages[1]);
    let (growth, allowed) = (cpu.div_duration_f64(usual), BASE_MEGABYTES + allowed);
    let verdict = targets.verdict(growth <= MOST_GROWTH && *megabytes <= allowed);
    let [usual, large] = [usual, *cpu].map(milliseconds);
    println!(
        "| {work} | {usual} | {large} | {growth:.1}× | {megabytes:.0} | {allowed:.0} | {verdict} |"
    );
    Ok(())
}
