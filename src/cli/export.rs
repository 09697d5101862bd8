use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::options::{ProblemArgument, output_path, taking_several};
use super::several::Several;
use super::{Exit, Global};
use crate::diagnostic::{counted, shown};
use crate::formats::export::contest::ContestExport;
use crate::formats::export::{ExportRequest, Format, KattisVersion, export};
use crate::report::contest::Standing;
use crate::report::json;

#[derive(Args)]
#[command(mut_args(taking_several))]
#[command(after_help = "Examples:
  caseforge export prison-break --to flat -o tests.zip
  caseforge export my-problem --to kattis --kattis-version 2025-09 -o myproblem
  caseforge export my-problem --to validator-testlib -o validator.cpp
  caseforge export my-contest --to domjudge -o upload")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
    /// More problems
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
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
        if let Some(several) = self.problem.with_problems(&self.more, global)? {
            return export_all(&several, &request, global);
        }
        let problem = self.problem.open(global)?;
        let exported = export(&problem, &request)?;
        global.warn(&exported.warnings);
        let path = shown(&self.output);
        let what = exported.contents();
        let body = json::with_first("to", self.to, json::with_first("path", &path, &exported));
        global.confirm(body, |out| writeln!(out, "wrote {what} to {path}"))
    }
}

/// Writes all of the problems, or none.
fn export_all(several: &Several, request: &ExportRequest<'_>, global: &Global) -> Result<Exit> {
    let export = ContestExport::new(&several.contest, request)?;
    let mut overview = several.each(|problem, place| export.package(problem, place))?;
    let (worst, path) = (overview.worst(), shown(request.path));
    let is_whole = worst == Standing::Passed;
    let mut last_line = format!("nothing was written to {path}");
    if is_whole {
        let warnings = export.write(overview.results.iter_mut().flatten(), &several.context)?;
        overview.warnings.extend(warnings);
        last_line = format!("wrote {} to {path}", counted(overview.results.len(), "problem"));
    }
    overview.aside(global.quiet, global.json)?;
    let body =
        json::with_first("to", request.format, json::with_first("path", &path, overview.json()));
    global.report(is_whole, body, |out| {
        overview.write(out, global.quiet)?;
        if global.quiet { Ok(()) } else { writeln!(out, "{last_line}") }
    })?;
    Ok(worst.into())
}
