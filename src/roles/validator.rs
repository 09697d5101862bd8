//! Decides whether an input is valid: by the spec, the promises, and any outside validators.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use caseforge_validators::{Fault, Location, Record, Spec, decode};

use super::{AnswerPromise, OutsideValidator};
use crate::diagnostic::{Diagnostic, shown};
use crate::files::Digest;
use crate::files::text::changed_by_normalizing;

/// The rules for the inputs of a problem, or of one of its groups.
#[derive(Clone)]
pub(crate) struct Validator {
    pub(crate) spec: Option<Arc<Spec>>,
    /// Covers the spec's text and the group's condition.
    pub(crate) spec_key: Digest,
    /// Checks what the spec cannot say, and sees only inputs that fit the spec.
    pub(crate) promise: Option<Arc<OutsideValidator>>,
    pub(crate) programs: Arc<[OutsideValidator]>,
    /// Whoever has the reference's output checks these, with [`Self::check_answer`].
    pub(crate) answer: Vec<Arc<AnswerPromise>>,
    pub(crate) group: Option<String>,
    /// Whether a valid input comes with its values. They can take many times its memory.
    pub(crate) keeps_values: bool,
}

/// A valid input.
pub(crate) struct Input<'a> {
    /// Clean of any forgiven fault.
    pub(crate) bytes: Cow<'a, [u8]>,
    /// Its values, if the validator keeps them.
    pub(crate) record: Option<Record>,
    /// The first fault of whitespace or encoding that was forgiven.
    pub(crate) forgiven: Option<Diagnostic>,
}

/// The outer error is a validator's own failure; the inner says why the input is invalid.
pub(crate) type Validity<T> = Result<Result<T, Refusal>>;

/// Why an input is invalid.
#[derive(Clone)]
pub(crate) struct Refusal {
    pub(crate) detail: Box<Diagnostic>,
    /// The name of the promise that it breaks. No generator knows of those, so it may draw again.
    pub(crate) promise: Option<String>,
    /// If lines of the answer are at fault: whether each line keeps the promise.
    pub(crate) kept_lines: Vec<bool>,
}

impl From<Diagnostic> for Refusal {
    fn from(detail: Diagnostic) -> Self {
        Self { detail: detail.into(), promise: None, kept_lines: Vec::new() }
    }
}

impl<'a> Input<'a> {
    /// Bytes that are taken as they are.
    pub(crate) fn unread(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { bytes: bytes.into(), record: None, forgiven: None }
    }
}

impl Validator {
    /// Whether there is no rule at all, so that any input passes.
    pub(crate) fn is_empty(&self) -> bool {
        self.spec.is_none() && self.programs.is_empty() && self.answer.is_empty()
    }

    /// The promise and the validators, in the order in which they run.
    pub(crate) fn all_programs(&self) -> impl Iterator<Item = &OutsideValidator> {
        self.promise.as_deref().into_iter().chain(self.programs.iter())
    }

    pub(crate) fn has_promises(&self) -> bool {
        self.promise.is_some() || !self.answer.is_empty()
    }

    pub(crate) fn key(&self) -> Result<Digest> {
        let mut parts = vec![self.spec_key, Digest::of_parts(&self.group)];
        for program in self.programs.iter() {
            parts.extend(program.keys()?);
        }
        // A part of its own, since the same program as a validator leads to no second draw.
        if let Some(promise) = &self.promise {
            parts.push(Digest::of_parts(promise.keys()?));
        }
        parts.extend(self.answer_key());
        Ok(Digest::of_parts(parts))
    }

    /// Covers the promises about the answer, if there are any.
    pub(crate) fn answer_key(&self) -> Option<Digest> {
        (!self.answer.is_empty()).then(|| Digest::of_parts(self.answer.iter().map(|it| it.key())))
    }

    /// Whether the reference's `answer` to an otherwise valid `input` keeps the promises.
    pub(crate) fn check_answer(&self, path: &Path, input: &[u8], answer: &[u8]) -> Validity<()> {
        let mut checked = self.answer.iter().map(|promise| promise.check(path, input, answer));
        checked.find(|it| !matches!(it, Ok(Ok(())))).unwrap_or(Ok(Ok(())))
    }

    /// `path` is for messages. With `lenient`, faults of whitespace and encoding are forgiven.
    pub(crate) fn validate<'a>(
        &self,
        path: &Path,
        bytes: &'a [u8],
        lenient: bool,
    ) -> Validity<Input<'a>> {
        let Some(spec) = &self.spec else {
            return self.validate_without_spec(path, bytes, lenient);
        };
        let mut input = Input::unread(bytes);
        let strict = match self.keeps_values {
            true => spec.read(bytes).map(Some),
            false => spec.validate(bytes).map(|()| None),
        };
        let read = match strict {
            Err(fault) if lenient && fault.cause.is_cosmetic() => {
                spec.read_forgiving(bytes).map(|record| (Some(record), Some(fault)))
            }
            strict => strict.map(|record| (record, None)),
        };
        let (record, forgiven) = match read {
            Ok(read) => read,
            Err(fault) if !fault.proves_invalid() => {
                let help = "write that part of input.spec so that it needs less, or leave it to a validator program";
                return Err(describe(path, *fault).help(help).into());
            }
            Err(fault) => return Ok(Err(describe(path, *fault).into())),
        };
        if let (Some(record), Some(fault)) = (&record, forgiven) {
            let mut clean = Vec::with_capacity(bytes.len() + 1);
            spec.write(record, &mut clean)?;
            (input.bytes, input.forgiven) = (clean.into(), Some(describe(path, *fault)));
        }
        input.record = record.filter(|_| self.keeps_values);
        // A validator may check the promise too, and its refusal would be final.
        if let Some(promise) = &self.promise
            && let Some(detail) = promise.refusal(path, &input.bytes, self.group.as_deref())?
        {
            let promise = Some(format!("the promise {}", shown(promise.path())));
            return Ok(Err(Refusal { promise, ..detail.into() }));
        }
        Ok(self.refusal(path, &input.bytes)?.map_or(Ok(input), |refusal| Err(refusal.into())))
    }

    /// Nothing says which spaces count, so a lenient read makes the least change that is accepted.
    fn validate_without_spec<'a>(
        &self,
        path: &Path,
        bytes: &'a [u8],
        lenient: bool,
    ) -> Validity<Input<'a>> {
        let normal = changed_by_normalizing(bytes);
        let text = normal.as_deref().unwrap_or(bytes);
        let from_windows = normal.as_ref().map(|_| saved_on_windows(path, bytes));
        let refusal = self.refusal(path, text)?;
        let (clean, fault) = match (refusal, from_windows) {
            (None, None) => return Ok(Ok(Input::unread(bytes))),
            (None, Some(fault)) => (text.to_vec(), fault),
            (Some(refusal), _) if !lenient => return Ok(Err(refusal.into())),
            (Some(refusal), from_windows) => match self.least_fix(path, text)? {
                Some(clean) => (clean, from_windows.unwrap_or_else(|| refusal.help(FIX_HELP))),
                None => return Ok(Err(refusal.into())),
            },
        };
        Ok(match lenient {
            true => Ok(Input { forgiven: Some(fault), ..Input::unread(clean) }),
            false => Err(fault.into()),
        })
    }

    fn least_fix(&self, path: &Path, text: &[u8]) -> Result<Option<Vec<u8>>> {
        for fixed in whitespace_fixes(text) {
            if self.refusal(path, &fixed)?.is_none() {
                return Ok(Some(fixed));
            }
        }
        Ok(None)
    }

    fn refusal(&self, path: &Path, bytes: &[u8]) -> Result<Option<Diagnostic>> {
        let mut refusals =
            self.programs.iter().map(|program| program.refusal(path, bytes, self.group.as_deref()));
        refusals.find_map(Result::transpose).transpose()
    }
}

const FIX_HELP: &str = "`caseforge validate --fix` fixes whitespace and encoding";

fn describe(path: &Path, fault: Fault) -> Diagnostic {
    let help = fault.cause.is_cosmetic().then(|| FIX_HELP.into());
    Diagnostic {
        help,
        field: fault.field,
        ..Diagnostic::new(path, fault.message).at(fault.location)
    }
}

fn saved_on_windows(path: &Path, bytes: &[u8]) -> Diagnostic {
    let (offset, found) = match decode(bytes) {
        Cow::Owned(_) => (0, "UTF-16"),
        Cow::Borrowed(rest) if rest.len() < bytes.len() => (0, "a byte order mark (BOM)"),
        Cow::Borrowed(_) => {
            (memchr::memchr(b'\r', bytes).unwrap_or(0), "a carriage return (CRLF or CR)")
        }
    };
    let message = format!("expected plain UTF-8 with LF line ends, found {found}");
    Diagnostic::new(path, message).at(Location::of(bytes, offset..offset + 1)).help(FIX_HELP)
}

/// Changes to the ends of lines and of the file, the smallest first.
fn whitespace_fixes(text: &[u8]) -> Vec<Vec<u8>> {
    let lines: Vec<_> =
        text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n').collect();
    let up_to = |counts: fn(&[u8]) -> bool| {
        lines.iter().rposition(|line| counts(line)).map_or(0, |at| at + 1)
    };
    let lengths =
        [lines.len(), up_to(|line| !line.is_empty()), up_to(|line| !line.trim_ascii().is_empty())];
    let mut fixes = Vec::new();
    for trims in [false, true] {
        for length in lengths {
            let kept =
                lines[..length].iter().map(|line| if trims { line.trim_ascii_end() } else { line });
            let fixed: Vec<u8> = kept.flat_map(|line| line.iter().chain(b"\n")).copied().collect();
            if fixed != text && !fixes.contains(&fixed) {
                fixes.push(fixed);
            }
        }
    }
    fixes
}
