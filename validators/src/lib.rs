//! The `input.spec` language, its byte-strict reader, and the output checkers.
//!
//! ```
//! use caseforge_validators::{Spec, Value};
//!
//! let spec = Spec::parse("line n: 1..9, k: 1..n")?;
//! assert_eq!(spec.read(b"5 2\n")?, [Value::Int(5), Value::Int(2)]);
//!
//! let fault = spec.read(b"5 6\n").unwrap_err();
//! assert_eq!((fault.location.line, fault.location.column), (1, 3));
//! assert_eq!(fault.message, "k: expected an integer in 1..n = 1..5, found `6`");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Stability
//!
//! What these pages show follows semantic versioning, and a spec keeps its meaning. The wording of
//! messages may change. Hidden items serve the other caseforge crates, and may change in any release.

mod checkers;
mod eval;
mod fault;
#[doc(hidden)]
pub mod ir;
mod location;
mod predicates;
mod read;
mod spec;
#[cfg(test)]
mod testing;
mod text;
mod value;
mod write;

pub use checkers::{Checker, Difference, UnknownChecker};
pub use fault::{Cause, Fault};
pub use location::Location;
pub use spec::{Spec, SpecError};
#[doc(hidden)]
pub use text::{characters, decode, nearest, printable};
#[doc(hidden)]
pub use value::compare_big;
pub use value::{BitGrid, Decimal, Grid, Record, Value};
pub use write::ShapeError;
#[doc(hidden)]
pub use write::{write_integer, write_integers, write_real};
