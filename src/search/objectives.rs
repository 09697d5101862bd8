//! What makes an input worth keeping, besides a wrong verdict.
//!
//! Each objective is a number to maximise, as in PerfFuzz; one that is merely met or not has the
//! value 1. Most are kept apart for each kind of answer, so that the NO which takes the most work
//! is sought as well as the YES.

use caseforge_generators::Answer;

/// Up to this many bytes in a round, hit counts are bucketed as they are. Beyond, they would only
/// tell the size, so their shares of the greatest count are.
const SMALL_ROUND: f64 = 400.0;

/// An output with more kinds of lines than this holds words, and not verdicts.
const MAX_KINDS: usize = 8;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Objective {
    /// The kind of answer; empty for any.
    pub(super) kind: String,
    pub(super) measure: Measure,
}

/// A counter is named by its place among those of all the counted solutions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Measure {
    Time,
    Reached(usize),
    /// The bytes of a round that has the kind.
    Size,
    Greatest,
    Least,
    /// How many lines have the kind.
    Lines,
    Sum,
    Length,
    Variety,
    /// The hits in a round.
    Work(usize),
    /// The hits as a share of the greatest count. It can be raised cheaply on a small input, and
    /// leads to more work once that is grown, but it is no gain by itself.
    Rate(usize),
    /// The size of a round whose greatest number has so many hex digits.
    Magnitude(u32),
    /// The size of a round whose input has numbers of so many bytes, and this class of variety. A
    /// rare answer comes first with small or equal values, which test little.
    Values(u32, u32),
    /// The size of a round in which the counter has this bucket of the hits.
    Share(usize, u32),
    /// The greatest magnitude in an answer, among the inputs with that bucket: an unusual shape and
    /// an extreme answer often break a program only together.
    Peak(usize, u32),
    /// Whether a small round has this bucket of hits.
    Hits(usize, u32),
}

/// What is known of a run of the accepted solutions on an input.
pub(super) struct Observation {
    pub(super) bytes: u64,
    pub(super) rounds: usize,
    /// Some of the input, summed up as an answer is.
    pub(super) input: Answer,
    pub(super) answer: Answer,
    pub(super) counts: Vec<u64>,
}

pub(super) struct Score {
    pub(super) objective: Objective,
    pub(super) value: f64,
    /// What it counts for to be the first to meet the objective.
    pub(super) weight: f64,
}

impl Score {
    pub(super) fn of_time(milliseconds: u32) -> Self {
        let objective = Objective { kind: String::new(), measure: Measure::Time };
        Self { objective, value: milliseconds.into(), weight: 100.0 }
    }

    /// What it adds to the `best` value so far: nothing for a tenth more, all for eight times.
    pub(super) fn gain(&self, best: Option<f64>) -> f64 {
        let ratio = best.map_or(f64::INFINITY, |best| (self.value + 1.0) / (best + 1.0));
        let counts = ratio > 1.1 && !matches!(self.objective.measure, Measure::Rate(_));
        if counts { self.weight * ratio.log(8.0).min(1.0).sqrt() } else { 0.0 }
    }
}

impl Observation {
    pub(super) fn scores(&self) -> Vec<Score> {
        let (Self { answer, counts, .. }, mut scores) = (self, Vec::new());
        let mut add = |kind: &str, measure, value: f64, weight| {
            if value > 0.0 && value.is_finite() {
                let objective = Objective { kind: kind.into(), measure };
                scores.push(Score { objective, value, weight });
            }
        };
        let rounds = self.rounds.max(1) as f64;
        let (size, lines) = (self.bytes as f64 / rounds, answer.kinds.values().sum::<usize>());
        // What is new at a middling size is seldom a new mistake.
        let scale = ((size / SMALL_ROUND).log(1000.0)).clamp(0.2, 1.0);
        let kinds = || answer.kinds.iter().filter(|_| answer.kinds.len() <= MAX_KINDS);
        for (kind, &count) in kinds() {
            // One NO among the lines of many queries does not make a large NO.
            add(kind, Measure::Size, size * count as f64 / lines as f64, 4.0);
            add(kind, Measure::Lines, count as f64 - 1.0, 1.0);
        }
        let kind = kinds().max_by_key(|it| it.1).map_or("", |it| it.0);
        let peak = answer.range.map_or(0.0, |[least, greatest]| greatest.max(-least));
        if let Some([least, greatest]) = answer.range {
            add("", Measure::Greatest, greatest, 5.0);
            add("", Measure::Least, -least, 5.0);
            add("", Measure::Sum, answer.sum.abs(), 1.0);
            let digits = (peak + 1.0).log(16.0).min(32.0) as u32;
            add("", Measure::Magnitude(digits), size, 0.7 * scale);
        }
        let [least, greatest] = self.input.range.unwrap_or_default();
        let bytes = (greatest.max(-least) + 1.0).log(256.0).min(8.0) as u32;
        let variety =
            [4, self.input.tokens / 2].iter().filter(|&&it| self.input.different > it).count();
        add(kind, Measure::Values(bytes, variety as u32), size, 2.0 * scale);
        add("", Measure::Length, answer.tokens as f64 / rounds, 1.0);
        add("", Measure::Variety, answer.different as f64, 1.5);

        // A long program's counters together count for as much as a short one's.
        let (each, most) = (1.0 / counts.len() as f64, counts.iter().max().unwrap_or(&0));
        for (counter, &count) in counts.iter().enumerate() {
            add("", Measure::Reached(counter), count.min(1) as f64, 4.0);
            add(kind, Measure::Work(counter), count as f64 / rounds, 10.0 * each);
            if size > SMALL_ROUND && count as f64 > 8.0 * rounds {
                add("", Measure::Rate(counter), count as f64 / *most as f64, 10.0 * each);
            }
            if size > SMALL_ROUND {
                let share =
                    most.checked_div(count).map_or(0, |ratio| 1 + bucket(ratio.ilog2().into()));
                add(kind, Measure::Share(counter, share), size, 5.0 * each * scale);
                add("", Measure::Peak(counter, share), peak, 8.0 * each * scale);
            } else if self.rounds <= 1 {
                add(kind, Measure::Hits(counter, bucket(count)), 1.0, 1.2 * each);
            }
        }
        scores
    }
}

/// 0, 1, 2 to 3, 4 to 7, and so on up to 128 and more.
fn bucket(count: u64) -> u32 {
    count.checked_ilog2().map_or(0, |bits| bits.min(7) + 1)
}

impl Objective {
    /// Why a case is kept. `place` names a counter's branch.
    pub(super) fn reason(&self, value: f64, place: impl Fn(usize) -> String) -> String {
        let with = match &*self.kind {
            "" => String::new(),
            kind => format!(", with answers of the kind `{kind}`"),
        };
        let what = match self.measure {
            Measure::Time => "the longest running time".into(),
            Measure::Reached(counter) => format!("no case reached {}", place(counter)),
            Measure::Size => "the largest input".into(),
            Measure::Greatest => format!("the greatest answer, about {value:.2e}"),
            Measure::Least => format!("the least answer, about -{value:.2e}"),
            Measure::Lines => "the most lines".into(),
            Measure::Sum => "the greatest sum of answers".into(),
            Measure::Length => "the longest answer".into(),
            Measure::Variety => "the most different answers".into(),
            Measure::Work(counter) | Measure::Rate(counter) => {
                format!("the most work at {}", place(counter))
            }
            Measure::Magnitude(_) => "the largest input with an answer of its magnitude".into(),
            Measure::Values(..) => "the largest input with such values".into(),
            Measure::Peak(counter, _) => {
                format!("the greatest answer for its hits at {}", place(counter))
            }
            Measure::Share(counter, _) | Measure::Hits(counter, _) => {
                format!("a new number of hits at {}", place(counter))
            }
        };
        what + &with
    }
}
