//! The time limit separates the accepted solutions from the too-slow ones, with a margin on each side.

use std::time::Duration;

use anyhow::Result;

use super::about_manifest;
use super::promises::{ACCEPTED, TOO_SLOW};
use super::results::{Check, Measured, Rating, TimeLimit};
use super::solutions::{Judged, Solutions};
use crate::judge::results::{Run, Submission, Verdict};
use crate::problem::Problem;
use crate::units::Time;

pub(super) const NAME: &str = "time-limit";

/// The limit should be this many times the slowest accepted run.
const ACCEPTED_MARGIN: f64 = 2.0;

/// A too-slow solution should take this many times the limit. That is also where a run is stopped.
const TOO_SLOW_MARGIN: f64 = 1.5;

/// A suggestion is a multiple of the first of these that fits, in milliseconds.
const STEPS: [u64; 4] = [1000, 500, 100, 10];

pub(super) fn check(
    problem: &Problem,
    solutions: &Solutions,
    measured: &mut Measured,
) -> Result<Check> {
    let languages = problem.languages()?;
    // The problem's limit under which a solution's language is allowed `margin` times its time.
    let limit_with_allowance = |judged: &Judged, margin: f64| {
        let language = languages.iter().find(|it| it.name == judged.result.language);
        let (factor, extra) = language.map_or((1.0, 0.0), |it| {
            (it.allowances.time_factor, it.allowances.extra_time.as_secs_f64() * 1000.0)
        });
        ((f64::from(judged.result.time_ms) * margin - extra) / factor).max(0.0).round() as u64
    };
    // The same on a judge that has no allowance but those of problem.toml, and here too.
    let is_stated = |it: &Judged| problem.allowances().states_time_of(&it.result.language);
    let needs = |judged: &Judged, margin: f64| {
        let plain = (f64::from(judged.result.time_ms) * margin).round() as u64;
        limit_with_allowance(judged, margin).max(if is_stated(judged) { 0 } else { plain })
    };

    let accepted: Vec<_> = solutions.in_folder(ACCEPTED).collect();
    let too_slow: Vec<_> = solutions.in_folder(TOO_SLOW).collect();
    if let Some(stopped) = accepted.iter().find(|it| was_stopped(it)) {
        let mut check = Check::new(NAME, format!("{} was stopped", stopped.name()));
        let message = format!("{}, so the limit that it needs is not known", check.summary);
        let help = "raise `time_limit` until it ends, and audit again";
        check.add(Rating::Error, about_manifest(problem, message).help(help));
        return Ok(check);
    }
    let ran = |judged: &&&Judged| !matches!(judged.result.verdict, Verdict::Ce | Verdict::Je);
    let needed = accepted.iter().filter(ran).map(|&it| (needs(it, ACCEPTED_MARGIN), it));
    let Some((at_least_ms, slowest)) = needed.max_by_key(|(limit, it)| (*limit, it.result.time_ms))
    else {
        return Ok(Check::skipped(NAME, "no accepted solution has run"));
    };
    let finished = too_slow.iter().filter(ran).filter(|it| !was_stopped(it));
    let fastest = finished
        .map(|&it| (limit_with_allowance(it, 1.0 / TOO_SLOW_MARGIN), it))
        .min_by_key(|it| it.0);
    let at_most_ms = fastest.map(|(limit, _)| limit);
    let current_ms = problem.time_limit().0.as_millis() as u64;
    let suggested_ms = match at_most_ms {
        // Of a solution that was stopped, it is known only that the present limit is low enough.
        None if !too_slow.is_empty() && at_least_ms <= current_ms => {
            suggest(at_least_ms, Some(current_ms)).or(Some(current_ms))
        }
        _ => suggest(at_least_ms, at_most_ms),
    };

    let took =
        |judged: &Judged| format!("{} takes {}", judged.name(), time(judged.result.time_ms.into()));
    let other_side = match fastest {
        Some((_, fastest)) => took(fastest),
        None if too_slow.is_empty() => "none is meant to be too slow".into(),
        None => "no too-slow solution has ended".into(),
    };
    let advice =
        suggested_ms.map_or("no limit fits".into(), |it| format!("suggested {}", time(it)));
    let summary = format!("{advice}, now {}: {}; {other_side}", time(current_ms), took(slowest));
    let untimed = (accepted.iter().find(|it| !ran(it) || has_crashed(it)))
        .or(too_slow.iter().find(|it| !ran(it)));
    let mut check = match untimed {
        Some(it) => Check::skipped(NAME, format!("{} did not run to its end", it.name())),
        None => Check::new(NAME, summary),
    };
    let help = match suggested_ms {
        Some(limit) => format!("set `time_limit = \"{}\"`, and audit again", time(limit)),
        None => "no limit keeps both margins; add cases that slow the too-slow solution more, or raise the bounds".into(),
    };

    let Submission { language, time_ms, time_limit_ms, .. } = &slowest.result;
    let fits = |judged: &&Judged| needs(judged, 1.0) <= current_ms;
    let may = if is_stated(slowest) { *time_limit_ms } else { current_ms.min(*time_limit_ms) };
    if !fits(&slowest) && u64::from(*time_ms) <= *time_limit_ms {
        let message = format!(
            "{}, more than the limit of {}; it passes only through an allowance for {language} that problem.toml does not state",
            took(slowest),
            time(current_ms)
        );
        let help = format!("{help}; or state what the judge allows under `[languages.{language}]`");
        // With another solution in time, the problem can at least be solved.
        let is_solved = accepted.iter().any(|it| it.result.verdict == Verdict::Ac && fits(it));
        let severity = if is_solved { Rating::Warning } else { Rating::Error };
        check.add(severity, about_manifest(problem, message).help(help));
    } else if at_least_ms > current_ms {
        let share = if fits(&slowest) { "half " } else { "" };
        let message = format!("{}, more than {share}the {} that it may", took(slowest), time(may));
        check.add(Rating::Warning, about_manifest(problem, message).help(&help));
    }
    // One that passes is an error of `solutions` already.
    if let Some((_, near)) =
        fastest.filter(|(_, it)| it.result.time_limit_ms < it.result.time_ms.into())
    {
        let may = time(near.result.time_limit_ms);
        let message = format!("{}, less than 1.5 times the {may} that it may", took(near));
        check.add(Rating::Warning, about_manifest(problem, message).help(&help));
    }
    if suggested_ms.is_none() {
        let message = format!("no limit fits: {}, and {other_side}", took(slowest));
        check.add(Rating::Error, about_manifest(problem, message).help(&help));
    }
    measured.time_limit = Some(TimeLimit { current_ms, at_least_ms, at_most_ms, suggested_ms });
    Ok(check)
}

fn has_crashed(judged: &Judged) -> bool {
    let mut runs = judged.result.runs.iter().flatten();
    runs.any(|run| matches!(run.verdict, Verdict::Re | Verdict::Mle | Verdict::Ole))
}

fn was_stopped(judged: &Judged) -> bool {
    judged.result.runs.iter().flatten().any(Run::was_stopped)
}

fn suggest(at_least: u64, at_most: Option<u64>) -> Option<u64> {
    let mut rounded = STEPS.into_iter().map(|step| at_least.max(1).next_multiple_of(step));
    rounded.find(|&limit| at_most.is_none_or(|most| limit <= most))
}

fn time(milliseconds: u64) -> Time {
    Time(Duration::from_millis(milliseconds))
}

#[cfg(test)]
mod tests {
    use super::suggest;

    #[test]
    fn the_roundest_limit_that_fits_is_suggested() {
        assert_eq!(suggest(0, None), Some(1000));
        assert_eq!(suggest(1001, None), Some(2000));
        assert_eq!(suggest(1001, Some(1999)), Some(1500));
        assert_eq!(suggest(120, Some(400)), Some(200));
        assert_eq!(suggest(900, Some(800)), None);
    }
}
