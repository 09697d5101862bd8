//! Turns sources into programs, once each.

mod compile;
mod crash;
mod header;
mod program;
mod server;
mod store;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{Ending, Grader, Language, Limits, Runner, Source};
use crate::cache::Cache;
use crate::files::Digest;
use crate::workers::locked;
use compile::{Attempt, Compiled, capped};
use header::Header;
pub(crate) use program::Program;
use store::{Record, Store};

pub(crate) enum Build {
    Ready(Program),
    /// The source's own fault, in the compiler's words.
    Failed(String),
}

pub(crate) struct Builder {
    runner: Runner,
    store: Store,
    fresh: bool,
    grader: Option<Arc<Grader>>,
    findings: Mutex<HashMap<Digest, Arc<Facts>>>,
}

/// What this process has learnt about one toolchain.
#[derive(Default)]
struct Facts {
    /// The optional flags that work here, or why nothing does.
    flags: OnceLock<Result<Vec<String>, String>>,
    /// Which dialects the compiler knows.
    dialects: Mutex<HashMap<String, bool>>,
    header: Header,
    /// What the compiler left for itself when it built the trivial program.
    compiler_files: OnceLock<super::Scratch>,
    /// The fork server's object file, if programs link with it.
    server: OnceLock<Vec<u8>>,
}

impl Builder {
    /// With `fresh`, nothing that the cache holds is believed.
    pub(super) fn new(runner: Runner, cache: &'static Cache, fresh: bool) -> Self {
        Self { runner, store: Store(cache), fresh, grader: None, findings: Mutex::default() }
    }

    /// One for solutions, which builds each of them with the problem's grader.
    pub(crate) fn with_grader(self, grader: Option<&Arc<Grader>>) -> Self {
        Self { grader: grader.cloned(), ..self }
    }

    pub(crate) fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Covers everything that the program and its way of running depend on. Nothing is compiled.
    pub(crate) fn key(&self, source: &Source<&Language>) -> Result<Digest> {
        let key = self.key_alone(source)?;
        Ok(self.grader.as_ref().map_or(key, |grader| Digest::of_parts([key, grader.key()])))
    }

    fn key_alone(&self, source: &Source<&Language>) -> Result<Digest> {
        let language = source.language;
        let companions =
            source.companions.iter().flat_map(|file| [file.name.as_bytes(), &file.text]);
        Ok(Digest::of_parts([
            env!("CARGO_PKG_VERSION").as_bytes(),
            server::SOURCE.as_bytes(),
            language.toolchain()?.identity.as_ref(),
            &language.allowances.extra_memory.to_le_bytes(),
            // A compiler that is not isolated may have included any file.
            &[self.runner.is_isolated().into()],
            &source.main.text,
            Digest::of_parts(companions).as_ref(),
            source.user_library()?.map_or(&[], |library| library.stamp.as_ref()),
        ]))
    }

    /// An error is the fault of the toolchain or the machine, and is not cached.
    pub(crate) fn build(&self, source: &Source<&Language>) -> Result<Build> {
        let whole = match self.grader.as_ref().map(|grader| grader.with(source)).transpose() {
            Ok(whole) => whole,
            Err(reason) => return Ok(Build::Failed(reason)),
        };
        let source = whole.as_ref().unwrap_or(source);
        let key = self.key_alone(source)?;
        let record = match self.load(key) {
            Some(record) => record,
            None => {
                let record = self.compile_in_any_dialect(source)?;
                self.store.save(key, &record)?;
                record
            }
        };
        Ok(match record {
            Record::Built(files) => Build::Ready(Program::stored(source, files)?),
            Record::Failed(message) => Build::Failed(message),
        })
    }

    /// Builds and runs the language's trivial program, once per process, so that no submission
    /// is blamed for a broken toolchain. Gives the optional flags that work.
    pub(crate) fn prove(&self, language: &Language) -> Result<Vec<String>> {
        let findings = self.findings(language)?;
        let flags = findings.flags.get_or_init(|| {
            let optional = &language.commands.optional_flags;
            if let Some(object) = server::object(self, language)
                && self.say_hello(language, optional, Some(&object)).is_ok()
            {
                findings.server.get_or_init(|| object);
                return Ok(optional.clone());
            }
            match self.say_hello(language, optional, None) {
                Ok(()) => Ok(optional.clone()),
                Err(_) if !optional.is_empty() => {
                    self.say_hello(language, &[], None).map(|()| Vec::new())
                }
                Err(error) => Err(error),
            }
            .map_err(|error| format!("{error:#}"))
        });
        flags.clone().map_err(|reason| anyhow!(reason))
    }

    fn load(&self, key: Digest) -> Option<Record> {
        if self.fresh { None } else { self.store.load(key) }
    }

    fn findings(&self, language: &Language) -> Result<Arc<Facts>> {
        let identity = language.toolchain()?.identity;
        let mut findings = locked(&self.findings);
        Ok(findings.entry(identity).or_default().clone())
    }

    fn compile_in_any_dialect(&self, source: &Source<&Language>) -> Result<Record> {
        let language = source.language;
        let flags = self.prove(language)?;
        let findings = self.findings(language)?;
        let mut refusals = Vec::new();
        for (at, dialect) in language.commands.dialects.iter().enumerate() {
            let headers = (at == 0).then(|| findings.header.folder(self, source)).flatten();
            let server = findings.server.get().map(Vec::as_slice);
            let attempt = Attempt { dialect, flags: &flags, headers: headers.as_deref(), server };
            match self.compile(source, attempt)? {
                Compiled::Done(record) => return Ok(record),
                Compiled::Refused(message) => refusals.push((at, dialect, message)),
            }
        }
        // The dialect with the fewest errors is the one that the author had in mind, unless its
        // one error is that the compiler does not know it.
        refusals.sort_by_key(|(_, _, message)| message.matches("error").count());
        for (at, dialect, message) in refusals {
            let attempt = Attempt { dialect, flags: &flags, headers: None, server: None };
            if at == 0 || self.knows(language, attempt, &findings)? {
                return Ok(Record::Failed(message));
            }
        }
        unreachable!("every language has a first dialect")
    }

    fn knows(&self, language: &Language, attempt: Attempt, findings: &Facts) -> Result<bool> {
        let Some(hello) = &language.commands.hello else { return Ok(false) };
        let mut dialects = locked(&findings.dialects);
        if !dialects.contains_key(attempt.dialect) {
            let compiled = self.compile(&Source::new(language, hello.as_str()), attempt)?;
            dialects.insert(attempt.dialect.into(), matches!(compiled, Compiled::Done(_)));
        }
        Ok(dialects[attempt.dialect])
    }

    fn say_hello(
        &self,
        language: &Language,
        flags: &[String],
        server: Option<&[u8]>,
    ) -> Result<()> {
        let Some(hello) = &language.commands.hello else { return Ok(()) };
        let source = Source::new(language, hello.as_str());
        let attempt =
            Attempt { dialect: &language.commands.dialects[0], flags, headers: None, server };
        let program = match self.compile(&source, attempt)? {
            Compiled::Done(Record::Built(files)) => Program::stored(&source, files)?,
            Compiled::Done(Record::Failed(printed)) | Compiled::Refused(printed) => {
                return Err(
                    language.unusable(&format!("a trivial program does not build\n{printed}"))
                );
            }
        };
        let limits = Limits {
            cpu: Duration::from_secs(10),
            wall: Duration::from_secs(60),
            memory: language.memory_limit(256 << 20),
            output: 1 << 20,
        };
        let scratch = self.runner.scratch()?;
        let (ending, printed) = self.run_and_listen(&program.job(scratch.path(), limits))?;
        if ending == Ending::Exited(0) && printed.contains("hello") {
            return Ok(());
        }
        let printed = capped(&program.without_paths(&printed));
        let reason = format!("a trivial program does not print `hello` ({ending:?})\n{printed}");
        Err(language.unusable(reason.trim_end()))
    }
}
