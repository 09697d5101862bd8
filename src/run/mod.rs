//! Builds and runs other people's programs. `docs/isolation.md` tells how a run works.

mod build;
mod capture;
mod context;
mod coverage;
mod deadline;
mod errno;
pub(crate) mod inherited;
mod isolation;
mod job;
mod languages;
pub(crate) mod prelude;
mod runner;
mod scratch;
mod supervisor;
pub(crate) mod user_settings;
mod wire;

pub(crate) use build::{Build, Builder, Program};
pub(crate) use capture::{Capture, input_file};
pub(crate) use context::Context;
pub(crate) use coverage::Counted;
pub(crate) use deadline::Deadline;
pub(crate) use isolation::{Layer, isolation_layers};
pub(crate) use job::{Ending, Job, Limits, Outcome, Pipes, Profile, Side, Streams};
pub(crate) use languages::{
    Grader, Language, Languages, Outline, ProblemAllowances, Source, SourceFile, Syntax, is_header,
    is_includable, readable_for, sanitizer_summary, tokens,
};
pub(crate) use runner::Runner;
pub(crate) use scratch::Scratch;
pub(crate) use supervisor::supervise_if_asked;
pub(crate) use wire::Failure;
