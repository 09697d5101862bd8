//! The kinds of a case's answers, by the size of the round that each belongs to.

use std::collections::{BTreeMap, BTreeSet};

use caseforge_generators::Answer;
use caseforge_validators::Value;

use crate::audit::results::SizeClass;
use crate::files::Digest;

/// The kinds of [`Answer::kind`] that stand for many different answers.
const VARIED: [&str; 5] = ["positive", "negative", "huge", "list", "text"];

/// With no more different lines than this, a case's lines are compared as they stand.
const FEW_LINES: usize = 3;

pub(super) struct Profile {
    bytes: u64,
    digest: Digest,
    /// How many lines there are of each size of round, in bytes, and each kind.
    lines: BTreeMap<(u64, String), usize>,
    /// The same by their texts, if those are few and short.
    texts: BTreeMap<(u64, String), usize>,
}

/// What two cases must share to agree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome<'a> {
    /// At least 99% of the lines are of this kind, such as `NO` or `-1`.
    Kind(&'a str),
    /// The same for one line that could be data, such as `bob` or `2`.
    Line(&'a str),
    Exactly(Digest),
}

/// What counts as large among some cases.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    largest: u64,
    /// Whether one round can fill a case, so that a file of many tiny rounds is not large.
    by_round: bool,
}

impl Scale {
    pub(super) fn of<'a>(cases: impl Iterator<Item = &'a Profile> + Clone) -> Self {
        let largest = cases.clone().map(|case| case.bytes).max().unwrap_or(0);
        let round = cases.flat_map(|case| case.lines.keys()).map(|line| line.0).max().unwrap_or(0);
        let by_case = Self { largest, by_round: false };
        match by_case.class(round) {
            SizeClass::Large => Self { largest: round, by_round: true },
            _ => by_case,
        }
    }

    /// The power matters for inputs of a few numbers, which hardly differ tenfold in length.
    pub(super) fn class(self, bytes: u64) -> SizeClass {
        let (bytes, largest) = (u128::from(bytes), u128::from(self.largest));
        if 10 * bytes >= largest && bytes >= (largest * largest.isqrt()).isqrt() {
            SizeClass::Large
        } else if bytes * bytes > largest {
            SizeClass::Medium
        } else {
            SizeClass::Small
        }
    }
}

impl Profile {
    /// Without the input's `record`, the whole case is one round.
    pub(super) fn new(bytes: u64, record: Option<&[Value]>, answer: &[u8]) -> Self {
        let text = String::from_utf8_lossy(answer);
        let texts = text.lines().map(Answer::short).filter(|it| *it != Some(""));
        let texts = texts
            .collect::<Option<Vec<_>>>()
            .filter(|it| BTreeSet::from_iter(it).len() <= FEW_LINES);
        let mut kinds: Vec<_> = text.lines().map(Answer::kind).collect();
        kinds.retain(|&kind| kind != "empty");
        if kinds.is_empty() {
            kinds.push("empty");
        }
        let sizes = record.and_then(|it| round_sizes(bytes, it)).unwrap_or(vec![bytes]);
        // Where each round has one verdict, the lines after it are its certificate.
        let is_verdict = |it: &&str| it.starts_with(char::is_alphabetic) && !VARIED.contains(it);
        if is_verdict(&kinds[0]) && kinds.iter().copied().filter(is_verdict).count() == sizes.len()
        {
            kinds.retain(is_verdict);
        }
        let counted = |all: Vec<&str>| {
            let (is_by_round, mut lines) = (sizes.len() == all.len(), BTreeMap::new());
            for (at, line) in all.into_iter().enumerate() {
                *lines
                    .entry((if is_by_round { sizes[at] } else { bytes }, line.into()))
                    .or_default() += 1;
            }
            lines
        };
        Self {
            bytes,
            digest: Digest::of(answer),
            lines: counted(kinds),
            texts: counted(texts.unwrap_or_default()),
        }
    }

    /// Each size and kind, with its number of lines.
    pub(super) fn lines(&self, scale: Scale) -> impl Iterator<Item = (u64, &str, usize)> {
        self.sized(&self.lines, scale)
    }

    fn sized<'a>(
        &self,
        lines: &'a BTreeMap<(u64, String), usize>,
        scale: Scale,
    ) -> impl Iterator<Item = (u64, &'a str, usize)> {
        lines.iter().map(move |((round, kind), &count)| {
            (if scale.by_round { *round } else { self.bytes }, kind.as_str(), count)
        })
    }

    /// `None` if no part of it is large.
    pub(super) fn large_outcome(&self, scale: Scale) -> Option<Outcome<'_>> {
        let usual = |lines| {
            let mut counts = BTreeMap::<_, usize>::new();
            for (_, line, count) in
                self.sized(lines, scale).filter(|it| scale.class(it.0) == SizeClass::Large)
            {
                *counts.entry(line).or_default() += count;
            }
            let (&line, &most) = counts.iter().max_by_key(|it| it.1)?;
            Some((100 * most >= 99 * counts.values().sum::<usize>()).then_some(line))
        };
        let kind = usual(&self.lines)?.filter(|kind| !VARIED.contains(kind)).map(Outcome::Kind);
        Some(
            kind.or_else(|| usual(&self.texts)?.map(Outcome::Line))
                .unwrap_or(Outcome::Exactly(self.digest)),
        )
    }

    /// Whether any line, of any size, departs from `usual`.
    pub(super) fn differs_from(&self, usual: Outcome<'_>) -> bool {
        match usual {
            Outcome::Kind(kind) => self.lines.keys().any(|line| line.1 != kind),
            Outcome::Line(text) => {
                self.texts.is_empty() || self.texts.keys().any(|line| line.1 != text)
            }
            Outcome::Exactly(digest) => self.digest != digest,
        }
    }
}

/// The share of `bytes` of each round of the first `repeat`, with all that lies outside the rounds.
fn round_sizes(bytes: u64, record: &[Value]) -> Option<Vec<u64>> {
    let rounds = record.iter().find_map(|value| match value {
        Value::Repeat(rounds) => Some(rounds),
        _ => None,
    })?;
    let weights: Vec<_> = rounds.iter().map(|round| weight(round)).collect();
    let whole = weight(record).max(1);
    let shared = whole - weights.iter().sum::<usize>();
    let share = |own: usize| (u128::from(bytes) * (shared + own) as u128 / whole as u128) as u64;
    Some(weights.into_iter().map(share).collect())
}

/// How many numbers and characters these values hold.
fn weight(values: &[Value]) -> usize {
    let of_one = |value: &Value| match value {
        Value::Absent => 0,
        Value::Ints(all) => all.len(),
        Value::Text(text) => text.len(),
        Value::Numbers(grid) => grid.cells().len(),
        Value::Chars(grid) => grid.cells().len(),
        Value::Bits(grid) => grid.rows() * grid.columns(),
        Value::List(all) => weight(all),
        Value::Repeat(rounds) => rounds.iter().map(|round| weight(round)).sum(),
        _ => 1,
    };
    values.iter().map(of_one).sum()
}
