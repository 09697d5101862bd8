//! The test data of a Hydro problem, with its `config.yaml`.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::{Result, ensure};
use serde_json::json;

use super::adapt::{Compiler, ISO_DIALECTS, Judge, Role};
use super::allowances::Allowance;
use super::layout::{Bundle, MARK};
use super::subtasks::{ensure_no_capped_sum, subtasks};
use super::tasks::{common_stem, only_cpp};
use crate::formats::names::portable;
use crate::formats::package::Package;
use crate::problem::groups::Scoring;
use crate::run::{Grader, Syntax};

/// Past any of these, a judge with its default settings cancels every submission.
const MAX_CASES: usize = 100;
const MAX_SECONDS: f64 = 60.0;
const MAX_MEMORY_MIB: f64 = 512.0;
const MAX_OUTPUT_BYTES: u64 = 32 << 20;

/// Hydro's own time limit for the JVM, as a multiple of the problem's.
const JVM_RATE: f64 = 2.0;

/// Hydro takes a score of 0 for a missing one, and gives such subtasks what is left of 100. It
/// shares this one among the cases of a `sum` in whole points, so each is worth 0.
const NO_POINTS: &str = "0.000000001";

/// By Hydro's name of a language, its limit as a multiple of the problem's.
type Rates = BTreeMap<String, f64>;

pub(super) fn lay_out(
    package: &Package,
    allowances: &[Allowance],
    raised_limits: bool,
    compiler: &Compiler<'_>,
) -> Result<Bundle> {
    let mut layout = Bundle::default();
    let (role, validator) = package.sole_output_validator("Hydro")?;
    ensure_no_capped_sum(package, "Hydro")?;
    let (time, memory) = (package.time_limit.0.as_millis(), package.memory_in_mib());
    let mut config = format!("{MARK}time: {time}ms\nmemory: {memory}m\n");

    // Its own comparison refuses a last line of blanks, as no built-in checker does.
    let source = validator.adapted(package, role, Judge::Hydro)?.source()?;
    // The extensions name a language. Plain `cc` is C++14 without -O2, and `py` may be Python 2.
    let language = match source.syntax() {
        Syntax::Cpp => compiler.dialect(&source, &ISO_DIALECTS)?.replace("c++", "cc.cc") + "o2",
        _ => "py.py3".into(),
    };
    let name = format!("{}.{language}", role.name());
    match role {
        Role::Interactor => writeln!(config, "type: interactive\ninteractor: {name}")?,
        _ => writeln!(config, "type: default\nchecker_type: testlib\nchecker: {name}")?,
    }
    layout.add(name, source.text);
    if package.task.passes > 1 {
        writeln!(config, "multi_pass: {}", package.task.passes)?;
    }
    if let Some(stem) = common_stem(&package.task.files) {
        writeln!(config, "filename: {}", json!(stem))?;
    }
    if let Some(grader) = &package.task.grader {
        config += &extra_files(grader, &mut layout)?;
    }

    let (subtasks, runs) = subtask_list(package, &layout.add_pairs(package))?;
    let seconds = runs as f64 * package.seconds();
    let mut time_rates = rates(allowances, |it| Some(it.time?.0.as_secs_f64() / package.seconds()));
    let memory_rates = rates(allowances, |it| Some(it.memory?.0 as f64 / (memory << 20) as f64));
    if !raised_limits {
        if seconds * JVM_RATE > MAX_SECONDS {
            for key in ["java", "kotlin"].into_iter().flat_map(hydro_names) {
                time_rates.entry(key).or_insert(1.0);
            }
        }
        let most = |rates: &Rates| rates.values().copied().fold(1.0, f64::max);
        ensure_within_defaults(package, runs, most(&time_rates), most(&memory_rates))?;
    }
    for (key, rates) in [("time_limit_rate", time_rates), ("memory_limit_rate", memory_rates)] {
        if !rates.is_empty() {
            writeln!(config, "{key}: {}", json!(rates))?;
        }
    }
    layout.add("config.yaml", config + &subtasks);
    layout.add_statement_and_solutions(package);
    if !package.statement.is_empty() {
        layout.warn("Hydro keeps the statement apart from the data; enter it from statement/");
    }
    Ok(layout)
}

/// Hydro puts these beside a solution, and runs a `compile.sh` among them in place of its compiler.
fn extra_files(grader: &Grader, layout: &mut Bundle) -> Result<String> {
    let mut script = "#!/bin/bash\nexec g++ -std=c++17 -O2 -DONLINE_JUDGE -o foo foo.cc".to_owned();
    let mut names = vec!["compile.sh"];
    for file in only_cpp(grader, "Hydro", layout)? {
        let name = &*file.name;
        ensure!(
            portable(name) == name && file.stem() != "foo" && !names.contains(&name),
            "Hydro cannot take a grader's file named {name:?}; rename it"
        );
        if file.is_c_family() {
            write!(script, " {name}")?;
        }
        layout.add(name, file.text.clone());
        names.push(name);
    }
    layout.add_executable(names[0], script + "\n");
    Ok(format!("langs: [cc.cc17, cc.cc17o2]\nuser_extra_files: {}\n", json!(names)))
}

/// The YAML, and the number of cases that it lists.
fn subtask_list(package: &Package, names: &[String]) -> Result<(String, usize)> {
    let (subtasks, mut text, mut runs) = (subtasks(package), "subtasks:\n".to_owned(), 0);
    let total: f64 = subtasks.iter().map(|subtask| subtask.points).sum();
    for (subtask, id) in subtasks.iter().zip(1..) {
        let (name, points) = (subtask.name, subtask.points);
        // A `min` subtask without points is never run.
        let is_summed = subtask.scoring == Scoring::Sum || points == 0.0;
        let kind = if is_summed { "sum" } else { "min" };
        let score =
            if points == 0.0 && total < 100.0 { NO_POINTS.into() } else { points.to_string() };
        writeln!(text, "- id: {id}  # {name}\n  score: {score}\n  type: {kind}")?;
        // To `if`, a partly right case is a wrong one.
        let repeats = package.can_give_part() && !is_summed;
        if !subtask.needs.is_empty() && !repeats {
            let needs: Vec<_> = subtask.needs.iter().map(|earlier| earlier + 1).collect();
            writeln!(text, "  if: {needs:?}")?;
        }
        let cases = subtask.cases_with(&subtasks, |_| repeats);
        let each = points / cases.len() as f64;
        // Left to itself, Hydro shares the points in whole numbers.
        let own =
            if is_summed && each.fract() != 0.0 { format!(", score: {each}") } else { "".into() };
        writeln!(text, "  cases:")?;
        for name in cases.iter().map(|&case| &names[case]) {
            writeln!(text, "  - {{input: {name}.in, output: {name}.out{own}}}")?;
        }
        runs += cases.len();
    }
    Ok((text, runs))
}

fn rates(allowances: &[Allowance], rate: impl Fn(&Allowance) -> Option<f64>) -> Rates {
    let stated = allowances.iter().filter_map(|it| Some((hydro_names(&it.language), rate(it)?)));
    stated.flat_map(|(names, rate)| names.into_iter().map(move |name| (name, rate))).collect()
}

fn hydro_names(language: &str) -> Vec<String> {
    let names: &[&str] = match language {
        "cpp" => {
            let standards = ["98", "11", "14", "17", "20"].into_iter();
            let dialects = standards.flat_map(|it| [format!("cc.cc{it}"), format!("cc.cc{it}o2")]);
            return dialects.chain(["cc".into()]).collect();
        }
        "python" => &["py", "py.py3"],
        "pypy" => &["py.pypy3"],
        "rust" => &["rs"],
        "csharp" => &["cs"],
        "javascript" => &["js"],
        "kotlin" => &["kt.jvm"],
        other => &[other],
    };
    names.iter().map(|&name| name.into()).collect()
}

fn ensure_within_defaults(
    package: &Package,
    runs: usize,
    time_rate: f64,
    memory_rate: f64,
) -> Result<()> {
    let or = "or add --raised-limits if your judge's settings allow more";
    ensure!(
        runs <= MAX_CASES,
        "by default Hydro takes at most {MAX_CASES} cases (`testcases_max`), and the subtasks \
         list {runs}; use fewer, {or}"
    );
    let seconds = runs as f64 * package.seconds() * time_rate;
    ensure!(
        seconds <= MAX_SECONDS + 1e-9,
        "by default Hydro takes time limits of at most {MAX_SECONDS}s in all (`total_time_limit`), \
         and {runs} cases come to {seconds:.1}s; use fewer cases or a lower limit, {or}"
    );
    let memory = package.memory_in_mib() as f64 * memory_rate;
    ensure!(
        memory <= MAX_MEMORY_MIB,
        "by default Hydro takes a memory limit of at most {MAX_MEMORY_MIB}MiB (`memoryMax`), \
         found {memory:.0}MiB; lower it, {or}"
    );
    let longest = package.longest_answer()?;
    ensure!(
        longest <= MAX_OUTPUT_BYTES,
        "by default Hydro takes at most {}MiB of output (`stdio_size`), and an answer has \
         {longest} bytes; use smaller cases, {or}",
        MAX_OUTPUT_BYTES >> 20
    );
    Ok(())
}
