//! A program that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::store::Folder;
use crate::run::languages::{Commands, Library, Toolchain, Values};
use crate::run::{Job, Language, Limits, Profile, Source};

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(super) folder: PathBuf,
    pub(super) commands: Arc<Commands>,
    toolchain: Arc<Toolchain>,
    values: Values,
    /// The part of a memory limit that is meant for the language's runtime.
    extra_memory: u64,
    variables: Vec<(OsString, OsString)>,
    user_library: Option<Library>,
    has_server: bool,
    /// Keeps a built one in the cache.
    stored: Option<Arc<Folder>>,
}

impl Program {
    /// The program whose files are, or will be, in `folder`.
    pub(super) fn new(source: &Source<&Language>, folder: PathBuf) -> Result<Self> {
        let toolchain = source.language.toolchain()?.clone();
        Ok(Self {
            values: source.values(&toolchain).with("program", &folder),
            commands: source.language.commands.clone(),
            extra_memory: source.language.allowances.extra_memory,
            variables: Vec::new(),
            user_library: source.user_library()?.cloned(),
            has_server: folder.join(super::server::OBJECT).exists(),
            toolchain,
            folder,
            stored: None,
        })
    }

    pub(super) fn stored(source: &Source<&Language>, folder: Folder) -> Result<Self> {
        let mut program = Self::new(source, folder.path.clone())?;
        program.stored = Some(folder.into());
        Ok(program)
    }

    /// The same program, run with one more variable in its environment.
    pub(crate) fn with_variable(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.retain(|(known, _)| known != name);
        self.variables.push((name.into(), value.into()));
        self
    }

    /// If it has a fork server: what tells it from other binaries, and the variables of its runs.
    pub(in crate::run) fn server(&self) -> Option<(&Path, &[(OsString, OsString)])> {
        self.has_server.then_some((&self.folder, &self.variables))
    }

    /// One run. `limits` already include the language's allowances.
    pub(crate) fn job(&self, scratch: &Path, limits: Limits) -> Job {
        let heap = limits.memory.saturating_sub(self.extra_memory).max(limits.memory / 4);
        let values = self.values.clone().with("heap_mib", heap.div_ceil(1 << 20).to_string());
        let values = values.with("scratch", scratch);
        let mut job = self.job_of(&values, limits, Profile::Run);
        job.readable.push(self.folder.clone());
        if let Some(Library { variable, folder, .. }) = &self.user_library {
            job.readable.push(folder.clone());
            job.environment.push((variable.into(), folder.into()));
        }
        job.environment.extend(self.variables.iter().cloned());
        job
    }

    /// One compilation, in the program's own folder.
    pub(super) fn compile_job(&self, dialect: &str, file: &Path, limits: Limits) -> Job {
        let values = self.values.clone().with("dialect", dialect).with("source", file);
        self.job_of(&values.with("scratch", &self.folder), limits, Profile::Compile)
    }

    /// The usual compilation in the first dialect, but with no linking.
    pub(super) fn object_job(&self, file: &Path, output: &str, limits: Limits) -> Job {
        let mut job = self.compile_job(&self.commands.dialects[0], file, limits);
        if let Some(at) = job.command.iter().position(|word| word == "-o") {
            job.command.drain(at..job.command.len().min(at + 2));
        }
        job.command.extend(["-c", "-o", output].map(Into::into));
        job
    }

    fn job_of(&self, values: &Values, limits: Limits, profile: Profile) -> Job {
        let command = match profile {
            Profile::Run => &self.commands.run,
            Profile::Compile => &self.commands.compile,
        };
        let scratch = values.get("scratch");
        let usual = [("PATH", &*self.toolchain.path), ("HOME", scratch), ("TMPDIR", scratch)];
        let own = &self.commands.environment;
        let usual = usual.into_iter().filter(|(name, _)| !own.contains_key(*name));
        let mut environment: Vec<(OsString, OsString)> =
            usual.map(|(name, value)| (name.into(), value.into())).collect();
        environment.extend(own.iter().map(|(name, value)| (name.into(), values.word(value))));
        Job {
            command: values.words(command),
            environment,
            scratch: scratch.into(),
            readable: self.toolchain.readable.clone(),
            profile,
            limits,
        }
    }

    /// What the source is called in the program's folder.
    pub(super) fn source_name(&self) -> &Path {
        self.values.get("source").as_ref()
    }

    /// A message, such as a traceback, without the path of the program's folder.
    pub(crate) fn without_paths(&self, message: &str) -> String {
        without_folder(message, &self.folder)
    }
}

pub(super) fn without_folder(message: &str, folder: &Path) -> String {
    let folder = folder.to_string_lossy();
    message.replace(&format!("{folder}/"), "").replace(&*folder, ".")
}
