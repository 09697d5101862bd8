//! The four roles of a problem: generator, validator, solution and checker.
//!
//! Each is native or an outside program, and no caller can tell which. All take and give bytes in
//! memory, and each has a key that covers what its results depend on.

mod batch;
mod call;
mod checker;
mod companions;
mod expected;
mod generator;
mod interaction;
mod named_files;
mod once;
mod output_validator;
mod outside_validator;
mod passes;
mod probe;
mod promise;
mod reference;
mod task;
mod testlib;
mod tool;
mod transcript;
mod validator;

use std::collections::BTreeMap;

use serde::Deserialize;

pub(crate) use batch::Redirect;
pub(crate) use checker::{Checker, Comparison};
pub(crate) use companions::{
    absolute, companions, gather, gather_among, gather_with_data, source_with_companions,
};
pub(crate) use expected::Expected;
pub(crate) use generator::{Generator, Maker};
pub(crate) use named_files::NamedFiles;
pub(crate) use output_validator::{Judgement, OutputValidator};
pub(crate) use outside_validator::{OutsideValidator, ctd_interpreter};
pub(crate) use probe::Reaction;
pub(crate) use promise::AnswerPromise;
pub(crate) use reference::Reference;
pub(crate) use task::{Execution, Task, TaskKind};
pub(crate) use tool::{Tool, Toolbox};
pub(crate) use transcript::Transcript;
pub(crate) use validator::{Input, Refusal, Validator, Validity};

/// How an outside validator, checker or interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    Testlib,
    Kattis,
    /// For checkers only.
    Cms,
}

impl Protocol {
    /// As `problem.toml` spells it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
        }
    }
}

/// What a validator, checker or interactor has in place of its usual settings, by group.
pub(crate) type ByGroup = BTreeMap<String, ForGroup>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ForGroup {
    /// Another built-in checker, in place of a built-in one.
    pub(crate) program: Option<String>,
    pub(crate) arguments: Option<Vec<String>>,
    /// With 0, an accepted output is wholly right whatever its points.
    pub(crate) max_points: Option<f64>,
}

/// The exit statuses of the Kattis protocol.
const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_REFUSED: i32 = 43;
