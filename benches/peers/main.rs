//! caseforge beside its peers, step by step. It needs Linux, g++ and Python.
//!
//! Prints the table of `docs/performance.md`, and fails if a target is missed or two results differ.
//! Arguments pick steps by name.

mod compare;
mod dataset;
mod formats;
mod grade;
mod inputs;
mod kit;
mod race;
mod search;
mod solve;
#[path = "../support/mod.rs"]
mod support;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/write_ups.rs"]
mod write_ups;

use anyhow::{Result, ensure};

use kit::Kit;
use race::Table;

type Step = fn(&Kit, &mut Table) -> Result<()>;

const STEPS: &[(&str, Step)] = &[
    ("validate", inputs::validate),
    ("validate", formats::validate),
    ("solve", solve::single_inputs),
    ("generate", inputs::generate),
    ("generate", formats::generate),
    ("compare", compare::run),
    ("dataset", dataset::run),
    ("grade", grade::run),
    ("search", search::stress),
    ("search", search::harden),
    ("threads", solve::threads),
];

fn main() -> Result<()> {
    let mut names = Vec::from_iter(STEPS.iter().map(|(name, _)| *name));
    names.dedup();
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    for word in &wanted {
        ensure!(names.contains(&word.as_str()), "expected one of {names:?}, found {word:?}");
    }
    let kit = Kit::install()?;
    let _scratch = support::enter_scratch()?;
    let mut table = Table::start();
    for (name, step) in STEPS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            step(&kit, &mut table)?;
        }
    }
    table.finish()
}
