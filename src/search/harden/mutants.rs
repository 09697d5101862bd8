//! The mutants of the accepted solutions, and which of them the dataset catches.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Hardening;
use crate::judge::results::Verdict;
use crate::judge::suite::Test;
use crate::run::{Builder, Deadline, tokens};
use crate::search::context::{ProgramUnderTest, SearchContext};
use crate::search::engine::Search;
use crate::search::mutants;
use crate::search::suspect::{Mutation, Original, Suspect, SuspectKind};

/// Up to `most` mutants of the `originals` in all, as far as time allows, and warnings.
pub(super) fn build(
    search: &SearchContext<'_>,
    originals: &[(PathBuf, String)],
    most: usize,
    (builder, deadline): (&Builder, &Deadline),
) -> Result<(Vec<Suspect>, Vec<String>)> {
    let (mut all, mut known, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for (path, name) in originals.iter().filter(|_| most > 0) {
        let source = search.source(path)?;
        if tokens::knows(source.language.syntax()) {
            known.push((path, name, source));
        } else {
            let language = &source.language.name;
            warnings.push(format!(
                "{name} has no mutants: they are made of C, C++ and Python, and not of {language}"
            ));
        }
    }
    for (path, name, source) in &known {
        let build = |path: &Path| -> Result<_> {
            let subject = search.subject_of(builder, path, source)?;
            Ok((subject, mutants::build(builder, source, most / known.len(), deadline)?))
        };
        let (subject, built) = match build(path) {
            Ok(built) if !built.1.is_empty() || !deadline.is_over() => built,
            Err(error) if !deadline.is_over() => return Err(error),
            _ => {
                warnings.push(format!("the budget had no room to build mutants of {name}"));
                continue;
            }
        };
        let original = Arc::new(Original { subject: subject.clone(), times: Mutex::default() });
        all.extend(built.into_iter().map(|mutants::Mutant { program, line, change }| Suspect {
            name: format!("{name}:{line} with {change}"),
            kind: SuspectKind::Mutant(
                original.clone(),
                Mutation { path: (*name).clone(), line, change },
            ),
            subject: ProgramUnderTest { program, ..subject.clone() },
            copies: 1,
        }));
    }
    Ok((all, warnings))
}

/// The `mutants` that pass the `tests`.
pub(super) fn passing(
    search: &SearchContext<'_>,
    mutants: Vec<Suspect>,
    tests: &[&Test],
    report: &mut Hardening,
) -> Result<Vec<Suspect>> {
    let (passes, mut kept) = (pass(search, &Vec::from_iter(&mutants), tests)?, Vec::new());
    for (mutant, passes) in mutants.into_iter().zip(passes) {
        match passes {
            None => report.mutants.left_out += 1,
            Some(false) => report.mutants.caught_by_dataset += 1,
            Some(true) => kept.push(mutant),
        }
    }
    Ok(kept)
}

/// About how long [`pass_the_rest`] will take, going by the `mutants`' originals.
pub(super) fn time_for(
    search: &SearchContext<'_>,
    mutants: &[Suspect],
    large: &[&Test],
) -> Result<Duration> {
    let originals: Vec<_> = mutants
        .iter()
        .filter_map(|mutant| match &mutant.kind {
            SuspectKind::Mutant(original, _) => Some(original),
            _ => None,
        })
        .collect();
    let mut total = Duration::ZERO;
    for alike in originals.chunk_by(|one, other| Arc::ptr_eq(one, other)) {
        let start = Instant::now();
        let times =
            search.context.workers.quietly().map("", large, |test| alike[0].time(search, test))?;
        times.into_iter().try_for_each(|time| time.map(drop))?;
        total += start.elapsed() * alike.len() as u32;
    }
    Ok(total)
}

/// For each suspect, whether it passes the dataset. Most mutants do the same as their original and
/// would pass every `large` case, so those cases wait until after the search.
pub(super) fn pass_the_rest(search: &Search<'_>, large: &[&Test]) -> Result<Vec<Option<bool>>> {
    let mut passes = vec![Some(true); search.suspects.len()];
    let mut numbers: Vec<_> =
        (0..passes.len()).filter(|&it| search.suspects[it].is_mutant()).collect();
    // These decide which cases are kept.
    numbers.sort_by_key(|&number| !search.tallies[number].is_caught);
    let mutants: Vec<_> = numbers.iter().map(|&number| &search.suspects[number]).collect();
    for (number, result) in numbers.into_iter().zip(pass(search.search, &mutants, large)?) {
        passes[number] = result;
    }
    Ok(passes)
}

/// Whether each mutant passes all the `tests`. `None` where time ran out.
fn pass(
    search: &SearchContext<'_>,
    mutants: &[&Suspect],
    tests: &[&Test],
) -> Result<Vec<Option<bool>>> {
    let passes_all = |mutant: &&Suspect| {
        for test in tests {
            match mutant.run(search, test)? {
                Some(run) if run.verdict == Verdict::Ac => {}
                run => return Ok(run.map(|_| false)),
            }
        }
        Ok(Some(true))
    };
    let workers = &search.context.workers;
    workers.map("trying mutants on the dataset", mutants, passes_all)?.into_iter().collect()
}
