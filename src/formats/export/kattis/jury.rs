//! `submissions.yaml`, and the outputs that the output validator must accept or refuse.

use std::collections::HashMap;

use serde_json::{Map, json};

use super::Packer;
use crate::formats::export::layout::quoted;
use crate::formats::names::{distinct_names, kattis_verdict};
use crate::problem::groups::SAMPLE_GROUP;
use crate::problem::outputs::{INVALID, VALID};
use crate::run::Source;

#[derive(Default)]
pub(super) struct Rules {
    /// Each group's folder under `data/`.
    pub(super) folders: HashMap<String, String>,
    text: String,
}

impl Packer<'_> {
    /// Notes what the solution that lies at `path` in the package declares.
    pub(super) fn declare(&mut self, program: &Source, path: &str) {
        let (package, main) = (self.package, &program.main);
        let mut all = package.declared.iter();
        let own = all.find(|(it, _)| it.main.name == main.name && it.main.text == main.text);
        let Some((_, declared)) = own else { return };
        let (mut lines, mut lost) = (String::new(), Vec::new());
        match declared.score {
            Some(_) if !self.is_scored => {
                lost.push("its score, as the problem has no points".into())
            }
            Some([least, most]) if least == most => lines += &format!("  score: {least}\n"),
            Some([least, most]) => lines += &format!("  score: [{least}, {most}]\n"),
            None => {}
        }
        for (group, verdicts) in &declared.groups {
            let folder = self.jury.folders.get(group).map(String::as_str);
            let folder = folder.or((group == SAMPLE_GROUP).then_some(SAMPLE_GROUP));
            let has_copies = self.has_own_scores
                && package.groups.iter().any(|it| it.name == *group && !it.depends_on.is_empty());
            let Some(folder) = folder.filter(|_| !has_copies) else {
                lost.push(format!("its verdict in `{group}`, which has no folder to itself"));
                continue;
            };
            let mut rule = Map::new();
            for (key, codes) in
                [("permitted", &verdicts.permitted), ("required", &verdicts.required)]
            {
                let mut words: Vec<_> = codes.iter().map(|code| kattis_verdict(code)).collect();
                words.sort_unstable();
                words.dedup();
                rule.extend((!words.is_empty()).then(|| (key.into(), json!(words))));
            }
            lines += &format!("  {}: {}\n", quoted(folder), json!(rule));
        }
        for what in lost {
            self.layout.warn(format!("for {path}, submissions.yaml lacks {what}"));
        }
        if !lines.is_empty() {
            let name = quoted(path.strip_prefix("submissions/").unwrap_or(path));
            self.jury.text += &format!("{name}:\n{lines}");
        }
    }

    pub(super) fn add_jury_checks(&mut self) {
        if !self.jury.text.is_empty() {
            self.layout.add("submissions/submissions.yaml", self.jury.text.clone());
        }
        for (folder, is_valid) in [(VALID, true), (INVALID, false)] {
            let outputs = self.package.outputs.iter().filter(|it| it.is_valid == is_valid);
            let stems = outputs.clone().map(|it| it.file.file_stem().unwrap_or_default());
            let stems: Vec<_> =
                stems.map(|stem| stem.to_string_lossy().replace('.', "_")).collect();
            for (given, name) in outputs.zip(distinct_names(stems.iter().map(String::as_str))) {
                let stem = format!("data/{folder}/{name}");
                let parts = [("in", &given.input), ("ans", &given.answer), ("out", &given.output)];
                for (extension, bytes) in parts {
                    self.layout.add(format!("{stem}.{extension}"), bytes.clone());
                }
                let mut flags = self.output_arguments(given.group.as_deref().unwrap_or_default());
                // As for a sample, a score would be a judge error.
                flags.extend(self.has_own_scores.then(|| "pass-fail".into()));
                if !flags.is_empty() {
                    let text = format!("output_validator_args: {}\n", json!(flags));
                    self.layout.add(format!("{stem}.yaml"), text);
                }
            }
        }
    }
}
