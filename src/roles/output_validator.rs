//! An outside checker or interactor: how it is called, and how its verdict is read.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use caseforge_validators::Location;
use memchr::memmem;

use super::call::{Call, Ran};
use super::testlib::{self, Award, number};
use super::{ByGroup, ForGroup, KATTIS_ACCEPTED, KATTIS_REFUSED, Protocol, Tool, Toolbox};
use crate::files::Digest;
use crate::run::{Context, Ending};

/// How much of a checker's feedback a message keeps.
const FEEDBACK_BYTES: usize = 1000;

pub(super) const INPUT_FILE: &str = "input";

/// What a testlib checker reads, and what a testlib interactor writes.
pub(super) const OUTPUT_FILE: &str = "output";

/// A file of the Kattis protocol's feedback folder. That is apart from the program's data files, so
/// that a state which a run by hand has left beside the program is not taken for this run's.
pub(super) fn in_feedback(name: &str) -> String {
    format!("feedback/{name}")
}

/// A checker or an interactor that is a program: a tool here, and its sources in a package.
#[derive(Clone)]
pub(crate) struct OutputValidator<P = Arc<Tool>> {
    pub(crate) program: P,
    pub(crate) protocol: Protocol,
    pub(crate) arguments: Vec<String>,
    /// The points that it gives for a wholly right output.
    pub(crate) max_points: f64,
    pub(crate) groups: ByGroup,
}

#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    /// From 0 for wrong to 1 for right.
    pub(crate) score: f64,
    pub(crate) message: String,
    /// The place in the output, where that is known.
    pub(crate) location: Option<Location>,
}

impl Judgement {
    pub(super) fn new(score: f64, message: impl Into<String>) -> Self {
        Self { score, message: message.into(), location: None }
    }

    pub(crate) fn is_accepted(&self) -> bool {
        self.score >= 1.0
    }
}

impl<P> OutputValidator<P> {
    /// With the usual settings.
    pub(crate) fn new(program: P, protocol: Protocol) -> Self {
        Self { program, protocol, arguments: Vec::new(), max_points: 1.0, groups: ByGroup::new() }
    }
}

impl OutputValidator {
    /// A program that is named on the command line.
    pub(crate) fn at(path: &str, protocol: Protocol, context: &Arc<Context>) -> Result<Self> {
        let toolbox =
            Toolbox::new(context, Default::default(), "".as_ref(), Toolbox::USUAL_TIME_LIMIT);
        Ok(Self::new(toolbox.tool(path)?, protocol))
    }

    /// The same program with a group's settings, if they differ.
    pub(super) fn for_group(&self, group: &str, takes_group: bool) -> Option<Self> {
        let own = self.groups.get(group).cloned().or(takes_group.then(ForGroup::default))?;
        let told = ["--group", group].into_iter().filter(|_| takes_group).map(String::from);
        let usual = || self.arguments.iter().cloned().chain(told).collect();
        Some(Self {
            arguments: own.arguments.unwrap_or_else(usual),
            max_points: own.max_points.unwrap_or(self.max_points),
            ..Self::new(self.program.clone(), self.protocol)
        })
    }

    pub(super) fn key(&self, tool_key: fn(&Tool) -> Result<Digest>) -> Result<Digest> {
        let settings = format!(
            "{:?} {:?} {} {:?}",
            self.protocol, self.arguments, self.max_points, self.groups
        );
        Ok(Digest::of_parts([tool_key(&self.program)?.as_ref(), settings.as_bytes()]))
    }

    /// Whether, as a checker, it is told a case's group by `--group NAME`. testlib's interactors
    /// refuse the option, and so do checkers with a testlib.h that has no `checker.group()`.
    pub(crate) fn takes_group(&self) -> Result<bool> {
        Ok(self.protocol == Protocol::Testlib && self.program.mentions("checker.group(")?)
    }

    /// Runs it as a checker. An error is its own failure.
    pub(super) fn check(&self, input: &[u8], answer: &[u8], output: &[u8]) -> Result<Judgement> {
        let call = self.call(input, answer)?;
        let mut ran = match self.protocol {
            Protocol::Kattis => call.run(output)?,
            Protocol::Testlib | Protocol::Cms => {
                call.file(OUTPUT_FILE, output).and_then(|_| call.run(b""))?
            }
        };
        // The JVM's report of a crash has nothing that a refused output could not have made up.
        let quotes = |line: &str| {
            line.starts_with("\tat ") && memmem::find(output, line.as_bytes()).is_some()
        };
        ran.crashed &= ran.outcome.ending == Ending::Exited(0) || !ran.log.lines().any(quotes);
        // Such a checker exits with 0 whatever it thinks, unless it is only quoting a right output.
        let printed = ran.stdout.trim_ascii();
        let first_line =
            String::from_utf8_lossy(printed).lines().next().map(|it| it.trim().parse());
        let is_share = matches!(first_line, Some(Ok(0.0..=1.0f64)));
        let is_quote = printed == output.trim_ascii() && printed == answer.trim_ascii();
        if self.protocol == Protocol::Testlib && ran.status() == Some(0) && is_share && !is_quote {
            return Err(self.speaks("checker", Protocol::Cms, "CMS"));
        }
        self.judgement("checker", &call, &ran)
    }

    pub(super) fn call(&self, input: &[u8], answer: &[u8]) -> Result<Call<'_>> {
        let mut call = self.program.call()?;
        let (input, answer) = (call.file(INPUT_FILE, input)?, call.file("answer", answer)?);
        let files: [PathBuf; 3] = match self.protocol {
            Protocol::Testlib => [input, call.path(OUTPUT_FILE), answer],
            Protocol::Cms => [input, answer, call.path(OUTPUT_FILE)],
            Protocol::Kattis => {
                let feedback = call.path(&in_feedback(""));
                std::fs::create_dir_all(&feedback)?;
                [input, answer, feedback]
            }
        };
        call.arguments(files);
        call.arguments(&self.arguments);
        Ok(call)
    }

    pub(super) fn judgement(&self, role: &str, call: &Call<'_>, ran: &Ran) -> Result<Judgement> {
        let excerpt = |text: &[u8]| {
            String::from_utf8_lossy(&text[..text.len().min(FEEDBACK_BYTES)]).trim().to_owned()
        };
        let feedback = |name| call.left(&in_feedback(name)).map(|text| excerpt(&text));
        // A group's points, split among its cases, are seldom a round number.
        let share_of = |points: f64| match points / self.max_points {
            share if self.max_points == 0.0 || (share - 1.0).abs() < 1e-6 => 1.0,
            share => share,
        };
        let printed = excerpt(&ran.stdout);
        let score = match (self.protocol, ran.status()) {
            (_, None) => None,
            (Protocol::Testlib, Some(status)) => {
                let is_testlib = self.program.mentions("testlib.h")?;
                match testlib::outcome(status, &ran.log, is_testlib) {
                    Some(Award::Share(share)) => Some(share),
                    Some(Award::Points(points)) => Some(share_of(points)),
                    None if matches!(status, KATTIS_ACCEPTED | KATTIS_REFUSED) => {
                        return Err(self.speaks(role, Protocol::Kattis, "Kattis"));
                    }
                    None => None,
                }
            }
            (Protocol::Kattis, Some(KATTIS_REFUSED)) => Some(0.0),
            (Protocol::Kattis, Some(KATTIS_ACCEPTED)) => {
                match (feedback("score_multiplier.txt"), feedback("score.txt")) {
                    (Some(share), _) => number(&share),
                    (None, Some(points)) => number(&points).map(share_of),
                    (None, None) => Some(1.0),
                }
            }
            (Protocol::Cms, Some(0)) => Some(share_of(number(&printed).ok_or_else(|| {
                let expected = "expected a score from the checker on its standard output";
                self.program.fault(format!("{expected}, found {printed:?}"))
            })?)),
            (Protocol::Kattis | Protocol::Cms, Some(_)) => None,
        };
        let printed = (self.protocol != Protocol::Cms).then_some(printed);
        let streams = [Some(ran.stderr.clone()), printed].into_iter().flatten();
        let streams: Vec<_> = streams.filter(|text| !text.is_empty()).collect();
        let files = ["judgemessage.txt", "teammessage.txt"].into_iter().filter_map(feedback);
        let message = files.chain([streams.join("\n")]).find(|text| !text.is_empty());
        let message = message.unwrap_or_default();
        match score {
            Some(score) if (0.0..=1.0).contains(&score) && message.is_empty() => {
                Ok(Judgement::new(score, format!("the {role} gives no reason")))
            }
            Some(score) if (0.0..=1.0).contains(&score) => Ok(Judgement::new(score, message)),
            Some(score) => Err(self.program.fault(format!(
                "expected 0 to {} points from the {role}, found {}; set its `max_points`",
                self.max_points,
                score * self.max_points
            ))),
            None => Err(self.program.fault(format!("the {role} {}", ran.failure()))),
        }
    }

    /// The error for a program that answers in another protocol than its own.
    fn speaks(&self, role: &str, other: Protocol, title: &str) -> anyhow::Error {
        let name = other.name();
        self.program.fault(format!(
            "the {role} answers as in the {title} protocol; say so with {role} = {{ program = \"…\", protocol = \"{name}\" }} in problem.toml; a `--checker` takes `--protocol {name}`"
        ))
    }
}
