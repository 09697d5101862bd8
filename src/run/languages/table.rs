//! Reads language tables, and lays one over another.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Result, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::Language;
use super::allowances::{Extra, Factor, ProblemAllowances, Stated};
use super::template::Template;
use crate::diagnostic::suggestion;
use crate::text_file::TextFile;
use crate::units::{Size, Time};

const FORMAT: u32 = 1;

/// Everything that decides what a source becomes and how that is started.
#[derive(Clone, Debug)]
pub(in crate::run) struct Commands {
    pub(super) tools: Vec<String>,
    pub(super) locate: Option<Locate>,
    pub(super) runtime: Option<Locate>,
    pub(super) version: Option<Vec<Template>>,
    pub(super) sanitize: Vec<Template>,
    pub(in crate::run) uncaught: Vec<String>,
    pub(super) readable: Vec<Template>,
    pub(super) user_library: Option<UserLibrary>,
    pub(in crate::run) syntax: Syntax,
    pub(super) source: Template,
    pub(in crate::run) compile: Vec<Template>,
    /// Whether the compiler is given every source, and not only the entry.
    pub(super) links: bool,
    /// Never empty.
    pub(in crate::run) dialects: Vec<String>,
    pub(in crate::run) optional_flags: Vec<String>,
    pub(in crate::run) precompiled_header: Option<String>,
    pub(in crate::run) run: Vec<Template>,
    pub(in crate::run) environment: BTreeMap<String, Template>,
    pub(in crate::run) out_of_memory: Vec<String>,
    pub(in crate::run) aborts: bool,
    pub(in crate::run) hello: Option<String>,
}

/// How to ask a tool, which may be a shim, where it really lives.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Locate {
    pub(super) command: Vec<Template>,
    #[serde(default)]
    pub(super) prefix: String,
    pub(super) append: Option<String>,
}

/// How to find the folder of libraries that the user has installed, and to tell a program of it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UserLibrary {
    pub(super) command: Vec<Template>,
    pub(super) variable: String,
}

/// The family of a language: what caseforge knows about its sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Syntax {
    #[default]
    Plain,
    C,
    Cpp,
    Java,
    Python,
}

impl Syntax {
    /// By the built-in table, which is what other judges go by too.
    pub(crate) fn of_path(path: &Path) -> Self {
        Self::of_extension(path.extension().and_then(|it| it.to_str()).unwrap_or_default())
    }

    fn of_extension(extension: &str) -> Self {
        static BUILT_IN: LazyLock<Entries> =
            LazyLock::new(|| Entries::built_in().expect("the built-in table is well formed"));
        let lists = |extension: &str| {
            let mut entries = BUILT_IN.0.iter().map(|(_, entry)| entry);
            entries.find(|entry| entry.extensions.iter().flatten().any(|it| it == extension))
        };
        // To GCC, `.C` is C++ and `.c` is C.
        let entry = lists(extension).or_else(|| lists(&extension.to_lowercase()));
        entry.and_then(|entry| entry.syntax).unwrap_or_default()
    }
}

/// Declares the keys of an entry once, for reading and for overriding.
macro_rules! entry {
    ($($key:ident: $type:ty,)*) => {
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct LanguageEntry {
            $($key: Option<$type>,)*
        }

        impl LanguageEntry {
            fn over(self, earlier: Self) -> Self {
                Self { $($key: self.$key.or(earlier.$key),)* }
            }
        }
    };
}

entry! {
    extensions: Vec<String>,
    install: String,
    tools: Vec<String>,
    locate: Locate,
    runtime: Locate,
    replaceable: bool,
    sanitize: Vec<Template>,
    uncaught: Vec<String>,
    version: Vec<Template>,
    readable: Vec<Template>,
    user_library: UserLibrary,
    syntax: Syntax,
    source: Template,
    compile: Vec<Template>,
    links: bool,
    dialects: Vec<String>,
    optional_flags: Vec<String>,
    precompiled_header: String,
    run: Vec<Template>,
    environment: BTreeMap<String, Template>,
    out_of_memory: Vec<String>,
    aborts: bool,
    hello: String,
    time_factor: Factor,
    extra_time: Extra<Time>,
    memory_factor: Factor,
    extra_memory: Extra<Size>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(default)]
    languages: BTreeMap<Spanned<String>, LanguageEntry>,
}

/// Entries in the order in which they win extensions.
pub(super) struct Entries(Vec<(String, LanguageEntry)>);

impl Entries {
    pub(super) fn built_in() -> Result<Self> {
        let text = include_str!("languages.toml").into();
        let mut table = Self(Vec::new());
        table.add(&TextFile { path: "languages.toml".into(), text })?;
        Ok(table)
    }

    pub(super) fn add(&mut self, file: &TextFile) -> Result<()> {
        let document: Document = file.versioned_toml(FORMAT)?;
        let mut entries = Vec::from_iter(document.languages);
        entries.sort_by_key(|(name, _)| name.span().start);
        // Each claim goes to the front, so the file's first claim has to come last.
        for (name, entry) in entries.into_iter().rev() {
            let known = self.0.iter().position(|(known, _)| known == name.get_ref());
            let place = known.filter(|_| entry.extensions.is_none()).unwrap_or(0);
            // A whole entry that is older than the built-in language must not inherit its keys.
            let is_kept = |earlier: &LanguageEntry| {
                earlier.replaceable != Some(true) || entry.fault().is_some()
            };
            let earlier = known.map(|at| self.0.remove(at).1).filter(is_kept);
            let entry = entry.over(earlier.unwrap_or_default());
            if let Some((expected, help)) = entry.fault() {
                let message = format!("expected {expected} in the language {:?}", name.get_ref());
                return Err(file.error(name.span(), message).help(help).into());
            }
            self.0.insert(place, (name.into_inner(), entry));
        }
        Ok(())
    }

    /// Of time and of memory, whichever the problem speaks of is wholly the problem's.
    pub(super) fn allow(&mut self, allowances: &ProblemAllowances) {
        for (name, entry) in &mut self.0 {
            let Some(own) = allowances.0.get(name) else { continue };
            if own.speaks_of_time() {
                (entry.time_factor, entry.extra_time) = (own.time_factor, own.extra_time);
            }
            if own.memory_factor.is_some() || own.extra_memory.is_some() {
                (entry.memory_factor, entry.extra_memory) = (own.memory_factor, own.extra_memory);
            }
        }
    }

    pub(super) fn ensure_known(&self, allowances: &ProblemAllowances) -> Result<()> {
        let names: Vec<_> = self.0.iter().map(|(name, _)| name.as_str()).collect();
        match allowances.0.keys().find(|name| !names.contains(&name.as_str())) {
            Some(name) => bail!(
                "expected a language under `languages` in problem.toml, found {name:?}; {}",
                suggestion(name, &names)
            ),
            None => Ok(()),
        }
    }

    pub(super) fn into_languages(self) -> Vec<Language> {
        self.0.into_iter().map(|(name, entry)| entry.into_language(name)).collect()
    }
}

impl LanguageEntry {
    /// What is lacking, and what to do.
    fn fault(&self) -> Option<(&'static str, &'static str)> {
        if self.extensions.is_none() {
            Some((
                "`extensions`",
                "a new language needs `extensions`, `tools` and `run`; `caseforge doctor` lists the known ones",
            ))
        } else if self.tools.as_ref().is_none_or(Vec::is_empty) {
            Some(("`tools`", "name its compiler or interpreter, as in tools = [\"perl\"]"))
        } else if self.run.as_ref().is_none_or(Vec::is_empty) {
            Some(("`run`", "give a command, as in run = [\"{tool}\", \"{program}/{source}\"]"))
        } else if self.source.as_ref().is_some_and(|source| !source.is_file_name()) {
            Some(("a plain file name as `source`", "write it as in source = \"main.pl\""))
        } else {
            None
        }
    }

    fn into_language(self, name: String) -> Language {
        let extensions = self.extensions.iter().flatten();
        let extensions: Vec<String> =
            extensions.map(|extension| extension.trim_start_matches('.').into()).collect();
        let usual_source = || format!("main.{}", extensions.first().map_or("txt", String::as_str));
        let usual_syntax =
            || extensions.iter().map(|it| Syntax::of_extension(it)).find(|&it| it != Syntax::Plain);
        let dialects = self.dialects.filter(|dialects| !dialects.is_empty());
        let syntax = self.syntax.or_else(usual_syntax).unwrap_or_default();
        let commands = Commands {
            links: self.links.unwrap_or(matches!(syntax, Syntax::C | Syntax::Cpp | Syntax::Java)),
            tools: self.tools.unwrap_or_default(),
            locate: self.locate.filter(|locate| !locate.command.is_empty()),
            runtime: self.runtime.filter(|locate| !locate.command.is_empty()),
            sanitize: self.sanitize.unwrap_or_default(),
            uncaught: self.uncaught.unwrap_or_default(),
            version: self.version,
            readable: self.readable.unwrap_or_default(),
            user_library: self.user_library.filter(|library| !library.command.is_empty()),
            syntax,
            source: self.source.unwrap_or_else(|| Template::literal(usual_source())),
            compile: self.compile.unwrap_or_default(),
            dialects: dialects.unwrap_or_else(|| vec![String::new()]),
            optional_flags: self.optional_flags.unwrap_or_default(),
            precompiled_header: self.precompiled_header.filter(|header| !header.is_empty()),
            run: self.run.unwrap_or_default(),
            environment: self.environment.unwrap_or_default(),
            out_of_memory: self.out_of_memory.unwrap_or_default(),
            aborts: self.aborts.unwrap_or_default(),
            hello: self.hello.filter(|hello| !hello.is_empty()),
        };
        let Self { time_factor, extra_time, memory_factor, extra_memory, .. } = self;
        let allowances = Stated { time_factor, extra_time, memory_factor, extra_memory }.resolved();
        Language {
            name,
            extensions,
            allowances,
            install: self.install,
            commands: Arc::new(commands),
            toolchain: OnceLock::new(),
        }
    }
}
