use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::{ProblemArgument, output_path};
use super::{Exit, Global};
use crate::diagnostic::{counted, shown};
use crate::formats::export::{ExportRequest, Format, KattisVersion, export};
use crate::report::json;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge export prison-break --to flat -o tests.zip
  caseforge export my-problem --to kattis --kattis-version 2025-09 -o myproblem
  caseforge export my-problem --to validator-testlib -o validator.cpp")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
    /// What to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// A folder, or an archive if it ends in .zip; for a validator, a file
    #[arg(short, long, value_name = "PATH", value_parser = output_path())]
    output: PathBuf,
    /// Replace a file, or the folder of an earlier export
    #[arg(long)]
    force: bool,
    /// With `--to kattis`: the version of the format [default: legacy]
    #[arg(long, value_name = "VERSION")]
    kattis_version: Option<KattisVersion>,
    /// With `--to flat`: fill the numbers with zeros up to N digits
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=9))]
    pad: Option<u8>,
    /// With `--to flat`: write the pairs although the checker must be set up by hand
    #[arg(long)]
    pairs_only: bool,
    /// With `--to hydro` or `luogu`: the judge takes larger problems than it does by default
    #[arg(long)]
    raised_limits: bool,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        ensure!(self.pad.is_none() || self.to == Format::Flat, "--pad goes only with `--to flat`");
        ensure!(
            self.kattis_version.is_none() || self.to == Format::Kattis,
            "--kattis-version goes only with `--to kattis`"
        );
        ensure!(
            !self.pairs_only || self.to == Format::Flat,
            "--pairs-only goes only with `--to flat`"
        );
        ensure!(
            !self.raised_limits || matches!(self.to, Format::Hydro | Format::Luogu),
            "--raised-limits goes only with `--to hydro` or `--to luogu`"
        );
        let request = ExportRequest {
            format: self.to,
            path: &self.output,
            force: self.force,
            kattis_version: self.kattis_version.unwrap_or(KattisVersion::Legacy),
            pad: self.pad.unwrap_or(1).into(),
            pairs_only: self.pairs_only,
            raised_limits: self.raised_limits,
        };
        let problem = self.problem.open(global)?;
        let exported = export(&problem, &request)?;
        global.warn(&exported.warnings);
        let path = shown(&self.output);
        let what = match exported.cases {
            0 => "the validator".into(),
            cases => format!("{} in {}", counted(cases, "case"), counted(exported.files, "file")),
        };
        let body = json::with_first("to", self.to, json::with_first("path", &path, &exported));
        global.confirm(body, |out| writeln!(out, "wrote {what} to {path}"))
    }
}
