//! The checker accepts each answer, and refuses empty and junk output without failing.

use std::collections::HashSet;

use anyhow::Result;
use caseforge_validators::decode;

use super::results::{Check, Measured, Rating};
use super::{
    about, about_manifest, given_outputs, interactor, listed, near_misses, smallest_first,
};
use crate::diagnostic::{Diagnostic, counted};
use crate::files;
use crate::judge::suite::{Suite, Test};
use crate::problem::Problem;
use crate::roles::Judgement;
use crate::run::Failure;

pub(super) const NAME: &str = "checker";

/// On how many cases the wrong outputs are tried.
const CASES_WITH_JUNK: usize = 6;

/// An output to offer, made from the answer.
struct Offer {
    name: &'static str,
    output: fn(&[u8]) -> Vec<u8>,
    /// How bad it is if the checker misjudges it.
    severity: Rating,
}

const ANSWER: Offer =
    Offer { name: "the jury's answer", output: <[u8]>::to_vec, severity: Rating::Error };

const WRONG: [Offer; 6] = [
    Offer { name: "empty output", output: |_| Vec::new(), severity: Rating::Error },
    Offer { name: "junk", output: |answer| each_token(answer, "j#nk"), severity: Rating::Error },
    Offer {
        name: "binary junk",
        output: |_| b"\xff\xfe\0\x01\x80\n".into(),
        severity: Rating::Error,
    },
    Offer { name: "nan", output: |answer| each_token(answer, "nan"), severity: Rating::Error },
    Offer {
        name: "huge numbers",
        output: |answer| each_token(answer, "-98765432109876543210987654321"),
        severity: Rating::Error,
    },
    Offer {
        name: "junk after the answer",
        output: |answer| [answer, b"\nj#nk\n"].concat(),
        severity: Rating::Warning,
    },
];

/// The answer's shape with one word throughout, which gets past a check of the length.
pub(super) fn each_token(answer: &[u8], word: &str) -> Vec<u8> {
    let text = String::from_utf8_lossy(answer);
    let line = |line: &str| vec![word; line.split_whitespace().count().max(1)].join(" ") + "\n";
    text.trim().split('\n').map(line).collect::<String>().into()
}

pub(super) fn check(problem: &Problem, suite: &Suite, measured: &mut Measured) -> Result<Check> {
    let task = &problem.task;
    task.key()?;
    if !task.has_output() {
        let mut check = interactor::check(problem, suite)?;
        for file in problem.output_files()?.iter().take(1) {
            let detail = about(problem, file, "it was not tried: a solution has no single output");
            check.add(Rating::Warning, detail.help("put a program that prints it in solutions/"));
        }
        return Ok(check);
    }
    let (all, mut answers) = (smallest_first(suite), HashSet::new());
    let varied = all.iter().copied().filter(|test| answers.insert(test.answer.sha256));
    let few: Vec<_> = varied.take(CASES_WITH_JUNK).collect();
    let summary = format!(
        "{} on {}, and on {} kinds of wrong output",
        task.name(),
        counted(all.len(), "answer"),
        WRONG.len()
    );
    let mut check = Check::new(NAME, summary);
    offer(problem, &ANSWER, true, &all, &mut check)?;
    // A checker that cannot even take the answers would only fail again.
    if check.findings.is_empty() {
        WRONG.iter().try_for_each(|wrong| offer(problem, wrong, false, &few, &mut check))?;
        let is_sound = check.status() < Rating::Error;
        let given = given_outputs::check(problem, &mut check)?;
        if let Some(checker) = task.checker_program().filter(|_| is_sound) {
            measured.near_misses = near_misses::check(problem, &all, &given, checker, &mut check)?;
        }
    }
    Ok(check)
}

fn offer(
    problem: &Problem,
    offer: &Offer,
    is_right: bool,
    tests: &[&Test],
    check: &mut Check,
) -> Result<()> {
    // The inner error is the checker's own failure.
    let judge = |test: &&Test| -> Result<Option<Result<Judgement>>> {
        let answer = files::read(&test.answer.path)?;
        let (answer, input) = (decode(&answer), || files::read(&test.input.path));
        let output = (offer.output)(&answer);
        let is_fair = is_right || output.trim_ascii() != answer.trim_ascii();
        let task = problem.task.for_group(test.group.as_deref());
        Ok(is_fair.then(|| task.check(input, &answer, &output)))
    };
    let (mut misjudged, mut failed) = (Vec::new(), Vec::new());
    for (test, judged) in
        tests.iter().zip(problem.workers().map("trying the checker", tests, judge)?)
    {
        match judged? {
            Some(Ok(it)) if is_right && !it.is_accepted() || !is_right && it.score > 0.0 => {
                misjudged.push((&test.name, it.message));
            }
            Some(Err(error)) if error.is::<Failure>() => return Err(error),
            Some(Err(error)) => {
                failed.push((&test.name, Diagnostic::of_error(&test.input.path, error).message));
            }
            _ => {}
        }
    }
    let (verb, remedy) = match is_right {
        true => ("refuses", "fix the checker, or the reference if its answer is wrong"),
        false => {
            ("accepts", "read the whole output, and refuse what is missing, malformed or left over")
        }
    };
    let crash = "give a verdict on any output: in a contest this would be a judge error";
    let faults =
        [(misjudged, verb, offer.severity, remedy), (failed, "fails on", Rating::Error, crash)];
    for (cases, verb, severity, help) in faults {
        let Some((_, printed)) = cases.first() else { continue };
        let names = listed(cases.iter().map(|(name, _)| name));
        let printed = if verb == "accepts" { "" } else { printed };
        let message = format!("the checker {verb} {} for {names}\n{printed}", offer.name);
        let detail = match problem.task.checker_program() {
            Some(checker) => Diagnostic::new(&checker.program.path, message.trim_end()),
            None => about_manifest(problem, message.trim_end()),
        };
        check.add(severity, detail.help(help));
    }
    Ok(())
}
