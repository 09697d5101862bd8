//! JUnit XML, for the test views of CI services.

use std::io;
use std::path::Path;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::terminal::{safe, wording};
use crate::cache::stamps;
use crate::data::{FileResult, Findings, Status};
use crate::diagnostic::shown;

/// Writes one test case per file.
pub(crate) fn findings(path: &Path, command: &str, findings: &Findings) -> Result<()> {
    write(path, command, findings.files.iter().map(test_case))
}

/// Writes the error that ended a command as its only test case.
pub(crate) fn error(path: &Path, command: &str, error: anyhow::Error) -> Result<()> {
    write(path, command, [error_case(Path::new(command), error)].into_iter())
}

pub(super) fn error_case(name: &Path, error: anyhow::Error) -> TestCase {
    test_case(&FileResult::error(name, error))
}

pub(super) fn write(
    path: &Path,
    command: &str,
    cases: impl Iterator<Item = TestCase>,
) -> Result<()> {
    write_suites(path, [(command.into(), cases)].into_iter())
}

pub(super) fn write_suites(
    path: &Path,
    suites: impl Iterator<Item = (String, impl Iterator<Item = TestCase>)>,
) -> Result<()> {
    let mut report = Report::new("caseforge");
    for (name, cases) in suites {
        let mut suite = TestSuite::new(&*name);
        for mut case in cases {
            case.set_classname(&*name);
            suite.add_test_case(case);
        }
        report.add_test_suite(suite);
    }
    stamps::write_with(path, |file| report.serialize(file).map_err(io::Error::other))
}

pub(super) fn test_case(file: &FileResult) -> TestCase {
    let mut status = match file.status {
        good if good.is_ok() => TestCaseStatus::success(),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    if let Some(detail) = &file.detail {
        let excerpt = detail.location.as_ref().map(|at| at.excerpt.clone());
        let lines = [Some(detail.to_string()), excerpt, detail.help.clone()];
        let lines: Vec<_> = lines.iter().flatten().map(|line| safe(line)).collect();
        status
            .set_type(wording(file.status))
            .set_message(safe(&detail.message))
            .set_description(lines.join("\n"));
    }
    TestCase::new(shown(&file.path), status)
}
