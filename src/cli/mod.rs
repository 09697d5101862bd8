//! The command line: a file per subcommand, each with arguments in, one call, and a report out.

mod audit;
mod cache;
mod check;
mod compare;
mod completions;
mod doctor;
mod export;
mod findings;
mod generate;
mod grade;
mod harden;
mod import;
mod list;
mod man;
mod merge;
mod new;
mod options;
mod schema;
mod several;
mod show;
mod solve;
mod statement;
mod stress;
#[cfg(test)]
mod tests;
mod validate;
mod verdicts;

use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{ArgMatches, Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use serde::Serialize;

use crate::files;
use crate::report::{console, github, json, junit, terminal};

/// Generate, validate, solve and check programming-contest test data.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  caseforge gen prison-break
  caseforge new my-problem
  caseforge help grade

Exit status: 0 all is well; 1 a finding; 2 the job could not be done."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

// Building every command's options would be a good part of the time that one input takes.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Make a small working problem to edit, or a copy of an existing one
    New(new::Arguments),
    /// Show the built-in problems, or one problem's generators and their parameters
    List(list::Arguments),
    /// Generate, validate and solve the problem's plan, or one recipe
    Gen(generate::Arguments),
    /// Check every input against the problem's format and constraints
    Validate(validate::Arguments),
    /// Write the reference answer for every input
    Solve(solve::Arguments),
    /// Verify that inputs are valid, pairs complete and answers right; write nothing
    Check(check::Arguments),
    /// Compare one output with an answer
    Compare(compare::Arguments),
    /// Tell whether a problem is ready: data, bounds, checker, solutions, time limit
    Audit(audit::Arguments),
    /// Judge submissions or a whole class, and show whose verdict has changed
    Grade(Box<grade::Arguments>),
    /// Join the results of shards into those of one grading
    Merge(merge::Arguments),
    /// Find a smallest valid input on which a solution fails
    Stress(stress::Arguments),
    /// Write the cases that a dataset lacks, each with its reason
    Harden(harden::Arguments),
    /// Draw a case: its grids, trees, graphs, points and arrays
    Show(show::Arguments),
    /// Render statement.md as HTML, LaTeX or PDF; for a contest, as a booklet
    Statement(statement::Arguments),
    /// Write the problem as a package for a judge
    Export(export::Arguments),
    /// Make a problem of a Kattis, DOMjudge or Polygon package, or of loose pairs
    Import(import::Arguments),
    /// Show the compilers and the isolation that this machine has, and try them
    Doctor(doctor::Arguments),
    /// Show the cache of programs and runs, or clear it
    Cache(cache::Arguments),
    /// Print the script that completes these commands in a shell
    Completions(completions::Arguments),
    /// Print the man page
    Man(man::Arguments),
    /// Print the JSON schema of problem.toml, for editors
    Schema(schema::Arguments),
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
struct Global {
    /// Use at most N threads [default: one per core]
    #[arg(short, long, global = true, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Print less, and no progress or warnings
    #[arg(short, long, global = true)]
    quiet: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

/// The exit status.
#[derive(Clone, Copy)]
enum Exit {
    Well = 0,
    Finding = 1,
    NotDone = 2,
}

pub(crate) fn run() -> ExitCode {
    let matches = match Cli::command().try_get_matches() {
        Ok(matches) => matches,
        // It quotes the arguments, which may be the names of other people's files.
        Err(error) if error.use_stderr() => {
            console::eprint(|out| write!(out, "{}", error.render().ansi()));
            return ExitCode::from(Exit::NotDone as u8);
        }
        Err(help) => help.exit(),
    };
    let Cli { command, global } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    match global.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let exit = command.run(&global).unwrap_or_else(|error| {
        report_failure(error, &global, &matches);
        Exit::NotDone
    });
    crate::cache::Cache::close();
    ExitCode::from(exit as u8)
}

/// Tells the error in each form that was asked for, or a CI would show an earlier run's report.
fn report_failure(error: anyhow::Error, global: &Global, matches: &ArgMatches) {
    console::eprint(|out| terminal::error(out, &error));
    // The first error is the one to tell, so those of telling it are dropped.
    let _ = github::annotate(true, error.downcast_ref().map(|detail| (detail, false)).into_iter());
    if global.json {
        let _ = json::error(&error);
    }
    // A full disk must leave every file as it was.
    if !files::is_out_of_room(&error)
        && let Some((command, options)) = matches.subcommand()
        && let Ok(Some(path)) = options.try_get_one::<PathBuf>("junit")
    {
        let _ = junit::error(path, command, error);
    }
}

impl Command {
    fn run(self, global: &Global) -> Result<Exit> {
        match self {
            Self::New(arguments) => arguments.run(global),
            Self::List(arguments) => arguments.run(global),
            Self::Gen(arguments) => arguments.run(global),
            Self::Validate(arguments) => arguments.run(global),
            Self::Solve(arguments) => arguments.run(global),
            Self::Check(arguments) => arguments.run(global),
            Self::Compare(arguments) => arguments.run(global),
            Self::Audit(arguments) => arguments.run(global),
            Self::Grade(arguments) => arguments.run(global),
            Self::Merge(arguments) => arguments.run(global),
            Self::Stress(arguments) => arguments.run(global),
            Self::Harden(arguments) => arguments.run(global),
            Self::Show(arguments) => arguments.run(global),
            Self::Statement(arguments) => arguments.run(global),
            Self::Export(arguments) => arguments.run(global),
            Self::Import(arguments) => arguments.run(global),
            Self::Doctor(arguments) => arguments.run(global),
            Self::Cache(arguments) => arguments.run(global),
            Self::Completions(arguments) => arguments.run(global),
            Self::Man(arguments) => arguments.run(global),
            Self::Schema(arguments) => arguments.run(global),
        }
    }
}

impl Global {
    /// Prints a result as JSON or as `text`. One that is not `ok` is a finding.
    fn report(
        &self,
        ok: bool,
        body: impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Exit> {
        if self.json {
            json::outcome(ok, body)?
        } else {
            console::print(text)?
        }
        Ok(if ok { Exit::Well } else { Exit::Finding })
    }

    /// Tells what a command has made. `--quiet` leaves out the `text`.
    fn confirm(
        &self,
        body: impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Exit> {
        self.report(true, body, |out| if self.quiet { Ok(()) } else { text(out) })
    }

    /// Prints a text that is the whole result.
    fn emit(&self, text: &str) -> Result<Exit> {
        if self.json {
            json::outcome(true, serde_json::json!({ "output": text }))?;
        } else {
            console::print_raw(text.as_bytes())?;
        }
        Ok(Exit::Well)
    }

    fn warn(&self, warnings: &[String]) {
        if !self.quiet {
            console::eprint(|out| terminal::warning_lines(out, warnings));
        }
    }

    fn note(&self, note: &str) {
        if !self.quiet {
            console::eprint(|out| terminal::line(out, annotate_snippets::Level::NOTE, note));
        }
    }
}
