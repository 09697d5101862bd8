//! Shrinks the inputs on which graded submissions fail.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use super::context::{Pace, SearchContext};
use super::{Budget, SearchOptions};
use crate::judge::excerpt::Excerpt;
use crate::judge::grading::Grading;
use crate::judge::results::{Results, Shrunk, Verdict};
use crate::judge::submissions::SubmissionFile;
use crate::judge::suite::Test;
use crate::problem::Problem;

/// Gives each WA and RE a smaller input, if one is found within `time`. A limit that a large input
/// breaks is what a small one cannot show.
pub(crate) fn shrink_failures(
    problem: &Problem,
    grading: &Grading<'_>,
    results: &mut Results,
    time: Duration,
) -> Result<()> {
    let sources: HashMap<_, _> = grading.sources().iter().map(|it| (&it.handin.name, it)).collect();
    let mut alike = HashMap::<_, Vec<_>>::new();
    for (number, submission) in results.submissions.iter().enumerate() {
        if matches!(submission.verdict, Verdict::Wa | Verdict::Re) && submission.shrunk.is_none() {
            alike.entry((&submission.language, submission.sha256)).or_default().push(number);
        }
    }
    let alike = Vec::from_iter(alike.into_values());
    let shrunk = problem.workers().map("shrinking", &alike, |numbers| {
        let own = &results.submissions[numbers[0]];
        let Some((source, (case, _))) = sources.get(&own.path).zip(own.failures().next()) else {
            return Ok(None);
        };
        shrink(problem, grading, source, (&grading.setup.suite.tests[case], own.verdict), time)
    })?;
    for (numbers, shrunk) in alike.into_iter().zip(shrunk) {
        let shrunk = shrunk?.map(Box::new);
        numbers
            .into_iter()
            .for_each(|number| results.submissions[number].shrunk.clone_from(&shrunk));
    }
    Ok(())
}

fn shrink(
    problem: &Problem,
    grading: &Grading<'_>,
    source: &SubmissionFile<'_>,
    (test, verdict): (&Test, Verdict),
    time: Duration,
) -> Result<Option<Shrunk>> {
    let suite = grading.setup.suite;
    let group = test.group.clone().filter(|name| problem.groups.iter().any(|it| it.name == *name));
    let options = SearchOptions { seed: 0, group, budget: Budget::from_now(time) };
    let search =
        SearchContext::new(problem, &options, &[grading.places(), &suite.secrets].concat())?
            .judging_as(suite);
    let subject = search.subject_of(
        &search.builder,
        &source.file.path,
        &source.source_in(suite, grading.setup.languages)?,
    )?;
    let whole = search.stored(&test.input.read()?, &test.answer.read()?, test.name.clone())?;
    let judge = |test: &Test| search.run(&subject.program, subject.allowed, test, Pace::Quick);
    let Some((smaller, run)) = search.shrunk(&whole, verdict, Budget::from_now(time), judge)?
    else {
        return Ok(None);
    };
    Ok(Some(Shrunk { input: Excerpt::of_input(&smaller.test.input.read()?, true), run }))
}
