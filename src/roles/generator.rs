//! Makes the bytes of an input from a recipe and a seed.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use caseforge_generators::{Recipe, Request};
use caseforge_validators::Spec;

use super::Tool;
use super::batch::{Batch, Redirect};
use super::call::{Call, Ran};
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
            Maker::Outside(tool) => match Redirect::of(&self.recipe) {
                Some(redirect) => picked(&*self.batch(tool, &redirect, seed)?, &redirect, seed),
                None => twice(tool, || self.run(tool, seed, Duration::MAX), PartialEq::eq),
            },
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
            Maker::Outside(tool) => match Redirect::of(&self.recipe) {
                Some(redirect) => {
                    picked(&write(tool, &redirect, seed, TRIAL_TIME)?, &redirect, seed)
                }
                None => self.run(tool, seed, TRIAL_TIME),
            },
        }
    }

    /// For a recipe that ends in `> NAME`: one recipe for each file that this seed gives.
    pub(crate) fn recipes_of_files(&self, redirect: &Redirect, seed: u64) -> Result<Vec<Recipe>> {
        let Maker::Outside(tool) = &self.maker else {
            bail!("expected a program of your own before `>`, found a built-in generator");
        };
        let memo = tool.toolbox.context.memo::<Vec<String>>("written-1", tool.key()?);
        let key = self.key(seed)?;
        let names = match memo.get(key) {
            Some(names) => names.clone(),
            None => {
                let names = self.batch(tool, redirect, seed)?.names(redirect)?;
                memo.remember(key, &names);
                names
            }
        };
        names.iter().map(|name| redirect.recipe(self.recipe.generator(), Some(name))).collect()
    }

    fn batch(&self, tool: &Tool, redirect: &Redirect, seed: u64) -> Result<Arc<Batch>> {
        let key = Digest::of_parts(with_seed(redirect.command, seed));
        tool.known.batches.get(&tool.path, key, || {
            let make = || write(tool, redirect, seed, Duration::MAX);
            twice(tool, make, |first, second| first.sums == second.sums)
        })
    }

    fn run(&self, tool: &Tool, seed: u64, most: Duration) -> Result<Vec<u8>> {
        let (call, ran) = run(tool, self.recipe.arguments(), seed, most)?;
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
                "expected the input on the generator's standard output, found that it wrote the file {}; print one input per run, or end the recipe with the files' names, as in `> *.in`",
                shown(file)
            );
        }
        // Python's `csv`, for one, ends lines with CRLF.
        Ok(changed_by_normalizing(&ran.stdout).unwrap_or(ran.stdout))
    }
}

fn with_seed(arguments: &[String], seed: u64) -> impl Iterator<Item = String> {
    let seed = (seed & OUTSIDE_SEED_MASK).to_string();
    arguments.iter().map(move |argument| argument.replace("{seed}", &seed))
}

fn run<'a>(
    tool: &'a Tool,
    arguments: &[String],
    seed: u64,
    most: Duration,
) -> Result<(Call<'a>, Ran)> {
    let mut call = tool.call()?;
    call.arguments(with_seed(arguments, seed));
    call.job.limits.cpu = call.job.limits.cpu.min(most);
    let ran = call.run(b"")?;
    ensure!(ran.status() == Some(0), "the generator {}", ran.failure());
    Ok((call, ran))
}

fn twice<T>(tool: &Tool, make: impl Fn() -> Result<T>, agree: fn(&T, &T) -> bool) -> Result<T> {
    let first = make()?;
    // Two runs within one second would hide a seed such as `time(0)`.
    if tool.mentions("time(")? && !tool.known.clock_tried.swap(true, Relaxed) {
        std::thread::sleep(Duration::from_secs(1));
    }
    ensure!(
        agree(&first, &make()?),
        "two runs gave different inputs; take all randomness from an argument such as {{seed}}"
    );
    Ok(first)
}

fn write(tool: &Tool, redirect: &Redirect, seed: u64, most: Duration) -> Result<Batch> {
    let (call, _) = run(tool, redirect.command, seed, most)?;
    let folder = call.scratch.path().canonicalize()?;
    let sums = call.written().into_iter().filter_map(|name| {
        // A link to a folder could lead to what the generator itself may not read.
        folder.join(&name).canonicalize().ok().filter(|real| real.starts_with(&folder))?;
        let sum = Digest::of(&call.left(name.to_str()?)?);
        Some((name, sum))
    });
    let sums = sums.collect();
    Ok(Batch::new(call.scratch, sums))
}

/// The file that a recipe names. Where it names several, as in a search, the seed picks one.
fn picked(batch: &Batch, redirect: &Redirect, seed: u64) -> Result<Vec<u8>> {
    let names = batch.names(redirect)?;
    let bytes = batch.read(&names[(seed % names.len() as u64) as usize])?;
    Ok(changed_by_normalizing(&bytes).unwrap_or(bytes))
}
