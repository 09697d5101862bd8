//! Makes the bytes of an input from a recipe and a seed.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use caseforge_generators::{Recipe, Request};
use caseforge_validators::Spec;

use super::Tool;
use crate::diagnostic::shown;
use crate::files::Digest;
use crate::files::text::changed_by_normalizing;
use crate::workers::locked;

/// Outside programs get this part of a seed, which fits the `int` that most read it into.
const OUTSIDE_SEED_MASK: u64 = (1 << 31) - 1;

const TRIAL_TIME: Duration = Duration::from_secs(2);

/// A recipe that its generator has accepted.
pub(crate) struct Generator {
    pub(crate) recipe: Recipe,
    pub(crate) maker: Maker,
}

pub(crate) enum Maker {
    /// `key` covers the spec and the families.
    Native {
        request: Request,
        spec: Arc<Spec>,
        key: Digest,
        /// The input of the first seed, if the default plan has just made it.
        made: Mutex<Option<Vec<u8>>>,
    },
    Outside(Arc<Tool>),
}

impl Generator {
    pub(crate) fn key(&self, seed: u64) -> Result<Digest> {
        let maker = match &self.maker {
            Maker::Native { key, .. } => *key,
            Maker::Outside(tool) => tool.key()?,
        };
        Ok(Digest::of_parts([
            maker.as_ref(),
            self.recipe.to_string().as_bytes(),
            &seed.to_le_bytes(),
        ]))
    }

    /// Whether another seed may give another input.
    pub(crate) fn takes_seed(&self) -> bool {
        matches!(self.maker, Maker::Native { .. })
            || self.recipe.arguments().iter().any(|argument| argument.contains("{seed}"))
    }

    pub(crate) fn generate(&self, seed: u64) -> Result<Vec<u8>> {
        match &self.maker {
            Maker::Native { request, spec, made, .. } => {
                if let Some(bytes) = locked(made).take_if(|_| seed == self.recipe.seed(0, 0)) {
                    return Ok(bytes);
                }
                let mut bytes = Vec::new();
                spec.write(&request.generate(seed)?, &mut bytes)?;
                Ok(bytes)
            }
            Maker::Outside(tool) => {
                let bytes = self.run(tool, seed, Duration::MAX)?;
                // Two runs within one second would hide a seed such as `time(0)`.
                if tool.mentions("time(")? && !tool.known.clock_tried.swap(true, Relaxed) {
                    std::thread::sleep(Duration::from_secs(1));
                }
                ensure!(
                    self.run(tool, seed, Duration::MAX)? == bytes,
                    "two runs gave different inputs; take all randomness from an argument such as {{seed}}"
                );
                Ok(bytes)
            }
        }
    }

    /// What [`Generator::generate`] would give, if it is valid. Only some recipes have such a shortcut.
    pub(crate) fn draft(&self, seed: u64) -> Option<Vec<u8>> {
        match &self.maker {
            Maker::Native { request, made, .. } if locked(made).is_none() => request.draft(seed),
            _ => None,
        }
    }

    /// For searches, whose made-up arguments may send a program into an endless loop.
    pub(crate) fn try_once(&self, seed: u64) -> Result<Vec<u8>> {
        match &self.maker {
            Maker::Native { .. } => self.generate(seed),
            Maker::Outside(tool) => self.run(tool, seed, TRIAL_TIME),
        }
    }

    fn run(&self, tool: &Tool, seed: u64, most: Duration) -> Result<Vec<u8>> {
        let seed = (seed & OUTSIDE_SEED_MASK).to_string();
        let mut call = tool.call()?;
        call.arguments(
            self.recipe.arguments().iter().map(|argument| argument.replace("{seed}", &seed)),
        );
        call.job.limits.cpu = call.job.limits.cpu.min(most);
        let ran = call.run(b"")?;
        ensure!(ran.status() == Some(0), "the generator {}", ran.failure());
        // A generator that writes its cases prints nothing, or only its progress.
        let written = call.written();
        let is_case = |name: &&PathBuf| {
            let name = name.to_string_lossy();
            let looks_so = name
                .to_lowercase()
                .split(['.', '/'])
                .any(|part| part == "in" || part.starts_with("input"));
            ran.stdout.trim_ascii().is_empty()
                || (looks_so || written.len() > 1) && call.left(&name).as_ref() != Some(&ran.stdout)
        };
        if let Some(file) = written.iter().find(is_case) {
            bail!(
                "expected the input on the generator's standard output, found that it wrote the file {}; print one input per run, or run it yourself and name the files in `cases`",
                shown(file)
            );
        }
        // Python's `csv`, for one, ends lines with CRLF.
        Ok(changed_by_normalizing(&ran.stdout).unwrap_or(ran.stdout))
    }
}
