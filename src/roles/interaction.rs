//! Lets a solution talk with an interactor.
//!
//! Each runs under its own supervisor. `run/supervisor/partner.rs` tells how the two find out which
//! side failed first, so that the verdict is the same on every run.

use anyhow::Result;
use std::io::{self, PipeReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use super::call::Call;
use super::output_validator::OUTPUT_FILE;
use super::{Judgement, OutputValidator, Transcript};
use crate::run::{Ending, Outcome, Pipes, Side};

pub(super) struct Interaction {
    pub(super) judgement: Judgement,
    /// The file that a testlib interactor writes for the checker.
    pub(super) written: Vec<u8>,
}

impl OutputValidator {
    /// `solution` runs with the pipes that it is given.
    pub(super) fn interact(
        &self,
        call: &Call<'_>,
        transcript: Option<&Transcript>,
        solution: impl FnOnce(Pipes<'_>) -> Result<Outcome>,
    ) -> Result<(Outcome, Interaction)> {
        let (questions, solution_out) = io::pipe()?;
        let (replies, interactor_out) = io::pipe()?;
        let (to_solution, to_interactor) = UnixStream::pair()?;
        let (ran, solved) = std::thread::scope(|scope| {
            let tapped = |from, pipe| match transcript {
                Some(transcript) => transcript.tap(scope, from, pipe),
                None => Ok(pipe),
            };
            // These are dropped on an error, which ends the taps.
            let (solution_out, interactor_out) = (solution_out, interactor_out);
            let questions = tapped(Side::Solution, questions)?;
            let replies = tapped(Side::Interactor, replies)?;
            let interactor = scope.spawn(|| {
                let (stdout, partner) = (interactor_out.into(), to_solution.into());
                let stdin = questions.as_fd();
                let ran = call.talk(Pipes { side: Side::Interactor, stdin, stdout, partner });
                drain(questions);
                ran
            });
            let (stdout, partner) = (solution_out.into(), to_interactor.into());
            let stdin = replies.as_fd();
            let solved = solution(Pipes { side: Side::Solution, stdin, stdout, partner });
            drain(replies);
            io::Result::Ok((interactor.join().expect("running a program does not panic"), solved))
        })?;
        let outcome = solved?;
        let judgement = match self.judgement("interactor", call, &ran?) {
            // Few interactors are written for a solution that vanishes.
            Err(_) if !outcome.outlived_partner && outcome.ending != Ending::Exited(0) => {
                Judgement::new(0.0, "")
            }
            judgement => judgement?,
        };
        Ok((
            outcome,
            Interaction { judgement, written: call.left(OUTPUT_FILE).unwrap_or_default() },
        ))
    }
}

/// Takes whatever the other side still writes, so that it never dies of a closed pipe.
fn drain(mut input: PipeReader) {
    let _ = io::copy(&mut input, &mut io::sink());
}
