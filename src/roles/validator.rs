//! Decides whether an input is valid: by the spec, and by any outside validators.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use caseforge_validators::{Fault, Record, Spec, decode};

use super::OutsideValidator;
use crate::diagnostic::Diagnostic;
use crate::files::Digest;

/// The rules for the inputs of a problem, or of one of its groups.
#[derive(Clone)]
pub(crate) struct Validator {
    pub(crate) spec: Option<Arc<Spec>>,
    /// Covers the spec's text and the group's condition.
    pub(crate) spec_key: Digest,
    pub(crate) programs: Arc<[OutsideValidator]>,
    pub(crate) group: Option<String>,
}

/// A valid input.
pub(crate) struct Input<'a> {
    /// Clean of any forgiven fault.
    pub(crate) bytes: Cow<'a, [u8]>,
    /// Its values, if the spec has read them.
    pub(crate) record: Option<Record>,
    /// The first fault of whitespace or encoding that was forgiven.
    pub(crate) forgiven: Option<Diagnostic>,
}

/// The outer error is a validator's own failure; the inner says why the input is invalid.
type Verdict<T> = Result<Result<T, Box<Diagnostic>>>;

impl<'a> Input<'a> {
    /// Bytes that are taken as they are.
    pub(crate) fn unread(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { bytes: bytes.into(), record: None, forgiven: None }
    }
}

impl Validator {
    /// Whether there is neither a spec nor a program, so that any input passes.
    pub(crate) fn is_empty(&self) -> bool {
        self.spec.is_none() && self.programs.is_empty()
    }

    pub(crate) fn key(&self) -> Result<Digest> {
        let mut parts = vec![self.spec_key, Digest::of_parts(&self.group)];
        for program in self.programs.iter() {
            parts.extend(program.keys()?);
        }
        Ok(Digest::of_parts(parts))
    }

    /// `path` is for messages. With `lenient`, faults of whitespace and encoding are forgiven.
    pub(crate) fn validate<'a>(
        &self,
        path: &Path,
        bytes: &'a [u8],
        lenient: bool,
    ) -> Verdict<Input<'a>> {
        let mut input = Input::unread(bytes);
        if let Some(spec) = &self.spec {
            let read = if lenient {
                spec.read_lenient(bytes)
            } else {
                spec.read(bytes).map(|record| (record, None))
            };
            let (record, forgiven) = match read {
                Ok(read) => read,
                Err(fault) if !fault.proves_invalid() => {
                    let help = "write that part of input.spec so that it needs less, or leave it to a validator program";
                    return Err(describe(path, *fault).help(help).into());
                }
                Err(fault) => return Ok(Err(describe(path, *fault).into())),
            };
            if let Some(fault) = forgiven {
                let mut clean = Vec::with_capacity(bytes.len() + 1);
                spec.write(&record, &mut clean)?;
                (input.bytes, input.forgiven) = (clean.into(), Some(describe(path, *fault)));
            }
            input.record = Some(record);
        }
        let Some(refusal) = self.refusal(path, &input.bytes)? else { return Ok(Ok(input)) };
        if lenient && self.spec.is_none() {
            let tidy = tidied(bytes);
            if tidy != bytes && self.refusal(path, &tidy)?.is_none() {
                let forgiven = Some(refusal.help(FIX_HELP));
                return Ok(Ok(Input { forgiven, ..Input::unread(tidy) }));
            }
        }
        Ok(Err(refusal.into()))
    }

    fn refusal(&self, path: &Path, bytes: &[u8]) -> Result<Option<Diagnostic>> {
        let mut refusals =
            self.programs.iter().map(|program| program.refusal(path, bytes, self.group.as_deref()));
        refusals.find_map(Result::transpose).transpose()
    }
}

const FIX_HELP: &str = "`caseforge validate --fix` mends whitespace and encoding";

fn describe(path: &Path, fault: Fault) -> Diagnostic {
    Diagnostic {
        help: fault.cause.is_cosmetic().then(|| FIX_HELP.into()),
        ..Diagnostic::of_fault(path, fault)
    }
}

/// What can be mended without a spec: the encoding, and the ends of lines and of the file.
fn tidied(bytes: &[u8]) -> Vec<u8> {
    let decoded = decode(bytes);
    let lines = decoded.trim_ascii_end().split(|&byte| byte == b'\n');
    lines.flat_map(|line| line.trim_ascii_end().iter().chain(b"\n")).copied().collect()
}
