//! The reports of `grade`: one file per form, all of the same values.

mod csv;
mod failures;
pub(crate) mod feedback;
mod gradebook;
mod html;
mod json;
mod junit;
mod terminal;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use super::terminal::{safe, safe_lines};
use crate::gradebook::Gradebook;
use crate::judge::results::{BaselineDiff, Results, Submission, Verdict, VerdictChange};

/// All that one grading has yielded.
pub(crate) struct ClassReport<'a> {
    /// There is at least one.
    pub(crate) problems: Vec<Report<'a>>,
    pub(crate) gradebook: Option<&'a Gradebook<'a>>,
    pub(crate) has_baseline: bool,
}

impl ClassReport<'_> {
    pub(crate) fn is_complete(&self) -> bool {
        self.problems.iter().all(|problem| problem.results.are_complete())
    }
}

/// The part that is about one problem.
#[derive(Clone, Copy)]
pub(crate) struct Report<'a> {
    pub(crate) results: &'a Results,
    /// With a baseline, how the results differ from it.
    pub(crate) comparison: Option<&'a BaselineDiff>,
}

/// What the baseline held for one submission.
#[derive(Clone, Copy)]
enum Before<'a> {
    Same,
    Absent,
    Changed(&'a VerdictChange),
}

impl<'a> Report<'a> {
    /// Each submission and, with a baseline, what that held for it.
    fn rows(&self) -> impl Iterator<Item = (&'a Submission, Option<Before<'a>>)> + use<'a> {
        let differences = self.comparison.map(|BaselineDiff { changes, added, .. }| {
            let changed = changes.iter().map(|change| (&change.path, Before::Changed(change)));
            changed
                .chain(added.iter().map(|path| (path, Before::Absent)))
                .collect::<HashMap<_, _>>()
        });
        self.results.submissions.iter().map(move |submission| {
            let before = differences.as_ref().map(|by_path| by_path.get(&submission.path));
            (submission, before.map(|found| found.copied().unwrap_or(Before::Same)))
        })
    }
}

/// The one line of a message that says most, made [`safe`].
fn headline(submission: &Submission) -> String {
    let message = submission.message.as_deref().unwrap_or_default();
    let mut lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    // Compilers open with context, such as "In function 'main'", or with warnings.
    let is_error = |line: &&str| {
        submission.verdict == Verdict::Ce
            && ["error:", "error[", "Error:"].iter().any(|mark| line.contains(mark))
    };
    // A linker's own error says only that it failed, and an earlier line names the symbol.
    let marks = ["undefined reference to", "undefined symbol", "multiple definition of"];
    let symbol = lines.clone().filter(|_| submission.verdict == Verdict::Ce).find_map(|line| {
        let apple = || line.strip_suffix(", referenced from:").map(|_| line);
        let gnu = marks.iter().find_map(|mark| line[line.find(mark)?..].split(';').next());
        gnu.or_else(apple)
    });
    safe(
        symbol
            .or_else(|| lines.clone().find(is_error))
            .or_else(|| lines.next())
            .unwrap_or_default(),
    )
}

/// A score to two decimals at most.
pub(super) fn score(score: f64) -> String {
    // Adding zero turns -0, which an empty sum yields, into 0.
    ((score * 100.0).round() / 100.0 + 0.0).to_string()
}

fn cause(change: &VerdictChange) -> String {
    if change.causes.is_empty() { "timing or chance".into() } else { change.causes.join(", ") }
}
