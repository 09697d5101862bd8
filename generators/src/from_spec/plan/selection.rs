//! Chooses, one after another, the trials that add the most to those already chosen.

use std::collections::BTreeMap;

use super::trial::{Reply, Trial};
use crate::Answer;
use crate::from_spec::explore::{Explorer, RESCALES, Role, subject, worth};

/// Something that a case has, and what it is worth the first time.
type Feature = (String, u32);

/// The worth of a kind of answer that all candidates but a few lack, and of the others.
const RARE_KIND: u32 = 60;
const USUAL_KIND: u32 = 16;
const EXTREME_ANSWER: u32 = 60;
const NEAR_MISS: u32 = 50;

const RESCALED: u32 = 18;

const UNBIASED: usize = 100;

/// The shapes that have few different values.
const POOR: [&str; 6] = ["=constant", "=few", "=extremes", "=periodic", "=blocks", "=skewed"];

/// What the candidates of one size have in common.
pub(super) struct Census<'e> {
    explorer: &'e Explorer,
    /// How many of the first, which no search has chosen, begin with each kind of answer.
    kinds: BTreeMap<String, usize>,
    count: usize,
    usual_bytes: usize,
    /// The greatest of each measure.
    records: [f64; 4],
    /// The recipes that one change has given another kind of answer.
    pub(super) near_misses: Vec<String>,
}

/// Whether it is what a solution prints where there is nothing to find.
fn is_blank(answer: &Answer) -> bool {
    matches!(&*answer.first, "0" | "-1" | "1" | "empty")
}

/// Whether it is too easy to come by to count as rare.
fn is_plain(answer: &Answer) -> bool {
    answer.first == "empty" || is_blank(answer) && answer.different > 2
}

/// What is worth pushing: the greatest number, the least, their sum, and the length of the output.
pub(super) fn measures(answer: &Answer) -> [f64; 4] {
    let [least, greatest] = answer.range.unwrap_or_default();
    [greatest, if least < -1.0 { -least } else { 0.0 }, answer.sum, answer.tokens as f64]
}

impl<'e> Census<'e> {
    pub(super) fn new(explorer: &'e Explorer, trials: &[Trial]) -> Self {
        let mut sizes = Vec::from_iter(trials.iter().map(|trial| trial.bytes));
        sizes.sort_unstable();
        let mut census = Self {
            explorer,
            kinds: BTreeMap::new(),
            count: 0,
            usual_bytes: sizes.get(sizes.len() / 2).copied().filter(|&it| it > 300).unwrap_or(0),
            records: [0.0; 4],
            near_misses: Vec::new(),
        };
        for answer in trials.iter().filter_map(Trial::answer) {
            let is_counted = usize::from(census.count < UNBIASED);
            *census.kinds.entry(answer.first.clone()).or_default() += is_counted;
            census.count += is_counted;
            let measures = measures(answer);
            census.records = std::array::from_fn(|at| census.records[at].max(measures[at]));
        }
        census
    }

    /// What is rare at full size is what was rare before the best were grown.
    pub(super) fn grown(self, trials: &[Trial]) -> Self {
        let Self { kinds, count, near_misses, .. } = self;
        Self { kinds, count, near_misses, ..Self::new(self.explorer, trials) }
    }

    pub(super) fn is_rare(&self, answer: &Answer) -> bool {
        !is_plain(answer)
            && !self.is_trivial(answer)
            && 2 * self.kinds.get(&answer.first).unwrap_or(&0) < self.count
    }

    /// Whether it is blank in a problem whose answers are any numbers.
    fn is_trivial(&self, answer: &Answer) -> bool {
        is_blank(answer) && answer.different == 1 && self.records[0] > 1.0
    }

    /// In tenths: how much an answer can tell of a solution. One that a wrong program prints by
    /// default, or one line over and over, tells little.
    fn credit(&self, answer: &Answer) -> u32 {
        match answer.different {
            0 => 0,
            1 if answer.tokens > 8 && (is_blank(answer) || answer.range.is_none()) => 4,
            1 if self.is_trivial(answer) => 3,
            1 if answer.range.is_none() && !self.is_rare(answer) && self.kinds.len() > 1 => 6,
            _ => 10,
        }
    }

    /// An input that has come out far too small shows little of its recipe, and tests no speed.
    fn is_stunted(&self, trial: &Trial) -> bool {
        let ends = trial.ends.iter().zip(&self.explorer.roles);
        let sizes = ends.filter(|it| matches!(it.1, Role::Size | Role::Text));
        12 * trial.bytes < self.usual_bytes
            || sizes.filter_map(|it| Some(it.0.as_ref()?[1])).max().is_some_and(|size| size < 3)
    }

    fn features(&self, trial: &Trial) -> Vec<Feature> {
        let Explorer { spec, roles, .. } = self.explorer;
        let credit = trial.answer().map_or(10, |answer| self.credit(answer));
        let (mut features, mut strong) = (Vec::new(), Vec::new());
        for word in trial.recipe.arguments() {
            let Some(id) = spec.fields().iter().position(|field| field.name == subject(word))
            else {
                continue;
            };
            let worth = worth(roles[id], &word[subject(word).len()..]);
            // All narrow ranges of a field are much alike.
            let word =
                if word.contains("..") && roles[id] != Role::Rounds { subject(word) } else { word };
            features.push((word.to_owned(), worth * credit / 5));
            strong.extend((worth >= 4).then_some((word, worth)));
        }
        for (at, (word, worth)) in strong.iter().enumerate() {
            let pairs = strong[..at]
                .iter()
                .map(|other| (format!("{word} {}", other.0), worth * other.1 * credit / 150));
            features.extend(pairs);
        }
        // These come on all fields together, and count once.
        let is_used =
            |how: &&&str| trial.recipe.arguments().iter().any(|word| word.ends_with(**how));
        strong.extend(RESCALES.iter().filter(is_used).map(|how| (*how, RESCALED)));
        let Some(answer) = trial.answer() else { return features };
        let kind = &answer.first;
        if self.is_trivial(answer) {
            features.push((format!("trivial {kind}"), 2 * USUAL_KIND));
            return features;
        }
        features.extend(
            strong.iter().map(|(word, worth)| (format!("{word} {kind}"), worth * credit / 15)),
        );
        features.push((
            format!("first {kind}"),
            if self.is_rare(answer) { RARE_KIND } else { USUAL_KIND * credit / 10 },
        ));
        // A rare answer that equal or tiny values give tells less than one among many values.
        let is_wide = |ends: &[i64; 2]| ends[1].abs_diff(ends[0]) >= 50;
        let is_rich = trial.ends.iter().flatten().any(is_wide)
            && !trial
                .recipe
                .arguments()
                .iter()
                .any(|word| POOR.iter().any(|poor| word.ends_with(poor)));
        features.extend(
            (is_rich && self.is_rare(answer))
                .then(|| (format!("first rich {kind}"), RARE_KIND / 2)),
        );
        let lines: usize = answer.kinds.values().sum();
        let common = answer.kinds.iter().filter(|it| lines > 1 && 20 * it.1 >= lines).take(6);
        features
            .extend(common.map(|(kind, _)| (format!("lines {kind}"), USUAL_KIND * credit / 10)));
        features.push((
            format!("variety {}", answer.different.max(1).ilog2() / 2),
            USUAL_KIND * credit / 20,
        ));
        for (at, (measure, record)) in measures(answer).into_iter().zip(self.records).enumerate() {
            let is_record =
                measure > 1.0 && measure >= record * 0.98 && (at < 2 || answer.tokens > 1);
            features.extend(is_record.then(|| (format!("record {at}"), EXTREME_ANSWER)));
        }
        // Answers of different magnitudes come from different kinds of input.
        let magnitude = (measures(answer)[0].clamp(1.0, 1e30) as u128).ilog2();
        features.push((format!("magnitude {}", magnitude.min(4) + magnitude / 4), USUAL_KIND / 2));
        if self.near_misses.contains(&trial.recipe.to_string()) {
            features.push((format!("first near {kind} {is_rich}"), NEAR_MISS));
        }
        features
    }
}

/// The cases of one size.
#[derive(Default)]
pub(super) struct Selection {
    pub(super) chosen: Vec<Trial>,
    /// How many of them have each feature.
    counts: BTreeMap<String, u32>,
}

impl Selection {
    pub(super) fn add(&mut self, census: &Census, trial: Trial) {
        census
            .features(&trial)
            .into_iter()
            .for_each(|(feature, _)| *self.counts.entry(feature).or_default() += 1);
        self.chosen.push(trial);
    }

    /// Moves the best of `pool` here, until it has `count` cases.
    pub(super) fn fill(&mut self, census: &Census, pool: &mut Vec<Trial>, count: usize) {
        pool.retain(|trial| matches!(trial.reply, Reply::Answer(_) | Reply::Unknown));
        let mut features: Vec<_> = pool.iter().map(|trial| census.features(trial)).collect();
        while self.chosen.len() < count {
            let gain = |(feature, worth): &Feature| {
                let had = self.counts.get(feature).copied().unwrap_or(0);
                // A kind of answer is worth having several times, and a word hardly twice.
                100 * worth / (1 + if feature.starts_with("first ") { had } else { 4 * had })
            };
            // A program that always prints one verdict must not pass most of the cases.
            let is_crowded = |answer: &Answer| {
                let alike = self
                    .chosen
                    .iter()
                    .filter_map(Trial::answer)
                    .filter(|it| it.first == answer.first);
                (answer.range.is_none() || is_blank(answer))
                    && answer.different == 1
                    && 2 * alike.count() > self.chosen.len()
            };
            let share = |trial: &Trial| {
                16 >> (2 * u32::from(census.is_stunted(trial))
                    + 2 * u32::from(trial.answer().is_some_and(is_crowded)))
            };
            let score = |&at: &usize| share(&pool[at]) * features[at].iter().map(gain).sum::<u32>();
            let Some(best) = (0..pool.len()).rev().max_by_key(score) else { return };
            features.remove(best);
            self.add(census, pool.remove(best));
        }
    }
}
