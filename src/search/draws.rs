//! Where a search's inputs come from: the spec, the problem's generators, and its cases, edited.
//!
//! Each draw follows from the seed and its number alone, so a search can be repeated.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use caseforge_generators::{Recipe, edit, explore, pack, rounds};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::context::SearchContext;
use super::locked;
use super::recipes::{self, SearchRng, any_magnitude, seeded_rng};
use crate::diagnostic::shown;
use crate::files::text::normalized;
use crate::files::{self, Digest, pairs};

/// A size that no constraint reaches.
pub(super) const FULL_SIZE: u64 = u32::MAX as u64;

/// After this many draws without a new input, there are no more.
pub(super) const FRUITLESS_DRAWS: u64 = 2000;
/// Up to this size, many instances share one input where the spec has rounds.
const PACKED_SIZE: u64 = 16;
pub(super) const INSTANCES_PER_PACK: usize = 100;

/// Larger cases take long to edit, and seldom show what a small one does not.
const MAX_EDITED_BYTES: u64 = 64 << 10;

pub(super) struct Draws<'a> {
    search: &'a SearchContext<'a>,

    /// The plan's recipes that run a program of the problem.
    pub(super) outside: Vec<Recipe>,
    /// The existing cases that are small enough to edit.
    pub(super) cases: Vec<PathBuf>,
    pub(super) has_rounds: bool,
    seen: Mutex<HashSet<Digest>>,
    /// For each outside generator that was tried: its first error, until it has worked once.
    failures: Mutex<BTreeMap<String, Option<String>>>,
}

/// An input that is probably valid, and where it came from.
pub(super) type Draw = (Vec<u8>, String);

impl<'a> Draws<'a> {
    /// `cases` is a folder of existing ones, which need not exist.
    pub(super) fn new(search: &'a SearchContext<'a>, cases: PathBuf) -> Result<Self> {
        let is_small =
            |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() <= MAX_EDITED_BYTES);
        let files = [cases, search.problem.id().join("samples")]
            .into_iter()
            .flat_map(|folder| files::walk(&folder).files);
        let inputs = pairs::pair_up(files.collect()).into_iter().filter_map(|pair| pair.input);
        let cases = inputs.filter(is_small).collect();
        let mut outside = search.problem.written_recipes();
        outside.retain(|recipe| search.problem.is_program(recipe));
        let mut draws = Self {
            search,
            outside,
            cases,
            has_rounds: false,
            seen: Mutex::default(),
            failures: Mutex::default(),
        };
        ensure!(
            search.spec().is_some() || !draws.outside.is_empty() || !draws.cases.is_empty(),
            "there is nothing to draw inputs from; give the problem an input.spec, or a generator in its plan"
        );
        let example = (0..8).find_map(|number| {
            draws.of_spec(2, &mut seeded_rng(search.options.seed, "example", number))
        });
        draws.has_rounds = search
            .spec()
            .zip(example)
            .is_some_and(|(spec, (input, _))| pack(spec, &[input]).is_some());
        Ok(draws)
    }

    /// How large the draw of this number is. The first are tiny, and large ones stay rare.
    pub(super) fn size(&self, number: u64) -> u64 {
        let rng = &mut seeded_rng(self.search.options.seed, "size", number);
        match (number, rng.random_range(0..100)) {
            (..64, _) => 1 + number / 8,
            (_, ..72) => rng.random_range(3..=12),
            (_, ..90) => 12 + any_magnitude(rng, 60),
            (_, ..96) => 60 + any_magnitude(rng, 3000),
            _ => FULL_SIZE,
        }
    }

    pub(super) fn draw(&self, number: u64, size: u64) -> Option<Draw> {
        let rng = &mut seeded_rng(self.search.options.seed, "draw", number);
        if !self.has_rounds || size > PACKED_SIZE || number < 16 || rng.random_bool(0.3) {
            return self.single(size, rng);
        }
        let mut instances = Vec::new();
        for _ in 0..INSTANCES_PER_PACK / 2 {
            instances.extend(self.instances(rng.random_range(size.div_ceil(2)..=size), rng));
        }
        let (packed, count) = pack(self.search.spec()?, &instances)?;
        Some((packed, format!("a pack of {count} small instances")))
    }

    pub(super) fn is_new(&self, (bytes, _): &Draw) -> bool {
        locked(&self.seen).insert(Digest::of(bytes))
    }

    /// A few inputs of one round each.
    pub(super) fn instances(&self, size: u64, rng: &mut SearchRng) -> Vec<Vec<u8>> {
        let input = self.single(size, rng).zip(self.search.spec());
        let mut instances =
            input.map(|((bytes, _), spec)| rounds(spec, &bytes)).unwrap_or_default();
        // An edited case may hold large instances too.
        instances.retain(|instance| instance.len() as u64 <= 64 + 8 * size * size);
        instances.truncate(3);
        instances
    }

    fn single(&self, size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let sources = [Self::of_spec, Self::of_family, Self::of_program, Self::of_case];
        let first = [0, 0, 0, 0, 0, 1, 1, 1, 2, 3][rng.random_range(0..10)];
        sources[first](self, size, rng)
            .or_else(|| sources.iter().find_map(|source| source(self, size, rng)))
    }

    fn of_spec(&self, size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let recipe = explore(self.search.spec()?, size.min(FULL_SIZE) as u32, rng.random());
        self.make(recipe, rng.random())
    }

    fn of_family(&self, size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let family = self.search.problem.families.choose(rng)?;
        self.make(recipes::of_family(family, size, rng)?, rng.random())
    }

    /// Starting a program costs as much as trying the input, so packs seldom ask for one.
    fn of_program(&self, size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let recipe = self.outside.choose(rng)?;
        let scaled = recipes::renumbered(recipe, |number| {
            if number <= size && rng.random_bool(0.7) {
                number
            } else {
                rng.random_range(number.min(1)..=number.min(size))
            }
        })?;
        self.make(scaled, rng.random())
    }

    fn of_case(&self, _size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let path = self.cases.choose(rng)?;
        let bytes = normalized(&files::read(path).ok()?).into_owned();
        let Some(spec) = self.search.spec() else { return Some((bytes, shown(path))) };
        let part = rounds(spec, &bytes).choose(rng).cloned().unwrap_or(bytes);
        Some((edit(spec, &part, rng.random())?, format!("an edit of {}", shown(path))))
    }

    /// The input that `gen PROBLEM RECIPE --seed SEED` prints, if the generator takes the recipe.
    pub(super) fn make(&self, recipe: Recipe, seed: u32) -> Option<Draw> {
        if self.search.is_out_of_time() {
            return None;
        }
        let origin = format!("`{recipe}` with --seed {seed}");
        let case_seed = recipe.seed(seed.into(), 0);
        let generator = self.search.problem.generator(self.search.group(), recipe).ok()?;
        let made = generator.try_once(case_seed);
        if self.search.problem.is_program(&generator.recipe) && !self.search.is_out_of_time() {
            let mut failures = locked(&self.failures);
            let failure = made.as_ref().err().map(|error| format!("{origin}: {error:#}"));
            let known = failures.entry(generator.recipe.generator().into()).or_insert(failure);
            known.take_if(|_| made.is_ok());
        }
        Some((made.ok()?, origin))
    }

    /// A warning for each of the problem's generators that has never worked.
    pub(super) fn broken_generators(&self) -> Vec<String> {
        let warning = |(name, failure): (&String, &Option<String>)| {
            Some(format!("{name} gave no input; {}", failure.as_ref()?))
        };
        locked(&self.failures).iter().filter_map(warning).collect()
    }
}
