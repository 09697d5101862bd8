//! A problem folder of the DMOJ judge.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Result, ensure};

use super::adapt::{Compiler, ISO_DIALECTS, Judge, Role};
use super::allowances::{Allowance, described};
use super::layout::{Bundle, MARK};
use super::subtasks::{all_by_minimum, ensure_no_capped_sum};
use super::tasks::{only_cpp, source_and_headers};
use crate::formats::names::portable;
use crate::formats::package::Package;
use crate::run::{Grader, Syntax};

pub(super) fn lay_out(
    package: &Package,
    allowances: &[Allowance],
    compiler: &Compiler<'_>,
) -> Result<Bundle> {
    let mut layout = Bundle::default();
    let (role, validator) = package.sole_output_validator("DMOJ")?;
    ensure_no_capped_sum(package, "DMOJ")?;
    // DMOJ accepts a partly right case, which is true to a score and false to a bare verdict.
    let has_parts = package.has_points() && package.can_give_part();
    let (judge, kind) = match has_parts {
        true => (
            Judge::DmojCoci,
            "coci, args_format_string: '{input_file} {output_file} {answer_file}'",
        ),
        false => (Judge::Dmoj, "testlib"),
    };
    // No checker of DMOJ's own means what a built-in one does.
    let source = validator.adapted(package, role, judge)?.source()?;
    let language = match source.syntax() {
        Syntax::Cpp => compiler.dialect(&source, &ISO_DIALECTS)?.replace("c++", "CPP"),
        _ => "PY3".into(),
    };
    let program = format!("files: {}, lang: {language}, type: {kind}", source.name);
    // Without `binary_data`, DMOJ would change line ends and add a last one.
    let mut init = format!(
        "{MARK}binary_data: true\noutput_limit_length: {}\n",
        package.output_in_mib()? << 20
    );
    match role {
        Role::Interactor => writeln!(init, "unbuffered: true\ninteractive: {{{program}}}")?,
        _ => writeln!(init, "checker:\n  name: bridged\n  args: {{{program}}}")?,
    }
    layout.add(source.name, source.text);
    if let Some(grader) = &package.task.grader {
        init += &signature_grader(grader, &mut layout)?;
    }
    init += &batches(package, &layout.add_pairs(package), has_parts)?;
    layout.add("init.yml", init);
    layout.add_statement_and_solutions(package);
    layout.warn(format!(
        "DMOJ keeps the title, the statement and the limits on its site; set {} there",
        described(package, allowances)
    ));
    Ok(layout)
}

fn signature_grader(grader: &Grader, layout: &mut Bundle) -> Result<String> {
    let (source, headers) = source_and_headers(only_cpp(grader, "DMOJ", layout)?, "DMOJ")?;
    ensure!(
        headers.len() <= 1,
        "DMOJ takes a grader with one header; join them, or export to kattis"
    );
    let (name, text) = headers.first().map_or(("grader.h", &[][..]), |it| (&it.name, &it.text));
    ensure!(portable(name) == name, "DMOJ cannot take a header named {name:?}; rename it");
    // DMOJ includes it before the solution, which may do so again.
    layout.add(name, [b"#pragma once\n", text].concat());
    layout.add("grader.cpp", source.text.clone());
    Ok(format!("signature_grader: {{entry: grader.cpp, header: {name}, allow_main: true}}\n"))
}

fn batches(package: &Package, names: &[String], has_parts: bool) -> Result<String> {
    let subtasks = all_by_minimum(package);
    // A failed batch without points ends the judging, so it goes last unless all that follows
    // depends on it. Where a batch cannot be a dependency, its cases are repeated instead.
    let goes_last = |place: usize| {
        let mut later = subtasks[place + 1..].iter().filter(|later| later.points > 0.0);
        subtasks[place].points == 0.0
            && (has_parts || later.any(|later| !later.needs.contains(&place)))
    };
    let is_repeated = |place| has_parts || goes_last(place);
    let mut order: Vec<_> = (0..subtasks.len()).collect();
    order.sort_by_key(|&place| goes_last(place));
    let numbers: HashMap<_, _> = order.iter().copied().zip(1usize..).collect();

    let mut text = "test_cases:\n".to_owned();
    for subtask in order.iter().map(|&place| &subtasks[place]) {
        writeln!(text, "- points: {}  # {}", subtask.points, subtask.name)?;
        let needs = subtask.needs.iter().filter(|&&earlier| !is_repeated(earlier));
        let needs: Vec<_> = needs.map(|earlier| numbers[earlier]).collect();
        if !needs.is_empty() {
            writeln!(text, "  dependencies: {needs:?}")?;
        }
        writeln!(text, "  batched:")?;
        for name in subtask.cases_with(&subtasks, is_repeated).into_iter().map(|it| &names[it]) {
            writeln!(text, "  - {{in: {name}.in, out: {name}.out}}")?;
        }
    }
    Ok(text)
}
