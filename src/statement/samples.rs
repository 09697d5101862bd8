//! The samples, as a contestant may see them.

use std::path::Path;

use anyhow::{Result, bail};
use caseforge_validators::decode;

use super::markup;
use crate::diagnostic::Diagnostic;
use crate::files::pairs::has_extension;
use crate::problem::Problem;
use crate::problem::groups::SAMPLE_GROUP;
use crate::roles::Input;

const MAX_SAMPLE_BYTES: usize = 256 << 10;

/// Two columns, with a row for the pair of files, or for each turn of an interaction.
pub(super) struct Sample {
    pub(super) headings: [String; 2],
    pub(super) rows: Vec<[String; 2]>,
}

pub(super) fn of(problem: &Problem) -> Result<Vec<Sample>> {
    let (files, task) = (problem.files_in("samples")?, problem.task.for_group(Some(SAMPLE_GROUP)));
    let read = |file: &Path| Ok::<_, anyhow::Error>(text(&problem.file(file)?.1));
    let (mut samples, mut number) = (Vec::new(), 0);
    for file in &files {
        let shown = |text: String| match text.len() {
            ..=MAX_SAMPLE_BYTES => Ok(text),
            bytes => {
                let message = format!("expected at most 256 KiB to print, found {bytes} bytes");
                let error = Diagnostic::new(problem.id().join(file), message);
                bail!(error.help("move this case from samples/ to a group"))
            }
        };
        let transcript = if has_extension(file, "interaction") {
            read(file)?
        } else if has_extension(file, "in") && !files.contains(&file.with_extension("interaction"))
        {
            let input = read(file)?;
            let answer = match problem.typed_answer(file) {
                Some(typed) => read(&typed)?,
                None => {
                    let input = Input::unread(input.as_bytes());
                    text(&problem.reference()?.answer(&input, &task, b"")?)
                }
            };
            if task.has_output() {
                number += 1;
                let headings = ["input", "output"].map(|it| format!("Sample {it} {number}"));
                samples.push(Sample { headings, rows: vec![[shown(input)?, shown(answer)?]] });
                continue;
            }
            // Only the jury reads this input, so the reference's conversation stands for it.
            let talk = problem.reference()?.transcript(&task, input.as_bytes(), answer.as_bytes());
            let Some(talk) = talk? else {
                let error = Diagnostic::new(problem.id().join(file), "this has no transcript");
                return Err(error.help("write one beside it, as a .interaction file").into());
            };
            text(&talk)
        } else {
            continue;
        };
        number += 1;
        samples.extend(passes(&shown(transcript)?, number, task.is_interactive()));
    }
    Ok(samples)
}

fn text(bytes: &[u8]) -> String {
    let mut text = String::from_utf8_lossy(&decode(bytes)).replace("\r\n", "\n");
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// In a transcript, the solution reads the lines after `<` and prints those after `>`. A line of
/// `---` starts the next pass.
fn passes(transcript: &str, number: usize, is_interactive: bool) -> Vec<Sample> {
    let lines = Vec::from_iter(transcript.lines());
    let passes = Vec::from_iter(lines.split(|line| *line == "---"));
    let sample = |(pass, lines): (usize, &&[&str])| {
        let pass = if passes.len() > 1 { format!(", pass {pass}") } else { String::new() };
        let (mut rows, mut last) = (Vec::<[String; 2]>::new(), None);
        for line in *lines {
            let Some(text) = line.strip_prefix(['<', '>']) else { continue };
            let side = usize::from(line.starts_with('>'));
            if last.is_none() || is_interactive && last != Some(side) {
                rows.push(Default::default());
            }
            last = Some(side);
            rows.last_mut().into_iter().for_each(|row| row[side] += &format!("{text}\n"));
        }
        let words = if is_interactive { ["you read", "you print"] } else { ["input", "output"] };
        Sample { headings: words.map(|it| format!("Sample {number}{pass}: {it}")), rows }
    };
    (1..).zip(&passes).map(sample).collect()
}

pub(super) fn markdown(samples: &[Sample]) -> String {
    let cells = samples
        .iter()
        .flat_map(|sample| sample.rows.iter().flat_map(|row| sample.headings.iter().zip(row)));
    let block = |(heading, text): (&String, &String)| {
        let fence = markup::fence(text, 3);
        format!("**{heading}**\n\n{fence}\n{text}{fence}\n\n")
    };
    cells.filter(|(_, text)| !text.is_empty()).map(block).collect()
}
