//! Which judge has which kind of task, and the graders of those that take only a few files.

use anyhow::{Result, bail, ensure};

use super::layout::Bundle;
use super::{Format, KattisVersion};
use crate::roles::{NamedFiles, Protocol, Task};
use crate::run::{Grader, SourceFile, is_header};

const MOST_HYDRO_PASSES: u32 = 20;

/// Refuses a task that the format has no way to state.
pub(super) fn ensure_carried(task: &Task, format: Format, version: KattisVersion) -> Result<()> {
    use Format::{Cms, Dmoj, Domjudge, Hydro, Kattis, Polygon};
    let is_modern = format == Kattis && version == KattisVersion::Modern;
    let modern = "kattis with --kattis-version 2025-09";
    ensure!(
        task.grader.is_none() || matches!(format, Kattis | Cms | Dmoj | Hydro | Polygon),
        "this format cannot build solutions with a grader; export to kattis, polygon, cms, dmoj or hydro"
    );
    ensure!(
        task.grader.is_none() || format != Dmoj || !task.is_interactive(),
        "DMOJ cannot have both a grader and an interactor; export to kattis, cms or hydro"
    );
    ensure!(
        task.files.are_streams()
            || matches!(format, Cms | Polygon)
            || format == Hydro && common_stem(&task.files).is_some(),
        "this format cannot name a solution's files so; export to cms or polygon, or to hydro if they are NAME.in and NAME.out"
    );
    ensure!(
        !task.is_output_only || is_modern || format == Cms,
        "this format cannot state an output-only problem; export to cms, or to {modern}"
    );
    if task.passes > 1 && format == Polygon {
        ensure!(
            task.passes == 2
                && task.interactor().is_some_and(|it| it.protocol == Protocol::Testlib),
            "Polygon runs a solution at most twice, and only with an interactor in testlib's \
             protocol; rewrite the problem so, or export to domjudge, or to {modern}"
        );
        ensure!(
            task.programs().all(|it| it.groups.is_empty()),
            "Polygon cannot tell the group of a second run; take out `groups`"
        );
    } else if task.passes > 1 {
        ensure!(
            is_modern || matches!(format, Domjudge | Hydro),
            "this format cannot run a solution in several passes; export to domjudge, or to {modern}"
        );
        ensure!(
            format != Hydro || task.is_interactive() && task.passes <= MOST_HYDRO_PASSES,
            "Hydro runs several passes, up to {MOST_HYDRO_PASSES}, only with an interactor, since it \
             would show a checker's state to the solution; export to domjudge, or to {modern}"
        );
        ensure!(
            task.programs().count() == 1
                && task.programs().all(|it| it.protocol == Protocol::Kattis),
            "this judge starts another pass only for one program that leaves nextpass.in; \
             rewrite the interactor in the Kattis protocol, with no checker after it"
        );
        ensure!(
            is_modern || task.programs().all(|it| it.groups.is_empty()),
            "this judge cannot tell the group of a later pass; take out `groups`, or export to {modern}"
        );
    }
    Ok(())
}

/// `NAME`, if the files are `NAME.in` and `NAME.out`.
pub(super) fn common_stem(files: &NamedFiles) -> Option<&str> {
    let stem = files.input.as_ref()?.strip_suffix(".in")?;
    (files.output.as_ref()?.strip_suffix(".out")? == stem).then_some(stem)
}

/// The one source among a grader's files, and its headers.
pub(super) fn source_and_headers<'a>(
    files: &'a [SourceFile],
    judge: &str,
) -> Result<(&'a SourceFile, Vec<&'a SourceFile>)> {
    let (headers, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| is_header(&file.name));
    let [source] = others[..] else {
        let count = others.len();
        bail!(
            "{judge} takes a grader of one source and its headers, found {count} other files; join them, or export to kattis"
        );
    };
    Ok((source, headers))
}

/// The C++ files, for a judge that builds no other language with a grader.
pub(super) fn only_cpp<'a>(
    grader: &'a Grader,
    judge: &str,
    layout: &mut Bundle,
) -> Result<&'a [SourceFile]> {
    let Some(files) = grader.files.get("cpp") else {
        bail!(
            "{judge} gets a grader only in C++, and there is none; add one, or export to kattis or cms"
        );
    };
    if grader.files.len() > 1 {
        layout.warn(format!("{judge} gets only the C++ grader, so other languages cannot be used"));
    }
    Ok(files)
}
