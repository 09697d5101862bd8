//! Decides whether an output is right, given the input and the answer.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
pub(crate) use caseforge_validators::Checker as Comparison;

use super::{Judgement, OutputValidator, Protocol, Tool};
use crate::run::Context;

#[derive(Clone)]
pub(crate) enum Checker<P = Arc<Tool>> {
    /// `by_group` has the groups whose comparison is not the `usual` one.
    BuiltIn {
        usual: Comparison,
        by_group: BTreeMap<String, Comparison>,
    },
    Program(OutputValidator<P>),
}

impl<P> From<Comparison> for Checker<P> {
    fn from(usual: Comparison) -> Self {
        Self::BuiltIn { usual, by_group: BTreeMap::new() }
    }
}

impl Checker {
    /// A built-in checker, or else the program at that path.
    pub(crate) fn named(
        name: &str,
        protocol: Option<Protocol>,
        context: &Arc<Context>,
    ) -> Result<Self> {
        match name.parse::<Comparison>() {
            Ok(_) if protocol.is_some() => bail!(
                "--protocol goes only with a checker's source, and `{name}` is built in; leave it out"
            ),
            Ok(comparison) => Ok(comparison.into()),
            Err(unknown) if !Path::new(name).is_file() => {
                bail!("{unknown}; nor is there a program of that name")
            }
            Err(_) => OutputValidator::at(name, protocol.unwrap_or(Protocol::Testlib), context)
                .map(Self::Program),
        }
    }
}

pub(super) fn compare(comparison: Comparison, answer: &[u8], output: &[u8]) -> Judgement {
    match comparison.compare(answer, output) {
        Ok(()) => Judgement::new(1.0, ""),
        Err(difference) => Judgement {
            location: Some(difference.location),
            ..Judgement::new(0.0, difference.message)
        },
    }
}
