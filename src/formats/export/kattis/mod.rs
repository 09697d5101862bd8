//! The Kattis problem package in both its versions, and DOMjudge's dialect of it.

mod about;
mod data;
mod groups;
mod include;
mod jury;
mod programs;

use std::fmt::Write;

use anyhow::{Result, ensure};

use super::adapt::Compiler;
use super::layout::{Bundle, MARK, quoted};
use crate::formats::names::portable;
use crate::formats::package::{Package, PackagedChecker, STATEMENT_EXTENSIONS};
use crate::problem::about::About;
use crate::statement::kattis_title;
pub(super) use about::about;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Legacy,
    /// Version 2025-09.
    Modern,
    /// Legacy without scoring, and with a time limit.
    Domjudge,
}

struct Packer<'a> {
    package: &'a Package,
    about: &'a About,
    dialect: Dialect,
    is_scored: bool,
    /// Whether the output validator tells each case's score.
    has_own_scores: bool,
    layout: Bundle,
    jury: jury::Rules,
}

/// `name` is that of the folder or archive.
pub(super) fn lay_out(
    package: &Package,
    about: &About,
    dialect: Dialect,
    name: &str,
    compiler: &Compiler<'_>,
) -> Result<Bundle> {
    ensure!(
        !package.groups.is_empty(),
        "this format needs a secret case, and there are only samples; add a [[group]]"
    );
    let is_scored = package.has_points() && dialect != Dialect::Domjudge;
    let has_own_scores = is_scored && package.can_give_part();
    let mut writer = Packer {
        package,
        about,
        dialect,
        is_scored,
        has_own_scores,
        layout: Bundle::default(),
        jury: jury::Rules::default(),
    };
    let writes_points = |it: &PackagedChecker| it.program.main.mentions("score.txt");
    ensure!(
        package.task.passes == 1 || !has_own_scores || !package.task.programs().any(writes_points),
        "the points in score.txt cannot be carried from pass to pass; write score_multiplier.txt in the last pass"
    );

    if dialect != Dialect::Domjudge
        && !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    {
        writer
            .layout
            .warn(format!("Kattis takes only a-z and 0-9 in a package's name, found {name:?}"));
    }
    if package.has_points() && !is_scored {
        writer.layout.warn("DOMjudge gets no points or subtasks: every case must pass");
    }
    writer.add_settings()?;
    writer.add_data()?;
    writer.add_output_validator(compiler)?;
    writer.add_input_validators();
    writer.add_submissions();
    writer.add_jury_checks();
    writer.add_statement()?;
    if dialect == Dialect::Modern {
        writer.ensure_no_constant_in_programs()?;
    }
    Ok(writer.layout)
}

impl Packer<'_> {
    fn add_settings(&mut self) -> Result<()> {
        let (package, seconds) = (self.package, self.package.seconds());
        let is_interactive = package.task.is_interactive();
        let kind = if self.is_scored { "scoring" } else { "pass-fail" };
        let mut text = format!("{MARK}name: {}\n{}", quoted(&package.title), self.about_keys()?);
        text += &self.add_included_files()?;
        let is_multi_pass = package.task.passes > 1;
        if self.dialect == Dialect::Modern {
            let more = [
                (is_interactive, ", interactive"),
                (is_multi_pass, ", multi-pass"),
                (package.task.is_output_only, ", submit-answer"),
            ];
            let more: String = more.iter().filter(|it| it.0).map(|it| it.1).collect();
            let kind = if more.is_empty() { kind.into() } else { format!("[{kind}{more}]") };
            writeln!(text, "problem_format_version: 2025-09\ntype: {kind}")?;
        } else {
            if self.is_scored {
                writeln!(text, "type: {kind}\ngrading:\n  show_test_data_groups: true")?;
            }
            if !self.has_default_validator() {
                let interactive = if is_interactive { " interactive" } else { "" };
                let score = if self.has_own_scores { " score" } else { "" };
                let passes = if is_multi_pass { " multi-pass" } else { "" };
                writeln!(text, "validation: custom{interactive}{passes}{score}")?;
            }
            if let flags @ [_, ..] = &self.validator_flags()[..] {
                writeln!(text, "validator_flags: {}", quoted(&flags.join(" ")))?;
            }
        }
        let (memory, output) = (package.memory_in_mib(), package.output_in_mib()?);
        writeln!(text, "limits:\n  memory: {memory}\n  output: {output}")?;
        if is_multi_pass {
            writeln!(text, "  validation_passes: {}", package.task.passes)?;
        }
        match self.dialect {
            Dialect::Modern => {
                writeln!(text, "  time_limit: {seconds}")?;
                // With its usual margins, the judge would refuse a limit that the solutions keep.
                writeln!(
                    text,
                    "  time_multipliers: {{ac_to_time_limit: 1.0, time_limit_to_tle: 1.0}}"
                )?;
                // The limit must be a multiple of the resolution.
                if seconds.fract() != 0.0 {
                    writeln!(text, "  time_resolution: {seconds}")?;
                }
            }
            Dialect::Legacy => self.layout.warn(format!(
                "a legacy package has no time limit, and Kattis derives one from the accepted \
                 solutions; {} is in .timelimit, which DOMjudge reads",
                package.time_limit
            )),
            Dialect::Domjudge => {
                // In double quotes PHP would expand `${…}`; single ones have no escapes.
                let title = package.title.replace('\'', "’").replace(char::is_control, " ");
                let ini = format!("name = '{title}'\ntimelimit = {seconds}\n");
                self.layout.add("domjudge-problem.ini", ini);
            }
        }
        if self.dialect != Dialect::Modern {
            self.layout.add(".timelimit", format!("{seconds}\n"));
        }
        self.layout.add("problem.yaml", text);
        Ok(())
    }

    fn add_statement(&mut self) -> Result<()> {
        let (folder, language, wanted): (_, _, &[&str]) = match self.dialect {
            Dialect::Legacy => ("problem_statement", ".en", &["tex", "pdf"]),
            Dialect::Modern => ("statement", ".en", &["tex", "md", "pdf"]),
            Dialect::Domjudge => ("problem_statement", "", &["pdf", "html", "txt"]),
        };
        let renamed = |name: &str| name.split('/').map(portable).collect::<Vec<_>>().join("/");
        let names = self.package.statement.iter().map(|part| &part.name);
        let changed = Vec::from_iter(names.filter(|name| renamed(name) != **name));
        let mut is_usable = false;
        for part in &self.package.statement {
            let kind = part.name.strip_prefix("statement.");
            let name = match kind.filter(|kind| STATEMENT_EXTENSIONS.contains(kind)) {
                // DOMjudge shows plain text, and Markdown reads well as that.
                Some("md") if self.dialect == Dialect::Domjudge => "problem.txt".into(),
                Some(kind) => format!("problem{language}.{kind}"),
                None => renamed(&part.name),
            };
            if kind.is_none() && name != part.name {
                self.layout.warn(format!("the statement's {} is renamed to {name}", part.name));
            }
            is_usable |=
                name.starts_with("problem.") && wanted.iter().any(|end| name.ends_with(end));
            let mut content = part.content.clone();
            if matches!(kind, Some("md" | "tex" | "html"))
                && !changed.is_empty()
                && let Ok(mut text) = String::from_utf8(content.read()?.to_vec())
            {
                for old in &changed {
                    let new = renamed(old);
                    text = text.replace(*old, &new).replace(&old.replace(' ', "%20"), &new);
                }
                content = text.into();
            }
            self.layout.add(format!("{folder}/{name}"), content);
        }
        if is_usable {
            return Ok(());
        }
        let (path, kinds) = (format!("{folder}/problem{language}"), wanted.join(" or ."));
        if self.dialect == Dialect::Domjudge {
            self.layout.warn(format!("the judge needs a statement as {path}.{kinds}"));
        } else {
            self.layout.warn(format!(
                "the judge needs a statement as .{kinds}; {path}.tex has only the title"
            ));
            self.layout.add(format!("{path}.tex"), kattis_title(&self.package.title));
        }
        Ok(())
    }
}
