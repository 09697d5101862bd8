//! Makes up recipes for the problem's own generators, and varies recipes.

use caseforge_generators::{Family, Parameter, Recipe};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::files::Digest;

pub(super) type SearchRng = Xoshiro256PlusPlus;

/// The random source of one draw, so that no draw depends on another or on its thread.
pub(super) fn seeded_rng(seed: u64, purpose: &str, number: u64) -> SearchRng {
    let digest =
        Digest::of_parts([&seed.to_le_bytes()[..], purpose.as_bytes(), &number.to_le_bytes()]);
    SearchRng::from_seed(digest.as_ref().try_into().expect("a digest has 32 bytes"))
}

/// From 1 to `most`, with each order of magnitude as likely as any other.
pub(super) fn any_magnitude(rng: &mut SearchRng, most: u64) -> u64 {
    let top = (most.max(1) >> rng.random_range(0..=most.max(1).ilog2())).max(1);
    rng.random_range(top.div_ceil(2)..=top)
}

pub(super) fn of_words(
    generator: &str,
    arguments: impl IntoIterator<Item = String>,
) -> Option<Recipe> {
    let words: Vec<_> = [generator.into()].into_iter().chain(arguments).collect();
    Recipe::expand_words(&words).ok()?.pop()
}

/// A recipe whose integers are at most about `size`. The family may still refuse it.
pub(super) fn of_family(family: &Family, size: u64, rng: &mut SearchRng) -> Option<Recipe> {
    let words = family.parameters.iter().filter_map(|parameter| word_for(parameter, size, rng));
    of_words(family.name, words)
}

fn word_for(parameter: &Parameter, size: u64, rng: &mut SearchRng) -> Option<String> {
    let value = match parameter.type_name() {
        // A range lets the family keep its parameters consistent with each other.
        "integer" => {
            let allowed = parameter.allowed();
            let (least, most) = allowed.split_once("..")?;
            let (least, most) = (least.parse::<u64>().ok()?, most.parse::<u64>().ok()?);
            if size >= most && rng.random_bool(0.6) {
                ["max", "max", "min", parameter.default][rng.random_range(0..4)].into()
            } else {
                format!("{least}..{}", size.clamp(least, most))
            }
        }
        "density" if rng.random_bool(0.6) => format!("{}%", any_magnitude(rng, 100)),
        "choice" => "any".into(),
        _ => return None,
    };
    Some(format!("{}={value}", parameter.name))
}

/// An outside program's recipe with its numbers changed. Nothing says what they mean.
pub(super) fn renumbered(recipe: &Recipe, mut change: impl FnMut(u64) -> u64) -> Option<Recipe> {
    let words = recipe.arguments().iter().map(|word| {
        let (key, value) = word.split_at(word.find('=').map_or(0, |equals| equals + 1));
        value.parse().map_or_else(|_| word.clone(), |number| format!("{key}{}", change(number)))
    });
    of_words(recipe.generator(), words)
}

/// `recipe` with one of its keys set as in `donor`, or unset.
pub(super) fn crossed(recipe: &Recipe, donor: &Recipe, rng: &mut SearchRng) -> Option<Recipe> {
    let key_of = |word: &String| word.split('=').next().map(str::to_owned);
    let key = key_of([recipe.arguments(), donor.arguments()].concat().choose(rng)?);
    let kept = recipe.arguments().iter().filter(|word| key_of(word) != key);
    let taken = donor.arguments().iter().filter(|word| key_of(word) == key);
    of_words(recipe.generator(), kept.chain(taken).cloned())
}
