//! The one model of a problem, which every format is written from and read into.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::{self, io_error};
use crate::judge::suite::usual_output_limit;
use crate::problem::groups::{SAMPLE_GROUP, Scoring};
use crate::roles::{ByGroup, Checker, Expected, OutputValidator, Protocol, Task, TaskKind};
use crate::run::Source;
use crate::units::{Size, Time};

/// The kinds of file that a statement's text may be.
pub(super) const STATEMENT_EXTENSIONS: [&str; 4] = ["md", "tex", "pdf", "html"];
/// The group of cases that are named for none.
pub(super) const USUAL_GROUP: &str = "main";

#[derive(Default)]
pub(super) struct Package {
    pub(super) title: String,
    pub(super) time_limit: Time,
    pub(super) memory_limit: Size,
    /// The text is `statement.md`, `.tex`, `.pdf` or `.html`; the other files are what it uses.
    pub(super) statement: Vec<NamedFile>,
    pub(super) samples: Vec<Case>,
    /// What a statement shows in place of a sample, by the path of its input.
    pub(super) transcripts: HashMap<PathBuf, Content>,
    /// The `.interaction` files that belong to no case.
    pub(super) lone_transcripts: Vec<NamedFile>,
    /// In the order in which they are judged.
    pub(super) groups: Vec<TestGroup>,
    /// Inputs that must be refused.
    pub(super) invalid: Vec<NamedFile>,
    pub(super) task: Task<Source>,
    pub(super) validators: Vec<InputValidator>,
    pub(super) solutions: Vec<Solution>,
    /// Solutions that fail in any way.
    pub(super) rejected: Vec<Source>,
    /// For an export: what solutions are said to get, and what the checker must accept or refuse.
    pub(super) declared: Vec<(Source, crate::problem::declared::Declared)>,
    pub(super) outputs: Vec<crate::problem::outputs::GivenOutput>,
}

#[derive(Default)]
pub(super) struct TestGroup {
    pub(super) name: String,
    pub(super) points: Option<f64>,
    pub(super) scoring: Scoring,
    /// Earlier groups, or `sample`. For an export, those of theirs are among them.
    pub(super) depends_on: Vec<String>,
    pub(super) cases: Vec<Case>,
}

/// Its files stay on disk, so that memory does not follow the dataset.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) name: String,
    pub(super) input: PathBuf,
    pub(super) answer: PathBuf,
}

#[derive(Clone)]
pub(super) struct NamedFile {
    /// A relative path, with `/` between its parts.
    pub(super) name: String,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    Bytes(Vec<u8>),
    OnDisk(PathBuf),
}

/// A checker or an interactor.
pub(super) type PackagedChecker = OutputValidator<Source>;

pub(super) struct InputValidator {
    pub(super) program: Source,
    /// Without one, the success of either protocol counts.
    pub(super) protocol: Option<Protocol>,
    pub(super) arguments: Vec<String>,
    /// Whether it is told a case's group by `--group NAME`.
    pub(super) takes_group: bool,
    /// Whether it assumes that the input fits the spec.
    pub(super) is_promise: bool,
    pub(super) groups: ByGroup,
}

pub(super) struct Solution {
    pub(super) program: Source,
    pub(super) expected: Expected,
}

impl Package {
    /// The samples, and then each group's cases.
    pub(super) fn cases(&self) -> impl Iterator<Item = &Case> {
        self.grouped_cases().map(|(_, case)| case)
    }

    /// The same, each with the name of its group.
    pub(super) fn grouped_cases(&self) -> impl Iterator<Item = (&str, &Case)> {
        let groups = self.groups.iter().map(|group| (&*group.name, &group.cases));
        let groups = [(SAMPLE_GROUP, &self.samples)].into_iter().chain(groups);
        groups.flat_map(|(name, cases)| cases.iter().map(move |case| (name, case)))
    }

    /// Those of a group, or the samples.
    pub(super) fn cases_of(&self, name: &str) -> &[Case] {
        let group = self.groups.iter().find(|group| group.name == name);
        group.map_or(&self.samples, |group| &group.cases)
    }

    pub(super) fn solutions_by_folder(&self) -> impl Iterator<Item = (&'static str, &Source)> {
        let known = self.solutions.iter().map(|it| (it.expected.folder(), &it.program));
        known.chain(self.rejected.iter().map(|program| ("rejected", program)))
    }

    /// The different names of the built-in checkers, if they decide alone.
    pub(super) fn built_in_checkers(&self) -> Option<Vec<String>> {
        let TaskKind::Batch(Checker::BuiltIn { usual, by_group }) = &self.task.kind else {
            return None;
        };
        let all = by_group.values().chain([usual]);
        let mut names: Vec<_> = all.map(ToString::to_string).collect();
        names.sort_unstable();
        names.dedup();
        Some(names)
    }

    pub(super) fn memory_in_mib(&self) -> u64 {
        self.memory_limit.0.div_ceil(1 << 20)
    }

    pub(super) fn seconds(&self) -> f64 {
        self.time_limit.0.as_millis() as f64 / 1000.0
    }

    pub(super) fn longest_answer(&self) -> Result<u64> {
        let mut lengths = self.cases().map(|case| Content::from(&*case.answer).length());
        lengths.try_fold(0, |longest, length| length.map(|own| own.max(longest)))
    }

    /// The widest output limit that `grade` gives a case.
    pub(super) fn output_in_mib(&self) -> Result<u64> {
        Ok(usual_output_limit(self.longest_answer()?).div_ceil(1 << 20))
    }

    pub(super) fn has_points(&self) -> bool {
        self.groups.iter().any(|group| group.points.is_some())
    }
}

impl TestGroup {
    /// One without points.
    pub(super) fn plain(name: &str, cases: Vec<Case>) -> Self {
        Self { name: name.into(), cases, ..Self::default() }
    }
}

impl Content {
    pub(super) fn read(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.into()),
            Self::OnDisk(path) => files::read(path).map(Into::into),
        }
    }

    pub(super) fn length(&self) -> Result<u64> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
            Self::OnDisk(path) => {
                Ok(path.metadata().map_err(|error| io_error("read", path, &error))?.len())
            }
        }
    }

    /// Copies it piece by piece.
    pub(super) fn write_to(&self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes)?,
            Self::OnDisk(path) => {
                let mut file = File::open(path).map_err(|error| io_error("read", path, &error))?;
                io::copy(&mut file, out)?;
            }
        }
        Ok(())
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Bytes(text.into())
    }
}

impl From<&Path> for Content {
    fn from(path: &Path) -> Self {
        Self::OnDisk(path.into())
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes)
    }
}
