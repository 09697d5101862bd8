//! `data/`: the cases, and the settings of the legacy format's groups.

use anyhow::Result;
use serde_json::json;

use super::{Dialect, Packer};
use crate::files::pairs::has_extension;
use crate::formats::names::{distinct_names, ordered_names, portable};
use crate::formats::package::{Case, TestGroup};
use crate::problem::groups::{SAMPLE_GROUP, Scoring};

impl Packer<'_> {
    pub(super) fn add_data(&mut self) -> Result<()> {
        let package = self.package;
        for file in &package.lone_transcripts {
            self.layout.add(format!("data/sample/{}", portable(&file.name)), file.content.clone());
        }
        let stems = self.add_cases("data/sample", &package.samples);
        for (case, stem) in package.samples.iter().zip(stems) {
            match package.transcripts.get(&case.input) {
                Some(text) => self.layout.add(format!("{stem}.interaction"), text.clone()),
                None if package.task.has_output() => {}
                None => self.layout.warn(format!(
                    "the judge may show {stem}.in to contestants; put a .interaction file beside that sample"
                )),
            }
        }
        if self.dialect == Dialect::Modern {
            self.add_invalid_inputs();
            return self.add_modern_groups();
        }
        let folders = ordered_names(package.groups.iter().map(|group| &*group.name));
        for (group, folder) in package.groups.iter().zip(&folders) {
            self.add_legacy_group(&format!("data/secret/{folder}"), group);
        }
        if !package.samples.is_empty() {
            self.add_legacy_settings("data/sample", SAMPLE_GROUP, 0.0, Scoring::Min);
        }
        if self.is_scored {
            let range = format!("on_reject: continue\nrange: 0 {}\n", self.total_points());
            self.layout.add("data/testdata.yaml", format!("{range}grader_flags: ignore_sample\n"));
            // Only an accepted submission has a score.
            let text = format!("{range}grader_flags: always_accept\n");
            self.layout.add("data/secret/testdata.yaml", text);
        }
        Ok(())
    }

    /// Gives their paths, without the extensions.
    pub(super) fn add_cases(&mut self, folder: &str, cases: &[Case]) -> Vec<String> {
        let names = ordered_names(cases.iter().map(|case| &*case.name));
        let stems: Vec<_> = names.iter().map(|name| format!("{folder}/{name}")).collect();
        for (case, stem) in cases.iter().zip(&stems) {
            self.layout.add_case(format!("{stem}.in"), format!("{stem}.ans"), case);
        }
        stems
    }

    fn add_invalid_inputs(&mut self) {
        let inputs = self.package.invalid.iter();
        for input in inputs.filter(|file| has_extension(file.name.as_ref(), "in")) {
            let stem = &input.name[..input.name.len() - ".in".len()];
            let name = format!("data/invalid_input/{}", portable(&format!("{stem}.in")));
            self.layout.add(name, input.content.clone());
        }
    }

    pub(super) fn total_points(&self) -> f64 {
        self.package.groups.iter().filter_map(|group| group.points).sum()
    }

    pub(super) fn input_arguments(&self, group: &str) -> Vec<String> {
        if self.tells_group(group) { vec!["--group".into(), group.into()] } else { Vec::new() }
    }

    /// For a folder with the cases of `group`.
    fn add_legacy_settings(&mut self, folder: &str, group: &str, points: f64, scoring: Scoring) {
        let mut text = if self.is_scored { grading(points, scoring) } else { String::new() };
        let mut output = self.group_flags(group);
        output.extend(self.has_own_scores.then(|| points.to_string()));
        for (kind, words) in [("output", output), ("input", self.input_arguments(group))] {
            if !words.is_empty() {
                text += &format!("{kind}_validator_flags: {}\n", json!(words.join(" ")));
            }
        }
        if !text.is_empty() {
            self.layout.add(format!("{folder}/testdata.yaml"), text);
        }
    }

    /// Legacy has no dependencies. So a group that has some is the least of `own/`, with its own
    /// cases, and of a `needs-NAME/` with a copy of each group that it depends on.
    fn add_legacy_group(&mut self, folder: &str, group: &TestGroup) {
        let (points, mut own_folder) = (group.points.unwrap_or(0.0), folder.to_owned());
        if self.is_scored && !group.depends_on.is_empty() {
            self.layout.add(format!("{folder}/testdata.yaml"), grading(points, Scoring::Min));
            own_folder += "/own";
            let names = distinct_names(group.depends_on.iter().map(String::as_str));
            for (earlier, name) in group.depends_on.iter().zip(names) {
                let copy = format!("{folder}/needs-{name}");
                self.add_cases(&copy, self.package.cases_of(earlier));
                self.add_legacy_settings(&copy, earlier, points, Scoring::Min);
            }
        }
        self.add_cases(&own_folder, &group.cases);
        self.add_legacy_settings(&own_folder, &group.name, points, group.scoring);
    }
}

/// Each case is worth all of the group's points, so that their least or their mean is its score.
fn grading(points: f64, scoring: Scoring) -> String {
    let (on_reject, grader) = match scoring {
        Scoring::Min => ("break", "min"),
        Scoring::Sum => ("continue", "avg always_accept"),
    };
    format!(
        "on_reject: {on_reject}\ngrader_flags: {grader}\naccept_score: {points}\nrange: 0 {points}\n"
    )
}
