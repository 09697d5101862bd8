//! The table of languages: which files are programs, and how each is built and run.

mod allowances;
mod grader;
mod java;
mod outline;
mod sanitizers;
mod source;
mod table;
mod template;
pub(crate) mod tokens;
mod toolchain;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::diagnostic::{shown, suggestion};
use crate::files;
use crate::text_file::TextFile;
use allowances::Allowances;
pub(crate) use allowances::ProblemAllowances;
pub(crate) use grader::Grader;
pub(crate) use outline::Outline;
pub(crate) use sanitizers::sanitizer_summary;
pub(crate) use source::{Source, SourceFile, is_header, is_includable};
pub(super) use table::Commands;
use table::Entries;
pub(crate) use table::Syntax;
pub(super) use template::Values;
pub(super) use toolchain::Library;
pub(crate) use toolchain::{Toolchain, readable_for};

const VARIABLE: &str = "CASEFORGE_LANGUAGES";

/// Of two languages that list one extension, the earlier gets it.
pub(crate) struct Languages(Vec<Language>);

#[derive(Clone)]
pub(crate) struct Language {
    pub(crate) name: String,
    pub(crate) extensions: Vec<String>,
    pub(crate) allowances: Allowances,
    /// How to get the toolchain.
    install: Option<String>,
    pub(super) commands: Arc<Commands>,
    toolchain: OnceLock<Result<Arc<Toolchain>, String>>,
}

impl Languages {
    /// The built-in table, overridden by the user's file, by the problem and then by `extra`.
    pub(super) fn load(allowances: &ProblemAllowances, extra: Option<&Path>) -> Result<Self> {
        let mut table = Entries::built_in()?;
        let text = |path: &Path| TextFile::decode(path.into(), &files::read(path)?);
        if let Some(path) = named_file().or_else(|| Self::user_file().filter(|it| it.exists())) {
            table.add(&text(&path)?)?;
        }
        table.allow(allowances);
        if let Some(path) = extra {
            table.add(&text(path)?)?;
        }
        table.ensure_known(allowances)?;
        Ok(Self(table.into_languages()))
    }

    /// Where the user's own table is looked for.
    pub(crate) fn user_file() -> Option<PathBuf> {
        named_file().or_else(|| Some(dirs::config_dir()?.join("caseforge/languages.toml")))
    }

    /// Makes a language win its extensions.
    pub(crate) fn prefer(&mut self, name: &str) -> Result<()> {
        let names: Vec<_> = self.iter().map(|language| language.name.as_str()).collect();
        let at = (names.iter().position(|known| known.eq_ignore_ascii_case(name)))
            .ok_or_else(|| anyhow!("unknown language {name:?}; {}", suggestion(name, &names)))?;
        self.0[..=at].rotate_right(1);
        Ok(())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }

    /// The language of a file, or why it is no submission.
    pub(crate) fn identify(&self, path: &Path, bytes: &[u8]) -> Result<&Language, String> {
        let extension = path.extension().ok_or("it has no extension to tell its language by")?;
        // To GCC, `.C` is C++ and `.c` is C.
        let exact =
            |language: &&Language| language.extensions.iter().any(|known| extension == &**known);
        let in_any_case = |language: &&Language| {
            language.extensions.iter().any(|known| {
                extension.eq_ignore_ascii_case(known) && *known == known.to_lowercase()
            })
        };
        let unknown = || format!("no language has the extension .{}", shown(extension.as_ref()));
        let language = self
            .iter()
            .find(exact)
            .or_else(|| self.iter().find(in_any_case))
            .ok_or_else(unknown)?;
        if source::is_binary(bytes) {
            return Err("it is a binary file, not source text".into());
        }
        Ok(language)
    }
}

fn named_file() -> Option<PathBuf> {
    std::env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from)
}

impl Language {
    pub(crate) fn syntax(&self) -> Syntax {
        self.commands.syntax
    }

    /// The same language, compiled in this dialect alone.
    pub(crate) fn in_dialect(&self, dialect: &str) -> Self {
        let commands = Commands { dialects: vec![dialect.into()], ..(*self.commands).clone() };
        Self { commands: commands.into(), toolchain: OnceLock::new(), ..self.clone() }
    }

    /// What a problem's time limit comes to in this language.
    pub(crate) fn time_limit(&self, base: Duration) -> Duration {
        base.mul_f64(self.allowances.time_factor) + self.allowances.extra_time
    }

    /// What a problem's memory limit comes to in this language.
    pub(crate) fn memory_limit(&self, base: u64) -> u64 {
        (base as f64 * self.allowances.memory_factor) as u64 + self.allowances.extra_memory
    }

    /// Its entry in the table, as far as verdicts depend on it.
    pub(crate) fn rules(&self) -> String {
        let Commands { compile, run, dialects, .. } = &*self.commands;
        format!("{} {compile:?} {run:?} {dialects:?} {:?}", self.name, self.allowances)
    }

    /// Whether the table has a program to prove the toolchain with.
    pub(crate) fn has_trivial_program(&self) -> bool {
        self.commands.hello.is_some()
    }

    /// Looks for the toolchain, once per process.
    pub(crate) fn toolchain(&self) -> Result<&Arc<Toolchain>> {
        let found = self.toolchain.get_or_init(|| Toolchain::find(&self.commands).map(Arc::new));
        found.as_ref().map_err(|reason| self.unusable(reason))
    }

    /// The error for a fault of the toolchain, which is never a submission's.
    pub(super) fn unusable(&self, reason: &str) -> anyhow::Error {
        let advice = self.install.as_deref().unwrap_or("install it, or fix its entry in the table");
        // A reason may end in several lines of a compiler's own.
        let (first, rest) = reason.split_at(reason.find('\n').unwrap_or(reason.len()));
        anyhow!("cannot use {}: {first}; {advice}{rest}", self.name)
    }
}
