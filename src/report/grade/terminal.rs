//! The table for people. What matters most comes last, where it stays on the screen.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::AnsiColor;

use super::{ClassReport, Report, cause, failures, headline, safe_lines, score};
use crate::diagnostic::counted;
use crate::judge::results::{BaselineDiff, Submission, Verdict, VerdictChange};
use crate::report::terminal::{BAD, BOLD, CAUTION, GOOD, safe, table};

/// Up to this many submissions, a compiler's messages are shown whole.
const FEW: usize = 5;
const HEADLINE_CHARACTERS: usize = 80;
/// How many skipped, new or removed files are named.
const NAMED: usize = 20;

impl ClassReport<'_> {
    /// `quiet` keeps only judge errors, the summaries, the changes and what is to be `explained`.
    pub(crate) fn terminal(
        &self,
        out: &mut dyn Write,
        quiet: bool,
        explained: Option<&str>,
    ) -> io::Result<()> {
        for (number, problem) in self.problems.iter().enumerate() {
            if number > 0 {
                writeln!(out)?;
            }
            problem.terminal(out, quiet, explained)?;
        }
        self.gradebook.map_or(Ok(()), |gradebook| gradebook.terminal(out, quiet))
    }
}

impl Report<'_> {
    fn terminal(
        &self,
        out: &mut dyn Write,
        quiet: bool,
        explained: Option<&str>,
    ) -> io::Result<()> {
        let submissions = &self.results.submissions;
        if !quiet {
            if !submissions.is_empty() {
                let heading =
                    ["submission", "language", "verdict", "score", "time", "memory", "case", ""];
                table(out, "", heading, submissions.iter().map(row))?;
                writeln!(out)?;
            }
            if submissions.len() <= FEW && explained.is_none() {
                let unbuilt = submissions.iter().filter(|it| it.verdict == Verdict::Ce);
                unbuilt.into_iter().try_for_each(|submission| whole_message(out, submission))?;
            }
        }
        if !quiet || explained.is_some() {
            failures::show(out, self.results, explained)?;
        }
        if !quiet {
            self.skipped(out)?;
        }
        self.judge_errors(out)?;
        self.summary(out)?;
        self.comparison.map_or(Ok(()), |comparison| changes(out, comparison))
    }

    fn skipped(&self, out: &mut dyn Write) -> io::Result<()> {
        let skipped = &self.results.skipped;
        if skipped.is_empty() {
            return Ok(());
        }
        let lines = skipped.iter().map(|file| format!("{}: {}", file.path, file.reason));
        list(out, "skipped", lines)?;
        writeln!(out)
    }

    /// One missing compiler fails thousands of submissions, so each cause is told once.
    fn judge_errors(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut causes = BTreeMap::new();
        for failed in self.results.submissions.iter().filter(|one| one.verdict == Verdict::Je) {
            let message = failed.message.as_deref().unwrap_or_default();
            causes.entry(message).or_insert((failed, 0)).1 += 1;
        }
        for (message, (first, count)) in causes {
            let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            let is_elsewhere = first.host != self.results.host;
            let place =
                if is_elsewhere { format!(" on {}", safe(&first.host)) } else { String::new() };
            writeln!(out, "{} for {}{place}{others}:", styled(Verdict::Je), safe(&first.path))?;
            indented(out, message)?;
        }
        Ok(())
    }

    fn summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let results = self.results;
        let mut counts = BTreeMap::new();
        for submission in &results.submissions {
            *counts.entry(submission.verdict).or_insert(0_usize) += 1;
        }
        let counts =
            counts.into_iter().map(|(verdict, count)| format!("{count} {}", styled(verdict)));
        let skipped = results.skipped.len();
        let skipped = (skipped > 0).then(|| format!("{} skipped", counted(skipped, "file")));
        let counts: Vec<_> = counts.chain(skipped).collect();
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}{}: {} on {}{}{}",
            safe(&results.problem),
            results.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default(),
            counted(results.submissions.len(), "submission"),
            counted(results.cases.len(), "case"),
            if counts.is_empty() { "" } else { ": " },
            counts.join(", ")
        )?;
        writeln!(out, "runs: {} executed, {} reused", results.runs.executed, results.runs.reused)?;
        let doubtful = results.submissions.iter().filter(|it| it.is_doubtful()).count();
        let has_many_hosts = results.submissions.windows(2).any(|two| two[0].host != two[1].host);
        if let Some(host) = &results.rechecked_on {
            writeln!(out, "doubtful verdicts were judged again on {}", safe(host))?;
        } else if doubtful > 0 && has_many_hosts {
            let verdicts = counted(doubtful, "verdict");
            let advice = "`grade --recheck` judges those again on one";
            writeln!(
                out,
                "{CAUTION}note{CAUTION:#}: {verdicts} may depend on the machine; {advice}"
            )?;
        }
        if !results.isolated {
            writeln!(out, "{CAUTION}note{CAUTION:#}: the submissions were not isolated")?;
        }
        Ok(())
    }
}

pub(super) fn styled(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Ac => GOOD,
        Verdict::Wa => BAD,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => CAUTION,
        Verdict::Re => AnsiColor::Magenta.on_default().bold(),
        Verdict::Ce => AnsiColor::Cyan.on_default().bold(),
        Verdict::Je => BAD.invert(),
    };
    format!("{style}{}{style:#}", verdict.code())
}

fn row(submission: &Submission) -> [String; 8] {
    let ran = submission.runs.iter().any(Option::is_some);
    let measured = |figure: String| if ran { figure } else { String::new() };
    [
        safe(&submission.path),
        safe(&submission.language),
        styled(submission.verdict),
        format!("{:>5}", score(submission.score)),
        measured(format!("{:>5} ms", submission.time_ms)),
        measured(format!("{:>6.1} MiB", f64::from(submission.memory_kib) / 1024.0)),
        safe(submission.case.as_deref().unwrap_or_default()),
        short_headline(submission),
    ]
}

fn short_headline(submission: &Submission) -> String {
    let line = headline(submission);
    match line.char_indices().nth(HEADLINE_CHARACTERS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// The message, where the table could not hold it.
fn whole_message(out: &mut dyn Write, submission: &Submission) -> io::Result<()> {
    let message = submission.message.as_deref().unwrap_or_default();
    if safe_lines(message) == short_headline(submission) {
        return Ok(());
    }
    writeln!(out, "{} for {}:", styled(submission.verdict), safe(&submission.path))?;
    indented(out, message)
}

pub(super) fn indented(out: &mut dyn Write, message: &str) -> io::Result<()> {
    safe_lines(message).lines().try_for_each(|line| writeln!(out, "  {line}"))?;
    writeln!(out)
}

/// The first few of some files, under a title. No files, no title.
fn list(
    out: &mut dyn Write,
    title: &str,
    lines: impl ExactSizeIterator<Item = impl AsRef<str>>,
) -> io::Result<()> {
    let count = lines.len();
    if count > 0 {
        writeln!(out, "{BOLD}{title}{BOLD:#} ({count}):")?;
    }
    lines.take(NAMED).try_for_each(|line| writeln!(out, "  {}", safe(line.as_ref())))?;
    if count > NAMED {
        writeln!(out, "  and {} more, which --json and --html list", count - NAMED)?;
    }
    Ok(())
}

fn changes(out: &mut dyn Write, comparison: &BaselineDiff) -> io::Result<()> {
    writeln!(out)?;
    list(out, "not in the baseline", comparison.added.iter())?;
    list(out, "only in the baseline", comparison.removed.iter())?;
    let changes = &comparison.changes;
    if changes.is_empty() {
        return writeln!(out, "{BOLD}no changes{BOLD:#} against the baseline");
    }
    let row = |change: &VerdictChange| {
        [
            safe(&change.path),
            format!("{} → {}", styled(change.before), styled(change.after)),
            format!("{} → {}", score(change.score_before), score(change.score_after)),
            safe(change.case.as_deref().unwrap_or_default()),
            cause(change),
        ]
    };
    table(out, "", ["changed", "verdict", "score", "case", "cause"], changes.iter().map(row))?;
    writeln!(out, "{BOLD}{}{BOLD:#} against the baseline", counted(changes.len(), "change"))
}
