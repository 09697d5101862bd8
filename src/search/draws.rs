//! Where a search's inputs come from: the spec, the problem's generators, its cases and the corpus.
//!
//! Each draw follows from the seed, its number and the corpus, so a search can be repeated.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use caseforge_generators::{Recipe, pack, rounds};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::candidate::{Candidate, SMALL_BYTES};
use super::context::SearchContext;
use super::corpus::Corpus;
use super::explorer::SpecRecipes;
use super::locked;
use super::recipes::{self, SearchRng, seeded_rng};
use super::schedule::Slot;
use crate::diagnostic::shown;
use crate::files::text::normalized;
use crate::files::{self, Digest, pairs};
use crate::problem::plan::CaseSource;
use crate::problem::stored_recipe::StoredRecipe;
use crate::roles::Maker;

/// A size that no constraint reaches.
pub(super) const FULL_SIZE: u64 = u32::MAX as u64;

/// Up to this size, many instances share one input where the spec has rounds.
const PACKED_SIZE: u64 = 16;
pub(super) const INSTANCES_PER_PACK: usize = 100;

pub(super) struct Draws<'a> {
    pub(super) search: &'a SearchContext<'a>,
    pub(super) spec_recipes: Option<SpecRecipes>,
    /// Recipes to try before most others.
    first: Vec<Recipe>,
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
pub(super) struct Draw {
    pub(super) bytes: Vec<u8>,
    pub(super) origin: String,
    pub(super) recipe: Option<StoredRecipe>,
    size: u64,
    /// How many inputs went into it.
    pub(super) parts: u64,
}

impl Draw {
    pub(super) fn of(bytes: Vec<u8>, origin: String) -> Self {
        Self { size: bytes.len() as u64, bytes, origin, recipe: None, parts: 1 }
    }

    /// Lets the candidate that it has become be mutated and stored by its recipe.
    pub(super) fn traced(&self, mut candidate: Candidate) -> Candidate {
        (candidate.recipe, candidate.size) = (self.recipe.clone(), self.size);
        candidate
    }
}

impl<'a> Draws<'a> {
    /// `cases` is a folder of existing ones, which need not exist.
    pub(super) fn new(search: &'a SearchContext<'a>, cases: PathBuf) -> Result<Self> {
        let is_small = |path: &PathBuf| path.metadata().is_ok_and(|file| file.len() <= SMALL_BYTES);
        let files = [cases, search.problem.id().join("samples")]
            .into_iter()
            .flat_map(|folder| files::walk(&folder).files);
        let inputs = pairs::pair_up(files.collect()).into_iter().filter_map(|pair| pair.input);
        let cases = inputs.filter(is_small).collect();
        let mut outside = search.problem.written_recipes();
        outside.retain(|recipe| search.problem.is_program(recipe));
        let mut draws = Self {
            search,
            spec_recipes: search.spec().map(SpecRecipes::new),
            first: Vec::new(),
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
            .is_some_and(|(spec, draw)| pack(spec, &[draw.bytes]).is_some());
        Ok(draws)
    }

    /// A plan that cannot be made only costs its recipes: `gen` tells what is wrong with it.
    pub(super) fn start_from_the_plan(&mut self) {
        let cases = self.search.problem.plan(0).into_iter().flat_map(|plan| plan.cases);
        let recipes = cases.filter_map(|case| match case.source {
            CaseSource::Generated { generator, .. } => Some(generator.recipe.clone()),
            CaseSource::Typed { .. } => None,
        });
        // Plans end with their largest cases.
        self.first = recipes.rev().collect();
    }

    pub(super) fn draw(&self, Slot { number, size }: Slot, corpus: &Corpus) -> Option<Draw> {
        let rng = &mut seeded_rng(self.search.options.seed, "draw", number);
        let first = self.first.get((number - number / 4) as usize).filter(|_| number % 4 != 3);
        let draw = match first {
            Some(recipe) => self.make(StoredRecipe { recipe: recipe.clone(), seed: 0 }),
            None if number >= 16 && rng.random_bool(0.6) => corpus
                .parent(size == FULL_SIZE, rng)
                .and_then(|parent| self.mutated(parent, size, rng)),
            None => None,
        };
        let is_packed = self.has_rounds && size <= PACKED_SIZE && number >= 16;
        let draw = draw.or_else(|| match is_packed && rng.random_bool(0.7) {
            true => self.packed(size, rng),
            false => self.single(size, rng),
        });
        Some(Draw { size, ..draw? })
    }

    fn packed(&self, size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let mut instances = Vec::new();
        for _ in 0..INSTANCES_PER_PACK / 2 {
            instances.extend(self.instances(rng.random_range(size.div_ceil(2)..=size), rng));
        }
        let (packed, count) = pack(self.search.spec()?, &instances)?;
        Some(Draw {
            parts: count as u64,
            ..Draw::of(packed, format!("a pack of {count} small instances"))
        })
    }

    pub(super) fn is_new(&self, draw: &Draw) -> bool {
        locked(&self.seen).insert(Digest::of(&draw.bytes))
    }

    /// Lets every input be drawn again.
    pub(super) fn forget(&self) {
        locked(&self.seen).clear();
    }

    /// A few inputs of one round each.
    pub(super) fn instances(&self, size: u64, rng: &mut SearchRng) -> Vec<Vec<u8>> {
        let input = self.single(size, rng).zip(self.search.spec());
        let mut instances = input.map(|(draw, spec)| rounds(spec, &draw.bytes)).unwrap_or_default();
        // An edited case may hold large instances too.
        instances.retain(|instance| instance.len() as u64 <= 64 + 8 * size * size);
        instances.truncate(3);
        instances
    }

    fn single(&self, size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let sources = [Self::of_spec, Self::of_family, Self::of_program, Self::of_case];
        // An edited case is never at full size.
        let first =
            [0, 0, 0, 0, 0, 1, 1, 1, 2, 3][rng.random_range(0..9 + usize::from(size < FULL_SIZE))];
        sources[first](self, size, rng)
            .or_else(|| sources.iter().find_map(|source| source(self, size, rng)))
    }

    fn of_spec(&self, size: u64, rng: &mut SearchRng) -> Option<Draw> {
        self.make(self.spec_recipes.as_ref()?.fresh(size, rng))
    }

    fn of_family(&self, size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let family = self.search.problem.families.choose(rng)?;
        self.make(StoredRecipe {
            recipe: recipes::of_family(family, size, rng)?,
            seed: rng.random(),
        })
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
        self.make(StoredRecipe { recipe: scaled, seed: rng.random() })
    }

    fn of_case(&self, _size: u64, rng: &mut SearchRng) -> Option<Draw> {
        let path = self.cases.choose(rng)?;
        let bytes = normalized(&files::read(path).ok()?).into_owned();
        match self.search.spec() {
            Some(_) => self.edited(bytes, &shown(path), rng),
            None => Some(Draw::of(bytes, shown(path))),
        }
    }

    /// The input that `gen PROBLEM RECIPE --seed SEED` prints, if the generator takes the recipe.
    pub(super) fn make(&self, stored: StoredRecipe) -> Option<Draw> {
        if self.search.is_out_of_time() {
            return None;
        }
        let origin = format!("`{}` with --seed {}", stored.recipe, stored.seed);
        let generator =
            self.search.problem.generator(self.search.group(), stored.recipe.clone()).ok()?;
        let made = generator.try_once(stored.case_seed());
        if matches!(generator.maker, Maker::Outside(_)) && !self.search.is_out_of_time() {
            let mut failures = locked(&self.failures);
            let failure = made.as_ref().err().map(|error| format!("{origin}: {error:#}"));
            let known = failures.entry(generator.recipe.generator().into()).or_insert(failure);
            known.take_if(|_| made.is_ok());
        }
        Some(Draw { recipe: Some(stored), ..Draw::of(made.ok()?, origin) })
    }

    /// A warning for each of the problem's generators that has never worked.
    pub(super) fn broken_generators(&self) -> Vec<String> {
        let warning = |(name, failure): (&String, &Option<String>)| {
            Some(format!("{name} gave no input; {}", failure.as_ref()?))
        };
        locked(&self.failures).iter().filter_map(warning).collect()
    }
}
