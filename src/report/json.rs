//! One JSON object per command, for scripts.

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::console;
use crate::data::{FileResult, Findings};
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
    print(with_first("ok", ok, body))
}

/// An object of one key, and then the keys of `rest`.
pub(crate) fn with_first(key: &str, value: impl Serialize, rest: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Joined<A, B> {
        #[serde(flatten)]
        first: A,
        #[serde(flatten)]
        rest: B,
    }
    Joined { first: BTreeMap::from([(key, value)]), rest }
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
        let detail = match self.detail.as_deref() {
            // Its line is one of the other file, so it goes into the message with that file's name.
            Some(other) if other.path != self.path => Detail {
                message: Some(other.to_string().into()),
                help: other.help.as_deref(),
                ..Detail::default()
            },
            own => own.map(Detail::from).unwrap_or_default(),
        };
        let rest = with_first("ok", self.status.is_ok(), with_first("status", self.status, detail));
        with_first("path", stored_path(&self.path), rest).serialize(serializer)
    }
}

/// `output` is the input or the answer that would have gone to standard output.
pub(crate) fn findings(findings: &Findings, output: Option<&[u8]>) -> Result<()> {
    print(of_findings(findings, output))
}

pub(super) fn of_findings<'a>(findings: &'a Findings, output: Option<&'a [u8]>) -> impl Serialize {
    #[derive(Serialize)]
    struct Body<'a> {
        files: &'a [FileResult],
        warnings: &'a [String],
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<Cow<'a, str>>,
    }

    let output = output.map(String::from_utf8_lossy);
    let body = Body { files: &findings.files, warnings: &findings.warnings, output };
    with_first("ok", findings.is_ok(), body)
}

/// The error that ended a command.
pub(crate) fn error(error: &anyhow::Error) -> Result<()> {
    match error.downcast_ref() {
        Some(detail) => print(failure(detail)),
        None => {
            let message = Some(format!("{error:#}").into());
            print(failure_at(None, Detail { message, ..Detail::default() }))
        }
    }
}

pub(super) fn failure(detail: &Diagnostic) -> impl Serialize {
    failure_at(Some(stored_path(&detail.path)), detail.into())
}

fn failure_at(path: Option<String>, detail: Detail<'_>) -> impl Serialize {
    serde_json::json!({ "ok": false, "error": with_first("path", path, detail) })
}
