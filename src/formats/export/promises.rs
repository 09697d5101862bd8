//! What an export loses of a problem's promises. No judge checks an input by its answer.

use std::path::Path;

use anyhow::Result;

use super::Format;
use crate::diagnostic::shown;
use crate::files::pairs::has_extension;
use crate::formats::package::Package;
use crate::problem::Problem;
use crate::problem::groups::group_of;

pub(super) fn not_carried(problem: &Problem, format: Format) -> Vec<String> {
    let has_validators = matches!(format, Format::Kattis | Format::Domjudge | Format::Polygon);
    let program = problem.validator(None).promise.as_ref().filter(|_| !has_validators);
    let program = program.map(|it| format!("the promise {}", shown(it.path())));
    let groups = problem.groups.iter().map(|group| Some(&*group.name));
    let has_answer = groups.chain([None]).any(|it| !problem.validator(it).answer.is_empty());
    let lost = program.into_iter().chain(has_answer.then(|| "the `answer` promise".into()));
    let warning = |name| {
        format!(
            "this format has no place for {name}; check cases that are added later with `caseforge validate`"
        )
    };
    lost.map(warning).collect()
}

/// Takes out the files of `invalid/` that only their answer makes invalid, since the judge's tools
/// would fail the package for accepting them. Gives a warning for each.
pub(super) fn leave_out_unrefused(problem: &Problem, package: &mut Package) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for file in std::mem::take(&mut package.invalid) {
        let path = Path::new(&file.name);
        let rules = problem.validator(group_of(path));
        if !rules.answer.is_empty()
            && has_extension(path, "in")
            && rules.validate(path, &file.content.read()?, false)?.is_ok()
        {
            warnings.push(format!("invalid/{} is left out: no validator refuses it", shown(path)));
        } else {
            package.invalid.push(file);
        }
    }
    Ok(warnings)
}
