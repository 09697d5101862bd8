//! To and from the formats of judges: a module per format, over one model of a problem.

mod adapt;
mod allowances;
pub(crate) mod archive;
mod cms;
mod cpp_validator;
mod destination;
mod dmoj;
mod earlier;
pub(crate) mod export;
mod flat;
mod gather;
mod hydro;
pub(crate) mod import;
mod kattis;
mod layout;
mod luogu;
mod names;
mod package;
mod program;
mod subtasks;

use cpp_validator::cpp_validator;
