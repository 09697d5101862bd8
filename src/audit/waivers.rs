//! Marks the findings that `problem.toml` waives.

use super::data;
use super::results::{Check, Rating};
use crate::diagnostic::shown;
use crate::problem::Problem;

/// A waiver that matches nothing becomes a warning, if the check `had_cases` to look at.
pub(super) fn apply(problem: &Problem, check: &mut Check, had_cases: bool) {
    // Without sound data the other checks do not run, so such a waiver would pass any problem.
    let worst = if check.name == data::NAME { Rating::Warning } else { Rating::Error };
    let mut unused = Vec::new();
    for waiver in problem.waivers.iter().filter(|waiver| waiver.check == check.name) {
        let (mut is_used, mut is_refused) = (false, false);
        for finding in &mut check.findings {
            // How the problem's folder is typed must not matter.
            let path = &finding.detail.path;
            let inside = shown(path.strip_prefix(problem.id()).unwrap_or(path));
            if !format!("{inside}: {}", finding.detail.message).contains(&waiver.matching) {
                continue;
            }
            if finding.severity > worst {
                is_refused = true;
            } else {
                is_used = true;
                finding.severity = Rating::Waived;
                finding.reason.get_or_insert_with(|| waiver.reason.clone());
            }
        }
        let help = match is_refused {
            true => "an error of `data`, or a job that was not done, cannot be waived; fix it",
            false => "delete it, or make `matching` a part of the finding's text",
        };
        if !is_used && (had_cases || is_refused) {
            unused.push(waiver.unused.clone().help(help));
        }
    }
    unused.into_iter().for_each(|detail| check.add(Rating::Warning, detail));
}
