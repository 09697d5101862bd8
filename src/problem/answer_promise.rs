//! Loads an `answer` table: that of the problem, or of a group.

use std::sync::Arc;

use anyhow::{Result, ensure};
use caseforge_validators::Spec;
use caseforge_validators::ir::{Count, End, Step};
use toml::Spanned;

use super::manifest::{AnswerSetting, Lines};
use crate::diagnostic::Diagnostic;
use crate::roles::{AnswerPromise, Task, Validator};
use crate::text_file::TextFile;

/// Adds the promise to the rules, if there is one.
pub(super) fn add(
    rules: &mut Validator,
    source: &TextFile,
    setting: Option<&Spanned<AnswerSetting>>,
    task: &Task,
) -> Result<()> {
    let Some(setting) = setting else { return Ok(()) };
    let error = |message| source.error(setting.span(), message);
    ensure!(
        task.has_output(),
        error("`answer` speaks of the reference's output, and an interactive problem has none")
            .help("check the input with a `promise` program")
    );
    let AnswerSetting { never, spec } = setting.get_ref();
    let never = match never {
        None => Vec::new(),
        Some(Lines::One(line)) => vec![line.clone()],
        Some(Lines::Many(lines)) => lines.clone(),
    };
    ensure!(
        !never.is_empty() || spec.is_some(),
        error("expected `never` or `spec` in `answer`, found no promise")
            .help("write one, such as never = \"-1\"")
    );
    ensure!(
        never.iter().all(|line| !line.contains('\n')),
        error("expected single lines in `never`, found a line break")
            .help("list the lines, or describe the whole answer in `spec`")
    );
    let parsed =
        spec.as_ref().map(|text| parse(source, text, rules.spec.as_deref())).transpose()?;
    let owner = rules.group.as_ref().map(|name| format!(" of the group {name}"));
    rules.answer.push(Arc::new(AnswerPromise {
        name: format!("the `answer` promise{}", owner.unwrap_or_default()),
        never,
        follows_input: parsed.as_ref().is_some_and(|(_, follows_input)| *follows_input),
        spec: parsed.map(|(spec, _)| spec),
    }));
    Ok(())
}

/// A spec that does not stand alone continues the `input` spec, and so has its names.
fn parse(source: &TextFile, text: &Spanned<String>, input: Option<&Spec>) -> Result<(Spec, bool)> {
    let alone = match Spec::parse(text.get_ref()) {
        Ok(spec) => return Ok((spec, false)),
        Err(error) => error,
    };
    let before = format!("{}\n", input.map_or("", Spec::own_text));
    let joined = Spec::parse(&format!("{before}{}", text.get_ref()));
    let (span, message, help) = match joined {
        Ok(_) if input.is_some_and(|input| reads_until_eof(&input.root().steps)) => {
            let help = "an input that runs `until eof` cannot lend its names to the answer";
            (alone.span, alone.message, Some(help.into()))
        }
        Ok(spec) => return Ok((spec, true)),
        Err(error) => {
            let inside = |at: usize| at.saturating_sub(before.len());
            (inside(error.span.start)..inside(error.span.end), error.message, error.help)
        }
    };
    Err(Diagnostic { help, ..source.error_in_string(text, span, message) }.into())
}

/// Such a spec would take the answer for more input.
fn reads_until_eof(steps: &[Step]) -> bool {
    let is_open = |count: &Count| matches!(count, Count::Until { end: End::File, .. });
    steps.iter().any(|step| match step {
        Step::Lines { count, .. } => is_open(count),
        Step::Repeat { count, body, .. } => is_open(count) || reads_until_eof(&body.steps),
        Step::If(branch) => reads_until_eof(&branch.then) || reads_until_eof(&branch.otherwise),
        _ => false,
    })
}
