//! Inputs that each break one rule of a spec, to try other validators with.

mod edits;
mod rewrites;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;

use caseforge_validators::Spec;

use crate::{Recipe, Request};
pub use edits::damaged;

/// An input that is valid but for one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InvalidInput {
    /// The kind of rule that it breaks.
    pub flaw: Flaw,
    /// What is wrong with it, as in "n above its range".
    pub about: String,
    /// The input.
    pub bytes: Vec<u8>,
}

/// The kinds of rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// A value, a length or a character is not among those allowed.
    Range,
    /// A `require` does not hold.
    Requirement,
    /// Something is missing, or too much.
    Amount,
    /// A number is not in canonical form, as `05` and `+1` are not.
    Spelling,
    /// Spaces, line ends or the encoding.
    Whitespace,
}

/// What [`invalid_inputs`] finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Derived {
    /// All differ, and the spec refuses each.
    pub inputs: Vec<InvalidInput>,
    /// The conditions that no input was found to break alone. They may follow from the other rules.
    pub unbroken: Vec<String>,
}

/// Derives invalid inputs from `valid`, if one is given, and from small inputs of the spec.
///
/// ```
/// # use caseforge_validators::Spec;
/// let spec = std::sync::Arc::new(Spec::parse("line n: 1..2\nline a[n]: 7..7")?);
/// let derived = caseforge_generators::invalid_inputs(&spec, None);
/// let too_long = derived.inputs.iter().find(|input| input.about == "n above its range").unwrap();
/// assert_eq!(too_long.bytes, b"3\n7 7 7\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn invalid_inputs(spec: &Arc<Spec>, valid: Option<&[u8]>) -> Derived {
    // Several, so that the fields of every branch are likely to occur.
    let generated = [2, 3, 6, 6, 12, 12].into_iter().zip(0..);
    let generated = generated.filter_map(|(size, seed)| input(spec, &sized(size, None), seed));
    let bases: Vec<_> = valid.map(Vec::from).into_iter().chain(generated).collect();

    let mut derived = Derived { inputs: rewrites::beyond_ranges(spec), unbroken: Vec::new() };
    rewrites::against_requirements(spec, &mut derived);
    derived.inputs.extend(edits::of_tokens(spec, &bases));
    derived.inputs.extend(bases.first().into_iter().flat_map(|base| damaged(base)));

    // A rewrite comes first, and so wins over an edit that breaks the same rule.
    let (mut rules, mut texts) = (HashSet::new(), HashSet::new());
    derived.inputs.retain(|input| {
        spec.read(&input.bytes).is_err_and(|fault| fault.proves_invalid())
            && rules.insert(input.about.clone())
            && texts.insert(input.bytes.clone())
    });
    derived.inputs.sort_by_key(|input| input.flaw);
    derived
}

fn sized(size: u32, word: Option<String>) -> Recipe {
    Recipe::of_spec(word.into_iter().chain([format!(".size={size}")]))
}

fn input(spec: &Arc<Spec>, recipe: &Recipe, seed: u64) -> Option<Vec<u8>> {
    let record = Request::from_spec(spec, recipe).ok()?.generate(seed).ok()?;
    let mut bytes = Vec::new();
    spec.write(&record, &mut bytes).ok().map(|()| bytes)
}

/// As in "n above its range".
fn beyond(subject: &str, end: usize) -> String {
    format!("{subject} {} its range", ["below", "above"][end])
}
