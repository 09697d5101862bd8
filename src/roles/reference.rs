//! The solution that makes the answers.

use std::sync::Arc;

use anyhow::{Result, bail};
use caseforge_validators::Spec;

use super::{Input, Jury, Tool};
use crate::diagnostic::shown;
use crate::files::Digest;
use crate::solvers::Solver;

pub(crate) enum Reference {
    Native { name: String, solver: Solver, spec: Arc<Spec> },
    Outside(Arc<Tool>),
}

impl Reference {
    pub(crate) fn key(&self) -> Result<Digest> {
        match self {
            Self::Native { name, .. } => Ok(Digest::of(name.as_bytes())),
            Self::Outside(tool) => tool.key(),
        }
    }

    /// The answer file. For an interactive problem that is what the interactor writes, given the
    /// `known` answer, once the reference has satisfied it.
    pub(crate) fn answer(&self, input: &Input<'_>, jury: &Jury, known: &[u8]) -> Result<Vec<u8>> {
        let tool = match (self, &input.record) {
            (Self::Native { solver, .. }, Some(record)) => return solver(record),
            (Self::Native { solver, spec, .. }, None) => return solver(&spec.read(&input.bytes)?),
            (Self::Outside(tool), _) => tool,
        };
        let (call, name) = (tool.call()?, shown(&tool.path));
        let Some(interactor) = &jury.interactor else {
            let ran = call.run(&input.bytes)?;
            return if ran.status() == Some(0) {
                Ok(ran.stdout)
            } else {
                bail!("the reference {name} {}", ran.failure())
            };
        };
        let talk = interactor.interact(&input.bytes, known, call.job.limits.wall, |pipes| {
            call.talk(pipes).map(|ran| (ran.outcome, ran))
        })?;
        if talk.solution.status() != Some(0) && !talk.refused_first {
            bail!("the reference {name} {}", talk.solution.failure());
        }
        if !talk.judgement.is_accepted() {
            bail!("the interactor refuses the reference {name}: {}", talk.judgement.message);
        }
        Ok(talk.written)
    }
}
