use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{LanguageTable, Unpacking, output_path};
use super::{Exit, Global};
use crate::diagnostic::{counted, shown};

use crate::formats::import::{NOTES_FILE, Options, import};
use crate::report::terminal::safe;
use crate::units::{Size, Time};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge import hello.zip -o hello
  caseforge import old-tests/ -o maze --time-limit 1s")]
pub(super) struct Arguments {
    /// A package or loose pairs, as a folder or a zip
    path: PathBuf,
    /// The problem folder to make
    #[arg(short, long, value_name = "DIR", value_parser = output_path())]
    output: PathBuf,
    /// Replace an earlier import that nobody has edited or added to
    #[arg(long)]
    force: bool,
    /// Use this time limit, whatever the package says
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Use this memory limit, whatever the package says
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,
    #[command(flatten)]
    unpacking: Unpacking,
    #[command(flatten)]
    table: LanguageTable,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let Self { path, output, force, time_limit, memory_limit, unpacking, table } = self;
        let limits = unpacking.quota();
        let options = Options { force, limits, time_limit, memory_limit };
        let imported = import(&path, &output, &options, &table.context(global).into())?;
        global.confirm(&imported, |out| {
            imported.notes.iter().try_for_each(|note| writeln!(out, "{note}"))?;
            writeln!(
                out,
                "\n{} ({}) is in {}: {}, {}, {}; these notes are in {NOTES_FILE}",
                safe(&imported.name),
                imported.from,
                shown(&output),
                counted(imported.cases, "case"),
                counted(imported.groups.len(), "group"),
                counted(imported.solutions, "solution"),
            )
        })
    }
}
