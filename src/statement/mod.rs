//! A problem's statement: `statement.md`, filled in from the spec and `problem.toml`.
//!
//! `template` finds what to put where. The filled text is Markdown again, which `markup` parses
//! into the events that `html` and `latex` write. `pdf` runs LaTeX on the latter.

mod constraints;
mod formula;
mod html;
mod latex;
mod markup;
mod numbers;
pub(crate) mod output;
mod pdf;
mod pictures;
mod respell;
mod samples;
mod sections;
mod template;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::diagnostic::Diagnostic;
use crate::problem::Problem;
use crate::problem::contest::Contest;
use crate::run::Context;
use crate::text_file::TextFile;
pub(crate) use constraints::own_requirements;
pub(crate) use html::page;
pub(crate) use latex::{Latex, document, kattis_title};
pub(crate) use pdf::pdf;
use samples::Sample;
pub(crate) use template::literal;
use template::{Edit, Fill};

const MAX_SOURCE_BYTES: usize = 1 << 20;

/// A file with one of these in its name is not for contestants.
const FOR_THE_JURY: [&str; 10] = [
    "editorial",
    "solution",
    "tutorial",
    "analysis",
    "answer",
    "hint",
    "note",
    "readme",
    "todo",
    "spoiler",
];

pub(crate) struct Statement<'a> {
    problem: &'a Problem,
    source: TextFile,
    /// The source's folder within the problem, where the paths of pictures start.
    folder: PathBuf,
    /// In the order of the source.
    edits: Vec<Edit>,
    samples: Vec<Sample>,
    /// The problem's letter in a booklet.
    label: Option<String>,
}

/// What stands around the statement's own text.
#[derive(Clone, Copy, PartialEq)]
enum Frame {
    /// Nothing: the judge adds the limits and the samples.
    Bare,
    /// The limits, and a marker for the samples.
    Page,
    /// The limits and the samples, in Markdown.
    Markdown,
}

/// Markdown with no placeholder left.
struct Filled {
    text: String,
    /// Each replacement's bytes here, and in the source.
    replaced: Vec<(Range<usize>, Range<usize>)>,
}

/// The statement of that kind within the problem: `statement.EXT`, beside or in `statement/`, or
/// a Kattis `problem.en.EXT` or the lone file of that kind there.
pub(crate) fn source(problem: &Problem, extension: &str) -> Result<Option<PathBuf>> {
    let name = format!("statement.{extension}");
    let usual = [PathBuf::from(&name), Path::new("statement").join(&name)];
    if let Some(path) = usual.into_iter().find(|path| problem.has_file(path)) {
        return Ok(Some(path));
    }
    let mut files = problem.files_in("statement")?;
    files.retain(|file| file.components().count() == 2);
    let is_text = |file: &PathBuf| {
        let is_source = file.extension().is_some_and(|it| it == "md" || it == "tex");
        file.file_stem() == Some("statement".as_ref()) || is_source && extension == "pdf"
    };
    let has_text = files.iter().any(is_text)
        || ["statement.md", "statement.tex"].iter().any(|name| problem.has_file(name.as_ref()));
    files.retain(|file| {
        let name = file.to_string_lossy().to_lowercase();
        file.extension() == Some(extension.as_ref())
            && !FOR_THE_JURY.iter().any(|it| name.contains(it))
    });
    let is_english =
        |file: &&PathBuf| file.file_stem().is_some_and(|it| it == "problem" || it == "problem.en");
    // Beside a main text, the other files are its translations and figures.
    let lone = files.first().filter(|_| files.len() == 1 && !has_text);
    Ok(files.iter().find(is_english).or(lone).cloned())
}

/// Gives `render` the statements of a contest, with their labels.
pub(crate) fn booklet<T>(
    contest: &Contest,
    context: &Arc<Context>,
    render: impl FnOnce(&[Statement<'_>]) -> Result<T>,
) -> Result<T> {
    let problems: Vec<_> =
        contest.problems.iter().map(|it| it.open(context)).collect::<Result<_>>()?;
    let labelled = problems.iter().zip(&contest.problems);
    let statements =
        labelled.map(|(problem, member)| Statement::whole(problem, Some(&member.label)));
    render(&statements.collect::<Result<Vec<_>>>()?)
}

/// The booklet as a PDF, unless no problem has a statement in Markdown.
pub(crate) fn problemset(contest: &Contest, context: &Arc<Context>) -> Result<Option<Vec<u8>>> {
    for member in &contest.problems {
        if source(&member.open(context)?, "md")?.is_some() {
            let render = |all: &[Statement<'_>]| pdf(&document(Some(&contest.name), all)?, context);
            return booklet(contest, context, render).map(Some);
        }
    }
    Ok(None)
}

impl<'a> Statement<'a> {
    /// Without its samples. `None` if the problem has no statement in Markdown.
    pub(crate) fn load(problem: &'a Problem) -> Result<Option<Self>> {
        let Some(inside) = source(problem, "md")? else { return Ok(None) };
        let (path, bytes) = problem.file(&inside)?;
        if bytes.len() > MAX_SOURCE_BYTES {
            let message = format!("expected at most 1 MiB, found {} bytes", bytes.len());
            return Err(Diagnostic::new(path, message).help("keep pictures in files").into());
        }
        let mut source = TextFile::decode(path, &bytes)?;
        source.text = respell::respelt(&source.text);
        let edits = template::edits(problem, &source)?;
        let folder = inside.parent().unwrap_or(&inside).into();
        Ok(Some(Self { problem, source, folder, edits, samples: Vec::new(), label: None }))
    }

    /// With its samples, for which the reference may have to run.
    pub(crate) fn whole(problem: &'a Problem, label: Option<&str>) -> Result<Self> {
        let Some(statement) = Self::load(problem)? else {
            let message = "expected a statement in Markdown, found no such file";
            let help = "write it; `{{constraints}}` in it lists what input.spec requires";
            let path = problem.id().join("statement.md");
            return Err(Diagnostic::new(path, message).help(help).into());
        };
        Ok(Self { samples: samples::of(problem)?, label: label.map(Into::into), ..statement })
    }

    /// For a judge that adds the title, the limits and the samples.
    pub(crate) fn bare_markdown(&self) -> String {
        tidy(&self.filled(Frame::Bare).text)
    }

    pub(crate) fn markdown(&self) -> String {
        let text = tidy(&self.filled(Frame::Markdown).text);
        format!("# {}\n\n{text}", markup::escaped(self.problem.title()))
    }

    /// The words and formulas that a reader sees, without the limits and the samples.
    pub(crate) fn prose(&self) -> String {
        markup::prose(&self.filled(Frame::Bare).text)
    }

    fn title(&self) -> String {
        let label = self.label.as_ref().map(|label| format!("Problem {label}. "));
        label.unwrap_or_default() + self.problem.title()
    }

    fn filled(&self, frame: Frame) -> Filled {
        let (mut text, mut replaced, mut done) = (String::new(), Vec::new(), 0);
        for Edit { span, fill } in &self.edits {
            text += &self.source.text[done..span.start];
            let start = text.len();
            match fill {
                Fill::Text(value) => text += value,
                _ if frame == Frame::Bare => {}
                Fill::Limits => text += &format!("\n{}\n\n", sections::limits(self.problem)),
                Fill::Samples { .. } if self.samples.is_empty() => {}
                Fill::Samples { heading } => {
                    let samples = match frame {
                        Frame::Markdown => samples::markdown(&self.samples),
                        _ => markup::SAMPLES.into(),
                    };
                    text += &format!("\n\n{heading}\n\n{samples}\n\n");
                }
            }
            replaced.push((start..text.len(), span.clone()));
            done = span.end;
        }
        Filled { text: text + &self.source.text[done..], replaced }
    }

    /// An error at bytes of the filled text, shown where they come from.
    fn error(&self, filled: &Filled, span: &Range<usize>, message: String) -> Diagnostic {
        let origin = |at: usize| match filled.replaced.iter().rfind(|(new, _)| new.start <= at) {
            Some((new, old)) if at < new.end => old.start,
            Some((new, old)) => old.end + (at - new.end),
            None => at,
        };
        self.source.error(origin(span.start)..origin(span.end), message)
    }
}

fn tidy(markdown: &str) -> String {
    format!("{}\n", markdown.trim_start_matches('\n').trim_end())
}
