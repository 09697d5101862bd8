//! A program with data files, as a folder of a Kattis package.

use super::Role;
use crate::run::{Source, SourceFile, Syntax};

/// The adapted `files`, the data, and scripts that start the program where its data lies.
pub(super) fn with_data(
    mut files: Vec<SourceFile>,
    program: &Source,
    role: Role,
) -> Vec<SourceFile> {
    let script = |name: &str, text: String| SourceFile {
        name: name.into(),
        text: format!("#!/bin/sh\n{text}\n").into(),
    };
    let (name, enter) = (files[0].name.clone(), "cd \"$(dirname \"$0\")\"");
    let command = match files.iter_mut().find(|file| file.name == "run") {
        Some(run) => {
            run.name = "adapter.sh".into();
            "sh ./adapter.sh".into()
        }
        None if program.language == Syntax::Python => format!("python3 \"$PWD/{name}\""),
        None => {
            files.push(script(
                "build",
                format!("{enter} && c++ -std=gnu++17 -O2 -o program {name}"),
            ));
            "./program".into()
        }
    };
    // The input, the answer and the folder for feedback may be given by relative paths.
    let paths = match role {
        Role::Validator => "",
        _ => {
            "whole() { case $1 in /*) printf %s \"$1\" ;; *) printf %s \"$PWD/$1\" ;; esac; }\n\
             input=$(whole \"$1\") answer=$(whole \"$2\") feedback=$(whole \"$3\")\n\
             shift 3\nset -- \"$input\" \"$answer\" \"$feedback\" \"$@\"\n"
        }
    };
    files.push(script("run", format!("{paths}{enter} && exec {command} \"$@\"")));
    files.extend(program.data().cloned());
    files
}
