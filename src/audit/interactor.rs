//! The interactor, or the checker of passes, refuses solutions that are silent, print junk, flood
//! it or stop early.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::checker::{NAME, each_token};
use super::results::{Check, Rating};
use super::{listed, smallest_first};
use crate::diagnostic::{Diagnostic, counted, shown};
use crate::files;
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use crate::roles::{OutputValidator, Reaction};
use crate::run::Failure;

/// A flood fills a pipe many times over, and takes even an interactor in Python only a moment.
const FLOOD_BYTES: usize = 1 << 20;
const FLOOD_LINES: usize = 50_000;

/// A solution starts to fail in the last pass, or in one of the first so many.
const EARLY_PASSES: usize = 2;

/// A faulty solution.
struct Probe {
    /// Follows "a solution that".
    name: &'static str,
    /// What it prints, given the reference's lines, of which there may be none.
    says: fn(&[&[u8]]) -> Option<Vec<u8>>,
    /// Whether it starts as the reference does, and so may earn a part of the points.
    starts_well: bool,
    /// How bad it is if it is accepted.
    severity: Rating,
}

impl Probe {
    const fn junk(name: &'static str, says: fn(&[&[u8]]) -> Option<Vec<u8>>) -> Self {
        Self { name, says, starts_well: false, severity: Rating::Error }
    }
}

const PROBES: [Probe; 9] = [
    Probe::junk("prints nothing", |_| Some(Vec::new())),
    Probe::junk("prints junk", |lines| Some(each_token(&lines.concat(), "j#nk"))),
    Probe::junk("prints binary junk", |_| Some(b"\xff\xfe\0\x01\x80\n".into())),
    Probe::junk("prints huge numbers", |lines| Some(with_huge_numbers(lines))),
    Probe::junk("floods it with junk", |_| Some(b"j#nk\n".repeat(FLOOD_LINES))),
    Probe::junk("floods it with one long word", |_| Some(b"#".repeat(FLOOD_BYTES))),
    Probe {
        name: "stops halfway",
        says: |lines| (lines.len() > 2).then(|| lines[..lines.len() / 2].concat()),
        starts_well: true,
        severity: Rating::Error,
    },
    Probe {
        name: "stops before its last line",
        says: |lines| (lines.len() > 1).then(|| lines[..lines.len() - 1].concat()),
        starts_well: true,
        severity: Rating::Error,
    },
    // In a game, one move over and over may win.
    Probe {
        name: "floods it with its first line",
        says: |lines| {
            let first = lines.first().filter(|first| lines.iter().any(|line| line != *first))?;
            Some(first.repeat((FLOOD_BYTES / first.len()).clamp(2, FLOOD_LINES)))
        },
        starts_well: true,
        severity: Rating::Warning,
    },
];

/// The reference's commands stay, so that the numbers reach the code that uses them.
fn with_huge_numbers(lines: &[&[u8]]) -> Vec<u8> {
    const HUGE: &str = "-98765432109876543210987654321";
    let text = String::from_utf8_lossy(&lines.concat()).into_owned();
    let is_number = |word: &str| word.parse::<i128>().is_ok();
    if !text.split_whitespace().any(is_number) {
        return each_token(text.as_bytes(), HUGE);
    }
    let line = |line: &str| {
        let words = line.split_whitespace().map(|word| if is_number(word) { HUGE } else { word });
        words.collect::<Vec<_>>().join(" ") + "\n"
    };
    text.lines().map(line).collect::<String>().into()
}

struct Dialogue<'a> {
    test: &'a Test,
    input: Vec<u8>,
    answer: Vec<u8>,
    /// What the reference prints in each pass, where that is known.
    said: Option<Vec<Vec<u8>>>,
}

pub(super) fn check(problem: &Problem, suite: &Suite) -> Result<Check> {
    let jury = problem.task.programs().next().context("no program judges the passes")?;
    let dialogues = problem.workers().map("running the reference", &chosen(suite), |&test| {
        let (input, answer) = (files::read(&test.input.path)?, files::read(&test.answer.path)?);
        let task = problem.task.for_group(test.group.as_deref());
        let said = problem.reference().ok().map(|it| task.said_by(it, &input, &answer));
        Ok(Dialogue { test, said: said.transpose()?.flatten(), input, answer })
    })?;
    let dialogues: Vec<_> = dialogues.into_iter().collect::<Result<_>>()?;
    let (path, mut check, mut kinds) = (&jury.program.path, Check::new(NAME, ""), 0);
    for probe in &PROBES {
        let reactions = react(problem, probe, &dialogues)?;
        kinds += usize::from(!reactions.is_empty());
        let has_hung = reactions.iter().any(|(_, it)| matches!(it, Reaction::Hung(_)));
        report(problem, probe, reactions, jury, &mut check)?;
        // Each further hang would cost a whole `tool_time_limit`.
        if has_hung {
            break;
        }
    }
    let (kinds, cases) = (counted(kinds, "kind"), counted(dialogues.len(), "case"));
    check.summary = format!("{} against {kinds} of faulty solution, on {cases}", shown(path));
    Ok(check)
}

/// The smallest case, the middle one and the largest, and the smallest of each group.
fn chosen(suite: &Suite) -> Vec<&Test> {
    let (all, mut groups) = (smallest_first(suite), HashSet::new());
    let places = [0, all.len() / 2, all.len().saturating_sub(1)];
    let is_chosen =
        |&(at, test): &(usize, &Test)| groups.insert(test.group.clone()) || places.contains(&at);
    all.into_iter().enumerate().filter(is_chosen).map(|(_, test)| test).collect()
}

/// Each reaction, with the case and the pass in which the fault begins.
fn react(
    problem: &Problem,
    probe: &Probe,
    dialogues: &[Dialogue<'_>],
) -> Result<Vec<(String, Reaction)>> {
    let (mut reactions, reference) = (Vec::new(), problem.reference().ok());
    for Dialogue { test, input, answer, said } in dialogues {
        let (task, passes) =
            (problem.task.for_group(test.group.as_deref()), said.as_ref().map_or(1, Vec::len));
        for at in (0..passes).filter(|&at| at < EARLY_PASSES || at + 1 == passes) {
            let own = said.as_ref().map_or(&[][..], |said| &said[at]);
            let lines = own.split_inclusive(|&byte| byte == b'\n');
            let lines: Vec<_> = lines.filter(|line| !line.trim_ascii().is_empty()).collect();
            // Where the reference need say nothing, the jury need not listen.
            let is_heard = said.is_none() || !lines.is_empty();
            let Some(says) = (probe.says)(&lines).filter(|_| is_heard) else { continue };
            let pass = at as u32 + 1;
            let Some(reaction) = task.probe(reference, (input, answer), (pass, &says))? else {
                continue;
            };
            let has_hung = matches!(reaction, Reaction::Hung(_));
            let from = if task.passes > 1 { format!(" from pass {pass}") } else { String::new() };
            reactions.push((format!("{}{from}", test.name), reaction));
            if has_hung {
                return Ok(reactions);
            }
        }
    }
    Ok(reactions)
}

fn report(
    problem: &Problem,
    probe: &Probe,
    reactions: Vec<(String, Reaction)>,
    jury: &OutputValidator,
    check: &mut Check,
) -> Result<()> {
    let (path, role) = (&jury.program.path, problem.task.first_role());
    let (mut accepted, mut failed, mut hung) = (Vec::new(), Vec::new(), Vec::new());
    for (case, reaction) in reactions {
        match reaction {
            Reaction::Verdict(it) if it.is_accepted() || it.score > 0.0 && !probe.starts_well => {
                accepted.push((case, String::new()));
            }
            Reaction::Verdict(_) => {}
            Reaction::Failed(error) if error.is::<Failure>() => return Err(error),
            Reaction::Failed(error) => {
                failed.push((case, Diagnostic::of_error(path, error).message))
            }
            Reaction::Hung(how) => hung.push((case, how)),
        }
    }
    let faults = [
        (
            accepted,
            "accepts",
            probe.severity,
            "check each read, and accept only once the whole dialogue is right",
        ),
        (
            failed,
            "fails on",
            Rating::Error,
            "give a verdict whatever is read: in a contest this would be a judge error",
        ),
        (
            hung,
            "hangs on",
            Rating::Error,
            "refuse at the end of the input, and after too many queries",
        ),
    ];
    for (cases, verb, severity, help) in faults {
        let Some((_, printed)) = cases.first() else { continue };
        let names = listed(cases.iter().map(|(name, _)| name));
        let message =
            format!("the {role} {verb} a solution that {}, for {names}\n{printed}", probe.name);
        check.add(severity, Diagnostic::new(path, message.trim_end()).help(help));
    }
    Ok(())
}
