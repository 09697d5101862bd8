//! Runs a command on several problems, whichever command it is.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::options::{Junit, ProblemArgument};
use super::{Exit, Global};
use crate::diagnostic::{Diagnostic, shown};
use crate::problem::Problem;
use crate::problem::contest::Contest;
use crate::report::contest::{Outcome, Overview, Standing};
use crate::run::Context;

pub(super) struct Several {
    pub(super) contest: Contest,
    pub(super) context: Arc<Context>,
}

impl ProblemArgument {
    /// For a command whose arguments are all problems. `None` if it names just one.
    pub(super) fn with_problems(
        &self,
        more: &[PathBuf],
        global: &Global,
    ) -> Result<Option<Several>> {
        let contest = match more {
            [] => Contest::find(&self.name)?,
            _ => Some(Contest::joined(&[std::slice::from_ref(&self.name), more].concat())?),
        };
        contest.map(|contest| Ok(Several { contest, context: self.context(global)? })).transpose()
    }

    /// For a command that takes `what`, such as a PATH, after one problem. The `rest` are that,
    /// unless each of them is a problem and one is another, or the first argument is a contest.
    pub(super) fn with_either(
        &self,
        rest: &[PathBuf],
        what: &str,
        global: &Global,
    ) -> Result<Option<Several>> {
        if Contest::find(&self.name)?.is_some() {
            for word in rest {
                if !Problem::is_named_by(word) && Contest::find(word)?.is_none() {
                    let (contest, word) = (shown(&self.name), shown(word));
                    bail!(
                        "expected a problem, found `{word}`; a {what} goes with one problem, and {contest} is a folder of them"
                    );
                }
            }
        } else if !self.are_more_problems(rest, what)? {
            return Ok(None);
        }
        self.with_problems(rest, global)
    }

    fn are_more_problems(&self, words: &[PathBuf], what: &str) -> Result<bool> {
        let real = |word: &Path| word.canonicalize().unwrap_or_else(|_| word.into());
        // By its real path, since a folder of inputs may have the name of a built-in problem.
        let (problems, others): (Vec<_>, Vec<_>) =
            words.iter().partition(|word| Problem::is_named_by(&real(word)));
        match (problems.iter().find(|word| real(word) != real(&self.name)), others.first()) {
            (Some(problem), Some(other)) if others.iter().all(|it| it.exists()) => bail!(
                "expected more problems or a {what}, found both the problem {} and {}; name only the problems, or their folder",
                shown(problem),
                shown(other)
            ),
            (another, other) => Ok(another.is_some() && other.is_none()),
        }
    }
}

impl Several {
    /// Gives `job` each problem and its place in the contest. One that fails stops no other.
    pub(super) fn each<T: Send>(
        &self,
        job: impl Fn(&Problem, usize) -> Result<T> + Sync,
    ) -> Result<Overview<'_, T>> {
        let members = Vec::from_iter(self.contest.problems.iter().enumerate());
        let done =
            self.context.workers.side_by_side("problems", &members, |&(place, member)| {
                member.open(&self.context).and_then(|problem| job(&problem, place))
            })?;
        let mut results = Vec::new();
        for (result, member) in done.into_iter().zip(&self.contest.problems) {
            results.push(result.map_err(|error| Diagnostic::of_error(&member.path, error)));
        }
        Ok(Overview { contest: &self.contest, results, warnings: self.contest.warnings.clone() })
    }
}

impl Junit {
    /// Shows the overview in each form that is wanted, and gives the worst status.
    pub(super) fn show_all(
        &self,
        global: &Global,
        command: &str,
        overview: &Overview<'_, impl Outcome>,
    ) -> Result<Exit> {
        self.write(|path| overview.junit(path, command))?;
        overview.aside(global.quiet, global.json)?;
        let worst = overview.worst();
        let text = |out: &mut dyn std::io::Write| overview.write(out, global.quiet);
        global.report(worst == Standing::Passed, overview.json(), text)?;
        Ok(worst.into())
    }
}

impl From<Standing> for Exit {
    fn from(standing: Standing) -> Self {
        match standing {
            Standing::Passed => Self::Well,
            Standing::Failed => Self::Finding,
            Standing::NotDone => Self::NotDone,
        }
    }
}
