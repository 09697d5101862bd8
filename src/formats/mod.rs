//! To and from the formats of judges: `export`, `import` and the C++ validator.
//!
//! The first two share one model of a package, zip archives, and what is known of an earlier output.

pub(crate) mod archive;
mod cpp_validator;
mod credits;
mod earlier;
pub(crate) mod export;
pub(crate) mod import;
mod names;
mod package;

use cpp_validator::cpp_validator;
