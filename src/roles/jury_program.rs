//! An outside checker or interactor: how it is called, and how its verdict is read.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use caseforge_validators::Location;

use super::call::{Call, Ran};
use super::{ByGroup, KATTIS_ACCEPTED, KATTIS_REFUSED, Protocol, Tool};
use crate::files::Digest;

/// What a testlib checker reads, and what a testlib interactor writes.
pub(super) const OUTPUT_FILE: &str = "output";

/// An outside checker or interactor.
#[derive(Clone)]
pub(crate) struct JuryProgram {
    pub(crate) tool: Arc<Tool>,
    pub(crate) protocol: Protocol,
    pub(crate) arguments: Vec<String>,
    /// The points that it gives for a wholly right output.
    pub(crate) max_points: f64,
    pub(crate) groups: ByGroup,
}

#[derive(Debug)]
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

impl JuryProgram {
    pub(super) fn key(&self, tool_key: fn(&Tool) -> Result<Digest>) -> Result<Digest> {
        let settings = format!(
            "{:?} {:?} {} {:?}",
            self.protocol, self.arguments, self.max_points, self.groups
        );
        Ok(Digest::of_parts([tool_key(&self.tool)?.as_ref(), settings.as_bytes()]))
    }

    pub(super) fn call(&self, input: &[u8], answer: &[u8]) -> Result<Call<'_>> {
        let mut call = self.tool.call()?;
        let (input, answer) = (call.file("input", input)?, call.file("answer", answer)?);
        let files: [PathBuf; 3] = match self.protocol {
            Protocol::Testlib => [input, call.path(OUTPUT_FILE), answer],
            // The folder for feedback is the scratch folder itself, with its closing slash.
            Protocol::Kattis => [input, answer, call.path("")],
        };
        call.arguments(files);
        call.arguments(&self.arguments);
        Ok(call)
    }

    pub(super) fn judgement(&self, role: &str, call: &Call<'_>, ran: &Ran) -> Result<Judgement> {
        let feedback = |name| {
            call.left(name).map(|text| {
                String::from_utf8_lossy(&text[..text.len().min(1000)]).trim().to_owned()
            })
        };
        let number = |text: &str| text.split([' ', '\n', ')']).next()?.parse::<f64>().ok();
        // A group's points, split among its cases, are seldom a round number.
        let share_of = |points: f64| match points / self.max_points {
            share if self.max_points == 0.0 || (share - 1.0).abs() < 1e-6 => 1.0,
            share => share,
        };
        let said = &ran.stderr;
        let after = |prefix: &str| number(said.rsplit_once(prefix)?.1);
        let score = match (self.protocol, ran.status()) {
            (Protocol::Testlib, Some(_)) if said.contains("partially correct (") => {
                after("partially correct (").map(|percent| percent / 100.0)
            }
            (Protocol::Testlib, Some(0)) => Some(1.0),
            // A wrong answer, a wrong format, leftover output, and output that ends too soon.
            (Protocol::Testlib, Some(1 | 2 | 4 | 8)) | (Protocol::Kattis, Some(KATTIS_REFUSED)) => {
                Some(0.0)
            }
            (Protocol::Testlib, Some(7)) => {
                let points =
                    said.lines().rev().find_map(|line| number(line.strip_prefix("points ")?));
                points.or_else(|| number(said)).map(share_of)
            }
            (Protocol::Kattis, Some(KATTIS_ACCEPTED)) => {
                match (feedback("score_multiplier.txt"), feedback("score.txt")) {
                    (Some(share), _) => number(&share),
                    (None, Some(points)) => number(&points).map(share_of),
                    (None, None) => Some(1.0),
                }
            }
            (Protocol::Testlib, Some(KATTIS_ACCEPTED | KATTIS_REFUSED)) => {
                let advice = format!(
                    "say so with {role} = {{ program = \"…\", protocol = \"kattis\" }} in problem.toml; a `--checker` takes `--protocol kattis`"
                );
                return Err(self
                    .tool
                    .fault(format!("the {role} answers as in the Kattis protocol; {advice}")));
            }
            _ => None,
        };
        let message = feedback("judgemessage.txt")
            .filter(|text| !text.is_empty())
            .unwrap_or_else(|| said.clone());
        match score {
            Some(score) if (0.0..=1.0).contains(&score) && message.is_empty() => {
                Ok(Judgement::new(score, format!("the {role} gives no reason")))
            }
            Some(score) if (0.0..=1.0).contains(&score) => Ok(Judgement::new(score, message)),
            Some(score) => Err(self.tool.fault(format!(
                "expected 0 to {} points from the {role}, found {}; set its `max_points`",
                self.max_points,
                score * self.max_points
            ))),
            None => Err(self.tool.fault(format!("the {role} {}", ran.failure()))),
        }
    }
}
