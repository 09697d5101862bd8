use std::fmt;

use caseforge_validators::Record;

use crate::{Parameter, Recipe, arguments::Arguments, random::Random};

/// A named generator of one kind of input.
#[derive(Debug)]
pub struct Family {
    /// The first word of its recipes.
    pub name: &'static str,
    /// What it makes, in one line.
    pub about: &'static str,
    /// The keys that it takes.
    pub parameters: &'static [Parameter],
    /// Refuses impossible combinations, so that no seed can fail later.
    pub(crate) prepare: fn(Arguments) -> Result<Request, RequestError>,
}

impl Family {
    /// Checks a recipe's arguments: their keys, types, ranges and combination.
    pub fn request(&self, recipe: &Recipe) -> Result<Request, RequestError> {
        self.request_words(recipe.arguments())
    }

    pub(crate) fn request_words(&self, words: &[String]) -> Result<Request, RequestError> {
        (self.prepare)(Arguments::parse(self.parameters, words)?)
    }
}

/// A recipe that its family has accepted.
pub struct Request {
    sample: Box<Sample>,
    pub(crate) draft: Option<Box<Draft>>,
}

type Draft = dyn Fn(&mut Random) -> Option<Vec<u8>> + Send + Sync;

type Sample = dyn Fn(&mut Random) -> Result<Record, RequestError> + Send + Sync;

impl Request {
    pub(crate) fn new(sample: impl Fn(&mut Random) -> Record + Send + Sync + 'static) -> Self {
        Self::fallible(move |random| Ok(sample(random)))
    }

    pub(crate) fn fallible(
        sample: impl Fn(&mut Random) -> Result<Record, RequestError> + Send + Sync + 'static,
    ) -> Self {
        Self { sample: Box::new(sample), draft: None }
    }

    /// The values of one input, in the order of the problem's spec. No built-in family fails here.
    pub fn generate(&self, seed: u64) -> Result<Record, RequestError> {
        (self.sample)(&mut Random::new(seed))
    }

    /// A quicker way to the bytes of a large input, where there is one. No requirement has been
    /// checked: if the spec accepts them, they are those of [`Request::generate`].
    #[doc(hidden)]
    pub fn draft(&self, seed: u64) -> Option<Vec<u8>> {
        self.draft.as_ref()?(&mut Random::new(seed))
    }

    pub(crate) fn sample(&self, random: &mut Random) -> Record {
        (self.sample)(random).expect("only built-in families call one another, and none fails")
    }
}

impl fmt::Debug for Request {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Request").finish_non_exhaustive()
    }
}

/// Why a family cannot follow a recipe, and what to change. It does not repeat the recipe.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RequestError(pub(crate) String);
