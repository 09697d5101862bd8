//! `1.in`, `1.out`, …: the pairs alone, since the judges that take them refuse any other file.

use anyhow::{Result, ensure};

use super::allowances::{Allowance, described};
use super::layout::Bundle;
use super::luogu;
use super::subtasks::subtasks;
use crate::diagnostic::counted;
use crate::formats::package::Package;
use crate::problem::groups::Scoring;

/// Numbers are filled with zeros up to `width` digits. With `pairs_only`, the user has undertaken
/// to set up the checker on the judge.
pub(super) fn lay_out(
    package: &Package,
    allowances: &[Allowance],
    width: usize,
    pairs_only: bool,
) -> Result<Bundle> {
    ensure!(
        !package.task.is_interactive(),
        "plain pairs cannot describe an interactive problem; export to another format"
    );
    let mut layout = Bundle::default();
    for (case, number) in package.cases().zip(1..) {
        layout.add_case(format!("{number:0width$}.in"), format!("{number:0width$}.out"), case);
    }
    let limits = described(package, allowances);
    layout.warn(format!("only the pairs are carried; set the limits on the judge: {limits}"));
    let built_in = package.built_in_checkers().unwrap_or_default();
    let checker = match package.task.checker_program() {
        None => format!("`{}`", built_in.join("` or `")),
        Some(checker) => checker.program.main.name.clone(),
    };
    let lost =
        format!("the checker {checker} is not carried, and these judges compare line by line");
    // `tokens` differs from that only on an output with other spaces than the answer's.
    ensure!(
        pairs_only
            || !built_in.is_empty() && built_in.iter().all(|it| it == "tokens" || it == "lines"),
        "{lost}, which would change verdicts; export to a format with a checker, such as luogu, \
         or add --pairs-only if you will set one up on the judge"
    );
    if built_in != ["lines"] {
        layout.warn(lost);
    }
    if let Some(excess) = luogu::excess(&layout)? {
        layout.warn(excess);
    }
    if package.has_points() {
        let parts = subtasks(package).into_iter().map(|subtask| {
            let (first, last) = (subtask.cases.start + 1, subtask.cases.end);
            let summed = if subtask.scoring == Scoring::Sum { ", summed" } else { "" };
            let group = package.groups.iter().find(|group| group.name == subtask.name);
            let earlier = group.iter().flat_map(|group| &group.depends_on);
            let after: String = earlier.map(|name| format!(", needs {name}")).collect();
            format!(
                "{} is {first}..{last} ({} points{summed}{after})",
                subtask.name, subtask.points
            )
        });
        let list = parts.collect::<Vec<_>>().join("; ");
        layout.warn(format!("subtasks are not carried; set them on the judge: {list}"));
    }
    let solutions = package.solutions_by_folder().count();
    let others = [
        (!package.statement.is_empty()).then(|| "the statement".into()),
        (solutions > 0).then(|| counted(solutions, "solution")),
    ];
    let others: Vec<String> = others.into_iter().flatten().collect();
    if !others.is_empty() {
        layout.warn(format!("left out: {}", others.join(" and ")));
    }
    Ok(layout)
}
