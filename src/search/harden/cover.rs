//! Chooses few finds that together catch every suspect that any of them does.

use std::collections::BTreeSet;

use anyhow::Result;
use caseforge_generators::pack;

use super::{Hardening, Pick};
use crate::judge::results::{Run, Verdict};
use crate::roles::Comparison;
use crate::search::Budget;
use crate::search::context::SearchContext;
use crate::search::engine::Search;
use crate::search::suspect::{Suspect, SuspectKind};
use crate::search::trials::{Catch, FEW_INPUTS};

/// Fewer submissions than this make no majority.
const QUORUM: usize = 3;

/// At most `most` cases. Also counts in `report` what became of the suspects. `passes_dataset` has
/// for each whether it does, where that is known.
pub(super) fn cover(
    main_search: &mut Search<'_>,
    passes_dataset: &[Option<bool>],
    most: usize,
    budget: Budget,
    report: &mut Hardening,
) -> Result<Vec<Pick>> {
    let (search, suspects, mut finds) =
        (main_search.search, main_search.suspects, std::mem::take(&mut main_search.finds));
    for find in &mut finds {
        find.catches.retain(|&(number, _)| passes_dataset[number] != Some(false));
    }
    finds.retain(|find| !find.catches.is_empty());
    let numbers =
        |find: &Catch| find.catches.iter().map(|&(number, _)| number).collect::<BTreeSet<_>>();
    let wrong: BTreeSet<_> = finds.iter().flat_map(numbers).collect();
    search.allot(budget, 0.5);
    for find in finds.iter_mut().rev().filter(|find| !find.candidate.is_large()) {
        let others: Vec<_> = wrong.difference(&numbers(find)).copied().collect();
        find.catches.extend(main_search.caught_by(&find.candidate, &others)?);
    }
    search.allot(budget, 1.0);
    let disputed = |find| is_disputed(search, suspects, &find).map(|disputed| (find, disputed));
    let mut finds: Vec<_> = finds.into_iter().map(disputed).collect::<Result<_>>()?;
    let joined = joined(main_search, &finds)?;
    finds.extend(joined.map(|find| (find, false)));

    let (mut uncaught, mut kept) = (wrong.clone(), Vec::new());
    while kept.len() < most {
        // A real program counts for more than any number of mutants, and a small case for more than a large.
        let worth = |(find, disputed): &(Catch, bool)| {
            let (mutants, programs): (Vec<_>, Vec<_>) = numbers(find)
                .intersection(&uncaught)
                .copied()
                .partition(|&number| suspects[number].is_mutant());
            (
                *disputed && !programs.is_empty(),
                programs.len(),
                mutants.len(),
                std::cmp::Reverse(find.candidate.test.input.length),
            )
        };
        let best = (0..finds.len())
            .filter(|&at| !numbers(&finds[at].0).is_disjoint(&uncaught))
            .max_by_key(|&at| worth(&finds[at]));
        let Some((find, reference_is_suspect)) = best.map(|at| finds.swap_remove(at)) else {
            break;
        };
        let mut new: Vec<_> =
            find.catches.iter().filter(|(number, _)| uncaught.remove(number)).collect();
        new.sort_by_key(|(number, _)| number);
        let reason = |&(number, run): &&(usize, Run)| {
            let suspect = &suspects[*number];
            let kind = if suspect.is_mutant() { "the mutant " } else { "" };
            format!("{} for {kind}{}", run.verdict.code(), suspect.name)
        };
        kept.push(Pick {
            reasons: new.iter().map(reason).collect(),
            candidate: find.candidate,
            reference_is_suspect,
        });
    }

    for ((number, suspect), tally) in suspects.iter().enumerate().zip(&main_search.tallies) {
        let is_flaky = tally.is_flaky && !wrong.contains(&number);
        if is_flaky && !suspect.is_mutant() {
            let name = &suspect.name;
            report.warnings.push(format!("{name} failed on an input, but not in a second run"));
        }
        let enough =
            if main_search.ran_out { FEW_INPUTS } else { main_search.tried.clamp(1, FEW_INPUTS) };
        let was_searched = !is_flaky && tally.passed >= enough && passes_dataset[number].is_some();
        let counts = if suspect.is_mutant() { &mut report.mutants } else { &mut report.programs };
        *match (wrong.contains(&number), uncaught.contains(&number)) {
            _ if passes_dataset[number] == Some(false) => &mut counts.caught_by_dataset,
            (false, _) if was_searched => {
                if let SuspectKind::Mutant(_, mutation) = &suspect.kind {
                    report.survivors.push(mutation.clone());
                }
                &mut counts.no_difference_found
            }
            (true, false) => &mut counts.caught_by_new_case,
            _ => &mut counts.left_out,
        } += suspect.copies;
    }
    report.survivors.sort_by(|left, right| (&left.path, left.line).cmp(&(&right.path, right.line)));
    Ok(kept)
}

/// One input with the rounds of all the small finds, where the spec has rounds.
fn joined(main_search: &mut Search<'_>, finds: &[(Catch, bool)]) -> Result<Option<Catch>> {
    let small: Vec<_> =
        finds.iter().filter(|(find, disputed)| !disputed && !find.candidate.is_large()).collect();
    let inputs: Vec<_> =
        small.iter().map(|(find, _)| find.candidate.test.input.read()).collect::<Result<_>>()?;
    let Some((bytes, 2..)) = main_search.search.spec().and_then(|spec| pack(spec, &inputs)) else {
        return Ok(None);
    };
    let Some(candidate) = main_search.search.candidate(&bytes, "joined finds")? else {
        return Ok(None);
    };
    let numbers: BTreeSet<_> =
        small.iter().flat_map(|(find, _)| &find.catches).map(|&(number, _)| number).collect();
    let catches = main_search.caught_by(&candidate, &Vec::from_iter(numbers))?;
    Ok(Some(Catch { candidate: candidate.into(), catches }))
}

/// Whether a brute force disagrees here, or most submissions print one and the same other answer.
fn is_disputed(
    search: &SearchContext<'_>,
    suspects: &[Suspect],
    Catch { candidate, catches }: &Catch,
) -> Result<bool> {
    if catches.iter().any(|&(number, _)| matches!(suspects[number].kind, SuspectKind::BruteForce)) {
        return Ok(true);
    }
    let has_vote = |number: &usize| matches!(suspects[*number].kind, SuspectKind::Submission);
    let voters = (0..suspects.len()).filter(has_vote).count();
    let against: Vec<_> = catches
        .iter()
        .filter(|(number, run)| run.verdict == Verdict::Wa && has_vote(number))
        .collect();
    if voters < QUORUM || 2 * against.len() <= voters {
        return Ok(false);
    }
    let subjects = against.iter().map(|&&(number, _)| &suspects[number].subject);
    let outputs =
        subjects.filter_map(|subject| search.output(subject, &candidate.test).transpose());
    let outputs: Vec<_> = outputs.collect::<Result<_>>()?;
    // Most of them are wrong here, and there was no time to see whether they agree.
    if outputs.len() < against.len() && search.is_out_of_time() {
        return Ok(true);
    }
    let agreeing = |one: &Vec<u8>| {
        outputs.iter().filter(|other| Comparison::default().compare(one, other).is_ok()).count()
    };
    Ok(outputs.iter().any(|output| 2 * agreeing(output) > voters))
}
