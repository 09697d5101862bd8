//! Offers a checker program each right output with one small change.
//!
//! Such an output may be right too, so those that it accepts are shown and are no finding.

use std::ops::Range;

use anyhow::Result;
use caseforge_validators::decode;

use super::cases::excerpt;
use super::listed;
use super::results::{Check, NearMiss, Rating};
use crate::diagnostic::{Diagnostic, counted, shown};
use crate::files;
use crate::judge::suite::Test;
use crate::problem::Problem;
use crate::problem::outputs::GivenOutput;
use crate::roles::OutputValidator;
use crate::run::Failure;

/// So many of the smallest cases get every change, unless they are long. The others get one each.
const CASES_WITH_ALL: usize = 20;
const LONG_CASE_BYTES: u64 = 256 << 10;

/// A part of an output, and what takes its place.
type Edit = (Range<usize>, String);
type Change = (&'static str, fn(&str) -> Option<Edit>);

const OPPOSITES: [[&str; 2]; 4] =
    [["yes", "no"], ["possible", "impossible"], ["true", "false"], ["first", "second"]];

const CHANGES: [Change; 11] = [
    ("the last token left out", |text| {
        let mut tokens = tokens(text).rev();
        let (last, before) = (tokens.next()?, tokens.next()?);
        Some((before.end..last.end, String::new()))
    }),
    ("the last line left out", |text| {
        let end = text.trim_end().len();
        let start = text[..end].rfind('\n')?;
        tokens(&text[start..]).nth(1).map(|_| (start..end, String::new()))
    }),
    ("the last token twice", |text| {
        let last = tokens(text).next_back()?;
        Some((last.clone(), format!("{0} {0}", &text[last])))
    }),
    ("the first integer plus 1", |text| integer(text, tokens(text), |it| it + 1)),
    ("the last integer minus 1", |text| integer(text, tokens(text).rev(), |it| it - 1)),
    ("the last integer negated", |text| integer(text, tokens(text).rev(), |it| -it)),
    ("the last integer plus 2^32", |text| integer(text, tokens(text).rev(), |it| it + (1 << 32))),
    ("a real off by 1%", |text| {
        let mut reals = tokens(text).rev().filter(|at| text[at.clone()].contains('.'));
        reals.find_map(|at| {
            let value: f64 = text[at.clone()].parse().ok()?;
            Some((at, format!("{:.9}", value + value.abs().max(1.0) / 100.0)))
        })
    }),
    ("two neighbours swapped", |text| {
        let (left, right) = neighbours(text)?;
        let (whole, gap) = (left.start..right.end, left.end..right.start);
        Some((whole, [&text[right], &text[gap], &text[left]].concat()))
    }),
    ("a token like its neighbour", |text| {
        neighbours(text).map(|(left, right)| (right, text[left].into()))
    }),
    ("the opposite verdict", |text| {
        tokens(text).find_map(|at| {
            let word = &text[at.clone()];
            let mut pairs = OPPOSITES.iter().flat_map(|&[one, other]| [[one, other], [other, one]]);
            let [_, other] = pairs.find(|[own, _]| own.eq_ignore_ascii_case(word))?;
            // It keeps the letter case, which the checker may insist on.
            let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
            let capitals = if capitals > 1 { other.len() } else { capitals };
            Some((at, other[..capitals].to_uppercase() + &other[capitals..]))
        })
    }),
];

fn tokens(text: &str) -> impl DoubleEndedIterator<Item = Range<usize>> {
    text.split_ascii_whitespace().map(|token| {
        let start = token.as_ptr().addr() - text.as_ptr().addr();
        start..start + token.len()
    })
}

fn integer(
    text: &str,
    mut tokens: impl Iterator<Item = Range<usize>>,
    change: fn(i128) -> i128,
) -> Option<Edit> {
    let (value, at) = tokens.find_map(|at| Some((text[at.clone()].parse::<i64>().ok()?, at)))?;
    let changed = change(value.into());
    (changed != value.into()).then(|| (at, changed.to_string()))
}

/// The last two tokens in a row that differ.
fn neighbours(text: &str) -> Option<(Range<usize>, Range<usize>)> {
    let mut pairs = tokens(text).rev().skip(1).zip(tokens(text).rev());
    pairs.find(|(left, right)| text[left.clone()] != text[right.clone()])
}

enum Right<'a> {
    /// With the change to start from, if it gets only one.
    Answer(&'a Test, Option<usize>),
    Given(&'a GivenOutput),
}

/// One near miss, and what the checker has said.
struct Trial {
    change: usize,
    case: String,
    /// As in `3 4 → 4 3`.
    edit: String,
    is_accepted: Result<bool>,
}

/// `tests` has the smallest first. Gives the changes that the checker accepts somewhere.
pub(super) fn check(
    problem: &Problem,
    tests: &[&Test],
    given: &[GivenOutput],
    checker: &OutputValidator,
    check: &mut Check,
) -> Result<Vec<NearMiss>> {
    let answers = tests.iter().enumerate().map(|(at, test)| {
        let is_long = test.input.length + test.answer.length > LONG_CASE_BYTES;
        Right::Answer(test, (at >= CASES_WITH_ALL || at > 0 && is_long).then_some(at))
    });
    let rights: Vec<_> = answers.chain(given.iter().map(Right::Given)).collect();
    let mut trials: Vec<Vec<Trial>> = CHANGES.iter().map(|_| Vec::new()).collect();
    for tried in problem.workers().map("trying near misses", &rights, |it| offer(problem, it))? {
        tried?.into_iter().for_each(|trial| trials[trial.change].push(trial));
    }
    let (path, count) = (&checker.program.path, trials.iter().map(Vec::len).sum::<usize>());
    let mut rows = Vec::new();
    for ((change, _), trials) in CHANGES.iter().zip(trials) {
        let (tried, mut accepted, mut failed) = (trials.len(), Vec::new(), Vec::new());
        for Trial { case, edit, is_accepted, .. } in trials {
            match is_accepted {
                Ok(is_accepted) => accepted.extend(is_accepted.then_some((case, edit))),
                Err(error) if error.is::<Failure>() => return Err(error),
                Err(error) => failed.push((case, edit, Diagnostic::of_error(path, error).message)),
            }
        }
        if let Some((_, edit, printed)) = failed.first() {
            let names = listed(failed.iter().map(|(case, ..)| case));
            let message =
                format!("the checker fails with {change} ({edit}) for {names}\n{printed}");
            let help = "give a verdict on any output; if it has found a better answer than the jury's, fix the reference";
            check.add(Rating::Error, Diagnostic::new(path, message.trim_end()).help(help));
        }
        if let Some((_, example)) = accepted.first().cloned() {
            let accepted = accepted.into_iter().map(|(case, _)| case).collect();
            rows.push(NearMiss { change, tried, accepted, example });
        }
    }
    let accepted: usize = rows.iter().map(|row| row.accepted.len()).sum();
    check.summary += &format!("; it accepts {accepted} of {}", counted(count, "changed output"));
    Ok(rows)
}

fn offer(problem: &Problem, right: &Right<'_>) -> Result<Vec<Trial>> {
    let read;
    let (case, group, input, answer, output, only) = match *right {
        Right::Answer(test, only) => {
            let answer = decode(&files::read(&test.answer.path)?).into_owned();
            read = (files::read(&test.input.path)?, answer);
            (test.name.clone(), &test.group, &read.0, &read.1, &read.1, only)
        }
        Right::Given(it) => (shown(&it.file), &it.group, &it.input, &it.answer, &it.output, None),
    };
    let Ok(text) = str::from_utf8(output) else { return Ok(Vec::new()) };
    let task = problem.task.for_group(group.as_deref());
    let changes = (0..CHANGES.len()).map(|at| (at + only.unwrap_or(0)) % CHANGES.len());
    let edits = changes.filter_map(|change| Some((change, CHANGES[change].1(text)?)));
    let trial = |(change, (at, new)): (usize, Edit)| {
        let output = [&text[..at.start], &new, &text[at.end..]].concat();
        let judged = task.check(|| Ok(input), answer, output.as_bytes());
        let new = if new.is_empty() { "nothing".into() } else { excerpt(new.as_bytes()) };
        let edit = format!("{} → {new}", excerpt(text[at].as_bytes()));
        Trial { change, case: case.clone(), edit, is_accepted: judged.map(|it| it.is_accepted()) }
    };
    Ok(edits.take(only.map_or(CHANGES.len(), |_| 1)).map(trial).collect())
}

#[cfg(test)]
mod tests {
    use super::CHANGES;

    fn near(text: &str) -> Vec<String> {
        let edits = CHANGES.iter().filter_map(|(_, change)| change(text));
        edits.map(|(at, new)| [&text[..at.start], &new, &text[at.end..]].concat()).collect()
    }

    #[test]
    fn each_change_is_small_and_applies_only_where_it_can() {
        let expected = [
            "Yes\n3\n",
            "Yes\n",
            "Yes\n3 7 7\n",
            "Yes\n4 7\n",
            "Yes\n3 6\n",
            "Yes\n3 -7\n",
            "Yes\n3 4294967303\n",
            "Yes\n7 3\n",
            "Yes\n3 3\n",
            "No\n3 7\n",
        ];
        assert_eq!(near("Yes\n3 7\n"), expected);
        assert_eq!(near("0.5"), ["0.5 0.5", "0.510000000"]);
        assert_eq!(near("NO"), ["NO NO", "YES"]);
        assert_eq!(near("é"), ["é é"]);
        assert!(near(" \n").is_empty());
    }
}
