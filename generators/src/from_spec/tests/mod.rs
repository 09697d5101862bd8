//! The `spec` generator, always judged by writing its values and reading them back.

mod domains;
mod flat;
mod plans;
pub(crate) mod random_specs;
mod relations;
mod repairs;
mod steering;

use std::sync::Arc;

use caseforge_validators::{Record, Spec};

use crate::{Recipe, Request, RequestError};

const RECTANGLE: &str = include_str!("../../../../testdata/rectangle-escape/input.spec");
const PRISON: &str = include_str!("../../../../testdata/prison-break/input.spec");
const ROUNDS: &str = "const MAX_N = 20_000
line t: 1..1000
repeat t {
  line n: 1..MAX_N, q: 0..n
  line a[n]: -1e9..1e9
  require distinct(a)
  lines n-1 { u: 1..n, v: 1..n }
  require tree(n, u, v)
  line s: string \"a-z\" length 1..n
  lines q { x: real 0..1 decimals 0..6 }
}
require total(n) <= MAX_N";

fn parse(text: &str) -> Arc<Spec> {
    Arc::new(Spec::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}")))
}

/// The values and their text, which the spec has read back as the same values.
fn generate(
    spec: &Arc<Spec>,
    recipe: &Recipe,
    seed: u64,
) -> Result<(Record, String), RequestError> {
    let record = Request::from_spec(spec, recipe)?.generate(seed)?;
    let mut bytes = Vec::new();
    spec.write(&record, &mut bytes).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    match spec.read(text.as_bytes()) {
        Ok(read) => assert!(read == record, "{recipe}: read back as other values"),
        Err(fault) => panic!("{recipe} with seed {seed}: {}\n{text:.400}", fault.message),
    }
    Ok((record, text))
}

fn run(spec: &str, words: &str, seed: u64) -> Result<(Record, String), RequestError> {
    generate(&parse(spec), &Recipe::expand(&format!("spec {words}")).unwrap()[0], seed)
}
