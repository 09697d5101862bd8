//! Which cases a run of `gen` makes: those of the whole problem, or of one recipe.

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use super::recipes::SPEC_GENERATOR;
use crate::diagnostic::shown;
use crate::roles::Generator;

/// Holds a subfolder of inputs and stored recipes for each group that `harden` has added to.
pub(crate) const HARDENED_FOLDER: &str = "hardened";

/// The cases that one run of `gen` makes.
pub(crate) struct Plan {
    pub(crate) cases: Vec<PlannedCase>,
    /// Whether they come from the command line, not from `problem.toml`.
    pub(crate) extra: bool,
}

/// One case to make.
pub(crate) struct PlannedCase {
    /// The stem of its files, `GROUP-NN`.
    pub(crate) name: String,
    pub(crate) group: String,
    pub(crate) source: CaseSource,
    pub(crate) run_seed: u64,
    /// Whether it comes from the command line.
    pub(crate) extra: bool,
}

pub(crate) enum CaseSource {
    /// Files that the setter keeps, relative to the problem.
    Typed {
        input: PathBuf,
        /// A `.ans` comes before a `.out`.
        answers: Vec<PathBuf>,
    },
    Generated {
        generator: Arc<Generator>,
        seed: u64,
        /// Whether the default plan chose the recipe. It is dropped if no draw keeps the promises.
        is_optional: bool,
    },
}

impl CaseSource {
    /// 0 for a typed file.
    pub(crate) fn seed(&self) -> u64 {
        match self {
            Self::Typed { .. } => 0,
            Self::Generated { seed, .. } => *seed,
        }
    }

    pub(crate) fn is_optional(&self) -> bool {
        matches!(self, Self::Generated { is_optional: true, .. })
    }

    /// The recipe, or the typed file.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Typed { input, .. } => shown(input),
            Self::Generated { generator, .. } => generator.recipe.to_string(),
        }
    }
}
