//! `dataset.json`: what `gen` wrote into a folder, and from which recipes.

use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Problem;
use crate::diagnostic::Diagnostic;
use crate::files::pairs::RECORD_NAME;
use crate::files::versioned::{self, Versioned};
use crate::files::{self, Digest};
use crate::roles::{Checker, TaskKind};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dataset {
    /// The `name` of the problem that last wrote here.
    pub(crate) problem: Option<String>,
    /// The solution that made the answers, where `problem.toml` names none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) reference: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) rules: Option<Rules>,
    /// In the order in which they are judged.
    pub(crate) cases: Vec<Entry>,
    /// Cases that a run was about to move into place. Only an interrupted run leaves any, and they
    /// tell the next run which files are its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pending: Vec<Entry>,
}

/// How the cases are judged, for when the folder is graded without its problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub(crate) time_limit_ms: u32,
    pub(crate) memory_limit_kib: u32,
    /// The built-in checker of all cases. Without one, judging needs the problem: its programs,
    /// points or allowances.
    pub(crate) checker: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The stem of the case's two files.
    pub(crate) name: String,
    pub(crate) group: String,
    /// The expanded recipe, or the sample's file.
    pub(crate) recipe: String,
    /// The `--seed` of the run that made it.
    #[serde(with = "decimal")]
    pub(crate) run_seed: u64,
    /// The case's own seed; 0 for a sample.
    #[serde(with = "decimal")]
    pub(crate) seed: u64,
    pub(crate) input_sha256: Digest,
    pub(crate) answer_sha256: Digest,
    /// Whether it comes from the command line, not from the plan. A run of the plan keeps it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) extra: bool,
}

impl Dataset {
    /// What `problem` says of itself, with no case yet.
    pub(crate) fn of(problem: &Problem) -> Self {
        let is_plain = problem.allowances().is_empty()
            && problem.task.is_plain()
            && problem.groups.iter().all(|group| group.points.is_none());
        let checker = match &problem.task.kind {
            TaskKind::Batch(Checker::BuiltIn { usual, by_group })
                if is_plain && by_group.is_empty() =>
            {
                Some(usual.to_string())
            }
            _ => None,
        };
        let rules = Rules {
            time_limit_ms: problem.time_limit().0.as_millis().try_into().unwrap_or(u32::MAX),
            memory_limit_kib: (problem.memory_limit().0 / 1024).try_into().unwrap_or(u32::MAX),
            checker,
        };
        Self {
            problem: Some(problem.title().into()),
            reference: problem.default_reference.as_ref().map(|default| default.path.clone()),
            rules: Some(rules),
            ..Self::default()
        }
    }

    /// The record in `folder`, if there is one.
    pub(crate) fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(RECORD_NAME);
        let dataset: Option<Self> = versioned::load(&path, FORMAT, "the record of a dataset")?;
        // `gen` removes files by these names, so none may lead out of the folder.
        if let Some(entry) =
            dataset.iter().flat_map(Self::entries).find(|entry| !is_plain_name(&entry.name))
        {
            let message = format!("{:?} is not the name of a case", entry.name);
            return Err(Diagnostic::new(path, message).help("restore the file").into());
        }
        Ok(dataset)
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        files::write_with(&folder.join(RECORD_NAME), |file| {
            serde_json::to_writer_pretty(&mut *file, &Versioned { format: FORMAT, body: self })?;
            writeln!(file)
        })
    }

    /// The seed with which the plan was last run.
    pub(crate) fn run_seed(&self) -> Option<u64> {
        self.entries().filter(|entry| !entry.extra).last().map(|entry| entry.run_seed)
    }

    /// Fails if a run of `gen` in `folder` was cut short, so that cases may be missing or mixed.
    pub(crate) fn ensure_whole(&self, folder: &Path) -> Result<(), Box<Diagnostic>> {
        let Some(entry) = self.pending.last() else { return Ok(()) };
        let cut_short =
            Diagnostic::new(folder.join(RECORD_NAME), "a run of `gen` stopped halfway here");
        Err(cut_short.help(entry.remedy()).into())
    }

    /// An error for each case of which neither file is in `folder`.
    pub(crate) fn missing(&self, folder: &Path) -> impl Iterator<Item = Diagnostic> {
        self.cases.iter().filter_map(move |entry| {
            let [input, answer] = entry.files().map(|(name, _)| folder.join(name));
            let message = format!("missing case: {RECORD_NAME} lists it, but it is gone");
            let is_gone = !input.exists() && !answer.exists();
            is_gone.then(|| Diagnostic::new(input, message).help(entry.remedy()))
        })
    }

    /// Every case whose files may be in the folder.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.cases.iter().chain(&self.pending)
    }
}

impl Entry {
    /// How to make this case again.
    pub(crate) fn remedy(&self) -> String {
        let recipe =
            if self.extra { format!(" and the recipe `{}`", self.recipe) } else { String::new() };
        format!("run `caseforge gen` on this folder again, with --seed {}{recipe}", self.run_seed)
    }

    /// The names and sums of the input and of the answer.
    pub(crate) fn files(&self) -> [(String, Digest); 2] {
        [
            (format!("{}.in", self.name), self.input_sha256),
            (format!("{}.out", self.name), self.answer_sha256),
        ]
    }
}

/// Whether `name` is safe as the start of a file name.
pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
}

/// Seeds are stored as text, because many JSON readers round integers above 2^53.
mod decimal {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub(super) fn serialize<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(seed)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}
