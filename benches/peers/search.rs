//! How many inputs a search tries, and how soon it starts.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::kit::{Kit, own_program};
use crate::race::Table;
use crate::support::{self, Job};

const ROUNDS: usize = 3;
const SHELL_INPUTS: u32 = 500;
const REFERENCE: &str = "sums/solutions/accepted/every_part.cpp";

/// The problem `sums`, whose inputs are all tiny.
fn write_problem() -> Result<()> {
    support::write("sums/problem.toml", "format = 1\nname = \"sums\"\n")?;
    support::write("sums/input.spec", "line n: 1..8\nline a[n]: -100..100\n")?;
    support::write(REFERENCE, include_str!("programs/sum_every_part.cpp"))?;
    support::write("one_pass.cpp", include_str!("programs/sum_in_one_pass.cpp"))
}

fn compiler(source: impl AsRef<Path>, program: &str) -> Job {
    let mut job = Job::new("g++", &format!("-std=gnu++17 -O2 -static -s -o {program}"));
    job.command.arg(source.as_ref());
    job
}

/// The median of each of two times, which are taken in turns.
fn medians(mut round: impl FnMut() -> Result<[Duration; 2]>) -> Result<[Duration; 2]> {
    let mut rounds: Vec<_> = (0..ROUNDS).map(|_| round()).collect::<Result<_>>()?;
    Ok([0, 1].map(|side| rounds.select_nth_unstable_by_key(ROUNDS / 2, |it| it[side]).1[side]))
}

pub(crate) fn stress(_: &Kit, table: &mut Table) -> Result<()> {
    write_problem()?;
    compiler(own_program("generate_tiny_array.cpp"), "generate").run()?;
    compiler(REFERENCE, "every_part").run()?;
    compiler("one_pass.cpp", "one_pass").run()?;
    let mut shell = Job::shell(&format!(
        "set -e; for ((n = 0; n < {SHELL_INPUTS}; n++)); do
           ./generate $n >input; ./every_part <input >answer; ./one_pass <input >output; cmp answer output
         done"
    ));
    // The programs stay compiled, as they do for the peer.
    Job::caseforge("stress sums one_pass.cpp -j1 --budget 20s").run()?;
    let mut ours = Job::caseforge("stress sums one_pass.cpp -j1 --budget 5s --json");
    let [ours, theirs] = medians(|| {
        let wall = ours.save("stress.json")?.wall;
        let report: serde_json::Value = serde_json::from_slice(&std::fs::read("stress.json")?)?;
        let tried = report["tried"].as_u64().context("no count of inputs")?;
        Ok([1000 * wall / tried.try_into()?, 1000 * shell.run()?.wall / SHELL_INPUTS])
    })?;
    table.add_times("`stress`, 1,000 tiny inputs, isolated", ours, ("shell loop", theirs), 5.0);
    Ok(())
}

pub(crate) fn harden(_: &Kit, table: &mut Table) -> Result<()> {
    write_problem()?;
    Job::caseforge("gen sums").run()?;
    let mut ours = Job::caseforge("harden sums --budget 30s -o more --json")
        .after(|| [support::CACHE, "more"].iter().try_for_each(|it| support::remove(it.as_ref())));
    let [ours, theirs] = medians(|| {
        let report = ours.json()?;
        let mutants = &report["mutants"];
        let is_whole = mutants["left_out"] == 0 && mutants["caught_by_dataset"] != 0;
        ensure!(is_whole, "expected every mutant to be judged, found {mutants}");
        let preparation = report["preparation_ms"].as_u64().context("no time of preparation")?;
        Ok([Duration::from_millis(preparation), 3 * compiler(REFERENCE, "every_part").run()?.wall])
    })?;
    table.add_times(
        "`harden` from a cold cache, until it searches",
        ours,
        ("3 compilations", theirs),
        1.0,
    );
    Ok(())
}
