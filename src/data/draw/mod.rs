//! Rejection sampling: draws a recipe again until its input keeps the problem's promises.
//!
//! The seeds follow from the case's own, and the limits count draws and bytes, never time. So the
//! result is the same on every machine.

mod rounds;
mod wanted;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::Result;
use caseforge_validators::Record;

use crate::diagnostic::{Diagnostic, counted};
use crate::files::Digest;
use crate::problem::Problem;
use crate::roles::{Generator, Input, Maker, Refusal, Validity};
pub(crate) use rounds::RoundPool;

const MAX_DRAWS: usize = 200;
/// Large inputs get fewer draws, but at least `MIN_DRAWS`.
const MAX_REFUSED_BYTES: usize = 32 << 20;
const MIN_DRAWS: usize = 10;
/// To give up takes a generator far longer than to succeed.
const MAX_GIVEN_UP: usize = 3;
/// How many different rounds of one case are tried alone.
const MAX_ROUND_TRIALS: usize = 2000;

/// A valid input, and the reference's answer if a promise has needed it.
pub(crate) type Admitted = (Input<'static>, Option<Vec<u8>>);

/// How many draws each promise has refused.
#[derive(Default)]
pub(crate) struct RefusalCounts(BTreeMap<String, usize>);

impl RefusalCounts {
    pub(crate) fn add(&mut self, promise: &str) {
        *self.0.entry(promise.into()).or_default() += 1;
    }

    pub(crate) fn total(&self) -> usize {
        self.0.values().sum()
    }

    pub(crate) fn describe(&self) -> String {
        let each = |(name, &count)| format!("{name} refused {}", counted(count, "draw"));
        self.0.iter().map(each).collect::<Vec<_>>().join(", and ")
    }
}

/// The input of a planned case. A refusal by a promise means that the draws are spent.
pub(crate) fn of_problem(
    problem: &Problem,
    group: Option<&str>,
    (generator, seed): (&Generator, u64),
    path: &Path,
) -> Validity<Admitted> {
    let admit = |bytes: &[u8]| match (
        admit(problem, group, path, bytes)?,
        generator.recipe.wanted_answer(),
    ) {
        (Ok((record, known)), Some(wanted)) => {
            let task = problem.task.for_group(group);
            let solve =
                |input: &[u8]| problem.reference()?.answer(&Input::unread(input), &task, b"");
            let answer = known.map_or_else(|| solve(bytes), Ok)?;
            let verdict = wanted::check(problem.spec()?, wanted, (path, bytes, &answer), solve)?;
            Ok(verdict.map(|()| (record, Some(answer))))
        }
        (admitted, _) => Ok(admitted),
    };
    let drafted = generator.draft(seed).and_then(|bytes| Some((admit(&bytes).ok()?.ok()?, bytes)));
    let drawn = match drafted {
        Some((admitted, bytes)) => Ok((bytes, admitted)),
        None => until_admitted(generator, seed, Generator::generate, admit)?,
    };
    Ok(drawn.map(|(bytes, (record, answer))| (Input { record, ..Input::unread(bytes) }, answer)))
}

/// Checks every rule, strictly. Gives the input's values, and the answer if a promise needs it.
pub(crate) fn admit(
    problem: &Problem,
    group: Option<&str>,
    path: &Path,
    bytes: &[u8],
) -> Validity<(Option<Record>, Option<Vec<u8>>)> {
    problem.context().deadline.ensure_time()?;
    let rules = problem.validator(group);
    let input = match rules.validate(path, bytes, false)? {
        Ok(input) if !rules.answer.is_empty() => input,
        verdict => return Ok(verdict.map(|input| (input.record, None))),
    };
    let answer = problem.reference()?.answer(&input, &problem.task.for_group(group), b"")?;
    Ok(rules.check_answer(path, bytes, &answer)?.map(|()| (input.record, Some(answer))))
}

/// The first input that `admit` takes. Only a promise's refusal leads to another draw: any other
/// is a fault of the generator, which a second draw would hide.
pub(crate) fn until_admitted<T>(
    generator: &Generator,
    seed: u64,
    make: impl Fn(&Generator, u64) -> Result<Vec<u8>>,
    admit: impl Fn(&[u8]) -> Validity<T>,
) -> Validity<(Vec<u8>, T)> {
    // A program's rounds may be built to go together, so they are never mixed.
    let spec = match &generator.maker {
        Maker::Native { spec, .. } => Some(&**spec),
        Maker::Outside(_) => None,
    };
    let mut pool = spec.and_then(|spec| RoundPool::new(spec, MAX_ROUND_TRIALS));
    let (mut counts, mut refusals) = (RefusalCounts::default(), HashMap::<_, Refusal>::new());
    let (mut spent, mut given_up) = (0, 0);
    let mut bytes = make(generator, seed)?;
    let mut seeds = (1..MAX_DRAWS as u64).map(|number| later_seed(seed, number));
    let last = loop {
        let known = (!refusals.is_empty()).then(|| refusals.get(&Digest::of(&bytes))).flatten();
        let refusal = match known.map_or_else(|| admit(&bytes), |it| Ok(Err(it.clone())))? {
            Ok(admitted) => return Ok(Ok((bytes, admitted))),
            Err(refusal) => refusal,
        };
        let Some(promise) = &refusal.promise else { return Ok(Err(refusal)) };
        counts.add(promise);
        if let Some(pool) = &mut pool {
            pool.add(&bytes, &refusal, &admit)?;
            if let Some(joined) = pool.take_full()
                && let Ok(admitted) = admit(&joined)?
            {
                return Ok(Ok((joined, admitted)));
            }
        }
        refusals.insert(Digest::of(&bytes), refusal.clone());
        spent += bytes.len();
        if !generator.takes_seed() || spent > MAX_REFUSED_BYTES && counts.total() >= MIN_DRAWS {
            break refusal;
        }
        let next = seeds.by_ref().map(|seed| make(generator, seed)).find(|made| {
            given_up += usize::from(made.is_err());
            made.is_ok() || spec.is_none() || given_up >= MAX_GIVEN_UP
        });
        bytes = match next {
            Some(made) if made.is_ok() || spec.is_none() => made?,
            _ => break refusal,
        };
    };
    let help = match generator.takes_seed() {
        true => {
            "narrow the recipe so that the promise holds more often, or write a generator that keeps it"
        }
        false => {
            "pass {seed} to the generator, so that it can be drawn again; or make it keep the promise"
        }
    };
    let (recipe, counts) = (&generator.recipe, counts.describe());
    let message = format!(
        "no draw of `{recipe}` keeps the promises: {counts}\nthe last: {}",
        last.detail.message
    );
    let detail = Diagnostic::new(&last.detail.path, message).help(help).into();
    Ok(Err(Refusal { detail, ..last }))
}

fn later_seed(seed: u64, number: u64) -> u64 {
    let digest = Digest::of_parts([seed, number].map(u64::to_le_bytes));
    u64::from_le_bytes(std::array::from_fn(|index| digest.as_ref()[index]))
}
