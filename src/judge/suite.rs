//! What submissions are judged against: the cases, the limits and the checker.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

pub(crate) use super::cases::Test;
use super::{cases, foreign};
use crate::data::NO_REFERENCE;
use crate::data::generate::{has_own_pairs, typed_cases, update};
use crate::diagnostic::{Diagnostic, counted, shown};
use crate::files::pairs::RECORD_NAME;
use crate::files::{self, Digest};
use crate::problem::dataset::Dataset;
use crate::problem::groups::{Group, SAMPLE_GROUP, Scoring};
use crate::problem::{Problem, folder_around};
use crate::roles::{Comparison, Task};
use crate::run::Context;
use crate::units::{Size, Time};

/// The output limit of a case, where none is given.
pub(crate) fn usual_output_limit(answer_length: u64) -> u64 {
    (2 * answer_length).max(64 << 20)
}

#[derive(Default)]
pub(crate) struct Suite {
    pub(crate) name: String,
    /// The `name` of the problem, where one is known.
    pub(crate) title: Option<String>,
    /// What a gradebook calls it.
    pub(crate) column: Option<String>,
    /// A key for where the problem or the plain folder lies.
    pub(crate) place: Option<Digest>,
    /// The problem's folder, whose own solutions may include the files in it.
    pub(crate) home: Option<PathBuf>,
    /// Where the cases lie.
    pub(crate) folder: PathBuf,
    /// The folders that hold answers and solutions.
    pub(crate) secrets: Vec<PathBuf>,
    /// In the order in which they are judged.
    pub(crate) tests: Vec<Test>,
    pub(crate) time_limit: Time,
    pub(crate) memory_limit: Size,
    pub(crate) output_limit: Option<Size>,
    pub(crate) task: Task,
    pub(crate) groups: Vec<Group>,
    /// Of all cases together, where no group has points.
    pub(crate) scoring: Scoring,
    /// Whether a run that fails comes with its transcript.
    pub(crate) keeps_transcripts: bool,
    /// Whether the problem has no reference for pairs that `gen` did not make.
    is_unverified: bool,
}

/// What the PROBLEM of `grade` names.
pub(crate) enum Origin {
    /// With the folder of pairs that stands in for its dataset.
    Problem(Box<Problem>, Option<PathBuf>),
    /// Pairs that belong to no problem folder.
    Pairs(PathBuf),
}

impl Origin {
    /// A folder within a problem is judged by that problem's rules.
    pub(crate) fn find(name: &Path, tests: Option<&Path>, context: &Arc<Context>) -> Result<Self> {
        if !name.is_dir() || Problem::is_named_by(name) {
            let problem = Problem::open(name, context)?;
            return Ok(Self::Problem(problem.into(), tests.map(Into::into)));
        }
        let pairs = tests.unwrap_or(name).to_owned();
        Ok(match folder_around(name)? {
            Some(home) => Self::Problem(Problem::open(&home, context)?.into(), Some(pairs)),
            None => Self::Pairs(pairs),
        })
    }
}

impl Suite {
    /// Every pair is checked against the problem. `tests` stands in for its dataset.
    pub(crate) fn of_problem(problem: &Problem, tests: Option<&Path>) -> Result<Self> {
        if tests.is_none() {
            update(problem)?.ensure_ok()?;
        }
        let folder = tests.map_or_else(|| problem.data_folder(), Into::into);
        let mut suite = Self { folder: folder.clone(), ..Self::without_tests(problem) };
        suite.is_unverified =
            problem.reference().is_err() && (tests.is_some() || has_own_pairs(problem)?);
        suite.secrets = vec![problem.id().into()];
        let mut read = |folder: &Path| {
            cases::read(folder, Some(problem), &problem.task, &mut suite.secrets, problem.context())
        };
        suite.tests = read(&folder)?;
        if problem.owns(&folder)
            && has_own_pairs(problem)?
            && let (Some(typed), findings) = typed_cases(problem)?
        {
            findings.ensure_ok()?;
            suite.tests = cases::joined(read(&typed)?, suite.tests);
        }
        Ok(suite)
    }

    /// Unless the user `has_checker`, a folder that needs rules from elsewhere is refused.
    pub(crate) fn of_pairs(folder: &Path, has_checker: bool, context: &Context) -> Result<Self> {
        let files = files::walk(folder).files;
        let homes =
            files.iter().filter(|file| file.ends_with(RECORD_NAME)).filter_map(|it| it.parent());
        let mut recorded = Vec::new();
        for home in homes {
            recorded.extend(Dataset::load(home)?.map(|dataset| (dataset.problem, dataset.rules)));
        }
        recorded.dedup();
        let have_rules = recorded.iter().any(|(_, rules)| rules.is_some());
        let mixed = Diagnostic::new(
            folder,
            "expected the cases of one problem, found datasets with different rules",
        );
        ensure!(
            has_checker || recorded.len() <= 1 || !have_rules,
            mixed.help("grade each folder by itself")
        );
        let (title, rules) = recorded.pop().filter(|_| recorded.is_empty()).unwrap_or_default();
        let (name, place) = (shown(folder), Some(Digest::of_place(folder)));
        let mut suite = Self { name, title, place, folder: folder.into(), ..Self::default() };
        if let Some(rules) = rules {
            suite.time_limit = Time(Duration::from_millis(rules.time_limit_ms.into()));
            suite.memory_limit = Size(u64::from(rules.memory_limit_kib) * 1024);
            match rules.checker.and_then(|checker| checker.parse::<Comparison>().ok()) {
                Some(checker) => suite.task.set_checker(checker.into()),
                None if has_checker => {}
                None => {
                    let message = "these cases need their problem's checker, interactor, points or allowances";
                    let help =
                        format!("use `caseforge grade PROBLEM SUBMISSION --tests {}`", suite.name);
                    bail!(Diagnostic::new(folder, message).help(help));
                }
            }
        } else if !has_checker {
            foreign::refuse_package(folder)?;
        }
        suite.tests = cases::read(folder, None, &suite.task, &mut suite.secrets, context)?;
        Ok(suite)
    }

    /// A problem's rules alone.
    pub(crate) fn without_tests(problem: &Problem) -> Self {
        Self {
            name: shown(problem.id()),
            title: Some(problem.title().into()),
            place: Some(problem.place()),
            folder: problem.data_folder(),

            home: problem.folder_on_disk().map(Into::into),
            time_limit: problem.time_limit(),
            memory_limit: problem.memory_limit(),

            task: problem.task.clone(),
            groups: problem.groups.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn has_points(&self) -> bool {
        self.groups.iter().any(|group| group.points.is_some())
    }

    /// What a reader of the scores should know.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let has_group =
            |name: &str| name == SAMPLE_GROUP || self.groups.iter().any(|group| group.name == name);
        let is_scored = self.has_points();
        let is_stray = |test: &&Test| is_scored && !test.group.as_deref().is_some_and(has_group);
        let strays: Vec<_> = self.tests.iter().filter(is_stray).collect();
        let stray = strays.first().map(|first| {
            let count = counted(strays.len(), "case");
            format!("failing a case that is named for no group costs no points: {count}, the first being {}", first.name)
        });
        stray.into_iter().chain(self.is_unverified.then(|| NO_REFERENCE.into())).collect()
    }

    pub(super) fn output_limit(&self, test: &Test) -> u64 {
        self.output_limit.map_or(usual_output_limit(test.answer.length), |size| size.0)
    }
}
