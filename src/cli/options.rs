//! The arguments that several commands take, each declared once.
//!
//! clap would take a doc comment on one of these structs for the command's description.

use std::fs::File;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::Global;
use crate::archive::Quota;
use crate::cache::stamps;
use crate::files::is_stdin;
use crate::files::pairs::has_extension;
use crate::problem::Problem;
use crate::run::{Context, user_settings};
use crate::units::Size;
use crate::workers::Workers;

const PROGRAMS: &str = "Running programs";
/// The man page has no headings within a command, and these matter least.
const LAST: usize = 100;
pub(super) const REPORTS: &str = "Reports";

// A problem whose programs the command may run.
#[derive(Args)]
pub(super) struct ProblemArgument {
    /// A problem folder, or a built-in problem's name
    #[arg(value_name = "PROBLEM")]
    pub(super) name: PathBuf,
    #[command(flatten)]
    programs: Programs,
}

impl ProblemArgument {
    pub(super) fn open(&self, global: &Global) -> Result<Problem> {
        Problem::open(&self.name, &self.context(global)?)
    }

    pub(super) fn context(&self, global: &Global) -> Result<Arc<Context>> {
        self.programs.context(global)
    }
}

/// Adds to the help of a command that takes several problems.
pub(super) fn taking_several(argument: clap::Arg) -> clap::Arg {
    match argument.get_id().as_str() {
        "name" => argument.help("A problem folder, a built-in problem's name, or a folder of problems"),
        "paths" => argument.help(
            "Input files, or folders to search for `.in` files; or more problems [default: the problem's dataset]",
        ),
        _ => argument,
    }
}

#[derive(Args)]
pub(super) struct Programs {
    /// Run programs with your own rights. Use it only on code that you trust
    #[arg(long, help_heading = PROGRAMS, display_order = LAST)]
    no_isolation: bool,
    /// Compile and run everything again, whatever the cache knows
    #[arg(long, help_heading = PROGRAMS, display_order = LAST)]
    fresh: bool,
    #[command(flatten)]
    table: LanguageTable,
}

impl Programs {
    pub(super) fn context(&self, global: &Global) -> Result<Arc<Context>> {
        let mut context = self.table.context(global);
        context.isolate = !self.no_isolation && user_settings::wants_isolation()?;
        context.fresh = self.fresh;
        Ok(context.into())
    }
}

#[derive(Args, Default)]
pub(super) struct LanguageTable {
    /// Extend or override the table of languages
    #[arg(long, value_name = "FILE", help_heading = PROGRAMS, display_order = LAST)]
    languages_file: Option<PathBuf>,
}

impl LanguageTable {
    pub(super) fn context(&self, global: &Global) -> Context {
        let show_progress = !global.quiet && std::io::stderr().is_terminal();
        Context::new(Workers::new(global.jobs, show_progress), self.languages_file.clone())
    }
}

#[derive(Args)]
pub(super) struct Unpacking {
    /// Refuse what is larger than this once it is unpacked
    #[arg(long, value_name = "SIZE", default_value = "4GiB")]
    max_size: Size,
    /// Refuse what has more files than this once it is unpacked
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    max_files: usize,
}

impl Unpacking {
    pub(super) fn quota(&self) -> Quota {
        Quota { size: self.max_size, files: self.max_files }
    }
}

#[derive(Args)]
pub(super) struct Junit {
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE", value_parser = report_path("xml"), help_heading = REPORTS)]
    junit: Option<PathBuf>,
}

impl Junit {
    /// Calls `write` if the report is wanted.
    pub(super) fn write(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        self.junit.as_deref().map_or(Ok(()), write)
    }
}

#[derive(Args)]
pub(super) struct Html {
    /// Write a self-contained web page
    #[arg(long, value_name = "FILE", value_parser = report_path("html"), help_heading = REPORTS)]
    html: Option<PathBuf>,
}

impl Html {
    /// Calls `write` if the page is wanted.
    pub(super) fn write(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        self.html.as_deref().map_or(Ok(()), write)
    }
}

/// Takes a path to write to. As an input `-` is standard input, so nobody means a file by it.
pub(super) fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match is_stdin(&path) {
        true => Err("this does not write to standard output; give a path"),
        false => Ok(path),
    })
}

/// Each kind of report, its extension, and what every such report has in it.
const MARKS: [(&str, &str, &str); 5] = [
    ("csv", "csv", "path,language,verdict,"),
    ("gradebook", "csv", "\u{FEFF}student,"),
    ("html", "html", "<title>caseforge"),
    ("svg", "svg", "<!-- caseforge -->"),
    ("xml", "xml", "<testsuites name=\"caseforge\""),
];

/// Takes the path of a report, which may replace only an earlier one. With the name left out,
/// `--junit tests/*.in` would replace an input, and a `roster.csv` has the right extension too.
pub(super) fn report_path(kind: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    let &(_, extension, mark) = MARKS.iter().find(|it| it.0 == kind).expect("each kind has a mark");
    output_path().try_map(move |path| {
        if path.is_dir() {
            return Err("that is a folder; name a file".into());
        }
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(path);
        }
        let mut start = Vec::new();
        let _ = File::open(&path).and_then(|file| file.take(1 << 16).read_to_end(&mut start));
        // A roster may start as a gradebook does, so only its stamp tells one of those.
        let is_report = memchr::memmem::find(&start, mark.as_bytes()).is_some()
            && (kind != "gradebook" || stamps::is_untouched(&path) || stamps::is_edited(&path));
        match (is_report, has_extension(&path, extension)) {
            (true, _) if stamps::is_edited(&path) => {
                Err("that report was edited; name another file, or delete it".into())
            }
            (true, _) => Ok(path),
            (false, true) => Err("that file exists, and is no earlier report".into()),
            (false, false) => {
                Err(format!("that file exists, and a report replaces only a .{extension} file"))
            }
        }
    })
}
