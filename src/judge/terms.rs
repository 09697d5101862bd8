//! All that two gradings must share for their results to be joined. No machine's details count.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::submissions::SubmissionFile;
use super::suite::Suite;

use crate::files::Digest;
use crate::problem::groups::{Group, Scoring};

/// Each term by its name. A value is text for people, or a sum where that would be long.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms(BTreeMap<String, String>);

impl Terms {
    pub(super) fn of(
        suite: &Suite,
        sources: &[SubmissionFile<'_>],
        all_cases: bool,
        isolated: bool,
    ) -> Result<Self> {
        let cases = suite.tests.iter().map(|test| {
            Digest::of_parts([
                test.name.as_bytes(),
                test.input.sha256.as_ref(),
                test.answer.sha256.as_ref(),
            ])
        });
        let files = sources.iter().map(|source| {
            let handin = serde_json::to_vec(&source.handin).expect("it is plain text");
            Digest::of_parts([&handin, source.sha256().as_ref()])
        });
        let languages: BTreeMap<_, _> =
            sources.iter().map(|source| (&source.language.name, source.language)).collect();
        let languages = languages.values().map(|language| language.rules());
        let groups =
            suite.groups.iter().map(|Group { name, points, scoring, depends_on, .. }| {
                format!("{name} {points:?} {scoring:?} {depends_on:?}")
            });
        let terms = [
            ("data", summed(suite.tests.len(), cases)),
            ("submissions", summed(sources.len(), files)),
            ("time_limit", suite.time_limit.to_string()),
            ("memory_limit", suite.memory_limit.to_string()),
            ("output_limit", suite.output_limit.map_or("default".into(), |size| size.to_string())),
            ("checker", short(suite.task.source_key()?)),
            ("languages", summed(languages.len(), languages)),
            ("groups", summed(groups.len(), groups)),
            ("all_cases", all_cases.to_string()),
            ("isolated", isolated.to_string()),
            ("version", env!("CARGO_PKG_VERSION").into()),
        ];
        let scoring = (suite.scoring == Scoring::Sum).then(|| ("scoring", "sum".into()));
        Ok(Self(
            terms.into_iter().chain(scoring).map(|(name, value)| (name.into(), value)).collect(),
        ))
    }

    /// How these differ from `expected`, if they do.
    pub(crate) fn differences(&self, expected: &Self) -> Option<String> {
        let names: BTreeSet<_> = self.0.keys().chain(expected.0.keys()).collect();
        let difference = |name: &String| {
            let [own, other] =
                [self, expected].map(|terms| terms.0.get(name).map_or("none", |it| it));
            (own != other).then(|| format!("{} ({own}, not {other})", name.replace('_', " ")))
        };
        let differences: Vec<_> = names.into_iter().filter_map(difference).collect();
        (!differences.is_empty()).then(|| differences.join(", "))
    }

    /// Whether the same program on the same data would be judged alike.
    pub(super) fn has_rules_of(&self, other: &Self) -> bool {
        let rules = [
            "time_limit",
            "memory_limit",
            "output_limit",
            "checker",
            "groups",
            "scoring",
            "isolated",
        ];
        rules.into_iter().all(|name| self.0.get(name) == other.0.get(name))
    }

    /// A short name for them all.
    pub(crate) fn name(&self) -> String {
        short(Digest::of_parts(self.0.iter().flat_map(|(name, value)| [name, value])))
    }
}

fn summed(count: usize, parts: impl Iterator<Item = impl AsRef<[u8]>>) -> String {
    format!("{count} with the sum {}", short(Digest::of_parts(parts)))
}

fn short(sum: Digest) -> String {
    sum.to_string()[..16].into()
}
