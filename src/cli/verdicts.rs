//! What `grade` and `merge` share: how verdicts are reported.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::{Html, Junit, REPORTS, output_path, report_path};
use super::{Exit, Global};
use crate::diagnostic::Diagnostic;
use crate::gradebook::{Counting, Gradebook, Roster};
use crate::judge::identity::ensure_same_problem;
use crate::judge::results::Results;
use crate::judge::{baseline, store};
use crate::report::console;
use crate::report::grade::feedback::{FeedbackFolder, Reveal};
use crate::report::grade::{ClassReport, Report};

pub(super) const CLASS: &str = "A class";

#[derive(Args)]
pub(super) struct Reports {
    /// List who has changed since the results stored here
    #[arg(long, value_name = "DIR", help_heading = REPORTS)]
    baseline: Option<PathBuf>,
    /// Show each failing case and the source, of all submissions or of those with TEXT in their name
    #[arg(long, value_name = "TEXT", help_heading = REPORTS)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    explain: Option<String>,
    /// Write a table of the submissions for a spreadsheet
    #[arg(long, value_name = "FILE", value_parser = report_path("csv"), help_heading = REPORTS)]
    csv: Option<PathBuf>,
    #[command(flatten)]
    html: Html,
    #[command(flatten)]
    junit: Junit,
    /// Write a CSV with a row for each student, a column for each problem, and a total
    #[arg(long, value_name = "FILE", value_parser = report_path("gradebook"), help_heading = CLASS)]
    gradebook: Option<PathBuf>,
    /// A CSV of all students, so that those who handed in nothing have a row too
    #[arg(long, value_name = "FILE", help_heading = CLASS)]
    roster: Option<PathBuf>,
    /// Which of a student's attempts at a problem counts [default: best]
    #[arg(long, value_name = "WHICH", help_heading = CLASS)]
    attempt: Option<Counting>,
    /// Write a page for each student into this folder
    #[arg(long, value_name = "DIR", value_parser = output_path(), help_heading = CLASS)]
    feedback: Option<PathBuf>,
    /// Which failing inputs those pages show [default: samples]
    #[arg(long, value_name = "CASES", requires = "feedback", help_heading = CLASS)]
    reveal: Option<Reveal>,
}

/// What is read or tried before the work, which may replace it or be in vain.
pub(super) struct Ready<'a> {
    options: &'a Reports,
    before: Option<Vec<Results>>,
    roster: Option<Roster>,
    feedback: Option<FeedbackFolder<'a>>,
}

impl Reports {
    pub(super) fn are_by_student(&self) -> bool {
        [&self.gradebook, &self.roster, &self.feedback].iter().any(|it| it.is_some())
            || self.attempt.is_some()
    }

    pub(super) fn prepare(&self) -> Result<Ready<'_>> {
        let is_one_file = self.csv.is_some() && self.csv == self.gradebook;
        ensure!(!is_one_file, "--csv and --gradebook name the same file; name two");
        Ok(Ready {
            options: self,
            before: self.baseline.as_deref().map(store::load_verdicts).transpose()?,
            roster: self.roster.as_deref().map(Roster::load).transpose()?,
            feedback: self.feedback.as_deref().map(FeedbackFolder::prepare).transpose()?,
        })
    }
}

impl Ready<'_> {
    /// What the baseline has for one of the `all` problems.
    fn before(&self, one: &Results, all: &[Results]) -> Option<&Results> {
        match self.before.as_deref()? {
            [only] if all.len() == 1 => Some(only),
            before => before.iter().find(|it| it.column() == one.column()),
        }
    }

    /// Refuses a baseline of other problems.
    pub(super) fn ensure_comparable(&self, all: &[Results]) -> Result<()> {
        let Some(path) = &self.options.baseline else { return Ok(()) };
        let pairs =
            Vec::from_iter(all.iter().filter_map(|new| Some((self.before(new, all)?, new))));
        let other =
            Diagnostic::new(path, "expected results of these problems, found only those of others");
        ensure!(!pairs.is_empty(), other.help("give each problem's folder the name that it had"));
        pairs.into_iter().try_for_each(|(before, new)| ensure_same_problem(path, before, new))
    }

    pub(super) fn show(
        mut self,
        global: &Global,
        all: &[Results],
        warnings: &[String],
    ) -> Result<Exit> {
        let (options, mut warnings) = (self.options, warnings.to_vec());
        let is_whole = all.iter().all(|it| it.shard.is_none());
        let is_class =
            options.are_by_student() || is_whole && (all.len() > 1 || all[0].layout.is_some());
        let counting = options.attempt.unwrap_or_default();
        let mut gradebook = is_class.then(|| Gradebook::new(all, self.roster.as_ref(), counting));
        if let Some(book) = &mut gradebook {
            global.warn(&book.warnings);
            warnings.append(&mut book.warnings);
            if let Some(before) = &mut self.before {
                if before.len() > 1 {
                    before.retain(|old| all.iter().any(|new| new.column() == old.column()));
                }
                name_owners(before, all);
                book.compare(&Gradebook::new(before, self.roster.as_ref(), counting));
            }
        }
        let none = Results::default();
        let compare = |new| baseline::compare(self.before(new, all).unwrap_or(&none), new);
        let comparisons =
            Vec::from_iter(all.iter().map(|new| self.before.as_ref().map(|_| compare(new))));
        let problems = all
            .iter()
            .zip(&comparisons)
            .map(|(results, it)| Report { results, comparison: it.as_ref() });
        let (gradebook, has_baseline) = (gradebook.as_ref(), self.before.is_some());
        let report = ClassReport { problems: problems.collect(), gradebook, has_baseline };

        options.csv.as_deref().map_or(Ok(()), |path| report.write_csv(path))?;
        options.html.write(|path| report.write_html(path))?;
        options.junit.write(|path| report.write_junit(path))?;
        if let Some(book) = gradebook {
            options.gradebook.as_deref().map_or(Ok(()), |path| book.write_csv(path))?;
            let reveal = options.reveal.unwrap_or(Reveal::Samples);
            self.feedback.iter().try_for_each(|folder| folder.write(all, book, reveal))?;
        }
        if global.json {
            report.print_json(&warnings)?;
        } else {
            console::print(|out| report.terminal(out, global.quiet, options.explain.as_deref()))?;
        }
        Ok(if report.is_complete() { Exit::Well } else { Exit::NotDone })
    }
}

/// A baseline may have been graded without the `--pattern` that tells whose its files are.
fn name_owners(before: &mut [Results], now: &[Results]) {
    let now: HashMap<_, _> =
        now.iter().flat_map(|it| &it.submissions).map(|it| (&it.path, it)).collect();
    for old in before.iter_mut().flat_map(|it| &mut it.submissions) {
        if let Some(new) = now.get(&old.path) {
            (old.student, old.attempt) = (new.student.clone(), new.attempt.clone());
        }
    }
}
