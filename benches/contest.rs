//! `check` of an unchanged contest in one command, against a shell loop over its problems.
//!
//! Prints a table, and fails if the one command is slower.

mod support;

use anyhow::{Result, ensure};

use support::{Job, Targets, doubling, milliseconds};

const PROBLEMS: u32 = 12;

fn main() -> Result<()> {
    let _scratch = support::enter_scratch()?;
    for number in 1..=PROBLEMS {
        let small = format!("small/{number}");
        support::write_problem(&small, &format!("line n: 1..{}\n", 1000 * number))?;
        support::write(format!("{small}/solutions/accepted/right.c"), &doubling::source(number))?;
        let original = ["prison-break", "rectangle-escape"][number as usize % 2];
        Job::caseforge(&format!("new large/{number} --from {original}")).run()?;
    }

    let mut targets = Targets::default();
    println!(
        "| `check`, {PROBLEMS} unchanged problems | One command, ms | Shell loop, ms | Ratio | No slower |"
    );
    println!("|---|--:|--:|--:|---|");
    for (folder, work) in
        [("small", "one number, a reference in C"), ("large", "copies of the built-in ones")]
    {
        Job::caseforge(&format!("gen {folder}")).run()?;
        let report = Job::caseforge(&format!("check {folder} --json")).json()?;
        let checked = report["problems"].as_array().map_or(0, Vec::len);
        ensure!(checked == PROBLEMS as usize, "only {checked} problems were checked");

        let mut one = Job::caseforge(&format!("check {folder}"));
        let mut each =
            Job::shell(&format!(r#"for p in {folder}/*/; do "$0" check "$p" || exit; done"#));
        each.command
            .arg(env!("CARGO_BIN_EXE_caseforge"))
            .env("CASEFORGE_CACHE_DIR", support::CACHE);
        let times = support::medians([&mut one, &mut each])?;
        let ratio = times[0].wall.div_duration_f64(times[1].wall);
        let [one, each] = [0, 1].map(|at| milliseconds(times[at].wall));
        println!("| {work} | {one} | {each} | {ratio:.2} | {} |", targets.verdict(ratio <= 1.0));
    }
    targets.finish()
}
