//! Writes a program's settings into each of the three adapters.

use std::fmt::Write;

use serde_json::json;

use super::{Adaptation, Judge, Role};
use crate::formats::names::portable;
use crate::roles::Protocol;
use crate::run::{SourceFile, Syntax};

pub(super) const CPP_ADAPTER: &str = include_str!("adapter.h");
/// The line of it that a program's settings replace.
pub(super) const CPP_SETTINGS: &str = "// SETTINGS";
/// The last line of an adapted C++ program.
pub(super) const CPP_START: &str = "static bool caseforge_started = caseforge::start();";

impl Adaptation<'_> {
    fn names(&self) -> [&'static str; 3] {
        [self.role.name(), self.protocol.map_or("either", Protocol::name), self.judge.name()]
    }

    fn switches(&self) -> [(&'static str, bool); 3] {
        [
            ("is_testlib", self.program.files().any(|file| file.mentions("testlib.h"))),
            ("checker_follows", self.role == Role::InteractorBeforeChecker),
            ("keys_are_inputs", self.keys_are_inputs()),
        ]
    }

    pub(super) fn behind_cpp_adapter(&self) -> Vec<u8> {
        let [role, protocol, judge] = self.names();
        let mut lines = format!(
            "const Role role = Role::{role};\n\
             const Protocol protocol = Protocol::{protocol};\n\
             const Judge judge = Judge::{judge};\n"
        );
        for (name, value) in self.switches() {
            lines += &format!("const bool {name} = {value};\n");
        }
        lines += "const Call calls[] = {\n";
        for (key, call) in &self.calls {
            let words = call.arguments.iter().flat_map(|word| word.bytes().chain([0]));
            let [key, arguments, answer] =
                [key.as_bytes(), &Vec::from_iter(words.chain([0xFF])), &call.answer]
                    .map(cpp_string);
            let (points, size) = (call.max_points, call.answer.len());
            lines += &format!("    {{{key}, {points:?}, {arguments}, {answer}, {size}}},\n");
        }
        lines += "};";
        if matches!(self.judge, Judge::Dmoj | Judge::DmojCoci) && protocol == "kattis" {
            lines += "\n#define CASEFORGE_FEEDBACK_IN_PIPES";
        }
        let adapter = CPP_ADAPTER.replacen(CPP_SETTINGS, &lines, 1);
        let program = self.program.with_headers_inside();
        [adapter.as_bytes(), &program, CPP_START.as_bytes(), b""].join(&b'\n')
    }

    pub(super) fn inside_python_adapter(&self) -> String {
        let [role, protocol, judge] = self.names();
        let (before, rest) =
            include_str!("adapter.py").split_once("# SETTINGS\n").unwrap_or_default();
        let after = rest.split_once("# END OF SETTINGS\n").unwrap_or_default().1;
        let mut lines = format!("ROLE, PROTOCOL, JUDGE = {role:?}, {protocol:?}, {judge:?}\n");
        for (name, value) in self.switches() {
            lines +=
                &format!("{} = {}\n", name.to_uppercase(), if value { "True" } else { "False" });
        }
        lines += "CALLS = {\n";
        for (key, call) in &self.calls {
            let (arguments, answer) = (json!(call.arguments), python_string(&call.answer));
            lines += &format!("{}: ({:?}, {arguments}, {answer}),\n", json!(key), call.max_points);
        }
        lines += "}\nSOURCES = {\n";
        let modules = self.program.companions.iter().filter(|file| !self.program.is_data(file));
        let modules = modules.map(|file| (file.stem(), file));
        for (module, file) in [("__main__", &self.program.main)].into_iter().chain(modules) {
            lines += &format!("{}: {},\n", json!(module), python_string(&file.text));
        }
        format!("#!/usr/bin/env python3\n{before}{lines}}}\n{after}")
    }

    /// The source, `build` and `run`, if its language is one whose compiler is known.
    pub(super) fn with_scripts(&self) -> Option<Vec<SourceFile>> {
        let (main, [role, protocol, judge]) = (&self.program.main, self.names());
        let source = match main.is_c_family() {
            true => {
                SourceFile { name: portable(&main.name), text: self.program.with_headers_inside() }
            }
            false => SourceFile { name: portable(&main.name), ..main.clone() },
        };
        let (name, binary) = (&source.name, "\"$here/program\"".to_owned());
        let (compile, program) = match (main.syntax(), main.extension()) {
            (Syntax::C, _) => (format!("cc -std=gnu17 -O2 -o program {name} -lm"), binary),
            (Syntax::Cpp, _) => (format!("c++ -std=gnu++17 -O2 -o program {name}"), binary),
            (_, "rs") => (format!("rustc --edition=2021 -O --crate-name=program {name}"), binary),
            (Syntax::Java, _) => (
                format!("javac -encoding UTF-8 -d . {name}"),
                format!("java -Xss64m -cp \"$here\" {}", source.stem()),
            ),
            _ => return None,
        };
        let mut lines = format!(
            "role={role} protocol={protocol} judge={judge}\ncall() {{\n    case $group in\n"
        );
        // The call for all other cases sorts first.
        for (key, call) in self.calls.iter().rev() {
            let arguments = shlex::try_join(call.arguments.iter().map(String::as_str)).ok()?;
            let pattern = if key.is_empty() { "*".into() } else { shlex::try_quote(key).ok()? };
            let points = call.max_points;
            lines += &format!(
                "    {pattern}) max_points={points}; start {program} \"$@\" {arguments} ;;\n"
            );
        }
        let run = include_str!("adapter.sh").replacen("# SETTINGS", &(lines + "    esac\n}"), 1);
        let build = format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" && {compile}\n");
        let script = |name: &str, text: String| SourceFile { name: name.into(), text: text.into() };
        let modules = self.program.companions.iter().filter(|file| !self.program.is_data(file));
        let modules = modules.filter(|_| !main.is_c_family()).cloned();
        Some(
            [source, script("build", build), script("run", run)]
                .into_iter()
                .chain(modules)
                .collect(),
        )
    }
}

fn cpp_string(bytes: &[u8]) -> String {
    let spelled = bytes.iter().map(|&byte| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", spelled.collect::<String>())
}

/// Python's `surrogateescape` gives the same bytes back.
fn python_string(bytes: &[u8]) -> String {
    let mut text = String::from(if bytes.is_empty() { "'''" } else { "'''\\\n" });
    for chunk in bytes.utf8_chunks() {
        let valid = chunk.valid().replace('\\', "\\\\").replace("''", "\\'\\'");
        text += &valid.replace('\r', "\\r").replace('\0', "\\x00");
        for byte in chunk.invalid() {
            let _ = write!(text, "\\udc{byte:02x}");
        }
    }
    // A last quote would run into the closing ones.
    text + if bytes.ends_with(b"'") { "\\\n'''" } else { "'''" }
}
