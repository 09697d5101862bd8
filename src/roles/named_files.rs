//! The files that a solution reads and writes in place of its standard streams.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;

use anyhow::{Context, Result};

use super::Judgement;
use super::task::Product;
use crate::run::{Capture, Job, Outcome, Runner, Streams, input_file};

/// Each is a plain name, in the solution's working folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NamedFiles {
    pub(crate) input: Option<String>,
    pub(crate) output: Option<String>,
}

impl NamedFiles {
    pub(crate) fn are_streams(&self) -> bool {
        self.input.is_none() && self.output.is_none()
    }

    pub(super) fn run(
        &self,
        runner: &Runner,
        job: &Job,
        mut input: File,
        stderr: &Capture,
    ) -> Result<(Outcome, Product)> {
        if let Some(name) = &self.input {
            File::create_new(job.scratch.join(name))
                .and_then(|mut copy| io::copy(&mut input, &mut copy))
                .with_context(|| format!("cannot write {name} for the solution"))?;
            input = input_file(b"")?;
        }
        let stdout = Capture::new()?;
        let streams =
            Streams { stdin: input.as_fd(), stdout: stdout.as_fd(), stderr: stderr.as_fd() };
        let outcome = runner.run(job, streams)?;
        let Some(name) = &self.output else { return Ok((outcome, Product::Output(stdout))) };
        // A link could lead to the answer.
        let path = job.scratch.join(name);
        let plain = path.symlink_metadata().ok().filter(fs::Metadata::is_file);
        let product = match plain.and_then(|_| fs::read(path).ok()) {
            Some(bytes) => Product::File(bytes),
            None => {
                let message = format!("expected the output in {name}, found no such file");
                Product::NoFile(Judgement::new(0.0, message))
            }
        };
        Ok((outcome, product))
    }
}
