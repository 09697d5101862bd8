//! Runs a solution whose every pass the jury judges at once: with an interactor, or in several passes.
//!
//! Nothing but the jury's next input may carry over, so each pass has a new folder and new streams.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;

use anyhow::{Context, Result};
use memchr::memmem;

use super::call::Call;
use super::interaction::Interaction;
use super::output_validator::{INPUT_FILE, OUTPUT_FILE, in_feedback};
use super::task::Product;
use super::{Execution, Judgement, OutputValidator, Protocol, Task, Transcript};
use crate::run::{Capture, Ending, Job, Outcome, Pipes, Runner, Side, Streams, input_file};

/// By which a program of the Kattis protocol asks for another pass.
const NEXT_INPUT: &str = "nextpass.in";

impl Task {
    pub(super) fn run_passes(
        &self,
        runner: &Runner,
        job: &Job,
        mut file: File,
        answer: &[u8],
        stderr: &Capture,
        transcript: Option<&Transcript>,
    ) -> Result<Execution> {
        let jury = self.programs().next().context("only a program can ask for another pass")?;
        let mut input = Vec::new();
        file.read_to_end(&mut input)?;
        let mut call = jury.call(&input, answer)?;
        if self.is_interactive() {
            call.job.limits.wall += job.limits.wall;
        }
        // The folders stay until the end, so that none is handed out twice.
        let (mut folders, mut earlier_stderr, mut job) = (Vec::new(), Vec::new(), job.clone());
        let mut earlier: Option<Outcome> = None;
        loop {
            let own_stderr = (self.passes > 1).then(Capture::new).transpose()?;
            let errors = own_stderr.as_ref().unwrap_or(stderr);
            let (mut outcome, mut interaction) = if self.is_interactive() {
                let solution = |pipes: Pipes<'_>| runner.talk(&job, pipes, errors.as_fd());
                jury.interact(&call, transcript, solution)?
            } else {
                jury.check_pass(&call, transcript, &input, |stdin, stdout| {
                    runner.run(
                        &job,
                        Streams {
                            stdin: stdin.as_fd(),
                            stdout: stdout.as_fd(),
                            stderr: errors.as_fd(),
                        },
                    )
                })?
            };
            // The limits hold for each pass, so the worst one counts.
            if let Some(earlier) = earlier.replace(outcome) {
                if earlier.cpu > outcome.cpu {
                    (outcome.cpu, outcome.waited) = (earlier.cpu, earlier.waited);
                }
                outcome.memory = outcome.memory.max(earlier.memory);
            }
            earlier = Some(outcome);
            let pass = earlier_stderr.len() as u32 + 1;
            let may_go_on = outcome.ending == Ending::Exited(0);
            let next = may_go_on.then(|| jury.next_pass(&call, &interaction, pass, self.passes));
            let Some(next) = next.transpose()?.flatten() else {
                if let Some(own) = own_stderr {
                    File::from(stderr.as_fd().try_clone_to_owned()?).write_all(&own.bytes()?)?;
                    let message = &mut interaction.judgement.message;
                    *message = format!("pass {pass}: {message}");
                }
                let product = Product::Interaction(interaction);
                return Ok(Execution { outcome, product, earlier_stderr });
            };
            earlier_stderr.extend(own_stderr);
            transcript.inspect(|it| it.note_next_pass());
            input = next;
            let folder = runner.scratch()?;
            move_to(&mut job, folder.path());
            folders.push(folder);
        }
    }
}

impl OutputValidator {
    /// One pass without an interactor. `solution` runs with an input and a place for its output.
    fn check_pass(
        &self,
        call: &Call<'_>,
        transcript: Option<&Transcript>,
        input: &[u8],
        solution: impl FnOnce(&File, &Capture) -> Result<Outcome>,
    ) -> Result<(Outcome, Interaction)> {
        let stdout = Capture::new()?;
        let (outcome, output) = (solution(&input_file(input)?, &stdout)?, stdout.bytes()?);
        if let Some(transcript) = transcript {
            transcript.note(Side::Interactor, input);
            transcript.note(Side::Solution, &output);
        }
        let judgement = match outcome.ending {
            Ending::Exited(0) => self.judgement("checker", call, &call.run(&output)?)?,
            _ => Judgement::new(0.0, ""),
        };
        Ok((outcome, Interaction { judgement, written: Vec::new() }))
    }

    /// Readies the `call` for the pass after this one and gives its input, if there is to be one.
    pub(super) fn next_pass(
        &self,
        call: &Call<'_>,
        last: &Interaction,
        pass: u32,
        most: u32,
    ) -> Result<Option<Vec<u8>>> {
        let next = if most > 1 { self.next_input(call, last, pass, most)? } else { None };
        if let Some(input) = &next {
            for name in [INPUT_FILE, OUTPUT_FILE] {
                let _ = fs::remove_file(call.path(name));
            }
            call.file(INPUT_FILE, input)?;
        }
        Ok(next)
    }

    fn next_input(
        &self,
        call: &Call<'_>,
        Interaction { judgement, written }: &Interaction,
        pass: u32,
        most: u32,
    ) -> Result<Option<Vec<u8>>> {
        if self.protocol == Protocol::Testlib {
            return Ok((judgement.is_accepted() && pass < most).then(|| written.clone()));
        }
        let Some(next) = call.left(&in_feedback(NEXT_INPUT)) else { return Ok(None) };
        fs::remove_file(call.path(&in_feedback(NEXT_INPUT)))?;
        // An exit status of 42 with no points yet is no refusal.
        let has_points = ["score.txt", "score_multiplier.txt"]
            .iter()
            .any(|it| call.path(&in_feedback(it)).exists());
        if judgement.score == 0.0 && !has_points {
            let both = format!("it refuses pass {pass}, and yet leaves {NEXT_INPUT}");
            return Err(self.program.fault(both));
        }
        if pass == most {
            let more = format!("it asks for pass {}, and `passes` is {most}; raise that", most + 1);
            return Err(self.program.fault(more));
        }
        Ok(Some(next))
    }
}

/// Gives a job another working folder.
fn move_to(job: &mut Job, folder: &Path) {
    let old = std::mem::replace(&mut job.scratch, folder.into()).into_os_string();
    let replace = |word: &mut OsString| {
        if let Some(at) = memmem::find(word.as_bytes(), old.as_bytes()) {
            let (before, after) = (&word.as_bytes()[..at], &word.as_bytes()[at + old.len()..]);
            *word = OsString::from_vec([before, OsStr::as_bytes(folder.as_ref()), after].concat());
        }
    };
    let values = job.environment.iter_mut().map(|(_, value)| value);
    job.command.iter_mut().chain(values).for_each(replace);
}
