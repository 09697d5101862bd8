//! Makes the input of a candidate recipe, and has it answered.

use std::collections::HashSet;

use caseforge_validators::Value;
use sha2::{Digest, Sha256};

use crate::from_spec::catalogue::ids;
use crate::from_spec::explore::Explorer;
use crate::from_spec::sampler::input_within;
use crate::random::Random;
use crate::{Answer, Recipe};

/// Writing, validating and solving a byte, in the sampler's units of work.
const BYTE_WORK: u64 = 4;

/// What the program that wants a plan does for it.
pub trait Oracle: Sync {
    /// What the reference says to the input of a recipe.
    fn reply(&self, recipe: &Recipe, input: Vec<u8>) -> Reply;

    /// Does a job for each recipe, in any order and on any threads.
    fn each<T: Send>(&self, recipes: &[Recipe], job: impl Fn(&Recipe) -> T + Sync) -> Vec<T>;
}

/// What has become of an input.
#[derive(Clone, Debug)]
pub enum Reply {
    /// The reference's answer.
    Answer(Answer),
    /// There is no answer to read.
    Unknown,
    /// It breaks a promise, which another draw may keep.
    Refused,
    /// The reference or a validator has failed. The recipe joins the plan, so that `gen` reports it.
    Failed,
}

#[derive(Clone)]
pub(super) struct Trial {
    pub(super) recipe: Recipe,
    pub(super) reply: Reply,
    pub(super) bytes: usize,
    pub(super) digest: [u8; 32],
    /// Of each field, the least and the greatest integer or length.
    pub(super) ends: Vec<Option<[i64; 2]>>,
}

impl Trial {
    /// Has its answer count as a word, if its first line is one of these.
    pub(super) fn name_verdict(&mut self, verdicts: &HashSet<String>) {
        if let Reply::Answer(answer) = &mut self.reply
            && let Some(line) = answer.first_line.as_ref().filter(|it| verdicts.contains(*it))
        {
            (answer.first, answer.range, answer.sum) = (line.clone(), None, 0.0);
        }
    }
    pub(super) fn answer(&self) -> Option<&Answer> {
        if let Reply::Answer(answer) = &self.reply { Some(answer) } else { None }
    }
}

/// Also gives the work that it took. The error is `None` for a recipe that is refused at once.
pub(super) fn attempt(
    explorer: &Explorer,
    oracle: &impl Oracle,
    recipe: &Recipe,
    allowance: u64,
) -> (Result<Trial, Option<String>>, u64) {
    let (spec, mut bytes) = (&explorer.spec, Vec::new());
    let Ok(prepared) = explorer.prepare(recipe.arguments()) else { return (Err(None), 0) };
    let (record, work) =
        input_within(spec, &prepared, &mut Random::new(recipe.seed(0, 0)), Some(allowance));
    let written = record.map_err(|error| error.to_string()).and_then(|record| {
        spec.write(&record, &mut bytes).map_err(|error| error.to_string())?;
        let ends = |id| ends_in(&record, &spec.field(id).path, spec.field(id).slot);
        Ok(ids(spec).map(ends).collect())
    });
    let (length, digest) = (bytes.len(), Sha256::digest(&bytes).into());
    let trial = |ends| Trial {
        recipe: recipe.clone(),
        reply: oracle.reply(recipe, bytes),
        bytes: length,
        digest,
        ends,
    };
    (written.map(trial).map_err(Some), work + BYTE_WORK * length as u64)
}

/// The least and the greatest integer or length that a field has in any round.
fn ends_in(record: &[Value], path: &[usize], slot: usize) -> Option<[i64; 2]> {
    fn widest(all: impl Iterator<Item = Option<[i64; 2]>>) -> Option<[i64; 2]> {
        all.flatten().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
    fn ends(value: &Value) -> Option<[i64; 2]> {
        let of = |values: &[i64]| widest(values.iter().map(|&value| Some([value; 2])));
        match value {
            Value::Int(value) => Some([*value; 2]),
            Value::Text(text) => Some([text.len() as i64; 2]),
            Value::Ints(values) => of(values),
            Value::Numbers(grid) => of(grid.cells()),
            Value::Bits(grid) => {
                let ones = grid.count(0..grid.rows(), 0..grid.columns());
                Some([(ones == grid.rows() * grid.columns()).into(), (ones > 0).into()])
            }
            Value::List(values) => widest(values.iter().map(ends)),
            _ => None,
        }
    }
    match path.split_first().map(|(&first, rest)| (&record[first], rest)) {
        None => ends(&record[slot]),
        Some((Value::Repeat(rounds), rest)) => {
            widest(rounds.iter().map(|round| ends_in(round, rest, slot)))
        }
        Some(_) => None,
    }
}
