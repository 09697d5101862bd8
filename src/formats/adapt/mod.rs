//! Makes one file of a checker, interactor or validator, which answers as a given judge expects.
//!
//! The setter's source goes in unchanged, behind `adapter.h` or inside `adapter.py`. Both read a
//! verdict as `roles::jury_program` does, and start no process, which some judges forbid.

mod compare;

use std::fmt::Write;

use anyhow::{Result, bail, ensure};

use super::package::{Check, JuryProgram, Package, Validator};
use super::program::{Language, Program, SourceFile};
use crate::roles::Protocol;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Checker,
    Interactor,
    Validator,
}

/// How a judge calls a program, and how it wants the verdict.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Judge {
    /// Right or wrong.
    Kattis,
    /// `score.txt`, out of the points that the last flag gives.
    KattisScore,
    /// `score_multiplier.txt`.
    KattisMultiplier,
    /// As testlib, but the verdict is read from the first words on standard error.
    Hydro,
    /// As testlib, but right or wrong, and no file can be written.
    Dmoj,
    Cms,
}

struct Settings<'a> {
    role: &'static str,
    protocol: &'static str,
    judge: &'static str,
    max_points: f64,
    takes_group: bool,
    arguments: &'a [String],
}

impl Role {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Validator => "validator",
        }
    }
}

impl Judge {
    fn name(self) -> &'static str {
        match self {
            Self::Kattis => "kattis",
            Self::KattisScore => "kattis_score",
            Self::KattisMultiplier => "kattis_multiplier",
            Self::Hydro => "hydro",
            Self::Dmoj => "dmoj",
            Self::Cms => "cms",
        }
    }
}

impl Package {
    /// The one program that decides, for a judge that runs no checker after an interactor.
    pub(super) fn lone_jury(&self, judge: &str) -> Result<(Role, JuryProgram)> {
        let Some(interactor) = &self.interactor else {
            return Ok((Role::Checker, self.checker.as_program()));
        };
        ensure!(
            matches!(self.checker, Check::BuiltIn(_)),
            "{judge} runs no checker after an interactor; let the interactor decide alone, \
             or export to kattis or domjudge"
        );
        Ok((Role::Interactor, interactor.clone()))
    }

    pub(super) fn may_give_part(&self) -> bool {
        matches!(&self.checker, Check::Program(checker) if checker.may_give_part())
            || self.interactor.as_ref().is_some_and(JuryProgram::may_give_part)
    }
}

impl Check {
    /// A built-in checker becomes a program that means the same.
    fn as_program(&self) -> JuryProgram {
        match self {
            Self::BuiltIn(checker) => compare::program(*checker),
            Self::Program(program) => program.clone(),
        }
    }
}

impl JuryProgram {
    pub(super) fn adapted(&self, role: Role, judge: Judge) -> Result<SourceFile> {
        self.program.adapted(&Settings {
            role: role.name(),
            protocol: self.protocol.name(),
            judge: judge.name(),
            max_points: self.max_points,
            takes_group: false,
            arguments: &self.arguments,
        })
    }

    /// Whether its source shows a sign of giving part of a case's points.
    pub(super) fn may_give_part(&self) -> bool {
        let signs: &[&str] = match self.protocol {
            Protocol::Testlib | Protocol::Cms => {
                &["quitp", "_pc(", "\"points", "'points", "partially correct", "exit(7", "return 7"]
            }
            Protocol::Kattis => &["score.txt", "score_multiplier.txt", "with_score("],
        };
        // A library offers these whether or not they are used.
        let is_library = |name: &str| ["testlib.h", "validate.h"].contains(&name);
        let mut own = self.program.files().filter(|file| !is_library(&file.name));
        self.max_points != 1.0 || own.any(|file| signs.iter().any(|sign| file.mentions(sign)))
    }
}

impl Validator {
    /// As a Kattis input validator, which passes `--group NAME` on only if it is wanted.
    pub(super) fn adapted(&self) -> Result<SourceFile> {
        self.program.adapted(&Settings {
            role: Role::Validator.name(),
            protocol: self.protocol.map_or("either", Protocol::name),
            judge: Judge::Kattis.name(),
            max_points: 1.0,
            takes_group: self.takes_group,
            arguments: &self.arguments,
        })
    }
}

impl Program {
    pub(super) fn is_adaptable(&self) -> bool {
        matches!(self.main.language(), Language::Cpp | Language::Python)
    }

    fn adapted(&self, settings: &Settings<'_>) -> Result<SourceFile> {
        let role = settings.role;
        let (extension, text) = match self.main.language() {
            Language::Cpp => ("cpp", self.behind_cpp_adapter(settings)),
            Language::Python => ("py", self.inside_python_adapter(settings).into()),
            Language::C | Language::Other => bail!(
                "this judge calls the {role} {} in another way, and only a C++ or Python program \
                 can be adapted to that; rewrite it in one of them",
                self.main.name
            ),
        };
        Ok(SourceFile { name: format!("{role}.{extension}"), text })
    }

    fn behind_cpp_adapter(&self, settings: &Settings<'_>) -> Vec<u8> {
        let Settings { role, protocol, judge, max_points, takes_group, arguments } = settings;
        let arguments: String = arguments.iter().map(|word| cpp_string(word) + ", ").collect();
        let mut lines = format!(
            "const Role role = Role::{role};\n\
             const Protocol protocol = Protocol::{protocol};\n\
             const Judge judge = Judge::{judge};\n\
             const double max_points = {max_points:?};\n\
             const bool takes_group = {takes_group};\n\
             const char* const arguments[] = {{{arguments}nullptr}};"
        );
        if (*judge, *protocol) == ("dmoj", "kattis") {
            lines += "\n#define CASEFORGE_FEEDBACK_IN_PIPES";
        }
        let adapter = include_str!("adapter.h").replacen("// SETTINGS", &lines, 1);
        let start = b"\nstatic bool caseforge_started = caseforge::start();\n";
        [adapter.as_bytes(), b"\n", &self.with_headers_inside(), start].concat()
    }

    fn inside_python_adapter(&self, settings: &Settings<'_>) -> String {
        let Settings { role, protocol, judge, max_points, takes_group, arguments } = settings;
        let (before, rest) =
            include_str!("adapter.py").split_once("# SETTINGS\n").unwrap_or_default();
        let after = rest.split_once("# END OF SETTINGS\n").unwrap_or_default().1;
        let mut sources = String::new();
        let modules = self.companions.iter().map(|file| (file.stem(), file));
        for (module, file) in [("__main__", &self.main)].into_iter().chain(modules) {
            let text = String::from_utf8_lossy(&file.text);
            let text = text.replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
            let _ = writeln!(sources, "{}: '''\\\n{text}\n''',", serde_json::json!(module));
        }
        format!(
            "#!/usr/bin/env python3\n{before}\
             ROLE, PROTOCOL, JUDGE = {role:?}, {protocol:?}, {judge:?}\n\
             MAX_POINTS = {max_points:?}\n\
             TAKES_GROUP = {}\n\
             ARGUMENTS = {}\n\
             SOURCES = {{\n{sources}}}\n{after}",
            if *takes_group { "True" } else { "False" },
            serde_json::json!(arguments),
        )
    }
}

fn cpp_string(text: &str) -> String {
    let spelled = text.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", spelled.collect::<String>())
}
