//! Makes a checker, interactor or validator answer as a given judge expects.
//!
//! The setter's source goes in unchanged, behind `adapter.h` or inside `adapter.py`. Both read a
//! verdict as `roles::output_validator` does, and start no process, which some judges forbid. In other
//! languages, only a judge that takes `build` and `run` scripts gets the program, with `adapter.sh`.

mod calls;
mod compare;
mod compiler;
mod data;
mod sources;
mod strip;

use anyhow::{Result, bail, ensure};

use crate::formats::package::{InputValidator, Package, PackagedChecker};
use crate::roles::{Checker, Protocol, TaskKind};
use crate::run::{Source, SourceFile, Syntax};
use calls::Calls;
pub(super) use compare::SOURCE as COMPARE_SOURCE;
pub(super) use compiler::{Compiler, GNU_DIALECTS, ISO_DIALECTS};
pub(in crate::formats) use strip::without_adapter;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Checker,
    Interactor,
    /// It exits with 0 where it leaves the verdict to the checker.
    InteractorBeforeChecker,
    Validator,
}

/// How a judge calls a program, and how it wants the verdict. Where that is only right or wrong,
/// a partly right output is wrong.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Judge {
    /// Right or wrong.
    Kattis,
    /// `score.txt`, out of the points that the last flag gives.
    KattisScore,
    /// `score_multiplier.txt`.
    KattisMultiplier,
    /// As Kattis, but with no flags.
    Domjudge,
    /// As testlib, but the verdict is read from the first words on standard error.
    Hydro,
    Luogu,
    /// As testlib, with points out of 100. Polygon2DOMjudge may take the program on to DOMjudge.
    Polygon,
    /// As testlib, but right or wrong, and no file can be written.
    Dmoj,
    /// The same, with a fraction of the points.
    DmojCoci,
    Cms,
}

/// A program and all that its adapter must know.
pub(super) struct Adaptation<'a> {
    program: &'a Source,
    role: Role,
    /// Without one, the success of either protocol counts.
    protocol: Option<Protocol>,
    judge: Judge,
    calls: Calls,
}

impl Role {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor | Self::InteractorBeforeChecker => "interactor",
            Self::Validator => "validator",
        }
    }
}

impl Judge {
    fn name(self) -> &'static str {
        match self {
            Self::Kattis | Self::Domjudge => "kattis",
            Self::KattisScore => "kattis_score",
            Self::KattisMultiplier => "kattis_multiplier",
            Self::Hydro => "hydro",
            Self::Luogu => "luogu",
            Self::Polygon => "polygon",
            Self::Dmoj => "dmoj",
            Self::DmojCoci => "dmoj_coci",
            Self::Cms => "cms",
        }
    }

    /// Whether the package can pass `--group NAME`.
    fn names_group(self) -> bool {
        matches!(self, Self::Kattis | Self::KattisScore | Self::KattisMultiplier)
    }
}

impl Package {
    /// The one program that decides, for a judge that runs no checker after an interactor.
    pub(super) fn sole_output_validator(&self, judge: &str) -> Result<(Role, PackagedChecker)> {
        match &self.task.kind {
            TaskKind::Batch(Checker::Program(checker)) => Ok((Role::Checker, checker.clone())),
            TaskKind::Batch(Checker::BuiltIn { usual, by_group }) => {
                Ok((Role::Checker, compare::program(*usual, by_group)))
            }
            TaskKind::Interactive { interactor, checker: None } => {
                Ok((Role::Interactor, interactor.clone()))
            }
            TaskKind::Interactive { checker: Some(_), .. } => bail!(
                "{judge} runs no checker after an interactor; let the interactor decide alone, \
                 or export to kattis or domjudge"
            ),
        }
    }

    /// Every protocol has partial points, and no source shows whether a program uses them.
    pub(super) fn can_give_part(&self) -> bool {
        self.task.programs().next().is_some()
    }
}

impl PackagedChecker {
    pub(super) fn adapted(
        &self,
        package: &Package,
        role: Role,
        judge: Judge,
    ) -> Result<Adaptation<'_>> {
        let calls = match judge.names_group() {
            true => self.calls_by_group(),
            false => {
                self.calls_by_input(package, (judge, role) == (Judge::Cms, Role::Interactor))?
            }
        };
        Ok(Adaptation { program: &self.program, role, protocol: Some(self.protocol), judge, calls })
    }
}

impl InputValidator {
    pub(super) fn adapted(&self, package: &Package, judge: Judge) -> Adaptation<'_> {
        Adaptation {
            program: &self.program,
            role: Role::Validator,
            protocol: self.protocol,
            judge,
            calls: self.calls(package),
        }
    }
}

impl Source {
    /// Two C++ adapters cannot share a file, and `import` leaves one that it does not know.
    pub(super) fn takes_adapter(&self) -> bool {
        match self.language {
            Syntax::Cpp => !self.main.mentions(sources::CPP_START),
            language => language == Syntax::Python,
        }
    }
}

impl Adaptation<'_> {
    /// The program and its adapter as one file.
    pub(super) fn source(&self) -> Result<SourceFile> {
        if let Some(file) = self.program.data().next() {
            bail!(
                "the {} {} reads {}, and this judge takes it as one file; put the data into its source",
                self.role.name(),
                self.program.main.name,
                file.name
            );
        }
        self.code()
    }

    fn code(&self) -> Result<SourceFile> {
        let (role, main) = (self.role.name(), &self.program.main);
        ensure!(
            !main.mentions(sources::CPP_START),
            "the {role} {} has the adapter of an earlier export, and this judge needs another; \
             export the problem that it came from, or export to kattis",
            main.name
        );
        let (extension, text) = match self.program.language {
            Syntax::Cpp => ("cpp", self.behind_cpp_adapter()),
            Syntax::Python => ("py", self.inside_python_adapter().into()),
            Syntax::C | Syntax::Java | Syntax::Plain => bail!(self.unadaptable()),
        };
        Ok(SourceFile { name: format!("{role}.{extension}"), text })
    }

    /// The files of a program's folder in a Kattis package.
    pub(super) fn folder(&self) -> Result<Vec<SourceFile>> {
        let files = self.folder_of_code()?;
        let has_data = self.program.data().next().is_some();
        Ok(if has_data { data::with_data(files, self.program, self.role) } else { files })
    }

    fn folder_of_code(&self) -> Result<Vec<SourceFile>> {
        if self.program.takes_adapter() {
            return Ok(vec![self.code()?]);
        }
        let speaks_kattis = self.role == Role::Validator || self.protocol == Some(Protocol::Kattis);
        match self.with_scripts() {
            Some(files) if speaks_kattis && !self.keys_are_inputs() => Ok(files),
            _ => bail!(self.unadaptable()),
        }
    }

    fn keys_are_inputs(&self) -> bool {
        self.role != Role::Validator && !self.judge.names_group() && self.calls.len() > 1
    }

    fn unadaptable(&self) -> String {
        format!(
            "this judge calls the {} {} in another way, and only a C++ or Python program can be \
             adapted to that; rewrite it in one of them",
            self.role.name(),
            self.program.main.name
        )
    }
}
