//! Invalid inputs are refused: those in `invalid/`, and by outside validators those of the spec too.
//! A `promise` program may assume the spec, so it gets none of the latter.

use std::path::{Path, PathBuf};

use anyhow::Result;
use caseforge_generators::{Flaw, InvalidInput, damaged, invalid_inputs};
use caseforge_validators::printable;

use super::results::{Check, Rating};
use super::{about_manifest, listed, smallest_first};
use crate::data::draw::admit;
use crate::diagnostic::{Diagnostic, counted, shown};
use crate::files;
use crate::files::pairs::has_extension;
use crate::judge::suite::Suite;
use crate::problem::Problem;
use crate::problem::groups::group_of;
use crate::roles::{OutsideValidator, Validator};

pub(super) const NAME: &str = "validators";

/// A larger case is no good to derive from: each input would be slow to try and hard to read.
const MAX_BASE_BYTES: u64 = 4096;

/// An input that the outside validators should refuse.
struct BadInput {
    /// `None` for a file of `invalid/`.
    flaw: Option<Flaw>,
    about: String,
    bytes: Vec<u8>,
}

pub(super) fn check(problem: &Problem, suite: Option<&Suite>) -> Result<Check> {
    let rules = problem.validator(None);
    if rules.is_empty() {
        let mut check = Check::new(NAME, "there are none");
        let detail = about_manifest(problem, "nothing says which inputs are valid");
        check.add(Rating::Warning, detail.help("write an input.spec, or name a `validator`"));
        return Ok(check);
    }
    rules.key()?;
    let mut typed = problem.files_in("invalid")?;
    typed.retain(|file| !["out", "ans", "md", "yaml"].iter().any(|it| has_extension(file, it)));
    let mut check = Check::new(NAME, format!("{} in invalid/", counted(typed.len(), "input")));
    let mut inputs = try_typed(problem, &typed, &mut check)?;

    if rules.programs.is_empty() {
        let reason = match rules.has_promises() {
            true => "invalid/ has no input to try input.spec and the promises on",
            false => "input.spec is the only validator, and invalid/ has no input to try it on",
        };
        return Ok(if typed.is_empty() { Check::skipped(NAME, reason) } else { check });
    }

    let smallest = suite.and_then(|suite| smallest_first(suite).first().copied());
    let base = smallest.filter(|test| test.input.length <= MAX_BASE_BYTES || rules.spec.is_none());
    let base = base.map(|test| files::read(&test.input.path)).transpose()?;
    let (derived, note) = match &rules.spec {
        Some(spec) => {
            let derived = invalid_inputs(spec, base.as_deref());
            let unbroken = listed(derived.unbroken.iter().map(|rule| format!("`{rule}`")));
            let note = (!unbroken.is_empty()).then(|| format!("; none breaks only {unbroken}"));
            (derived.inputs, format!("derived from the spec{}", note.unwrap_or_default()))
        }
        None => {
            let note = "damaged; ranges and conditions can be tried only with an input.spec";
            (base.as_deref().map(damaged).unwrap_or_default(), note.into())
        }
    };
    check.summary += &format!(" and {} {note}", derived.len());
    let input =
        |InvalidInput { flaw, about, bytes, .. }| BadInput { flaw: Some(flaw), about, bytes };
    inputs.extend(derived.into_iter().map(input));
    if typed.is_empty() && inputs.is_empty() {
        return Ok(Check::skipped(NAME, "there is no invalid input to try them on"));
    }
    try_programs(problem, rules, &inputs, &mut check)?;
    Ok(check)
}

/// Gives those that the spec refuses, since no outside validator has then seen them.
fn try_typed(problem: &Problem, typed: &[PathBuf], check: &mut Check) -> Result<Vec<BadInput>> {
    let tried = problem.workers().map("trying invalid/", typed, |file| {
        let (path, bytes) = problem.file(file)?;
        let verdict = admit(problem, group_of(file), &path, &bytes);
        let is_valid = verdict.map(|verdict| verdict.is_ok());
        anyhow::Ok((path, bytes, is_valid))
    })?;
    let mut inputs = Vec::new();
    for (file, tried) in typed.iter().zip(tried) {
        let (path, bytes, is_valid) = tried?;
        match is_valid {
            Ok(true) => {
                let detail = Diagnostic::new(path, "expected it to be refused, but it is valid");
                check.add(
                    Rating::Error,
                    detail.help("add the rule that it breaks, or fix the file"),
                );
            }
            Ok(false) if problem.spec().is_ok_and(|spec| spec.read(&bytes).is_err()) => {
                inputs.push(BadInput { flaw: None, about: shown(file), bytes: bytes.into() });
            }
            Ok(false) => {}
            Err(error) => add_failure(check, &path, error),
        }
    }
    Ok(inputs)
}

fn try_programs(
    problem: &Problem,
    rules: &Validator,
    inputs: &[BadInput],
    check: &mut Check,
) -> Result<()> {
    let mut accepted = Vec::new();
    for program in rules.programs.iter() {
        let accepts = |input: &BadInput| {
            program.refusal(Path::new(&input.about), &input.bytes, None).map(|it| it.is_none())
        };
        let verdicts = problem.workers().map("trying a validator", inputs, accepts)?;
        match verdicts.into_iter().collect::<Result<Vec<_>>>() {
            Ok(verdicts) => accepted.push((program, verdicts)),
            Err(error) => add_failure(check, program.path(), error),
        }
    }
    for (program, verdicts) in &accepted {
        let passed: Vec<_> = (0..inputs.len()).filter(|&at| verdicts[at]).collect();
        for same in passed.chunk_by(|&left, &right| inputs[left].flaw == inputs[right].flaw) {
            let passes_all = |&at: &usize| accepted.iter().all(|(_, verdicts)| verdicts[at]);
            // Without a spec, nothing proves that a damaged input is invalid.
            let is_error = rules.spec.is_some() && same.iter().any(passes_all);
            let inputs: Vec<_> = same.iter().map(|&at| &inputs[at]).collect();
            let detail = disagreement(program, &inputs, rules.spec.is_some());
            check.add(if is_error { Rating::Error } else { Rating::Warning }, detail);
        }
    }
    Ok(())
}

fn disagreement(program: &OutsideValidator, inputs: &[&BadInput], has_spec: bool) -> Diagnostic {
    let remedy = match inputs[0].flaw {
        None => "make it refuse these files",
        Some(Flaw::Range) => "check each of these ranges",
        Some(Flaw::Requirement) => "check each of these conditions",
        Some(Flaw::Amount) => {
            "read exactly what belongs on each line, and then the end of the file"
        }
        Some(Flaw::Spelling) => "match each number against its one spelling before converting it",
        Some(Flaw::Whitespace) => "read the input as bytes, with single spaces and LF line ends",
    };
    let (kind, reason) = match has_spec {
        true => ("invalid input", ": a judge that lacks input.spec relies on it"),
        false => ("damaged input", ", unless the format allows these"),
    };
    let example = inputs.iter().min_by_key(|input| input.bytes.len()).expect("there is one");
    let lines = example.bytes[..example.bytes.len().min(200)].split(|&byte| byte == b'\n');
    let text = lines.map(printable).collect::<Vec<_>>().join("\\n");
    let message = format!(
        "it accepts {}: {}\nwith {}: \"{text}\"{}",
        counted(inputs.len(), kind),
        listed(inputs.iter().map(|input| &input.about)),
        example.about,
        if example.bytes.len() > 200 { "…" } else { "" },
    );
    Diagnostic::new(program.path(), message).help(format!("{remedy}{reason}"))
}

fn add_failure(check: &mut Check, path: &Path, error: anyhow::Error) {
    let mut detail = Diagnostic::of_error(path, error);
    detail.help.get_or_insert_with(|| "a validator must accept or refuse any input".into());
    if check.findings.iter().all(|known| known.detail.path != detail.path) {
        check.add_error(detail);
    }
}
