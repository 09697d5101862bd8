//! Writes a problem for a judge: `gather` fills the model, and a module per format lays it out.

mod adapt;
mod allowances;
mod cms;
pub(crate) mod contest;
mod destination;
mod dmoj;
mod flat;
mod gather;
mod hydro;
mod kattis;
pub(super) mod layout;
mod luogu;
pub(super) mod polygon;
mod promises;
mod subtasks;
mod tasks;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::cpp_validator;
use crate::data::DatasetLock;
use crate::diagnostic::counted;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::roles::Protocol;
use crate::units::Time;
use adapt::Compiler;
pub(super) use adapt::without_adapter;
use destination::ExportPath;
use gather::gather;
use kattis::Dialect;

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    /// 1.in, 1.out, … for Baekjoon, QingdaoU and HUSTOJ
    Flat,
    /// A Kattis problem package
    Kattis,
    /// A DOMjudge problem
    Domjudge,
    /// A full Polygon package
    Polygon,
    /// A DMOJ problem folder
    Dmoj,
    /// Hydro's test data and config.yaml
    Hydro,
    /// A CMS task in the italy_yaml format
    Cms,
    /// Luogu's pairs, config.yml and checker.cpp
    Luogu,
    /// input.spec as one C++ file, for Polygon and other users of testlib
    ValidatorTestlib,
    /// input.spec as one C++ file, as a Kattis input validator
    ValidatorKattis,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum KattisVersion {
    Legacy,
    #[value(name = "2025-09")]
    Modern,
}

pub(crate) struct ExportRequest<'a> {
    pub(crate) format: Format,
    pub(crate) path: &'a Path,
    pub(crate) force: bool,
    pub(crate) kattis_version: KattisVersion,
    /// The least count of digits in the numbers of a flat export.
    pub(crate) pad: usize,
    /// Whether a flat export may leave a checker to the user.
    pub(crate) pairs_only: bool,
    /// Whether the judge takes larger problems than it does by default.
    pub(crate) raised_limits: bool,
}

#[derive(Serialize)]
pub(crate) struct Exported {
    #[serde(rename = "case_count")]
    pub(crate) cases: usize,
    #[serde(rename = "file_count")]
    pub(crate) files: usize,
    /// What is left to do on the judge, and what was not checked.
    pub(crate) warnings: Vec<String>,
}

impl Exported {
    /// As in `12 cases in 30 files`.
    pub(crate) fn contents(&self) -> String {
        match self.cases {
            0 => "the validator".into(),
            cases => format!("{} in {}", counted(cases, "case"), counted(self.files, "file")),
        }
    }
}

/// An export that is ready to be written.
pub(crate) struct Packaged {
    pub(crate) exported: Exported,
    layout: layout::Bundle,
    title: String,
    time_limit: Time,
    /// The cases are read only when they are written.
    _lock: Option<DatasetLock>,
}

impl Packaged {
    fn new(problem: &Problem, layout: layout::Bundle, cases: usize, warnings: Vec<String>) -> Self {
        let warnings = [warnings, layout.warnings.clone()].concat();
        let exported = Exported { cases, files: layout.files.len(), warnings };
        let (title, time_limit) = (problem.title().into(), problem.time_limit());
        Self { exported, layout, title, time_limit, _lock: None }
    }
}

impl Format {
    /// For a format that is one source file.
    fn validator_protocol(self) -> Option<Protocol> {
        match self {
            Self::ValidatorTestlib => Some(Protocol::Testlib),
            Self::ValidatorKattis => Some(Protocol::Kattis),
            _ => None,
        }
    }
}

pub(crate) fn export(problem: &Problem, request: &ExportRequest<'_>) -> Result<Exported> {
    let is_source = request.format.validator_protocol().is_some();
    let destination = ExportPath::new(problem, request.path, is_source, request.force)?;
    let packaged = package(problem, request, &destination.name())?;
    match is_source {
        true => destination.write_source(&packaged.layout)?,
        false => destination.write(&packaged.layout)?,
    }
    Ok(packaged.exported)
}

/// `name` is that of the folder or archive that it will be.
fn package(problem: &Problem, request: &ExportRequest<'_>, name: &str) -> Result<Packaged> {
    let mut warnings = promises::not_carried(problem, request.format);
    if let Some(protocol) = request.format.validator_protocol() {
        let mut layout = layout::Bundle::default();
        layout.add("validator.cpp", cpp_validator(problem, protocol)?);
        if !problem.validator(None).programs.is_empty() {
            warnings.push("it checks input.spec alone, not what the other validators do".into());
        }
        return Ok(Packaged::new(problem, layout, 0, warnings));
    }
    tasks::ensure_carried(&problem.task, request.format, request.kattis_version)?;
    let suite = Suite::of_problem(problem, None)?;
    let lock = DatasetLock::to_read(&problem.data_folder(), problem.workers());
    let mut package = gather(problem, &suite, &problem.languages()?, &mut warnings)?;
    if request.format == Format::Kattis && request.kattis_version == KattisVersion::Modern {
        warnings.extend(promises::leave_out_unrefused(problem, &mut package)?);
        gather::add_jury_checks(&mut package, problem, &mut warnings)?;
    }
    if request.format == Format::Polygon {
        warnings.extend(promises::leave_out_unrefused(problem, &mut package)?);
    }
    gather::render_statement(&mut package, problem, request, &mut warnings)?;
    if matches!(request.format, Format::Kattis | Format::Domjudge) {
        gather::add_transcripts(&mut package, problem)?;
    }
    let stated = allowances::stated(problem)?;
    let compiler = Compiler::new(problem.context());
    let kattis = |dialect| {
        kattis::lay_out(&package, &kattis::about(problem, &package)?, dialect, name, &compiler)
    };
    let mut layout = match (request.format, request.kattis_version) {
        (Format::Flat, _) => flat::lay_out(&package, &stated, request.pad, request.pairs_only),
        (Format::Domjudge, _) => kattis(Dialect::Domjudge),
        (Format::Polygon, _) => {
            let spec = problem.validator(None).spec.as_ref();
            let validator = spec.map(|_| cpp_validator(problem, Protocol::Testlib)).transpose()?;
            polygon::lay_out(&package, problem.about(), validator, name, &compiler)
        }
        (Format::Dmoj, _) => dmoj::lay_out(&package, &stated, &compiler),
        (Format::Hydro, _) => hydro::lay_out(&package, &stated, request.raised_limits, &compiler),
        (Format::Cms, _) => cms::lay_out(&package, name, &compiler),
        (Format::Luogu, _) => luogu::lay_out(&package, request.raised_limits, &compiler),
        (_, KattisVersion::Legacy) => kattis(Dialect::Legacy),
        (_, KattisVersion::Modern) => kattis(Dialect::Modern),
    }?;
    let has_place_for_about = matches!(
        (request.format, request.kattis_version),
        (Format::Polygon, _) | (Format::Kattis, KattisVersion::Modern)
    );
    if !has_place_for_about {
        layout.add_credits(problem.about())?;
    }
    warnings.extend(compiler.warnings.take());
    // Plain pairs have no limits, and their judges give languages allowances of their own.
    if request.format != Format::Flat {
        let is_carried = matches!(request.format, Format::Hydro | Format::Dmoj);
        let on_judge = if is_carried { &stated[..] } else { &[] };
        warnings.extend(allowances::time_solutions(problem, &suite, on_judge)?);
    }
    let packaged = Packaged::new(problem, layout, package.cases().count(), warnings);
    Ok(Packaged { _lock: Some(lock), ..packaged })
}
