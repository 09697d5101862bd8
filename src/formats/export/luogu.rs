//! The test data of a Luogu problem: numbered pairs, `config.yml` and `checker.cpp`.

use std::fmt::Write;
use std::io::Cursor;

use anyhow::{Result, bail, ensure};

use super::adapt::{Compiler, Judge};
use super::layout::{Bundle, MARK};
use super::subtasks::subtasks;
use crate::formats::archive;
use crate::formats::package::Package;
use crate::problem::groups::Scoring;
use crate::run::Syntax;

const MAX_PACKED_MB: u64 = 50;
const MAX_UNPACKED_MB: u64 = 100;

pub(super) fn lay_out(
    package: &Package,
    raised_limits: bool,
    compiler: &Compiler<'_>,
) -> Result<Bundle> {
    ensure!(
        !package.task.is_interactive(),
        "Luogu's interactors are linked with the solution; export to another format"
    );
    let mut layout = Bundle::default();
    if package.built_in_checkers().is_none_or(|names| names != ["lines"]) {
        let (role, validator) = package.sole_output_validator("Luogu")?;
        let source = validator.adapted(package, role, Judge::Luogu)?.source()?;
        ensure!(
            source.syntax() == Syntax::Cpp,
            "Luogu takes a checker only in C++, found {}; rewrite it",
            validator.program.main.name
        );
        compiler.dialect(&source, &["c++14"])?;
        layout.add("checker.cpp", source.text);
        layout
            .warn("Luogu runs checker.cpp once the problem has the tag \"Special Judge\"; add it");
    }
    add_cases(package, &mut layout)?;
    if !raised_limits && let Some(excess) = excess(&layout)? {
        bail!("{excess}; use less data, or add --raised-limits if an administrator will upload it");
    }
    Ok(layout)
}

fn add_cases(package: &Package, layout: &mut Bundle) -> Result<()> {
    let (all, subtasks) = (Vec::from_iter(package.cases()), subtasks(package));
    let (time, memory) = (package.time_limit.0.as_millis(), package.memory_limit.0.div_ceil(1024));
    let (mut config, mut numbers, mut modes) = (MARK.to_owned(), 1.., Vec::new());
    for (id, subtask) in subtasks.iter().enumerate() {
        let (name, is_summed) = (subtask.name, subtask.scoring == Scoring::Sum);
        ensure!(
            !is_summed || subtask.needs.is_empty(),
            "Luogu cannot make the sum of the group `{name}` depend on other groups; take \
             `depends_on` or `scoring = \"sum\"` from it"
        );
        let each = subtask.points / if is_summed { subtask.cases.len() as f64 } else { 1.0 };
        ensure!(
            each.fract() == 0.0,
            "Luogu counts whole points, and a case of `{name}` is worth {each}; change its points"
        );
        // It has no dependencies, so a subtask repeats the cases that it needs.
        let cases = subtask.cases_with(&subtasks, |_| true);
        for (case, number) in cases.into_iter().zip(&mut numbers) {
            layout.add_case(format!("{number}.in"), format!("{number}.out"), all[case]);
            writeln!(config, "{number}.in:\n  timeLimit: {time}\n  memoryLimit: {memory}")?;
            writeln!(config, "  score: {each}\n  subtaskId: {id}")?;
        }
        modes.push(format!("{id} ({name}) by the {}", if is_summed { "sum" } else { "minimum" }));
    }
    layout.add("config.yml", config);
    let modes = modes.join(", ");
    layout.warn(format!("Luogu keeps the scoring of subtasks on its site; score {modes}"));
    Ok(())
}

/// Why Luogu would not take these files, if they are too large.
pub(super) fn excess(layout: &Bundle) -> Result<Option<String>> {
    let past = |bytes: u64, most: u64, state: &str| {
        (bytes > most * 1_000_000).then(|| {
            let found = bytes.div_ceil(1_000_000);
            format!("Luogu takes at most {most} MB {state}, and this is {found} MB")
        })
    };
    let unpacked =
        layout.files.values().map(|entry| entry.content.length()).sum::<Result<u64>>()?;
    // Only in this range does it take a zip to tell. Its headers may add a little.
    if !(MAX_PACKED_MB * 990_000..=MAX_UNPACKED_MB * 1_000_000).contains(&unpacked) {
        return Ok(past(unpacked, MAX_UNPACKED_MB, "unpacked (and 50 MB as a zip)"));
    }
    let mut zip = Cursor::new(Vec::new());
    archive::write(&mut zip, &layout.files)?;
    Ok(past(zip.get_ref().len() as u64, MAX_PACKED_MB, "as a zip"))
}
