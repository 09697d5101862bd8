//! Where a search tries programs on inputs. It judges as `grade` does, but remembers nothing.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use anyhow::{Result, bail};
use caseforge_generators::shrink;
use caseforge_validators::Spec;
use tempfile::TempDir;

use super::Budget;
use super::probe::Probe;
use crate::cache::Cache;
use crate::diagnostic::{Diagnostic, shown, suggestion};
use crate::files::{self, Digest};
use crate::judge::results::Run;
use crate::judge::suite::{Suite, Test};
use crate::judge::trial::{Allowed, Judge};
use crate::problem::Problem;
use crate::roles::{Validator, source_with_companions};
use crate::run::{Build, Builder, Languages, Program, Settings, Source};

pub(super) struct Lab<'a> {
    pub(super) problem: &'a Problem,
    pub(super) validator: &'a Validator,
    pub(super) settings: &'a Settings,
    pub(super) builder: Builder,
    pub(super) languages: Languages,
    rules: Suite,
    folder: TempDir,
    probes: AtomicU64,
    /// Where an input goes on which the reference fails, and the words that name the one kept.
    keep_in: PathBuf,
    troublesome: OnceLock<String>,
}

/// A program under test.
#[derive(Clone)]
pub(super) struct Subject {
    pub(super) program: Program,
    pub(super) allowed: Allowed,
}

impl<'a> Lab<'a> {
    /// `secrets` are the paths, besides the problem's own, that no program may read.
    pub(super) fn new(
        problem: &'a Problem,
        group: Option<&str>,
        secrets: &[PathBuf],
        output: Option<&Path>,
        settings: &'a Settings,
    ) -> Result<Self> {
        problem.reference()?;
        let groups: Vec<_> = problem.groups.iter().map(|group| group.name.as_str()).collect();
        if let Some(unknown) = group.filter(|group| !groups.contains(group)) {
            bail!("there is no group `{unknown}`; {}", suggestion(unknown, &groups));
        }
        let (cache, folder) = (Cache::open()?, TempDir::with_prefix("caseforge-search-")?);
        let secrets =
            [secrets, &[problem.id().into(), cache.root().into(), folder.path().into()]].concat();
        Ok(Self {
            problem,
            settings,
            validator: problem.validator(group),
            builder: Builder::new(settings.runner(&secrets)?, cache, settings.fresh),
            languages: settings.languages()?,
            rules: Suite::without_tests(problem),
            folder,
            probes: AtomicU64::new(0),
            keep_in: output.map_or_else(std::env::temp_dir, Into::into),
            troublesome: OnceLock::new(),
        })
    }

    pub(super) fn spec(&self) -> Option<&Arc<Spec>> {
        self.validator.spec.as_ref()
    }

    /// What cannot be done for this problem.
    pub(super) fn limitations(&self) -> Vec<String> {
        let no_spec = "without an input.spec, inputs come only from the problem's generators and cases, and are not shrunk or packed";
        let interactive = "the problem is interactive, so the interactor's word decides and there are no outputs to compare";
        let notes = [
            self.spec().is_none().then_some(no_spec),
            self.problem.jury.interactor.as_ref().map(|_| interactive),
        ];
        notes.into_iter().flatten().map(Into::into).collect()
    }

    pub(super) fn source(&self, path: &Path) -> Result<Source<'_>> {
        source_with_companions(path, self.problem.id(), &self.languages)
    }

    pub(super) fn subject(&self, path: &Path) -> Result<Subject> {
        let source = self.source(path)?;
        match self.builder.build(&source)? {
            Build::Ready(program) => {
                Ok(Subject { program, allowed: self.judge()?.allowed(source.language) })
            }
            Build::Failed(said) => {
                bail!(Diagnostic::new(path, format!("it does not compile\n{said}")))
            }
        }
    }

    /// `None` if the input is not valid. If the problem's own programs fail on it, that is an
    /// error, which says where the first such input was kept.
    pub(super) fn probe(&self, bytes: &[u8], origin: impl Into<String>) -> Result<Option<Probe>> {
        let origin = origin.into();
        self.answered(bytes, origin.clone()).map_err(|error| {
            if error.is::<Diagnostic>() {
                return error;
            }
            let kept = self.troublesome.get_or_init(|| {
                let path = self
                    .keep_in
                    .join(format!("reference-fails-{:.8}.in", Digest::of(bytes).to_string()));
                files::write(&path, bytes)
                    .map_or_else(|_| String::new(), |()| format!(", such as {}", shown(&path)))
            });
            error.context(format!("on valid inputs from {origin}{kept}"))
        })
    }

    fn answered(&self, bytes: &[u8], origin: String) -> Result<Option<Probe>> {
        let Ok(input) = self.validator.validate(Path::new(&origin), bytes, false)? else {
            return Ok(None);
        };
        let group = self.validator.group.as_deref();
        let answer =
            self.problem.reference()?.answer(&input, &self.problem.jury.for_group(group), b"")?;
        let stem = self.folder.path().join(self.probes.fetch_add(1, Relaxed).to_string());
        let write = |extension, content| -> io::Result<PathBuf> {
            let path = stem.with_extension(extension);
            fs::write(&path, content).map(|()| path)
        };
        let paths = write("in", bytes).and_then(|input| Ok((input, write("out", &answer)?)));
        let (input, answer) =
            paths.map_err(|error| files::io_error("write to", self.folder.path(), &error))?;
        Ok(Some(Probe { test: Test::new(String::new(), group, &input, &answer)?, origin }))
    }

    /// A failure of the judge is an error, and no verdict.
    pub(super) fn run(&self, subject: &Subject, test: &Test) -> Result<Run> {
        let (run, _) = self.judge()?.attempt(&subject.program, test, subject.allowed)?;
        Ok(run)
    }

    /// What the program prints, unless it talks with an interactor.
    pub(super) fn output(&self, subject: &Subject, test: &Test) -> Result<Option<Vec<u8>>> {
        let judge = self.judge()?;
        self.problem
            .jury
            .interactor
            .is_none()
            .then(|| judge.output(&subject.program, test, subject.allowed))
            .transpose()
    }

    /// The smallest input found within `budget` on which `judge` gives the verdict of `run`.
    pub(super) fn shrunk(
        &self,
        probe: Probe,
        run: Run,
        budget: Budget,
        judge: impl Fn(&Test) -> Result<Run>,
    ) -> Result<(Probe, Run)> {
        let (input, origin) = (probe.test.input.read()?, probe.origin.clone());
        let Some(spec) = self.spec() else { return Ok((probe, run)) };
        // The shrinker also walks among inputs of one length, so its result need not be the last.
        let mut runs = HashMap::new();
        let smallest = shrink(spec, &input, |candidate| {
            if budget.is_over() {
                return ControlFlow::Break(());
            }
            // A candidate that trips the reference or the checker is simply not taken.
            let probe = self.answered(candidate, String::new()).ok().flatten();
            let failed = probe
                .and_then(|probe| judge(&probe.test).ok())
                .filter(|new| new.verdict == run.verdict);
            ControlFlow::Continue(
                failed.map(|new| runs.insert(Digest::of(candidate), new)).is_some(),
            )
        });
        let Some(new) = runs.remove(&Digest::of(&smallest)) else { return Ok((probe, run)) };
        Ok(self.answered(&smallest, origin)?.map_or((probe, run), |smaller| (smaller, new)))
    }

    fn judge(&self) -> Result<Judge<'_>> {
        Judge::new(&self.rules, self.builder.runner())
    }
}
