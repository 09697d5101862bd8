//! The outputs that a setter gives for the checker to accept or to refuse.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Problem;
use super::groups::SAMPLE_GROUP;
use crate::diagnostic::{Diagnostic, shown, suggestion};
use crate::files::pairs::has_extension;
use crate::files::text::normalized;
use crate::run::Failure;

/// Kattis packages have the same names, under `data/`.
pub(crate) const VALID: &str = "valid_output";
pub(crate) const INVALID: &str = "invalid_output";

pub(crate) struct GivenOutput {
    /// Relative to the problem.
    pub(crate) file: PathBuf,
    pub(crate) is_valid: bool,
    /// Whose settings the checker takes.
    pub(crate) group: Option<String>,
    pub(crate) input: Vec<u8>,
    pub(crate) answer: Vec<u8>,
    pub(crate) output: Vec<u8>,
}

impl Problem {
    /// Every file of the two folders, relative to the problem.
    pub(crate) fn output_files(&self) -> Result<Vec<PathBuf>> {
        Ok([self.files_in(VALID)?, self.files_in(INVALID)?].concat())
    }

    /// Each `.out` with its input and its answer, or what is wrong with it. An input or an answer
    /// without an output is a fault too, since its writer expects something to be tried.
    pub(crate) fn given_outputs(&self) -> Result<Vec<Result<GivenOutput, Diagnostic>>> {
        let files = self.output_files()?;
        let outputs: Vec<_> = files.iter().filter(|file| has_extension(file, "out")).collect();
        let mut given = Vec::new();
        for (file, read) in
            outputs.iter().zip(
                self.workers().map("reading outputs", &outputs, |file| self.given_output(file))?,
            )
        {
            given.push(match read {
                Err(error) if error.is::<Failure>() => return Err(error),
                Err(error) => Err(Diagnostic::of_error(&self.id().join(file), error)),
                Ok(read) => Ok(read),
            });
        }
        let used: HashSet<_> = outputs.iter().flat_map(|file| stems(file)).collect();
        let parts = files.iter().filter(|it| has_extension(it, "in") || has_extension(it, "ans"));
        for file in parts.filter(|file| !used.contains(&file.with_extension(""))) {
            let message = "expected a `.out` of the same name, found none";
            let help = "the output to try is NAME.out, and NAME.ans is the jury's answer";
            given.push(Err(Diagnostic::new(self.id().join(file), message).help(help)));
        }
        Ok(given)
    }

    fn given_output(&self, file: &Path) -> Result<GivenOutput> {
        let fault = |message: String| Diagnostic::new(self.id().join(file), message);
        let mut group = file.parent().and_then(|it| it.iter().nth(1)).map(|it| shown(it.as_ref()));
        let names = self.groups.iter().map(|group| &*group.name);
        let names: Vec<_> = names.chain([SAMPLE_GROUP]).collect();
        if let Some(unknown) = group.as_deref().filter(|name| !names.contains(name)) {
            let message = format!("expected its folder to be named for a group, found {unknown:?}");
            bail!(fault(message).help(suggestion(unknown, &names)));
        }
        let in_samples =
            |stem: PathBuf| Path::new("samples").join(stem.file_name().unwrap_or_default());
        let mut places = stems(file).chain(stems(file).map(in_samples));
        let Some(stem) = places.find(|stem| self.has_file(&stem.with_added_extension("in"))) else {
            let message = "expected its input beside it or in samples/, found none";
            bail!(fault(message.into()).help("NAME.in serves NAME.out, and NAME.ANYTHING.out too"));
        };
        let is_sample = stem.starts_with("samples");
        if is_sample {
            group.get_or_insert_with(|| SAMPLE_GROUP.into());
        }
        let (path, bytes) = self.file(&stem.with_added_extension("in"))?;
        let input = self.validator(None).validate(&path, &bytes, true)?.map_err(|it| *it.detail)?;
        let endings = ["ans"].into_iter().chain(is_sample.then_some("out"));
        let typed = endings.map(|it| stem.with_added_extension(it)).find(|it| self.has_file(it));
        let answer = match typed {
            Some(typed) => normalized(&self.file(&typed)?.1).into_owned(),
            None => {
                self.reference()?.answer(&input, &self.task.for_group(group.as_deref()), b"")?
            }
        };
        Ok(GivenOutput {
            file: file.into(),
            is_valid: file.starts_with(VALID),
            group,
            input: input.bytes.into_owned(),
            answer,
            // Its line ends and its encoding may be the very thing to try.
            output: self.file(file)?.1.into_owned(),
        })
    }
}

/// For `a.b.out`, `a.b` and then `a`.
fn stems(file: &Path) -> impl Iterator<Item = PathBuf> {
    let shorter = |path: &PathBuf| path.extension().map(|_| path.with_extension(""));
    std::iter::successors(Some(file.with_extension("")), shorter)
}
