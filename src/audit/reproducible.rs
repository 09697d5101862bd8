//! The plan gives the same bytes again, and those that `plan.sha256` pins.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};

use super::results::{Check, Rating};
use super::{about, listed};
use crate::data::generate::generate;
use crate::diagnostic::{Diagnostic, counted};
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::dataset::{Dataset, Entry};

pub(super) const NAME: &str = "reproducible";

const PINS: &str = "plan.sha256";

/// The SHA-256 of each file, by its name.
type Sums = BTreeMap<String, String>;

pub(super) fn check(problem: &Problem, suite: &Suite) -> Result<Check> {
    let dataset = Dataset::load(&suite.folder)?.unwrap_or_default();
    let Some(seed) = dataset.run_seed() else {
        return Ok(Check::skipped(NAME, "the cases come from no plan"));
    };
    let plan = problem.plan(seed)?;
    let mut check = Check::new(NAME, format!("{} made again", counted(plan.cases.len(), "case")));
    let elsewhere = tempfile::tempdir().context("cannot create a temporary folder")?;
    let mut made = generate(problem, plan, elsewhere.path(), true)?;
    made.files.retain(|file| !file.status.is_ok());
    if !super::data::adopt(&mut check, made) {
        return Ok(check);
    }

    let present = sums(&dataset);
    let differing =
        differences(&present, &sums(&Dataset::load(elsewhere.path())?.unwrap_or_default()));
    if !differing.is_empty() {
        let has_input = differing.iter().any(|name| name.ends_with(".in"));
        let culprit = if has_input { "the generator" } else { "the reference" };
        let message =
            format!("a second run of the plan gives other bytes for {}", listed(differing));
        let help = format!("keep clocks, addresses and unseeded random numbers out of {culprit}");
        check.add(Rating::Error, Diagnostic::new(&suite.folder, message).help(help));
    }
    if problem.has_file(Path::new(PINS)) {
        hold_against_pins(problem, seed, &present, &mut check)?;
    }
    Ok(check)
}

fn hold_against_pins(
    problem: &Problem,
    seed: u64,
    present: &Sums,
    check: &mut Check,
) -> Result<()> {
    if seed != 0 {
        let message = format!("it pins the seed 0, and the dataset has the seed {seed}");
        let help = "run `caseforge gen` with --seed 0, or delete this file";
        check.add(Rating::Warning, about(problem, PINS, message).help(help));
        return Ok(());
    }
    let (_, text) = problem.file(Path::new(PINS))?;
    let text = caseforge_validators::decode(&text);
    let text = String::from_utf8_lossy(&text);
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    let pinned = lines.map(|(sum, name)| (name.trim_matches([' ', '*']).into(), sum.into()));
    let differing = differences(present, &pinned.collect());
    if differing.is_empty() {
        check.summary += &format!(", as {PINS} pins them");
    } else {
        let message = format!("the plan no longer gives these sums for {}", listed(differing));
        let help =
            "if the change is meant, write `sha256sum *.in *.out` of the dataset to this file";
        check.add(Rating::Error, about(problem, PINS, message).help(help));
    }
    Ok(())
}

fn sums(dataset: &Dataset) -> Sums {
    let planned = dataset.cases.iter().filter(|entry| !entry.extra);
    planned.flat_map(Entry::files).map(|(name, sum)| (name, sum.to_string())).collect()
}

fn differences(left: &Sums, right: &Sums) -> BTreeSet<String> {
    let names = left.keys().chain(right.keys());
    names.filter(|name| left.get(*name) != right.get(*name)).cloned().collect()
}
