//! What the setter expects of the solutions and of the checker. Only Kattis 2025-09 has a place for it.

use anyhow::Result;

use super::program;
use crate::diagnostic::shown;
use crate::formats::package::Package;
use crate::problem::Problem;
use crate::roles::Expected;

pub(in crate::formats) fn add_jury_checks(
    package: &mut Package,
    problem: &Problem,
    warnings: &mut Vec<String>,
) -> Result<()> {
    if problem.task.has_output() {
        package.outputs = problem.given_outputs()?.into_iter().collect::<Result<_, _>>()?;
    }
    let (folder, languages) = (problem.on_disk(Expected::ROOT)?, problem.languages()?);
    for own in &problem.declarations {
        let path = folder.root().join(&own.file);
        if folder.files().any(|file| file == path) {
            package
                .declared
                .push((program(&path, folder.root(), &languages)?, own.declared.clone()));
        } else {
            let file = shown(&own.file);
            warnings
                .push(format!("the [[solution]] of {file} is left out: there is no such solution"));
        }
    }
    Ok(())
}
