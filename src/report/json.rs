//! One JSON object per command, for scripts.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use super::console;
use crate::data::{FileResult, Findings, Status};
use crate::diagnostic::{Diagnostic, stored_path};
use crate::files::versioned::Versioned;

const FORMAT: u32 = 1;

/// Prints the keys of `body` after `"format"`.
pub(crate) fn print(body: impl Serialize) -> Result<()> {
    console::print_json(|out| {
        serde_json::to_writer_pretty(&mut *out, &Versioned { format: FORMAT, body })?;
        writeln!(out)
    })
}

/// Prints the keys of `body` after `"format"` and `"ok"`.
pub(crate) fn outcome(ok: bool, body: impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Outcome<T> {
        ok: bool,
        #[serde(flatten)]
        body: T,
    }

    print(Outcome { ok, body })
}

#[derive(Default, Serialize)]
pub(super) struct Detail<'a> {
    line: Option<usize>,
    column: Option<usize>,
    message: Option<Cow<'a, str>>,
    field: Option<&'a str>,
    excerpt: Option<&'a str>,
    help: Option<&'a str>,
}

impl<'a> From<&'a Diagnostic> for Detail<'a> {
    fn from(detail: &'a Diagnostic) -> Self {
        let location = detail.location.as_ref();
        Self {
            line: location.map(|at| at.line),
            column: location.map(|at| at.column),
            message: Some(detail.message.as_str().into()),
            field: detail.field.as_deref(),
            excerpt: location.map(|at| at.excerpt.as_str()),
            help: detail.help.as_deref(),
        }
    }
}

impl Serialize for FileResult {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct File<'a> {
            path: Cow<'a, str>,
            ok: bool,
            status: Status,
            #[serde(flatten)]
            detail: Detail<'a>,
        }

        let detail = match self.detail.as_deref() {
            // Its line is one of the other file, so it goes into the message with that file's name.
            Some(other) if other.path != self.path => Detail {
                message: Some(other.to_string().into()),
                help: other.help.as_deref(),
                ..Detail::default()
            },
            own => own.map(Detail::from).unwrap_or_default(),
        };
        let (path, status) = (stored_path(&self.path).into(), self.status);
        File { path, ok: status.is_ok(), status, detail }.serialize(serializer)
    }
}

/// `output` is the input or the answer that would have gone to standard output.
pub(crate) fn findings(findings: &Findings, output: Option<&[u8]>) -> Result<()> {
    #[derive(Serialize)]
    struct Body<'a> {
        files: &'a [FileResult],
        warnings: &'a [String],
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<Cow<'a, str>>,
    }

    let output = output.map(String::from_utf8_lossy);
    outcome(findings.is_ok(), Body { files: &findings.files, warnings: &findings.warnings, output })
}

/// The error that ended a command.
pub(crate) fn error(error: &anyhow::Error) -> Result<()> {
    #[derive(Serialize)]
    struct Failure<'a> {
        path: Option<Cow<'a, str>>,
        #[serde(flatten)]
        detail: Detail<'a>,
    }

    let failure = match error.downcast_ref::<Diagnostic>() {
        Some(detail) => {
            Failure { path: Some(stored_path(&detail.path).into()), detail: detail.into() }
        }
        None => Failure {
            path: None,
            detail: Detail { message: Some(format!("{error:#}").into()), ..Detail::default() },
        },
    };
    outcome(false, serde_json::json!({ "error": failure }))
}
