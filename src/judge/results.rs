//! What grading yields: the values that every report renders and `--results` stores.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::excerpt::{Difference, Excerpt};
use super::shard::Shard;
use super::submissions::Skipped;
use super::terms::Terms;
use crate::download::{Layout, Student};
use crate::files::{Digest, natural_order};
use crate::run::Ending;

/// How much faster than another a machine may be without deciding an AC.
const SPEED_MARGIN: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verdict {
    #[default]
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The judge failed, not the submission.
    Je,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Results {
    pub(crate) problem: String,
    /// The `name` of the problem, where one is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) title: Option<String>,
    /// What a gradebook calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) column: Option<String>,
    /// A key for where the problem or the plain folder lay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) place: Option<Digest>,
    /// The machine that wrote these results.
    pub(crate) host: String,
    /// The machine on which the doubtful submissions were judged again, if they were.
    pub(crate) rechecked_on: Option<String>,
    /// Which share they are, unless they are whole.
    pub(crate) shard: Option<Shard>,
    pub(crate) terms: Terms,
    /// The problem's limits, before any language's allowance.
    pub(crate) time_limit_ms: u64,
    pub(crate) memory_limit_kib: u64,
    pub(crate) checker: String,
    pub(crate) isolated: bool,
    /// In the order in which they are judged.
    pub(crate) cases: Vec<CaseSums>,
    /// In natural order of their paths.
    pub(crate) submissions: Vec<Submission>,
    pub(crate) skipped: Vec<Skipped>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) layout: Option<Layout>,
    /// The students of the download who have no submission here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) absent: Vec<Student>,
    pub(crate) runs: RunCounts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CaseSums {
    pub(crate) name: String,
    pub(crate) input_sha256: Digest,
    pub(crate) answer_sha256: Digest,
    /// Whether contestants are shown its input and its answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) public: bool,
    /// Its start, if some submission fails it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) input: Option<Excerpt>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Submission {
    pub(crate) path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) student: Option<Student>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) attempt: Option<String>,
    pub(crate) language: String,
    pub(crate) sha256: Digest,
    /// The machine that judged it.
    pub(crate) host: String,
    pub(crate) verdict: Verdict,
    pub(crate) score: f64,
    /// Where the problem has points, the score of each group.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<GroupScore>,
    /// The name of the first case that failed.
    pub(crate) case: Option<String>,
    /// Why it is not AC. It is raw text from a compiler or a program, and may have several lines.
    pub(crate) message: Option<String>,
    /// The greatest of its runs.
    pub(crate) time_ms: u32,
    pub(crate) memory_kib: u32,
    /// The limits with its language's allowance.
    pub(crate) time_limit_ms: u64,
    pub(crate) memory_limit_kib: u64,
    /// One per case, `None` where it was not run. Cases past the end were not run either.
    pub(crate) runs: Vec<Option<Run>>,
    /// The start of its main file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) source: Option<Box<str>>,
    /// With `--shrink`: a smaller input on which it fails as on its first failing case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) shrunk: Option<Box<Shrunk>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shrunk {
    pub(crate) input: Excerpt,
    pub(crate) run: Run,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupScore {
    pub(crate) name: String,
    pub(crate) score: f64,
    pub(crate) points: f64,
}

/// One submission on one case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) verdict: Verdict,
    /// CPU time.
    pub(crate) time_ms: u32,
    pub(crate) memory_kib: u32,
    /// How the program ended, unless with the exit status 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ending: Option<Ending>,
    /// Why it is not AC: for a WA, the first difference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<Box<str>>,
    /// Unless it is AC or has no output: what it printed, and what it should have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) difference: Option<Box<Difference>>,
    /// For a WA that the checker calls partly right: how much, between 0 and 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) partial: Option<f64>,
    /// Whether it came near the time limit, and so ran again alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) repeated: bool,
    /// Whether a signal that is no crash ended it, as one does where the machine is out of memory.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) killed: bool,
    /// With `--transcript`: what a run that failed and the jury told each other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) transcript: Option<Box<str>>,
}

/// Counts of (submission, case) pairs.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RunCounts {
    pub(crate) executed: u64,
    pub(crate) reused: u64,
}

/// How results differ from a baseline.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct BaselineDiff {
    /// In the order of the submissions.
    pub(crate) changes: Vec<VerdictChange>,
    /// Paths that the baseline lacks.
    pub(crate) added: Vec<String>,
    /// Paths that only the baseline has.
    pub(crate) removed: Vec<String>,
}

/// A submission whose verdict or score has changed.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct VerdictChange {
    pub(crate) path: String,
    pub(crate) before: Verdict,
    pub(crate) after: Verdict,
    pub(crate) score_before: f64,
    pub(crate) score_after: f64,
    /// The case that fails now or, if none does, the one that failed before.
    pub(crate) case: Option<String>,
    /// What differs from the baseline: its `source`, the `data` or the `rules`. If nothing does,
    /// its timing or its own randomness has decided.
    pub(crate) causes: Vec<&'static str>,
}

impl Results {
    /// Whether every submission was judged.
    pub(crate) fn are_complete(&self) -> bool {
        self.submissions.iter().all(|submission| submission.verdict != Verdict::Je)
    }

    pub(crate) fn column(&self) -> &str {
        self.column.as_deref().unwrap_or(&self.problem)
    }

    /// Takes in more submissions on the same cases, at the end.
    pub(super) fn absorb(&mut self, Self { submissions, runs, cases, .. }: Self) {
        for (own, other) in self.cases.iter_mut().zip(cases) {
            own.input = own.input.take().or(other.input);
        }
        self.submissions.extend(submissions);
        self.runs.executed = self.runs.executed.saturating_add(runs.executed);
        self.runs.reused = self.runs.reused.saturating_add(runs.reused);
    }

    pub(super) fn put_in_order(&mut self) {
        self.submissions.sort_by(|a, b| natural_order(a.path.as_ref(), b.path.as_ref()));
    }
}

impl RunCounts {
    /// Each run that the submissions hold counts once, however often it was `executed`.
    pub(super) fn of(submissions: &[Submission], executed: u64) -> Self {
        let all = submissions.iter().map(|it| it.runs.iter().flatten().count() as u64).sum();
        let executed = executed.min(all);
        Self { executed, reused: all - executed }
    }
}

impl Submission {
    /// Each with the number of its case.
    pub(crate) fn failures(&self) -> impl Iterator<Item = (usize, &Run)> {
        let runs =
            self.runs.iter().enumerate().filter_map(|(case, run)| Some((case, run.as_ref()?)));
        runs.filter(|(_, run)| run.verdict != Verdict::Ac)
    }
    pub(crate) fn is_doubtful(&self) -> bool {
        let limit = Duration::from_millis(self.time_limit_ms);
        self.runs.iter().flatten().any(|run| run.is_doubtful(limit))
    }
}

impl Run {
    /// Whether a time limit cut it short, so that its time is only a lower bound.
    pub(crate) fn was_stopped(&self) -> bool {
        matches!(self.ending, Some(Ending::CpuLimit | Ending::WallLimit))
    }

    /// Whether another machine might give another verdict. That holds for any TLE, since nothing
    /// tells how slow its machine was.
    pub(super) fn is_doubtful(&self, limit: Duration) -> bool {
        let time = Duration::from_millis(self.time_ms.into());
        self.verdict == Verdict::Tle || self.killed || time.mul_f64(SPEED_MARGIN) >= limit
    }
}

impl Verdict {
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Je => "JE",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.code())
    }
}
