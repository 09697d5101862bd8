//! What `doctor` shows: the languages, the isolation and the folders.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Error, Result};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus};
use serde::Serialize;

use super::junit;
use super::terminal::{BAD, BOLD, GOOD, safe, safe_lines, table};
use crate::cache::Cache;
use crate::diagnostic::shown;
use crate::run::{Language, Languages, Layer, isolation_layers};
use crate::units::{Size, Time};

#[derive(Serialize)]
pub(crate) struct Checkup {
    languages: Vec<LanguageCheck>,
    isolation: Isolation,
    cache: String,
    /// Where the user's own table is looked for.
    languages_file: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct LanguageCheck {
    name: String,
    extensions: Vec<String>,
    status: Readiness,
    program: Option<String>,
    version: Option<String>,
    /// The optional flags that work here.
    flags: Vec<String>,
    time_factor: f64,
    extra_time_ms: u64,
    memory_factor: f64,
    extra_memory_kib: u64,
    /// What is wrong, and how to fix it.
    message: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Readiness {
    /// A trivial program builds and runs.
    Ready,
    /// The table has no trivial program to try.
    Untried,
    Missing,
    Broken,
}

#[derive(Serialize)]
struct Isolation {
    active: bool,
    layers: Vec<Layer>,
    message: Option<String>,
}

impl LanguageCheck {
    pub(crate) fn new(language: &Language, proof: Result<Vec<String>>) -> Self {
        let toolchain = language.toolchain().ok();
        let allowances = language.allowances;
        Self {
            name: language.name.clone(),
            extensions: language.extensions.clone(),
            status: match proof {
                Ok(_) if language.has_trivial_program() => Readiness::Ready,
                Ok(_) => Readiness::Untried,
                Err(_) if toolchain.is_none() => Readiness::Missing,
                Err(_) => Readiness::Broken,
            },
            program: toolchain.map(|toolchain| shown(&toolchain.program)),
            version: toolchain.map(|toolchain| toolchain.version.clone()),
            time_factor: allowances.time_factor,
            extra_time_ms: allowances.extra_time.as_millis() as u64,
            memory_factor: allowances.memory_factor,
            extra_memory_kib: allowances.extra_memory / 1024,
            message: proof.as_ref().err().map(|error| format!("{error:#}")),
            flags: proof.unwrap_or_default(),
        }
    }

    fn row(&self) -> [String; 6] {
        let allowance = |factor: f64, extra: u64, shown: String| match extra {
            0 => format!("×{factor}"),
            _ => format!("×{factor} + {shown}"),
        };
        let (time, memory) = (self.extra_time_ms, self.extra_memory_kib * 1024);
        [
            safe(&self.name),
            match self.status {
                Readiness::Ready => format!("{GOOD}ready{GOOD:#}"),
                Readiness::Untried => "untried".into(),
                Readiness::Missing => "missing".into(),
                Readiness::Broken => format!("{BAD}broken{BAD:#}"),
            },
            safe(&self.extensions.join(" ")),
            allowance(self.time_factor, time, Time(Duration::from_millis(time)).to_string()),
            allowance(self.memory_factor, memory, Size(memory).to_string()),
            self.program.clone().unwrap_or_default(),
        ]
    }
}

impl Checkup {
    /// `refusal` is why isolation is not to be had.
    pub(crate) fn new(
        languages: Vec<LanguageCheck>,
        refusal: Option<Error>,
        cache: &Cache,
    ) -> Self {
        let isolation = Isolation {
            active: refusal.is_none(),
            layers: isolation_layers(),
            message: refusal.map(|error| format!("{error:#}")),
        };
        let languages_file = Languages::user_file().as_deref().map(shown);
        Self { languages, isolation, cache: shown(cache.root()), languages_file }
    }

    /// Nobody needs every language, so a missing one is no finding.
    pub(crate) fn is_well(&self) -> bool {
        self.isolation.active && self.languages.iter().all(|it| it.status != Readiness::Broken)
    }

    /// Writes a test case per language, and one for the isolation.
    pub(crate) fn write_junit(&self, path: &Path) -> Result<()> {
        let failure = || TestCaseStatus::non_success(NonSuccessKind::Failure);
        let case = |name: &str, mut status: TestCaseStatus, message: &Option<String>| {
            if let Some(message) = message {
                status.set_description(safe_lines(message));
            }
            TestCase::new(safe(name), status)
        };
        let languages = self.languages.iter().map(|language| {
            let status = match language.status {
                Readiness::Ready => TestCaseStatus::success(),
                Readiness::Untried | Readiness::Missing => TestCaseStatus::skipped(),
                Readiness::Broken => failure(),
            };
            case(&language.name, status, &language.message)
        });
        let status = if self.isolation.active { TestCaseStatus::success() } else { failure() };
        let isolation = case("isolation", status, &self.isolation.message);
        junit::write(path, "doctor", languages.chain([isolation]))
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let how = if self.isolation.active { "under" } else { "without" };
        writeln!(out, "{BOLD}Languages{BOLD:#} (ready: a trivial program ran {how} isolation)")?;
        let heading = ["name", "status", "files", "time", "memory", "program"];
        table(out, "  ", heading, self.languages.iter().map(LanguageCheck::row))?;

        writeln!(out, "\n{BOLD}Toolchains{BOLD:#}")?;
        for LanguageCheck { name, version, message, .. } in &self.languages {
            if let Some(version) = version {
                writeln!(out, "  {}: {}", safe(name), safe(version))?;
            }
            indented(out, message.as_deref())?;
        }

        let state = |active| match active {
            true => format!("{GOOD}on{GOOD:#}"),
            false => format!("{BAD}off{BAD:#}"),
        };
        writeln!(out, "\n{BOLD}Isolation{BOLD:#} is {}", state(self.isolation.active))?;
        let layers = self.isolation.layers.iter();
        let rows = layers.map(|it| [safe(it.name), state(it.active), safe(&it.detail)]);
        table(out, "  ", ["layer", "state", ""], rows)?;
        indented(out, self.isolation.message.as_deref())?;

        writeln!(out, "\n{BOLD}Cache{BOLD:#}: {}", self.cache)?;
        let mut file = self.languages_file.iter();
        file.try_for_each(|file| writeln!(out, "{BOLD}Your own languages{BOLD:#} go in {file}"))
    }
}

fn indented(out: &mut dyn Write, message: Option<&str>) -> io::Result<()> {
    message.unwrap_or_default().lines().try_for_each(|line| writeln!(out, "  {}", safe(line)))
}
