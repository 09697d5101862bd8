//! A build of a C or C++ program that counts how often each of its branches runs.
//!
//! The counters go into the source, so it is built, cached and isolated as any other, and they
//! leave out the standard library. The program writes them to standard error as it exits.

mod sites;

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Build, Builder, Language, Program, Source, Syntax, prelude};
use sites::{Form, Sites};

/// Follows the counts, and tells them from the program's own messages.
const MARK: u64 = u64::from_le_bytes(*b"counters");

pub(crate) struct Counted {
    pub(crate) program: Program,
    /// The line of each counter.
    lines: Vec<usize>,
    /// For each `if`: the counters of its test and of its body.
    conditions: Vec<[usize; 2]>,
    /// The function of each counter.
    functions: Vec<usize>,
}

impl Counted {
    /// The inner error tells why this source cannot be counted.
    pub(crate) fn build(
        builder: &Builder,
        source: &Source<&Language>,
    ) -> Result<Result<Self, &'static str>> {
        let syntax = source.language.syntax();
        if !matches!(syntax, Syntax::C | Syntax::Cpp) {
            return Ok(Err("only C and C++ can be built with counters"));
        }
        let text = String::from_utf8_lossy(&source.main.text);
        let Sites { places, conditions, functions } = Sites::of(&text, syntax);
        let (mut counted, mut lines, mut copied) = (String::new(), Vec::new(), 0);
        for (number, &(at, form)) in places.iter().enumerate() {
            lines.push(lines.last().unwrap_or(&1) + text[copied..at].matches('\n').count());
            counted += &text[copied..at];
            counted += &match form {
                Form::Statement => format!("CASEFORGE_HIT({number}); "),
                Form::Prefix => format!(" if (CASEFORGE_HIT({number})) {{}} else "),
            };
            copied = at;
        }
        let code = format!(
            "#define CASEFORGE_COUNTERS {}\n#define CASEFORGE_MARK {MARK}ULL\n{}",
            lines.len(),
            include_str!("counters.h")
        );
        let mut source = source.clone();
        source.main.text = prelude::prepend(&code, &(counted + &text[copied..])).into();
        Ok(match builder.build(&source)? {
            Build::Ready(program) => Ok(Self { program, lines, conditions, functions }),
            Build::Failed(_) => Err("it does not compile with counters"),
        })
    }

    /// How much of the end of standard error [`Self::counts`] needs.
    pub(crate) fn report_length(&self) -> usize {
        size_of::<u64>() * (self.lines.len() + 1)
    }

    /// How often each counter was hit, and then how often each `if` was false. `None` if the
    /// program did not exit in the usual way.
    pub(crate) fn counts(&self, report: &[u8]) -> Option<Vec<u64>> {
        let mut counts: Vec<_> =
            report.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes)).collect();
        (counts.pop()? == MARK && counts.len() == self.lines.len()).then_some(())?;
        for &[test, body] in &self.conditions {
            counts.push(counts[test].saturating_sub(counts[body]));
        }
        Some(counts)
    }

    /// The lines of the branches that none of these runs takes. A function that is never called
    /// does not count: it is part of a template, or its call is in such a branch.
    pub(crate) fn lines_not_run(&self, runs: &[Vec<u64>]) -> BTreeSet<usize> {
        let (hit, missed): (Vec<_>, Vec<_>) =
            (0..self.lines.len()).partition(|&at| runs.iter().any(|counts| counts[at] > 0));
        let called: BTreeSet<_> = hit.into_iter().map(|at| self.functions[at]).collect();
        let missed = missed.into_iter().filter(|&at| called.contains(&self.functions[at]));
        missed.map(|at| self.lines[at]).collect()
    }

    /// For each of the [`Self::counts`]: its line, and whether it counts a false condition.
    pub(crate) fn places(&self) -> impl Iterator<Item = (usize, bool)> {
        let conditions = self.conditions.iter().map(|&[test, _]| (self.lines[test], true));
        self.lines.iter().map(|&line| (line, false)).chain(conditions)
    }
}
