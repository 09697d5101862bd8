//! The `.interaction` files, which a judge shows in place of inputs that only the jury reads.

use std::path::Path;

use anyhow::Result;

use super::content;
use crate::files::{self, pairs::has_extension};
use crate::formats::package::{NamedFile, Package};
use crate::problem::Problem;
use crate::problem::dataset::Dataset;
use crate::problem::groups::SAMPLE_GROUP;

/// Takes the setter's own, and has the reference make those that a sample needs and lacks.
pub(in crate::formats) fn add_transcripts(package: &mut Package, problem: &Problem) -> Result<()> {
    let mut typed = problem.files_in("samples")?;
    typed.retain(|file| has_extension(file, "interaction"));
    let task = problem.task.for_group(Some(SAMPLE_GROUP));
    for case in &package.samples {
        let dataset =
            Dataset::load(case.input.parent().unwrap_or(&case.input))?.unwrap_or_default();
        let entry = dataset.cases.iter().find(|entry| entry.name == case.name);
        let own = entry.map(|entry| Path::new(&entry.recipe).with_extension("interaction"));
        let transcript = match typed.iter().position(|file| Some(file) == own.as_ref()) {
            Some(at) => Some(content(problem, &typed.remove(at))?),
            None if task.has_output() || problem.reference().is_err() => None,
            None => {
                let (input, answer) = (files::read(&case.input)?, files::read(&case.answer)?);
                problem.reference()?.transcript(&task, &input, &answer)?.map(Into::into)
            }
        };
        package.transcripts.extend(transcript.map(|it| (case.input.clone(), it)));
    }
    for file in typed {
        let name = file.file_name().unwrap_or_default().to_string_lossy().into();
        package.lone_transcripts.push(NamedFile { name, content: content(problem, &file)? });
    }
    Ok(())
}
