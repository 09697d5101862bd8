//! The groups of version 2025-09, which do not nest, and depend only on pass-fail groups.

use std::fmt::Write;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Packer;
use crate::formats::export::subtasks::ensure_no_capped_sum;
use crate::formats::names::{distinct_names, ordered_names};
use crate::formats::package::TestGroup;
use crate::problem::groups::{SAMPLE_GROUP, Scoring};

impl Packer<'_> {
    pub(super) fn add_modern_groups(&mut self) -> Result<()> {
        let package = self.package;
        ensure_no_capped_sum(package, "version 2025-09")?;
        // `require_pass` cannot name a sum, so it names a pass-fail copy that earns nothing.
        let uses_require_pass = self.is_scored && !self.has_own_scores;
        let has_gate = |group: &TestGroup| {
            uses_require_pass
                && group.scoring == Scoring::Sum
                && package.groups.iter().any(|later| later.depends_on.contains(&group.name))
        };
        let folders = package.groups.iter().flat_map(|group| {
            let gate = has_gate(group).then(|| (group, format!("all-of-{}", group.name), true));
            [(group, group.name.clone(), false)].into_iter().chain(gate)
        });
        let folders: Vec<_> = folders.collect();
        let names = ordered_names(folders.iter().map(|(_, name, _)| &**name));
        let required = |name: &String| {
            let place = folders.iter().rposition(|(group, ..)| group.name == *name);
            place.map_or(SAMPLE_GROUP.into(), |place| format!("secret/{}", names[place]))
        };
        for (&(group, _, is_gate), name) in folders.iter().zip(&names) {
            let (folder, mut text) = (format!("data/secret/{name}"), self.arguments(&group.name));
            if self.is_scored {
                let points = group.points.filter(|_| !is_gate).unwrap_or(0.0);
                ensure!(
                    points.fract() == 0.0,
                    "version 2025-09 takes only whole points, and `{}` has {points}",
                    group.name
                );
                let aggregation = match group.scoring {
                    Scoring::Sum if !is_gate => "sum",
                    _ if self.has_own_scores => "min",
                    _ => "pass-fail",
                };
                writeln!(text, "max_score: {points}\nscore_aggregation: {aggregation}")?;
                if uses_require_pass && !group.depends_on.is_empty() {
                    let needs: Vec<String> = group.depends_on.iter().map(required).collect();
                    writeln!(text, "require_pass: {}", json!(needs))?;
                } else if self.has_own_scores && points > 0.0 {
                    self.add_needed_cases(&folder, group);
                }
            }
            self.add_cases(&folder, &group.cases);
            self.jury.folders.entry(group.name.clone()).or_insert(format!("secret/{name}"));
            // Without this file the folder would be no group.
            let text = if text.is_empty() { "{}\n".into() } else { text };
            self.layout.add(format!("{folder}/test_group.yaml"), text);
        }
        if self.is_scored {
            let total = format!("max_score: {}\nscore_aggregation: sum\n", self.total_points());
            self.layout.add("data/secret/test_group.yaml", total);
        }
        let mut flags = self.output_arguments(SAMPLE_GROUP);
        // A score for a sample is a judge error.
        flags.extend(self.has_own_scores.then(|| "pass-fail".into()));
        let text = lines([self.input_arguments(SAMPLE_GROUP), flags], false);
        if !text.is_empty() && !package.samples.is_empty() {
            self.layout.add("data/sample/test_group.yaml", text);
        }
        Ok(())
    }

    /// A partly right case caps the groups that depend on its own, as a copy of it does in a `min`.
    fn add_needed_cases(&mut self, folder: &str, group: &TestGroup) {
        let names = distinct_names(group.depends_on.iter().map(String::as_str));
        for (earlier, name) in group.depends_on.iter().zip(names) {
            let stems =
                self.add_cases(&format!("{folder}/needs-{name}"), self.package.cases_of(earlier));
            if self.arguments(earlier) != self.arguments(&group.name) {
                let own = [self.input_arguments(earlier), self.output_arguments(earlier)];
                let text = lines(own, true);
                stems.iter().for_each(|stem| self.layout.add(format!("{stem}.yaml"), text.clone()));
            }
        }
    }

    pub(super) fn output_arguments(&self, group: &str) -> Vec<String> {
        [self.validator_flags(), self.group_flags(group)].concat()
    }

    fn arguments(&self, group: &str) -> String {
        lines([self.input_arguments(group), self.output_arguments(group)], false)
    }
}

/// The arguments of the input validators and of the output validator, as YAML.
fn lines(lists: [Vec<String>; 2], even_if_empty: bool) -> String {
    let keys = ["input_validator_args", "output_validator_args"].into_iter().zip(lists);
    let keys = keys.filter(|(_, words)| even_if_empty || !words.is_empty());
    keys.map(|(key, words)| format!("{key}: {}\n", json!(words))).collect()
}
