//! JUnit XML with one test case per submission.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus};

use super::{ClassReport, headline, safe_lines};
use crate::judge::results::{Submission, Verdict};
use crate::report::junit;
use crate::report::terminal::safe;

impl ClassReport<'_> {
    pub(crate) fn write_junit(&self, path: &Path) -> Result<()> {
        let submissions = self.problems.iter().flat_map(|it| &it.results.submissions);
        junit::write(path, "grade", submissions.map(test_case))
    }
}

fn test_case(submission: &Submission) -> TestCase {
    let verdict = submission.verdict;
    let mut status = match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    if verdict != Verdict::Ac {
        let place = submission.case.as_deref().map(|case| format!(" on {}", safe(case)));
        let summary = format!("{verdict}{}: {}", place.unwrap_or_default(), headline(submission));
        status
            .set_type(verdict.to_string())
            .set_message(summary.strip_suffix(": ").unwrap_or(&summary))
            .set_description(safe_lines(submission.message.as_deref().unwrap_or_default()));
    }
    let mut case = TestCase::new(safe(&submission.path), status);
    case.set_time(Duration::from_millis(submission.time_ms.into()));
    case
}
