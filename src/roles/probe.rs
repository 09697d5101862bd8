//! Stand-ins for a solution, with which `audit` tries an interactor.
//!
//! A stand-in is a thread that prints fixed bytes and reads every reply, so it needs no compiler.

use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use anyhow::Result;

use super::output_validator::OUTPUT_FILE;
use super::{Judgement, Reference, Task};
use crate::run::{Capture, Ending, Pipes, Side};

/// A longer dialogue is not kept.
const MOST_RECORDED_BYTES: usize = 16 << 20;

/// What an interactor makes of a stand-in.
pub(crate) enum Reaction {
    Verdict(Judgement),
    /// It, or the checker after it, has ended without a verdict.
    Failed(anyhow::Error),
    /// It has met a time limit.
    Hung(String),
}

impl Task {
    /// Lets the interactor meet a solution that prints `said` and ends well.
    pub(crate) fn probe(&self, input: &[u8], answer: &[u8], said: &[u8]) -> Result<Reaction> {
        let say = |mut out: PipeWriter, replies: io::PipeReader, partner: UnixStream| {
            // The interactor's supervisor has no other to hear from.
            drop(partner);
            std::thread::scope(|scope| {
                // The interactor may well end before it has read everything.
                scope.spawn(move || out.write_all(said));
                io::copy(&mut &replies, &mut io::sink())
            })?;
            Ok(())
        };
        Ok(self.meet(input, answer, say)?.1)
    }

    /// All that the reference prints, if it is accepted and that is not too much to keep.
    pub(crate) fn said_by(
        &self,
        reference: &Reference,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Option<Vec<u8>>> {
        let Reference::Outside(tool) = reference else { return Ok(None) };
        let (call, stderr) = (tool.call()?, Capture::new()?);
        let record = |out: PipeWriter, replies: io::PipeReader, partner: UnixStream| {
            let (printed, stdout) = io::pipe()?;
            std::thread::scope(|scope| {
                let relay = scope.spawn(|| relay(printed, out));
                let (stdout, partner) = (stdout.into(), partner.into());
                let pipes = Pipes { side: Side::Solution, stdin: replies.as_fd(), stdout, partner };
                let ran = call.runner.talk(&call.job, pipes, stderr.as_fd());
                io::copy(&mut &replies, &mut io::sink())?;
                let said = relay.join().expect("copying bytes does not panic")?;
                Ok(said.filter(|_| ran.as_ref().is_ok_and(|it| it.ending == Ending::Exited(0))))
            })
        };
        let (said, reaction) = self.meet(input, answer, record)?;
        Ok(said.filter(|_| matches!(reaction, Reaction::Verdict(it) if it.is_accepted())))
    }

    /// `solution` gets the interactor's input, its output, and the socket to its supervisor.
    fn meet<T>(
        &self,
        input: &[u8],
        answer: &[u8],
        solution: impl FnOnce(PipeWriter, io::PipeReader, UnixStream) -> Result<T>,
    ) -> Result<(T, Reaction)> {
        let interactor = self.interactor().expect("only an interactive task is probed");
        let call = interactor.call(input, answer)?;
        let ((questions, solution_out), (replies, interactor_out)) = (io::pipe()?, io::pipe()?);
        let (to_solution, to_interactor) = UnixStream::pair()?;
        let (solved, ran) = std::thread::scope(|scope| {
            let running = scope.spawn(|| {
                let (stdout, partner) = (interactor_out.into(), to_solution.into());
                let stdin = questions.as_fd();
                let ran = call.talk(Pipes { side: Side::Interactor, stdin, stdout, partner });
                drop(questions);
                ran
            });
            let solved = solution(solution_out, replies, to_interactor);
            (solved, running.join().expect("running a program does not panic"))
        });
        let ran = ran?;
        let reaction = match interactor.judgement("interactor", &call, &ran) {
            _ if matches!(ran.outcome.ending, Ending::CpuLimit | Ending::WallLimit) => {
                Reaction::Hung(ran.outcome.ending.to_string())
            }
            Ok(judgement) if judgement.is_accepted() && self.checker_program().is_some() => {
                let written = call.left(OUTPUT_FILE).unwrap_or_default();
                let checked = self.check(|| Ok(input), answer, &written);
                checked.map_or_else(Reaction::Failed, Reaction::Verdict)
            }
            judged => judged.map_or_else(Reaction::Failed, Reaction::Verdict),
        };
        Ok((solved?, reaction))
    }
}

/// Passes bytes on as they come, and gives them unless they are too many.
fn relay(mut from: io::PipeReader, mut to: PipeWriter) -> io::Result<Option<Vec<u8>>> {
    let (mut kept, mut buffer) = (Some(Vec::new()), [0; 1 << 14]);
    while let length @ 1.. = from.read(&mut buffer)? {
        // What an interactor that has ended did not read is no part of the dialogue.
        if to.write_all(&buffer[..length]).is_ok() {
            kept.iter_mut().for_each(|kept| kept.extend(&buffer[..length]));
            kept.take_if(|kept| kept.len() > MOST_RECORDED_BYTES);
        }
    }
    Ok(kept)
}
