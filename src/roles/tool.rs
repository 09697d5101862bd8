//! One of the setter's own programs: built when it is first needed, and run under wide limits.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::{Duration, UNIX_EPOCH};

use anyhow::{Result, bail};

use super::call::Call;
use super::companions::{gather, gather_with_data, identified};
use super::ctd_interpreter;
use super::once::Once;
use crate::diagnostic::{Diagnostic, shown};
use crate::files::Digest;
use crate::files::text::normalized;
use crate::run::{
    Build, Builder, Context, Grader, Job, Language, Languages, Limits, ProblemAllowances, Profile,
    Program, Runner, Source, readable_for,
};
use crate::workers::locked;

const MEMORY_LIMIT: u64 = 4 << 30;
const OUTPUT_LIMIT: u64 = 1 << 30;

/// What a problem's programs share. Nothing is set up unless one of them is used.
pub(crate) struct Toolbox {
    pub(crate) context: Arc<Context>,
    allowances: ProblemAllowances,
    /// The problem's folder.
    root: PathBuf,
    time_limit: Duration,
    /// What its programs are built with, if they are solutions.
    grader: Option<Arc<Grader>>,
    opened: Once<(Languages, Builder)>,
}

pub(crate) struct Tool {
    pub(crate) path: PathBuf,
    pub(super) toolbox: Arc<Toolbox>,
    /// The data files that it is given as arguments. `None` for a solution, which gets no data.
    named_files: Option<Vec<String>>,
    pub(super) known: Known,
}

/// What is worked out once for a tool.
#[derive(Default)]
pub(super) struct Known {
    sources: Once<Source>,
    key: Once<Digest>,
    source_key: Once<Digest>,
    program: Once<Program>,
    /// For a `.ctd` file: checktestdata, and the paths of its installation.
    interpreter: Once<(PathBuf, Vec<PathBuf>)>,
    /// For a generator: whether it has been run in two different seconds.
    pub(super) clock_tried: AtomicBool,
    /// For a generator that writes its cases.
    pub(super) batches: super::batch::Batches,
    /// What has been looked for in its source, which with testlib.h is long.
    mentions: Mutex<HashMap<&'static str, bool>>,
}

impl Toolbox {
    pub(crate) const USUAL_TIME_LIMIT: Duration = Duration::from_secs(20);

    pub(crate) fn new(
        context: &Arc<Context>,
        allowances: ProblemAllowances,
        root: &Path,
        time_limit: Duration,
    ) -> Arc<Self> {
        let (context, root, opened) = (context.clone(), root.into(), Once::default());
        Arc::new(Self { context, allowances, root, time_limit, grader: None, opened })
    }

    /// The one for solutions of a task with this grader.
    pub(crate) fn with_grader(self: &Arc<Self>, grader: Option<&Arc<Grader>>) -> Arc<Self> {
        let Some(grader) = grader else { return self.clone() };
        Arc::new(Self {
            context: self.context.clone(),
            allowances: self.allowances.clone(),
            root: self.root.clone(),
            time_limit: self.time_limit,
            grader: Some(grader.clone()),
            opened: Once::default(),
        })
    }

    /// The program at `path`, which is relative to the problem's folder.
    pub(crate) fn tool(self: &Arc<Self>, path: &str) -> Result<Arc<Tool>> {
        self.tool_with(path, Vec::new())
    }

    /// The same for a solution, which must do without data files, as it does when it is graded.
    pub(crate) fn solution(self: &Arc<Self>, path: &str) -> Result<Arc<Tool>> {
        self.program(path, None)
    }

    /// Those `arguments` that name a file beside the program at `path`, or in the problem.
    pub(crate) fn named_files(&self, path: &str, arguments: &[String]) -> Vec<String> {
        let folders = [self.root.join(path).with_file_name(""), self.root.clone()];
        let is_file = |word: &&String| folders.iter().any(|folder| folder.join(word).is_file());
        arguments.iter().filter(is_file).cloned().collect()
    }

    /// The same as [`Self::tool`], with some [`Self::named_files`].
    pub(crate) fn tool_with(
        self: &Arc<Self>,
        path: &str,
        named_files: Vec<String>,
    ) -> Result<Arc<Tool>> {
        self.program(path, Some(named_files))
    }

    fn program(
        self: &Arc<Self>,
        path: &str,
        named_files: Option<Vec<String>>,
    ) -> Result<Arc<Tool>> {
        let path = self.root.join(path);
        if !path.is_file() {
            bail!("expected a program at {}, found no such file", shown(&path));
        }
        Ok(Arc::new(Tool { path, toolbox: self.clone(), named_files, known: Known::default() }))
    }

    fn open(&self) -> Result<&(Languages, Builder)> {
        let open = || {
            Ok((
                self.context.languages(&self.allowances)?,
                self.context.builder(&[])?.with_grader(self.grader.as_ref()),
            ))
        };
        self.opened.get(&self.root, open)
    }

    fn limits(&self) -> Limits {
        let wall = 2 * self.time_limit + Duration::from_secs(2);
        Limits { cpu: self.time_limit, wall, memory: MEMORY_LIMIT, output: OUTPUT_LIMIT }
    }
}

impl Tool {
    /// Covers the source, its headers and its compiler. Nothing is compiled.
    pub(crate) fn key(&self) -> Result<Digest> {
        self.known.key.get(&self.path, || self.toolbox.open()?.1.key(&self.source()?)).copied()
    }

    /// Covers the source and its headers.
    pub(super) fn source_key(&self) -> Result<Digest> {
        let Source { main, companions, .. } = self.sources()?;
        let files = companions.iter().chain([main]).map(|file| &file.text);
        self.known.source_key.get(&self.path, || Ok(Digest::of_parts(files))).copied()
    }

    /// Whether its source or a header has the text.
    pub(super) fn mentions(&self, text: &'static str) -> Result<bool> {
        let sources = self.sources()?;
        let mut known = locked(&self.known.mentions);
        Ok(*known.entry(text).or_insert_with(|| {
            sources.files().any(|file| !sources.is_data(file) && file.mentions(text))
        }))
    }

    /// The program, with what runs it and its limits.
    pub(crate) fn built(&self) -> Result<(&Program, &Runner, Limits)> {
        let builder = &self.toolbox.open()?.1;
        let program =
            self.known.program.get(&self.path, || match builder.build(&self.source()?)? {
                Build::Ready(program) => Ok(program),
                Build::Failed(printed) => bail!("it does not compile\n{printed}"),
            })?;
        Ok((program, builder.runner(), self.toolbox.limits()))
    }

    pub(super) fn call(&self) -> Result<Call<'_>> {
        let (program, runner, limits) = self.built()?;
        let scratch = runner.scratch()?;
        let job = program.job(scratch.path(), limits);
        // They lie beside the program too, for one that goes by its own path.
        for file in self.data()? {
            let path = scratch.path().join(&file.name);
            std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
            std::fs::write(&path, &file.text)?;
            // That tells it from one which the program writes anew.
            std::fs::File::options().write(true).open(path)?.set_modified(UNIX_EPOCH)?;
        }
        Ok(Call { runner, program: Some(program), scratch, job })
    }

    fn data(&self) -> Result<impl Iterator<Item = &crate::run::SourceFile>> {
        Ok(self.sources()?.data())
    }

    /// A call of checktestdata on this file.
    pub(super) fn call_ctd(&self) -> Result<Call<'_>> {
        let find = || ctd_interpreter().map(|path| (path.clone(), readable_for(&path)));
        let (interpreter, readable) = self.known.interpreter.get(&self.path, find)?;
        let runner = self.toolbox.open()?.1.runner();
        let scratch = runner.scratch()?;
        // A script from pip, or a shim, finds its installation by these.
        let is_needed = |name: &str| {
            ["PATH", "HOME"].contains(&name)
                || name.starts_with("PYTHON")
                || name.starts_with("PYENV")
        };
        let environment =
            std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_needed));
        let job = Job {
            command: vec![interpreter.into()],
            environment: environment.chain([("TMPDIR".into(), scratch.path().into())]).collect(),
            scratch: scratch.path().into(),
            readable: readable.clone(),
            profile: Profile::Compile,
            limits: self.toolbox.limits(),
        };
        let mut call = Call { runner, program: None, scratch, job };
        let copy = call.file("validator.ctd", &normalized(&self.sources()?.main.text))?;
        call.arguments([copy]);
        Ok(call)
    }

    /// An error about this program.
    pub(super) fn fault(&self, message: impl Into<String>) -> anyhow::Error {
        Diagnostic::new(&self.path, message).into()
    }

    fn sources(&self) -> Result<&Source> {
        self.known.sources.get(&self.path, || match &self.named_files {
            Some(named) => gather_with_data(&self.path, &self.toolbox.root, named),
            None => gather(&self.path, &self.toolbox.root),
        })
    }

    fn source(&self) -> Result<Source<&Language>> {
        identified(self.sources()?.clone(), &self.path, &self.toolbox.open()?.0)
    }
}
