//! The programs that the dataset accepts, and that may yet be wrong.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Hardening;
use super::grading::{grade, graded_source};
use crate::diagnostic::counted;
use crate::download::Download;
use crate::files::Digest;
use crate::judge::own_solutions::own_solutions;
use crate::judge::results::Verdict;
use crate::judge::submissions::{self, Intake};
use crate::judge::suite::Suite;
use crate::problem::OnDisk;
use crate::roles::Expected;
use crate::run::Syntax;
use crate::search::Budget;
use crate::search::context::SearchContext;
use crate::search::suspect::{Suspect, SuspectKind};

/// The mutants and branches of more solutions add little.
const MAX_ORIGINALS: usize = 3;

#[derive(Default)]
pub(super) struct Suspects {
    pub(super) all: Vec<Suspect>,
    /// Holds the solutions of a built-in problem.
    solutions: Option<OnDisk>,
    /// The right solutions to mutate and to count the branches of, with their names.
    pub(super) originals: Vec<(PathBuf, String)>,
}

impl Suspects {
    /// Grades the submissions and the problem's solutions, and keeps those that pass.
    pub(super) fn add_programs(
        &mut self,
        search: &SearchContext<'_>,
        suite: &Suite,
        given: &[PathBuf],
        budget: Budget,
        report: &mut Hardening,
    ) -> Result<()> {
        let solutions = search.problem.on_disk(Expected::ROOT)?;
        let mut paths = Vec::new();
        if !given.is_empty() {
            let grader = search.problem.task.grader.as_deref();
            let (intake, files) =
                (Intake { languages: &search.languages, grader }, Download::of_files(given)?);
            let (sources, mut skipped) =
                submissions::find(&files, &[intake], &search.context.workers)?.remove(0);
            ensure!(!sources.is_empty(), submissions::nothing_among(skipped.iter()));
            let parts = sources.iter().flat_map(|source| &source.parts);
            let parts = search.parts.get_or_init(|| parts.map(|part| part.path.clone()).collect());
            skipped.retain(|file| !parts.contains(&crate::roles::absolute(file.path.as_ref())));
            paths.extend(sources.into_iter().map(|source| source.file.path));
            report.warnings.extend(skipped.first().map(|first| {
                let files = counted(skipped.len(), "file");
                format!("{files} cannot be tried, such as {}: {}", first.path, first.reason)
            }));
        }
        let mut own = own_solutions(search.problem, &solutions, &search.languages)?;
        own.retain(|file| search.source(file).is_ok());
        // Those that are meant to be slow are graded last.
        let order = [Expected::WrongAnswer, Expected::Accepted, Expected::RunTimeError];
        own.sort_by_key(|file| {
            order.iter().position(|it| solutions.is_in(file, it.folder())).unwrap_or(order.len())
        });
        let is_accepted = |path: &Path| solutions.is_in(path, Expected::Accepted.folder());
        let reference = search.problem.reference_path().filter(|it| search.source(it).is_ok());
        let mut originals = Vec::from_iter(reference);
        let real = |path: &Path| path.canonicalize().ok();
        let mut seen: HashSet<_> = paths.iter().map(|path| real(path)).collect();
        seen.extend(search.problem.reference_path().map(real));
        let (brute_forces, others): (Vec<_>, Vec<_>) = own
            .into_iter()
            .filter(|file| seen.insert(real(file)))
            .partition(|file| solutions.is_in(file, Expected::BruteForce.folder()));
        paths.extend(others);
        for file in brute_forces {
            match search.in_time(search.subject(&file))? {
                Some(subject) => self.all.push(Suspect {
                    name: solutions.shown(&file),
                    kind: SuspectKind::BruteForce,
                    subject,
                    copies: 1,
                }),
                None => report.programs.left_out += 1,
            }
        }

        // For each source that has passed, the suspect that it is.
        let mut passed: HashMap<Digest, usize> = HashMap::new();
        let graded = grade(search, suite, &paths, budget)?;
        report.programs.left_out += paths.len() - graded.len();
        for (path, graded) in graded {
            if graded.verdict != Verdict::Ac {
                report.programs.caught_by_dataset += 1;
                continue;
            }
            if let Some(&number) = passed.get(&graded.sha256) {
                self.all[number].copies += 1;
                continue;
            }
            let source = graded_source(search, path)?;
            let Some(subject) =
                search.in_time(search.subject_of(&search.builder, path, &source))?
            else {
                report.programs.left_out += 1;
                continue;
            };
            let is_wrong = solutions.holds(path) && !is_accepted(path);
            let kind = if is_wrong { SuspectKind::KnownWrong } else { SuspectKind::Submission };
            originals.extend(is_accepted(path).then_some(&**path));
            passed.insert(graded.sha256, self.all.len());
            self.all.push(Suspect { name: solutions.shown(path), kind, subject, copies: 1 });
        }
        // Compiled programs run their mutants many times faster.
        originals.sort_by_key(|path| !matches!(Syntax::of_path(path), Syntax::C | Syntax::Cpp));
        let mut seen = HashSet::new();
        originals.retain(|path| seen.insert(real(path)));
        originals.truncate(MAX_ORIGINALS);
        self.originals = originals.into_iter().map(|it| (it.into(), solutions.shown(it))).collect();
        self.solutions = Some(solutions);
        Ok(())
    }
}
