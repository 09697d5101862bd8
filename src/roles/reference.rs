//! The solution that makes the answers.

use std::sync::Arc;

use anyhow::{Result, bail};
use caseforge_validators::Spec;

use super::{Input, Task, Tool, Transcript};
use crate::diagnostic::shown;
use crate::files::Digest;
use crate::run::{Capture, input_file};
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
    pub(crate) fn answer(&self, input: &Input<'_>, task: &Task, known: &[u8]) -> Result<Vec<u8>> {
        let tool = match (self, &input.record) {
            (Self::Native { solver, .. }, Some(record)) => return solver(record),
            (Self::Native { solver, spec, .. }, None) => return solver(&spec.read(&input.bytes)?),
            (Self::Outside(tool), _) => tool,
        };
        let (call, name, stderr) = (tool.call()?, shown(&tool.path), Capture::new()?);
        let input = input_file(&input.bytes)?;
        let execution = task.run(call.runner, &call.job, input, || Ok(known), &stderr)?;
        let ran = call.ran(execution.outcome, &stderr)?;
        if ran.status() != Some(0) && !execution.was_refused_first() {
            bail!("the reference {name} {}", ran.failure());
        }
        if let Some(refusal) = execution.refusal() {
            let jury = task.first_role();
            bail!("the {jury} refuses the reference {name}: {}", refusal.message);
        }
        execution.output()
    }

    /// What it and the jury tell each other on a case, unless it is native or that is too long.
    pub(crate) fn transcript(
        &self,
        task: &Task,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let Self::Outside(tool) = self else { return Ok(None) };
        let call = tool.call()?;
        Ok(Transcript::of(task, call.runner, &call.job, input_file(input)?, answer)?.whole())
    }
}
