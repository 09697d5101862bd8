use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::findings::aside;
use super::options::{Junit, ProblemArgument, report_path};
use super::{Exit, Global};
use crate::data::show::{locate, read_case};
use crate::diagnostic::shown;
use crate::report::picture::{DEFAULT_ROUNDS, Picture, Rounds, svg, terminal};
use crate::report::{console, json};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge show prison-break tests/1.in
  caseforge show prison-break tests/1.in --round 7 --svg map.svg
  caseforge show 16973 - < 1.in")]
pub(super) struct Arguments {
    #[command(flatten)]
    problem: ProblemArgument,
    /// An input file, `-`, or the name of a case in the problem's dataset
    file: PathBuf,
    /// Write the picture to an SVG file instead
    #[arg(long, value_name = "FILE", value_parser = report_path("svg"))]
    svg: Option<PathBuf>,
    /// Draw only this round of a `repeat`, from 1; `2.3` picks one within another
    #[arg(long, value_name = "N", value_delimiter = '.')]
    round: Vec<NonZero<usize>>,
    /// Draw at most N rounds of a `repeat`
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ROUNDS)]
    max_rounds: NonZero<usize>,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let problem = self.problem.open(global)?;
        problem.spec()?;
        let path = locate(&problem, &self.file)?;
        let (findings, record) = read_case(&problem, &path);
        let Some(record) = record else {
            return self.junit.show(global, "show", "1 input", &findings);
        };
        aside(global, &findings, true)?;
        let picture = Picture::of_case(
            &problem,
            &record,
            &Rounds { picked: &self.round, most: self.max_rounds },
        )?;
        if let Some(target) = &self.svg {
            svg::save(target, &format!("{}: {}", problem.title(), shown(&path)), &picture)?;
        }
        if global.json {
            json::outcome(true, json::with_first("files", &findings.files, &picture))?;
        } else if let Some(target) = &self.svg {
            if !global.quiet {
                console::print(|out| writeln!(out, "wrote the picture to {}", shown(target)))?;
            }
        } else {
            terminal::print(&picture)?;
        }
        self.junit.finish("show", &findings)
    }
}
