//! Stand-ins for a solution, with which `audit` tries an interactor, or a checker of passes.
//!
//! A stand-in is a thread that prints fixed bytes and reads every reply, so it needs no compiler.

use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use anyhow::Result;

use super::call::{Call, Ran};
use super::interaction::Interaction;
use super::output_validator::OUTPUT_FILE;
use super::{Judgement, Reference, Task, Tool};
use crate::run::{Capture, Ending, Pipes, Side};

/// A longer dialogue is not kept.
const MOST_RECORDED_BYTES: usize = 16 << 20;

/// What the jury makes of a stand-in.
pub(crate) enum Reaction {
    Verdict(Judgement),
    /// It, or the checker after it, has ended without a verdict.
    Failed(anyhow::Error),
    /// It has met a time limit.
    Hung(String),
}

/// Who plays the solution in a pass.
#[derive(Clone, Copy)]
enum Player<'a> {
    Fixed(&'a [u8]),
    Reference(&'a Tool),
}

impl Task {
    /// Lets the jury meet a solution that prints `said` and ends well, from a `pass` on. The
    /// reference plays the earlier ones. `None` if it never gets there.
    pub(crate) fn probe(
        &self,
        reference: Option<&Reference>,
        (input, answer): (&[u8], &[u8]),
        (pass, said): (u32, &[u8]),
    ) -> Result<Option<Reaction>> {
        let player = |now| match reference {
            _ if now >= pass => Some(Player::Fixed(said)),
            Some(Reference::Outside(tool)) => Some(Player::Reference(tool)),
            _ => None,
        };
        Ok(self.meet(input, answer, player)?.filter(|it| it.0.len() as u32 >= pass).map(|it| it.1))
    }

    /// All that the reference prints in each pass, if it is accepted and that is not too much to keep.
    pub(crate) fn said_by(
        &self,
        reference: &Reference,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Option<Vec<Vec<u8>>>> {
        let Reference::Outside(tool) = reference else { return Ok(None) };
        Ok(match self.meet(input, answer, |_| Some(Player::Reference(tool)))? {
            Some((said, Reaction::Verdict(it))) if it.is_accepted() => said.into_iter().collect(),
            _ => None,
        })
    }

    /// Also gives what the reference has said in each pass. `None` if a pass has no player.
    #[expect(clippy::type_complexity, reason = "both callers take it apart at once")]
    fn meet<'a>(
        &self,
        first_input: &[u8],
        answer: &[u8],
        player: impl Fn(u32) -> Option<Player<'a>>,
    ) -> Result<Option<(Vec<Option<Vec<u8>>>, Reaction)>> {
        let jury = self.programs().next().expect("only a task with a program is probed");
        let role = self.first_role();
        let (call, mut input) = (jury.call(first_input, answer)?, first_input.to_vec());
        let mut all = Vec::new();
        let reaction = loop {
            let pass = all.len() as u32 + 1;
            let Some(player) = player(pass) else { return Ok(None) };
            let (said, ran) = if self.is_interactive() {
                player.talk(&call)?
            } else {
                player.hand_in(&call, &input)?
            };
            all.push(said);
            if matches!(ran.outcome.ending, Ending::CpuLimit | Ending::WallLimit) {
                break Reaction::Hung(ran.outcome.ending.to_string());
            }
            let judged = jury.judgement(role, &call, &ran).and_then(|judgement| {
                let written = call.left(OUTPUT_FILE).unwrap_or_default();
                let last = Interaction { judgement, written };
                Ok((jury.next_pass(&call, &last, pass, self.passes)?, last))
            });
            match judged {
                Ok((Some(next), _)) => input = next,
                Ok((None, last)) if last.judgement.is_accepted() && self.programs().count() > 1 => {
                    let checked = self.check(|| Ok(first_input), answer, &last.written);
                    break checked.map_or_else(Reaction::Failed, Reaction::Verdict);
                }
                Ok((None, last)) => break Reaction::Verdict(last.judgement),
                Err(error) => break Reaction::Failed(error),
            }
        };
        Ok(Some((all, reaction)))
    }
}

impl Player<'_> {
    /// One pass before a checker.
    fn hand_in(self, checker: &Call<'_>, input: &[u8]) -> Result<(Option<Vec<u8>>, Ran)> {
        let said = match self {
            Self::Fixed(said) => return Ok((None, checker.run(said)?)),
            Self::Reference(tool) => tool.call()?.run(input)?.stdout,
        };
        let ran = checker.run(&said)?;
        Ok((Some(said), ran))
    }

    /// One pass with an interactor.
    fn talk(self, interactor: &Call<'_>) -> Result<(Option<Vec<u8>>, Ran)> {
        let ((questions, solution_out), (replies, interactor_out)) = (io::pipe()?, io::pipe()?);
        let (to_solution, to_interactor) = UnixStream::pair()?;
        let (said, ran) = std::thread::scope(|scope| {
            let running = scope.spawn(|| {
                let (stdout, partner) = (interactor_out.into(), to_solution.into());
                let stdin = questions.as_fd();
                let ran = interactor.talk(Pipes { side: Side::Interactor, stdin, stdout, partner });
                drop(questions);
                ran
            });
            let said = self.speak(solution_out, replies, to_interactor);
            (said, running.join().expect("running a program does not panic"))
        });
        Ok((said?, ran?))
    }

    /// It gets the interactor's input, its output, and the socket to its supervisor.
    fn speak(
        self,
        mut out: PipeWriter,
        replies: io::PipeReader,
        partner: UnixStream,
    ) -> Result<Option<Vec<u8>>> {
        std::thread::scope(|scope| match self {
            Self::Fixed(said) => {
                // The interactor's supervisor has no other to hear from.
                drop(partner);
                // The interactor may well end before it has read everything.
                scope.spawn(move || out.write_all(said));
                io::copy(&mut &replies, &mut io::sink())?;
                Ok(None)
            }
            Self::Reference(tool) => {
                let (call, stderr, (printed, stdout)) =
                    (tool.call()?, Capture::new()?, io::pipe()?);
                let relay = scope.spawn(|| relay(printed, out));
                let (stdout, partner) = (stdout.into(), partner.into());
                let pipes = Pipes { side: Side::Solution, stdin: replies.as_fd(), stdout, partner };
                let ran = call.runner.talk(&call.job, pipes, stderr.as_fd());
                io::copy(&mut &replies, &mut io::sink())?;
                let said = relay.join().expect("copying bytes does not panic")?;
                Ok(said.filter(|_| ran.as_ref().is_ok_and(|it| it.ending == Ending::Exited(0))))
            }
        })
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
