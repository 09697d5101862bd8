//! Reproducible generators of test cases.
//!
//! A [`Recipe`] names a [`Family`] and its arguments. The family checks them once and gives a
//! [`Request`], which turns any seed into the values of a valid input.
//!
//! ```
//! use caseforge_generators::{Recipe, families};
//!
//! let all = families("rectangle-escape").unwrap();
//! for recipe in Recipe::expand("maze n={20,50} h=2 w=1..3")? {
//!     let family = all.iter().find(|family| family.name == recipe.generator()).unwrap();
//!     let request = family.request(&recipe)?;
//!     let seed = recipe.seed(0, 0);
//!     assert_eq!(request.generate(seed)?, request.generate(seed)?);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Stability
//!
//! What these pages show follows semantic versioning, and a recipe and a seed keep giving the same
//! values. The wording of messages may change. Hidden items serve the `caseforge` program, and may
//! change in any release.

mod answer;
mod arguments;
mod builtin;
mod editing;
mod family;
mod from_spec;
mod parameter;
mod prefetch;
mod random;
mod recipe;
mod shapes;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use answer::Answer;
pub use builtin::families;
#[doc(hidden)]
pub use editing::{edit, pack, rounds, shrink};
pub use family::{Family, Request, RequestError};
#[doc(hidden)]
pub use from_spec::{
    BoundEnd, Coverage, Derived, Explorer, FieldInfo, Flaw, InvalidInput, Observed, Oracle, Plan,
    Reply, Unreached, damaged, default_plan, invalid_inputs, spec_fields,
};

pub use parameter::Parameter;
pub use recipe::{Recipe, RecipeError};
