//! A task folder of CMS, in the `italy_yaml` format.

use std::fmt::Write;

use anyhow::{Result, ensure};

use super::adapt::{Compiler, GNU_DIALECTS, Judge, Role};
use super::layout::{Bundle, MARK, quoted};
use super::subtasks::{all_by_minimum, ensure_no_capped_sum};
use super::tasks::source_and_headers;
use crate::formats::names::portable;
use crate::formats::package::Package;
use crate::run::{Grader, Syntax};

/// The decimals to which `grade` rounds a score. CMS would round to whole points.
const SCORE_PRECISION: u32 = 6;

/// CMS wants a task's `name` to be that of its folder.
pub(super) fn lay_out(package: &Package, name: &str, compiler: &Compiler<'_>) -> Result<Bundle> {
    ensure_no_capped_sum(package, "CMS")?;
    let mut layout = Bundle::default();
    for (number, case) in package.cases().enumerate() {
        let (input, answer) =
            (format!("input/input{number}.txt"), format!("output/output{number}.txt"));
        layout.add_case(input, answer, case);
    }
    let samples: Vec<_> = (0..package.samples.len()).map(|number| number.to_string()).collect();
    let mut task = format!(
        "{MARK}name: {}\ntitle: {}\nprimary_language: en\n\
         time_limit: {}\nmemory_limit: {}\ninfile: {}\noutfile: {}\n\
         n_input: {}\npublic_testcases: \"{}\"\ntoken_mode: disabled\nscore_mode: max\n\
         score_precision: {SCORE_PRECISION}\n",
        quoted(&portable(name)),
        quoted(&package.title),
        package.seconds(),
        package.memory_in_mib(),
        quoted(package.task.files.input.as_deref().unwrap_or_default()),
        quoted(package.task.files.output.as_deref().unwrap_or_default()),
        package.cases().count(),
        samples.join(","),
    );
    if package.task.is_interactive() {
        task += "user_io: std_io\n";
    }
    if package.task.is_output_only {
        task += "output_only: true\n";
    }
    if let Some(grader) = &package.task.grader {
        add_grader(package, grader, &portable(name), &mut layout)?;
    } else if package.task.is_interactive() {
        // The loader lists this folder, and an archive or Git would drop an empty one.
        layout.add("sol/README", "CMS looks here for stubs, and this task has none.\n".to_owned());
    }
    task += "score_type: GroupMin\nscore_type_parameters:\n";
    let subtasks = all_by_minimum(package);
    for subtask in &subtasks {
        // CMS has no dependencies, but a pattern may name the cases of other subtasks too.
        let cases = subtask.cases_with(&subtasks, |_| true);
        let codes: Vec<_> = cases.iter().map(|case| format!("{case:03}")).collect();
        writeln!(task, "- [{}, \"^({})$\"]  # {}", subtask.points, codes.join("|"), subtask.name)?;
    }
    layout.add("task.yaml", task);
    add_jury(package, compiler, &mut layout)?;
    layout.add_statement_and_solutions(package);
    if !layout.files.contains_key("statement/statement.pdf") {
        layout.warn("CMS needs the statement as statement/statement.pdf; write a statement.md and install LaTeX, or put a statement.pdf in the problem's folder");
    }
    Ok(layout)
}

/// CMS gives a solution the task's `name`, and starts at `grader`, or at `stub` beside a manager.
fn add_grader(package: &Package, grader: &Grader, name: &str, layout: &mut Bundle) -> Result<()> {
    let stem = if package.task.is_interactive() { "stub" } else { "grader" };
    for (language, files) in grader.files.iter().filter(|(_, files)| !files.is_empty()) {
        let (source, headers) = source_and_headers(files, "CMS")?;
        ensure!(
            language != Grader::DEFAULT && (source.is_c_family() || Grader::is_entry(source)),
            "CMS takes only graders that call the solution, and {} is none; export to kattis",
            source.name
        );
        ensure!(
            source.is_c_family() || grader.module == name,
            "CMS names a solution for its task, and {} asks for `{}`; export to a folder of that name",
            source.name,
            grader.module
        );
        ensure!(
            source.syntax() != Syntax::Java || source.stem() == stem,
            "CMS starts Java at the class `{stem}`, found {}; rename it",
            source.name
        );
        let extension = if source.syntax() == Syntax::Cpp { "cpp" } else { source.extension() };
        layout.add(format!("sol/{stem}.{extension}"), source.text.clone());
        for header in headers {
            let (path, name) = (format!("sol/{}", header.name), &header.name);
            ensure!(
                header.extension() == "h",
                "CMS takes only .h headers, found {name}; rename it"
            );
            let twin = layout.files.get(&path).map(|it| it.content.read()).transpose()?;
            ensure!(
                twin.is_none_or(|text| *text == *header.text),
                "CMS has one folder for all languages, and two headers are named {name}; rename one"
            );
            layout.add(path, header.text.clone());
        }
    }
    layout.warn("CMS needs a grader for each language of the contest; allow only those in sol/");
    Ok(())
}

/// CMS's own comparison goes by lines and then by tokens, as no built-in checker does.
fn add_jury(package: &Package, compiler: &Compiler<'_>, layout: &mut Bundle) -> Result<()> {
    let (role, validator) = package.sole_output_validator("CMS")?;
    let source = validator.adapted(package, role, Judge::Cms)?.source()?;
    let (name, old_name) =
        if role == Role::Interactor { ("manager", "manager") } else { ("checker", "correttore") };
    if source.syntax() == Syntax::Python {
        layout.add_executable(format!("check/{name}"), source.text);
        return Ok(());
    }
    let dialect = compiler.dialect(&source, &GNU_DIALECTS)?;
    // Without an executable, the loader would make a batch task that compares lines. It takes
    // this one, from its older place, until the real one is built.
    layout.add_executable(format!("cor/{old_name}"), stand_in(role, dialect, &source.text));
    layout.add(format!("check/{name}.cpp"), source.text);
    let rule = format!("{name}: {name}.cpp\n\t$(CXX) -std={dialect} -O2 -static -o $@ $<\n");
    layout.add("check/Makefile", rule);
    layout.warn(format!(
        "CMS takes the {name} only as an executable; run `make -C check` before the import"
    ));
    Ok(())
}

/// A checker builds itself at each call. A manager fails, since the solution would wait for that.
fn stand_in(role: Role, dialect: &str, source: &[u8]) -> Vec<u8> {
    let start = "#!/bin/sh\n# CMS takes this script only until `make -C check` has been run.\n";
    if role == Role::Interactor {
        return format!("{start}echo 'run `make -C check`, and import again' >&2\nexit 1\n").into();
    }
    let script = format!(
        "{start}export PATH=\"${{PATH:-/usr/bin:/bin}}\"\nprogram=$(mktemp) || exit\n\
         sed '1,/^exit$/d' \"$0\" | c++ -std={dialect} -O2 -x c++ -o \"$program\" - && \"$program\" \"$@\"\n\
         status=$?\nrm -f \"$program\"\n(exit $status)\nexit\n"
    );
    [script.as_bytes(), source].concat()
}
