//! What submissions are judged against: the cases, the limits and the checker.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use caseforge_validators::{Checker, decode};

use super::pinned::Pinned;
use crate::data::generate::bring_up_to_date;
use crate::diagnostic::{Diagnostic, counted, shown};
use crate::files;
use crate::files::pairs::{self, Pair};
use crate::problem::Problem;
use crate::problem::dataset::Dataset;
use crate::problem::groups::{Group, SAMPLE_GROUP, group_of};
use crate::roles::Jury;
use crate::run::Settings;
use crate::units::{Size, Time};
use crate::workers::Workers;

/// The output limit of a case, where none is given.
pub(crate) fn usual_output_limit(answer_length: u64) -> u64 {
    (2 * answer_length).max(64 << 20)
}

pub(crate) struct Suite {
    pub(crate) name: String,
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
    pub(crate) jury: Jury,
    pub(crate) groups: Vec<Group>,
}

pub(crate) struct Test {
    pub(crate) name: String,
    pub(crate) group: Option<String>,
    pub(crate) input: Pinned,
    pub(crate) answer: Pinned,
    /// Whether the input has a CR, a BOM or UTF-16.
    from_windows: bool,
    /// Whether a second answer file says something else.
    answers_differ: bool,
}

impl Suite {
    /// `problem` may also be a plain folder of pairs. `tests` stands in for its dataset.
    pub(crate) fn open(
        problem: &Path,
        tests: Option<&Path>,
        settings: &Settings,
        workers: &Workers,
    ) -> Result<Self> {
        if problem.is_dir() && !Problem::is_named_by(problem) {
            return Self::of_pairs(problem, tests.unwrap_or(problem), workers);
        }
        Self::of_problem(&Problem::open(problem, settings)?, tests, workers)
    }

    pub(crate) fn of_problem(
        problem: &Problem,
        tests: Option<&Path>,
        workers: &Workers,
    ) -> Result<Self> {
        let folder = match tests {
            Some(folder) => folder.into(),
            None => bring_up_to_date(problem, workers)?,
        };
        let Self { secrets, tests, .. } = Self::of_pairs(problem.id(), &folder, workers)?;
        Ok(Self { folder, secrets, tests, ..Self::without_tests(problem) })
    }

    /// A problem's rules alone.
    pub(crate) fn without_tests(problem: &Problem) -> Self {
        Self {
            name: shown(problem.id()),
            folder: problem.data_folder(),
            secrets: Vec::new(),
            tests: Vec::new(),
            home: problem.folder_on_disk().map(Into::into),
            time_limit: problem.time_limit(),
            memory_limit: problem.memory_limit(),
            output_limit: None,
            jury: problem.jury.clone(),
            groups: problem.groups.clone(),
        }
    }

    fn of_pairs(name: &Path, folder: &Path, workers: &Workers) -> Result<Self> {
        let found = pairs::find(&[folder.into()])?;
        if let Some(unreadable) = found.unreadable.into_iter().next() {
            return Err(unreadable.into());
        }
        let tests = workers.map("reading cases", &found.pairs, |pair| Test::of(folder, pair))?;
        let mut tests: Vec<_> = tests.into_iter().collect::<Result<_>>()?;
        if folder.is_dir()
            && let Some(dataset) = Dataset::load(folder)?
        {
            dataset.ensure_whole(folder).map_err(|cut_short| *cut_short)?;
            let places: HashMap<_, _> =
                dataset.cases.iter().map(|entry| &entry.name).zip(0..).collect();
            tests.sort_by_key(|test| places.get(&test.name).copied().unwrap_or(usize::MAX));
        }
        Ok(Self {
            name: shown(name),
            home: None,
            folder: folder.into(),
            secrets: vec![name.into(), folder.into()],
            tests,
            time_limit: Time::default_limit(),
            memory_limit: Size::default_limit(),
            output_limit: None,
            jury: Jury::default(),
            groups: Vec::new(),
        })
    }

    /// What may make verdicts unfair.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let about = |is_odd: &dyn Fn(&Test) -> bool, oddity: &str| {
            let first = self.tests.iter().find(|test| is_odd(test))?;
            let count = counted(self.tests.iter().filter(|test| is_odd(test)).count(), "case");
            Some(format!("{oddity}: {count}, the first being {}", first.name))
        };
        let from_windows =
            about(&|test| test.from_windows, "programs get CRLF, a BOM or UTF-16 in their input");
        let ambiguous = about(
            &|test| test.answers_differ,
            "two answer files differ, and the `.ans` is used if there is one",
        );
        let has_group =
            |name: &str| name == SAMPLE_GROUP || self.groups.iter().any(|group| group.name == name);
        let is_scored = self.groups.iter().any(|group| group.points.is_some());
        let stray = about(
            &|test| is_scored && !test.group.as_deref().is_some_and(has_group),
            "failing a case that is named for no group costs no points",
        );
        [from_windows, ambiguous, stray].into_iter().flatten().collect()
    }

    pub(super) fn output_limit(&self, test: &Test) -> u64 {
        self.output_limit.map_or(usual_output_limit(test.answer.length), |size| size.0)
    }
}

impl Test {
    fn of(folder: &Path, pair: &Pair) -> Result<Self> {
        let incomplete = |path: &Path, wanted: &str| {
            Diagnostic::new(path, format!("expected {wanted} of the same name, found none"))
                .help("complete the pair, or move this file away")
        };
        let Some(input) = &pair.input else { bail!(incomplete(&pair.answers[0], "a `.in`")) };
        // With both, `.ans` sorts first: it is the jury's, and `.out` may be some program's.
        let Some(answer) = pair.answers.first() else {
            bail!(incomplete(input, "a `.out` or `.ans`"))
        };
        let inside = input.strip_prefix(folder).ok().filter(|inside| *inside != "");
        let name = shown(&inside.unwrap_or(input).with_extension(""));
        let test = Self::new(name, group_of(input), input, answer)?;
        let differs = |other: &PathBuf| -> Result<bool> {
            Ok(Checker::default().compare(&test.answer.read()?, &files::read(other)?).is_err())
        };
        Ok(Self { answers_differ: pair.answers.get(1).map_or(Ok(false), differs)?, ..test })
    }

    pub(crate) fn new(
        name: String,
        group: Option<&str>,
        input: &Path,
        answer: &Path,
    ) -> Result<Self> {
        let (input, bytes) = Pinned::new(input)?;
        let from_windows =
            memchr::memchr(b'\r', &bytes).is_some() || decode(&bytes).len() != bytes.len();
        drop(bytes);
        Ok(Self {
            name,
            group: group.map(Into::into),
            input,
            answer: Pinned::new(answer)?.0,
            from_windows,
            answers_differ: false,
        })
    }
}
