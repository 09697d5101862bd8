//! Turns the runs of a submission into points, and says which runs those still depend on.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::results::{GroupScore, Run, Verdict};
use super::suite::{Suite, Test};
use crate::problem::groups::{SAMPLE_GROUP, Scoring};

/// The score of a problem without points.
const FULL_SCORE: f64 = 100.0;

/// Without points, all cases are one part.
pub(super) struct Scorer {
    parts: Vec<ScoredPart>,
    /// For each case, its part. Cases of no group are in the first, with the samples.
    part_of: Vec<usize>,
}

#[derive(Default)]
struct ScoredPart {
    name: String,
    points: f64,
    scoring: Scoring,
    /// Earlier parts, all those of theirs included.
    depends_on: Vec<usize>,
    cases: Vec<usize>,
}

/// The parts in which one submission has had a case with no points.
pub(super) struct Losses<'a> {
    scorer: &'a Scorer,
    lost: Vec<bool>,
    failed: bool,
}

impl Scorer {
    pub(super) fn new(suite @ Suite { tests, .. }: &Suite) -> Result<Self> {
        let (groups, points, scoring) = match suite.has_points() {
            true => (&suite.groups[..], 0.0, Scoring::Min),
            false => (&[][..], FULL_SCORE, suite.scoring),
        };
        let mut parts = vec![ScoredPart {
            name: SAMPLE_GROUP.into(),
            points,
            scoring,
            ..ScoredPart::default()
        }];
        let mut numbers = HashMap::from([(SAMPLE_GROUP, 0)]);
        for group in groups {
            let depends_on = group.depends_on.iter().map(|name| numbers[name.as_str()]).collect();
            numbers.insert(&group.name, parts.len());
            let (name, points) = (group.name.clone(), group.points.unwrap_or(0.0));
            parts.push(ScoredPart {
                name,
                points,
                scoring: group.scoring,
                depends_on,
                cases: Vec::new(),
            });
        }
        let number = |test: &Test| numbers.get(test.group.as_deref()?).copied();
        let part_of: Vec<_> = tests.iter().map(|test| number(test).unwrap_or(0)).collect();
        part_of.iter().enumerate().for_each(|(case, &part)| parts[part].cases.push(case));
        if let Some(empty) = parts.iter().find(|part| part.points > 0.0 && part.cases.is_empty()) {
            bail!(
                "the group `{0}` has points, but the tests have no case named {0}-NN; name the files for their groups, or copy the pairs to a plain folder and give that as PROBLEM to grade without groups",
                empty.name
            );
        }
        Ok(Self { parts, part_of })
    }

    pub(super) fn tally(&self) -> Losses<'_> {
        Losses { scorer: self, lost: vec![false; self.parts.len()], failed: false }
    }

    /// The total, and each group's share of it where the problem has points.
    pub(super) fn score(&self, runs: &[Option<Run>]) -> (f64, Vec<GroupScore>) {
        let shares = |part: &'_ ScoredPart| -> Vec<f64> {
            part.cases
                .iter()
                .map(|&case| runs.get(case).and_then(Option::as_ref).map_or(0.0, Run::share))
                .collect()
        };
        let worst: Vec<_> =
            self.parts.iter().map(|part| shares(part).into_iter().fold(1.0, f64::min)).collect();
        let scores = self.parts.iter().zip(&worst).map(|(part, &own_worst)| {
            let own = match part.scoring {
                Scoring::Min => own_worst,
                Scoring::Sum => shares(part).iter().sum::<f64>() / part.cases.len().max(1) as f64,
            };
            let share = part.depends_on.iter().map(|&earlier| worst[earlier]).fold(own, f64::min);
            GroupScore {
                name: part.name.clone(),
                score: rounded(share * part.points),
                points: part.points,
            }
        });
        let mut scores: Vec<_> = scores.collect();
        let total = rounded(scores.iter().map(|group| group.score).sum());
        scores.remove(0);
        (total, scores)
    }
}

impl Losses<'_> {
    pub(super) fn record(&mut self, case: usize, run: &Run) {
        self.failed |= run.verdict != Verdict::Ac;
        self.lost[self.scorer.part_of[case]] |= run.share() == 0.0;
    }

    /// Whether a case can still change the verdict or the score.
    pub(super) fn matters(&self, case: usize) -> bool {
        let (parts, own) = (&self.scorer.parts, self.scorer.part_of[case]);
        let can_score = |(number, part): (usize, &ScoredPart)| {
            let counts_it = number == own || part.depends_on.contains(&own);
            let is_lost = part.scoring == Scoring::Min && self.lost[number]
                || part.depends_on.iter().any(|&earlier| self.lost[earlier]);
            counts_it && part.points > 0.0 && !is_lost
        };
        !self.failed || parts.iter().enumerate().any(can_score)
    }
}

impl Run {
    fn share(&self) -> f64 {
        if self.verdict == Verdict::Ac { 1.0 } else { self.partial.unwrap_or(0.0) }
    }
}

/// Keeps 0.1 + 0.2 from showing, or from counting as a change.
fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6
}
