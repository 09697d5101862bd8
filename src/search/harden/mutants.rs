//! The mutants of the accepted solutions, and which of them the dataset catches.

use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::Hardening;
use super::suspects::Suspects;
use crate::judge::results::Verdict;
use crate::judge::suite::Test;
use crate::run::tokens;
use crate::search::context::{ProgramUnderTest, SearchContext};
use crate::search::engine::Search;
use crate::search::mutants;
use crate::search::suspect::{Mutation, Original, Suspect, SuspectKind};

impl Suspects {
    /// Builds up to `most` mutants in all, as far as time allows.
    pub(super) fn mutants(
        &self,
        search: &SearchContext<'_>,
        most: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Suspect>> {
        let (mut all, mut originals) = (Vec::new(), Vec::new());
        for (path, name) in self.originals.iter().filter(|_| most > 0) {
            let source = search.source(path)?;
            if tokens::knows(source.language.syntax()) {
                originals.push((path, name, source));
            } else {
                let language = &source.language.name;
                warnings.push(format!(
                    "{name} has no mutants: they are made of C, C++ and Python, and not of {language}"
                ));
            }
        }
        let builder = search.new_builder()?;
        for (path, name, source) in &originals {
            let built = search.context.workers.waiting("building mutants".into(), || {
                let subject = search.subject(path)?;
                let deadline = &search.context.deadline;
                Ok((subject, mutants::build(&builder, source, most / originals.len(), deadline)?))
            });
            let built = search.in_time(built)?;
            let Some((subject, built)) =
                built.filter(|it| !it.1.is_empty() || !search.is_out_of_time())
            else {
                warnings.push(format!("the budget had no room to build mutants of {name}"));
                continue;
            };
            let original = Arc::new(Original { subject: subject.clone(), times: Mutex::default() });
            all.extend(built.into_iter().map(|mutants::Mutant { program, line, change }| {
                Suspect {
                    name: format!("{name}:{line} with {change}"),
                    kind: SuspectKind::Mutant(
                        original.clone(),
                        Mutation { path: (*name).clone(), line, change },
                    ),
                    subject: ProgramUnderTest { program, ..subject.clone() },
                    copies: 1,
                }
            }));
        }
        Ok(all)
    }

    /// Keeps the `mutants` that pass the `tests`.
    pub(super) fn add_mutants(
        &mut self,
        search: &SearchContext<'_>,
        mutants: Vec<Suspect>,
        tests: &[&Test],
        report: &mut Hardening,
    ) -> Result<()> {
        let passes = pass(search, &Vec::from_iter(&mutants), tests)?;
        for (mutant, passes) in mutants.into_iter().zip(passes) {
            match passes {
                None => report.mutants.left_out += 1,
                Some(false) => report.mutants.caught_by_dataset += 1,
                Some(true) => self.all.push(mutant),
            }
        }
        Ok(())
    }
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
